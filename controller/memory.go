package controller

import (
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuo/kuo/crd"
)

// A memory is durable state that has no field in the baseline schema. It is
// stored as a condition of this type, which is there only while it holds.
// Names, reasons and messages are a stored format: see docs/resource.md.
type memory string

const (
	// observed has the data plane that the status is about.
	observed memory = "DataPlaneObserved"
	// superseded names the later operation that ended a failure's alert.
	superseded memory = "Superseded"
	// approval and retried are what the tokens of a person's actions depend on.
	approval memory = crd.ConditionApproval
	retried  memory = crd.ConditionRetried
	// soaking dates from when the step became both done and healthy.
	soaking  memory = "Soaking"
	workDone memory = crd.ConditionWorkDone
	// afterBroken marks a wait for an operation that will never complete by itself.
	afterBroken memory = crd.ConditionAfterBroken
	// quiet dates from when the backend last showed a sign of the request.
	quiet memory = "BackendQuiet"

	// Each kind of failure has its own clock, so that one neither excuses
	// another nor uses up its time.
	readFailing memory = "ReadFailing"
	callFailing memory = "CallFailing"
	workFailing memory = "WorkFailing"
)

var failureClocks = []memory{readFailing, callFailing, workFailing}

func (d *decider) recall(m memory) metav1.Condition { return d.status.Condition(string(m)) }

func (d *decider) remembers(m memory) bool { return d.recall(m).Type != "" }

// remember stores m, unless it is there already.
func (d *decider) remember(m memory, reason, message string) {
	d.rememberSince(d.now, m, reason, message)
}

// rememberSince also returns when the memory began.
func (d *decider) rememberSince(since time.Time, m memory, reason, message string) time.Time {
	if !d.remembers(m) {
		d.status.Conditions = append(d.status.Conditions, metav1.Condition{
			Type: string(m), Status: metav1.ConditionTrue, Reason: reason, Message: message, LastTransitionTime: *stamp(since),
		})
	}
	return d.recall(m).LastTransitionTime.Time
}

func (d *decider) forget(memories ...memory) {
	for _, m := range memories {
		meta.RemoveStatusCondition(&d.status.Conditions, string(m))
	}
}

// forgetStep drops what is remembered only for the length of a step.
func (d *decider) forgetStep() {
	d.forget(failureClocks...)
	d.forget(quiet, approval, workDone, soaking)
}
