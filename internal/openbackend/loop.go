package openbackend

import (
	"context"
	"errors"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/klog/v2"

	"github.com/kuo/kuo/internal/openbackend/capi"
	"github.com/kuo/kuo/internal/openbackend/tidb"
)

// Run carries out what the calls have recorded, looking at every cluster at the
// given interval, until ctx ends. One that is slow to answer delays no other.
func (b *Backend) Run(ctx context.Context, interval time.Duration) {
	var running sync.WaitGroup
	defer running.Wait()
	var busy sync.Map // the clusters still in their last round
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		clusters, err := capi.Clusters(ctx, b.Management)
		report(ctx, err)
		for _, cluster := range clusters {
			if _, err := capi.Find(clusters, cluster.ID()); err != nil {
				continue // Its ID is not its own, and every call says so.
			}
			if _, still := busy.LoadOrStore(cluster.UID, true); !still {
				running.Go(func() {
					defer busy.Delete(cluster.UID)
					ctx := klog.NewContext(ctx, klog.FromContext(ctx).WithValues("dataPlane", cluster.ID()))
					report(ctx, b.round(ctx, cluster))
				})
			}
		}
	}, interval)
}

// maxRound keeps a pod from being moved on a health check that has gone stale.
const maxRound = time.Minute

func (b *Backend) round(ctx context.Context, cluster *capi.Cluster) error {
	ctx, cancel := context.WithTimeout(ctx, maxRound)
	defer cancel()
	var moving bool
	workload, moveErr := b.workload(ctx, cluster)
	if moveErr == nil {
		moving, moveErr = workload.Moving(ctx)
	}
	if !moving && !cluster.Upgrading() {
		return moveErr
	}
	infra, err := cluster.Read(ctx)
	if err != nil {
		return err
	}
	var upgradeErr error
	if cluster.Upgrading() {
		upgradeErr = infra.Upgrade(ctx)
	}
	if moving {
		var view *tidb.View
		if view, moveErr = workload.Read(ctx, infra.WorkerNodes()); moveErr == nil {
			moveErr = view.Move(ctx)
		}
	}
	return errors.Join(upgradeErr, moveErr)
}

// report logs an error, unless it is a stop or a lost race: the next round mends those.
func report(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil && !apierrors.IsConflict(err) {
		klog.FromContext(ctx).Error(err, "Could not go on; will try again")
	}
}
