package testbed

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/kuo/kuo/test/localkube"
)

// A Drain is one `kubectl drain` for each of some nodes, all running at once.
type Drain struct {
	processes []*localkube.Process
	done      chan struct{}
	errs      []error // by node; complete when done is closed
}

// StartDrain cordons the nodes and begins to drain them all. The drains end with ctx.
func (b *Bed) StartDrain(ctx context.Context, nodes ...string) (*Drain, error) {
	return b.startDrain(ctx, nodes, func(string) error { return nil })
}

// StartReboots is StartDrain, but uncordons each node once it is drained, as kured does after the reboot.
func (b *Bed) StartReboots(ctx context.Context, nodes ...string) (*Drain, error) {
	return b.startDrain(ctx, nodes, func(node string) error {
		_, err := b.Kubectl(ctx, nil, "uncordon", node)
		return err
	})
}

func (b *Bed) startDrain(ctx context.Context, nodes []string, afterwards func(node string) error) (*Drain, error) {
	// Otherwise a pod of the first node could move to the last, and be evicted twice.
	if _, err := b.Kubectl(ctx, nil, append([]string{"cordon"}, nodes...)...); err != nil {
		return nil, err
	}
	logs, err := os.MkdirTemp(b.Dir, "drain-")
	if err != nil {
		return nil, err
	}
	d := &Drain{done: make(chan struct{}), errs: make([]error, len(nodes))}
	var running sync.WaitGroup
	for i, node := range nodes {
		cmd := exec.CommandContext(ctx, b.KubectlPath(), "drain", node, "--ignore-daemonsets", "--delete-emptydir-data")
		cmd.Env = []string{"HOME=" + b.Dir, "KUBECONFIG=" + b.Kubeconfig()}
		process, err := localkube.StartProcess(cmd, filepath.Join(logs, node+".log"))
		if err != nil {
			return nil, err
		}
		d.processes = append(d.processes, process)
		running.Go(func() {
			if err := process.Wait(); err != nil {
				d.errs[i] = fmt.Errorf("kubectl drain %s: %w\n%s", node, err, process.Log())
			} else {
				d.errs[i] = afterwards(node)
			}
		})
	}
	go func() {
		running.Wait()
		close(d.done)
	}()
	return d, nil
}

// Ended reports whether every kubectl has ended.
func (d *Drain) Ended() bool {
	select {
	case <-d.done:
		return true
	default:
		return false
	}
}

// Wait returns when every kubectl has ended, with the errors of those that failed.
func (d *Drain) Wait() error {
	<-d.done
	return errors.Join(d.errs...)
}

// Output returns all that kubectl has printed so far, node by node.
func (d *Drain) Output() string {
	var out strings.Builder
	for _, process := range d.processes {
		out.WriteString(process.Log())
	}
	return out.String()
}
