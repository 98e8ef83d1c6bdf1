package controller

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/csng"
	"github.com/kuo/kuo/dpmgr"
)

// This half of the auditor overhears the backends' replies. The truth is still
// the simulator's; the replies only tell which of its facts an operation was
// never shown, for which it cannot be blamed.

// A reply has the names that a backend gave, such as pool-1/tikv-1 or admin.
type reply struct {
	names map[string]bool
	// fresh is whether nothing has failed since, so that the next write stores it.
	fresh bool
}

type replyKey struct{ dataPlane, backend string }

// evidence is what one operation has been shown, and what people have told it.
type evidence struct {
	components, infra, confirmed map[string]bool
}

func (e evidence) clone() evidence {
	return evidence{maps.Clone(e.components), maps.Clone(e.infra), maps.Clone(e.confirmed)}
}

func componentNames(pools []csng.ResourcePool) map[string]bool {
	names := map[string]bool{}
	for _, pool := range pools {
		for _, c := range pool.Components {
			names[pool.ID+"/"+c.ID] = true
		}
	}
	return names
}

func infraNames(infra *dpmgr.K8sInformation) map[string]bool {
	names := map[string]bool{}
	for _, pool := range infra.NodePools {
		names[pool.Name] = !pool.Deleting
	}
	for _, addon := range infra.Addons {
		names[addon.Name] = true
	}
	return names
}

func (a *auditor) heard(dataPlane, backend string, names map[string]bool) {
	a.replies[replyKey{dataPlane, backend}] = reply{names, true}
	now := a.w.clock.Now()
	for _, account := range a.ledger {
		if account.dataPlane == dataPlane && !account.soaking.IsZero() {
			if gap := now.Sub(account.soaking); gap <= 2*a.w.settings.PollInterval+time.Second {
				account.watched += gap
			}
			account.soaking = now
		}
	}
}

// dropReplies is for replies that no write will store.
func (a *auditor) dropReplies() {
	for key, r := range a.replies {
		a.replies[key] = reply{names: r.names}
	}
}

// learn credits a running operation with the replies that led to its write.
func (a *auditor) learn(op *crd.Operation) {
	seen := &a.account(op).evidence
	for _, backend := range []string{"DPMGR", "CSNG", "TiCDC"} {
		r := a.replies[replyKey{a.dataPlane(op), backend}]
		if r.fresh && backend == "DPMGR" {
			seen.infra = r.names
		} else if r.fresh {
			maps.Copy(seen.components, r.names)
			maps.DeleteFunc(seen.confirmed, func(name string, _ bool) bool { return r.names[name] })
		}
	}
}

// confirm notes the components that a person was shown before confirming them as gone.
func (a *auditor) confirm(op *crd.Operation) {
	for _, pool := range op.Status.ResourcePools {
		for _, c := range pool.Components {
			if c.Phase == crd.PhaseNotListed {
				a.account(op).confirmed[pool.ID+"/"+c.ID] = true
			}
		}
	}
}

func (a *auditor) listed(dataPlane, component string) bool {
	return a.replies[replyKey{dataPlane, "CSNG"}].names[component] || a.replies[replyKey{dataPlane, "TiCDC"}].names[component]
}

// missedMoveBack is whether the record of a move back may have been lost, by a deletion or a restore.
func (a *auditor) missedMoveBack(dataPlane string) bool {
	return a.forgotten[dataPlane] && a.movedBack[dataPlane]
}

// deleting checks that whatever is truly on the nodes was confirmed as gone, or never shown.
func (a *auditor) deleting(op *crd.Operation, version string) {
	account := a.account(op)
	var occupants []string
	if version == chosenNodes {
		occupants = a.w.sim.ChosenOccupants(account.dataPlane, *op.Spec.Replace)
	} else {
		occupants = a.w.sim.Occupants(account.dataPlane, version)
	}
	for _, name := range occupants {
		a.must(a.missedMoveBack(account.dataPlane) || !a.listed(account.dataPlane, name) && (!account.components[name] || account.confirmed[name]), op, "the nodes of %s were deleted", name)
		a.excused[account.dataPlane] = true
	}
}

// misled reports whether a step that is not done had every reason to look so.
func (a *auditor) misled(op *crd.Operation, step crd.StepStatus) bool {
	account := a.account(op)
	if step.Target != "dataplane-infra" && step.Target != "cleanup-nodepools" {
		return !a.selected(op, step.Step, func(pool string, c csng.Component) bool {
			name := pool + "/" + c.ID
			return unmoved(step.Step, c) && (a.listed(account.dataPlane, name) ||
				!a.missedMoveBack(account.dataPlane) && account.components[name] && !account.confirmed[name] && !strings.Contains(step.Message, "no longer listed"))
		})
	}
	// One reply is not enough to take back what the one before it showed, unless kuo asked for that.
	truth, asked := a.truth(op).Infra, step.Target == "cleanup-nodepools" && step.LastAPICallTime != nil
	return slices.ContainsFunc(slices.Collect(maps.Keys(infraNames(&truth))), func(name string) bool {
		_, listed := a.replies[replyKey{account.dataPlane, "DPMGR"}].names[name]
		return !listed && (asked || !account.infra[name])
	})
}

// heardInfra and heardComponents also note when a reply was not the whole truth.
func (a *auditor) heardInfra(dataPlane string, replace *crd.Replace, infra *dpmgr.K8sInformation) {
	a.heard(dataPlane, "DPMGR", infraNames(infra))
	if !a.lying {
		return
	}
	truth := a.w.sim.SnapshotFor(dataPlane, replace).Infra
	if truth.Capabilities = infra.Capabilities; !reflect.DeepEqual(*infra, truth) {
		a.lied[dataPlane] = a.w.clock.Now()
	}
}

func (a *auditor) heardComponents(dataPlane string, replace *crd.Replace, backend string, pools []csng.ResourcePool) {
	a.heard(dataPlane, backend, componentNames(pools))
	if a.lying && anyComponent(a.w.sim.SnapshotFor(dataPlane, replace), func(pool string, c csng.Component) bool {
		return (c.ComponentType == "TICDC") == (backend == "TiCDC") && !slices.ContainsFunc(pools, func(p csng.ResourcePool) bool {
			return p.ID == pool && slices.ContainsFunc(p.Components, func(listed csng.Component) bool { return reflect.DeepEqual(listed, c) })
		})
	}) {
		a.lied[dataPlane] = a.w.clock.Now()
	}
}
