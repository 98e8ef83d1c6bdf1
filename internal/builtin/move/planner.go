package move

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kuo/kuo/dpmgr"
	"github.com/kuo/kuo/internal/builtin/driver"
	"github.com/kuo/kuo/internal/builtin/nodeclass"
	"github.com/kuo/kuo/internal/builtin/placeholder"
	"github.com/kuo/kuo/internal/builtin/record"
)

// A planner is one decision in the making.
type planner struct {
	Input
	plan Plan
	// back is whether pods are moving back, or were last.
	back bool
	// guarding is whether the decision is the guard's, and not an operation's.
	guarding bool

	databases  []*database
	components []*component
	budgets    budgets
	// placeholders are those that exist, by name. Another installation's are left out.
	placeholders map[string]*corev1.Pod
	reservations []*reservation
	// keptPlaceholders stay as they are, by name, for pods that are on their way.
	keptPlaceholders sets.Set[string]
	// reopened has the old nodes that are uncordoned for a Pending pod, with that pod's namespace/name.
	reopened map[string]string
	// volumesInUse is by node. It is nil until it is needed.
	volumesInUse map[string]sets.Set[string]
	// podsByNode has the components' pods. It is nil until it is needed.
	podsByNode map[string][]*corev1.Pod
}

type database struct {
	*driver.Database
	pd         driver.PDReport
	components []*component
	// takenBy is the record's entry by which the other trigger has the database's turn: an eviction for an operation, a move for the guard.
	takenBy *record.Move
}

type component struct {
	*driver.Component
	db   *database
	pool *driver.ResourcePool
	pods []*pod
	// asked is whether the operator is asking for it to move.
	asked bool
	// outside is whether it runs only on nodes that kuo never touches, and may stay there.
	outside bool
	// rescue is what its pods that go back out of turn are waiting for. It is the zero value if there are none.
	rescue Progress
	// move is the record's, as decided so far. It is nil unless one of its pods is in motion.
	move     *record.Move
	progress Progress
	// remedy is for a person who is called because the wait has lasted too long, unless it hasOwnDeadline.
	remedy         string
	hasOwnDeadline bool
	// noted is what the record has of it, as decided so far. wasNoted is whether the record had anything.
	noted    record.Component
	wasNoted bool
}

type pod struct {
	*driver.Pod
	component *component
	node      *nodeclass.Node // nil if it has none, or the node is not known
	// old is whether it is on a node that it has to leave.
	old bool
	// replace is whether it moves by being re-created empty, because its volumes cannot follow it.
	replace bool
	// rescued is whether it goes back out of turn.
	rescued bool
	// withNode has the pods that go together with their node, this one included. It is empty unless the guard drains in place.
	withNode []*pod
	// databaseHasStopped is whether PD's majority has gone with that node already.
	databaseHasStopped bool
}

func newPlanner(in Input) *planner {
	p := &planner{
		Input: in, plan: Plan{Record: in.Record.Clone()}, back: in.Record.BackTo != "", budgets: newBudgets(in.Snapshot.Budgets),
		placeholders: map[string]*corev1.Pod{}, keptPlaceholders: sets.New[string](), reopened: map[string]string{},
	}
	p.guarding = in.Settings.Placeholders.Guard != nil
	p.plan.Record.Moves, p.plan.Record.Components = nil, nil
	if useless := in.Record.UselessNode; useless != nil && p.running() && useless.Attempt != in.Request.Attempt {
		p.plan.Record.UselessNode = nil
	}
	for _, existing := range in.Snapshot.Placeholders {
		if placeholder.IsGuards(existing) == p.guarding && record.OwnerOf(&existing.ObjectMeta).SharesRecordWith(in.Record.Owner) {
			p.placeholders[existing.Name] = existing
		}
	}
	for _, db := range in.Databases {
		d := &database{Database: db, pd: in.PD[db]}
		p.databases = append(p.databases, d)
		for _, pool := range db.ResourcePools {
			for _, c := range pool.Components {
				p.addComponent(d, pool, c)
			}
		}
	}
	p.attachRecord()
	p.noteTurns(in.Record.Evictions)
	return p
}

// running reports whether the operator has confirmed that the record's operation is running.
func (p *planner) running() bool { return p.Request.Heard && p.Record.State == record.Running }

func (p *planner) addComponent(db *database, pool *driver.ResourcePool, of *driver.Component) *component {
	c := &component{Component: of, db: db, pool: pool, asked: Selects(p.Request.Move, pool, of), noted: record.Component{ResourcePool: pool.ID(), ID: of.ID}}
	db.components, p.components = append(db.components, c), append(p.components, c)
	var scheduled, outside int
	for _, each := range of.Pods {
		one := &pod{Pod: each, component: c, node: p.Nodes.ByName[each.Spec.NodeName]}
		one.old = one.node != nil && one.node.Class == nodeclass.Old && !one.node.PodsMayStay
		one.replace = each.BeingReplaced || of.Replaceable && !p.guarding && len(p.localClaims(one)) > 0
		c.pods = append(c.pods, one)
		if each.Spec.NodeName != "" {
			scheduled++
		}
		// A database that lands on a self-managed pool after the operation began is not the operation's to move.
		if one.onOtherNode() && (of.AnyNode || one.node.SelfManaged && p.Settings.WorkerSelector == "") {
			outside++
		}
	}
	c.outside = scheduled > 0 && outside == scheduled
	return c
}

// Selects reports whether a request is for the component. The request may be nil.
func Selects(work *dpmgr.MoveWork, pool *driver.ResourcePool, c *driver.Component) bool {
	return selectsPool(work, pool) && strings.EqualFold(c.Type, work.ComponentType) && (len(work.ComponentIDs) == 0 || slices.Contains(work.ComponentIDs, c.ID))
}

func selectsPool(work *dpmgr.MoveWork, pool *driver.ResourcePool) bool {
	return work != nil && (len(work.ResourcePoolIDs) == 0 || slices.Contains(work.ResourcePoolIDs, pool.ID()))
}

// attachRecord gives each component its part of the record. That of a component which has been deleted is dropped.
func (p *planner) attachRecord() {
	byID := map[[2]string]*component{}
	for _, c := range p.components {
		byID[[2]string{c.pool.ID(), c.ID}] = c
	}
	for _, noted := range p.Record.Components {
		if c := byID[[2]string{noted.ResourcePool, noted.ID}]; c != nil {
			c.noted, c.wasNoted = noted, true
		}
	}
	for _, move := range p.Record.Moves {
		c := byID[[2]string{move.ResourcePool, move.Component}]
		if c == nil && move.Helper {
			c = p.addHelperBetweenPods(move)
		}
		if c == nil {
			continue
		}
		c.move = &move
		// The pod that was in motion when a rollback began goes back first, whichever step the rollback is at.
		c.asked = c.asked || p.back && !move.Back && selectsPool(p.Request.Move, c.pool)
	}
	for _, c := range p.components {
		p.noteSpread(c)
	}
}

// addHelperBetweenPods stands in for a component that is known only by its pods, while it has none.
func (p *planner) addHelperBetweenPods(move record.Move) *component {
	helper := &driver.Component{ID: move.Component, Type: move.Type, Unsized: true, Movable: true, AnyNode: true}
	for _, db := range p.databases {
		for _, pool := range db.ResourcePools {
			if pool.ID() == move.ResourcePool {
				return p.addComponent(db, pool, helper)
			}
		}
	}
	namespace, name, _ := strings.Cut(move.ResourcePool, "/")
	db := &database{Database: &driver.Database{}}
	p.databases = append(p.databases, db)
	return p.addComponent(db, &driver.ResourcePool{Namespace: namespace, Name: name}, helper)
}

func hasType(types []string, c *component) bool {
	return slices.ContainsFunc(types, func(each string) bool { return strings.EqualFold(each, c.Type) })
}

func (c *component) find(test func(*pod) bool) *pod {
	if i := slices.IndexFunc(c.pods, test); i >= 0 {
		return c.pods[i]
	}
	return nil
}

// movingPod returns the pod of the component's move, or nil if that pod has gone.
func (c *component) movingPod() *pod {
	return c.find(func(each *pod) bool { return string(each.UID) == c.move.UID })
}

// namesake returns the pod that has the name in the component's move. Only a StatefulSet's pod comes back under its name.
func (c *component) namesake() *pod {
	return c.find(func(each *pod) bool { return each.Name == c.move.Pod })
}

func (c *component) hasOldPods() bool { return c.find(func(each *pod) bool { return each.old }) != nil }

func (p *pod) id() string { return p.Namespace + "/" + p.Name }

func (p *pod) terminating() bool { return p.DeletionTimestamp != nil }

func (p *pod) onOtherNode() bool { return p.node != nil && p.node.Class == nodeclass.Other }

// withVolumes returns the pod with the volumes that its replacement will need. Beside an error, it has none.
func (p *planner) withVolumes(of *pod) (placeholder.Pod, error) {
	volumes, err := p.Snapshot.Volumes.Of(of.Pod.Pod)
	if of.replace {
		volumes, _, err = p.Snapshot.Volumes.Split(of.Pod.Pod)
	}
	return placeholder.Pod{Pod: of.Pod.Pod, Volumes: volumes}, err
}

// shapes are pods of which no two fit the same nodes by their specs, so that a node is tested once for all that are alike.
type shapes map[string]placeholder.Pod

func (s shapes) add(pod placeholder.Pod) { s[pod.Shape()] = pod }

func (s shapes) anyFits(node *corev1.Node) bool {
	for _, pod := range s {
		if placeholder.Fits(pod, node) {
			return true
		}
	}
	return false
}
