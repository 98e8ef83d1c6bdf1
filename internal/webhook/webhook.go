// Package webhook is the validating webhook on pods/eviction, through which the guard hears of
// other people's drains. It decides nothing about databases: a Judge does.
package webhook

import (
	"context"

	"k8s.io/apimachinery/pkg/types"

	"github.com/kuo/kuo/crd"
)

// LabelGuard is on the namespaces whose evictions the API server sends to kuo. Its value is a Mode.
const LabelGuard = crd.Group + "/guard"

// A Mode says what becomes of a drained node.
type Mode string

// The modes. A namespace with any other value is not guarded.
const (
	// Replace means that nodes are replaced, so a pod needs room elsewhere.
	Replace Mode = "true"
	// InPlace means that nodes come back, so a pod may wait for its own.
	InPlace Mode = "in-place"
)

// ModeOf returns the mode that a namespace's labels ask for, and whether they ask for one.
func ModeOf(labels map[string]string) (_ Mode, isGuarded bool) {
	mode := Mode(labels[LabelGuard])
	return mode, mode == Replace || mode == InPlace
}

// AnnotationRecorded is on an Eviction that kuo itself sends. It grants nothing: it only says that
// the record has just been written, so that a replica reads the record instead of its memory.
const AnnotationRecorded = crd.Group + "/recorded"

// An Eviction is a request to evict a pod. A dry run never reaches a Judge.
type Eviction struct {
	Namespace, Name string
	// UID is the request's precondition, or "".
	UID types.UID
	// Recorded is whether the request has AnnotationRecorded.
	Recorded bool
}

// A Verdict is what becomes of an Eviction.
type Verdict int

const (
	// Wait is a 429, on which every drainer tries again. It is the zero value, so that nothing passes by accident.
	Wait Verdict = iota
	// Admit lets the eviction go on to the pod's disruption budget.
	Admit
	// Gone is a 404: the pod that the drainer has been asking for has left, and this one only has its name.
	Gone
)

// An Answer is a Verdict and its reason.
type Answer struct {
	Verdict Verdict
	// Message explains any verdict but Admit.
	Message string
	// Warning, if set, is shown to the drainer whatever the verdict.
	Warning string
}

// A Judge answers before its context ends.
type Judge interface {
	Judge(ctx context.Context, eviction Eviction) Answer
}
