package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/internal/builtin/record"
	"github.com/kuo/kuo/internal/webhook"
	"github.com/kuo/kuo/test/localkube"
	"github.com/kuo/kuo/test/testbed"
)

func TestGuardedDrainOfEveryNodeAtOnce(t *testing.T) {
	t.Parallel()
	w := newGuardWorld(t, startSelfManaged(t))
	w.guard(webhook.Replace)
	oldNodes := w.databaseNodes()
	for _, group := range testbed.Groups() {
		w.addNode(group)
	}
	drain := w.startDrain(oldNodes...)

	t.Log("The leader is killed while a store is handing over")
	w.awaitDrain(drain, func() bool {
		if w.bed.Freeze(); w.isHandingOver("tikv") {
			return true
		}
		w.bed.Thaw()
		return false
	})
	require.NoError(t, w.leader.Alive())
	w.leader.Kill()
	w.bed.Thaw()
	w.admin("delete", "lease", "kuo", "--namespace=kuo-system") // The standby need not wait for it to expire.
	w.standby.awaitLeading()

	w.finishDrain(drain)
	w.admin(append([]string{"uncordon"}, oldNodes...)...)
	w.assertNoHarmAndNoMarks(testbed.Pods)
	w.assertEvictedOnce(testbed.Pods - 2) // Discovery and the dashboard are on the admin node.
	assert.Empty(t, w.bed.Unschedulable(testbed.Namespace))
}

func TestGuardedRebootOfEveryNodeAtOnce(t *testing.T) {
	t.Parallel()
	bed, machines, err := testbed.StartBareMetal(t.Context(), testbed.Real{})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, bed.Stop()) })
	w := newGuardWorld(t, bed)

	t.Log("With the wrong mode, the pods on local disks stay, and kubectl is told of the right mode")
	w.guard(webhook.Replace)
	drain, err := bed.StartReboots(t.Context(), machines...)
	require.NoError(t, err)
	w.logOnFailure(drain)
	w.awaitDrain(drain, func() bool { return regexp.MustCompile(`basic-tikv-\d.*in-place`).MatchString(drain.Output()) })
	require.Empty(t, bed.Departures(testbed.Namespace))

	w.guard(webhook.InPlace)
	w.finishDrain(drain)
	w.assertNoHarmAndNoMarks(testbed.BareMetalPods)
	w.assertEvictedOnce(testbed.BareMetalPods - 1) // Discovery is on the admin node.
	assert.Empty(t, bed.HandedOverInVain(testbed.Namespace))
	assert.Regexp(t, `Warning: .*maxFailoverCount`, drain.Output())
}

// changefeeds adds pods that serve, and that an operation moves by eviction.
const changefeeds = `
apiVersion: pingcap.com/v1alpha1
kind: TidbCluster
metadata: {name: feeds, namespace: tidb-cluster}
spec:
  cluster: {name: basic}
  ticdc:
    replicas: 2
    nodeSelector: {dedicated: tidb}
    tolerations: [{key: dedicated, value: tidb}]
    affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
        - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app.kubernetes.io/component: ticdc}}}
`

func TestGuardedDrainDuringAnOperation(t *testing.T) {
	t.Parallel()
	const (
		replaced, drained = "tidb-1a-v1-33-0", "tikv-1b-v1-33-0"
		pods              = testbed.Pods + 3 // two captures, and their discovery
	)
	w := newGuardWorld(t, startSelfManaged(t))
	require.NoError(t, w.bed.Deploy(t.Context(), []byte(changefeeds), pods))
	w.guard(webhook.Replace)
	w.addNode(testbed.Group{Role: "tidb", Zone: "eu-west-1a"})
	w.addNode(testbed.Group{Role: "tikv", Zone: "eu-west-1b"})
	planned := w.laptop.operation("--replace-nodes " + replaced)
	w.operation = planned.Name

	t.Log("The operation's first pod is held down, and the drain waits for that pod")
	w.bed.Freeze()
	w.apply(planned)
	eventually(t, func() error {
		if !w.isHandingOver("tidb") && len(w.bed.Departures(testbed.Namespace)) == 0 {
			return fmt.Errorf("the operation has not begun a move: %s", w.get(w.operation).Status.Message)
		}
		return nil
	})
	drain := w.startDrain(drained)
	w.awaitDrain(drain, func() bool { return strings.Contains(w.guardStatus(), "operation") })
	assert.False(t, w.isHandingOver("tikv"))
	w.bed.Thaw()

	t.Log("The drain goes before the operation's next pod, and the operation's own evictions pass")
	w.finishDrain(drain)
	w.follow(func(op *crd.Operation) bool {
		step := op.Status.RunningStep()
		return step != nil && step.Target == crd.TargetCleanup && reason(op) == crd.ReasonWaitingForUser
	})
	_, err := w.bed.RemoveOldNodes(t.Context())
	require.NoError(t, err)
	w.follow(completed)
	var moves []string
	for _, departure := range w.bed.Departures(testbed.Namespace) {
		moves = append(moves, departure.Component+" by "+departure.How)
	}
	require.ElementsMatch(t, []string{"tidb by annotation", "tikv by eviction", "ticdc by eviction", "monitor by eviction"}, moves)
	assert.Equal(t, "tikv by eviction", moves[1], moves)
	w.admin("uncordon", drained)
	w.assertNoHarmAndNoMarks(pods)
}

// guardWorld is a nodesWorld with two replicas of kuo.
type guardWorld struct {
	*nodesWorld
	leader, standby *operator
}

// newGuardWorld installs standalone.yaml. The API server sends every eviction to the standby, as it may through the
// Service. So each request has to pass from one replica to the other, and none is lost if the leader is killed.
func newGuardWorld(t *testing.T, bed *testbed.SelfManaged, flags ...string) *guardWorld {
	t.Helper()
	w := &guardWorld{nodesWorld: &nodesWorld{world: &world{namespace: newNamespace(t, bed.Cluster)}, bed: bed}}
	w.laptop = w.adminLaptop()
	var err error
	w.kubeconfig, err = bed.InstallStandalone(t.Context(), "../../manifests")
	require.NoError(t, err)
	address, err := localkube.FreeAddress()
	require.NoError(t, err)
	flags = append(flags, "--guard-url=https://"+address)
	w.leader = w.startStandalone(flags...)
	w.leader.awaitLeading()
	// A standby asks for the lease more often if the lease is short.
	w.standby = w.startStandalone(append(flags, "--guard-address="+address, "--leader-elect-lease-duration=30s")...)
	return w
}

func startSelfManaged(t *testing.T) *testbed.SelfManaged {
	t.Helper()
	bed, err := testbed.StartSelfManaged(t.Context())
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, bed.Stop()) })
	return bed
}

// guard labels the database's namespace, and returns when the API server asks kuo about evictions there.
func (w *guardWorld) guard(mode webhook.Mode) {
	w.t.Helper()
	w.bed.Expect(map[webhook.Mode]testbed.DrainRules{webhook.Replace: testbed.OnePodAtATime, webhook.InPlace: testbed.OneNodeAtATime}[mode])
	w.admin("label", "--overwrite", "namespace", testbed.Namespace, webhook.LabelGuard+"="+string(mode))
	eventually(w.t, func() error { return webhook.Probe(w.t.Context(), w.bed.Core.RESTClient(), testbed.Namespace) })
}

func (w *guardWorld) databaseNodes() []string {
	w.t.Helper()
	return strings.Fields(w.admin("get", "nodes", "--selector=dedicated!=admin", "--output=jsonpath={.items[*].metadata.name}"))
}

func (w *guardWorld) startDrain(nodes ...string) *testbed.Drain {
	w.t.Helper()
	drain, err := w.bed.StartDrain(w.t.Context(), nodes...)
	require.NoError(w.t, err)
	w.logOnFailure(drain)
	return drain
}

func (w *guardWorld) logOnFailure(drain *testbed.Drain) {
	w.t.Cleanup(func() {
		if w.t.Failed() {
			w.t.Log("kubectl drain printed:\n", drain.Output())
		}
	})
}

// awaitDrain waits until a drain has come to some point.
func (w *guardWorld) awaitDrain(drain *testbed.Drain, reached func() bool) {
	w.t.Helper()
	w.awaitMoves(func() bool {
		ended := drain.Ended()
		if reached() {
			return true
		}
		require.False(w.t, ended, "the drain ended too soon")
		return false
	})
}

func (w *guardWorld) finishDrain(drain *testbed.Drain) {
	w.t.Helper()
	w.awaitMoves(drain.Ended)
	require.NoError(w.t, drain.Wait())
}

// awaitMoves waits until reached is true, with a new timeout each time that a pod moves. Damage fails the test at once.
func (w *guardWorld) awaitMoves(reached func() bool) {
	w.t.Helper()
	for done := false; !done; {
		before := w.bed.Departures(testbed.Namespace)
		require.Less(w.t, len(before), 30, "pods keep moving: %v", before)
		eventually(w.t, func() error {
			require.NoError(w.t, w.bed.Damage())
			if done = reached(); done || len(w.bed.Departures(testbed.Namespace)) > len(before) {
				return nil
			}
			return fmt.Errorf("no pod has moved since %v; the guard's status is %s", before, w.guardStatus())
		})
	}
}

// guardStatus returns, as JSON, what the leader has last said of the drains.
func (w *guardWorld) guardStatus() string {
	configMap, err := w.bed.Core.ConfigMaps("kuo-system").Get(w.t.Context(), record.GuardName, metav1.GetOptions{})
	if err != nil {
		return err.Error()
	}
	return configMap.Data[record.GuardStatusKey]
}

// isHandingOver reports whether a pod of the component has one of TiDB Operator's annotations for that.
func (w *guardWorld) isHandingOver(component string) bool {
	w.t.Helper()
	list, err := w.bed.Core.Pods(testbed.Namespace).List(w.t.Context(), metav1.ListOptions{LabelSelector: "app.kubernetes.io/component=" + component})
	require.NoError(w.t, err)
	for i := range list.Items {
		if testbed.RequestOf(&list.Items[i]) != "" {
			return true
		}
	}
	return false
}

func (w *guardWorld) assertEvictedOnce(pods int) {
	w.t.Helper()
	departures := w.bed.Departures(testbed.Namespace)
	assert.Len(w.t, departures, pods)
	for _, departure := range departures {
		assert.Equal(w.t, testbed.ByEviction, departure.How, departure.Pod)
	}
}

// assertNoHarmAndNoMarks waits until that many pods serve, every store leads regions again, and nothing of the guard's is left.
func (w *guardWorld) assertNoHarmAndNoMarks(pods int) {
	t := w.t
	t.Helper()
	eventually(t, func() error { return w.bed.Serving(t.Context(), pods) })
	eventually(t, func() error { return w.bed.StoresAtRest(3) })
	assert.NoError(t, w.bed.Unmarked(t.Context()))
	eventually(t, func() error {
		if status := w.guardStatus(); strings.Contains(status, `"drains"`) {
			return fmt.Errorf("the guard still lists drains: %s", status)
		}
		return nil
	})
	assert.NoError(t, w.bed.Damage())
	assert.NoError(t, w.bed.SpreadKept())
	assert.NotRegexp(t, "(?i)forbidden|denied request", w.leader.Log()+w.standby.Log())
}
