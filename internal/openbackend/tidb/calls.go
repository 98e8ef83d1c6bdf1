package tidb

import (
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kuo/kuo/csng"
	"github.com/kuo/kuo/internal/contract"
	"github.com/kuo/kuo/internal/openbackend/object"
	"github.com/kuo/kuo/internal/text"
)

// AcceptMove records a version on each selected group that has yet to reach it,
// for Move to carry out. It refuses the whole request or none of it.
func (v *View) AcceptMove(ctx context.Context, req csng.UpgradeRequest, hasNodes bool) error {
	selected, err := v.selection(req)
	if err != nil {
		return err
	}
	selected = slices.DeleteFunc(selected, func(g *group) bool { return len(g.behind(req.NodeVersion)) == 0 })
	for _, g := range selected {
		switch blockers := g.blockers(); {
		case len(blockers) > 0:
			return contract.Refuse("%s of %s cannot be moved: %s", g.id(), g.db.id(), text.List(blockers))
		case !g.managed():
			return contract.Refuse("componentType: this backend cannot move %s components", g.target)
		case !hasNodes:
			return contract.Refuse("there are no ready worker pools of version %s to move to", req.NodeVersion)
		}
	}
	for _, g := range selected {
		values := map[string]string{}
		if !object.Reached(g.goal(), req.NodeVersion) {
			values[annotationMove+g.name] = req.NodeVersion
		}
		if m := g.db.moving(); m != nil && m.Group == g.name && g.backOnOldNodes(m) {
			values[annotationMoving] = "" // Being asked again is leave to try again.
		}
		if err := g.annotate(ctx, values); err != nil {
			return err
		}
	}
	return nil
}

func (v *View) selection(req csng.UpgradeRequest) ([]*group, error) {
	unknownPools, unknownIDs := sets.New(req.ResourcePoolIDs...), sets.New(req.ComponentIDs...)
	passes := func(ids []string, id string) bool { return len(ids) == 0 || slices.Contains(ids, id) }
	var selected []*group
	for _, db := range v.databases {
		unknownPools.Delete(db.id())
		for _, g := range db.groups {
			if strings.EqualFold(g.target, req.ComponentType) && passes(req.ResourcePoolIDs, db.id()) && passes(req.ComponentIDs, g.id()) {
				selected = append(selected, g)
				unknownIDs.Delete(g.id())
			}
		}
	}
	if len(unknownPools) > 0 {
		return nil, contract.Refuse("resourcePoolIds: there is no resource pool %.100q; write namespace/name", sets.List(unknownPools)[0])
	}
	if len(unknownIDs) > 0 {
		return nil, contract.Refuse("componentIds: there is no %.100s component %.100q", req.ComponentType, sets.List(unknownIDs)[0])
	}
	return selected, nil
}

// Vacant returns nil if no TiDB pod is on the nodes, and none can come: it
// looks, cordons them, and looks again. A refusal at the first look changes nothing.
func (w *Workload) Vacant(ctx context.Context, nodes sets.Set[string]) error {
	look := func() error {
		pods, err := w.pods(ctx)
		var occupants []string
		for _, pod := range pods {
			if nodes.Has(pod.Spec.NodeName) {
				occupants = append(occupants, pod.Namespace+"/"+pod.Name+" runs on "+pod.Spec.NodeName)
			}
		}
		if len(occupants) > 0 {
			return contract.Refuse("not deleting nodes: %s", text.List(occupants))
		}
		return err
	}
	if err := look(); err != nil {
		return err
	}
	if err := w.cordon(ctx, nodes); err != nil {
		return err
	}
	return look()
}
