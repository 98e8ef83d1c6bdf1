package view

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/internal/bookkeeping"
	"github.com/kuo/kuo/internal/text"
)

var actions = []crd.Action{crd.Abort, crd.Retry, crd.Approve, crd.Gone}

// verb completes "a request to".
func verb(a crd.Action) string {
	if a == crd.Gone {
		return "confirm the missing components as gone"
	}
	return string(a)
}

// Request names an action on an operation, as in "cannot abort db/eu".
func (op Operation) Request(a crd.Action) string {
	if a == crd.Gone {
		return "confirm the missing components of " + op.String() + " as gone"
	}
	return string(a) + " " + op.String()
}

// typed is the action as the command line has it.
func typed(a crd.Action) string {
	if a == crd.Gone {
		return "approve --gone"
	}
	return string(a)
}

func ask(a crd.Action) func(Screen, Operation) string {
	words := strings.Fields(typed(a))
	return kuo(words[0], words[1:]...)
}

// ignored has a line for each request whose token the operator did not take.
func (s Screen) ignored(op Operation) (lines []string) {
	for _, a := range actions {
		if !op.ignored(a) {
			continue
		}
		line := fmt.Sprintf("The request to %s was ignored: its token is out of date, or is not this operation's.", verb(a))
		if op.Token(a) == "" {
			lines = append(lines, s.wrap(waiting, "", line+" It does not apply now.")...)
		} else {
			lines = append(append(lines, s.wrap(waiting, "", line+" To ask again:")...), "  "+s.paint(strong, ask(a)(s, op)))
		}
	}
	return lines
}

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
	case a == crd.Gone:
		why = "no component is missing from a backend's listing; " + state
	case a == crd.Retry:
		why = "it has not failed; " + state
	default:
		why = "it is already aborted"
	}
	lines := []string{fmt.Sprintf("cannot %s: %s", op.Request(a), why)}
	for _, other := range slices.Backward(actions) {
		if other != a && op.unreadable == nil && op.Token(other) != "" {
			what := string(other) + " it"
			if other == crd.Gone {
				what = verb(other) + " (" + text.List(op.notListed) + ")"
			}
			lines = append(lines, fmt.Sprintf("  to %s: %s", what, ask(other)(s, op)))
		}
	}
	return errors.New(strings.Join(lines, "\n"))
}

// Acted says what the operator did when asked, and how the operation is now.
func (s Screen) Acted(a crd.Action, asked, now Operation) []string {
	s.Operator = nil // One has just acted, whatever a Lease says.
	var done []string
	switch a {
	case crd.Approve:
		done = s.wrap(plain, "", fmt.Sprintf("Approved %s of %s.", asked.nextStep(), asked))
	case crd.Retry:
		done = s.wrap(plain, "", fmt.Sprintf("Retrying %s from %s.", asked, now.stepAt(len(asked.Status.CompletedSteps))))
	case crd.Abort:
		done = s.wrap(plain, "", fmt.Sprintf("Aborted %s. kuo asks for no more work for it.", asked))
	case crd.Gone:
		done = s.listMissing(fmt.Sprintf("Confirmed for %s that these are gone, so they no longer keep their nodes:", asked), asked)
	}
	return slices.Concat(done, s.wrap(plain, "Now: ", now.message()), s.holding(now), s.missing(now, false), s.next(now))
}

// Recorded says that the operator has yet to act on a request.
func (s Screen) Recorded(a crd.Action, op Operation) []string {
	what := op.Request(a)
	if a == crd.Approve {
		what = "approve " + op.nextStep() + " of " + op.String()
	}
	lines := s.wrap(plain, "", fmt.Sprintf("The request to %s is recorded. The operator has not acted yet, and will when it sees it.", what))
	if a == crd.Gone {
		lines = append(lines, s.missing(op, true)...)
	}
	if step := op.Status.RunningStep(); a == crd.Abort && step != nil {
		outlook := "A backend may still be doing %s, last seen as: %s"
		if bookkeeping.RequestsExpire.In(&op.Status) {
			outlook = "The backend stops %s when the operator acts, or when the operator's request expires. The step was last seen as: %s"
		}
		lines = append(lines, s.wrap(plain, "", fmt.Sprintf(outlook, op.nextStep(), step.Message))...)
	}
	return slices.Concat(lines, s.operatorNotice(op), s.hints(reasons[reasonNotSeen], op))
}

// nextStep names the first step that is not done.
func (op Operation) nextStep() string { return op.stepAt(len(op.Status.CompletedSteps)) }

func (op Operation) stepAt(i int) string {
	plan := op.plan()
	if i >= len(plan) {
		return "the end of the plan"
	}
	return fmt.Sprintf("step %d (%s)", i+1, strings.TrimSpace(stepName(&op.Spec, plan[i].Step)+" "+selection(plan[i].Step)))
}
