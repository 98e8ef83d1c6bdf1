package move

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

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
			if same.ID == c.ID && each.node != nil && !each.Tombstone {
				where[each] = placeOf(each.node)
			}
		}
	}
	return where
}

// without returns the nodes and zones of all pods but one, which may be nil.
func (where places) without(except *pod) (nodes, zones sets.Set[string]) {
	nodes, zones = sets.New[string](), sets.New[string]()
	for each, at := range where {
		if each != except {
			nodes.Insert(at.node)
			zones.Insert(at.zone)
		}
	}
	return nodes, zones.Delete("")
}

// noteSpread sets the spread that the component must keep. That follows the pods until the first one has moved.
func (p *planner) noteSpread(c *component) {
	where := c.places()
	nodes, zones := where.without(nil)
	now := record.Spread{Nodes: nodes.Len(), Zones: zones.Len()}
	if !c.Role.HoldsQuorum() {
		now = record.Spread{Nodes: min(now.Nodes, statelessNodes)}
	}
	hasMoved := c.move != nil || c.find(func(each *pod) bool { return each.node != nil && each.node.Class == nodeclass.New }) != nil
	if !hasMoved || c.noted.Spread == (record.Spread{}) {
		c.noted.Spread = record.Spread{Nodes: max(c.noted.Nodes, now.Nodes), Zones: max(c.noted.Zones, now.Zones)}
	}
}

func (p *planner) allowsFewerNodes(c *component) bool {
	if c.asked {
		return p.Request.Move.AllowFewerNodes
	}
	return hasType(p.Request.FewerNodeTypes, c)
}

// keepApart returns the nodes and zones that the pod's replacement must keep off: its peers', if they alone would be too few.
// A pod that shares its place with a peer already takes nothing away by going anywhere.
func (p *planner) keepApart(of *pod, where places) (offNodes sets.Set[string], offZones []string) {
	own, isPlaced := where[of]
	if !isPlaced || p.allowsFewerNodes(of.component) {
		return nil, nil
	}
	nodes, zones := where.without(of)
	if !nodes.Has(own.node) && nodes.Len() < of.component.noted.Nodes {
		offNodes = nodes
	}
	if own.zone != "" && !zones.Has(own.zone) && zones.Len() < of.component.noted.Zones {
		offZones = sets.List(zones)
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
	if c.move == nil || c.move.State != record.Leaving || !p.awaitsScheduler(c) {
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
			if n := p.Nodes.ByName[name]; other.db != of.component.db && n != nil && placeholder.Fits(withVolumes, n.Node) {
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
	if !isSettled || p.allowsFewerNodes(c) || nodes.Len() >= min(c.noted.Nodes, len(where)) && zones.Len() >= min(c.noted.Zones, len(where)) {
		return ""
	}
	return fmt.Sprintf("%s of %s is on %s in %s, and began on more; add a node, and restart one of the pods that share one",
		c.ID, c.pool.ID(), text.Count(nodes.Len(), "node"), text.Count(max(zones.Len(), 1), "zone"))
}
