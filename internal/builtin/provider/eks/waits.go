package eks

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kuo/kuo/internal/text"
)

// waitLimit is how long kuo waits for one thing in EKS before it fails the step or calls a person.
// An update of a control plane, or the creation of a group, usually takes less than half of that.
const waitLimit = time.Hour

// The kinds of work that wait for EKS. Each deletion of a group is another.
const (
	workUpgrade     = "upgrade"
	workReplacement = "replacement"
)

// waits remembers since when each kind of work has waited for one thing. EKS does not say
// when a status began, so kuo keeps the time itself, and a restart of kuo begins it again.
type waits struct {
	byWork sync.Map // of wait
	// refresh is the last refresh of insights that kuo asked for, or nil.
	refresh atomic.Pointer[insightRefresh]
}

type wait struct {
	subject string
	since   time.Time
}

// isOverdue reports whether the work has waited too long for the subject. It ends the work's wait for anything else.
func (c *eksCluster) isOverdue(work, subject string) bool {
	stored, found := c.waits.byWork.Load(work)
	if found && stored.(wait).subject == subject {
		return c.clock.Since(stored.(wait).since) >= waitLimit
	}
	c.waits.byWork.Delete(work)
	return false
}

// await starts the clock unless it is running, and reports whether the wait is overdue. An empty subject stops the clock.
func (c *eksCluster) await(work, subject string) bool {
	overdue := c.isOverdue(work, subject)
	if subject != "" {
		c.waits.byWork.LoadOrStore(work, wait{subject, c.clock.Now()})
	}
	return overdue
}

func stillWaiting(reason string) string {
	return fmt.Sprintf("find out why this has lasted over %s: %s", text.Duration(waitLimit), reason)
}
