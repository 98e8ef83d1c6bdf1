package testbed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kuo/kuo/internal/builtin/object"
)

const (
	labelDeployment   = "cluster.x-k8s.io/deployment-name"
	labelControlPlane = "cluster.x-k8s.io/control-plane-name"
)

type machineSpec struct {
	Version           string
	InfrastructureRef struct{ Name string }
}

type machine struct {
	stored

	Spec machineSpec
}

// An owner of machines is a control plane or a MachineDeployment.
type owner struct {
	stored

	Spec struct {
		Replicas                  int
		Version                   string
		Template, MachineTemplate struct{ Spec machineSpec }
	}
}

// A rollout is an owner, with the machines that it has and the kind that it wants.
type rollout struct {
	*owner
	resource
	Label         string // that its machines have its name in
	Want          machineSpec
	Machines, Old []*machine
	ByVersion     map[string]int
}

func (b *Bed) startClusterAPI(ctx context.Context) error {
	if b.real.ClusterAPI {
		return b.startRealClusterAPI(ctx)
	}
	b.standIns = append(b.standIns, b.clusterAPI)
	return b.installCRDs(ctx, clusters, machines, machineDeployments, controlPlanes, infrastructure("TestbedMachineTemplate"))
}

// clusterAPI takes each control plane and MachineDeployment one machine further.
func (b *Bed) clusterAPI(ctx context.Context) error {
	if b.rest--; b.rest >= 0 {
		return nil
	}
	b.rest = 4
	all, errMachines := object.List[machine](ctx, b.client(machines, ""), "")
	planes, errPlanes := object.List[owner](ctx, b.client(controlPlanes, ""), "")
	pools, errPools := object.List[owner](ctx, b.client(machineDeployments, ""), "")
	if err := errors.Join(errMachines, errPlanes, errPools); err != nil {
		return err
	}
	var errs error
	for _, o := range planes {
		want := machineSpec{o.Spec.Version, o.Spec.MachineTemplate.Spec.InfrastructureRef}
		errs = errors.Join(errs, b.roll(ctx, newRollout(o, controlPlanes, labelControlPlane, want, all)))
	}
	for _, o := range pools {
		r := newRollout(o, machineDeployments, labelDeployment, o.Spec.Template.Spec, all)
		if slices.ContainsFunc(all, func(m *machine) bool {
			return m.Namespace == o.Namespace && m.Labels[labelControlPlane] != "" && !object.Reached(m.Spec.Version, r.Want.Version)
		}) {
			b.harm("the pool %s went to %s ahead of the control plane", o.Name, r.Want.Version)
		}
		errs = errors.Join(errs, b.roll(ctx, r))
	}
	return errs
}

func newRollout(o *owner, kind resource, label string, want machineSpec, all []*machine) *rollout {
	r := &rollout{owner: o, resource: kind, Label: label, Want: want, ByVersion: map[string]int{}}
	for _, m := range all {
		if m.Namespace == o.Namespace && m.Labels[label] == o.Name {
			r.Machines = append(r.Machines, m)
			if r.ByVersion[m.Spec.Version]++; m.Spec.Version != want.Version {
				r.Old = append(r.Old, m)
			}
		}
	}
	return r
}

// Current counts the machines that are up to date.
func (r *rollout) Current() int { return len(r.Machines) - len(r.Old) }

// nextToGo returns the machine that a smaller pool does without. A machine that has been marked for it goes first.
func (r *rollout) nextToGo() *machine {
	for _, m := range r.Machines {
		if _, marked := m.Annotations["cluster.x-k8s.io/delete-machine"]; marked {
			return m
		}
	}
	return r.Machines[len(r.Machines)-1]
}

// roll adds a machine before it removes one, as a rolling update does.
func (b *Bed) roll(ctx context.Context, r *rollout) (err error) {
	if r.DeletionTimestamp != nil || len(r.Old) > 0 || r.Current() != r.Spec.Replicas {
		b.rest = 0
	}
	switch deleting := r.DeletionTimestamp != nil; {
	case deleting && len(r.Machines) == 0:
		return b.setFinalizers(ctx, r, `null`)
	case !deleting && len(r.Finalizers) == 0:
		return b.setFinalizers(ctx, r, fmt.Sprintf(`["cluster.x-k8s.io/%s"]`, strings.ToLower(r.Kind)))
	case deleting || r.Current() > r.Spec.Replicas:
		err = b.removeMachine(ctx, r.nextToGo())
	case len(r.Machines) > r.Spec.Replicas:
		err = b.removeMachine(ctx, r.Old[0])
	case r.Current() < r.Spec.Replicas:
		err = b.addMachine(ctx, r)
	}
	return errors.Join(err, b.setStatus(ctx, r.resource, &r.stored, "rolloutStatus", r))
}

func (b *Bed) setFinalizers(ctx context.Context, r *rollout, list string) error {
	patch := fmt.Appendf(nil, `{"metadata": {"resourceVersion": %q, "finalizers": %s}}`, r.ResourceVersion, list)
	_, err := b.client(r.resource, r.Namespace).Patch(ctx, r.Name, types.MergePatchType, patch, strict)
	return err
}

// addMachine creates a machine, and a node of the same name.
func (b *Bed) addMachine(ctx context.Context, r *rollout) error {
	version := dashed(r.Want.Version)
	if template := r.Want.InfrastructureRef.Name; !strings.HasSuffix(template, version) {
		b.harm("%s booted the image of %s as %s", r.Name, template, r.Want.Version)
	}
	data := struct {
		*rollout
		Machine, Role string
	}{r, fmt.Sprintf("%s-%s-%s-%d", r.Namespace, strings.TrimSuffix(r.Name, "-"+version), version, r.Current()), "control-plane"}
	if r.resource == machineDeployments {
		data.Role = cmp.Or(r.Labels[labelPoolKind], "worker")
	}
	if err := b.apply(ctx, "machine", data); err != nil {
		return err
	}
	errTaints := b.setTaints(ctx, data.Machine, nil)
	status, err := render("nodeStatus", data)
	if err == nil {
		_, err = b.Core.Nodes().Patch(ctx, data.Machine, types.MergePatchType, status[0], strict, "status")
	}
	created := &stored{ObjectMeta: metav1.ObjectMeta{Namespace: r.Namespace, Name: data.Machine}}
	return errors.Join(errTaints, err, b.setStatus(ctx, machines, created, "machineStatus", data))
}

// expectVacant records the harm of deleting a node that has TiDB pods.
func (b *Bed) expectVacant(ctx context.Context, node string) error {
	occupants, err := b.Core.Pods("").List(ctx, metav1.ListOptions{LabelSelector: selectorTiDB, FieldSelector: "spec.nodeName=" + node})
	if err != nil {
		return err
	}
	for i := range occupants.Items {
		b.harm("the node %s was deleted under %s", node, occupants.Items[i].Name)
	}
	return nil
}

func (b *Bed) removeMachine(ctx context.Context, m *machine) error {
	if err := b.expectVacant(ctx, m.Name); err != nil {
		return err
	}
	if err := b.Core.Nodes().Delete(ctx, m.Name, metav1.DeleteOptions{}); err != nil && !apierrors.IsNotFound(err) {
		return err
	}
	return b.client(machines, m.Namespace).Delete(ctx, m.Name, metav1.DeleteOptions{})
}
