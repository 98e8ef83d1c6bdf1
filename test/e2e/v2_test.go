package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/yaml"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/test/testbed"
)

func TestAV2DatabaseMovesBesideAV1One(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	bed, err := testbed.StartSelfManaged(ctx)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, bed.Stop()) })
	w := &nodesWorld{world: &world{namespace: newNamespace(t, bed.Cluster)}, bed: bed}
	w.laptop = w.adminLaptop()
	require.NoError(t, bed.AddV2(ctx))

	t.Log("The manifest's account moves both databases")
	_, out, _ := strings.Cut(w.laptop.run("kuo plan --to 1.34"), "apiVersion:")
	var planned crd.Operation
	require.NoError(t, yaml.UnmarshalStrict([]byte("apiVersion:"+out), &planned))
	require.NoError(t, bed.UpgradeControlPlane(ctx))
	for _, g := range testbed.Groups() {
		w.addNode(g)
	}
	w.kubeconfig, err = bed.InstallStandalone(ctx, "../../manifests")
	require.NoError(t, err)
	operator := w.startStandalone()
	w.apply(&planned)
	w.operation = planned.Name
	w.follow(func(op *crd.Operation) bool {
		step := op.Status.RunningStep()
		return step != nil && step.Target == "cleanup-nodepools" && reason(op) == crd.ReasonWaitingForUser
	})
	assert.ErrorContains(t, w.patchV2Cluster(`{"spec": {"paused": true}}`), "kuo may not change a spec")
	_, err = bed.RemoveOldNodes(ctx)
	require.NoError(t, err)
	w.follow(completed)

	departures := bed.Departures(testbed.V2Namespace)
	require.Len(t, departures, testbed.V2Pods)
	for _, d := range departures {
		assert.Equal(t, d.Pod != testbed.V2Leader, d.How == testbed.ByEviction, d.Pod)
	}
	assert.Equal(t, testbed.Departure{Component: "pd", Pod: testbed.V2Leader, How: testbed.ByDeletion}, departures[2], "TiDB Operator re-creates the leader's pod")
	assert.NoError(t, bed.SpreadKept())
	assert.True(t, w.hasGone("basic-tikv-0"))
	assert.NoError(t, bed.Unmarked(ctx))
	assert.NotContains(t, w.admin("get", "clusters.core.pingcap.com", "--all-namespaces", "--output=jsonpath={.items[*].metadata.annotations}"), crd.Group)
	assert.NotRegexp(t, "(?i)forbidden|denied", operator.Log())
}

// patchV2Cluster does so with the manifest's account, which may not get it as kubectl would first.
func (w *nodesWorld) patchV2Cluster(patch string) error {
	w.t.Helper()
	config, err := clientcmd.BuildConfigFromFlags("", w.kubeconfig)
	require.NoError(w.t, err)
	clusters := dynamic.NewForConfigOrDie(config).Resource(schema.GroupVersionResource{Group: "core.pingcap.com", Version: "v1alpha1", Resource: "clusters"})
	_, err = clusters.Namespace(testbed.V2Namespace).Patch(w.t.Context(), "second", types.MergePatchType, []byte(patch), metav1.PatchOptions{})
	return err
}
