package decide

import (
	"slices"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/internal/bookkeeping"
	"github.com/kuo/kuo/steps"
)

// unknownVersion stands for the node version of a component that may have moved back since it was seen.
const unknownVersion = "unknown nodes, after a move back"

// noteMovesBack keeps a cleanup from trusting where components were seen before another operation moved some back.
func (d *decider) noteMovesBack() {
	var moves []any
	for _, e := range d.Queue {
		if e.Back && e.UID != d.op.UID && e.Status.BeginTime != nil && (e.Status.EndTime == nil || !e.Status.EndTime.Time.Before(createdAt(d.op))) {
			moves = append(moves, e.UID, e.Status.Phase, unix(e.Status.EndTime))
		}
	}
	hash := digest(4, moves...)
	if len(moves) == 0 || hash == bookkeeping.MovedBack.Get(d.status) {
		return
	}
	known, err := bookkeeping.Components(d.status)
	for i := range known {
		known[i].NodeVersion, known[i].OffChosenNodes = unknownVersion, false
	}
	if err == nil && (len(known) == 0 || d.storeComponents(known) == nil) { // observe reports any error.
		bookkeeping.MovedBack.Set(d.status, hash, d.Now)
	}
}

// going returns the versions that another operation may have had deleted a moment ago, and whether the same goes for the chosen nodes.
// A backend has --resend-after to show a sign of a request.
func (d *decider) going() (versions []crd.Version, chosen bool) {
	for _, e := range d.Queue {
		s := &e.Status
		if e.UID == d.op.UID || !bookkeeping.DeletionRequested.In(s) || s.EndTime != nil && !d.Now.Before(s.EndTime.Add(d.Settings.ResendAfter)) {
			continue
		}
		remaining := s.PendingSteps // A retry puts its step back among these.
		if s.CurrentStep != nil {
			remaining = []crd.StepStatus{*s.CurrentStep}
		}
		for _, step := range remaining {
			listed, _ := crd.ParseVersions(step.Options[crd.OptionVersionsToDelete]) // Preflight reports a bad value.
			versions = slices.Concat(versions, listed)
			chosen = chosen || steps.CleansUp(step.Step) && e.Spec.Replace != nil // Two choices may have nodes in common.
		}
	}
	return versions, chosen
}
