package view

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kuo/kuo/crd"
)

var actions = []crd.Action{crd.Abort, crd.Retry, crd.Approve}

// Ended reports whether the operation has finished, with no retry on its way.
func (op Operation) Ended() bool { return op.Status.Phase.Finished() && !op.Requested(crd.Retry) }

// Refusal says why the action does not apply, and what does. It is nil if it applies.
func (s Screen) Refusal(a crd.Action, op Operation) error {
	state := fmt.Sprintf("it is %s (%s)", op.phase(), op.reason())
	var why string
	switch {
	case op.unreadable != nil:
		why = op.message()
	case op.Status.Phase == crd.Completed:
		why = "it has completed"
	case a == crd.Approve && op.Status.ObservedGeneration < op.Generation && !op.Status.Phase.Finished():
		why = "the operator has not seen its latest spec, so it is not known which step waits; try again in a moment"
	case op.Token(a) != "":
		return nil
	case a == crd.Approve:
		why = "no step waits for approval; " + state
	case a == crd.Retry:
		why = "it has not failed; " + state
	default:
		why = "it is already aborted"
	}
	lines := []string{fmt.Sprintf("cannot %s %s: %s", a, op, why)}
	for _, other := range slices.Backward(actions) {
		if other != a && op.unreadable == nil && op.Token(other) != "" {
			lines = append(lines, fmt.Sprintf("  to %s it: %s", other, kuo(string(other))(s, op)))
		}
	}
	return errors.New(strings.Join(lines, "\n"))
}

// Acted says what the operator did when asked, and how the operation is now.
func (s Screen) Acted(a crd.Action, asked, now Operation) []string {
	var done string
	switch a {
	case crd.Approve:
		done = fmt.Sprintf("Approved %s of %s.", asked.nextStep(), asked)
	case crd.Retry:
		done = fmt.Sprintf("Retrying %s from %s.", asked, now.stepAt(len(asked.Status.CompletedSteps)))
	case crd.Abort:
		done = fmt.Sprintf("Aborted %s. kuo makes no more calls for it.", asked)
	}
	return slices.Concat(s.wrap(plain, "", done), s.wrap(plain, "Now: ", now.message()), s.next(now))
}

// Recorded says that the operator has yet to act on a request.
func (s Screen) Recorded(a crd.Action, op Operation) []string {
	what := op.String()
	if a == crd.Approve {
		what = op.nextStep() + " of " + what
	}
	lines := s.wrap(plain, "", fmt.Sprintf("The request to %s %s is recorded. The operator has not acted yet, and will when it sees it.", a, what))
	if step := op.Status.RunningStep(); a == crd.Abort && step != nil {
		lines = append(lines, s.wrap(plain, "", fmt.Sprintf("A backend may still be doing %s, last seen as: %s", op.nextStep(), step.Message))...)
	}
	return append(lines, s.hints(reasons[reasonNotSeen], op)...)
}

// nextStep names the first step that is not done.
func (op Operation) nextStep() string { return op.stepAt(len(op.Status.CompletedSteps)) }

func (op Operation) stepAt(i int) string {
	plan := op.plan()
	if i >= len(plan) {
		return "the end of the plan"
	}
	return fmt.Sprintf("step %d (%s)", i+1, strings.TrimSpace(stepName(plan[i].Step)+" "+selection(plan[i].Step)))
}
