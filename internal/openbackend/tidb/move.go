package tidb

import (
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/klog/v2"

	"github.com/kuo/kuo/internal/openbackend/object"
	"github.com/kuo/kuo/internal/text"
)

// Moving reports whether any database has been asked to move.
func (w *Workload) Moving(ctx context.Context) (bool, error) {
	clusters, err := w.tidbClusters(ctx)
	return slices.ContainsFunc(clusters, func(tc *tidbCluster) bool {
		return slices.ContainsFunc(kinds, func(k kind) bool { return tc.Annotations[annotationMove+k.name] != "" })
	}), err
}

// Move takes each database one change further. A change ends that database's
// turn, so that every one is decided on what was read after the one before.
func (v *View) Move(ctx context.Context) error {
	var errs error
	for _, db := range v.databases {
		for _, g := range db.groups {
			if g.goal() == "" {
				continue
			}
			acted, err := g.take(ctx, g.next())
			if err != nil {
				errs = errors.Join(errs, fmt.Errorf("%s of %s: %w", g.name, db.id(), err))
			}
			if acted {
				break
			}
		}
	}
	return errs
}

func (g *group) take(ctx context.Context, t turn) (acted bool, err error) {
	switch {
	case t.arrived:
		return true, g.annotate(ctx, map[string]string{annotationMove + g.name: ""})
	case t.begin != nil || t.moved:
		klog.FromContext(ctx).Info(t.message, "database", g.db.id(), "to", g.goal())
		return true, g.annotate(ctx, map[string]string{annotationMoving: t.begin.String()})
	case t.withdraw != nil:
		return true, g.request(ctx, t.withdraw, "")
	case t.disturb != nil:
		return true, g.disturb(ctx, t.disturb)
	}
	return false, nil
}

func (g *group) annotate(ctx context.Context, values map[string]string) error {
	return object.Annotate(ctx, g.Dynamic.Resource(tidbClusters).Namespace(g.db.namespace), &g.db.tc.ObjectMeta, values)
}

// disturb has a pod deleted, once its replacement can only land on a new node
// and its disruption budget allows it.
func (g *group) disturb(ctx context.Context, pod *corev1.Pod) error {
	old := sets.New[string]()
	for name, node := range g.nodes {
		if g.workers.Has(name) && !node.Spec.Unschedulable && !object.Reached(node.Status.NodeInfo.KubeletVersion, g.goal()) {
			old.Insert(name)
		}
	}
	if err := g.cordon(ctx, old); err != nil {
		return err
	}
	// TiDB Operator ignores budgets, so a dry run asks for it.
	gracefully := g.gracefully(pod)
	err := g.budgetIsFree(ctx, pod)
	if err == nil {
		err = g.evict(ctx, pod, gracefully)
	}
	m := g.db.moving()
	if m.Refusal = ""; err != nil && !apierrors.IsNotFound(err) && !apierrors.IsConflict(err) {
		m.Refusal = text.Line(err.Error(), 250)
	}
	if gracefully {
		value := "delete-pod"
		if err != nil {
			value = ""
		}
		if err := g.request(ctx, pod, value); err != nil {
			return err
		}
	}
	return g.annotate(ctx, map[string]string{annotationMoving: m.String()})
}

// budgetIsFree keeps two databases from spending one disruption. A dry run takes
// nothing from a budget, so a request that TiDB Operator has yet to act on is counted here.
func (g *group) budgetIsFree(ctx context.Context, pod *corev1.Pod) error {
	var requested []*corev1.Pod
	for _, db := range g.databases {
		for _, other := range db.groups {
			for _, p := range other.pods {
				if db != g.db && p.Namespace == pod.Namespace && other.graceful != "" && p.Annotations[other.graceful] != "" {
					requested = append(requested, p)
				}
			}
		}
	}
	if len(requested) == 0 || pod.Annotations[g.graceful] != "" {
		return nil
	}
	budgets, err := object.List[policyv1.PodDisruptionBudget](ctx,
		g.Dynamic.Resource(policyv1.SchemeGroupVersion.WithResource("poddisruptionbudgets")).Namespace(pod.Namespace), "")
	for _, budget := range budgets {
		selector, err := metav1.LabelSelectorAsSelector(budget.Spec.Selector)
		covers := func(p *corev1.Pod) bool { return err == nil && selector.Matches(labels.Set(p.Labels)) }
		if i := slices.IndexFunc(requested, covers); i >= 0 && covers(pod) {
			return fmt.Errorf("it shares the disruption budget %s with %s, which is being moved", budget.Name, requested[i].Name)
		}
	}
	return err
}

func (g *group) evict(ctx context.Context, pod *corev1.Pod, dryRun bool) error {
	eviction := &policyv1.Eviction{
		ObjectMeta:    metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Name},
		DeleteOptions: &metav1.DeleteOptions{Preconditions: metav1.NewUIDPreconditions(string(pod.UID))},
	}
	if dryRun {
		eviction.DeleteOptions.DryRun = []string{metav1.DryRunAll}
	}
	// client-go would sit out a budget's refusal, and evict on a health check that is minutes old.
	return g.Core.RESTClient().Post().Namespace(pod.Namespace).Resource("pods").Name(pod.Name).SubResource("eviction").
		Body(eviction).MaxRetries(0).Do(ctx).Error()
}

// request sets, or with an empty value removes, the pod's annotation for a graceful deletion.
func (g *group) request(ctx context.Context, pod *corev1.Pod, value string) error {
	if g.graceful == "" {
		return nil
	}
	pods := g.Dynamic.Resource(corev1.SchemeGroupVersion.WithResource("pods")).Namespace(pod.Namespace)
	return object.Annotate(ctx, pods, &pod.ObjectMeta, map[string]string{g.graceful: value})
}

func (w *Workload) cordon(ctx context.Context, nodes sets.Set[string]) error {
	for _, name := range sets.List(nodes) {
		_, err := w.Core.Nodes().Patch(ctx, name, types.MergePatchType, []byte(`{"spec":{"unschedulable":true}}`), metav1.PatchOptions{})
		if err != nil && !apierrors.IsNotFound(err) {
			return fmt.Errorf("cordoning %s: %w", name, err)
		}
	}
	return nil
}
