package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/internal/bookkeeping"
	"github.com/kuo/kuo/internal/plan"
	"github.com/kuo/kuo/internal/text"
)

// Operation is as much of an operation as could be read.
type Operation struct {
	*crd.Operation
	unreadable error
	notListed  []string
	// wayBack is whether kuo rollback applies, as far as its status tells.
	wayBack bool
}

// Read never fails: an operation that is damaged most needs to be shown.
func Read(object *unstructured.Unstructured) Operation {
	op, err := crd.FromUnstructured(object)
	missing := notListed(&op.Status)
	_, noWayBack := plan.Back(op, time.Time{})
	// A table may hold thousands, and these are the bulk of each.
	op.ManagedFields, op.Status.K8sInfo, op.Status.ResourcePools = nil, nil, nil
	return Operation{op, err, missing, err == nil && noWayBack == nil}
}

// String returns "namespace/name".
func (op Operation) String() string { return text.Line(op.Namespace+"/"+op.Name, maxMessage) }

func (op Operation) phase() string {
	return text.Line(string(cmp.Or(op.Status.Phase, crd.Pending)), maxName)
}

func (op Operation) reason() string {
	switch {
	case op.unreadable != nil:
		return reasonUnreadable
	case op.Status.Phase == "":
		return reasonNotSeen
	}
	return text.Line(cmp.Or(op.Status.Reason(), op.phase()), maxName)
}

// unseen says how the status lags behind the spec or a request, if it does.
func (op Operation) unseen() string {
	request := slices.IndexFunc(actions, op.Requested)
	switch {
	case op.unreadable != nil:
		return ""
	case op.Status.Phase == "":
		return "The operator has not seen this operation yet."
	case request >= 0:
		return fmt.Sprintf("The operator has not acted on the request to %s yet.", verb(actions[request]))
	case op.Status.ObservedGeneration < op.Generation:
		return editNotSeen(op.Generation, op.Status.ObservedGeneration)
	}
	return ""
}

// refused reports whether preflight found problems.
func (op Operation) refused() bool {
	return op.Status.Condition(crd.ConditionPreflightPassed).Status == metav1.ConditionFalse
}

// message is the status message, less what the checklist, findings and next say better.
func (op Operation) message() string {
	if op.unreadable != nil {
		return text.Line("kuo cannot read this operation: "+op.unreadable.Error(), maxMessage)
	}
	message := strings.TrimSuffix(op.Status.Message, bookkeeping.Commands(op.Operation))
	if items := op.checklist(); len(items) > 0 {
		message = strings.Replace(message, bookkeeping.DescribeChecklist(items), "", 1)
	}
	if verdict := op.Status.Condition(crd.ConditionPreflightPassed).Message; op.refused() && verdict != "" {
		message = strings.Replace(message, verdict, text.Count(len(op.findings()), "problem"), 1)
	}
	return text.Line(message, maxMessage)
}

// findings are preflight's problems, or else its warnings.
func (op Operation) findings() []string {
	findings := bookkeeping.Findings(&op.Status)
	if len(findings) == 0 && op.refused() {
		return []string{op.Status.Condition(crd.ConditionPreflightPassed).Message}
	}
	return findings
}

// plan returns every step: from the status, or from the spec until that has any.
func (op Operation) plan() []crd.StepStatus {
	plan := slices.Clone(op.Status.CompletedSteps)
	if op.Status.CurrentStep != nil {
		plan = append(plan, *op.Status.CurrentStep)
	}
	if plan = append(plan, op.Status.PendingSteps...); len(plan) == 0 {
		for _, step := range op.Spec.Steps {
			plan = append(plan, crd.StepStatus{Step: step})
		}
	}
	return plan
}

// late says which limit a running operation has passed. It goes by the clock,
// not the conditions, to be right while the operator is down.
func (s Screen) late(op Operation) string {
	switch {
	case s.timedOut(op):
		return "timed out"
	case bookkeeping.Overdue(&op.Spec, &op.Status, s.Now).Passed(s.Now):
		return "overdue"
	}
	return ""
}

func (s Screen) timedOut(op Operation) bool { return bookkeeping.Timeout(&op.Status).Passed(s.Now) }

// held reports whether a gate holds the request of a step that has begun.
func (op Operation) held() bool {
	return op.Status.RunningStep() != nil && bookkeeping.Held.In(&op.Status) && op.reason() != crd.ReasonWaitingForUser
}

func (op Operation) checklist() []string { return bookkeeping.Checklist.Get(&op.Status) }

func (op Operation) ignored(a crd.Action) bool { return bookkeeping.Ignored(op.Operation, a) }

// holds names the operations that wait for this one, which has failed or was aborted.
func (op Operation) holds() string {
	if !op.Ended() {
		return ""
	}
	return bookkeeping.HoldsOthers.Get(&op.Status)
}

func (op Operation) expected() time.Duration {
	expected, _ := op.Spec.Expected() // Preflight reports a bad value.
	return expected
}

// state is the reason, and whatever a glance at that alone would miss.
func (s Screen) state(op Operation) string {
	parts := []string{op.reason()}
	if s.noOperator(op) {
		parts = append(parts, "no operator")
	}
	if late := s.late(op); late != "" {
		parts = append(parts, late)
	}
	if bookkeeping.AfterBroken.In(&op.Status) {
		parts = append(parts, op.afterCause().word)
	}
	if bookkeeping.RolloutBroken.In(&op.Status) {
		parts = append(parts, "rollout needs a person")
	}
	if op.holds() != "" {
		parts = append(parts, "holds others")
	}
	if op.Token(crd.Gone) != "" {
		parts = append(parts, "components not listed")
	}
	if op.refused() && op.reason() != crd.ReasonInvalidSpec && !op.Status.Phase.Finished() {
		parts = append(parts, "preflight fails")
	}
	if op.Spec.Paused && op.Status.RunningStep() != nil && op.reason() != crd.ReasonPaused {
		parts = append(parts, "pausing")
	}
	if i := slices.IndexFunc(actions, op.Requested); i >= 0 {
		parts = append(parts, typed(actions[i])+" requested")
	} else if op.unseen() != "" && op.reason() != reasonNotSeen {
		parts = append(parts, "edit not seen")
	}
	if i := slices.IndexFunc(actions, op.ignored); i >= 0 && op.Status.Phase != crd.Completed {
		parts = append(parts, typed(actions[i])+" ignored")
	}
	return strings.Join(parts, ", ")
}

// stepName leaves the version out if the operation only replaces nodes, because the step does not change it.
func stepName(spec *crd.Spec, step crd.Step) string {
	if spec.OnlyReplaces() {
		return text.Line(step.Target, 2*maxName)
	}
	return text.Line(step.Target+" "+step.Version, 2*maxName)
}

// targetVersion is empty if the operation only replaces nodes.
func (op Operation) targetVersion() string {
	if op.Spec.OnlyReplaces() {
		return ""
	}
	return op.Spec.TargetVersion
}

// destination says in a word or two where the operation takes the database.
func (op Operation) destination() string {
	switch {
	case !op.Spec.OnlyReplaces():
		return text.Line(op.Spec.TargetVersion, maxName)
	case op.Spec.MovesBack():
		return "old nodes"
	}
	return "new nodes"
}

func describeChoice(r *crd.Replace) string { return text.Line(r.Describe(), maxMessage) }

// choiceFact returns a label and a value that say which nodes are replaced.
func choiceFact(r *crd.Replace, movesBack bool) []string {
	switch {
	case r == nil:
		return nil
	case movesBack:
		return []string{"Back to", describeChoice(r)}
	}
	return []string{"Replaces", describeChoice(r)}
}

// selection says what a step is narrowed to, which tells batches apart.
func selection(step crd.Step) string {
	return text.Line(text.List(slices.Concat(step.ResourcePoolIDs, step.ComponentIDs)), 24)
}
