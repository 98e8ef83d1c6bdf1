package builtin

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// These are the cases in which a replacement meets what an earlier operation, or an autoscaler, has left.

// addNodeLike adds a node of the same pool, zone and version, and returns its name.
func (s *sim) addNodeLike(name string) string {
	i := slices.IndexFunc(s.cloud.shapes, func(shape nodeShape) bool { return strings.HasPrefix(name, shape.name+"-") })
	return s.cloud.add(s.cloud.shapes[i], versionOf(s.node(name))).Name
}

func TestAnUpgradeThatAlsoReplacedNodesCanBeRolledBack(t *testing.T) {
	s := newSim(t, selfManaged)
	steps := upgradeSteps()
	op := s.operator.startFor(s.newReplacement(byName(s.nodeOf("basic-tikv-1"))), steps[:len(steps)-1]...)
	s.finish(op)
	op.replacement = nil // The rollback goes by version.
	s.finish(s.operator.rollBack(op))
	for _, pod := range s.pods.where(isServing) {
		assert.Contains(t, s.workersOn(oldVersion), pod.Spec.NodeName)
	}
}

func TestARollbackIsRefusedOnceAnotherReplacementHasRun(t *testing.T) {
	s := newSim(t, selfManaged)
	first := byName(s.nodeOf("basic-tikv-1"))
	s.finish(s.operator.replaceWithoutCleanup(first))
	require.Empty(t, s.describe(first).Replacement.BackBlocker)
	s.finish(s.operator.replaceWithoutCleanup(byName(s.nodeOf("basic-tikv-2"))))
	assert.NotEmpty(t, s.describe(first).Replacement.BackBlocker)
}

func TestAChoiceByAgeOfPartOfAManagedPoolIsRefused(t *testing.T) {
	s := newSim(t, managed)
	s.run(time.Minute)
	byAge := s.byAge()
	require.Empty(t, s.describe(byAge).Replacement.PoolBlockers)
	s.run(time.Minute)
	s.addNodeLike(s.nodeOf("basic-tikv-1"))
	assert.Contains(t, fmt.Sprint(s.describe(byAge).Replacement.PoolBlockers), "would get the same image")
}

func TestARollbackReopensTheNodesThatWereSpare(t *testing.T) {
	s := newSim(t, selfManaged)
	spare := s.addNodeLike(s.nodeOf("basic-tikv-1"))
	s.run(time.Minute)
	op := s.operator.replaceWithoutCleanup(byName(s.nodeOf("basic-tikv-1")))
	s.finish(op)
	require.Equal(t, spare, s.nodeOf("basic-tikv-1"))
	s.finish(s.operator.rollBack(op))
	assert.NotEqual(t, spare, s.nodeOf("basic-tikv-1"))
	assert.NotContains(t, s.cordonedNodes(), spare)
}

func TestAReplacementDuringAStagedUpgradeReopensNoEmptiedNode(t *testing.T) {
	s := newSim(t, selfManaged)
	steps := upgradeSteps()
	s.finish(s.operator.start(steps[:slices.IndexFunc(steps, func(each step) bool { return each.target == "TIDB" })]...))
	emptied := slices.DeleteFunc(s.cordonedNodes(), func(name string) bool { return len(s.podsOn(name).where(isServing)) > 0 })
	require.NotEmpty(t, emptied)
	op := s.operator.replace(byName(s.nodeOf("basic-tikv-1")))
	s.untilAskedTo(op, "on "+oldVersion+" or later")
	s.addNodeLike(s.nodeOf("basic-tikv-1"))
	s.finish(op)
	assert.Subset(t, s.cordonedNodes(), emptied)
}
