package decide

import (
	"slices"
	"time"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/csng"
	"github.com/kuo/kuo/internal/bookkeeping"
	"github.com/kuo/kuo/steps"
)

// maxOrigins bounds the versions that are kept for a move back.
const maxOrigins = 16

// recordRequest notes what undoing a call would need, in the status that is stored before it is made.
func (d *decider) recordRequest(call *steps.Call, p steps.Progress) {
	if call.Deletes() && !d.Reading.Manual() {
		bookkeeping.DeletionRequested.Set(d.status, d.Now)
	}
	if call.Name != steps.UpgradeComponents {
		return
	}
	if origin := bookkeeping.MovedFrom.Get(d.status); len(p.From) > 0 || call.Components.Replace != nil && call.Components.Direction == "" {
		versions := slices.Compact(slices.Sorted(slices.Values(slices.Concat(origin.Versions, p.From))))
		origin.Versions, origin.ForwardOnly = versions[:min(len(versions), maxOrigins)], origin.ForwardOnly || d.Reading.CanMoveBack&call.To == 0
		bookkeeping.MovedFrom.Set(d.status, origin, d.Now)
	}
	r := bookkeeping.MoveRequest.Get(d.status)
	if !r.Open() && d.Reading.CanWithdraw&call.To != 0 {
		r.State, r.Target, r.ID = bookkeeping.RequestSent, call.Components.ComponentType, digest(12, d.op.UID, d.op.ResourceVersion, d.position())
		bookkeeping.MoveRequest.Restart(d.status, r, d.Now)
	}
	if r.Open() {
		call.Components.RequestID = r.ID
	}
}

// beginWithdrawal reports whether there is a request to withdraw. From here on it
// is carried through whatever happens, for the backend may have been told.
func (d *decider) beginWithdrawal() bool {
	r := bookkeeping.MoveRequest.Get(d.status)
	if r.State == bookkeeping.RequestSent {
		r.State, d.Calls, d.Timers.poll = bookkeeping.RequestWithdrawing, Calls{}, time.Time{}
		bookkeeping.MoveRequest.Restart(d.status, r, d.Now)
	}
	return r.Open()
}

// withdraw passes every gate, and never gives up. It returns nil once there is nothing left to withdraw.
func (d *decider) withdraw() *state {
	r, calls := bookkeeping.MoveRequest.Get(d.status), d.Calls
	if r.State != bookkeeping.RequestWithdrawing {
		return nil
	}
	d.Calls = Calls{}
	switch {
	case calls.Withdrawn:
		r.State, r.Withdrawals, d.Timers.poll = bookkeeping.RequestWithdrawn, r.Withdrawals+1, time.Time{}
		bookkeeping.MoveRequest.Restart(d.status, r, d.Now)
		d.remove(bookkeeping.WithdrawalFailing, bookkeeping.CallFailing, bookkeeping.BackendQuiet)
		if step := d.status.RunningStep(); step != nil {
			step.LastAPICallTime = nil // It asks again when its gates are open.
		}
		d.emit("Withdrawn", "the request to move "+r.Target+" was withdrawn: the pod in motion finishes, and no other begins")
		return nil
	case calls.Fault.Err != nil:
		bookkeeping.WithdrawalFailing.Set(d.status, clipError(calls.Fault.Err), d.Now)
		d.Timers.poll = later(d.Now.Add(d.backoff(d.Now.Sub(bookkeeping.WithdrawalFailing.Since(d.status)))), d.notBefore(calls.Fault.RetryAfter))
	case d.due(d.Timers.poll):
		d.result.Request = Withdrawal(d.decided())
	}
	return &state{crd.ReasonWithdrawing, "withdrawing the request to move " + r.Target + ", which stops it after the pod in motion"}
}

// Withdrawal returns the call that takes back an operation's request, or nil if none is open.
func Withdrawal(op *crd.Operation) *Request {
	r := bookkeeping.MoveRequest.Get(&op.Status)
	if !r.Open() {
		return nil
	}
	call := steps.Call{To: steps.SourceOf(r.Target), Name: steps.WithdrawComponents, Components: csng.UpgradeRequest{RequestID: r.ID}}
	return &Request{Call: call, Key: digest(16, call.Name, r.ID)}
}

// interrupt stops the step's work when a gate has shut, if the backend can stop it. It needs no backend to be read.
func (d *decider) interrupt(shut *state) *state {
	step := d.status.CurrentStep
	canWithdraw := bookkeeping.MoveRequest.Get(d.status).State == bookkeeping.RequestSent
	canStopAsking := d.requestsExpire() && (step.LastAPICallTime != nil || d.Calls.Complete)
	if !canWithdraw && !canStopAsking || bookkeeping.WorkDone.In(d.status) {
		return nil
	}
	d.wakeAt(d.Now.Add(d.Settings.PollInterval)) // A window may close while the backend is left alone.
	if shut == nil && step.Interruptible() && d.due(d.Timers.poll) && d.Calls.Began.IsZero() {
		if shut = d.unhealthy(); d.needs() {
			return incomplete()
		}
	}
	// The window is the last gate to be asked, so it hides no other.
	if shut == nil || shut.reason == crd.ReasonOutsideWindow && !step.Interruptible() {
		return nil
	}
	if !canWithdraw {
		return d.stopAsking(shut)
	}
	d.beginWithdrawal()
	bookkeeping.Held.Set(d.status, d.Now)
	return d.withdraw()
}

// withdrawalNote says what has become of the work of a step that was stopped, or "".
func (d *decider) withdrawalNote() string {
	switch r := bookkeeping.MoveRequest.Get(d.status); {
	case bookkeeping.WithdrawalFailing.In(d.status):
		return "it keeps the data plane until the backend accepts the withdrawal: " + bookkeeping.WithdrawalFailing.Get(d.status)
	case r.State == bookkeeping.RequestWithdrawing && d.status.Phase == crd.Failed:
		return "withdrawing its request"
	case r.State == bookkeeping.RequestWithdrawn && d.status.CurrentStep != nil:
		return "its request has been withdrawn: the pod in motion finishes, and no other begins"
	}
	return ""
}
