package decide

import (
	"time"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/dpmgr"
	"github.com/kuo/kuo/internal/bookkeeping"
	"github.com/kuo/kuo/steps"
)

// A backend with dpmgr.CapabilityOperations works only while the operator keeps
// asking. This file decides when the operator asks. A decision asks for nothing
// unless runStep has passed the gates and found work that is left to do.

func (d *decider) requestsExpire() bool { return bookkeeping.RequestsExpire.In(d.status) }

// noteCapability stores whether the backend's requests expire.
func (d *decider) noteCapability(listed bool) {
	if listed || d.BuiltIn {
		bookkeeping.RequestsExpire.Set(d.status, d.Now)
	} else {
		d.remove(bookkeeping.RequestsExpire)
	}
}

// sourcesOfStep adds DPMGR to what the step reads if nothing comes of its request.
// An earlier release stored no capability, and the backend may be waiting for a report.
func (d *decider) sourcesOfStep() steps.Source {
	sources := steps.Reads(d.status.CurrentStep.Step)
	if d.RequestsMayExpire && !d.requestsExpire() && bookkeeping.BackendQuiet.In(d.status) {
		sources |= steps.DPMGR
	}
	return sources
}

// workOf returns the step's work as a report carries it, or nil if there is none to ask for.
func (d *decider) workOf(p steps.Progress) *dpmgr.Request {
	if !d.requestsExpire() || p.Work == nil {
		return nil
	}
	if p.Work.Move == nil {
		return p.Work
	}
	move := *p.Work.Move
	if r := bookkeeping.MoveRequest.Get(d.status); r.State == bookkeeping.RequestSent {
		move.RequestID = r.ID
	}
	return &dpmgr.Request{Move: &move}
}

// mayAsk reports whether the decision, now that it is complete, allows asking for the step's work.
func (d *decider) mayAsk() bool {
	step := d.status.RunningStep()
	if step == nil || step.LastAPICallTime == nil || !d.requestsExpire() {
		return false
	}
	failing := bookkeeping.ReadFailing.In(d.status) || bookkeeping.CallFailing.In(d.status)
	return !failing && !bookkeeping.Withdrawing(d.status) && !bookkeeping.Unverified.In(d.status)
}

// stopAsking holds a step whose call has been accepted. The step calls again when its gates are open.
func (d *decider) stopAsking(shut *state) *state {
	d.status.CurrentStep.LastAPICallTime, d.Calls = nil, Calls{}
	bookkeeping.Interrupted.Restart(d.status, bookkeeping.Interrupted.Get(d.status)+1, d.Now)
	d.remove(bookkeeping.CallFailing, bookkeeping.BackendQuiet)
	d.hold(shut)
	// The backend hears of this before it is read again.
	d.result.Again, d.Timers.poll = true, time.Time{}
	return shut
}

const onlyAcceptedChanges = "only a change that the cloud has already accepted goes on"

// reportNotes say what a backend whose requests expire has been told, and what follows from that.
func (d *decider) reportNotes() (notes []string) {
	if !d.requestsExpire() || d.status.BeginTime == nil {
		return nil
	}
	step := d.status.RunningStep()
	if step != nil && step.LastAPICallTime == nil && bookkeeping.Interrupted.In(d.status) && bookkeeping.Held.In(d.status) {
		if steps.MovesComponents(step.Step) {
			notes = append(notes, "kuo has stopped asking for the move: the pod in motion finishes, and no other begins")
		} else {
			notes = append(notes, "kuo has stopped asking for the step's work: "+onlyAcceptedChanges)
		}
	}
	switch {
	case d.ReportErr != nil && d.status.Phase != crd.Completed:
		notes = append(notes, "kuo cannot report this operation to the backend, which stops work when its request expires: "+clipError(d.ReportErr))
	case d.status.Phase == crd.Failed:
		notes = append(notes, "kuo keeps only its autoscaler protection on the nodes, until the operation is retried or deleted")
	}
	return notes
}
