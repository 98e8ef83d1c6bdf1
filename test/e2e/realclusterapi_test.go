//go:build real

package e2e

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/yaml"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/test/testbed"
)

// A pool that selects its machines by an expression, with a health check that selects them by its name.
const cachePool = `
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: cache
  labels: {owner: dba}
  annotations: {kvm.ng.tidbcloud.com/machine-templates: "v1.34.1=compute-v1-34-1"}
spec:
  clusterName: demo
  replicas: 1
  selector:
    matchExpressions: [{key: cluster.x-k8s.io/deployment-name, operator: In, values: [cache]}]
  template:
    metadata: {labels: {cluster.x-k8s.io/deployment-name: cache}}
    spec:
      clusterName: demo
      version: v1.32.9
      bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfigTemplate, name: compute}}
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: TestbedMachineTemplate, name: compute-v1-32-9}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineHealthCheck
metadata: {name: health}
spec:
  clusterName: demo
  selector: {matchLabels: {cluster.x-k8s.io/deployment-name: cache}}
`

func twoHops() testbed.DataPlane {
	return testbed.DataPlane{
		ID: "demo", Version: "v1.32.9", Upgrades: []string{"v1.33.5", "v1.34.1"}, Replicas: map[string]int{"pd": 1, "tikv": 1, "tidb": 1},
	}
}

func TestRealClusterAPITakesTwoHops(t *testing.T) {
	t.Parallel()
	w := newOpenWorldOn(t, testbed.Real{ClusterAPI: true}, twoHops())
	_, err := w.bed.Kubectl(t.Context(), []byte(cachePool), "apply", "--namespace=demo", "--filename=-")
	require.NoError(t, err)
	w.awaitField("machinedeployment/cache", "{.status.availableReplicas}", "1")
	op := w.planTwoHops()

	t.Log("Preflight finds a misspelt template of the second hop")
	const templates = "kvm.ng.tidbcloud.com/machine-templates=v1.33.5=control-plane-v1-33-5,v1.34.1="
	w.inPlane("annotate", "--overwrite", "kubeadmcontrolplane/control-plane", templates+"contorl-plane")
	w.apply(op)
	assert.Contains(t, w.await(op.Name, because(crd.ReasonPreflightFailed)).Status.Message, "contorl-plane")
	assert.Equal(t, "v1.32.9", w.inPlane("get", "kubeadmcontrolplane/control-plane", "--output=jsonpath={.spec.version}"))
	w.kubectl("delete", "kuo", op.Name)
	w.inPlane("annotate", "--overwrite", "kubeadmcontrolplane/control-plane", templates+"control-plane-v1-34-1")
	w.apply(op)

	t.Log("The middle hop creates no worker pool")
	w.pursue(func(op *crd.Operation) bool { return len(op.Status.CompletedSteps) > 0 })
	assert.Equal(t, "admin cache compute storage", w.inPlane("get", "machinedeployments", "--output=jsonpath={.items[*].metadata.name}"))
	w.inPlane("create", "pdb", "pd", "--max-unavailable=0", "--selector=app.kubernetes.io/component=pd")

	t.Log("A new pool that is deleted by hand comes back")
	w.pursue(saying("basic-pd-0", "disruption budget"))
	uid := w.inPlane("get", "machinedeployment/cache-v1-34-1", "--output=jsonpath={.metadata.uid}")
	w.inPlane("delete", "machinedeployment/cache-v1-34-1", "--timeout="+waitLimit.String())
	w.awaitField("machinedeployment/cache-v1-34-1", "{.status.availableReplicas}", "1")
	assert.NotEqual(t, uid, w.inPlane("get", "machinedeployment/cache-v1-34-1", "--output=jsonpath={.metadata.uid}"))

	t.Log("A pod that no controller would re-create holds the cleanup of its pool")
	node := w.inPlane("get", "machines", "--selector=cluster.x-k8s.io/deployment-name=cache", "--output=jsonpath={.items[0].status.nodeRef.name}")
	w.inPlane("run", "guest", "--image=never-pulled", fmt.Sprintf(`--overrides={"spec": {"nodeName": %q}}`, node))
	w.inPlane("delete", "pdb", "pd")
	w.pursue(saying("demo/guest", "no controller"))
	w.inPlane("delete", "pod", "guest")

	w.pursue(completed)
	require.NoError(t, w.bed.Upgraded(t.Context(), w.plane, "v1.34.1"))
	assert.Equal(t, "admin cache-v1-34-1 compute-v1-34-1 storage-v1-34-1", w.inPlane("get", "machinedeployments", "--output=jsonpath={.items[*].metadata.name}"))
	assert.Equal(t, "dba", w.inPlane("get", "machinedeployment/cache-v1-34-1", "--output=jsonpath={.metadata.labels.owner}"))
	w.awaitField("machinehealthcheck/health-cache-v1-34-1", "{.status.currentHealthy}", "1")
}

// The bed records harm if a held pool ever changes its version.
func TestRealClusterClassHoldsItsWorkers(t *testing.T) {
	t.Parallel()
	plane := twoHops()
	plane.ClusterClass = true
	w := newOpenWorldOn(t, testbed.Real{ClusterAPI: true}, plane)
	op := w.planTwoHops()
	const entry, hook = "--selector=topology.cluster.x-k8s.io/deployment-name", "pre-terminate.delete.hook.machine.cluster.x-k8s.io/test"
	w.inPlane("annotate", "machines", entry+"=compute", hook+"=")

	t.Log("The backend is killed as the control plane starts to roll, and is away until the new pools are up")
	w.bed.Freeze()
	w.apply(op)
	w.awaitField("cluster/demo", "{.spec.topology.version}", "v1.33.5")
	w.killBackendUntil(func() {
		w.awaitField("kubeadmcontrolplanes", "{.items[0].status.version}", "v1.33.5")
		w.awaitField("machinedeployments", "{.items[*].status.availableReplicas}", "2", entry+"=storage-v1-33-5")
	})
	assert.Equal(t, "v1.32.9 v1.32.9 v1.32.9", w.inPlane("get", "machines", entry+" in (compute,storage)", "--output=jsonpath={.items[*].spec.version}"))

	t.Log("It is killed again while an old pool is being deleted")
	w.pursue(saying("pre-terminate hooks"))
	const entries = "{.spec.topology.workers.machineDeployments[*].name}"
	assert.Equal(t, "admin compute-v1-33-5 storage-v1-33-5", w.inPlane("get", "cluster/demo", "--output=jsonpath="+entries))
	w.killBackendUntil(func() { w.inPlane("annotate", "machines", entry+"=compute", hook+"-") })

	w.pursue(completed)
	assert.Equal(t, "admin compute-v1-34-1 storage-v1-34-1", w.inPlane("get", "cluster/demo", "--output=jsonpath="+entries))
	assert.Equal(t, "v1.34.1", strings.Join(slices.Compact(strings.Fields(w.inPlane("get", "nodes", "--output=jsonpath={.items[*].status.nodeInfo.kubeletVersion}"))), " "))
	for component := range plane.Replicas {
		assert.Len(t, w.moved(component), 2, "%s moves once in each hop", component)
	}
	w.awaitField("cluster/demo", `{.status.conditions[?(@.type=="TopologyReconciled")].status}`, "True")
	require.NoError(t, w.bed.Damage())
}

func TestRealClusterAPIReplacesNodes(t *testing.T) {
	t.Parallel()
	w := newOpenWorldOn(t, testbed.Real{ClusterAPI: true}, smallPlane())
	w.replacePoolsTwice(w.pursue)
	w.retireOneMachine(w.pursue)
}

func TestRealControllersTogether(t *testing.T) {
	t.Parallel()
	w := newOpenWorldOn(t, testbed.Real{TiDBOperator: true, ClusterAPI: true}, testbed.DataPlane{ID: "demo", Version: "v1.33.5", Upgrades: []string{newKubelet}})
	logOperatorOnFailure(t, w.bed)
	w.deploy("basic.yaml", 7)
	w.startPlanned()
	w.pursue(completed)
	w.assertClean(7)
}

func (w *openWorld) planTwoHops() *crd.Operation {
	w.t.Helper()
	const plan = "kuo plan --allow-downtime --approve=none --data-plane=demo --via=v1.33.5 --to=v1.34.1 "
	_, out, _ := strings.Cut(w.adminLaptop().run(plan+strings.Join(w.backendFlags(), " ")), "apiVersion:")
	var op crd.Operation
	require.NoError(w.t, yaml.UnmarshalStrict([]byte("apiVersion:"+out), &op))
	w.operation = op.Name
	return &op
}

// patiently is eventually, for what takes the real managers several of their own pauses.
func (w *openWorld) patiently(check func() error) {
	w.t.Helper()
	var last error
	err := wait.PollUntilContextTimeout(w.t.Context(), 500*time.Millisecond, 10*waitLimit, true, func(context.Context) (bool, error) {
		last = check()
		return last == nil, w.bed.Damage()
	})
	require.NoError(w.t, err, "last seen: %v", last)
}

// pursue waits until the operation is as wanted, and logs what it says on the way.
func (w *openWorld) pursue(wanted func(*crd.Operation) bool) {
	w.t.Helper()
	var said string
	w.patiently(func() error {
		op := w.get(w.operation)
		if message, _, _ := strings.Cut(op.Status.Message, " ; to abort"); message != said {
			said = message
			w.t.Log("  ", said)
		}
		if wanted(op) {
			return nil
		}
		require.False(w.t, op.Status.Phase.Finished(), "it is %s: %s", op.Status.Phase, said)
		return errors.New(said)
	})
}

func saying(parts ...string) func(*crd.Operation) bool {
	return func(op *crd.Operation) bool {
		return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(op.Status.Message, part) })
	}
}

// awaitField waits until an object of the data plane is there, and has the value at a path.
func (w *openWorld) awaitField(object, path, want string, flags ...string) {
	w.t.Helper()
	w.patiently(func() error {
		got, err := w.bed.Kubectl(w.t.Context(), nil, append([]string{"get", object, "--namespace=" + w.plane.ID, "--output=jsonpath=" + path}, flags...)...)
		if err == nil && got != want {
			err = fmt.Errorf("%s has %s %q, not %q", object, path, got, want)
		}
		return err
	})
}
