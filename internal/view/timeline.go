package view

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/internal/text"
)

// maxSteps is the most steps shown unasked. It holds a plan with every target.
const maxSteps = 20

// Timeline shows one operation: how it is, why, its steps, and what to do next.
// Unless wide, a long plan is folded around the current step.
func (s Screen) Timeline(op Operation, wide bool) []string {
	plan := op.plan()
	shown := len(plan)
	if !wide {
		shown = min(shown, maxSteps)
	}
	heading, why, next := s.heading(op, len(plan)), s.explanation(op), s.next(op)
	for {
		lines := paragraphs(heading, why, s.steps(op, plan, shown), next)
		switch {
		case s.Height == 0 || s.Rows(lines) <= s.Height:
			return lines
		case shown > 1:
			shown--
		case len(why) > 2:
			why = append(why[:len(why)-2], "...")
		default:
			for s.Rows(lines) > s.Height {
				lines = lines[:len(lines)-1]
			}
			return lines
		}
	}
}

// paragraphs puts a blank line between those that are not empty.
func paragraphs(first []string, rest ...[]string) []string {
	lines := slices.Clone(first)
	for _, paragraph := range rest {
		if len(paragraph) > 0 {
			lines = append(append(lines, ""), paragraph...)
		}
	}
	return lines
}

func (s Screen) heading(op Operation, total int) []string {
	t, status := s.guidance(op).tone, &op.Status
	state := op.phase()
	if detail := s.state(op); detail != state {
		state += " (" + detail + ")"
	}
	rows := [][]string{{"Data plane", text.Line(op.Spec.DataPlaneID, maxMessage) + ", to Kubernetes " + text.Line(op.Spec.TargetVersion, maxName)}}
	if status.BeginTime != nil {
		rows = append(rows, []string{"Began", s.moment(status.BeginTime.Time)})
	} else if start, err := op.Spec.Start(); err == nil {
		rows = append(rows, []string{"Schedule", s.moment(start)})
	}
	if status.EndTime != nil {
		rows = append(rows, []string{"Ended", s.moment(status.EndTime.Time)})
	}
	if op.unreadable == nil {
		done := len(status.CompletedSteps)
		progress := fmt.Sprintf("%s %d of %s done", s.bar(t, done, total, 20), done, text.Count(total, "step"))
		if status.BeginTime != nil {
			progress += " in " + span(status.Worked(s.Now))
		}
		if op.expected() > 0 {
			progress += ", " + text.Duration(op.expected()) + " expected"
		}
		rows = append(rows, []string{"Progress", progress})
	}
	return append([]string{s.paint(strong, op.String()) + ": " + s.paint(t, state)}, align(rows)...)
}

// explanation is what the operation waits for, and what preflight found.
func (s Screen) explanation(op Operation) []string {
	lines := append(s.wrap(waiting, "", op.unseen()), s.wrap(plain, "", op.message())...)
	label := s.paint(waiting, "  warning: ")
	if op.refused() {
		label = s.paint(trouble, "  problem: ")
	}
	for _, finding := range op.findings() {
		lines = append(lines, s.wrap(plain, label, finding)...)
	}
	return lines
}

// steps shows that many steps around the current one, and counts the others.
func (s Screen) steps(op Operation, plan []crd.StepStatus, shown int) []string {
	if op.unreadable != nil {
		return nil // Which steps have run is not known.
	}
	from := max(min(len(op.Status.CompletedSteps)-shown/2, len(plan)-shown), 0)
	var rows [][]string
	for i := from; i < from+shown; i++ {
		number := fmt.Sprintf("%*d", 2+len(strconv.Itoa(len(plan))), i+1)
		rows = append(rows, append([]string{number, stepName(plan[i].Step), selection(plan[i].Step)}, s.stepState(op, i, &plan[i])...))
	}
	lines := align(rows)
	if from > 0 {
		lines = slices.Insert(lines, 0, s.paint(faint, "  ... "+text.Count(from, "earlier step")))
	}
	if later := len(plan) - from - shown; later > 0 {
		lines = append(lines, s.paint(faint, "  ... "+text.Count(later, "later step")))
	}
	return lines
}

// stepState returns a step's state, its time against its timeout, and its bar.
func (s Screen) stepState(op Operation, i int, step *crd.StepStatus) []string {
	done := len(op.Status.CompletedSteps)
	if i > done || i == done && op.Status.CurrentStep == nil {
		var notes []string
		if step.Timeout() > 0 {
			notes = append(notes, "timeout "+text.Duration(step.Timeout()))
		}
		if step.NeedsApproval() {
			notes = append(notes, "approval required")
		}
		return []string{s.paint(faint, "pending"), s.paint(faint, strings.Join(notes, ", "))}
	}
	t, state := busy, "running"
	switch {
	case i < done:
		return []string{s.paint(good, "done"), s.took(step)}
	case op.reason() == crd.ReasonAborted:
		t, state = waiting, "aborted"
	case op.Status.Phase == crd.Failed:
		t, state = trouble, "failed"
	case s.timedOut(step):
		t, state = trouble, "timed out"
	case reasons[op.reason()].tone == trouble:
		t, state = trouble, "held up"
	}
	return []string{s.paint(t, state), s.took(step), s.componentBar(t, step)}
}

func (s Screen) took(step *crd.StepStatus) string {
	if step.Timeout() == 0 {
		return span(step.Elapsed(s.Now))
	}
	return span(step.Elapsed(s.Now)) + " of " + text.Duration(step.Timeout())
}

// componentCount finds the count in a step's message. status.resourcePools
// cannot give it, because that list is cut short.
var componentCount = regexp.MustCompile(`(?:^|; )(\d{1,7}) of (\d{1,7}) \w+ components on `)

func (s Screen) componentBar(t tone, step *crd.StepStatus) string {
	m := componentCount.FindStringSubmatch(step.Message)
	if m == nil {
		return ""
	}
	done, _ := strconv.Atoi(m[1]) // The pattern allows only small numbers.
	total, _ := strconv.Atoi(m[2])
	return fmt.Sprintf("%s %d of %d", s.bar(t, done, total, 10), done, total)
}

// Outage warns that the timeline below it is the last one known.
func (s Screen) Outage(err error) []string {
	return append(s.wrap(trouble, "", "Reconnecting, so this may be out of date: "+err.Error()), "")
}
