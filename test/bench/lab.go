package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/test/localkube"
)

const namespace = "default"

// A lab is an etcd, an API server and backends that nothing else has used.
type lab struct {
	*bench
	cluster    *localkube.Cluster
	http       *http.Client
	client     dynamic.Interface
	operations dynamic.ResourceInterface
	backends   *backends
	operators  []*operator
}

// inLab runs experiment in a new lab, and leaves nothing of it behind.
func (b *bench) inLab(ctx context.Context, experiment func(*lab) error) (err error) {
	l := &lab{bench: b, backends: startBackends(b.pace)}
	defer l.backends.stop()
	if l.cluster, err = localkube.Start(ctx); err != nil {
		return err
	}
	defer func() {
		for _, o := range l.operators {
			o.Kill()
		}
		err = errors.Join(err, l.cluster.Stop())
	}()
	for _, definition := range [][]byte{crd.Definition(), crd.RolloutDefinition()} {
		if err := l.cluster.InstallCRD(ctx, definition); err != nil {
			return err
		}
	}
	if l.http, err = rest.HTTPClientFor(l.cluster.Config()); err != nil {
		return err
	}
	if l.client, err = dynamic.NewForConfigAndClient(l.cluster.Config(), l.http); err != nil {
		return err
	}
	l.operations = l.client.Resource(crd.Resource()).Namespace(namespace)
	if err := experiment(l); err != nil {
		return err
	}
	if damage := l.backends.Damage(); len(damage) > 0 {
		return fmt.Errorf("nodes in use were deleted: %s", damage[0])
	}
	return nil
}

// usage is the API server's own account of its work. Refused requests count.
type usage struct{ writes, events, cpuSeconds float64 }

// usageDuring returns what the API server did while work ran.
func (l *lab) usageDuring(ctx context.Context, work func() error) (usage, error) {
	before, err := l.usage(ctx)
	if err != nil {
		return usage{}, err
	}
	if err := work(); err != nil {
		return usage{}, err
	}
	after, err := l.usage(ctx)
	return usage{after.writes - before.writes, after.events - before.events, after.cpuSeconds - before.cpuSeconds}, err
}

func (l *lab) usage(ctx context.Context) (usage, error) {
	m, err := scrape(ctx, l.http, l.cluster.Config().Host)
	const requests = "apiserver_request_total{"
	u := usage{events: m.sum(requests, `resource="events"`, `verb="POST"`), cpuSeconds: m.sum("process_cpu_seconds_total")}
	for _, verb := range []string{"PUT", "PATCH", "APPLY", "DELETE"} {
		u.writes += m.sum(requests, `group="`+crd.Group+`"`, `verb="`+verb+`"`)
	}
	return u, err
}

// metrics holds the value of each series, by its name and labels as exposed.
type metrics map[string]float64

func scrape(ctx context.Context, client *http.Client, host string) (metrics, error) {
	body, err := localkube.Get(ctx, client, host+"/metrics")
	if err != nil {
		return nil, err
	}
	m := metrics{}
	for line := range strings.Lines(body) {
		if i := strings.LastIndexByte(line, ' '); i > 0 && line[0] != '#' {
			if m[line[:i]], err = strconv.ParseFloat(strings.TrimSpace(line[i:]), 64); err != nil {
				return nil, fmt.Errorf("reading the metrics of %s: %w", host, err)
			}
		}
	}
	return m, nil
}

func (m metrics) sum(prefix string, labels ...string) (total float64) {
	for series, value := range m {
		fits := strings.HasPrefix(series, prefix)
		for _, label := range labels {
			fits = fits && strings.Contains(series, label)
		}
		if fits {
			total += value
		}
	}
	return total
}

func until(ctx context.Context, done func() (bool, error)) error {
	return wait.PollUntilContextCancel(ctx, 20*time.Millisecond, true, func(context.Context) (bool, error) { return done() })
}

// inParallel calls do with 0 to count-1. Each worker stops at its first error.
func inParallel(workers, count int, do func(int) error) error {
	var next atomic.Int64
	var running sync.WaitGroup
	errs := make([]error, workers)
	for w := range workers {
		running.Go(func() {
			for errs[w] == nil {
				i := int(next.Add(1)) - 1
				if i >= count {
					return
				}
				errs[w] = do(i)
			}
		})
	}
	running.Wait()
	return cmp.Or(errs...)
}
