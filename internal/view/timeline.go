package view

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/internal/bookkeeping"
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
	heading, why, next := s.heading(op, len(plan)), slices.Concat(s.operatorNotice(op), s.explanation(op, wide)), s.next(op)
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

// headingIndent is where the values of the heading begin.
const headingIndent = len("Data plane  ")

func (s Screen) heading(op Operation, total int) []string {
	t, status := s.guidance(op).tone, &op.Status
	state := phaseAnd(op.phase(), s.state(op))
	dataPlane := text.Line(op.Spec.DataPlaneID, maxMessage)
	if !op.Spec.OnlyReplaces() {
		dataPlane += ", to Kubernetes " + text.Line(op.Spec.TargetVersion, maxName)
	}
	rows := [][]string{{"Data plane", dataPlane}}
	if op.Spec.Replace != nil {
		rows = append(rows, choiceFact(op.Spec.Replace, op.Spec.MovesBack()))
	}
	if op.Spec.Rollout != "" {
		rows = append(rows, []string{"Rollout", text.Line(op.Spec.Rollout, maxMessage)})
	}
	if status.BeginTime != nil {
		rows = append(rows, []string{"Began", s.moment(status.BeginTime.Time)})
	}
	if start, err := op.Spec.Start(); err == nil && (status.BeginTime == nil || start.After(s.Now) && status.Phase != crd.Completed) {
		rows = append(rows, []string{"Schedule", s.moment(start)})
	}
	rows = append(rows, s.gates(op)...)
	if status.EndTime != nil {
		rows = append(rows, []string{"Ended", s.moment(status.EndTime.Time)})
	}
	if op.unreadable == nil {
		done := len(status.CompletedSteps)
		progress := fmt.Sprintf(" %d of %s done", done, text.Count(total, "step"))
		if status.BeginTime != nil {
			progress += " in " + text.Span(bookkeeping.Worked(status, s.Now))
		}
		if op.expected() > 0 {
			progress += ", " + text.Duration(op.expected()) + " expected"
		}
		size := 20
		if s.Width > 0 {
			size = min(max(s.Width-headingIndent-len("[]"+progress), 10), size)
		}
		rows = append(rows, []string{"Progress", s.bar(t, done, total, size) + progress})
	}
	return append(s.fold(2, s.paint(strong, op.String())+": "+s.paint(t, state)), s.fold(headingIndent, align(rows)...)...)
}

// gates are the rows for what may still hold the operation, or did.
func (s Screen) gates(op Operation) (rows [][]string) {
	begun := op.Status.BeginTime != nil
	start, err := op.Spec.Start()
	if deadline, _ := op.Spec.Deadline(); err == nil && deadline > 0 && !begun && !bookkeeping.Retried.In(&op.Status) {
		rows = append(rows, []string{"Start by", s.moment(start.Add(deadline))})
	}
	if len(op.Spec.After) > 0 && (!begun || op.reason() == crd.ReasonWaitingForOperation) {
		rows = append(rows, []string{"After", text.Line(text.List(op.Spec.After), maxMessage)})
	}
	if w := op.Spec.Window; w != nil && op.Status.Phase != crd.Completed {
		window := text.Line(fmt.Sprintf("%s %s-%s %s", cmp.Or(strings.Join(w.Days, ","), "daily"), w.Start, w.End, cmp.Or(w.TimeZone, "UTC")), 4*maxName)
		if opens, err := w.Opens(s.Now); err == nil && opens.After(s.Now) {
			window += ", opens in " + text.Span(opens.Sub(s.Now))
		} else if err == nil {
			window += ", open now"
		}
		rows = append(rows, []string{"Window", window})
	}
	if op.Status.Phase != crd.Completed {
		rows = slices.Concat(rows, s.freezes(op.Spec.Freezes), pauseReason(op.Spec.Paused, op.Spec.PauseReason))
	}
	if op.held() {
		rows = append(rows, []string{"Held since", s.moment(bookkeeping.Held.Since(&op.Status))})
	}
	return rows
}

// explanation is what the operation waits for, and what preflight found.
func (s Screen) explanation(op Operation, wide bool) []string {
	lines := append(s.wrap(waiting, "", op.unseen()), s.wrap(plain, "", op.message())...)
	return slices.Concat(lines, s.checklist(op), s.findings(op), s.holding(op), s.missing(op, wide), s.ignored(op))
}

func (s Screen) findings(op Operation) (lines []string) {
	label := s.paint(waiting, "  warning: ")
	if op.refused() {
		label = s.paint(trouble, "  problem: ")
	}
	for _, finding := range op.findings() {
		lines = append(lines, s.wrap(plain, label, finding)...)
	}
	return lines
}

func (s Screen) checklist(op Operation) (lines []string) {
	for i, item := range op.checklist() {
		if i == 0 {
			lines = s.wrap(waiting, "", "Waiting for you to:")
		}
		lines = append(lines, s.wrap(plain, "  [ ] ", item)...)
	}
	return lines
}

func (s Screen) holding(op Operation) []string {
	if op.holds() == "" {
		return nil
	}
	return s.wrap(trouble, "", "Until it completes, it holds those that name it in spec.after: "+op.holds())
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
		rows = append(rows, append([]string{number, stepName(&op.Spec, plan[i].Step), selection(plan[i].Step)}, s.stepState(op, i, &plan[i])...))
	}
	lines := s.fold(len(strconv.Itoa(len(plan)))+6, align(rows)...)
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
		if step.Soak() > 0 {
			notes = append(notes, "soak "+text.Duration(step.Soak()))
		}
		if step.HealthQuery() != "" {
			notes = append(notes, "health query")
		}
		if step.NeedsApproval() {
			notes = append(notes, "approval required")
		}
		for _, hook := range []string{crd.OptionBeforeJob, crd.OptionAfterJob} {
			if job := text.Line(step.Options[hook], 2*maxName); job != "" {
				notes = append(notes, hook+" "+job)
			}
		}
		return []string{s.paint(faint, "pending"), s.paint(faint, strings.Join(notes, ", "))}
	}
	t, state, worked := busy, "running", bookkeeping.StepWorked(&op.Status, s.Now)
	held := bookkeeping.HeldFor(&op.Status, s.Now)
	switch {
	case i < done && step.Soak() > 0:
		return []string{s.paint(good, "done"), took(step.Elapsed(s.Now), 0) + " with its soak"}
	case i < done && held.Total > held.Step:
		// Which of them was held is not stored, so none is measured against its timeout.
		return []string{s.paint(good, "done"), took(step.Elapsed(s.Now), 0)}
	case i < done:
		return []string{s.paint(good, "done"), took(step.Elapsed(s.Now), step.Timeout())}
	case op.reason() == crd.ReasonAborted:
		t, state = waiting, "aborted"
	case op.Status.Phase == crd.Failed:
		t, state = trouble, "failed"
	case op.reason() == crd.ReasonSoaking:
		return []string{s.paint(busy, "soaking"), took(worked, 0)}
	case s.timedOut(op):
		t, state = trouble, "timed out"
	case reasons[op.reason()].tone == trouble:
		t, state = trouble, "held up"
	case op.reason() == crd.ReasonWaitingForUser:
		t, state = waiting, "waiting for you"
	case op.held():
		t, state = waiting, "held"
	case s.noOperator(op):
		t, state = trouble, "unknown"
	}
	return []string{s.paint(t, state), took(worked, step.Timeout()), s.componentBar(t, op)}
}

func took(d, limit time.Duration) string {
	if limit == 0 {
		return text.Span(d)
	}
	return text.Span(d) + " of " + text.Duration(limit)
}

func (s Screen) componentBar(t tone, op Operation) string {
	c := bookkeeping.Moved.Get(&op.Status)
	if c.Total == 0 {
		return ""
	}
	return fmt.Sprintf("%s %d of %d", s.bar(t, c.Done, c.Total, 10), c.Done, c.Total)
}

// Outage warns that the timeline below it is the last one known.
func (s Screen) Outage(err error) []string {
	return append(s.wrap(trouble, "", "Reconnecting, so this may be out of date: "+err.Error()), "")
}
