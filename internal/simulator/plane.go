package simulator

import (
	"slices"
	"sort"
	"time"

	"github.com/kuo/kuo/crd"
)

// plane is a data plane with the work that it has accepted.
type plane struct {
	DataPlane
	tracking
	machines
	pace   time.Duration
	damage func(what string)

	now    time.Time
	agenda []event // by time, then in the order scheduled
	keys   map[acceptedKey]bool

	upgrade  *upgrade // the latest, until it ends
	toDelete map[poolRef]bool
	moves    map[componentRef]*move
	// withdrawn has the IDs of requests that were taken back, even before they came.
	withdrawn map[string]bool
	// movesEnd is when the last accepted move of each component type ends.
	movesEnd map[string]time.Time

	upgradeFailures   failures
	upgradeError      string
	componentFailures map[componentRef]failures
}

type event struct {
	at time.Time
	do func()
}

type acceptedKey struct{ call, key string }

func newPlane(dp DataPlane, now time.Time, pace time.Duration, damage func(string)) *plane {
	return &plane{
		DataPlane: dp, pace: pace, damage: damage,
		machines: machines{
			founded: now.Add(-firstNodesAge), laterPools: map[string]laterPool{}, nodeStates: map[string]nodeState{}, placements: map[componentRef]*placement{},
		},
		keys:              map[acceptedKey]bool{},
		withdrawn:         map[string]bool{},
		toDelete:          map[poolRef]bool{},
		moves:             map[componentRef]*move{},
		movesEnd:          map[string]time.Time{},
		componentFailures: map[componentRef]failures{},
	}
}

func (p *plane) schedule(at time.Time, do func()) {
	i := sort.Search(len(p.agenda), func(i int) bool { return p.agenda[i].at.After(at) })
	p.agenda = slices.Insert(p.agenda, i, event{at, do})
}

func (p *plane) advance(now time.Time) {
	p.now = now
	for len(p.agenda) > 0 && !p.agenda[0].at.After(now) {
		do := p.agenda[0].do
		p.agenda[0], p.agenda = event{}, p.agenda[1:]
		do()
	}
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// reached reports whether a reported version is want or later. Tests may
// report anything, and what is not a version has reached nothing.
func reached(reported string, want crd.Version) bool {
	v, err := crd.ParseVersion(reported)
	return err == nil && v.Reached(want)
}
