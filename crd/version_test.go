package crd

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func version(t *testing.T, s string) Version {
	t.Helper()
	v, err := ParseVersion(s)
	require.NoError(t, err)
	return v
}

func TestCompare(t *testing.T) {
	for _, tc := range []struct {
		a, b string
		want int
	}{
		{"v1.34.1-eks-113cf36", "1.34", 0},
		{"v1.34.2+k3s1", "1.34", 0},
		{" v1.34 ", "1.34", 0},
		{"1.34.3", "1.34.14", -1},
		{"1.3", "1.30", -1},
		{"1.9", "1.10", -1},
		{"1.33.99", "1.34", -1},
		{"1.99", "2.0", -1},

		// A suffix is not a pre-release, and counts only within its series.
		{"v1.34.1-eks-113cf36", "1.34.1", 0},
		{"v1.34.1-aliyun.1", "v1.34.1-aliyun.2", -1},
		{"v1.34.1-aliyun.9", "v1.34.1-aliyun.10", -1},
		{"v1.34.1-aliyun.9", "v1.34.2-aliyun.1", -1},
		{"v1.34.1-gke.999000", "v1.34.1-gke.1127000", -1},
		{"v1.34.1+k3s1", "v1.34.1+k3s2", -1},
		{"v1.34.1+rke2r1", "v1.34.1+rke2r2", -1},
		{"v1.34.1-eks-1-34-9", "v1.34.1-eks-1-34-10", -1},
		{"v1.34.1-aliyun.1", "v1.34.1-gke.2", 0},

		// Commit hashes have no order, however alike they are.
		{"v1.34.1-eks-113cf36", "v1.34.1-eks-113cf37", 0},
		{"v1.34.1-eks-113cf36", "v1.34.1-eks-fffffff", 0},
		{"v1.34.1-eks-1234567", "v1.34.1-eks-7654321", 0},
		{"v1.34.1+f67aeb3", "v1.34.1+f67aeb4", 0},
		{"v1.34.1+git.f67aeb3", "v1.34.1+git.f67aeb4", 0},
	} {
		a, b := version(t, tc.a), version(t, tc.b)
		assert.Equal(t, tc.want, a.Compare(b), "%s against %s", a, b)
		assert.Equal(t, -tc.want, b.Compare(a), "%s against %s", b, a)
		assert.Equal(t, tc.want == 0, a.Reached(b), "%s has reached %s", a, b)
		assert.True(t, b.Reached(a), "%s has reached %s", b, a)
	}
}

func TestParseVersionRefuses(t *testing.T) {
	for _, s := range []string{"", "v", "1", "1.", "1.x", "1.34.", "1.34.1.2", "1.34-", "-1.34", "1. 34", "1.34-a b", "1.34-a&b", "latest", "1.99999999999"} {
		_, err := ParseVersion(s)
		assert.ErrorContains(t, err, "write it like 1.34", "%q", s)
	}
}

func TestParseVersions(t *testing.T) {
	for in, want := range map[string][]string{
		" v1.32 , 1.33, ": {"1.32", "1.33"},
		"1.32,v1.32":      {"1.32"},
		" , ":             nil,
	} {
		versions, err := ParseVersions(in)
		assert.NoError(t, err)
		var got []string
		for _, v := range versions {
			got = append(got, v.Bare())
		}
		assert.Equal(t, want, got, "%q", in)
	}
	_, err := ParseVersions("1.31,1.32 1.33")
	assert.ErrorContains(t, err, `"1.32 1.33" is not a Kubernetes version`)
}

func TestSelects(t *testing.T) {
	for _, tc := range []struct {
		deleted, pool string
		want          bool
	}{
		{"1.32", "v1.32.9-eks-113cf36", true},
		{"1.32.9", "v1.32.9-eks-113cf36", true},
		{"1.32.9-eks-113cf36", "v1.32.9-eks-113cf36", true},
		{"1.32.9-eks-113cf36", "v1.32.9-eks-fffffff", false},
		{"1.32.1", "1.32.14", false},
		{"1.3", "1.32", false},
	} {
		assert.Equal(t, tc.want, version(t, tc.deleted).Selects(version(t, tc.pool)), "%+v", tc)
	}
}
