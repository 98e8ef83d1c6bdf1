// Package tidbv2 is the driver for TiDB Operator v2. Every pod but PD's leader is evicted: v2 hands
// over its duties while it terminates, and re-creates it. An instance is never deleted, because
// that removes the member and its data.
package tidbv2

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kuo/kuo/internal/builtin/cluster"
	"github.com/kuo/kuo/internal/builtin/driver"
)

const (
	labelManagedBy = "pingcap.com/managed-by"
	labelCluster   = "pingcap.com/cluster"
	labelComponent = "pingcap.com/component"
	operator       = "tidb-operator"
)

// Driver is a driver.Driver.
type Driver struct{}

// Resources implements driver.Driver.
func (Driver) Resources() []cluster.CustomResource {
	resources := []cluster.CustomResource{{GroupVersionResource: clusters, New: func() metav1.Object { return &clusterResource{} }}}
	newResource := func() metav1.Object { return &resource{} }
	for _, k := range kinds {
		resources = append(resources,
			cluster.CustomResource{GroupVersionResource: k.groupResource(), New: newResource, OnlyWith: clusters},
			cluster.CustomResource{GroupVersionResource: k.instanceResource(), New: newResource, OnlyWith: k.groupResource(), Patched: k.role == driver.PlacementDriver})
	}
	return append(resources, driver.BackupResources(backupAPI, clusters)...)
}

// PodSelector implements driver.Driver.
func (Driver) PodSelector() string { return labelManagedBy + "=" + operator }

// Owns implements driver.Driver.
func (Driver) Owns(claim *corev1.PersistentVolumeClaim) bool {
	return claim.Labels[labelManagedBy] == operator
}

// Databases implements driver.Driver. A database is a Cluster, or the pods that name one.
func (Driver) Databases(s *cluster.Snapshot, settled driver.Settled) []*driver.Database {
	databases := map[types.NamespacedName]*database{}
	named := func(namespace, name string) *database {
		key := types.NamespacedName{Namespace: namespace, Name: name}
		if databases[key] == nil {
			databases[key] = &database{NamespacedName: key}
		}
		return databases[key]
	}
	for _, cl := range cluster.CustomObjects[*clusterResource](s, clusters) {
		named(cl.Namespace, cl.Name).cluster = cl
	}
	for _, k := range kinds {
		for _, group := range cluster.CustomObjects[*resource](s, k.groupResource()) {
			c := named(group.Namespace, group.Spec.Cluster.Name).component(k.name)
			c.groups = append(c.groups, group)
		}
		for _, instance := range cluster.CustomObjects[*resource](s, k.instanceResource()) {
			c := named(instance.Namespace, instance.Spec.Cluster.Name).component(k.name)
			c.instances = append(c.instances, instance)
		}
	}
	for _, pod := range s.DatabasePods {
		if pod.Labels[labelManagedBy] != operator || cluster.RunsToCompletion(pod) {
			continue
		}
		// Helpers may have only v1's labels for their cluster and component.
		db := named(pod.Namespace, cmp.Or(pod.Labels[labelCluster], pod.Labels["app.kubernetes.io/instance"], pod.Name))
		c := db.component(cmp.Or(pod.Labels[labelComponent], pod.Labels["app.kubernetes.io/component"], "unknown"))
		c.pods = append(c.pods, pod)
	}
	var out []*driver.Database
	_, operatorDown := driver.ReadyOperators(s, operator)
	for _, db := range slices.SortedFunc(maps.Values(databases), func(a, b *database) int { return cmp.Compare(a.String(), b.String()) }) {
		judged := db.judge(settled)
		judged.OperatorDown, judged.RunningJob = operatorDown, driver.RunningJob(s, backupAPI, db.Namespace, db.Name)
		out = append(out, judged)
	}
	return out
}
