package cluster

import (
	"fmt"
	"slices"
	"strings"
	"unique"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/component-helpers/resource"

	"github.com/kuo/kuo/internal/text"
)

// A PodSummary is what kuo keeps of every pod in the cluster. It is enough to tell where
// the pod's neighbours may go, and whether a drain could move the pod.
type PodSummary struct {
	Namespace, Name, Node string
	UID                   types.UID
	Labels                map[string]string
	AntiAffinity          []corev1.PodAffinityTerm // only the required terms
	HostPorts             []corev1.ContainerPort
	Claims                []string
	// MilliCPU and Memory are its requests.
	MilliCPU, Memory int64
	// Controller is the UID of the pod's controller, or "".
	Controller                              types.UID
	Terminating, Finished, RunsToCompletion bool
	// StaysWithNode is true of the pods that no drain moves: those of DaemonSets, and static pods.
	StaysWithNode                       bool
	ToleratesCordons, HasResourceClaims bool
}

// Summarize keeps no reference to the pod's spec or status, so that their memory can be freed.
func Summarize(pod *corev1.Pod) *PodSummary {
	_, static := pod.Annotations[corev1.MirrorPodAnnotationKey]
	summary := &PodSummary{
		Namespace: intern(pod.Namespace), Name: pod.Name, Node: intern(pod.Spec.NodeName), UID: pod.UID,
		Labels: make(map[string]string, len(pod.Labels)), AntiAffinity: AntiAffinity(pod), HostPorts: HostPorts(pod), Claims: ClaimNames(pod),
		Terminating: pod.DeletionTimestamp != nil, Finished: Finished(pod), RunsToCompletion: RunsToCompletion(pod), StaysWithNode: static,
		ToleratesCordons: ToleratesCordons(pod), HasResourceClaims: len(pod.Spec.ResourceClaims) > 0,
	}
	requests := resource.PodRequests(pod, resource.PodResourcesOptions{})
	summary.MilliCPU, summary.Memory = requests.Cpu().MilliValue(), requests.Memory().Value()
	for key, value := range pod.Labels {
		summary.Labels[intern(key)] = intern(value)
	}
	if owner := metav1.GetControllerOfNoCopy(pod); owner != nil {
		summary.Controller, summary.StaysWithNode = owner.UID, static || owner.Kind == "DaemonSet"
	}
	return summary
}

// intern lets the many pods that have the same text share one copy of it.
func intern(s string) string { return unique.Make(s).Value() }

// ID returns namespace/name.
func (p *PodSummary) ID() string { return p.Namespace + "/" + p.Name }

// NeedsDrain reports whether a drain of its node would have to move the pod.
func (p *PodSummary) NeedsDrain() bool { return !p.StaysWithNode && !p.Finished }

// Finished reports whether a pod will never run again.
func Finished(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}

// NotRunning is true only if the kubelet says that the container is not running. A pod on a node that has gone silent may still be serving.
func NotRunning(pod *corev1.Pod, container string) bool {
	if PodReady(pod) {
		return false
	}
	i := slices.IndexFunc(pod.Status.ContainerStatuses, func(s corev1.ContainerStatus) bool { return s.Name == container })
	return pod.Status.Phase == corev1.PodPending || i >= 0 && pod.Status.ContainerStatuses[i].State.Running == nil
}

// RunsToCompletion is true of a Job's pod, such as a backup or an initializer.
func RunsToCompletion(pod *corev1.Pod) bool {
	return pod.Spec.RestartPolicy == corev1.RestartPolicyNever || pod.Spec.RestartPolicy == corev1.RestartPolicyOnFailure
}

// Condition returns one of a pod's conditions, or else an empty one.
func Condition(pod *corev1.Pod, conditionType corev1.PodConditionType) corev1.PodCondition {
	for _, c := range pod.Status.Conditions {
		if c.Type == conditionType {
			return c
		}
	}
	return corev1.PodCondition{}
}

// PodReady reports whether the pod's Ready condition is true.
func PodReady(pod *corev1.Pod) bool {
	return Condition(pod, corev1.PodReady).Status == corev1.ConditionTrue
}

// NotReady is a sentence about a pod that is not ready, with the kubelet's reason if there is one.
func NotReady(pod *corev1.Pod) string {
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		waiting := status.State.Waiting
		if waiting == nil || waiting.Reason == "PodInitializing" {
			continue
		}
		sentence := fmt.Sprintf("%s is not ready: its container %s is in %s", pod.Name, status.Name, waiting.Reason)
		if last := status.LastTerminationState.Terminated; last != nil {
			return fmt.Sprintf("%s, and last ended with %s and exit code %d", sentence, last.Reason, last.ExitCode)
		}
		return strings.TrimSuffix(sentence+": "+text.Line(waiting.Message, 200), ": ")
	}
	return pod.Name + " is not ready"
}

// CrashLoops reports whether a container of the pod has failed again and again. One failure is common while a peer restarts.
func CrashLoops(pod *corev1.Pod) bool {
	return !PodReady(pod) && slices.ContainsFunc(slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses), func(s corev1.ContainerStatus) bool {
		return !s.Ready && s.RestartCount >= 3
	})
}

// AntiAffinity returns the pod's required anti-affinity to other pods.
func AntiAffinity(pod *corev1.Pod) []corev1.PodAffinityTerm {
	if pod.Spec.Affinity == nil || pod.Spec.Affinity.PodAntiAffinity == nil {
		return nil
	}
	return pod.Spec.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution
}

// HostPorts returns the ports that the pod takes on its node, without their names.
func HostPorts(pod *corev1.Pod) (ports []corev1.ContainerPort) {
	add := func(container *corev1.Container) {
		for _, port := range container.Ports {
			if port.Name = ""; port.HostPort != 0 && !slices.Contains(ports, port) {
				ports = append(ports, port)
			}
		}
	}
	for i := range pod.Spec.InitContainers {
		if isSidecar := pod.Spec.InitContainers[i].RestartPolicy != nil; isSidecar {
			add(&pod.Spec.InitContainers[i])
		}
	}
	for i := range pod.Spec.Containers {
		add(&pod.Spec.Containers[i])
	}
	return ports
}
