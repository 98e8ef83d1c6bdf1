package decide

import (
	"fmt"
	"time"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/internal/bookkeeping"
	"github.com/kuo/kuo/internal/gate"
	"github.com/kuo/kuo/internal/text"
)

// checks has the test of each gate in gate.Table. It returns nil for "go", or
// else why to wait, having asked to be woken if time alone can open the gate.
var checks = map[string]func(*decider) *state{
	crd.ReasonStartDeadlineExceeded: (*decider).deadlineGate,
	crd.ReasonPaused:                (*decider).pauseGate,
	crd.ReasonFrozen:                (*decider).freezeGate,
	crd.ReasonWaitingForRollout:     (*decider).rolloutGate,
	crd.ReasonScheduled:             (*decider).scheduleGate,
	crd.ReasonWaitingForOperation:   (*decider).afterGate,
	crd.ReasonAwaitingApproval:      (*decider).approvalGate,
	crd.ReasonOutsideWindow:         (*decider).windowGate,
	crd.ReasonBlockedByFailure:      (*decider).failureGate,
	crd.ReasonBlockedByRollback:     (*decider).rollbackGate,
	crd.ReasonDataPlaneBusy:         (*decider).dataPlaneGate,
	crd.ReasonUnhealthy:             (*decider).healthGate,
	crd.ReasonFleetBusy:             (*decider).slotGate,
}

func (d *decider) firstShut(applies func(gate.Gate) bool) *state {
	for _, g := range gate.Table {
		if applies(g) {
			if s := checks[g.Reason](d); s != nil {
				return s
			}
		}
	}
	return nil
}

// requestGate asks the gates that can shut after a step has begun, and need no reading.
func (d *decider) requestGate() *state {
	return d.firstShut(func(g gate.Gate) bool { return g.BeforeRequest })
}

// stepHeld returns why the next step may not begin, or nil.
func (d *decider) stepHeld() *state {
	if d.status.Phase == crd.Running && d.position() >= len(d.op.Spec.Steps) {
		return nil // No step is left to hold.
	}
	return d.firstShut(func(g gate.Gate) bool { return g.BeforeStep })
}

// requestHeld returns why the current step may not make a request, or nil.
func (d *decider) requestHeld() *state {
	if s := d.requestGate(); s != nil {
		return s
	}
	if s := d.verdictGate(); s != nil {
		return s
	}
	return d.unhealthy()
}

func (d *decider) unhealthy() *state {
	if err := d.health(d.status.CurrentStep.HealthQuery()).Err; err != nil {
		return &state{crd.ReasonUnhealthy, d.describeStep() + ": not calling until the health-query holds: " + err.Error()}
	}
	return nil
}

// deadlineGate is the one gate that, once shut, ends the operation. A person's
// retry is a decision to start all the same.
func (d *decider) deadlineGate() *state {
	start, err := d.op.Spec.Start()
	deadline, _ := d.op.Spec.Deadline() // Preflight reports a bad value.
	if err != nil || deadline == 0 || d.status.BeginTime != nil || bookkeeping.Retried.In(d.status) || !d.due(start.Add(deadline)) {
		return nil
	}
	message := "not started by " + clockTime(start.Add(deadline)) + ", and nothing was called"
	if last := d.status.Condition(crd.ConditionProgressing); last.Reason != "" && last.Reason != crd.ReasonScheduled {
		message += "; it was held by " + last.Reason + ": " + last.Message
	}
	return d.end(crd.Failed, state{crd.ReasonStartDeadlineExceeded, message})
}

func (d *decider) pauseGate() *state {
	if d.op.Spec.Paused {
		return &state{crd.ReasonPaused, fmt.Sprintf("paused before %s%s; set spec.paused to false to go on", d.describeStep(), because(d.op.Spec.PauseReason))}
	}
	if r := d.rollout(); r != nil && r.Spec.Paused {
		return &state{crd.ReasonPaused, fmt.Sprintf("rollout %s is paused%s; %s waits until it is resumed", r.Name, because(r.Spec.PauseReason), d.describeStep())}
	}
	return nil
}

func because(reason string) string {
	if reason = text.Line(reason, 1024); reason == "" {
		return ""
	}
	return " (" + reason + ")"
}

func (d *decider) freezeGate() *state {
	check := func(freezes []crd.Freeze, whose string) *state {
		frozen, next, err := frozenAt(freezes, d.Now)
		if err != nil {
			return &state{crd.ReasonInvalidSpec, "holding until the spec is fixed: " + whose + err.Error()}
		}
		if d.wakeAt(next); frozen != "" {
			return &state{crd.ReasonFrozen, d.describeStep() + " waits: " + whose + frozen}
		}
		return nil
	}
	if s, r := check(d.op.Spec.Freezes, ""), d.rollout(); s != nil || r == nil {
		return s
	}
	return check(d.Rollout.Spec.Freezes, "rollout "+d.Rollout.Name+": ")
}

// frozenAt describes the freeze that holds now and ends last, if any, and returns when one next begins or ends.
func frozenAt(freezes []crd.Freeze, now time.Time) (frozen string, next time.Time, _ error) {
	var end time.Time
	for i, f := range freezes {
		switch from, until, err := f.Times(); {
		case err != nil:
			return "", next, fmt.Errorf("spec.freezes[%d].%w", i, err)
		case from.After(now):
			next = Sooner(next, from)
		case until.After(later(now, end)):
			end, frozen = until, "frozen until "+clockTime(until)+because(f.Reason)
		}
	}
	return frozen, Sooner(next, end), nil
}

func (d *decider) scheduleGate() *state {
	start, err := d.op.Spec.Start()
	if err != nil {
		return &state{crd.ReasonInvalidSpec, "spec.schedule: " + err.Error()}
	}
	if d.due(start) {
		return nil
	}
	if d.status.BeginTime != nil {
		return &state{crd.ReasonScheduled, d.describeStep() + " waits for spec.schedule, which is " + clockTime(start)}
	}
	return &state{crd.ReasonScheduled, "starts at " + clockTime(start)}
}

func (d *decider) windowGate() *state {
	if d.op.Spec.Window == nil {
		return nil
	}
	opens, err := d.op.Spec.Window.Opens(d.Now)
	if err != nil && d.status.CurrentStep != nil {
		return &state{crd.ReasonInvalidSpec, "holding until the spec is fixed: spec.window." + err.Error()}
	}
	if err != nil || d.due(opens) {
		return nil // Preflight lets no step begin with a window that cannot be read.
	}
	return &state{crd.ReasonOutsideWindow, d.describeStep() + " waits for the window, which opens at " + clockTime(opens)}
}

const restoreTime = 5 * time.Minute

func (d *decider) failureGate() *state {
	failed := d.Queue.blocker(d.decided())
	if d.status.Phase == crd.Running {
		return nil
	}
	if failed == nil {
		return d.awaitRestore(crd.ReasonBlockedByFailure)
	}
	d.waitingFor = failed
	return &state{crd.ReasonBlockedByFailure, fmt.Sprintf(
		"%s failed on this data plane while this operation was queued; retry, abort or delete that one", NameOf(failed))}
}

// rollbackGate holds an operation that was planned for an upgrade which has since been undone.
func (d *decider) rollbackGate() *state {
	if d.status.Phase == crd.Running {
		return nil
	}
	op := d.decided()
	rollback := d.Queue.first(func(e *Entry) bool { return e.rolledBackAfter(op) })
	if rollback == nil {
		return d.awaitRestore(crd.ReasonBlockedByRollback)
	}
	d.waitingFor = rollback
	return &state{crd.ReasonBlockedByRollback, fmt.Sprintf(
		"%s began to roll this data plane back while this operation was queued; abort this operation, and retry it if it should still run", NameOf(rollback))}
}

// awaitRestore keeps a restored operation waiting for a while. A restore brings objects
// back one by one, so the operation that held it may be yet to come.
func (d *decider) awaitRestore(reason string) *state {
	if d.status.Reason() == reason && restored(d.op) && !d.due(d.op.CreationTimestamp.Add(restoreTime)) {
		return d.storedState()
	}
	return nil
}

func (d *decider) dataPlaneGate() *state {
	holder := d.Queue.holder(d.decided())
	if holder == nil {
		return nil
	}
	d.waitingFor = holder
	return &state{crd.ReasonDataPlaneBusy, fmt.Sprintf("waiting for %s, which has this data plane", NameOf(holder))}
}

// slotGate is for --max-running. An operation that cannot read its backends needs none until it can: beginStep asks again.
// A move back needs none at all: the operation that it undoes has just given its slot to another.
func (d *decider) slotGate() *state {
	if d.Settings.MaxRunning == 0 || d.status.Phase == crd.Running || bookkeeping.ReadFailing.In(d.status) || d.op.Spec.MovesBack() {
		return nil
	}
	if d.result.Need.Slot = d.Slot == nil; d.Slot != nil && *d.Slot {
		return nil
	}
	// A slot that comes free wakes the next in the queue. Should that one be unable
	// to take it, the others find it by looking.
	d.wakeAt(d.Now.Add(time.Minute))
	return &state{crd.ReasonFleetBusy, fmt.Sprintf("waiting for a slot: --max-running allows %s at once", text.Count(d.Settings.MaxRunning, "operation"))}
}

// describeStep names the current step, or else the next.
func (d *decider) describeStep() string {
	step := d.status.CurrentStep
	if step == nil && len(d.status.PendingSteps) > 0 {
		step = &d.status.PendingSteps[0]
	}
	if step == nil {
		return "the end of the plan"
	}
	return DescribeStep(&d.op.Spec, d.status, d.position(), step)
}

// DescribeStep names a step by its position in the plan.
func DescribeStep(spec *crd.Spec, s *crd.Status, position int, step *crd.StepStatus) string {
	total := len(s.CompletedSteps) + len(s.PendingSteps)
	if s.CurrentStep != nil {
		total++
	}
	if spec.OnlyReplaces() { // The step changes no version.
		return fmt.Sprintf("step %d of %d (%s)", position+1, total, step.Target)
	}
	return fmt.Sprintf("step %d of %d (%s %s)", position+1, total, step.Target, step.Version)
}
