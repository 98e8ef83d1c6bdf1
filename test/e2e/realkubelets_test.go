//go:build real

package e2e

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/internal/builtin/cluster"
	"github.com/kuo/kuo/test/realnodes"
	"github.com/kuo/kuo/test/testbed"
)

func TestRealKubeletsRunKuoThroughAnUpgrade(t *testing.T) { inSandbox(t, upgradeOnRealKubelets) }

func TestRealKubeletsServeTheGuardThroughItsService(t *testing.T) { inSandbox(t, drainOnRealKubelets) }

// inSandbox runs the test again in a sandbox. The test must not be parallel, so that no other changes the machine meanwhile.
func inSandbox(t *testing.T, test func(*testing.T)) {
	t.Helper()
	if realnodes.InSandbox() {
		test(t)
		return
	}
	before, err := realnodes.DescribeMachine(t.Context())
	require.NoError(t, err)
	require.Regexp(t, `(?s)cgroup /.*link lo.*mount .*sysctl /proc/sys/vm/overcommit_memory=`, strings.Join(before, "\n"))
	output, err := realnodes.RunInSandbox(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$", "-test.v", "-test.timeout=20m")
	t.Log("In the sandbox:\n" + output)
	if assert.NoError(t, err) {
		assert.Contains(t, output, "--- PASS: "+t.Name())
	}
	after, err := realnodes.DescribeMachine(t.Context())
	require.NoError(t, err)
	assert.Equal(t, strings.Join(before, "\n"), strings.Join(after, "\n"), "the machine has changed")
}

// kubeletsWorld is a cluster in which kuo runs as pods.
type kubeletsWorld struct {
	*namespace
	bed       *testbed.Kubelets
	laptop    *laptop
	operation string
}

func newKubeletsWorld(t *testing.T) *kubeletsWorld {
	t.Helper()
	ctx := t.Context()
	waitLimit = 2 * time.Minute // Real pods are slow to start. No other test runs in this process.
	bed, err := testbed.StartKubelets(ctx)
	require.NoError(t, err)
	t.Cleanup(func() {
		if ctx := context.WithoutCancel(ctx); t.Failed() {
			log, err := bed.Kubectl(ctx, nil, "logs", "--namespace=kuo-system", "--selector=app.kubernetes.io/name=kuo", "--prefix", "--tail=40")
			t.Log(bed.Describe(ctx), log, err)
		}
		assert.NoError(t, bed.Stop())
	})
	w := &kubeletsWorld{namespace: newNamespace(t, bed.Cluster), bed: bed}
	w.laptop = w.adminLaptop()
	return w
}

func drainOnRealKubelets(t *testing.T) {
	ctx, w := t.Context(), newKubeletsWorld(t)
	bed := w.bed
	awaitStatus := func(pattern string) {
		t.Helper()
		eventually(t, func() error {
			if status := w.laptop.run("kuo status"); !regexp.MustCompile(pattern).MatchString(status) {
				return fmt.Errorf("kuo status does not match %s:\n%s", pattern, status)
			}
			return nil
		})
	}

	t.Log("With the manifest and a label, the API server reaches the webhook through its Service")
	w.install()
	w.admin("apply", "--namespace="+testbed.Namespace, "--filename=../../manifests/pd-access.yaml")
	w.admin("label", "namespace", testbed.Namespace, "kvm.ng.tidbcloud.com/guard=in-place")
	bed.Expect(testbed.OneNodeAtATime)
	awaitStatus(`basic +in-place +yes`)

	t.Log("A drain takes kuo's leader, and the other replica holds the database's pods while PD reports missing replicas")
	leader, _, _ := strings.Cut(w.admin("get", "lease/kuo", "--namespace=kuo-system", "--output=jsonpath={.spec.holderIdentity}"), "_")
	node := w.admin("get", "pod", leader, "--namespace=kuo-system", "--output=jsonpath={.spec.nodeName}")
	onNode := strings.Fields(w.admin("get", "pods", "--namespace="+testbed.Namespace, "--field-selector=spec.nodeName="+node, "--output=name"))
	require.GreaterOrEqual(t, len(onNode), 2, "every node has a PD and a TiKV")
	bed.DownPeers.Store(5)
	drain, err := bed.StartReboots(ctx, node)
	require.NoError(t, err)
	t.Cleanup(func() { t.Log(drain.Output()) })
	w.admin("wait", "pod/"+leader, "--namespace=kuo-system", "--for=delete", "--timeout="+waitLimit.String())
	awaitStatus(`(?s)basic +in-place +yes.*a drain has waited.*PD reports 5 regions short`)
	require.Empty(t, bed.Departures(testbed.Namespace))
	require.False(t, drain.Ended())

	t.Log("Once PD is content, the node's pods hand over and are evicted")
	bed.DownPeers.Store(0)
	eventually(t, func() error {
		if !drain.Ended() {
			return fmt.Errorf("the drain has not ended:\n%s", w.laptop.run("kuo status"))
		}
		return nil
	})
	require.NoError(t, drain.Wait())
	assert.Contains(t, drain.Output(), `admission webhook "guard.kvm.ng.tidbcloud.com" denied the request`)
	eventually(t, func() error { return bed.Serving(ctx, testbed.PodsOnKubelets) })
	var evicted []string
	for _, departure := range bed.Departures(testbed.Namespace) {
		assert.Equal(t, testbed.ByEviction, departure.How, departure.Pod)
		evicted = append(evicted, "pod/"+departure.Pod)
	}
	assert.ElementsMatch(t, onNode, evicted)
	assert.NoError(t, bed.Unmarked(ctx))
	assert.NoError(t, bed.Damage()) // It fails if a pod stopped while it had leaders.
	assert.NotRegexp(t, "(?i)forbidden", w.admin("logs", "--namespace=kuo-system", "--selector=app.kubernetes.io/name=kuo", "--tail=-1"))
}

func upgradeOnRealKubelets(t *testing.T) {
	ctx, w := t.Context(), newKubeletsWorld(t)
	bed := w.bed

	t.Log("From outside the cluster, kuo plan reaches PD with the administrator's rights")
	bed.DownPeers.Store(7)
	assert.Regexp(t, `PD\s+reports\s+7\s+regions\s+short`, w.laptop.run("kuo plan --to 1.34 --summary"))
	bed.DownPeers.Store(0)
	_, out, _ := strings.Cut(w.laptop.run("kuo plan --to 1.34"), "apiVersion:") // Notes come first.
	var planned crd.Operation
	require.NoError(t, yaml.UnmarshalStrict([]byte("apiVersion:"+out), &planned))
	w.operation = planned.Name

	t.Log("kuo's image starts on the old nodes")
	w.install()
	firstPods := w.kuoPods()
	w.checkWaysToAPod(strings.TrimPrefix(firstPods[0], "pod/"))

	t.Log("Preflight refuses while kuo may not ask PD")
	w.apply(&planned)
	refused := w.await(w.operation, func(op *crd.Operation) bool { return op.Status.Phase == crd.Failed || op.Status.Phase == crd.Running })
	t.Log(refused.Status.Message)
	require.Equal(t, crd.ReasonPreflightFailed, reason(refused))
	assert.Contains(t, refused.Status.Message, "basic-cluster-client-secret")
	assert.Contains(t, refused.Status.Message, "manifests/pd-access.yaml")

	t.Log("With the grant, the upgrade begins")
	w.admin("apply", "--namespace="+testbed.Namespace, "--filename=../../manifests/pd-access.yaml")
	w.laptop.run("kuo retry " + w.operation)
	w.awaitRetry()
	require.NoError(t, bed.UpgradeControlPlane(ctx))
	bed.DownPeers.Store(5)
	_, err := bed.AddNodes(ctx, "new")
	require.NoError(t, err)

	t.Log("What PD says through the port-forward holds the first pod back")
	w.await(w.operation, func(op *crd.Operation) bool { return strings.Contains(op.Status.Message, "PD reports 5 regions short") })
	assert.Empty(t, bed.Departures(testbed.Namespace))
	bed.DownPeers.Store(0)

	t.Log("The database moves, and the cleanup evicts kuo itself")
	w.follow(func(op *crd.Operation) bool {
		step := op.Status.RunningStep()
		return step != nil && step.Target == "cleanup-nodepools"
	})
	oldNodes := []string{"old-0", "old-1", "old-2"}
	eventually(t, func() error {
		safe := strings.Fields(w.admin("get", "nodes", "--selector="+testbed.SafeToDelete, "--output=jsonpath={.items[*].metadata.name}"))
		if len(safe) < len(oldNodes) {
			return fmt.Errorf("only %v are safe to delete: %s", safe, w.get(w.operation).Status.Message)
		}
		return nil
	})
	eventually(t, func() error {
		if nodes := w.admin("get", "pods", "--all-namespaces", "--output=jsonpath={.items[*].spec.nodeName}"); strings.Contains(nodes, "old") {
			return fmt.Errorf("there are pods on %s: %s", nodes, w.get(w.operation).Status.Message)
		}
		return nil
	})
	for _, node := range oldNodes {
		require.NoError(t, bed.RemoveNode(ctx, node))
	}
	w.follow(completed)
	assert.NoError(t, bed.Upgraded(ctx)) // It fails if two pods of a component were ever down together.
	for _, pod := range w.kuoPods() {
		assert.NotContains(t, firstPods, pod)
	}
}

// install applies the manifest as it is. A test's pace comes from the ConfigMap that the manifest reads.
func (w *kubeletsWorld) install() {
	w.t.Helper()
	w.admin("create", "namespace", "kuo-system", "--save-config")
	w.admin("create", "configmap", "kuo", "--namespace=kuo-system",
		"--from-literal=KUO_SETTLE=1s", "--from-literal=KUO_PD_LEADER_WAIT=2s", "--from-literal=KUO_POLL_INTERVAL=1s", "--from-literal=KUO_INTERVAL=1s",
		"--from-literal=KUO_PLACEHOLDER_IMAGE="+realnodes.StandInImage)
	w.admin("apply", "--filename=../../manifests/standalone.yaml")
	w.admin("rollout", "status", "deployment/kuo", "--namespace=kuo-system", "--timeout="+waitLimit.String())
}

// checkWaysToAPod tries what the upgrade does not: plain HTTP, a closed port and a wrong certificate.
func (w *kubeletsWorld) checkWaysToAPod(kuoPod string) {
	t := w.t
	get := func(config *rest.Config, namespace, pod string, to cluster.Endpoint, path string) error {
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
		defer cancel()
		client, err := cluster.Connect(config, cluster.Options{})
		require.NoError(t, err)
		defer client.Close()
		to.Pod = &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: pod}}
		server, err := client.Dial(ctx, to)
		require.NoError(t, err)
		defer server.Close()
		body, err := server.Get(ctx, path)
		if err != nil {
			return err
		}
		return body.Close()
	}
	admin, account := w.bed.Config(), w.bed.Config()
	account.BearerToken = w.admin("create", "token", "kuo", "--namespace=kuo-system")
	assert.NoError(t, get(admin, "kuo-system", kuoPod, cluster.Endpoint{Port: 8080}, "healthz"), "a port-forward")
	assert.NoError(t, get(account, "kuo-system", kuoPod, cluster.Endpoint{Port: 8080}, "healthz"), "the proxy, for an account that may not forward")
	assert.Regexp(t, "the kubelet says: .*connection refused", get(admin, "kuo-system", kuoPod, cluster.Endpoint{Port: 1}, "healthz"))

	// PD's own certificate is not one for a client.
	pd := cluster.Endpoint{Port: 2379, ClientSecret: "basic-pd-cluster-secret", ServerName: "basic-pd-0.basic-pd-peer." + testbed.Namespace + ".svc"}
	assert.ErrorContains(t, get(admin, testbed.Namespace, "basic-pd-0", pd, "pd/api/v1/leader"), "certificate")
}

// awaitRetry waits until the failed operation runs again, and asks for the control plane.
func (w *kubeletsWorld) awaitRetry() {
	w.t.Helper()
	eventually(w.t, func() error {
		if op := w.get(w.operation); reason(op) != crd.ReasonWaitingForUser {
			return fmt.Errorf("it is %s: %s", op.Status.Phase, op.Status.Message)
		}
		return nil
	})
}

func (w *kubeletsWorld) kuoPods() []string {
	w.t.Helper()
	pods := strings.Fields(w.admin("get", "pods", "--namespace=kuo-system", "--selector=app.kubernetes.io/name=kuo", "--output=name"))
	require.Len(w.t, pods, 2)
	return pods
}

func (w *kubeletsWorld) admin(args ...string) string {
	w.t.Helper()
	out, err := w.bed.Kubectl(w.t.Context(), nil, args...)
	require.NoError(w.t, err)
	return out
}

func (w *kubeletsWorld) follow(wanted func(*crd.Operation) bool) {
	w.t.Helper()
	followMoves(w.namespace, w.bed.Bed, testbed.Namespace, w.operation, wanted)
}
