package controller

import (
	"sync"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kuo/kuo/crd"
)

// fleet hands out the places that --max-running allows. The running operations
// in the cache hold theirs; one that is starting has a reservation until the
// cache shows what came of it.
type fleet struct {
	mu       sync.Mutex
	reserved map[types.UID]string // to the data plane whose worker made it
}

// freePlaces needs the fleet's lock.
func (c *Controller) freePlaces() int {
	taken := sets.KeySet(c.fleet.reserved)
	for _, e := range c.cache.indexed(byStanding, string(crd.Running)) {
		if e.DeletionTimestamp == nil {
			taken.Insert(e.UID)
		}
	}
	return c.policy.maxRunning - len(taken)
}

// reserve reports whether the operation may start.
func (c *Controller) reserve(op *crd.Operation, dataPlane string) bool {
	c.fleet.mu.Lock()
	defer c.fleet.mu.Unlock()
	if _, has := c.fleet.reserved[op.UID]; !has && c.freePlaces() <= 0 {
		return false
	}
	if c.fleet.reserved == nil {
		c.fleet.reserved = map[types.UID]string{}
	}
	c.fleet.reserved[op.UID] = dataPlane
	return true
}

// release ends a data plane's reservations, but for those that keep has.
func (c *Controller) release(dataPlane string, keep func(types.UID) bool) {
	c.fleet.mu.Lock()
	before := len(c.fleet.reserved)
	for uid, holder := range c.fleet.reserved {
		if holder == dataPlane && !keep(uid) {
			delete(c.fleet.reserved, uid)
		}
	}
	released := len(c.fleet.reserved) < before
	c.fleet.mu.Unlock()
	if released {
		c.offerPlaces()
	}
}

// offerPlaces wakes as many waiting operations as there are places for, the
// earliest schedules first.
func (c *Controller) offerPlaces() {
	if c.policy.maxRunning == 0 {
		return
	}
	c.fleet.mu.Lock()
	free := c.freePlaces()
	c.fleet.mu.Unlock()
	if free <= 0 {
		return
	}
	waiting := lineUp(c.cache.indexed(byStanding, crd.ReasonFleetBusy))
	for _, e := range waiting[:min(free, len(waiting))] {
		c.queue.Add(dataPlaneOf(e.Operation))
	}
}
