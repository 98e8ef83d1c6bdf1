package cluster

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	scheduling "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/klog/v2"
)

// Admits reports whether a node's labels and taints would let the pod on.
func Admits(node *corev1.Node, pod *corev1.Pod) bool {
	return Selects(pod, node) && Tolerates(pod, node) && !node.Spec.Unschedulable
}

// Selects reports whether the node matches the pod's node selector and required node affinity.
func Selects(pod *corev1.Pod, node *corev1.Node) bool {
	// This loop spares the library most of its work where each database has nodes of its own.
	for key, value := range pod.Spec.NodeSelector {
		if node.Labels[key] != value {
			return false
		}
	}
	matches, _ := nodeaffinity.GetRequiredNodeAffinity(pod).Match(node) // The scheduler could not read it either.
	return matches
}

// Tolerates reports whether the node's taints let the pod on, apart from that of a cordon.
func Tolerates(pod *corev1.Pod, node *corev1.Node) bool {
	_, repelled := scheduling.FindMatchingUntoleratedTaint(klog.Background(), node.Spec.Taints, pod.Spec.Tolerations, func(t *corev1.Taint) bool {
		return t.Effect != corev1.TaintEffectPreferNoSchedule && t.Key != corev1.TaintNodeUnschedulable
	}, true)
	return !repelled
}

// ToleratesCordons reports whether the scheduler may put the pod on a cordoned node.
func ToleratesCordons(pod *corev1.Pod) bool {
	cordon := &corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule}
	return scheduling.TolerationsTolerateTaint(klog.Background(), pod.Spec.Tolerations, cordon, true)
}

// Ready reports whether a node is Ready, and not being deleted.
func Ready(node *corev1.Node) bool {
	return node.DeletionTimestamp == nil && slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
		return c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue
	})
}

// Booted returns the node without the taints that it has only while it starts, is unhealthy or is cordoned.
func Booted(node *corev1.Node) *corev1.Node {
	if !slices.ContainsFunc(node.Spec.Taints, isPassingTaint) {
		return node
	}
	booted := *node
	booted.Spec.Taints = slices.DeleteFunc(slices.Clone(node.Spec.Taints), isPassingTaint)
	return &booted
}

func isPassingTaint(taint corev1.Taint) bool {
	return strings.HasPrefix(taint.Key, "node.kubernetes.io/") || strings.HasPrefix(taint.Key, "node.cloudprovider.kubernetes.io/") ||
		taint.Key == "karpenter.sh/unregistered" || taint.Key == TaintKeepApart
}

// AutoscalerRemovalTaints are the keys of the taints with which Cluster Autoscaler and Karpenter begin to remove a node.
var AutoscalerRemovalTaints = []string{"ToBeDeletedByClusterAutoscaler", "karpenter.sh/disrupted"}

// IsBeingDrained reports whether the node is cordoned, or has the taint with which an autoscaler begins to remove it.
func IsBeingDrained(node *corev1.Node) bool {
	return node.Spec.Unschedulable || slices.ContainsFunc(node.Spec.Taints, func(taint corev1.Taint) bool {
		return slices.Contains(AutoscalerRemovalTaints, taint.Key)
	})
}
