package builtin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/klog/v2"

	"github.com/kuo/kuo/internal/builtin/cluster"
	"github.com/kuo/kuo/internal/builtin/move"
	"github.com/kuo/kuo/internal/builtin/record"
	"github.com/kuo/kuo/internal/text"
)

// apply carries out a plan. The record is written first, and no pod goes unless every mark is in place.
func (w *view) apply(ctx context.Context, plan move.Plan) error {
	outcomes := move.Outcomes{Refused: w.standingRefusals(), Withdrawn: sets.New[types.UID](), PlaceholderErrors: map[string]string{}}
	defer w.plane.update(func(d *dataPlane) { d.last.outcomes, d.last.drainWaits = outcomes, plan.DrainWaits })

	recordErr := w.saveRecord(ctx, plan.Record)
	withdrawErr := w.withdraw(ctx, plan.Withdrawals, &outcomes)
	if recordErr != nil {
		return recordErr
	}
	markErr := w.markNodes(ctx, plan.Marks)
	if apierrors.IsConflict(markErr) {
		return markErr // A node that a placeholder holds is protected before that placeholder goes.
	}
	var errs []error
	for _, placeholder := range plan.DeletePlaceholders {
		errs = append(errs, w.client.DeletePlaceholder(ctx, placeholder))
	}
	if err := cmp.Or(markErr, errors.Join(errs...)); err != nil {
		return err
	}
	for _, placeholder := range plan.CreatePlaceholders {
		if !w.stillAsked() {
			break
		}
		if err := w.client.CreatePlaceholder(ctx, placeholder, false); err != nil {
			outcomes.PlaceholderErrors[placeholder.Name] = err.Error()
		}
	}
	for _, pod := range plan.BudgetChecks {
		w.noteAnswer(pod, w.client.Evict(ctx, pod, true), &outcomes)
	}
	for _, departure := range plan.Departures {
		errs = append(errs, w.depart(ctx, departure, &outcomes))
	}
	if w.asked.report != nil {
		for _, change := range record.FormerAnnotations(w.databases) {
			errs = append(errs, ignoreLostRace(w.client.Apply(ctx, change)))
		}
	}
	return errors.Join(append(errs, withdrawErr)...)
}

// standingRefusals returns the earlier refusals of the pods that still exist.
func (w *view) standingRefusals() map[types.UID]move.Refusal {
	earlier, standing := w.plane.lastPass().outcomes.Refused, map[types.UID]move.Refusal{}
	if len(earlier) == 0 {
		return standing
	}
	exists := sets.New[types.UID]()
	for _, pod := range w.AllPods {
		exists.Insert(pod.UID)
	}
	maps.Copy(standing, earlier)
	maps.DeleteFunc(standing, func(uid types.UID, _ move.Refusal) bool { return !exists.Has(uid) })
	return standing
}

// stillAsked reports whether the request on which this pass was decided has been neither withdrawn nor let expire.
func (w *view) stillAsked() bool {
	return w.isGuards || w.plane.asking(w.clock.Now()).sameRequest(w.asked)
}

// saveRecord relies on the resource version to keep two kuo processes apart.
func (w *view) saveRecord(ctx context.Context, r record.Record) (err error) {
	switch next := r.Encode(w.configMap); {
	case r.IsZero() && w.configMap != nil:
		err = w.client.DeleteConfigMap(ctx, w.configMap)
	case r.IsZero(), w.configMap != nil && maps.Equal(next.Data, w.configMap.Data):
	default:
		err = w.client.SaveConfigMap(ctx, next)
	}
	if err != nil {
		return fmt.Errorf("writing kuo's record, the ConfigMap %s/%s: %w", w.options.Namespace, record.Name, err)
	}
	return nil
}

func (w *view) withdraw(ctx context.Context, withdrawals []move.Withdrawal, outcomes *move.Outcomes) (errs error) {
	for _, withdrawal := range withdrawals {
		var err error
		if withdrawal.Empty() {
			err = w.client.Confirm(ctx, []cluster.Ref{withdrawal.Ref})
		} else if err = w.client.Apply(ctx, withdrawal.Change); err == nil {
			klog.FromContext(ctx).Info("Withdrew a handover", "pod", klog.KRef(withdrawal.Namespace, withdrawal.Name))
		}
		if err == nil {
			outcomes.Withdrawn.Insert(withdrawal.Pod)
		} else if ignoreLostRace(err) != nil {
			errs = errors.Join(errs, fmt.Errorf("withdrawing the handover of %s: %w", withdrawal.Name, err))
		}
	}
	return errs
}

// markNodes goes on past a node that cannot be marked. It returns a conflict only if nothing worse has happened.
func (w *view) markNodes(ctx context.Context, changes []cluster.Change) error {
	changes, err := w.withoutOccupiedLabels(ctx, changes)
	if err != nil {
		return err
	}
	errs := make([]error, len(changes))
	workqueue.ParallelizeUntil(ctx, w.patchesAtOnce, len(changes), func(i int) {
		if err := w.client.Apply(ctx, changes[i]); err != nil && !apierrors.IsNotFound(err) {
			errs[i] = fmt.Errorf("marking the node %s: %w", changes[i].Name, err)
		}
	})
	if i := slices.IndexFunc(errs, func(err error) bool { return err != nil && !apierrors.IsConflict(err) }); i >= 0 {
		return errs[i]
	}
	return cmp.Or(append(errs, ctx.Err())...)
}

// withoutOccupiedLabels reads the cluster live before a person is told to delete a node, and leaves out a node that is not vacant.
func (w *view) withoutOccupiedLabels(ctx context.Context, changes []cluster.Change) ([]cluster.Change, error) {
	labels := func(change cluster.Change) bool { return change.Labels[record.LabelSafeToDelete] != nil }
	if !slices.ContainsFunc(changes, labels) {
		return changes, nil
	}
	live, err := w.readLive(ctx, cluster.DatabasePodsOnly)
	if err != nil {
		return nil, err
	}
	occupants, stillAsked := live.occupants(), w.stillAsked()
	return slices.DeleteFunc(slices.Clone(changes), func(change cluster.Change) bool {
		return labels(change) && (!stillAsked || len(occupants[change.Name]) > 0)
	}), nil
}

// depart takes a pod down, unless a live read shows that the decision rests on something that has changed.
func (w *view) depart(ctx context.Context, d move.Departure, outcomes *move.Outcomes) error {
	byHandover := !d.Handover.Empty()
	if byHandover { // TiDB Operator ignores disruption budgets, so a dry run asks.
		if err := w.client.Evict(ctx, d.Pod, true); err != nil {
			w.noteAnswer(d.Pod, err, outcomes)
			return nil
		}
	}
	if err := w.confirm(ctx, d.Confirm); err != nil || !w.stillAsked() {
		return ignoreLostRace(err)
	}
	var err error
	if byHandover {
		err = w.client.Apply(ctx, d.Handover)
	} else {
		err = w.client.Evict(ctx, d.Pod, false)
	}
	message := "Moving a pod"
	if w.isGuards {
		message = "Handing over the duties of a pod that is being drained"
	}
	if w.noteAnswer(d.Pod, err, outcomes); err == nil {
		klog.FromContext(ctx).Info(message, "pod", klog.KObj(d.Pod), "from", d.Pod.Spec.NodeName, "byHandover", byHandover)
	}
	return nil
}

// confirm starts the watches again if they have been behind the live objects for too long.
func (w *view) confirm(ctx context.Context, refs []cluster.Ref) error {
	loop, err := &w.plane.loop, w.client.Confirm(ctx, refs)
	switch {
	case !apierrors.IsConflict(err):
		loop.staleSince = time.Time{}
	case loop.staleSince.IsZero():
		loop.staleSince = w.now
	case w.now.Sub(loop.staleSince) >= staleLimit:
		loop.staleSince = time.Time{}
		w.client.StopWatching()
	}
	return err
}

// noteAnswer remembers why the API server would not let a pod go.
func (w *view) noteAnswer(pod *corev1.Pod, err error, outcomes *move.Outcomes) {
	if ignoreLostRace(err) == nil {
		delete(outcomes.Refused, pod.UID)
	} else {
		outcomes.Refused[pod.UID] = move.Refusal{Message: text.Line(err.Error(), 250), At: w.clock.Now()}
	}
}

// ignoreLostRace drops the errors that say that an object has changed or gone. The next pass sees what became of it.
func ignoreLostRace(err error) error {
	if apierrors.IsConflict(err) || apierrors.IsNotFound(err) {
		return nil
	}
	return err
}
