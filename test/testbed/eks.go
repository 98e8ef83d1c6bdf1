package testbed

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/kuo/kuo/test/fakeeks"
)

// What an EKS cluster has.
const (
	// EKSCluster is its name, and EKSDataPlane its ID.
	EKSCluster   = "tidb-prod"
	EKSDataPlane = "prod"
	// OlderVersion is the one before OldVersion.
	OlderVersion = "1.32"

	labelManagedGroup = "eks.amazonaws.com/nodegroup"
	cniRole           = "arn:aws:iam::111122223333:role/cni"
)

// EKS is SelfManaged under a fake EKS. It has three add-ons, and managed groups for admin, and for PD
// and TiKV in three zones. TiDB's nodes are one self-managed group. Another workload runs beside PD.
type EKS struct {
	*SelfManaged
	AWS     *fakeeks.Server
	cluster *fakeeks.Cluster
	from    string
	// machines is held while nodes are added, for EKS and the user may do so at once.
	machines sync.Mutex
}

// StartEKS returns a cluster on OlderVersion or OldVersion with a healthy database. It outlives ctx: call Stop.
func StartEKS(ctx context.Context, version string) (*EKS, error) {
	e := &EKS{SelfManaged: &SelfManaged{Bed: &Bed{zones: zones}, version: version, added: map[string]int{}}, from: version}
	if err := e.start(ctx, version, e.startTiDBOperator); err != nil {
		return nil, err
	}
	if err := e.build(ctx); err != nil {
		return nil, errors.Join(err, e.Stop())
	}
	return e, nil
}

func (e *EKS) build(ctx context.Context) error {
	e.AWS = fakeeks.Start()
	e.cluster = e.AWS.AddCluster(fakeeks.Cluster{
		Name: EKSCluster, Version: e.version, Machines: machinesOf{e}, Tags: map[string]string{"kvm.ng.tidbcloud.com/data-plane": EKSDataPlane},
	})
	e.stops = append(e.stops, e.AWS.Stop)
	stop, err := e.AWS.ServeEndpoint(e.cluster, e.Config())
	if err != nil {
		return err
	}
	life, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var running sync.WaitGroup
	e.stops = append(e.stops, func() { cancel(); running.Wait(); stop() })
	e.AWS.AddAddon(e.cluster, fakeeks.Addon{Name: "coredns", Version: "v1.11.4-eksbuild.2", Configuration: `{"replicaCount":3}`})
	e.AWS.AddAddon(e.cluster, fakeeks.Addon{Name: "kube-proxy", Version: "v1.32.6-eksbuild.12"})
	e.AWS.AddAddon(e.cluster, fakeeks.Addon{Name: "vpc-cni", Version: "v1.19.2-eksbuild.1", Role: cniRole})
	for _, g := range append(Groups(), admin) {
		if g.Role != "tidb" {
			err = errors.Join(err, e.AWS.AddNodegroup(ctx, e.cluster, managedGroup(g)))
		}
	}
	_, errNodes := e.AddSelfManagedGroup(ctx)
	if err := errors.Join(err, errNodes, e.apply(ctx, "exporter", nil)); err != nil {
		return err
	}
	running.Go(func() {
		wait.UntilWithContext(life, func(ctx context.Context) {
			if _, err := e.AWS.Step(ctx); err != nil && ctx.Err() == nil {
				e.harm("the fake EKS: %v", err)
			}
		}, 2*tick)
	})
	return e.deployDatabase(ctx)
}

func managedGroup(g Group) fakeeks.Nodegroup {
	name := g.Role + "-" + strings.TrimPrefix(g.Zone, region)
	group := fakeeks.Nodegroup{
		Name: name, NodeRole: "arn:aws:iam::111122223333:role/nodes", Subnets: []string{"subnet-" + g.Zone}, Scaling: fakeeks.Scaling{Min: 1, Max: 3, Desired: 1},
		Labels: map[string]string{"dedicated": g.Role, "alpha.eksctl.io/nodegroup-name": name},
		Taints: []fakeeks.Taint{{Key: "dedicated", Value: g.Role, Effect: "NO_SCHEDULE"}},
	}
	if g == admin {
		group.Taints, group.Tags = nil, map[string]string{"kvm.ng.tidbcloud.com/pool-kind": "admin"}
	}
	return group
}

// AddSelfManagedGroup is what the user does for TiDB: it adds a group on the control plane's version, and returns its name.
func (e *EKS) AddSelfManagedGroup(ctx context.Context) (name string, err error) {
	e.machines.Lock()
	defer e.machines.Unlock()
	name = "tidb-v" + dashed(e.version)
	for _, zone := range []string{zones[0], zones[2]} {
		node := e.newNode(Group{Role: "tidb", Zone: zone}, name)
		err = errors.Join(err, e.addNode(ctx, node))
	}
	return name, err
}

// GrowGroup is what the user or an autoscaler does: it raises a managed group's size by one, and the group gets a node.
func (e *EKS) GrowGroup(ctx context.Context, name string) error {
	var added *fakeeks.Nodegroup
	e.AWS.Edit(func(*fakeeks.Account) {
		if g := e.cluster.Nodegroups[name]; g != nil {
			g.Scaling.Desired++
			added = new(*g)
		}
	})
	if added == nil {
		return fmt.Errorf("there is no node group %s", name)
	}
	added.Scaling.Desired = 1
	return machinesOf{e}.Launch(ctx, *added, added.Version)
}

// Nodegroups returns the names of the managed groups, in order.
func (e *EKS) Nodegroups() (names []string) {
	e.AWS.Edit(func(*fakeeks.Account) { names = slices.Sorted(maps.Keys(e.cluster.Nodegroups)) })
	return names
}

// machinesOf is the cluster as the fake EKS sees it.
type machinesOf struct{ *EKS }

func (m machinesOf) SetVersion(ctx context.Context, version string) error {
	m.machines.Lock()
	defer m.machines.Unlock()
	return m.restartOn(ctx, version)
}

// Launch gives a node only the labels and taints that the group asks for, so that a poor copy shows.
func (m machinesOf) Launch(ctx context.Context, g fakeeks.Nodegroup, kubelet string) (err error) {
	m.machines.Lock()
	defer m.machines.Unlock()
	for range g.Scaling.Desired {
		node := m.newNode(Group{Role: g.Labels["dedicated"], Zone: strings.TrimPrefix(g.Subnets[0], "subnet-")}, g.Name)
		maps.Copy(node.Labels, g.Labels)
		node.Labels[labelManagedGroup], node.Spec.Taints, node.Status.NodeInfo.KubeletVersion = g.Name, nil, kubelets[kubelet]
		for _, t := range g.Taints {
			node.Spec.Taints = append(node.Spec.Taints, corev1.Taint{Key: t.Key, Value: t.Value, Effect: map[string]corev1.TaintEffect{"NO_SCHEDULE": corev1.TaintEffectNoSchedule}[t.Effect]})
		}
		err = errors.Join(err, m.addNode(ctx, node))
	}
	return err
}

func (m machinesOf) nodesOf(ctx context.Context, group, butKubelet string) (names []string, err error) {
	list, err := m.Core.Nodes().List(ctx, metav1.ListOptions{LabelSelector: labelManagedGroup + "=" + group})
	for i := 0; err == nil && i < len(list.Items); i++ {
		if node := &list.Items[i]; node.Status.NodeInfo.KubeletVersion != kubelets[butKubelet] {
			names = append(names, node.Name)
		}
	}
	return names, err
}

func (m machinesOf) Drain(ctx context.Context, group, kubelet string) error {
	names, err := m.nodesOf(ctx, group, kubelet)
	if err != nil {
		return err
	}
	return m.remove(ctx, names...)
}

// Terminate takes any pod on the nodes as damage, and not only a database's.
func (m machinesOf) Terminate(ctx context.Context, group string) error {
	names, err := m.nodesOf(ctx, group, "")
	for _, name := range names {
		pods, errPods := m.Core.Pods("").List(ctx, metav1.ListOptions{FieldSelector: "spec.nodeName=" + name})
		for i := 0; errPods == nil && i < len(pods.Items); i++ {
			m.harm("the node group %s was deleted under %s", group, pods.Items[i].Name)
		}
		err = errors.Join(err, errPods, m.Core.Nodes().Delete(ctx, name, metav1.DeleteOptions{}))
	}
	return err
}

// Upgraded returns nil if all of the cluster is on NewVersion, every TiDB pod moved once in each
// hop and never lacked room, no harm was done, nothing was done twice, and kuo has left no mark.
func (e *EKS) Upgraded(ctx context.Context) error {
	hops := map[string]int{OlderVersion: 2, OldVersion: 1}[e.from]
	errs := []error{e.upgraded(ctx, Namespace, kubelets[NewVersion], Pods, hops), e.Unmarked(ctx), e.hadRoom()}
	fault := func(format string, args ...any) { errs = append(errs, fmt.Errorf(format, args...)) }
	e.AWS.Edit(func(*fakeeks.Account) {
		c := e.cluster
		if len(c.Nodegroups) != 7 || len(c.Tags) != 1 || c.Addons["vpc-cni"].Role != cniRole || c.Addons["coredns"].Configuration == "" {
			fault("there are %d node groups, the tags %v, and the add-ons %+v and %+v", len(c.Nodegroups), c.Tags, c.Addons["vpc-cni"], c.Addons["coredns"])
		}
		seen := map[string]bool{}
		for _, u := range c.Updates {
			if what := fmt.Sprint(u.Of, u.Params); seen[what] || u.Type == "VersionRollback" {
				fault("there was a second update, or a rollback: %s", what)
			} else {
				seen[what] = true
			}
		}
		if want := hops*4 + 1; len(c.Updates) != want { // vpc-cni needs only one.
			fault("there were %d updates, and not %d", len(c.Updates), want)
		}
	})
	created := 0
	for _, call := range e.AWS.Calls() {
		if call.Action == "eks:CreateNodegroup" && call.Status == 200 {
			created++
		}
	}
	if created != 6*hops {
		fault("%d node groups were created, and not %d", created, 6*hops)
	}
	return errors.Join(errs...)
}
