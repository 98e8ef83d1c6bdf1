package testbed

import (
	"context"
	"errors"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuo/kuo/internal/builtin/object"
)

// What AddV2 adds.
const (
	// V2Namespace holds the Cluster "second", of TiDB Operator v2.
	V2Namespace = "tidb-v2"
	// V2Pods counts 3 PD, 3 TiKV in two groups, and 2 TiDB.
	V2Pods = 8
	// V2Leader is the first PD leader. By its name alone, it would move first.
	V2Leader = "pd-pd-x3"
)

type v2Group struct {
	Kind, Name string
	Instances  []string
}

var v2Groups = []v2Group{
	{"PD", "pd", []string{"k1", "m2", "x3"}}, {"TiKV", "hot", []string{"a1", "b2"}}, {"TiKV", "cold", []string{"c3"}}, {"TiDB", "tidb", []string{"d1", "e2"}},
}

func v2Resource(kind string) resource { return resource{"core.pingcap.com", "v1alpha1", kind} }

// AddV2 adds a stand-in for TiDB Operator v2, with a healthy database on the nodes of the first.
func (s *SelfManaged) AddV2(ctx context.Context) error {
	var kinds []resource
	for _, kind := range []string{"Cluster", "PDGroup", "PD", "TiKVGroup", "TiKV", "TiDBGroup", "TiDB"} {
		kinds = append(kinds, v2Resource(kind))
	}
	if err := s.installCRDs(ctx, kinds...); err != nil {
		return err
	}
	if err := s.apply(ctx, "v2Database", struct {
		Namespace string
		Groups    []v2Group
	}{V2Namespace, v2Groups}); err != nil {
		return err
	}
	// A move changes neither of these, in the real one too.
	err := s.setV2Statuses(ctx, "Cluster", "v2ClusterStatus")
	for _, g := range v2Groups {
		err = errors.Join(err, s.setV2Statuses(ctx, g.Kind+"Group", "v2GroupStatus"))
	}
	if err != nil {
		return err
	}
	if err := s.addOperatorPod(ctx, "tidb-operator", "v2.0.1"); err != nil {
		return err
	}
	s.watch(V2Namespace)
	operator := &v2Operator{Bed: s.Bed, reported: map[string]v2Status{}}
	s.turn.Lock()
	s.standIns = append(s.standIns, operator.round)
	s.turn.Unlock()
	return s.Await(ctx, func() error {
		s.turn.Lock()
		defer s.turn.Unlock()
		if !operator.started {
			return errors.New("the instances of TiDB Operator v2 are not all ready")
		}
		return nil
	})
}

func (b *Bed) setV2Statuses(ctx context.Context, kind, template string) error {
	all, err := object.List[stored](ctx, b.client(v2Resource(kind), V2Namespace), "")
	for _, o := range all {
		err = errors.Join(err, b.setStatus(ctx, v2Resource(kind), o, template, o))
	}
	return err
}

// v2Operator gives each instance a pod and a status. Two that are not ready together are damage.
type v2Operator struct {
	*Bed
	// reported has the instances' statuses as last written, by pod.
	reported map[string]v2Status
	// started is whether they have all been ready.
	started bool
}

// A v2Instance is one as the templates see it.
type v2Instance struct {
	Namespace, Name, Instance, Group, Component string
	Generation                                  int64
	// Labels are those that somebody has added to the instance. Its pod is created with them.
	Labels map[string]string
	v2Status
}

type v2Status struct {
	ID uint64
	// Reason and Since are those of the condition Ready.
	Reason         string
	Since          metav1.Time
	Synced, Leader bool
}

func (o *v2Operator) round(ctx context.Context) error {
	list, err := o.Core.Pods(V2Namespace).List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	pds, err := object.List[stored](ctx, o.client(v2Resource("PD"), V2Namespace), "")
	if err != nil {
		return err
	}
	labelsOf := map[string]map[string]string{}
	for _, pd := range pds {
		labelsOf[pd.Name] = pd.Labels
	}
	var down []string
	for _, g := range v2Groups {
		for _, suffix := range g.Instances {
			in := v2Instance{Namespace: V2Namespace, Instance: g.Name + "-" + suffix, Group: g.Name, Component: strings.ToLower(g.Kind), Generation: 1}
			in.Name = g.Name + "-" + in.Component + "-" + suffix
			in.Labels, in.ID, in.Reason = labelsOf[in.Instance], o.reported[in.Name].ID, "PodNotCreated"
			if i := slices.IndexFunc(list.Items, func(pod corev1.Pod) bool { return pod.Name == in.Name }); i >= 0 {
				o.observe(&in, &list.Items[i])
				err = errors.Join(err, o.recreateIfChanged(ctx, in, &list.Items[i]))
			} else {
				err = errors.Join(err, o.apply(ctx, "v2Pod", in))
			}
			if in.Reason != "Ready" {
				down = append(down, in.Name)
			}
			err = errors.Join(err, o.report(ctx, g.Kind, in))
		}
	}
	if o.started && len(down) > 1 {
		o.harm("%s were down together", strings.Join(down, " and "))
	}
	o.started = o.started || len(down) == 0
	return err
}

func (o *v2Operator) observe(in *v2Instance, pod *corev1.Pod) {
	var serving bool
	o.databases.with(pod.Namespace, pod.Labels[labelInstance], func(db *database) {
		for _, s := range db.where(func(s *server) bool { return s.UID == pod.UID }) {
			serving, in.ID, in.Leader = s.Serving, s.ID, s == db.leader()
		}
	})
	in.Synced, in.Since = pod.DeletionTimestamp == nil && in.matches(pod), condition(pod, corev1.PodReady).LastTransitionTime
	switch {
	case pod.DeletionTimestamp != nil:
		in.Reason = "PodTerminating"
	case !ready(pod):
		in.Reason = "PodNotReady"
	case !serving:
		in.Reason = "InstanceNotHealthy"
	default:
		in.Reason = "Ready"
	}
}

func (in v2Instance) matches(pod *corev1.Pod) bool {
	return in.Labels[labelRestart] == pod.Labels[labelRestart]
}

// recreateIfChanged deletes a pod whose instance has another label than the pod. A PD first loses the leadership.
func (o *v2Operator) recreateIfChanged(ctx context.Context, in v2Instance, pod *corev1.Pod) error {
	if in.matches(pod) || pod.DeletionTimestamp != nil {
		return nil
	}
	if in.Leader {
		o.databases.with(pod.Namespace, pod.Labels[labelInstance], func(db *database) { db.transferLeadershipFrom(db.leader()) })
		return nil
	}
	return o.deletePod(ctx, pod, nil)
}

func (o *v2Operator) report(ctx context.Context, kind string, in v2Instance) error {
	if o.reported[in.Name] == in.v2Status {
		return nil
	}
	err := o.setStatus(ctx, v2Resource(kind), &stored{ObjectMeta: metav1.ObjectMeta{Namespace: in.Namespace, Name: in.Instance}}, "v2InstanceStatus", in)
	if err == nil {
		o.reported[in.Name] = in.v2Status
	}
	return err
}
