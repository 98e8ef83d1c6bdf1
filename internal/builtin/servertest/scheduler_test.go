package servertest

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kuo/kuo/internal/builtin/cluster"
	"github.com/kuo/kuo/internal/builtin/object"
	"github.com/kuo/kuo/internal/builtin/placeholder"
	"github.com/kuo/kuo/internal/builtin/record"
)

// Most tests offer only nodes that will not do, see the scheduler refuse, and then add the one that will.

const (
	notSelected = "didn't match Pod's node affinity/selector"
	repelled    = "didn't match pod anti-affinity rules"
)

func term(kind, app, key, more string) string {
	return fmt.Sprintf(`affinity: {%s: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app: %s}}, topologyKey: %s, %s}]}}`, kind, app, key, more)
}

func avoids(app, key string) string { return term("podAntiAffinity", app, key, "") }

func TestFullNodesAndAnAutoscalerThatAddsAnOldNodeFirst(t *testing.T) {
	s := newScenario(t)
	s.create(`{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: %s}, value: -10}`, s.db)
	s.node("old-1", "a")
	s.node("old-2", "a")
	s.node("full", "a")
	batch := s.pod("batch-x", "full", "3", "priorityClassName: "+s.db)
	pod := s.pod("tikv-0", "old-1", "3", "")
	s.hasNoRoom(pod, "1 Insufficient cpu")
	assert.NotContains(t, placeholder.WhyPending(s.holder()), "preempt")

	// It is bound to the late node before kuo knows that to be old.
	s.node("old-3", "a")
	require.Equal(t, "old-3", s.awaitNode(s.holder()))
	s.hasNoRoom(pod, "1 Insufficient cpu")
	assert.Nil(t, s.pods(s.db)[0].DeletionTimestamp, "a placeholder preempts not even a lower priority")

	s.deletePod(batch)
	s.movesTo(pod, "full")
}

func TestEveryKindOfRequestCounts(t *testing.T) {
	s := newScenario(t)
	s.create(`{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: %s}, handler: vm, overhead: {podFixed: {cpu: "1"}}}`, s.db)
	const widgets = `containers: [{name: widgets, image: none, resources: {limits: {example.com/widget: "2"}}}]`
	s.node("old", "a")
	s.node("no-cpu", "a")
	s.node("no-widget", "a")
	s.pod("other-x", "no-cpu", "1m", "")
	s.pod("other-y", "no-widget", "0", widgets)
	// 2 for the init container, 1 for the sidecar beside it, and 1 of overhead: exactly a node.
	pod := s.pod("tikv-0", "old", "500m", widgets+`, runtimeClassName: `+s.db+`, initContainers: [
		{name: sidecar, image: none, restartPolicy: Always, resources: {requests: {cpu: "1"}}},
		{name: init, image: none, resources: {requests: {cpu: "2"}}}]`)
	s.hasNoRoom(pod, "1 Insufficient cpu, 1 Insufficient example.com/widget")
	s.node("new", "a")
	s.movesTo(pod, "new")
}

func TestZonesAndTaints(t *testing.T) {
	s := newScenario(t)
	s.create(`{apiVersion: v1, kind: PersistentVolume, metadata: {name: %s}, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce],
		csi: {driver: example.com, volumeHandle: h},
		nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: %s, operator: In, values: [eu-west-1b]}]}]}}}}`, s.db, zone)
	s.create(`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: %s, annotations: {pv.kubernetes.io/bind-completed: "yes"}},
		spec: {volumeName: %[1]s, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`, s.db)
	s.node("old", "eu-west-1b", dedicated("tikv"))
	s.node("other-zone", "eu-west-1a", dedicated("tikv"))
	s.node("not-dedicated", "eu-west-1b")
	s.node("other-taint", "eu-west-1b", dedicated("pd"), dedicatedLabel("tikv"))
	pod := s.pod("tikv-0", "old", "1", `tolerations: [{key: dedicated, value: tikv}], volumes: [{name: data, persistentVolumeClaim: {claimName: data}}],
		affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: dedicated, operator: In, values: [tikv]}]}]}}}`)
	s.hasNoRoom(pod, "untolerated taint")
	assert.Equal(t, " with dedicated=tikv in eu-west-1b", placeholder.Needs(s.withVolumes(pod)))
	assert.Empty(t, s.holder().Spec.Volumes, "neither the pod's nor a token")
	s.node("new", "eu-west-1b", dedicated("tikv"))
	s.movesTo(pod, "new")
}

func dedicatedLabel(to string) func(*corev1.Node) {
	return func(node *corev1.Node) { node.Labels["dedicated"] = to }
}

func TestNoPlaceholderToleratesACordon(t *testing.T) {
	s := newScenario(t)
	s.node("old", "a", cordoned)
	s.node("cordoned", "a", cordoned)
	pod := s.pod("tikv-0", "old", "1", `tolerations: [{operator: Exists}, {key: node.kubernetes.io/unschedulable, operator: Exists}]`)
	s.hasNoRoom(pod, "were unschedulable")
	s.node("new", "a", dedicated("anything"))
	s.hasRoomOn(pod, "new")
}

func TestAntiAffinity(t *testing.T) {
	for name, c := range map[string]struct{ pod, spec, other, otherSpec, reason string }{
		"by host":                  {"pd-0", avoids("pd", host), "pd-1", "", repelled},
		"by zone":                  {"pd-0", avoids("pd", zone), "pd-1", "", repelled},
		"by host, in a Deployment": {"pd-x", avoids("pd", host), "pd-y", "", notSelected},
		"by zone, in a Deployment": {"pd-x", avoids("pd", zone), "pd-y", "", notSelected},
		"of the other pod":         {"tikv-0", "", "pd-0", avoids("tikv", zone), notSelected},
		"by a host port that Pod Security refuses": {"pd-0", hostPort, "pd-1", hostPort, notSelected},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScenario(t)
			s.node("old", "a")
			s.node("taken", "b")
			s.pod(c.other, "taken", "1", c.otherSpec)
			pod := s.pod(c.pod, "old", "1", c.spec)
			s.hasNoRoom(pod, c.reason)
			s.node("new", "a") // The pod's own zone: it must not count against itself.
			s.movesTo(pod, "new")
		})
	}
}

const hostPort = `containers: [{name: port, image: none, ports: [{containerPort: 2379, hostPort: 2379}]}]`

func TestWhatIsInAnotherNamespaceCounts(t *testing.T) {
	s := newScenario(t)
	_, err := s.admin.Core.Namespaces().Patch(t.Context(), s.options.Namespace, types.MergePatchType,
		[]byte(`{"metadata":{"labels":{"pod-security.kubernetes.io/enforce":"privileged"}}}`), metav1.PatchOptions{})
	require.NoError(t, err)
	s.node("old", "a")
	s.node("namesake", "a")
	s.node("port", "a")
	elsewhere := *s
	elsewhere.db = "default"
	defer s.deletePod(elsewhere.pod("pd-0", "namesake", "1", ""))
	defer s.deletePod(elsewhere.pod("other-x", "port", "1", hostPort))
	pod := s.pod("pd-0", "old", "1", hostPort+", "+term("podAntiAffinity", "pd", host, "namespaceSelector: {}"))
	s.hasNoRoom(pod, "didn't have free ports for the requested pod ports, 1 node(s) "+notSelected+", 1 node(s) "+repelled)
	s.node("new", "a")
	s.movesTo(pod, "new")
}

func TestPodAffinity(t *testing.T) {
	s := newScenario(t)
	s.node("old-1", "a")
	s.node("old-2", "b")
	s.node("beside-itself", "a")
	pod := s.pod("tidb-0", "old-1", "1", term("podAffinity", "tidb", zone, ""))
	s.hasRoomOn(pod, "beside-itself") // Alone, it may go anywhere.

	s.pod("tidb-1", "old-2", "1", "")
	s.hasNoRoom(pod, "didn't match pod affinity rules")
	s.node("new", "b")
	s.movesTo(pod, "new")
}

func TestTopologySpread(t *testing.T) {
	for key, inZone := range map[string]string{zone: "a", host: "b"} {
		t.Run(key, func(t *testing.T) {
			s := newScenario(t)
			s.node("old", "a")
			s.node("taken", "b")
			s.pod("tikv-1", "taken", "1", "")
			pod := s.pod("tikv-0", "old", "1", `topologySpreadConstraints: [
				{topologyKey: `+key+`, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: tikv}}}]`)
			s.hasNoRoom(pod, notSelected)
			s.node("new", inZone)
			s.movesTo(pod, "new")
		})
	}
}

func TestASpreadAllowsItsSkewUntilAnEmptyDomainAppears(t *testing.T) {
	s := newScenario(t)
	s.node("old", "a")
	s.node("taken", "b")
	s.pod("tikv-1", "taken", "1", "")
	s.pod("tikv-2", "old", "1", "")
	pod := s.pod("tikv-0", "old", "1", `topologySpreadConstraints: [
		{topologyKey: `+zone+`, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: tikv}}}]`)
	s.hasRoomOn(pod, "taken")
	s.node("new", "c")
	s.movesTo(pod, "new")
}

func TestThePlaceholderStaysUnlessTheReplacementCannotPreempt(t *testing.T) {
	for class, stays := range map[string]bool{"value: 0": true, "value: 100, preemptionPolicy: Never": false, "value: -1": false} {
		t.Run(class, func(t *testing.T) {
			s := newScenario(t)
			s.create(`{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: %s}, %s}`, s.db, class)
			s.node("old", "a")
			s.node("new", "a")
			pod := s.pod("tikv-0", "old", "3", "priorityClassName: "+s.db)
			s.hasRoomOn(pod, "new")
			assert.Equal(t, stays, !placeholder.MustYield(s.holder()))
			if !stays { // The other tests show a replacement that preempts.
				s.movesTo(pod, "new")
			}
		})
	}
}

func TestHundredsOfOldNodes(t *testing.T) {
	s := newScenario(t)
	for i := range 200 {
		s.node(fmt.Sprint("old-", i), "a", func(node *corev1.Node) { node.Spec.Unschedulable = i >= 100 })
	}
	pod := s.pod("tikv-0", "old-0", "1", "")
	s.hasNoRoom(pod, "100 node(s) "+notSelected)
	labelled, err := s.admin.Core.Nodes().List(t.Context(), metav1.ListOptions{LabelSelector: placeholder.LabelNodeID})
	require.NoError(t, err)
	assert.Len(t, labelled.Items, 100, "a cordon is enough for the others")

	// Karpenter adds no node for a pod that names nodes by either of these.
	for _, term := range s.holder().Spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms {
		assert.Empty(t, term.MatchFields)
		assert.NotContains(t, term.String(), host)
	}
	s.node("new", "a")
	assert.Equal(t, "new", s.awaitNode(s.holder()))
}

func TestAPlaceholderJoinsNoService(t *testing.T) {
	s := newScenario(t)
	s.node("old", "a")
	s.node("new", "a")
	pod := s.pod("tidb-0", "old", "1", "")
	s.hasRoomOn(pod, "new")
	holder := s.holder()
	for i, p := range []*corev1.Pod{holder, pod} {
		p.Status.Phase, p.Status.PodIP = corev1.PodRunning, fmt.Sprint("192.0.2.", i+1)
		_, err := s.admin.Core.Pods(p.Namespace).UpdateStatus(t.Context(), p, metav1.UpdateOptions{})
		require.NoError(t, err)
	}
	// The pod's endpoint shows that the controller has seen both addresses.
	for _, c := range []struct {
		namespace string
		endpoints int
	}{{s.db, 1}, {holder.Namespace, 0}} {
		s.create(`{apiVersion: v1, kind: Service, metadata: {name: tidb, namespace: %s}, spec: {clusterIP: None, publishNotReadyAddresses: true, selector: {app: tidb}}}`, c.namespace)
		s.await(func() error {
			found, err := object.List[discoveryv1.EndpointSlice](t.Context(),
				s.admin.Dynamic.Resource(discoveryv1.SchemeGroupVersion.WithResource("endpointslices")).Namespace(c.namespace), "")
			if len(found) != 1 || len(found[0].Endpoints) != c.endpoints {
				return errors.Join(err, fmt.Errorf("%s has %v", c.namespace, found))
			}
			return nil
		})
	}
}

func TestAPlaceholderIsKeptForAsLongAsItHoldsRoom(t *testing.T) {
	s := newScenario(t)
	s.node("old", "a")
	s.node("new-1", "a")
	pod := s.pod("tikv-0", "old", "1", "")
	s.hasRoomOn(pod, "new-1")
	first := s.holder()
	assert.Equal(t, map[string]string{cluster.LabelPlaceholder: "move"}, first.Labels)
	assert.Equal(t, placeholder.DefaultImage, first.Spec.Containers[0].Image)

	s.node("old-late", "a", cordoned)
	s.hasRoomOn(pod, "new-1")
	assert.Equal(t, first.UID, s.holder().UID)

	// A placeholder that the kubelet has refused holds nothing.
	first.Status.Phase = corev1.PodFailed
	_, err := s.admin.Core.Pods(first.Namespace).UpdateStatus(t.Context(), first, metav1.UpdateOptions{})
	require.NoError(t, err)
	s.hasRoomOn(pod, "new-1")
	require.NoError(t, s.client.DeletePlaceholder(t.Context(), first))
	assert.NotEqual(t, first.UID, s.holder().UID, "a late deletion spares the successor")

	// Nor does one on a node that takes no more pods, or one that asks for too little.
	s.node("new-2", "a")
	s.mark(sets.New("old", "new-1"), func(m *record.Marks) { m.Cordoned = true })
	s.hasRoomOn(pod, "new-2")
	s.deletePod(pod)
	s.options.Image = "registry.example/pause"
	s.hasNoRoom(s.pod("tikv-0", "old", "5", ""), "Insufficient cpu")
	assert.Equal(t, s.options.Image, s.holder().Spec.Containers[0].Image)
}

func TestAMissingNamespaceAndPriorityClassAreCreatedButNotInADryRun(t *testing.T) {
	s, ctx := newScenario(t), t.Context()
	assert.True(t, apierrors.IsForbidden(s.connect("nobody").CreatePlaceholder(ctx, s.options.Trial(), true)))
	classes := schema.GroupVersionResource{Group: "scheduling.k8s.io", Version: "v1", Resource: "priorityclasses"}
	require.NoError(t, s.admin.Dynamic.Resource(classes).Delete(ctx, "kuo-placeholder", metav1.DeleteOptions{}))
	s.until("admission misses the class", func() bool {
		return strings.Contains(fmt.Sprint(s.client.CreatePlaceholder(ctx, s.options.Trial(), true)), "no PriorityClass with name kuo-placeholder")
	})

	s.options.Namespace = s.db + "-kuo"
	s.client = s.connect("")
	require.NoError(t, s.client.CreatePlaceholder(ctx, s.options.Trial(), true))
	_, err := s.admin.Core.Namespaces().Get(ctx, s.options.Namespace, metav1.GetOptions{})
	require.ErrorContains(t, err, "not found")
	s.node("old", "a")
	s.node("new", "a")
	s.movesTo(s.pod("tikv-0", "old", "1", ""), "new")
}

func TestAQuotaAdmitsThePlaceholderOfAPodWithoutRequests(t *testing.T) {
	s, ctx := newScenario(t), t.Context()
	quotas := s.admin.Core.ResourceQuotas(s.options.Namespace)
	quota, err := quotas.Create(ctx, parse[corev1.ResourceQuota](t,
		`{metadata: {name: compute}, spec: {hard: {requests.cpu: "8", requests.memory: 8Gi, limits.cpu: "8", limits.memory: 8Gi}}}`), metav1.CreateOptions{})
	require.NoError(t, err)
	quota.Status = *parse[corev1.ResourceQuotaStatus](t, `used: {requests.cpu: "0", requests.memory: "0", limits.cpu: "0", limits.memory: "0"}`)
	quota.Status.Hard = quota.Spec.Hard
	_, err = quotas.UpdateStatus(ctx, quota, metav1.UpdateOptions{})
	require.NoError(t, err)
	silent := s.options.Trial()
	silent.Spec.Containers[0].Resources = corev1.ResourceRequirements{}
	s.until("the quota refuses a pod that names no resources", func() bool {
		err := s.client.CreatePlaceholder(ctx, silent, true)
		return err != nil && strings.Contains(err.Error(), "must specify limits.cpu")
	})
	require.NoError(t, s.client.CreatePlaceholder(ctx, s.options.Trial(), true))

	s.node("old", "a")
	s.node("new", "a")
	s.movesTo(s.createPod(parse[corev1.Pod](t, `{metadata: {name: discovery-x, namespace: `+s.db+`}, spec: {nodeName: old, containers: [{name: main, image: none}]}}`)), "new")
}
