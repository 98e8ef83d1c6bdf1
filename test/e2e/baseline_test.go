package e2e

import (
	"errors"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/kuo/kuo/crd"
)

// One cluster goes from no CRD, through the baseline, to ours.
func TestBaselineCRD(t *testing.T) {
	t.Parallel()
	cluster := ownCluster(t)

	t.Run("without a CRD the operator says how to install one", func(t *testing.T) {
		assert.Contains(t, newWorld(t, cluster).launchOperator().refusal(), "kubectl apply")
	})

	baseline, err := os.ReadFile("../../crd/testdata/baseline-crd.yaml")
	require.NoError(t, err)
	require.NoError(t, cluster.InstallCRD(t.Context(), baseline))

	t.Run("the example completes beside unreadable values", func(t *testing.T) {
		w := newWorld(t, cluster)
		w.startOperator()
		junkTTL, badSchedule, shortTTL := example(t), infraUpgrade("bad-schedule", "1.33"), infraUpgrade("short-ttl", "1.34")
		junkTTL.Spec.TTL = "junk"
		badSchedule.Spec.Schedule = "2025-01-01T00:00:00+25:00"
		shortTTL.Spec.TTL = "1s"
		w.apply(badSchedule, junkTTL)

		w.await(badSchedule.Name, because("InvalidSpec"))
		done := w.await(junkTTL.Name, completed)
		w.assertUpgraded(done)
		assert.Regexp(t, `ttl.*"junk"`, done.Status.Message)

		// Once a later operation has expired, the operator has had its chance to delete this one.
		w.apply(shortTTL)
		w.awaitDeletion(shortTTL.Name)
		assert.Equal(t, done.UID, w.get(junkTTL.Name).UID)

		held := w.get(badSchedule.Name)
		assert.Equal(t, crd.Pending, held.Status.Phase)
		assert.Contains(t, held.Status.Message, "spec.schedule")
	})

	t.Run("a replacement is refused", func(t *testing.T) { testAPrunedReplacementIsRefused(t, newWorld(t, cluster)) })

	t.Run("what our CRD would refuse still gets its status once ours is installed", func(t *testing.T) {
		w := newWorld(t, cluster)
		junkTTL, junkStep := infraUpgrade("junk-ttl", "1.33"), infraUpgrade("junk-step", "1.33")
		junkTTL.Spec.TTL = "junk"
		junkStep.Spec.Steps = []crd.Step{{Target: "cleanup-nodepools", Version: "1.33", Options: map[string]string{"timeout": "1hr"}}}
		junkStep.Spec.Schedule = "2999-01-01T00:00:00Z"
		w.apply(junkTTL, junkStep)

		require.NoError(t, cluster.InstallCRD(t.Context(), crd.Definition()))
		eventually(t, func() error {
			if w.admit(func(s *crd.Spec) { s.TTL = "junk" }) == nil {
				return errors.New("our rules are not in force yet")
			}
			return nil
		})

		w.startOperator()
		w.await(junkTTL.Name, completed)
		w.await(junkStep.Name, func(op *crd.Operation) bool {
			return meta.IsStatusConditionFalse(op.Status.Conditions, "PreflightPassed")
		})
	})
}
