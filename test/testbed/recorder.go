package testbed

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/cache"
)

// How a pod went.
const (
	ByAnnotation = "annotation"
	ByEviction   = "eviction"
	ByDeletion   = "deletion"
)

// A Departure is the deletion of a TiDB pod.
type Departure struct{ Component, Pod, How string }

// recorder watches pods, so that it misses nothing between two rounds.
type recorder struct {
	mu     sync.Mutex
	planes map[string]*history
	damage []string
	// stop ends the watch, and returns when it has ended.
	stop func()
	// podGoes is told of each pod that is deleted.
	podGoes func(types.UID)
}

type history struct {
	gone       sets.Set[types.UID]
	departures []Departure
	// unschedulable has the scheduler's words, by pod.
	unschedulable map[string]string
	preemptors    sets.Set[string]
	// handedOver has the names of the pods that have been asked to hand over, and have not gone.
	handedOver map[types.UID]string
}

// Damage returns all the harm that has been done, such as two servers of one
// component of a database down together, or a node deleted under a pod.
func (r *recorder) Damage() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.damage) == 0 {
		return nil
	}
	return errors.New(strings.Join(r.damage, "\n"))
}

// Departures returns those of a data plane, in order.
func (r *recorder) Departures(id string) []Departure {
	r.mu.Lock()
	defer r.mu.Unlock()
	if h := r.planes[id]; h != nil {
		return slices.Clone(h.departures)
	}
	return nil
}

// Unschedulable returns, with the scheduler's words, the pods of a data plane that
// have had no room since it was first healthy. A pod that preempts another has room.
func (r *recorder) Unschedulable(id string) map[string]string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return maps.Clone(r.planes[id].unschedulable)
}

// Preemptors returns the pods of a data plane that took the place of a pod of lower priority.
func (r *recorder) Preemptors(id string) []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return sets.List(r.planes[id].preemptors)
}

// HandedOverInVain returns the pods of a data plane that have been asked to hand over, and are still there.
func (r *recorder) HandedOverInVain(id string) []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Sorted(maps.Values(r.planes[id].handedOver))
}

// healthy forgets that pods waited for their first volumes.
func (r *recorder) healthy(id string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	clear(r.planes[id].unschedulable)
}

func (r *recorder) harm(format string, args ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if harm := fmt.Sprintf(format, args...); !slices.Contains(r.damage, harm) {
		r.damage = append(r.damage, harm)
	}
}

func (r *recorder) watch(id string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.planes == nil {
		r.planes = map[string]*history{}
	}
	r.planes[id] = &history{
		gone: sets.New[types.UID](), unschedulable: map[string]string{}, preemptors: sets.New[string](), handedOver: map[types.UID]string{},
	}
}

func (r *recorder) stopRecording() {
	if r.stop != nil {
		r.stop()
	}
}

// record returns once it is watching, and goes on until stopRecording.
func (r *recorder) record(ctx context.Context, core typedcorev1.CoreV1Interface) error {
	see := func(object any, deleted bool) {
		if last, missed := object.(cache.DeletedFinalStateUnknown); missed {
			object = last.Obj
		}
		if pod, ok := object.(*corev1.Pod); ok {
			going := deleted || pod.DeletionTimestamp != nil
			if going {
				r.podGoes(pod.UID)
			}
			r.note(pod, going)
		}
	}
	_, informer := cache.NewInformerWithOptions(cache.InformerOptions{
		ListerWatcher: cache.NewFilteredListWatchFromClient(core.RESTClient(), "pods", "", func(o *metav1.ListOptions) { o.LabelSelector = selectorTiDB }),
		ObjectType:    &corev1.Pod{},
		Handler: cache.ResourceEventHandlerFuncs{
			AddFunc:    func(object any) { see(object, false) },
			UpdateFunc: func(_, object any) { see(object, false) },
			DeleteFunc: func(object any) { see(object, true) },
		},
	})
	life, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var running sync.WaitGroup
	running.Go(func() { informer.RunWithContext(life) })
	r.stop = func() { cancel(); running.Wait() }
	return wait.PollUntilContextTimeout(ctx, tick, time.Minute, true, func(context.Context) (bool, error) { return informer.HasSynced(), nil })
}

func (r *recorder) note(pod *corev1.Pod, going bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	h, component := r.planes[pod.Namespace], pod.Labels[labelComponent]
	if h == nil || h.gone.Has(pod.UID) {
		return
	}
	if scheduled := condition(pod, corev1.PodScheduled); pod.Status.NominatedNodeName != "" && scheduled.Reason == corev1.PodReasonUnschedulable {
		h.preemptors.Insert(pod.Name)
	} else if scheduled.Reason == corev1.PodReasonUnschedulable {
		h.unschedulable[pod.Name] = scheduled.Message
	}
	if RequestOf(pod) != "" {
		h.handedOver[pod.UID] = pod.Name
	}
	if going {
		delete(h.handedOver, pod.UID)
		how := ByDeletion
		if condition(pod, corev1.DisruptionTarget).Reason == "EvictionByEvictionAPI" {
			how = ByEviction
		} else if RequestOf(pod) == requestDeletion {
			how = ByAnnotation
		}
		h.gone.Insert(pod.UID)
		// TiDB Operator deletes an annotated TiDB by name, at every event of its. The last of those can hit the replacement as it is made.
		if how == ByDeletion && component == "tidb" && pod.Status.Phase == corev1.PodPending &&
			slices.Contains(h.departures, Departure{component, pod.Name, ByAnnotation}) {
			return
		}
		h.departures = append(h.departures, Departure{component, pod.Name, how})
	}
}
