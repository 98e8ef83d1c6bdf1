package nodeclass

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/dpmgr"
	"github.com/kuo/kuo/internal/builtin/clustertest"
	"github.com/kuo/kuo/internal/builtin/provider"
	"github.com/kuo/kuo/internal/builtin/record"
)

const oldVersion, newVersion = clustertest.OldVersion, clustertest.NewVersion

var oldWorkers = []string{"tidb-a-1", "tikv-a-1", "tikv-b-1", "tikv-b-2"}

// A world is clustertest.NewGuide, with all nodes self-managed.
type world struct {
	*clustertest.Cluster
	options Cluster
	record  record.Record
}

func guide(t *testing.T) *world {
	return &world{Cluster: clustertest.NewGuide(t), options: Cluster{SelfManaged: func(*corev1.Node) bool { return true }}}
}

func (w *world) read() *Cluster {
	c := w.options
	c.Nodes, c.ServingPods = w.Nodes, slices.DeleteFunc(slices.Clone(w.Pods), func(pod *corev1.Pod) bool { return pod.Name == "discovery-0" })
	return &c
}

// begin starts an upgrade to 1.34.
func (w *world) begin() {
	w.record = record.Record{Version: "1.34", Pools: w.read().PoolsAtStart(w.record), NewestNode: w.read().NewestNode()}
}

func (w *world) classify(cleanup ...crd.Version) Nodes {
	w.record.Pools = w.read().WithNewPools(w.record)
	return w.read().Classify(w.record, Cleanup{Versions: cleanup})
}

func (w *world) inClass(class Class) (names []string) {
	for _, n := range w.classify().All {
		if n.Class == class {
			names = append(names, n.Name)
		}
	}
	return names
}

func TestWorkers(t *testing.T) {
	adds := func(name, version string) func(*world) { return func(w *world) { w.PoolNode(name, version) } }
	unlabel := func(w *world) {
		for _, node := range w.Nodes {
			delete(node.Labels, clustertest.LabelPool)
		}
	}
	for name, c := range map[string]struct {
		// before and after change the cluster on either side of the operation's start.
		before, after func(*world)
		moreOld, new  []string
	}{
		"a helper pod makes no worker":            {},
		"an old pool that never held":             {before: adds("tikv-c-1", oldVersion)},
		"a new pool that takes a pod":             {before: adds("tikv-c-1", newVersion), new: []string{"tikv-c-1"}},
		"a late pool that takes a pod":            {after: adds("tikv-c-1", newVersion), new: []string{"tikv-c-1"}},
		"a new pool that takes no pod":            {before: adds("admin-a-2", newVersion)},
		"a node with no version is not new":       {after: adds("tikv-a-2", ""), moreOld: []string{"tikv-a-2"}},
		"a late old node in an old pool":          {after: adds("tikv-a-2", "v1.33.9"), moreOld: []string{"tikv-a-2"}},
		"an old pool that appears in mid-upgrade": {after: adds("tidb-b-1", oldVersion)},
		"a new node that is starting": {after: func(w *world) {
			n := w.PoolNode("tikv-c-1", newVersion)
			n.Spec.Taints = append(n.Spec.Taints, corev1.Taint{Key: corev1.TaintNodeNotReady, Effect: corev1.TaintEffectNoSchedule})
		}, new: []string{"tikv-c-1"}},
		"a database that lands on another pool in mid-upgrade": {after: func(w *world) { w.AddPod("pd", 0).Spec.NodeName = "admin-a-1" }},
		"unlabelled nodes count one by one":                    {before: unlabel},
		"a late unlabelled node that takes a pod": {before: unlabel, after: func(w *world) {
			w.PoolNode("tikv-c-1", oldVersion)
			w.PoolNode("admin-c-1", oldVersion)
			unlabel(w)
		}, moreOld: []string{"tikv-c-1"}},
		"--pool-label": {before: func(w *world) {
			w.options.PoolLabel = "dedicated"
			w.PoolNode("tikv-c-1", oldVersion)
		}, moreOld: []string{"tikv-c-1"}},
		"--worker-selector": {before: func(w *world) {
			var err error
			w.options.WorkerSelector, err = labels.Parse("dedicated")
			require.NoError(w.T, err)
			w.PoolNode("pd-c-1", oldVersion)
		}, moreOld: []string{"pd-c-1"}},
	} {
		t.Run(name, func(t *testing.T) {
			w := guide(t)
			if c.before != nil {
				c.before(w)
			}
			if w.begin(); c.after != nil {
				c.after(w)
			}
			assert.ElementsMatch(t, slices.Concat(oldWorkers, c.moreOld), w.inClass(Old))
			assert.Equal(t, c.new, w.inClass(New))
		})
	}
}

func TestAPoolIsALabelAndAVersion(t *testing.T) {
	w := guide(t)
	w.begin()
	w.PoolNode("tikv-a-2", newVersion).Status.Conditions = nil
	w.PoolNode("tikv-a-3", "")
	var pools []dpmgr.NodePool
	for _, pool := range w.classify().SelfManagedPools {
		pools = append(pools, pool.NodePool)
	}
	assert.Equal(t, []dpmgr.NodePool{
		{Name: "tidb-a@" + oldVersion, Kind: "worker", Version: oldVersion, Count: 1, Ready: true},
		{Name: "tikv-a@" + oldVersion, Kind: "worker", Version: oldVersion, Count: 1, Ready: true},
		{Name: "tikv-a@" + newVersion, Kind: "worker", Version: newVersion, Count: 1},
		{Name: "tikv-b@" + oldVersion, Kind: "worker", Version: oldVersion, Count: 2, Ready: true},
	}, pools)
	assert.True(t, w.classify().ByName["tikv-a-2"].Late)
	assert.False(t, w.classify().ByName["tidb-a-1"].Late)
}

func TestAMoveBackSwapsOldAndNew(t *testing.T) {
	w := guide(t)
	w.PoolNode("tikv-a-0", "v1.32.1")
	w.begin()
	w.MoveGuide()
	w.record.BackTo = "1.33"
	assert.Equal(t, oldWorkers, w.inClass(New))
	assert.Equal(t, []string{"tidb-a-8", "tikv-a-0", "tikv-a-8", "tikv-b-8"}, w.inClass(Old))
	nodes := w.classify()
	assert.Equal(t, " on 1.33", nodes.Destination)
	assert.True(t, nodes.ByName["tikv-a-0"].PodsMayStay)
	assert.False(t, nodes.ByName["tikv-a-8"].PodsMayStay)
}

func TestALaterOperationInheritsTheEmptiedPools(t *testing.T) {
	w := guide(t)
	w.begin()
	w.MoveGuide()
	for _, name := range []string{"tidb-a-8", "tikv-a-8", "tikv-b-8"} {
		w.Nodes[name].Labels[clustertest.LabelPool] += "-next"
	}
	w.AddPod("pd", 0).Spec.NodeName = "admin-a-1"
	require.True(t, w.read().HasEmptiedPools(w.record))

	w.begin()
	assert.Equal(t, oldWorkers, w.inClass(Old), "and no other pool becomes old")
	assert.Len(t, w.inClass(New), 3)
	for _, name := range oldWorkers {
		delete(w.Nodes, name)
	}
	assert.False(t, w.read().HasEmptiedPools(w.record))
}

func TestAManagedNodeIsDeletedByThePoolsVersion(t *testing.T) {
	w := guide(t)
	w.options = Cluster{ManagedPools: []provider.Pool{
		{NodePool: dpmgr.NodePool{Name: "first", Version: "1.33", Deleting: true}, Nodes: sets.New("tikv-a-1")},
		{NodePool: dpmgr.NodePool{Name: "next", Version: "1.34"}, Nodes: sets.New("tikv-b-1")},
	}}
	w.begin()
	old, err := crd.ParseVersion("1.33")
	require.NoError(t, err)
	nodes := w.classify(old)
	assert.Equal(t, []string{"tikv-a-1", "tikv-b-1"}, w.inClass(Old))
	assert.True(t, nodes.ByName["tikv-a-1"].InCleanup && nodes.ByName["tikv-a-1"].PoolDeleting)
	assert.False(t, nodes.ByName["tikv-b-1"].InCleanup)
	assert.Equal(t, "the pool next should be on 1.34, but its node tikv-b-1 runs the kubelet "+oldVersion, nodes.BadImage)
}
