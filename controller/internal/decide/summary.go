package decide

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/internal/bookkeeping"
	"github.com/kuo/kuo/internal/gate"
	"github.com/kuo/kuo/internal/text"
)

// maxMessage keeps every message well inside the schema's 32,768 characters.
const maxMessage = 16 << 10

// summarize derives the conditions and the message from the operation's state.
func (d *decider) summarize(s *state) {
	status := d.status
	if status.RunningStep() != nil {
		d.dateFailure()
	}
	d.noteWaiters()
	d.noteTokens()
	d.noteWait(s)
	d.set(crd.ConditionProgressing, status.RunningStep() != nil && gate.Of(s.reason).Moving, s.reason, s.message)
	timedOut, overdue := d.past(bookkeeping.Timeout(status)), d.past(bookkeeping.Overdue(&d.op.Spec, status, d.Now))
	d.setOutcome(crd.ConditionCompleted, crd.Completed, s)
	d.setOutcome(crd.ConditionFailed, crd.Failed, s)
	notes := []string{status.Condition(crd.ConditionProgressing).Message}
	if timedOut {
		notes = append(notes, fmt.Sprintf("the step is past its timeout of %s, and keeps running", text.Duration(status.CurrentStep.Timeout())))
		d.set(crd.ConditionStepTimedOut, true, "StepTimedOut", d.describeStep()+": "+notes[len(notes)-1])
	} else {
		d.set(crd.ConditionStepTimedOut, false, "WithinTimeout", "")
	}
	if overdue {
		notes = append(notes, "the steps have taken longer than spec.expectedDuration")
		d.set(crd.ConditionOverdue, true, "Overdue", notes[len(notes)-1])
	} else {
		d.set(crd.ConditionOverdue, false, "WithinExpectedDuration", "")
	}
	status.Message = text.Line(strings.Join(append(notes, d.notes(s)...), "; "), 2*maxMessage) + bookkeeping.Commands(d.decided())

	status.ObservedGeneration = d.op.Generation
	for i := range status.Conditions {
		// A verdict is about the generation that was checked.
		if c := &status.Conditions[i]; c.Type != crd.ConditionPreflightPassed {
			c.ObservedGeneration = d.op.Generation
		}
	}
}

// notes are what else the reader of the message should know.
func (d *decider) notes(s *state) []string {
	var notes []string
	if note := d.withdrawalNote(); note != "" {
		notes = append(notes, note)
	}
	notes = append(notes, d.reportNotes()...)
	if _, _, err := d.op.Spec.Lifetime(); err != nil {
		notes = append(notes, "spec.ttl: "+err.Error()+"; until then the operation is kept")
	}
	verdict := d.status.Condition(crd.ConditionPreflightPassed)
	if verdict.Status == metav1.ConditionFalse && !d.status.Phase.Finished() && s.reason != crd.ReasonInvalidSpec {
		notes = append(notes, "preflight would stop the next step: "+verdict.Message)
	}
	if verdict.Status == metav1.ConditionUnknown && !d.status.Phase.Finished() && s.reason != crd.ReasonRetrying {
		notes = append(notes, "preflight could not be run: "+verdict.Message)
	}
	if d.op.Spec.Paused && d.status.RunningStep() != nil && s.reason != crd.ReasonPaused && s.reason != crd.ReasonWithdrawing {
		notes = append(notes, "pausing when this step has finished, or before its next request")
	}
	if bookkeeping.ComponentsMissing.In(d.status) {
		notes = append(notes, "no longer listed: "+d.describeMissing()+"; only if they are truly gone, confirm that with kuo approve --gone")
	}
	if bookkeeping.HoldsOthers.In(d.status) {
		notes = append(notes, "it holds "+bookkeeping.HoldsOthers.Get(d.status)+", through spec.after")
	}
	for _, a := range bookkeeping.Actions {
		if bookkeeping.LastRequest(a).Get(d.status).Ignored {
			notes = append(notes, describeIgnored(a))
		}
	}
	if d.status.Phase == crd.Completed && (d.rewrittenStep() >= 0 || len(d.op.Spec.Steps) > d.position()) {
		notes = append(notes, "spec.steps has changed since, and is ignored: apply the new plan under a new name")
	}
	if d.status.Phase == crd.Failed && d.rewrittenStep() >= 0 {
		notes = append(notes, "spec.steps has been edited, and a retry will check it")
	}
	return append(notes, omissions(d.status)...)
}

func (d *decider) setOutcome(conditionType string, phase crd.Phase, s *state) {
	if d.status.Phase == phase {
		d.set(conditionType, true, s.reason, s.message)
	} else {
		d.set(conditionType, false, string(d.status.Phase), "")
	}
}

func (d *decider) set(conditionType string, holds bool, reason, message string) {
	status := metav1.ConditionFalse
	if holds {
		status = metav1.ConditionTrue
	}
	d.setCondition(metav1.Condition{Type: conditionType, Status: status, Reason: reason, Message: message})
}

func (d *decider) setCondition(c metav1.Condition) {
	c.Message = text.Line(c.Message, maxMessage)
	if c.LastTransitionTime.IsZero() {
		c.LastTransitionTime = *d.stamp()
	}
	meta.SetStatusCondition(&d.status.Conditions, c)
}

func (d *decider) past(deadline bookkeeping.Deadline) bool {
	d.wakeAt(deadline.Time)
	return deadline.Passed(d.Now)
}

// noteWait keeps the details of a wait only while it lasts.
func (d *decider) noteWait(s *state) {
	if s.reason != crd.ReasonWaitingForUser {
		d.remove(bookkeeping.Checklist)
	}
	if d.rolloutBroken && s.reason == crd.ReasonWaitingForRollout {
		bookkeeping.RolloutBroken.Set(d.status, d.Now)
	} else {
		d.remove(bookkeeping.RolloutBroken)
	}
	if d.afterCause != "" && s.reason == crd.ReasonWaitingForOperation {
		bookkeeping.AfterBroken.Set(d.status, d.afterCause, d.Now)
	} else {
		d.remove(bookkeeping.AfterBroken)
	}
	if d.waitingFor != nil && (gate.Of(s.reason).BehindAnother || s.reason == crd.ReasonDataPlaneBusy) {
		bookkeeping.WaitingFor.Set(d.status, NameOf(d.waitingFor), d.Now)
	} else {
		d.remove(bookkeeping.WaitingFor)
	}
}
