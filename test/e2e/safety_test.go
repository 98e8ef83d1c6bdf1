package e2e

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/test/testbed"
)

// loosePods counts the pods of testdata/loose.yaml.
const loosePods = 9

// plainNode has no taint, and room for the whole database of testdata/loose.yaml.
var plainNode = testbed.Group{Role: "admin", Zone: "eu-west-1a"}

func TestPodsThatOnlyPreferToKeepApartStayApart(t *testing.T) {
	t.Parallel()
	w := newLooseWorld(t)
	first := w.addNode(plainNode)
	w.startStandalone()
	w.startUpgrade()

	t.Log("One new node could hold everything, and kuo asks for two more")
	w.awaitChecklist("add 2 nodes on 1.34, each with room for 100m CPU and 256Mi of memory")
	assert.Empty(t, w.bed.Departures(testbed.Namespace))

	t.Log("Plenty come, but the scheduler would rather use the first")
	w.bed.Freeze()
	for range 5 {
		w.admin("taint", "node", w.addNode(plainNode), "reserve=true:PreferNoSchedule")
	}
	w.bed.Thaw()
	w.finishUpgrade()
	assert.Len(t, w.nodesOf("pd"), 3)
	assert.Len(t, w.nodesOf("tikv"), 3)
	assert.Len(t, w.nodesOf("tidb"), 2)

	t.Log("Without kuo, the scheduler does put two stores on that node")
	others := w.names("pods", "--namespace="+testbed.Namespace, "--selector=app.kubernetes.io/component=tikv", "--field-selector=spec.nodeName!="+first)
	for _, pod := range others {
		w.admin("delete", pod, "--namespace="+testbed.Namespace)
		eventually(t, func() error { return w.bed.StoresAtRest(3) })
	}
	assert.Equal(t, []string{first}, w.nodesOf("tikv"))
	assert.ErrorContains(t, w.bed.SpreadKept(), "tikv went from 3 nodes")
}

func TestAQuotaAdmitsThePlaceholderOfAPodWithoutRequests(t *testing.T) {
	t.Parallel()
	w := newLooseWorld(t, "resourcequota")
	for range 3 {
		w.addNode(plainNode)
	}
	w.admin("create", "quota", "all", "--namespace=kuo-system", "--hard=requests.cpu=4,requests.memory=8Gi,limits.memory=8Gi")
	w.admin("label", "namespace", "kuo-system", "pod-security.kubernetes.io/enforce-") // Only the quota is to refuse the next pod.
	w.awaitRefusal("must specify limits.memory", "run", "bare", "--namespace=kuo-system", "--image=never-pulled")
	require.Equal(t, "{}", w.admin("get", "pods", "--namespace="+testbed.Namespace, "--selector=app.kubernetes.io/component=discovery",
		"--output=jsonpath={.items[0].spec.containers[0].resources}"))

	w.startStandalone()
	w.startUpgrade()
	w.finishUpgrade()
}

const frozenPods = `
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: frozen-pods}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [UPDATE]}]
  validations: [{expression: "false", message: pods are immutable here}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: frozen-pods}
spec: {policyName: frozen-pods, validationActions: [Deny]}
`

func TestAdmissionThatRefusesAHandoverIsShownAndCallsAPerson(t *testing.T) {
	t.Parallel()
	w := newLooseWorld(t)
	for range 3 {
		w.addNode(plainNode)
	}
	_, err := w.bed.Kubectl(t.Context(), []byte(frozenPods), "create", "--filename=-")
	require.NoError(t, err)
	const refusal = "pods are immutable here"
	w.awaitRefusal(refusal, "annotate", "pod/basic-pd-0", "--namespace="+testbed.Namespace, "a=b")

	t.Log("The policy's own words are shown, and at first kuo only waits")
	kuo := w.startStandalone("--leader-elect=false")
	w.startUpgrade()
	op := w.follow(func(op *crd.Operation) bool { return strings.Contains(op.Status.Message, refusal) })
	assert.NotEqual(t, crd.ReasonWaitingForUser, reason(op))

	t.Log("Once --wait-timeout has passed, kuo calls a person")
	kuo.Kill()
	w.startStandalone("--leader-elect=false", "--wait-timeout=1s")
	w.follow(func(op *crd.Operation) bool {
		return reason(op) == crd.ReasonWaitingForUser && strings.Contains(op.Status.Message, refusal)
	})
	status := w.laptop.run("kuo status " + w.operation)
	t.Log(status)
	assert.Contains(t, strings.Join(strings.Fields(status), " "), refusal)
	assert.False(t, w.hasGone("basic-pd-0") || w.hasGone("basic-pd-1") || w.hasGone("basic-pd-2"))

	t.Log("The person removes the policy, and the move goes on")
	w.admin("delete", "validatingadmissionpolicybinding", "frozen-pods")
	w.follow(func(*crd.Operation) bool { return w.hasGone("basic-pd-1") })
}

func TestPingCAPsBasicExampleNeedsLeaveForDowntime(t *testing.T) {
	t.Parallel()
	w := newEmptyWorld(t, testbed.Real{})
	w.addNode(plainNode)
	require.NoError(t, w.bed.Deploy(t.Context(), []byte(`
apiVersion: pingcap.com/v1alpha1
kind: TidbCluster
metadata: {name: basic, namespace: default}
spec: {version: v8.5.0, pd: {replicas: 1}, tikv: {replicas: 1}, tidb: {replicas: 1}}`), 4, "default"))
	w.admin("wait", "tidbcluster/basic", "--namespace=default", "--for=condition=Ready", "--timeout="+waitLimit.String())

	refusal := strings.Join(strings.Fields(w.laptop.fails("kuo plan --to 1.34")), " ")
	for _, want := range []string{"its only PD", "its only TiKV", "the only TiDB", "allow-downtime"} {
		assert.Contains(t, refusal, want)
	}
	assert.Contains(t, w.laptop.run("kuo plan --to 1.34 --allow-downtime"), "allow-downtime:")
}

// newEmptyWorld has no nodes, no database, and nothing of kuo's.
func newEmptyWorld(t *testing.T, which testbed.Real, controllers ...string) *nodesWorld {
	t.Helper()
	bed, err := testbed.StartEmpty(t.Context(), which, controllers...)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, bed.Stop()) })
	w := &nodesWorld{world: &world{namespace: newNamespace(t, bed.Cluster)}, bed: bed}
	w.laptop = w.adminLaptop()
	return w
}

// newLooseWorld has the database of testdata/loose.yaml on three old nodes, a new control plane, and kuo's manifest.
func newLooseWorld(t *testing.T, controllers ...string) *nodesWorld {
	t.Helper()
	w := newEmptyWorld(t, testbed.Real{}, controllers...)
	for range 3 {
		w.addNode(plainNode)
	}
	w.deployFile("loose.yaml", loosePods)
	require.Len(t, w.nodesOf("pd"), 3)
	require.Len(t, w.nodesOf("tikv"), 3)
	w.upgradeControlPlaneAndInstall()
	return w
}

func (w *nodesWorld) deployFile(name string, pods int) {
	w.t.Helper()
	manifest, err := os.ReadFile("testdata/" + name)
	require.NoError(w.t, err)
	require.NoError(w.t, w.bed.Deploy(w.t.Context(), manifest, pods, testbed.Namespace))
	w.admin("wait", "tidbcluster/basic", "--namespace="+testbed.Namespace, "--for=condition=Ready", "--timeout="+waitLimit.String())
}

func (w *nodesWorld) upgradeControlPlaneAndInstall() {
	w.t.Helper()
	err := w.bed.UpgradeControlPlane(w.t.Context())
	require.NoError(w.t, err)
	w.kubeconfig, err = w.bed.InstallStandalone(w.t.Context(), "../../manifests")
	require.NoError(w.t, err)
}

// startUpgrade applies what kuo plan writes.
func (w *nodesWorld) startUpgrade() {
	w.t.Helper()
	_, out, _ := strings.Cut(w.laptop.run("kuo plan --to 1.34"), "apiVersion:") // Notes come first.
	var planned crd.Operation
	require.NoError(w.t, yaml.UnmarshalStrict([]byte("apiVersion:"+out), &planned))
	w.apply(&planned)
	w.operation = planned.Name
}

// finishUpgrade removes the old nodes when kuo asks, and checks that each pod of testdata/loose.yaml moved once.
func (w *nodesWorld) finishUpgrade() {
	t := w.t
	t.Helper()
	w.follow(func(op *crd.Operation) bool {
		step := op.Status.RunningStep()
		return step != nil && step.Target == "cleanup-nodepools" && reason(op) == crd.ReasonWaitingForUser
	})
	_, err := w.bed.RemoveOldNodes(t.Context())
	require.NoError(t, err)
	w.follow(completed)
	assert.Len(t, w.bed.Departures(testbed.Namespace), loosePods)
	assert.NoError(t, w.bed.SpreadKept())
	assert.NoError(t, w.bed.Unmarked(t.Context()))
}

// nodesOf returns the nodes that have a pod of the component, in order.
func (w *nodesWorld) nodesOf(component string) []string {
	w.t.Helper()
	names := strings.Fields(w.admin("get", "pods", "--namespace="+testbed.Namespace,
		"--selector=app.kubernetes.io/component="+component, "--output=jsonpath={.items[*].spec.nodeName}"))
	slices.Sort(names)
	return slices.Compact(names)
}

// awaitRefusal waits until admission refuses a dry run of a kubectl command. A new quota or policy takes a moment to apply.
func (w *nodesWorld) awaitRefusal(words string, args ...string) {
	w.t.Helper()
	eventually(w.t, func() error {
		if _, err := w.bed.Kubectl(w.t.Context(), nil, append(args, "--dry-run=server")...); err == nil || !strings.Contains(err.Error(), words) {
			return fmt.Errorf("kubectl %s is not refused with %q: %w", args[0], words, err)
		}
		return nil
	})
}
