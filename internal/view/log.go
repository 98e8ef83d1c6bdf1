package view

import (
	"fmt"
	"slices"

	"github.com/kuo/kuo/internal/leader"
	"github.com/kuo/kuo/internal/text"
)

// Log tells an operation's story in plain lines, saying nothing twice.
type Log struct {
	done int      // the finished steps that have been told
	said []string // the state that was told last
	next []string // and its advice
	// findings are preflight's, as told last.
	findings []string
	// operator is the liveness that was told last, or nil.
	operator *leader.Liveness
}

// Update returns the lines for what is new in op.
func (l *Log) Update(s Screen, op Operation) (lines []string) {
	for total := len(op.plan()); l.done < len(op.Status.CompletedSteps); l.done++ {
		step, ended := &op.Status.CompletedSteps[l.done], s.Now
		if step.EndTime != nil {
			ended = step.EndTime.Time
		}
		lines = append(lines, fmt.Sprintf("%s Done: step %d of %d (%s) in %s: %s",
			stamp(ended), l.done+1, total, stepName(&op.Spec, step.Step), text.Span(step.Elapsed(s.Now)), text.Line(step.Message, maxMessage)))
	}
	if verdict, needed := s.operator(op); needed && (l.operator == nil || *l.operator != verdict.Liveness) {
		notice := s.operatorNotice(op)
		if verdict.Liveness == leader.Alive && l.operator != nil {
			notice = []string{"An operator is alive."}
		}
		for _, line := range notice {
			lines = append(lines, stamp(s.Now)+" "+line)
		}
		if verdict.Liveness == leader.Absent {
			l.said, l.next = nil, nil // The advice has changed.
		}
		l.operator = &verdict.Liveness
	}
	state := s.explanation(op, false)
	if len(state) == 0 {
		state = []string{op.phase()}
	}
	state[0] = op.reason() + ": " + state[0]
	if slices.Equal(state, l.said) {
		return lines
	}
	l.said = slices.Clone(state)
	if findings := s.findings(op); slices.Equal(findings, l.findings) {
		state = slices.DeleteFunc(state, func(line string) bool { return slices.Contains(findings, line) })
	} else {
		l.findings = findings
	}
	if next := s.next(op); !slices.Equal(next, l.next) {
		state, l.next = append(state, next...), next
	}
	for _, line := range state {
		lines = append(lines, stamp(s.Now)+" "+line)
	}
	return lines
}

// Contact returns the log's line for losing the API server or, given nil, finding it again.
func (s Screen) Contact(outage error) string {
	if outage == nil {
		return stamp(s.Now) + " Reconnected"
	}
	return stamp(s.Now) + " Reconnecting: " + text.Line(outage.Error(), maxMessage)
}
