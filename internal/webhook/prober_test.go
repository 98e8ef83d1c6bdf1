package webhook

import (
	"context"
	"errors"
	"maps"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	clocktesting "k8s.io/utils/clock/testing"
)

func TestProberTracksEachLabelledNamespace(t *testing.T) {
	now := clocktesting.NewFakeClock(time.Now())
	labels, failures := map[string]string{"a": "true", "misspelt": "yes"}, map[string]error{}
	var lock sync.Mutex
	var probes map[string]int
	p := &Prober{
		namespaces: func() map[string]string { return maps.Clone(labels) },
		probe: func(_ context.Context, namespace string) error {
			lock.Lock()
			defer lock.Unlock()
			probes[namespace]++
			return failures[namespace]
		},
		clock: now, results: map[string]probeResult{},
	}
	probesIn := func(span time.Duration) map[string]int {
		probes = map[string]int{}
		for range span / labelsEvery {
			p.probeDue(t.Context())
			now.Step(labelsEvery)
		}
		return probes
	}
	assert.Equal(t, map[string]bool{"a": false, "misspelt": false}, p.Guarded(), "before the first probe")
	assert.Equal(t, map[string]int{"a": 2}, probesIn(time.Minute))
	assert.Equal(t, map[string]bool{"a": true, "misspelt": false}, p.Guarded())

	probesIn(time.Second)
	labels["b"], labels["misspelt"], failures["b"] = "in-place", "true", ErrNotReached
	assert.Equal(t, map[string]int{"b": 1, "misspelt": 1}, probesIn(labelsEvery), "a new label is probed at once")
	assert.Equal(t, map[string]bool{"a": true, "b": false, "misspelt": true}, p.Guarded())
	delete(failures, "b")
	probesIn(time.Second)
	assert.True(t, p.Guarded()["b"], "a failure is soon tried again")

	failures["a"] = errors.New("the API server is down")
	delete(labels, "misspelt")
	probesIn(2 * time.Minute)
	assert.Equal(t, map[string]bool{"a": false, "b": true}, p.Guarded(), "unknown is not guarded")
	assert.Equal(t, map[string]int{"a": 2, "b": 2}, probesIn(time.Minute), "a lasting failure is probed no more often than the rest")
}
