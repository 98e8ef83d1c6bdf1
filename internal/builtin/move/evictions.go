package move

import (
	"cmp"
	"slices"
	"time"

	"github.com/kuo/kuo/internal/builtin/cluster"
	"github.com/kuo/kuo/internal/builtin/driver"
	"github.com/kuo/kuo/internal/builtin/record"
)

// The life of an eviction in the record:
//
//	(none) --> Waiting --> HandingOver --> Leaving --the drainer evicts--> (the pod is gone) --healthy--> (none)
//	              |             |             |
//	              +-------------+-------------+--the drainer gives up, or a rule objects--> (none)
//
// Waiting only keeps a place in line behind an operation's pod, and is skipped if there is none.
// An eviction that has run out of time is Waiting too, for a while, so that the database's other pods get their turn.
// In place, a database has one eviction for each of its pods on the node. Otherwise it has at most one.

const (
	// placeInLineTime is how long a drain may keep an operation waiting once it is the drain's turn, and the drain cannot use that.
	placeInLineTime = time.Minute
	// A handover lapses after handoverLifetime, so that a kuo which is down leaves no store without leaders. kuo renews it after handoverRenewal.
	handoverLifetime, handoverRenewal = 5 * time.Minute, time.Minute
)

func (g *guard) decideFor(db *database) {
	asked, all := g.askedPods(db), g.evictions[db]
	inLine := slices.IndexFunc(all, func(e eviction) bool { return e.State == record.Waiting })
	g.evictions[db] = slices.DeleteFunc(slices.Clone(all), func(e eviction) bool { return e.State == record.Waiting || e.isGone() && g.isBack(e) })
	switch {
	case len(g.evictions[db]) > 0:
		g.carryOn(db, asked)
	case db.takenBy == nil:
		g.beginFirst(g.withoutGivenUp(asked, all))
	}
	if len(asked) == 0 {
		return
	}
	holder := "an operation is moving a pod of the database"
	if evictions := g.evictions[db]; len(evictions) > 0 {
		holder = evictions[0].Pod + " of the same database goes first: " + cmp.Or(g.waits[evictions[0].UID], "its drain has stopped")
	} else if db.takenBy != nil {
		holder = "an operation is moving " + db.takenBy.Pod + " of the same database"
	}
	for _, each := range asked {
		g.waits[string(each.UID)] = cmp.Or(g.waits[string(each.UID)], holder)
	}
	if len(g.evictions[db]) > 0 {
		return
	}
	if inLine >= 0 {
		g.keepPlaceInLine(all[inLine])
	} else if db.takenBy != nil {
		g.add(asked[0], record.Waiting, false)
	}
}

// withoutGivenUp leaves out the pods whose last turn has run out of time a moment ago.
func (g *guard) withoutGivenUp(asked []*pod, earlier []eviction) []*pod {
	return slices.DeleteFunc(slices.Clone(asked), func(each *pod) bool {
		hasGivenUp := slices.ContainsFunc(earlier, func(e eviction) bool {
			return e.State == record.Waiting && !e.GaveUp.IsZero() && (e.UID == string(each.UID) || e.InPlace && e.Node == each.Spec.NodeName)
		})
		if hasGivenUp {
			g.waits[string(each.UID)] = gaveUp(each)
		}
		return hasGivenUp
	})
}

func gaveUp(of *pod) string {
	return "the last turn of " + of.Name + " ran out of time" + stillLeads(of) + ", and kuo will try again; " +
		"see TiDB Operator's log if it did not hand over, or the drainer's if its eviction failed"
}

// hasRunOutOfTime is true of a pod that has not handed over in time, or that is still up long after it was cleared.
func (g *guard) hasRunOutOfTime(e eviction) bool {
	if e.State == record.Leaving {
		// However short the timeout is, the drainer must have had time for its next attempt.
		return !e.isGone() && g.Now.Sub(e.Left) >= max(g.Settings.ScheduleTimeout, record.AskLifetime)
	}
	return g.Now.Sub(e.Since) >= g.Settings.HandoverTimeout
}

func (g *guard) keepPlaceInLine(e eviction) {
	db := e.component.db
	if db.takenBy != nil {
		e.Left = time.Time{}
	} else if e.Left = cmp.Or(e.Left, g.Now); g.Now.Sub(e.Left) >= placeInLineTime {
		return
	}
	g.evictions[db] = append(g.evictions[db], e)
}

func (g *guard) add(of *pod, state record.MoveState, inPlace bool) {
	c := of.component
	e := eviction{component: c, Move: newMove(of, state, g.Now)}
	e.Node, e.InPlace, e.Leaders, e.Process = of.Spec.NodeName, inPlace, of.leaders(), of.Process
	g.evictions[c.db] = append(g.evictions[c.db], e)
}

// evictionOf returns the zero value if the record has none for the pod.
func (g *guard) evictionOf(of *pod) eviction {
	evictions := g.evictions[of.component.db]
	if i := slices.IndexFunc(evictions, func(e eviction) bool { return e.UID == string(of.UID) }); i >= 0 {
		return evictions[i]
	}
	return eviction{}
}

// isBack follows a pod that has gone, as an operation does, and reports whether its replacement is healthy.
func (g *guard) isBack(e eviction) bool {
	c := e.component
	e.State, e.Left, e.ClearedUntil = record.Leaving, cmp.Or(e.Left, g.Now), time.Time{}
	c.move = e.Move
	if g.follow(c); c.move == nil {
		return true
	}
	g.waits[e.UID] = objection{cause: c.progress.Message, remedy: c.progress.WaitingForUser}.String()
	if node, replacement := g.Nodes.ByName[e.Node], c.namesake(); e.InPlace && node != nil && !isOpen(node) && replacement != nil && replacement.Spec.NodeName == "" {
		g.waits[e.UID] = objection{cause: "waiting for " + e.Node + " to be ready and uncordoned again", remedy: c.AwayWarning}.String()
	}
	if e.InPlace {
		e.Closed = nil
	}
	e.showToOtherDatabases()
	return false
}

// beginFirst gives the database's turn to the first of the pods that may go. Each pod before it has asked for room meanwhile.
func (g *guard) beginFirst(asked []*pod) {
	// Other databases are without their pods until a node that goes in place has been emptied, so that node comes first.
	if i := slices.IndexFunc(asked, func(each *pod) bool { return g.goesInPlace(each.Spec.NodeName) }); i > 0 {
		asked = slices.Concat(asked[i:i+1], asked[:i], asked[i+1:])
	}
	for _, each := range asked {
		d := g.disruptionOf(each)
		o := g.review(&d)
		if o.cause == "" && d.inPlace {
			o = g.neighboursObjection(each)
		}
		if o.cause != "" {
			g.waits[string(each.UID)] = o.String()
			continue
		}
		g.proceed(d)
		return
	}
}

// carryOn is for a database whose turn the guard has. The pods that are still up go on, or stay.
func (g *guard) carryOn(db *database, asked []*pod) {
	first := g.evictions[db][0]
	var d disruption
	if first.InPlace {
		d = g.wholeNode(db, first.Node)
		// Once the node is back, it holds the replacements, which no drainer has asked for.
		d.pods = slices.DeleteFunc(d.pods, func(each *pod) bool { return g.evictionOf(each).Move == nil && !slices.Contains(asked, each) })
	} else if !first.isGone() {
		d.pods = []*pod{first.pod()}
	}
	// In place, the drainer may have had its first pod, and be about to ask for the next.
	isWanted := slices.ContainsFunc(d.pods, func(each *pod) bool { return slices.Contains(asked, each) }) ||
		first.InPlace && slices.ContainsFunc(g.evictions[db], func(e eviction) bool { return g.asks[e.UID].UID != "" })
	if !isWanted || len(d.pods) == 0 {
		g.withdrawAll(db)
		return
	}
	// Once a pod has gone, the turn is its node's until that is back, so giving up would help nobody.
	hasBegun := slices.ContainsFunc(g.evictions[db], eviction.isGone)
	if !hasBegun && (!first.GaveUp.IsZero() || slices.ContainsFunc(g.evictions[db], g.hasRunOutOfTime)) {
		for _, e := range g.evictions[db] {
			e.GaveUp, g.waits[e.UID] = cmp.Or(e.GaveUp, g.Now), gaveUp(e.pod())
		}
		g.withdrawAll(db)
		return
	}
	o := g.review(&d)
	if o.cause == "" {
		g.proceed(d)
		return
	}
	for _, each := range d.pods {
		g.waits[string(each.UID)] = o.String()
	}
	if !hasBegun {
		g.withdrawAll(db)
		return
	}
	for _, e := range g.evictions[db] { // TiDB Operator would not hand a TiKV over again while another store is away.
		e.ClearedUntil = time.Time{}
	}
}

// withdrawAll drops the eviction of each pod that is still up, once a live read has shown that the pod is no longer handing over.
func (g *guard) withdrawAll(db *database) {
	g.evictions[db] = slices.DeleteFunc(g.evictions[db], func(e eviction) bool {
		if e.isGone() {
			return false
		}
		of := e.pod()
		if e.ClearedUntil = (time.Time{}); g.mayStillBeEvicted(e.Move) {
			g.keepPlaceholderOf(of.Namespace, of.Name, false)
			return false
		}
		e.State, e.Closed = record.HandingOver, nil
		e.showToOtherDatabases()
		withdrawal := Withdrawal{of.UID, cluster.Change{Ref: cluster.RefTo(cluster.Pods, of)}}
		if of.IsVacating() {
			withdrawal.Change = of.Withdrawal
		} else if g.Outcomes.Withdrawn.Has(of.UID) {
			e.State, e.Left = record.Waiting, g.Now
			return e.GaveUp.IsZero()
		}
		g.plan.Withdrawals = append(g.plan.Withdrawals, withdrawal)
		return false
	})
}

// proceed has the pods hand over, and then lets them go.
func (g *guard) proceed(d disruption) {
	var wait string
	for _, each := range d.pods {
		if g.evictionOf(each).Move == nil {
			g.add(each, record.HandingOver, d.inPlace)
		}
		wait = cmp.Or(wait, g.handOver(each))
	}
	if first := d.pods[0]; wait == "" && !d.inPlace && g.evictionOf(first).State != record.Leaving {
		wait = cmp.Or(g.closedForAnother(first), g.waitsForAnotherDatabase(first, d.room))
	}
	for _, each := range d.pods {
		e := g.evictionOf(each)
		if g.waits[e.UID] = cmp.Or(wait, "it may go, and the drainer's next attempt will be admitted"); wait != "" {
			e.ClearedUntil = time.Time{}
			continue
		}
		if e.State != record.Leaving {
			e.State, e.Left = record.Leaving, g.Now
		}
		if e.showToOtherDatabases(); !d.inPlace {
			e.Closed = g.nodesToClose(each)
		}
	}
	if wait == "" {
		g.ready = append(g.ready, d)
	}
}

// handOver asks for the pod's duties to be handed over. It says what that is waiting for, or returns "" once the pod has none.
func (g *guard) handOver(of *pod) string {
	db := of.component.db
	hasDuties := of.leaders() > 0 || !of.HandingOver // A store with no leaders could be given some.
	if of.component.Role == driver.PlacementDriver {
		hasDuties = db.pd.Leader == of.Name || db.pd.Leader == "" && of.Leader
	}
	// TiDB Operator hands over no TiKV while any store is down, and nothing if no peer is left. Waiting for that would never end.
	isImpossible := of.component.Role == driver.Store && slices.ContainsFunc(of.withNode, (*pod).isStoreThatIsDown) ||
		len(of.component.alike(of.withNode)) >= of.component.podsInDatabase() || of.databaseHasStopped
	if of.Vacate.Key == "" || !of.CanHandOver || isImpossible {
		return ""
	}
	expiry, _ := time.Parse(time.RFC3339, of.Annotations[of.VacateExpiry]) // A time that cannot be read has passed, for TiDB Operator too.
	if hasDuties && !of.HandingOver || of.IsVacating() && expiry.Sub(g.Now) < handoverLifetime-handoverRenewal {
		g.plan.Departures = append(g.plan.Departures, Departure{Pod: of.Pod.Pod, Confirm: of.component.evidence(), Handover: cluster.Change{
			Ref:         cluster.RefTo(cluster.Pods, of),
			Annotations: map[string]*string{of.Vacate.Key: &of.Vacate.Value, of.VacateExpiry: new(g.Now.Add(handoverLifetime).UTC().Format(time.RFC3339))},
		}})
	}
	if !hasDuties {
		return ""
	}
	return "waiting for TiDB Operator to hand over the duties of " + of.Name + stillLeads(of)
}
