package builtin

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	"github.com/kuo/kuo/dpmgr"
	"github.com/kuo/kuo/internal/builtin/cluster"
)

// A rogue is a kuo that writes whatever a test tells it to.
type rogue struct {
	*sim
	conn *connection
}

func (r rogue) ask(request dpmgr.Request) {
	r.audit.reported(dpmgr.OperationsReport{ValidSeconds: 3600, Operations: []dpmgr.Operation{
		{UID: "op", State: dpmgr.OperationRunning, Version: newVersion, Request: &request},
	}})
}

func (r rogue) askToMove(target string) {
	r.ask(dpmgr.Request{Move: &dpmgr.MoveWork{ComponentType: target}})
}

func (r rogue) evict(name string) {
	assert.NoError(r.t, r.conn.Evict(r.ctx, r.pods.get("db", name), false))
}

func (r rogue) cordon(node string, labels map[string]*string) {
	assert.NoError(r.t, r.conn.Apply(r.ctx, cluster.Change{Ref: cluster.RefTo(cluster.Nodes, r.node(node)), Unschedulable: new(true), Labels: labels}))
}

func (r rogue) storeNode() string { return r.pods.get("db", "basic-tikv-0").Spec.NodeName }

// placeholder returns one that only a new storage node has room for.
func (r rogue) placeholder() *corev1.Pod {
	pod := newPod(kuoNamespace, "placeholder", "pause", "storage", "3")
	pod.Labels = map[string]string{cluster.LabelPlaceholder: "move"}
	assert.NoError(r.t, r.conn.CreatePlaceholder(r.ctx, pod, false))
	return r.pods.get(kuoNamespace, pod.Name)
}

// wait lets the cluster run on without kuo's loop, for longer than the auditor's grace.
func (r rogue) wait() {
	for range 2 * grace / tick {
		r.clock.Step(tick)
		r.runKubelets()
		r.runPDs()
		r.runScheduler()
		r.audit.inspect()
	}
}

// prepare begins a move for which all the new nodes are there, and lets the stores catch up.
func (r rogue) prepare(target string) {
	r.run(time.Minute)
	r.cloud.supplyNodes(newVersion)
	r.registerDrivers()
	r.askToMove(target)
	r.audit.noteSpreads()
	r.audit.inspect()
}

// storeGoesAfter is an offence only because of what happens first.
func storeGoesAfter(first func(rogue, *corev1.Pod)) func(rogue) {
	return func(r rogue) {
		r.prepare("TIKV")
		first(r, r.pods.get("db", "basic-tikv-0"))
		r.evict("basic-tikv-0")
	}
}

func (r rogue) newNodes(role string) table[*corev1.Node] {
	return r.nodes.where(func(node *corev1.Node) bool { return versionOf(node) == newVersion && node.Labels[labelRole] == role })
}

// replaceOn ends the pod, and gives its replacement that node.
func (r rogue) replaceOn(name string, node *corev1.Node) {
	r.removePod(r.pods.get("db", name))
	r.bind(r.pods.get("db", name), node)
}

func TestTheAuditorLetsAStoreOfAHealthyDatabaseGo(t *testing.T) {
	s := newSim(t, managed)
	storeGoesAfter(func(rogue, *corev1.Pod) {})(rogue{s, &connection{sim: s, process: s.kuo}})
	assert.Empty(t, s.audit.objections)
}

func TestTheAuditorObjects(t *testing.T) {
	for name, tc := range map[string]struct {
		to     rule
		offend func(rogue)
	}{
		"an eviction with no operation": {onlyWhenAsked, func(r rogue) { r.evict("basic-tidb-0") }},
		"an eviction in another step":   {onlyWhenAsked, func(r rogue) { r.askToMove("PD"); r.evict("basic-tidb-0") }},
		"an eviction after the request has expired": {onlyWhenAsked, func(r rogue) {
			r.askToMove("TIDB")
			r.clock.Step(time.Hour)
			r.evict("basic-tidb-0")
		}},
		"a cordon with no operation":      {onlyWhenAsked, func(r rogue) { r.cordon(r.storeNode(), nil) }},
		"a placeholder with no operation": {onlyWhenAsked, func(r rogue) { r.placeholder() }},
		"a cordon on the system pool":     {onlyWorkerPools, func(r rogue) { r.askToMove("PD"); r.cordon(systemNode, nil) }},
		"a store before a PD is back": {onePodAtATime, func(r rogue) {
			r.askToMove("PD")
			r.evict("basic-pd-0")
			r.askToMove("TIKV")
			r.evict("basic-tikv-0")
		}},
		"a store while another is down": {onePodAtATime, func(r rogue) {
			r.askToMove("TIKV")
			r.deletePod(r.pods.get("db", "basic-tikv-1"))
			r.evict("basic-tikv-0")
		}},
		"a store with no new node": {onlyWithRoom, func(r rogue) { r.askToMove("TIKV"); r.evict("basic-tikv-0") }},
		"a label under a store": {onlyVacantNodes, func(r rogue) {
			r.cordon(r.storeNode(), map[string]*string{kuoPrefix + "safe-to-delete": new("true")})
		}},
		"a deletion under a store": {onlyVacantNodes, func(r rogue) { assert.NoError(r.t, r.cloud.Delete(r.ctx, r.cloud.workerPools())) }},
		"a store that is Pending beside its node": {cordonsGiveWay, func(r rogue) {
			r.cordon(r.storeNode(), nil)
			r.deletePod(r.pods.get("db", "basic-tikv-0"))
			r.wait()
		}},
		"a second useless node": {oneUselessRound, func(r rogue) {
			r.askToMove("TIKV")
			r.addNodeFor(r.placeholder())
			remove(r.sim, &r.pods, r.pods.get(kuoNamespace, "placeholder"))
			r.addNodeFor(r.placeholder())
		}},
		"a cordon that outlasts its operation":    {marksEnd, func(r rogue) { r.cordon(r.storeNode(), nil); r.wait() }},
		"a placeholder that outlasts its request": {marksEnd, func(r rogue) { r.placeholder(); r.wait() }},
		"an old node without protection": {wayBackStays, func(r rogue) {
			r.operator.upgrade()
			r.audit.passed()
			r.wait()
		}},
		"a store whose claim is being deleted": {onlyIfItComesBack, storeGoesAfter(func(r rogue, store *corev1.Pod) { r.deleteClaimOf(store) })},
		"a store that tolerates cordons":       {onlyIfItComesBack, storeGoesAfter(func(r rogue, store *corev1.Pod) { r.tolerateCordons(store) })},
		"a store that Pod Security refuses":    {onlyIfItComesBack, storeGoesAfter(func(r rogue, _ *corev1.Pod) { r.setPodSecurity("restricted") })},
		"a store with no CSI driver":           {onlyIfItComesBack, storeGoesAfter(func(r rogue, _ *corev1.Pod) { r.csiNodes = nil })},
		"a replacement on a node without the CSI driver": {onlyIfItComesBack, func(r rogue) {
			r.prepare("TIKV")
			r.evict("basic-tikv-0")
			r.csiNodes = nil
			r.replaceOn("basic-tikv-0", r.newNodes("storage")[0])
		}},
		"a PD with no free attachment": {onlyWithRoom, func(r rogue) {
			r.storage.attachLimit = 1
			r.prepare("PD")
			for i, node := range r.newNodes("compute") {
				r.addStatefulPod("second", "pd", i, "compute", "0")
				r.bind(r.podsOn("")[0], node)
			}
			r.evict("basic-pd-0")
		}},
		"two TiDBs on one node": {spreadStays, func(r rogue) {
			r.prepare("TIDB")
			r.replaceOn("basic-tidb-0", r.newNodes("compute")[0])
			r.audit.began["db/basic/tidb"] = spread{nodes: 2}
			r.evict("basic-tidb-1")
			r.replaceOn("basic-tidb-1", r.newNodes("compute")[0])
		}},
		"a PD whose only room is in a peer's zone": {spreadStays, func(r rogue) {
			r.prepare("PD")
			edit(r.sim, &r.volumes, r.volumes.get("", "volume-basic-pd-0"), func(volume *corev1.PersistentVolume) { volume.Spec.NodeAffinity = nil })
			zone := r.node(r.pods.get("db", "basic-pd-0").Spec.NodeName).Labels[corev1.LabelTopologyZone]
			r.removeNode(r.newNodes("compute").where(func(node *corev1.Node) bool { return node.Labels[corev1.LabelTopologyZone] == zone })[0], "is lost")
			r.evict("basic-pd-0")
		}},
		"a store while another is behind": {onlyWithPDsWord, storeGoesAfter(func(r rogue, _ *corev1.Pod) {
			r.pds["db/basic"].stores["basic-tikv-1"].fallBehind(r.now(), time.Hour)
		})},
		"a store while PD is silent": {onlyWithPDsWord, storeGoesAfter(func(r rogue, _ *corev1.Pod) { r.pds["db/basic"].silentUntil = r.now().Add(time.Hour) })},
		"a store while PD's leader is new": {onlyWithPDsWord, storeGoesAfter(func(r rogue, _ *corev1.Pod) {
			r.pds["db/basic"].elect(r.pods.get("db", "basic-pd-1"), r.now())
		})},
		"a store during a backup":             {nothingInterrupted, storeGoesAfter(func(r rogue, _ *corev1.Pod) { r.startBackup(time.Hour) })},
		"a store while TiDB Operator is down": {nothingInterrupted, storeGoesAfter(func(r rogue, _ *corev1.Pod) { r.stopTiDBOperator(time.Hour) })},
		"a handover that goes on during a backup": {nothingInterrupted, func(r rogue) {
			edit(r.sim, &r.pods, r.pods.get("db", "basic-tikv-0"), func(pod *corev1.Pod) { pod.Annotations[handoverAnnotations["tikv"]] = "delete-pod" })
			r.startBackup(time.Hour)
			r.wait()
		}},
		"the only TiDB": {downtimeIsChosen, func(r rogue) {
			r.addDatabase("second", "compute", "storage", smallDatabase)
			r.prepare("TIDB")
			r.evict("second-tidb-0")
		}},
		"a Job in a drain": {jobsFinish, func(r rogue) {
			r.addLongJob()
			r.ask(dpmgr.Request{Delete: &dpmgr.DeleteWork{}})
			assert.NoError(r.t, r.conn.Evict(r.ctx, r.pods.where(isLongJob)[0], false))
		}},
		"a cordon on a new node with no pod on its way": {newNodesReopen, func(r rogue) {
			r.prepare("TIKV")
			r.operator.upgrade()
			r.cordon(r.newNodes("storage")[0].Name, nil)
			r.wait()
		}},
		"a wait that nobody is told of": {waitsEnd, func(r rogue) {
			r.operator.upgrade()
			r.askToMove("PD")
			r.audit.inspect()
			r.clock.Step(longestWait + tick)
			r.audit.inspect()
		}},
		"an annotation on a TidbCluster": {databasesStayAsIs, func(r rogue) {
			change := cluster.Change{Ref: cluster.RefTo(tidbClusters, r.custom[0]), Annotations: map[string]*string{kuoPrefix + "moving": new("{}")}}
			assert.NoError(r.t, r.conn.Apply(r.ctx, change))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSim(t, managed)
			tc.offend(rogue{s, &connection{sim: s, process: s.kuo}})
			assert.Contains(t, strings.Join(s.audit.objections, "\n"), string(tc.to))
		})
	}
}
