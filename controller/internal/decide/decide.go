package decide

import (
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/internal/bookkeeping"
	"github.com/kuo/kuo/internal/text"
	"github.com/kuo/kuo/steps"
)

// state is what an operation is doing or waiting for, or how it ended.
type state struct{ reason, message string }

// decider is a decision in the making.
type decider struct {
	Snapshot
	op     *crd.Operation
	status *crd.Status // as decided so far
	result Result
	// waitingFor and afterCause explain a wait for another operation.
	waitingFor    *crd.Operation
	afterCause    bookkeeping.AfterCause
	rolloutBroken bool
}

// Decide takes an operation as far as the snapshot allows.
func Decide(snapshot Snapshot) Result {
	d := &decider{Snapshot: snapshot, op: snapshot.Operation, status: editable(snapshot.Operation.Status)}
	d.restoreSteps()
	s := d.advance()
	if !d.result.Need.None() {
		return Result{Need: d.result.Need}
	}
	if !d.mayAsk() {
		d.result.Asking = nil
	}
	d.summarize(s)
	d.fit()
	d.wakeAt(d.Timers.poll)
	d.result.CanWait = d.Settings.ProgressDelay > 0 && d.onlyProgress()
	r := d.result
	r.Status, r.Calls, r.Timers, r.Soak = *d.status, d.Calls, d.Timers, d.Soak
	if r.Request != nil && len(d.Calls.Accepted) > 0 {
		r.Status = d.op.Status // Between the calls of one step there is nothing worth a write.
	}
	return r
}

// incomplete is what to return after asking for something: Decide discards it.
func incomplete() *state { return &state{} }

// needs reports whether the decision has asked for anything.
func (d *decider) needs() bool { return !d.result.Need.None() }

func (d *decider) emit(reason, message string) {
	d.result.Events = append(d.result.Events, Event{Reason: reason, Message: message})
}

// record adds to the history what has happened at the position, and who asked for it through an action.
func (d *decider) record(kind bookkeeping.RecordKind, asked crd.Action, detail string) {
	_, by := d.op.Asked(asked)
	bookkeeping.AddRecord(d.status, bookkeeping.Record{Time: d.Now, Kind: kind, Step: d.position() + 1, By: text.Line(by, 256), Detail: text.Line(detail, 500)})
}

// editable copies the parts of a cached status that a decision changes in place.
func editable(s crd.Status) *crd.Status {
	s.Conditions = slices.Clone(s.Conditions)
	s.CompletedSteps = slices.Clip(s.CompletedSteps)
	if s.CurrentStep != nil {
		s.CurrentStep = new(*s.CurrentStep)
	}
	return &s
}

// advance runs steps until one has to wait.
func (d *decider) advance() *state {
	if d.status.Phase == "" {
		d.status.Phase = crd.Pending
	}
	if d.status.Phase != crd.Completed {
		d.followSpec()
		d.noteMovesBack()
		if d.BuiltIn {
			d.noteCapability(true)
		}
	}
	if by, ok := d.asked(crd.Gone); ok && bookkeeping.ComponentsMissing.In(d.status) {
		d.confirmGone(by)
	}
	if by, ok := d.asked(crd.Abort); ok {
		d.useToken(crd.Abort)
		return d.abort(by)
	}
	if by, ok := d.asked(crd.Retry); ok {
		d.useToken(crd.Retry)
		d.reopen(by)
		d.followSpec()
	}
	if s := d.withdraw(); d.status.Phase.Finished() {
		return d.afterEnd()
	} else if s != nil {
		return s
	}
	d.voidApproval()
	if verdict := d.status.Condition(crd.ConditionPreflightPassed); verdict.Type != "" && verdict.LastTransitionTime.Before(&d.op.CreationTimestamp) {
		d.voidVerdict() // It is older than the object, so it comes from a backup.
	}
	for {
		if d.status.CurrentStep == nil {
			if s := d.beginStep(); s != nil {
				return s
			}
		}
		if s := d.runStep(); s != nil {
			return s
		}
	}
}

// beginStep makes the next step current, or says why not.
func (d *decider) beginStep() *state {
	if s := d.stepHeld(); s != nil {
		if d.status.Phase.Finished() || d.needs() {
			return s
		}
		d.Timers.poll = time.Time{}
		d.remove(bookkeeping.ReadFailing)
		d.reportPreflight()
		return s
	}
	if s := d.requirePreflight(); s != nil {
		return s
	}
	if d.position() >= len(d.op.Spec.Steps) {
		return d.complete()
	}
	if s := d.slotGate(); s != nil {
		return s
	}
	d.status.Phase = crd.Running
	if d.status.BeginTime == nil {
		d.status.BeginTime = d.stamp()
		d.noteAfter(true)
	}
	d.status.CurrentStep = &crd.StepStatus{Step: d.nextStep(), BeginTime: d.stamp()}
	d.followSpec()
	return nil
}

func (d *decider) finishStep(message string) {
	step := d.status.CurrentStep
	step.Message, step.FirstFailureTime = d.signed(message), nil
	d.forgetStep()
	d.remove(bookkeeping.MoveRequest, bookkeeping.DeletionRequested, bookkeeping.Hook)
	d.endStep()
	d.status.CompletedSteps, d.status.CurrentStep = append(d.status.CompletedSteps, *step), nil
	d.Calls, d.Timers.poll = Calls{}, time.Time{}
}

// forgetStep drops what is stored only for the length of a step.
func (d *decider) forgetStep() {
	d.release()
	if total := bookkeeping.HeldBefore.Get(d.status).Total; total > 0 {
		bookkeeping.HeldBefore.Set(d.status, bookkeeping.TimeHeld{Total: total}, d.Now)
	}
	d.remove(bookkeeping.ReadFailing, bookkeeping.CallFailing, bookkeeping.WorkFailing, bookkeeping.BackendQuiet, bookkeeping.Approval, bookkeeping.WorkDone, bookkeeping.Soaking, bookkeeping.Moved,
		bookkeeping.Interrupted, bookkeeping.AddingNodes)
}

func (d *decider) remove(conditions ...interface{ Remove(*crd.Status) }) {
	for _, c := range conditions {
		c.Remove(d.status)
	}
}

func (d *decider) endStep() {
	step := d.status.CurrentStep
	step.EndTime = d.stamp()
	step.Duration = step.Elapsed(d.Now).String()
}

// achievement says what a completed plan has done.
func achievement(spec *crd.Spec, version string) string {
	switch {
	case spec.MovesBack() && spec.Replace != nil:
		return "moved back to " + spec.Replace.Describe()
	case spec.MovesBack():
		return "moved back to " + version
	case spec.Replace == nil:
		return "upgraded to " + version
	}
	done := "moved the database off " + spec.Replace.Describe()
	if slices.ContainsFunc(spec.Steps, steps.CleansUp) {
		done = "replaced " + spec.Replace.Describe()
	}
	if spec.OnlyReplaces() {
		return done
	}
	return "upgraded to " + version + " and " + done
}

// complete ends the operation, naming whatever the plan left on old nodes.
func (d *decider) complete() *state {
	if !d.have(steps.AllSources) {
		return incomplete()
	}
	version, err := d.op.Spec.TargetVersion, d.observe(steps.AllSources)
	if err == nil {
		version = d.Reading.Claimable(version)
	}
	message := fmt.Sprintf("%s in %s", achievement(&d.op.Spec, version), text.Count(d.position(), "step"))
	if err != nil {
		message += "; could not check for components left on old nodes: " + err.Error()
	} else if left := d.Reading.Leftovers(d.op.Spec.TargetVersion); len(left) > 0 && !d.op.Spec.MovesBack() {
		message += "; left on old nodes: " + text.List(left)
	}
	if bookkeeping.ComponentsMissing.In(d.status) {
		message += "; no longer listed: " + d.describeMissing()
	}
	if items := d.Reading.Afterwards(); len(items) > 0 {
		message += "; the backend leaves in place: " + strings.Join(items, "; ")
	}
	d.forgetComponents()
	d.remove(bookkeeping.InfrastructureMissing)
	return d.end(crd.Completed, state{crd.ReasonCompleted, message})
}

func (d *decider) end(phase crd.Phase, s state) *state {
	if d.status.CurrentStep != nil {
		d.endStep()
	}
	if phase == crd.Failed && s.reason != crd.ReasonAborted {
		d.record(bookkeeping.RecordFailed, "", s.message)
	}
	d.forgetStep()
	d.status.Phase, d.status.EndTime, d.Timers = phase, d.stamp(), Timers{}
	if begin := d.status.BeginTime; begin != nil {
		d.status.ActualDuration = max(d.status.EndTime.Sub(begin.Time), 0).String()
	}
	d.awaitExpiry()
	return &s
}

// afterEnd looks after a finished operation.
func (d *decider) afterEnd() *state {
	if d.status.Phase == crd.Failed {
		if later := d.Queue.successor(d.op); later != nil {
			bookkeeping.Superseded.Add(d.status, NameOf(later), d.Now)
		}
	}
	d.awaitExpiry()
	return d.storedState()
}

func (d *decider) awaitExpiry() {
	if ttl, expires, _ := d.op.Spec.Lifetime(); expires && d.status.EndTime != nil {
		d.result.Expire = d.due(d.status.EndTime.Add(ttl)) && len(d.Waiters) == 0 && !d.Queue.blockedBy(d.decided()) &&
			!bookkeeping.Withdrawing(d.status) && !d.rolloutNeedsIt() && !d.Queue.heldByRollback(d.decided())
	}
}

// storedState is the state of an operation about which nothing new is known.
func (d *decider) storedState() *state {
	if c := d.status.Condition(crd.ConditionProgressing); c.Reason != "" {
		return &state{c.Reason, c.Message}
	}
	// Only a status that kuo did not write has a phase and no conditions.
	return &state{string(d.status.Phase), d.status.Message}
}

// nextStep is the step at the position, as the spec has it; none past the end.
func (d *decider) nextStep() crd.Step {
	if d.position() >= len(d.op.Spec.Steps) {
		return crd.Step{}
	}
	return d.op.Spec.Steps[d.position()]
}

// decided is the operation with its status as decided so far.
func (d *decider) decided() *crd.Operation {
	return &crd.Operation{ObjectMeta: d.op.ObjectMeta, Spec: d.op.Spec, Status: *d.status}
}

// position is the index in the plan of the current step, or else of the next.
func (d *decider) position() int { return len(d.status.CompletedSteps) }

// stamp is the time as it will be stored: in whole seconds.
func (d *decider) stamp() *metav1.Time { return new(bookkeeping.Stamp(d.Now)) }

// due reports whether t has come, and if not, asks to be woken then.
func (d *decider) due(t time.Time) bool {
	d.wakeAt(t)
	return !d.Now.Before(t)
}

func (d *decider) wakeAt(t time.Time) {
	if t.After(d.Now) {
		d.result.Wake = Sooner(d.result.Wake, t)
	}
}

// Sooner returns the earlier of two times, of which zero means never.
func Sooner(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

func clockTime(t time.Time) string { return t.UTC().Format(time.RFC3339) }

// NameOf returns namespace/name.
func NameOf(op *crd.Operation) string { return op.Namespace + "/" + op.Name }
