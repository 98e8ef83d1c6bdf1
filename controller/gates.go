package controller

import (
	"fmt"

	"github.com/kuo/kuo/crd"
)

// A gate stands before the beginning of a step. It returns nil for "go", or
// else why to wait, having asked to be woken if time alone can open it.
type gate func(*decider) *state

// gates are asked in order, and the first that is shut gives the reason. The
// waits that the user chose come first, so that they raise no alert.
var gates = []gate{
	(*decider).pauseGate,
	(*decider).scheduleGate,
	(*decider).approvalGate,
	(*decider).failureGate,
	(*decider).dataPlaneGate,
}

// held returns why the next step may not begin, or nil.
func (d *decider) held() *state {
	if d.status.Phase == crd.Running && d.position() >= len(d.op.Spec.Steps) {
		return nil // No step is left to hold.
	}
	for _, g := range gates {
		if s := g(d); s != nil {
			return s
		}
	}
	return nil
}

func (d *decider) pauseGate() *state {
	if !d.op.Spec.Paused {
		return nil
	}
	return &state{crd.ReasonPaused, fmt.Sprintf("paused before %s; set spec.paused to false to go on", d.describeStep())}
}

func (d *decider) scheduleGate() *state {
	if d.status.BeginTime != nil {
		return nil
	}
	start, err := d.op.Spec.Start()
	if err != nil {
		return &state{crd.ReasonInvalidSpec, "spec.schedule: " + err.Error()}
	}
	if d.due(start) {
		return nil
	}
	return &state{crd.ReasonScheduled, "starts at " + clockTime(start)}
}

func (d *decider) failureGate() *state {
	failed := d.line.blocker(d.decided())
	if failed == nil || d.status.Phase == crd.Running {
		return nil
	}
	return &state{crd.ReasonBlockedByFailure, fmt.Sprintf(
		"%s failed on this data plane while this operation was queued; retry, abort or delete that one", nameOf(failed))}
}

func (d *decider) dataPlaneGate() *state {
	holder := d.line.holder(d.decided())
	if holder == nil {
		return nil
	}
	return &state{crd.ReasonDataPlaneBusy, fmt.Sprintf("waiting for %s, which has this data plane", nameOf(holder))}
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
	return describeStep(&d.status, d.position(), step)
}

func describeStep(s *crd.Status, position int, step *crd.StepStatus) string {
	total := len(s.CompletedSteps) + len(s.PendingSteps)
	if s.CurrentStep != nil {
		total++
	}
	return fmt.Sprintf("step %d of %d (%s %s)", position+1, total, step.Target, step.Version)
}
