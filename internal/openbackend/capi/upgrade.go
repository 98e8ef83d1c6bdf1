package capi

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/internal/contract"
	"github.com/kuo/kuo/internal/openbackend/object"
	"github.com/kuo/kuo/internal/text"
)

// AcceptUpgrade records the version on the Cluster, for Upgrade to carry out. It
// refuses whatever could not be finished before it changes anything.
func (in *Infra) AcceptUpgrade(ctx context.Context, to crd.Version) error {
	if !to.HasPatch() {
		return contract.Refuse("Cluster API needs a full version, such as v%d.%d.1, not %s; plan with --to and --via", to.Major, to.Minor, to)
	}
	if blockers := in.blockers(); len(blockers) > 0 {
		return contract.Refuse("the upgrade is blocked: %s", text.List(blockers))
	}
	version, cp := "v"+to.Bare(), in.controlPlane
	running, err := crd.ParseVersion(cp.Status.lowest())
	switch asked := in.target(); {
	case err != nil:
		return contract.Refuse("the control plane reports no version yet; wait until it is up")
	case !object.Reached(version, asked) || !object.Reached(version, cp.Spec.Version):
		return contract.Refuse("cannot downgrade to %s: the control plane is on, or bound for, %s", to, asked)
	case to.Major != running.Major || to.Minor > running.Minor+1:
		return contract.Refuse("cannot go from %s to %s: upgrade one minor version at a time", running, to)
	}
	var errs []error
	for _, changed := range in.changedBy(version) {
		_, err := templateFor(changed, version)
		errs = append(errs, err)
	}
	if err := errors.Join(errs...); err != nil {
		return contract.Refuse("%v", err)
	}
	return in.annotate(ctx, version, "")
}

// changedBy returns the objects whose machine template an upgrade would look up.
func (in *Infra) changedBy(version string) []*metav1.ObjectMeta {
	var objects []*metav1.ObjectMeta
	if !object.Reached(in.controlPlane.Spec.Version, version) {
		objects = append(objects, &in.controlPlane.ObjectMeta)
	}
	for _, p := range in.pools {
		if p.admin() && !object.Reached(p.version(), version) {
			objects = append(objects, &p.ObjectMeta)
		}
	}
	for _, family := range in.families() {
		if parent := newest(family); !object.Reached(parent.version(), version) {
			objects = append(objects, &parent.ObjectMeta)
		}
	}
	return objects
}

// templateFor returns the machine template that an object names for a version,
// or "" if it names none at all, and so keeps its own.
func templateFor(o *metav1.ObjectMeta, version string) (string, error) {
	list, named := o.Annotations[annotationTemplates]
	for item := range strings.SplitSeq(list, ",") {
		listed, template, _ := strings.Cut(item, "=")
		if template = strings.TrimSpace(template); "v"+strings.TrimPrefix(strings.TrimSpace(listed), "v") == version && template != "" {
			return template, nil
		}
	}
	if named {
		return "", fmt.Errorf("%s names no machine template for %s; add %s=TEMPLATE to its annotation %s", o.Name, version, version, annotationTemplates)
	}
	return "", nil
}

// annotate sets the upgrade in hand and its error; an empty value removes either.
func (c *Cluster) annotate(ctx context.Context, target, failure string) error {
	return object.Annotate(ctx, c.resource(core("clusters")), &c.ObjectMeta, map[string]string{annotationTarget: target, annotationError: failure})
}

// Upgrading reports whether an accepted upgrade has work left.
func (c *Cluster) Upgrading() bool { return c.Annotations[annotationTarget] != "" }

// Upgrade takes the accepted upgrade one change further: the control plane, then
// each admin pool, then the new worker pools.
func (in *Infra) Upgrade(ctx context.Context) error {
	target := in.Annotations[annotationTarget]
	done, err := in.advance(ctx, target)
	var failure string
	if _, refused := errors.AsType[refusal](err); refused || apierrors.IsInvalid(err) || apierrors.IsForbidden(err) || apierrors.IsBadRequest(err) {
		failure = text.Line(err.Error(), 500) // Waiting will not mend it, so the operator is told.
	} else if err != nil {
		return err
	}
	if done {
		target = ""
	}
	return errors.Join(err, in.annotate(ctx, target, failure))
}

// A refusal is a reason not to go on that only a person can remove.
type refusal struct{ error }

func (in *Infra) advance(ctx context.Context, version string) (done bool, err error) {
	if v, err := crd.ParseVersion(version); err != nil || !v.HasPatch() {
		return false, refusal{fmt.Errorf("the annotation %s is not a full version; remove it", annotationTarget)}
	}
	if blockers := in.blockers(); len(blockers) > 0 {
		return false, refusal{errors.New(text.List(blockers))}
	}
	cp := in.controlPlane
	if !cp.finished() {
		return false, nil
	}
	if !object.Reached(cp.Spec.Version, version) {
		return false, setVersion(ctx, in.controlPlanes(), &cp.ObjectMeta, version, "/spec/version", "/spec/machineTemplate/spec/infrastructureRef/name")
	}
	admins := slices.DeleteFunc(slices.Clone(in.pools), func(p *pool) bool { return !p.admin() || p.deleting() })
	if slices.ContainsFunc(admins, func(p *pool) bool { return object.Reached(p.version(), version) && !p.ready() }) {
		return false, nil
	}
	for _, p := range admins {
		if !object.Reached(p.version(), version) {
			return false, setVersion(ctx, in.resource(core("machinedeployments")), &p.ObjectMeta, version,
				"/spec/template/spec/version", "/spec/template/spec/infrastructureRef/name")
		}
	}
	for _, family := range in.families() {
		if !object.Reached(newest(family).version(), version) {
			if err := in.addPool(ctx, family, version); err != nil {
				return false, err
			}
		}
	}
	return true, nil
}

// setVersion changes the version and the machine template in one write, for an
// image of one version cannot run another.
func setVersion(ctx context.Context, client dynamic.ResourceInterface, o *metav1.ObjectMeta, version, versionPath, templatePath string) error {
	template, err := templateFor(o, version)
	if err != nil {
		return refusal{err}
	}
	values := map[string]string{versionPath: version}
	if template != "" {
		values[templatePath] = template
	}
	return object.Replace(ctx, client, o, values)
}

func newest(family []*pool) *pool {
	return slices.MaxFunc(family, func(a, b *pool) int { return object.Compare(a.version(), b.version()) })
}
