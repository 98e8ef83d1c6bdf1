package builtin

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/klog/v2"
	clocktesting "k8s.io/utils/clock/testing"

	"github.com/kuo/kuo/internal/builtin/cluster"
)

// The files sim_*_test.go simulate a cluster and all that acts on it, in memory and on a fake clock:
//
//	sim_test.go           the stored objects, and the order in which the actors take their turns
//	sim_build_test.go     the nodes, databases and workloads that tests begin with
//	sim_kube_test.go      the scheduler, the kubelet, the pods' controllers and the autoscaler
//	sim_volumes_test.go   volumes, their claims and their CSI driver
//	sim_tidb_test.go      TiDB Operator and backups
//	sim_pd_test.go        PD and the stores
//	sim_kuo_test.go       a kuo process, its connection to the cluster, and the faults of its writes
//	sim_provider_test.go  the provider, and the person who looks after self-managed nodes
//	sim_operator_test.go  the operator, and what users do to operations
//	sim_replacement_test.go  choices of nodes, and the copies of pools
//	sim_guard_test.go     the guard's replicas, the eviction API and the drainers
//	sim_audit*_test.go    the rules that kuo must keep

const (
	// tick is how far the clock moves between two turns of each actor.
	tick = 10 * time.Second
	// patience is how long any wait of a test may take, on the fake clock.
	patience = 40 * time.Minute

	planeID      = "sim"
	kuoNamespace = "kuo-system"
	oldVersion   = "1.33"
	newVersion   = "1.34"
)

// A table is objects in the order of namespace and name. Neither a table nor
// its objects are ever changed, so an earlier table is a view of the past.
type table[T metav1.Object] []T

func (t table[T]) search(namespace, name string) (int, bool) {
	return slices.BinarySearchFunc(t, name, func(object T, name string) int {
		return cmp.Or(strings.Compare(object.GetNamespace(), namespace), strings.Compare(object.GetName(), name))
	})
}

// get returns nil if there is no such object.
func (t table[T]) get(namespace, name string) (object T) {
	if i, found := t.search(namespace, name); found {
		return t[i]
	}
	return object
}

func (t table[T]) with(object T) table[T] {
	i, found := t.search(object.GetNamespace(), object.GetName())
	if found {
		return slices.Concat(t[:i], table[T]{object}, t[i+1:])
	}
	return slices.Concat(t[:i], table[T]{object}, t[i:])
}

func (t table[T]) without(object T) table[T] {
	return t.where(func(other T) bool {
		return other.GetName() != object.GetName() || other.GetNamespace() != object.GetNamespace()
	})
}

func (t table[T]) where(test func(T) bool) table[T] {
	found := table[T]{}
	for _, object := range t {
		if test(object) {
			found = append(found, object)
		}
	}
	return found
}

func (t table[T]) names() (names []string) {
	for _, object := range t {
		names = append(names, object.GetName())
	}
	return names
}

// objects are what the API server stores.
type objects struct {
	nodes      table[*corev1.Node]
	pods       table[*corev1.Pod]
	claims     table[*corev1.PersistentVolumeClaim]
	volumes    table[*corev1.PersistentVolume]
	budgets    table[*policyv1.PodDisruptionBudget]
	custom     table[*customObject]
	configMaps table[*corev1.ConfigMap]
	namespaces table[*corev1.Namespace]
	csiNodes   table[*storagev1.CSINode]
	classes    table[*storagev1.StorageClass]
	backups    table[*customObject]
	// operatorPods are TiDB Operator's. They run outside the simulated nodes.
	operatorPods table[*corev1.Pod]
}

type testingT interface {
	require.TestingT
	Helper()
}

// A sim is one cluster, and everything that acts on it.
type sim struct {
	t     testingT
	ctx   context.Context
	clock *clocktesting.FakeClock
	// random makes the scheduler's choice among the nodes that fit.
	random *rand.Rand

	objects
	// revision is the latest resource version. events counts the changes that kuo's watches pass on.
	revision, events int
	summaries        map[*corev1.Pod]*cluster.PodSummary
	lag              watchLag

	// refused are the templates of the pods that Pod Security keeps their controllers from creating.
	refused []*corev1.Pod

	// crashing is the UID of a pod whose container crashes.
	crashing types.UID

	// replacements are all that have begun.
	replacements []*replacement

	layout     layout
	storage    storageSystem
	pds        map[string]*placementDriver // by NAMESPACE/NAME
	cloud      cloud
	autoscaler autoscaler
	tidb       tidbOperator
	operator   operator
	kuo        *process
	guard      guardSystem
	drainers   []*drainer
	faults     writeFaults
	audit      auditor

	journal []string
}

func newEmptySim(t testingT) *sim {
	s := &sim{
		t: t, ctx: klog.NewContext(context.Background(), klog.Logger{}), random: rand.New(rand.NewPCG(1, 1)),
		clock: clocktesting.NewFakeClock(time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)), summaries: map[*corev1.Pod]*cluster.PodSummary{},
	}
	s.autoscaler.lastUsed, s.tidb.handovers = map[string]time.Time{}, map[types.UID]time.Time{}
	s.cloud.sim, s.operator.sim, s.audit = s, s, newAuditor(s)
	s.cloud.generation, s.operator.replacementOf = map[string]int{}, map[string]*replacement{}
	s.pds = map[string]*placementDriver{}
	s.setTiDBOperatorReady(true)
	s.kuo = s.newProcess()
	return s
}

// step lets one tick pass. TiDB Operator goes before the kubelet, so its status is always a tick behind the pods.
func (s *sim) step() {
	s.t.Helper()
	s.clock.Step(halfTick)
	s.runGuard()
	s.runDrainers()
	s.clock.Step(halfTick)
	s.runTiDBOperator()
	s.registerDrivers()
	s.runKubelets()
	s.runPDs()
	s.runScheduler()
	s.runAutoscaler()
	s.cloud.run()
	s.operator.run()
	s.runKuo()
	s.runGuard()
	s.runDrainers()
	s.audit.inspect()
	if len(s.audit.objections) > 0 {
		s.fail("the auditor objects: " + strings.Join(s.audit.objections, "; "))
	}
}

func (s *sim) run(d time.Duration) {
	s.t.Helper()
	for range d / tick {
		s.step()
	}
}

// reaches runs the simulation until the condition holds, and reports whether it came to hold in time.
func (s *sim) reaches(condition func() bool) bool {
	s.t.Helper()
	for range patience / tick {
		if condition() {
			return true
		}
		s.step()
	}
	return false
}

func (s *sim) until(what string, condition func() bool) {
	s.t.Helper()
	if !s.reaches(condition) {
		s.fail("this never happened: " + what)
	}
}

func (s *sim) note(format string, args ...any) {
	s.journal = append(s.journal, s.now().Format("15:04:05 ")+fmt.Sprintf(format, args...))
}

// fail ends the test, and shows how the cluster came to be as it is.
func (s *sim) fail(why string) {
	s.t.Helper()
	lines := slices.Clone(s.journal[max(0, len(s.journal)-1000):])
	for _, node := range s.nodes {
		lines = append(lines, fmt.Sprint(node.Name, " ", marksOn(node), " ", s.podsOn(node.Name).names()))
	}
	lines = append(lines, fmt.Sprint("Pending: ", s.podsOn("").names()))
	for _, configMap := range s.configMaps {
		lines = append(lines, fmt.Sprint(configMap.Data))
	}
	s.t.Errorf("%s\nat %s: %s", strings.Join(lines, "\n"), s.now().Format(time.TimeOnly), why)
	s.t.FailNow()
}

func (s *sim) now() time.Time { return s.clock.Now() }

// stamp gives an object that is about to be stored its resource version, and a new object its identity.
func (s *sim) stamp(object metav1.Object) {
	s.revision++
	object.SetResourceVersion(strconv.Itoa(s.revision))
	if object.GetUID() == "" {
		object.SetUID(types.UID("uid-" + strconv.Itoa(s.revision)))
		object.SetCreationTimestamp(metav1.NewTime(s.now()))
	}
	if pod, isPod := object.(*corev1.Pod); !isPod || isDatabasePod(pod) || isPlaceholder(pod) {
		s.events++
	}
}

// put stores a new object, or the next version of one.
func put[T metav1.Object](s *sim, in *table[T], object T) T {
	s.stamp(object)
	*in = in.with(object)
	return object
}

// edit stores a changed copy of an object. The copy is shallow but for its
// labels and annotations, so the change must replace any other map or slice.
func edit[O any, T interface {
	*O
	metav1.Object
}](s *sim, in *table[T], object T, change func(T)) T {
	next := T(new(*object))
	labels, annotations := map[string]string{}, map[string]string{}
	maps.Copy(labels, object.GetLabels())
	maps.Copy(annotations, object.GetAnnotations())
	next.SetLabels(labels)
	next.SetAnnotations(annotations)
	change(next)
	return put(s, in, next)
}

func remove[T metav1.Object](s *sim, from *table[T], object T) {
	s.revision, s.events = s.revision+1, s.events+1
	*from = from.without(object)
}

func (s *sim) node(name string) *corev1.Node { return s.nodes.get("", name) }

func (s *sim) podsOn(node string) table[*corev1.Pod] {
	return s.pods.where(func(pod *corev1.Pod) bool { return pod.Spec.NodeName == node })
}

func (s *sim) summary(pod *corev1.Pod) *cluster.PodSummary {
	if s.summaries[pod] == nil {
		s.summaries[pod] = cluster.Summarize(pod)
	}
	return s.summaries[pod]
}

// minor turns v1.34.1 into 1.34.
func minor(version string) string {
	major, rest, _ := strings.Cut(strings.TrimPrefix(version, "v"), ".")
	number, _, _ := strings.Cut(rest, ".")
	return major + "." + number
}

// versionOf returns "" for no node.
func versionOf(node *corev1.Node) string {
	if node == nil {
		return ""
	}
	return minor(node.Status.NodeInfo.KubeletVersion)
}
