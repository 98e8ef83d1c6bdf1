package move

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kuo/kuo/internal/builtin/cluster"
	"github.com/kuo/kuo/internal/builtin/driver"
	"github.com/kuo/kuo/internal/builtin/nodeclass"
)

// RepackWarning is for a component that Karpenter may try to pack onto fewer nodes, while the guard keeps its pods apart.
// Each attempt restarts a pod and changes nothing, so Karpenter tries again. It returns "" for any other component.
func RepackWarning(pool *driver.ResourcePool, c *driver.Component, nodes map[string]*corev1.Node) string {
	mayBePacked := func(pod *driver.Pod) bool {
		node := nodes[pod.Spec.NodeName]
		mustSpread := slices.ContainsFunc(pod.Spec.TopologySpreadConstraints, func(t corev1.TopologySpreadConstraint) bool {
			return t.WhenUnsatisfiable == corev1.DoNotSchedule
		})
		return node != nil && node.Labels[nodeclass.LabelKarpenterPool] != "" && len(cluster.AntiAffinity(pod.Pod)) == 0 && !mustSpread
	}
	if c.Auxiliary || len(c.Pods) < 2 || pool.Annotations[driver.AnnotationAllowFewerNodes] == "true" || !slices.ContainsFunc(c.Pods, mayBePacked) {
		return ""
	}
	return "Karpenter may restart the " + c.ID + " pods again and again, by packing them onto fewer nodes while the guard keeps them apart; " +
		"give them a required anti-affinity, or set consolidationPolicy: WhenEmpty on their NodePool"
}
