package cluster

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// isHeartbeat reports whether an update is only a kubelet's periodic report, with no news in it.
// A large cluster has several of these each second, and none is worth a pass.
func isHeartbeat(before, after any) bool {
	earlier, wasNode := before.(*corev1.Node)
	later, isNode := after.(*corev1.Node)
	// The watch also repeats kuo's own writes, which the store already has. Those do need a pass.
	return wasNode && isNode && earlier.ResourceVersion != later.ResourceVersion &&
		equality.Semantic.DeepEqual(withoutHeartbeat(earlier), withoutHeartbeat(later))
}

func withoutHeartbeat(node *corev1.Node) *corev1.Node {
	node = node.DeepCopy()
	node.ResourceVersion = ""
	for i := range node.Status.Conditions {
		node.Status.Conditions[i].LastHeartbeatTime = metav1.Time{}
	}
	return node
}
