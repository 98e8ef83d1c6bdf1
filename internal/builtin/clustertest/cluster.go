// Package clustertest builds clusters by hand, for tests of code that reads a cluster.Snapshot.
package clustertest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"github.com/kuo/kuo/internal/builtin/cluster"
	"github.com/kuo/kuo/internal/builtin/driver"
	"github.com/kuo/kuo/internal/builtin/record"
)

// Start is the time at which every Cluster begins.
var Start = time.Date(2027, 3, 1, 2, 0, 0, 0, time.UTC)

// A Cluster is objects that a test edits directly. No controller runs in it.
type Cluster struct {
	T   testing.TB
	Now time.Time

	Nodes map[string]*corev1.Node
	// Pods are all pods, placeholders included.
	Pods    []*corev1.Pod
	Claims  []*corev1.PersistentVolumeClaim
	Volumes []*corev1.PersistentVolume
	Budgets []*policyv1.PodDisruptionBudget
	Classes []*storagev1.StorageClass
	// Main is the TidbCluster db/main, or nil.
	Main *TidbCluster
	// Custom has the drivers' objects by RESOURCE/NAME, as any values that encode to their JSON.
	Custom map[string]any

	// Namespaces need only those that have labels. A snapshot also has the namespace of every pod.
	Namespaces []*corev1.Namespace
	CSINodes   []*storagev1.CSINode
	// Related are the pods of TiDB Operator and Lightning that take no room on any of the Nodes.
	// They begin with OperatorV1 and OperatorV2, which are ready.
	Related                []*corev1.Pod
	OperatorV1, OperatorV2 *corev1.Pod

	// PD begins healthy, with three stores, and with pd-2 as its leader.
	PD *PD
}

// New returns a cluster that has nothing but both versions of TiDB Operator.
func New(t testing.TB) *Cluster {
	c := &Cluster{T: t, Now: Start, Nodes: map[string]*corev1.Node{}, Custom: map[string]any{}, PD: newPD()}
	c.OperatorV1 = c.AddOperator("tidb-controller-manager", "controller-manager", "pingcap/tidb-operator:v1.6.3")
	c.OperatorV2 = c.AddOperator("tidb-operator", "tidb-operator", "pingcap/tidb-operator:v2.0.0")
	return c
}

// AddOperator adds a ready pod of TiDB Operator, with that component label, to the related pods.
func (c *Cluster) AddOperator(name, component, image string) *corev1.Pod {
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: "tidb-admin", Name: name, Labels: map[string]string{LabelComponent: component}},
		Spec:       corev1.PodSpec{NodeName: "control-plane", Containers: []corev1.Container{{Name: "tidb-operator", Image: image}}},
		Status:     corev1.PodStatus{Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}},
	}
	c.Related = append(c.Related, pod)
	return pod
}

// Register has a node's CSINode list a driver, whose ID for the node is the node's name.
func (c *Cluster) Register(node, driver string, topologyKeys ...string) *storagev1.CSINodeDriver {
	i := slices.IndexFunc(c.CSINodes, func(n *storagev1.CSINode) bool { return n.Name == node })
	if i < 0 {
		i, c.CSINodes = len(c.CSINodes), append(c.CSINodes, &storagev1.CSINode{ObjectMeta: metav1.ObjectMeta{Name: node}})
	}
	drivers := &c.CSINodes[i].Spec.Drivers
	*drivers = append(*drivers, storagev1.CSINodeDriver{Name: driver, NodeID: node, TopologyKeys: topologyKeys})
	return &(*drivers)[len(*drivers)-1]
}

// Parse decodes YAML, which may be indented with tabs.
func Parse[T any](t testing.TB, text string) *T {
	t.Helper()
	parsed := new(T)
	require.NoError(t, yaml.UnmarshalStrict([]byte(strings.ReplaceAll(text, "\t", " ")), parsed), text)
	return parsed
}

// Snapshot returns copies of the objects, as a cluster.Client would for these drivers.
func (c *Cluster) Snapshot(drivers ...driver.Driver) *cluster.Snapshot {
	s := &cluster.Snapshot{
		Nodes: map[string]*corev1.Node{}, Budgets: copies(c.Budgets), StorageClasses: copies(c.Classes), Custom: map[schema.GroupVersionResource][]metav1.Object{},
	}
	for name, node := range c.Nodes {
		s.Nodes[name] = node.DeepCopy()
	}
	s.Volumes = cluster.NewVolumes(copies(c.Claims), copies(c.Volumes), s.Nodes, copies(c.CSINodes))
	pods := copies(c.Pods)
	slices.SortFunc(pods, func(a, b *corev1.Pod) int { return cmp.Compare(a.Namespace+"/"+a.Name, b.Namespace+"/"+b.Name) })
	s.Namespaces = map[string]*corev1.Namespace{}
	for _, namespace := range c.Namespaces {
		s.Namespaces[namespace.Name] = namespace.DeepCopy()
	}
	related, err := labels.Parse(driver.RelatedPodSelector)
	require.NoError(c.T, err)
	for _, pod := range slices.Concat(pods, copies(c.Related)) {
		if s.Namespaces[pod.Namespace] == nil {
			s.Namespaces[pod.Namespace] = &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: pod.Namespace}}
		}
		if related.Matches(labels.Set(pod.Labels)) && !cluster.Finished(pod) {
			s.RelatedPods = append(s.RelatedPods, pod)
		}
	}
	for _, pod := range pods {
		s.AllPods = append(s.AllPods, cluster.Summarize(pod))
		if pod.Labels[cluster.LabelPlaceholder] != "" {
			s.Placeholders = append(s.Placeholders, pod)
		}
	}
	for _, d := range drivers {
		selector, err := labels.Parse(d.PodSelector())
		require.NoError(c.T, err)
		for _, pod := range pods {
			if selector.Matches(labels.Set(pod.Labels)) && !cluster.Finished(pod) {
				s.DatabasePods = append(s.DatabasePods, pod)
			}
		}
		for _, r := range d.Resources() {
			if r.OnlyWith.Empty() || len(s.Custom[r.OnlyWith]) > 0 {
				s.Custom[r.GroupVersionResource] = c.customObjects(r)
			}
		}
	}
	return s
}

func copies[T interface{ DeepCopy() T }](objects []T) (copied []T) {
	for _, each := range objects {
		copied = append(copied, each.DeepCopy())
	}
	return copied
}

func (c *Cluster) customObjects(r cluster.CustomResource) (objects []metav1.Object) {
	for _, path := range slices.Sorted(maps.Keys(c.Custom)) {
		if strings.HasPrefix(path, r.Resource+"/") {
			data, err := json.Marshal(c.Custom[path])
			decoded := r.New()
			require.NoError(c.T, errors.Join(err, json.Unmarshal(data, decoded)))
			objects = append(objects, decoded)
		}
	}
	return objects
}

// Merge merges YAML into the object RESOURCE/NAME, which it adds if there is none.
func (c *Cluster) Merge(path, patch string) {
	c.Custom[path] = merge(c.Custom[path], *Parse[any](c.T, patch))
}

func merge(into, patch any) any {
	fields, intoObject := into.(map[string]any)
	changes, isObject := patch.(map[string]any)
	if !intoObject || !isObject {
		return patch
	}
	for key, value := range changes {
		fields[key] = merge(fields[key], value)
	}
	return fields
}

// Apply makes a change to a node, a pod, or an object that Merge has added.
func (c *Cluster) Apply(change cluster.Change) {
	if change.Resource != cluster.Nodes && change.Resource != cluster.Pods {
		c.applyToCustom(change)
		return
	}
	var target *metav1.ObjectMeta
	if change.Resource == cluster.Nodes {
		node := c.Nodes[change.Name]
		if change.Unschedulable != nil {
			node.Spec.Unschedulable = *change.Unschedulable
		}
		if change.Taints != nil {
			node.Spec.Taints = *change.Taints
		}
		target = &node.ObjectMeta
	} else {
		target = &c.Pod(change.Name).ObjectMeta
	}
	target.Labels, target.Annotations = edited(target.Labels, change.Labels), edited(target.Annotations, change.Annotations)
}

func (c *Cluster) applyToCustom(change cluster.Change) {
	object := &unstructured.Unstructured{Object: c.Custom[change.Resource.Resource+"/"+change.Name].(map[string]any)}
	object.SetLabels(edited(object.GetLabels(), change.Labels))
	object.SetAnnotations(edited(object.GetAnnotations(), change.Annotations))
}

func edited(current map[string]string, changes map[string]*string) map[string]string {
	next := map[string]string{}
	maps.Copy(next, current)
	for key, value := range changes {
		if delete(next, key); value != nil {
			next[key] = *value
		}
	}
	return next
}

// Node adds a Ready node that has room for any pod without requests, or replaces the node of that name.
func (c *Cluster) Node(name, version string) *corev1.Node {
	c.Nodes[name] = &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{}, CreationTimestamp: metav1.NewTime(c.Now.Add(-time.Hour))},
		Status: corev1.NodeStatus{
			NodeInfo:   corev1.NodeSystemInfo{KubeletVersion: version},
			Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}},
		},
	}
	return c.Nodes[name]
}

// NodesWith returns the names of the nodes whose marks pass the test, in order.
func (c *Cluster) NodesWith(test func(record.Marks) bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.Nodes)), func(name string) bool { return !test(record.MarksOf(c.Nodes[name])) })
}

// Pod returns the pod of that name, in any namespace.
func (c *Cluster) Pod(name string) *corev1.Pod {
	c.T.Helper()
	i := slices.IndexFunc(c.Pods, func(pod *corev1.Pod) bool { return pod.Name == name })
	require.GreaterOrEqual(c.T, i, 0, "there is no pod %s", name)
	return c.Pods[i]
}

// Remove deletes the pods of those names.
func (c *Cluster) Remove(names ...string) {
	c.Pods = slices.DeleteFunc(c.Pods, func(pod *corev1.Pod) bool { return slices.Contains(names, pod.Name) })
}

// OtherPod adds a pod of another workload to the namespace default. It has a controller.
func (c *Cluster) OtherPod(name, node string) *corev1.Pod {
	c.Pods = append(c.Pods, &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: "default", Name: name, UID: types.UID(name), OwnerReferences: []metav1.OwnerReference{{Kind: "ReplicaSet", UID: "web", Controller: new(true)}},
		},
		Spec: corev1.PodSpec{NodeName: node},
	})
	return c.Pod(name)
}

// Set gives a pod just one condition, which it has had for that long.
func (c *Cluster) Set(name string, condition corev1.PodConditionType, status corev1.ConditionStatus, age time.Duration) {
	c.Pod(name).Status.Conditions = []corev1.PodCondition{{
		Type: condition, Status: status, Reason: corev1.PodReasonUnschedulable, Message: "no room", LastTransitionTime: metav1.NewTime(c.Now.Add(-age)),
	}}
}

// Mount gives a pod a claim that has the pod's labels, and is bound to the volume.
func (c *Cluster) Mount(podName, claimName string, volume *corev1.PersistentVolume) {
	pod := c.Pod(podName)
	volume.Status.Phase = corev1.VolumeBound
	c.Volumes = append(c.Volumes, volume)
	c.Claims = append(c.Claims, &corev1.PersistentVolumeClaim{
		ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: claimName, Labels: maps.Clone(pod.Labels)},
		Spec: corev1.PersistentVolumeClaimSpec{
			VolumeName: volume.Name, StorageClassName: &volume.Spec.StorageClassName, Resources: corev1.VolumeResourceRequirements{Requests: volume.Spec.Capacity},
		},
	})
	pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{VolumeSource: corev1.VolumeSource{
		PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claimName},
	}})
}

// Pin gives a pod a volume for the nodes with a label.
func (c *Cluster) Pin(pod, key, value string) {
	c.Mount(pod, "data-"+pod, Parse[corev1.PersistentVolume](c.T, fmt.Sprintf(
		`{metadata: {name: disk-%s}, spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: %q, operator: In, values: [%q]}]}]}}}}`, pod, key, value)))
}

// LocalVolume returns an available volume of the class "disks", and does not add it.
func (c *Cluster) LocalVolume(name, node, size string) *corev1.PersistentVolume {
	return Parse[corev1.PersistentVolume](c.T, fmt.Sprintf(`{metadata: {name: %s}, status: {phase: Available},
		spec: {storageClassName: disks, capacity: {storage: %s}, local: {path: /mnt},
		nodeAffinity: {required: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [%s]}]}]}}}}`, name, size, node))
}
