package move

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	"github.com/kuo/kuo/internal/builtin/clustertest"
	"github.com/kuo/kuo/internal/builtin/record"
)

func TestDMMovesByItsOwnStatus(t *testing.T) {
	for _, c := range []struct{ id, paused, stage, action, says string }{
		{"dm-master", "false", "bound", "begin dm-master-0", ""}, // The leader goes last.
		{"dm-worker", "false", "free", "begin dm-worker-1", ""},
		{"dm-worker", "false", "offline", "begin dm-worker-0", ""},
		{"dm-worker", "true", "bound", "wait", "Paused"},
		{"discovery", "false", "bound", "begin discovery-0", ""},
	} {
		s := newScene(t)
		for i := range 2 {
			s.AddPod("dm-master", i).Labels[clustertest.LabelInstance] = "sync"
			s.AddPod("dm-worker", i).Labels[clustertest.LabelInstance] = "sync"
		}
		s.AddPod("discovery", 0).Labels[clustertest.LabelInstance] = "sync-dm"
		s.Merge("dmclusters/sync", fmt.Sprintf(`{metadata: {namespace: db, name: sync}, spec: {paused: %s, master: {replicas: 2}, worker: {replicas: 2}}, status: {
			master: {phase: Normal, synced: true, leader: {name: dm-master-1}, members: {a: {name: dm-master-0, health: true}, b: {name: dm-master-1, health: true}}},
			worker: {phase: Normal, synced: true, members: {a: {name: dm-worker-0, stage: %s}, b: {name: dm-worker-1, stage: bound}}}}}`, c.paused, c.stage))
		s.ask(s.report(c.id).Type, c.id)
		assert.Equal(t, c.action, s.action(c.id))
		assert.Contains(t, s.report(c.id).Message, c.says)
	}
}

func TestPreflightSaysWhatClientsWillSee(t *testing.T) {
	for _, c := range []struct {
		id                string
		pods              int
		downtime, warning string
	}{
		{"tidb", 1, "clients cannot connect while the only TiDB moves", ""}, {"tidb", 2, "", ""}, {"tiproxy", 1, "clients cannot connect while the only TiProxy moves", ""},
		{"ticdc", 1, "", "changefeeds stop"}, {"ticdc", 2, "", "the owner too"}, {"tso", 1, "new transactions wait while the only TSO pod moves", ""}, {"tso", 2, "", "the TSO primary"},
	} {
		s := newScene(t)
		for i := range c.pods {
			s.AddPod(c.id, i)
		}
		report := s.report(c.id)
		assert.Equal(t, c.downtime, report.Downtime)
		assert.Contains(t, fmt.Sprint(report.Warnings), c.warning)
		assert.Len(t, report.Warnings, min(1, len(c.warning)))
	}
}

func TestWarnings(t *testing.T) {
	for says, arrange := range map[string]func(*scene){
		"": func(*scene) {},
		"loses its history": func(s *scene) {
			s.Pod("monitor-0").Spec.Volumes = []corev1.Volume{{Name: "tidbmonitor", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}}}
		},
		"PD reports 2 regions": func(s *scene) { s.PD.DownPeers = 2 },
		"is paused":            func(s *scene) { s.Main.Spec.Paused = true },
	} {
		s := newScene(t)
		s.AddPod("monitor", 0)
		arrange(s)
		got := s.report("monitor")
		assert.Contains(t, fmt.Sprint(got.Warnings), says)
		assert.Len(t, got.Warnings, min(1, len(says)))
		assert.Len(t, got.Pods, 1)
	}
}

func TestPumpMovesWhileTheOthersAreOnline(t *testing.T) {
	for state, action := range map[string]string{"online": "begin pump-1", "paused": "begin pump-0"} {
		s := newScene(t)
		s.ask("TIDB")
		s.AddPod("pump", 0)
		s.AddPod("pump", 1)
		s.Main.Spec.Pump, s.Main.Status.Pump.Phase = &struct{ Replicas int }{2}, "Normal"
		s.Main.Status.Pump.Members = []struct{ Host, State string }{
			{"pump-0.main-pump:8250", state}, {"pump-1.main-pump:8250", "online"}, {"pump-2.main-pump:8250", "offline"},
		}
		assert.Equal(t, action, s.action("pump"))
	}
}

func TestTheCaptureOfAPodThatHasGoneIsNoEvidence(t *testing.T) {
	s := newScene(t)
	s.roomOn = "new"
	s.ask("TICDC")
	s.AddPod("ticdc", 0)
	s.Main.Status.TiCDC.Phase, s.Main.Status.TiCDC.Captures = "Normal", map[string]clustertest.Member{"ticdc-0": {ID: "a", PodName: "ticdc-0", Ready: true}}
	s.passes(2)
	s.recreate("ticdc-0", "new")
	assert.Contains(t, s.report("ticdc").Message, "still shows the pod that has gone")
	s.Main.Status.TiCDC.Captures["ticdc-0"] = clustertest.Member{ID: "b", PodName: "ticdc-0", Ready: true}
	assert.Equal(t, "moved", s.action("ticdc"))
}

func TestMonitorsMoveOnlyOffWorkers(t *testing.T) {
	s := newScene(t)
	s.roomOn, s.Nodes["admin"].Spec.Taints = "admin", nil
	monitor := s.AddPod("monitor", 0)
	monitor.Labels[clustertest.LabelInstance] = "named-after-no-cluster"
	s.AddPod("tidb-dashboard", 0).Spec.NodeName = "admin"
	s.ask("TIDB")
	s.passes(2)
	assert.Equal(t, []string{"monitor-0"}, s.evictions)
	assert.False(t, record.IsMarked(s.Nodes["admin"]))

	s.Remove("monitor-0")
	s.passes(2)
	assert.Equal(t, "waiting for the replacement of monitor-0", s.report("monitor").Message)
	monitor.UID, monitor.Spec.NodeName = "second", "admin"
	s.Pods = append(s.Pods, monitor)
	s.passes(2)
	assert.Empty(t, s.record.Moves)
	assert.Len(t, s.evictions, 1)
	assert.True(t, s.report("monitor").Outside)
	assert.True(t, s.report("tidb-dashboard").Outside)
}

func TestATiProxyIsNotHealthyByAStatusFromBeforeItsRestart(t *testing.T) {
	s := newScene(t)
	reportAt := func(changed time.Time) {
		s.Custom["tidbclusters/proxy"] = *clustertest.Parse[any](t, fmt.Sprintf(`{metadata: {namespace: db, name: proxy}, spec: {tiproxy: {replicas: 1}},
			status: {tiproxy: {phase: Normal, synced: true, members: {a: {name: tiproxy-0, health: true, lastTransitionTime: %q}}}}}`, changed.Format(time.RFC3339)))
	}
	s.AddPod("tiproxy", 0).Labels[clustertest.LabelInstance] = "proxy"
	s.recordMove("tiproxy-0", record.Leaving)
	s.recreate("tiproxy-0", "new")
	s.Pod("tiproxy-0").CreationTimestamp.Time = s.Now.Add(-41 * time.Second)
	s.Set("tiproxy-0", corev1.PodReady, corev1.ConditionTrue, 40*time.Second)

	reportAt(s.Now.Add(-time.Hour))
	assert.Contains(t, s.report("tiproxy").Message, "TiDB Operator has yet to report on the new pod")
	reportAt(s.Now.Add(-35 * time.Second))
	assert.Equal(t, "moved", s.action("tiproxy"))
	reportAt(s.Now.Add(-time.Hour))
	s.Now = s.Now.Add(statusLag)
	assert.Equal(t, "moved", s.action("tiproxy"), "TiDB Operator has missed the restart")
}
