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
	tone    tone
	advice  string
	command func(Screen, Operation) string
}

// reasons is all that this package knows about each reason.
var reasons = map[string]guidance{
	crd.ReasonScheduled:        {waiting, "Nothing to do. To keep it from starting:", kuo("pause")},
	crd.ReasonPaused:           {waiting, "To go on:", kuo("resume")},
	crd.ReasonDataPlaneBusy:    {waiting, "Look at the operation ahead:", statusOfOther},
	crd.ReasonBlockedByFailure: {trouble, "Deal with the operation that failed:", statusOfOther},
	crd.ReasonInvalidSpec:      {trouble, "Mend the spec:", kubectl("edit")},
	crd.ReasonStepRunning:      {busy, "To follow it:", watch},
	crd.ReasonRetrying:         {trouble, "Mend what the message names; kuo retries by itself. To follow it:", watch},
	crd.ReasonCleanupBlocked:   {trouble, "Mend what the message names; the cleanup then goes on by itself. To follow it:", watch},
	crd.ReasonCompleted:        {tone: good},
	crd.ReasonPreflightFailed:  {trouble, "Nothing was changed. Mend the problems, delete this operation, and apply it again:", kubectl("delete")},
	crd.ReasonStepFailed:       {trouble, "Mend the cause, then apply the plan under a new name; finished work is not repeated. For the history:", kubectl("describe")},
	reasonNotSeen:              {waiting, "If this lasts, check that the operator runs, and watches this namespace:", operatorPods},
	reasonUnreadable:           {trouble, "Find the field that the message names:", kubectl("get", "-o", "yaml")},
}

// guidance is that of the reason, unless something else is more pressing.
func (s Screen) guidance(op Operation) guidance {
	g, known := reasons[op.reason()]
	switch {
	case op.unseen() != "" && !op.Status.Phase.Finished():
		return reasons[reasonNotSeen]
	case op.reason() == crd.ReasonStepRunning && s.late(op) != "":
		return guidance{trouble, "kuo keeps waiting, however long it takes. Ask the backend about what is awaited. To follow it:", watch}
	case op.refused() && g.tone != trouble && !op.Status.Phase.Finished():
		return reasons[crd.ReasonInvalidSpec]
	case !known: // The operator may be newer than this program.
		g = guidance{waiting, "For the history:", kubectl("describe")}
		if op.Status.Phase == crd.Failed {
			g.tone = trouble
		}
	}
	return g
}

// next says what to do. A command is never wrapped, so that it can be pasted.
func (s Screen) next(op Operation) []string {
	g := s.guidance(op)
	if g.command == nil {
		return nil
	}
	command := g.command(s, op)
	if command == "" {
		return nil
	}
	return append(s.wrap(plain, "Next: ", g.advice), "  "+s.paint(strong, command))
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
	return s.Shell.Kuo("", "status", "-A")
}
