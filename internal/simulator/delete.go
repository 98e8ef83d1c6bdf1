package simulator

import (
	"fmt"
	"slices"
	"time"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/csng"
	"github.com/kuo/kuo/dpmgr"
	"github.com/kuo/kuo/internal/contract"
	"github.com/kuo/kuo/internal/text"
)

type poolRef struct{ name, version string }

func refOf(pool dpmgr.NodePool) poolRef { return poolRef{pool.Name, pool.Version} }

// deleteNodePool, like the real one, deletes whatever runs on the nodes.
func (p *plane) deleteNodePool(version string, start time.Time) error {
	selector, err := contract.ParseVersion("k8s_version", version)
	if err != nil {
		return err
	}
	taken := map[poolRef]bool{}
	var versions []crd.Version
	for _, pool := range p.Infra.NodePools {
		v, err := crd.ParseVersion(pool.Version)
		if err != nil || !pool.Is(dpmgr.KindWorker) || !selector.Selects(v) || p.doomed[refOf(pool)] {
			continue
		}
		taken[refOf(pool)], p.doomed[refOf(pool)] = true, true
		if !slices.Contains(versions, v) {
			versions = append(versions, v)
		}
	}
	for _, v := range versions {
		if victims := p.componentsOn(v); len(victims) > 0 {
			p.damage(fmt.Sprintf("the %s worker pools were deleted under %s", v, text.List(victims)))
		}
	}
	p.schedule(start, func() {
		for i, pool := range p.Infra.NodePools {
			p.Infra.NodePools[i].Deleting = pool.Deleting || taken[refOf(pool)]
		}
	})
	p.schedule(start.Add(p.pace), func() {
		p.Infra.NodePools = slices.DeleteFunc(p.Infra.NodePools, func(pool dpmgr.NodePool) bool { return taken[refOf(pool)] })
		for ref := range taken {
			delete(p.doomed, ref)
		}
	})
	return nil
}

// componentsOn names the components that have, or are about to have, pods on nodes of a version.
func (p *plane) componentsOn(nodes crd.Version) []string {
	var names []string
	for _, pool := range p.Pools {
		for _, c := range pool.Components {
			if ref := (componentRef{pool.ID, c.ID}); holds(nodes, c, p.moves[ref]) {
				names = append(names, ref.String())
			}
		}
	}
	return names
}

func holds(nodes crd.Version, c csng.Component, m *move) bool {
	lowest, err := crd.ParseVersion(c.NodeVersion)
	switch {
	case c.In(csng.PhaseSuspended):
		return false
	case err != nil:
		return true // It could be anywhere.
	case m != nil:
		// Every version on the way counts: an earlier move may have stopped there.
		return nodes.Compare(lowest) == 0 || nodes.Reached(lowest) && m.to.Reached(nodes)
	case c.In(csng.PhaseUpgrading):
		return nodes.Reached(lowest) // Someone else is moving it, to who knows where.
	}
	return nodes.Compare(lowest) == 0
}
