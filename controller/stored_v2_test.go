package controller

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/internal/contract"
	"github.com/kuo/kuo/internal/simulator"
)

// The files in testdata/stored/v2 were captured from the controller of 3c27d37, running against
// the simulator. NAME.yaml has the stored objects. NAME.backends.yaml has the time of the capture
// and the calls that the backends had accepted by then. Never edit them: each must carry on in
// every later release.
func TestStoredV2OperationsCarryOn(t *testing.T) {
	resume := func(t *testing.T, w *world) {
		assert.Equal(t, crd.ReasonPaused, w.status("op").Reason())
		assert.Equal(t, 1, w.onNewNodes(), "the second TiKV waits for the end of the pause")
		w.editSpec("op", paused(false))
	}
	for name, c := range map[string]struct {
		// user acts after the operator has run for three hours.
		user func(*testing.T, *world)
		// completes is the operation that must complete, and calls are those made since the capture.
		completes      string
		calls          []string
		tikvOnNewNodes int
	}{
		"move-sent":       {completes: "op", calls: []string{"delete 1.33"}, tikvOnNewNodes: 2},
		"withdrawing":     {user: resume, completes: "op", calls: []string{"withdraw", "TIKV", "delete 1.33"}, tikvOnNewNodes: 2},
		"paused-and-held": {user: resume, completes: "op", calls: []string{"TIKV", "delete 1.33"}, tikvOnNewNodes: 2},
		"awaiting-approval": {
			user: func(t *testing.T, w *world) {
				assert.Equal(t, crd.ReasonAwaitingApproval, w.status("op").Reason())
				w.annotate("op", crd.Approve, storedToken(t, "awaiting-approval"))
			},
			completes: "op", calls: []string{"TIKV", "delete 1.33"}, tikvOnNewNodes: 2,
		},
		"rolling-back": {completes: "op-back", calls: []string{"PD back"}, tikvOnNewNodes: 0},
	} {
		t.Run(name, func(t *testing.T) {
			w, earlierCalls := restoreV2(t, name, "PD", "TIKV")
			w.run(3 * time.Hour)
			if c.user != nil {
				c.user(t, w)
			}
			w.untilReason(c.completes, crd.ReasonCompleted)
			assert.Equal(t, c.calls, w.called()[earlierCalls:])
			assert.Equal(t, c.tikvOnNewNodes, w.onNewNodes())
		})
	}
}

func TestAStoredV2RolloutCarriesOnInMidWave(t *testing.T) {
	w, earlierCalls := restoreV2(t, "rollout-mid-wave", "TIKV")
	w.untilFleet(crd.ReasonCompleted)
	w.untilReason("d", crd.ReasonCompleted)
	assert.Equal(t, "4/4", w.fleet().Done)

	calls := map[string][]string{}
	for i, call := range w.sim.Calls()[earlierCalls:] {
		calls[call.DataPlane] = append(calls[call.DataPlane], w.called()[earlierCalls+i])
	}
	whole := []string{"infra 1.34", "TIKV", "delete 1.33"}
	assert.Equal(t, map[string][]string{"b": {"delete 1.33"}, "c": whole, "d": whole}, calls)
}

func TestAStoredV2RolloutFinishesItsSoak(t *testing.T) {
	w, _ := restoreV2(t, "rollout-soaking", "TIKV")
	w.run(50 * time.Minute)
	assert.Equal(t, crd.ReasonSoaking, w.fleet().Reason(), "one hour of two had passed")
	w.run(time.Hour)
	require.Equal(t, crd.ReasonAwaitingApproval, w.fleet().Reason(), "the soak does not start again")
	assert.Equal(t, []string{"a"}, w.begun())

	w.approveWave(w.rollouts[fleet].Token())
	w.untilFleet(crd.ReasonCompleted)
	w.untilReason("b", crd.ReasonCompleted)
}

// restoreV2 starts a new operator on the stored objects, and checks that each of them opens whole.
// It also returns how many calls the backends had accepted before.
func restoreV2(t *testing.T, name string, componentTypes ...string) (w *world, earlierCalls int) {
	w = newFleetWorld(t)
	for document := range strings.SplitSeq(readStoredV2(t, name+".yaml"), "\n---\n") {
		var stored unstructured.Unstructured
		require.NoError(t, yaml.Unmarshal([]byte(document), &stored))
		if stored.GetKind() == crd.RolloutKind {
			rollout, err := crd.RolloutFromUnstructured(&stored)
			require.NoError(t, err)
			require.Equal(t, stored.Object, convert[unstructured.Unstructured](rollout).Object, "the rollout opens whole")
			w.commitRollout(rolloutChange{rollout: rollout})
			continue
		}
		op, err := crd.FromUnstructured(&stored)
		require.NoError(t, err)
		require.Equal(t, stored.Object, toUnstructured(op).Object, "the operation opens whole")
		w.commit(op, false)
		w.sim.Add(op.Spec.DataPlaneID, simulator.NewDataPlane("1.33", componentTypes...))
	}

	var backends struct {
		CapturedAt time.Time
		Accepted   []simulator.Call
	}
	require.NoError(t, yaml.Unmarshal([]byte(readStoredV2(t, name+".backends.yaml")), &backends))
	for _, call := range backends.Accepted {
		w.clock.SetTime(call.Time)
		replayStoredCall(t, w.sim, call)
	}
	w.clock.SetTime(backends.CapturedAt)
	w.restart()
	return w, len(backends.Accepted)
}

func replayStoredCall(t *testing.T, sim *simulator.Simulator, call simulator.Call) {
	switch ctx := t.Context(); call.Name {
	case contract.UpgradeDataPlane:
		require.NoError(t, sim.DPMGR().UpgradeDataPlane(ctx, call.DataPlane, call.Version, call.Key))
	case contract.DeleteNodePool:
		require.NoError(t, sim.DPMGR().DeleteNodePool(ctx, call.DataPlane, call.Version, call.Key))
	case contract.UpgradeComponents:
		require.NoError(t, sim.CSNG().UpgradeComponents(ctx, call.DataPlane, call.Request, call.Key))
	case contract.WithdrawComponents:
		require.NoError(t, sim.CSNG().WithdrawComponents(ctx, call.DataPlane, call.Request.RequestID, call.Key))
	default:
		require.FailNow(t, "the fixture has an unknown call", call.Name)
	}
}

// storedToken returns the approval token that the release showed to the user.
func storedToken(t *testing.T, name string) string {
	_, rest, found := strings.Cut(readStoredV2(t, name+".yaml"), crd.Approve.Annotation()+"=")
	require.True(t, found, "the stored message has no token")
	return strings.Trim(strings.Fields(rest)[0], "'\"`")
}

func readStoredV2(t *testing.T, file string) string {
	data, err := os.ReadFile(filepath.Join("testdata", "stored", "v2", file))
	require.NoError(t, err)
	return string(data)
}
