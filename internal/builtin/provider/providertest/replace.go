package providertest

import (
	"context"
	"slices"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/kuo/kuo/internal/builtin/provider"
)

// The cases of provider.PoolCopier.

func (s suite) workerNames() (names []string) {
	for _, pool := range s.state().Workers {
		names = append(names, pool.Name)
	}
	return names
}

func (s suite) copies(pools []string) []provider.Copy {
	plane, _ := s.read(nil)
	copies, err := plane.(provider.PoolCopier).Copies(s.t.Context(), pools)
	require.NoError(s.t, err)
	return copies
}

func (s suite) copyPools(ctx context.Context, pools []string) error {
	plane, _ := s.read(nil)
	return plane.(provider.PoolCopier).CopyPools(ctx, pools)
}

// copyUntilReady returns the names of the copies.
func (s suite) copyUntilReady(pools []string) (names []string) {
	require.NoError(s.t, s.copyPools(s.t.Context(), pools))
	s.Converge()
	copies := s.copies(pools)
	require.Len(s.t, copies, len(pools))
	for _, c := range copies {
		assert.Empty(s.t, c.NotReady+c.Blocker+c.Failure)
		names = append(names, c.Name)
	}
	return slices.Compact(names)
}

func (s suite) deleteNamed(names []string) {
	plane, state := s.read(nil)
	pools := slices.DeleteFunc(state.Workers, func(p provider.Pool) bool { return !slices.Contains(names, p.Name) })
	require.NoError(s.t, plane.CheckDelete(pools))
	require.NoError(s.t, plane.Delete(s.t.Context(), pools))
}

func (s suite) replaces() {
	s.Workload.Databases = []*corev1.Pod{PodOn(s.AdminNode)} // That would stop an upgrade.
	original := s.state()
	for _, suffix := range []string{"-r2", "-r3"} {
		old, before := s.workerNames(), s.writes()
		planned := s.copies(old)
		assert.Equal(s.t, before, s.writes())
		names := s.copyUntilReady(old)
		assert.Equal(s.t, before+len(old), s.writes(), "the copies are the only writes")
		for i, c := range planned {
			assert.Equal(s.t, provider.Copy{Of: old[i], Name: names[i], Nodes: 1, NotReady: c.NotReady}, c)
			assert.NotEmpty(s.t, c.NotReady)
			assert.Regexp(s.t, `^[a-z-]+-v1-32(-9)?`+suffix+"$", c.Name)
		}
		assert.Empty(s.t, s.state().Info.Blockers)
		assert.Equal(s.t, original.Info.ExpectedWorkerNodePoolCount, s.state().Info.ExpectedWorkerNodePoolCount)

		s.deleteNamed(old)
		s.Converge()
		assert.Empty(s.t, s.copies(old), "those pools are gone")
		assert.Equal(s.t, names, s.workerNames())
		assert.Len(s.t, WorkersOn(s.state(), s.from), len(old))
	}
	assert.Equal(s.t, original.Info.NodePools, s.state().Info.NodePools)
}

func (s suite) copiesOnce() {
	chosen := s.workerNames()[:1]
	cancelled, cancel := context.WithCancel(s.t.Context())
	cancel()
	before := s.writes()
	assert.ErrorIs(s.t, s.copyPools(cancelled, chosen), context.Canceled)
	assert.Equal(s.t, before, s.writes())

	for range 3 {
		require.NoError(s.t, s.copyPools(s.t.Context(), chosen))
		assert.NotEmpty(s.t, s.copies(chosen)[0].NotReady)
	}
	second := s.copyUntilReady(chosen)
	assert.Equal(s.t, second, s.copyUntilReady(chosen), "a retry after a rollback finds the copy")
	assert.Equal(s.t, before+1, s.writes())

	third := s.copyUntilReady(slices.Concat(chosen, second))
	require.Len(s.t, third, 1, "a pool and its copy share the next one")
	assert.Regexp(s.t, "-r3$", third[0])
	assert.Equal(s.t, before+2, s.writes())
}

func (s suite) avoidsChosenNames() {
	chosen := s.workerNames()[:1]
	deletedByHand := s.copies(chosen)[0].Name
	assert.Regexp(s.t, "-r3$", s.copies(append(chosen, deletedByHand))[0].Name)
}

// upgradesAfterReplacement leaves the first generation in place, as a replacement without a cleanup does.
func (s suite) upgradesAfterReplacement() {
	families := s.workerNames()
	s.copyUntilReady(families)
	old := s.workerNames()
	require.NoError(s.t, s.check(s.to))
	require.NoError(s.t, s.upgrade())
	_, state := s.read(s.target)
	assert.Empty(s.t, state.Info.Pending)
	upgraded := WorkersOn(state, s.to)
	require.Len(s.t, upgraded, len(families))
	assert.Regexp(s.t, `-v1-33(-5)?$`, upgraded[0].Name)

	before := s.writes()
	assert.Len(s.t, s.copyUntilReady(old), len(families))
	assert.Equal(s.t, before, s.writes(), "the upgrade's pools are the copies of the pools that it chose too")

	s.delete(s.from)
	s.Converge()
	assert.Equal(s.t, []string{upgraded[0].Name + "-r2"}, s.copyUntilReady([]string{upgraded[0].Name}), "generations begin anew with each version")
}
