package plan

import (
	"slices"
	"time"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/csng"
	"github.com/kuo/kuo/dpmgr"
	"github.com/kuo/kuo/steps"
)

// A Summary is what a reviewer asks of a plan.
type Summary struct {
	ControlPlane, Target string
	// Workers counts the worker nodes of each version.
	Workers map[string]int
	// Databases counts the resource pools.
	Databases int
	// Moves has what each step of the plan moves; nothing for most kinds of step.
	Moves []Moved
	// NodesToAdd takes the new nodes to be as many as the old. Peak is the most worker nodes at any one time.
	NodesToAdd, Peak int
	// Copying estimates the time that goes on data which cannot follow its pods.
	Copying time.Duration
	// Interruptible is whether the end of a window or bad health would stop a move between pods.
	Interruptible bool
}

// Moved counts components, and their pods where the backend says how many.
type Moved struct{ Components, Pods int }

// Total is all that the plan moves.
func (s *Summary) Total() (total Moved) {
	for _, m := range s.Moves {
		total.Components, total.Pods = total.Components+m.Components, total.Pods+m.Pods
	}
	return total
}

func summarize(o *steps.Observation, plan []crd.Step, to crd.Version) *Summary {
	s := &Summary{ControlPlane: o.Infra.ControlPlane.Version, Target: to.String(), Workers: map[string]int{}}
	var old, fresh int
	var oldest string
	for _, pool := range o.Infra.NodePools {
		if !pool.Is(dpmgr.KindWorker) {
			continue
		}
		s.Workers[pool.Version] += int(pool.Count)
		if s.Peak += int(pool.Count); reached(pool.Version, to.String()) {
			fresh += int(pool.Count)
		} else if !pool.Deleting {
			if old += int(pool.Count); oldest == "" || !reached(pool.Version, oldest) {
				oldest = pool.Version
			}
		}
	}
	nodes := s.Peak
	pools, databases := o.Pools(steps.AllSources), map[string]bool{}
	for _, pool := range pools {
		databases[pool.ID] = true
	}
	for _, step := range plan {
		s.Moves, s.Copying = append(s.Moves, movedBy(step, pools)), s.Copying+o.CopyTime(step)
		s.Interruptible = s.Interruptible || steps.MovesComponents(step) && step.Interruptible() && o.CanWithdraw&steps.SourceOf(step.Target) != 0
		switch {
		case step.Target == "dataplane-infra" && step.Options[crd.OptionControlPlaneOnly] == "" && !reached(oldest, step.Version):
			added := old
			if reached(step.Version, to.String()) {
				added -= min(fresh, old)
			}
			s.NodesToAdd, nodes = s.NodesToAdd+added, nodes+added
			s.Peak = max(s.Peak, nodes)
		case step.Target == "cleanup-nodepools":
			nodes = old + fresh
		}
	}
	s.Databases = len(databases)
	return s
}

func movedBy(step crd.Step, pools []csng.ResourcePool) (m Moved) {
	for _, pool := range pools {
		if len(step.ResourcePoolIDs) > 0 && !slices.Contains(step.ResourcePoolIDs, pool.ID) {
			continue
		}
		for _, c := range pool.Components {
			if c.Is(step.Target) && !csng.OffWorkers(c.Phase) && !reached(c.NodeVersion, step.Version) {
				m.Components, m.Pods = m.Components+1, m.Pods+int(c.Pods)
			}
		}
	}
	return m
}

func reached(version, want string) bool {
	v, err := crd.ParseVersion(version)
	w, _ := crd.ParseVersion(want) // The planner wrote it, or it is below all others.
	return err == nil && v.Reached(w)
}
