package decide

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/resourceversion"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/internal/bookkeeping"
	"github.com/kuo/kuo/internal/gate"
)

// A Queue is the operations of one data plane, in the order of their claim to
// it. They are decided in that order, each seeing what became of those ahead,
// so the first that is free to start does, and the rest find it running.
type Queue []*Entry

// NewQueue puts operations in that order.
func NewQueue(entries []*Entry) Queue {
	q := slices.DeleteFunc(slices.Clone(entries), func(e *Entry) bool {
		return e.DeletionTimestamp != nil // Somebody's finalizer holds it, but it is deleted.
	})
	slices.SortFunc(q, func(a, b *Entry) int {
		return cmp.Or(
			cmp.Compare(rank(a), rank(b)),
			claimTime(a).Compare(claimTime(b)),
			a.CreationTimestamp.Compare(b.CreationTimestamp.Time),
			cmp.Compare(a.Namespace, b.Namespace),
			cmp.Compare(a.Name, b.Name))
	})
	return q
}

func rank(e *Entry) int {
	switch {
	case e.Status.Phase == crd.Running:
		return 0
	case e.Status.Phase.Finished() && !e.Requested(crd.Retry):
		return 2
	case e.Status.BeginTime != nil:
		return 1
	case e.Spec.MovesBack():
		return 3 // Those that wait were planned for an upgrade that went well.
	}
	return 4
}

func claimTime(e *Entry) time.Time {
	if e.Status.BeginTime != nil {
		return e.Status.BeginTime.Time
	}
	start, _ := e.Spec.Start() // One without a readable schedule never starts, wherever it stands.
	return start
}

func (q Queue) ahead(op *crd.Operation) Queue {
	return q[:slices.IndexFunc(q, func(e *Entry) bool { return e.UID == op.UID })]
}

func (q Queue) first(test func(*Entry) bool) *crd.Operation {
	if i := slices.IndexFunc(q, test); i >= 0 {
		return q[i].Operation
	}
	return nil
}

// holder returns the operation that keeps op off the data plane, if any. Should
// two ever be running, as after a restore from backup, the later one yields.
func (q Queue) holder(op *crd.Operation) *crd.Operation {
	if other := q.first(func(e *Entry) bool { return e.UID != op.UID && bookkeeping.Withdrawing(&e.Status) }); other != nil && op.Status.Phase != crd.Running {
		return other
	}
	return q.ahead(op).first(func(e *Entry) bool {
		switch reason := e.Status.Reason(); {
		case e.Status.Phase == crd.Running || e.InDoubt:
			return true
		case e.Status.Phase != crd.Pending || op.Status.Phase == crd.Running:
			return false
		case e.Status.BeginTime != nil:
			// Work that is half done keeps its position while its retry waits.
			return reason != crd.ReasonBlockedByFailure && reason != crd.ReasonBlockedByRollback
		default:
			return gate.Of(reason).KeepsQueuePosition || e.Spec.MovesBack() && reason == crd.ReasonPaused // kuo rollback is about to resume it.
		}
	})
}

// behindUnfinished reports whether the data plane will change before op's turn.
func (q Queue) behindUnfinished(op *crd.Operation) bool {
	return q.ahead(op).first(func(e *Entry) bool { return !e.Status.Phase.Finished() }) != nil
}

// blocker returns an operation that failed part-way while op was queued: op was
// planned for a data plane that this one was going to leave behind.
func (q Queue) blocker(op *crd.Operation) *crd.Operation {
	return q.first(func(e *Entry) bool { return e.blocks(op) })
}

// blockedBy reports whether an operation is queued behind the one that has failed.
func (q Queue) blockedBy(failed *crd.Operation) bool {
	return q.first(func(e *Entry) bool {
		return !e.Status.Phase.Finished() && (&Entry{Operation: failed}).blocks(e.Operation)
	}) != nil
}

func (e *Entry) blocks(op *crd.Operation) bool {
	s := &e.Status
	if e.UID == op.UID || s.Phase != crd.Failed {
		return false
	}
	if e.Unreadable != nil {
		return true // Nothing says that it failed before op came, or has been dealt with.
	}
	if s.Reason() == crd.ReasonAborted || s.BeginTime == nil || s.EndTime == nil {
		return false
	}
	if order := queuedAt(op).Compare(s.EndTime.Time); order != 0 {
		return order < 0
	}
	// Within one second, only the order of the writes can tell, which a restore loses.
	return op.Status.Reason() == crd.ReasonBlockedByFailure || OlderThan(op.ResourceVersion, e.ResourceVersion)
}

// rolledBackAfter reports whether e is a rollback that began after op had joined the queue.
func (e *Entry) rolledBackAfter(op *crd.Operation) bool {
	s := &e.Status
	switch {
	case !e.Back || e.UID == op.UID:
		return false
	case s.BeginTime == nil:
		return e.UnreadableAfterBegin // Nothing says that it began before op came.
	}
	if order := queuedAt(op).Compare(s.BeginTime.Time); order != 0 {
		return order < 0
	}
	// Within one second, op is known to be later only if the rollback had ended by the time op was written.
	endedAtOnce := s.EndTime.Equal(s.BeginTime) && OlderThan(e.ResourceVersion, op.ResourceVersion)
	return !endedAtOnce || op.Status.Reason() == crd.ReasonBlockedByRollback
}

// heldByRollback reports whether an operation is a rollback that keeps another from starting.
func (q Queue) heldByRollback(op *crd.Operation) bool {
	i := slices.IndexFunc(q, func(e *Entry) bool { return e.UID == op.UID })
	if i < 0 || !q[i].Back {
		return false
	}
	rollback := &Entry{Operation: op, Back: true}
	return q.first(func(e *Entry) bool { return !e.Status.Phase.Finished() && rollback.rolledBackAfter(e.Operation) }) != nil
}

// queuedAt is when an operation was created, or last retried.
func queuedAt(op *crd.Operation) time.Time {
	return later(createdAt(op), bookkeeping.Retried.Since(&op.Status))
}

// createdAt is when an operation was first created. A restore from backup gives it a
// new creationTimestamp, but leaves the times in its status.
func createdAt(op *crd.Operation) time.Time {
	return Sooner(op.CreationTimestamp.Time, bookkeeping.DataPlane.Since(&op.Status))
}

func restored(op *crd.Operation) bool { return createdAt(op).Before(op.CreationTimestamp.Time) }

// successor returns an operation that started after op had failed, if any.
func (q Queue) successor(op *crd.Operation) *crd.Operation {
	return q.first(func(e *Entry) bool {
		if e.UID == op.UID || e.Status.BeginTime == nil || op.Status.EndTime == nil {
			return false
		}
		order := e.Status.BeginTime.Compare(op.Status.EndTime.Time)
		return order > 0 || order == 0 && OlderThan(op.ResourceVersion, e.ResourceVersion)
	})
}

// OlderThan orders two resource versions of operations.
func OlderThan(a, b string) bool {
	order, err := resourceversion.CompareResourceVersion(a, b)
	return err == nil && order < 0
}
