package localkube

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
)

// StartControllers adds kube-scheduler, and a kube-controller-manager that runs
// the named controllers only. Neither listens on a port; Stop ends both.
func (c *Cluster) StartControllers(ctx context.Context, controllers ...string) error {
	c.controllerNames = controllers
	for program, flags := range map[string][]string{
		// The scheduler can retry a pod before its cache shows that the pod's claim is bound, and then gets
		// no further event (kubernetes/kubernetes#93552). By default the pod waits five minutes, longer than
		// any test does. With this flag the scheduler's next sweep, one every 30 seconds, retries the pod.
		"kube-scheduler":          {"--pod-max-in-unschedulable-pods-duration=1s"},
		"kube-controller-manager": {"--controllers=" + strings.Join(controllers, ","), "--root-ca-file=" + c.path("serving.crt")},
	} {
		path, err := c.findServer(ctx, program)
		if err != nil {
			return fmt.Errorf("cannot find %s; put it beside %s, or install micromamba: %w", program, c.tools.APIServer, err)
		}
		flags = append(flags, "--kubeconfig="+c.Kubeconfig(), "--leader-elect=false", "--secure-port=0", "--kube-api-qps=200")
		process, err := StartProcess(c.command(path, flags...), c.path(program+".log"))
		if err != nil {
			return fmt.Errorf("starting %s: %w", program, err)
		}
		c.controllers = append(c.controllers, process)
	}
	return nil
}

// ControllersAlive returns an error, with the end of its log, if one of them has ended.
func (c *Cluster) ControllersAlive() error {
	for _, p := range c.controllers {
		if err := p.Alive(); err != nil {
			return err
		}
	}
	return nil
}

// findServer prefers the API server's own folder, though envtest's has no more.
func (c *Cluster) findServer(ctx context.Context, program string) (string, error) {
	if path, err := exec.LookPath(filepath.Join(filepath.Dir(c.tools.APIServer), program)); err == nil {
		return path, nil
	}
	root, err := repository(ctx)
	if err != nil {
		return "", err
	}
	tools, err := install(ctx, filepath.Join(root, ".tools"))
	if err != nil {
		return "", err
	}
	return exec.LookPath(filepath.Join(filepath.Dir(tools.APIServer), program))
}
