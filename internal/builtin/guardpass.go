package builtin

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kuo/kuo/internal/builtin/cluster"
	"github.com/kuo/kuo/internal/builtin/driver"
	"github.com/kuo/kuo/internal/builtin/move"
	"github.com/kuo/kuo/internal/builtin/record"
	"github.com/kuo/kuo/internal/text"
	"github.com/kuo/kuo/internal/webhook"
)

// Lead looks after the drains that the replicas have heard of, until ctx ends. Watch must be running.
func (g *Guard) Lead(ctx context.Context) {
	defer g.setBusy(false)
	for ctx.Err() == nil {
		limited, cancel := context.WithTimeout(ctx, passTimeout)
		err := g.pass(limited)
		cancel()
		wait := resync
		if logError(ctx, err); err != nil || g.isBusy.Load() {
			wait = pdMaxAge // No watch shows when a store has lost its leaders, or a drainer has given up.
		}
		pause(ctx, g.passIsDue, wait)
		pause(ctx, nil, eventDelay)
	}
}

func (g *Guard) setBusy(isBusy bool) {
	if g.isBusy.Swap(isBusy) != isBusy {
		g.databasesChanged.send()
	}
}

// pass takes every drain one step further. While there is none it makes no request, unless the list of guarded databases has changed.
func (g *Guard) pass(ctx context.Context) error {
	shared, index := g.shared.Load(), g.databases.Load()
	switch {
	case shared == nil, shared.needsDatabases() && index == nil:
		return nil
	case !shared.hasDrains() && !g.isBusy.Load():
		g.uselessNode = nil
		return g.publish(ctx, shared, record.GuardStatus{Databases: guardedDatabases(index)}, false)
	case shared.configMap == nil: // The placeholders need it as their owner.
		return g.configMaps.PatchConfigMap(ctx, record.GuardName, map[string]*string{})
	}
	g.setBusy(true)
	snapshot := g.visit.client.Watched(cluster.WithAllPods)
	if snapshot == nil {
		g.databasesChanged.send()
		return nil
	}
	plan, err := g.decideAndApply(ctx, shared, snapshot)
	if ignoreLostRace(err) != nil {
		plan.Drains = withProblem(plan.Drains, shared, index, err)
	} else if err != nil {
		return err
	}
	isDone := err == nil && len(plan.Record.Evictions) == 0 && !plan.HasMarks
	g.setBusy(!isDone || len(shared.asks) > 0)
	return cmp.Or(err, g.publish(ctx, shared, record.GuardStatus{Databases: guardedDatabases(index), Drains: plan.Drains}, isDone))
}

func (g *Guard) decideAndApply(ctx context.Context, shared *sharedState, snapshot *cluster.Snapshot) (_ move.Plan, err error) {
	v := g.visit
	w := &view{visit: &v, contents: v.interpret(snapshot), isGuards: true}
	asks := slices.Collect(maps.Values(shared.asks))
	// PD is asked first, because that can take seconds, and the record should be fresh when it is written.
	reports := v.plane.pd.Ask(ctx, v.client, drainedDatabases(w, asks, shared.record.Evictions), pdMaxAge, w.now)
	if w.configMap, err = v.client.ConfigMap(ctx, record.Name); err == nil && w.configMap != nil {
		w.record, err = record.Decode(w.configMap)
	}
	if err != nil {
		return move.Plan{}, fmt.Errorf("reading kuo's record: %w", err)
	}
	if !slices.EqualFunc(w.record.Evictions, shared.record.Evictions, func(a, b record.Move) bool { return a.ResourcePool == b.ResourcePool }) {
		reports = v.plane.pd.Ask(ctx, v.client, drainedDatabases(w, asks, w.record.Evictions), pdMaxAge, w.now)
	}
	in := move.Input{
		Now: v.clock.Now(), Settings: v.settings(), Snapshot: snapshot, Databases: w.databases, PD: reports,
		Record: w.record, Request: move.Request{Asks: asks}, Outcomes: v.plane.lastPass().outcomes,
	}
	in.Settings.ReadOnly, in.Record.UselessNode = false, g.uselessNode
	in.Settings.Placeholders.Guard = &metav1.OwnerReference{APIVersion: "v1", Kind: "ConfigMap", Name: record.GuardName, UID: shared.configMap.UID, Controller: new(true)}
	plan := move.Guard(in)
	// The record's UselessNode belongs to the operation, so the guard keeps its own in memory and leaves the record's unchanged.
	g.uselessNode, plan.Record.UselessNode = plan.Record.UselessNode, w.record.UselessNode
	for _, clearance := range plan.Clearances {
		if err := w.confirm(ctx, clearance.Confirm); ignoreLostRace(err) != nil {
			return plan, fmt.Errorf("reading the database before a pod goes: %w", err)
		} else if err == nil {
			grant(plan.Record.Evictions, clearance, v.clock.Now().Add(move.ClearanceTime))
		}
	}
	return plan, w.apply(ctx, plan)
}

func grant(evictions []record.Move, clearance move.Clearance, until time.Time) {
	for i := range evictions {
		if slices.Contains(clearance.UIDs, evictions[i].UID) {
			evictions[i].ClearedUntil = until
		}
	}
}

// drainedDatabases are those whose PD has a say in this pass.
func drainedDatabases(w *view, asks []record.Ask, evictions []record.Move) []*driver.Database {
	asked := map[string]bool{}
	for _, ask := range asks {
		asked[ask.UID] = ask.IsCurrent(w.now)
	}
	isDrained := func(pool *driver.ResourcePool) bool {
		return slices.ContainsFunc(evictions, func(e record.Move) bool { return e.ResourcePool == pool.ID() }) ||
			slices.ContainsFunc(pool.Components, func(c *driver.Component) bool {
				return slices.ContainsFunc(c.Pods, func(pod *driver.Pod) bool { return asked[string(pod.UID)] })
			})
	}
	return slices.DeleteFunc(slices.Clone(w.databases), func(db *driver.Database) bool { return !slices.ContainsFunc(db.ResourcePools, isDrained) })
}

// withProblem tells every drainer what has stopped a pass. If the pass did not get as far as a plan, it goes by the asks.
func withProblem(drains []record.Drain, shared *sharedState, index *databaseIndex, err error) []record.Drain {
	if len(drains) == 0 && index != nil {
		for _, key := range slices.Sorted(maps.Keys(shared.asks)) {
			ask := shared.asks[key]
			if pod, isKnown := index.pods[types.NamespacedName{Namespace: ask.Namespace, Name: ask.Pod}]; isKnown && ask.IsCurrent(index.now) {
				drains = append(drains, record.Drain{Database: pod.pool.ID(), Pod: ask.Pod, Node: pod.Spec.NodeName, Since: ask.Since})
			}
		}
	}
	for i := range drains {
		drains[i].Message = "kuo could not go on, and will try again: " + text.Line(err.Error(), 400)
	}
	return drains
}

// guardedDatabases lists the resource pools that have a guarded pod. The index may be nil.
func guardedDatabases(index *databaseIndex) (guarded []record.GuardedDatabase) {
	if index == nil {
		return nil
	}
	for _, db := range index.databases {
		for _, pool := range db.ResourcePools {
			namespace := index.Namespaces[pool.Namespace]
			if namespace == nil || !slices.ContainsFunc(pool.Components, func(c *driver.Component) bool { return !c.Auxiliary }) {
				continue
			}
			mode, isGuarded := webhook.ModeOf(namespace.Labels)
			entry := record.GuardedDatabase{Name: pool.ID(), Mode: string(mode)}
			for _, c := range pool.Components {
				if mode == webhook.InPlace {
					entry.Warning = cmp.Or(entry.Warning, c.AwayWarning)
				} else {
					entry.Warning = cmp.Or(entry.Warning, move.RepackWarning(pool, c, index.Nodes))
				}
			}
			if isGuarded {
				guarded = append(guarded, entry)
			}
		}
	}
	return guarded
}

// publish writes the status if that has changed. Lapsed asks are removed only once nothing of the guard's is left
// in the cluster, or beside current ones, because a new leader looks for leftovers only while there is an ask.
func (g *Guard) publish(ctx context.Context, shared *sharedState, status record.GuardStatus, isDone bool) error {
	data, now := map[string]*string{}, g.visit.clock.Now()
	hasCurrent := slices.ContainsFunc(slices.Collect(maps.Values(shared.asks)), func(ask record.Ask) bool { return ask.IsCurrent(now) })
	for key, ask := range shared.asks {
		if !ask.IsCurrent(now) && (isDone || hasCurrent) {
			data[key] = nil
		}
	}
	encoded, _ := json.Marshal(status) // Strings and times always can be.
	stored := "{}"
	if shared.configMap != nil {
		stored = cmp.Or(shared.configMap.Data[record.GuardStatusKey], stored)
	}
	if string(encoded) != stored {
		data[record.GuardStatusKey] = new(string(encoded))
	}
	if len(data) == 0 {
		return nil
	}
	if err := g.configMaps.PatchConfigMap(ctx, record.GuardName, data); err != nil {
		return fmt.Errorf("writing the guard's status to the ConfigMap %s: %w", record.GuardName, err)
	}
	return nil
}
