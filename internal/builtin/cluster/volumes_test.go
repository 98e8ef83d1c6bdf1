package cluster

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func claim(name, volume string) *corev1.PersistentVolumeClaim {
	return &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Namespace: "db", Name: name}, Spec: corev1.PersistentVolumeClaimSpec{VolumeName: volume}}
}

func TestAVolumeThatCannotBeFoundIsNotMovable(t *testing.T) {
	volume := &corev1.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: "pv"}}
	claims := []*corev1.PersistentVolumeClaim{claim("bound", "pv"), claim("lost", "gone"), claim("unbound", "")}
	volumes := NewVolumes(claims, []*corev1.PersistentVolume{volume}, nil, nil)
	of := func(claim, node string) ([]*corev1.PersistentVolume, error) {
		return volumes.Of(&corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "db"}, Spec: corev1.PodSpec{NodeName: node, Volumes: []corev1.Volume{
			{Name: "config"},
			{VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim}}},
		}}})
	}

	found, err := of("bound", "a")
	require.NoError(t, err)
	assert.Equal(t, []*corev1.PersistentVolume{volume}, found)
	for claim, want := range map[string]string{
		"lost":    "the volume gone of the claim db/lost cannot be found",
		"absent":  "the volume claim db/absent cannot be found",
		"unbound": "the volume claim db/unbound is bound to no volume",
	} {
		_, err := of(claim, "a")
		assert.EqualError(t, err, want)
	}
	_, err = of("unbound", "")
	assert.NoError(t, err, "a volume may be made only once the pod has a node")

	assert.Len(t, volumes.Local, 1)
	assert.Contains(t, volumes.Local, "db/lost")
}

func TestAVolumeThatDoesNotSayWhereItIsIsOnNoNode(t *testing.T) {
	claim := &corev1.PersistentVolumeClaim{Spec: corev1.PersistentVolumeClaimSpec{VolumeName: "missing"}}
	unpinned := &corev1.PersistentVolume{Status: corev1.PersistentVolumeStatus{Phase: corev1.VolumeAvailable}}
	volumes, node := NewVolumes([]*corev1.PersistentVolumeClaim{claim}, []*corev1.PersistentVolume{unpinned}, nil, nil), &corev1.Node{}
	assert.Len(t, volumes.Local, 1)
	assert.False(t, volumes.Local["/"].On(node))
	assert.False(t, volumes.Available(node, []LocalClaim{volumes.Local["/"]}))
	assert.True(t, volumes.Available(node, nil))
}
