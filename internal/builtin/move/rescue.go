package move

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kuo/kuo/internal/builtin/cluster"
	"github.com/kuo/kuo/internal/builtin/driver"
	"github.com/kuo/kuo/internal/builtin/record"
)

// rescue is for a rollback of a database that is broken. Pods whose main container is not running serve
// nobody, and would hold each other for ever, so they go back together, whatever the health of the rest.
// PD goes first, because the other components cannot start without it. Unscheduled pods need no
// rescue: the scheduler places them once the nodes that they came from are uncordoned.
func (p *planner) rescue(db *database) {
	if !p.back || p.Request.Move == nil {
		return
	}
	var pd, rest []*pod
	for _, c := range db.components {
		if !c.Movable || !selectsPool(p.Request.Move, c.pool) {
			continue
		}
		for _, each := range c.pods {
			if each.rescued = p.needsRescue(each); !each.rescued {
				continue
			}
			if c.rescuing = true; c.Role == driver.PlacementDriver {
				pd = append(pd, each)
			} else {
				rest = append(rest, each)
			}
		}
	}
	for _, each := range pd {
		p.rescuePod(each, false)
	}
	pdGoesFirst := slices.ContainsFunc(pd, func(each *pod) bool { return !each.terminating() && p.hasDestination(each) })
	for _, each := range rest {
		p.rescuePod(each, pdGoesFirst)
	}
}

func (p *planner) needsRescue(of *pod) bool {
	move := of.component.move
	alreadyLeaving := move != nil && move.UID == string(of.UID) && move.State == record.Leaving
	// A pod that tolerates cordons could come back, and be evicted again without end.
	canFollow := !of.replace && len(p.localClaims(of)) == 0 && !cluster.ToleratesCordons(of.Pod.Pod)
	return of.old && canFollow && !alreadyLeaving && notRunning(of)
}

// notRunning is true only if the kubelet says so. A pod on a node that has gone silent may still be serving.
func notRunning(of *pod) bool {
	if cluster.PodReady(of.Pod.Pod) {
		return false
	}
	i := slices.IndexFunc(of.Status.ContainerStatuses, func(s corev1.ContainerStatus) bool { return s.Name == of.component.Container })
	return of.Status.Phase == corev1.PodPending || i >= 0 && of.Status.ContainerStatuses[i].State.Running == nil
}

func (p *planner) rescuePod(of *pod, waitForPD bool) {
	c := of.component
	if of.terminating() {
		p.keepPlaceholderOf(of.Namespace, of.Name, true)
		c.wait("waiting for %s to stop", of.Name)
		return
	}
	room := p.roomFor(of, true)
	refusal, wasRefused := p.Outcomes.Refused[of.UID]
	switch {
	case !room.found():
		c.wait("%s is not running, and goes back once there is room for it: %s", of.Name, room.reason)
		c.progress.WaitingForUser = p.awaitRoom(of.Name, room, p.placeholderSince(of.Pod.Pod)).WaitingForUser
	case waitForPD:
		c.wait("%s is not running, and goes back after PD", of.Name)
	case wasRefused && p.Now.Sub(refusal.At) < p.Settings.RetryAfter:
		c.wait("waiting to move %s back: %s", of.Name, refusal.Message)
	default:
		c.wait("moving %s back, because it is not running", of.Name)
		p.plan.Departures = append(p.plan.Departures, Departure{Pod: of.Pod.Pod, Confirm: append(room.evidence, cluster.RefTo(cluster.Pods, of))})
	}
}
