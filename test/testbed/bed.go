// Package testbed is what the open backend is tested on: one private API server,
// as both the management and the workload cluster, with the real scheduler and
// workload controllers, and small stand-ins for the kubelet, Cluster API and TiDB
// Operator v1. No container runs; a stand-in for PD knows which servers would be
// serving. SelfManaged is the same without Cluster API, and EKS is that under a fake EKS.
package testbed

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/kuo/kuo/test/localkube"
)

const (
	tick = 100 * time.Millisecond
	// moment is how long a pod takes to start, to hand over, or to stop.
	moment = 150 * time.Millisecond
)

// Bed is a running test bed.
type Bed struct {
	*localkube.Cluster
	recorder
	// Core and Dynamic are an administrator's clients.
	Core    typedcorev1.CoreV1Interface
	Dynamic dynamic.Interface

	databases *databases
	operator  *localkube.Process // the real TiDB Operator

	real     Real
	cancel   context.CancelFunc
	running  sync.WaitGroup
	standIns []func(context.Context) error
	// stops end the other projects' processes, and the servers that they talk to.
	stops []func()
	// zones are where volumes are made, in turn. With none, a volume fits any node.
	zones []string
	// diskNodes, if there are any, get the volumes in turn, as local disks.
	diskNodes []string
	// moreControllers are run by the controller manager, besides those that every test bed needs.
	moreControllers []string

	turn      sync.Mutex // held for each round of the stand-ins, and guards what follows
	frozen    bool
	since     map[string]time.Time
	lastErr   error
	addresses int // how many pods have been given one
	// rest is how many rounds Cluster API sits out; reading its objects is most of the bed's work.
	rest int
}

// Real says which projects' own controllers, CRDs and webhooks run in place of the stand-ins.
type Real struct{ TiDBOperator, ClusterAPI bool }

// Start returns a test bed with no data plane. It outlives ctx: call Stop.
func Start(ctx context.Context) (*Bed, error) { return StartReal(ctx, Real{}) }

// StartReal is Start, with some real controllers.
func StartReal(ctx context.Context, which Real) (*Bed, error) {
	b := &Bed{real: which}
	if err := b.start(ctx, "", b.startClusterAPI, b.startTiDBOperator); err != nil {
		return nil, err
	}
	return b, nil
}

func (b *Bed) start(ctx context.Context, version string, projects ...func(context.Context) error) (err error) {
	if b.Cluster, err = localkube.StartAt(ctx, version); err != nil {
		return err
	}
	life, cancel := context.WithCancel(context.WithoutCancel(ctx))
	b.cancel, b.since, b.standIns = cancel, map[string]time.Time{}, append(b.standIns, b.kubelet)
	b.databases = newDatabases(b.harm)
	b.podGoes = b.databases.end
	if err := b.prepare(ctx, projects); err != nil {
		return errors.Join(err, b.Stop())
	}
	b.running.Go(func() { wait.UntilWithContext(life, b.round, tick) })
	return nil
}

func (b *Bed) prepare(ctx context.Context, projects []func(context.Context) error) (err error) {
	if b.Core, err = typedcorev1.NewForConfig(b.Config()); err != nil {
		return err
	}
	if b.Dynamic, err = dynamic.NewForConfig(b.Config()); err != nil {
		return err
	}
	stop, err := b.ServePods(b.databases)
	if err != nil {
		return err
	}
	b.stops = append(b.stops, stop)
	for _, start := range projects {
		if err := start(ctx); err != nil {
			return err
		}
	}
	if err := b.record(ctx, b.Core); err != nil {
		return err
	}
	err = b.StartControllers(ctx, append(b.moreControllers, "statefulset", "deployment", "replicaset", "disruption",
		"serviceaccount", "garbagecollector", "persistentvolume-binder", "pvc-protection", "endpoint", "endpointslice")...)
	if err != nil {
		return err
	}
	return b.addOperatorPod(ctx, "controller-manager", "v1.6.6")
}

// installCRDs adds minimal ones of our own.
func (b *Bed) installCRDs(ctx context.Context, kinds ...resource) error {
	if err := b.apply(ctx, "crds", kinds); err != nil {
		return err
	}
	return b.awaitCRDs(ctx, kinds...)
}

func (b *Bed) awaitCRDs(ctx context.Context, kinds ...resource) error {
	for _, r := range kinds {
		if err := b.Await(ctx, func() error { _, err := b.count(ctx, r, "", ""); return err }); err != nil {
			return fmt.Errorf("waiting for the CRD of %s: %w", r.Kind, err)
		}
	}
	return nil
}

// Stop ends the test bed's processes and removes its files.
func (b *Bed) Stop() error {
	b.cancel()
	b.running.Wait()
	b.stopRecording()
	for _, stop := range b.stops {
		stop()
	}
	return b.Cluster.Stop()
}

// Freeze stops the stand-ins until Thaw: no machine comes or goes, and no pod
// starts or stops. That holds an upgrade in mid-step.
func (b *Bed) Freeze() { b.setFrozen(true) }

// Thaw undoes Freeze.
func (b *Bed) Thaw() { b.setFrozen(false) }

func (b *Bed) setFrozen(frozen bool) {
	b.turn.Lock()
	defer b.turn.Unlock()
	b.frozen = frozen
}

func (b *Bed) round(ctx context.Context) {
	b.turn.Lock()
	defer b.turn.Unlock()
	if b.frozen {
		return
	}
	b.databases.advance(time.Now())
	for _, standIn := range b.standIns {
		err := standIn(ctx)
		if apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) {
			b.harm("the API server refused a stand-in's write: %v", err)
		}
		if err != nil {
			b.lastErr = err // Others are lost races, which the next round mends.
		}
	}
}

// aMomentAfter reports whether a moment has passed since it was first asked about an event.
func (b *Bed) aMomentAfter(event string) bool {
	if _, seen := b.since[event]; !seen {
		b.since[event] = time.Now()
	}
	return time.Since(b.since[event]) >= moment
}

// Await polls until check returns nil.
func (b *Bed) Await(ctx context.Context, check func() error) error {
	var last error
	err := wait.PollUntilContextTimeout(ctx, tick, 2*time.Minute, true, func(context.Context) (bool, error) {
		last = check()
		return last == nil, errors.Join(b.ControllersAlive(), b.Damage())
	})
	if err == nil {
		return nil
	}
	b.turn.Lock()
	defer b.turn.Unlock()
	return errors.Join(err, last, b.lastErr)
}
