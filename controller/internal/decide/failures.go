package decide

import (
	"fmt"
	"hash/crc32"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/internal/bookkeeping"
	"github.com/kuo/kuo/internal/text"
	"github.com/kuo/kuo/steps"
)

const (
	// minBackoff also keeps two calls from storing the same lastAPICallTime,
	// which would give the next two the same key.
	minBackoff = time.Second
	maxBackoff = time.Minute
	// maxRetryAfter keeps a wild Retry-After from parking an upgrade for days.
	maxRetryAfter = time.Hour
)

// retry answers a read or call that was attempted at the given time and failed.
func (d *decider) retry(clock bookkeeping.Flag, attempted time.Time, err error, retryAfter time.Duration) *state {
	clock.Set(d.status, attempted)
	d.dateFailure()
	since := clock.Since(d.status)
	deadline := since.Add(d.retryDuration())
	if !attempted.Before(deadline) {
		return d.giveUp(err.Error())
	}
	next := d.Now.Add(d.backoff(d.Now.Sub(since)))
	if deadline.After(d.Now) {
		next = Sooner(next, deadline)
	}
	d.Timers.poll = later(next, d.notBefore(retryAfter))
	return d.report(crd.ReasonRetrying, fmt.Sprintf("%v; %s", err, d.retryingUntil(clock.Type)))
}

func (d *decider) retryRead(err error) *state {
	return d.retry(bookkeeping.ReadFailing, d.Reading.Began, err, d.Reading.retryAfter())
}

func (d *decider) notBefore(retryAfter time.Duration) time.Time {
	return d.Now.Add(min(retryAfter, maxRetryAfter))
}

// follow watches a request that the backend has accepted, and repeats it if the
// work fails or nothing comes of it.
func (d *decider) follow(p steps.Progress, todo []steps.Call) *state {
	// A step that may not call can still see the work fail.
	asked, settled := d.Now, true
	if last := d.status.CurrentStep.LastAPICallTime; last != nil && len(todo) > 0 {
		asked = last.Time
		settled = !d.Now.Before(asked.Add(max(d.Settings.PollInterval, minBackoff)))
	}
	switch {
	case settled && p.Failure != "":
		d.timeReportedFailure(p)
	case settled && !p.Underway && d.due(bookkeeping.BackendQuiet.Since(d.status).Add(d.Settings.ResendAfter)):
		bookkeeping.WorkFailing.Add(d.status, bookkeeping.WorkFailure{Ignored: true}, d.Now)
	default:
		d.remove(bookkeeping.CallFailing) // There is no call to make any more.
		return d.await(p)
	}
	d.dateFailure()
	since := bookkeeping.WorkFailing.Since(d.status)
	if bookkeeping.Held.In(d.status) && len(todo) > 0 {
		return d.call(p, todo) // The repeat was due when the gate shut.
	}
	if limit := d.retryDuration(); limit == 0 || !asked.Before(since.Add(limit)) {
		return d.giveUp(d.describeTrouble(p))
	}
	if len(todo) > 0 && d.due(asked.Add(d.backoff(asked.Sub(since)))) {
		return d.call(p, todo)
	}
	return d.await(p)
}

// timeReportedFailure gives a different failure a whole retry-duration of its
// own, but only so often: failures that alternate must still end the step.
func (d *decider) timeReportedFailure(p steps.Progress) {
	const maxRestarts = 3
	failure := bookkeeping.WorkFailure{Hash: digest(4, p.Failure), Culprit: p.Culprit}
	if before := bookkeeping.WorkFailing.Get(d.status); before.Hash != "" && before.Hash != failure.Hash && before.Restarts < maxRestarts {
		failure.Restarts = before.Restarts + 1
		d.remove(bookkeeping.WorkFailing)
	}
	bookkeeping.WorkFailing.Add(d.status, failure, d.Now)
}

// noteSigns keeps the time since the backend last showed a sign of the request,
// and stops the clock of failed work that has now succeeded.
func (d *decider) noteSigns(p steps.Progress) {
	// Work can begin and end between two polls, so progress is a sign too.
	sign := p.Underway || p.Failure != "" || bookkeeping.BackendQuiet.In(d.status) && bookkeeping.BackendQuiet.Get(d.status) != len(p.Awaited)
	if sign {
		d.remove(bookkeeping.BackendQuiet)
	}
	if !p.Underway && p.Failure == "" && d.status.CurrentStep.LastAPICallTime != nil {
		bookkeeping.BackendQuiet.Add(d.status, len(p.Awaited), d.Now)
	}
	// A component that is being tried again has not succeeded yet. Were its
	// clock stopped, one that fails every time would be retried for ever.
	if failure := bookkeeping.WorkFailing.Get(d.status); failure.Ignored && sign || !failure.Ignored && !slices.Contains(p.Awaited, failure.Culprit) {
		d.remove(bookkeeping.WorkFailing)
	}
}

func (d *decider) describeTrouble(p steps.Progress) string {
	if p.Failure != "" {
		return p.Failure
	}
	return "the backend accepted the request but shows no sign of it"
}

// dateFailure sets firstFailureTime to the oldest failure that has not passed.
func (d *decider) dateFailure() {
	step := d.status.CurrentStep
	if step == nil {
		return
	}
	step.FirstFailureTime = nil
	if since := Sooner(bookkeeping.ReadFailing.Since(d.status), Sooner(bookkeeping.CallFailing.Since(d.status), bookkeeping.WorkFailing.Since(d.status))); !since.IsZero() {
		step.FirstFailureTime = &metav1.Time{Time: since}
	}
}

func (d *decider) giveUp(cause string) *state {
	reason, message := crd.ReasonStepFailed, "failed: "+cause
	if limit := d.retryDuration(); limit > 0 {
		message = fmt.Sprintf("still failing after %s of retries: %s", text.Duration(limit), cause)
	}
	if d.status.CurrentStep == nil {
		reason, message = crd.ReasonPreflightFailed, "preflight could not read the backends; "+message
	}
	return d.fail(reason, message)
}

// fail also stops a move, for no gate could do so afterwards.
func (d *decider) fail(reason, message string) *state {
	if d.status.CurrentStep != nil && d.beginWithdrawal() {
		defer d.withdraw()
	}
	return d.end(crd.Failed, *d.report(reason, message))
}

func (d *decider) retryingUntil(clock bookkeeping.Type) string {
	return "retrying until " + clockTime(clock.Since(d.status).Add(d.retryDuration()))
}

// retryDuration is that of the current step, or else of the next.
func (d *decider) retryDuration() time.Duration {
	if step := d.status.CurrentStep; step != nil {
		return step.RetryDuration()
	}
	return d.nextStep().RetryDuration()
}

// backoff waits about as long as the failure has lasted, which doubles the gaps
// with no count to store. The jitter is a hash, so that decisions stay pure.
func (d *decider) backoff(lasted time.Duration) time.Duration {
	gap := min(max(lasted, minBackoff), maxBackoff)
	jitter := crc32.ChecksumIEEE(fmt.Append(nil, d.op.UID, lasted))
	return gap + gap/4*time.Duration(jitter%256)/256
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
