package view

import (
	"regexp"

	"github.com/kuo/kuo/crd"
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

// reasons is all that this package knows about each reason.
var reasons = map[string]guidance{
	crd.ReasonScheduled:        advise(waiting, "Nothing to do. To keep it from starting:", kuo("pause")),
	crd.ReasonPaused:           advise(waiting, "To go on:", kuo("resume")),
	crd.ReasonDataPlaneBusy:    advise(waiting, "Look at the operation ahead:", statusOfOther),
	crd.ReasonBlockedByFailure: advise(trouble, "Deal with the operation that failed:", statusOfOther),
	crd.ReasonInvalidSpec:      advise(trouble, "Mend the spec:", kubectl("edit")),
	crd.ReasonStepRunning:      advise(busy, "To follow it:", watch),
	crd.ReasonRetrying:         advise(trouble, "Mend what the message names; kuo retries by itself. To follow it:", watch),
	crd.ReasonCompleted:        {tone: good},
	reasonNotSeen:              advise(waiting, "If this lasts, check that the operator runs, and watches this namespace:", operatorPods),
	reasonUnreadable:           advise(trouble, "Find the field that the message names:", kubectl("get", "-o", "yaml")),

	crd.ReasonWaitingForOperation: advise(waiting, "Look at the operation ahead:", statusOfOther),
	crd.ReasonOutsideWindow:       advise(waiting, "Nothing to do. To go on sooner, change spec.window:", kubectl("edit")),
	crd.ReasonFleetBusy:           advise(waiting, "Nothing to do. To see which operations are running:", statusOfAll),
	crd.ReasonSoaking:             advise(busy, "To follow it:", watch),
	crd.ReasonUnhealthy: advise(trouble, "Try the health query in Prometheus, and mend what it shows; kuo then goes on by itself. To follow it:", watch).
		and("If the query itself is wrong, abort:", kuo("abort")).
		and("correct it:", kubectl("edit")).
		and("and retry:", kuo("retry")),
	crd.ReasonStartDeadlineExceeded: advise(trouble, "To start it after all, with no deadline:", kuo("retry")).
		and("Or give up, which ends the alert:", kuo("abort")),

	crd.ReasonAwaitingApproval: advise(waiting, "To let the step begin:", kuo("approve")),
	crd.ReasonAborted:          advise(waiting, "Nothing to do. To go on from where it stopped:", kuo("retry")),
	crd.ReasonCleanupBlocked: advise(trouble, "Mend what the message names; the cleanup then goes on by itself. To follow it:", watch).
		and("If the plan lacks a step for what blocks the cleanup, abort:", kuo("abort")).
		and("add that step before the cleanup:", kubectl("edit")).
		and("and retry:", kuo("retry")),
	crd.ReasonPreflightFailed: advise(trouble, "Mend the problems, in the data plane or in the spec:", kubectl("edit")).
		and("Then try again:", kuo("retry")).
		and("Or give up, which ends the alert:", kuo("abort")),
	crd.ReasonStepFailed: advise(trouble, "Mend the cause, then resume at the failed step:", kuo("retry")).
		and("Or give up, which ends the alert:", kuo("abort")),
}

// guidance is that of the reason, unless something else is more pressing.
func (s Screen) guidance(op Operation) guidance {
	g, known := reasons[op.reason()]
	switch {
	case op.unseen() != "" && !op.Ended():
		return reasons[reasonNotSeen]
	case op.reason() == crd.ReasonStepRunning && s.late(op) != "":
		return advise(trouble, "kuo keeps waiting, however long it takes. Ask the backend about what is awaited. To follow it:", watch)
	case op.Status.Condition(crd.ConditionAfterBroken).Type != "":
		return advise(trouble, "This wait will not end by itself. Create the missing operation, or correct spec.after:", kubectl("edit"))
	case op.refused() && g.tone != trouble && !op.Status.Phase.Finished():
		return reasons[crd.ReasonInvalidSpec]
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

// hints never wraps a command, so that it can be pasted.
func (s Screen) hints(g guidance, op Operation) (lines []string) {
	label := "Next: "
	for _, h := range g.hints {
		if command := h.command(s, op); command != "" {
			lines = append(append(lines, s.wrap(plain, label, h.advice)...), "  "+s.paint(strong, command))
			label = ""
		}
	}
	return lines
}

func kuo(verb string) func(Screen, Operation) string {
	return func(s Screen, op Operation) string { return s.Shell.Kuo(op.Namespace, verb, op.Name) }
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

func operatorPods(s Screen, _ Operation) string { return s.Shell.Kubectl("kuo-system", "get", "pods") }

var namespacedName = regexp.MustCompile(`([a-z0-9][a-z0-9-]*)/([a-z0-9][a-z0-9.-]*)`)

func statusOfOther(s Screen, op Operation) string {
	if m := namespacedName.FindStringSubmatch(op.Status.Condition(crd.ConditionProgressing).Message); m != nil {
		return s.Shell.Kuo(m[1], "status", m[2])
	}
	return statusOfAll(s, op)
}

func statusOfAll(s Screen, _ Operation) string { return s.Shell.Kuo("", "status", "-A") }
