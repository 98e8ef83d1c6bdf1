package builtin

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kuo/kuo/internal/builtin/cluster"
	"github.com/kuo/kuo/internal/builtin/driver"
	"github.com/kuo/kuo/internal/builtin/record"
	"github.com/kuo/kuo/internal/text"
	"github.com/kuo/kuo/internal/webhook"
)

// askRefresh is how old an ask may be before a drainer's retry is worth a write.
const askRefresh = 10 * time.Second

// Judge implements webhook.Judge. Memory is enough to refuse a pod. To admit one, it reads the pod live,
// and a serving pod is admitted only after a conditional write of the record has said so.
func (g *Guard) Judge(ctx context.Context, eviction webhook.Eviction) webhook.Answer {
	shared := g.shared.Load()
	if shared == nil {
		return webhook.Answer{Message: "kuo is starting; try again"}
	}
	name, now := types.NamespacedName{Namespace: eviction.Namespace, Name: eviction.Name}, g.visit.clock.Now()
	index := cmp.Or(g.databases.Load(), &databaseIndex{})
	known, isKnown := index.pods[name]
	isThatPod := isKnown && (eviction.UID == "" || eviction.UID == known.UID)
	if isThatPod && !eviction.Recorded && servesDatabase(known.Pod.Pod, known) && shared.record.Cleared(string(known.UID), now) == nil {
		if answer, isGone := g.answerIfReplaced(eviction, known.Pod.Pod, index); isGone {
			return answer
		}
		return g.refuse(known.Pod.Pod, known)
	}

	pod, err := g.visit.client.Pod(ctx, eviction.Namespace, eviction.Name)
	switch {
	case apierrors.IsNotFound(err), err == nil && eviction.UID != "" && eviction.UID != pod.UID:
		return webhook.Answer{Verdict: webhook.Admit} // The API server evicts nothing, and says why.
	case err != nil:
		return webhook.Answer{Message: "kuo could not read the pod; try again: " + text.Line(err.Error(), 200)}
	}
	if !isKnown || known.UID != pod.UID {
		known = indexedPod{}
	}
	if answer, isGone := g.answerIfReplaced(eviction, pod, index); isGone {
		return answer
	}
	if !servesDatabase(pod, known) {
		g.noteAnswered(pod)
		return webhook.Answer{Verdict: webhook.Admit}
	}
	switch isAdmitted, err := g.admit(ctx, pod); {
	case err != nil:
		return webhook.Answer{Message: "kuo could not note the eviction in its record; try again: " + text.Line(err.Error(), 200)}
	case isAdmitted:
		g.noteAnswered(pod)
		return webhook.Answer{Verdict: webhook.Admit, Warning: shared.warningFor(known)}
	case eviction.Recorded: // An operation tries again by itself, and is no drain.
		return webhook.Answer{Message: "kuo's record does not let " + pod.Name + " go now"}
	}
	return g.refuse(pod, known)
}

// servesDatabase reports whether a database could lose anything with the pod. What the index has of it may be the zero value.
func servesDatabase(pod *corev1.Pod, known indexedPod) bool {
	if pod.DeletionTimestamp != nil || cluster.Finished(pod) || cluster.RunsToCompletion(pod) || pod.Status.Phase == corev1.PodPending {
		return false
	}
	if known.Pod == nil { // It is newer than the index, or it is not a database's.
		return slices.ContainsFunc(drivers, func(d driver.Driver) bool {
			selector, _ := labels.Parse(d.PodSelector()) // The selectors are constants.
			return selector.Matches(labels.Set(pod.Labels))
		})
	}
	// A pod can fail its probe and still vote, and a status can lag behind a restart. So both have to say that it is down.
	isDown := known.Down && known.ResourceVersion == pod.ResourceVersion && !cluster.PodReady(pod)
	return !known.component.Auxiliary && !isDown && !cluster.NotRunning(pod, known.component.Container)
}

// answerIfReplaced is for a drainer that retries by name after something else has replaced its pod.
// Unless the replacement's node is being drained too, the drainer has nothing left to evict.
func (g *Guard) answerIfReplaced(eviction webhook.Eviction, pod *corev1.Pod, index *databaseIndex) (_ webhook.Answer, isGone bool) {
	if eviction.UID != "" || index.contents == nil {
		return webhook.Answer{}, false
	}
	if node := index.Nodes[pod.Spec.NodeName]; pod.Spec.NodeName != "" && (node == nil || cluster.IsBeingDrained(node)) {
		return webhook.Answer{}, false
	}
	for _, ask := range g.shared.Load().asksByPod[types.NamespacedName{Namespace: pod.Namespace, Name: pod.Name}] {
		if ask = g.latest(ask); ask.UID != string(pod.UID) && !ask.Answered && ask.IsCurrent(g.visit.clock.Now()) {
			g.note(ask.Namespace, ask.Pod, ask.UID, true)
			return webhook.Answer{Verdict: webhook.Gone, Message: "the pod " + pod.Name + " that was being drained has gone; this is its replacement"}, true
		}
	}
	return webhook.Answer{}, false
}

func (g *Guard) refuse(pod *corev1.Pod, known indexedPod) webhook.Answer {
	shared := g.shared.Load()
	g.note(pod.Namespace, pod.Name, string(pod.UID), false)
	wait := shared.waits[types.NamespacedName{Namespace: pod.Namespace, Name: pod.Name}]
	return webhook.Answer{
		Message: "kuo holds this eviction until it is safe for the database: " + cmp.Or(wait, "it has only just been asked"), Warning: shared.warningFor(known),
	}
}

// warningFor goes with an admission too, because a pod that goes with its node may never have been refused.
func (s *sharedState) warningFor(known indexedPod) string {
	if known.Pod == nil || s.namespaces[known.Namespace] != string(webhook.InPlace) {
		return ""
	}
	return known.component.AwayWarning
}

// admit stamps the pod's entry in the record, if the entry clears the pod. The leader cannot take the clearance back unawares, because its write would conflict.
func (g *Guard) admit(ctx context.Context, pod *corev1.Pod) (isAdmitted bool, _ error) {
	select {
	case g.admitting <- struct{}{}:
		defer func() { <-g.admitting }()
	case <-ctx.Done():
		return false, ctx.Err()
	}
	for ctx.Err() == nil {
		configMap, err := g.visit.client.ConfigMap(ctx, record.Name)
		if err != nil || configMap == nil {
			return false, err
		}
		r, err := record.Decode(configMap)
		now := g.visit.clock.Now()
		entry := r.Cleared(string(pod.UID), now)
		if entry == nil {
			return false, err
		}
		entry.Admitted = now
		if err := g.visit.client.SaveConfigMap(ctx, r.Encode(configMap)); !apierrors.IsConflict(err) {
			return err == nil, err
		}
	}
	return false, ctx.Err()
}

// latest returns the ask, or a later one for the same pod that has yet to be saved.
func (g *Guard) latest(ask record.Ask) record.Ask {
	g.mu.Lock()
	defer g.mu.Unlock()
	if unsaved, has := g.unsaved[ask.Key()]; has {
		return unsaved
	}
	return g.shared.Load().asks[ask.Key()]
}

// noteAnswered ends the pod's ask, if there is one. Other workloads' pods never have one.
func (g *Guard) noteAnswered(pod *corev1.Pod) {
	if g.latest(record.Ask{UID: string(pod.UID)}).IsCurrent(g.visit.clock.Now()) {
		g.note(pod.Namespace, pod.Name, string(pod.UID), true)
	}
}

func (g *Guard) note(namespace, pod, uid string, isAnswered bool) {
	now := g.visit.clock.Now().UTC()
	ask := record.Ask{Namespace: namespace, Pod: pod, UID: uid, Since: now, Last: now, Answered: isAnswered}
	if earlier := g.latest(ask); earlier.IsCurrent(now) {
		if ask.Since = earlier.Since; earlier.Answered == isAnswered && now.Sub(earlier.Last) < askRefresh {
			return
		}
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.unsaved[ask.Key()] = ask
	g.asksChanged.send()
}

// saveAsks writes all that have gathered in one patch.
func (g *Guard) saveAsks(ctx context.Context) error {
	saving, data := map[string]record.Ask{}, map[string]*string{}
	g.mu.Lock()
	for key, ask := range g.unsaved {
		encoded, _ := json.Marshal(ask) // Strings and times always can be.
		saving[key], data[key] = ask, new(string(encoded))
	}
	g.mu.Unlock()
	if len(data) == 0 {
		return nil
	}
	if err := g.configMaps.PatchConfigMap(ctx, record.GuardName, data); err != nil {
		return fmt.Errorf("noting refused evictions in the ConfigMap %s: %w", record.GuardName, err)
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	for key, ask := range saving {
		if g.unsaved[key] == ask {
			delete(g.unsaved, key)
		}
	}
	return nil
}
