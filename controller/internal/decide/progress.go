package decide

import (
	"reflect"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/csng"
	"github.com/kuo/kuo/internal/bookkeeping"
)

// onlyProgress reports whether the status says nothing new but that the running step
// has been accepted, or has come further. Were it lost in a crash, the request would be
// repeated under the same key, and no component would be thought further on than it is.
func (d *decider) onlyProgress() bool {
	r, was, is := &d.result, &d.op.Status, d.status
	if r.Request != nil || r.Again || len(r.Events) > 0 || was.RunningStep() == nil || is.RunningStep() == nil ||
		is.Reason() != crd.ReasonStepRunning || len(was.CompletedSteps) != len(is.CompletedSteps) || is.CurrentStep.MovesBack() {
		return false
	}
	return reflect.DeepEqual(withoutProgress(*was), withoutProgress(*is)) && d.onlyMovedOn(was.ResourcePools, is.ResourcePools)
}

func withoutProgress(s crd.Status) crd.Status {
	s.CurrentStep = new(*s.CurrentStep)
	s.Message, s.CurrentStep.Message, s.CurrentStep.LastAPICallTime, s.K8sInfo, s.ResourcePools = "", "", nil, nil, nil
	s.Conditions = slices.DeleteFunc(slices.Clone(s.Conditions), func(c metav1.Condition) bool {
		return c.Type == string(bookkeeping.Moved.Type) || c.Type == string(bookkeeping.BackendQuiet.Type)
	})
	for i := range s.Conditions {
		if s.Conditions[i].Type == crd.ConditionProgressing {
			s.Conditions[i].Message = ""
		}
	}
	return s
}

// onlyMovedOn reports whether what is stored would hold a cleanup wherever the new listing would.
func (d *decider) onlyMovedOn(stored, seen []crd.ResourcePool) bool {
	known, isBehind := map[componentKey]crd.Component{}, behind(d.op.Spec.TargetVersion)
	for _, pool := range stored {
		for _, c := range pool.Components {
			known[componentKey{pool.ID, c.ID, c.ComponentType}] = c
		}
	}
	for _, pool := range seen {
		for _, c := range pool.Components {
			was, found := known[componentKey{pool.ID, c.ID, c.ComponentType}]
			live := found && !isMissing(was.Phase) && !isMissing(c.Phase) && !csng.OffWorkers(was.Phase)
			if was != c && (!live || !isBehind(was.NodeVersion) || c.NodeVersion != was.NodeVersion && isBehind(c.NodeVersion)) {
				return false
			}
		}
	}
	return true
}
