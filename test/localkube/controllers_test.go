package localkube

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const podThatFitsNowhere = `
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: default}}
---
{apiVersion: v1, kind: Node, metadata: {name: only}}
---
{apiVersion: v1, kind: Pod, metadata: {name: waiting}, spec: {nodeSelector: {pool: none}, containers: [{name: main, image: never-pulled}]}}
`

// A pod that missed its last event must not outwait a test.
func TestSchedulerRetriesAPodThoughNothingChanges(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	cluster, err := Start(ctx)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, cluster.Stop()) })
	_, err = cluster.Kubectl(ctx, []byte(podThatFitsNowhere), "create", "--filename=-")
	require.NoError(t, err)
	require.NoError(t, cluster.StartControllers(ctx, "serviceaccount"))

	// An event becomes a series when the scheduler repeats it.
	require.Eventually(t, func() bool {
		counts, err := cluster.Kubectl(ctx, nil, "get", "events", "--field-selector=reason=FailedScheduling", "--output=jsonpath={.items[*].series.count}")
		return err == nil && counts != ""
	}, 3*time.Minute, time.Second)
}
