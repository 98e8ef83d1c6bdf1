package nodeclass

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/internal/builtin/provider"
	"github.com/kuo/kuo/internal/builtin/record"
)

// A replacement is the part of the classification that comes from spec.replace, and from earlier replacements.
type replacement struct {
	*Cluster
	record record.Record
	// choice is nil if the record has none, or has one that cannot be read. No node is chosen then.
	choice                     *crd.NodeChoice
	wholePools, spare, vacated sets.Set[string]
}

func (c *Cluster) replacement(r record.Record) replacement {
	x := replacement{Cluster: c, record: r, vacated: sets.New(r.Vacated...)}
	if r.Replacement == nil {
		return x
	}
	if choice, err := r.Replacement.Parse(); err == nil {
		x.choice, x.wholePools, x.spare = &choice, sets.New(r.Replacement.WholePools...), sets.New(r.Replacement.SpareNodes...)
	}
	return x
}

// matches reports whether the choice has the node. A name or a time means the machines that
// were there when the operation began, so a machine that is re-imaged and rejoins is a new node.
func (x replacement) matches(node *corev1.Node) bool {
	if x.choice == nil {
		return false
	}
	isLate := node.CreationTimestamp.After(x.record.NewestNode)
	return x.choice.Matches(&node.ObjectMeta) && (!isLate || x.choice.OnlySelects())
}

// mark sets what the replacement makes of a worker.
func (x replacement) mark(n *Node) {
	if x.choice == nil {
		return
	}
	pool := x.managedPool(n.Name)
	inWholePool := pool != nil && x.wholePools.Has(pool.Name)
	n.Chosen = inWholePool || x.matches(n.Node)
	n.Added = !n.Chosen && (n.Late || x.spare.Has(n.Name))
	n.Bystander = !n.Chosen && !n.Added
	// A provider replaces only whole pools, so a person or an autoscaler replaces the chosen part of a pool.
	n.SelfManaged = n.SelfManaged || n.Chosen && !inWholePool
}

// whyToLeave completes a sentence that begins with the name of a worker. It returns "" if pods may stay on the worker.
func (x replacement) whyToLeave(n *Node) string {
	back := x.record.BackTo != ""
	isWayBack := back && (n.Chosen || x.choice == nil) // A move back by version goes by the version alone.
	// A spare node was open to other workloads before the replacement, so it is closed only while pods move back.
	isSpareAgain := !n.Late && x.record.State == record.Completed
	switch {
	case x.vacated.Has(n.Name) && !n.Late && !isWayBack:
		return "was emptied by an earlier operation"
	case back && n.Added && !isSpareAgain:
		return "was added by the replacement that is being undone"
	case !back && n.Chosen:
		return "is one of the nodes to be replaced"
	}
	return ""
}

// Replacing turns the record of the last operation into that of one which begins now, with these pools and this choice
// of nodes. The choice may be nil. If the last operation had the same choice, the new one carries its replacement
// on or undoes it; unless the chosen nodes are gone, and the choice has come to mean others.
func (c *Cluster) Replacing(r record.Record, pools []record.Pool, choice *crd.Replace) record.Record {
	occupied := c.occupiedNodes()
	earlier, cordoned := c.chosenNodes(r), c.cordonedOldNodes(r)
	r.Pools = pools
	r.Vacated = slices.DeleteFunc(slices.Clone(r.Vacated), func(name string) bool {
		node := c.Nodes[name]
		return node == nil || node.CreationTimestamp.After(r.NewestNode) || occupied.Has(name)
	})
	if r.Choice().Equal(choice) && (choice == nil || len(earlier) > 0 || !c.anyWorkerMatches(pools, *choice)) {
		r.Pools = c.withVacatedPools(r)
		return r
	}
	if r.State == record.Completed && r.BackTo == "" {
		r.Vacated = sets.List(earlier.Union(cordoned).Difference(occupied).Insert(r.Vacated...))
	}
	r.Pools = c.withVacatedPools(r)
	r.Replacement, r.Components, r.NewestNode = nil, nil, c.NewestNode()
	if choice == nil {
		return r
	}
	r.Replacement = &record.Replacement{Replace: *choice}
	x := c.replacement(r)
	for _, pool := range c.ManagedPools {
		if x.matchesWhole(pool) {
			r.Replacement.WholePools = append(r.Replacement.WholePools, pool.Name)
		}
	}
	isWorker := c.workerTest(r.Pools)
	for _, name := range slices.Sorted(maps.Keys(c.Nodes)) {
		if !occupied.Has(name) && !x.matches(c.Nodes[name]) && isWorker(c.Nodes[name]) {
			r.Replacement.SpareNodes = append(r.Replacement.SpareNodes, name)
		}
	}
	return r
}

func (c *Cluster) anyWorkerMatches(pools []record.Pool, replace crd.Replace) bool {
	isWorker := c.workerTest(pools)
	choice, err := replace.Parse()
	return err == nil && slices.ContainsFunc(slices.Collect(maps.Values(c.Nodes)), func(node *corev1.Node) bool {
		return choice.Matches(&node.ObjectMeta) && isWorker(node)
	})
}

// withVacatedPools keeps the emptied nodes workers, or kuo would lift their cordons.
func (c *Cluster) withVacatedPools(r record.Record) []record.Pool {
	set := newPoolSet(r.Pools)
	for _, name := range r.Vacated {
		if node := c.Nodes[name]; c.isSelfManaged(node) {
			set.add(c.poolOf(node), "")
		}
	}
	return set.list()
}

// matchesWhole is false of a pool that has machines which are not known as nodes, for those may not match.
func (x replacement) matchesWhole(pool provider.Pool) bool {
	isKnown := len(pool.Nodes) > 0 && len(pool.Nodes) >= pool.ReadyNodes
	return isKnown && !slices.ContainsFunc(pool.Nodes.UnsortedList(), func(name string) bool { return x.Nodes[name] == nil || !x.matches(x.Nodes[name]) })
}

// chosenNodes returns the workers that the record's replacement has yet to see deleted.
func (c *Cluster) chosenNodes(r record.Record) sets.Set[string] {
	chosen := sets.New[string]()
	if r.Replacement == nil {
		return chosen
	}
	for _, n := range c.Classify(r, Cleanup{}).All {
		if n.Chosen && (!n.Late || !n.SelfManaged) {
			chosen.Insert(n.Name)
		}
	}
	return chosen
}

// cordonedOldNodes returns the nodes that the record's operation has closed. A later replacement may
// accept their version, and must still not reopen them.
func (c *Cluster) cordonedOldNodes(r record.Record) sets.Set[string] {
	cordoned := sets.New[string]()
	if r.State != record.Completed {
		return cordoned
	}
	for _, n := range c.Classify(r, Cleanup{}).All {
		if n.Class == Old && record.MarksOf(n.Node).Cordoned {
			cordoned.Insert(n.Name)
		}
	}
	return cordoned
}

func (c *Cluster) occupiedNodes() sets.Set[string] {
	occupied := sets.New[string]()
	for _, pod := range c.ServingPods {
		occupied.Insert(pod.Spec.NodeName)
	}
	return occupied
}

// Unchosen returns what the record's choice names or matches, and kuo leaves alone: the names
// that no node has, and the nodes that are not workers.
func (c *Cluster) Unchosen(r record.Record, nodes Nodes) (unknown, others []string) {
	x := c.replacement(r)
	if x.choice == nil {
		return nil, nil
	}
	for _, name := range x.choice.Nodes {
		if c.Nodes[name] == nil {
			unknown = append(unknown, name)
		}
	}
	for _, n := range nodes.All {
		if n.Class == Other && x.matches(n.Node) {
			others = append(others, n.Name)
		}
	}
	return unknown, others
}
