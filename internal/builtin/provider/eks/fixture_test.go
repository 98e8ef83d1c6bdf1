package eks

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/dpmgr"
	"github.com/kuo/kuo/internal/builtin/provider"
	"github.com/kuo/kuo/internal/builtin/provider/providertest"
	"github.com/kuo/kuo/test/fakeeks"
)

var nodeResource = corev1.SchemeGroupVersion.WithResource("nodes")

// A world is a fake EKS, reached through the real SDK, with the cluster "tidb" on 1.32 as the data plane "prod".
// It has the groups admin, tikv-a and tikv-b, and two add-ons.
type world struct {
	*providertest.Workload
	t       *testing.T
	aws     *fakeeks.Server
	cluster *fakeeks.Cluster
	options Options
	// workload is what the provider is given.
	workload provider.Workload
	provider *region
	// target is that of the running operation. refusal is what has stopped the backend from calling Upgrade.
	target  *provider.Target
	refusal error
}

func newWorld(t *testing.T) *world {
	w := &world{Workload: providertest.NewWorkload(), t: t, aws: fakeeks.Start(), options: Options{Rate: 1e6}}
	t.Cleanup(w.aws.Stop)
	w.ControlPlane, w.workload = "v1.32.9-eks-c39b1d0", w.Workload
	w.cluster = w.aws.AddCluster(fakeeks.Cluster{Name: "tidb", Version: "1.32", Machines: w, Tags: map[string]string{tagDataPlane: "prod"}})
	w.aws.AddAddon(w.cluster, fakeeks.Addon{Name: "coredns", Version: "v1.11.4-eksbuild.2"})
	w.aws.AddAddon(w.cluster, fakeeks.Addon{Name: "vpc-cni", Version: "v1.19.6-eksbuild.7"})
	w.group("admin", func(g *fakeeks.Nodegroup) { g.Tags = map[string]string{tagPoolKind: "admin"} })
	w.group("tikv-a")
	w.group("tikv-b")
	w.restart()
	return w
}

// restart forgets all that is not in EKS.
func (w *world) restart() {
	config := w.aws.Config()
	config.Retryer = func() aws.Retryer {
		return retry.NewStandard(func(o *retry.StandardOptions) {
			o.Backoff = retry.BackoffDelayerFunc(func(int, error) (time.Duration, error) { return 0, nil })
		})
	}
	p, err := New(config, &rest.Config{Host: "https://127.0.0.1:1", BearerToken: "own"}, w.options)
	require.NoError(w.t, err)
	w.provider = p.(*region)
}

func (w *world) edit(edit func(*fakeeks.Account)) { w.aws.Edit(edit) }

func (w *world) tag(key, value string) {
	w.edit(func(*fakeeks.Account) { w.cluster.Tags[key] = value })
}

func (w *world) tags() (tags map[string]string) {
	w.edit(func(*fakeeks.Account) { tags = maps.Clone(w.cluster.Tags) })
	return tags
}

func (w *world) groups() (names []string) {
	w.edit(func(*fakeeks.Account) { names = slices.Sorted(maps.Keys(w.cluster.Nodegroups)) })
	return names
}

func (w *world) group(name string, edits ...func(*fakeeks.Nodegroup)) {
	g := fakeeks.Nodegroup{Name: name, NodeRole: "arn:aws:iam::111122223333:role/nodes", Subnets: []string{"subnet-a"}, Scaling: fakeeks.Scaling{Max: 3, Desired: 1}}
	for _, edit := range edits {
		edit(&g)
	}
	require.NoError(w.t, w.aws.AddNodegroup(w.t.Context(), w.cluster, g))
}

// customImage has a group's launch template hold the image of 1.32 in version 1, and of 1.33 in version 2.
func (w *world) customImage(templates string) func(*fakeeks.Nodegroup) {
	w.edit(func(a *fakeeks.Account) { a.Images = map[string]string{"lt-1/1": "1.32", "lt-1/2": "1.33"} })
	return func(g *fakeeks.Nodegroup) {
		g.LaunchTemplate, g.Tags = &fakeeks.LaunchTemplate{ID: "lt-1", Version: "1"}, map[string]string{tagTemplates: templates}
	}
}

func readyNode(name, kubelet string, labels map[string]string) *corev1.Node {
	return &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels}, Status: corev1.NodeStatus{
		NodeInfo: corev1.NodeSystemInfo{KubeletVersion: "v" + kubelet + ".1-eks-113cf36"}, Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}},
	}}
}

// pod returns one that a ReplicaSet controls.
func pod(name, node string) *corev1.Pod {
	return &corev1.Pod{Spec: corev1.PodSpec{NodeName: node}, ObjectMeta: metav1.ObjectMeta{
		Namespace: "default", Name: name, UID: types.UID(name), OwnerReferences: []metav1.OwnerReference{{APIVersion: "apps/v1", Kind: "ReplicaSet", Name: name, UID: "1", Controller: new(true)}},
	}}
}

// The world is the fake's machines. A group has one node, named GROUP.KUBELET, however large it is.

func (w *world) SetVersion(_ context.Context, version string) error {
	w.ControlPlane = "v" + version + ".1-eks-113cf36"
	return nil
}

func (w *world) Launch(_ context.Context, g fakeeks.Nodegroup, kubelet string) error {
	if g.Scaling.Desired == 0 {
		return nil
	}
	labels := map[string]string{labelGroup: g.Name, corev1.LabelInstanceTypeStable: append(g.InstanceTypes, defaultType)[0]}
	maps.Copy(labels, g.Labels)
	node := readyNode(g.Name+"."+kubelet, kubelet, labels)
	if _, err := w.Tracker().Get(nodeResource, "", node.Name); err == nil { // Another group's user data has this group's name.
		node.Name += ".stray"
	}
	return w.Tracker().Add(node)
}

func (w *world) Drain(ctx context.Context, group, kubelet string) error {
	list, err := w.CoreV1().Nodes().List(ctx, metav1.ListOptions{LabelSelector: labelGroup + "=" + group})
	for i := 0; err == nil && i < len(list.Items); i++ {
		if name := list.Items[i].Name; name != group+"."+kubelet {
			err = w.Tracker().Delete(nodeResource, "", name)
		}
	}
	return err
}

func (w *world) Terminate(ctx context.Context, group string) error { return w.Drain(ctx, group, "") }

func (w *world) step() bool {
	busy, err := w.aws.Step(w.t.Context())
	require.NoError(w.t, err)
	return busy
}

// settle lets EKS finish all that it has begun.
func (w *world) settle() {
	for busy := true; busy; {
		busy = w.step()
	}
}

func (w *world) get() provider.DataPlane {
	w.t.Helper()
	plane, err := w.provider.Get(w.t.Context(), "prod")
	require.NoError(w.t, err)
	return plane
}

func (w *world) state() *provider.State {
	w.t.Helper()
	state, err := w.get().Read(w.t.Context(), w.workload, w.target)
	require.NoError(w.t, err)
	return state
}

// info adds the worker pools to the report, as the backend does.
func (w *world) info() *dpmgr.K8sInformation {
	w.t.Helper()
	state := w.state()
	for _, pool := range state.Workers {
		state.Info.NodePools = append(state.Info.NodePools, pool.NodePool)
	}
	return state.Info
}

func version(text string) crd.Version {
	v, _ := crd.ParseVersion(text) // Tests give good ones.
	return v
}

// accept checks a request. If that passes, the request is live for the passes that follow.
func (w *world) accept(to string) error {
	target := providertest.Target(w.t, to)
	err := providertest.CheckUpgrade(w.t.Context(), w.get(), w.workload, *target)
	if err == nil {
		w.target, w.refusal = target, nil
	}
	return err
}

// drained reads the data plane, and returns the worker pools of a version as the backend would give them to Delete.
func (w *world) drained(version string) (provider.DataPlane, []provider.Pool) {
	plane := w.get()
	state, err := plane.Read(w.t.Context(), w.workload, w.target)
	require.NoError(w.t, err)
	return plane, providertest.WorkersOn(state, version)
}

func (w *world) cleanUp(old string) error {
	plane, pools := w.drained(old)
	return plane.Delete(w.t.Context(), pools)
}

// pass is one pass of the backend's loop.
func (w *world) pass() error {
	if w.refusal != nil {
		return nil
	}
	ctx := w.t.Context()
	plane, err := w.provider.Get(ctx, "prod")
	if err != nil {
		return err
	}
	if _, err = plane.Read(ctx, w.workload, w.target); err != nil {
		return err
	}
	err = plane.Upgrade(ctx, *w.target)
	if errors.As(err, new(provider.RefusedError)) {
		w.refusal = err
	}
	return err
}

// until makes passes, with a step of EKS's after each. Like the loop, it goes on after an error.
func (w *world) until(done func() bool) {
	w.t.Helper()
	var last error
	for passes := 0; !done(); passes++ {
		require.Less(w.t, passes, 300, "it does not get there; the last error is %v", last)
		if err := w.pass(); err != nil {
			last = err
		}
		w.step()
	}
}

func (w *world) passes(n int) {
	w.t.Helper()
	w.until(func() bool { n--; return n < 0 })
}

// finish goes on until the upgrade is done, or has been refused.
func (w *world) finish() {
	w.t.Helper()
	w.until(func() bool { return w.refusal != nil || w.done(w.target.Version.String()) })
	w.settle()
}

func (w *world) upgrade(to string) {
	w.t.Helper()
	require.NoError(w.t, w.accept(to))
	w.finish()
}

// accepted returns the calls of an action, such as CreateNodegroup, that succeeded.
func (w *world) accepted(action string) []fakeeks.Call {
	return slices.DeleteFunc(w.aws.Calls(), func(c fakeeks.Call) bool { return c.Action != "eks:"+action || c.Status != 200 })
}

// updates lists all that EKS has begun, such as "coredns v1.12.1-eksbuild.2 Successful".
func (w *world) updates() (all []string) {
	w.edit(func(*fakeeks.Account) {
		for _, u := range w.cluster.Updates {
			all = append(all, strings.TrimSpace(u.Of+" "+u.Params[0].Value+" "+u.Status))
		}
	})
	return all
}

// blockers returns those that a preflight would find for a version.
func (w *world) blockers(version string) string {
	w.t.Helper()
	info := w.info()
	i := slices.IndexFunc(info.VersionBlockers, func(b dpmgr.VersionBlockers) bool { return b.Version == version || b.Version == "" })
	return strings.Join(slices.Concat(info.Blockers, info.VersionBlockers[i].Blockers), "\n")
}

// localClaim adds the claim default/data, whose volume is on a group's node.
func (w *world) localClaim(group string) {
	require.NoError(w.t, w.Tracker().Add(&corev1.PersistentVolumeClaim{
		ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "data"}, Spec: corev1.PersistentVolumeClaimSpec{VolumeName: "disk"},
	}))
	require.NoError(w.t, w.Tracker().Add(&corev1.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: "disk"}, Spec: corev1.PersistentVolumeSpec{
		PersistentVolumeSource: corev1.PersistentVolumeSource{Local: &corev1.LocalVolumeSource{Path: "/mnt"}},
		NodeAffinity: &corev1.VolumeNodeAffinity{Required: &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{{
			MatchExpressions: []corev1.NodeSelectorRequirement{{Key: labelGroup, Operator: corev1.NodeSelectorOpIn, Values: []string{group}}},
		}}}},
	}}))
}
