package steps

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/csng"
	"github.com/kuo/kuo/internal/text"
)

// remarks are the blockers and warnings that the backends have for the components of a plan.
// Each is kept once, though a plan may move a component at several hops.
type remarks struct {
	blocked  []component // in the order in which the plan meets them
	blockers map[*csng.Component][]string
	warnings map[string][]string // the components that each concerns
	seen     sets.Set[remark]
}

type remark struct {
	about *csng.Component
	text  string
}

func newRemarks() remarks {
	return remarks{blockers: map[*csng.Component][]string{}, warnings: map[string][]string{}, seen: sets.New[remark]()}
}

// unseen returns the texts that have not been noted about the component yet, and notes them.
func (r *remarks) unseen(c component, texts []string) (fresh []string) {
	for _, said := range texts {
		if key := (remark{c.Component, said}); !r.seen.Has(key) {
			r.seen.Insert(key)
			fresh = append(fresh, said)
		}
	}
	return fresh
}

func (r *remarks) block(c component, blockers ...string) {
	for _, blocker := range r.unseen(c, blockers) {
		if len(r.blockers[c.Component]) == 0 {
			r.blocked = append(r.blocked, c)
		}
		r.blockers[c.Component] = append(r.blockers[c.Component], blocker)
	}
}

func (r *remarks) caution(c component, warnings ...string) {
	for _, warning := range r.unseen(c, checklist(warnings)) {
		r.warnings[warning] = append(r.warnings[warning], c.name())
	}
}

// mustMove notes what the backend says of any move of the component, and the blockers of this move's direction.
func (r *remarks) mustMove(c component, directionBlockers ...string) {
	r.block(c, slices.Concat(c.Blockers, directionBlockers)...)
	r.caution(c, c.Warnings...)
}

// mustMoveForward only warns of downtime once the operation has begun, because an earlier
// release may have begun it without the option. The backend then holds the pod until the option is added.
func (m *model) mustMoveForward(c component, allowsDowntime bool) {
	m.mustMove(c, c.ForwardBlockers...)
	if blank(c.Downtime) {
		return
	}
	refusal := fmt.Sprintf(`%s; to accept that, plan with --%s, or give its step the option %[2]s: "true"`, text.Line(c.Downtime, 200), crd.OptionAllowDowntime)
	if !allowsDowntime && !m.Begun {
		m.block(c, refusal)
	} else if !slices.Contains(m.blockers[c.Component], refusal) {
		m.caution(c, c.Downtime)
	}
}

func (m *model) reportRemarks() {
	for _, warning := range slices.Sorted(maps.Keys(m.warnings)) {
		m.at("").warn("%s: %s", text.List(m.warnings[warning]), warning)
	}
	var blocked []string
	for _, c := range m.blocked {
		blocked = append(blocked, c.name()+" ("+joinBlockers(m.blockers[c.Component])+")")
	}
	if len(blocked) > 0 {
		m.report.Add(Finding{Message: "the data plane: some components cannot be moved: " + text.List(blocked), Blockers: blocked})
	}
}

// joinBlockers bounds each blocker by itself, so that a long one does not cut off the remedy of the next.
func joinBlockers(blockers []string) string {
	const most = 3
	list := checklist(blockers)
	if len(list) > most {
		list = append(list[:most], fmt.Sprintf("and %d more", len(list)-most))
	}
	return strings.Join(list, "; ")
}
