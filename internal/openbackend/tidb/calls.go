package tidb

import (
	"context"
	"errors"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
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
		if !object.Reached(g.goal(), req.NodeVersion) {
			if err := g.annotate(ctx, map[string]string{annotationMove + g.name: req.NodeVersion}); err != nil {
				return err
			}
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

// Vacant returns nil if nothing of TiDB's is on the nodes, and no pod can come: it
// looks, cordons them, and looks again. A refusal at the first look changes nothing.
func (w *Workload) Vacant(ctx context.Context, nodes sets.Set[string]) error {
	look := func() error {
		occupants, err := w.occupants(ctx, nodes)
		if len(occupants) > 0 {
			slices.Sort(occupants)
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

// occupants include what is no component: running backups and restores, and
// local data whose pod has gone.
func (w *Workload) occupants(ctx context.Context, nodes sets.Set[string]) ([]string, error) {
	pods, podsErr := w.pods(ctx, "backup-operator", "compact-backup-operator", "restore-operator")
	claims, claimsErr := w.readLocalClaims(ctx)
	all, nodesErr := w.Core.Nodes().List(ctx, metav1.ListOptions{})
	if err := errors.Join(podsErr, claimsErr, nodesErr); err != nil {
		return nil, err
	}
	var occupants []string
	for _, pod := range pods {
		if nodes.Has(pod.Spec.NodeName) {
			occupants = append(occupants, pod.Namespace+"/"+pod.Name+" runs on "+pod.Spec.NodeName)
		}
	}
	for name, claim := range claims {
		for i := range all.Items {
			ours := claim.Labels[labelManagedBy] == "tidb-operator" || claim.Labels[labelV2] == "tidb-operator"
			if node := &all.Items[i]; ours && nodes.Has(node.Name) && claim.on(node) {
				occupants = append(occupants, "the volume claim "+name+" keeps data on "+node.Name)
			}
		}
	}
	return occupants, nil
}
