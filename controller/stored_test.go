package controller

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/internal/simulator"
)

// restore has a new operator find a stored operation in its second step, TIKV.
func restore(t *testing.T, name string, edit func(*crd.Operation)) *world {
	w := newWorld(t, time.Minute)
	w.sim.Add("dp", simulator.NewDataPlane("1.33", "TIKV"))
	require.NoError(t, w.sim.DPMGR().UpgradeDataPlane(t.Context(), "dp", "1.34", "before"))
	w.clock.Step(6 * time.Minute)

	data, err := os.ReadFile(filepath.Join("testdata", "stored", name+".yaml"))
	require.NoError(t, err)
	var u unstructured.Unstructured
	require.NoError(t, yaml.Unmarshal(data, &u))
	op, err := crd.FromUnstructured(&u)
	require.NoError(t, err)
	require.Equal(t, u.Object, toUnstructured(op).Object, "it opens whole")
	edit(op)
	w.commit(op, false)
	return w
}

// The files are operations as a release stored them. Add to them, but never
// rewrite one: each must carry on in every later release.
func TestStoredOperationsCarryOn(t *testing.T) {
	for name, check := range map[string]func(*testing.T, *world){
		"call-failing": func(t *testing.T, w *world) {
			assert.Equal(t, []string{"c042f55ffbd53206fd9c058d6050b4df"}, w.keysOf("TIKV"), "the call is repeated under its key")
		},
		"approved":        func(t *testing.T, w *world) { assert.Contains(t, w.reasons(), "Approved") },
		"retry-requested": func(t *testing.T, w *world) { assert.Contains(t, w.reasons(), "RetryRequested") },
		"work-failing":    func(t *testing.T, w *world) { assert.Equal(t, crd.ReasonRetrying, w.reasons()[0]) },
	} {
		t.Run(name, func(t *testing.T) {
			w := restore(t, name, func(*crd.Operation) {})
			w.untilReason("op", crd.ReasonCompleted)
			assert.Equal(t, []string{"infra 1.34", "TIKV", "delete 1.33"}, w.called())
			check(t, w)
		})
	}
}

func TestAStatusWithOnlyTheBaselinesFieldsCarriesOn(t *testing.T) {
	w := restore(t, "call-failing", func(op *crd.Operation) { op.Status.Conditions = nil })
	w.untilReason("op", crd.ReasonCompleted)
	assert.Equal(t, []string{"infra 1.34", "TIKV", "delete 1.33"}, w.called())
}
