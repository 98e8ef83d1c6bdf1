package view

import (
	"fmt"

	"github.com/kuo/kuo/internal/text"
)

// Columns are the optional parts of a table.
type Columns struct{ Namespace, Wide bool }

// Table shows one operation a line, and points to the first that is in trouble.
func (s Screen) Table(ops []Operation, columns Columns) []string {
	rows := [][]string{{"NAMESPACE", "NAME", "DATA PLANE", "TO", "PHASE", "REASON", "DONE", "STEP", "TIME", "SCHEDULE", "MESSAGE"}}
	var troubled []Operation
	for _, op := range ops {
		t := s.guidance(op).tone
		if t == trouble {
			troubled = append(troubled, op)
		}
		done, current, worked := "?", "-", "-"
		if op.unreadable == nil {
			done = fmt.Sprintf("%d/%d", len(op.Status.CompletedSteps), len(op.plan()))
		}
		if step := op.Status.CurrentStep; step != nil {
			current = stepName(step.Step)
		}
		if op.Status.BeginTime != nil {
			worked = span(op.Status.Worked(s.Now))
		}
		rows = append(rows, []string{
			text.Line(op.Namespace, maxMessage), text.Line(op.Name, maxMessage),
			text.Line(op.Spec.DataPlaneID, maxName), text.Line(op.Spec.TargetVersion, maxName),
			op.phase(), s.paint(t, s.state(op)), done, current, worked,
			text.Line(op.Spec.Schedule, maxName), text.Line(op.message(), 200),
		})
	}
	for i := range rows {
		if !columns.Wide {
			rows[i] = rows[i][:len(rows[i])-2]
		}
		if !columns.Namespace {
			rows[i] = rows[i][1:]
		}
	}
	if len(troubled) == 0 {
		return align(rows)
	}
	return paragraphs(align(rows), []string{
		"Next: " + text.Count(len(troubled), "operation") + " in trouble. Start with:",
		"  " + s.paint(strong, kuo("status")(s, troubled[0])),
	})
}
