package tidb

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	dynamicfake "k8s.io/client-go/dynamic/fake"
	"k8s.io/client-go/kubernetes/fake"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/yaml"

	"github.com/kuo/kuo/csng"
)

var now = time.Date(2027, 3, 1, 2, 0, 0, 0, time.UTC)

// scene is the database db/main, with three PDs and three TiKVs on old nodes.
type scene struct {
	tc     *tidbCluster
	pods   []*corev1.Pod
	claims map[string]localClaim
}

func newScene(t *testing.T) *scene {
	s := &scene{tc: &tidbCluster{}, claims: map[string]localClaim{}}
	require.NoError(t, yaml.Unmarshal([]byte(`
metadata: {namespace: db, name: main, annotations: {}}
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
    stores: {"1": {podName: tikv-0, state: Up}, "2": {podName: tikv-1, state: Up}, "3": {podName: tikv-2, state: Up}}
`), s.tc))
	for i := range 3 {
		s.add("pd", i)
		s.add("tikv", i)
	}
	return s
}

func (s *scene) add(component string, ordinal int) *corev1.Pod {
	name := fmt.Sprint(component, "-", ordinal)
	s.pods = append(s.pods, &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: "db", Name: name, UID: types.UID(name), Labels: map[string]string{labelInstance: "main", labelComponent: component}},
		Spec:       corev1.PodSpec{NodeName: "old"},
	})
	s.set(name, corev1.PodReady, corev1.ConditionTrue, time.Hour)
	return s.pod(name)
}

func (s *scene) pod(name string) *corev1.Pod {
	return s.pods[slices.IndexFunc(s.pods, func(p *corev1.Pod) bool { return p.Name == name })]
}

func (s *scene) set(name string, condition corev1.PodConditionType, status corev1.ConditionStatus, age time.Duration) {
	s.pod(name).Status.Conditions = []corev1.PodCondition{{
		Type: condition, Status: status, Reason: corev1.PodReasonUnschedulable, Message: "no room", LastTransitionTime: metav1.NewTime(now.Add(-age)),
	}}
}

func (s *scene) ask(name string) { s.tc.Annotations[annotationMove+name] = "v1.34.1" }

// replace has tikv-2's move recorded, and its replacement on a node.
func (s *scene) replace(node string) {
	s.record()
	s.pod("tikv-2").UID, s.pod("tikv-2").Spec.NodeName = "new", node
}

func (s *scene) record() {
	s.tc.Annotations[annotationMoving] = (&moving{Group: "tikv", Pod: "tikv-2", UID: "tikv-2", Behind: 3}).String()
}

func (s *scene) view() *View {
	v := &View{
		Workload: &Workload{Patience: Patience{Settle: 30 * time.Second, Schedule: 5 * time.Minute}},
		now:      now, workers: sets.New("old", "new"), nodes: map[string]*corev1.Node{}, localClaims: s.claims,
	}
	for name, version := range map[string]string{"old": "v1.33.5", "new": "v1.34.1", "admin": "v1.33.5"} {
		v.nodes[name] = &corev1.Node{Status: corev1.NodeStatus{NodeInfo: corev1.NodeSystemInfo{KubeletVersion: version}}}
	}
	v.nodes["admin"].Spec.Taints = []corev1.Taint{{Key: "admin", Effect: corev1.TaintEffectNoSchedule}}
	v.arrange([]*tidbCluster{s.tc}, s.pods)
	return v
}

func (s *scene) group(id string) *group {
	for _, db := range s.view().databases {
		if i := slices.IndexFunc(db.groups, func(g *group) bool { return g.id() == id }); i >= 0 {
			return db.groups[i]
		}
	}
	return nil
}

func (t turn) action() string {
	switch {
	case t.failed:
		return "fail"
	case t.begin != nil:
		return "begin " + t.begin.Pod
	case t.disturb != nil:
		return "disturb " + t.disturb.Name
	case t.withdraw != nil:
		return "withdraw " + t.withdraw.Name
	case t.moved:
		return "moved"
	case t.arrived:
		return "arrived"
	}
	return "wait"
}

func TestTheNextTurnOfAMove(t *testing.T) {
	down := func(s *scene, store string) {
		s.tc.Status.TiKV.Stores[store] = member{PodName: s.tc.Status.TiKV.Stores[store].PodName, State: "Down"}
	}
	for name, c := range map[string]struct {
		arrange      func(*scene)
		action, says string
	}{
		"all is well":               {func(*scene) {}, "begin tikv-2", ""},
		"a sick pod goes first":     {func(s *scene) { s.set("tikv-0", corev1.PodReady, corev1.ConditionFalse, 0) }, "begin tikv-0", ""},
		"two are sick":              {func(s *scene) { down(s, "1"); down(s, "2") }, "wait", "reports tikv-0 as unhealthy"},
		"a store without a pod":     {func(s *scene) { s.tc.Status.TiKV.Stores["9"] = member{PodName: "tikv-9"} }, "wait", "tikv-9"},
		"a pod is missing":          {func(s *scene) { s.tc.Spec.TiKV.Replicas = 4 }, "wait", "3 of 4 pods"},
		"TiDB Operator is at work":  {func(s *scene) { s.tc.Status.TiKV.Phase = "Upgrade" }, "wait", "Upgrade"},
		"a pod is on an admin node": {func(s *scene) { s.pod("tikv-0").Spec.NodeName = "admin" }, "fail", "would drain them"},
		"another group is moving": {func(s *scene) {
			s.ask("pd")
			s.tc.Annotations[annotationMoving] = (&moving{Group: "pd", Pod: "pd-1"}).String()
		}, "wait", "pd-1"},
		"the status is stale":        {func(s *scene) { s.tc.Status.TiKV.Synced = false }, "wait", "cannot tell"},
		"a spare makes up the count": {func(s *scene) { s.record(); s.pods, s.tc.Spec.TiKV.Replicas = s.pods[:5], 2 }, "wait", "tikv-2 is missing"},
		"an unreadable record":       {func(s *scene) { s.tc.Annotations[annotationMoving] = "{" }, "begin tikv-2", ""},
		"recorded":                   {(*scene).record, "disturb tikv-2", ""},
		"another sickens":            {func(s *scene) { s.record(); down(s, "1") }, "withdraw tikv-2", "tikv-0"},
		"stopping":                   {func(s *scene) { s.record(); s.pod("tikv-2").DeletionTimestamp = &metav1.Time{Time: now} }, "wait", "to stop"},
		"not replaced yet":           {func(s *scene) { s.record(); s.pods = s.pods[:5] }, "wait", "2 of 3 pods"},
		"unschedulable a moment": {func(s *scene) {
			s.replace("")
			s.set("tikv-2", corev1.PodScheduled, corev1.ConditionFalse, time.Minute)
		}, "wait", "no room"},
		"unschedulable too long":  {func(s *scene) { s.replace(""); s.set("tikv-2", corev1.PodScheduled, corev1.ConditionFalse, time.Hour) }, "fail", "no room"},
		"back on an old node":     {func(s *scene) { s.replace("old") }, "fail", "old node again"},
		"only just ready":         {func(s *scene) { s.replace("new"); s.set("tikv-2", corev1.PodReady, corev1.ConditionTrue, time.Second) }, "wait", "only just"},
		"ready, its store down":   {func(s *scene) { s.replace("new"); down(s, "3") }, "wait", "unhealthy"},
		"ready, and has no store": {func(s *scene) { s.replace("new"); delete(s.tc.Status.TiKV.Stores, "3") }, "wait", "has not joined"},
		"healthy on a new node":   {func(s *scene) { s.replace("new") }, "moved", ""},
		"all have moved": {func(s *scene) {
			for _, pod := range s.pods {
				pod.Spec.NodeName = "new"
			}
		}, "arrived", ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			s.ask("tikv")
			c.arrange(s)
			g := s.group("tikv")
			assert.Equal(t, c.action, g.next().action())
			assert.Contains(t, g.report().Message, c.says)
			assert.Equal(t, c.action == "fail", g.report().In(csng.PhaseFailed))
			assert.Equal(t, c.action != "fail", g.report().In(csng.PhaseUpgrading))
		})
	}
}

func TestPDsLeaderMovesLast(t *testing.T) {
	s := newScene(t)
	s.ask("pd")
	assert.Equal(t, "begin pd-1", s.group("pd").next().action())
}

func TestTheReport(t *testing.T) {
	local := func(s *scene) {
		s.claims["db/data"] = localClaim{PersistentVolumeClaim: &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{
			Namespace: "db", Name: "data", Labels: map[string]string{labelInstance: "main", labelComponent: "tikv"},
		}}}
	}
	suspend := func(s *scene) {
		s.tc.Status.TiKV.Phase, s.pods = phaseSuspend, slices.DeleteFunc(s.pods, func(p *corev1.Pod) bool { return p.Labels[labelComponent] == "tikv" })
	}
	for name, c := range map[string]struct {
		arrange           func(*scene)
		id, want, blocker string
	}{
		"the lowest version":         {func(s *scene) { s.pod("tikv-0").Spec.NodeName = "new" }, "tikv", "TIKV Running v1.33.5", ""},
		"a node that is not known":   {func(s *scene) { s.pod("tikv-0").Spec.NodeName = "gone" }, "tikv", "TIKV Running ", "worker MachineDeployment"},
		"suspended":                  {suspend, "tikv", "TIKV Suspended ", ""},
		"suspended with local data":  {func(s *scene) { suspend(s); local(s) }, "tikv", "TIKV NotReady ", "local volumes"},
		"pods are wanted, not there": {func(s *scene) { suspend(s); s.tc.Status.TiKV.Phase = phaseNormal }, "tikv", "TIKV NotReady ", ""},
		"a local volume": {func(s *scene) {
			local(s)
			s.pod("tikv-1").Spec.Volumes = []corev1.Volume{{VolumeSource: corev1.VolumeSource{
				PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: "data"},
			}}}
		}, "tikv", "TIKV Running v1.33.5", "new node: tikv-1"},
		"it could land on an admin node": {func(s *scene) {
			s.pod("tikv-0").Spec.Tolerations = []corev1.Toleration{{Operator: corev1.TolerationOpExists}}
		}, "tikv", "TIKV Running v1.33.5", "or taint admin"},
		"classic TiFlash":    {func(s *scene) { s.add("tiflash", 0) }, "tiflash", "TIFLASH_WRITE NotReady v1.33.5", ""},
		"discovery":          {func(s *scene) { s.add("discovery", 0).Spec.NodeName = "admin" }, "discovery", "PD Running v1.33.5", ""},
		"a kind of no step":  {func(s *scene) { s.add("dm-worker", 0) }, "dm-worker", "DM_WORKER Running v1.33.5", ""},
		"TiDB Operator v2":   {func(s *scene) { s.add("tikv", 7).Labels[labelV2] = "tidb-operator" }, "tikv-v2", "TIKV Running v1.33.5", "v2"},
		"no TidbCluster":     {func(s *scene) { s.add("tidb", 0).Labels[labelInstance] = "orphan" }, "tidb", "TIDB Running v1.33.5", "no TidbCluster"},
		"a renamed instance": {func(s *scene) { s.tc.Name, s.tc.Labels = "other", map[string]string{labelInstance: "main"} }, "pd", "PD Running v1.33.5", "not its name"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			c.arrange(s)
			got := s.group(c.id).report()
			assert.Equal(t, c.want, got.ComponentType+" "+got.Phase+" "+got.NodeVersion)
			assert.Equal(t, c.blocker == "", len(got.Blockers) == 0, got.Blockers)
			assert.Contains(t, fmt.Sprint(got.Blockers), c.blocker)
		})
	}
}

func TestAMoveIsRefusedWholeBeforeAnythingIsWritten(t *testing.T) {
	for says, request := range map[string]csng.UpgradeRequest{
		"no resource pool":      {ComponentType: "PD", ResourcePoolIDs: []string{"db/main", "main"}},
		"no PD component":       {ComponentType: "PD", ComponentIDs: []string{"tikv"}},
		"v2's":                  {ComponentType: "TIKV", ComponentIDs: []string{"tikv-v2"}},
		"cannot move PUMP":      {ComponentType: "pump"},
		"no ready worker pools": {ComponentType: "PD"},
	} {
		s := newScene(t)
		s.add("pump", 0)
		s.add("tikv", 7).Labels[labelV2] = "tidb-operator"
		request.NodeVersion = "v1.34.1"
		assert.ErrorContains(t, s.view().AcceptMove(t.Context(), request, false), says) // The view has no client to write with.
	}
}

func TestWhichVolumesAreLocal(t *testing.T) {
	pinned := func(key string) string {
		return `nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: "` + key + `"}]}]}}`
	}
	for volume, want := range map[string]bool{
		"local: {path: /mnt}":                   true,
		"hostPath: {path: /mnt}":                true,
		pinned("kubernetes.io/hostname"):        true,
		pinned("topology.topolvm.io/node"):      true,
		pinned("topology.ebs.csi.aws.com/zone"): false,
		"csi: {driver: nfs.csi.k8s.io}":         false,
	} {
		var spec corev1.PersistentVolumeSpec
		require.NoError(t, yaml.UnmarshalStrict([]byte(volume), &spec))
		assert.Equal(t, want, isLocal(&spec), volume)
	}
}

func TestAPodThatIsDownIsEvicted(t *testing.T) {
	s := newScene(t)
	assert.True(t, s.group("tikv").gracefully(s.pod("tikv-2")))
	s.tc.Status.TiKV.Stores["3"] = member{PodName: "tikv-2", State: "Down"}
	assert.False(t, s.group("tikv").gracefully(s.pod("tikv-2")))
}

func TestTwoDatabasesDoNotSpendOneDisruption(t *testing.T) {
	s := newScene(t)
	other := s.add("tikv", 9)
	other.Labels[labelInstance], other.Annotations = "other", map[string]string{"tidb.pingcap.com/evict-leader": "delete-pod"}
	for component, shared := range map[string]bool{"tikv": true, "pd": false} {
		g := s.group("tikv")
		g.Dynamic = dynamicfake.NewSimpleDynamicClient(scheme.Scheme, &policyv1.PodDisruptionBudget{
			ObjectMeta: metav1.ObjectMeta{Namespace: "db", Name: "all"},
			Spec:       policyv1.PodDisruptionBudgetSpec{Selector: &metav1.LabelSelector{MatchLabels: map[string]string{labelComponent: component}}},
		})
		assert.Equal(t, shared, g.budgetIsFree(t.Context(), s.pod("tikv-2")) != nil)
	}
}

func TestARestoreOrLeftoverDataKeepsANode(t *testing.T) {
	managedBy := func(manager string) metav1.ObjectMeta {
		return metav1.ObjectMeta{Namespace: "db", Name: manager, Labels: map[string]string{labelManagedBy: manager}}
	}
	volume := &corev1.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: "disk"}}
	require.NoError(t, yaml.Unmarshal([]byte(`nodeAffinity: {required: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [b]}]}]}}`), &volume.Spec))
	w := &Workload{Core: fake.NewClientset(
		&corev1.Pod{ObjectMeta: managedBy("restore-operator"), Spec: corev1.PodSpec{NodeName: "a"}},
		&corev1.Pod{ObjectMeta: managedBy("backup-operator"), Spec: corev1.PodSpec{NodeName: "c"}, Status: corev1.PodStatus{Phase: corev1.PodSucceeded}},
		&corev1.PersistentVolumeClaim{ObjectMeta: managedBy("tidb-operator"), Spec: corev1.PersistentVolumeClaimSpec{VolumeName: "disk"}}, volume,
		&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "b"}}, &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "c"}},
	).CoreV1()}
	assert.ErrorContains(t, w.Vacant(t.Context(), sets.New("a")), "db/restore-operator runs on a")
	assert.ErrorContains(t, w.Vacant(t.Context(), sets.New("b")), "keeps data on b")
	assert.NoError(t, w.Vacant(t.Context(), sets.New("c")))
	for name, cordoned := range map[string]bool{"b": false, "c": true} {
		node, err := w.Core.Nodes().Get(t.Context(), name, metav1.GetOptions{})
		require.NoError(t, err)
		assert.Equal(t, cordoned, node.Spec.Unschedulable)
	}
}
