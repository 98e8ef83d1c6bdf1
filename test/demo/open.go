package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/test/localkube"
	"github.com/kuo/kuo/test/testbed"
)

const openTarget = "v1.34.1"

// runOpen is `make demo-open`: an upgrade through the open backend, on the test bed.
func runOpen(ctx context.Context, keep bool) (err error) {
	fmt.Println("Starting a private etcd, kube-apiserver, kube-controller-manager and kube-scheduler,")
	fmt.Println("with stand-ins for the kubelet, Cluster API and TiDB Operator")
	bed, err := testbed.Start(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, bed.Stop()) }()
	access, err := bed.Install(ctx, "manifests")
	if err != nil {
		return err
	}
	plane := testbed.NewDataPlane("demo", "v1.33.5", openTarget)
	if err := bed.Add(ctx, plane); err != nil {
		return err
	}
	showPods := func() error {
		return show(ctx, bed.Cluster, "get", "pods", "-n", plane.ID, "-o", "custom-columns=POD:.metadata.name,NODE:.spec.nodeName")
	}
	if err := showPods(); err != nil {
		return err
	}

	fmt.Println("\nStarting the open backend and the operator")
	address, err := localkube.FreeAddress()
	if err != nil {
		return err
	}
	startBackend := func() (*localkube.Process, error) {
		return startKuoAt(ctx, bed.Cluster, address, "/healthz", "backend", "--kubeconfig", access.BackendKubeconfig, "--interval=200ms", "--settle=0", "--pd-leader-wait=0", "--listen")
	}
	backend, err := startBackend()
	if err != nil {
		return err
	}
	crashed := crashOnce(ctx, bed, plane.ID, backend, startBackend)
	defer crashed.stop()
	url := "http://" + address
	backends := []string{"--dpmgr-url", url, "--csng-url", url, "--ticdc-url", url, "--backend-token-file", access.OperatorToken}
	operator, _, err := startKuo(ctx, bed.Cluster, "/readyz",
		slices.Concat([]string{"run", "--kubeconfig", access.OperatorKubeconfig, "--poll-interval=250ms"}, backends, []string{"--metrics-address"})...)
	if err != nil {
		return err
	}
	defer operator.Kill()

	fmt.Printf("\n$ kuo plan --data-plane=%s --to=%s | kubectl apply -f -\n", plane.ID, openTarget)
	plan := kuo(append([]string{"plan", "--data-plane", plane.ID, "--to", openTarget}, backends...)...)
	plan.Stderr = os.Stderr
	planned, err := plan.Output()
	if err != nil {
		return fmt.Errorf("kuo plan: %w", err)
	}
	name, err := bed.Kubectl(ctx, planned, "apply", "--filename=-", "--output=jsonpath={.metadata.name}")
	if err != nil {
		return err
	}
	approving, stopApproving := context.WithCancel(ctx)
	approved := make(chan error, 1)
	go func() { approved <- approveCleanup(approving, bed.Cluster, name) }()
	errWatch := watch(ctx, bed.Cluster, name, crashed, operator)
	stopApproving()
	if err := errors.Join(errWatch, <-approved, showPods(), bed.Upgraded(ctx, plane, openTarget)); err != nil {
		return err
	}
	if !crashed.restarted.Load() {
		return errors.New("the backend was never killed")
	}
	fmt.Printf(`
Each of the %d pods moved once, and is on a new node; the old nodes are gone.
No two pods of one component were ever down together, though the backend was
killed with SIGKILL while the first TiKV pod moved.
`, len(bed.Departures(plane.ID)))
	if keep {
		fmt.Printf("\nEverything stays up until Ctrl-C. In another terminal:\n\n  export KUBECONFIG='%s'\n\nLogs: %s/*.log\n", bed.Kubeconfig(), bed.Dir)
		<-ctx.Done()
	}
	return nil
}

// approveCleanup does what the user would do in another terminal, once the cleanup asks for it.
func approveCleanup(ctx context.Context, cluster *localkube.Cluster, name string) error {
	const asks = `--for=jsonpath={.status.conditions[?(@.type=="` + crd.ConditionProgressing + `")].reason}=` + crd.ReasonAwaitingApproval
	if _, err := cluster.Kubectl(ctx, nil, "wait", "kuo/"+name, asks, "--timeout=5m"); err != nil {
		return fmt.Errorf("the cleanup never asked for an approval: %w", err)
	}
	fmt.Printf("\n$ kuo approve %s     # in another terminal\n", name)
	cmd := kuo("approve", name)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(cmd.Env, "KUBECONFIG="+cluster.Kubeconfig()), os.Stdout, os.Stderr
	return cmd.Run()
}

// A crasher is a backend that is killed, and started again, once.
type crasher struct {
	restarted atomic.Bool
	cancel    context.CancelFunc
	done      chan struct{}
	log       string // set before done is closed
}

func (c *crasher) Done() <-chan struct{} { return c.done }
func (c *crasher) Log() string           { return c.log }

func (c *crasher) stop() {
	c.cancel()
	<-c.done
}

// crashOnce takes charge of a backend, and kills it when the first TiKV pod goes.
func crashOnce(ctx context.Context, bed *testbed.Bed, id string, backend *localkube.Process, restart func() (*localkube.Process, error)) *crasher {
	ctx, cancel := context.WithCancel(ctx)
	c := &crasher{cancel: cancel, done: make(chan struct{})}
	go func() {
		defer close(c.done)
		for ended := false; !ended; {
			select {
			case <-ctx.Done():
				ended = true
			case <-backend.Done():
				ended = true
			case <-time.After(20 * time.Millisecond):
				if c.restarted.Load() || !slices.ContainsFunc(bed.Departures(id), func(d testbed.Departure) bool { return d.Component == "tikv" }) {
					continue
				}
				backend.Kill()
				var err error
				if backend, err = restart(); err != nil {
					c.log = err.Error()
					return
				}
				c.restarted.Store(true)
			}
		}
		backend.Kill()
		c.log = backend.Log()
	}()
	return c
}
