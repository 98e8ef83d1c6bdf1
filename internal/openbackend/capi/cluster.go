// Package capi is the infrastructure half of the open backend: a Cluster API
// cluster's control plane and MachineDeployments, read and changed through the
// dynamic client.
package capi

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/internal/contract"
	"github.com/kuo/kuo/internal/openbackend/object"
)

// What users put on their objects.
const (
	labelDataPlane      = crd.Group + "/data-plane"
	labelPoolKind       = crd.Group + "/pool-kind"
	annotationTemplates = crd.Group + "/machine-templates"
)

// What the backend keeps on them.
const (
	annotationTarget = crd.Group + "/target-version"
	annotationError  = crd.Group + "/upgrade-error"
	annotationFamily = crd.Group + "/pool-family"
)

const (
	apiVersion          = "v1beta2"
	labelClusterName    = "cluster.x-k8s.io/cluster-name"
	labelDeploymentName = "cluster.x-k8s.io/deployment-name"
	annotationPaused    = "cluster.x-k8s.io/paused"
)

func core(resource string) schema.GroupVersionResource {
	return schema.GroupVersionResource{Group: "cluster.x-k8s.io", Version: apiVersion, Resource: resource}
}

// Cluster is a Cluster API Cluster that has opted in.
type Cluster struct {
	metav1.ObjectMeta `json:"metadata"`

	Spec struct {
		Paused            bool
		Topology          json.RawMessage
		ControlPlaneRef   reference
		InfrastructureRef reference
	}

	client dynamic.Interface
}

type reference struct{ APIGroup, Kind, Name string }

// ID returns the cluster's data plane ID.
func (c *Cluster) ID() string { return c.Labels[labelDataPlane] }

// Clusters returns those that have opted in. Nothing else is ever touched.
func Clusters(ctx context.Context, client dynamic.Interface) ([]*Cluster, error) {
	clusters, err := object.List[Cluster](ctx, client.Resource(core("clusters")), labelDataPlane)
	if err != nil {
		return nil, fmt.Errorf("listing Cluster API's %s Clusters: %w", apiVersion, err)
	}
	for _, c := range clusters {
		c.client = client
	}
	return clusters, nil
}

// Find returns the one cluster with a data plane ID.
func Find(clusters []*Cluster, id string) (*Cluster, error) {
	var found *Cluster
	for _, c := range clusters {
		if c.ID() != id || id == "" {
			continue
		}
		if found != nil {
			return nil, contract.Refuse("the Clusters %s/%s and %s/%s both have the label %s=%s; give each an ID of its own",
				found.Namespace, found.Name, c.Namespace, c.Name, labelDataPlane, id)
		}
		found = c
	}
	if found == nil {
		return nil, contract.Errorf(http.StatusNotFound, "no Cluster has the label %s with the value %.100q", labelDataPlane, id)
	}
	return found, nil
}

func (c *Cluster) resource(r schema.GroupVersionResource) dynamic.ResourceInterface {
	return c.client.Resource(r).Namespace(c.Namespace)
}

// controlPlanes relies on Cluster API's rule that a resource is its kind's plural.
func (c *Cluster) controlPlanes() dynamic.ResourceInterface {
	ref := c.Spec.ControlPlaneRef
	return c.resource(schema.GroupVersionResource{Group: ref.APIGroup, Version: apiVersion, Resource: strings.ToLower(ref.Kind) + "s"})
}

// Infra is a cluster's infrastructure as it was read just now.
type Infra struct {
	*Cluster
	controlPlane *controlPlane
	pools        []*pool
	machines     []*machine
	machinePools []*metav1.PartialObjectMetadata
}

type machine struct {
	metav1.ObjectMeta `json:"metadata"`

	Status struct{ NodeRef struct{ Name string } }
}

// Read reads the cluster's infrastructure, all of it or not at all.
func (c *Cluster) Read(ctx context.Context) (*Infra, error) {
	if c.Spec.ControlPlaneRef.Name == "" {
		return nil, contract.Refuse("the Cluster %s has no spec.controlPlaneRef, so its control plane cannot be upgraded", c.Name)
	}
	in, own := &Infra{Cluster: c}, labelClusterName+"="+c.Name
	var errs [4]error
	in.controlPlane, errs[0] = object.Get[controlPlane](ctx, c.controlPlanes(), c.Spec.ControlPlaneRef.Name)
	in.machines, errs[1] = object.List[machine](ctx, c.resource(core("machines")), own)
	pools, err := object.List[pool](ctx, c.resource(core("machinedeployments")), "")
	errs[2] = err
	if in.machinePools, err = object.List[metav1.PartialObjectMetadata](ctx, c.resource(core("machinepools")), own); !apierrors.IsNotFound(err) {
		errs[3] = err // Their CRD is optional.
	}
	for _, p := range pools {
		// The spec is what binds a pool to a cluster; the label only follows it.
		if p.Spec.ClusterName == c.Name {
			in.pools = append(in.pools, p)
		}
	}
	if err := errors.Join(errs[:]...); err != nil {
		return nil, fmt.Errorf("reading the Cluster %s/%s: %w", c.Namespace, c.Name, c.explain(err))
	}
	return in, nil
}

// explain puts the remedy for a missing permission first, for clients cut messages short.
func (c *Cluster) explain(err error) error {
	if apierrors.IsForbidden(err) {
		return fmt.Errorf("the backend needs a RoleBinding in %s to the ClusterRole kuo-backend-clusters, and a role for any control plane but kubeadm's: %w", c.Namespace, err)
	}
	return err
}
