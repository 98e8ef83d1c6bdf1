package builtin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"

	"github.com/kuo/kuo/internal/builtin/cluster"
	"github.com/kuo/kuo/internal/webhook"
)

const (
	installation = "home/" + kuoNamespace
	// passesPerTick keeps a process that always has more to do from stopping the clock.
	passesPerTick = 4

	handoverTimeout, waitTimeout = 5 * time.Minute, 3 * time.Minute
)

// A process is one run of kuo. It stands in for Backend.Run, and makes a pass only when Run would.
type process struct {
	*Backend
	sim *sim
	// due is when the next pass is. It is zero if none has been asked for.
	due     time.Time
	scanned bool
	passes  int
	// dead is set when it crashes or is stopped. Another starts at restartAt.
	dead      bool
	restartAt time.Time
	// conn is the connection whose watches are running, or nil.
	conn *connection
	// isGuard is whether it stands for the guard's part of a process.
	isGuard bool
}

// passQueue has the one method that Backend.enqueue calls.
type passQueue struct {
	queue
	process *process
}

func (q passQueue) AddAfter(_ string, wait time.Duration) { q.process.wake(wait) }

func (s *sim) newProcess() *process {
	p := &process{sim: s, Backend: &Backend{
		provider: &s.cloud, clock: s.clock, patchesAtOnce: 1, installation: installation,
		options: Options{
			Interval: tick, Settle: tick, ScheduleTimeout: 2 * time.Minute, HandoverTimeout: handoverTimeout, WaitTimeout: waitTimeout,
			PDLeaderWait: blindTime + flickerTime, Namespace: kuoNamespace,
		},
	}}
	p.connect = func(*rest.Config) (workloadCluster, error) { return &connection{sim: s, process: p}, nil }
	p.queue.Store(new(queue(passQueue{process: p})))
	return p
}

// stopKuo ends the process, and with it the operator. A new one starts after the time.
func (s *sim) stopKuo(d time.Duration) {
	s.note("kuo stops for %s", d)
	s.kuo.dead, s.kuo.restartAt = true, s.now().Add(d)
	if s.guard.replicas != nil {
		leader := s.guard.leading().process
		leader.dead, leader.restartAt = true, s.kuo.restartAt
	}
}

func (s *sim) runKuo() {
	if s.kuo.dead && !s.now().Before(s.kuo.restartAt) {
		s.kuo = s.newProcess()
		s.operator.forget()
	}
	if s.kuo.dead || s.now().Before(s.lag.until) {
		s.audit.disturbed()
	} else if !s.lag.until.IsZero() {
		s.lag, s.events = watchLag{}, s.events+1
	}
	s.kuo.run()
}

func (p *process) wake(wait time.Duration) {
	if at := p.sim.now().Add(wait); p.due.IsZero() || at.Before(p.due) {
		p.due = at
	}
}

func (p *process) run() {
	s := p.sim
	if !p.scanned && !p.dead {
		if marked, err := p.visitTo(&s.cloud).scan(s.ctx); marked || err != nil {
			p.wake(0)
		}
		p.scanned = true
	}
	for range passesPerTick {
		if c := p.conn; c != nil && c.events != s.events {
			c.events = s.events
			c.changed()
		}
		if p.dead || p.due.IsZero() || p.due.After(s.now().Add(time.Second)) {
			return
		}
		p.due = time.Time{}
		p.passes++
		switch wait, err := p.pass(s.ctx, planeID); {
		case err != nil:
			s.note("the pass fails: %v", err)
			p.wake(tick)
		case wait != never:
			p.wake(wait)
			fallthrough
		default:
			s.audit.passed()
		}
	}
}

// A fault is what can happen to a write.
type fault string

const (
	crashBefore fault = "a crash before it"
	crashAfter  fault = "a crash after it"
	failure     fault = "a failure"
	lostReply   fault = "a lost reply"
)

var allFaults = []fault{crashBefore, crashAfter, failure, lostReply}

// writeFaults counts kuo's writes, to the cluster and to the provider, and spoils those that it is told to.
type writeFaults struct {
	writes int
	at     map[int]fault
	// beforeWrite, if set, is called once, just before the next write.
	beforeWrite func()
}

var errConnection = errors.New("connection reset by peer")

func (p *process) write(what string, do func() error) error {
	s := p.sim
	if p.dead {
		return errConnection
	}
	if hook := s.faults.beforeWrite; hook != nil {
		s.faults.beforeWrite = nil
		hook()
	}
	if p.isGuard {
		s.audit.guardWrites(what)
		what = "(the guard) " + what
	}
	s.faults.writes++
	fault, err := s.faults.at[s.faults.writes], errConnection
	if fault != crashBefore && fault != failure {
		err = do()
	}
	if fault == "" {
		s.note("kuo %s (%v)", what, err)
		return err
	}
	s.note("kuo %s, with %s", what, fault)
	s.audit.disturbed()
	s.audit.guardIsDisturbed()
	if fault == crashBefore || fault == crashAfter {
		s.crash(p)
	}
	return errConnection
}

// A watchLag has the tables that the watches show in place of the current ones. A nil table does not lag.
type watchLag struct {
	objects
	until time.Time
}

// lagWatches keeps some of kuo's watches from seeing changes, other than kuo's own.
func (s *sim) lagWatches(d time.Duration, nodes, pods, custom bool) {
	s.note("watches lag for %s: nodes %t, pods %t, TidbClusters %t", d, nodes, pods, custom)
	if s.lag.until = s.now().Add(d); nodes && s.lag.nodes == nil {
		s.lag.nodes = s.nodes
	}
	if pods && s.lag.pods == nil {
		s.lag.pods = s.pods
	}
	if custom && s.lag.custom == nil {
		s.lag.custom = s.custom
	}
}

func orCurrent[T metav1.Object](lagging, current table[T]) table[T] {
	if lagging != nil {
		return lagging
	}
	return current
}

// A connection is a workloadCluster.
type connection struct {
	sim     *sim
	process *process
	// scope and changed are those of the watches. events is how many they have passed on.
	scope   cluster.Scope
	changed func()
	events  int
}

func (c *connection) snapshot(o objects, scope cluster.Scope) *cluster.Snapshot {
	s := c.sim
	snapshot := &cluster.Snapshot{
		Nodes: make(map[string]*corev1.Node, len(o.nodes)), Budgets: o.budgets, StorageClasses: o.classes, Custom: map[schema.GroupVersionResource][]metav1.Object{},
		DatabasePods: o.pods.where(isDatabasePod), RelatedPods: o.operatorPods, Namespaces: map[string]*corev1.Namespace{},
		Placeholders: o.pods.where(func(pod *corev1.Pod) bool { return pod.Namespace == c.process.options.Namespace && isPlaceholder(pod) }),
	}
	for _, namespace := range o.namespaces {
		snapshot.Namespaces[namespace.Name] = namespace
	}
	for _, node := range o.nodes {
		snapshot.Nodes[node.Name] = node
	}
	for _, pod := range o.pods {
		if scope == cluster.WithAllPods {
			snapshot.AllPods = append(snapshot.AllPods, s.summary(pod))
		}
	}
	for _, object := range slices.Concat(o.custom, o.backups) {
		snapshot.Custom[object.resource] = append(snapshot.Custom[object.resource], s.decode(object))
	}
	snapshot.Volumes = cluster.NewVolumes(o.claims, o.volumes, snapshot.Nodes, o.csiNodes)
	return snapshot
}

func (c *connection) Read(_ context.Context, scope cluster.Scope) (*cluster.Snapshot, error) {
	return c.snapshot(c.sim.objects, scope), nil
}

func (c *connection) Watch(_ context.Context, scope cluster.Scope, changed func()) (*cluster.Snapshot, error) {
	if c.process.conn != c {
		c.sim.lag.objects = objects{} // A watch begins with a list.
	}
	c.process.conn, c.scope, c.changed, c.events = c, scope, changed, c.sim.events
	return c.Watched(scope), nil
}

func (c *connection) Watched(scope cluster.Scope) *cluster.Snapshot {
	if c.process.conn != c || scope && !c.scope {
		return nil
	}
	o, lag := c.sim.objects, c.sim.lag
	o.nodes, o.pods, o.custom = orCurrent(lag.nodes, o.nodes), orCurrent(lag.pods, o.pods), orCurrent(lag.custom, o.custom)
	return c.snapshot(o, scope)
}

func (c *connection) StopWatching() {
	if c.process.conn == c {
		c.process.conn = nil
	}
}

func (c *connection) Close() { c.StopWatching() }

func (c *connection) Version(context.Context) (string, error) {
	return "v" + c.sim.cloud.controlPlane + ".1", nil
}

func (*connection) Metrics(context.Context) (io.ReadCloser, error) {
	return io.NopCloser(strings.NewReader("")), nil
}

func (*connection) MissingPermissions(context.Context, string) ([]string, error) { return nil, nil }

func (c *connection) Pod(_ context.Context, namespace, name string) (*corev1.Pod, error) {
	if pod := c.sim.pods.get(namespace, name); pod != nil {
		return pod, nil
	}
	return nil, apierrors.NewNotFound(cluster.Pods.GroupResource(), name)
}

func (c *connection) EachPod(_ context.Context, visit func(*corev1.Pod)) error {
	for _, pod := range c.sim.pods {
		visit(pod)
	}
	return nil
}

// LatestWarning has the Event of a controller whose pod is refused.
func (c *connection) LatestWarning(_ context.Context, namespace, name string, _ time.Time) (string, error) {
	for _, pod := range c.sim.refused {
		if pod.Namespace == namespace && pod.OwnerReferences[0].Name == name {
			return fmt.Sprintf(`create Pod %s in %s %s failed error: violates PodSecurity "restricted:latest"`, pod.Name, controllerKind(pod), name), nil
		}
	}
	return "", nil
}

func conflict(name string) error {
	return apierrors.NewConflict(schema.GroupResource{}, name, errors.New("the object has been modified"))
}

// check returns what the API server says to a write on condition that the object is as the Ref has it.
func check[T metav1.Object](in table[T], ref cluster.Ref) error {
	i, found := in.search(ref.Namespace, ref.Name)
	if !found {
		return apierrors.NewNotFound(ref.Resource.GroupResource(), ref.Name)
	}
	if in[i].GetResourceVersion() != ref.ResourceVersion {
		return conflict(ref.Name)
	}
	return nil
}

func (s *sim) check(ref cluster.Ref) error {
	switch ref.Resource {
	case cluster.Nodes:
		return check(s.nodes, ref)
	case cluster.Pods:
		return check(s.pods, ref)
	}
	return check(s.custom, ref)
}

func (c *connection) Confirm(_ context.Context, refs []cluster.Ref) error {
	for _, ref := range refs {
		if c.sim.check(ref) != nil {
			return conflict(ref.Name)
		}
	}
	return nil
}

func (c *connection) ConfigMap(_ context.Context, name string) (*corev1.ConfigMap, error) {
	return c.sim.configMaps.get(c.process.options.Namespace, name), nil
}

func (c *connection) SaveConfigMap(_ context.Context, configMap *corev1.ConfigMap) error {
	s := c.sim
	return c.process.write("saves its record", func() error {
		configMap := configMap.DeepCopy()
		configMap.Namespace = c.process.options.Namespace
		isNew := configMap.ResourceVersion == "" && s.configMaps.get(configMap.Namespace, configMap.Name) == nil
		if err := check(s.configMaps, cluster.RefTo(schema.GroupVersionResource{}, configMap)); err != nil && !isNew {
			return err
		}
		s.storeConfigMap(configMap)
		return nil
	})
}

func (s *sim) storeConfigMap(configMap *corev1.ConfigMap) {
	events := s.events
	put(s, &s.configMaps, configMap)
	s.events = events // Only the guard watches ConfigMaps, and it has a connection for that.
}

func (c *connection) DeleteConfigMap(_ context.Context, configMap *corev1.ConfigMap) error {
	return c.process.write("deletes its record", func() error {
		err := check(c.sim.configMaps, cluster.RefTo(schema.GroupVersionResource{}, configMap))
		if err == nil {
			c.sim.configMaps = c.sim.configMaps.without(configMap)
		}
		return err
	})
}

// patch makes a change. As in cluster.Client, the reply brings a watch that lags up to date on that object.
func patch[O any, T interface {
	*O
	metav1.Object
}](s *sim, in, lagging *table[T], change cluster.Change, audit func(before, after T)) {
	before := in.get(change.Namespace, change.Name)
	after := edit(s, in, before, func(object T) {
		merge(object.GetLabels(), change.Labels)
		merge(object.GetAnnotations(), change.Annotations)
		if node, isNode := any(object).(*corev1.Node); isNode && change.Unschedulable != nil {
			node.Spec.Unschedulable = *change.Unschedulable
		}
		if node, isNode := any(object).(*corev1.Node); isNode && change.Taints != nil {
			node.Spec.Taints = *change.Taints
		}
	})
	if *lagging != nil {
		*lagging = lagging.with(after)
	}
	audit(before, after)
}

func merge(into map[string]string, changes map[string]*string) {
	for key, value := range changes {
		if delete(into, key); value != nil {
			into[key] = *value
		}
	}
}

func describeChange(change cluster.Change) string {
	words := []string{"patches", change.Name}
	if change.Unschedulable != nil {
		words = append(words, fmt.Sprint("cordon=", *change.Unschedulable))
	}
	if change.Taints != nil {
		words = append(words, fmt.Sprint("taints=", len(*change.Taints)))
	}
	for _, changes := range []map[string]*string{change.Labels, change.Annotations} {
		for _, key := range slices.Sorted(maps.Keys(changes)) {
			sign := "+"
			if changes[key] == nil {
				sign = "-"
			}
			words = append(words, sign+key[strings.LastIndex(key, "/")+1:])
		}
	}
	return strings.Join(words, " ")
}

func (c *connection) Apply(_ context.Context, change cluster.Change) error {
	s := c.sim
	return c.process.write(describeChange(change), func() error {
		if err := s.check(change.Ref); err != nil {
			return err
		}
		auditNode, auditPod := s.audit.patchedNode, s.audit.patchedPod
		if c.process.isGuard {
			auditNode, auditPod = s.audit.guardPatchedNode, s.audit.guardPatchedPod
		}
		switch change.Resource {
		case cluster.Nodes:
			patch(s, &s.nodes, &s.lag.nodes, change, auditNode)
		case cluster.Pods:
			patch(s, &s.pods, &s.lag.pods, change, auditPod)
		default:
			patch(s, &s.custom, &s.lag.custom, change, s.audit.patchedDatabase)
		}
		return nil
	})
}

func (c *connection) CreatePlaceholder(_ context.Context, placeholder *corev1.Pod, dryRun bool) error {
	if dryRun {
		return nil
	}
	s := c.sim
	return c.process.write("creates "+describePod(placeholder), func() error {
		if s.pods.get(placeholder.Namespace, placeholder.Name) == nil {
			s.audit.createdPlaceholder(put(s, &s.pods, new(*placeholder)))
		}
		return nil
	})
}

func (c *connection) DeletePlaceholder(_ context.Context, placeholder *corev1.Pod) error {
	s := c.sim
	return c.process.write("deletes "+describePod(placeholder), func() error {
		if current := s.pods.get(placeholder.Namespace, placeholder.Name); current != nil && current.UID == placeholder.UID {
			remove(s, &s.pods, current)
		}
		if s.lag.pods != nil {
			s.lag.pods = s.lag.pods.without(placeholder)
		}
		return nil
	})
}

func (c *connection) Evict(_ context.Context, pod *corev1.Pod, dryRun bool) error {
	evict := func() error {
		_, err := c.sim.evict(webhook.Eviction{Namespace: pod.Namespace, Name: pod.Name, UID: pod.UID, Recorded: true}, dryRun, c.sim.audit.departing)
		return err
	}
	if dryRun {
		return evict()
	}
	return c.process.write("evicts "+pod.Name, evict)
}
