package controller

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"k8s.io/client-go/util/workqueue"
)

// queueMetrics publishes the queue's metrics under the names that dashboards
// for Kubernetes controllers expect.
type queueMetrics struct{ registry prometheus.Registerer }

func (q queueMetrics) of(queue string) promauto.Factory {
	return promauto.With(prometheus.WrapRegistererWith(prometheus.Labels{"name": queue}, q.registry))
}

func (q queueMetrics) gauge(queue, name, help string) prometheus.Gauge {
	return q.of(queue).NewGauge(prometheus.GaugeOpts{Name: name, Help: help})
}

func (q queueMetrics) counter(queue, name, help string) prometheus.Counter {
	return q.of(queue).NewCounter(prometheus.CounterOpts{Name: name, Help: help})
}

func (q queueMetrics) histogram(queue, name, help string) prometheus.Histogram {
	return q.of(queue).NewHistogram(prometheus.HistogramOpts{Name: name, Help: help, Buckets: prometheus.ExponentialBuckets(1e-4, 10, 7)})
}

func (q queueMetrics) NewDepthMetric(queue string) workqueue.GaugeMetric {
	return q.gauge(queue, "workqueue_depth", "Data planes waiting for a worker.")
}

func (q queueMetrics) NewAddsMetric(queue string) workqueue.CounterMetric {
	return q.counter(queue, "workqueue_adds_total", "Times a data plane was queued.")
}

func (q queueMetrics) NewRetriesMetric(queue string) workqueue.CounterMetric {
	return q.counter(queue, "workqueue_retries_total", "Times a data plane was queued for later.")
}

func (q queueMetrics) NewLatencyMetric(queue string) workqueue.HistogramMetric {
	return q.histogram(queue, "workqueue_queue_duration_seconds", "How long data planes waited for a worker.")
}

func (q queueMetrics) NewWorkDurationMetric(queue string) workqueue.HistogramMetric {
	return q.histogram(queue, "workqueue_work_duration_seconds", "How long reconciles took.")
}

func (q queueMetrics) NewUnfinishedWorkSecondsMetric(queue string) workqueue.SettableGaugeMetric {
	return q.gauge(queue, "workqueue_unfinished_work_seconds", "The summed age of the reconciles in progress.")
}

func (q queueMetrics) NewLongestRunningProcessorSecondsMetric(queue string) workqueue.SettableGaugeMetric {
	return q.gauge(queue, "workqueue_longest_running_processor_seconds", "The age of the oldest reconcile in progress.")
}
