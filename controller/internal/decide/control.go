package decide

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/internal/bookkeeping"
	"github.com/kuo/kuo/internal/text"
	"github.com/kuo/kuo/steps"
)

// asked reports whether a person has asked for the action, and who, as " by NAME".
func (d *decider) asked(a crd.Action) (by string, ok bool) {
	_, name := d.op.Asked(a)
	return byline(name), d.op.Requested(a)
}

func (d *decider) useToken(a crd.Action) {
	token, _ := d.op.Asked(a)
	bookkeeping.LastRequest(a).Set(d.status, bookkeeping.Request{Token: clip(token)}, d.Now)
}

// noteTokens tells, once, of each annotation whose token will do nothing.
func (d *decider) noteTokens() {
	for _, a := range bookkeeping.Actions {
		token, by := d.op.Asked(a)
		last, approved := bookkeeping.LastRequest(a), bookkeeping.Approval.Get(d.status)
		switch approves := a == crd.Approve && token == approved.Token; {
		case token == "":
			d.remove(last)
		case last.In(d.status) && last.Get(d.status).Token == clip(token):
		case token == d.decided().Token(a) || approves && !approved.Given:
			d.remove(last) // It is yet to be taken.
		case approves || a == crd.Abort && d.op.Status.Reason() == crd.ReasonAborted:
			d.useToken(a) // What it asks for has been done.
		default:
			last.Set(d.status, bookkeeping.Request{Token: clip(token), Ignored: true}, d.Now)
			message := describeIgnored(a)
			if by != "" {
				message += "; it was set" + byline(by)
			}
			d.result.Events = append(d.result.Events, Event{Reason: "RequestIgnored", Message: message, Warning: true})
		}
	}
}

func describeIgnored(a crd.Action) string {
	return "the token in the annotation " + a.Annotation() + " is out of date, and is ignored"
}

func byline(name string) string {
	if name == "" {
		return ""
	}
	return " by " + text.Line(name, 256)
}

// abort makes no further call but a withdrawal. On a failed operation, it also acknowledges the failure.
func (d *decider) abort(by string) *state {
	s, withdraws := state{crd.ReasonAborted, "aborted" + by}, d.beginWithdrawal() || bookkeeping.MoveRequest.In(d.status)
	defer d.withdraw()
	d.record(bookkeeping.RecordAborted, crd.Abort, "")
	if d.status.Phase == crd.Failed {
		s.message += " after it had failed: " + d.storedState().message
		d.awaitExpiry()
		return &s
	}
	switch step := d.status.CurrentStep; {
	case step == nil:
		s.message += " before " + d.describeStep()
		if d.status.Phase == crd.Pending && d.status.BeginTime != nil && !withdraws && !d.requestsExpire() {
			s.message += "; the backend may still be doing what that step asked before the retry"
		}
	case withdraws || d.requestsExpire() && steps.MovesComponents(step.Step):
		s.message += fmt.Sprintf(" in %s, which was last seen as: %s", d.describeStep(), step.Message)
	case d.requestsExpire():
		s.message += fmt.Sprintf(" in %s; %s; the step was last seen as: %s", d.describeStep(), onlyAcceptedChanges, step.Message)
	default:
		s.message += fmt.Sprintf(" in %s; the backend may still be doing that step's work, which was last seen as: %s", d.describeStep(), step.Message)
	}
	return d.end(crd.Failed, s)
}

// reopen puts a failed operation back in the queue. It starts as any other does:
// through the gates and a binding preflight, and with its step's clocks at zero.
func (d *decider) reopen(by string) {
	d.beginWithdrawal() // The step may have been edited, and the gates may be shut.
	if step := d.status.CurrentStep; step != nil {
		d.status.PendingSteps = slices.Concat([]crd.StepStatus{{Step: step.Step}}, d.status.PendingSteps)
	}
	d.status.Phase, d.status.CurrentStep, d.status.EndTime, d.status.ActualDuration = crd.Pending, nil, nil, ""
	retries := bookkeeping.Retried.Get(d.status) + 1
	d.remove(bookkeeping.Superseded)
	bookkeeping.Retried.Restart(d.status, retries, d.Now)
	d.record(bookkeeping.RecordRetried, crd.Retry, "")
	d.emit("RetryRequested", fmt.Sprintf("retry %d was requested%s", retries, by))
}

// approvalSubject is the first half of an approval's token: what is approved.
func (d *decider) approvalSubject() string {
	return digest(4, d.op.UID, d.position(), fmt.Sprintf("%q %q", d.op.Spec.DataPlaneID, d.nextStep()))
}

// voidApproval drops an approval, asked for or given, whose step has been edited.
func (d *decider) voidApproval() {
	if d.status.CurrentStep == nil && bookkeeping.Approval.In(d.status) && !strings.HasPrefix(bookkeeping.Approval.Get(d.status).Token, d.approvalSubject()) {
		d.remove(bookkeeping.Approval)
	}
}

func (d *decider) approvalGate() *state {
	if !d.nextStep().NeedsApproval() {
		return nil
	}
	if len(d.rewrites()) > 0 {
		// The status would show one step and the token approve another.
		// Preflight lets nothing begin until the spec is fixed.
		d.remove(bookkeeping.Approval)
		return nil
	}
	// The second half is new for each wait, so no token can be known beforehand.
	bookkeeping.Approval.Add(d.status, bookkeeping.StepApproval{Token: d.approvalSubject() + digest(4, d.op.ResourceVersion)}, d.Now)
	wanted := bookkeeping.Approval.Get(d.status)
	if wanted.Given {
		return nil
	}
	if token, name := d.op.Asked(crd.Approve); token == wanted.Token {
		d.useToken(crd.Approve)
		bookkeeping.Approval.Restart(d.status, bookkeeping.StepApproval{Token: token, Given: true, By: text.Line(name, 256)}, d.Now)
		d.record(bookkeeping.RecordApproved, crd.Approve, "")
		d.emit("Approved", d.describeStep()+" was approved"+byline(name))
		return nil
	}
	return &state{crd.ReasonAwaitingApproval, d.describeStep() + " waits for approval"}
}

// signed adds to a step's message who approved the step.
func (d *decider) signed(message string) string {
	if a := bookkeeping.Approval.Get(d.status); a.Given {
		return fmt.Sprintf("%s (approved%s)", message, cmp.Or(byline(a.By), " with kubectl"))
	}
	return message
}
