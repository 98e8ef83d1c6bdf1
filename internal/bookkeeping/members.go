package bookkeeping

import (
	"slices"

	"github.com/kuo/kuo/crd"
)

// RolloutBroken marks a wait for a rollout that no rollout's alert covers: it is missing, or does not list the operation.
var RolloutBroken = Flag{"RolloutBroken", "WouldNeverEnd"}

// A Standing is all that a rollout makes of a member.
type Standing struct {
	// Begun stays true of one that has failed, so that it keeps its slot.
	Begun, Done, Failed bool
}

// StandingOf goes by the operation alone. One that is done may have been moved back since.
func StandingOf(op *crd.Operation) Standing {
	s := &op.Status
	cleansUp := func(step crd.Step) bool { return step.Target == crd.TargetCleanup }
	// An operation that is nothing but a cleanup has to wait for its turn like any other.
	moved := slices.ContainsFunc(s.CompletedSteps, func(step crd.StepStatus) bool { return !cleansUp(step.Step) })
	rest := op.Spec.Steps[min(len(s.CompletedSteps), len(op.Spec.Steps)):]
	onlyCleanups := moved && s.Phase == crd.Running && !MovedBack.In(s) && !slices.ContainsFunc(rest, func(step crd.Step) bool { return !cleansUp(step) })
	return Standing{Begun: s.BeginTime != nil, Done: s.Phase == crd.Completed || onlyCleanups, Failed: s.Phase == crd.Failed}
}

// Worse takes from each what lets fewer others start.
func (s Standing) Worse(t Standing) Standing {
	return Standing{Begun: s.Begun || t.Begun, Done: s.Done && t.Done, Failed: s.Failed || t.Failed}
}
