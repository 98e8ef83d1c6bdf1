package decide

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/csng"
	"github.com/kuo/kuo/internal/bookkeeping"
	"github.com/kuo/kuo/internal/text"
	"github.com/kuo/kuo/steps"
)

// A component is not forgotten when a listing leaves it out, for its pods may still be there.
type component = bookkeeping.Component

type componentKey struct{ pool, id, componentType string }

func keyOf(c component) componentKey {
	return componentKey{c.Pool.ID, c.ID, strings.ToUpper(c.ComponentType)}
}

const inPhase = ", in phase "

func isMissing(phase string) bool {
	return phase == crd.PhaseNotListed || phase == crd.PhaseConfirmedGone
}

// listedBy returns the backends that could list the component.
func listedBy(c component) steps.Source {
	if c.ComponentType == "" {
		return Listings
	}
	return steps.SourceOf(c.ComponentType)
}

// merge returns what is known once the given backends' listings are added.
func merge(known []component, o *steps.Observation, from steps.Source) []component {
	var merged []component
	pools, listed := map[string]*crd.ResourcePool{}, sets.New[componentKey]()
	if from&steps.CSNG == 0 { // CSNG is the owner of a pool's own phase and version.
		for _, c := range known {
			if listedBy(c) == steps.CSNG {
				pools[c.Pool.ID] = c.Pool
			}
		}
	}
	for _, pool := range o.Pools(from) {
		id := storedName(pool.ID)
		if pools[id] == nil {
			pools[id] = &crd.ResourcePool{ID: id, Phase: clip(pool.Phase), Version: clip(pool.Version)}
		}
		for _, reported := range pool.Components {
			c := component{Component: storedComponent(reported), Pool: pools[id]}
			merged = append(merged, c)
			key := keyOf(c)
			// It is also the one that was seen without its type, or whose long name an earlier release cut short.
			listed.Insert(key, componentKey{id, c.ID, ""}, componentKey{clip(pool.ID), clip(reported.ID), key.componentType})
		}
	}
	for _, c := range known {
		expected := listedBy(c)&^from == 0
		// One of a type that no target moves may have been given such a type since, as monitors were.
		retyped := steps.Reads(crd.Step{Target: keyOf(c).componentType}) == 0 && listed.Has(componentKey{c.Pool.ID, c.ID, ""})
		if listed.Has(keyOf(c)) || retyped || expected && csng.OffWorkers(c.Phase) {
			continue
		}
		if expected && !isMissing(c.Phase) {
			if !strings.EqualFold(c.Phase, csng.PhaseRunning) {
				// It was in motion or had failed, so its version must not read as a finished move.
				c.NodeVersion = clip(c.NodeVersion + inPhase + cmp.Or(c.Phase, "unknown"))
				c.OffChosenNodes = false
			}
			c.Phase = crd.PhaseNotListed
		}
		c.Pool = cmp.Or(pools[c.Pool.ID], c.Pool)
		merged = append(merged, c)
	}
	return withoutNameless(merged)
}

// withoutNameless drops each entry that lacks an ID and is accounted for by a
// missing one. Stored as well, it would itself go missing with the next good reply.
func withoutNameless(all []component) []component {
	type likeness struct {
		componentKey
		nodeVersion string
	}
	named := func(c component) bool { return c.ID != "" && c.Pool.ID != "" }
	accounted := sets.New[likeness]()
	for _, c := range all {
		if key := keyOf(c); named(c) && c.Phase == crd.PhaseNotListed {
			version, _, _ := strings.Cut(c.NodeVersion, inPhase)
			accounted.Insert(likeness{componentKey{"", key.id, key.componentType}, version}, likeness{componentKey{key.pool, "", key.componentType}, version})
		}
	}
	return slices.DeleteFunc(all, func(c component) bool {
		return !named(c) && !isMissing(c.Phase) && accounted.Has(likeness{keyOf(c), c.NodeVersion})
	})
}

func storedComponent(c csng.Component) crd.Component {
	stored := crd.Component{
		ID: storedName(c.ID), ComponentType: clip(c.ComponentType), Phase: clip(c.Phase), Version: clip(c.Version), NodeVersion: clip(c.NodeVersion),
		OffChosenNodes: c.Replacement != nil && c.Replacement.OnChosenNodes == 0,
	}
	if isMissing(stored.Phase) {
		stored.Phase += " (reported)" // These phases are kuo's to give.
	}
	return stored
}

// storedName is clip, but keeps different names different.
func storedName(s string) string {
	if clip(s) == s {
		return s
	}
	return text.Line(s, maxStoredText-13) + "~" + digest(6, s)
}

// missing returns the components that steps need to know of beside the listings.
func missing(known []component) []steps.Missing {
	var all []steps.Missing
	for _, c := range known {
		if isMissing(c.Phase) {
			m := steps.Missing{
				Pool: c.Pool.ID, Confirmed: c.Phase == crd.PhaseConfirmedGone,
				Component: csng.Component{ID: c.ID, ComponentType: c.ComponentType, NodeVersion: c.NodeVersion},
			}
			if c.OffChosenNodes {
				m.Replacement = &csng.Replacement{OnAddedNodes: 1} // The status does not say, so a move back must not take it to have returned.
			}
			all = append(all, m)
		}
	}
	return all
}

// offerGone offers the token that confirms exactly these components.
func (d *decider) offerGone(notListed []component) {
	var keys []string
	for _, c := range notListed {
		keys = append(keys, fmt.Sprintf("%q", keyOf(c)))
	}
	slices.Sort(keys)
	if len(keys) == 0 {
		bookkeeping.ComponentsMissing.Remove(d.status)
	} else if subject := digest(4, d.op.UID, keys); !strings.HasPrefix(bookkeeping.ComponentsMissing.Get(d.status), subject) {
		// The second half is new each time that they go missing.
		bookkeeping.ComponentsMissing.Restart(d.status, subject+digest(4, d.op.ResourceVersion), d.Now)
	}
}

// confirmGone acts on the status that the person saw, before any new listing.
func (d *decider) confirmGone(by string) {
	known, err := bookkeeping.Components(d.status)
	if err != nil {
		return // observe reports it.
	}
	names := d.describeMissing()
	for i, c := range known {
		if c.Phase == crd.PhaseNotListed {
			known[i].Phase = crd.PhaseConfirmedGone
		}
	}
	if d.storeComponents(known) == nil {
		d.useToken(crd.Gone)
		d.record(bookkeeping.RecordConfirmedGone, crd.Gone, names)
		d.emit("ConfirmedGone", fmt.Sprintf("confirmed as gone%s: %s", by, names))
		d.Timers.poll, d.Timers.preflight = d.Now, d.Now
	}
}

func (d *decider) describeMissing() string {
	known, _ := bookkeeping.Components(d.status) // observe reports any error.
	var names []string
	for _, c := range known {
		if c.Phase == crd.PhaseNotListed {
			names = append(names, cmp.Or(c.ID, "unknown")+" in "+cmp.Or(c.Pool.ID, "unknown"))
		}
	}
	return text.List(names)
}

// storeComponents puts them in a fixed order, so that the status changes only when
// the data plane does: what needs a person, what is in motion, what has yet to move.
func (d *decider) storeComponents(all []component) error {
	slices.SortStableFunc(all, func(a, b component) int {
		return cmp.Or(cmp.Compare(a.Pool.ID, b.Pool.ID), cmp.Compare(a.ID, b.ID), cmp.Compare(a.ComponentType, b.ComponentType))
	})
	var ranks [4][]component
	isBehind := behind(d.op.Spec.TargetVersion)
	for _, c := range all {
		rank := 0
		if live := !csng.OffWorkers(c.Phase) && !isMissing(c.Phase); c.Phase != crd.PhaseNotListed {
			rank = 1 + urgency(live && !strings.EqualFold(c.Phase, csng.PhaseRunning), live && (isBehind(c.NodeVersion) || d.op.Spec.Replace != nil && !c.OffChosenNodes))
		}
		ranks[rank] = append(ranks[rank], c)
	}
	err := bookkeeping.SetComponents(d.status, slices.Concat(ranks[:]...), d.Now)
	if err == nil {
		d.offerGone(ranks[0])
	}
	return err
}

// forgetChoice drops what was seen of the chosen nodes after an edit that may have changed spec.replace.
// That field is fixed once a step has begun.
func (d *decider) forgetChoice() {
	known, err := bookkeeping.Components(d.status)
	if err != nil || !slices.ContainsFunc(known, func(c component) bool { return c.OffChosenNodes }) {
		return // observe reports any error.
	}
	for i := range known {
		known[i].OffChosenNodes = false
	}
	_ = d.storeComponents(known) // They fitted before, and are no larger now.
}

// forgetComponents also answers a person's removal of status.resourcePools,
// which says that whatever is no longer listed is gone.
func (d *decider) forgetComponents() {
	bookkeeping.DropMoreComponents(d.status)
	bookkeeping.ComponentsMissing.Remove(d.status)
}
