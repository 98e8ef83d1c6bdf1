package view

import (
	"fmt"
	"slices"

	"github.com/kuo/kuo/internal/bookkeeping"
	"github.com/kuo/kuo/internal/text"
)

// columns are the optional parts of a table.
type columns struct{ namespace, wide bool }

// Table shows one operation a line, and points to the first that is in trouble.
func (s Screen) Table(ops []Operation, wide bool) []string {
	return paragraphs(s.rows(ops, columns{wide: wide}), s.operatorNotice(ops...), s.rolloutsOf(ops), s.firstTrouble(ops))
}

func (s Screen) rows(ops []Operation, shown columns) []string {
	rows := [][]string{{"NAMESPACE", "NAME", "DATA PLANE", "TO", "PHASE", "REASON", "DONE", "STEP", "TIME", "SCHEDULE", "MESSAGE"}}
	for _, op := range ops {
		t := s.guidance(op).tone
		done, current, worked := "?", "-", "-"
		if op.unreadable == nil {
			done = fmt.Sprintf("%d/%d", len(op.Status.CompletedSteps), len(op.plan()))
		}
		if step := op.Status.CurrentStep; step != nil {
			current = stepName(&op.Spec, step.Step)
		}
		if op.Status.BeginTime != nil {
			worked = text.Span(bookkeeping.Worked(&op.Status, s.Now))
		}
		rows = append(rows, []string{
			text.Line(op.Namespace, maxMessage), text.Line(op.Name, maxMessage),
			text.Line(op.Spec.DataPlaneID, maxName), op.destination(),
			op.phase(), s.paint(t, s.state(op)), done, current, worked,
			text.Line(op.Spec.Schedule, maxName), text.Line(op.message(), 200),
		})
	}
	for i := range rows {
		if !shown.wide {
			rows[i] = rows[i][:len(rows[i])-2]
		}
		if !shown.namespace {
			rows[i] = rows[i][1:]
		}
	}
	return align(rows)
}

func (s Screen) firstTrouble(ops []Operation) []string {
	troubled := slices.DeleteFunc(slices.Clone(ops), func(op Operation) bool { return s.guidance(op).tone != trouble })
	if len(troubled) == 0 {
		return nil
	}
	return []string{
		"Next: " + text.Count(len(troubled), "operation") + " in trouble. Start with:",
		"  " + s.paint(strong, kuo("status")(s, troubled[0])),
	}
}
