package capi

import (
	"context"
	"errors"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/internal/contract"
	"github.com/kuo/kuo/internal/text"
)

// DeleteWorkers deletes the worker pools of a version, if vacate returns nil for
// their nodes.
func (in *Infra) DeleteWorkers(ctx context.Context, version crd.Version, vacate func(nodes sets.Set[string]) error) error {
	doomed := func(p *pool) bool {
		v, err := crd.ParseVersion(p.version())
		return err == nil && !p.admin() && !p.deleting() && version.Selects(v)
	}
	if !slices.ContainsFunc(in.pools, doomed) {
		return nil
	}
	if blockers := in.blockers(); len(blockers) > 0 {
		return contract.Refuse("not deleting nodes: %s", text.List(blockers))
	}
	// A pool that has nodes, but no Machine that names one, cannot be shown empty.
	for _, p := range in.pools {
		if known := len(in.nodesOf(func(q *pool) bool { return q == p })); doomed(p) && known < int(p.Status.ReadyReplicas) {
			return contract.Refuse("not deleting nodes: %s has %d ready machines, and only %d are known by name", p.Name, p.Status.ReadyReplicas, known)
		}
	}
	if err := vacate(in.nodesOf(doomed)); err != nil {
		return err
	}
	var errs error
	for _, p := range in.pools {
		if !doomed(p) {
			continue
		}
		// The preconditions stop at a pool that has changed, or grown, since it was checked.
		err := in.resource(core("machinedeployments")).Delete(ctx, p.Name, metav1.DeleteOptions{
			Preconditions: &metav1.Preconditions{UID: &p.UID, ResourceVersion: &p.ResourceVersion},
		})
		if !apierrors.IsNotFound(err) {
			errs = errors.Join(errs, err)
		}
	}
	return errs
}
