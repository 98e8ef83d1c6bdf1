package capi

import (
	"cmp"
	"context"
	"errors"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kuo/kuo/internal/builtin/object"
)

type healthCheck struct {
	metav1.ObjectMeta `json:"metadata"`

	Spec struct {
		ClusterName string
		Selector    metav1.LabelSelector
	}
}

func (c *cluster) healthChecks(ctx context.Context) ([]*healthCheck, error) {
	checks, err := object.List[healthCheck](ctx, c.resource(core("machinehealthchecks")), "")
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	return slices.DeleteFunc(checks, func(h *healthCheck) bool { return h.Spec.ClusterName != c.Name }), err
}

// covers reports whether it selects the machines of a pool that is like p, but for its name.
func (h *healthCheck) covers(p *pool, name string) bool {
	selector, err := metav1.LabelSelectorAsSelector(&h.Spec.Selector)
	return err == nil && selector.Matches(labels.Merge(p.Spec.Template.Metadata.Labels, labels.Set{labelClusterName: p.Spec.ClusterName, labelDeploymentName: name}))
}

// copyHealthChecks gives a new pool those that select its parent by name. Preflight has warned if kuo may not.
func (c *cluster) copyHealthChecks(ctx context.Context, parent *pool, name string, dryRun []string) error {
	checks, err := c.healthChecks(ctx)
	if apierrors.IsForbidden(err) {
		return nil
	}
	client := c.resource(core("machinehealthchecks"))
	for _, h := range checks {
		if !h.covers(parent, parent.Name) || h.covers(parent, name) {
			continue
		}
		source, err := client.Get(ctx, h.Name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		family := cmp.Or(h.Annotations[annotationFamily], h.Name)
		child := &unstructured.Unstructured{Object: map[string]any{"spec": source.Object["spec"]}}
		child.SetGroupVersionKind(source.GroupVersionKind())
		child.SetName(poolName(family, name))
		child.SetLabels(inheritedLabels(h.Labels))
		child.SetAnnotations(map[string]string{annotationFamily: family, annotationCopiedFor: name})
		if err = unstructured.SetNestedField(child.Object, selecting(h.Spec.Selector, name), "spec", "selector"); err == nil {
			_, err = client.Create(ctx, child, metav1.CreateOptions{DryRun: dryRun})
		}
		if err != nil && !apierrors.IsAlreadyExists(err) {
			return err
		}
	}
	return err
}

// deleteHealthChecks removes kuo's own copies for a pool.
func (c *cluster) deleteHealthChecks(ctx context.Context, p *pool) error {
	checks, errs := c.healthChecks(ctx)
	if apierrors.IsForbidden(errs) {
		return nil
	}
	for _, h := range checks {
		if h.Annotations[annotationCopiedFor] == p.Name {
			errs = errors.Join(errs, c.resource(core("machinehealthchecks")).Delete(ctx, h.Name, metav1.DeleteOptions{}))
		}
	}
	return errs
}
