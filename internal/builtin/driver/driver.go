// Package driver is what the built-in backend needs to know of a database's operator: which
// pods there are, what healthy means, and how one pod hands over its duties. Placement, budgets,
// cordons and the order of moves are the same for all operators, and are not a driver's concern.
// A driver does no I/O: it says what to read, and interprets the snapshot.
package driver

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/internal/builtin/cluster"
)

// A Driver keeps no state. In a cluster without its operator it finds nothing.
type Driver interface {
	// Resources are the operator's own, which a snapshot must have.
	Resources() []cluster.CustomResource
	// PodSelector matches every pod that no node may be deleted under, backups included.
	PodSelector() string
	// Databases interprets a snapshot.
	Databases(s *cluster.Snapshot, settled Settled) []*Database
	// Owns reports whether a volume claim holds a database's data.
	Owns(claim *corev1.PersistentVolumeClaim) bool
}

// Settled reports whether a ready pod may count as healthy yet. The operator's status lags behind its pods.
type Settled func(*corev1.Pod) bool

// ReadyBy is true of the pods that became ready at that time or earlier.
func ReadyBy(t time.Time) Settled {
	return func(pod *corev1.Pod) bool {
		return !cluster.Condition(pod, corev1.PodReady).LastTransitionTime.After(t)
	}
}

// A Database is everything that shares one PD. Only one of its pods moves at a time.
type Database struct {
	ResourcePools []*ResourcePool // in the order of their IDs
	// UID tells it from every other database, in any cluster.
	UID string
	// SkipPDChecks is whether its owner has waived PD's checks.
	SkipPDChecks bool
	// OperatorDown is why its operator does not count as running, and RunningJob names a backup, a restore or an import. Each may be "".
	OperatorDown, RunningJob string
	// Disturbance is what else is being done to the database, or "". Its status may be frozen meanwhile.
	Disturbance string
	Warnings    []string
	// Objects are the operator's resources from which its health was judged.
	Objects []cluster.Ref
}

// A ResourcePool is one TidbCluster, or the like, as the backend contract names it.
type ResourcePool struct {
	Namespace, Name, Version string
	Components               []*Component // in the order in which they move
	// Resource is the TidbCluster itself, and Annotations are its annotations. Both are empty if there is none.
	Resource    cluster.Ref
	Annotations map[string]string
	// ClientSecret names the Secret with the certificate that its servers demand of clients. It is empty without TLS.
	ClientSecret string
	// Domain follows POD.SUBDOMAIN.NAMESPACE in the names under which its pods advertise themselves.
	Domain string
}

// ID returns namespace/name.
func (p *ResourcePool) ID() string { return p.Namespace + "/" + p.Name }

// A Component is the long-running pods of one kind in one resource pool.
type Component struct {
	ID, Type string
	// Replicas is how many pods it should have, unless it is Unsized.
	Replicas int
	Unsized  bool
	Pods     []*Pod // in the order of their ordinals
	Problems Problems
	// RestProblems are what is wrong with the rest of the database. They name their pods as NAMESPACE/NAME.
	RestProblems Problems
	// Movable is whether the driver can move it. If not, Blockers say why, unless no step selects it.
	Movable            bool
	Blockers, Warnings []string
	// Downtime is the outage that a move of one of its pods causes, or "".
	Downtime string
	// AnyNode is true of a helper, such as a monitor, which may run outside the worker pools.
	AnyNode bool
	// Auxiliary is true of a helper that no client depends on. The guard lets its pods go at any time.
	Auxiliary bool
	// AwayWarning is what the operator will do if one of its pods stays away for long, and how to prevent that. It may be "".
	AwayWarning string
	Role        Role
	// Container is the name of the pods' main container.
	Container string
	// Claims are the labels of its volume claims.
	Claims labels.Set
	// Replaceable is whether a pod on local volumes may be removed from the database and
	// re-created empty. If not, OptIn says how to allow that, where it can be.
	Replaceable bool
	OptIn       string
	// Replacement is the pod annotation that has the operator re-create a pod empty. Its key is empty if there is none.
	Replacement Annotation
}

// A Role is what a component does for the database's data.
type Role int

// The roles.
const (
	Stateless Role = iota
	PlacementDriver
	Store // TiKV or TiFlash
)

// HoldsQuorum is true of PD and the stores. No pod of a database moves while one of theirs is unhealthy.
func (r Role) HoldsQuorum() bool { return r != Stateless }

// An Annotation is a request to the database's operator.
type Annotation struct{ Key, Value string }

// AnnotationReplace makes a database's components Replaceable, when it is on its own resource.
const AnnotationReplace = crd.Group + "/replace-local-volumes"

// AnnotationSkipPDChecks lets stores move without PD's word, when it is on the database's own resource.
const AnnotationSkipPDChecks = crd.Group + "/skip-pd-checks"

// The guard's waivers, when they are "true" on the database's own resource. They stand for the step options of the same names.
const (
	AnnotationAllowDowntime   = crd.Group + "/" + crd.OptionAllowDowntime
	AnnotationAllowFewerNodes = crd.Group + "/" + crd.OptionAllowFewerNodes
)

// A Pod is one of a component's, with what the database says of it.
type Pod struct {
	*corev1.Pod
	Leader bool
	// CanHandOver is whether the operator would act on the Handover. Other pods are evicted.
	CanHandOver bool
	// Handover asks the operator to hand over the pod's duties and delete it. Withdrawal takes that back.
	Handover, Withdrawal cluster.Change
	// Vacate is a handover that leaves the pod running. Its key is empty if the operator has none.
	// It lapses at the time in the annotation VacateExpiry, and Withdrawal takes it back too.
	Vacate       Annotation
	VacateExpiry string
	// HandingOver and BeingReplaced are whether the operator has been asked for either.
	HandingOver, BeingReplaced bool
	// Down is whether it is known to serve nobody, so that nothing is lost if it goes.
	Down bool
	// Tombstone is whether its store has left the database for good, and Draining whether it is being emptied.
	Tombstone, Draining bool
	// Leaders is how many regions it leads.
	Leaders int
	// StatusIsOlder is whether the health that the database's status gives it was last seen to change before the pod existed.
	StatusIsOlder bool
	// Process is an ID in the database's status that changes with every restart, if there is one.
	Process string
	// Member is its ID in the database, as a store or a member of PD.
	Member string
	// ReplacementObstacle is why the operator could not re-create it empty, and the remedy; or "".
	ReplacementObstacle string
}

// IsVacating reports whether the pod has a handover of the guard's. Only those lapse.
func (p *Pod) IsVacating() bool {
	_, lapses := p.Annotations[p.VacateExpiry]
	return lapses && p.Annotations[p.Vacate.Key] == p.Vacate.Value
}

// A Problem is a reason that a component is not healthy.
type Problem struct {
	// Pod is empty if the problem is not one pod's.
	Pod, Message string
}

// Problems are in the order in which to report them.
type Problems []Problem

// First returns the first message, or "" if there is none.
func (ps Problems) First() string { return ps.FirstExcept() }

// FirstExcept returns the first message that is about none of those pods, or "".
func (ps Problems) FirstExcept(pods ...string) string {
	for _, p := range ps {
		if p.Pod == "" || !slices.Contains(pods, p.Pod) {
			return p.Message
		}
	}
	return ""
}

// Outside returns the problems of a component in that namespace as the rest of its database sees them.
func (ps Problems) Outside(namespace, component string) (rest Problems) {
	for _, p := range ps {
		if p.Pod != "" {
			p.Pod = namespace + "/" + p.Pod
		}
		p.Message = component + " is not healthy: " + p.Message
		rest = append(rest, p)
	}
	return rest
}

// A PDReport is what PD has said of a database.
type PDReport struct {
	// Unreachable is why PD cannot be asked, and Remedy what a person can do. Forbidden is whether kuo lacks a permission.
	Unreachable, Remedy string
	Forbidden           bool
	// Shortage counts the regions that have a missing or down peer. It is "" if there are none.
	Shortage string
	// Leader names the pod of PD's leader. It is "" if PD has not said.
	Leader string
	// NewLeader names PD's leader, if that may not have heard from all regions yet.
	NewLeader string
	// Stores are by store ID.
	Stores map[string]StoreReport
	// NotServing says why a pod of PD or TiFlash that is ready does not serve yet, in words that follow its name.
	NotServing map[types.UID]string
	// MaxReplicas is how many replicas a region has on TiKV. It is zero if PD has not said.
	MaxReplicas int
	Warnings    []string
	// Drains are by store ID, for the stores whose local volumes may be replaced.
	Drains map[string]Drain
}

// A StoreReport is what PD has said of a store.
type StoreReport struct {
	Down bool
	// Behind says why its replicas cannot be counted on, in words that follow its name. It may be "".
	Behind  string
	Leaders int
	// Domain is the same for stores that PD keeps from having two replicas of one region between them. It is "" if PD promises nothing.
	Domain string
}

// A Drain is what it takes to move all of a store's regions to the other stores.
type Drain struct {
	Regions int
	// Takes is an estimate, at PD's default pace.
	Takes time.Duration
	// Obstacle is why the drain would never end, and the remedy; or "".
	Obstacle string
}
