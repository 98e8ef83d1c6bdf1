package move

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kuo/kuo/internal/builtin/driver"
	"github.com/kuo/kuo/internal/builtin/nodeclass"
	"github.com/kuo/kuo/internal/builtin/placeholder"
	"github.com/kuo/kuo/internal/builtin/record"
	"github.com/kuo/kuo/internal/text"
)

// This file keeps a move from leaving a database on fewer nodes or zones, whatever the pods' affinity says.
// A placeholder alone cannot do that: the scheduler puts a replacement on any node that fits before it preempts
// a placeholder. So kuo also cordons the new nodes that the replacement must not get, until it has a node.

// statelessNodes is how many nodes a component without a quorum keeps, if it began on as many.
const statelessNodes = 2

// A place is where a pod is, or is planned to be. The zone is empty if the node has none.
type place struct{ node, zone string }

// places has a component's pods in a whole database, which may span TidbClusters.
type places map[*pod]place

func placeOf(n *nodeclass.Node) place { return place{n.Name, n.Labels[corev1.LabelTopologyZone]} }

func (c *component) places() places {
	where := places{}
	for _, same := range c.db.components {
		for _, each := range same.pods {
			if same.ID == c.ID && each.node != nil && (!each.Tombstone || each.replace) { // A store that is re-created comes back.
				where[each] = placeOf(each.node)
			}
		}
	}
	return where
}

// without counts all pods but one, which may be nil, by node and by zone.
func (where places) without(except *pod) (nodes, zones tally) {
	nodes, zones = tally{}, tally{}
	for each, at := range where {
		if each != except {
			nodes[at.node]++
			zones[at.zone]++
		}
	}
	delete(zones, "")
	return nodes, zones
}

// A tally counts pods by node, or by zone.
type tally map[string]int

func (t tally) most() int { return slices.Max(append(slices.Collect(maps.Values(t)), 0)) }

// closedTo is called on the tally of a pod's peers. It returns the nodes, or zones, that the pod must keep off when it leaves its own.
// The component has to stay in at least minPlaces, with at most maxPods in each. A limit of zero is no limit.
func (t tally) closedTo(own string, minPlaces, maxPods int) sets.Set[string] {
	// Without this pod the component would be in too few places, so the pod may join no peer.
	needsPlaceOfItsOwn := t[own] == 0 && len(t) < minPlaces
	closed := sets.New[string]()
	for name, count := range t {
		isFull := maxPods > 0 && count >= maxPods && name != own
		if needsPlaceOfItsOwn || isFull {
			closed.Insert(name)
		}
	}
	return closed
}

// noteSpread sets the spread that the component must keep. That follows the pods until the first one has moved.
func (p *planner) noteSpread(c *component) {
	where := c.places()
	nodes, zones := where.without(nil)
	now := record.Spread{Nodes: len(nodes), Zones: len(zones), MostOnANode: nodes.most(), MostInAZone: zones.most()}
	if !c.Role.HoldsQuorum() {
		now = record.Spread{Nodes: min(now.Nodes, statelessNodes)}
	}
	hasMoved := c.move != nil
	for each := range where { // The first to move may be of a joined TidbCluster.
		hasMoved = hasMoved || each.component.move != nil || each.node.Class == nodeclass.New
	}
	if !hasMoved || c.noted.Spread == (record.Spread{}) {
		c.noted.Spread = record.Spread{
			Nodes: max(c.noted.Nodes, now.Nodes), Zones: max(c.noted.Zones, now.Zones),
			MostOnANode: max(c.noted.MostOnANode, now.MostOnANode), MostInAZone: max(c.noted.MostInAZone, now.MostInAZone),
		}
	}
}

func (p *planner) allowsFewerNodes(c *component) bool {
	if p.guarding {
		return c.isAnnotated(driver.AnnotationAllowFewerNodes)
	}
	if c.asked {
		return p.Request.Move.AllowFewerNodes
	}
	return hasType(p.Request.FewerNodeTypes, c)
}

// keepApart returns the nodes and zones that the pod's replacement must keep off.
func (p *planner) keepApart(of *pod, where places) (offNodes sets.Set[string], offZones []string) {
	own, isPlaced := where[of]
	if !isPlaced || p.allowsFewerNodes(of.component) {
		return nil, nil
	}
	nodes, zones := where.without(of)
	keep := of.component.noted
	offNodes = nodes.closedTo(own.node, keep.Nodes, keep.MostOnANode)
	switch {
	case own.zone == "":
	case of.replace: // PD may find no place for the replicas of a zone's last stores.
		offZones = sets.List(sets.KeySet(zones).Delete(own.zone))
	default:
		offZones = sets.List(zones.closedTo(own.zone, keep.Zones, keep.MostInAZone))
	}
	return offNodes, offZones
}

// nodesToClose returns the new nodes that the scheduler could give the pod's replacement, and must not.
func (p *planner) nodesToClose(of *pod) (names []string) {
	withVolumes, err := p.withVolumes(of)
	if err != nil {
		return of.component.move.Closed // Its claims are being replaced.
	}
	where := of.component.places()
	offNodes, offZones := p.keepApart(of, where)
	peers := map[string][]*corev1.Pod{}
	for each, at := range where {
		peers[at.node] = append(peers[at.node], each.Pod.Pod)
	}
	for _, n := range p.Nodes.All {
		if n.Class != nodeclass.New {
			continue
		}
		isWrong := offNodes.Has(n.Name) || slices.Contains(offZones, placeOf(n).zone) || p.Snapshot.Volumes.MissingDriver(n.Name, withVolumes.Volumes) != ""
		if isWrong && placeholder.Fits(withVolumes, n.Node) && placeholder.FitsBeside(of.Pod.Pod, n.Node, peers[n.Name]) {
			names = append(names, n.Name)
		}
	}
	return names
}

// closedNodes returns the new nodes that are cordoned for the component's pod in motion.
func (p *planner) closedNodes(c *component) []string {
	// While the operation runs, the nodes stay cordoned however late the replacement is.
	if c.move == nil || c.move.State != record.Leaving || c.replacementHasNode() || p.isOverdue(c) && !p.running() {
		return nil
	}
	return c.move.Closed
}

// closedForAnother says which other database's move has cordoned a node that the pod could use, or returns "".
// A placeholder would find no room meanwhile, and make an autoscaler add a node for nothing.
func (p *planner) closedForAnother(of *pod) string {
	withVolumes, _ := p.withVolumes(of)
	for _, other := range p.components {
		for _, name := range p.closedNodes(other) {
			if n := p.Nodes.ByName[name]; other.db != of.component.db && !p.isOverdue(other) && n != nil && placeholder.Fits(withVolumes, n.Node) {
				return name + " is cordoned until the replacement of " + other.pool.Namespace + "/" + other.move.Pod + " has a node"
			}
		}
	}
	return ""
}

// lostSpread describes a component that has moved, and is on fewer nodes or zones than it began on; or returns "".
// That happens when a cordon had to give way to a Pending pod, or when something else has restarted one.
func (p *planner) lostSpread(c *component) string {
	where := c.places()
	nodes, zones := where.without(nil)
	isSettled := c.move == nil && !c.hasOldPods() && c.Problems.First() == "" && len(c.pods) > 0
	if !isSettled || p.allowsFewerNodes(c) || len(nodes) >= min(c.noted.Nodes, len(where)) && len(zones) >= min(c.noted.Zones, len(where)) {
		return ""
	}
	return fmt.Sprintf("%s of %s is on %s in %s, and began on more; add a node, and restart one of the pods that share one",
		c.ID, c.pool.ID(), text.Count(len(nodes), "node"), text.Count(max(len(zones), 1), "zone"))
}
