package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/test/testbed"
)

func TestMarksGoWithTheirOperation(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	bed, err := testbed.StartSelfManaged(ctx)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, bed.Stop()) })
	w := &nodesWorld{world: &world{namespace: newNamespace(t, bed.Cluster)}, bed: bed}
	w.laptop = w.adminLaptop()
	require.NoError(t, bed.UpgradeControlPlane(ctx))
	w.kubeconfig, err = bed.InstallStandalone(ctx, "../../manifests")
	require.NoError(t, err)
	_, out, _ := strings.Cut(w.laptop.run("kuo plan --to 1.34"), "apiVersion:")
	var planned crd.Operation
	require.NoError(t, yaml.UnmarshalStrict([]byte("apiVersion:"+out), &planned))
	w.operation = planned.Name
	const missingNodes = 9
	waitForNodes := func() {
		w.apply(&planned)
		eventually(t, func() error {
			if placeholders := w.names("pods", "--namespace=kuo-system", "--selector=kvm.ng.tidbcloud.com/placeholder"); len(placeholders) != missingNodes {
				return fmt.Errorf("the placeholders are %v", placeholders)
			}
			return nil
		})
	}

	t.Log("The operation is deleted while kuo is down")
	kuo := w.startStandalone("--leader-elect=false")
	waitForNodes()
	kuo.Kill()
	w.kubectl("delete", "kuo", w.operation)
	kuo = w.startStandalone("--leader-elect=false")
	require.NoError(t, bed.Unmarked(ctx))

	t.Log("kuo is uninstalled, and the user removes its marks, but not their own")
	const theirs = "pd-1a-v1-33-0"
	w.admin("cordon", theirs)
	waitForNodes()
	kuo.Kill()
	assert.Contains(t, w.laptop.fails("kuo release"), w.operation+" is running")
	w.admin("delete", "crd", crd.Resource().GroupResource().String())
	assert.Contains(t, w.laptop.run("kuo release --dry-run"), "Would remove 9 placeholders")
	assert.Contains(t, w.laptop.run("kuo release"), "Removed kuo's marks from 8 nodes")
	assert.Equal(t, []string{"node/" + theirs}, w.names("nodes", "--field-selector=spec.unschedulable=true"))
	w.admin("uncordon", theirs)
	assert.NoError(t, bed.Unmarked(ctx))
	assert.Contains(t, w.laptop.run("kuo release"), "No node has marks")
}
