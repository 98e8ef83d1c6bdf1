package pd

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kuo/kuo/internal/builtin/driver"
)

// stores reads rows of "ZONE AVAILABLE [STATE [ENGINE]]". Each store holds 900 regions in 300 of its 1000 GiB.
func stores(t *testing.T, isolation string, rows ...string) *Stores {
	s := &Stores{all: make([]store, len(rows)), tiflashRules: []struct{ Count int }{{1}, {2}}}
	s.replicate.MaxReplicas, s.replicate.IsolationLevel, s.schedule.LowSpaceRatio = 3, isolation, 0.8
	for i, row := range rows {
		fields := strings.Fields(row)
		fields = append(fields, []string{"Up", ""}[len(fields)-2:]...)
		require.NoError(t, json.Unmarshal(fmt.Appendf(nil, `{
			"store": {"id": %d, "state_name": %q, "labels": [{"key": "zone", "value": %q}, {"key": "engine", "value": %q}]},
			"status": {"capacity": "1000GiB", "available": %q, "used_size": "300GiB", "region_count": 900}}`,
			i+1, fields[2], fields[0], fields[3], fields[1]), &s.all[i]))
	}
	return s
}

func TestWhetherAStoreCanDrain(t *testing.T) {
	for obstacle, s := range map[string]*Stores{
		"2 stores would be left for 3 replicas of each region; raise replicas by 1": stores(t, "", "a 700GiB", "b 700GiB", "c 700GiB"),
		"2 stores would be left":      stores(t, "", "a 700GiB", "b 700GiB", "c 700GiB", "d 700GiB Offline", "e 700GiB Up tiflash"),
		"1 store would be left for 2": stores(t, "", "a 700GiB Up tiflash", "b 700GiB Up tiflash", "c 700GiB"),
		"can take 150.5 GiB":          stores(t, "", "a 700GiB", "b 300.5GiB", "c 250GiB", "d 0B"),
		`no other store is in "a"`:    stores(t, "zone", "a 700GiB", "b 700GiB", "b 700GiB", "c 700GiB"),
		"can take 100.0 GiB":          stores(t, "zone", "a 700GiB", "a 300GiB", "b 700GiB", "c 700GiB"),
		"does not report":             stores(t, ""),
	} {
		assert.Contains(t, s.Drain("1").Obstacle, obstacle)
	}
	for takes, s := range map[time.Duration]*Stores{
		20 * time.Minute: stores(t, "zone", "a 700GiB", "b 700GiB", "c 0.5TiB", "d 700GiB Disconnected"),
		time.Hour:        stores(t, "zone", "a 700GiB", "a 700GiB", "b 700GiB", "c 700GiB"),
	} {
		assert.Equal(t, driver.Drain{Regions: 900, Takes: takes}, s.Drain("1"))
	}
}
