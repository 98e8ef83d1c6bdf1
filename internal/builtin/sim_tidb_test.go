package builtin

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kuo/kuo/internal/builtin/cluster"
)

var (
	tidbClusters = schema.GroupVersionResource{Group: "pingcap.com", Version: "v1alpha1", Resource: "tidbclusters"}
	// customResources are those that the drivers read.
	customResources = clusterOptions(kuoNamespace).Resources
	// handoverAnnotations are by component.
	handoverAnnotations = map[string]string{
		"pd": "tidb.pingcap.com/pd-transfer-leader", "tikv": "tidb.pingcap.com/evict-leader", "tidb": "tidb.pingcap.com/tidb-graceful-shutdown",
	}
	// expiryAnnotations have the times at which handovers lapse.
	expiryAnnotations = map[string]string{"pd": "tidb.pingcap.com/pd-evict-leader-expiration-time", "tikv": "tidb.pingcap.com/tikv-evict-leader-expiration-time"}
)

// A customObject is an object of any of TiDB Operator's resources.
type customObject struct {
	metav1.ObjectMeta `json:"metadata"`

	Spec   any `json:"spec"`
	Status any `json:"status"`

	resource schema.GroupVersionResource
	// asRead is the object as its driver decodes it.
	asRead metav1.Object
	// statusOf describes the pods as they were when the status was written.
	statusOf string
}

func (s *sim) decode(o *customObject) metav1.Object {
	if o.asRead == nil || o.asRead.GetResourceVersion() != o.ResourceVersion {
		i := slices.IndexFunc(customResources, func(r cluster.CustomResource) bool { return r.GroupVersionResource == o.resource })
		data, err := json.Marshal(o)
		o.asRead = customResources[i].New()
		require.NoError(s.t, errors.Join(err, json.Unmarshal(data, o.asRead)))
	}
	return o.asRead
}

type replicas struct{ Replicas int }

type tidbClusterSpec struct {
	PD, TiKV, TiDB replicas
	Paused         bool
}

type groupStatus struct {
	Phase           string
	Synced          bool
	Leader          memberStatus
	Members, Stores map[string]memberStatus `json:",omitempty"`
	EvictLeader     map[string]struct{}     `json:",omitempty"`
}

type memberStatus struct {
	Name        string
	ID          string `json:",omitempty"`
	Health      bool   `json:",omitempty"`
	State       string `json:",omitempty"`
	LeaderCount int    `json:",omitempty"`
}

// annotationReplaceVolume has TiDB Operator delete a pod with its claims.
const annotationReplaceVolume = "tidb.pingcap.com/replace-volume"

// handoverTime is how long TiDB Operator takes to hand over a pod's duties.
const handoverTime = tick

// A tidbOperator is TiDB Operator v1, and as much of v2 as re-creates a pod and reports it ready.
type tidbOperator struct {
	// handovers has when each handover was first seen.
	handovers map[types.UID]time.Time
	// Until those times, no handover ends and no status is written.
	slowUntil, staleUntil time.Time
	// downUntil is when a TiDB Operator that is down starts again, and backupUntil when a running backup ends.
	downUntil, backupUntil time.Time
}

func isV2(pod *corev1.Pod) bool { return pod.Labels["pingcap.com/managed-by"] != "" }

func componentOf(pod *corev1.Pod) string {
	if isV2(pod) {
		return pod.Labels["pingcap.com/component"]
	}
	return pod.Labels[labelComponent]
}

// databaseOf returns NAMESPACE/NAME.
func databaseOf(pod *corev1.Pod) string {
	if isV2(pod) {
		return pod.Namespace + "/" + pod.Labels["pingcap.com/cluster"]
	}
	return pod.Namespace + "/" + pod.Labels[labelInstance]
}

func handoverOf(pod *corev1.Pod) string {
	if pod == nil || len(pod.Annotations) == 0 {
		return ""
	}
	return pod.Annotations[handoverAnnotations[componentOf(pod)]]
}

// isHandingOver is true of a pod that TiDB Operator deletes after the handover, and isVacating of one that it leaves running.
func isHandingOver(pod *corev1.Pod) bool { return handoverOf(pod) == "delete-pod" }

func isVacating(pod *corev1.Pod) bool { return handoverOf(pod) == "none" }

// vacate follows pod_control.go of TiDB Operator 1.6. It begins nothing while a store is down, or PD has no member to spare.
func (s *sim) vacate(pod *corev1.Pod) {
	component, p := componentOf(pod), s.pds[databaseOf(pod)]
	if value, has := pod.Annotations[expiryAnnotations[component]]; has {
		if expiry, _ := time.Parse(time.RFC3339, value); s.now().After(expiry) {
			s.note("the handover of %s lapses", pod.Name)
			edit(s, &s.pods, pod, func(pod *corev1.Pod) {
				delete(pod.Annotations, handoverAnnotations[component])
				delete(pod.Annotations, expiryAnnotations[component])
			})
			return
		}
	}
	peers := s.peersOf(pod)
	switch up := peers.where(isUp); {
	case p.leader == nil || s.now().Before(s.tidb.slowUntil):
	case component == "tikv" && len(up) == len(peers):
		p.stores[pod.Name].isVacated = true
	case component == "pd" && len(up) > len(peers)/2+1 && p.leader.UID == pod.UID:
		others := up.without(pod)
		p.elect(others[s.random.IntN(len(others))], s.now())
		s.note("%s is elected", p.leader.Name)
	}
}

func (s *sim) runTiDBOperator() {
	if s.now().Before(s.tidb.downUntil) {
		return
	}
	if !s.tidbOperatorRuns() {
		s.setTiDBOperatorReady(true)
	}
	if s.backupIsRunning() && !s.now().Before(s.tidb.backupUntil) {
		edit(s, &s.backups, s.backups[0], func(backup *customObject) { backup.Status = backupStatus{"Complete"} })
	}
	for _, o := range s.custom {
		switch {
		case s.now().Before(s.tidb.staleUntil):
		case o.resource == tidbClusters:
			s.writeStatus(o)
		default:
			s.writeInstanceStatus(o)
		}
	}
	for _, pod := range s.pods {
		if componentOf(pod) == "tikv" && !isVacating(pod) {
			if p := s.pds[databaseOf(pod)]; p != nil && p.stores[pod.Name] != nil {
				p.stores[pod.Name].isVacated = false
			}
		}
		began, seen := s.tidb.handovers[pod.UID]
		switch {
		case isVacating(pod):
			s.vacate(pod)
		case pod.Annotations[annotationReplaceVolume] != "" && pod.DeletionTimestamp == nil:
			s.deleteClaimOf(pod)
			s.deletePod(pod)
		case !isHandingOver(pod):
			delete(s.tidb.handovers, pod.UID)
		case !seen:
			s.tidb.handovers[pod.UID] = s.now()
		case s.clock.Since(began) >= handoverTime && !s.now().Before(s.tidb.slowUntil):
			s.deletePod(pod)
		}
	}
}

func (s *sim) writeStatus(tc *customObject) {
	pods := s.pods.where(func(pod *corev1.Pod) bool {
		return pod.Namespace == tc.Namespace && pod.Labels[labelInstance] == tc.Name && handoverAnnotations[componentOf(pod)] != ""
	})
	var state strings.Builder
	var leader string
	if p := s.pds[tc.Namespace+"/"+tc.Name]; p != nil && p.leader != nil {
		leader = p.leader.Name
	}
	state.WriteString(leader)
	for _, pod := range pods {
		if isUp(pod) {
			state.WriteString(pod.Name)
		}
		if handoverOf(pod) != "" {
			state.WriteString("!")
		}
		state.WriteString(",")
	}
	if state.String() == tc.statusOf {
		return
	}
	status := map[string]*groupStatus{}
	for component := range handoverAnnotations {
		status[component] = &groupStatus{Phase: "Normal", Synced: true, Members: map[string]memberStatus{}, Stores: map[string]memberStatus{}, EvictLeader: map[string]struct{}{}}
	}
	for _, pod := range pods {
		switch group := status[componentOf(pod)]; {
		case componentOf(pod) != "tikv":
			group.Members[pod.Name] = memberStatus{Name: pod.Name, Health: isUp(pod)}
			if pod.Name == leader {
				group.Leader = group.Members[pod.Name]
			}
		case !isUp(pod):
			group.Stores[pod.Name] = memberStatus{Name: pod.Name, ID: storeID(pod.Name), State: "Disconnected"}
		default:
			if group.Stores[pod.Name] = (memberStatus{Name: pod.Name, ID: storeID(pod.Name), State: "Up", LeaderCount: leadersPerStore}); handoverOf(pod) != "" {
				group.EvictLeader[pod.Name] = struct{}{}
			}
		}
	}
	edit(s, &s.custom, tc, func(tc *customObject) { tc.Status, tc.statusOf = status, state.String() })
}

// writeInstanceStatus marks an instance of TiDB Operator v2 Ready once its new pod is.
func (s *sim) writeInstanceStatus(instance *customObject) {
	for _, pod := range s.pods {
		if pod.Namespace != instance.Namespace || pod.Labels["pingcap.com/instance"] != instance.Name || !isUp(pod) || instance.statusOf == string(pod.UID) {
			continue
		}
		status := struct {
			ObservedGeneration int64
			ID, State          string
			Conditions         []metav1.Condition
		}{ObservedGeneration: instance.Generation, ID: storeID(pod.Name), State: "Serving"}
		for _, condition := range []string{"Ready", "Synced"} {
			status.Conditions = append(status.Conditions, metav1.Condition{
				Type: condition, Status: metav1.ConditionTrue, ObservedGeneration: instance.Generation, LastTransitionTime: metav1.NewTime(s.now()),
			})
		}
		edit(s, &s.custom, instance, func(instance *customObject) { instance.Status, instance.statusOf = status, string(pod.UID) })
	}
}

// editTidbCluster is what a tenant does to db/basic.
func (s *sim) editTidbCluster(change func(*customObject, *tidbClusterSpec)) {
	edit(s, &s.custom, s.custom.get("db", "basic"), func(tc *customObject) {
		spec := tc.Spec.(tidbClusterSpec)
		change(tc, &spec)
		tc.Spec = spec
	})
}

// setTiDBOperatorReady starts or stops both versions of TiDB Operator.
func (s *sim) setTiDBOperatorReady(ready bool) {
	status := corev1.ConditionFalse
	if ready {
		status = corev1.ConditionTrue
	}
	for component, version := range map[string]string{"controller-manager": "v1.6.3", "tidb-operator": "v2.0.0"} {
		pod := newPod("tidb-admin", component, "tidb-operator", "", "0")
		pod.Labels, pod.Spec.Containers[0].Image = map[string]string{labelComponent: component}, "pingcap/tidb-operator:"+version
		pod.Status = corev1.PodStatus{Phase: corev1.PodRunning, Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: status}}}
		put(s, &s.operatorPods, pod)
	}
}

func (s *sim) tidbOperatorRuns() bool { return isUp(s.operatorPods[0]) }

func (s *sim) stopTiDBOperator(d time.Duration) {
	s.note("TiDB Operator is down for %s", d)
	s.tidb.downUntil = s.now().Add(d)
	s.setTiDBOperatorReady(false)
}

type (
	backupSpec   struct{ BR struct{ Cluster string } }
	backupStatus struct{ Phase string }
)

// startBackup backs up db/basic, which takes that long.
func (s *sim) startBackup(d time.Duration) {
	s.note("a backup runs for %s", d)
	s.tidb.backupUntil = s.now().Add(d)
	var spec backupSpec
	spec.BR.Cluster = "basic"
	put(s, &s.backups, &customObject{
		ObjectMeta: metav1.ObjectMeta{Namespace: "db", Name: "nightly"}, resource: tidbClusters.GroupVersion().WithResource("backups"), Spec: spec, Status: backupStatus{"Running"},
	})
}

func (s *sim) backupIsRunning() bool {
	return len(s.backups) > 0 && s.backups[0].Status == backupStatus{"Running"}
}

func (s *sim) isBeingBackedUp(pod *corev1.Pod) bool {
	return s.backupIsRunning() && databaseOf(pod) == "db/basic"
}
