package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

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
	if keep {
		return play(ctx, d.user("describe"), d.install, d.handOver)
	}
	scenes := []scene{d.user("describe"), d.run(append(d.planArgs(), "--summary")...), d.install, d.applyPlan}
	for range 2 {
		scenes = append(scenes, d.watchUntil(d.asks("add a node")), d.status, d.user("add-self-managed-group"),
			d.watchUntil(d.until(awaitsApproval)), d.approve, d.watchUntil(d.asks("drain and remove")), d.user("remove-old-nodes"))
	}
	return play(ctx, append(scenes, d.completed, d.status, d.user("describe"), d.showPods, d.user("check"))...)
}

const eksCloudUsage = `  cloud describe                 # the versions of the cluster, its add-ons and its node groups
  cloud add-self-managed-group   # for TiDB, whose nodes are in no managed group
  cloud remove-old-nodes         # drains and deletes those marked safe-to-delete
  cloud check                    # says whether all went well`

const eksHelp = `
Your turn: nothing has been upgraded yet. Everything stays up until Ctrl-C. In another terminal,
set the fake's endpoint and made-up credentials, which take the place of your own in that shell:

  export KUBECONFIG='%[1]s' PATH='%[2]s':"$PATH"
%[3]s
Plan the upgrade, and start it:

  kuo %[4]s --summary
  kuo %[4]s | kubectl apply -f -
  OP=$(kubectl get kuo -o jsonpath='{.items[0].metadata.name}')

Do this twice, once for each minor version:

  kuo watch $OP      # Ctrl-C once it asks you to add a node; kuo status $OP says the same
  cloud add-self-managed-group
  kuo watch $OP      # Ctrl-C once the cleanup waits for approval
  kuo approve $OP
  kuo watch $OP      # Ctrl-C once it asks you to drain and remove nodes
  cloud remove-old-nodes

Then see the result:

  kuo watch $OP      # to its end
  cloud describe
  cloud check
  kuo report $OP

Logs: %[5]s/*.log
`

func (d *eksDemo) handOver(ctx context.Context) error {
	bin, err := d.linkPrograms()
	if err != nil {
		return err
	}
	stop, err := serveCloud(ctx, bin, d.do)
	if err != nil {
		return err
	}
	defer stop()
	var exports strings.Builder
	for variables := range slices.Chunk(d.eks.AWS.Env(), 2) {
		fmt.Fprintln(&exports, "  export", strings.Join(variables, " "))
	}
	fmt.Printf(eksHelp, d.bed.Kubeconfig(), bin, &exports, strings.Join(d.planArgs(), " "), d.bed.Dir)
	return d.stayUp(ctx)
}

// do carries out one command of the program "cloud", and says what it did.
func (d *eksDemo) do(ctx context.Context, command string) (string, error) {
	switch command {
	case "describe":
		return d.describe(), nil
	case "add-self-managed-group":
		name, err := d.eks.AddSelfManagedGroup(ctx)
		return "added " + name + "\n", err
	case "remove-old-nodes":
		return d.cloud.do(ctx, command)
	case "check":
		return d.check(ctx)
	}
	return "", errors.New("the commands are:\n" + eksCloudUsage)
}

func (d *eksDemo) user(command string) scene { return showCloud(command, d.do) }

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

func (d *eksDemo) describe() string {
	var said strings.Builder
	d.eks.AWS.Edit(func(a *fakeeks.Account) {
		c := a.Clusters[testbed.EKSCluster]
		fmt.Fprintf(&said, "%-26s %s\n", "cluster "+c.Name, c.Version)
		for _, name := range slices.Sorted(maps.Keys(c.Addons)) {
			fmt.Fprintf(&said, "%-26s %s\n", "add-on "+name, c.Addons[name].Version)
		}
		for _, name := range slices.Sorted(maps.Keys(c.Nodegroups)) {
			fmt.Fprintf(&said, "%-26s %s\n", "node group "+name, c.Nodegroups[name].Version)
		}
	})
	return said.String()
}

func (d *eksDemo) check(ctx context.Context) (string, error) {
	// The backend takes its last marks off a moment after the operation has seen the nodes go.
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	return fmt.Sprintf(`Each of the %d pods moved once in each hop. No two of one component were ever down together, none
waited for room, no node group was deleted under a pod, and EKS was asked for nothing twice.
`, testbed.Pods), d.bed.Await(ctx, func() error { return d.eks.Upgraded(ctx) })
}
