// Package tidb is the component half of the open backend: the TiDB pods of one
// Kubernetes cluster, and how to move them to new nodes one at a time.
package tidb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/dynamic"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/utils/clock"

	"github.com/kuo/kuo/internal/openbackend/object"
)

const (
	labelInstance  = "app.kubernetes.io/instance"
	labelComponent = "app.kubernetes.io/component"
	labelManagedBy = "app.kubernetes.io/managed-by"
	labelV2        = "pingcap.com/managed-by"
)

// Patience is how long things are given.
type Patience struct {
	// Settle is how long a pod must have been ready to count as healthy. It
	// gives TiDB Operator time to bring the TidbCluster's status up to date.
	Settle time.Duration
	// Schedule is how long a replacement may be unschedulable, while an
	// autoscaler adds a node, before its component has failed.
	Schedule time.Duration
}

// Workload is the Kubernetes cluster that a data plane's databases run in.
type Workload struct {
	Patience
	Core    typedcorev1.CoreV1Interface
	Dynamic dynamic.Interface
	Clock   clock.PassiveClock
}

// View is a workload as it was read just now.
type View struct {
	*Workload
	now     time.Time
	workers sets.Set[string]
	nodes   map[string]*corev1.Node
	// localClaims are the volume claims, by namespace/name, that are tied to a node.
	localClaims map[string]localClaim
	databases   []*database
}

// A database is a resource pool: the groups of pods that share an instance label.
type database struct {
	namespace, name string
	tc              *tidbCluster // nil if TiDB Operator v1 has none of that name
	groups          []*group
}

func (db *database) id() string { return db.namespace + "/" + db.name }

func (w *Workload) tidbClusters(ctx context.Context) ([]*tidbCluster, error) {
	all, err := object.List[tidbCluster](ctx, w.Dynamic.Resource(tidbClusters), "")
	if apierrors.IsNotFound(err) {
		return nil, nil // Without the CRD there may still be pods, of TiDB Operator v2.
	}
	return all, err
}

// pods returns every pod of either TiDB Operator that occupies a node, or will,
// and those of any more managers.
func (w *Workload) pods(ctx context.Context, more ...string) ([]*corev1.Pod, error) {
	var pods []*corev1.Pod
	v1 := fmt.Sprintf("%s in (%s),%s!=tidb-operator", labelManagedBy, strings.Join(append(more, "tidb-operator"), ","), labelV2)
	for _, selector := range []string{labelV2 + "=tidb-operator", v1} {
		list, err := w.Core.Pods("").List(ctx, metav1.ListOptions{LabelSelector: selector})
		if err != nil {
			return nil, err
		}
		for i := range list.Items {
			// A finished job, such as an initializer, holds nothing.
			if pod := &list.Items[i]; pod.Status.Phase != corev1.PodSucceeded && pod.Status.Phase != corev1.PodFailed {
				pods = append(pods, pod)
			}
		}
	}
	slices.SortFunc(pods, func(a, b *corev1.Pod) int {
		return cmp.Or(cmp.Compare(len(a.Name), len(b.Name)), cmp.Compare(a.Name, b.Name))
	})
	return pods, nil
}

// Read reads the workload, all of it or not at all. Workers are the nodes that
// an upgrade replaces.
func (w *Workload) Read(ctx context.Context, workers sets.Set[string]) (*View, error) {
	v := &View{Workload: w, now: w.Clock.Now(), workers: workers, nodes: map[string]*corev1.Node{}}
	// Records of moves are read before pods, so that no pod is older news than they are.
	clusters, clustersErr := w.tidbClusters(ctx)
	pods, podsErr := w.pods(ctx)
	nodes, nodesErr := w.Core.Nodes().List(ctx, metav1.ListOptions{})
	var claimsErr error
	v.localClaims, claimsErr = w.readLocalClaims(ctx)
	if err := errors.Join(clustersErr, podsErr, nodesErr, claimsErr); err != nil {
		return nil, fmt.Errorf("reading the workload cluster: %w", err)
	}
	for i := range nodes.Items {
		v.nodes[nodes.Items[i].Name] = &nodes.Items[i]
	}
	v.arrange(clusters, pods)
	return v, nil
}

// arrange sorts pods into groups, and groups into databases.
func (v *View) arrange(clusters []*tidbCluster, pods []*corev1.Pod) {
	byID := map[string]*database{}
	databaseOf := func(namespace, name string) *database {
		db := &database{namespace: namespace, name: name}
		if byID[db.id()] == nil {
			byID[db.id()], v.databases = db, append(v.databases, db)
		}
		return byID[db.id()]
	}
	for _, tc := range clusters {
		db := databaseOf(tc.Namespace, tc.instance())
		db.tc = tc
		for _, k := range kinds {
			if spec, _ := tc.group(k.name); spec != nil || tc.Annotations[annotationMove+k.name] != "" {
				v.groupOf(db, k.name, false)
			}
		}
	}
	for _, pod := range pods {
		labels := pod.Labels
		db := databaseOf(pod.Namespace, cmp.Or(labels["pingcap.com/cluster"], labels[labelInstance], pod.Name))
		g := v.groupOf(db, cmp.Or(labels["pingcap.com/component"], labels[labelComponent], "unknown"), labels[labelV2] == "tidb-operator")
		g.pods = append(g.pods, pod)
	}
	slices.SortFunc(v.databases, func(a, b *database) int { return cmp.Compare(a.id(), b.id()) })
}

func (v *View) groupOf(db *database, name string, v2 bool) *group {
	if i := slices.IndexFunc(db.groups, func(g *group) bool { return g.name == name && g.v2 == v2 }); i >= 0 {
		return db.groups[i]
	}
	k, known := kindNamed(name)
	if !known || name == discovery && db.tc == nil {
		k = kind{name: name, target: strings.ToUpper(strings.ReplaceAll(name, "-", "_"))}
	}
	g := &group{View: v, kind: k, db: db, v2: v2, hasTarget: known && (name != discovery || db.tc != nil)}
	if g.managed() {
		g.spec, g.status = db.tc.group(name)
	}
	db.groups = append(db.groups, g)
	return g
}
