// Package steps knows what each target means: what it reads, what it asks a
// backend for, when it is done, and what it would do to a data plane. It does
// no I/O and reads no clock.
package steps

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/internal/text"
)

const (
	targetInfra   = "dataplane-infra"
	targetCleanup = "cleanup-nodepools"
)

// registry has one row for each target, in the usual order of a plan.
var registry = []row{
	{targetInfra, infra{}},
	{"PD", components{CSNG}},
	{"PD_TSO", components{CSNG}},
	{"PD_SCHEDULING", components{CSNG}},
	{"RESOURCE_MANAGER", components{CSNG}},
	{"TIFLASH_COMPUTE", components{CSNG}},
	{"TIFLASH_WRITE", components{CSNG}},
	{"TIKV", components{CSNG}},
	{"TIKV_WORKER", components{CSNG}},
	{"COPROCESSOR_WORKER", components{CSNG}},
	{"TIDB", components{CSNG}},
	{"TIDB_WORKER", components{CSNG}},
	{"TIPROXY", components{CSNG}},
	{"TICDC", components{TiCDC}},
	{targetCleanup, cleanup{}},
}

type row struct {
	target string
	kind   kind
}

// A kind is the behaviour that several targets may share.
type kind interface {
	// reads names the backends that judge needs.
	reads(s crd.Step) Source
	// judge says how far the step has come.
	judge(s step, o *Observation) (Progress, error)
	// check reports what is wrong with the step on any data plane.
	check(s step, c *checker)
	// play applies the step to a model of the data plane, reports what would
	// stop it, and says what it would change, or why it would change nothing.
	play(s step, m *model) (what string, changes bool)
}

// step is a step whose target and version have been read.
type step struct {
	crd.Step
	kind    kind
	version crd.Version
}

func kindOf(target string) kind {
	if i := slices.IndexFunc(registry, func(r row) bool { return r.target == target }); i >= 0 {
		return registry[i].kind
	}
	return nil
}

// read's error begins with the name of the field at fault.
func read(s crd.Step) (step, error) {
	k := kindOf(s.Target)
	if k == nil {
		var targets []string
		for _, r := range registry {
			targets = append(targets, r.target)
		}
		if near, ok := text.Nearest(s.Target, targets); ok {
			return step{}, fmt.Errorf("target: %.64q is not a target; write %s", s.Target, near)
		}
		return step{}, fmt.Errorf("target: %.64q is not a target; write one of %s", s.Target, strings.Join(targets, ", "))
	}
	version, err := crd.ParseVersion(s.Version)
	if err != nil {
		return step{}, fmt.Errorf("version: %w", err)
	}
	return step{s, k, version}, nil
}

// Reads names the backends whose replies Judge needs for the step.
func Reads(s crd.Step) Source {
	if k := kindOf(s.Target); k != nil {
		return k.reads(s)
	}
	return 0
}

// Judge says how far a step has come. An error means that the observation
// cannot answer for it, as when one of its IDs matches nothing.
func Judge(s crd.Step, o *Observation) (Progress, error) {
	parsed, err := read(s)
	if err != nil {
		return Progress{}, err
	}
	return parsed.kind.judge(parsed, o)
}
