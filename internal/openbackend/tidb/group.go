package tidb

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kuo/kuo/csng"
	"github.com/kuo/kuo/internal/openbackend/object"
	"github.com/kuo/kuo/internal/text"
)

// A group is a component: the pods of one kind in one database.
type group struct {
	*View
	kind
	db        *database
	v2        bool // whether its pods are TiDB Operator v2's
	hasTarget bool
	spec      *groupSpec
	status    groupStatus
	pods      []*corev1.Pod // in the order of their ordinals
}

// managed reports whether a TidbCluster answers for the group.
func (g *group) managed() bool { return g.hasTarget && !g.v2 && g.db.tc != nil }

func (g *group) id() string {
	if g.v2 {
		return g.name + "-v2"
	}
	return g.name
}

func (g *group) replicas() int {
	switch {
	case g.name == discovery:
		return 1
	case g.spec == nil || g.status.Phase == phaseSuspend:
		return 0
	}
	return g.spec.Replicas
}

func (g *group) versionOf(pod *corev1.Pod) string {
	if node := g.nodes[pod.Spec.NodeName]; node != nil {
		return node.Status.NodeInfo.KubeletVersion
	}
	return ""
}

// behind returns the pods that are on nodes below the version.
func (g *group) behind(version string) []*corev1.Pod {
	return slices.DeleteFunc(slices.Clone(g.pods), func(pod *corev1.Pod) bool {
		return pod.Spec.NodeName == "" || object.Reached(g.versionOf(pod), version)
	})
}

func podCondition(pod *corev1.Pod, conditionType corev1.PodConditionType) corev1.PodCondition {
	for _, c := range pod.Status.Conditions {
		if c.Type == conditionType {
			return c
		}
	}
	return corev1.PodCondition{}
}

// unwell says what is wrong with the group, leaving one pod out of account; ""
// if nothing is.
func (g *group) unwell(but string) string {
	if g.managed() && g.status.Phase != phaseNormal {
		return fmt.Sprintf("TiDB Operator has it in phase %.20q", g.status.Phase)
	}
	if g.managed() && g.synced && !g.status.Synced {
		return "TiDB Operator cannot tell its health"
	}
	if len(g.pods) < g.replicas() {
		return fmt.Sprintf("it has %d of %s", len(g.pods), text.Count(g.replicas(), "pod"))
	}
	members := g.status.all()
	for _, pod := range g.pods {
		_, evicting := g.status.EvictLeader[pod.Name]
		switch ready := podCondition(pod, corev1.PodReady); {
		case pod.Name == but:
		case pod.DeletionTimestamp != nil || ready.Status != corev1.ConditionTrue:
			return pod.Name + " is not ready"
		case g.now.Sub(ready.LastTransitionTime.Time) < g.Settle:
			return pod.Name + " has only just become ready"
		case g.graceful != "" && pod.Annotations[g.graceful] != "" || evicting:
			return pod.Name + " is handing over its duties"
		case g.managed() && g.members && !slices.ContainsFunc(members, func(m member) bool { return m.pod() == pod.Name }):
			return pod.Name + " has not joined the database"
		}
	}
	for _, m := range members {
		switch {
		case m.pod() == but:
		case !m.well():
			return "the database reports " + m.pod() + " as unhealthy"
		case !slices.ContainsFunc(g.pods, func(pod *corev1.Pod) bool { return pod.Name == m.pod() }):
			return m.pod() + " is missing" // A spare pod can make up the count.
		}
	}
	return ""
}

// sick reports whether the pod itself is down.
func (g *group) sick(pod *corev1.Pod) bool {
	return podCondition(pod, corev1.PodReady).Status != corev1.ConditionTrue ||
		slices.ContainsFunc(g.status.all(), func(m member) bool { return m.pod() == pod.Name && !m.well() })
}

// gracefully reports whether TiDB Operator would act on the pod's annotation. It
// waits for ever on a pod that is down, which has no duties to hand over.
func (g *group) gracefully(pod *corev1.Pod) bool {
	return g.graceful != "" && len(g.pods) >= g.quorum && !g.sick(pod)
}

// strays names the nodes outside the worker pools that a replacement could land on.
func (g *group) strays() []string {
	var names []string
	for name, node := range g.nodes {
		// One pod speaks for all, for they share a template.
		if !g.workers.Has(name) && len(g.pods) > 0 && g.name != discovery && admits(node, g.pods[0]) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// blockers say why the group could not be moved safely.
func (g *group) blockers() []string {
	switch {
	case g.v2:
		return []string{"its pods are TiDB Operator v2's, which this backend cannot move"}
	case !g.hasTarget:
		return nil // No step selects it; it stops only the cleanup.
	case g.db.tc == nil:
		return []string{"it has no TidbCluster, so its health is unknown"}
	case g.db.tc.Name != g.db.name:
		return []string{"the TidbCluster's " + labelInstance + " label is not its name, so TiDB Operator would ignore a request to move a pod"}
	}
	var blockers, local, rolled []string
	for _, pod := range g.pods {
		if slices.ContainsFunc(pod.Spec.Volumes, func(v corev1.Volume) bool {
			return v.PersistentVolumeClaim != nil && g.localClaims[pod.Namespace+"/"+v.PersistentVolumeClaim.ClaimName].PersistentVolumeClaim != nil
		}) {
			local = append(local, pod.Name)
		}
		if node := pod.Spec.NodeName; node != "" && !g.workers.Has(node) && g.name != discovery {
			rolled = append(rolled, pod.Name)
		}
	}
	if len(g.pods) == 0 {
		local = g.localData()
	}
	if len(local) > 0 {
		blockers = append(blockers, "local volumes cannot follow to a new node: "+text.List(local))
	}
	if len(rolled) > 0 {
		blockers = append(blockers, "not on the nodes of a worker MachineDeployment, so Cluster API would drain them with no care for the database: "+text.List(rolled))
	} else if nodes := g.strays(); len(nodes) > 0 {
		blockers = append(blockers, "its pods could land outside the worker pools; add a node selector, or taint "+text.List(nodes))
	}
	return blockers
}

// localData names the group's volume claims that keep data on a node.
func (g *group) localData() []string {
	var names []string
	for _, claim := range g.localClaims {
		if claim.Namespace == g.db.namespace && claim.Labels[labelInstance] == g.db.name && claim.Labels[labelComponent] == g.name {
			names = append(names, claim.Name)
		}
	}
	slices.Sort(names)
	return names
}

// Report is the reply to ListResourcePools.
func (v *View) Report() []csng.ResourcePool {
	pools := make([]csng.ResourcePool, len(v.databases))
	for i, db := range v.databases {
		pool := &pools[i]
		if pool.ID, pool.Phase = db.id(), csng.PhaseRunning; db.tc != nil {
			pool.Version = db.tc.Spec.Version
		}
		for _, g := range db.groups {
			c := g.report()
			if c.Version = pool.Version; c.Phase != csng.PhaseSuspended && pool.Phase == csng.PhaseRunning {
				pool.Phase = c.Phase
			}
			pool.Components = append(pool.Components, c)
		}
	}
	return pools
}

const phaseNotReady = "NotReady"

func (g *group) report() csng.Component {
	var versions []string
	for _, pod := range g.pods {
		if pod.Spec.NodeName != "" {
			versions = append(versions, g.versionOf(pod))
		}
	}
	c := csng.Component{ID: g.id(), ComponentType: g.target, NodeVersion: object.Lowest(versions), Blockers: g.blockers(), Phase: csng.PhaseRunning}
	switch {
	case g.goal() != "":
		next := g.next()
		if c.Phase, c.Message = csng.PhaseUpgrading, next.message; next.failed {
			c.Phase = csng.PhaseFailed
		}
	case len(g.pods) == 0 && g.replicas() == 0 && len(c.Blockers) == 0:
		c.Phase = csng.PhaseSuspended
	case len(g.pods) == 0:
		c.Phase, c.Message = phaseNotReady, "it has no pods"
	default:
		if c.Message = g.unwell(""); c.Message != "" {
			c.Phase = phaseNotReady
		}
	}
	return c
}
