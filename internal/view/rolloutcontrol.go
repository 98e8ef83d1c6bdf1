package view

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/internal/text"
	"github.com/kuo/kuo/steps"
)

// A Batch is all that one action on a rollout covers, as it was when it was shown.
type Batch struct {
	Action  crd.Action
	Rollout Rollout
	// Wave is whether it approves the wave that waits.
	Wave    bool
	Members []Operation
	// Refused is what it should cover, and cannot.
	Refused []error
	// cleanupsLeft counts the members whose cleanups wait for an approval that the batch does not give.
	cleanupsLeft int
}

// NewBatch picks from the operations that the rollout lists. It fails if the action applies to nothing.
// Deleting nodes cannot be undone, so an approval covers cleanups only if withCleanups is set.
func (s Screen) NewBatch(a crd.Action, r Rollout, listed map[string]Operation, withCleanups bool) (Batch, error) {
	b := Batch{Action: a, Rollout: r, Wave: a == crd.Approve && r.Token() != ""}
	if b.Wave && r.lags() {
		b.Wave, b.Refused = false, []error{fmt.Errorf("cannot approve a wave of %s: the operator has not seen its latest spec, so it is not known which wave waits; try again in a moment", r)}
	}
	for _, name := range r.Listed() {
		op, found := listed[name]
		switch {
		case !found || !r.Owns(op) || r.Skips(name) || op.Status.Phase == crd.Completed:
		case a == crd.Abort && op.Requested(crd.Retry): // Even if it is aborted, it is about to run.
			b.Members = append(b.Members, op)
		case a == crd.Approve && !withCleanups && op.awaitsCleanupApproval():
			b.cleanupsLeft++
		case op.Token(a) != "" || op.unreadable != nil && (a != crd.Retry || op.Status.Phase == crd.Failed):
			if err := s.Refusal(a, op); err != nil {
				why, _, _ := strings.Cut(err.Error(), "\n") // The rest offers other actions.
				b.Refused = append(b.Refused, errors.New(why))
			} else {
				b.Members = append(b.Members, op)
			}
		}
	}
	switch {
	case b.Wave || len(b.Members) > 0:
		return b, nil
	case len(b.Refused) > 0:
		return b, errors.Join(b.Refused...)
	case b.cleanupsLeft > 0:
		return b, fmt.Errorf("cannot approve %s: only cleanups wait for approval, and a cleanup deletes nodes; to approve them: %s", r, s.approveCleanups(r))
	}
	return b, fmt.Errorf("cannot %s %s: %s; see how it stands with: %s", a, r, batchWords[a].nothing, s.kuoOn(r, "status"))
}

func (op Operation) awaitsCleanupApproval() bool {
	plan, next := op.plan(), len(op.Status.CompletedSteps)
	return op.Token(crd.Approve) != "" && next < len(plan) && steps.CleansUp(plan[next].Step)
}

func (s Screen) approveCleanups(r Rollout) string { return s.kuoOn(r, "approve") + " --cleanup" }

var batchWords = map[crd.Action]struct{ nothing, will, did string }{
	crd.Approve: {"no wave and no member waits for approval", "This approves the step that waits in %s of %s:", "Approved"},
	crd.Retry:   {"no member has failed that is not skipped", "This retries %s of %s, from where each stopped:", "Retrying"},
	crd.Abort:   {"every member is completed, aborted, skipped or missing", "This aborts %s of %s, each after the pod in motion:", "Aborted"},
}

// Preview names everything in the batch, however much that is.
func (s Screen) Preview(b Batch) (lines []string) {
	s = s.narrow()
	if i := b.Rollout.waitingWave(); b.Wave {
		lines = s.wrap(plain, "", fmt.Sprintf("This approves %s of %s:", b.WaveName(), b.Rollout))
		if i >= 0 {
			names := slices.Clone(b.Rollout.Spec.Waves[i].Operations)
			for j, name := range names {
				if b.Rollout.Skips(name) {
					names[j] += " (skipped)"
				}
			}
			for some := range slices.Chunk(names, 100) { // A message has a limit.
				lines = append(lines, s.wrap(plain, "  ", strings.Join(some, ", "))...)
			}
		}
	}
	if len(b.Members) > 0 {
		lines = append(lines, s.wrap(plain, "", fmt.Sprintf(batchWords[b.Action].will, text.Count(len(b.Members), "member"), b.Rollout))...)
		lines = append(lines, s.fold(4, batchRows(b)...)...)
	}
	if b.cleanupsLeft > 0 {
		lines = append(lines, s.wrap(plain, "", fmt.Sprintf("This does not approve the cleanup that waits in %s; add --cleanup for that.", text.Count(b.cleanupsLeft, "member")))...)
	}
	for _, err := range b.Refused {
		lines = append(lines, s.wrap(plain, s.paint(waiting, "warning: "), err.Error())...)
	}
	return s.split(lines)
}

func batchRows(b Batch) []string {
	rows := make([][]string, len(b.Members))
	for i, op := range b.Members {
		name, reason := "  "+text.Line(op.Name, maxMessage), op.reason()
		if op.movedBack() {
			reason += ", moved back"
		}
		if len(name) > maxName { // It must not widen the column for the rest.
			rows[i] = []string{name + "  " + reason + "  " + op.nextStep()}
		} else {
			rows[i] = []string{name, reason, op.nextStep()}
		}
	}
	return align(rows)
}

// WaveName names the wave that the batch approves.
func (b Batch) WaveName() string {
	if i := b.Rollout.waitingWave(); i >= 0 {
		return fmt.Sprintf("wave %d", i+1)
	}
	return "the waiting wave"
}

// Results are what became of a batch's requests, by the name of the wave or member.
type Results struct {
	Acted, Recorded []string
	Errors          []error
}

// BatchDone says what the operator did, what it has yet to do, and each error.
func (s Screen) BatchDone(b Batch, results Results) (lines []string) {
	s = s.narrow()
	if len(results.Acted) > 0 {
		lines = s.wrap(plain, "", fmt.Sprintf("%s %s.", batchWords[b.Action].did, text.List(results.Acted)))
	}
	next := suggestion{"To see how it stands:", s.kuoOn(b.Rollout, "status")}
	if len(results.Recorded) > 0 {
		lines = append(lines, s.wrap(plain, "", fmt.Sprintf("The request to %s %s is recorded. The operator has not acted yet, and will when it sees it.",
			b.Action, text.List(results.Recorded)))...)
		lines = append(lines, s.liveness(s.rolloutOperator(b.Rollout))...)
	} else if b.Action != crd.Abort && len(results.Errors) == 0 {
		next = s.follow(b.Rollout)
	}
	for _, err := range results.Errors {
		lines = append(lines, s.wrap(plain, s.paint(trouble, "error: "), err.Error())...)
	}
	return append(s.split(lines), s.suggest(next)...)
}

// PauseRollout is Pause, for a rollout.
func (s Screen) PauseRollout(r Rollout, changed bool) []string {
	s = s.narrow()
	outlook, next := "Its members go on, unless something else holds them.", s.follow(r)
	if r.Spec.Paused {
		outlook = "No member makes a new request. A move stops after the pod in motion. Work that a backend cannot stop goes on."
		next = suggestion{"To go on:", s.kuoOn(r, "resume")}
	}
	lines := s.wrap(plain, "", fmt.Sprintf("The %s is %s. %s", r, pauseState(r.Spec.Paused, changed), outlook))
	return append(s.split(slices.Concat(lines, s.wrap(plain, "Reason: ", r.Spec.PauseReason), s.liveness(s.rolloutOperator(r)))), s.suggest(next)...)
}

// Skipped says what comes of the names that were added to spec.skip, and which were there already.
func (s Screen) Skipped(r Rollout, added, already []string) (lines []string) {
	s = s.narrow()
	if len(added) > 0 {
		lines = s.wrap(plain, "", fmt.Sprintf("The %s now skips %s. A skipped member makes no new request, and counts as done; "+
			"work that a backend has accepted is not undone.", r, text.List(added)))
	}
	if len(already) > 0 {
		lines = append(lines, s.wrap(plain, "", fmt.Sprintf("Already skipped: %s.", text.List(already)))...)
	}
	return append(s.split(append(lines, s.liveness(s.rolloutOperator(r))...)),
		s.suggest(s.follow(r), suggestion{"To take a member back in, remove it from spec.skip:", s.kubectlOn(r, "edit")})...)
}
