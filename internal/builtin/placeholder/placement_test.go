package placeholder

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kuo/kuo/internal/builtin/cluster"
)

func TestABoundPlaceholderIsOutOfDateOnceAPodThatRepelsHasCome(t *testing.T) {
	nodes := map[string]*corev1.Node{}
	for _, name := range []string{"old", "new", "other"} {
		nodes[name] = &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{corev1.LabelHostname: name}}}
	}
	store := func(name, node string) corev1.Pod {
		return corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Namespace: "db", Name: name, Labels: map[string]string{"app": "tikv", "statefulset.kubernetes.io/pod-name": name}},
			Spec:       corev1.PodSpec{NodeName: node},
		}
	}
	pod := store("a-0", "old")
	pod.Spec.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{
		{TopologyKey: corev1.LabelHostname, LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{"app": "tikv"}}},
	}}}
	for node, want := range map[string]bool{"other": true, "new": false} {
		snapshot := &cluster.Snapshot{Nodes: nodes, AllPods: []*cluster.PodSummary{cluster.Summarize(new(store("b-0", node)))}}
		wanted := Options{}.For(ForMove, Pod{Pod: &pod}, snapshot, sets.New("old"), func(string) bool { return true })
		bound := wanted.DeepCopy()
		bound.Spec.NodeName = "new"
		assert.Equal(t, want, wanted.MetBy(bound), "with b-0 on "+node)
	}
}
