package testbed

import (
	"context"
	"errors"
	"fmt"
	"regexp"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kuo/kuo/internal/builtin/object"
)

// Upgraded returns nil if every node of a data plane has the version, every TiDB
// pod is ready on one of them, each was replaced just once, the spread was kept, and no harm was done.
func (b *Bed) Upgraded(ctx context.Context, plane DataPlane, version string) error {
	want := 1 // discovery
	for _, replicas := range plane.Replicas {
		want += replicas
	}
	return b.upgraded(ctx, plane.ID, version, want, 1)
}

func (b *Bed) upgraded(ctx context.Context, id, version string, want, moves int) error {
	nodes, errNodes := b.Core.Nodes().List(ctx, metav1.ListOptions{LabelSelector: "testbed/data-plane=" + id})
	list, errPods := b.Core.Pods(id).List(ctx, metav1.ListOptions{LabelSelector: selectorTiDB})
	if err := errors.Join(errNodes, errPods); err != nil {
		return err
	}
	errs := []error{b.Damage(), b.SpreadKept()}
	fault := func(format string, args ...any) { errs = append(errs, fmt.Errorf(format, args...)) }
	current := sets.New[string]()
	for i := range nodes.Items {
		if node := &nodes.Items[i]; node.Status.NodeInfo.KubeletVersion == version {
			current.Insert(node.Name)
		} else {
			fault("the old node %s is left", node.Name)
		}
	}
	for i := range list.Items {
		if pod := &list.Items[i]; !ready(pod) || !current.Has(pod.Spec.NodeName) {
			fault("%s is not ready on a new node", pod.Name)
		}
	}
	if departures := b.Departures(id); len(list.Items) != want || len(departures) != want*moves {
		fault("%d pods should each have moved %d times; there are %d, after these moves: %v", want, moves, len(list.Items), departures)
	}
	return errors.Join(errs...)
}

var mark = regexp.MustCompile(`^(kvm\.ng\.tidbcloud\.com|tidb\.pingcap\.com|cluster-autoscaler\.kubernetes\.io)/|^karpenter\.sh/do-not-disrupt$`)

// operatorsOwn are those that the real TiDB Operator gives to pods.
var operatorsOwn = regexp.MustCompile(`^tidb\.pingcap\.com/(cluster|member|store)-id$`)

// labelRestart stays on a PD instance of TiDB Operator v2, and on its pod, because removing the label would restart the pod.
const labelRestart = "kvm.ng.tidbcloud.com/restart"

// Unmarked waits until no node is cordoned, kuo has no record, and no node, pod or TidbCluster
// has a label, annotation or taint of the kinds that kuo writes. A placeholder has such a label.
func (b *Bed) Unmarked(ctx context.Context) error {
	return b.Await(ctx, func() error { return b.findMarks(ctx) })
}

func (b *Bed) findMarks(ctx context.Context) error {
	records, err := b.Core.ConfigMaps("").List(ctx, metav1.ListOptions{FieldSelector: "metadata.name=kuo-record"})
	if err != nil {
		return err
	}
	var errs []error
	for _, record := range records.Items {
		errs = append(errs, fmt.Errorf("kuo's record is left: %v", record.Data))
	}
	for _, r := range []resource{{"", "v1", "Node"}, pods, tidbClusters} {
		all, err := object.List[struct {
			metav1.ObjectMeta `json:"metadata"`

			Spec struct {
				Unschedulable bool
				Taints        []corev1.Taint
			}
		}](ctx, b.client(r, ""), "")
		errs = append(errs, err)
		for _, o := range all {
			if o.Spec.Unschedulable {
				errs = append(errs, fmt.Errorf("the node %s is cordoned", o.Name))
			}
			keys := sets.KeySet(o.Labels).Union(sets.KeySet(o.Annotations))
			for _, taint := range o.Spec.Taints {
				keys.Insert(taint.Key)
			}
			for key := range keys {
				if mark.MatchString(key) && !operatorsOwn.MatchString(key) && key != labelRestart {
					errs = append(errs, fmt.Errorf("the %s %s has %s", r.Kind, o.Name, key))
				}
			}
		}
	}
	return errors.Join(errs...)
}
