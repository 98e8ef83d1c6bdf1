package record_test

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuo/kuo/internal/builtin/record"
)

func holding(data string) *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "kuo", Name: "kuo-record", ResourceVersion: "7"}, Data: map[string]string{"record.json": data}}
}

func TestFormat3OpensWhole(t *testing.T) {
	golden, err := os.ReadFile("testdata/format-3.json")
	require.NoError(t, err)
	got, err := record.Decode(holding(string(golden)))
	require.NoError(t, err)
	at := func(minute int) time.Time { return time.Date(2027, 3, 1, 2, minute, 0, 0, time.UTC) }
	assert.Equal(t, record.Record{
		Owner: record.Owner{Installation: "5b1f/kuo-system", Operation: "ops/back", UID: "9c2e"}, State: record.Running,
		Version: "1.34", BackTo: "1.33", NewestNode: at(0), Pools: []record.Pool{{Label: "tikv-a"}, {Node: "bare-1", From: "v1.34.1"}},
		CleanupBegan: at(5),
		Components:   []record.Component{{ResourcePool: "db/main", ID: "tikv", Spread: record.Spread{Nodes: 3, Zones: 2, MostOnANode: 1, MostInAZone: 2}, WaitingSince: at(6)}},
		UselessNode:  &record.UselessNode{Name: "tikv-a-9", Created: at(1), Why: "runs the kubelet v1.32.9, and pods need 1.33", Attempt: "2"},
		Moves: []record.Move{
			{
				ResourcePool: "db/main", Component: "tikv", Type: "TIKV", Pod: "main-tikv-2", UID: "77aa", State: record.Leaving, Back: true,
				Since: at(2), Left: at(3), OnOldNodes: 3, Leaders: 900, Process: "p", Member: "3", Returns: 1, GaveUp: at(4),
				Gone: at(7), Controller: "main-tikv", Closed: []string{"tikv-a-8"}, RegionsLeft: 120, Drained: at(8),
			},
			{ResourcePool: "db/other", Component: "monitor", Type: "TIDB", Pod: "monitor-0", UID: "88bb", State: record.Waiting, Helper: true, Since: at(2), OnOldNodes: 1},
		},
	}, got)

	previous := holding("earlier")
	stored := got.Encode(previous)
	assert.JSONEq(t, string(golden), stored.Data["record.json"])
	assert.Equal(t, "7", stored.ResourceVersion)
	assert.Equal(t, holding("earlier"), previous)
	assert.Equal(t, "kuo-record", got.Encode(nil).Name)
}

func TestARecordThatCannotBeReadIsAnError(t *testing.T) {
	for data, want := range map[string]string{"": "cannot be read", "{": "cannot be read", "{}": "has format 0", `{"format": 4}`: "has format 4"} {
		_, err := record.Decode(holding(data))
		assert.ErrorContains(t, err, "kuo/kuo-record, "+want)
	}
}
