package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kuo/kuo/test/localkube"
)

// operator is a running `kuo run`.
type operator struct {
	*localkube.Process
	pid, workers int
	url          string
}

var working = regexp.MustCompile(`"Running operations".* workers=(\d+)`)

// startOperator returns once the operator has begun to work. Whatever the
// flags do not set is at its default.
func (l *lab) startOperator(ctx context.Context, flags ...string) (*operator, error) {
	o, err := l.launchOperator(flags...)
	if err != nil {
		return nil, err
	}
	return o, o.awaitWorking(ctx)
}

func (l *lab) launchOperator(flags ...string) (*operator, error) {
	backends := l.backends.server.URL
	return l.launchWith(append([]string{
		"--kubeconfig=" + l.cluster.Kubeconfig(),
		"--dpmgr-url=" + backends + "/dpmgr", "--csng-url=" + backends + "/csng", "--ticdc-url=" + backends + "/ticdc",
	}, flags...)...)
}

// launchWith leaves the choice of the cluster and the backends to the flags.
func (l *lab) launchWith(flags ...string) (*operator, error) {
	address, err := localkube.FreeAddress()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(l.kuo, slices.Concat([]string{"run", "--metrics-address=" + address}, flags, l.flags)...)
	cmd.Env = []string{} // None of the user's KUO_ or GO settings.
	process, err := localkube.StartProcess(cmd, filepath.Join(l.cluster.Dir, fmt.Sprintf("kuo-%d.log", len(l.operators))))
	if err != nil {
		return nil, err
	}
	o := &operator{Process: process, pid: cmd.Process.Pid, url: "http://" + address}
	l.operators = append(l.operators, o)
	return o, nil
}

func (o *operator) awaitWorking(ctx context.Context) error {
	return o.await(ctx, func() (done bool, err error) {
		match := working.FindStringSubmatch(o.Log())
		if match != nil {
			o.workers, err = strconv.Atoi(match[1])
		}
		return match != nil, err
	})
}

// loggedAt returns the time of the first line of the log that matches the pattern.
func (o *operator) loggedAt(pattern string) (time.Time, error) {
	match := regexp.MustCompile(`(?m)^I(\d{4} [\d:.]+) .*` + pattern).FindStringSubmatch(o.Log())
	if match == nil {
		return time.Time{}, fmt.Errorf("the operator has not logged %s", pattern)
	}
	return time.Parse("0102 15:04:05.000000", match[1])
}

// await waits for done, and fails if the operator ends first.
func (o *operator) await(ctx context.Context, done func() (bool, error)) error {
	return until(ctx, func() (bool, error) {
		if err := o.Alive(); err != nil {
			return false, err
		}
		return done()
	})
}

// awaitCompleted waits until the operator has seen that many operations
// completed in the API server, and has no work in hand.
func (o *operator) awaitCompleted(ctx context.Context, count int) error {
	return o.await(ctx, func() (bool, error) {
		m, err := o.metrics(ctx)
		return m.sum("kuo_operations{", `phase="Completed"`) == float64(count) && m.sum("workqueue_depth") == 0, err
	})
}

func (o *operator) metrics(ctx context.Context) (metrics, error) {
	return scrape(ctx, http.DefaultClient, o.url)
}

// footprint is the kernel's account of a process since it started.
type footprint struct{ peakMiB, cpuSeconds float64 }

func (o *operator) footprint() (footprint, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", o.pid))
	if err != nil {
		return footprint{}, err
	}
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", o.pid))
	if err != nil {
		return footprint{}, err
	}
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	var kib, user, system float64 // The times are in hundredths of a second.
	if _, err := fmt.Sscan(fields[11]+" "+fields[12]+peak, &user, &system, &kib); err != nil {
		return footprint{}, fmt.Errorf("reading the operator's use of memory and CPU: %w", err)
	}
	return footprint{kib / 1024, (user + system) / 100}, nil
}
