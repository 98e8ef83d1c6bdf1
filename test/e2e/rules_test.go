package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kuo/kuo/crd"
)

// admit asks the API server whether it would store an operation edited so.
func (n *namespace) admit(edit func(*crd.Spec)) error {
	n.t.Helper()
	op := infraUpgrade("trial", "1.33")
	edit(&op.Spec)
	object, err := runtime.DefaultUnstructuredConverter.ToUnstructured(op)
	require.NoError(n.t, err)
	_, err = n.operations.Create(n.t.Context(), &unstructured.Unstructured{Object: object}, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
	return err
}

func (n *namespace) setStatus(name, status string) {
	n.t.Helper()
	n.kubectl("patch", "kuo", name, "--subresource=status", "--type=merge", `--patch={"status":`+status+`}`)
}

func TestCRDReadsDurationsAsTheOperatorDoes(t *testing.T) {
	t.Parallel()
	n := newNamespace(t, shared)
	for _, value := range []string{
		"", " ", "0", "+0", "0s", "90s", " 15m ", "1h30m", "30d", "1.5d", ".5h", "1.h", "+1h", "1d2h3m4s5ms6us7µs8μs9ns", "never", " never ",
		"junk", "1hr", "1", "00", "h", ".h", "-1h", "+", "1h 30m", "1H", "1w", "1h30", "1..5h", "1e3s", "1ds", "1h\njunk", "Never",
	} {
		_, durationErr := (&crd.Spec{ExpectedDuration: value}).Expected()
		_, _, ttlErr := (&crd.Spec{TTL: value}).Lifetime()
		for _, field := range []struct {
			name string
			want error
			set  func(*crd.Spec)
		}{
			{"ttl", ttlErr, func(s *crd.Spec) { s.TTL = value }},
			{"expectedDuration", durationErr, func(s *crd.Spec) { s.ExpectedDuration = value }},
			{"timeout", durationErr, func(s *crd.Spec) { s.Steps[0].Options = map[string]string{"timeout": value} }},
			{"retry-duration", durationErr, func(s *crd.Spec) { s.Steps[0].Options = map[string]string{"retry-duration": value} }},
			{"soak", durationErr, func(s *crd.Spec) { s.Steps[0].Options = map[string]string{"soak": value} }},
		} {
			if err := n.admit(field.set); field.want == nil {
				assert.NoError(t, err, "%s: %q", field.name, value)
			} else {
				assert.ErrorContains(t, err, field.name, "%q", value)
				assert.ErrorContains(t, err, "must be a duration such as 90s", "%s: %q", field.name, value)
			}
		}
		err := n.admit(func(s *crd.Spec) { s.StartDeadline = value })
		assert.Equal(t, durationErr == nil, err == nil, "startDeadline: %q: %v", value, err)
	}
}

func TestCRDChecksWindowAndAfter(t *testing.T) {
	t.Parallel()
	n := newNamespace(t, shared)
	for _, value := range []string{"00:00", "2:00", "23:59", "24:00", "24:01", "25:00", "12:60", "12", "", "2am", "02:00:00", " 02:00"} {
		for _, window := range []*crd.Window{{Start: value, End: "04:00"}, {Start: "22:00", End: value}} {
			_, want := window.Opens(time.Now())
			err := n.admit(func(s *crd.Spec) { s.Window = window })
			assert.Equal(t, want == nil, err == nil, "%+v: %v", window, err)
		}
	}
	on := func(days ...string) error {
		return n.admit(func(s *crd.Spec) { s.Window = &crd.Window{Days: days, Start: "22:00", End: "04:00"} })
	}
	for day := range time.Weekday(7) {
		assert.NoError(t, on(day.String(), day.String()[:3]))
	}
	assert.ErrorContains(t, on("Sat", "weekend"), "spec.window.days[1]")
	assert.NoError(t, n.admit(func(s *crd.Spec) { s.After = []string{"eu-to-1.34"} }))
	assert.ErrorContains(t, n.admit(func(s *crd.Spec) { s.After = []string{"ops/eu"} }), "spec.after[0]")
}

func TestCRDWantsVersionsToDelete(t *testing.T) {
	t.Parallel()
	n := newNamespace(t, shared)
	cleanup := func(options map[string]string) error {
		return n.admit(func(s *crd.Spec) {
			s.Steps = append(s.Steps, crd.Step{Target: "cleanup-nodepools", Version: "1.33", Options: options})
		})
	}
	const missing = "spec.steps[1].options: Required value: cleanup-nodepools needs the option versions-to-delete"
	assert.ErrorContains(t, cleanup(nil), missing)
	assert.ErrorContains(t, cleanup(map[string]string{"versions_to_delete": "1.32"}), missing)

	for _, value := range []string{
		"1.32", " v1.32 , 1.33, ", ",1.31,,1.32", "v1.32.1-eks-113cf36", "v1.32.2+k3s1",
		"", " , ", "old", "1", "1.32 1.33", "1.32;1.33", "1.32,x", "1.32.1.1", "1.32-", "1.32-a_b", "1.*",
	} {
		err := cleanup(map[string]string{"versions-to-delete": value})
		if versions, _ := crd.ParseVersions(value); len(versions) > 0 {
			assert.NoError(t, err, "%q", value)
		} else {
			assert.ErrorContains(t, err, "versions-to-delete must list one or more versions", "%q", value)
		}
	}
}

func TestCRDBounds(t *testing.T) {
	t.Parallel()
	n := newNamespace(t, shared)
	for _, bound := range []struct {
		field string
		limit int
		grow  func(s *crd.Spec, size int)
	}{
		{"spec.dataPlaneId", 1024, func(s *crd.Spec, size int) { s.DataPlaneID = strings.Repeat("x", size) }},
		{"spec.after", 1000, func(s *crd.Spec, size int) { s.After = slices.Repeat([]string{strings.Repeat("x", 253)}, size) }},
		{"spec.steps", 300, func(s *crd.Spec, size int) {
			s.Steps[0].Options = map[string]string{"timeout": "1h30m", "retry-duration": "15m", "soak": "10m"}
			s.Steps = slices.Repeat(s.Steps, size)
		}},
		{"spec.steps[0].options.note", 4096, func(s *crd.Spec, size int) {
			s.Steps[0].Options = map[string]string{"note": strings.Repeat("x", size)}
		}},
	} {
		assert.NoError(t, n.admit(func(s *crd.Spec) { bound.grow(s, bound.limit) }), bound.field)
		assert.ErrorContains(t, n.admit(func(s *crd.Spec) { bound.grow(s, bound.limit+1) }), bound.field+": Too ")
	}
}

func TestCRDFreezesWhatHasRun(t *testing.T) {
	t.Parallel()
	n := newNamespace(t, shared)
	op := infraUpgrade("frozen", "1.33")
	n.apply(op)

	n.setStatus(op.Name, `{"phase": "Pending"}`)
	op.Spec.DataPlaneID = "corrected"
	n.apply(op)

	n.setStatus(op.Name, `{"phase": "Running", "beginTime": "2025-01-01T00:00:00Z"}`)
	op.Spec.Steps = append(op.Spec.Steps, crd.Step{Target: "PD", Version: "1.33"})
	n.apply(op)
	moved := *op
	moved.Spec.DataPlaneID = "another"
	assert.ErrorContains(t, n.tryApply(&moved), "spec.dataPlaneId: Forbidden: cannot change once a step has begun")

	n.setStatus(op.Name, `{"phase": "Completed"}`)
	op.Spec.TTL = "never"
	n.apply(op)
	shorter, further := *op, *op
	shorter.Spec.Steps = op.Spec.Steps[:1]
	further.Spec.TargetVersion = "1.34"
	assert.ErrorContains(t, n.tryApply(&shorter), "under a new name")
	assert.ErrorContains(t, n.tryApply(&further), "under a new name")
}

func TestCRDFreezesTheChoiceOfNodes(t *testing.T) {
	t.Parallel()
	n := newNamespace(t, shared)
	choices := []*crd.Replace{nil, {Nodes: []string{"a"}}, {Nodes: []string{"a", "b"}}, {Nodes: []string{"a"}, Selector: "role=tikv"}}
	for i, fixed := range choices[:2] {
		op := infraUpgrade(fmt.Sprint("choice-", i), "1.33")
		op.Spec.Replace = choices[3]
		n.apply(op)
		n.setStatus(op.Name, `{"phase": "Pending"}`)
		op.Spec.Replace = fixed
		n.apply(op)

		n.setStatus(op.Name, `{"phase": "Running", "beginTime": "2025-01-01T00:00:00Z"}`)
		op.Spec.Paused = true
		n.apply(op)
		for _, choice := range choices {
			if op.Spec.Replace = choice; choice != fixed {
				assert.ErrorContains(t, n.tryApply(op), "spec.replace: Forbidden: cannot change once a step has begun", choice)
			}
		}
	}
}

func TestKubectlExplainsTheFields(t *testing.T) {
	t.Parallel()
	n := newNamespace(t, shared)
	assert.Contains(t, n.kubectl("explain", "kuo.spec.steps.options"), "versions-to-delete: required on cleanup-nodepools")
}
