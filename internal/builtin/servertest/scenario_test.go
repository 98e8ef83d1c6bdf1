// Package servertest tests packages cluster and placeholder against a real API server and scheduler.
// It is a package of its own so that their other tests need no servers.
package servertest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"github.com/kuo/kuo/internal/builtin/cluster"
	"github.com/kuo/kuo/internal/builtin/driver"
	"github.com/kuo/kuo/internal/builtin/driver/tidbv1"
	"github.com/kuo/kuo/internal/builtin/placeholder"
	"github.com/kuo/kuo/internal/builtin/record"
	"github.com/kuo/kuo/test/localkube"
)

const (
	zone = corev1.LabelTopologyZone
	host = corev1.LabelHostname
)

// The tests share one API server and scheduler, one test at a time. There is no kubelet.
var (
	server       *localkube.Cluster
	startCluster = sync.OnceValue(func() (err error) {
		if server, err = localkube.Start(context.Background()); err != nil {
			return err
		}
		return server.StartControllers(context.Background(), "serviceaccount", "endpointslice", "disruption")
	})
	scenarios int
)

func TestMain(m *testing.M) {
	code := m.Run()
	if server != nil {
		if err := server.Stop(); err != nil {
			fmt.Fprintln(os.Stderr, err)
			code = 1
		}
	}
	os.Exit(code)
}

// A scenario has two namespaces of its own, and all the nodes. Its client has only the documented permissions.
type scenario struct {
	t       *testing.T
	admin   admin
	client  *cluster.Client
	options placeholder.Options
	db      string
	old     sets.Set[string]
}

func newScenario(t *testing.T) *scenario {
	t.Helper()
	require.NoError(t, startCluster())
	scenarios++
	kuo := fmt.Sprint("kuo-", scenarios)
	s := &scenario{t: t, db: fmt.Sprint("db-", scenarios), old: sets.New[string]()}
	s.admin = admin{typedcorev1.NewForConfigOrDie(server.Config()), dynamic.NewForConfigOrDie(server.Config())}
	s.options = placeholder.Options{Namespace: kuo, Image: placeholder.DefaultImage}
	s.client = s.connect(kuo)
	s.namespace(s.db, "privileged")
	s.namespace(kuo, "restricted")
	if scenarios == 1 {
		s.create(`{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: kuo-placeholder}, value: -1, preemptionPolicy: Never}`)
	}
	const rbac = "apiVersion: rbac.authorization.k8s.io/v1"
	s.create(`{%s, kind: Role, metadata: {name: %s, namespace: %[2]s}, rules: [{apiGroups: [""], resources: [pods], verbs: [create, delete]},
		{apiGroups: [""], resources: [configmaps], verbs: [create]}, {apiGroups: [""], resources: [configmaps], resourceNames: [kuo-record], verbs: [get, update, delete]}]}`, rbac, kuo)
	s.create(`{%s, kind: ClusterRole, metadata: {name: %s}, rules: [
		{apiGroups: [""], resources: [nodes], verbs: [get, list, watch, patch]}, {apiGroups: [""], resources: [pods], verbs: [get, list, watch, patch]},
		{apiGroups: [""], resources: [pods/eviction], verbs: [create]},
		{apiGroups: [""], resources: [namespaces, persistentvolumeclaims, persistentvolumes], verbs: [list, watch]},
		{apiGroups: [policy, storage.k8s.io], resources: [poddisruptionbudgets, storageclasses, csinodes], verbs: [list, watch]},
		{apiGroups: [pingcap.com], resources: [tidbclusters, dmclusters, backups, restores], verbs: [get, list, watch]},
		{apiGroups: [""], resources: [events], verbs: [list]}, {apiGroups: [""], resources: [pods/proxy], verbs: [get]}]}`, rbac, kuo)
	s.create(`{%s, kind: RoleBinding, metadata: {name: %s, namespace: %[2]s}, roleRef: {kind: Role, name: %[2]s}, subjects: [{kind: User, name: %[2]s}]}`, rbac, kuo)
	s.create(`{%s, kind: ClusterRoleBinding, metadata: {name: %s}, roleRef: {kind: ClusterRole, name: %[2]s}, subjects: [{kind: User, name: %[2]s}]}`, rbac, kuo)
	s.await(func() error {
		_, err := s.client.Read(t.Context(), cluster.DatabasePodsOnly)
		return errors.Join(err, s.client.CreatePlaceholder(t.Context(), s.options.Trial(), true))
	})
	t.Cleanup(func() {
		ctx, now := context.WithoutCancel(t.Context()), metav1.DeleteOptions{GracePeriodSeconds: new(int64(0))}
		require.NoError(t, errors.Join(
			s.admin.Core.Pods(kuo).DeleteCollection(ctx, now, metav1.ListOptions{}),
			s.admin.Core.Pods(s.db).DeleteCollection(ctx, now, metav1.ListOptions{}),
			s.admin.Core.Nodes().DeleteCollection(ctx, now, metav1.ListOptions{})))
	})
	return s
}

func parse[T any](t *testing.T, text string) *T {
	t.Helper()
	object := new(T)
	require.NoError(t, yaml.UnmarshalStrict([]byte(strings.ReplaceAll(text, "\t", " ")), object), text)
	return object
}

// create tries again, as admission learns of new objects a moment late.
func (s *scenario) create(format string, args ...any) {
	s.t.Helper()
	object := parse[unstructured.Unstructured](s.t, fmt.Sprintf(format, args...))
	kind, _ := meta.UnsafeGuessKindToResource(object.GroupVersionKind())
	s.await(func() error {
		_, err := s.admin.Dynamic.Resource(kind).Namespace(object.GetNamespace()).Create(s.t.Context(), object, metav1.CreateOptions{FieldValidation: "Strict"})
		return err
	})
}

func (s *scenario) await(check func() error) {
	s.t.Helper()
	var last error
	err := wait.PollUntilContextTimeout(s.t.Context(), 25*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) {
		last = check()
		return last == nil, server.ControllersAlive()
	})
	require.NoError(s.t, err, "%v", last)
}

func (s *scenario) namespace(name, podSecurity string) {
	s.create(`{apiVersion: v1, kind: Namespace, metadata: {name: %s, labels: {pod-security.kubernetes.io/enforce: %s}}}`, name, podSecurity)
}

// node adds one with 4 CPUs and 2 widgets. It is old if its name says so.
func (s *scenario) node(name, inZone string, changes ...func(*corev1.Node)) {
	s.t.Helper()
	node := parse[corev1.Node](s.t, fmt.Sprintf(`{metadata: {name: %s, labels: {%s: %[1]s, %[3]s: %s}},
		status: {capacity: {cpu: "4", memory: 8Gi, pods: "20", example.com/widget: "2"}}}`, name, host, zone, inZone))
	node, err := s.admin.Core.Nodes().Create(s.t.Context(), node, metav1.CreateOptions{})
	require.NoError(s.t, err)
	node.Spec.Taints = nil // Admission has tainted it as not ready.
	for _, change := range changes {
		change(node)
	}
	_, err = s.admin.Core.Nodes().Update(s.t.Context(), node, metav1.UpdateOptions{})
	require.NoError(s.t, err)
	if strings.HasPrefix(name, "old") {
		s.old.Insert(name)
	}
}

func cordoned(node *corev1.Node) { node.Spec.Unschedulable = true }

func dedicated(to string) func(*corev1.Node) {
	return func(node *corev1.Node) {
		node.Labels["dedicated"] = to
		node.Spec.Taints = append(node.Spec.Taints, corev1.Taint{Key: "dedicated", Value: to, Effect: corev1.TaintEffectNoSchedule})
	}
}

// pod puts one on a node. NAME-1 has the label app=NAME, and is labelled as a StatefulSet's; NAME-x as a Deployment's.
func (s *scenario) pod(name, node, cpu, spec string) *corev1.Pod {
	s.t.Helper()
	pod := parse[corev1.Pod](s.t, "spec: {"+spec+"}")
	app, suffix, _ := strings.Cut(name, "-")
	pod.Name, pod.Namespace, pod.Spec.NodeName, pod.Labels = name, s.db, node, labels.Set{"app": app}
	if suffix < "a" {
		pod.Labels["statefulset.kubernetes.io/pod-name"] = name
	}
	pod.Spec.Containers = append(pod.Spec.Containers, corev1.Container{Name: "main", Image: "none", Resources: corev1.ResourceRequirements{
		Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(cpu)},
	}})
	return s.createPod(pod)
}

func (s *scenario) createPod(pod *corev1.Pod) (created *corev1.Pod) {
	s.t.Helper()
	s.await(func() (err error) {
		created, err = s.admin.Core.Pods(pod.Namespace).Create(s.t.Context(), pod, metav1.CreateOptions{})
		return err
	})
	return created
}

func (s *scenario) deletePod(pod *corev1.Pod) {
	s.t.Helper()
	require.NoError(s.t, s.admin.Core.Pods(pod.Namespace).Delete(s.t.Context(), pod.Name, metav1.DeleteOptions{GracePeriodSeconds: new(int64(0))}))
}

func (s *scenario) pods(namespace string) []corev1.Pod {
	s.t.Helper()
	list, err := s.admin.Core.Pods(namespace).List(s.t.Context(), metav1.ListOptions{})
	require.NoError(s.t, err)
	return list.Items
}

// holder returns the only placeholder.
func (s *scenario) holder() *corev1.Pod {
	s.t.Helper()
	holders := s.pods(s.options.Namespace)
	require.Len(s.t, holders, 1)
	return &holders[0]
}

// awaitScheduler returns when the scheduler has seen every change of a node so far.
func (s *scenario) awaitScheduler() {
	s.t.Helper()
	// The scheduler learns of nodes in order, so when it has bound a pod to this one it knows the others.
	name := fmt.Sprint("probe-", time.Now().UnixNano())
	s.node(name, "none", func(n *corev1.Node) {
		cordoned(n)
		n.Labels = labels.Set{"probe": name} // It is in no domain.
	})
	s.await(func() error {
		// A new pod each time, as a refused one is held back for a second.
		probe := s.pod("probe-0", "", "0", "tolerations: [{operator: Exists}], nodeSelector: {probe: "+name+"}")
		defer s.deletePod(probe)
		var answer corev1.PodCondition
		s.await(func() error {
			probe, err := s.admin.Core.Pods(s.db).Get(s.t.Context(), probe.Name, metav1.GetOptions{})
			if answer = cluster.Condition(probe, corev1.PodScheduled); answer.Status == "" {
				return errors.Join(err, errors.New("the scheduler has not answered"))
			}
			return nil
		})
		if answer.Status != corev1.ConditionTrue {
			return errors.New(answer.Message)
		}
		return nil
	})
	require.NoError(s.t, s.admin.Core.Nodes().Delete(s.t.Context(), name, metav1.DeleteOptions{}))
}

func (s *scenario) awaitNode(pod *corev1.Pod) (node string) {
	s.t.Helper()
	s.await(func() error {
		pod, err := s.admin.Core.Pods(pod.Namespace).Get(s.t.Context(), pod.Name, metav1.GetOptions{})
		if node = pod.Spec.NodeName; err == nil && node == "" {
			err = fmt.Errorf("%s is pending: %s", pod.Name, cluster.Condition(pod, corev1.PodScheduled).Message)
		}
		return err
	})
	return node
}

// movesTo waits for room on that node, replaces the pod as its controller would, and
// checks that the replacement lands there, that no other pod goes, and that nothing is left.
func (s *scenario) movesTo(pod *corev1.Pod, node string) {
	s.t.Helper()
	ctx := s.t.Context()
	s.hasRoomOn(pod, node)
	before := len(s.pods(s.db))
	s.mark(s.old, func(m *record.Marks) { m.Cordoned = true })
	s.deletePod(pod)
	if holder := s.holder(); placeholder.MustYield(holder) {
		require.NoError(s.t, s.client.DeletePlaceholder(ctx, holder))
	}

	replacement := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Name, Labels: pod.Labels}, Spec: *pod.Spec.DeepCopy()}
	replacement.Spec.NodeName = ""
	s.awaitScheduler()
	require.Equal(s.t, node, s.awaitNode(s.createPod(replacement)))

	require.Len(s.t, s.pods(s.db), before)
	for _, holder := range s.read().Placeholders {
		require.NoError(s.t, s.client.DeletePlaceholder(ctx, holder))
	}
	s.mark(sets.KeySet(s.read().Nodes), func(m *record.Marks) { m.NodeID = false })
	require.Empty(s.t, s.pods(s.options.Namespace))
	labelled, err := s.admin.Core.Nodes().List(ctx, metav1.ListOptions{LabelSelector: placeholder.LabelNodeID})
	require.NoError(s.t, err)
	require.Empty(s.t, labelled.Items)
}

type admin struct {
	Core    typedcorev1.CoreV1Interface
	Dynamic dynamic.Interface
}

// connect returns a user's client, or with no name the administrator's.
func (s *scenario) connect(user string, edits ...func(*rest.Config)) *cluster.Client {
	config := server.Config()
	config.Impersonate.UserName = user
	for _, edit := range edits {
		edit(config)
	}
	d := tidbv1.Driver{}
	client, err := cluster.Connect(config, cluster.Options{
		Namespace: s.options.Namespace, PodSelectors: []string{d.PodSelector()}, RelatedPodSelector: driver.RelatedPodSelector, Resources: d.Resources(),
	})
	require.NoError(s.t, err)
	s.t.Cleanup(client.Close)
	return client
}

func (s *scenario) read() *cluster.Snapshot {
	s.t.Helper()
	snapshot, err := s.client.Read(s.t.Context(), cluster.WithAllPods)
	require.NoError(s.t, err)
	return snapshot
}

func (s *scenario) mark(nodes sets.Set[string], edit func(*record.Marks)) {
	s.t.Helper()
	for name, node := range s.read().Nodes {
		marks := record.MarksOf(node)
		edit(&marks)
		if change := record.SetMarks(node, marks, record.Owner{}); nodes.Has(name) && !change.Empty() {
			require.NoError(s.t, s.client.Apply(s.t.Context(), change))
		}
	}
}

func (s *scenario) withVolumes(pod *corev1.Pod) placeholder.Pod {
	s.t.Helper()
	volumes, err := s.read().Volumes.Of(pod)
	require.NoError(s.t, err)
	return placeholder.Pod{Pod: pod, Volumes: volumes}
}

// reserve keeps the pod's placeholder up to date, as the backend does, until the scheduler has given the expected answer.
func (s *scenario) reserve(pod *corev1.Pod, expected func(holder *corev1.Pod) bool) {
	s.t.Helper()
	ctx, moving := s.t.Context(), s.withVolumes(pod)
	s.await(func() error {
		snapshot := s.read()
		wanted := s.options.For(placeholder.ForMove, moving, snapshot, s.old, func(string) bool { return true })
		s.mark(sets.New(wanted.NodesToLabel()...), func(m *record.Marks) { m.NodeID = true })
		if len(snapshot.Placeholders) == 0 {
			return errors.Join(errors.New("there is no placeholder"), s.client.CreatePlaceholder(ctx, wanted.Pod, false))
		}
		switch holder := snapshot.Placeholders[0]; {
		case !wanted.MetBy(holder):
			return errors.Join(errors.New("the placeholder is out of date"), s.client.DeletePlaceholder(ctx, holder))
		case !expected(holder):
			return fmt.Errorf("the placeholder is on %q: %s", holder.Spec.NodeName, placeholder.WhyPending(holder))
		}
		return nil
	})
}

func (s *scenario) hasRoomOn(pod *corev1.Pod, node string) {
	s.t.Helper()
	s.reserve(pod, func(holder *corev1.Pod) bool { return holder.Spec.NodeName == node })
}

// hasNoRoom waits for the scheduler to refuse the placeholder, in the knowledge of every node.
func (s *scenario) hasNoRoom(pod *corev1.Pod, reason string) {
	s.t.Helper()
	s.awaitScheduler()
	s.reserve(pod, func(holder *corev1.Pod) bool {
		why := placeholder.WhyPending(holder)
		return strings.HasPrefix(why, "0/") && strings.Contains(why, reason)
	})
}
