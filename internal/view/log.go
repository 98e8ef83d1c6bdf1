package view

import (
	"fmt"
	"slices"

	"github.com/kuo/kuo/internal/text"
)

// Log tells an operation's story in plain lines, saying nothing twice.
type Log struct {
	done int      // the finished steps that have been told
	said []string // the state that was told last
}

// Update returns the lines for what is new in op.
func (l *Log) Update(s Screen, op Operation) (lines []string) {
	for total := len(op.plan()); l.done < len(op.Status.CompletedSteps); l.done++ {
		step, ended := &op.Status.CompletedSteps[l.done], s.Now
		if step.EndTime != nil {
			ended = step.EndTime.Time
		}
		lines = append(lines, fmt.Sprintf("%s Done: step %d of %d (%s) in %s: %s",
			stamp(ended), l.done+1, total, stepName(step.Step), span(step.Elapsed(s.Now)), text.Line(step.Message, maxMessage)))
	}
	state := s.explanation(op)
	if len(state) == 0 {
		state = []string{op.phase()}
	}
	state[0] = op.reason() + ": " + state[0]
	if slices.Equal(state, l.said) {
		return lines
	}
	l.said = state
	for _, line := range append(state, s.next(op)...) {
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
