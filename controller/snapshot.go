package controller

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/csng"
	"github.com/kuo/kuo/dpmgr"
	"github.com/kuo/kuo/internal/text"
	"github.com/kuo/kuo/steps"
)

// These bounds keep a status well under etcd's limit, whatever a backend says.
const (
	maxStored     = 500
	maxStoredText = 128
)

func clip(s string) string { return text.Line(s, maxStoredText) }

// snapshot stores what the given sources reported, in a fixed order, so that
// the status changes only when the data plane does.
func snapshot(status *crd.Status, o *steps.Observation, from steps.Source, targetVersion string) {
	target, _ := crd.ParseVersion(targetVersion) // Without one, nothing is behind it.
	behind := func(version string) bool {
		v, err := crd.ParseVersion(version)
		return err != nil || !v.Reached(target)
	}
	if from&steps.DPMGR != 0 {
		status.K8sInfo = snapshotInfra(&o.Infra, behind)
	}
	if from&(steps.CSNG|steps.TiCDC) != 0 {
		status.ResourcePools = snapshotPools(status.ResourcePools, o, from, behind)
	}
}

func snapshotInfra(infra *dpmgr.K8sInformation, behind func(string) bool) *crd.K8sInfo {
	info := &crd.K8sInfo{
		CloudProvider:               clip(infra.CloudProvider),
		TargetVersion:               clip(infra.TargetVersion),
		ControlPlane:                crd.ControlPlane{Name: clip(infra.ControlPlane.Name), Version: clip(infra.ControlPlane.Version)},
		ExpectedWorkerNodePoolCount: infra.ExpectedWorkerNodePoolCount,
	}
	addons := slices.SortedStableFunc(slices.Values(infra.Addons), func(a, b dpmgr.Addon) int { return cmp.Compare(a.Name, b.Name) })
	for _, a := range addons[:min(len(addons), maxStored)] {
		info.Addons = append(info.Addons, crd.Addon{
			Name: clip(a.Name), Version: clip(a.Version), TargetVersion: clip(a.TargetVersion), K8sVersion: clip(a.K8sVersion),
		})
	}
	rank := func(p dpmgr.NodePool) int { return urgency(!p.Ready || p.Deleting, behind(p.Version)) }
	pools := slices.SortedStableFunc(slices.Values(infra.NodePools), func(a, b dpmgr.NodePool) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.Name, b.Name))
	})
	for _, p := range pools[:min(len(pools), maxStored)] {
		p.Name, p.Kind, p.Version = clip(p.Name), clip(p.Kind), clip(p.Version)
		info.NodePools = append(info.NodePools, crd.NodePool(p))
	}
	return info
}

// urgency ranks what is in motion first, then what has yet to move.
func urgency(inMotion, behind bool) int {
	switch {
	case inMotion:
		return 0
	case behind:
		return 1
	}
	return 2
}

// listed is a component on its way into the status.
type listed struct {
	crd.Component
	pool    *crd.ResourcePool
	source  steps.Source
	urgency int
}

func sourceOf(c crd.Component) steps.Source { return steps.SourceOf(c.ComponentType) }

func snapshotPools(stored []crd.ResourcePool, o *steps.Observation, from steps.Source, behind func(string) bool) []crd.ResourcePool {
	var all []listed
	headers := map[string]*crd.ResourcePool{}
	add := func(pool crd.ResourcePool, c csng.Component, sources steps.Source) {
		source := steps.SourceOf(c.ComponentType)
		if source&sources == 0 {
			return
		}
		if headers[pool.ID] == nil {
			headers[pool.ID] = &crd.ResourcePool{ID: clip(pool.ID), Phase: clip(pool.Phase), Version: clip(pool.Version)}
		}
		live := !c.In(csng.PhaseSuspended)
		all = append(all, listed{
			crd.Component{ID: c.ID, ComponentType: c.ComponentType, Phase: c.Phase, Version: c.Version, NodeVersion: c.NodeVersion},
			headers[pool.ID], source, urgency(live && !c.In(csng.PhaseRunning), live && behind(c.NodeVersion)),
		})
	}
	// CSNG goes first, for it is the owner of a pool's own phase and version.
	for _, source := range []steps.Source{steps.CSNG, steps.TiCDC} {
		if source&from != 0 {
			for _, pool := range o.Pools(source) {
				for _, c := range pool.Components {
					add(crd.ResourcePool{ID: pool.ID, Phase: pool.Phase, Version: pool.Version}, c, source)
				}
			}
			continue
		}
		for _, pool := range stored {
			for _, c := range pool.Components {
				add(pool, csng.Component{ID: c.ID, ComponentType: c.ComponentType, Phase: c.Phase, Version: c.Version, NodeVersion: c.NodeVersion}, source)
			}
		}
	}
	var order []*crd.ResourcePool
	for _, c := range mostUrgent(all) {
		if len(c.pool.Components) == 0 {
			order = append(order, c.pool)
		}
		c.pool.Components = append(c.pool.Components, crd.Component{
			ID: clip(c.ID), ComponentType: clip(c.ComponentType), Phase: clip(c.Phase), Version: clip(c.Version), NodeVersion: clip(c.NodeVersion),
		})
	}
	pools := make([]crd.ResourcePool, len(order))
	for i, pool := range order {
		pools[i] = *pool
	}
	return pools
}

// mostUrgent returns the components to store. Each backend keeps at least one:
// that is how its later empty listing is known to be wrong.
func mostUrgent(all []listed) []listed {
	slices.SortFunc(all, func(a, b listed) int {
		if a.urgency != b.urgency {
			return a.urgency - b.urgency
		}
		if a.pool != b.pool {
			return cmp.Compare(a.pool.ID, b.pool.ID)
		}
		return cmp.Compare(a.ID, b.ID)
	})
	if len(all) <= maxStored {
		return all
	}
	if other := slices.IndexFunc(all, func(c listed) bool { return c.source != all[0].source }); other >= maxStored {
		all[maxStored-1] = all[other]
	}
	return all[:maxStored]
}

// omissions says which of the stored observations are full.
func omissions(status *crd.Status) []string {
	var notes []string
	note := func(n int, field, things string) {
		if n >= maxStored {
			notes = append(notes, fmt.Sprintf("status.%s shows only %d %s, and any more are left out", field, maxStored, things))
		}
	}
	var components int
	for _, pool := range status.ResourcePools {
		components += len(pool.Components)
	}
	note(components, "resourcePools", "components")
	if status.K8sInfo != nil {
		note(len(status.K8sInfo.NodePools), "k8sInfo", "node pools")
		note(len(status.K8sInfo.Addons), "k8sInfo", "add-ons")
	}
	return notes
}
