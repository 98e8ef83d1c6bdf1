package move

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kuo/kuo/internal/builtin/placeholder"
)

// A missingNode is a node that a person or an autoscaler has to add, and the first pod that needs it.
type missingNode struct {
	// description begins with "a node".
	description string
	pod         *pod
	withVolumes placeholder.Pod
}

// A Checklist is what the self-managed pools lack before the database can leave its old nodes.
type Checklist struct {
	// Nodes describe the nodes to add, such as "a node on 1.34 with dedicated=tikv in eu-west-1b".
	Nodes []string
	// Stopped says why kuo has stopped asking the autoscaler for them, and Remedy what a person can do. Both may be "".
	Stopped, Remedy string
}

// MissingNodes returns the checklist. It does not count capacity, which is checked for each pod before it moves.
func MissingNodes(in Input) (list Checklist) {
	p := newPlanner(in)
	for _, missing := range p.missingNodes() {
		list.Nodes = append(list.Nodes, missing.description)
		if p.stoppedFor(missing.withVolumes) {
			list.Stopped, list.Remedy = uselessCause(p.plan.Record.UselessNode), uselessRemedy(p.plan.Record.UselessNode)
		}
	}
	return list
}

// reserveMissingNodes makes an autoscaler add the nodes of the checklist.
func (p *planner) reserveMissingNodes() {
	if !p.Request.Nodes {
		return
	}
	for _, missing := range p.missingNodes() {
		if !missing.pod.terminating() { // Its placeholder would compete with its replacement.
			p.reserve(placeholder.ForNodes, missing.withVolumes, p.unusableNodes(missing.pod), true)
		}
	}
}

func (p *planner) missingNodes() (missing []missingNode) {
	type kind struct {
		shape   string
		anyNode bool
	}
	seen := map[kind]bool{}
	var unconstrained []missingNode
	for _, each := range p.podsOnOldSelfManagedNodes() {
		c := each.component
		withVolumes, err := p.withVolumes(each)
		// No node would help such a pod. Its component has a blocker, which must not hold up the other databases.
		if err != nil || !each.replace && len(p.localClaims(each)) > 0 {
			continue
		}
		k := kind{withVolumes.Shape(), c.AnyNode}
		if seen[k] {
			continue
		}
		seen[k] = true
		if p.hasDestination(each) {
			continue
		}
		needs := placeholder.Needs(withVolumes)
		node := missingNode{"a node" + p.Nodes.Destination + needs, each, withVolumes}
		if p.Settings.WorkerSelector != "" && !c.AnyNode {
			node.description += " that matches " + p.Settings.WorkerSelector
		}
		if c.AnyNode && needs == "" {
			node.description += fmt.Sprintf(" with no taint that keeps %s off", each.id())
			unconstrained = append(unconstrained, node)
		} else if !slices.ContainsFunc(missing, func(other missingNode) bool { return other.description == node.description }) {
			missing = append(missing, node)
		}
	}
	// A node that is asked for already will be like the one that it replaces, and may do for a helper too.
	for _, helper := range unconstrained {
		if !slices.ContainsFunc(missing, func(other missingNode) bool { return placeholder.Fits(helper.withVolumes, other.pod.node.Node) }) {
			missing = append(missing, helper)
			break
		}
	}
	slices.SortFunc(missing, func(a, b missingNode) int { return cmp.Compare(a.description, b.description) })
	return missing
}

func (p *planner) podsOnOldSelfManagedNodes() (pods []*pod) {
	for _, c := range p.components {
		for _, each := range c.pods {
			if c.Movable && each.old && each.node.SelfManaged {
				pods = append(pods, each)
			}
		}
	}
	return pods
}
