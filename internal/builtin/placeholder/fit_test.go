package placeholder_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	"github.com/kuo/kuo/internal/builtin/clustertest"
	"github.com/kuo/kuo/internal/builtin/placeholder"
)

func TestFitsAndNeeds(t *testing.T) {
	node := clustertest.Parse[corev1.Node](t, `
metadata: {name: new, labels: {dedicated: tikv, topology.kubernetes.io/zone: b, topology.ebs.csi.aws.com/zone: b}}
spec:
  unschedulable: true
  taints: [{key: dedicated, value: tikv, effect: NoSchedule}, {key: node.kubernetes.io/unschedulable, effect: NoSchedule}]`)
	const tolerant = "nodeName: old, tolerations: [{key: dedicated, value: tikv}], "
	in := func(key, zones string) string {
		return `spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: ` + key + `, operator: In, values: [` + zones + `]}]}]}}}`
	}
	for _, c := range []struct {
		spec    string
		volumes []string
		fits    bool
		needs   string
	}{
		{"", nil, false, ""},
		{tolerant, nil, true, ""},
		{tolerant + "nodeSelector: {dedicated: pd}", nil, false, " with dedicated=pd"},
		{tolerant + "nodeSelector: {dedicated: tikv}", []string{in("topology.ebs.csi.aws.com/zone", "b")}, true, " with dedicated=tikv in b"},
		{tolerant, []string{in(corev1.LabelTopologyZone, "a")}, false, " in a"},
		{tolerant, []string{in(corev1.LabelTopologyZone, "a, b, c"), in(corev1.LabelTopologyZone, "b, c, d")}, true, " in b or c"},
		{tolerant, []string{in("example.com/rack", "r1")}, false, " with example.com/rack=r1"},
		{tolerant, []string{"metadata: {labels: {topology.kubernetes.io/zone: a__c}}"}, false, " in a or c"},
		{tolerant, []string{"spec: {hostPath: {path: /mnt}}"}, false, " with metadata.name=old"},
		{tolerant + `affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [
			{matchExpressions: [{key: dedicated, operator: In, values: [tikv, any]}, {key: spot, operator: DoesNotExist}]},
			{matchExpressions: [{key: big, operator: Exists}]}]}}}`, nil, true, " with (dedicated in (tikv,any) and !spot, or big)"},
	} {
		pod := placeholder.Pod{Pod: clustertest.Parse[corev1.Pod](t, "spec: {"+c.spec+"}")}
		for _, volume := range c.volumes {
			pod.Volumes = append(pod.Volumes, clustertest.Parse[corev1.PersistentVolume](t, volume))
		}
		assert.Equal(t, c.fits, placeholder.Fits(pod, node), "%+v", c)
		assert.Equal(t, c.needs, placeholder.Needs(pod), "%+v", c)
	}
}
