package view

import (
	"fmt"

	"github.com/kuo/kuo/internal/bookkeeping"
	"github.com/kuo/kuo/internal/text"
	"github.com/kuo/kuo/steps"
)

// Pause says what comes of spec.paused, which has just been changed or else
// already had its value.
func (s Screen) Pause(op Operation, changed bool) []string {
	advice, command := "To follow it:", watch
	if op.Spec.Paused {
		advice, command = "To go on:", kuo("resume")
	} else if op.pausedByRollout() {
		advice, command = "To let every member go on:", onRollout("resume")
	}
	if op.Status.Phase.Finished() {
		advice, command = "To see how it ended:", kuo("status")
	}
	lines := s.wrap(plain, "", fmt.Sprintf("%s is %s. %s", op, pauseState(op.Spec.Paused, changed), s.outlook(op)))
	lines = append(lines, s.wrap(plain, "Reason: ", op.Spec.PauseReason)...)
	return append(append(lines, s.operatorNotice(op)...), "Next: "+advice, "  "+s.paint(strong, command(s, op)))
}

func pauseState(paused, changed bool) string {
	switch {
	case paused && changed:
		return "paused"
	case paused:
		return "already paused"
	case changed:
		return "resumed"
	}
	return "not paused"
}

// pauseReason is the heading's row for why something is paused, if anyone said.
func pauseReason(paused bool, reason string) [][]string {
	if reason = text.Line(reason, maxMessage); !paused || reason == "" {
		return nil
	}
	return [][]string{{"Paused", reason}}
}

func (s Screen) outlook(op Operation) string {
	step, number := op.Status.RunningStep(), len(op.Status.CompletedSteps)+1
	start, _ := op.Spec.Start() // Preflight reports a bad value.
	switch {
	case op.Status.Phase.Finished():
		return "It has ended, so nothing runs either way."
	case op.pausedByRollout():
		return "Its rollout is, and holds it."
	case op.Spec.Paused && op.held():
		return fmt.Sprintf("Step %d (%s) stays held: kuo sends no new request.", number, stepName(&op.Spec, step.Step))
	case op.Spec.Paused && step != nil && op.stopsBetweenPods():
		return fmt.Sprintf("Step %d (%s) stops after the pod in motion.", number, stepName(&op.Spec, step.Step))
	case op.Spec.Paused && step != nil && bookkeeping.RequestsExpire.In(&op.Status):
		return fmt.Sprintf("Step %d (%s) stops before its next change; only a change that the cloud has already accepted goes on.", number, stepName(&op.Spec, step.Step))
	case op.Spec.Paused && step != nil:
		return fmt.Sprintf("Step %d (%s) keeps running as far as a backend has accepted it; kuo sends no new request.", number, stepName(&op.Spec, step.Step))
	case op.Spec.Paused:
		return "No step will begin."
	case step != nil && !op.held():
		return fmt.Sprintf("Step %d (%s) is running, and the rest will follow.", number, stepName(&op.Spec, step.Step))
	case start.After(s.Now) && op.Status.BeginTime == nil:
		return "It starts at " + s.moment(start) + "."
	case start.After(s.Now):
		return "It goes on at " + s.moment(start) + "."
	case step != nil:
		return fmt.Sprintf("Step %d (%s) goes on now, unless something else holds it.", number, stepName(&op.Spec, step.Step))
	}
	return "The next step begins now, unless something else holds it."
}

// stopsBetweenPods reports whether the running step is a move that kuo can stop.
func (op Operation) stopsBetweenPods() bool {
	step := op.Status.RunningStep()
	return step != nil && (bookkeeping.MoveRequest.In(&op.Status) || bookkeeping.RequestsExpire.In(&op.Status) && steps.MovesComponents(step.Step))
}
