package testbed

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
)

const (
	maxReplicas = 3
	// What a TiKV store has once PD has balanced it, and how much of that moves in a round.
	fullRegions, regionsPerRound = 3000, 100
	fullLeaders, leadersPerRound = 1000, 500
	// catchUpRounds is how long a restarted server is behind. That is longer than a pass of kuo's takes in the tests.
	catchUpRounds = 6
	// uninformedRounds is how long a new leader of PD has heard from no region.
	uninformedRounds = 10
)

// The states of a store.
const (
	stateUp           = "Up"
	stateDisconnected = "Disconnected"
	stateOffline      = "Offline"
	stateTombstone    = "Tombstone"
)

// databases is the truth about every database: what its PD would know. TiDB Operator,
// real or not, and kuo learn from it, and the auditor judges by it.
type databases struct {
	mu sync.Mutex
	// byRoot has each under the TidbCluster that the others have joined, and byInstance under each of them.
	byRoot, byInstance map[types.NamespacedName]*database
	ended              sets.Set[types.UID]
	lastID             uint64
	// warmUp is how long after its pod is Ready a server begins to serve.
	warmUp time.Duration
	// drainFloor is the count of regions at which a drain stalls.
	drainFloor int
	// drains is what the auditor expects of every database.
	drains DrainRules
	harm   func(format string, args ...any)
}

func newDatabases(harm func(string, ...any)) *databases {
	return &databases{
		byRoot: map[types.NamespacedName]*database{}, byInstance: map[types.NamespacedName]*database{},
		ended: sets.New[types.UID](), warmUp: moment, harm: harm,
	}
}

type database struct {
	// servers are in the order of their names.
	servers []*server
	// chosen is the PD that leadership was last transferred to.
	chosen string
	// leading is the leader's process, as of the last round that had a quorum.
	leading types.UID
	// elections counts the changes of leader, and uninformed the rounds until the last leader has heard from the regions.
	elections, uninformed int
	// firstPlaces has where each pod first ran.
	firstPlaces map[types.NamespacedName]place
	drains      DrainRules
	harm        func(format string, args ...any)
}

// A process is one run of a server, in a pod.
type process struct {
	Namespace, Instance, Component, Pod string
	UID                                 types.UID
	// Volume is its claim's UID, if it keeps its identity there.
	Volume types.UID
	IP     string
	place
}

// A place is a pod's node and zone. The zone is empty if the node has none.
type place struct{ Node, Zone string }

// A server is a member of PD, a store, or any other pod's program. It outlasts its processes.
type server struct {
	process
	ID uint64
	// servesAt is zero while it has no process.
	servesAt, downSince time.Time
	// stoppedOn is the node on which it last stopped serving. Its next process may be elsewhere.
	stoppedOn string
	// Joined is whether it has ever served.
	Serving, Joined bool
	// removing is whether it is being drained, and removed whether it has left for good.
	removing, removed bool
	// Evicting is whether PD moves the store's leaders away.
	Evicting bool
	// Request is the value of the annotation that the stand-in for TiDB Operator last saw on the store's pod.
	Request          string
	Leaders, Regions int
	// startedAt and heartbeat are what PD last heard from a store.
	startedAt, heartbeat time.Time
	// behind counts the rounds until a restarted server has caught up. Meanwhile a store has
	// pending peers, TiFlash takes no queries, and a member of PD is loading the regions.
	behind int
}

func (s *server) isStore() bool { return s.Component == "tikv" || s.Component == "tiflash" }

// Host is the name under which it advertises itself.
func (s *server) Host() string {
	return fmt.Sprintf("%s.%s-%s-peer.%s.svc", s.Pod, s.Instance, s.Component, s.Namespace)
}

// State is a store's.
func (s *server) State() string {
	switch {
	case s.removed:
		return stateTombstone
	case s.removing:
		return stateOffline
	case s.Serving:
		return stateUp
	}
	return stateDisconnected
}

// start notes that a pod has become Ready. On an empty volume it is a new server.
func (d *databases) start(root types.NamespacedName, p process) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.byRoot[root] == nil {
		d.byRoot[root] = &database{harm: d.harm, drains: d.drains, firstPlaces: map[types.NamespacedName]place{}}
	}
	db := d.byRoot[root]
	d.byInstance[types.NamespacedName{Namespace: p.Namespace, Name: p.Instance}] = db
	if d.ended.Has(p.UID) {
		return
	}
	var s *server
	for _, earlier := range db.servers {
		if earlier.Namespace != p.Namespace || earlier.Pod != p.Pod {
			continue
		}
		if db.stop(earlier); earlier.Volume == p.Volume {
			s = earlier
		} else if !earlier.removed {
			db.lose(earlier)
		}
	}
	if s == nil {
		d.lastID++
		s = &server{ID: d.lastID}
		db.servers = append(db.servers, s)
	}
	name := types.NamespacedName{Namespace: p.Namespace, Name: p.Pod}
	db.firstPlaces[name] = cmp.Or(db.firstPlaces[name], p.place)
	s.process, s.servesAt = p, time.Now().Add(d.warmUp)
	slices.SortStableFunc(db.servers, func(a, b *server) int { return cmp.Compare(a.Pod, b.Pod) })
}

// end notes that a pod has been told to stop.
func (d *databases) end(pod types.UID) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.ended.Insert(pod)
	for _, db := range d.byRoot {
		for _, s := range db.servers {
			if s.UID == pod {
				db.stop(s)
			}
		}
	}
}

func (db *database) stop(s *server) {
	if s.Serving {
		s.downSince, s.stoppedOn, s.behind = time.Now(), s.Node, catchUpRounds
		db.auditPendingPeers(s)
		db.auditHandover(s)
	}
	s.servesAt, s.Serving, s.Leaders = time.Time{}, false, 0
	db.audit(s.Component)
}

// advance is one round of every database's own work.
func (d *databases) advance(now time.Time) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, db := range d.byRoot {
		for _, s := range db.servers {
			s.Serving = !s.removed && !s.servesAt.IsZero() && !now.Before(s.servesAt)
			if s.Serving && !s.Joined {
				s.Joined = true
				if s.isStore() {
					s.Regions = fullRegions
				}
			}
			if s.Serving {
				s.startedAt, s.heartbeat, s.behind = s.servesAt, now, max(s.behind-1, 0)
			}
			if s.removing && !s.removed {
				s.Regions = max(s.Regions-regionsPerRound, min(s.Regions, d.drainFloor))
				s.removed = s.Regions == 0
			}
			if s.Component == "tikv" && s.Serving {
				db.balance(s)
			}
		}
		db.noteElection()
	}
}

func (db *database) noteElection() {
	db.uninformed = max(db.uninformed-1, 0)
	if leader := db.leader(); leader != nil && leader.UID != db.leading {
		db.leading, db.uninformed = leader.UID, uninformedRounds
		db.elections++
	}
}

// balance moves leaders to or from a store. They can leave only for another that serves, and go only to a store that has caught up.
func (db *database) balance(s *server) {
	if db.hasOtherStoreUp(s) && (s.Evicting || s.removing) {
		s.Leaders = max(s.Leaders-leadersPerRound, 0)
	} else if s.behind == 0 {
		s.Leaders = min(s.Leaders+leadersPerRound, fullLeaders)
	}
}

func (db *database) hasOtherStoreUp(s *server) bool {
	return slices.ContainsFunc(db.members("tikv"), func(other *server) bool { return other != s && other.State() == stateUp })
}

// with runs use on the database of a TidbCluster. Before any of its pods has started, that is empty.
func (d *databases) with(namespace, instance string, use func(*database)) {
	d.mu.Lock()
	defer d.mu.Unlock()
	use(cmp.Or(d.byInstance[types.NamespacedName{Namespace: namespace, Name: instance}], &database{}))
}

func (db *database) where(wanted func(*server) bool) (servers []*server) {
	for _, s := range db.servers {
		if wanted(s) {
			servers = append(servers, s)
		}
	}
	return servers
}

// members returns the servers of a component that have joined, and not left.
func (db *database) members(component string) []*server {
	return db.where(func(s *server) bool { return s.Component == component && s.Joined && !s.removed })
}

func (db *database) servingPDs() []*server {
	return db.where(func(s *server) bool { return s.Component == "pd" && s.Serving })
}

// leader returns PD's, or nil without a quorum.
func (db *database) leader() *server {
	serving := db.servingPDs()
	if len(serving) <= len(db.members("pd"))/2 {
		return nil
	}
	if i := slices.IndexFunc(serving, func(s *server) bool { return s.Pod == db.chosen }); i >= 0 {
		return serving[i]
	}
	return serving[len(serving)-1]
}

// transferLeadershipFrom gives PD's leadership to another member, if that member has it and another serves.
func (db *database) transferLeadershipFrom(s *server) {
	others := slices.DeleteFunc(db.servingPDs(), func(other *server) bool { return other == s })
	if db.leader() == s && len(others) > 0 {
		db.chosen = others[0].Pod
	}
}

// remove takes a member out of PD, or begins to drain a store. Like PD, it keeps enough TiKV stores.
func (db *database) remove(s *server) error {
	if s.Component == "tikv" && !db.auditStoresWithout(s, "PD was asked to remove") {
		return fmt.Errorf("fewer than %d stores would be left", maxReplicas)
	}
	s.removing = true
	db.audit(s.Component)
	if !s.isStore() {
		s.removed, s.Serving = true, false
	}
	return nil
}

// StallDrains keeps each store that is being removed from going below that many regions. 0 lifts it.
func (b *Bed) StallDrains(regions int) {
	b.databases.mu.Lock()
	defer b.databases.mu.Unlock()
	b.databases.drainFloor = regions
}
