package view

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/internal/leader"
)

// underWay is a rollout in its second wave.
func underWay() Rollout {
	return Rollout{Rollout: &crd.Rollout{
		ObjectMeta: metav1.ObjectMeta{Namespace: "db", Name: "fleet", Generation: 1},
		Spec: crd.RolloutSpec{MaxRunning: 2, Skip: []string{"sa"}, Waves: []crd.Wave{
			{Operations: []string{"eu"}, Soak: "10m"},
			{Operations: []string{"us", "ap", "sa"}, Approval: "required"},
			{Operations: []string{"af"}, Approval: "required", Soak: "1d"},
		}},
		Status: crd.RolloutStatus{Waves: []crd.WaveStatus{
			{Done: 1, DoneTime: minute(30), SoakedSeconds: 600},
			{Running: 2, Skipped: 1, ApprovalTime: minute(45), ApprovedBy: "ana"},
			{Waiting: 1},
		}},
	}}.in(crd.Running, crd.ReasonWaveRunning, "wave 2 of 3 is running")
}

func (r Rollout) in(phase crd.Phase, reason, message string) Rollout {
	r.Status.Phase, r.Status.Message, r.Status.ObservedGeneration = phase, message, 1
	r.Status.Conditions = []metav1.Condition{{Type: crd.ConditionProgressing, Reason: reason, Message: message}}
	return r
}

func (r Rollout) troubledBy(name, reason string) Rollout {
	r.Status.Trouble = append(r.Status.Trouble, crd.Trouble{Operation: name, Reason: reason})
	return r
}

func stoppedRollout() Rollout {
	r := underWay().in(crd.Failed, crd.ReasonTooManyFailures, "1 member has failed, and maxFailures is 0")
	r.Status.Waves[1].Running, r.Status.Waves[1].Failed = 1, 1
	return r.troubledBy("ap", crd.ReasonWaitingForUser).troubledBy("us", crd.ReasonStepFailed)
}

func gatedRollout() Rollout {
	r := underWay().in(crd.Running, crd.ReasonAwaitingApproval, "wave 3 waits")
	r.Status.Message += " ; to approve: kubectl annotate kuor fleet token"
	r.Status.Conditions = append(r.Status.Conditions, metav1.Condition{Type: crd.ConditionApproval, Message: "token"})
	return r
}

func TestOverviewOfARolloutThatHasStopped(t *testing.T) {
	assert.Equal(t, `
rollout db/fleet: Failed (TooManyFailures)
Progress  [########------------] 2 of 5 members done
Limits    maxRunning 2, maxFailures 0
Skipped   sa

1 member has failed, and maxFailures is 0

  wave 1  [##########]  1 of 1  soaked 10m
  wave 2  [###-------]  1 of 3  1 failed, 1 running, 1 skipped, approved by ana
  wave 3  [----------]  0 of 1  1 waiting, approval required, soak 1d

Members that need a person:
  StepFailed      us
  WaitingForUser  ap

Next: Look at the member:
  kubectl kuo status us -n db --context prod
Fix the cause, then resume every failed member:
  kubectl kuo retry rollout/fleet -n db --context prod
Or go on without it:
  kubectl kuo skip rollout/fleet us -n db --context prod`, page(screen.Overview(stoppedRollout(), false)))
}

func TestOverviewSaysWhatHoldsARolloutAndWhatToType(t *testing.T) {
	unseen, edited, asked, soaking := underWay(), stoppedRollout(), gatedRollout(), underWay().in(crd.Running, crd.ReasonSoaking, "")
	unseen.Status, edited.Generation, soaking.Status.Waves[0].SoakedSeconds = crd.RolloutStatus{}, 2, 120
	asked.Annotations = map[string]string{crd.Approve.Annotation(): "token:ana"}
	paused, frozen := underWay().in(crd.Running, crd.ReasonPaused, ""), underWay().in(crd.Running, crd.ReasonFrozen, "")
	paused.Spec.Paused, paused.Spec.PauseReason, frozen.Spec.Freezes = true, "incident 7", []crd.Freeze{hours(-1, 2, "sale")}
	missing := func(reason string) Rollout {
		return underWay().in(crd.Running, crd.ReasonMemberMissing, "").troubledBy("us", reason)
	}
	for _, c := range []struct {
		r             Rollout
		says, command string
	}{
		{underWay(), "2 running", "kubectl kuo watch rollout/fleet -n db"},
		{unseen, "has not seen this rollout yet", "kubectl get pods -n kuo-system"},
		{edited, "the spec is at generation 2", "kubectl get pods -n kuo-system"},
		{asked, "approve requested", "kubectl get pods -n kuo-system"},
		{Rollout{underWay().Rollout, errors.New("bad time")}, "cannot read this rollout: bad time", "kubectl get kuor fleet -o yaml -n db"},
		{soaking, "soaked 2m of 10m", "kubectl kuo watch rollout/fleet -n db"},
		{paused, "Paused    incident 7", "kubectl kuo resume rollout/fleet -n db"},
		{frozen, "Freeze    now, until", "kubectl edit kuor fleet -n db"},
		{gatedRollout(), "\nwave 3 waits\n", "kubectl kuo approve rollout/fleet -n db"},
		{gatedRollout(), "1 waiting, awaiting approval", "kubectl kuo approve rollout/fleet -n db"},
		{underWay().in(crd.Running, crd.ReasonInvalidSpec, "listed twice"), "listed twice", "kubectl edit kuor fleet -n db"},
		{missing(crd.ReasonNotFound), "Create the operation", "kubectl kuo skip rollout/fleet us -n db"},
		{missing(crd.ReasonNotAMember), "kubectl edit kuo us", "kubectl kuo skip rollout/fleet us -n db"},
		{underWay().in(crd.Failed, crd.ReasonMemberFailed, "").troubledBy("us", crd.ReasonMovedBack), "Make a new plan", "kubectl kuo skip rollout/fleet us -n db"},
		{underWay().troubledBy("us", crd.ReasonUnhealthy), "Unhealthy  us", "kubectl kuo status us -n db"},
		{underWay().in(crd.Completed, crd.ReasonCompleted, "").troubledBy("us", crd.ReasonAwaitingApproval), "kuo approve rollout/fleet", "kubectl kuo report rollout/fleet -n db"},
		{underWay().in(crd.Running, "FromTheFuture", ""), "(FromTheFuture)", "kubectl describe kuor fleet -n db"},
	} {
		lines := screen.Overview(c.r, false)
		assert.Contains(t, page(lines), c.says)
		assert.Equal(t, "  "+c.command+" --context prod", lines[len(lines)-1])
	}
}

func TestEveryViewOfARolloutSaysWhenNoOperatorIsAlive(t *testing.T) {
	for name, show := range map[string]func(Screen) []string{
		"overview": func(s Screen) []string { return s.Overview(stoppedRollout(), false) },
		"log":      func(s Screen) []string { return new(RolloutLog).Update(s, underWay()) },
		"pause":    func(s Screen) []string { return s.PauseRollout(underWay(), true) },
		"skip":     func(s Screen) []string { return s.Skipped(underWay(), []string{"us"}, nil) },
		"batch": func(s Screen) []string {
			return s.BatchDone(Batch{Action: crd.Retry, Rollout: underWay()}, Results{Recorded: []string{"us"}})
		},
	} {
		assert.Equal(t, 1, strings.Count(page(show(withOperator(leader.Absent))), "No operator is alive: the cause."), name)
		assert.NotContains(t, page(show(withOperator(leader.Alive))), "alive", name)
	}
}

func TestAHugeRolloutFitsTheScreen(t *testing.T) {
	long := strings.Repeat("n", 253)
	r := underWay().in(crd.Failed, crd.ReasonTooManyFailures, long+" "+strings.Repeat("很长", 100))
	r.Name, r.Spec.Skip, r.Spec.Paused, r.Spec.PauseReason, r.Spec.Waves, r.Status.Waves = long, []string{long}, true, long, nil, nil
	for i := range 100 {
		status := crd.WaveStatus{Done: 1000}
		if i >= 60 {
			status = crd.WaveStatus{Waiting: 200, Running: 200, Done: 100, Failed: 200, Skipped: 100, Missing: 200, ApprovalTime: minute(0), ApprovedBy: long}
		}
		r.Spec.Waves, r.Status.Waves = append(r.Spec.Waves, crd.Wave{Operations: []string{long}, Soak: "36h"}), append(r.Status.Waves, status)
	}
	for range troubleLimit {
		r = r.troubledBy(long, crd.ReasonStepFailed)
	}
	batch := Batch{Action: crd.Retry, Rollout: r, Members: []Operation{running(), running().memberOf(long, long)}}
	for _, width := range []int{0, 50, 80, 200} {
		s := withOperator(leader.Unknown)
		s.Width, s.Color = width, true
		for _, line := range slices.Concat(s.Overview(r, true), new(RolloutLog).Update(s, r), s.Preview(batch), s.PauseRollout(r, true)) {
			if !strings.Contains(line, "kubectl ") { // A command must stay one line, to be pasted.
				assert.LessOrEqual(t, cells(line), s.narrow().Width, line)
			}
			assert.Len(t, colorCode.FindAllString(line, -1), 2*strings.Count(line, noColor), "%q leaves its colour on", line)
		}
		for _, s.Height = range []int{1, 24, 50} {
			assert.LessOrEqual(t, s.Rows(s.Overview(r, false)), s.Height)
		}
	}
	assert.Regexp(t, `(?s)\.\.\. 50 earlier waves\n  wave 51 .*\.\.\. 30 later waves.*\.\.\. 40 more, and perhaps others`, page(screen.Overview(r, false)))
	assert.Equal(t, 100, strings.Count(page(screen.Overview(r, true)), "\n  wave "))
}

func TestARolloutsLogSaysWhatHasChanged(t *testing.T) {
	s := screen
	s.Watching = true
	var log RolloutLog
	assert.Regexp(t, `(?s)wave 1 .*wave 2 .*wave 3 .*AwaitingApproval: wave 3 waits.*kuo approve`, page(log.Update(s, gatedRollout())))
	assert.Empty(t, log.Update(s, gatedRollout()))
	assert.Equal(t, `
2027-03-01T03:00:00Z   wave 3  [----------]  0 of 1
2027-03-01T03:00:00Z           1 waiting, approval required, soak 1d
2027-03-01T03:00:00Z WaveRunning: wave 2 of 3 is running`, page(log.Update(s, underWay())))
}

func TestNothingInARolloutControlsTheTerminal(t *testing.T) {
	const odd = "a\x1b[2J\r\n\u009b\u202e\xffb"
	r := gatedRollout().troubledBy(odd, odd)
	r.Name, r.Namespace, r.Status.Phase, r.Status.Waves[1].ApprovedBy, r.Status.Conditions[0].Message = odd, odd, odd, odd, odd
	r.Spec.Skip, r.Spec.Paused, r.Spec.PauseReason, r.Spec.Freezes = []string{odd}, true, odd, []crd.Freeze{hours(0, 1, odd)}
	r.Spec.Waves[2].Operations = []string{odd}
	op := running().memberOf(odd, odd)
	op.Spec.Freezes, op.Spec.Paused, op.Spec.PauseReason = r.Spec.Freezes, true, odd
	op.Status.PendingSteps[0].Options = map[string]string{crd.OptionAfterJob: odd}
	b := Batch{Action: crd.Approve, Rollout: r, Wave: true, Members: []Operation{op}, Refused: []error{errors.New(odd)}}
	assert.Regexp(t, `^[ -~]+$`, strings.Join(slices.Concat(
		screen.Overview(r, true), new(RolloutLog).Update(screen, r), screen.PauseRollout(r, true), screen.Skipped(r, r.Spec.Skip, r.Spec.Skip),
		screen.Preview(b), screen.BatchDone(b, Results{r.Spec.Skip, r.Spec.Skip, b.Refused}), screen.Timeline(op, true), screen.Table([]Operation{op}, true),
		NewRolloutReport(r, map[string]Operation{odd: op}, screen.Now).Markdown(),
	), ""))
}

func TestABatchCoversOnlyMembersThatItAppliesTo(t *testing.T) {
	ended := func(reason string) Operation {
		op := running().in(crd.Failed, reason, "")
		op.Status.EndTime = minute(50)
		return op
	}
	gated := func() Operation {
		return fresh().in(crd.Pending, crd.ReasonAwaitingApproval, "").with(crd.ConditionApproval, "token")
	}
	listed := map[string]Operation{
		"running": running(), "failed": ended(crd.ReasonStepFailed), "aborted": ended(crd.ReasonAborted), "retried": ended(crd.ReasonAborted),
		"skipped": ended(crd.ReasonStepFailed), "foreign": ended(crd.ReasonStepFailed), "unlisted": ended(crd.ReasonStepFailed),
		"completed": running().in(crd.Completed, crd.ReasonCompleted, ""), "gated": gated(), "edited": gated(),
	}
	for name, op := range listed {
		op.memberOf("fleet", name)
	}
	listed["foreign"].Spec.Rollout, listed["edited"].Generation = "other", 2
	listed["retried"].Annotations = map[string]string{crd.Retry.Annotation(): listed["retried"].Token(crd.Retry)}
	r := gatedRollout()
	r.Spec.Skip, r.Spec.Waves[0].Operations = []string{"skipped"}, strings.Fields("running failed aborted retried skipped foreign completed gated edited failed")
	for action, want := range map[crd.Action]string{crd.Approve: "[gated]", crd.Retry: "[failed aborted retried]", crd.Abort: "[running failed retried gated edited]"} {
		b, err := screen.NewBatch(action, r, listed, false)
		require.NoError(t, err)
		var names []string
		for _, op := range b.Members {
			names = append(names, op.Name)
		}
		assert.Equal(t, want, fmt.Sprint(names))
		assert.Equal(t, action == crd.Approve, b.Wave)
	}

	b, _ := screen.NewBatch(crd.Approve, r, listed, false)
	assert.Equal(t, `
This approves wave 3 of rollout db/fleet:
  af
This approves the step that waits in 1 member of rollout db/fleet:
  gated  AwaitingApproval  step 1 (dataplane-infra 1.34)
warning: cannot approve db/edited: the operator has not seen its latest spec, so
         it is not known which step waits; try again in a moment`, page(screen.Preview(b)))

	r.Generation++
	_, err := screen.NewBatch(crd.Approve, r, nil, false)
	assert.ErrorContains(t, err, "not known which wave waits")
	_, err = screen.NewBatch(crd.Retry, r, nil, false)
	assert.ErrorContains(t, err, "no member has failed")
}
