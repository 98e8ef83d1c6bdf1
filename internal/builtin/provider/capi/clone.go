package capi

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/internal/builtin/provider"
)

// A wantedPool is a copy that is to be made.
type wantedPool struct {
	parent     *pool
	version    string
	generation int
	replicas   int32
	// template is "" if the copy keeps its parent's.
	template string
}

// upgradedPool returns a family's first pool of a version.
func upgradedPool(family []*pool, version, template string) wantedPool {
	return wantedPool{parent: provider.Latest(family), version: version, generation: provider.FirstGeneration, replicas: largest(family), template: template}
}

// addPool creates the copy. Its name follows from its family, version and generation, so no repeat can make a second.
func (c *cluster) addPool(ctx context.Context, wanted wantedPool, dryRun []string) error {
	parent, pools := wanted.parent, c.resource(core("machinedeployments"))
	name := poolName(parent.family(), wanted.version+provider.GenerationSuffix(wanted.generation))
	if slices.ContainsFunc(c.pools, func(p *pool) bool { return p.Name == name && p.deleting() }) {
		return nil // The name comes free when that one has gone.
	}
	if err := c.copyHealthChecks(ctx, parent, name, dryRun); err != nil {
		return err
	}
	// The copy is made untyped, so that it keeps the fields that kuo does not know.
	source, err := pools.Get(ctx, parent.Name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	child := &unstructured.Unstructured{Object: map[string]any{"spec": source.Object["spec"]}}
	child.SetGroupVersionKind(source.GroupVersionKind())
	child.SetName(name)
	labels, annotations := inheritedLabels(parent.Labels), inheritedAnnotations(parent.Annotations)
	labels[labelClusterName], annotations[annotationFamily] = c.Name, parent.family()
	provider.SetGeneration(annotations, wanted.generation)
	child.SetLabels(labels)
	child.SetAnnotations(annotations)

	set := func(value any, path ...string) {
		err = errors.Join(err, unstructured.SetNestedField(child.Object, value, append([]string{"spec"}, path...)...))
	}
	set(int64(wanted.replicas), "replicas")
	set(wanted.version, "template", "spec", "version")
	set(selecting(parent.Spec.Selector, name), "selector")
	set(name, "template", "metadata", "labels", labelDeploymentName)
	if wanted.template != "" {
		set(wanted.template, "template", "spec", "infrastructureRef", "name")
	}
	if err != nil {
		return provider.Refuse("copying the MachineDeployment %s: %v", parent.Name, err)
	}
	if _, err = pools.Create(ctx, child, metav1.CreateOptions{DryRun: dryRun, FieldValidation: metav1.FieldValidationStrict}); apierrors.IsAlreadyExists(err) {
		return provider.Refuse("the new pool's name, %s, is taken by another MachineDeployment; remove or rename that", name)
	}
	return err
}

// CopyName implements provider.Member.
func (p *pool) CopyName(generation int) string {
	return poolName(p.family(), p.version()+provider.GenerationSuffix(generation))
}

// poolName is valid both as a name and as a label's value.
func poolName(family, version string) string {
	name := family + "-" + strings.NewReplacer(".", "-", "+", "-").Replace(strings.ToLower(version))
	if len(name) <= validation.LabelValueMaxLength && !strings.HasSuffix(name, "-") {
		return name
	}
	return fmt.Sprintf("%s-%08x", strings.TrimRight(name[:min(len(name), validation.LabelValueMaxLength-9)], "-."), crc32.ChecksumIEEE([]byte(name)))
}

// largest is the size of a family's next pool: an autoscaler may have emptied that of an earlier hop.
func largest(family []*pool) (replicas int32) {
	for _, p := range family {
		replicas = max(replicas, p.Spec.Replicas)
	}
	return replicas
}

// selecting returns a selector, untyped, with whatever it says of a pool's name changed to another pool's.
func selecting(selector metav1.LabelSelector, name string) any {
	selector.MatchLabels = labels.Merge(selector.MatchLabels, labels.Set{labelDeploymentName: name})
	selector.MatchExpressions = slices.DeleteFunc(slices.Clone(selector.MatchExpressions), func(r metav1.LabelSelectorRequirement) bool {
		return r.Key == labelDeploymentName
	})
	untyped, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(&selector) // Strings always can be.
	return untyped
}

// gitOpsMarks are the labels, or their domains, by which a GitOps tool would take a copy for its own, and prune it.
var gitOpsMarks = []string{
	"app.kubernetes.io/instance", "app.kubernetes.io/managed-by", "applyset.kubernetes.io", "argoproj.io", "fluxcd.io", "helm.sh",
	"kapp.k14s.io", "configmanagement.gke.io", "configsync.gke.io", "objectset.rio.cattle.io",
}

func inheritedLabels(all map[string]string) map[string]string {
	return keeping(all, func(key, domain string) bool {
		return key != labelDeploymentName && !slices.ContainsFunc(gitOpsMarks, func(mark string) bool { return key == mark || strings.HasSuffix(domain, mark) })
	})
}

// inheritedAnnotations are those that Cluster API, its autoscaler and kuo read. Others are the state of some tool.
func inheritedAnnotations(all map[string]string) map[string]string {
	return keeping(all, func(_, domain string) bool {
		return domain == crd.Group || strings.HasSuffix(domain, "cluster.x-k8s.io") || domain == "capacity.cluster-autoscaler.kubernetes.io"
	})
}

func keeping(all map[string]string, keep func(key, domain string) bool) map[string]string {
	kept := map[string]string{}
	for key, value := range all {
		if domain, _, _ := strings.Cut(key, "/"); keep(key, domain) {
			kept[key] = value
		}
	}
	return kept
}
