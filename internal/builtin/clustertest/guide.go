package clustertest

import (
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The kubelet versions of NewGuide's nodes and of their replacements, and the label that names their pools.
const (
	OldVersion = "v1.33.4-eks-99d6cc0"
	NewVersion = "v1.34.1-eks-113cf36"
	LabelPool  = "alpha.eksctl.io/nodegroup-name"
)

// NewGuide returns a cluster that is laid out like PingCAP's guide to EKS, with a tainted pool for each role and
// zone. Its pods are tikv-0 on tikv-a-1, tikv-1 and tikv-2 on tikv-b-1, tidb-0 on tidb-a-1, and discovery-0 on admin-a-1.
func NewGuide(t testing.TB) *Cluster {
	c := NewTiDB(t)
	c.Nodes, c.Pods, c.Main.Spec.PD = map[string]*corev1.Node{}, nil, nil
	for _, name := range []string{"admin-a-1", "tikv-a-1", "tikv-b-1", "tikv-b-2", "tidb-a-1"} {
		c.PoolNode(name, OldVersion)
	}
	for i, zone := range []string{"a", "b", "b"} {
		c.Pin(c.DedicatedPod("tikv", i, "tikv-"+zone+"-1").Name, corev1.LabelTopologyZone, "eu-west-1"+zone)
	}
	c.DedicatedPod("tidb", 0, "tidb-a-1")
	c.AddPod("discovery", 0).Spec.NodeName = "admin-a-1"
	return c
}

// PoolNode adds a node named ROLE-ZONE-N to the pool ROLE-ZONE. It is created a second after the last such node.
func (c *Cluster) PoolNode(name, version string) *corev1.Node {
	parts, node := strings.Split(name, "-"), c.Node(name, version)
	c.Now = c.Now.Add(time.Second)
	node.CreationTimestamp = metav1.NewTime(c.Now)
	node.Labels = map[string]string{LabelPool: parts[0] + "-" + parts[1], corev1.LabelTopologyZone: "eu-west-1" + parts[1], corev1.LabelHostname: name}
	if role := parts[0]; role != "admin" {
		node.Labels["dedicated"], node.Spec.Taints = role, []corev1.Taint{{Key: "dedicated", Value: role, Effect: corev1.TaintEffectNoSchedule}}
	}
	return node
}

// DedicatedPod adds a pod of db/main that runs only on the pools of its role.
func (c *Cluster) DedicatedPod(role string, ordinal int, node string) *corev1.Pod {
	pod := c.AddPod(role, ordinal)
	pod.Spec.NodeName, pod.Spec.NodeSelector = node, map[string]string{"dedicated": role}
	pod.Spec.Tolerations = []corev1.Toleration{{Key: "dedicated", Value: role}}
	return pod
}

// MoveGuide adds tikv-a-8, tikv-b-8 and tidb-a-8 on the new version, and puts NewGuide's database on them.
func (c *Cluster) MoveGuide() {
	for _, role := range []string{"tikv-a", "tikv-b", "tidb-a"} {
		c.PoolNode(role+"-8", NewVersion)
		for _, pod := range c.Pods {
			if pod.Spec.NodeName == role+"-1" {
				pod.Spec.NodeName = role + "-8"
			}
		}
	}
}
