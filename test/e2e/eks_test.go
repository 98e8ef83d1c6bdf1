package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/test/fakeeks"
	"github.com/kuo/kuo/test/localkube"
	"github.com/kuo/kuo/test/testbed"
)

// eksWorld is an operator outside an EKS cluster, which is killed whenever EKS has taken a change from it.
type eksWorld struct {
	*nodesWorld
	eks      *testbed.EKS
	operator atomic.Pointer[operator]
	starts   int
	logs     strings.Builder
}

func TestEKSUpgradeSurvivesAKillAfterEveryChange(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	bed, err := testbed.StartEKS(ctx, testbed.OldVersion)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, bed.Stop()) })
	require.NoError(t, bed.InstallCRD(ctx, crd.Definition()))
	w := &eksWorld{nodesWorld: &nodesWorld{world: &world{namespace: newNamespace(t, bed.Cluster)}, bed: bed.SelfManaged}, eks: bed}
	w.laptop, w.env = w.adminLaptop(), bed.AWS.Env()

	t.Log("A plan needs the read-only policy and an access entry, and no kubeconfig")
	w.allow("plan-policy.json")
	planner := w.adminLaptop()
	planner.env = append(bed.AWS.Env(), "KUBECONFIG=/nonexistent")
	const plan = "kuo plan --provider eks --eks-rate 1000 --all --to 1.34"
	assert.Contains(t, planner.fails(plan), "need an access entry")
	assert.Contains(t, planner.fails(plan+".1"), "write --to like 1.34")
	w.admin("apply", "--filename=../../manifests/eks/access.yaml")
	planner.awaitSaying(plan+" --summary", "No blockers")
	_, out, _ := strings.Cut(planner.run(plan), "apiVersion:")
	var planned crd.Operation
	require.NoError(t, yaml.UnmarshalStrict([]byte("apiVersion:"+out), &planned))
	assert.False(t, slices.ContainsFunc(bed.AWS.Calls(), fakeeks.Call.Writes))

	t.Log("The control plane, add-ons and managed groups need nobody; the self-managed group is the user's")
	w.allow("upgrade-policy.json")
	bed.AWS.Edit(func(a *fakeeks.Account) {
		a.After = func(call fakeeks.Call) {
			if call.Writes() && call.Status == http.StatusOK {
				w.operator.Load().Kill() // It never hears the reply.
			}
		}
	})
	w.admin("patch", "poddisruptionbudget/exporter", "--namespace=default", "--type=merge", `--patch={"spec":{"maxUnavailable":0}}`)
	w.apply(&planned)
	w.operation = planned.Name
	w.until("add a node on 1.34 with dedicated=tidb")
	_, err = bed.AddSelfManagedGroup(ctx)
	require.NoError(t, err)

	t.Log("The cleanup waits for an approval")
	w.until("waits for approval")
	w.laptop.run("kuo approve " + w.operation)

	t.Log("A budget holds the drain of another workload")
	w.until("The disruption budget exporter")
	exporters := w.names("pods", "--namespace=default", "--selector=app=exporter")

	t.Log("So does a lack of room")
	newPD := []string{"--selector=dedicated=pd,eks.amazonaws.com/nodegroup notin (pd-1a,pd-1b,pd-1c)"}
	w.admin(append([]string{"taint", "nodes", "full=true:NoSchedule"}, newPD...)...)
	w.until("it needs a node with dedicated=pd; 0/")
	w.admin("patch", "poddisruptionbudget/exporter", "--namespace=default", "--type=merge", `--patch={"spec":{"maxUnavailable":1}}`)
	w.awaitEKSReads(20)
	assert.Equal(t, exporters, w.names("pods", "--namespace=default", "--selector=app=exporter"))
	w.admin(append([]string{"taint", "nodes", "full-"}, newPD...)...)

	_, err = bed.RemoveOldNodes(ctx)
	require.NoError(t, err)
	w.until("upgraded to 1.34")
	eventually(t, func() error { w.revive(); return bed.Upgraded(ctx) })

	changes := slices.DeleteFunc(bed.AWS.Calls(), func(call fakeeks.Call) bool { return !call.Writes() || call.Status != http.StatusOK })
	assert.GreaterOrEqual(t, w.starts, len(changes))
	t.Logf("the operator was killed after each of %d changes", len(changes))
	assert.NotContains(t, w.logs.String(), "AccessDenied")
}

func (w *eksWorld) allow(policy string) {
	actions, err := fakeeks.Actions("../../manifests/eks/" + policy)
	require.NoError(w.t, err)
	w.eks.AWS.Edit(func(a *fakeeks.Account) { a.Allowed = actions })
}

// revive starts the operator, unless it is running.
func (w *eksWorld) revive() {
	w.t.Helper()
	if o := w.operator.Load(); o != nil && o.Alive() == nil {
		return
	} else if o != nil {
		w.logs.WriteString(o.Log())
	}
	address, err := localkube.FreeAddress()
	require.NoError(w.t, err)
	w.eks.AWS.Edit(func(*fakeeks.Account) { // EKS answers nobody until it is known whom to kill.
		w.operator.Store(w.launch(address, []string{
			"run", "--provider=eks", "--eks-rate=1000", "--kubeconfig=" + w.cluster.Kubeconfig(), "--metrics-address=" + address,
			"--poll-interval=500ms", "--interval=300ms", "--settle=0", "--pd-leader-wait=0",
		}))
	})
	w.starts++
}

// until keeps an operator running until the operation says something. The time limit begins anew with each kill and each move.
func (w *eksWorld) until(words string) {
	w.t.Helper()
	for said := false; !said; {
		progress := func() int { return w.starts + len(w.bed.Departures(testbed.Namespace)) }
		before := progress()
		require.Less(w.t, before, 150, "it goes round in circles")
		eventually(w.t, func() error {
			w.revive()
			require.NoError(w.t, w.bed.Damage())
			op, err := w.tryGet(w.operation) // The API server restarts.
			if err != nil {
				return err
			}
			if said = strings.Contains(op.Status.Message, words); said || progress() > before {
				return nil
			}
			require.False(w.t, op.Status.Phase.Finished(), op.Status.Message)
			return fmt.Errorf("no %q in: %s", words, op.Status.Message)
		})
	}
}

// awaitEKSReads returns once the cluster has been described that many more times, which every pass begins with.
func (w *eksWorld) awaitEKSReads(count int) {
	w.t.Helper()
	reads := func() int {
		return len(slices.DeleteFunc(w.eks.AWS.Calls(), func(call fakeeks.Call) bool { return call.Action != "eks:DescribeCluster" }))
	}
	want := reads() + count
	eventually(w.t, func() error {
		if w.revive(); reads() < want {
			return fmt.Errorf("%d of %d reads", reads(), want)
		}
		return nil
	})
}
