package leader

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
	clocktesting "k8s.io/utils/clock/testing"
)

type lock struct {
	resourcelock.Interface
	err    error
	writes int
}

func (l *lock) Update(context.Context, resourcelock.LeaderElectionRecord) error {
	l.writes++
	return l.err
}

func TestATermEndsByTheClockAlone(t *testing.T) {
	clock, lease := clocktesting.NewFakeClock(time.Now()), &lock{}
	term := newTerm(t.Context(), clock, 10*time.Second, lease)
	renew := func() error { return term.Update(t.Context(), resourcelock.LeaderElectionRecord{}) }

	clock.Step(time.Hour)
	assert.NoError(t, term.Err(), "a standby has nothing to lose")
	assert.NoError(t, renew())
	clock.Step(9 * time.Second)
	assert.NoError(t, renew())

	lease.err = errors.New("the API server is down")
	clock.Step(9 * time.Second)
	assert.Error(t, renew())
	assert.NoError(t, term.Err())

	clock.Step(time.Second)
	assert.Error(t, term.Err())
	assert.Equal(t, ErrLost, context.Cause(term))

	lease.err = nil
	assert.Equal(t, ErrLost, renew())
	assert.Equal(t, 3, lease.writes, "a lapsed term leaves the lease alone")
}
