package pd

import (
	"context"
	"io"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/kuo/kuo/internal/builtin/clustertest"
	"github.com/kuo/kuo/internal/builtin/driver"
)

type countingProxy struct {
	*clustertest.Cluster
	requests int
}

func (p *countingProxy) ProxyGet(ctx context.Context, namespace, service, port, path string) (io.ReadCloser, error) {
	assert.Equal(p.T, "db/main-pd:2379", namespace+"/"+service+":"+port)
	p.requests++
	return p.Cluster.ProxyGet(ctx, namespace, service, port, path)
}

type silentProxy struct{}

func (silentProxy) ProxyGet(ctx context.Context, _, _, _, _ string) (io.ReadCloser, error) {
	<-ctx.Done()
	return nil, ctx.Err()
}

// asker returns a function that asks one PD, some time after the start.
func asker(t *testing.T, proxy Proxy) func(after, maxAge time.Duration) driver.PDReport {
	a, db := &Asker{}, &driver.Database{PD: &driver.PD{Namespace: "db", Service: "main-pd", Port: "2379", UID: "main", Stores: 3}}
	return func(after, maxAge time.Duration) driver.PDReport {
		return a.Ask(t.Context(), proxy, []*driver.Database{db}, maxAge, clustertest.Start.Add(after))[db]
	}
}

func TestPDIsAskedOnceAtRestAndAlwaysDuringAMove(t *testing.T) {
	proxy := &countingProxy{Cluster: clustertest.New(t)}
	ask := asker(t, proxy)
	assert.Zero(t, ask(0, MaxAge))
	assert.Zero(t, ask(time.Minute, MaxAge))
	assert.Equal(t, 2, proxy.requests, "one for each kind of shortage")

	proxy.PD = nil
	assert.Equal(t, "PD has stopped answering: no route", ask(time.Minute, time.Second).Problem)
	report := ask(MaxAge, time.Second)
	assert.Empty(t, report.Problem, "a firewall must not hold a move for ever")
	assert.Contains(t, report.Warning, "PD cannot be asked")
}

func TestAShortageOfReplicasOutlastsPDsSilence(t *testing.T) {
	c := clustertest.New(t)
	c.PD["regions/check/down-peer"] = `{"count": 2}`
	ask := asker(t, c)
	assert.Equal(t, "PD reports 2 regions short of a replica", ask(0, time.Second).Problem)
	c.PD = nil
	for minutes := range 15 {
		assert.Contains(t, ask(time.Duration(minutes+1)*time.Minute, time.Second).Problem, "PD last reported 2 regions short of a replica")
	}
}

func TestAPDThatHangsDelaysAPassOnlyBriefly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		assert.Contains(t, asker(t, silentProxy{})(0, MaxAge).Warning, "PD cannot be asked")
		assert.Equal(t, timeout, time.Since(began))
	})
}
