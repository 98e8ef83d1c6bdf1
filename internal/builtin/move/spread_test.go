package move

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuo/kuo/internal/builtin/cluster"
	"github.com/kuo/kuo/internal/builtin/clustertest"
	"github.com/kuo/kuo/internal/builtin/nodeclass"
	"github.com/kuo/kuo/internal/builtin/placeholder"
	"github.com/kuo/kuo/internal/builtin/record"
)

// spreadOver replaces the nodes with self-managed old ones, named as for addWorkers. The pods of each component take them in turn.
func (s *scene) spreadOver(nodes ...string) {
	clear(s.Nodes)
	s.pools, s.record.Pools = nodeclass.Cluster{SelfManaged: func(*corev1.Node) bool { return true }}, []record.Pool{{Label: "workers"}}
	s.addWorkers("v1.33.5", nodes...)
	s.record.Version, s.record.NewestNode = "1.34", s.Now
	for _, pod := range s.Pods {
		pod.Spec.NodeName = nodes[int(pod.Name[len(pod.Name)-1]-'0')%len(nodes)]
	}
	s.passes(1)
}

// addWorkers adds nodes whose names are ZONE-ANYTHING.
func (s *scene) addWorkers(version string, names ...string) {
	for _, name := range names {
		zone, _, _ := strings.Cut(name, "-")
		s.Node(name, version).Labels = map[string]string{clustertest.LabelPool: "workers", corev1.LabelTopologyZone: zone, corev1.LabelHostname: name}
	}
}

func (s *scene) addNewWorkers(names ...string) { s.addWorkers("v1.34.1", names...) }

// firstFit is a scheduler that packs pods together. It returns "" if no node admits the pod.
func (s *scene) firstFit(pod *corev1.Pod) string {
	volumes, err := s.Snapshot().Volumes.Of(pod)
	require.NoError(s.T, err)
	for _, name := range slices.Sorted(maps.Keys(s.Nodes)) {
		if cluster.Admits(s.Nodes[name], pod) && placeholder.Fits(placeholder.Pod{Pod: pod, Volumes: volumes}, s.Nodes[name]) {
			return name
		}
	}
	return ""
}

// play has each pod that goes replaced at once, by firstFit, until nothing more happens.
func (s *scene) play() {
	for range 15 {
		s.passes(1)
		for _, holder := range s.placeholders() {
			if holder.Spec.NodeName == "" {
				holder.Spec.NodeName = s.firstFit(holder)
			}
		}
		for _, name := range s.going() {
			s.recreate(name, s.firstFit(s.Pod(name)))
		}
		s.evictions = nil
	}
}

func (s *scene) nodesOf(component string) (nodes []string) {
	for _, pod := range s.Pods {
		if pod.Labels[clustertest.LabelComponent] == component {
			nodes = append(nodes, pod.Spec.NodeName)
		}
	}
	return slices.Sorted(slices.Values(nodes))
}

func TestThreeNodesRemainThree(t *testing.T) {
	for _, component := range []string{"pd", "tikv", "tiflash"} {
		t.Run(component, func(t *testing.T) {
			underBothOperators(t, func(t *testing.T, s *scene) {
				s.addGroup("tiflash", 3)
				s.spreadOver("a-old1", "a-old2", "a-old3")
				s.addNewWorkers("a-new1")
				s.ask(s.report(component).Type)
				s.play()
				require.Len(t, slices.Compact(s.nodesOf(component)), 3)
				require.Equal(t, "a-new1", s.nodesOf(component)[0])
				s.restartKuo()
				s.wait(s.settings.ScheduleTimeout)
				report := s.report(component)
				assert.Contains(t, report.Message, "it needs a node on 1.34 and no other "+report.ID+" pod")
				assert.Contains(t, report.WaitingForUser, "add a node on 1.34")

				s.addNewWorkers("a-new2", "a-new3")
				s.play()
				assert.Equal(t, []string{"a-new1", "a-new2", "a-new3"}, s.nodesOf(component))
				assert.Empty(t, s.record.Moves)
				assert.Empty(t, s.last.LostSpread)
				assert.NotRegexp(t, `new\d cordoned`, fmt.Sprint(s.marks()))
			})
		})
	}
}

func TestWhereThePodsEnd(t *testing.T) {
	for name, c := range map[string]struct{ component, old, new, want string }{
		"three zones remain three":        {"tikv", "a-old b-old c-old", "a-new1 a-new2 a-new3 b-new c-new", "a-new1 b-new c-new"},
		"another zone will do":            {"tikv", "a-old b-old c-old", "a-new1 a-new2 b-new d-new", "a-new1 b-new d-new"},
		"a pod stays for want of a zone":  {"tikv", "a-old b-old c-old", "b-new1 b-new2 c-new1 c-new2", "a-old b-new1 c-new1"},
		"two nodes remain two":            {"pd", "a-old1 a-old2", "a-new1 a-new2 a-new3", "a-new1 a-new1 a-new2"},
		"one node may remain one":         {"tikv", "a-old", "a-new", "a-new a-new a-new"},
		"TiDB keeps two nodes, any zones": {"tidb", "a-old b-old c-old", "a-new1 a-new2 a-new3", "a-new1 a-new1 a-new2"},
	} {
		t.Run(name, func(t *testing.T) {
			underBothOperators(t, func(t *testing.T, s *scene) {
				s.addGroup("tidb", 3)
				s.spreadOver(strings.Fields(c.old)...)
				s.addNewWorkers(strings.Fields(c.new)...)
				s.ask(strings.ToUpper(c.component))
				s.play()
				assert.Equal(t, strings.Fields(c.want), s.nodesOf(c.component))
				assert.Empty(t, s.last.LostSpread)
			})
		})
	}
}

func TestAPauseDoesNotRaiseTheSpreadToKeep(t *testing.T) {
	underBothOperators(t, func(t *testing.T, s *scene) {
		s.letGo()
		s.request.Move = nil
		s.recreate("tikv-2", "new")
		s.passes(2)
		s.ask("TIKV")
		s.roomOn = ""
		s.play()
		assert.Equal(t, []string{"new", "new", "new"}, s.nodesOf("tikv"), "they began on one node")
	})
}

func TestFewerNodesCanBeAllowed(t *testing.T) {
	underBothOperators(t, func(t *testing.T, s *scene) {
		s.spreadOver("a-old", "b-old", "c-old")
		s.addNewWorkers("a-new")
		s.ask("TIKV")
		s.request.Move.AllowFewerNodes, s.request.FewerNodeTypes = true, []string{"TIKV"}
		s.play()
		assert.Equal(t, []string{"a-new", "a-new", "a-new"}, s.nodesOf("tikv"))
		s.request.Move = nil
		s.passes(1)
		assert.Empty(t, s.last.LostSpread)
	})
}

func TestAReplacementThatHasLostItsNodeMayJoinAPeer(t *testing.T) {
	underBothOperators(t, func(t *testing.T, s *scene) {
		s.spreadOver("a-old1", "a-old2", "a-old3")
		s.addNewWorkers("a-new1", "a-new2", "a-new3")
		s.Pod("tikv-1").Spec.NodeName, s.Pod("tikv-0").Spec.NodeName, s.roomOn = "a-new1", "a-new2", "a-new3"
		s.ask("TIKV")
		s.passes(2)
		require.Equal(t, []string{"tikv-2"}, s.going())
		require.Subset(t, s.marks(), []string{"a-new1 cordoned", "a-new2 cordoned"})

		s.recreate("tikv-2", "")
		s.Remove(s.placeholders()[0].Name)
		for _, name := range []string{"a-new3", "a-old1", "a-old2", "a-old3"} {
			s.Nodes[name].Status.Conditions = nil
		}
		s.Set("tikv-2", corev1.PodScheduled, corev1.ConditionFalse, 0)
		s.wait(replacementGrace - time.Second)
		assert.Contains(t, s.marks(), "a-new1 cordoned")
		s.wait(time.Second)
		assert.NotContains(t, s.marks(), "a-new1 cordoned")

		s.recreate("tikv-2", "a-new1")
		s.Set("tikv-2", corev1.PodReady, corev1.ConditionTrue, time.Minute)
		s.passes(2)
		require.Len(t, s.last.LostSpread, 1)
		assert.Contains(t, s.last.LostSpread[0], "of db/main is on 2 nodes in 1 zone, and began on more; add a node")
	})
}

func (s *scene) requests(name, resources string) {
	s.Pod(name).Spec.Containers = []corev1.Container{*clustertest.Parse[corev1.Container](s.T, "resources: {requests: {"+resources+"}}")}
}

func TestTheChecklistHasCountsZonesAndSizes(t *testing.T) {
	pin := func(s *scene) {
		s.eachStore(func(pod *corev1.Pod) { s.Pin(pod.Name, corev1.LabelTopologyZone, pod.Spec.NodeName[:1]) })
		s.Remove("pd-0", "pd-1", "pd-2")
	}
	for name, c := range map[string]struct {
		old, new string
		arrange  func(*scene)
		want     []string
	}{
		"components share nodes": {"a-1 a-2 a-3", "", func(*scene) {}, []string{"3 nodes on 1.34"}},
		"one has come":           {"a-1 a-2 a-3", "a-new", func(*scene) {}, []string{"2 nodes on 1.34"}},
		"all have come":          {"a-1 a-2 a-3", "a-new1 a-new2 a-new3", func(*scene) {}, nil},
		"all were on one node":   {"a-1", "", func(*scene) {}, []string{"a node on 1.34"}},
		"fewer are allowed":      {"a-1 a-2 a-3", "", func(s *scene) { s.request.FewerNodeTypes = []string{"PD", "TIKV"} }, []string{"a node on 1.34"}},
		"only PD may have fewer": {"a-1 a-2 a-3", "", func(s *scene) { s.request.FewerNodeTypes = []string{"PD"} }, []string{"3 nodes on 1.34"}},
		"the volumes have zones": {"a-1 b-1 b-2", "", pin, []string{"a node on 1.34 in a", "2 nodes on 1.34 in b"}},
		"a zone is missing":      {"a-1 b-1 c-1", "a-new1 a-new2 c-new", func(s *scene) { s.Remove("pd-0", "pd-1", "pd-2") }, []string{"a node on 1.34 in a zone other than a and c"}},
		"the largest pod sets the size": {"a-1 a-2 a-3", "", func(s *scene) {
			s.requests("tikv-0", "cpu: 8, memory: 16Gi")
			s.requests("tikv-2", "cpu: 4, memory: 16Gi")
			s.requests("pd-1", "cpu: 500m, memory: 32Gi")
		}, []string{"3 nodes on 1.34, each with room for 8 CPUs and 32Gi of memory"}},
		"the largest of the pods that share a node": {"a-1", "", func(s *scene) {
			s.requests("tikv-1", "cpu: 8")
		}, []string{"a node on 1.34, with room for 8 CPUs"}},
		"a new node is too small": {"a-1 a-2 a-3", "a-new1 a-new2 a-small", func(s *scene) {
			s.eachStore(func(pod *corev1.Pod) { s.requests(pod.Name, "cpu: 8") })
			s.Nodes["a-small"].Status = *clustertest.Parse[corev1.NodeStatus](s.T, `{allocatable: {cpu: 4}, nodeInfo: {kubeletVersion: v1.34.1}, conditions: [{type: Ready, status: "True"}]}`)
		}, []string{"a node on 1.34, with room for 8 CPUs"}},
	} {
		t.Run(name, func(t *testing.T) {
			underBothOperators(t, func(t *testing.T, s *scene) {
				s.spreadOver(strings.Fields(c.old)...)
				s.addNewWorkers(strings.Fields(c.new)...)
				c.arrange(s)
				assert.ElementsMatch(t, c.want, s.checklist())
			})
		})
	}
}

// Whoever follows the checklist must be able to move every pod.
func TestTheNodesOfTheChecklistAreEnough(t *testing.T) {
	underBothOperators(t, func(t *testing.T, s *scene) {
		s.spreadOver("a-old", "b-old", "c-old")
		s.request.Nodes = true
		s.passes(2)
		require.Len(t, s.checklist(), 3)
		require.Len(t, s.placeholders(), 3)
		s.addNewWorkers("a-new", "b-new", "c-new")
		s.passes(2)
		assert.Empty(t, s.checklist())
		assert.Empty(t, s.placeholders())
		s.request.Nodes = false
		for _, component := range []string{"pd", "tikv"} {
			s.ask(strings.ToUpper(component))
			s.play()
			assert.Equal(t, []string{"a-new", "b-new", "c-new"}, s.nodesOf(component))
		}
	})
}

func TestThePlaceholdersOfMissingNodesRepelEachOther(t *testing.T) {
	underBothOperators(t, func(t *testing.T, s *scene) {
		s.spreadOver("a-1", "a-2", "a-3")
		s.request.Nodes = true
		s.passes(2)
		holders := s.placeholders()
		require.Len(t, holders, 3)
		for _, holder := range holders {
			terms := cluster.AntiAffinity(holder)
			require.Len(t, terms, 1)
			assert.Equal(t, corev1.LabelHostname, terms[0].TopologyKey)
			assert.Subset(t, holders[0].Labels, terms[0].LabelSelector.MatchLabels)
		}
		s.passes(1)
		assert.Empty(t, slices.Concat(s.last.CreatePlaceholders, s.last.DeletePlaceholders))
	})
}

func TestAnotherDatabaseWaitsWhileItsNodeIsClosed(t *testing.T) {
	s := twoDatabases(t)
	s.record.Components[0].Nodes = 2
	s.Node("second", "v1.34.1")
	s.pools.ManagedPools[1].Nodes.Insert("second")
	s.roomOn = "second"
	s.passes(3)
	assert.Equal(t, []string{"tikv-2"}, s.going())
	reports := Describe(s.input())
	assert.Equal(t, "waiting to move far-0: new is cordoned until the replacement of db/tikv-2 has a node", reports[len(reports)-1].Message)

	s.Pod("tikv-2").DeletionTimestamp = &metav1.Time{Time: s.Now}
	s.passes(1)
	s.wait(s.settings.ScheduleTimeout)
	assert.NotContains(t, fmt.Sprint(Describe(s.input())), "is cordoned until", "a replacement that is overdue holds up no other database")
	assert.Contains(t, s.going(), "far-0")
}

func TestNoZoneGainsAMajority(t *testing.T) {
	s := newScene(t)
	s.addGroup("tiflash", 5)
	s.spreadOver("a-old1", "b-old1", "c-old1", "a-old2", "b-old2")
	s.addNewWorkers("a-new1", "a-new2", "a-new3", "b-new1", "b-new2", "c-new1")
	s.ask(s.report("tiflash").Type)
	s.play()
	s.play()
	assert.Equal(t, []string{"a-new1", "a-new2", "b-new1", "b-new2", "c-new1"}, s.nodesOf("tiflash"))
}

// secondStoreLeaves has tikv-2 on the first of three new nodes, and tikv-1 asked to go.
func secondStoreLeaves(t *testing.T) *scene {
	s := newScene(t)
	s.spreadOver("a-old1", "a-old2", "a-old3")
	s.addNewWorkers("a-new1", "a-new2", "a-new3")
	s.Pod("tikv-2").Spec.NodeName, s.roomOn = "a-new1", "a-new2"
	s.ask("TIKV")
	return s
}

func TestAPeersNodeStaysCordonedForALateReplacement(t *testing.T) {
	s := secondStoreLeaves(t)
	s.passes(2)
	require.Equal(t, []string{"tikv-1"}, s.going())
	s.Remove("tikv-1")
	s.passes(1)
	s.wait(2 * s.settings.ScheduleTimeout)
	s.passes(1)
	assert.Contains(t, s.marks(), "a-new1 cordoned")
}

func TestAPeersNodeStaysCordonedUntilAnEmptiedStoreIsBack(t *testing.T) {
	s := secondStoreLeaves(t)
	s.Pod("tikv-1").Spec.NodeName, s.Pod("tikv-2").Spec.NodeName = "a-new1", "a-old3"
	s.recordMove("tikv-2", record.Leaving)
	s.Pod("tikv-2").Annotations = map[string]string{annotationReplace: "true"}
	s.Bury()
	s.passes(2)
	assert.Contains(t, s.marks(), "a-new1 cordoned")
}

func TestAHandoverThatKeepsBeingWithdrawnCallsAPerson(t *testing.T) {
	s := secondStoreLeaves(t)
	for range 3 {
		s.Main.Spec.Paused = false
		s.passes(3)
		require.Equal(t, []string{"tikv-1"}, s.going())
		s.Now = s.Now.Add(s.settings.WaitTimeout / 2)
		s.Main.Spec.Paused = true
		s.passes(3)
		require.Empty(t, s.going())
	}
	assert.Contains(t, s.report("tikv").WaitingForUser, "is paused")
}

func TestAJoinedClustersMoveDoesNotRaiseTheSpreadToKeep(t *testing.T) {
	s := newScene(t)
	s.Join()
	s.spreadOver("a-old1", "a-old2", "a-old3")
	s.addNewWorkers("a-new1", "a-new2", "a-new3")
	s.Pod("far-0").Spec.NodeName = "a-new1"
	s.passes(1)
	s.ask("TIKV")
	s.play()
	assert.Equal(t, []string{"a-new1", "a-new2", "a-new3"}, slices.Compact(s.nodesOf("tikv")))
	for _, noted := range s.record.Components {
		assert.Equal(t, 3, noted.Nodes, noted)
	}
}
