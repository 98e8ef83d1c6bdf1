//go:build real

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/test/testbed"
)

const (
	// Selectors of Karpenter's nodes.
	anyImage = "testbed/image"
	oldImage = anyImage + "=" + testbed.OldVersion
	newImage = anyImage + "=" + testbed.NewVersion
	// podsOnKarpenter leaves out discovery and the dashboard, which run on the admin node.
	podsOnKarpenter = testbed.Pods - 2
)

func TestRealKarpenterSuppliesTheNewNodes(t *testing.T) {
	t.Parallel()
	w := startKarpenterUpgrade(t, "")
	require.NoError(t, w.karpenter.UpgradeImage(t.Context()))
	require.NoError(t, w.bed.UpgradeControlPlane(t.Context()))

	w.follow(completed) // It fails if Karpenter disrupts a node under the database.
	assert.Empty(t, w.nodes(oldImage))
	assert.Len(t, w.bed.Departures(testbed.Namespace), podsOnKarpenter, "each pod moves once")
	assert.Empty(t, w.bed.Unschedulable(testbed.Namespace))

	t.Log("The nodes under PD and TiKV stay protected until the database has budgets")
	w.awaitProtected(anyImage, w.nodesUnder("pd,tikv"))
	for _, component := range []string{"pd", "tikv"} {
		w.admin("create", "poddisruptionbudget", component, "--namespace="+testbed.Namespace, "--max-unavailable=1", "--selector=app.kubernetes.io/component="+component)
	}
	w.awaitProtected(anyImage, nil)
}

func TestRealKarpenterWithAPinnedImage(t *testing.T) {
	t.Parallel()
	w := startKarpenterUpgrade(t, "")
	original, launched := w.nodes(anyImage), w.karpenter.Launched()
	require.NoError(t, w.bed.UpgradeControlPlane(t.Context()))

	t.Log("Karpenter launches one round of useless nodes, and may remove them again")
	eventually(t, func() error {
		useless := w.karpenter.Launched() - launched
		require.LessOrEqual(t, useless, podsOnKarpenter, "more than one useless node for each pod")
		if nodes := w.nodes(anyImage); useless == 0 || !slices.Equal(nodes, original) {
			return fmt.Errorf("%d useless nodes were launched, and the nodes are %v", useless, nodes)
		}
		return nil
	})
	assert.Equal(t, crd.ReasonWaitingForUser, reason(w.get(w.operation)))
	assert.Empty(t, w.bed.Departures(testbed.Namespace))

	t.Log("The user fixes the image, and has kuo try again")
	require.NoError(t, w.karpenter.UpgradeImage(t.Context()))
	w.laptop.run("kuo pause " + w.operation)
	w.follow(because(crd.ReasonPaused))
	w.laptop.run("kuo resume " + w.operation)
	w.follow(func(op *crd.Operation) bool {
		return op.Status.CurrentStep != nil && op.Status.CurrentStep.Target == "TIKV"
	})
	assert.Subset(t, w.nodes(newImage), w.nodesUnder("pd"))
}

func TestRealKarpenterRollbackAtAnApproval(t *testing.T) {
	t.Parallel()
	w := startKarpenterUpgrade(t, "--approve=TIKV")
	original := w.nodesUnder("pd")
	require.NoError(t, w.karpenter.UpgradeImage(t.Context()))
	require.NoError(t, w.bed.UpgradeControlPlane(t.Context()))

	t.Log("PD's old nodes are empty, and outlast an empty node that has no protection")
	w.follow(because(crd.ReasonAwaitingApproval))
	require.Subset(t, w.nodes(newImage), w.nodesUnder("pd"))
	require.NoError(t, w.karpenter.AwaitConsolidation(t.Context()))
	require.Equal(t, original, w.nodes(oldImage+",dedicated=pd"))
	w.awaitProtected(oldImage+",dedicated=pd", original)

	w.laptop.run("kuo rollback --yes " + w.operation)
	w.operation += "-back"
	w.follow(completed)
	assert.Equal(t, original, w.nodesUnder("pd"))
	assert.Len(t, w.bed.Departures(testbed.Namespace), 6, "each PD moves there and back")
}

func TestRealKarpenterReplacesTheNodesAtTheSameVersion(t *testing.T) {
	t.Parallel()
	w := newKarpenterWorld(t)
	original, launched := w.nodes(anyImage), w.karpenter.Launched()
	w.start("--replace-older-than 0s")

	w.follow(completed) // It fails if Karpenter disrupts a node under the database.
	for _, name := range original {
		assert.NotContains(t, w.nodes(anyImage), name)
	}
	assert.Subset(t, w.nodes(oldImage), w.nodesUnder("pd,tikv,tidb,monitor"), "the version stays")
	assert.Len(t, w.bed.Departures(testbed.Namespace), podsOnKarpenter, "each pod moves once")
	assert.LessOrEqual(t, w.karpenter.Launched()-launched, podsOnKarpenter, "more than one new node for each pod")
	assert.Empty(t, w.bed.Unschedulable(testbed.Namespace))
	w.awaitProtected(anyImage, w.nodesUnder("pd,tikv"))
}

// karpenterWorld is a nodesWorld whose nodes come from the real Karpenter.
type karpenterWorld struct {
	*nodesWorld
	karpenter *testbed.Karpenter
}

// startKarpenterUpgrade returns when an upgrade waits for the control plane, and has protected the database's nodes.
func startKarpenterUpgrade(t *testing.T, planFlags string) *karpenterWorld {
	t.Helper()
	w := newKarpenterWorld(t)
	w.start("--to 1.34 " + planFlags)
	w.awaitProtected(anyImage, w.nodesUnder("pd,tikv,tidb,monitor"))
	return w
}

// karpenterPace gives Karpenter time to launch a node.
var karpenterPace = []string{"--interval=500ms", "--schedule-timeout=2m"}

func startKarpenter(t *testing.T) *testbed.Karpenter {
	t.Helper()
	bed, err := testbed.StartKarpenter(t.Context())
	require.NoError(t, err)
	t.Cleanup(func() {
		if log := bed.KarpenterLog(); t.Failed() {
			t.Log("Karpenter's log ends:\n", log[max(0, len(log)-6000):])
		}
		assert.NoError(t, bed.Stop())
	})
	return bed
}

func newKarpenterWorld(t *testing.T) *karpenterWorld {
	t.Helper()
	bed := startKarpenter(t)
	w := &karpenterWorld{&nodesWorld{world: &world{namespace: newNamespace(t, bed.Cluster)}, bed: bed.SelfManaged}, bed}
	w.laptop = w.adminLaptop()
	var err error
	w.kubeconfig, err = bed.InstallStandalone(t.Context(), "../../manifests")
	require.NoError(t, err)
	w.startStandalone(karpenterPace...)
	return w
}

// start applies the plan that kuo makes with the flags.
func (w *karpenterWorld) start(planFlags string) {
	w.t.Helper()
	_, out, _ := strings.Cut(w.laptop.run("kuo plan "+planFlags), "apiVersion:") // Notes come first.
	var planned crd.Operation
	require.NoError(w.t, yaml.UnmarshalStrict([]byte("apiVersion:"+out), &planned))
	w.apply(&planned)
	w.operation = planned.Name
}

// nodes returns the names of the nodes that match a selector, in order.
func (w *karpenterWorld) nodes(selector string) (names []string) {
	w.t.Helper()
	list, err := w.bed.Core.Nodes().List(w.t.Context(), metav1.ListOptions{LabelSelector: selector})
	require.NoError(w.t, err)
	for i := range list.Items {
		names = append(names, list.Items[i].Name)
	}
	return names
}

// nodesUnder returns the names of the nodes that hold a pod of the components, in order.
func (w *karpenterWorld) nodesUnder(components string) []string {
	w.t.Helper()
	names := strings.Fields(w.admin("get", "pods", "--namespace="+testbed.Namespace,
		"--selector=app.kubernetes.io/component in ("+components+")", "--output=jsonpath={.items[*].spec.nodeName}"))
	require.NotEmpty(w.t, names)
	slices.Sort(names)
	return slices.Compact(names)
}

// awaitProtected waits until, of the nodes that match a selector, exactly these are protected from Karpenter.
func (w *karpenterWorld) awaitProtected(selector string, want []string) {
	w.t.Helper()
	eventually(w.t, func() error {
		list, err := w.bed.Core.Nodes().List(w.t.Context(), metav1.ListOptions{LabelSelector: selector})
		require.NoError(w.t, err)
		var protected []string
		for i := range list.Items {
			if node := &list.Items[i]; node.Annotations["karpenter.sh/do-not-disrupt"] == "true" {
				protected = append(protected, node.Name)
			}
		}
		if !slices.Equal(protected, want) {
			return fmt.Errorf("the protected nodes are %v, not %v", protected, want)
		}
		return nil
	})
}
