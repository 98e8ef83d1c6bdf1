package builtin

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuo/kuo/internal/builtin/cluster"
	"github.com/kuo/kuo/internal/webhook"
)

// halfTick is how often the guard and the drainers take their turns.
const halfTick = tick / 2

// A guardSystem is the webhook's two replicas. It is the zero value until a test installs the guard.
type guardSystem struct {
	replicas []*replica
	// leader indexes the replica that runs in one process with leadsWith. The other replica takes over when that process ends.
	leader    int
	leadsWith *process
	// requests counts the evictions, which go to the replicas in turn.
	requests int
	// isUnreachable keeps the API server from calling the webhook.
	isUnreachable bool
}

// A replica stands in for Guard.Watch and Guard.Lead, and takes a step only when those loops would.
type replica struct {
	*Guard
	process *process
	conn    *connection
	// namespaces and stored are what its watches of the namespaces and the ConfigMaps last showed.
	namespaces table[*corev1.Namespace]
	stored     table[*corev1.ConfigMap]
	// Until staleUntil, its watches show nothing new.
	staleUntil time.Time
}

func (s *sim) newReplica() *replica {
	r := &replica{process: s.newProcess()}
	r.process.isGuard, r.conn = true, &connection{sim: s, process: r.process}
	r.Guard = newGuard(r.process.Backend, r.conn, configMapConnection{r.conn})
	r.sharedChanged.send()
	return r
}

// labelNamespace installs the guard if need be. An empty mode removes the label.
func (s *sim) labelNamespace(mode webhook.Mode) {
	s.note("the namespace's guard is %q", mode)
	edit(s, &s.namespaces, s.namespaces.get("", "db"), func(namespace *corev1.Namespace) {
		if namespace.Labels[webhook.LabelGuard] = string(mode); mode == "" {
			delete(namespace.Labels, webhook.LabelGuard)
		}
	})
	if s.guard.replicas == nil {
		s.guard = guardSystem{replicas: []*replica{s.newReplica(), s.newReplica()}, leadsWith: s.kuo}
	}
	s.audit.guardIsBusy()
	s.runGuard()
}

func (s *sim) modeOf(namespace string) webhook.Mode {
	if found := s.namespaces.get("", namespace); found != nil {
		return webhook.Mode(found.Labels[webhook.LabelGuard])
	}
	return ""
}

func (g *guardSystem) leading() *replica { return g.replicas[g.leader] }

func (g *guardSystem) following() *replica { return g.replicas[1-g.leader] }

// crash ends a process after a fault. The guard's leader and the operator are one process.
func (s *sim) crash(p *process) {
	if p.isGuard && p != s.guard.leading().process {
		p.dead, p.restartAt = true, s.now().Add(tick)
		return
	}
	s.stopKuo(tick)
}

// stopGuard ends both replicas, and so all of kuo.
func (s *sim) stopGuard(d time.Duration) {
	s.stopKuo(d)
	follower := s.guard.following().process
	follower.dead, follower.restartAt = true, s.now().Add(d)
}

func (s *sim) runGuard() {
	g := &s.guard
	if g.replicas == nil {
		return
	}
	if g.leadsWith != s.kuo {
		g.leader, g.leadsWith = 1-g.leader, s.kuo
		g.leading().passIsDue.send()
	}
	for i, r := range g.replicas {
		if r.process.dead && !s.now().Before(r.process.restartAt) {
			g.replicas[i] = s.newReplica()
		}
	}
	leader, hasLooked := g.leading(), false
	for round := range passesPerTick {
		for _, r := range g.replicas {
			r.watch()
		}
		if isDue := leader.passIsDue.take() || round == 0 && leader.isBusy.Load(); !isDue || leader.process.dead || s.kuo.dead {
			break
		}
		err := leader.pass(s.ctx)
		if hasLooked = err == nil; err != nil {
			s.note("the guard's pass fails: %v", err)
			leader.passIsDue.send()
		}
	}
	isStale := func(r *replica) bool { return s.now().Before(r.staleUntil) }
	s.audit.guardHasLooked = hasLooked && !s.kuo.dead && s.lag.until.IsZero() && !isStale(leader)
	if s.kuo.dead || !s.lag.until.IsZero() || slices.ContainsFunc(g.replicas, isStale) {
		s.audit.guardIsDisturbed()
	}
}

func (s signal) take() bool {
	select {
	case <-s:
		return true
	default:
		return false
	}
}

func (r *replica) watch() {
	s := r.conn.sim
	if r.process.dead {
		return
	}
	if r.asksChanged.take() && r.saveAsks(s.ctx) != nil {
		r.asksChanged.send()
	}
	if s.now().Before(r.staleUntil) {
		return
	}
	if r.sharedChanged.take() || !slices.Equal(r.namespaces, s.namespaces) || !slices.Equal(r.stored, s.configMaps) {
		r.namespaces, r.stored = s.namespaces, s.configMaps
		require.NoError(s.t, r.readShared(s.ctx))
	}
	if r.databasesChanged.take() || r.process.conn != nil && r.conn.events != s.events {
		require.NoError(s.t, r.readDatabases(s.ctx))
	}
}

// A configMapConnection is a configMapCluster.
type configMapConnection struct{ *connection }

func (c configMapConnection) Watch(context.Context, cluster.Scope, func()) (*cluster.Snapshot, error) {
	snapshot := &cluster.Snapshot{Namespaces: map[string]*corev1.Namespace{}, ConfigMaps: map[string]*corev1.ConfigMap{}}
	for _, namespace := range c.sim.namespaces {
		snapshot.Namespaces[namespace.Name] = namespace
	}
	for _, configMap := range c.sim.configMaps {
		snapshot.ConfigMaps[configMap.Name] = configMap
	}
	return snapshot, nil
}

func (c configMapConnection) PatchConfigMap(_ context.Context, name string, data map[string]*string) error {
	s := c.sim
	return c.process.write(fmt.Sprint("patches ", name, " ", slices.Sorted(maps.Keys(data))), func() error {
		next := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: kuoNamespace, Name: name}, Data: map[string]string{}}
		if stored := s.configMaps.get(kuoNamespace, name); stored != nil {
			next.ObjectMeta, next.Data = stored.ObjectMeta, maps.Clone(stored.Data)
		}
		merge(next.Data, data)
		s.storeConfigMap(next)
		return nil
	})
}

// answering returns the replicas that the API server would call for a namespace.
func (s *sim) answering(namespace string) []*replica {
	if s.modeOf(namespace) == "" || s.guard.isUnreachable {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.guard.replicas), func(r *replica) bool { return r.process.dead || !r.Ready() })
}

func (c *connection) ProbeGuard(_ context.Context, namespace string) error {
	if len(c.sim.answering(namespace)) == 0 {
		return webhook.ErrNotReached
	}
	return nil
}

// evict is the API server: it asks the webhook, which fails open, and then the disruption budget. It tells the auditor of a pod that goes.
func (s *sim) evict(eviction webhook.Eviction, dryRun bool, audit func(*corev1.Pod)) (warning string, _ error) {
	replicas := s.answering(eviction.Namespace)
	if len(replicas) > 0 && !dryRun {
		s.guard.requests++
		s.audit.guardIsBusy()
		answer := replicas[s.guard.requests%len(replicas)].Judge(s.ctx, eviction)
		switch warning = answer.Warning; answer.Verdict {
		case webhook.Wait:
			return warning, apierrors.NewTooManyRequests(answer.Message, 0)
		case webhook.Gone:
			return warning, &apierrors.StatusError{ErrStatus: metav1.Status{Code: http.StatusNotFound, Reason: metav1.StatusReasonNotFound, Message: answer.Message}}
		case webhook.Admit:
		}
	}
	switch pod := s.pods.get(eviction.Namespace, eviction.Name); {
	case pod == nil:
		return warning, apierrors.NewNotFound(cluster.Pods.GroupResource(), eviction.Name)
	case eviction.UID != "" && eviction.UID != pod.UID:
		return warning, conflict(pod.Name)
	case pod.DeletionTimestamp != nil:
	case s.refusingBudget(pod) != "":
		return warning, apierrors.NewTooManyRequests("Cannot evict pod as it would violate the disruption budget "+s.refusingBudget(pod), 0)
	case dryRun:
	case isPlaceholder(pod):
		remove(s, &s.pods, pod)
	default:
		if len(replicas) > 0 {
			s.audit.admitted(pod)
		}
		audit(pod)
		s.deletePod(pod)
	}
	return warning, nil
}

// The drainers.

const (
	// annotationDrainersCordon tells the auditor that a cordon is not kuo's. kuo does not know the key.
	annotationDrainersCordon = "sim/cordoned-by-a-drainer"
	taintDisrupted           = "karpenter.sh/disrupted"
	rebootTime               = 3 * tick
)

// A drainerKind is how a drainer asks.
type drainerKind struct {
	every time.Duration
	// A drainer that is likeKarpenter taints the node where others cordon it, and names each pod's UID.
	likeKarpenter bool
	// A drainer that isSerial asks for a pod only when it has had the one before.
	isSerial bool
	// givesUpAfter is zero if it waits for ever.
	givesUpAfter time.Duration
}

var (
	kubectlDrain   = drainerKind{every: 5 * time.Second}
	karpenterDrain = drainerKind{every: 5 * time.Second, likeKarpenter: true}
	slowDrain      = drainerKind{every: 20 * time.Second}
	serialDrain    = drainerKind{every: 5 * time.Second, isSerial: true}
	impatientDrain = drainerKind{every: 5 * time.Second, givesUpAfter: 2 * time.Minute}
)

// A drainer empties one node. Then it reboots the node and reopens it, or else removes it.
type drainer struct {
	drainerKind
	node    string
	reboots bool
	// waiting are the pods whose eviction has yet to succeed, as the drainer listed them.
	waiting               table[*corev1.Pod]
	began, next, bootedAt time.Time
	isDone, gaveUp        bool
	// refusals has the latest of each pod, by name, and warnings all that the drainer has been shown.
	refusals map[string]string
	warnings []string
}

// drain begins to drain a node, which comes back if the namespace's label says so.
func (s *sim) drain(node string, kind drainerKind) *drainer {
	s.note("a drain of %s begins: %+v", node, kind)
	d := &drainer{drainerKind: kind, node: node, reboots: s.modeOf("db") == webhook.InPlace, began: s.now(), waiting: s.podsOn(node), refusals: map[string]string{}}
	s.drainers = append(s.drainers, d)
	s.closeNode(d)
	return d
}

// addTwin adds an empty node like that one, as a cloud's surge upgrade does.
func (s *sim) addTwin(node string) {
	for _, shape := range s.cloud.shapes {
		if labels := s.node(node).Labels; labels[labelRole] == shape.node.Labels[labelRole] && labels[corev1.LabelTopologyZone] == shape.node.Labels[corev1.LabelTopologyZone] {
			s.cloud.add(shape, versionOf(s.node(node)))
		}
	}
}

func hasTaint(node *corev1.Node, key string) bool {
	return slices.ContainsFunc(node.Spec.Taints, func(taint corev1.Taint) bool { return taint.Key == key })
}

func (s *sim) closeNode(d *drainer) {
	switch node := s.node(d.node); {
	case d.likeKarpenter && !hasTaint(node, taintDisrupted):
		edit(s, &s.nodes, node, func(node *corev1.Node) {
			node.Spec.Taints = append(slices.Clone(node.Spec.Taints), corev1.Taint{Key: taintDisrupted, Effect: corev1.TaintEffectNoSchedule})
		})
	case !d.likeKarpenter && !node.Spec.Unschedulable:
		edit(s, &s.nodes, node, func(node *corev1.Node) {
			node.Spec.Unschedulable, node.Annotations[annotationDrainersCordon] = true, "true"
		})
	}
}

func (s *sim) reopenNode(name string) {
	s.note("%s is reopened", name)
	edit(s, &s.nodes, s.node(name), func(node *corev1.Node) {
		node.Spec.Unschedulable = marksOn(node).cordoned
		node.Spec.Taints = slices.DeleteFunc(slices.Clone(node.Spec.Taints), func(taint corev1.Taint) bool { return taint.Key == taintDisrupted })
		delete(node.Annotations, annotationDrainersCordon)
	})
}

func (s *sim) runDrainers() {
	for _, d := range slices.Clone(s.drainers) {
		if !s.now().Before(d.next) {
			d.next = s.now().Add(d.every)
			s.runDrainer(d)
		}
	}
	s.drainers = slices.DeleteFunc(s.drainers, func(d *drainer) bool { return d.isDone })
}

func (s *sim) runDrainer(d *drainer) {
	node := s.node(d.node)
	switch {
	case node == nil:
		d.isDone = true
	case !d.bootedAt.IsZero():
		if d.isDone = !s.now().Before(d.bootedAt); d.isDone {
			edit(s, &s.nodes, node, func(node *corev1.Node) { node.Status.Conditions = newNode("", "").Status.Conditions })
			s.reopenNode(d.node)
		}
	case d.givesUpAfter > 0 && s.clock.Since(d.began) >= d.givesUpAfter:
		s.giveUp(d)
	case len(d.waiting) == 0 && marksOn(node).cordoned && slices.ContainsFunc(s.podsOn(d.node), func(pod *corev1.Pod) bool { return pod.DeletionTimestamp == nil }):
		s.giveUp(d) // The cordon is an operation's, and has given way to a Pending pod.
	case len(d.waiting) > 0 || len(s.podsOn(d.node)) > 0:
		s.closeNode(d) // kuo may have lifted a cordon that was its own first.
		if len(d.waiting) == 0 {
			d.waiting = s.podsOn(d.node).where(func(pod *corev1.Pod) bool { return pod.DeletionTimestamp == nil })
		}
		if d.isSerial && len(d.waiting) > 0 {
			if s.evictFor(d, d.waiting[0]) {
				d.waiting = d.waiting[1:]
			}
			return
		}
		d.waiting = d.waiting.where(func(pod *corev1.Pod) bool { return !s.evictFor(d, pod) })
	case d.reboots:
		s.killNode(d.node)
		d.bootedAt = s.now().Add(rebootTime)
	default:
		s.removeNode(node, "is drained, and removed")
		d.isDone = true
	}
}

func (s *sim) giveUp(d *drainer) {
	s.note("the drainer of %s gives up", d.node)
	d.isDone, d.gaveUp = true, true
	s.drainers = slices.DeleteFunc(s.drainers, func(other *drainer) bool { return other == d })
	s.reopenNode(d.node)
}

// evictFor reports whether the drainer is done with the pod.
func (s *sim) evictFor(d *drainer, listed *corev1.Pod) bool {
	eviction := webhook.Eviction{Namespace: listed.Namespace, Name: listed.Name}
	if d.likeKarpenter {
		eviction.UID = listed.UID
	}
	if named := s.pods.get(listed.Namespace, listed.Name); named != nil { // It may be a replacement, on another node.
		for _, pod := range s.podsOn(named.Spec.NodeName) {
			s.audit.wanted.Insert(pod.UID)
		}
	}
	isGuarded := len(s.answering(listed.Namespace)) > 0
	warning, err := s.evict(eviction, false, func(pod *corev1.Pod) {
		s.note("the drainer of %s evicts %s", d.node, pod.Name)
		if isGuarded {
			s.audit.draining(pod)
		}
	})
	if warning != "" && !slices.Contains(d.warnings, warning) {
		d.warnings = append(d.warnings, warning)
	}
	if !apierrors.IsTooManyRequests(err) {
		delete(d.refusals, listed.Name)
		return true
	}
	if d.refusals[listed.Name] != err.Error() {
		d.refusals[listed.Name] = err.Error()
		s.note("%s is refused: %v", listed.Name, err)
	}
	return false
}
