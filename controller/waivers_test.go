package controller

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/dpmgr"
)

func TestWaiversAddedToTheRunningStepReachTheBackend(t *testing.T) {
	w := newBuiltInWorld(t, 5*time.Minute)
	w.create(upgrade("op"))
	w.untilStep("op", "TIKV")
	w.editSpec("op", func(s *crd.Spec) {
		s.Steps[2].Options = map[string]string{crd.OptionAllowDowntime: "true", crd.OptionAllowFewerNodes: "true"}
	})
	w.run(pollInterval)
	want := dpmgr.MoveWork{ComponentType: "TIKV", RequestID: requestOf(w.get("op")), AllowDowntime: true, AllowFewerNodes: true}
	assert.Equal(t, &dpmgr.Request{Move: &want}, w.reported().Request)

	w.untilReason("op", crd.ReasonCompleted)
	assert.Equal(t, wholeUpgrade, w.called())
}

func TestFewerNodeTypesAreThoseWhoseStepsAllAllowIt(t *testing.T) {
	w := newBuiltInWorld(t, time.Minute)
	op := upgrade("op")
	op.Spec.Steps = plan("infra 1.34", "PD", "TIKV", "TIKV", "TIDB", "TIDB")
	for _, i := range []int{0, 2, 3, 4} {
		op.Spec.Steps[i].Options = map[string]string{crd.OptionAllowFewerNodes: "true"}
	}
	w.create(op)
	w.run(pollInterval)
	assert.Empty(t, w.reported().MovedTypes)
	assert.Equal(t, []string{"TIKV"}, w.reported().FewerNodeTypes)
}
