// Package decide is the operator's core. Decide takes a Snapshot of one operation
// and returns one Result: what it needs to be told, or else the next status, at
// most one request, and when to decide again. Rollout does the
// same for a rollout. It does no I/O and reads no clock.
package decide

import (
	"time"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/dpmgr"
	"github.com/kuo/kuo/internal/bookkeeping"
	"github.com/kuo/kuo/steps"
)

// A Snapshot is all that a decision depends on.
type Snapshot struct {
	Operation *crd.Operation
	// Queue has the operations of its data plane, itself included.
	Queue Queue
	// Awaited has, by name, those that it waits for through spec.after, directly or not.
	Awaited map[string]*Entry
	// Waiters are those that wait for it directly.
	Waiters []*Entry
	// Rollout is the one that it names, if that exists. NoRollouts is why none can be read.
	Rollout    *RolloutEntry
	NoRollouts error

	Now      time.Time
	Settings Settings
	Reading  Reading // what the backends have said since the last call
	Calls    Calls   // what came of the calls just made for the current step
	Slot     *bool   // whether --max-running has room for it, once asked
	Turn     *string // Tally.Hold, once asked
	Timers   Timers
	Soak     SoakWatch

	// BuiltIn is whether the backend is kuo's own, whose requests expire. RequestsMayExpire
	// is false once this process has seen that DPMGR lacks that capability.
	BuiltIn, RequestsMayExpire bool
	// Asking is that of the last Result.
	Asking *dpmgr.Request
	// ReportErr is why the data plane's latest report was not delivered.
	ReportErr error
}

// A Result is what to do about one operation.
type Result struct {
	// Need, unless it is none, is the whole result: fetch this, and decide again.
	Need Need

	Status  crd.Status // to store, if it differs
	Events  []Event    // to record once it is stored
	Request *Request   // to make once it is stored
	CanWait bool       // whether the status only reports progress, and may be stored with the next
	Again   bool       // once it is stored, decide again on a new reading
	Expire  bool       // delete the operation
	Wake    time.Time  // when to decide again; zero for never

	// These go into the next snapshot.
	Calls  Calls
	Timers Timers
	Soak   SoakWatch
	// Asking is the work to report to a backend whose requests expire; nil for none.
	Asking *dpmgr.Request
}

// Settings are the operator's flags.
type Settings struct {
	PollInterval, ResendAfter time.Duration
	// ProgressDelay is how long a write that only reports progress may wait for the next.
	ProgressDelay         time.Duration
	NoTiCDC, NoPrometheus bool
	MaxRunning            int
}

// An Entry is an operation as the informer keeps it: converted once, on the
// way in, and never changed.
type Entry struct {
	*crd.Operation
	Unreadable error
	// Shrunk marks a completed operation that has only what its ttl and other
	// operations need. Its status must never be written back.
	Shrunk bool
	// Back marks one with a step that moves back, which a shrunk spec would not show.
	// EndsBack marks one whose last step does.
	Back, EndsBack bool
	// UnreadableAfterBegin marks an unreadable operation that has a begin time.
	UnreadableAfterBegin bool
	// Standing and NeedsPerson are what its rollout makes of it.
	Standing    bookkeeping.Standing
	NeedsPerson bool
	// InDoubt marks, in a worker's own copy, that a failed status write may have
	// landed all the same, and changed who holds the data plane.
	InDoubt bool
}

// DeepCopyObject has nothing to copy deeply, for entries are never changed.
func (e *Entry) DeepCopyObject() runtime.Object { return new(*e) }

// A Need is what a decision lacks.
type Need struct {
	Sources steps.Source
	Queries []string // for Prometheus
	Slot    bool     // among the operations that may run at once
	Turn    bool     // in its rollout
	// Templates are the CronJobs of hooks to try, and Job a hook's Job to read.
	Templates []string
	Job       string
	// Ask is work whose call has just been accepted. The backend has to be asked for it before it is read.
	Ask *dpmgr.Request
}

// None reports whether nothing is needed.
func (n Need) None() bool {
	return n.Sources == 0 && len(n.Queries)+len(n.Templates) == 0 && !n.Slot && !n.Turn && n.Job == "" && n.Ask == nil
}

// Listings are the backends that list components.
const Listings = steps.CSNG | steps.TiCDC

// A Reading is what came of asking some of the backends.
type Reading struct {
	steps.Observation
	Asked     steps.Source
	Began     time.Time
	Faults    []Fault
	Health    map[string]Health // by query
	Templates map[string]Template
	Jobs      map[string]Job
}

// A Fault is a read or call that failed.
type Fault struct {
	From       steps.Source
	Err        error
	RetryAfter time.Duration
}

// Health is Prometheus's answer to a query. Err is nil if it holds.
type Health struct {
	Err error
	// Invalid is whether it could never hold, and NoData whether it matches nothing.
	Invalid, NoData bool
}

// A Request is a mutating call, ready to be made.
type Request struct {
	steps.Call
	Key  string
	Last bool        // whether the step has no more to make after it
	Job  *JobRequest // set if it is for the API server, not a backend
	// Work is what to keep asking for once the last call is accepted, if requests expire.
	Work *dpmgr.Request
}

// Calls is what came of the current step's calls in this reconcile.
type Calls struct {
	Accepted   []string // their versions
	Complete   bool     // whether that is all of them
	Withdrawn  bool     // whether the latest was a withdrawal, and was accepted
	JobCreated bool
	// Unasked is the Work of the last call, until a report has asked for it.
	Unasked *dpmgr.Request
	// Began and Fault are those of the latest.
	Began time.Time
	Fault Fault
}

// An Event is something to tell of, beside the changes that a status shows.
type Event struct {
	Reason, Message string
	Warning         bool
}

// Timers say when to read the backends next. They do not outlive the process,
// and losing them only makes kuo read sooner.
type Timers struct{ poll, preflight, health time.Time }

// SoakWatch is how much of a soak this process has watched. Losing it loses
// only the time since that was last stored.
type SoakWatch struct {
	since   time.Time // names the soak: the time of its condition
	watched time.Duration
	at      time.Time // of the read that saw this much; zero if one has failed since
}
