package move

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const ebs = "ebs.csi.aws.com"

func (s *scene) mountEBS(pod string) {
	volume := &corev1.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: "disk-" + pod}}
	volume.Spec.CSI = &corev1.CSIPersistentVolumeSource{Driver: ebs}
	s.Mount(pod, "data-"+pod, volume)
}

func (s *scene) storesOnEBS() {
	s.eachStore(func(pod *corev1.Pod) { s.mountEBS(pod.Name) })
	s.spreadOver("a-old")
	s.ask("TIKV")
}

func TestAPodStaysUpUntilANewNodeHasItsCSIDriver(t *testing.T) {
	for _, isYoung := range []bool{false, true} {
		underBothOperators(t, func(t *testing.T, s *scene) {
			s.storesOnEBS()
			if s.addNewWorkers("a-new"); isYoung {
				s.Nodes["a-new"].CreationTimestamp = metav1.NewTime(s.Now)
			}
			s.Register("a-new", "efs.csi.aws.com")
			assert.Equal(t, []string{"a node on 1.34 and the CSI driver " + ebs}, s.checklist())
			s.play()
			assert.Contains(t, s.report("tikv").Message, "tikv-2 stays up until there is room for it: it needs a node on 1.34 and the CSI driver "+ebs)
			s.Now = s.Now.Add(s.settings.ScheduleTimeout)
			s.play()
			assert.Contains(t, s.report("tikv").WaitingForUser, "the CSI driver "+ebs)
			assert.Equal(t, []string{"a-old", "a-old", "a-old"}, s.nodesOf("tikv"))

			s.Register("a-new", ebs)
			assert.Empty(t, s.checklist())
			s.play()
			assert.Equal(t, []string{"a-new", "a-new", "a-new"}, s.nodesOf("tikv"))
		})
	}
}

// The scheduler puts a pod on a node that lacks its driver as readily as on any other.
func TestAReplacementIsKeptOffANodeWithoutItsCSIDriver(t *testing.T) {
	underBothOperators(t, func(t *testing.T, s *scene) {
		s.storesOnEBS()
		s.addNewWorkers("a-bare", "a-new")
		s.Register("a-new", ebs)
		s.play()
		assert.Equal(t, []string{"a-new", "a-new", "a-new"}, s.nodesOf("tikv"))
		assert.NotContains(t, s.marks(), "a-bare cordoned")
	})
}

func TestAPodStaysUpUntilANewNodeCanAttachItsVolume(t *testing.T) {
	underBothOperators(t, func(t *testing.T, s *scene) {
		s.storesOnEBS()
		s.addNewWorkers("a-new")
		s.Register("a-new", ebs).Allocatable = &storagev1.VolumeNodeResources{Count: new(int32(3))}
		s.mountEBS(s.OtherPod("web", "a-new").Name)
		s.play()
		assert.Equal(t, []string{"a-new", "a-new", "a-old"}, s.nodesOf("tikv"))
		s.wait(s.settings.ScheduleTimeout)
		assert.Equal(t, "add a node on 1.34 and a free attachment of "+ebs+" that has room for db/tikv-0", s.report("tikv").WaitingForUser)

		s.Remove("web")
		s.play()
		assert.Equal(t, []string{"a-new", "a-new", "a-new"}, s.nodesOf("tikv"))
	})
}

func TestZonalDisksMoveWithOneNodeInEachZone(t *testing.T) {
	for _, key := range []string{
		"topology.cinder.csi.openstack.org/zone", "topology.ebs.csi.aws.com/zone", "topology.gke.io/zone", "topology.disk.csi.azure.com/zone",
		"topology.csi.vmware.com/k8s-zone", "topology.diskplugin.csi.alibabacloud.com/zone",
	} {
		underBothOperators(t, func(t *testing.T, s *scene) {
			register := func() {
				s.CSINodes = nil
				for name, node := range s.Nodes {
					node.Labels[key] = "own-" + name[:1]
					s.Register(name, "disks", key)
				}
			}
			s.spreadOver("a-old", "b-old", "c-old")
			register()
			s.eachStore(func(pod *corev1.Pod) { s.Pin(pod.Name, key, "own-"+pod.Spec.NodeName[:1]) })
			assert.Empty(t, s.report("tikv").findings(), key)
			assert.Contains(t, fmt.Sprint(s.checklist()), "own-b", key)

			s.addNewWorkers("a-new", "b-new", "c-new")
			register()
			s.ask("TIKV")
			s.play()
			assert.Equal(t, []string{"a-new", "b-new", "c-new"}, s.nodesOf("tikv"), key)
		})
	}
}

func TestTheDisksOfALocalCSIDriverCannotFollow(t *testing.T) {
	for _, key := range []string{"topology.topolvm.io/node", "openebs.io/nodename"} {
		underBothOperators(t, func(t *testing.T, s *scene) {
			s.Nodes["old"].Labels[key] = "old"
			s.Register("old", "disks", key)
			s.Pin("tikv-1", key, "old")
			const blocker = "cannot follow to a new node: tikv-1"
			assert.Contains(t, fmt.Sprint(s.report("tikv").Blockers), blocker)
			s.roomOn = "new"
			s.ask("TIKV")
			s.passes(3)
			assert.Contains(t, s.report("tikv").Message, blocker)
			assert.Empty(t, s.going())
		})
	}
}
