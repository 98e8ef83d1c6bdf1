package eks

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kuo/kuo/test/fakeeks"
)

// withOldError returns the operator's world, with an insight that was in ERROR 20 hours ago.
func withOldError(t *testing.T, fixed bool) *world {
	w := newWorld(t)
	w.ForOperator = true
	w.insight("1.33", "ERROR")
	refreshed := w.stopClock().Now().Add(-20 * time.Hour)
	w.edit(func(*fakeeks.Account) {
		w.cluster.Insights[0].RefreshedAt, w.cluster.Insights[0].Fixed = float64(refreshed.Unix()), fixed
	})
	return w
}

func TestAPlanSaysHowOldAnInsightIsAndHowToRefreshIt(t *testing.T) {
	w := withOldError(t, true)
	w.ForOperator = false
	assert.Regexp(t, "is ERROR as of 20h.* ago: .*aws eks start-insights-refresh --cluster-name tidb", w.blockers("1.33"))
	assert.Empty(t, w.accepted("StartInsightsRefresh"))
}

func TestTheOperatorRefreshesAnInsightThatHasBeenFixed(t *testing.T) {
	w := withOldError(t, true)
	assert.Empty(t, w.blockers("1.33"))
	assert.Contains(t, w.warnings(), "kuo will have EKS check again")
	assert.Empty(t, w.accepted("StartInsightsRefresh"), "reading changes nothing")
	w.upgrade("1.33")
	assert.Equal(t, oneHop, w.updates())
	assert.Len(t, w.accepted("StartInsightsRefresh"), 1)
}

func TestAnErrorOfALaterHopBlocksTheOperatorAtOnce(t *testing.T) {
	w := newWorld(t)
	w.ForOperator = true
	w.insight("1.34", "ERROR")
	assert.Contains(t, w.blockers("1.34"), "is ERROR")
}

func TestAnInsightThatARefreshConfirmsStopsTheControlPlane(t *testing.T) {
	w := withOldError(t, false)
	w.upgrade("1.33")
	assert.ErrorContains(t, w.refusal, "Some are in use")
	assert.Contains(t, w.info().Error, "Some are in use")
	assert.Len(t, w.accepted("StartInsightsRefresh"), 1)
	assert.Empty(t, w.updates())

	t.Log("A retry refreshes it again, however recent the last refresh is")
	w.edit(func(*fakeeks.Account) { w.cluster.Insights[0].Fixed = true })
	w.upgrade("1.33")
	assert.Equal(t, oneHop, w.updates())
}

func TestARefreshThatDoesNotComeIsAFailure(t *testing.T) {
	t.Run("it never ends", func(t *testing.T) {
		w := withOldError(t, true)
		require.NoError(t, w.accept("1.33"))
		require.NoError(t, w.pass())
		assert.Contains(t, w.info().Message, "waiting for EKS to refresh")
		w.elapse(time.Hour)
		assert.ErrorContains(t, w.pass(), "EKS has not refreshed")
		assert.Empty(t, w.updates())
	})
	t.Run("it is not allowed", func(t *testing.T) {
		w := withOldError(t, true)
		reads, err := fakeeks.Actions(planPolicy)
		require.NoError(t, err)
		reads = append(reads, "eks:UpdateClusterVersion")
		w.edit(func(a *fakeeks.Account) { a.Allowed = reads })
		w.upgrade("1.33")
		assert.Regexp(t, "eks:StartInsightsRefresh.*Some are in use", w.refusal)
		assert.Empty(t, w.updates())
	})
}

func TestAnInsightAboutAnAddonThatKuoUpdatesIsAWarning(t *testing.T) {
	for _, name := range []string{"EKS add-on version compatibility", "kube-proxy version skew"} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.insight("1.33", "ERROR")
			w.edit(func(*fakeeks.Account) { w.cluster.Insights[0].Name = name; clear(w.cluster.Addons) })
			assert.Contains(t, w.blockers("1.33"), name, "kuo has no add-on to update")

			w.aws.AddAddon(w.cluster, fakeeks.Addon{Name: "kube-proxy", Version: "v1.32.6-eksbuild.12"})
			assert.Empty(t, w.blockers("1.33"))
			assert.Contains(t, w.warnings(), "kuo will update kube-proxy")
			w.upgrade("1.33")
			assert.True(t, w.done("1.33"))
		})
	}
}
