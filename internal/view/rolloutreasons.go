package view

import (
	"slices"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/internal/leader"
)

func (s Screen) kuoOn(r Rollout, verb string, args ...string) string {
	return s.Shell.Kuo(r.Namespace, append([]string{verb, "rollout/" + r.Name}, args...)...)
}

func (s Screen) kubectlOn(r Rollout, verb string, flags ...string) string {
	return s.Shell.Kubectl(r.Namespace, append([]string{verb, "kuor", r.Name}, flags...)...)
}

func (s Screen) follow(r Rollout) suggestion {
	if s.Watching {
		return suggestion{}
	}
	return suggestion{"To follow it:", s.kuoOn(r, "watch")}
}

// rolloutGuidance is how much the rollout's state matters, and what to do: about
// whatever holds it, and then about its members.
func (s Screen) rolloutGuidance(r Rollout) (tone, []suggestion) {
	switch verdict := s.rolloutOperator(r); {
	case verdict.Liveness == leader.Absent:
		return trouble, []suggestion{{findOperator, s.podsOf(verdict)}}
	case r.unreadable != nil:
		return trouble, []suggestion{{"Find the field that the message names:", s.kubectlOn(r, "get", "-o", "yaml")}}
	case r.unseen() != "":
		return waiting, []suggestion{{checkOperator, s.podsOf(verdict)}}
	}
	t, members := waiting, s.memberGuidance(r)
	var own []suggestion
	switch r.reason() {
	case crd.ReasonPaused:
		own = []suggestion{{"To go on:", s.kuoOn(r, "resume")}}
	case crd.ReasonFrozen:
		own = []suggestion{{"The freeze ends by itself. To go on sooner, change spec.freezes:", s.kubectlOn(r, "edit")}}
	case crd.ReasonInvalidSpec:
		t, own = trouble, []suggestion{{"Fix the spec:", s.kubectlOn(r, "edit")}}
	case crd.ReasonAwaitingApproval:
	case crd.ReasonTooManyFailures, crd.ReasonMemberFailed, crd.ReasonMemberMissing:
		t = trouble
	case crd.ReasonWaveRunning, crd.ReasonSoaking:
		t = busy
	case crd.ReasonCompleted:
		return good, append(members, suggestion{"For the change ticket:", s.kuoOn(r, "report")})
	default: // The operator may be newer than this program.
		own = []suggestion{{"For the history:", s.kubectlOn(r, "describe")}}
	}
	if r.Status.Phase == crd.Failed {
		t = trouble
	}
	if len(own)+len(members) == 0 {
		return t, []suggestion{s.follow(r)}
	}
	return t, append(own, members...)
}

var (
	// failures are the reasons of a member that a retry applies to.
	failures = []string{crd.ReasonStepFailed, crd.ReasonPreflightFailed, crd.ReasonStartDeadlineExceeded, crd.ReasonAborted}
	// absences are those of a name that is no member's.
	absences = []string{crd.ReasonNotFound, crd.ReasonNotAMember}
)

// memberGuidance deals with one member in trouble, by choice one that stops the rollout, and with approvals.
func (s Screen) memberGuidance(r Rollout) (suggestions []suggestion) {
	first := func(reasons ...string) int {
		return slices.IndexFunc(r.Status.Trouble, func(t crd.Trouble) bool { return slices.Contains(reasons, t.Reason) })
	}
	i, absent := first(append(failures, crd.ReasonMovedBack)...), first(absences...)
	if absent >= 0 && (i < 0 || r.reason() == crd.ReasonMemberMissing) {
		i = absent
	}
	if i < 0 {
		i = slices.IndexFunc(r.Status.Trouble, func(t crd.Trouble) bool { return t.Reason != crd.ReasonAwaitingApproval })
	}
	if i >= 0 {
		suggestions = s.remedies(r, r.Status.Trouble[i])
	}
	switch memberWaits := first(crd.ReasonAwaitingApproval) >= 0; {
	case memberWaits && r.Status.Phase == crd.Completed: // Its members have only cleanups left.
		suggestions = append(suggestions, suggestion{"To see which cleanups wait for approval, and approve them:", s.approveCleanups(r)})
	case memberWaits || r.Token() != "":
		suggestions = append(suggestions, suggestion{"To see what waits for approval, and approve it:", s.kuoOn(r, "approve")})
	}
	return suggestions
}

func (s Screen) remedies(r Rollout, member crd.Trouble) []suggestion {
	look := suggestion{"Look at the member:", s.Shell.Kuo(r.Namespace, "status", member.Operation)}
	skip := suggestion{"Or go on without it:", s.kuoOn(r, "skip", member.Operation)}
	switch {
	case member.Reason == crd.ReasonNotFound:
		return []suggestion{{"Create the operation that is missing, or correct spec.waves:", s.kubectlOn(r, "edit")}, skip}
	case member.Reason == crd.ReasonNotAMember:
		return []suggestion{{"Name this rollout in the operation's spec.rollout:", s.Shell.Kubectl(r.Namespace, "edit", "kuo", member.Operation)}, skip}
	case member.Reason == crd.ReasonMovedBack:
		return []suggestion{{"The member was moved back. Make a new plan for it, and list that in its place:", s.kubectlOn(r, "edit")}, skip}
	case slices.Contains(failures, member.Reason):
		return []suggestion{look, {"Fix the cause, then resume every failed member:", s.kuoOn(r, "retry")}, skip}
	}
	return []suggestion{look}
}
