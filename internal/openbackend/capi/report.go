package capi

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/dpmgr"
	"github.com/kuo/kuo/internal/openbackend/object"
)

// rollout is the status that a control plane and a MachineDeployment share.
type rollout struct {
	ObservedGeneration                        int64
	Replicas, ReadyReplicas, UpToDateReplicas int32
	Versions                                  []struct{ Version string }
	Version                                   string // before Cluster API v1.14, the only one
	Conditions                                []metav1.Condition
}

// lowest returns the lowest version that any machine runs, or "" for none.
func (r *rollout) lowest() string {
	var versions []string
	for _, v := range r.Versions {
		versions = append(versions, v.Version)
	}
	return cmp.Or(object.Lowest(versions), r.Version)
}

type controlPlane struct {
	metav1.ObjectMeta `json:"metadata"`

	Spec   struct{ Version string }
	Status rollout
}

func (c *controlPlane) finished() bool {
	s := &c.Status
	return s.ObservedGeneration >= c.Generation && object.Reached(s.lowest(), c.Spec.Version) &&
		!meta.IsStatusConditionTrue(s.Conditions, "RollingOut") && !meta.IsStatusConditionFalse(s.Conditions, "Available")
}

// A pool is a MachineDeployment.
type pool struct {
	metav1.ObjectMeta `json:"metadata"`

	Spec struct {
		ClusterName string
		Replicas    int32
		Paused      bool
		Template    struct{ Spec struct{ Version string } }
	}
	Status rollout
}

func (p *pool) version() string { return p.Spec.Template.Spec.Version }
func (p *pool) admin() bool     { return strings.EqualFold(p.Labels[labelPoolKind], dpmgr.KindAdmin) }
func (p *pool) deleting() bool  { return p.DeletionTimestamp != nil }

func (p *pool) ready() bool {
	s, want := &p.Status, p.Spec.Replicas
	// The counts can lag behind observedGeneration; the versions tell.
	return s.ObservedGeneration >= p.Generation && (s.lowest() == "" || object.Reached(s.lowest(), p.version())) &&
		s.Replicas == want && s.ReadyReplicas == want && s.UpToDateReplicas == want
}

// family names the pool that this one descends from, or else itself.
func (p *pool) family() string { return cmp.Or(p.Annotations[annotationFamily], p.Name) }

// inUse is true of a pool that has nodes, or that an autoscaler may give some.
func (p *pool) inUse() bool {
	_, autoscaled := p.Annotations["cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size"]
	return p.Spec.Replicas > 0 || autoscaled
}

// families returns the worker pools that stay, by descent, for each line that is
// in use. However many hops an upgrade takes, each gets one pool of a version.
func (in *Infra) families() [][]*pool {
	byName := map[string][]*pool{}
	for _, p := range in.pools {
		if !p.admin() && !p.deleting() {
			byName[p.family()] = append(byName[p.family()], p)
		}
	}
	var families [][]*pool
	for _, name := range sets.List(sets.KeySet(byName)) {
		if slices.ContainsFunc(byName[name], (*pool).inUse) {
			families = append(families, byName[name])
		}
	}
	return families
}

// target is the version that the control plane is on, or bound for.
func (in *Infra) target() string {
	return cmp.Or(in.Annotations[annotationTarget], in.controlPlane.Spec.Version)
}

// Report is the reply to GetK8sInformation.
func (in *Infra) Report() *dpmgr.K8sInformation {
	cp := in.controlPlane
	info := &dpmgr.K8sInformation{
		CloudProvider:               strings.ToLower(strings.TrimSuffix(in.Spec.InfrastructureRef.Kind, "Cluster")),
		TargetVersion:               in.target(),
		ControlPlane:                dpmgr.ControlPlane{Name: cp.Name, Version: cp.Status.lowest()},
		ExpectedWorkerNodePoolCount: int32(len(in.families())),
		Blockers:                    in.blockers(),
		Error:                       cmp.Or(in.Annotations[annotationError], in.missingTemplate()),
		// As an admin pool, the control plane is awaited until its rollout has ended.
		NodePools: []dpmgr.NodePool{{Name: cp.Name, Kind: dpmgr.KindAdmin, Version: cp.Status.lowest(), Count: cp.Status.Replicas, Ready: cp.finished()}},
	}
	for _, p := range in.pools {
		kind := dpmgr.KindWorker
		if p.admin() {
			kind = dpmgr.KindAdmin
		}
		info.NodePools = append(info.NodePools, dpmgr.NodePool{
			Name: p.Name, Kind: kind, Version: p.version(), Count: p.Spec.Replicas, Deleting: p.deleting(),
			Ready: p.ready() && (p.admin() || p.inUse()), // An idle pool must not stand in for one that is awaited.
		})
	}
	return info
}

// missingTemplate passes on Cluster API's word that a rollout names a template
// that is not there, which would otherwise be waited for in silence.
func (in *Infra) missingTemplate() string {
	rollouts := map[string]*rollout{}
	if cp := in.controlPlane; !cp.finished() {
		rollouts[cp.Name] = &cp.Status
	}
	for _, p := range in.pools {
		if !p.ready() && object.Reached(p.version(), in.controlPlane.Spec.Version) {
			rollouts[p.Name] = &p.Status
		}
	}
	for _, name := range sets.List(sets.KeySet(rollouts)) {
		if c := meta.FindStatusCondition(rollouts[name].Conditions, "ScalingUp"); c != nil && strings.Contains(c.Message, "not exist") {
			return name + ": " + c.Message + "; create the template, or correct the infrastructureRef"
		}
	}
	return ""
}

func (in *Infra) blockers() []string {
	var blockers []string
	if len(in.Spec.Topology) > 0 {
		blockers = append(blockers, "the Cluster is managed by a ClusterClass, which would revert the changes; upgrade it through spec.topology.version")
	}
	if _, paused := in.Annotations[annotationPaused]; paused || in.Spec.Paused {
		blockers = append(blockers, "the Cluster is paused, so Cluster API would do nothing; unpause it")
	}
	for _, p := range in.machinePools {
		blockers = append(blockers, "the MachinePool "+p.Name+" cannot be replaced; move its nodes to a MachineDeployment")
	}
	for _, p := range in.pools {
		if _, err := crd.ParseVersion(p.version()); err != nil {
			blockers = append(blockers, "the MachineDeployment "+p.Name+" has no readable spec.template.spec.version; set it")
		}
		if kind := strings.ToLower(p.Labels[labelPoolKind]); kind != "" && kind != dpmgr.KindAdmin && kind != dpmgr.KindWorker {
			blockers = append(blockers, "the MachineDeployment "+p.Name+" has an unknown "+labelPoolKind+"; write admin or worker")
		}
		if _, paused := p.Annotations[annotationPaused]; paused || p.Spec.Paused {
			blockers = append(blockers, "the MachineDeployment "+p.Name+" is paused; unpause it")
		}
	}
	if len(in.families()) == 0 {
		blockers = append(blockers, "no worker MachineDeployment has nodes, so there is none to replace")
	}
	return blockers
}

// nodesOf returns the names of the nodes of the pools that pass the test.
func (in *Infra) nodesOf(test func(*pool) bool) sets.Set[string] {
	nodes := sets.New[string]()
	for _, m := range in.machines {
		if node := m.Status.NodeRef.Name; node != "" && slices.ContainsFunc(in.pools, func(p *pool) bool {
			return p.Name == m.Labels[labelDeploymentName] && test(p)
		}) {
			nodes.Insert(node)
		}
	}
	return nodes
}

// WorkerNodes returns the names of the nodes that are replaced, not rolled.
func (in *Infra) WorkerNodes() sets.Set[string] {
	return in.nodesOf(func(p *pool) bool { return !p.admin() })
}

// HasWorkers reports whether a worker pool of the version is ready for pods.
func (in *Infra) HasWorkers(version crd.Version) bool {
	return slices.ContainsFunc(in.pools, func(p *pool) bool {
		return !p.admin() && !p.deleting() && p.ready() && p.inUse() && object.Reached(p.version(), version.String())
	})
}
