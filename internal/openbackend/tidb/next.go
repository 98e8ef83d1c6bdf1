package tidb

import (
	"encoding/json"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/internal/text"
)

// All that the backend remembers of a move is in a TidbCluster's annotations.
const (
	// annotationMove, followed by a group's name, has the version that it is to move to.
	annotationMove = crd.Group + "/move-"
	// annotationMoving has the one pod of the database that is being moved.
	annotationMoving = crd.Group + "/moving"
)

// moving is written before a pod is touched, and removed when its replacement
// is healthy. There is room for one, which is what makes it one at a time.
type moving struct {
	Group string    `json:"group"`
	Pod   string    `json:"pod"`
	UID   types.UID `json:"uid"`
	// Behind is how many of the group's pods were on old nodes beforehand.
	Behind int `json:"behind"`
	// Refusal is why the API server last refused the pod's eviction.
	Refusal string `json:"refusal,omitempty"`
}

func (m *moving) String() string {
	if m == nil {
		return ""
	}
	data, _ := json.Marshal(m) // Strings and a number always can be.
	return string(data)
}

// moving returns nil for a record that is unreadable, or that no goal stands
// behind. Health is checked before every move, so dropping one is safe.
func (db *database) moving() *moving {
	var m moving
	if json.Unmarshal([]byte(db.tc.Annotations[annotationMoving]), &m) != nil || db.tc.Annotations[annotationMove+m.Group] == "" {
		return nil
	}
	return &m
}

func (g *group) goal() string {
	if !g.managed() {
		return ""
	}
	return g.db.tc.Annotations[annotationMove+g.name]
}

// A turn is what to do next for a group that has a goal. With no other field
// set, it is to wait for what the message says.
type turn struct {
	message string
	failed  bool

	begin    *moving     // record this
	disturb  *corev1.Pod // have this recorded pod deleted
	withdraw *corev1.Pod // take back the request to delete this one
	moved    bool        // the recorded move is over
	arrived  bool        // and so are all
}

// next decides a group's turn. It does no I/O, so that the report and the mover agree.
func (g *group) next() turn {
	m := g.db.moving()
	switch {
	case m != nil && m.Group == g.name:
		return g.follow(m)
	case m != nil && m.Refusal != "":
		// The operator shows one component's message, so each must give the reason.
		return turn{message: "waiting to move " + m.Pod + ": " + m.Refusal}
	case m != nil:
		return turn{message: "waiting for " + m.Pod + " to move"}
	}
	behind := g.behind(g.goal())
	if len(behind) == 0 {
		return turn{arrived: true}
	}
	if blockers := g.blockers(); len(blockers) > 0 {
		return turn{failed: true, message: text.List(blockers)}
	}
	// The highest ordinal first, as a StatefulSet would; PD's leader last, so that it changes once.
	slices.Reverse(behind)
	if i := slices.IndexFunc(behind, func(pod *corev1.Pod) bool { return pod.Name == g.status.Leader.pod() }); i >= 0 {
		leader := behind[i]
		behind = append(slices.Delete(behind, i, i+1), leader)
	}
	for _, pod := range behind {
		if g.unwell(pod.Name) == "" {
			return turn{message: "moving " + pod.Name, begin: &moving{Group: g.name, Pod: pod.Name, UID: pod.UID, Behind: len(behind)}}
		}
	}
	return turn{message: "not moving a pod while " + g.unwell(behind[0].Name)}
}

// follow sees a recorded move through.
func (g *group) follow(m *moving) turn {
	if i := slices.IndexFunc(g.pods, func(pod *corev1.Pod) bool { return pod.UID == m.UID }); i >= 0 {
		pod := g.pods[i]
		if pod.DeletionTimestamp != nil {
			return turn{message: "waiting for " + m.Pod + " to stop"}
		}
		if why := g.unwell(pod.Name); why != "" {
			// Handing over can take minutes, and TiDB Operator deletes the pod at the end.
			return turn{message: "not moving " + m.Pod + " while " + why, withdraw: pod}
		}
		if m.Refusal != "" {
			return turn{message: "waiting to move " + m.Pod + ": " + m.Refusal, disturb: pod}
		}
		if g.gracefully(pod) {
			return turn{message: "waiting for TiDB Operator to hand over the duties of " + m.Pod + " and delete it", disturb: pod}
		}
		return turn{message: "moving " + m.Pod, disturb: pod}
	}
	if g.backOnOldNodes(m) {
		return turn{failed: true, message: "the replacement of " + m.Pod + " is on an old node again; mend its tolerations, " +
			"then remove the TidbCluster's annotation " + annotationMoving}
	}
	for _, pod := range g.pods {
		if c := podCondition(pod, corev1.PodScheduled); c.Reason == corev1.PodReasonUnschedulable && c.Status == corev1.ConditionFalse {
			return turn{
				failed:  g.now.Sub(c.LastTransitionTime.Time) >= g.Schedule,
				message: fmt.Sprintf("%s cannot be scheduled: %s", pod.Name, text.Line(c.Message, 250)),
			}
		}
	}
	if why := g.unwell(""); why != "" && g.replicas() > 0 {
		return turn{message: "waiting for the replacement of " + m.Pod + ": " + why}
	}
	return turn{message: "moved " + m.Pod, moved: true}
}

// backOnOldNodes reports whether a pod's deletion brought the group no nearer.
// Trying again, even when asked, would only restart that pod over and over.
func (g *group) backOnOldNodes(m *moving) bool {
	behind := g.behind(g.goal())
	return len(behind) >= m.Behind && !slices.ContainsFunc(behind, func(pod *corev1.Pod) bool { return pod.UID == m.UID })
}
