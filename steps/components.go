package steps

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/csng"
	"github.com/kuo/kuo/internal/text"
)

// components moves the components of one type to new nodes.
type components struct{ backend Source }

func (k components) reads(s crd.Step) Source {
	if len(s.ResourcePoolIDs) > 0 {
		// TiCDC-Service need not list a pool without TiCDC, so only CSNG can
		// tell such a pool from a misspelt one.
		return k.backend | CSNG
	}
	return k.backend
}

// selects returns the test for the components that the step is about.
func (s step) selects() func(component) bool {
	pools, ids := sets.New(s.ResourcePoolIDs...), sets.New(s.ComponentIDs...)
	return func(c component) bool {
		return c.Is(s.Target) && (len(pools) == 0 || pools.Has(c.pool)) && (len(ids) == 0 || ids.Has(c.ID))
	}
}

// selection returns the selected components, with an error if an ID matches nothing.
func (k components) selection(s step, o *Observation) ([]component, error) {
	unknownPools, unknownIDs := sets.New(s.ResourcePoolIDs...), sets.New(s.ComponentIDs...)
	for _, pool := range o.Pools(k.reads(s.Step)) {
		unknownPools.Delete(pool.ID)
	}
	var selected []component
	selects := s.selects()
	for c := range o.components(k.backend) {
		if selects(c) {
			selected = append(selected, c)
			unknownIDs.Delete(c.ID)
		}
	}
	var faults []string
	if len(unknownPools) > 0 {
		faults = append(faults, "resourcePoolIds: no resource pool is called "+quoted(unknownPools))
	}
	if len(unknownIDs) > 0 {
		faults = append(faults, fmt.Sprintf("componentIds: no %s component in the selected pools is called %s", s.Target, quoted(unknownIDs)))
	}
	if len(faults) > 0 {
		return selected, fmt.Errorf("%s; correct or remove the ID", strings.Join(faults, "; "))
	}
	return selected, nil
}

func quoted(ids sets.Set[string]) string {
	list := sets.List(ids)
	for i, id := range list {
		list[i] = fmt.Sprintf("%.128q", id)
	}
	return text.List(list)
}

func (k components) judge(s step, o *Observation) (Progress, error) {
	selected, err := k.selection(s, o)
	if err != nil {
		return Progress{}, err
	}
	if len(selected) == 0 {
		return Progress{Message: fmt.Sprintf("nothing to do: there are no %s components to move", s.Target)}, nil
	}
	// In a fixed order, so that the message changes only when the facts do.
	slices.SortFunc(selected, byName)
	var p Progress
	var suspended, unmoved int
	var failed []string
	for _, c := range selected {
		moved := reached(c.NodeVersion, s.version)
		switch {
		case c.In(csng.PhaseSuspended):
			suspended++
			continue
		case moved && c.In(csng.PhaseRunning):
			continue
		case c.In(csng.PhaseUpgrading):
			p.Underway = true
		case c.In(csng.PhaseFailed):
			if failed = append(failed, c.name()+c.explanation()); p.Culprit == "" {
				p.Culprit = c.name()
			}
		}
		if !moved {
			unmoved++
		}
		p.Awaited = append(p.Awaited, c.name())
	}
	total := len(selected) - suspended
	p.Message = fmt.Sprintf("%d of %d %s components on %s", total-len(p.Awaited), total, s.Target, s.version)
	if suspended > 0 {
		p.Message += fmt.Sprintf(" (%d suspended, skipped)", suspended)
	}
	if p.Done() {
		return p, nil
	}
	p.Message += "; waiting for " + text.List(p.Awaited) + firstExplanation(selected)
	// Components that have moved and are only starting up need no second request.
	p.Underway = p.Underway || unmoved == 0
	if len(failed) > 0 {
		p.Failure = "in phase Failed: " + text.List(failed)
	}
	p.Calls = []Call{{To: k.backend, Name: UpgradeComponents, Version: s.Version, Components: csng.UpgradeRequest{
		ComponentType: s.Target, NodeVersion: s.Version, ResourcePoolIDs: k.ownPools(s, o), ComponentIDs: s.ComponentIDs,
	}}}
	return p, nil
}

// ownPools returns those of the step's pools that its backend knows. Some
// component is awaited, so a selection never shrinks to none, which means all.
func (k components) ownPools(s step, o *Observation) []string {
	known := sets.New[string]()
	for _, pool := range o.Pools(k.backend) {
		known.Insert(pool.ID)
	}
	return slices.DeleteFunc(slices.Clone(s.ResourcePoolIDs), func(id string) bool { return !known.Has(id) })
}

func byName(a, b component) int {
	if a.pool != b.pool {
		return strings.Compare(a.pool, b.pool)
	}
	return strings.Compare(a.ID, b.ID)
}

func (c component) explanation() string {
	if c.Message == "" {
		return ""
	}
	return " (" + explained(c.Message) + ")"
}

// firstExplanation passes on what the backend says of a component in motion.
func firstExplanation(selected []component) string {
	for _, c := range selected {
		if c.Message != "" && !c.In(csng.PhaseRunning) && !c.In(csng.PhaseSuspended) && !c.In(csng.PhaseFailed) {
			return "; " + c.name() + " is " + brief(c.Phase) + c.explanation()
		}
	}
	return ""
}

func (k components) check(_ step, c *checker) {
	if k.backend == TiCDC && c.NoTiCDC {
		c.problem("the operator runs with --ticdc-url=none; give it TiCDC-Service's URL, or remove the step")
	}
}

func (k components) play(s step, m *model) (string, bool) {
	if _, err := k.selection(s, &m.Observation); err != nil {
		m.problem("%v", err)
	}
	var moving, failed []string
	selects := s.selects()
	for c := range m.live() {
		if !selects(c) {
			continue
		}
		if c.In(csng.PhaseFailed) {
			failed = append(failed, c.name()+c.explanation())
		}
		if !reached(c.NodeVersion, s.version) {
			moving = append(moving, c.name())
			m.mustMove(c)
			c.NodeVersion = s.Version
		}
	}
	if len(failed) > 0 && m.controlPlaneMoves {
		m.problem("already in phase Failed: %s; repair that before the control plane moves", text.List(failed))
	}
	if len(moving) == 0 {
		return "no " + s.Target + " component needs to move", false
	}
	if len(m.workers(func(v crd.Version) bool { return v.Compare(s.version) == 0 })) == 0 {
		m.problem("there are no worker pools on %s to move to; add a %s step for %s before it", s.version, targetInfra, s.version)
	}
	return fmt.Sprintf("moves %s to %s: %s", text.Count(len(moving), "component"), s.version, text.List(moving)), true
}
