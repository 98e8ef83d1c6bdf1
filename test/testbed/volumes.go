package testbed

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"
)

const defaultClass = "network"

// A volume is a disk for one claim: a local disk of Node, or else a network disk. UID is empty if the claim is yet to be made.
type volume struct {
	Namespace, Claim, Zone, Node string
	UID                          types.UID
	Class                        string
}

func (b *Bed) addVolume(ctx context.Context, v volume) error {
	if ordinal, err := strconv.Atoi(v.Claim[strings.LastIndex(v.Claim, "-")+1:]); err == nil {
		if len(b.diskNodes) > 0 {
			v.Node = b.diskNodes[ordinal%len(b.diskNodes)]
		} else if len(b.zones) > 0 {
			v.Zone = b.zones[ordinal%len(b.zones)]
		}
	}
	return b.apply(ctx, "volume", v)
}

// provisioner makes a volume for each claim of the default class.
func (b *Bed) provisioner(ctx context.Context) error {
	list, err := b.Core.PersistentVolumeClaims("").List(ctx, metav1.ListOptions{})
	for i := 0; err == nil && i < len(list.Items); i++ {
		if claim := &list.Items[i]; claim.Status.Phase == corev1.ClaimPending && claim.Spec.VolumeName == "" && ptr.Deref(claim.Spec.StorageClassName, "") == defaultClass {
			err = b.addVolume(ctx, volume{Namespace: claim.Namespace, Claim: claim.Name, UID: claim.UID, Class: defaultClass})
		}
	}
	return err
}

// AddLocalDisks creates the StorageClass "local", and from now on gives each worker
// of Cluster API's that many volumes of it, as a static provisioner does.
func (b *Bed) AddLocalDisks(ctx context.Context, perNode int) error {
	equipped := sets.New[string]()
	b.turn.Lock()
	defer b.turn.Unlock()
	b.standIns = append(b.standIns, func(ctx context.Context) error {
		list, err := b.Core.Nodes().List(ctx, metav1.ListOptions{LabelSelector: "testbed/role=worker"})
		for i := 0; err == nil && i < len(list.Items); i++ {
			node := list.Items[i].Name
			for disk := 0; disk < perNode && !equipped.Has(node); disk++ {
				err = errors.Join(err, b.apply(ctx, "localVolume", struct{ Name, Node string }{fmt.Sprint(node, "-disk-", disk), node}))
			}
			if err == nil {
				equipped.Insert(node)
			}
		}
		return err
	})
	return b.apply(ctx, "localClass", nil)
}
