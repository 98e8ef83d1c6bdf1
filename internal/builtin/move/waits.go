package move

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/kuo/kuo/internal/builtin/cluster"
	"github.com/kuo/kuo/internal/builtin/record"
	"github.com/kuo/kuo/internal/text"
)

// This file gives every wait a deadline, after which a person is called. The move itself goes on waiting.

func (c *component) wait(format string, args ...any) {
	c.progress, c.remedy, c.hasOwnDeadline = Progress{Moving: true, Message: fmt.Sprintf(format, args...)}, "", false
}

// waitWithDeadline is for a wait that something else ends, such as the timeout of a handover.
func (c *component) waitWithDeadline(format string, args ...any) {
	c.wait(format, args...)
	c.hasOwnDeadline = true
}

func (c *component) fail(format string, args ...any) {
	c.wait(format, args...)
	c.progress.Failed = true
}

// hold reports a rule's objection. The message begins with the words that are given.
func (c *component) hold(beginning string, o objection) {
	c.wait("%s while %s", beginning, o.cause)
	if c.remedy = o.remedy; o.urgent {
		c.progress.WaitingForUser = c.callFor(o.remedy)
	}
}

// callFor names the component, because a person's list has the items of all databases. Each item completes "waiting for you to".
func (c *component) callFor(remedy string) string {
	return fmt.Sprintf("take action for %s of %s: %s", c.ID, c.pool.ID(), remedy)
}

// watchDeadline calls a person once the component has waited for too long since its last pod moved or went, or its store last lost regions.
func (p *planner) watchDeadline(c *component, previous *record.Move) {
	// A handover that is withdrawn, and asked for again, is no progress.
	hasAdvanced := previous != nil && (c.move == nil || c.move.UID != previous.UID) && c.find(func(each *pod) bool { return string(each.UID) == previous.UID }) == nil
	// A step also waits for a component that has nothing left to move, and is unhealthy.
	isUnhealthy := c.asked && !c.outside && c.Problems.First() != "" && len(c.pods)+c.Replicas > 0
	isWaiting := c.progress.Moving || isUnhealthy
	if !isWaiting || hasAdvanced || !c.asked && c.move == nil {
		c.noted.WaitingSince = time.Time{}
	}
	if !isWaiting {
		return
	}
	if !c.progress.Moving {
		c.progress.WaitingForUser = p.remedyForStrandedPod(c)
	}
	c.noted.WaitingSince = cmp.Or(c.noted.WaitingSince, p.Now)
	since := c.noted.WaitingSince
	if c.move != nil {
		since = slices.MaxFunc([]time.Time{since, c.move.Gone, c.move.Drained}, time.Time.Compare)
	}
	if !c.hasOwnDeadline && !c.progress.Failed && c.progress.WaitingForUser == "" && p.Now.Sub(since) >= p.Settings.WaitTimeout {
		unexplained := "kuo has waited for more than " + text.Duration(p.Settings.WaitTimeout) + ", and needs this fixed: " + cmp.Or(c.progress.Message, c.Problems.First())
		c.progress.WaitingForUser = c.callFor(cmp.Or(c.remedy, unexplained))
	}
}

// explainReplacement adds what Kubernetes says of a replacement that is missing or not ready, and calls a person if it keeps crashing.
func (p *planner) explainReplacement(c *component, replacement *pod) {
	if warning := p.Warnings[c.move.UID]; warning != "" && (replacement == nil || !cluster.PodReady(replacement.Pod.Pod)) {
		c.progress.Message += "; Kubernetes says: " + text.Line(warning, 250)
	}
	if dead := c.find(p.isOnDeadNode); dead != nil {
		c.progress.WaitingForUser = c.callFor(p.deadNodeRemedy(dead))
		return
	}
	if replacement == nil || replacement.node == nil || cluster.PodReady(replacement.Pod.Pod) {
		return
	}
	c.remedy = fmt.Sprintf("find out why %s does not start on %s", replacement.Name, replacement.node.Name)
	if !p.back && !p.guarding {
		c.remedy += ", or move the database back with kuo rollback"
	}
	if cluster.CrashLoops(replacement.Pod.Pod) {
		c.progress.WaitingForUser = c.callFor(c.remedy)
	}
}
