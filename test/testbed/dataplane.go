package testbed

import (
	"context"
	"errors"
	"fmt"
	"os"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuo/kuo/internal/builtin/object"
)

// DataPlane is a Cluster with a control plane, the admin pool "admin" and the
// worker pools "compute" and "storage", and in it the TidbCluster "basic".
type DataPlane struct {
	// ID also names the Cluster, and the namespace of it all.
	ID string
	// Version is a full one, such as v1.33.5.
	Version string
	// Upgrades are the versions that it has machine templates for.
	Upgrades []string
	// Replicas counts the pods of pd, tikv, tidb, tiflash and ticdc. With none
	// there is no TidbCluster. The backend sees the pods of every namespace, so
	// only one data plane at a time should have any.
	Replicas map[string]int
	// ClusterClass has a class make the control plane and the pools. Only the real Cluster API can.
	ClusterClass bool
}

// NewDataPlane returns a data plane with every component that the bed knows.
func NewDataPlane(id, version string, upgrades ...string) DataPlane {
	return DataPlane{ID: id, Version: version, Upgrades: upgrades, Replicas: map[string]int{"pd": 3, "tikv": 3, "tidb": 2, "tiflash": 2, "ticdc": 2}}
}

// A layout is what the templates make a data plane from.
type layout struct {
	DataPlane
	Kubeconfig string
	Pools      []pool
	// EtcdCertificate and EtcdKey are for the real Cluster API.
	EtcdCertificate, EtcdKey string
}

type pool struct {
	Name, Kind string
	Replicas   int
}

// Versions returns all that it has machine templates for.
func (l layout) Versions() []string { return append([]string{l.Version}, l.Upgrades...) }

// Add creates a data plane, lets the backend's ServiceAccount into its
// namespace, and waits until all of it is healthy.
func (b *Bed) Add(ctx context.Context, plane DataPlane) error {
	kubeconfig, err := os.ReadFile(b.Kubeconfig())
	if err != nil {
		return err
	}
	data := layout{DataPlane: plane, Kubeconfig: string(kubeconfig), Pools: []pool{{"admin", "admin", 1}, {"compute", "worker", 1}, {"storage", "worker", 2}}}
	if err := b.apply(ctx, "access", data); err != nil {
		return err
	}
	if b.real.ClusterAPI {
		err = b.addRealCluster(ctx, data)
	} else {
		err = b.apply(ctx, "dataPlane", data)
	}
	if err != nil {
		return err
	}
	if err := b.Await(ctx, func() error { return b.machinesReady(ctx, plane.ID) }); err != nil {
		return err
	}
	b.watch(plane.ID)
	if len(plane.Replicas) == 0 {
		return nil
	}
	if err := b.apply(ctx, "tidbCluster", plane); err != nil {
		return err
	}
	return b.awaitDatabase(ctx, plane.ID)
}

// awaitDatabase waits until the TidbCluster "basic" is healthy.
func (b *Bed) awaitDatabase(ctx context.Context, namespace string) error {
	defer b.healthy(namespace)
	return b.Await(ctx, func() error {
		tc, err := object.Get[struct {
			Status struct{ Conditions []metav1.Condition }
		}](ctx, b.client(tidbClusters, namespace), "basic")
		if err == nil && (len(tc.Status.Conditions) == 0 || tc.Status.Conditions[0].Status != metav1.ConditionTrue) {
			return errors.New("the TidbCluster is not ready")
		}
		return err
	})
}

func (b *Bed) machinesReady(ctx context.Context, namespace string) error {
	for _, r := range []resource{controlPlanes, machineDeployments} {
		owners, err := object.List[struct {
			Spec   struct{ Replicas int }
			Status struct{ ReadyReplicas int }
		}](ctx, b.client(r, namespace), "")
		if err != nil {
			return err
		}
		if len(owners) == 0 {
			return fmt.Errorf("there is no %s", r.Kind)
		}
		for _, o := range owners {
			if o.Status.ReadyReplicas != o.Spec.Replicas {
				return fmt.Errorf("a %s is not ready", r.Kind)
			}
		}
	}
	return nil
}
