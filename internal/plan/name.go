package plan

import (
	"fmt"
	"hash/crc32"
	"regexp"
	"strings"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/steps"
)

var notInNames = regexp.MustCompile(`[^a-z0-9]+`)

// operationName differs between the stages of one upgrade, and between one replacement
// and the next, because a completed operation takes no new plan.
func (p *Planner) operationName(spec *crd.Spec) string {
	slug := func(s string) string {
		s = notInNames.ReplaceAllString(strings.ToLower(s), "-")
		return strings.Trim(s[:min(len(s), 80)], "-")
	}
	// distinct marks a slug that other IDs could have too.
	distinct := func(id string) string {
		if slug(id) == id {
			return id
		}
		return strings.TrimPrefix(fmt.Sprintf("%s-%08x", slug(id), crc32.ChecksumIEEE([]byte(id))), "-")
	}
	name, goal := distinct(spec.DataPlaneID), p.goal
	if p.upgrades() {
		name += "-to-" + slug(goal.To.Bare())
	}
	if spec.Replace != nil {
		// The same choice may be made again on the same day, and a script may make several in a second.
		occasion := fmt.Append(nil, *spec.Replace, p.now.UnixNano())
		name += fmt.Sprintf("-replace-%s-%08x", p.now.UTC().Format("20060102"), crc32.ChecksumIEEE(occasion))
	}
	switch {
	case len(goal.ResourcePools) > 0:
		return name + "-canary-" + distinct(strings.Join(goal.ResourcePools, ","))
	case goal.NoCleanup:
		return name + "-move"
	case steps.CleansUp(spec.Steps[0]):
		return name + "-cleanup"
	case spec.Steps[0].Target != crd.TargetInfra:
		return name + "-rest"
	}
	return name
}
