package builtin

import (
	"fmt"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
)

const (
	// labelRole is compute, storage or system on a node.
	labelRole      = "dedicated"
	labelManagedBy = "app.kubernetes.io/managed-by"
	labelInstance  = "app.kubernetes.io/instance"
	labelComponent = "app.kubernetes.io/component"
	systemNode     = "system"
)

// A layout is how the databases are set up. The zero value is what TiDB's guides advise.
type layout struct {
	antiAffinity antiAffinity
	// regionalVolumes can be attached in any zone.
	regionalVolumes bool
	// smallStores can share a node.
	smallStores bool
	// localPD gives the members of PD volumes that only their node can reach.
	localPD bool
	// sharedNodes puts the stores on the compute nodes too, as on bare metal. They must be small.
	sharedNodes bool
	// hostLabels has PD keep the replicas of a region on different nodes.
	hostLabels bool
}

type antiAffinity int

const (
	requiredAntiAffinity antiAffinity = iota
	preferredAntiAffinity
	noAntiAffinity
)

// newSim returns a healthy cluster on the old version. Each of three zones has a compute node and a storage node,
// and there is one system node. The database db/basic has three PDs, three stores, two TiDBs and its discovery.
// A store fills its node, so its replacement has to preempt its placeholder.
func newSim(t testingT, kind platform) *sim {
	s := newEmptySim(t)
	s.build(kind)
	return s
}

func (s *sim) build(kind platform) {
	s.addNamespace("db")
	s.cloud.platform, s.cloud.controlPlane, s.autoscaler.enabled = kind, oldVersion, kind == karpenter
	for _, role := range []string{"compute", "storage"} {
		for _, zone := range []string{"a", "b", "c"} {
			s.cloud.shapes = append(s.cloud.shapes, nodeShape{name: role + "-" + zone, family: role, node: newNode(role, zone)})
		}
	}
	s.cloud.supplyNodes(oldVersion)
	size := databaseSize{pd: 3, tikv: 3, tidb: 2, storeCPU: "3"}
	if s.layout.smallStores {
		size.storeCPU = "1"
	}
	s.addDatabase("basic", "compute", "storage", size)
	s.addDeployment(databasePod("basic", "discovery", "basic-discovery", "", "0"))
	s.addWorkload("web")
	s.runScheduler() // The system node comes afterwards, so that the discovery begins on a worker.
	system := newNode("system", "a")
	system.Name, system.Labels[labelNodeGroup], system.Labels[corev1.LabelHostname] = systemNode, "system", systemNode
	put(s, &s.nodes, system)
	s.run(4 * tick)
}

func (s *sim) addNamespace(name string) {
	put(s, &s.namespaces, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}})
}

func newNode(role, zone string) *corev1.Node {
	node := &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{labelRole: role, corev1.LabelTopologyZone: zone}},
		Status: corev1.NodeStatus{
			Allocatable: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("4")},
			Conditions:  []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}},
			NodeInfo:    corev1.NodeSystemInfo{KubeletVersion: "v" + oldVersion + ".1"},
		},
	}
	if role == "storage" {
		node.Spec.Taints = []corev1.Taint{{Key: labelRole, Value: role, Effect: corev1.TaintEffectNoSchedule}}
	}
	return node
}

// newPod returns a pod for the nodes of a role, or for any node without a taint if the role is empty.
func newPod(namespace, name, container, role, cpu string) *corev1.Pod {
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}, Status: corev1.PodStatus{Phase: corev1.PodPending}}
	pod.Spec.Containers = []corev1.Container{{Name: container, Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(cpu)}}}}
	if role != "" {
		pod.Spec.NodeSelector = map[string]string{labelRole: role}
	}
	if role == "storage" {
		pod.Spec.Tolerations = []corev1.Toleration{{Key: labelRole, Value: role}}
	}
	return pod
}

func databasePod(database, component, name, role, cpu string) *corev1.Pod {
	pod := newPod("db", name, component, role, cpu)
	pod.Labels = map[string]string{labelManagedBy: "tidb-operator", labelInstance: database, labelComponent: component}
	return pod
}

func controlledBy(kind, name string) []metav1.OwnerReference {
	return []metav1.OwnerReference{{Kind: kind, Name: name, UID: types.UID(name), Controller: new(true)}}
}

type databaseSize struct {
	pd, tikv, tidb int
	storeCPU       string
}

var smallDatabase = databaseSize{pd: 1, tikv: 1, tidb: 1, storeCPU: "500m"}

func (s *sim) addDatabase(name, computeRole, storageRole string, size databaseSize) {
	put(s, &s.custom, &customObject{ObjectMeta: metav1.ObjectMeta{Namespace: "db", Name: name}, resource: tidbClusters, Spec: tidbClusterSpec{
		PD: replicas{size.pd}, TiKV: replicas{size.tikv}, TiDB: replicas{size.tidb},
	}})
	if s.layout.sharedNodes {
		storageRole = computeRole
	}
	for i := range size.pd {
		s.addStatefulPod(name, "pd", i, computeRole, "500m")
	}
	for i := range size.tikv {
		s.addStatefulPod(name, "tikv", i, storageRole, size.storeCPU)
	}
	for i := range size.tidb {
		s.addStatefulPod(name, "tidb", i, computeRole, "500m")
	}
}

// addStatefulPod gives PD and the stores a volume claim, and the anti-affinity of the layout.
func (s *sim) addStatefulPod(database, component string, ordinal int, role, cpu string) {
	set := database + "-" + component
	pod := databasePod(database, component, set+"-"+strconv.Itoa(ordinal), role, cpu)
	pod.OwnerReferences, pod.Labels[appsv1.StatefulSetPodNameLabel] = controlledBy("StatefulSet", set), pod.Name
	if component != "tidb" {
		put(s, &s.claims, &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Name, Labels: pod.Labels}})
		pod.Spec.Volumes = []corev1.Volume{{VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: pod.Name}}}}
		term := corev1.PodAffinityTerm{
			TopologyKey: corev1.LabelHostname, LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{labelInstance: database, labelComponent: component}},
		}
		pod.Spec.Affinity = map[antiAffinity]*corev1.Affinity{
			requiredAntiAffinity: {PodAntiAffinity: &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{term}}},
			preferredAntiAffinity: {PodAntiAffinity: &corev1.PodAntiAffinity{
				PreferredDuringSchedulingIgnoredDuringExecution: []corev1.WeightedPodAffinityTerm{{Weight: 100, PodAffinityTerm: term}},
			}},
		}[s.layout.antiAffinity]
	}
	put(s, &s.pods, pod)
}

// addDeployment adds one replica. The pod's name is taken for that of its ReplicaSet.
func (s *sim) addDeployment(pod *corev1.Pod) {
	pod.OwnerReferences = controlledBy("ReplicaSet", pod.Name)
	s.recreate(pod)
}

// addWorkload adds a replica of something that is no database, on the compute nodes.
func (s *sim) addWorkload(name string) {
	pod := newPod("default", name, name, "compute", "100m")
	pod.Labels = map[string]string{"app": name}
	s.addDeployment(pod)
}

// addLongJob adds the pod of a Job that is no database's, and that runs until it is deleted.
func (s *sim) addLongJob() {
	pod := newPod("default", fmt.Sprint("report-", s.revision), "report", "compute", "0")
	pod.OwnerReferences, pod.Spec.RestartPolicy = controlledBy("Job", "report"), corev1.RestartPolicyNever
	put(s, &s.pods, pod)
}

func isLongJob(pod *corev1.Pod) bool {
	return controllerKind(pod) == "Job" && pod.Namespace == "default"
}

// addJob adds the pod of a TidbInitializer, which runs for a moment.
func (s *sim) addJob(role string) {
	pod := databasePod("basic", "initializer", fmt.Sprint("basic-initializer-", s.revision), role, "0")
	pod.Spec.RestartPolicy = corev1.RestartPolicyNever
	put(s, &s.pods, pod)
}

func (s *sim) addBudget(namespace, name string, minAvailable int32, labels map[string]string) *policyv1.PodDisruptionBudget {
	return put(s, &s.budgets, &policyv1.PodDisruptionBudget{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name},
		Spec:       policyv1.PodDisruptionBudgetSpec{MinAvailable: new(intstr.FromInt32(minAvailable)), Selector: &metav1.LabelSelector{MatchLabels: labels}},
	})
}

// addQuorumBudgets lets one PD and one store of db/basic be down.
func (s *sim) addQuorumBudgets() {
	for _, component := range []string{"pd", "tikv"} {
		s.addBudget("db", component, 2, map[string]string{labelInstance: "basic", labelComponent: component})
	}
}
