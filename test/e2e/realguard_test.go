//go:build real

package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuo/kuo/internal/webhook"
	"github.com/kuo/kuo/test/testbed"
)

// Without the guard, drift takes every PD and TiKV down together.
func TestRealGuardAndKarpentersDrift(t *testing.T) {
	t.Parallel()
	karpenter := startKarpenter(t)
	require.NoError(t, karpenter.UpgradeControlPlane(t.Context()))
	w := newKarpenterGuardWorld(t, karpenter)
	w.guard(webhook.Replace)
	require.NoError(t, karpenter.UpgradeImage(t.Context()))

	w.awaitNoNodes(oldImage)
	w.assertNoHarmAndNoMarks(testbed.Pods)
	t.Logf("Karpenter launched %d nodes; the pods left in this order: %v", karpenter.Launched(), w.bed.Departures(testbed.Namespace))
}

func TestRealGuardAndKarpentersConsolidation(t *testing.T) {
	t.Parallel()
	karpenter := startKarpenter(t)
	w := newKarpenterGuardWorld(t, karpenter)
	w.guard(webhook.Replace)
	require.NoError(t, karpenter.OfferCheaperMachines(t.Context()))

	w.awaitNoNodes("node.kubernetes.io/instance-type in (pd,tikv)")
	w.assertNoHarmAndNoMarks(testbed.Pods)
	assert.Contains(t, karpenter.KarpenterLog(), "Underutilized")
	t.Logf("Karpenter launched %d nodes; the pods left in this order: %v", karpenter.Launched(), w.bed.Departures(testbed.Namespace))
}

// Karpenter wants three PD on one node. The guard keeps them apart, so each evicted PD gets a new node,
// and Karpenter tries again without end. Two moves would have been enough to pack them.
func TestRealGuardAndKarpentersRepacking(t *testing.T) {
	t.Parallel()
	karpenter := startKarpenter(t)
	w := newKarpenterGuardWorld(t, karpenter)
	require.NoError(t, karpenter.AddSmallDatabase(t.Context()))
	w.guard(webhook.Replace)
	require.NoError(t, karpenter.RemoveBallast(t.Context()))

	w.awaitMoves(func() bool { return len(w.bed.Departures(testbed.Namespace)) >= 2 })
	eventually(t, func() error { return w.bed.Serving(t.Context(), testbed.Pods+testbed.SmallDatabasePods) })
	assert.NoError(t, w.bed.Damage())
	assert.NoError(t, w.bed.SpreadKept())
	t.Logf("Karpenter launched %d nodes; the pods left in this order: %v", karpenter.Launched(), w.bed.Departures(testbed.Namespace))
}

// The auditor finds damage unless the value `none` has the real TiDB Operator hand over, and keep the pod.
func TestRealGuardAndTiDBOperator(t *testing.T) {
	t.Parallel()
	bed, err := testbed.StartRealSelfManaged(t.Context(), testbed.Real{TiDBOperator: true})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, bed.Stop()) })
	logOperatorOnFailure(t, bed.Bed)
	w := newGuardWorld(t, bed, realPace...)
	w.guard(webhook.Replace)
	oldNodes := w.databaseNodes()
	for _, group := range testbed.Groups() {
		w.addNode(group)
	}

	w.finishDrain(w.startDrain(oldNodes...))
	w.admin(append([]string{"uncordon"}, oldNodes...)...)
	w.assertNoHarmAndNoMarks(testbed.Pods)
	w.assertEvictedOnce(testbed.Pods - 2) // Discovery and the dashboard are on the admin node.
}

func newKarpenterGuardWorld(t *testing.T, karpenter *testbed.Karpenter) *guardWorld {
	t.Helper()
	karpenter.AllowDrains()
	return newGuardWorld(t, karpenter.SelfManaged, karpenterPace...)
}

// awaitNoNodes waits until Karpenter has removed every node that matches a selector.
func (w *guardWorld) awaitNoNodes(selector string) {
	w.t.Helper()
	count := func() int {
		list, err := w.bed.Core.Nodes().List(w.t.Context(), metav1.ListOptions{LabelSelector: selector})
		require.NoError(w.t, err)
		return len(list.Items)
	}
	require.NotZero(w.t, count())
	w.awaitMoves(func() bool { return count() == 0 })
}
