package testbed

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// annotated returns the first pod of a name, with a request. An empty request is no annotation.
func annotated(component, name, request string) *corev1.Pod {
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{
		Namespace: "eu", Name: name, UID: types.UID(name + "/first"),
		Labels: map[string]string{labelComponent: component}, Annotations: map[string]string{},
	}}
	if request != "" {
		pod.Annotations[requestKeys[component].request] = request
	}
	return pod
}

func TestAStoreHandsOverWithoutBeingDeleted(t *testing.T) {
	t.Parallel()
	a := newGuarded(OnePodAtATime)
	db := a.database()
	store := db.members("tikv")[0]
	require.False(t, db.handOver(annotated("tikv", store.Pod, "misspelt")))
	a.pass(2)
	require.Equal(t, fullLeaders, store.Leaders)

	asking := annotated("tikv", store.Pod, requestHandover)
	db.handOver(asking)
	a.pass(2)
	assert.Zero(t, store.Leaders)
	assert.False(t, db.handOver(asking), "the pod stays")

	a.end(asking.UID)
	assert.NoError(t, a.Damage())
	replacement := annotated("tikv", store.Pod, "")
	replacement.UID = "pending"
	db.handOver(replacement)
	assert.False(t, store.Evicting, "the handover ends before the replacement has started")

	other := db.members("tikv")[1]
	db.handOver(annotated("tikv", other.Pod, requestHandover))
	assert.Equal(t, requestHandover, other.Request)
	assert.False(t, other.Evicting, "no handover begins while a store is down")
}

func TestPDsLeaderHandsOverWithoutBeingDeleted(t *testing.T) {
	t.Parallel()
	a := newGuarded(OnePodAtATime)
	leader := a.database().leader()
	assert.False(t, a.database().handOver(annotated("pd", leader.Pod, requestHandover)))
	a.end(leader.UID)
	assert.NoError(t, a.Damage())
}

func TestARequestExpires(t *testing.T) {
	t.Parallel()
	now := time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	for _, component := range []string{"pd", "tikv"} {
		pod := annotated(component, "db-0", requestHandover)
		assert.False(t, requestHasExpired(pod, now))
		for expiry, want := range map[string]bool{"2026-01-01T12:00:01Z": false, "2026-01-01T11:59:59Z": true, "tomorrow": true} {
			pod.Annotations[requestKeys[component].expiry] = expiry
			assert.Equal(t, want, requestHasExpired(pod, now), expiry)
		}
	}
}
