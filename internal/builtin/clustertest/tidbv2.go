package clustertest

import (
	"fmt"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// NewTiDBV2 is NewTiDB under TiDB Operator v2, where db/main is a Cluster. Each instance has the name of its pod.
func NewTiDBV2(t testing.TB) *Cluster {
	c := NewTiDB(t)
	c.Main, c.Pods, c.Custom = nil, nil, map[string]any{}
	c.addV2("clusters", "main", "", "")
	c.AddGroup("pd", 3)
	c.AddGroup("tikv", 3)
	return c
}

// AddGroup adds a healthy group to the Cluster db/main, with its instances and their pods. It adds TiFlash's stores to PD's list.
func (c *Cluster) AddGroup(component string, replicas int) {
	created := c.Now.Add(-time.Hour)
	healthy, instances := ConditionsV2("True", "Ready", created), component+"s"
	c.addV2(component+"groups", component, fmt.Sprint("cluster: {name: main}, replicas: ", replicas), "version: v8.5.2, "+healthy)
	for i := range replicas {
		pod, status := c.AddPod(component, i), ""
		pod.CreationTimestamp = metav1.NewTime(created)
		pod.Labels[LabelV2], pod.Labels["pingcap.com/cluster"] = "tidb-operator", "main"
		pod.Labels["pingcap.com/component"], pod.Labels["pingcap.com/instance"] = component, pod.Name
		switch component {
		case "pd":
			status = fmt.Sprintf("isLeader: %t, ", pod.Name == c.PD.Leader)
		case "tikv":
			status = fmt.Sprintf(`state: Serving, id: "%d", `, i+1)
		case "tiflash":
			instances, status = "tiflashes", fmt.Sprintf(`state: Serving, id: %q, `, c.AddTiFlashStore())
		}
		c.addV2(instances, pod.Name, "cluster: {name: main}", status+healthy)
	}
}

// ConditionsV2 returns the YAML of an object's conditions: it is Synced, and its Ready condition is as given.
func ConditionsV2(ready, reason string, since time.Time) string {
	return fmt.Sprintf(`conditions: [{type: Synced, status: "True", observedGeneration: 1},
		{type: Ready, status: %q, reason: %s, observedGeneration: 1, lastTransitionTime: %q}]`, ready, reason, since.Format(time.RFC3339))
}

func (c *Cluster) addV2(resource, name, spec, status string) {
	c.Merge(resource+"/"+name, fmt.Sprintf(`{metadata: {namespace: db, name: %s, uid: %[1]s, generation: 1}, spec: {%s}, status: {observedGeneration: 1, %s}}`, name, spec, status))
}
