package testbed

import (
	"cmp"
	"context"
	"errors"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kuo/kuo/internal/builtin/object"
)

const (
	labelPoolKind = "kvm.ng.tidbcloud.com/pool-kind"
	labelEntry    = "topology.cluster.x-k8s.io/deployment-name"
	// hookDrain holds a deleted machine until the bed has seen what runs on it.
	hookDrain = "pre-drain.delete.hook.machine.cluster.x-k8s.io/testbed"
)

var (
	kubeadmConfigs  = resource{"bootstrap.cluster.x-k8s.io", "v1beta2", "KubeadmConfig"}
	testbedClusters = infrastructure("TestbedCluster")
	testbedMachines = infrastructure("TestbedMachine")
)

func infrastructure(kind string) resource {
	return resource{"infrastructure.cluster.x-k8s.io", "v1beta2", kind}
}

// providers stand in for an infrastructure and a bootstrap provider, under the real Cluster API.
type providers struct {
	*Bed
	// born has the first version of each worker pool, by its name, or its entry's in a topology.
	born map[string]string
}

// A realMachine is a Machine of the real Cluster API.
type realMachine struct {
	metav1.ObjectMeta `json:"metadata"`

	Spec struct {
		machineSpec
		Bootstrap struct{ ConfigRef struct{ Name string } }
	}
}

func (b *Bed) startMachines(ctx context.Context) error {
	kinds := []resource{testbedClusters, testbedMachines, infrastructure("TestbedClusterTemplate"), infrastructure("TestbedMachineTemplate")}
	err := b.installCRDs(ctx, kinds...)
	for _, r := range kinds {
		name := strings.ToLower(r.Kind) + "s." + r.Group
		err = errors.Join(err, b.merge(ctx, definitions, "", name, `{"metadata": {"labels": {%q: "v1beta2"}}}`, labelContract))
	}
	b.standIns = append(b.standIns, providers{b, map[string]string{}}.provide)
	return err
}

func (p providers) provide(ctx context.Context) error {
	if p.rest--; p.rest >= 0 {
		return nil
	}
	p.rest = 3
	networks, errNetworks := object.List[stored](ctx, p.client(testbedClusters, ""), "")
	all, errMachines := object.List[realMachine](ctx, p.client(machines, ""), "")
	pools, errPools := object.List[owner](ctx, p.client(machineDeployments, ""), "")
	errs := errors.Join(errNetworks, errMachines, errPools)
	if errs != nil {
		return errs
	}
	for _, o := range networks {
		errs = errors.Join(errs, p.setStatus(ctx, testbedClusters, o, "provisioned", nil))
	}
	roles := map[string]string{"": "control-plane"}
	for _, o := range pools {
		if roles[o.Name] = cmp.Or(o.Labels[labelPoolKind], "worker"); roles[o.Name] == "worker" {
			p.expectUnrolled(cmp.Or(o.Labels[labelEntry], o.Name), o.Spec.Template.Spec.Version)
		}
	}
	for _, m := range all {
		_, booted := m.Annotations[hookDrain]
		switch role := roles[m.Labels[labelDeployment]]; {
		case m.DeletionTimestamp != nil && booted:
			errs = errors.Join(errs, p.release(ctx, m))
		case m.DeletionTimestamp == nil && !booted && role != "":
			errs = errors.Join(errs, p.boot(ctx, m, role))
		}
	}
	return errs
}

func (p providers) expectUnrolled(pool, version string) {
	if p.born[pool] = cmp.Or(p.born[pool], version); p.born[pool] != version {
		p.harm("the worker pool %s was rolled in place, from %s to %s", pool, p.born[pool], version)
	}
}

// release lets Cluster API drain a machine's node, and delete it.
func (p providers) release(ctx context.Context, m *realMachine) error {
	if err := p.expectVacant(ctx, m.Name); err != nil {
		return err
	}
	return p.merge(ctx, machines, m.Namespace, m.Name, `{"metadata": {"annotations": {%q: null}}}`, hookDrain)
}

// boot gives a machine a node of the same name. Every step can be repeated.
func (p providers) boot(ctx context.Context, m *realMachine, role string) error {
	host, err := object.Get[struct {
		stored

		Spec struct{ Image string }
	}](ctx, p.client(testbedMachines, m.Namespace), m.Spec.InfrastructureRef.Name)
	if err != nil {
		return err
	}
	if host.Spec.Image != m.Spec.Version {
		p.harm("%s booted the image of %s as %s", m.Name, host.Spec.Image, m.Spec.Version)
	}
	config := &stored{ObjectMeta: metav1.ObjectMeta{Namespace: m.Namespace, Name: m.Spec.Bootstrap.ConfigRef.Name}}
	// Given an expiry, the control plane's manager does not dial the node for its certificate.
	if err := p.merge(ctx, kubeadmConfigs, m.Namespace, config.Name,
		`{"metadata": {"annotations": {"machine.cluster.x-k8s.io/certificates-expiry": "2100-01-01T00:00:00Z"}}}`); err != nil {
		return err
	}
	if err := errors.Join(
		p.setStatus(ctx, kubeadmConfigs, config, "bootstrapped", m.Name),
		p.join(ctx, m, role),
		p.merge(ctx, testbedMachines, m.Namespace, host.Name, `{"spec": {"providerID": "testbed://%s"}}`, m.Name),
		p.setStatus(ctx, testbedMachines, &host.stored, "provisioned", nil),
	); err != nil {
		return err
	}
	return p.merge(ctx, machines, m.Namespace, m.Name, `{"metadata": {"annotations": {%q: ""}}}`, hookDrain)
}

// join does what kubeadm and the kubelet would. The node has no address, so nothing can dial it.
func (p providers) join(ctx context.Context, m *realMachine, role string) error {
	data := struct{ Name, Namespace, Version, Role string }{m.Name, m.Namespace, m.Spec.Version, role}
	status, err := render("bootedStatus", data)
	if err := errors.Join(err, p.apply(ctx, "bootedNode", data)); err != nil {
		return err
	}
	node, err := p.Core.Nodes().Patch(ctx, m.Name, types.MergePatchType, status[0], strict, "status")
	if err != nil {
		return err
	}
	var taints []corev1.Taint
	if role == "control-plane" {
		taints = []corev1.Taint{{Key: "node-role.kubernetes.io/control-plane", Effect: corev1.TaintEffectNoSchedule}}
		for _, component := range []string{"kube-apiserver", "kube-controller-manager", "kube-scheduler"} {
			err = errors.Join(err, p.apply(ctx, "staticPod", struct {
				Component string
				Node      *corev1.Node
			}{component, node}))
		}
	}
	return errors.Join(err, p.setTaints(ctx, m.Name, taints))
}
