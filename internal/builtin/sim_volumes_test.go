package builtin

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kuo/kuo/internal/builtin/cluster"
)

const csiDriver, localClass = "disks.example.com", "local"

// A storageSystem is the CSI driver of all volumes.
type storageSystem struct {
	// Until brokenUntil, the driver does not start on nodes that join. It still starts on the spared ones.
	brokenUntil time.Time
	spared      sets.Set[string]
	// attachLimit is that of the nodes that join from now on. Zero is no limit.
	attachLimit int32
}

// registerDrivers gives each node a CSINode, with the drivers of the cluster's volumes.
func (s *sim) registerDrivers() {
	for _, node := range s.nodes {
		isBroken := s.now().Before(s.storage.brokenUntil) && !s.storage.spared.Has(node.Labels[corev1.LabelTopologyZone])
		if isBroken || s.csiNodes.get("", node.Name) != nil {
			continue
		}
		names := sets.New(csiDriver)
		for _, volume := range s.volumes {
			names.Insert(cluster.DriverOf(volume))
		}
		csiNode := &storagev1.CSINode{ObjectMeta: metav1.ObjectMeta{Name: node.Name}}
		for _, name := range sets.List(names.Delete("")) {
			driver := storagev1.CSINodeDriver{Name: name, NodeID: node.Name}
			if limit := s.storage.attachLimit; limit > 0 {
				driver.Allocatable = &storagev1.VolumeNodeResources{Count: &limit}
			}
			csiNode.Spec.Drivers = append(csiNode.Spec.Drivers, driver)
		}
		put(s, &s.csiNodes, csiNode)
	}
}

// canMount is what the kubelet finds out. The scheduler does not ask.
func (s *sim) canMount(pod *corev1.Pod, node string) bool {
	return len(s.summary(pod).Claims) == 0 || s.csiNodes.get("", node) != nil
}

// hasFreeAttachment is the scheduler's check of the node's limit.
func (s *sim) hasFreeAttachment(pod *corev1.Pod, node string) bool {
	csiNode, attached := s.csiNodes.get("", node), len(s.summary(pod).Claims)
	if attached == 0 || csiNode == nil || csiNode.Spec.Drivers[0].Allocatable == nil {
		return true
	}
	for _, other := range s.podsOn(node).without(pod) {
		attached += len(s.summary(other).Claims)
	}
	return attached <= int(*csiNode.Spec.Drivers[0].Allocatable.Count)
}

func (s *sim) provision(claim *corev1.PersistentVolumeClaim, node *corev1.Node) {
	key := corev1.LabelTopologyZone
	volume := &corev1.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: "volume-" + claim.Name}}
	volume.Spec.CSI = &corev1.CSIPersistentVolumeSource{Driver: csiDriver}
	if s.layout.localPD && claim.Labels[labelComponent] == "pd" {
		key, volume.Spec.CSI, volume.Spec.Local, volume.Spec.StorageClassName = corev1.LabelHostname, nil, &corev1.LocalVolumeSource{Path: "/mnt/disk"}, localClass
		put(s, &s.classes, &storagev1.StorageClass{
			ObjectMeta: metav1.ObjectMeta{Name: localClass}, Provisioner: "local.example.com", VolumeBindingMode: new(storagev1.VolumeBindingWaitForFirstConsumer),
		})
	}
	if !s.layout.regionalVolumes || volume.Spec.Local != nil {
		volume.Spec.NodeAffinity = &corev1.VolumeNodeAffinity{Required: &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{{
			MatchExpressions: []corev1.NodeSelectorRequirement{{Key: key, Operator: corev1.NodeSelectorOpIn, Values: []string{node.Labels[key]}}},
		}}}}
	}
	put(s, &s.volumes, volume)
	edit(s, &s.claims, claim, func(claim *corev1.PersistentVolumeClaim) {
		claim.Spec.VolumeName, claim.Spec.StorageClassName = volume.Name, &volume.Spec.StorageClassName
	})
}

// deleteClaimOf begins a deletion, which waits for the pod to go.
func (s *sim) deleteClaimOf(pod *corev1.Pod) {
	s.note("the claim of %s is deleted", pod.Name)
	edit(s, &s.claims, s.claims.get(pod.Namespace, pod.Name), func(claim *corev1.PersistentVolumeClaim) { claim.DeletionTimestamp = new(metav1.NewTime(s.now())) })
}

// releaseClaims ends the deletions that waited for the pod. Its StatefulSet makes new, empty claims.
func (s *sim) releaseClaims(pod *corev1.Pod) {
	for _, claim := range s.claims {
		if claim.DeletionTimestamp != nil && claim.Namespace == pod.Namespace && slices.Contains(s.summary(pod).Claims, claim.Name) {
			put(s, &s.claims, &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Namespace: claim.Namespace, Name: claim.Name, Labels: claim.Labels}})
		}
	}
}
