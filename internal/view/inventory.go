package view

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/internal/plan"
	"github.com/kuo/kuo/internal/text"
)

// Inventory is Summary for a fleet: a row for each data plane, the totals, and every blocker and warning.
func (s Screen) Inventory(fleet []plan.DataPlane) []string {
	rows := [][]string{{"WAVE", "DATA PLANE", "VERSION", "NODES", "ADD", "MOVE", "STEPS", "STATE"}}
	var total planSize
	var waves, ready, idle int
	var blockers, warnings groupedFindings
	for _, d := range fleet {
		id, wave := text.Line(text.Escape(d.ID), 2*maxName), "-"
		if d.Wave > 0 {
			wave, waves = strconv.Itoa(d.Wave), d.Wave
		}
		known := []string{"?", "?", "?", "?", "?"}
		if d.Summary != nil {
			size := sizeOfPlan(d)
			total.add(size)
			known = append([]string{text.Line(d.Summary.ControlPlane, maxName)}, size.cells()...)
		}
		stops, doubts := blockersAndWarnings(d)
		state := s.paint(good, "ready")
		switch {
		case d.Summary == nil:
			state = s.paint(trouble, "unreadable")
		case len(stops) > 0:
			state = s.paint(trouble, text.Count(len(stops), "blocker"))
		case d.NoDatabase:
			state, idle, doubts = s.paint(waiting, "no TiDB"), idle+1, append(doubts, NoDatabase)
		case d.Operation == nil && d.NothingChosen != "":
			state, idle = s.paint(faint, "no node chosen"), idle+1
		case d.Operation == nil:
			state, idle = s.paint(faint, "up to date"), idle+1
		case len(doubts) > 0:
			state, ready = s.paint(waiting, text.Count(len(doubts), "warning")), ready+1
		default:
			ready++
		}
		blockers.add(id, stops)
		warnings.add(id, doubts)
		rows = append(rows, slices.Concat([]string{wave, id}, known, []string{state}))
	}
	rows = append(rows, slices.Concat([]string{"", "total", ""}, total.cells(), []string{""}))

	closing := good
	if ready+idle < len(fleet) {
		closing = trouble
	}
	var legend []string
	if total.steps > 0 {
		added := "new worker nodes"
		if slices.ContainsFunc(fleet, func(d plan.DataPlane) bool { return d.Operation != nil && !d.Operation.Spec.OnlyReplaces() }) {
			added += ", if as many as the old"
		}
		legend = slices.Concat(
			s.wrap(plain, "ADD:  ", fmt.Sprintf("%s; %d in all before any cleanup", added, total.nodes+total.added)),
			s.wrap(plain, "MOVE: ", moved(total.moved)),
			s.chosenInFleet(fleet))
	}
	return paragraphs(align(rows), legend,
		slices.Concat(s.grouped(s.paint(trouble, "blocker: "), blockers, len(fleet)), s.grouped(s.paint(waiting, "warning: "), warnings, len(fleet))),
		s.wrap(closing, "", fmt.Sprintf("%s, %s: %d ready, %d blocked, %d with nothing to do.",
			text.Count(len(fleet), "data plane"), text.Count(waves, "wave"), ready, len(fleet)-ready-idle, idle)),
		s.replaceHint(fleet...))
}

// chosenInFleet counts the nodes that are to be replaced. Each data plane's choice has only the names of its own nodes.
func (s Screen) chosenInFleet(fleet []plan.DataPlane) []string {
	var whole crd.Replace
	var count int
	for _, d := range fleet {
		if d.Summary != nil && d.Summary.Replace != nil {
			names := slices.Concat(whole.Nodes, d.Summary.Replace.Nodes)
			whole, count = *d.Summary.Replace, count+d.Summary.Chosen
			whole.Nodes = slices.Compact(slices.Sorted(slices.Values(names)))
		}
	}
	if count == 0 {
		return nil
	}
	return s.wrap(plain, "", "To replace: "+text.Count(count, "node")+": "+describeChoice(&whole))
}

// planSize is the figures of one row.
type planSize struct {
	nodes, added, steps int
	moved               plan.Moved
}

func sizeOfPlan(d plan.DataPlane) planSize {
	size := planSize{added: d.Summary.NodesToAdd, steps: len(d.Summary.Moves), moved: d.Summary.Total()}
	for _, count := range d.Summary.Workers {
		size.nodes += count
	}
	return size
}

func (p *planSize) add(q planSize) {
	p.nodes, p.added, p.steps = p.nodes+q.nodes, p.added+q.added, p.steps+q.steps
	p.moved = plan.Moved{Components: p.moved.Components + q.moved.Components, Pods: p.moved.Pods + q.moved.Pods}
}

func (p *planSize) cells() []string {
	return []string{strconv.Itoa(p.nodes), strconv.Itoa(p.added), strconv.Itoa(p.moved.Components), strconv.Itoa(p.steps)}
}

// groupedFindings has each message once, in the order first met, with the data planes that it is true of.
type groupedFindings struct {
	messages []string
	ids      map[string][]string
}

func (g *groupedFindings) add(id string, messages []string) {
	if g.ids == nil {
		g.ids = map[string][]string{}
	}
	added := map[string]bool{}
	for _, message := range messages {
		if g.ids[message] == nil {
			g.messages = append(g.messages, message)
		}
		if !added[message] {
			added[message], g.ids[message] = true, append(g.ids[message], id)
		}
	}
}

func (s Screen) grouped(label string, g groupedFindings, fleetSize int) (lines []string) {
	for _, message := range g.messages {
		where := strings.Join(g.ids[message], ", ")
		if len(g.ids[message]) == fleetSize {
			where = "every data plane"
		}
		lines = append(append(lines, s.wrap(plain, label, message)...), s.wrap(strong, "     in: ", where)...)
	}
	return lines
}
