package clustertest

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"
)

// The labels of TiDB Operator's pods and claims.
const (
	LabelInstance  = "app.kubernetes.io/instance"
	LabelComponent = "app.kubernetes.io/component"
	LabelManagedBy = "app.kubernetes.io/managed-by"
	LabelV2        = "pingcap.com/managed-by"
)

// A TidbCluster has the fields that tests set.
type TidbCluster struct {
	metav1.TypeMeta
	metav1.ObjectMeta `json:"metadata"`

	Spec struct {
		Version                              string
		Paused                               bool
		PD, TiKV, TiFlash, TiDB, TiCDC, Pump *struct{ Replicas int }
		Cluster                              struct{ Namespace, Name string }
		TLSCluster                           struct{ Enabled bool }
	}
	Status struct {
		Pump struct {
			Phase   string
			Members []struct{ Host, State string }
		}
		PD, TiKV, TiFlash, TiDB, TiCDC struct {
			Phase                                                   string
			Synced                                                  bool
			Leader                                                  Member
			Members, Stores, Captures                               map[string]Member
			PeerMembers, PeerStores, TombstoneStores, FailureStores map[string]Member
		}
	}
}

// A Member is one of PD, a store or a capture.
type Member struct {
	ID, Name, PodName, State string
	Health, Ready            bool
	LeaderCount              int
}

// NewTiDB returns a cluster with the nodes old (v1.33.5), new (v1.34.1) and admin (tainted), and
// the healthy database db/main. Its three PDs and three TiKVs are on the old node, and pd-2 leads.
func NewTiDB(t testing.TB) *Cluster {
	c := New(t)
	c.Node("old", "v1.33.5")
	c.Node("new", "v1.34.1")
	c.Node("admin", "v1.33.5").Spec.Taints = []corev1.Taint{{Key: "admin", Effect: corev1.TaintEffectNoSchedule}}
	c.Main = Parse[TidbCluster](t, `
apiVersion: pingcap.com/v1alpha1
kind: TidbCluster
metadata: {namespace: db, name: main, uid: main, annotations: {}}
spec: {version: v8.5.3, pd: {replicas: 3}, tikv: {replicas: 3}}
status:
  pd:
    phase: Normal
    synced: true
    leader: {name: pd-2.main-pd-peer.db.svc}
    members:
      a: {name: pd-0.main-pd-peer.db.svc, health: true}
      b: {name: pd-1.main-pd-peer.db.svc, health: true}
      c: {name: pd-2.main-pd-peer.db.svc, health: true}
  tikv:
    phase: Normal
    synced: true
    stores: {"1": {id: "1", podName: tikv-0, state: Up}, "2": {id: "2", podName: tikv-1, state: Up}, "3": {id: "3", podName: tikv-2, state: Up}}
`)
	c.Custom["tidbclusters/main"] = c.Main
	for i := range 3 {
		c.AddPod("pd", i)
		c.AddPod("tikv", i)
	}
	return c
}

// AddPod adds a pod of db/main that has been ready for an hour, on the node "old".
func (c *Cluster) AddPod(component string, ordinal int) *corev1.Pod {
	name := fmt.Sprint(component, "-", ordinal)
	c.Pods = append(c.Pods, &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: "db", Name: name, UID: types.UID(name), Labels: map[string]string{LabelManagedBy: "tidb-operator", LabelInstance: "main", LabelComponent: component}},
		Spec:       corev1.PodSpec{NodeName: "old", SchedulerName: corev1.DefaultSchedulerName, Priority: new(int32(0))},
	})
	c.Set(name, corev1.PodReady, corev1.ConditionTrue, time.Hour)
	return c.Pod(name)
}

// Budget adds a PodDisruptionBudget over a component, with a rule in YAML.
func (c *Cluster) Budget(name, component, rule string) {
	budget := &policyv1.PodDisruptionBudget{ObjectMeta: metav1.ObjectMeta{Namespace: "db", Name: name}}
	require.NoError(c.T, yaml.Unmarshal(fmt.Appendf(nil, `{selector: {matchLabels: {%s: %s}}, %s}`, LabelComponent, component, rule), &budget.Spec))
	c.Budgets = append(c.Budgets, budget)
}

// Bury makes a tombstone of the store of tikv-2, which then cannot start.
func (c *Cluster) Bury() {
	delete(c.Main.Status.TiKV.Stores, "3")
	c.Main.Status.TiKV.TombstoneStores = map[string]Member{"3": {PodName: "tikv-2", State: "Tombstone"}}
	c.Set("tikv-2", corev1.PodReady, corev1.ConditionFalse, time.Hour)
}

// Join adds edge/far, which has one store in db/main.
func (c *Cluster) Join() *TidbCluster {
	far := &TidbCluster{}
	require.NoError(c.T, yaml.Unmarshal([]byte(`
apiVersion: pingcap.com/v1alpha1
kind: TidbCluster
metadata: {namespace: edge, name: far}
spec: {cluster: {namespace: db, name: main}, tikv: {replicas: 1}}
status: {tikv: {phase: Normal, synced: true, stores: {"4": {id: "4", podName: far-0, state: Up}}}}
`), far))
	pod := c.AddPod("far", 0)
	pod.Namespace, pod.Labels[LabelInstance], pod.Labels[LabelComponent] = "edge", "far", "tikv"
	c.Custom["tidbclusters/far"] = far
	return far
}
