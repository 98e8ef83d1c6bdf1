package pd

import (
	"context"
	"maps"
	"sync"
	"time"

	"k8s.io/client-go/util/workqueue"

	"github.com/kuo/kuo/internal/builtin/driver"
	"github.com/kuo/kuo/internal/text"
)

const (
	// All of a data plane's PDs have this long to answer, and askedAtOnce are asked at the same time.
	timeout     = 2 * time.Second
	askedAtOnce = 32
	// MaxAge is how long an answer serves a database at rest, and how long a PD that has answered is expected to.
	MaxAge = 10 * time.Minute
)

// An Asker remembers the answers of the PDs of one data plane. Its zero value is ready for use.
type Asker struct {
	mu      sync.Mutex
	answers map[string]answer // by the PD's UID
}

type answer struct {
	shortRegions    int
	err             error
	asked, answered time.Time
}

// Ask asks the PD of each database, unless it has done so within maxAge, which is at most MaxAge.
func (a *Asker) Ask(ctx context.Context, proxy Proxy, databases []*driver.Database, maxAge time.Duration, now time.Time) map[*driver.Database]driver.PDReport {
	a.mu.Lock()
	maps.DeleteFunc(a.answers, func(_ string, old answer) bool { return now.Sub(old.asked) >= MaxAge })
	a.mu.Unlock()

	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	reports := make([]driver.PDReport, len(databases))
	workqueue.ParallelizeUntil(context.WithoutCancel(ctx), askedAtOnce, len(databases), func(i int) {
		db := databases[i]
		c := client{proxy, db.PD}
		if db.PD != nil {
			reports[i] = a.answer(limited, c, maxAge, now).report(now)
		}
		reports[i].Drains = drains(limited, c, db)
	})
	byDatabase := make(map[*driver.Database]driver.PDReport, len(databases))
	for i, db := range databases {
		byDatabase[db] = reports[i]
	}
	return byDatabase
}

func (a *Asker) answer(ctx context.Context, c client, maxAge time.Duration, now time.Time) answer {
	a.mu.Lock()
	last, known := a.answers[c.UID]
	a.mu.Unlock()
	if known && now.Sub(last.asked) < maxAge {
		return last
	}
	var short int
	if short, last.err = c.shortRegions(ctx); last.err == nil {
		last.shortRegions, last.answered = short, now
	}
	last.asked = now
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.answers == nil {
		a.answers = map[string]answer{}
	}
	a.answers[c.UID] = last
	return last
}

func (a answer) report(now time.Time) (r driver.PDReport) {
	if a.err != nil {
		// Where a firewall is in the way PD never answers, and that must not hold a move for ever.
		if a.shortRegions > 0 {
			r.Problem = "PD last reported " + text.Count(a.shortRegions, "region") + " short of a replica, and has stopped answering"
		} else if now.Sub(a.answered) < MaxAge {
			r.Problem = "PD has stopped answering: " + text.Line(a.err.Error(), 150)
		}
		r.Warning = "PD cannot be asked through the API server's proxy, so kuo cannot see whether regions are short of a replica; " +
			"grant get on services/proxy and let the API server reach port 2379, or watch that during the move"
	} else if a.shortRegions > 0 {
		r.Problem = "PD reports " + text.Count(a.shortRegions, "region") + " short of a replica"
		r.Warning = "PD reports regions that are short of a replica, and no pod moves while it does"
	}
	return r
}

// drains judges the removal of each store that may be replaced.
func drains(ctx context.Context, c client, db *driver.Database) map[string]driver.Drain {
	var ids []string
	for _, pool := range db.ResourcePools {
		for _, component := range pool.Components {
			for _, pod := range component.Pods {
				if component.Role == driver.Store && (component.Replaceable || pod.BeingReplaced) {
					ids = append(ids, pod.Member)
				}
			}
		}
	}
	if len(ids) == 0 {
		return nil
	}
	const cannotAsk = "PD cannot be asked whether the other stores can take its data: "
	judge := func(string) driver.Drain {
		return driver.Drain{Obstacle: cannotAsk + "it is in another cluster, or wants a client certificate"}
	}
	if db.PD != nil {
		stores, err := c.readStores(ctx)
		if judge = stores.Drain; err != nil {
			judge = func(string) driver.Drain { return driver.Drain{Obstacle: cannotAsk + text.Line(err.Error(), 150)} }
		}
	}
	byID := map[string]driver.Drain{}
	for _, id := range ids {
		byID[id] = judge(id)
	}
	return byID
}
