package view

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kuo/kuo/internal/plan"
	"github.com/kuo/kuo/internal/text"
)

// NoDatabase is what to say of a data plane that has none.
const NoDatabase = "there is no TiDB in this cluster, so kuo has nothing to move; check the kubeconfig's context"

// Summary says what a plan would do to one data plane, and what would stop it.
func (s Screen) Summary(d plan.DataPlane) []string {
	heading := s.fold(2, s.paint(strong, "Data plane "+text.Line(text.Escape(d.ID), maxMessage)))
	switch {
	case d.NoDatabase:
		return append(heading, s.wrap(waiting, "", strings.ToUpper(NoDatabase[:1])+NoDatabase[1:]+".")...)
	case d.Summary == nil:
		return append(heading, s.wrap(trouble, "Cannot be read: ", d.Err.Error())...)
	}
	return paragraphs(append(heading, s.fold(len("Control plane  "), align(figures(d))...)...), s.plannedSteps(d), s.verdict(d))
}

func figures(d plan.DataPlane) [][]string {
	sum := d.Summary
	var workers []string
	for _, version := range slices.Sorted(maps.Keys(sum.Workers)) {
		workers = append(workers, fmt.Sprintf("%d on %s", sum.Workers[version], text.Line(version, 2*maxName)))
	}
	rows := [][]string{
		{"Control plane", text.Line(sum.ControlPlane, 2*maxName) + " now, " + sum.Target + " after"},
		{"Worker nodes", cmp.Or(text.List(workers), "none")},
	}
	if d.Operation == nil {
		return rows
	}
	rows = append(rows,
		[]string{"To move", moved(sum.Total()) + ", of " + text.Count(sum.Databases, "database")},
		[]string{"Nodes to add", fmt.Sprintf("%d, if as many as the old; at the peak, %d worker nodes", sum.NodesToAdd, sum.Peak)})
	if sum.Copying > 0 {
		rows = append(rows, []string{"Copying data", "about " + text.Duration(sum.Copying) + ", off local volumes"})
	}
	return rows
}

func moved(m plan.Moved) string {
	if m.Pods == 0 {
		return text.Count(m.Components, "component")
	}
	return text.Count(m.Pods, "pod") + " in " + text.Count(m.Components, "component")
}

func (s Screen) plannedSteps(d plan.DataPlane) []string {
	if d.Operation == nil {
		return nil
	}
	planned := d.Operation.Spec.Steps
	var rows [][]string
	for i, step := range planned {
		var what string
		if m := d.Summary.Moves[i]; m.Components > 0 {
			what = "moves " + moved(m)
		} else if i < len(d.Changes) {
			what = text.Line(d.Changes[i], maxMessage)
		}
		rows = append(rows, []string{fmt.Sprintf("%*d", 2+len(strconv.Itoa(len(planned))), i+1), stepName(step), selection(step), what})
	}
	lines := s.fold(len(strconv.Itoa(len(planned)))+6, align(rows)...)
	if d.Summary.Interruptible {
		return paragraphs(lines, s.wrap(plain, "", "A pause, a freeze, the end of a window or bad health stops a step between pods."))
	}
	return lines
}

func blockersAndWarnings(d plan.DataPlane) (blockers, warnings []string) {
	if d.Err != nil {
		blockers = append(blockers, d.Err.Error())
	}
	for _, f := range d.Findings {
		switch {
		case f.Warning:
			warnings = append(warnings, f.String())
		case len(f.Blockers) > 0:
			blockers = append(blockers, f.Blockers...)
		default:
			blockers = append(blockers, f.String())
		}
	}
	return blockers, warnings
}

// verdict has every blocker and warning, however many.
func (s Screen) verdict(d plan.DataPlane) []string {
	blockers, warnings := blockersAndWarnings(d)
	var lines []string
	for _, blocker := range blockers {
		lines = append(lines, s.wrap(plain, s.paint(trouble, "blocker: "), blocker)...)
	}
	for _, warning := range warnings {
		lines = append(lines, s.wrap(plain, s.paint(waiting, "warning: "), warning)...)
	}
	switch {
	case len(blockers) > 0:
		return append(lines, s.paint(trouble, text.Count(len(blockers), "blocker")+", "+text.Count(len(warnings), "warning")+"."))
	case d.Operation == nil:
		return append(lines, s.paint(good, "Nothing remains to be done."))
	}
	return append(lines, s.paint(good, "No blockers, "+text.Count(len(warnings), "warning")+"."))
}
