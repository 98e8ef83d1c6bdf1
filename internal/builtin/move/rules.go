package move

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/kuo/kuo/internal/builtin/cluster"
	"github.com/kuo/kuo/internal/builtin/driver"
	"github.com/kuo/kuo/internal/text"
)

// This file has the rules for when a pod may go. Preflight and the move itself both use this one table.
// Room, and the spread over nodes and zones, are about where the pod goes: see room.go and spread.go.

// An objection is a rule's reason to keep a pod where it is. The zero value is no objection.
type objection struct {
	// cause completes "not moving a pod while".
	cause string
	// remedy is what a person can do. It may be empty.
	remedy string
	// urgent is whether waiting is of no use, so that a person is called at once.
	urgent bool
}

func (o objection) String() string {
	if o.remedy == "" {
		return o.cause
	}
	return o.cause + "; " + o.remedy
}

// A scope says which pods a rule is about. Each includes the ones before it.
type scope int

const (
	// servingPods leaves out a pod that is down, which may be the very thing that makes the database unhealthy.
	servingPods scope = iota
	// podsInTurn leaves out only the pods that a rollback rescues, and those whose database a waiver has let stop.
	podsInTurn
	allPods
)

// An effect is what preflight makes of an objection.
type effect int

const (
	// passes means that the move would only wait, as it often does.
	passes effect = iota
	warns
	refuses
)

type rule struct {
	scope     scope
	preflight effect
	check     func(*planner, *pod) objection
}

// rules are in the order in which their objections are shown.
var rules = []rule{
	{allPods, refuses, (*planner).volumesRemain},
	{allPods, refuses, (*planner).podSecurityAdmits},
	{allPods, refuses, (*planner).respectsCordons},
	{allPods, refuses, (*planner).roomCanBeHeld},
	{podsInTurn, refuses, (*planner).operatorRuns},
	{podsInTurn, passes, (*planner).nobodyElseIsChangingIt},
	{podsInTurn, warns, (*planner).noJobIsRunning},
	{podsInTurn, passes, (*planner).peersAreHealthy},
	{podsInTurn, passes, (*planner).canBeReplaced},
	{podsInTurn, passes, (*planner).downtimeIsAllowed}, // Preflight asks the step's options itself.
	{servingPods, passes, (*planner).drainsGoFirst},
	{servingPods, passes, (*planner).databaseIsHealthy},
	{servingPods, refuses, (*planner).pdAnswers},
	{servingPods, warns, (*planner).replicasAreComplete},
	{servingPods, passes, (*planner).restartedPodsServe},
	{servingPods, passes, (*planner).otherStoresHaveCaughtUp},
	{servingPods, passes, (*planner).pdLeaderIsInformed},
}

func (r rule) covers(of *pod) bool {
	switch {
	case of.rescued, of.databaseHasStopped:
		return r.scope == allPods
	case of.servesNobody() && !of.isEmptiedFirst():
		return r.scope >= podsInTurn
	}
	return true
}

// servesNobody takes PD's word over TiDB Operator's about a store whose pod is ready, because the status lags behind a restart.
func (p *pod) servesNobody() bool {
	if pd := p.component.db.pd; p.component.Role == driver.Store && cluster.PodReady(p.Pod.Pod) {
		if store, reported := pd.Stores[p.Member]; pd.Unreachable != "" || reported && !store.Down {
			return false
		}
	}
	return p.Down
}

// isEmptiedFirst is true of a pod whose data has to be copied to its peers, so that its own health counts too.
func (p *pod) isEmptiedFirst() bool { return p.replace && !p.Tombstone }

// objectionTo returns the first objection to the pod going now.
func (p *planner) objectionTo(of *pod) objection {
	for _, r := range rules {
		if !r.covers(of) {
			continue
		}
		if o := r.check(p, of); o.cause != "" {
			return o
		}
	}
	return objection{}
}

// preflight returns the first objection of each rule to any of the component's pods.
func (p *planner) preflight(c *component) (blockers, warnings []string) {
	for _, r := range rules {
		if r.preflight == passes {
			continue
		}
		switch o := p.firstObjection(r, c); {
		case o.cause == "":
		case r.preflight == refuses:
			blockers = append(blockers, o.String())
		default:
			warnings = append(warnings, "no pod moves while "+o.cause)
		}
	}
	return blockers, warnings
}

// firstObjection applies one rule to those of the component's pods that kuo would have to take down.
func (p *planner) firstObjection(r rule, c *component) objection {
	for _, each := range c.pods {
		staysWhereItIs := c.AnyNode && each.onOtherNode()
		if staysWhereItIs || each.BeingReplaced || !r.covers(each) {
			continue
		}
		if o := r.check(p, each); o.cause != "" {
			return o
		}
	}
	return objection{}
}

func (p *planner) volumesRemain(of *pod) objection {
	what := p.Snapshot.Volumes.BeingDeleted(of.Pod.Pod)
	if what == "" || of.Tombstone {
		return objection{}
	}
	return objection{
		cause:  what + " is being deleted, and " + of.Name + " would not get its data back",
		remedy: "set the volume's reclaim policy to Retain and bind it to a new claim, or replace " + of.Name + " yourself",
		urgent: true,
	}
}

func (p *planner) podSecurityAdmits(of *pod) objection {
	namespace := p.Snapshot.Namespaces[of.Namespace]
	if namespace == nil || namespace.DeletionTimestamp != nil {
		return objection{cause: "the namespace " + of.Namespace + " is being deleted or cannot be found, so " + of.Name + " could not be created again"}
	}
	refusal := cluster.PodSecurityRefusal(namespace, of.Pod.Pod)
	if refusal == "" {
		return objection{}
	}
	return objection{
		cause:  of.Name + " could not be created again: " + refusal,
		remedy: "relax the label pod-security.kubernetes.io/enforce of the namespace " + of.Namespace + ", or make the pods comply",
		urgent: true,
	}
}

func (*planner) respectsCordons(of *pod) objection {
	if !cluster.ToleratesCordons(of.Pod.Pod) {
		return objection{}
	}
	return objection{
		cause:  of.Name + " tolerates cordons, so it could return to its old node",
		remedy: "narrow the tolerations of its component, so that they leave out node.kubernetes.io/unschedulable",
		urgent: true,
	}
}

func (*planner) roomCanBeHeld(of *pod) objection {
	if len(of.Spec.ResourceClaims) == 0 || len(of.withNode) > 0 {
		return objection{}
	}
	return objection{cause: "no room can be held for the spec.resourceClaims of " + of.Name, remedy: "move " + of.id() + " yourself", urgent: true}
}

func (*planner) operatorRuns(of *pod) objection {
	if why := of.component.db.OperatorDown; why != "" {
		return objection{cause: "TiDB Operator is not running: " + why, remedy: "start TiDB Operator"}
	}
	return objection{}
}

func (*planner) nobodyElseIsChangingIt(of *pod) objection {
	return objection{cause: of.component.db.Disturbance}
}

func (*planner) noJobIsRunning(of *pod) objection {
	if job := of.component.db.RunningJob; job != "" && !of.component.AnyNode {
		return objection{cause: job + " is running", remedy: "let " + job + " end, or delete it if it is stuck"}
	}
	return objection{}
}

func (p *planner) peersAreHealthy(of *pod) objection {
	if of.isEmptiedFirst() {
		return p.unhealthy(of, of.component.Problems.First())
	}
	return p.unhealthy(of, of.component.Problems.FirstExcept(append(of.peersOnItsNode(), of.Name)...))
}

// peersOnItsNode names the pods of its component that go together with it.
func (p *pod) peersOnItsNode() (names []string) {
	for _, other := range p.withNode {
		if other.component == p.component {
			names = append(names, other.Name)
		}
	}
	return names
}

// goesWith reports whether the other pod, which may be nil, is part of the same disruption.
func (p *pod) goesWith(other *pod) bool { return other == p || slices.Contains(p.withNode, other) }

func (p *planner) canBeReplaced(of *pod) objection {
	if !of.replace || p.replacementObstacle(of) == "" {
		return objection{}
	}
	return objection{cause: of.Name + " cannot be replaced: " + p.replacementObstacle(of)}
}

// downtime returns the outage that a move of one of the component's pods causes, or "".
func (c *component) downtime() string {
	if replicas := c.db.pd.MaxReplicas; c.Downtime == "" && c.Type == "TIKV" && replicas > 0 && replicas < 3 {
		return fmt.Sprintf("with max-replicas %d, regions lose their majority while any TiKV moves", replicas)
	}
	return c.Downtime
}

// downtimeIsAllowed lets every pod go back, because whoever moved it forward has accepted that downtime.
func (p *planner) downtimeIsAllowed(of *pod) objection {
	c := of.component
	// The status lags behind a restart, so a pod that is ready may be serving again.
	isOutAlready := of.Down && !of.isEmptiedFirst() && !cluster.PodReady(of.Pod.Pod)
	isAllowed, waiver := p.back || !c.asked || p.Request.Move.AllowDowntime, `give the step the option allow-downtime: "true"`
	if p.guarding {
		isAllowed, waiver = c.isAnnotated(driver.AnnotationAllowDowntime), "annotate the database with "+driver.AnnotationAllowDowntime+"=true"
	}
	if c.downtime() == "" || isOutAlready || isAllowed {
		return objection{}
	}
	return objection{cause: "that would cause downtime: " + c.downtime(), remedy: "add replicas, or " + waiver, urgent: true}
}

// isAnnotated asks the owner of PD about PD and the stores, because a tenant who has joined a database cannot waive for the others.
func (c *component) isAnnotated(waiver string) bool {
	owner := c.pool
	if i := slices.IndexFunc(c.db.components, func(pd *component) bool { return pd.Role == driver.PlacementDriver && pd.Replicas > 0 }); i >= 0 && c.Role.HoldsQuorum() {
		owner = c.db.components[i].pool
	}
	return owner.Annotations[waiver] == "true"
}

func (p *planner) databaseIsHealthy(of *pod) objection {
	var together []string
	for _, other := range of.withNode {
		together = append(together, other.id())
	}
	return p.unhealthy(of, cmp.Or(of.component.RestProblems.FirstExcept(together...), lostNode(of)))
}

// lostNode names a peer, PD or store whose Node has been deleted, or returns "". Such a pod stays Ready until it is collected.
func lostNode(of *pod) string {
	for _, c := range of.component.db.components {
		lost := c.find(func(each *pod) bool { return each.Spec.NodeName != "" && each.node == nil })
		if lost != nil && (c == of.component || c.Role.HoldsQuorum()) {
			return "the node " + lost.Spec.NodeName + " of " + lost.Name + " does not exist"
		}
	}
	return ""
}

// pdAnswers lets a plan pass that is made with fewer permissions than the operator has.
func (p *planner) pdAnswers(of *pod) objection {
	pd := of.component.db.pd
	if pd.Unreachable == "" || !of.component.Role.HoldsQuorum() || p.mayNotAskPD(of.component) {
		return objection{}
	}
	return objection{cause: "PD cannot be asked whether a move is safe: " + pd.Unreachable, remedy: pd.Remedy}
}

func (p *planner) mayNotAskPD(c *component) bool { return p.Settings.ReadOnly && c.db.pd.Forbidden }

func (*planner) replicasAreComplete(of *pod) objection {
	// A store of the same node that is down already explains the shortage, and only another store could make that worse.
	if of.component.Role != driver.Store && slices.ContainsFunc(of.withNode, (*pod).isStoreThatIsDown) {
		return objection{}
	}
	return objection{cause: of.component.db.pd.Shortage}
}

func (p *pod) isStoreThatIsDown() bool {
	return p.component.Role == driver.Store && !p.Tombstone && (p.Down || p.terminating())
}

// restartedPodsServe holds PD and the stores while another pod of PD or TiFlash is ready, and does not serve yet.
func (*planner) restartedPodsServe(of *pod) objection {
	db := of.component.db
	if !of.component.Role.HoldsQuorum() {
		return objection{}
	}
	for _, c := range db.components {
		for _, other := range c.pods {
			if why := db.pd.NotServing[other.UID]; why != "" && !of.goesWith(other) {
				return objection{cause: other.Name + " " + why}
			}
		}
	}
	return objection{}
}

// otherStoresHaveCaughtUp holds a store while PD reports that another store is down, busy or behind.
func (*planner) otherStoresHaveCaughtUp(of *pod) objection {
	db := of.component.db
	if of.component.Role != driver.Store {
		return objection{}
	}
	for _, id := range slices.Sorted(maps.Keys(db.pd.Stores)) {
		behind := db.pd.Stores[id].Behind
		if behind == "" || id == of.Member || of.goesWith(db.podOfStore(id)) {
			continue
		}
		name := "the store " + text.Line(id, 20)
		if other := db.podOfStore(id); other != nil {
			name = other.Name
		}
		return objection{cause: "PD reports that " + name + " " + behind}
	}
	return objection{}
}

// podOfStore returns nil if the store with that ID has no pod in this Kubernetes cluster.
func (db *database) podOfStore(id string) *pod {
	for _, c := range db.components {
		if found := c.find(func(each *pod) bool { return each.Member == id }); found != nil && c.Role == driver.Store {
			return found
		}
	}
	return nil
}

func (*planner) pdLeaderIsInformed(of *pod) objection {
	if leader := of.component.db.pd.NewLeader; leader != "" && of.component.Role == driver.Store {
		return objection{cause: "PD's leader " + text.Line(leader, 100) + " may not have heard from all regions yet"}
	}
	return objection{}
}

// downMembers names the members of PD and the stores that are down. The control plane must not move then, because that cannot be undone.
func (c *component) downMembers() []string {
	if !c.Role.HoldsQuorum() {
		return nil
	}
	var down []string
	for _, each := range c.pods {
		if !each.Tombstone && (each.Down || c.Role == driver.Store && c.db.pd.Stores[each.Member].Down) {
			down = append(down, each.Name)
		}
	}
	if c.Type == "TIKV" {
		down = append(down, c.db.downStoresWithoutPods()...)
	}
	if len(down) > 0 {
		return []string{text.List(down) + " must be up before the control plane moves; repair the database first"}
	}
	if len(c.pods) < c.Replicas {
		return []string{fmt.Sprintf("it has %d of %s, and must have all before the control plane moves; repair the database first", len(c.pods), text.Count(c.Replicas, "pod"))}
	}
	return nil
}

// downStoresWithoutPods names the stores that only PD knows of, such as those in another Kubernetes cluster, if they are down.
func (db *database) downStoresWithoutPods() (names []string) {
	for _, id := range slices.Sorted(maps.Keys(db.pd.Stores)) {
		if db.pd.Stores[id].Down && db.podOfStore(id) == nil {
			names = append(names, "the store "+text.Line(id, 20))
		}
	}
	return names
}
