package providertest

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/fake"

	"github.com/kuo/kuo/internal/builtin/cluster"
	"github.com/kuo/kuo/internal/builtin/provider"
)

// Workload is a provider.Workload on a fake clientset.
type Workload struct {
	*fake.Clientset
	// Databases are the serving pods of the databases.
	Databases []*corev1.Pod
	// Unwatched are database pods that the watches have yet to see, so only LiveContents has them.
	Unwatched []*corev1.Pod
	// Err makes the contents unreadable.
	Err error
	// ControlPlane is what Version returns.
	ControlPlane string
	InOperation  bool
	ForOperator  bool
	// PodLists counts the calls of EachPod.
	PodLists int
}

// NewWorkload returns a cluster with these nodes.
func NewWorkload(nodes ...string) *Workload {
	w := &Workload{Clientset: fake.NewSimpleClientset()}
	for _, name := range nodes {
		_ = w.Tracker().Add(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}}) // Only a repeated name fails.
	}
	return w
}

// PodOn returns the database pod db/tikv-0, on a node.
func PodOn(node string) *corev1.Pod {
	return &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "db", Name: "tikv-0"}, Spec: corev1.PodSpec{NodeName: node}}
}

// Version implements provider.Workload.
func (w *Workload) Version(context.Context) (string, error) { return w.ControlPlane, nil }

// Contents implements provider.Workload.
func (w *Workload) Contents(ctx context.Context) (*provider.Contents, error) {
	return w.contents(ctx, w.Databases)
}

// LiveContents implements provider.Workload.
func (w *Workload) LiveContents(ctx context.Context) (*provider.Contents, error) {
	return w.contents(ctx, slices.Concat(w.Databases, w.Unwatched))
}

func (w *Workload) contents(ctx context.Context, databases []*corev1.Pod) (*provider.Contents, error) {
	if w.Err != nil {
		return nil, w.Err
	}
	nodes, err := w.CoreV1().Nodes().List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	claims, err := w.CoreV1().PersistentVolumeClaims("").List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	volumes, err := w.CoreV1().PersistentVolumes().List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	contents := &provider.Contents{Nodes: map[string]*corev1.Node{}, DatabasePods: databases, ServingPods: databases, InOperation: w.InOperation, ForOperator: w.ForOperator}
	for _, node := range pointers(nodes.Items) {
		contents.Nodes[node.Name] = node
	}
	contents.LocalClaims = cluster.NewVolumes(pointers(claims.Items), pointers(volumes.Items), contents.Nodes, nil).Local
	return contents, nil
}

// EachPod implements provider.Workload.
func (w *Workload) EachPod(ctx context.Context, visit func(*corev1.Pod)) error {
	w.PodLists++
	pods, err := w.CoreV1().Pods("").List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	for _, pod := range slices.Concat(pointers(pods.Items), w.Databases) {
		visit(pod)
	}
	return nil
}

func pointers[T any](items []T) (all []*T) {
	for i := range items {
		all = append(all, &items[i])
	}
	return all
}
