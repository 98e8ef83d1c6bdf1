package crd

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

func withStatus(t *testing.T, status string) *unstructured.Unstructured {
	t.Helper()
	u := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte(`
metadata: {name: night, uid: u-1}
spec: {dataPlaneId: eu, schedule: soon, ttl: junk, steps: [{target: PD, version: "1.34", beginTime: junk}]}
status: {phase: Running, message: moving, `+status+`}`), &u.Object))
	return u
}

func TestFromUnstructuredLeavesBadSpecValuesToPreflight(t *testing.T) {
	op, err := FromUnstructured(withStatus(t, `currentStep: {target: PD, beginTime: "2027-03-01T10:00:00+08:00"}`))
	require.NoError(t, err)
	assert.Equal(t, Spec{DataPlaneID: "eu", Schedule: "soon", TTL: "junk", Steps: []Step{{Target: "PD", Version: "1.34"}}}, op.Spec)
	assert.Equal(t, "PD", op.Status.RunningStep().Target)
	assert.Equal(t, 2, op.Status.RunningStep().BeginTime.UTC().Hour())
}

func TestFromUnstructuredNamesABadTime(t *testing.T) {
	const bad = `"2027-03-01t02:00:00z"` // The API server accepts it.
	for field, status := range map[string]string{
		"status.beginTime":                        `beginTime: ` + bad,
		"status.currentStep.lastAPICallTime":      `currentStep: {lastAPICallTime: ` + bad + `}`,
		"status.completedSteps[1].endTime":        `completedSteps: [{options: {tea-Time: five}}, {endTime: ` + bad + `}]`,
		"status.conditions[0].lastTransitionTime": `conditions: [{lastTransitionTime: ` + bad + `}]`,
	} {
		op, err := FromUnstructured(withStatus(t, status))
		assert.ErrorContains(t, err, field+": "+bad+" is not an RFC 3339 time")
		assert.Equal(t, "night", op.Name)
		assert.Equal(t, "eu", op.Spec.DataPlaneID, "it must still hold its data plane")
		assert.Equal(t, Status{Phase: Running, Message: "moving"}, op.Status)
	}
}
