package move

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuo/kuo/internal/builtin/cluster"
	"github.com/kuo/kuo/internal/builtin/driver"
	"github.com/kuo/kuo/internal/builtin/placeholder"
	"github.com/kuo/kuo/internal/text"
	"github.com/kuo/kuo/internal/webhook"
)

// A disruption is the pods of one database that a drain takes in one turn: one pod, or in place all those on a node.
type disruption struct {
	pods    []*pod
	inPlace bool
	// lost is what the database is without while the node is away. It also has the pods that are down, or have gone already.
	lost []*pod
	// notInPlace is why a node that will come back is emptied one pod at a time all the same. It may be "".
	notInPlace string
	// room is set by review, unless the disruption is in place.
	room room
}

func (g *guard) disruptionOf(asked *pod) disruption {
	if mode, _ := g.modeOf(asked); mode != webhook.InPlace {
		return disruption{pods: []*pod{asked}}
	}
	d := g.wholeNode(asked.component.db, asked.Spec.NodeName)
	if why := cannotLose(d.lost); why != "" {
		return disruption{pods: []*pod{asked}, notInPlace: "the database cannot lose " + asked.Spec.NodeName + " at once, because " + why}
	}
	return d
}

func (g *guard) wholeNode(db *database, name string) disruption {
	d, node := disruption{inPlace: true}, g.Nodes.ByName[name]
	for _, c := range db.components {
		for _, each := range c.pods {
			hasLeft := slices.ContainsFunc(g.evictions[db], func(e eviction) bool { return e.component == c && e.Pod == each.Name })
			isHere := each.Spec.NodeName == name
			if isHere && g.isGuarded(each) {
				d.pods = append(d.pods, each)
			}
			if !c.Auxiliary && (isHere || hasLeft || node != nil && g.waitsFor(each, node.Name)) {
				d.lost = append(d.lost, each)
			}
		}
	}
	return d
}

// waitsFor reports whether a pod without a node could run on this one, once that is back. Such a pod was down, so its eviction passed at once.
func (g *guard) waitsFor(of *pod, node string) bool {
	if _, _, is := unschedulable(of.Pod.Pod); !is {
		return false
	}
	withVolumes, err := g.withVolumes(of)
	return err == nil && len(placeholder.NodesWithRoom(withVolumes, g.Snapshot, []*corev1.Node{cluster.Booted(g.Nodes.ByName[node].Node)})) > 0
}

// cannotLose says why the database must not be without all these pods at once, or returns "". The rules judge a single pod of a component.
func cannotLose(lost []*pod) string {
	for _, each := range lost {
		c := each.component
		alike := c.alike(lost)
		if len(alike) < 2 || each.Spec.NodeName == "" || each.terminating() || each.servesNobody() || c.isAnnotated(driver.AnnotationAllowDowntime) {
			continue
		}
		total, domain := c.podsInDatabase(), c.db.pd.Stores[each.Member].Domain
		inOtherDomain := func(other *pod) bool { return c.db.pd.Stores[other.Member].Domain != domain }
		switch {
		case c.Role == driver.PlacementDriver && 2*len(alike) >= total:
			return fmt.Sprintf("PD would lose its majority with %d of its %d members", len(alike), total)
		case c.Role == driver.Store && (domain == "" || slices.ContainsFunc(alike, inOtherDomain)):
			return fmt.Sprintf("%d %s stores would be away, and PD's location labels do not keep a region's replicas off all but one of them", len(alike), c.ID)
		case len(alike) >= total:
			return "no " + c.ID + " pod would be left"
		}
	}
	return ""
}

// alike returns those of the pods that are the component's, or its like's in a joined TidbCluster.
func (c *component) alike(pods []*pod) []*pod {
	return slices.DeleteFunc(slices.Clone(pods), func(other *pod) bool { return other.component.ID != c.ID || other.Tombstone })
}

// hasLostPD reports whether PD's majority has left with the node, which only a waiver allows. Nothing is
// healthy after that, and nothing will be until the node's other pods have left too, and it has come back.
func (g *guard) hasLostPD(db *database) bool {
	gone := slices.DeleteFunc(slices.Clone(g.evictions[db]), func(e eviction) bool {
		return !e.InPlace || !e.isGone() || e.component.Role != driver.PlacementDriver || !e.component.isAnnotated(driver.AnnotationAllowDowntime)
	})
	return len(gone) > 0 && 2*len(gone) >= gone[0].component.podsInDatabase()
}

// podsInDatabase counts the component's pods, and their like in joined TidbClusters.
func (c *component) podsInDatabase() (count int) {
	for _, same := range c.db.components {
		for _, each := range same.pods {
			if same.ID == c.ID && !each.Tombstone {
				count++
			}
		}
	}
	return count
}

// review returns the first objection to the disruption. If there is none and a pod needs room, that has been found.
func (g *guard) review(d *disruption) objection {
	if why := cannotLose(d.lost); why != "" {
		return objection{cause: "the database cannot lose the node, because " + why}
	}
	for _, each := range d.pods {
		each.withNode, each.databaseHasStopped = d.lost, g.hasLostPD(each.component.db)
		if o := g.objectionToEvicting(each); o.cause != "" {
			return o
		}
	}
	if d.inPlace {
		return objection{}
	}
	o := g.findRoom(d)
	if o.cause != "" && d.notInPlace != "" {
		o.cause = d.notInPlace + "; so its pods go one at a time, and " + o.cause
	}
	return o
}

// goesInPlace reports whether any database has given its turn to the node.
func (g *guard) goesInPlace(node string) bool {
	return slices.ContainsFunc(g.databases, func(db *database) bool { return g.nodeInPlace(db) == node })
}

// nodeInPlace returns the node that has the database's turn, or "".
func (g *guard) nodeInPlace(db *database) string {
	if evictions := g.evictions[db]; len(evictions) > 0 && evictions[0].InPlace {
		return evictions[0].Node
	}
	return ""
}

// neighboursObjection keeps a pod up while another workload, kuo included, would hold up the drain of its node. The pod would be away
// for all that time, and two databases that had each begun on a different node would wait for each other for ever.
func (g *guard) neighboursObjection(of *pod) objection {
	node := of.Spec.NodeName
	if g.goesInPlace(node) {
		return objection{}
	}
	if held := g.podThatItsBudgetHolds(node); held != nil {
		return objection{cause: of.Name + " stays up until the disruption budget of " + held.ID() + " lets that pod leave " + node + " too"}
	}
	for _, c := range g.components {
		neighbour := c.find(func(each *pod) bool { return each.Spec.NodeName == node && g.isGuarded(each) })
		if neighbour == nil || c.db == of.component.db {
			continue
		}
		_, isAsked := g.asks[string(neighbour.UID)]
		mustWait := g.nodeInPlace(c.db) != ""
		if isAsked && !mustWait {
			d := g.disruptionOf(neighbour)
			mustWait = !d.inPlace || c.db.takenBy != nil || g.review(&d).cause != ""
		}
		if mustWait {
			return objection{cause: of.Name + " stays up until " + neighbour.id() + " of another database can leave " + node + " too"}
		}
	}
	return objection{}
}

// podThatItsBudgetHolds returns a pod of another workload that cannot be evicted from the node now, or nil.
func (g *guard) podThatItsBudgetHolds(node string) *cluster.PodSummary {
	for _, other := range g.Snapshot.AllPods {
		if other.Node != node || other.StaysWithNode || other.Terminating || other.Finished {
			continue
		}
		budgets := g.budgets.of(&corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: other.Namespace, Labels: other.Labels}})
		isHeld := slices.ContainsFunc(budgets, func(b budget) bool { return b.Status.DisruptionsAllowed == 0 })
		if isHeld && !slices.ContainsFunc(g.Snapshot.DatabasePods, func(pod *corev1.Pod) bool { return pod.UID == other.UID }) {
			return other
		}
	}
	return nil
}

func (g *guard) objectionToEvicting(of *pod) objection {
	if blockers := of.component.Blockers; len(blockers) > 0 {
		return objection{cause: "kuo cannot tell whether " + of.Name + " may go: " + text.List(blockers)}
	}
	if o := g.objectionTo(of); o.cause != "" {
		return objection{cause: of.Name + " stays up while " + o.cause, remedy: o.remedy}
	}
	refusal, wasRefused := g.Outcomes.Refused[of.UID]
	if !wasRefused {
		return objection{}
	}
	isChecked := slices.Contains(g.plan.BudgetChecks, of.Pod.Pod)
	if g.Now.Sub(refusal.At) >= g.Settings.RetryAfter && !isChecked {
		g.plan.BudgetChecks = append(g.plan.BudgetChecks, of.Pod.Pod)
	}
	return objection{cause: of.Name + " cannot be evicted: " + refusal.Message}
}

func (g *guard) findRoom(d *disruption) objection {
	of := d.pods[0]
	if len(g.localClaims(of)) > 0 {
		remedy := "if the node comes back, label the namespace " + webhook.LabelGuard + "=" + string(webhook.InPlace) + "; if not, use kuo plan --replace-nodes"
		if d.notInPlace != "" {
			remedy = "to accept the outage, annotate the database with " + driver.AnnotationAllowDowntime + "=true"
		}
		return objection{cause: of.Name + " has local volumes, which cannot follow it to another node", remedy: remedy}
	}
	if d.room = g.roomFor(of, true); d.room.found() {
		return objection{}
	}
	remedy := d.room.remedy
	if peers, _ := g.keepApart(of, of.component.places()); len(peers) > 0 && d.room.lacksNode {
		remedy += ", or let pods share nodes by annotating the database with " + driver.AnnotationAllowFewerNodes + "=true"
	}
	return objection{cause: of.Name + " stays up until there is room for it: " + d.room.reason, remedy: remedy}
}
