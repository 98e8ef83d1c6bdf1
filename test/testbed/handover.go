package testbed

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// This file is the stand-in for TiDB Operator's pod controller, pkg/controller/tidbcluster/pod_control.go of v1.6.6.

// The values of a request. TiDB Operator ignores any other.
const (
	requestDeletion = "delete-pod"
	requestHandover = "none"
)

// requestKeys are the annotations that ask TiDB Operator for a handover, and that say when the request expires, by component.
var requestKeys = map[string]struct{ request, expiry string }{
	"pd":   {"tidb.pingcap.com/pd-transfer-leader", "tidb.pingcap.com/pd-evict-leader-expiration-time"},
	"tikv": {"tidb.pingcap.com/evict-leader", "tidb.pingcap.com/tikv-evict-leader-expiration-time"},
	"tidb": {request: "tidb.pingcap.com/tidb-graceful-shutdown"},
}

// RequestOf returns the value of the annotation that asks TiDB Operator to hand a pod over, or "".
func RequestOf(pod *corev1.Pod) string {
	return pod.Annotations[requestKeys[pod.Labels[labelComponent]].request]
}

func isKnownRequest(value string) bool { return value == requestDeletion || value == requestHandover }

// requestHasExpired is also true if the time cannot be read. An expiry with no request beside it is ignored.
func requestHasExpired(pod *corev1.Pod, now time.Time) bool {
	text, expires := pod.Annotations[requestKeys[pod.Labels[labelComponent]].expiry]
	if !expires || !isKnownRequest(RequestOf(pod)) {
		return false
	}
	expiry, err := time.Parse(time.RFC3339, text)
	return err != nil || now.After(expiry)
}

func (b *Bed) removeRequest(ctx context.Context, pod *corev1.Pod) error {
	keys := requestKeys[pod.Labels[labelComponent]]
	delete(pod.Annotations, keys.request)
	delete(pod.Annotations, keys.expiry)
	_, err := b.Core.Pods(pod.Namespace).Update(ctx, pod, metav1.UpdateOptions{})
	return err
}

// handOver acts on a pod's request, or on the lack of one, and reports whether the pod is to be deleted.
func (db *database) handOver(pod *corev1.Pod) bool {
	found := db.where(func(s *server) bool { return s.Namespace == pod.Namespace && s.Pod == pod.Name && !s.removed })
	if len(found) == 0 {
		return false
	}
	s, request := found[0], RequestOf(pod)
	hasStarted := s.UID == pod.UID
	if request == "" && (hasStarted || s.Request == requestHandover) {
		// After a deletion the store may lead again once its pod is Ready, though it may not serve yet.
		// After a mere handover, TiDB Operator does not even wait for the pod to start.
		s.Request, s.Evicting = "", false
	}
	if !hasStarted || !isKnownRequest(request) {
		return false
	}
	switch s.Component {
	case "tikv":
		s.Request = request // The status has the request even while the handover cannot begin.
		if len(db.where(func(s *server) bool { return s.isStore() && s.Joined && !s.removed && s.State() != stateUp })) > 0 {
			return false
		}
		s.Evicting = true
	case "pd":
		if len(db.servingPDs()) <= len(db.members("pd"))/2+1 {
			return false
		}
		db.transferLeadershipFrom(s)
	}
	return request == requestDeletion && s.Leaders == 0
}
