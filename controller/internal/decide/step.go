package decide

import (
	"crypto/sha256"
	"encoding/hex"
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

// runStep observes the current step and decides whether to call. It returns
// nil when the step has finished.
func (d *decider) runStep() *state {
	step := d.status.CurrentStep
	if d.Calls.Fault.Err != nil {
		return d.retry(bookkeeping.CallFailing, d.Calls.Began, d.Calls.Fault.Err, d.Calls.Fault.RetryAfter)
	}
	if d.Calls.JobCreated {
		return d.awaitJob()
	}
	if s := d.dataPlaneGate(); s != nil {
		d.Timers.poll = time.Time{}
		return s
	}
	if abridged(step.Step) {
		return &state{crd.ReasonInvalidSpec, "holding until the spec is fixed: " + strings.Join(d.rewrites(), "; ")}
	}
	shut, expiredBefore := d.requestGate(), d.requestsExpire()
	if s := d.interrupt(shut); s != nil {
		return s
	}
	if !d.due(d.Timers.poll) {
		d.result.Asking = d.Asking
		return d.storedState()
	}
	if d.Calls.Unasked != nil {
		d.result.Need.Ask = d.Calls.Unasked
		return incomplete()
	}
	if s := d.runHook(crd.OptionBeforeJob); s != nil {
		return s
	}
	if step.LastAPICallTime == nil && !d.Calls.Complete && shut == nil {
		_ = d.health(step.HealthQuery()) // call needs the answer; asking now keeps the guard's replies fresh.
	}
	if d.reportPreflight(); !d.have(d.sourcesOfStep()) {
		return incomplete()
	}
	p, err := d.progress()
	todo := slices.DeleteFunc(slices.Clone(p.Calls), func(c steps.Call) bool { return slices.Contains(d.Calls.Accepted, c.Version) })
	justCalled := d.Calls.Complete || len(d.Calls.Accepted) > 0 && len(todo) == 0 && err == nil && !p.Blocked &&
		!bookkeeping.InfrastructureMissing.In(d.status)
	if justCalled {
		step.LastAPICallTime = d.stamp()
		d.remove(bookkeeping.CallFailing, bookkeeping.BackendQuiet)
	}
	if err != nil {
		return d.readFailed(err, shut)
	}
	d.remove(bookkeeping.ReadFailing)
	if d.requestsExpire() && !expiredBefore {
		// The capability has just been learned, so the gates have yet to be applied to the accepted work.
		d.result.Again, d.Timers.poll = true, time.Time{}
		return d.report(crd.ReasonStepRunning, p.Message)
	}
	if p.Total > 0 {
		bookkeeping.Moved.Set(d.status, bookkeeping.Count{Done: p.Total - len(p.Awaited), Total: p.Total}, d.Now)
	}
	if omitted := d.unconfirmedOmission(p); omitted != "" {
		d.remove(bookkeeping.Soaking)
		return d.poll(crd.ReasonStepRunning, "looking again, for a backend no longer lists "+omitted)
	}
	if p.Done() {
		if s := d.runHook(crd.OptionAfterJob); s != nil {
			return s
		}
		d.release()
		s := d.soak(p)
		if s == nil {
			d.finishStep(p.Message)
		}
		return s
	}
	wasDone := bookkeeping.WorkDone.In(d.status)
	if d.remove(bookkeeping.WorkDone, bookkeeping.Soaking); wasDone && d.requestsExpire() {
		// No gate stops work that is done, so the gates have yet to be applied to what has come undone.
		d.result.Again, d.Timers.poll = true, time.Time{}
		return d.report(crd.ReasonStepRunning, p.Message)
	}
	d.noteEndOfUpgrade(p)
	d.noteSigns(p)
	if d.requestsExpire() && !p.Blocked {
		// Accepted work goes on only while kuo asks for it, which a void verdict forbids.
		if s := d.verdictGate(); s != nil {
			return d.hold(s)
		}
	}
	d.result.Asking = d.workOf(p)
	switch {
	case p.Blocked:
		d.release()
		d.remove(bookkeeping.CallFailing, bookkeeping.WorkFailing, bookkeeping.BackendQuiet)
		return d.poll(crd.ReasonCleanupBlocked, p.Message)
	case len(p.WaitingForUser) > 0 && p.Failure == "" && p.Underway && (step.LastAPICallTime != nil || len(todo) == 0):
		return d.waitForUser(p)
	case justCalled:
		// Whatever the backend shows may still be from before the call.
		return d.await(p)
	case len(todo) > 0 && (step.LastAPICallTime == nil || len(d.Calls.Accepted) > 0):
		return d.call(p, todo)
	}
	return d.follow(p, todo)
}

// noteEndOfUpgrade lets a step that has upgraded the infrastructure make AddNodes as a first call.
// Otherwise kuo would wait for a sign of a request that it has never made.
func (d *decider) noteEndOfUpgrade(p steps.Progress) {
	step := d.status.CurrentStep
	if len(p.Calls) == 0 || p.Calls[0].Name != steps.AddNodes || step.NodesOnly() || bookkeeping.AddingNodes.In(d.status) {
		return
	}
	bookkeeping.AddingNodes.Set(d.status, d.Now)
	step.LastAPICallTime = nil
	d.remove(bookkeeping.CallFailing, bookkeeping.WorkFailing, bookkeeping.BackendQuiet)
}

// readFailed starts no failure's clock while a gate holds the step's request.
func (d *decider) readFailed(err error, shut *state) *state {
	unasked := d.status.CurrentStep.LastAPICallTime == nil && !bookkeeping.WorkDone.In(d.status)
	if unasked || bookkeeping.Held.In(d.status) {
		if shut == nil {
			shut = d.unhealthy()
		}
		if shut != nil {
			d.hold(shut)
			d.Timers.poll = later(d.Timers.poll, d.notBefore(d.Reading.retryAfter()))
			return shut
		}
	}
	d.release()
	return d.soakUnread(d.retryRead(err))
}

// unconfirmedOmission names what one reply has left out, if the step would act on that.
func (d *decider) unconfirmedOmission(p steps.Progress) string {
	deletes := len(p.Calls) > 0 && p.Calls[0].Deletes()
	switch readsInfra := steps.Reads(d.status.CurrentStep.Step)&steps.DPMGR != 0; {
	case readsInfra && (p.Done() || deletes):
		return bookkeeping.InfrastructureMissing.Get(d.status)
	case p.Done() && !bookkeeping.WorkDone.In(d.status) && !d.lasted(bookkeeping.ComponentsMissing.Type):
		return text.List(p.Missing)
	}
	return ""
}

func (d *decider) progress() (steps.Progress, error) {
	step := d.status.CurrentStep.Step
	if err := d.observe(steps.Reads(step)); err != nil {
		return steps.Progress{}, err
	}
	return steps.Judge(step, &d.Reading.Observation)
}

// call asks for the first of the calls, unless a gate is shut. Every request of
// a step comes through here, be it the first or a repeat.
func (d *decider) call(p steps.Progress, todo []steps.Call) *state {
	if s := d.requestHeld(); s != nil {
		return d.hold(s)
	}
	d.release()
	d.recordRequest(&todo[0], p)
	if stored := &d.op.Status; todo[0].Deletes() && (stored.CurrentStep == nil || len(stored.CompletedSteps) < d.position()) {
		// The replies at hand were gathered piecemeal, for what came before.
		// The guard gets its own, all read at once, when the step is on record.
		d.result.Again = true
	} else {
		d.result.Request = &Request{Call: todo[0], Key: d.idempotencyKey(todo[0]), Last: len(todo) == 1, Work: d.workOf(p)}
	}
	s := d.storedState() // A call that has been failing still is, until it is accepted.
	if !bookkeeping.CallFailing.In(d.status) {
		s = d.await(p)
	}
	d.Timers.poll = time.Time{}
	return s
}

// idempotencyKey depends on stored state alone, so a call that is repeated
// after a crash has the same key, and one that is repeated on purpose, after
// lastAPICallTime was stored, has a new one.
func (d *decider) idempotencyKey(call steps.Call) string {
	step := d.status.CurrentStep
	var retries any = "" // Zero is left out, which keeps existing keys as they are.
	if n := bookkeeping.Retried.Get(d.status); n > 0 {
		retries = n
	}
	if n := bookkeeping.MoveRequest.Get(d.status).Withdrawals; n > 0 {
		retries = fmt.Sprint(retries, "/", n)
	}
	if n := bookkeeping.Interrupted.Get(d.status); n > 0 {
		retries = fmt.Sprint(retries, "+", n)
	}
	if call.Name == steps.AddNodes { // The step may have asked for an upgrade to the same version.
		retries = fmt.Sprint(retries, " ", call.Name)
	}
	return digest(16, d.op.UID, retries, d.position(), unix(step.BeginTime), unix(step.LastAPICallTime), call.Version)
}

func digest(size int, parts ...any) string {
	sum := sha256.Sum256(fmt.Appendln(nil, parts...))
	return hex.EncodeToString(sum[:size])
}

func unix(t *metav1.Time) int64 {
	if t == nil {
		return 0
	}
	return t.Unix()
}

// await waits for the backend to do what it was asked.
func (d *decider) await(p steps.Progress) *state {
	d.release()
	if bookkeeping.WorkFailing.In(d.status) && (p.Failure != "" || !p.Underway) {
		return d.poll(crd.ReasonRetrying, fmt.Sprintf("%s; %s; %s", d.describeTrouble(p), d.retryingUntil(bookkeeping.WorkFailing.Type), p.Message))
	}
	return d.poll(crd.ReasonStepRunning, p.Message)
}

func (d *decider) poll(reason, message string) *state {
	d.Timers.poll = d.Now.Add(d.Settings.PollInterval)
	return d.report(reason, message)
}

// report puts a message on the current step, if any, and on the operation.
func (d *decider) report(reason, message string) *state {
	if step := d.status.CurrentStep; step != nil {
		step.Message = d.signed(message)
		message = d.describeStep() + ": " + step.Message
	}
	return &state{reason, message}
}
