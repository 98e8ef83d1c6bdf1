package controller

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/internal/text"
)

// neighbours are the operations of other data planes, as the cache has them.
type neighbours interface {
	// named returns nil if there is no such operation.
	named(namespace, name string) *entry
	// waitingFor returns the operations that have yet to start and name op in spec.after.
	waitingFor(op *crd.Operation) []*entry
}

// awaited returns the names that an operation still waits for, or may.
func awaited(op *crd.Operation) []string {
	if op.Status.BeginTime != nil || op.Status.Phase.Finished() {
		return nil
	}
	return op.Spec.After
}

func (d *decider) afterGate() *state {
	var last *entry
	for _, name := range awaited(d.decided()) {
		e := d.others.named(d.op.Namespace, name)
		if e == nil {
			return d.brokenAfter(fmt.Sprintf("%s/%s, which does not exist; create it, or take it out of spec.after", d.op.Namespace, text.Line(name, 253)))
		}
		if e.Status.Phase != crd.Completed {
			last = e
		}
	}
	if last == nil {
		return nil
	}
	visited := map[string]bool{}
	path := d.obstacle(d.decided(), visited)
	switch {
	case len(path) == 0:
		// Naming only the last spares a large wave a write at every completion.
		return waitingFor(nameOf(last.Operation) + " to complete")
	case path[len(path)-1].UID == d.op.UID:
		var circle []string
		for _, e := range path {
			circle = append(circle, e.Name)
		}
		return d.brokenAfter(fmt.Sprintf("%s, and so for itself (through %s); break the circle in spec.after",
			nameOf(path[0].Operation), strings.Join(circle[:min(len(circle), 10)], ", ")))
	}
	if failed := path[0]; len(path) == 1 && failed.Status.Condition(string(superseded)).Type != "" && failed.Status.Reason() != crd.ReasonAborted {
		// Its own alert has ended, and nobody chose to stop here.
		return d.brokenAfter(nameOf(failed.Operation) + ", which has failed and been followed by another; take it out of spec.after")
	}
	return waitingFor(nameOf(path[len(path)-1].Operation) + ", which has failed; retry it, or take it out of spec.after")
}

// obstacle follows spec.after from op to an operation that has failed, or back
// to the one being decided, and returns the way there.
func (d *decider) obstacle(op *crd.Operation, visited map[string]bool) []*entry {
	var walked []string // A wave's operations all name the same ones.
	for _, name := range awaited(op) {
		if visited[name] {
			continue
		}
		visited[name] = true
		e := d.others.named(op.Namespace, name)
		if e == nil {
			continue
		}
		if e.UID == d.op.UID || e.Status.Phase == crd.Failed {
			return []*entry{e}
		}
		if slices.Equal(awaited(e.Operation), walked) {
			continue
		}
		if path := d.obstacle(e.Operation, visited); path != nil {
			return slices.Insert(path, 0, e)
		}
		walked = awaited(e.Operation)
	}
	return nil
}

func waitingFor(what string) *state {
	return &state{crd.ReasonWaitingForOperation, "waiting for " + what}
}

// brokenAfter is a wait that would never end, and that no failure's alert covers.
func (d *decider) brokenAfter(what string) *state {
	d.afterIsBroken = true
	return waitingFor(what)
}

// behindAnother reports whether the data plane will change before this
// operation's turn, so that playing its plan now would mislead.
func (d *decider) behindAnother() bool {
	return d.line.behindUnfinished(d.op) || d.line.first(func(e *entry) bool {
		return e.UID != d.op.UID && e.Namespace == d.op.Namespace && e.Status.Phase != crd.Completed && slices.Contains(awaited(d.op), e.Name)
	}) != nil
}
