package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	workload "github.com/kuo/kuo/internal/builtin/cluster"
	"github.com/kuo/kuo/internal/builtin/placeholder"
	"github.com/kuo/kuo/internal/builtin/record"
)

// The objects named "x" have marks of kuo's and of others; those named "bare" have none.
const objects = `
{apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: db}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: kuo-system}}
---
apiVersion: v1
kind: Node
metadata:
  name: x
  labels: {dedicated: tikv, kvm.ng.tidbcloud.com/safe-to-delete: "true"}
  annotations: {theirs: a, kvm.ng.tidbcloud.com/cordoned: "true", karpenter.sh/do-not-disrupt: "true"}
spec: {unschedulable: true, taints: [{key: dedicated, effect: NoSchedule}]}
---
{apiVersion: v1, kind: Node, metadata: {name: bare}}
---
{apiVersion: v1, kind: Node, metadata: {name: apart}}
---
apiVersion: v1
kind: Pod
metadata: {name: x, namespace: db, labels: {app: tikv}, annotations: {theirs: a, tidb.pingcap.com/evict-leader: delete-pod}}
spec: {containers: [{name: c, image: a, resources: {requests: {cpu: 500m}}}]}
---
{apiVersion: v1, kind: Pod, metadata: {name: bare, namespace: db}, spec: {containers: [{name: c, image: a}]}}
---
{apiVersion: pingcap.com/v1alpha1, kind: TidbCluster, metadata: {name: x, namespace: db, annotations: {kvm.ng.tidbcloud.com/moving: a}}, spec: {tikv: {replicas: 3}}, status: {tikv: {synced: false}}}
---
{apiVersion: core.pingcap.com/v1alpha1, kind: PD, metadata: {name: x, namespace: db, labels: {theirs: a, kvm.ng.tidbcloud.com/restart: a}}, spec: {version: v8.5.0}}
`

var dryRun = []string{metav1.DryRunAll}

func (c cluster) as(user string) *rest.Config {
	config := c.Config()
	config.Impersonate.UserName = user
	return config
}

// tryPatch takes a target such as nodes/x, and a merge patch in YAML.
func (c cluster) tryPatch(user, target, patch string) error {
	c.t.Helper()
	client, err := dynamic.NewForConfig(c.as(user))
	require.NoError(c.t, err)
	data, err := yaml.YAMLToJSON([]byte(patch))
	require.NoError(c.t, err)
	resource, name, _ := strings.Cut(target, "/")
	kind, namespace := schema.GroupVersionResource{Version: "v1", Resource: resource}, "db"
	switch resource {
	case "nodes":
		namespace = ""
	case "tidbclusters":
		kind.Group, kind.Version = "pingcap.com", "v1alpha1"
	case "pds":
		kind.Group, kind.Version = "core.pingcap.com", "v1alpha1"
	}
	_, err = client.Resource(kind).Namespace(namespace).Patch(c.t.Context(), name, types.MergePatchType, data, metav1.PatchOptions{DryRun: dryRun})
	return err
}

func awaitPolicy(c cluster, user string) {
	c.t.Helper()
	c.eventually(func() error {
		if err := c.tryPatch(user, "nodes/x", "metadata: {labels: {a: b}}"); err == nil || !strings.Contains(err.Error(), "only its own labels") {
			return fmt.Errorf("the policy does not hold %s yet: %w", user, err)
		}
		return nil
	})
}

func testPolicy(t *testing.T, c cluster) {
	_, err := c.Kubectl(t.Context(), []byte("---"+objects), "create", "--filename=-")
	require.NoError(t, err)
	c.kubectl("patch", "node/apart", "--type=merge", `--patch={"spec": {"taints": [{"key": "kvm.ng.tidbcloud.com/keep-apart", "effect": "NoSchedule"}]}}`)
	theirTaints := strings.Trim(c.kubectl("get", "node/x", "--output=jsonpath={.spec.taints}"), "[]")
	awaitPolicy(c, operator)
	for _, test := range []struct{ target, patch, refusal string }{
		{"nodes/bare", "{spec: {unschedulable: true}, metadata: {annotations: {kvm.ng.tidbcloud.com/cordoned: 'true'}}}", ""},
		{"nodes/bare", "metadata: {labels: {kvm.ng.tidbcloud.com/safe-to-delete: 'true'}}", ""},
		{"nodes/bare", "metadata: {annotations: {karpenter.sh/do-not-disrupt: 'true', cluster-autoscaler.kubernetes.io/scale-down-disabled: 'true'}}", ""},
		{"nodes/x", "{spec: {unschedulable: null}, metadata: {annotations: {kvm.ng.tidbcloud.com/cordoned: null, karpenter.sh/do-not-disrupt: null}}}", ""},
		{"nodes/x", "metadata: {labels: {kvm.ng.tidbcloud.com/safe-to-delete: null}}", ""},
		{"nodes/x", "metadata: {labels: {dedicated: pd}}", "only its own labels"},
		{"nodes/x", "metadata: {labels: null}", "only its own labels"},
		{"nodes/bare", "metadata: {labels: {not.kvm.ng.tidbcloud.com/a: b}}", "only its own labels"},
		{"nodes/x", "metadata: {annotations: {theirs: null}}", "only its own annotations"},
		{"nodes/x", "metadata: {annotations: {tidb.pingcap.com/evict-leader: none}}", "only its own annotations"},
		{"nodes/x", "spec: {taints: null}", "only its own taint"},
		{"nodes/x", "spec: {taints: [{key: a, effect: NoExecute}]}", "only its own taint"},
		{"nodes/x", "spec: {taints: [" + theirTaints + ", {key: kvm.ng.tidbcloud.com/keep-apart, effect: NoSchedule}]}", ""},
		{"nodes/x", "spec: {taints: [" + theirTaints + ", {key: kvm.ng.tidbcloud.com/keep-apart, effect: NoExecute}]}", "only its own taint"},
		{"nodes/x", "spec: {taints: [" + theirTaints + ", {key: kvm.ng.tidbcloud.com/other, effect: NoSchedule}]}", "only its own taint"},
		{"nodes/x", "spec: {taints: [{key: kvm.ng.tidbcloud.com/keep-apart, effect: NoSchedule}]}", "only its own taint"},
		{"nodes/apart", "spec: {taints: null}", ""},
		{"nodes/bare", "spec: {providerID: a}", "may not change a spec"},
		{"nodes/x", "metadata: {ownerReferences: [{apiVersion: v1, kind: Node, name: gone, uid: a}]}", "finalizers or owners"},

		{"pods/bare", "metadata: {annotations: {tidb.pingcap.com/evict-leader: a, tidb.pingcap.com/pd-transfer-leader: a, tidb.pingcap.com/tidb-graceful-shutdown: a}}", ""},
		{"pods/x", "metadata: {annotations: {kvm.ng.tidbcloud.com/moving: a, tidb.pingcap.com/evict-leader: null}}", ""},
		{"pods/x", "metadata: {annotations: {tidb.pingcap.com/replace-volume: 'true'}}", ""},
		{"pods/x", "metadata: {annotations: {tidb.pingcap.com/tikv-evict-leader-expiration-time: a, tidb.pingcap.com/pd-evict-leader-expiration-time: a}}", ""},
		{"pods/x", "metadata: {annotations: {theirs: b}}", "only its own annotations"},
		{"pods/x", "metadata: {labels: {kvm.ng.tidbcloud.com/placeholder: move}}", "only on nodes"},
		{"pods/bare", "spec: {activeDeadlineSeconds: 1}", "may not change a spec"},
		{"pods/x", "metadata: {finalizers: [a.example/b]}", "finalizers or owners"},

		{"tidbclusters/x", "metadata: {annotations: {kvm.ng.tidbcloud.com/moving: null}}", ""},
		{"tidbclusters/x", "metadata: {annotations: {kvm.ng.tidbcloud.com/replace-local-volumes: 'true'}}", "may only remove annotations"},
		{"tidbclusters/x", "metadata: {annotations: {tikv.tidb.pingcap.com/delete-slots: '[1]'}}", "only its own annotations"},
		{"tidbclusters/x", "spec: {tikv: {replicas: 0}}", "may not change a spec"},
		{"tidbclusters/x", "status: {tikv: {synced: true}}", "may not change a spec"},

		{"pds/x", "metadata: {labels: {kvm.ng.tidbcloud.com/restart: b}}", ""},
		{"pds/x", "metadata: {labels: {kvm.ng.tidbcloud.com/restart: null}}", ""},
		{"pds/x", "metadata: {labels: {kvm.ng.tidbcloud.com/other: a}}", "only its own labels"},
		{"pds/x", "metadata: {labels: {theirs: null}}", "only its own labels"},
		{"pds/x", "metadata: {annotations: {kvm.ng.tidbcloud.com/other: a}}", "annotations of a PD instance"},
		{"pds/x", "spec: {version: v9.0.0}", "may not change a spec"},
		{"pods/x", "metadata: {labels: {kvm.ng.tidbcloud.com/restart: a}}", "only on nodes and PD instances"},
	} {
		if err := c.tryPatch(operator, test.target, test.patch); test.refusal == "" {
			assert.NoError(t, err, "%v", test)
		} else {
			assert.ErrorContains(t, err, test.refusal, "%v", test)
			assert.NoError(t, c.tryPatch("", test.target, test.patch), "others may: %v", test)
		}
	}
	testPlaceholders(t, c)
	testRealWrites(t, c)
}

// testRealWrites has kuo's own code do the writing.
func testRealWrites(t *testing.T, c cluster) {
	ctx := t.Context()
	client, err := workload.Connect(c.as(operator), workload.Options{Namespace: "kuo-system"})
	require.NoError(t, err)
	assert.NoError(t, client.CreatePlaceholder(ctx, placeholder.Options{Namespace: "kuo-system", Image: placeholder.DefaultImage}.Trial(), true))

	owner := record.Owner{Installation: "uid/kuo-system", Operation: "default/upgrade", UID: "1"}
	setMarks := func(marks record.Marks) string {
		snapshot, err := client.Read(ctx, workload.DatabasePodsOnly)
		require.NoError(t, err)
		require.NoError(t, client.Apply(ctx, record.SetMarks(snapshot.Nodes["bare"], marks, owner)))
		return c.kubectl("get", "node/bare", `--output=jsonpath={.spec.unschedulable} {.metadata.annotations.karpenter\.sh/do-not-disrupt}`)
	}
	assert.Equal(t, "true true", setMarks(record.Marks{Cordoned: true, Protected: true, SafeToDelete: true, NodeID: true}))
	assert.Empty(t, setMarks(record.Marks{}))

	configMap := record.Record{Owner: owner}.Encode(nil)
	require.NoError(t, client.SaveConfigMap(ctx, configMap))
	stored, err := client.ConfigMap(ctx, record.Name)
	require.NoError(t, err)
	assert.NoError(t, client.DeleteConfigMap(ctx, stored))
	configMap.Name = "kuo"
	assert.ErrorContains(t, client.SaveConfigMap(ctx, configMap), "no ConfigMap but kuo-record and kuo-guard", "that one would set the operator's flags")
}

func testPlaceholders(t *testing.T, c cluster) {
	core, err := typedcorev1.NewForConfig(c.as(operator))
	require.NoError(t, err)
	pods := core.Pods("kuo-system")
	placeholder := func() (pod *corev1.Pod) {
		require.NoError(t, yaml.UnmarshalStrict([]byte(`
metadata: {name: kuo-placeholder-a, labels: {kvm.ng.tidbcloud.com/placeholder: move, kvm.ng.tidbcloud.com/apart: a}}
spec:
  priorityClassName: kuo-placeholder
  automountServiceAccountToken: false
  securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
  containers: [{name: c, image: a, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}]
`), &pod))
		return pod
	}
	secret := corev1.LocalObjectReference{Name: "kuo"}
	for name, change := range map[string]func(*corev1.Pod){
		"no label": func(p *corev1.Pod) { p.Labels = nil },
		"token":    func(p *corev1.Pod) { p.Spec.AutomountServiceAccountToken = nil },
		"priority": func(p *corev1.Pod) { p.Spec.PriorityClassName = "" },
		"node":     func(p *corev1.Pod) { p.Spec.NodeName = "x" },
		"volume":   func(p *corev1.Pod) { p.Spec.Volumes = []corev1.Volume{{Name: "a"}} },
		"envFrom": func(p *corev1.Pod) {
			p.Spec.Containers[0].EnvFrom = []corev1.EnvFromSource{{SecretRef: &corev1.SecretEnvSource{LocalObjectReference: secret}}}
		},
		"env": func(p *corev1.Pod) {
			from := &corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{LocalObjectReference: secret, Key: "token"}}
			p.Spec.Containers[0].Env = []corev1.EnvVar{{Name: "A", ValueFrom: from}}
		},
	} {
		pod := placeholder()
		change(pod)
		_, err := pods.Create(t.Context(), pod, metav1.CreateOptions{DryRun: dryRun})
		assert.ErrorContains(t, err, "ValidatingAdmissionPolicy 'kuo'", name)
	}

	pod, err := pods.Create(t.Context(), placeholder(), metav1.CreateOptions{})
	require.NoError(t, err)
	require.NoError(t, pods.Delete(t.Context(), pod.Name, metav1.DeleteOptions{DryRun: dryRun}))
	c.kubectl("label", "pod", pod.Name, "--namespace=kuo-system", "kvm.ng.tidbcloud.com/placeholder-")
	assert.ErrorContains(t, pods.Delete(t.Context(), pod.Name, metav1.DeleteOptions{}), "only placeholders")
}
