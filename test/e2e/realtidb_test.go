//go:build real

package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/test/testbed"
)

const newKubelet = "v1.34.1"

// Real controllers are slow to get a first pod moving on a busy machine.
func init() { waitLimit = 3 * time.Minute }

func TestRealTiDBOperatorBasic(t *testing.T) {
	t.Parallel()
	w := newTiDBWorld(t)
	w.deploy("basic.yaml", 7)
	assert.Contains(t, w.adminLaptop().fails(w.planCommand()+" --allow-downtime=false"), "allow-downtime")
	summary := w.adminLaptop().run(w.planCommand() + " --summary")
	for _, warning := range []string{"its only PD", "its only TiKV", "the only TiDB", "loses its history"} {
		assert.Contains(t, strings.Join(strings.Fields(summary), " "), warning)
	}

	w.startPlanned()
	w.follow(completed)
	w.assertClean(7)
	assert.Equal(t, []string{"basic-pd-0 by eviction"}, w.moved("pd"))
	assert.Equal(t, []string{"basic-tikv-0 by eviction"}, w.moved("tikv"))
	assert.Equal(t, []string{"profiles-ng-monitoring-0 by eviction"}, w.moved("ng-monitoring"))
}

func TestRealTiDBOperatorJoinedClusters(t *testing.T) {
	t.Parallel()
	w := newTiDBWorld(t)
	w.deploy("joined.yaml", 11, "annex") // A TidbCluster with no PD gets no discovery.
	w.startPlanned()
	w.follow(completed)
	w.assertClean(11, "annex")
	assert.Equal(t, []string{"basic-tikv-1 by annotation", "basic-tikv-0 by annotation"}, w.moved("tikv"))
	assert.Contains(t, w.bed.Departures("annex"), testbed.Departure{Component: "tikv", Pod: "more-tikv-0", How: testbed.ByAnnotation})
}

func TestRealTiDBOperatorOtherKinds(t *testing.T) {
	t.Parallel()
	w := newTiDBWorld(t)
	w.deploy("others.yaml", 13)
	w.startPlanned()
	w.follow(completed)
	w.assertClean(13)
	assert.Equal(t, []string{"sync-dm-master-0 by eviction", "sync-dm-master-1 by eviction"}, w.moved("dm-master"), "the leader goes last")
}

func TestRealTiDBOperatorLocalVolumes(t *testing.T) {
	t.Parallel()
	w := newTiDBWorld(t)
	require.NoError(t, w.bed.AddLocalDisks(t.Context(), 2))
	w.deploy("local.yaml", 6)

	t.Log("Three stores are refused")
	assert.Contains(t, strings.Join(strings.Fields(w.adminLaptop().fails(w.planCommand())), " "), "2 stores would be left for 3 replicas of each region; raise replicas by 1")
	w.inPlane("patch", "tidbcluster", "basic", "--type=merge", `--patch={"spec": {"tikv": {"replicas": 4}}}`)
	eventually(t, func() error { return w.bed.Serving(t.Context(), 7) })
	w.awaitSettled()

	t.Log("With four, the first drains; the backend is killed meanwhile, and is away until the pod is gone")
	w.bed.StallDrains(1200)
	w.startPlanned()
	w.awaitMessage("draining the store of basic-tikv-3: 1200 regions left")
	w.killBackendUntil(func() {})
	w.awaitMessage("1200 regions left")
	w.killBackendUntil(func() {
		w.bed.StallDrains(0)
		w.awaitMoved("tikv", 1)
	})

	w.follow(completed)
	w.inPlane("annotate", "tidbcluster", "basic", crd.Group+"/replace-local-volumes-")
	w.assertClean(7)
	for _, field := range []string{"stores", "tombstoneStores"} {
		assert.ElementsMatch(t, []string{"basic-tikv-0", "basic-tikv-1", "basic-tikv-2", "basic-tikv-3"},
			strings.Fields(w.inPlane("get", "tidbcluster", "basic", "--output=jsonpath={.status.tikv."+field+".*.podName}")), field)
	}
}

// As in PingCAP's guide to EKS: dedicated nodes in three zones, which the user adds and removes.
func TestRealTiDBOperatorOnDedicatedNodes(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	bed, err := testbed.StartRealSelfManaged(ctx, testbed.Real{TiDBOperator: true})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, bed.Stop()) })
	logOperatorOnFailure(t, bed.Bed)
	w := &nodesWorld{world: &world{namespace: newNamespace(t, bed.Cluster)}, bed: bed}
	planned := w.planAsReader()
	w.kubeconfig, err = bed.InstallStandalone(ctx, "../../manifests")
	require.NoError(t, err)
	w.startStandalone(realPace...)
	w.apply(planned)
	w.operation = planned.Name
	w.follow(because(crd.ReasonWaitingForUser))

	require.NoError(t, bed.UpgradeControlPlane(ctx))
	for _, group := range testbed.Groups() {
		w.addNode(group)
	}
	w.follow(func(op *crd.Operation) bool {
		step := op.Status.RunningStep()
		return step != nil && step.Target == "cleanup-nodepools" && reason(op) == crd.ReasonWaitingForUser
	})
	_, err = bed.RemoveOldNodes(ctx)
	require.NoError(t, err)
	w.follow(completed)
	require.NoError(t, bed.UpgradeAdminGroup(ctx))
	assert.NoError(t, bed.Upgraded(ctx))
	for _, departure := range bed.Departures(testbed.Namespace) {
		if departure.Component == "pd" || departure.Component == "tikv" || departure.Component == "tidb" {
			assert.Equal(t, testbed.ByAnnotation, departure.How, departure.Pod)
		}
	}
}

// newTiDBWorld has the real TiDB Operator, and no database yet.
func newTiDBWorld(t *testing.T) *openWorld {
	t.Helper()
	w := newOpenWorldOn(t, testbed.Real{TiDBOperator: true}, testbed.DataPlane{ID: "demo", Version: "v1.33.5", Upgrades: []string{newKubelet}})
	logOperatorOnFailure(t, w.bed)
	return w
}

func logOperatorOnFailure(t *testing.T, bed *testbed.Bed) {
	t.Helper()
	t.Cleanup(func() {
		if log := bed.TiDBOperatorLog(); t.Failed() {
			t.Log("TiDB Operator's log ends:\n", log[max(0, len(log)-6000):])
		}
	})
}

func (w *openWorld) deploy(file string, pods int, otherNamespaces ...string) {
	w.t.Helper()
	manifest, err := os.ReadFile("testdata/" + file)
	require.NoError(w.t, err)
	require.NoError(w.t, w.bed.Deploy(w.t.Context(), manifest, pods, append(otherNamespaces, w.plane.ID)...))
	w.awaitSettled()
}

// awaitSettled waits until TiDB Operator has seen every server serve.
func (w *openWorld) awaitSettled() {
	w.t.Helper()
	eventually(w.t, func() error {
		if ready := w.inPlane("get", "tidbclusters", "--all-namespaces", `--output=jsonpath={.items[*].status.conditions[0].status}`); strings.Contains(ready, "False") {
			return fmt.Errorf("not every TidbCluster is Ready: %s", ready)
		}
		return nil
	})
}

// planCommand allows downtime, because these tests' databases have one PD.
func (w *openWorld) planCommand() string {
	return "kuo plan --allow-downtime --approve=none --data-plane=demo --to=" + newKubelet + " " + strings.Join(w.backendFlags(), " ")
}

// startPlanned applies what kuo plan writes.
func (w *openWorld) startPlanned() {
	w.t.Helper()
	_, out, _ := strings.Cut(w.adminLaptop().run(w.planCommand()), "apiVersion:") // Notes come first.
	var planned crd.Operation
	require.NoError(w.t, yaml.UnmarshalStrict([]byte("apiVersion:"+out), &planned))
	w.apply(&planned)
	w.operation = planned.Name
}

// assertClean checks that only new nodes are left, that each pod moved once and serves, and that kuo left no mark.
func (w *openWorld) assertClean(pods int, otherNamespaces ...string) {
	t := w.t
	t.Helper()
	assert.NoError(t, w.bed.Damage())
	assert.NoError(t, w.bed.SpreadKept())
	assert.NoError(t, w.bed.Serving(t.Context(), pods))
	assert.NoError(t, w.bed.Unmarked(t.Context()))
	assert.Empty(t, w.inPlane("get", "nodes", "--selector=testbed/version!="+newKubelet, "--output=jsonpath={.items[*].metadata.name}"))
	departures := w.bed.Departures(w.plane.ID)
	for _, namespace := range otherNamespaces {
		departures = append(departures, w.bed.Departures(namespace)...)
	}
	assert.Len(t, departures, pods)
}
