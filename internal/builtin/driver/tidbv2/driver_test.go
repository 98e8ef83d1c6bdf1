package tidbv2

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kuo/kuo/internal/builtin/clustertest"
	"github.com/kuo/kuo/internal/builtin/driver"
	"github.com/kuo/kuo/internal/builtin/driver/drivertest"
)

// A scene is the healthy Cluster db/main, with three pods each of PD, TiKV and TiDB.
type scene struct{ *clustertest.Cluster }

var created = clustertest.Start.Add(-time.Hour)

func newScene(t *testing.T) *scene {
	s := &scene{clustertest.NewTiDBV2(t)}
	s.AddGroup("tidb", 3)
	return s
}

var unhealthy = "status: {" + clustertest.ConditionsV2("False", "InstanceNotHealthy", created) + "}"

func TestConformance(t *testing.T) {
	drivertest.Run(t, func(t *testing.T) drivertest.Fixture {
		s := newScene(t)
		return drivertest.Fixture{
			Driver: Driver{}, Evicts: true, Cluster: s.Cluster,
			ReportDown: func(pod string) { s.patch("pds/"+pod, unhealthy) },
		}
	})
}

func TestAHealthyDatabase(t *testing.T) {
	db, c := newScene(t).read("pd-v2")
	assert.Equal(t, "db/main v8.5.2 PD", db.ResourcePools[0].ID()+" "+db.ResourcePools[0].Version+" "+c.Type)
	assert.Equal(t, "main", db.UID)
	assert.Empty(t, db.OperatorDown)
	assert.Empty(t, db.Disturbance)
	assert.Empty(t, db.Warnings)
	assert.Equal(t, []bool{false, false, true}, []bool{c.Pods[0].Leader, c.Pods[1].Leader, c.Pods[2].Leader})
	assert.Empty(t, c.Warnings)
	assert.False(t, c.Replaceable)
}

func TestWhatHoldsAStore(t *testing.T) {
	const deleted = `metadata: {deletionTimestamp: "2026-01-01T00:00:00Z"}`
	for name, c := range map[string]struct{ path, patch, want string }{
		"a TiDB that is down": {"tidbs/tidb-1", unhealthy, ""},
		"its own health":      {"tikvs/tikv-0", unhealthy, ""},
		"a pause":             {"clusters/main", "spec: {paused: true}", "is paused"},
		"a suspension":        {"clusters/main", "spec: {suspendAction: {suspendCompute: true}}", "is suspended"},
		"a deleted Cluster":   {"clusters/main", deleted, "being deleted"},
		"a changed Cluster":   {"clusters/main", "metadata: {generation: 2}", "has not seen"},
		"a changed group":     {"tidbgroups/tidb", "metadata: {generation: 2}", "no current status"},
		"a deleted group":     {"tidbgroups/tidb", deleted, "being deleted"},
		"a roll": {"tidbgroups/tidb", `status: {conditions: [{type: Synced, status: "False", reason: NotAllInstancesUpToDate, observedGeneration: 1}]}`,
			"NotAllInstancesUpToDate"},
		"a PD that is down":        {"pds/pd-1", unhealthy, "pd of db/main is not healthy"},
		"a store that is down":     {"tikvs/tikv-1", unhealthy, "tikv-1 as not Ready (InstanceNotHealthy)"},
		"no conditions":            {"tikvs/tikv-1", "status: {conditions: null}", "no current status"},
		"an out-of-date condition": {"tikvs/tikv-1", "{metadata: {generation: 2}, status: {observedGeneration: 2}}", "no current status"},
		"an earlier pod's status":  {"tikvs/tikv-1", "status: {" + clustertest.ConditionsV2("True", "Ready", created.Add(-time.Minute)) + "}", "older than the pod"},
		"a store with no state":    {"tikvs/tikv-1", "status: {state: null}", "in state"},
		"being taken offline":      {"tikvs/tikv-0", "spec: {offline: true}", "is leaving"},
		"being removed from PD":    {"tikvs/tikv-0", "status: {state: Removing}", "is leaving"},
		"being deleted":            {"tikvs/tikv-0", deleted, "is leaving"},
		"having no instance":       {"tikvs/tikv-0", "", "nothing would re-create it"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			s.patch(c.path, c.patch)
			db, tikv := s.read("tikv-v2")
			hold := db.Disturbance + tikv.Problems.FirstExcept("tikv-0") + tikv.RestProblems.First()
			assert.Equal(t, c.want == "", hold == "", hold)
			assert.Contains(t, hold, c.want)
		})
	}
}

func TestABusyStoreIsNotDown(t *testing.T) {
	s := newScene(t)
	s.patch("tikvs/tikv-0", unhealthy)
	s.patch("pds/pd-0", unhealthy)
	_, stores := s.read("tikv-v2")
	_, members := s.read("pd-v2")
	assert.False(t, stores.Pods[0].Down)
	assert.True(t, members.Pods[0].Down)
}

func TestASuspendedDatabaseWantsNoPods(t *testing.T) {
	s := newScene(t)
	s.Pods = nil
	s.patch("clusters/main", "spec: {suspendAction: {suspendCompute: true}}")
	_, c := s.read("tikv-v2")
	assert.Zero(t, c.Replicas)
	assert.Empty(t, c.Problems)
}

func TestWhatPDIsAskedWith(t *testing.T) {
	s := newScene(t)
	db, _ := s.read("pd-v2")
	assert.Empty(t, db.ResourcePools[0].ClientSecret)
	assert.False(t, db.SkipPDChecks)

	s.patch("clusters/main", `{metadata: {annotations: {kvm.ng.tidbcloud.com/skip-pd-checks: "true"}}, spec: {tlsCluster: {enabled: true}}}`)
	db, _ = s.read("pd-v2")
	assert.Equal(t, "main-cluster-client-secret", db.ResourcePools[0].ClientSecret)
	assert.True(t, db.SkipPDChecks)
}

func TestPDsLeaderHandsOverByALabelOfItsInstance(t *testing.T) {
	s := newScene(t)
	leader := func() *driver.Pod {
		_, c := s.read("pd-v2")
		assert.Equal(t, c.Pods[2].HandingOver, c.Problems.FirstExcept("pd-0") != "", "a handover holds the other members")
		assert.Empty(t, c.Problems.FirstExcept("pd-2"))
		return c.Pods[2]
	}
	require.True(t, leader().CanHandOver)
	assert.Equal(t, "pds/pd-2", leader().Handover.Resource.Resource+"/"+leader().Handover.Name)
	s.Apply(leader().Handover)
	assert.True(t, leader().HandingOver)
	s.Apply(leader().Withdrawal)
	assert.False(t, leader().HandingOver)

	s.Apply(leader().Handover)
	s.patch("pds/pd-2", "status: {isLeader: false}")
	assert.True(t, leader().CanHandOver, "TiDB Operator deletes the pod once it has passed the leadership on")

	t.Log("The replacement has the label too. Taking the label off its instance would restart it")
	s.Pod("pd-2").UID, s.Pod("pd-2").Labels[labelRestart] = "second", "pd-2"
	s.patch("pds/pd-2", "status: {isLeader: true}")
	assert.False(t, leader().HandingOver)
	assert.Equal(t, map[string]*string{labelRestart: new("second")}, leader().Handover.Labels)
	assert.Equal(t, map[string]*string{labelRestart: new("pd-2")}, leader().Withdrawal.Labels)
}

func TestAnUnknownKindIsReportedButNotMoved(t *testing.T) {
	s := newScene(t)
	s.AddGroup("new-thing", 1)
	_, c := s.read("new-thing-v2")
	assert.Equal(t, "NEW_THING", c.Type)
	assert.False(t, c.Movable)
}

func TestPodsThatCannotBeJudgedAreBlocked(t *testing.T) {
	for missing, want := range map[string]string{"clusters/main": "no Cluster", "tikvgroups/tikv": "no group"} {
		s := newScene(t)
		s.patch(missing, "")
		_, tikv := s.read("tikv-v2")
		assert.False(t, tikv.Movable, missing)
		assert.Contains(t, fmt.Sprint(tikv.Blockers), want)
		assert.Len(t, tikv.Pods, 3)
	}
}

// patch merges YAML into RESOURCE/NAME, or with none deletes it.
func (s *scene) patch(path, patch string) {
	if patch == "" {
		delete(s.Custom, path)
	} else {
		s.Merge(path, patch)
	}
}

func (s *scene) read(id string) (*driver.Database, *driver.Component) {
	databases := Driver{}.Databases(s.Snapshot(Driver{}), driver.ReadyBy(s.Now))
	require.Len(s.T, databases, 1)
	components := databases[0].ResourcePools[0].Components
	i := slices.IndexFunc(components, func(c *driver.Component) bool { return c.ID == id })
	require.GreaterOrEqual(s.T, i, 0, "there is no %s", id)
	return databases[0], components[i]
}
