package testbed

import (
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
)

// audit finds harm if two servers of one component are out, in any of the database's
// TidbClusters. A Ready pod that does not serve yet is out, and so is a draining store.
func (db *database) audit(component string) {
	var out []string
	for _, s := range db.members(component) {
		if !s.Serving || s.removing {
			out = append(out, s.Pod)
		}
	}
	if len(out) > 1 {
		db.harm("%s were down together", strings.Join(out, " and "))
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
