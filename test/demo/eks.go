package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/test/fakeeks"
	"github.com/kuo/kuo/test/testbed"
)

// eksDemo is `make demo-eks`: two minor versions, with kuo installed in the cluster that it upgrades.
type eksDemo struct {
	nodesDemo
	eks *testbed.EKS
}

func runEKS(ctx context.Context, keep bool) (err error) {
	fmt.Println("Starting a private etcd, kube-apiserver, kube-controller-manager and kube-scheduler,")
	fmt.Println("with stand-ins for EKS, the kubelet and TiDB Operator. Nothing reaches AWS.")
	d := &eksDemo{}
	if d.eks, err = testbed.StartEKS(ctx, testbed.OlderVersion); err != nil {
		return err
	}
	defer func() {
		if d.operator != nil {
			d.operator.Kill()
		}
		err = errors.Join(err, d.eks.Stop())
	}()
	d.bed, d.source = d.eks.SelfManaged, []string{"--provider", "eks", "--eks-cluster", testbed.EKSCluster}
	for _, variable := range d.eks.AWS.Env() {
		name, value, _ := strings.Cut(variable, "=")
		if err := os.Setenv(name, value); err != nil { // Every kuo of the demo's inherits them.
			return err
		}
	}
	scenes := []scene{d.showEKS, d.run(append(d.planArgs(), "--summary")...), d.install, d.applyPlan}
	for range 2 {
		scenes = append(scenes, d.watchUntil(d.asks("add a node")), d.status, d.addGroup,
			d.watchUntil(d.until(awaitsApproval)), d.approve, d.watchUntil(d.asks("drain and remove")), d.user("remove-old-nodes"))
	}
	if err := play(ctx, append(scenes, d.completed, d.status, d.showEKS, d.showPods, d.check)...); err != nil || !keep {
		return err
	}
	fmt.Printf("\nEverything stays up until Ctrl-C. In another terminal:\n\n  export KUBECONFIG='%s'\n  %s report %s\n", d.bed.Kubeconfig(), binary, d.name)
	<-ctx.Done()
	return nil
}

// install starts a process in the place of the chart's pod, with its account's rights and the shipped IAM policy.
func (d *eksDemo) install(ctx context.Context) error {
	args := []string{
		"install", "kuo", "manifests/chart", "--namespace=kuo-system", "--create-namespace",
		"--set=image=registry.invalid/kuo,provider=eks,eks.region=" + fakeeks.Region + ",eks.cluster=" + testbed.EKSCluster,
	}
	fmt.Println("\n$ helm", strings.Join(args, " "))
	if _, err := d.bed.Helm(ctx, args...); err != nil {
		return err
	}
	allowed, errPolicy := fakeeks.Actions("manifests/eks/upgrade-policy.json")
	kubeconfig, err := d.bed.OperatorKubeconfig(ctx)
	if err := errors.Join(errPolicy, err); err != nil {
		return err
	}
	d.eks.AWS.Edit(func(a *fakeeks.Account) { a.Allowed = allowed })
	return d.startOperator(ctx, kubeconfig, "--eks-rate=200")
}

func awaitsApproval(op *crd.Operation) bool { return op.Status.Reason() == crd.ReasonAwaitingApproval }

func (d *eksDemo) approve(ctx context.Context) error { return d.run("approve", d.name)(ctx) }

func (d *eksDemo) addGroup(ctx context.Context) error {
	name, err := d.eks.AddSelfManagedGroup(ctx)
	fmt.Println("\n$ cloud add-self-managed-group\nadded", name)
	return err
}

func (d *eksDemo) showEKS(context.Context) error {
	d.eks.AWS.Edit(func(a *fakeeks.Account) {
		c := a.Clusters[testbed.EKSCluster]
		fmt.Printf("\n$ cloud describe\n%-26s %s\n", "cluster "+c.Name, c.Version)
		for _, name := range slices.Sorted(maps.Keys(c.Addons)) {
			fmt.Printf("%-26s %s\n", "add-on "+name, c.Addons[name].Version)
		}
		for _, name := range slices.Sorted(maps.Keys(c.Nodegroups)) {
			fmt.Printf("%-26s %s\n", "node group "+name, c.Nodegroups[name].Version)
		}
	})
	return nil
}

func (d *eksDemo) check(ctx context.Context) error {
	// The backend takes its last marks off a moment after the operation has seen the nodes go.
	if err := d.bed.Await(ctx, func() error { return d.eks.Upgraded(ctx) }); err != nil {
		return err
	}
	fmt.Printf(`
Each of the %d pods moved once in each hop. No two of one component were ever down together, none
waited for room, no node group was deleted under a pod, and EKS was asked for nothing twice.
`, testbed.Pods)
	return nil
}
