package testbed

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/types"
)

// audited is a database of one PD and some stores, with no cluster around it.
type audited struct {
	*databases
	recorder
	// placeOf says where a pod starts.
	placeOf func(ordinal int) place
}

func newAudited(stores int) *audited {
	a := &audited{placeOf: func(ordinal int) place { return place{fmt.Sprint("node-", ordinal), fmt.Sprint("zone-", ordinal)} }}
	a.databases = newDatabases(a.recorder.harm)
	a.run("pd", 0, "first", "disk")
	for ordinal := range stores {
		a.run("tikv", ordinal, "first", "disk")
	}
	a.pass(1)
	return a
}

func (a *audited) run(component string, ordinal int, run string, volume types.UID) {
	pod := fmt.Sprint("db-", component, "-", ordinal)
	a.start(types.NamespacedName{Namespace: "eu", Name: "db"},
		process{Namespace: "eu", Instance: "db", Component: component, Pod: pod, UID: types.UID(pod + "/" + run), Volume: volume, place: a.placeOf(ordinal)})
}

// pass plays rounds in which every server has warmed up.
func (a *audited) pass(rounds int) {
	for range rounds {
		a.advance(time.Now().Add(a.warmUp))
	}
}

func (a *audited) askPD(method, path string) *httptest.ResponseRecorder {
	reply := httptest.NewRecorder()
	a.ServeHTTP(reply, httptest.NewRequest(method, "http://db-pd.eu:2379/pd/api/v1/"+path, http.NoBody))
	return reply
}

func TestAReadyPodThatDoesNotServeYetIsDown(t *testing.T) {
	t.Parallel()
	a := newAudited(3)
	a.end("db-tikv-2/first")
	a.run("tikv", 2, "second", "disk")
	a.pass(catchUpRounds)
	a.end("db-tikv-1/first")
	a.run("tikv", 1, "second", "disk")
	require.NoError(t, a.Damage())

	a.end("db-tikv-0/first")
	assert.EqualError(t, a.Damage(), "db-tikv-0 and db-tikv-1 were down together")
}

func TestAStoreThatGoesWhileAnotherHasPendingPeersIsDamage(t *testing.T) {
	t.Parallel()
	a := newAudited(3)
	assert.NotRegexp(t, "pending_peer_count|is_busy", a.askPD(http.MethodGet, "stores").Body.String())
	a.end("db-tikv-2/first")
	a.run("tikv", 2, "second", "disk")
	a.pass(1)
	assert.Regexp(t, `"state_name":"Up".*"pending_peer_count":2500,"is_busy":true`, a.askPD(http.MethodGet, "store/4").Body.String())
	a.end("db-tikv-1/first")
	assert.EqualError(t, a.Damage(), "db-tikv-1 went while db-tikv-2 had pending peers")
}

func TestALostNodeOrZoneIsFound(t *testing.T) {
	t.Parallel()
	for to, want := range map[place]string{
		{"node-1", "zone-1"}: "tikv went from 3 nodes in 3 zones to 2 in 2",
		{"new", "zone-1"}:    "tikv went from 3 nodes in 3 zones to 3 in 2",
	} {
		a := newAudited(3)
		require.NoError(t, a.spreadKept())
		a.placeOf = func(int) place { return to }
		a.run("tikv", 2, "second", "disk")
		assert.EqualError(t, a.spreadKept(), want)
	}
}

func TestANewLeaderOfPDCountsNoRegions(t *testing.T) {
	t.Parallel()
	a := newAudited(2)
	assert.JSONEq(t, `{"count": 0}`, a.askPD(http.MethodGet, "regions/check/miss-peer").Body.String())
	a.pass(uninformedRounds)
	assert.JSONEq(t, `{"count": 3000}`, a.askPD(http.MethodGet, "regions/check/miss-peer").Body.String())
}

func TestTooFewStoresAreDamage(t *testing.T) {
	t.Parallel()
	a := newAudited(4)
	require.Equal(t, http.StatusOK, a.askPD(http.MethodDelete, "store/5").Code)
	assert.Contains(t, a.askPD(http.MethodGet, "store/5").Body.String(), stateOffline)
	a.pass(fullRegions / regionsPerRound)
	assert.Contains(t, a.askPD(http.MethodGet, "stores?state=2").Body.String(), "db-tikv-3")
	a.run("tikv", 3, "second", "empty disk")
	require.NoError(t, a.Damage())

	assert.Equal(t, http.StatusBadRequest, a.askPD(http.MethodDelete, "store/4").Code, "the new store has not joined")
	assert.EqualError(t, a.Damage(), "PD was asked to remove the store of db-tikv-2, leaving 2 for 3 replicas")
	a.pass(1)
	assert.Contains(t, a.askPD(http.MethodGet, "store/6").Body.String(), "db-tikv-3")
}

func TestAVolumeThatGoesUndrainedIsDamage(t *testing.T) {
	t.Parallel()
	a := newAudited(3)
	a.run("tikv", 0, "second", "empty disk")
	assert.ErrorContains(t, a.Damage(), "an empty volume replaced the store of db-tikv-0, leaving 2 for 3 replicas")
	assert.ErrorContains(t, a.Damage(), "db-tikv-0 lost its volume")
}

// newGuarded has 3 PD, 3 TiKV and 4 TiDB on three nodes, so the first node has two TiDB. The last PD leads.
func newGuarded(rules DrainRules) *audited {
	a := newAudited(3)
	a.placeOf = func(ordinal int) place { return place{Node: fmt.Sprint("node-", ordinal%3)} }
	a.run("pd", 1, "first", "disk")
	a.run("pd", 2, "first", "disk")
	for ordinal := range 4 {
		a.run("tidb", ordinal, "first", "")
	}
	a.run("monitor", 0, "first", "disk")
	a.pass(2)
	a.expect(rules)
	return a
}

func (a *audited) database() *database {
	return a.byRoot[types.NamespacedName{Namespace: "eu", Name: "db"}]
}

func TestWhatAGuardedDrainMayDo(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		rules DrainRules
		// crowded puts every pod on one node.
		crowded bool
		stopped []string
		damage  string
	}{
		"a pod and the monitor":   {rules: OnePodAtATime, stopped: []string{"tikv-0", "monitor-0"}},
		"two components":          {rules: OnePodAtATime, stopped: []string{"pd-0", "tidb-0"}, damage: "db-pd-0 and db-tidb-0 were down together"},
		"PD's leader":             {rules: OnePodAtATime, stopped: []string{"pd-2"}, damage: "db-pd-2 stopped while it was PD's leader"},
		"a store with leaders":    {rules: OneNodeAtATime, stopped: []string{"tikv-2"}, damage: "db-tikv-2 stopped while it led regions"},
		"a whole node":            {rules: OneNodeAtATime, stopped: []string{"pd-0", "tikv-0", "tidb-0", "tidb-3"}},
		"two nodes":               {rules: OneNodeAtATime, stopped: []string{"pd-0", "tidb-1"}, damage: "db-pd-0 and db-tidb-1 were down together"},
		"PD's majority on a node": {rules: OneNodeAtATime, crowded: true, stopped: []string{"pd-0", "pd-1"}, damage: "db-pd-0 and db-pd-1 were down together"},
		"two stores on a node":    {rules: OneNodeAtATime, crowded: true, stopped: []string{"tikv-0", "tikv-1"}, damage: "db-tikv-0 and db-tikv-1 were down together"},
		"every TiDB on a node": {
			rules: OneNodeAtATime, crowded: true, stopped: []string{"tidb-0", "tidb-1", "tidb-2", "tidb-3"},
			damage: "db-tidb-0 and db-tidb-1 and db-tidb-2 and db-tidb-3 were down together",
		},
	} {
		a := newGuarded(c.rules)
		for _, s := range a.database().servers {
			if s.Evicting = s.Pod == "db-tikv-0" || s.Pod == "db-tikv-1"; c.crowded {
				s.Node = "only"
			}
		}
		a.pass(2)
		for _, pod := range c.stopped {
			a.end(types.UID("db-" + pod + "/first"))
		}
		if c.damage == "" {
			assert.NoError(t, a.Damage(), name)
		} else {
			assert.EqualError(t, a.Damage(), c.damage, name)
		}
	}
}
