package record_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	"github.com/kuo/kuo/internal/builtin/clustertest"
	"github.com/kuo/kuo/internal/builtin/record"
)

const karpenter, autoscaler = "karpenter.sh/do-not-disrupt", "cluster-autoscaler.kubernetes.io/scale-down-disabled"

var owner = record.Owner{Installation: "5b1f/kuo-system", Operation: "ops/up", UID: "9c2e"}

// setMarks also checks that there is nothing left to change afterwards.
func setMarks(c *clustertest.Cluster, node *corev1.Node, marks record.Marks) {
	c.Apply(record.SetMarks(node, marks, owner))
	assert.True(c.T, record.SetMarks(node, marks, owner).Empty())
}

func TestOnlyKuosOwnMarksAreUndone(t *testing.T) {
	c := clustertest.New(t)
	plain, theirs := c.Node("plain", ""), c.Node("theirs", "")
	theirs.Spec.Unschedulable, theirs.Annotations = true, map[string]string{karpenter: "true"}
	all := record.Marks{Cordoned: true, Protected: true, SafeToDelete: true, NodeID: true}
	setMarks(c, plain, all)
	setMarks(c, theirs, all)
	assert.Equal(t, all, record.MarksOf(plain))
	assert.Equal(t, owner, record.OwnerOf(&plain.ObjectMeta))
	assert.True(t, plain.Spec.Unschedulable)
	assert.Equal(t, map[string]string{
		karpenter: "true", autoscaler: "true",
		"kvm.ng.tidbcloud.com/marked-by": `{"installation":"5b1f/kuo-system","operation":"ops/up","uid":"9c2e","cordon":true,"annotations":["` + autoscaler + `","` + karpenter + `"]}`,
	}, plain.Annotations)
	assert.False(t, record.MarksOf(theirs).Cordoned)
	assert.True(t, record.IsProtected(theirs))

	setMarks(c, plain, record.Marks{})
	setMarks(c, theirs, record.Marks{})
	assert.False(t, plain.Spec.Unschedulable)
	assert.Empty(t, plain.Annotations)
	assert.Empty(t, plain.Labels)
	assert.True(t, theirs.Spec.Unschedulable)
	assert.Equal(t, map[string]string{karpenter: "true"}, theirs.Annotations)
}

func TestADamagedClaimUndoesNothingOfAnyoneElses(t *testing.T) {
	for _, claim := range []string{"{", `{"annotations": ["team"]}`} {
		c := clustertest.New(t)
		node := c.Node("a", "")
		node.Spec.Unschedulable, node.Annotations = true, map[string]string{record.AnnotationMarks: claim, karpenter: "true", "team": "db"}
		setMarks(c, node, record.Marks{})
		assert.True(t, node.Spec.Unschedulable)
		assert.Equal(t, map[string]string{karpenter: "true", "team": "db"}, node.Annotations)
	}
}
