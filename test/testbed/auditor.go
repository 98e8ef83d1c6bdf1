package testbed

import (
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
)

// DrainRules say what the auditor expects of a guarded database, beyond what it expects of every database.
type DrainRules int

const (
	unguarded DrainRules = iota
	// OnePodAtATime allows one server of a database to be out, whatever its component.
	// Neither PD's leader nor a TiKV store that has leaders may stop.
	OnePodAtATime
	// OneNodeAtATime is the same, but allows the servers of one node to be out together if the database can lose them.
	OneNodeAtATime
)

// Expect has the auditor apply the rules to every database from now on.
func (b *Bed) Expect(rules DrainRules) { b.databases.expect(rules) }

func (d *databases) expect(rules DrainRules) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.drains = rules
	for _, db := range d.byRoot {
		db.drains = rules
	}
}

// observers are the components that no query depends on.
var observers = sets.New("monitor", "tidb-dashboard", "ng-monitoring")

// isOut is true of a Ready pod that does not serve yet, and of a draining store too.
func (s *server) isOut() bool { return s.Joined && !s.removed && (!s.Serving || s.removing) }

// audit finds harm if two servers of one component are out, in any of the database's TidbClusters.
// In a guarded database, it finds harm in any two disruptions.
func (db *database) audit(component string) {
	out := db.where(func(s *server) bool { return s.isOut() && s.Component == component })
	if db.drains != unguarded {
		out = db.where(func(s *server) bool { return s.isOut() && !observers.Has(s.Component) })
	}
	if len(out) < 2 || db.drains == OneNodeAtATime && db.canLoseAsOneNode(out) {
		return
	}
	db.harm("%s were down together", strings.Join(each(out, func(s *server) string { return s.Pod }), " and "))
}

// canLoseAsOneNode reports whether the servers were on one node, and every component works without them.
// This PD has no location labels, so any two TiKV stores may hold replicas of the same region.
func (db *database) canLoseAsOneNode(out []*server) bool {
	outOf := map[string]int{}
	for _, s := range out {
		if s.stoppedOn != out[0].stoppedOn {
			return false
		}
		outOf[s.Component]++
	}
	for component, count := range outOf {
		left := len(db.members(component)) - count
		if left == 0 || component == "pd" && left <= count || component == "tikv" && count > 1 {
			return false
		}
	}
	return true
}

// auditHandover finds harm if a server of a guarded database stops while it leads, though another could have led.
func (db *database) auditHandover(going *server) {
	switch {
	case db.drains == unguarded:
	case going.Leaders > 0 && db.hasOtherStoreUp(going):
		db.harm("%s stopped while it led regions", going.Pod)
	case going == db.leader() && len(db.servingPDs()) > 1:
		db.harm("%s stopped while it was PD's leader", going.Pod)
	}
}

// auditPendingPeers finds harm if a store goes while another is catching up: some regions then have one good replica.
func (db *database) auditPendingPeers(going *server) {
	for _, other := range db.servers {
		if going.isStore() && other != going && other.Serving && other.pendingPeers() > 0 {
			db.harm("%s went while %s had pending peers", going.Pod, other.Pod)
		}
	}
}

// SpreadKept returns nil unless the PD, TiKV or TiFlash of a database is on fewer nodes or zones than it began on.
func (b *Bed) SpreadKept() error { return b.databases.spreadKept() }

func (d *databases) spreadKept() (err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, db := range d.byRoot {
		for _, component := range []string{"pd", "tikv", "tiflash"} {
			members := db.members(component)
			nodes, zones := countPlaces(each(members, func(s *server) place { return s.place }))
			firstNodes, firstZones := countPlaces(each(members, func(s *server) place {
				return db.firstPlaces[types.NamespacedName{Namespace: s.Namespace, Name: s.Pod}]
			}))
			if nodes < firstNodes || zones < firstZones {
				err = errors.Join(err, fmt.Errorf("%s went from %d nodes in %d zones to %d in %d", component, firstNodes, firstZones, nodes, zones))
			}
		}
	}
	return err
}

func countPlaces(places []place) (nodes, zones int) {
	nodeNames, zoneNames := sets.New[string](), sets.New[string]()
	for _, p := range places {
		nodeNames.Insert(p.Node)
		zoneNames.Insert(p.Zone)
	}
	return nodeNames.Len(), zoneNames.Len()
}

// auditStoresWithout reports whether the other TiKV stores can hold every replica, and finds harm if not.
func (db *database) auditStoresWithout(leaving *server, what string) bool {
	others := db.where(func(s *server) bool {
		return s != leaving && s.Component == "tikv" && s.Joined && !s.removing && !s.removed
	})
	if len(others) < maxReplicas {
		db.harm("%s the store of %s, leaving %d for %d replicas", what, leaving.Pod, len(others), maxReplicas)
	}
	return len(others) >= maxReplicas
}

// lose finds harm in a server whose volume has gone while the database still counted on it.
func (db *database) lose(s *server) {
	if s.removed = true; s.Component == "tikv" {
		db.auditStoresWithout(s, "an empty volume replaced")
	}
	db.harm("%s lost its volume before it had left the database", s.Pod)
}
