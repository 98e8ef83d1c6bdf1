package eks

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kuo/kuo/test/fakeeks"
)

const (
	planPolicy    = "../../../../manifests/eks/plan-policy.json"
	upgradePolicy = "../../../../manifests/eks/upgrade-policy.json"
)

// No call can be made without its input's type.
var inputType = regexp.MustCompile(`\b(eks|servicequotas)\.(\w+)Input\b`)

func TestThePoliciesAllowExactlyTheCallsInTheCode(t *testing.T) {
	files, err := filepath.Glob("*.go")
	require.NoError(t, err)
	var calls []string
	for _, file := range slices.DeleteFunc(files, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
		source, err := os.ReadFile(file)
		require.NoError(t, err)
		for _, m := range inputType.FindAllStringSubmatch(string(source), -1) {
			calls = append(calls, m[1]+":"+m[2])
		}
	}
	calls = sorted(calls)

	allowed, err := fakeeks.Actions(planPolicy)
	require.NoError(t, err)
	assert.ElementsMatch(t, slices.DeleteFunc(slices.Clone(calls), func(action string) bool { return fakeeks.Call{Action: action}.Writes() }), allowed)

	allowed, err = fakeeks.Actions(upgradePolicy)
	require.NoError(t, err)
	checkedByEKS := []string{
		"eks:TagResource", // CreateNodegroup needs it for the tags of a copy.
		"iam:PassRole", "iam:GetRole", "iam:ListAttachedRolePolicies", "ec2:DescribeSubnets", "ec2:DescribeLaunchTemplateVersions", "ec2:RunInstances", "ec2:CreateTags",
	}
	assert.ElementsMatch(t, append(calls, checkedByEKS...), allowed)
}
