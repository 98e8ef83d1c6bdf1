package main

import (
	"crypto/sha256"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/uuid"
)

// The objects of the scenario move have the fields that make real nodes and pods large.

const (
	labelNodeGroup = "eks.amazonaws.com/nodegroup"
	registry       = "registry.example.com/platform/"
	// imagesOnANode is half of the 50 that a kubelet reports at most.
	imagesOnANode = 25
)

var longAgo = time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC)

func digest(of string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(of))) }

func cpuAndMemory(cpu, memory string) corev1.ResourceList {
	return corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(cpu), corev1.ResourceMemory: resource.MustParse(memory)}
}

func registeredNode() *corev1.Node {
	return &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{
			Name: "template",
			Labels: map[string]string{
				corev1.LabelHostname: "", corev1.LabelTopologyZone: "", labelNodeGroup: "", "dedicated": "",
				corev1.LabelArchStable: "amd64", corev1.LabelOSStable: "linux", "beta.kubernetes.io/arch": "amd64", "beta.kubernetes.io/os": "linux",
				corev1.LabelInstanceTypeStable: "r6i.4xlarge", corev1.LabelInstanceType: "r6i.4xlarge",
				corev1.LabelTopologyRegion: "region-1", corev1.LabelFailureDomainBetaRegion: "region-1",
				"eks.amazonaws.com/capacityType": "ON_DEMAND", "eks.amazonaws.com/nodegroup-image": "ami-0123456789abcdef0",
			},
			Annotations: map[string]string{
				"csi.volume.kubernetes.io/nodeid": `{"ebs.csi.aws.com":"i-0123456789abcdef0"}`,
				"node.alpha.kubernetes.io/ttl":    "30", "volumes.kubernetes.io/controller-managed-attach-detach": "true",
			},
		},
		Spec: corev1.NodeSpec{ProviderID: "aws:///region-1a/i-0123456789abcdef0"},
	}
}

func nodeStatus() corev1.NodeStatus {
	capacity := cpuAndMemory("16", "128Gi")
	capacity[corev1.ResourcePods], capacity[corev1.ResourceEphemeralStorage] = resource.MustParse("110"), resource.MustParse("100Gi")
	status := corev1.NodeStatus{
		Capacity: capacity, Allocatable: capacity,
		Addresses: []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: "192.0.2.1"}, {Type: corev1.NodeHostName, Address: "ip-192-0-2-1.compute.example.com"}},
		NodeInfo: corev1.NodeSystemInfo{
			MachineID: digest("machine")[:32], SystemUUID: string(uuid.NewUUID()), BootID: string(uuid.NewUUID()), KernelVersion: "6.12.40-63.114.amzn2023.x86_64",
			OSImage: "Amazon Linux 2023", ContainerRuntimeVersion: "containerd://1.7.27", KubeletVersion: "v1.34.1", OperatingSystem: "linux", Architecture: "amd64",
		},
	}
	for _, c := range []corev1.NodeCondition{
		{Type: corev1.NodeMemoryPressure, Status: corev1.ConditionFalse, Reason: "KubeletHasSufficientMemory", Message: "kubelet has sufficient memory available"},
		{Type: corev1.NodeDiskPressure, Status: corev1.ConditionFalse, Reason: "KubeletHasNoDiskPressure", Message: "kubelet has no disk pressure"},
		{Type: corev1.NodePIDPressure, Status: corev1.ConditionFalse, Reason: "KubeletHasSufficientPID", Message: "kubelet has sufficient PID available"},
		{Type: corev1.NodeReady, Status: corev1.ConditionTrue, Reason: "KubeletReady", Message: "kubelet is posting ready status"},
	} {
		c.LastHeartbeatTime, c.LastTransitionTime = metav1.NewTime(longAgo), metav1.NewTime(longAgo)
		status.Conditions = append(status.Conditions, c)
	}
	for i := range imagesOnANode {
		image := fmt.Sprint(registry, "service-", i)
		status.Images = append(status.Images, corev1.ContainerImage{Names: []string{image + "@sha256:" + digest(image), image + ":v1.20.3"}, SizeBytes: 100 << 20})
	}
	return status
}

func container(name string, port int32) corev1.Container {
	probe := &corev1.Probe{ProbeHandler: corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Path: "/healthz", Port: intstr.FromInt32(port)}}}
	c := corev1.Container{
		Name: name, Image: registry + name + ":v1.20.3", Args: []string{"--config=/etc/service/config.yaml", "--log-format=json"},
		Ports:          []corev1.ContainerPort{{Name: name, ContainerPort: port}},
		Resources:      corev1.ResourceRequirements{Requests: cpuAndMemory("100m", "256Mi"), Limits: cpuAndMemory("1", "1Gi")},
		VolumeMounts:   []corev1.VolumeMount{{Name: "config", MountPath: "/etc/service"}},
		ReadinessProbe: probe, LivenessProbe: probe,
	}
	for i := range 10 {
		c.Env = append(c.Env, corev1.EnvVar{Name: fmt.Sprint("SERVICE_SETTING_", i), Value: digest(fmt.Sprint(name, i))[:32]})
	}
	return c
}

// controlledPod has a main container and a sidecar.
func controlledPod(name, node, role, controllerKind string, labels map[string]string) *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Name: name, Labels: labels,
			Annotations:     map[string]string{"prometheus.io/scrape": "true", "prometheus.io/port": "8080", "checksum/config": digest(role)},
			OwnerReferences: []metav1.OwnerReference{{APIVersion: "apps/v1", Kind: controllerKind, Name: role, UID: uuid.NewUUID(), Controller: new(true)}},
		},
		Spec: corev1.PodSpec{
			NodeName: node, NodeSelector: map[string]string{"dedicated": role}, Tolerations: []corev1.Toleration{{Key: "dedicated", Value: role}},
			Containers: []corev1.Container{container(role, 8080), container("logs", 8081)},
			Volumes: []corev1.Volume{{Name: "config", VolumeSource: corev1.VolumeSource{
				ConfigMap: &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: role}},
			}}},
		},
	}
}

func otherPod(node string) *corev1.Pod {
	return controlledPod("web", node, "apps", "ReplicaSet", map[string]string{
		"app.kubernetes.io/name": "web", "app.kubernetes.io/instance": "web", "app.kubernetes.io/version": "1.20.3",
		"app.kubernetes.io/managed-by": "Helm", "helm.sh/chart": "service-4.2.0", "pod-template-hash": "7c9d8f6b54",
	})
}

func databaseLabels(role string) map[string]string {
	return map[string]string{
		"app.kubernetes.io/name": "tidb-cluster", "app.kubernetes.io/managed-by": "tidb-operator",
		"app.kubernetes.io/instance": database, "app.kubernetes.io/component": role,
	}
}

// databasePod keeps off the nodes that have another pod of its role, so kuo has to consider every pod in the namespace.
func databasePod(role, name, node string) *corev1.Pod {
	pod := controlledPod(name, node, role, "StatefulSet", databaseLabels(role))
	pod.Spec.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{
		{TopologyKey: corev1.LabelHostname, LabelSelector: &metav1.LabelSelector{MatchLabels: databaseLabels(role)}},
	}}}
	if role != "tidb" {
		claim := &corev1.PersistentVolumeClaimVolumeSource{ClaimName: name}
		pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: role, VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: claim}})
	}
	return pod
}

func runningStatus(pod *corev1.Pod, since time.Time) corev1.PodStatus {
	started := metav1.NewTime(since)
	status := corev1.PodStatus{Phase: corev1.PodRunning, HostIP: "192.0.2.1", PodIP: "192.0.2.2", StartTime: &started, QOSClass: pod.Status.QOSClass}
	for _, condition := range []corev1.PodConditionType{corev1.PodScheduled, corev1.PodReadyToStartContainers, corev1.PodInitialized, corev1.ContainersReady, corev1.PodReady} {
		status.Conditions = append(status.Conditions, corev1.PodCondition{Type: condition, Status: corev1.ConditionTrue, LastTransitionTime: started})
	}
	for _, c := range pod.Spec.Containers {
		status.ContainerStatuses = append(status.ContainerStatuses, corev1.ContainerStatus{
			Name: c.Name, Ready: true, Started: new(true), State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: started}},
			Image: c.Image, ImageID: c.Image + "@sha256:" + digest(c.Image), ContainerID: "containerd://" + digest(pod.Name+c.Name),
		})
	}
	return status
}
