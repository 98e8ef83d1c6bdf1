// Command demo is `make demo`: it starts a private API server, the simulator
// and the operator, applies the example, and follows it to its end.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/internal/localkube"
)

// Paths from the repository's root, where make runs.
const (
	binary  = "bin/kuo"
	example = "manifests/examples/upgrade.yaml"
)

var errDamage = errors.New("the simulator reports a fault")

func main() {
	keep := flag.Bool("keep", false, "stay up after the upgrade, until interrupted")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	err := run(ctx, *keep)
	if err != nil && ctx.Err() != nil && !errors.Is(err, errDamage) {
		err = errors.New("interrupted")
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, keep bool) (err error) {
	fmt.Println("Starting a private etcd and kube-apiserver")
	cluster, err := localkube.Start(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, cluster.Stop()) }()
	if err := cluster.InstallCRD(ctx, crd.Definition()); err != nil {
		return err
	}

	fmt.Println("Starting the simulator and the operator")
	simulator, backends, err := startKuo(ctx, cluster, "/v1/dataplanes/demo/k8s", "simulate", "--data-plane=demo=1.32", "--pace=400ms", "--listen")
	if err != nil {
		return err
	}
	// The simulator exits with an error if nodes in use were deleted.
	defer func() {
		if stopErr := simulator.Stop(10 * time.Second); stopErr != nil && err == nil {
			err = fmt.Errorf("%w: %w\n%s", errDamage, stopErr, simulator.Log())
		}
	}()
	operator, metrics, err := startKuo(ctx, cluster, "/readyz", "run", "--kubeconfig", cluster.Kubeconfig(), "--poll-interval=250ms",
		"--dpmgr-url", backends+"/dpmgr", "--csng-url", backends+"/csng", "--ticdc-url", backends+"/ticdc", "--metrics-address")
	if err != nil {
		return err
	}
	defer operator.Kill()

	fmt.Printf("\n$ kubectl apply -f %s\n", example)
	name, err := cluster.Kubectl(ctx, nil, "apply", "--filename", example, "--output=jsonpath={.metadata.name}")
	if err != nil {
		return err
	}
	fmt.Printf("$ kuo watch %s\n\n", name)
	if err := watch(ctx, cluster, name, simulator, operator); err != nil {
		return err
	}
	table, err := cluster.Kubectl(ctx, nil, "get", "kuo")
	if err != nil {
		return err
	}
	fmt.Printf("\n$ kubectl get kuo\n%s\n", table)

	if keep {
		fmt.Printf(keepHelp, cluster.Kubeconfig(), filepath.Dir(cluster.KubectlPath()), binary, name, backends, metrics, cluster.Dir)
		<-ctx.Done()
	}
	return nil
}

const keepHelp = `
Everything stays up until Ctrl-C. In another terminal:

  export KUBECONFIG='%s' PATH="$PATH:%s"
  %s status %s

Simulator:  %s
Metrics:    %s/metrics
Logs:       %s/*.log
`

// watch runs kuo watch on the user's terminal, until it ends or never could.
func watch(ctx context.Context, cluster *localkube.Cluster, name string, simulator, operator *localkube.Process) error {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, binary, "watch", name)
	cmd.Env = append(os.Environ(), "KUBECONFIG="+cluster.Kubeconfig())
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	ended := make(chan error, 1)
	go func() { ended <- cmd.Run() }()
	var err error
	select {
	case err = <-ended:
		if err != nil {
			return fmt.Errorf("kuo watch: %w", cmp.Or(ctx.Err(), err))
		}
		return nil
	case <-simulator.Done():
		err = fmt.Errorf("the simulator ended early:\n%s", simulator.Log())
	case <-operator.Done():
		err = fmt.Errorf("the operator ended early:\n%s", operator.Log())
	}
	cancel()
	<-ended
	return err
}

// startKuo runs a kuo command whose last argument is the flag for its address,
// and returns its URL once readyPath answers.
func startKuo(ctx context.Context, cluster *localkube.Cluster, readyPath string, args ...string) (*localkube.Process, string, error) {
	address, err := localkube.FreeAddress()
	if err != nil {
		return nil, "", err
	}
	cmd := exec.Command(binary, append(args, address)...)
	// The user's KUO_ settings, a real token among them, are not for the demo.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "KUO_") })
	process, err := localkube.StartProcess(cmd, filepath.Join(cluster.Dir, "kuo-"+args[0]+".log"))
	if err != nil {
		return nil, "", err
	}
	url := "http://" + address
	if err := process.AwaitURL(ctx, http.DefaultClient, url+readyPath); err != nil {
		process.Kill()
		return nil, "", err
	}
	return process, url, nil
}
