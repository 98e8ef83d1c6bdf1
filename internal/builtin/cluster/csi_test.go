package cluster_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuo/kuo/internal/builtin/clustertest"
)

func TestWhichVolumesAreLocal(t *testing.T) {
	const local, follows, registered, unregistered = true, false, true, false
	for name, c := range map[string]struct {
		// values are the label's on the nodes n0, n1 and so on. They are in the zones z0, z1 and so on, and their driver's IDs for them are i-0, i-1 and so on.
		key, values      string
		registered, want bool
	}{
		"a zone":                             {corev1.LabelTopologyZone, "z0,z1", unregistered, follows},
		"a region":                           {corev1.LabelTopologyRegion, "r", unregistered, follows},
		"the former label of a zone":         {corev1.LabelFailureDomainBetaZone, "z0,z1", unregistered, follows},
		"EBS":                                {"topology.ebs.csi.aws.com/zone", "z0,z1,z2", registered, follows},
		"EBS, while its driver restarts":     {"topology.ebs.csi.aws.com/zone", "z0,z1,z2", unregistered, follows},
		"GCE":                                {"topology.gke.io/zone", "z0,z1", registered, follows},
		"GCE's disk type":                    {"disk-type.gke.io/pd-ssd", "true,true", unregistered, follows},
		"Azure":                              {"topology.disk.csi.azure.com/zone", "z0,z1", registered, follows},
		"Azure without zones":                {"topology.disk.csi.azure.com/zone", ",", registered, follows},
		"Azure without zones, on one node":   {"topology.disk.csi.azure.com/zone", "", registered, follows},
		"Cinder, with one node in each zone": {"topology.cinder.csi.openstack.org/zone", "nova-a,nova-b,nova-c", registered, follows},
		"vSphere":                            {"topology.csi.vmware.com/k8s-zone", "east,west", registered, follows},
		"Alibaba":                            {"topology.diskplugin.csi.alibabacloud.com/zone", "cn-hangzhou-h,cn-hangzhou-i", registered, follows},
		"a rack that two nodes share":        {"example.com/rack", "x,x,y", unregistered, follows},
		"the host's name":                    {corev1.LabelHostname, "host-0,host-1", unregistered, local},
		"the host's name, as a driver's topology": {corev1.LabelHostname, "host-0,host-1", registered, local},
		"TopoLVM":                                  {"topology.topolvm.io/node", "n0,n1", registered, local},
		"TopoLVM, on one node":                     {"topology.topolvm.io/node", "n0", registered, local},
		"OpenEBS":                                  {"openebs.io/nodename", "n0,n1", registered, local},
		"OpenEBS, with IDs of the user's own":      {"openebs.io/nodeid", "x,y", registered, local},
		"a driver that goes by the host's name":    {"example.com/host", "host-0,host-1", registered, local},
		"a driver that goes by its ID of the node": {"example.com/instance", "i-0,i-1", registered, local},
		"a label of which nothing is known":        {"example.com/box", "x,y", unregistered, local},
	} {
		t.Run(name, func(t *testing.T) {
			cluster, values := clustertest.New(t), strings.Split(c.values, ",")
			for i, value := range values {
				node := cluster.Node(fmt.Sprint("n", i), "v1.33.5")
				node.Labels[corev1.LabelTopologyZone], node.Labels[corev1.LabelHostname] = fmt.Sprint("z", i), fmt.Sprint("host-", i)
				node.Labels[c.key] = value
				if c.registered {
					cluster.Register(node.Name, "disks", c.key).NodeID = fmt.Sprint("i-", i)
				}
			}
			cluster.Pin(cluster.OtherPod("web", "n0").Name, c.key, values[0])
			_, isLocal := cluster.Snapshot().Volumes.Local["default/data-web"]
			assert.Equal(t, c.want, isLocal)
		})
	}
}

func mount(c *clustertest.Cluster, pod, name, spec string) *corev1.PersistentVolume {
	volume := clustertest.Parse[corev1.PersistentVolume](c.T, "{metadata: {name: "+name+"}, spec: {"+spec+"}}")
	c.Mount(pod, name, volume)
	return volume
}

func TestAVolumeIsLocalIfAnythingTiesItToOneNode(t *testing.T) {
	pinned := func(term string) string { return "nodeAffinity: {required: {nodeSelectorTerms: [{" + term + "}]}}" }
	const zone = "{key: topology.kubernetes.io/zone, operator: In, values: [z]}"
	for spec, want := range map[string]bool{
		"local: {path: /mnt}":                      true,
		"hostPath: {path: /mnt}":                   true,
		"csi: {driver: nfs.csi.k8s.io}":            false,
		pinned("matchExpressions: [" + zone + "]"): false,
		pinned("matchExpressions: [" + zone + ", {key: example.com/on-no-node, operator: In, values: [x]}]"): true,
		pinned("matchFields: [{key: metadata.name, operator: In, values: [a]}]"):                             true,
	} {
		c := clustertest.New(t)
		c.Node("a", "v1.33.5")
		mount(c, c.OtherPod("web", "a").Name, "data", spec)
		_, isLocal := c.Snapshot().Volumes.Local["default/data"]
		assert.Equal(t, want, isLocal, spec)
	}
}

func TestWhichDriverANodeNeeds(t *testing.T) {
	for spec, driver := range map[string]string{
		"csi: {driver: topolvm.io}": "topolvm.io",
		"awsElasticBlockStore: {}":  "ebs.csi.aws.com",
		"gcePersistentDisk: {}":     "pd.csi.storage.gke.io",
		"azureDisk: {}":             "disk.csi.azure.com",
		"azureFile: {}":             "file.csi.azure.com",
		"cinder: {}":                "cinder.csi.openstack.org",
		"vsphereVolume: {}":         "csi.vsphere.vmware.com",
		"nfs: {}":                   "",
		"local: {}":                 "",
	} {
		c := clustertest.New(t)
		volumes := []*corev1.PersistentVolume{mount(c, c.OtherPod("web", "a").Name, "data", spec)}
		c.Register("other-driver", "efs.csi.aws.com")
		c.Register("registered", driver)
		index := c.Snapshot().Volumes
		assert.Equal(t, driver, index.MissingDriver("no-csinode", volumes), spec)
		assert.Equal(t, driver, index.MissingDriver("other-driver", volumes), spec)
		assert.Empty(t, index.MissingDriver("registered", volumes), spec)
	}
}

func TestAttachmentsAreCountedOncePerVolumeAndDriver(t *testing.T) {
	const ebs = "ebs.csi.aws.com"
	for limit, want := range map[*int32]string{nil: "", new(int32(4)): "", new(int32(3)): ebs, new(int32(0)): ebs} {
		c := clustertest.New(t)
		c.Register("a", ebs).Allocatable = &storagev1.VolumeNodeResources{Count: limit}
		c.OtherPod("coming", "old")
		coming := []*corev1.PersistentVolume{mount(c, "coming", "data", "csi: {driver: "+ebs+"}"), mount(c, "coming", "log", "csi: {driver: "+ebs+"}")}

		mount(c, c.OtherPod("first", "a").Name, "shared", "csi: {driver: "+ebs+"}")
		c.OtherPod("second", "a").Spec.Volumes = c.Pod("first").Spec.Volumes
		mount(c, "second", "in-tree", "awsElasticBlockStore: {}")
		mount(c, "second", "files", "csi: {driver: efs.csi.aws.com}")
		c.OtherPod("done", "a").Status.Phase = corev1.PodSucceeded
		mount(c, "done", "detached", "csi: {driver: "+ebs+"}")

		snapshot := c.Snapshot()
		assert.Equal(t, want, snapshot.Volumes.FullDriver("a", coming, snapshot.Volumes.InUse(snapshot.AllPods)["a"]))
	}
}

func TestWhatIsBeingDeletedIsNamed(t *testing.T) {
	c := clustertest.New(t)
	pod := c.OtherPod("web", "a")
	mount(c, "web", "data", "")
	log := mount(c, "web", "log", "")
	assert.Empty(t, c.Snapshot().Volumes.BeingDeleted(pod))
	log.DeletionTimestamp = &metav1.Time{Time: c.Now}
	assert.Equal(t, "the volume log of the claim default/log", c.Snapshot().Volumes.BeingDeleted(pod))
	c.Claims[0].DeletionTimestamp = log.DeletionTimestamp
	assert.Equal(t, "the volume claim default/data", c.Snapshot().Volumes.BeingDeleted(pod))
}
