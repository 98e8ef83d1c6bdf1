package main

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kuo/kuo/crd"
)

// A rush is the cost of many operations that are all due at once.
type rush struct {
	took    time.Duration // from the start of the process
	workers int
	server  usage
	footprint
}

func (r rush) remark() {
	remark("kuo: %.0f writes, %.0f Events; CPU %.1f s in kuo, %.1f s in the API server", r.server.writes, r.server.events, r.cpuSeconds, r.server.cpuSeconds)
}

// fleet compares a rush with a bare client, and with a rush a tenth the size.
func (b *bench) fleet(ctx context.Context) error {
	tenth := b.scaled(100)
	count := 10 * tenth
	small, err := b.rush(ctx, tenth, 0)
	if err != nil {
		return err
	}
	large, err := b.rush(ctx, count, 0)
	if err != nil {
		return err
	}
	bare, err := b.baseline(ctx, count, large.workers)
	if err != nil {
		return err
	}
	ratio := large.took.Seconds() / bare.took.Seconds()
	b.figure(fmt.Sprintf("%d operations at once, against the baseline", count), "at most 1.5x", ratio <= 1.5,
		"%.2fx: %.1f s against %.1f s, %d workers", ratio, large.took.Seconds(), bare.took.Seconds(), large.workers)
	large.remark()
	remark("baseline: %.0f writes, %.0f Events; CPU %.1f s in the API server", bare.server.writes, bare.server.events, bare.server.cpuSeconds)
	name := fmt.Sprintf("%d to %d operations, ", tenth, count)
	b.growthWithin(12, name+"writes", "with Events", small.server.writes+small.server.events, large.server.writes+large.server.events)
	b.growthWithin(12, name+"kuo's CPU", "s", small.cpuSeconds, large.cpuSeconds)
	b.growth(name+"memory", "MiB", small.peakMiB, large.peakMiB)
	return nil
}

// rush puts the operations in a rollout, unless there are no waves.
func (b *bench) rush(ctx context.Context, count, waves int, flags ...string) (r rush, err error) {
	err = b.inLab(ctx, func(l *lab) error {
		if err := l.createRollout(ctx, count, waves, func(*crd.RolloutSpec) {}); err != nil {
			return err
		}
		r.server, err = l.usageDuring(ctx, func() error {
			began := time.Now()
			o, err := l.startOperator(ctx, flags...)
			if err != nil {
				return err
			}
			// Scraping is work for the operator, so it waits for the last call.
			if err := o.await(ctx, func() (bool, error) { return l.backends.calls.Load() >= int64(count*stepCount), nil }); err != nil {
				return err
			}
			if err := o.awaitCompleted(ctx, count); err != nil {
				return err
			}
			r.took, r.workers = time.Since(began), o.workers
			r.footprint, err = o.footprint()
			return err
		})
		return err
	})
	return r, err
}

// baseline is a client with no cache, decisions or backends. For each operation
// it writes ten statuses taken from a real upgrade, and ten Events.
func (b *bench) baseline(ctx context.Context, count, workers int) (r rush, err error) {
	sample, err := b.sample(ctx)
	if err != nil {
		return r, err
	}
	statuses := make([]*unstructured.Unstructured, len(sample))
	for i := range sample {
		if statuses[i], err = toUnstructured(&sample[i]); err != nil {
			return r, err
		}
	}
	err = b.inLab(ctx, func(l *lab) error {
		created, err := l.createFleet(ctx, "fleet-", count)
		if err != nil {
			return err
		}
		r.server, err = l.usageDuring(ctx, func() error {
			began := time.Now()
			defer func() { r.took = time.Since(began) }()
			return inParallel(workers, count, func(i int) (err error) {
				op := created[i]
				for n := 0; n < 10 && err == nil; n++ {
					op, err = l.writeBare(ctx, op, statuses[n%len(sample)], sample[n%len(sample)].Message)
				}
				return err
			})
		})
		return err
	})
	return r, err
}

// writeBare makes one status write, without a spec as the operator's are, and one Event.
func (l *lab) writeBare(ctx context.Context, op, status *unstructured.Unstructured, message string) (*unstructured.Unstructured, error) {
	next := &unstructured.Unstructured{Object: map[string]any{"apiVersion": crd.APIVersion, "kind": crd.Kind, "status": status.Object}}
	next.SetName(op.GetName())
	next.SetUID(op.GetUID())
	next.SetResourceVersion(op.GetResourceVersion())
	stored, err := l.operations.UpdateStatus(ctx, next, metav1.UpdateOptions{})
	if err != nil {
		return nil, err
	}
	event, err := toUnstructured(&corev1.Event{
		TypeMeta:       metav1.TypeMeta{APIVersion: "v1", Kind: "Event"},
		ObjectMeta:     metav1.ObjectMeta{Name: op.GetName() + "." + stored.GetResourceVersion()},
		InvolvedObject: corev1.ObjectReference{APIVersion: crd.APIVersion, Kind: crd.Kind, Namespace: namespace, Name: op.GetName(), UID: op.GetUID()},
		Type:           corev1.EventTypeNormal, Reason: "StepCompleted", Message: message,
		Source: corev1.EventSource{Component: "bench"}, Count: 1, FirstTimestamp: metav1.Now(), LastTimestamp: metav1.Now(),
	})
	if err != nil {
		return nil, err
	}
	_, err = l.client.Resource(corev1.SchemeGroupVersion.WithResource("events")).Namespace(namespace).Create(ctx, event, metav1.CreateOptions{})
	return stored, err
}
