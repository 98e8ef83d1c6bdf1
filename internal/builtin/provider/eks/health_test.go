package eks

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/kuo/kuo/internal/builtin/provider/providertest"
	"github.com/kuo/kuo/test/fakeeks"
)

func (w *world) degrade(group, code string) {
	w.editGroup(group, func(g *fakeeks.Nodegroup) {
		g.Status, g.Health.Issues = "DEGRADED", []fakeeks.Issue{{Code: code, Message: "EKS's words."}}
	})
}

func TestAHealthIssueThatWouldBreakACopyOrARollIsABlocker(t *testing.T) {
	for code, breaks := range map[string]struct{ copy, roll bool }{
		"IamNodeRoleNotFound":             {true, true},
		"SourceEc2LaunchTemplateNotFound": {true, true},
		"Ec2SubnetNotFound":               {true, true},
		unknownStatus:                     {true, true},
		"AmiIdNotFound":                   {false, true},
		"AutoScalingGroupNotFound":        {false, true},
		"AsgInstanceLaunchFailures":       {false, false},
	} {
		for group, blocked := range map[string]bool{"tikv-a": breaks.copy, "admin": breaks.roll} {
			t.Run(code+"/"+group, func(t *testing.T) {
				w := newWorld(t)
				w.degrade(group, code)
				want := group + " is DEGRADED: " + code + ": EKS's words"
				assert.Empty(t, w.info().Blockers, "the database may move back")
				assert.Equal(t, blocked && group == "tikv-a", w.copyOf("tikv-a").Blocker != "", "a replacement")
				if blocked {
					assert.Contains(t, w.blockers("1.33"), want)
					assert.ErrorContains(t, w.accept("1.33"), want)
					return
				}
				assert.Contains(t, w.warnings(), want)
				w.upgrade("1.33")
				assert.True(t, w.done("1.33"))
			})
		}
	}
}

func TestAGroupThatBreaksAfterTheControlPlaneHasMovedIsNotCopied(t *testing.T) {
	w := newWorld(t)
	w.adminsAreDone()
	w.degrade("tikv-a", "IamNodeRoleNotFound")
	assert.ErrorContains(t, w.pass(), "IamNodeRoleNotFound")
	assert.Empty(t, w.accepted("CreateNodegroup"))
}

func TestAGroupThatSpansZonesUnderVolumesIsAWarning(t *testing.T) {
	w := newWorld(t)
	w.group("wide", func(g *fakeeks.Nodegroup) { g.Subnets = []string{"subnet-a", "subnet-b"} })
	tikv := providertest.PodOn("wide.1.32")
	w.Databases = []*corev1.Pod{tikv}
	assert.Empty(t, w.warnings(), "a pod without a volume can go to any zone")

	tikv.Spec.Volumes = []corev1.Volume{{VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: "tikv"}}}}
	assert.Regexp(t, "no node in the zone of a database volume.*: wide", w.warnings())

	tikv.Spec.NodeName = "tikv-a.1.32"
	assert.Empty(t, w.warnings(), "that group has one subnet")
}

func TestUserDataThatNamesTheOldGroup(t *testing.T) {
	withUserData := func(t *testing.T, group string) *world {
		w := newWorld(t)
		w.InOperation = true
		w.stopClock()
		w.group("custom", w.customImage("1.32=1 1.33=2"))
		w.edit(func(a *fakeeks.Account) { a.UserDataGroups = map[string]string{"lt-1/1": group, "lt-1/2": group} })
		return w
	}
	t.Run("is warned of", func(t *testing.T) {
		assert.Regexp(t, "user data.*: custom", withUserData(t, "custom").warnings())
	})
	t.Run("fails an upgrade", func(t *testing.T) {
		w := withUserData(t, "custom")
		w.upgrade("1.33")
		assert.Regexp(t, "custom-v1-33 seem to have joined as nodes of custom.*user data", w.info().Error)
	})
	t.Run("fails a replacement", func(t *testing.T) {
		w := withUserData(t, "custom")
		w.replace("custom")
		assert.Regexp(t, "custom-v1-32-r2 seem to have joined as nodes of custom.*user data", w.copyOf("custom").Failure)
	})
	t.Run("fails by the deadline if that group has gone", func(t *testing.T) {
		w := withUserData(t, "gone")
		w.adminsAreDone()
		w.passes(5)
		require.Empty(t, w.info().Error)
		w.elapse(time.Hour)
		assert.Regexp(t, "custom-v1-33 has no node with its label.*user data", w.info().Error)
	})
	t.Run("is a blocker if the present nodes show it", func(t *testing.T) {
		w := withUserData(t, "gone")
		require.NoError(t, w.Tracker().Delete(nodeResource, "", "custom.1.32"))
		assert.Regexp(t, "custom has no node with its label.*user data", w.blockers("1.33"))
	})
}
