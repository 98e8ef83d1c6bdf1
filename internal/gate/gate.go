// Package gate lists why an operation may be waiting, with a column for each
// thing that other code asks about a wait.
package gate

import "github.com/kuo/kuo/crd"

// A Gate is one reason of the Progressing condition.
type Gate struct {
	Reason string
	// BeforeStep is whether it is asked before a step begins, and BeforeRequest
	// whether again before each of the step's requests.
	BeforeStep, BeforeRequest bool
	// KeepsQueuePosition is whether an operation that has yet to begin keeps its
	// data plane from those behind it meanwhile.
	KeepsQueuePosition bool
	// Stuck is whether nobody chose the wait, so that it warns and alerts.
	Stuck bool
	// Late is whether waiting like this after the schedule is a late start.
	Late bool
	// BehindAnother is whether the cause is to be found in another operation.
	BehindAnother bool
	// Moving is whether it is no wait at all: the step is making progress.
	Moving bool
}

// Table is in the order in which gates are asked; the first that is shut gives
// the reason. The waits that the user chose come first, so that they raise no alert.
var Table = []Gate{
	{Reason: crd.ReasonStartDeadlineExceeded, BeforeStep: true},
	{Reason: crd.ReasonPaused, BeforeStep: true, BeforeRequest: true},
	{Reason: crd.ReasonFrozen, BeforeStep: true, BeforeRequest: true},
	{Reason: crd.ReasonScheduled, BeforeStep: true, BeforeRequest: true, Late: true},
	{Reason: crd.ReasonWaitingForOperation, BeforeStep: true, BeforeRequest: true, BehindAnother: true},
	{Reason: crd.ReasonWaitingForRollout, BeforeStep: true, BeforeRequest: true, BehindAnother: true},
	{Reason: crd.ReasonAwaitingApproval, BeforeStep: true}, // before the window, so that it can be given by day
	{Reason: crd.ReasonOutsideWindow, BeforeStep: true, BeforeRequest: true},
	{Reason: crd.ReasonBlockedByFailure, BeforeStep: true, Stuck: true, BehindAnother: true},
	{Reason: crd.ReasonBlockedByRollback, BeforeStep: true, Stuck: true, BehindAnother: true},
	{Reason: crd.ReasonDataPlaneBusy, BeforeStep: true, Late: true},
	{Reason: crd.ReasonUnhealthy, BeforeStep: true, KeepsQueuePosition: true, Stuck: true}, // late, so that its answer is fresh
	{Reason: crd.ReasonFleetBusy, BeforeStep: true, KeepsQueuePosition: true},              // last, so that a slot goes to one that can use it

	// These come from preflight and from the running step.
	{Reason: crd.ReasonInvalidSpec, Stuck: true},
	{Reason: crd.ReasonRetrying, KeepsQueuePosition: true, Stuck: true},
	{Reason: crd.ReasonCleanupBlocked, Stuck: true},
	{Reason: crd.ReasonWaitingForUser},
	{Reason: crd.ReasonWithdrawing, KeepsQueuePosition: true, Stuck: true},
	{Reason: crd.ReasonStepRunning, Moving: true},
	{Reason: crd.ReasonSoaking, Moving: true},
	{Reason: "", Late: true}, // kuo has yet to look at it
}

// Of returns a reason's row. Every column is false for one that has none.
func Of(reason string) Gate {
	for _, g := range Table {
		if g.Reason == reason {
			return g
		}
	}
	return Gate{Reason: reason}
}
