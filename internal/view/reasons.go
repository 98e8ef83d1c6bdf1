package view

import (
	"slices"
	"strings"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/internal/bookkeeping"
	"github.com/kuo/kuo/internal/plan"
)

// Reasons that the operator cannot give for itself.
const (
	reasonNotSeen    = "NotSeen"
	reasonUnreadable = "Unreadable"
)

// guidance is what a reason means to the person on call.
type guidance struct {
	tone  tone
	hints []hint
}

// A hint is something to type, and why.
type hint struct {
	advice  string
	command func(Screen, Operation) string
}

func advise(t tone, advice string, command func(Screen, Operation) string) guidance {
	return guidance{tone: t}.and(advice, command)
}

func (g guidance) and(advice string, command func(Screen, Operation) string) guidance {
	return guidance{g.tone, append(g.hints, hint{advice, command})}
}

const (
	giveUp        = "Or give up, which ends the alert:"
	checkOperator = "If this lasts, check that the operator runs, and watches this namespace:"
	findOperator  = "Find out why the operator is not running; it resumes where it stopped:"
)

// reasons is all that this package knows about each reason.
var reasons = map[string]guidance{
	crd.ReasonScheduled:        advise(waiting, "Nothing to do. To keep it from starting:", kuo("pause")),
	crd.ReasonPaused:           advise(waiting, "To go on:", kuo("resume")),
	crd.ReasonDataPlaneBusy:    advise(waiting, "Look at the operation ahead:", statusOfOther),
	crd.ReasonBlockedByFailure: advise(trouble, "Deal with the operation that failed:", statusOfOther),
	crd.ReasonInvalidSpec:      advise(trouble, "Fix the spec:", kubectl("edit")),
	crd.ReasonStepRunning:      advise(busy, "To follow it:", watch),
	crd.ReasonRetrying:         advise(trouble, "Fix what the message names; kuo retries by itself. To follow it:", watch),
	crd.ReasonCompleted:        {tone: good},
	reasonNotSeen:              advise(waiting, checkOperator, operatorPods),
	reasonUnreadable:           advise(trouble, "Find the field that the message names:", kubectl("get", "-o", "yaml")),

	crd.ReasonWaitingForOperation: advise(waiting, "Look at the operation ahead:", statusOfOther),
	crd.ReasonWaitingForRollout:   advise(waiting, "Look at the rollout:", onRollout("status")),
	crd.ReasonFrozen:              advise(waiting, "Nothing to do. To go on sooner, change spec.freezes:", kubectl("edit")),
	crd.ReasonOutsideWindow:       advise(waiting, "Nothing to do. To go on sooner, change spec.window:", kubectl("edit")),
	crd.ReasonFleetBusy:           advise(waiting, "Nothing to do. To see which operations are running:", statusOfAll),
	crd.ReasonSoaking:             advise(busy, "To follow it:", watch),
	crd.ReasonUnhealthy: advise(trouble, "Try the health query in Prometheus, and fix what it shows; kuo then goes on by itself. To follow it:", watch).
		and("If the query itself is wrong, abort:", kuo("abort")).
		and("correct it:", kubectl("edit")).
		and("and retry:", kuo("retry")),
	crd.ReasonBlockedByRollback: advise(trouble, "This operation was planned before the data plane was rolled back. Look at the rollback:", statusOfOther).
		and("Give this operation up, which ends the alert:", kuo("abort")).
		and("Then, only if it should still run:", kuo("retry")),
	crd.ReasonStartDeadlineExceeded: advise(trouble, "To start it after all, with no deadline:", kuo("retry")).
		and(giveUp, kuo("abort")),

	crd.ReasonWaitingForUser:   advise(waiting, "Do what is listed, with your own tools; kuo sees each item done, and goes on by itself. To follow it:", watch),
	crd.ReasonWithdrawing:      advise(waiting, "If this lasts, fix what keeps the backend from answering; kuo retries by itself. To follow it:", watch),
	crd.ReasonAwaitingApproval: advise(waiting, "To let the step begin:", kuo("approve")),
	crd.ReasonAborted:          advise(waiting, "Nothing to do. To go on from where it stopped:", kuo("retry")),
	crd.ReasonCleanupBlocked: advise(trouble, "Fix what the message names; the cleanup then goes on by itself. To follow it:", watch).
		and("If the plan lacks a step for what blocks the cleanup, abort:", kuo("abort")).
		and("add that step before the cleanup:", kubectl("edit")).
		and("and retry:", kuo("retry")),
	crd.ReasonPreflightFailed: advise(trouble, "Fix the problems, in the data plane or in the spec:", kubectl("edit")).
		and("Then try again:", kuo("retry")).
		and(giveUp, kuo("abort")),
	crd.ReasonStepFailed: advise(trouble, "Fix the cause, then resume at the failed step:", kuo("retry")).
		and(giveUp, kuo("abort")),
}

// An afterCause is why a wait for spec.after needs a person.
type afterCause struct {
	word string
	guidance
}

var afterCauses = map[bookkeeping.AfterCause]afterCause{
	bookkeeping.AfterMissing: {"after is missing", advise(trouble, "The operation ahead does not exist. Create it, or correct spec.after:", kubectl("edit"))},
	bookkeeping.AfterCycle:   {"after is a cycle", advise(trouble, "The operations wait for each other. Take a name out of spec.after, here or in another of them:", kubectl("edit"))},
	bookkeeping.AfterSuperseded: {"after was superseded", advise(trouble, "The operation ahead failed, and a later one has since started on its data plane. Look at it:", statusOfOther).
		and("Then name the later one in spec.after, or take the name out:", kubectl("edit"))},
	bookkeeping.AfterAborted: {"after was aborted", advise(trouble, "The operation ahead was aborted, and this one waits until that is retried and completes. Look at it:", statusOfOther).
		and("To go on without it, take its name out of spec.after:", kubectl("edit")).
		and("Or give up this one too, which ends the alert:", kuo("abort"))},
}

// afterCause claims none for a status that gives none that it knows.
func (op Operation) afterCause() afterCause {
	if cause, known := afterCauses[bookkeeping.AfterBroken.Get(&op.Status)]; known {
		return cause
	}
	return afterCause{"after needs a person", advise(trouble, "This wait will not end by itself. Fix what the message names, or correct spec.after:", kubectl("edit"))}
}

// guidance is what to do, with the offer to confirm missing components if that applies.
func (s Screen) guidance(op Operation) guidance {
	g := s.mostPressing(op)
	if op.Token(crd.Gone) != "" && !op.Requested(crd.Gone) {
		confirm := hint{"Find out why the components are no longer listed. Only if they were really deleted, confirm that, which lets kuo delete their nodes:", ask(crd.Gone)}
		if op.reason() == crd.ReasonCleanupBlocked && !s.noOperator(op) {
			g.hints = slices.Concat([]hint{confirm}, g.hints)
		} else {
			g.hints = slices.Concat(g.hints, []hint{confirm})
		}
	}
	if op.wayBack && op.unseen() == "" && !s.noOperator(op) && (!op.Ended() || !bookkeeping.MovedBack.In(&op.Status)) {
		g.hints = slices.Concat(g.hints, []hint{{"To move the database back to the old nodes:", kuo("rollback")}})
	}
	return g
}

// mostPressing is the guidance of the reason, unless something else comes first.
func (s Screen) mostPressing(op Operation) guidance {
	g, known := reasons[op.reason()]
	switch {
	case s.noOperator(op):
		return advise(trouble, findOperator, operatorPods)
	case bookkeeping.WithdrawalFailing.In(&op.Status):
		return advise(trouble, "The backend may still be moving pods. Fix what the message names; kuo retries by itself. To look again:", kuo("status"))
	case op.movedBack() && op.holds() == "":
		return advise(waiting, "Components have been moved back since. To go forward again, make a new plan:", planAgain)
	case op.unseen() != "" && !op.Ended():
		return reasons[reasonNotSeen]
	case op.reason() == crd.ReasonStepRunning && s.late(op) != "":
		return advise(trouble, "kuo keeps waiting, however long it takes. Ask the backend about what is awaited. To follow it:", watch)
	case bookkeeping.AfterBroken.In(&op.Status):
		return op.afterCause().guidance
	case bookkeeping.RolloutBroken.In(&op.Status):
		return advise(trouble, "This wait will not end by itself. The rollout must exist, be readable, and list this operation in a wave. Look at it:", onRollout("status")).
			and("Or correct spec.rollout:", kubectl("edit"))
	case op.holds() != "":
		// Giving up does not end the alert of those that wait.
		g = guidance{trouble, slices.DeleteFunc(slices.Clone(g.hints), func(h hint) bool { return h.advice == giveUp })}
		if op.reason() == crd.ReasonAborted {
			g = advise(trouble, "To go on from where it stopped:", kuo("retry"))
		} else {
			g = g.and("Or give up; those that it holds go on waiting:", kuo("abort"))
		}
		return g.and("To do without it, take its name out of their spec.after, or abort them too. To list them:", statusOfNamespace)
	case op.refused() && g.tone != trouble && !op.Status.Phase.Finished():
		return reasons[crd.ReasonInvalidSpec]
	case op.pausedByRollout():
		return advise(waiting, "Its rollout is paused. To let every member go on:", onRollout("resume"))
	case s.frozenByRollout(op):
		return advise(waiting, "Nothing to do. The freeze is its rollout's:", onRollout("status"))
	case op.reason() == crd.ReasonScheduled && op.Status.BeginTime != nil:
		return advise(waiting, "Nothing to do. To go on sooner, change spec.schedule:", kubectl("edit"))
	case !known: // The operator may be newer than this program.
		g = advise(waiting, "For the history:", kubectl("describe"))
		if op.Status.Phase == crd.Failed {
			g.tone = trouble
		}
	}
	return g
}

// next says what to do.
func (s Screen) next(op Operation) []string { return s.hints(s.guidance(op), op) }

func (s Screen) hints(g guidance, op Operation) []string {
	suggestions := make([]suggestion, len(g.hints))
	for i, h := range g.hints {
		suggestions[i] = suggestion{h.advice, h.command(s, op)}
	}
	return s.suggest(suggestions...)
}

// A suggestion is a hint whose command is spelled out. Without a command it is not shown.
type suggestion struct{ advice, command string }

// suggest never wraps a command, so that it can be pasted.
func (s Screen) suggest(suggestions ...suggestion) (lines []string) {
	label := "Next: "
	for _, h := range suggestions {
		if h.command != "" {
			lines = append(append(lines, s.wrap(plain, label, h.advice)...), "  "+s.paint(strong, h.command))
			label = ""
		}
	}
	return lines
}

func kuo(verb string, flags ...string) func(Screen, Operation) string {
	return func(s Screen, op Operation) string {
		return s.Shell.Kuo(op.Namespace, append([]string{verb, op.Name}, flags...)...)
	}
}

func kubectl(verb string, flags ...string) func(Screen, Operation) string {
	return func(s Screen, op Operation) string {
		return s.Shell.Kubectl(op.Namespace, append([]string{verb, "kuo", op.Name}, flags...)...)
	}
}

func watch(s Screen, op Operation) string {
	if s.Watching {
		return ""
	}
	return kuo("watch")(s, op)
}

func planAgain(s Screen, op Operation) string {
	args := []string{"plan", "--data-plane", op.Spec.DataPlaneID}
	if !op.Spec.OnlyReplaces() || len(bookkeeping.MovedFrom.Get(&op.Status).Versions) > 0 {
		args = append(args, "--to", op.Spec.TargetVersion)
	}
	if op.Spec.Replace != nil {
		args = append(args, plan.ReplaceArgs(op.Spec.Replace)...)
	}
	return s.Shell.Kuo(op.Namespace, append(args, "--name", op.Name+"-again")...)
}

func statusOfNamespace(s Screen, op Operation) string { return s.Shell.Kuo(op.Namespace, "status") }

func statusOfOther(s Screen, op Operation) string {
	if namespace, name, ok := strings.Cut(bookkeeping.WaitingFor.Get(&op.Status), "/"); ok {
		return s.Shell.Kuo(namespace, "status", name)
	}
	return statusOfAll(s, op)
}

func statusOfAll(s Screen, _ Operation) string { return s.Shell.Kuo("", "status", "-A") }
