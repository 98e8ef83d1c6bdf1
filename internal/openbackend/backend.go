// Package openbackend serves the backend contract on Cluster API and TiDB
// Operator. A call only checks and records what is wanted, on the objects
// concerned; a level-triggered loop carries it out, so a restart loses nothing.
package openbackend

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/dynamic"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/util/retry"
	"k8s.io/utils/clock"

	"github.com/kuo/kuo/csng"
	"github.com/kuo/kuo/dpmgr"
	"github.com/kuo/kuo/internal/contract"
	"github.com/kuo/kuo/internal/openbackend/capi"
	"github.com/kuo/kuo/internal/openbackend/tidb"
)

// Backend is a contract.Infrastructure and a contract.Components. It keeps no
// idempotency keys: each call states a goal, and stating it twice changes nothing.
type Backend struct {
	// Management reaches the cluster that Cluster API runs in.
	Management dynamic.Interface
	Patience   tidb.Patience
	UserAgent  string
}

// requestTimeout bounds each request to a workload cluster.
const requestTimeout = 20 * time.Second

func (b *Backend) infra(ctx context.Context, id string) (*capi.Infra, error) {
	clusters, err := capi.Clusters(ctx, b.Management)
	if err != nil {
		return nil, err
	}
	cluster, err := capi.Find(clusters, id)
	if err != nil {
		return nil, err
	}
	return cluster.Read(ctx)
}

func (b *Backend) workload(ctx context.Context, cluster *capi.Cluster) (*tidb.Workload, error) {
	config, err := cluster.Workload(ctx)
	if err != nil {
		return nil, err
	}
	// client-go shares connections between clients with the same credentials.
	config.QPS, config.Timeout, config.UserAgent = -1, requestTimeout, b.UserAgent
	w := &tidb.Workload{Patience: b.Patience, Clock: clock.RealClock{}}
	if w.Core, err = typedcorev1.NewForConfig(config); err != nil {
		return nil, err
	}
	w.Dynamic, err = dynamic.NewForConfig(config)
	return w, err
}

func (b *Backend) view(ctx context.Context, infra *capi.Infra) (*tidb.View, error) {
	workload, err := b.workload(ctx, infra.Cluster)
	if err != nil {
		return nil, err
	}
	return workload.Read(ctx, infra.WorkerNodes())
}

// afresh reads a data plane for a call, and repeats both if the call loses a
// race with another controller.
func (b *Backend) afresh(ctx context.Context, id string, call func(*capi.Infra) error) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		infra, err := b.infra(ctx, id)
		if err != nil {
			return err
		}
		return call(infra)
	})
}

// GetK8sInformation implements contract.Infrastructure.
func (b *Backend) GetK8sInformation(ctx context.Context, id string) (*dpmgr.K8sInformation, error) {
	infra, err := b.infra(ctx, id)
	if err != nil {
		return nil, err
	}
	return infra.Report(), nil
}

// UpgradeDataPlane implements contract.Infrastructure.
func (b *Backend) UpgradeDataPlane(ctx context.Context, id, version, _ string) error {
	to, err := contract.ParseVersion("k8sVersion", version)
	if err != nil {
		return err
	}
	return b.afresh(ctx, id, func(infra *capi.Infra) error {
		return infra.AcceptUpgrade(ctx, to)
	})
}

// DeleteNodePool implements contract.Infrastructure. Unlike the other calls it
// acts at once: a recorded wish to delete would outlive the check that allowed it.
func (b *Backend) DeleteNodePool(ctx context.Context, id, version, _ string) error {
	old, err := contract.ParseVersion("k8s_version", version)
	if err != nil {
		return err
	}
	return b.afresh(ctx, id, func(infra *capi.Infra) error {
		return infra.DeleteWorkers(ctx, old, func(nodes sets.Set[string]) error {
			workload, err := b.workload(ctx, infra.Cluster)
			if err != nil {
				return err
			}
			return workload.Vacant(ctx, nodes)
		})
	})
}

// ListResourcePools implements contract.Components.
func (b *Backend) ListResourcePools(ctx context.Context, id string) ([]csng.ResourcePool, error) {
	infra, err := b.infra(ctx, id)
	if err != nil {
		return nil, err
	}
	view, err := b.view(ctx, infra)
	if err != nil {
		return nil, err
	}
	return view.Report(), nil
}

// UpgradeComponents implements contract.Components.
func (b *Backend) UpgradeComponents(ctx context.Context, id string, req csng.UpgradeRequest, _ string) error {
	to, err := contract.ParseVersion("nodeVersion", req.NodeVersion)
	if err != nil {
		return err
	}
	return b.afresh(ctx, id, func(infra *capi.Infra) error {
		view, err := b.view(ctx, infra)
		if err != nil {
			return err
		}
		return view.AcceptMove(ctx, req, infra.HasWorkers(to))
	})
}
