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
		r.runScheduler()
		r.audit.inspect()
	}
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
