package e2e

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"github.com/kuo/kuo/crd"
)

// testWhoMayEditApprovals needs manifests/approvers.yaml, and the users editor and approver.
func testWhoMayEditApprovals(t *testing.T, w *world, userPrefix string) {
	gated := infraUpgrade("gated", "1.33")
	gated.Spec.DataPlaneID, gated.Spec.Paused, gated.Spec.Rollout = "elsewhere", true, "gated"
	gated.Spec.Steps = []crd.Step{
		{Target: "TIKV", Version: "1.33", ResourcePoolIDs: []string{"canary"}},
		{Target: "TIKV", Version: "1.33", Options: map[string]string{crd.OptionApproval: "required", crd.OptionTimeout: "1h"}},
		{Target: "TIDB", Version: "1.33"},
		{Target: "cleanup-nodepools", Version: "1.33", Options: map[string]string{crd.OptionApproval: "required", crd.OptionVersionsToDelete: "1.32"}},
	}
	long := infraUpgrade("long", "1.33")
	long.Spec.DataPlaneID, long.Spec.Paused, long.Spec.Steps = "far", true, nil
	for i := range 300 {
		pools := []string{fmt.Sprint("tenant-", i), fmt.Sprint("other-tenant-", i)}
		long.Spec.Steps = append(long.Spec.Steps, crd.Step{Target: "TIKV", Version: "1.33", ResourcePoolIDs: pools, Options: gated.Spec.Steps[1].Options})
	}
	w.apply(gated, long)
	w.applyText(rolloutText("gated", "{waves: [{operations: [a]}, {operations: [gated], approval: required}, {operations: [c]}]}"))

	const (
		operation, longOperation, rollout = "gated", "long", "rollout"
		allowed, refused                  = true, false
		cleanup                           = `{"target": "cleanup-nodepools", "version": "1.33", "options": {"versions-to-delete": "1.32"}}`
	)
	remove := func(path string) string { return fmt.Sprintf(`{"op": "remove", "path": "/spec/%s"}`, path) }
	add := func(path, value string) string {
		return fmt.Sprintf(`{"op": "add", "path": "/spec/%s", "value": %s}`, path, value)
	}
	move := func(from, to string) string {
		return fmt.Sprintf(`{"op": "move", "from": "/spec/%s", "path": "/spec/%s"}`, from, to)
	}
	clients := map[string]dynamic.Interface{}
	for _, name := range []string{"editor", "approver"} {
		config := w.cluster.Config()
		config.Impersonate.UserName, config.QPS = userPrefix+name, -1
		client, err := dynamic.NewForConfig(config)
		require.NoError(t, err)
		clients[name] = client
	}
	for _, edit := range []struct {
		object, patch string
		editorMay     bool
	}{
		{operation, remove("steps/1/options/approval"), refused},
		{operation, remove("steps/1/options"), refused},
		{operation, add("steps/1/options/approval", `" "`), refused},
		{operation, remove("steps/1"), refused},
		{operation, move("steps/2", "steps/1"), refused},
		{operation, move("steps/1/options", "steps/2/options"), refused},
		{operation, add("steps/1", `{"target": "TIKV", "version": "1.33"}`), refused},
		{operation, add("steps/1/target", `"PD"`), refused},
		{operation, remove("steps/0/resourcePoolIds"), refused},
		{operation, remove("steps/3/options/approval"), refused},
		{operation, add("steps/3/options/approval", `""`), refused},
		{operation, remove("steps/3"), refused},
		{operation, add("steps/3", cleanup), refused},
		{operation, remove("rollout"), refused},
		{operation, add("steps/1/options/timeout", `"2h"`), allowed},
		{operation, add("steps/1/options/allow-downtime", `"true"`), allowed},
		{operation, add("steps/0/options", `{"approval": "required"}`), allowed},
		{operation, add("steps/3", `{"target": "TICDC", "version": "1.33"}`), allowed},
		{operation, add("paused", "false"), allowed},
		{longOperation, add("paused", "false"), allowed},
		{longOperation, remove("steps/299/options/approval"), refused},
		{rollout, remove("waves/1/approval"), refused},
		{rollout, remove("waves/1"), refused},
		{rollout, move("waves/2", "waves/0"), refused},
		{rollout, move("waves/2/operations/0", "waves/0/operations/0") + "," + remove("waves/2"), refused},
		{rollout, add("waves/0/approval", `"required"`), allowed},
		{rollout, add("waves/2/operations/-", `"d"`), allowed},
		{rollout, add("waves/1/soak", `"1h"`), allowed},
	} {
		resource, name := crd.Resource(), edit.object
		if edit.object == rollout {
			resource, name = crd.RolloutResource(), "gated"
		}
		try := func(user string) error {
			_, err := clients[user].Resource(resource).Namespace(w.name).
				Patch(t.Context(), name, types.JSONPatchType, []byte("["+edit.patch+"]"), metav1.PatchOptions{DryRun: []string{metav1.DryRunAll}})
			return err
		}
		assert.NoError(t, try("approver"), edit.patch)
		if edit.editorMay {
			assert.NoError(t, try("editor"), edit.patch)
		} else {
			assert.ErrorContains(t, try("editor"), "only an approver may", edit.patch)
		}
	}
}
