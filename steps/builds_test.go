package steps

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kuo/kuo/crd"
)

const buildA, buildB = "v1.34.3-eks-aaaaaaa", "v1.34.3-eks-bbbbbbb"

func TestAnotherBuildOfTheSameVersionIsRefused(t *testing.T) {
	const why = "an upgrade does not replace nodes of the same version"
	for name, p := range map[string]Preflight{
		"a component step":         plan(buildB, to("TIKV", buildB)),
		"an infrastructure step":   plan(buildB, hop(buildB)),
		"only the step names it":   plan("1.34", to("TIKV", buildB)),
		"only the target names it": plan(buildB, to("TIKV", "1.34.3")),
	} {
		t.Run(name, func(t *testing.T) {
			assertFindings(t, p.Play(planeOn(buildA)).Problems, why)
			for _, accepted := range []string{buildB, "1.34.3"} {
				assert.Empty(t, p.Play(planeOn(accepted)).Problems)
			}
			p.Begun = true
			assertFindings(t, p.Play(planeOn(buildA)).Warnings, why)
		})
	}

	want, err := crd.ParseVersion(buildB)
	require.NoError(t, err)
	_, err = Plan(Goal{To: want}, planeOn(buildA))
	assert.ErrorContains(t, err, why)
	assert.ErrorContains(t, err, "--replace-selector")
	assert.ErrorContains(t, err, "write v1.34.3 to accept any build")
}

func TestNoStepClaimsABuildThatIsNotThere(t *testing.T) {
	assert.Equal(t, "2 of 2 TIKV components on v1.34.3", judged(t, to("TIKV", buildB), planeOn(buildA)).Message)
	assert.Equal(t, "2 of 2 TIKV components on "+buildB, judged(t, to("TIKV", buildB), planeOn(buildB)).Message)
	assert.Equal(t, "the control plane, add-ons and node pools are on v1.34.3", judged(t, hop(buildB), planeOn(buildA)).Message)
}

func TestNoOperationClaimsABuildThatIsNotThere(t *testing.T) {
	assert.Equal(t, buildB, planeOn(buildB).Claimable(buildB))
	assert.Equal(t, "v1.34.3", put("pd-1", "Running", buildA).of(planeOn(buildB)).Claimable(buildB))
}
