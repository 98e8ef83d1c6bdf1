package controller

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kuo/kuo/crd"
)

// scrape returns each series, as its name and label values, with its value or count.
func (w *world) scrape() map[string]float64 {
	families, err := w.registry.Gather()
	require.NoError(w.t, err)
	series := map[string]float64{}
	for _, family := range families {
		for _, m := range family.GetMetric() {
			var labels []string
			for _, label := range m.GetLabel() {
				labels = append(labels, label.GetValue())
			}
			series[family.GetName()+"{"+strings.Join(labels, ",")+"}"] = m.GetGauge().GetValue() + float64(m.GetHistogram().GetSampleCount())
		}
	}
	return series
}

func TestSeriesComeFromTheCache(t *testing.T) {
	w := newWorld(t, time.Minute)
	w.create(upgrade("op", withOption(1, "timeout", "1h")))
	w.create(upgrade("other", scheduledIn(day)))
	w.untilStep("op", "PD")
	w.run(0)
	assert.Subset(t, w.scrape(), map[string]float64{
		"kuo_operation_info{dp,op,ops,Running,StepRunning,1.34}": 1,
		"kuo_step_timed_out{dp,op,ops,2,PD}":                     0,
		"kuo_operation_overdue{dp,op,ops}":                       0,
		"kuo_operations{Running}":                                1,
		"kuo_step_duration_seconds{completed,dataplane-infra}":   1,
	})

	w.restart()
	w.clock.Step(2 * time.Hour) // No worker runs.
	assert.Subset(t, w.scrape(), map[string]float64{
		"kuo_step_elapsed_seconds{dp,op,ops,2,PD}": 7200,
		"kuo_step_timed_out{dp,op,ops,2,PD}":       1,
		"kuo_operation_overdue{dp,op,ops}":         1,
	})

	w.remove("op")
	w.run(0)
	assert.NotContains(t, fmt.Sprint(w.scrape()), "dp,op,")
	assert.Contains(t, fmt.Sprint(w.scrape()), "dp,other,")

	w.untilReason("other", crd.ReasonCompleted)
	w.run(0)
	assert.NotContains(t, fmt.Sprint(w.scrape()), "dp,other,")
	assert.Subset(t, w.scrape(), map[string]float64{"kuo_operations{Completed}": 1, "kuo_operations{Running}": 0})
}
