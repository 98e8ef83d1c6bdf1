package controller

import (
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/csng"
)

// This part of the auditor follows each request that has an ID, and its withdrawal.

func (a *auditor) holding(id string) *crd.Operation {
	ops := a.w.list()
	if i := slices.IndexFunc(ops, func(op *crd.Operation) bool { return requestOf(op) == id }); i >= 0 {
		return ops[i]
	}
	return nil
}

func requestOf(op *crd.Operation) string {
	if fields := strings.Fields(op.Status.Condition("MoveRequest").Message); len(fields) > 1 {
		return fields[1]
	}
	return ""
}

func requestState(op *crd.Operation) string { return op.Status.Condition("MoveRequest").Reason }

// requesting checks a move as it leaves the operator.
func (a *auditor) requesting(dataPlane string, request csng.UpgradeRequest) {
	op := a.runningOn(dataPlane)
	a.must((request.Direction == "back") == (op.Status.CurrentStep.Options["direction"] == "back"), op, "a move went the wrong way")
	a.must(reflect.DeepEqual(request.Replace, op.Spec.Replace), op, "a move was about other nodes than the spec's")
	if id := request.RequestID; id != "" {
		a.must(requestOf(op) == id && requestState(op) == "Sent", op, "a request was sent that no withdrawal could name")
		a.must(!a.withdrawn[id] || a.account(op).restored, op, "a withdrawn request was sent again")
	}
}

func (a *auditor) withdrawing(dataPlane, id string) {
	if op := a.holding(id); op != nil { // Otherwise its operation has been deleted.
		a.must(requestState(op) == "Withdrawing" && a.dataPlane(op) == dataPlane, op, "a withdrawal was sent before it was stored")
	}
}

// stopped checks what a status write says of a withdrawal.
func (a *auditor) stopped(before, op *crd.Operation, retried bool) {
	was, is, aborted := requestState(before), requestState(op), op.Status.Reason() == crd.ReasonAborted
	if was == "Sent" && is == "Withdrawing" && !aborted && !retried {
		a.must(a.mayStop(op), op, "a request was withdrawn without cause")
	}
	if n := op.Status.Condition("Interrupted").Message; n != "" && n != before.Status.Condition("Interrupted").Message {
		a.must(a.mayStop(op), op, "a step was interrupted without cause")
		a.account(op).withdrawals++
	}
	a.must(op.Status.Phase != crd.Failed || is != "Sent", op, "a failure left its request standing")
	if was == "Withdrawing" && is != was {
		a.must(a.withdrawn[requestOf(before)], op, "a withdrawal was taken as accepted, and was not")
		a.account(op).withdrawals++
	}
	a.must(!aborted || is != "Sent", op, "an abort left its request standing")
	a.must(running(before) || !running(op) || !a.others(op, func(other *crd.Operation) bool { return requestState(other) == "Withdrawing" }),
		op, "it started before another's withdrawal was accepted")
}

func (a *auditor) mayStop(op *crd.Operation) bool {
	return op.Status.Phase == crd.Failed || a.stoppingGate(op, op.Status.CurrentStep.Step) != "" || len(op.Spec.After) > 0 || answersToRollout(op)
}

// stopsInTime checks, after faults have stopped, that no work waits at a backend for an operation that was stopped.
func (a *auditor) stopsInTime(op *crd.Operation) bool {
	id, step := requestOf(op), op.Status.RunningStep()
	stopped := op.Status.Phase == crd.Failed || step != nil && op.Spec.Paused
	return requestState(op) != "Withdrawing" && (id == "" || !stopped || a.w.sim.Waiting(a.dataPlane(op), id) == 0)
}

// unmoved is true of a component that a step has yet to finish with.
func unmoved(step crd.Step, c csng.Component) bool {
	switch back := step.Options["direction"] == "back"; {
	case back && c.Replacement != nil:
		return c.Replacement.OnAddedNodes > 0 || c.Phase != "Running"
	case back:
		return c.HighestNodeVersion > step.Version || c.Phase != "Running"
	}
	return c.NodeVersion < step.Version || c.Phase != "Running" || c.Replacement != nil && c.Replacement.OnChosenNodes > 0
}

// forgot excuses the damage of a move back after kuo has been made to forget a deletion, or of a deletion after it has forgotten a move back.
func (a *auditor) forgot(uid types.UID) {
	if account := a.ledger[uid]; account != nil && account.dataPlane != "" {
		a.forgotten[account.dataPlane] = true
	}
}
