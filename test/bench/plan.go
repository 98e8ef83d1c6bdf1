package main

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	typedstoragev1 "k8s.io/client-go/kubernetes/typed/storage/v1"
)

// planRoles are the pods of each database. Every four databases share ten nodes, one for each.
var planRoles = []string{"pd", "pd", "pd", "tikv", "tikv", "tikv", "tikv", "tidb", "tidb", "discovery"}

const (
	databasesOnANode = 4
	csiDriver        = "network.bench"
	// noPDChecks is an annotation of every TidbCluster, because no PD answers in the benchmark.
	noPDChecks = `{kvm.ng.tidbcloud.com/skip-pd-checks: "true"}`
)

// plan measures kuo plan --summary on a large cluster, with no controller running.
func (b *bench) plan(ctx context.Context) error {
	return b.inLab(ctx, func(l *lab) error {
		databases := databasesOnANode * b.scaled(50)
		if err := l.createDatabases(ctx, databases); err != nil {
			return err
		}
		pods := databases * len(planRoles)
		var out strings.Builder
		cmd := exec.CommandContext(ctx, b.kuo, "plan", "--to=1.35", "--summary", "--kubeconfig="+l.cluster.Kubeconfig())
		cmd.Env, cmd.Stdout, cmd.Stderr = []string{}, &out, &out
		took, used, err := measure(cmd)
		if err != nil {
			return err
		}
		if want := fmt.Sprintf(" %d pods in ", pods); !cmd.ProcessState.Success() || !strings.Contains(out.String(), want) {
			return fmt.Errorf("kuo plan did not plan for%s:\n%.3000s", strings.TrimSuffix(want, " in "), out.String())
		}
		b.figure(fmt.Sprintf("--summary of %d nodes and %d database pods", pods/databasesOnANode, pods), "under 5 s", took < 5*time.Second,
			"%.2f s (%.2f s of CPU), %.0f MiB", took.Seconds(), used.cpuSeconds, used.peakMiB)
		return nil
	})
}

// prepareForDatabases lets the API server accept TidbClusters and pods, and adds a ready pod for TiDB Operator.
func (l *lab) prepareForDatabases(ctx context.Context) error {
	if err := l.cluster.InstallCRD(ctx, []byte(`
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: tidbclusters.pingcap.com}
spec:
  group: pingcap.com
  scope: Namespaced
  names: {kind: TidbCluster, plural: tidbclusters}
  versions: [{name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]`)); err != nil {
		return err
	}
	if err := l.createObject(ctx, `{apiVersion: v1, kind: ServiceAccount, metadata: {name: default}}`); err != nil {
		return err
	}
	if err := l.createObject(ctx, `{apiVersion: v1, kind: Pod, metadata: {name: tidb-operator, labels: {app.kubernetes.io/component: controller-manager}},
  spec: {nodeName: outside-the-cluster, containers: [{name: tidb-operator, image: "never-pulled:v1.6.6"}]}}`); err != nil {
		return err
	}
	_, err := l.cluster.Kubectl(ctx, nil, "patch", "pod/tidb-operator", "--namespace="+namespace, "--subresource=status", "--type=merge",
		`--patch={"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}}`)
	return err
}

func csiNode(name string) *storagev1.CSINode {
	return &storagev1.CSINode{
		TypeMeta: metav1.TypeMeta{APIVersion: "storage.k8s.io/v1", Kind: "CSINode"}, ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec: storagev1.CSINodeSpec{Drivers: []storagev1.CSINodeDriver{{Name: csiDriver, NodeID: name}}},
	}
}

func (l *lab) createDatabases(ctx context.Context, count int) error {
	core, coreErr := typedcorev1.NewForConfig(l.cluster.Config())
	storage, storageErr := typedstoragev1.NewForConfig(l.cluster.Config())
	if err := cmp.Or(coreErr, storageErr); err != nil {
		return err
	}
	if err := l.prepareForDatabases(ctx); err != nil {
		return err
	}
	return inParallel(8, count, func(db int) error {
		name, ordinals, members := fmt.Sprint("db", db), map[string]int{}, map[string]string{}
		for i, role := range planRoles {
			p := planPod{
				database: name, role: role, pool: strings.Replace(role, "discovery", "tidb", 1), name: fmt.Sprintf("%s-%s-%d", name, role, ordinals[role]),
				node: fmt.Sprintf("node-%d-%d", db/databasesOnANode, i), zone: fmt.Sprint("zone-", ordinals[role]%3),
			}
			ordinals[role]++
			members[role] += fmt.Sprintf("%[1]s: {name: %[1]s, podName: %[1]s, health: true, state: Up}, ", p.name)
			if db%databasesOnANode == 0 {
				if err := p.createNode(ctx, core); err != nil {
					return err
				}
				if _, err := storage.CSINodes().Create(ctx, csiNode(p.node), metav1.CreateOptions{}); err != nil {
					return err
				}
			}
			if err := p.create(ctx, core); err != nil {
				return err
			}
		}
		return l.createObject(ctx, `{apiVersion: pingcap.com/v1alpha1, kind: TidbCluster, metadata: {name: %s, annotations: `+noPDChecks+`},
  spec: {version: v8.5.0, pd: {replicas: %d}, tikv: {replicas: %d}, tidb: {replicas: %d}},
  status: {pd: {phase: Normal, synced: true, members: {%s}}, tikv: {phase: Normal, synced: true, stores: {%s}}, tidb: {phase: Normal, members: {%s}}}}`,
			name, ordinals["pd"], ordinals["tikv"], ordinals["tidb"], members["pd"], members["tikv"], members["tidb"])
	})
}

type planPod struct{ database, role, pool, name, node, zone string }

func (p planPod) createNode(ctx context.Context, core typedcorev1.CoreV1Interface) error {
	node, err := core.Nodes().Create(ctx, &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: p.node, Labels: map[string]string{
			corev1.LabelHostname: p.node, corev1.LabelTopologyZone: p.zone, "dedicated": p.pool, "alpha.eksctl.io/nodegroup-name": p.pool + "-" + p.zone,
		}},
		Status: corev1.NodeStatus{
			NodeInfo:   corev1.NodeSystemInfo{KubeletVersion: "v1.34.1"},
			Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}},
		},
	}, metav1.CreateOptions{})
	if err != nil {
		return err
	}
	node.Spec.Taints = []corev1.Taint{{Key: "dedicated", Value: p.pool, Effect: corev1.TaintEffectNoSchedule}} // in place of not-ready
	_, err = core.Nodes().Update(ctx, node, metav1.UpdateOptions{})
	return err
}

func (p planPod) create(ctx context.Context, core typedcorev1.CoreV1Interface) error {
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: p.name, Labels: map[string]string{
			"app.kubernetes.io/name": "tidb-cluster", "app.kubernetes.io/managed-by": "tidb-operator",
			"app.kubernetes.io/instance": p.database, "app.kubernetes.io/component": p.role,
		}},
		Spec: corev1.PodSpec{
			NodeName: p.node, NodeSelector: map[string]string{"dedicated": p.pool}, Tolerations: []corev1.Toleration{{Key: "dedicated", Value: p.pool}},
			Containers: []corev1.Container{{Name: p.role, Image: "never-pulled"}},
		},
	}
	if p.role == "pd" || p.role == "tikv" {
		if err := p.createVolume(ctx, core, pod); err != nil {
			return err
		}
	}
	pod, err := core.Pods(namespace).Create(ctx, pod, metav1.CreateOptions{})
	if err != nil {
		return err
	}
	pod.Status.Phase, pod.Status.Conditions = corev1.PodRunning, []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
	_, err = core.Pods(namespace).UpdateStatus(ctx, pod, metav1.UpdateOptions{})
	return err
}

func (p planPod) createVolume(ctx context.Context, core typedcorev1.CoreV1Interface, pod *corev1.Pod) error {
	size, modes := corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}, []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}
	pod.Spec.Volumes = []corev1.Volume{{Name: p.role, VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: p.name}}}}
	_, volumeErr := core.PersistentVolumes().Create(ctx, &corev1.PersistentVolume{ObjectMeta: pod.ObjectMeta, Spec: corev1.PersistentVolumeSpec{
		Capacity: size, AccessModes: modes, ClaimRef: &corev1.ObjectReference{Namespace: namespace, Name: p.name},
		PersistentVolumeSource: corev1.PersistentVolumeSource{CSI: &corev1.CSIPersistentVolumeSource{Driver: csiDriver, VolumeHandle: p.name}},
		NodeAffinity: &corev1.VolumeNodeAffinity{Required: &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{{
			MatchExpressions: []corev1.NodeSelectorRequirement{{Key: corev1.LabelTopologyZone, Operator: corev1.NodeSelectorOpIn, Values: []string{p.zone}}},
		}}}},
	}}, metav1.CreateOptions{})
	_, claimErr := core.PersistentVolumeClaims(namespace).Create(ctx, &corev1.PersistentVolumeClaim{ObjectMeta: pod.ObjectMeta, Spec: corev1.PersistentVolumeClaimSpec{
		VolumeName: p.name, AccessModes: modes, Resources: corev1.VolumeResourceRequirements{Requests: size},
	}}, metav1.CreateOptions{})
	return cmp.Or(volumeErr, claimErr)
}
