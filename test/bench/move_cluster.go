package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/client-go/kubernetes/scheme"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
)

const (
	oldVersion, newVersion = "1.33", "1.34"
	database               = "basic"
	kuoNamespace           = "kuo-system"
	// smallGroup is the number of PD pods, and of TiDB pods.
	smallGroup = 3
)

// A largeCluster has one database among many other pods. Each store is on an old node, and has an empty new node waiting.
type largeCluster struct {
	*lab
	core         typedcorev1.CoreV1Interface
	stores       int
	nodes        []string
	nodeTemplate *corev1.Node
	podBytes     int // of one of the other pods
	reports      int // of the nodes' status, so far
}

func podName(role string, ordinal int) string {
	return fmt.Sprintf("%s-%s-%d", database, role, ordinal)
}

func storeID(pod string) string { return "100" + pod[strings.LastIndex(pod, "-")+1:] }

func newNodeOf(pod string) string { return "new-" + pod }

func zoneOf(ordinal int) string { return fmt.Sprint("zone-", ordinal%3) }

func (l *lab) createLargeCluster(ctx context.Context, nodes, stores, otherPods int) (c *largeCluster, err error) {
	c = &largeCluster{lab: l, stores: stores}
	if c.core, err = typedcorev1.NewForConfig(l.cluster.Config()); err != nil {
		return nil, err
	}
	if err := l.prepareForDatabases(ctx); err != nil {
		return nil, err
	}
	if err := l.createKuoNamespace(ctx); err != nil {
		return nil, err
	}
	if err := c.createNodeTemplate(ctx); err != nil {
		return nil, err
	}
	if err := c.createDatabase(ctx); err != nil {
		return nil, err
	}
	databaseNodes := len(c.nodes)
	if err := c.addOtherNodes(ctx, nodes-databaseNodes); err != nil {
		return nil, err
	}
	return c, c.addOtherPods(ctx, otherPods, c.nodes[databaseNodes:])
}

// createKuoNamespace adds what kuo's record and placeholders need.
func (l *lab) createKuoNamespace(ctx context.Context) error {
	_, err := l.cluster.Kubectl(ctx, fmt.Appendf(nil, `
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Namespace, metadata: {name: %[1]s}}
- {apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: %[1]s}}
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: kuo-placeholder}, value: -1, preemptionPolicy: Never}`,
		kuoNamespace), "create", "--filename=-")
	return err
}

// createNodeTemplate has the API server give a node its defaults and managed fields.
func (c *largeCluster) createNodeTemplate(ctx context.Context) error {
	node, err := c.core.Nodes().Create(ctx, registeredNode(), metav1.CreateOptions{FieldManager: "kubelet"})
	if err != nil {
		return err
	}
	node.Status = nodeStatus()
	if c.nodeTemplate, err = c.core.Nodes().UpdateStatus(ctx, node, metav1.UpdateOptions{FieldManager: "kubelet"}); err != nil {
		return err
	}
	return c.core.Nodes().Delete(ctx, node.Name, metav1.DeleteOptions{})
}

func (c *largeCluster) copyNode(name, role, zone, version string) *corev1.Node {
	node := c.nodeTemplate.DeepCopy()
	node.Kind, node.APIVersion, node.Name = "Node", "v1", name
	node.Labels[corev1.LabelHostname], node.Labels[corev1.LabelTopologyZone] = name, zone
	node.Labels["dedicated"], node.Labels[labelNodeGroup] = role, role+"-"+zone+"-"+version
	node.Spec.Taints = []corev1.Taint{{Key: "dedicated", Value: role, Effect: corev1.TaintEffectNoSchedule}}
	node.Status.NodeInfo.KubeletVersion = "v" + version + ".1"
	return node
}

func (c *largeCluster) addOtherNodes(ctx context.Context, count int) error {
	first := len(c.nodes)
	for i := range count {
		c.nodes = append(c.nodes, fmt.Sprint("apps-", first+i))
	}
	return c.storeNodes(ctx, count, func(i int) *corev1.Node { return c.copyNode(c.nodes[first+i], "apps", zoneOf(i), newVersion) })
}

func (c *largeCluster) addOtherPods(ctx context.Context, count int, nodes []string) error {
	template, err := c.createPod(ctx, otherPod(nodes[0]))
	if err != nil {
		return err
	}
	if template, err = c.startPod(ctx, template, longAgo); err != nil {
		return err
	}
	c.podBytes = template.Size()
	return c.storeCopies(ctx, "pods", count-1, func(i int) object {
		pod, deployment := template.DeepCopy(), fmt.Sprint("service-", i/20)
		pod.Kind, pod.APIVersion, pod.Name, pod.Spec.NodeName = "Pod", "v1", fmt.Sprintf("%s-7c9d8f6b54-%05d", deployment, i), nodes[i%len(nodes)]
		pod.Labels["app.kubernetes.io/name"], pod.Labels["app.kubernetes.io/instance"] = deployment, deployment
		return pod
	})
}

// createDatabase puts PD and TiDB on new nodes, so that only the stores have to move.
func (c *largeCluster) createDatabase(ctx context.Context) error {
	var nodes []*corev1.Node
	var pods []planPod
	members := map[string]string{}
	for role, count := range map[string]int{"pd": smallGroup, "tidb": smallGroup, "tikv": c.stores} {
		for i := range count {
			name := podName(role, i)
			pod := planPod{role: role, name: name, node: newNodeOf(name), zone: zoneOf(i)}
			nodes = append(nodes, c.copyNode(pod.node, role, pod.zone, newVersion))
			if role == "tikv" {
				pod.node = "old-" + name
				nodes = append(nodes, c.copyNode(pod.node, role, pod.zone, oldVersion))
				members[role] += fmt.Sprintf(`%[1]q: {id: %[1]q, podName: %[2]s, ip: %[2]s.basic-tikv-peer.default.svc, state: Up, leaderCount: 150, lastTransitionTime: %[3]q}, `,
					storeID(name), name, longAgo.Format(time.RFC3339))
			} else {
				members[role] += fmt.Sprintf("%[1]s: {name: %[1]s, health: true}, ", name)
			}
			pods = append(pods, pod)
		}
	}
	for _, node := range nodes {
		c.nodes = append(c.nodes, node.Name)
	}
	if err := c.storeNodes(ctx, len(nodes), func(i int) *corev1.Node { return nodes[i] }); err != nil {
		return err
	}
	if err := inParallel(8, len(pods), func(i int) error {
		p := pods[i]
		if p.role != "tidb" {
			if err := p.createVolume(ctx, c.core, &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: p.name, Labels: databaseLabels(p.role)}}); err != nil {
				return err
			}
		}
		pod, err := c.createPod(ctx, databasePod(p.role, p.name, p.node))
		if err == nil {
			_, err = c.startPod(ctx, pod, longAgo)
		}
		return err
	}); err != nil {
		return err
	}
	return c.createObject(ctx, `{apiVersion: pingcap.com/v1alpha1, kind: TidbCluster, metadata: {name: %[1]s, annotations: `+noPDChecks+`},
  spec: {version: v8.5.0, pd: {replicas: %[2]d, config: %[4]q}, tidb: {replicas: %[2]d, config: %[4]q}, tikv: {replicas: %[3]d, config: %[4]q}},
  status: {pd: {phase: Normal, synced: true, members: {%[5]s}}, tikv: {phase: Normal, synced: true, stores: {%[6]s}}, tidb: {phase: Normal, members: {%[7]s}}}}`,
		database, smallGroup, c.stores, strings.Repeat("# a line of the configuration\n", 60), members["pd"], members["tikv"], members["tidb"])
}

func (c *largeCluster) createPod(ctx context.Context, pod *corev1.Pod) (*corev1.Pod, error) {
	return c.core.Pods(namespace).Create(ctx, pod, metav1.CreateOptions{FieldManager: "kube-controller-manager"})
}

func (c *largeCluster) startPod(ctx context.Context, pod *corev1.Pod, readySince time.Time) (*corev1.Pod, error) {
	pod.Status = runningStatus(pod, readySince)
	return c.core.Pods(namespace).UpdateStatus(ctx, pod, metav1.UpdateOptions{FieldManager: "kubelet"})
}

type object interface {
	runtime.Object
	metav1.Object
}

// storeNodes gives each node a CSINode too.
func (c *largeCluster) storeNodes(ctx context.Context, count int, node func(int) *corev1.Node) error {
	if err := c.storeCopies(ctx, "csinodes", count, func(i int) object { return csiNode(node(i).Name) }); err != nil {
		return err
	}
	return c.storeCopies(ctx, "nodes", count, func(i int) object { return node(i) })
}

// storeCopies writes pods, nodes or CSINodes straight into etcd, and returns when the API server's cache has the last one.
func (c *largeCluster) storeCopies(ctx context.Context, resource string, count int, copyOf func(int) object) error {
	const batchSize = 100
	prefix := map[string]string{"nodes": "/registry/minions/", "csinodes": "/registry/csinodes/", "pods": "/registry/pods/" + namespace + "/"}[resource]
	api := map[string]string{"nodes": "/api/v1", "csinodes": "/apis/storage.k8s.io/v1", "pods": "/api/v1/namespaces/" + namespace}[resource]
	encoder := protobuf.NewSerializer(scheme.Scheme, scheme.Scheme)
	for first := 0; first < count; first += batchSize {
		batch := map[string][]byte{}
		var o object
		for i := first; i < min(first+batchSize, count); i++ {
			o = copyOf(i)
			o.SetUID(uuid.NewUUID())
			o.SetResourceVersion("")
			data, err := runtime.Encode(encoder, o)
			if err != nil {
				return err
			}
			batch[prefix+o.GetName()] = data
		}
		if err := c.cluster.PutInEtcd(ctx, batch); err != nil {
			return err
		}
		if err := until(ctx, func() (bool, error) {
			err := c.core.RESTClient().Get().AbsPath(api, resource, o.GetName()).Param("resourceVersion", "0").Do(ctx).Error()
			if apierrors.IsNotFound(err) {
				return false, nil
			}
			return true, err
		}); err != nil {
			return err
		}
	}
	return nil
}
