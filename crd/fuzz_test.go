package crd

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/kuo/kuo/internal/text"
)

// ruleAfter returns the regular expression that follows the marker in the CRD.
func ruleAfter(f *testing.F, marker string) *regexp.Regexp {
	f.Helper()
	m := regexp.MustCompile(regexp.QuoteMeta(marker) + `([^'\n]+)`).FindStringSubmatch(definition)
	require.NotNil(f, m, marker)
	return regexp.MustCompile(m[1])
}

func requireOneLine(t *testing.T, err error) {
	t.Helper()
	require.Equal(t, text.Line(err.Error(), 800), strings.Join(strings.Fields(err.Error()), " "))
	require.NotContains(t, err.Error(), "\n")
}

var (
	// The CRD's rules know only ASCII spaces, and do not limit numbers.
	unusualSpace = regexp.MustCompile(`[\v\x{85}]|[^\P{Z} ]`)
	hugeNumber   = regexp.MustCompile(`\d{10}`)
)

func FuzzVersion(f *testing.F) {
	for _, seed := range []string{"1.34", " v1.34.1-eks-113cf36\n", "v1.34.2+k3s1", "1.034", "1", "1.2.3.4", "1.34-", "1.9999999999", "1.3\x1b[2J"} {
		f.Add(seed)
	}
	admitted := ruleAfter(f, "pattern: &version ")
	f.Fuzz(func(t *testing.T, s string) {
		v, err := ParseVersion(s)
		if err != nil {
			requireOneLine(t, err)
			require.False(t, admitted.MatchString(s) && !hugeNumber.MatchString(s), "the CRD admits it")
			return
		}
		// Backends report a + where a spec cannot have one.
		require.Regexp(t, admitted, strings.ReplaceAll(v.String(), "+", "-"))
		require.Equal(t, strings.TrimSpace(s), v.String())
		bare, err := ParseVersion(v.Bare())
		require.NoError(t, err)
		require.True(t, v.Selects(bare) && bare.Selects(v))
		require.Equal(t, v.HasPatch(), bare.HasPatch())
	})
}

func FuzzVersionOrder(f *testing.F) {
	f.Add("1.9", "1.10", "2.0")
	f.Add("1.34.1", "1.34", "1.34.2")
	f.Add("1.34.1-gke.9", "1.34.1-gke.10", "v1.34.1-gke.11")
	f.Add("1.34.1+k3s1", "1.34.1+k3s2", "1.34.1-eks-f67aeb3")
	f.Fuzz(func(t *testing.T, x, y, z string) {
		a, errA := ParseVersion(x)
		b, errB := ParseVersion(y)
		c, errC := ParseVersion(z)
		if errA != nil || errB != nil || errC != nil {
			return
		}
		require.Equal(t, a.Compare(b), -b.Compare(a))
		if minor := slices.Compare([]int{a.Major, a.Minor}, []int{b.Major, b.Minor}); minor != 0 {
			require.Equal(t, minor, a.Compare(b))
		}
		// Equality is not transitive, since 1.34 equals every patch, but "below" is.
		if a.Compare(b) < 0 && b.Compare(c) < 0 {
			require.Negative(t, a.Compare(c))
		}
		if a.Selects(b) {
			require.True(t, a.Reached(b) && b.Reached(a))
		}
	})
}

func FuzzVersionList(f *testing.F) {
	for _, seed := range []string{"1.32,1.33", " v1.32 ,, 1.32, ", ",", "1.32 1.33", "1.32;1.33", "1.32.1+k3s1,\u00a01.33"} {
		f.Add(seed)
	}
	admitted := ruleAfter(f, "['versions-to-delete'].matches(r'")
	f.Fuzz(func(t *testing.T, s string) {
		versions, err := ParseVersions(s)
		if !unusualSpace.MatchString(s) && !hugeNumber.MatchString(s) {
			require.Equal(t, admitted.MatchString(s), len(versions) > 0, "the CRD disagrees")
		}
		if err != nil {
			requireOneLine(t, err)
			require.Empty(t, versions)
			return
		}
		var want, got []string
		for item := range strings.SplitSeq(s, ",") {
			if item = strings.TrimPrefix(strings.TrimSpace(item), "v"); item != "" && !slices.Contains(want, item) {
				want = append(want, item)
			}
		}
		for _, v := range versions {
			got = append(got, v.Bare())
		}
		require.Equal(t, want, got)
	})
}

func FuzzDuration(f *testing.F) {
	for _, seed := range []string{"", "0", "+0", "90s", " 1h30m ", "1.5d", ".5h", "1.s", "1µs", "-1s", "1", "1w", "106751d", "106752d", "2562047h47m16.854775807s"} {
		f.Add(seed)
	}
	var rules []*regexp.Regexp
	for _, marker := range []string{"rule: self.matches(r'", "['timeout'].matches(r'", "['retry-duration'].matches(r'"} {
		rules = append(rules, ruleAfter(f, marker))
	}
	f.Fuzz(func(t *testing.T, s string) {
		d, err := durationOr(s, 0)
		wellFormed := err == nil || strings.HasSuffix(err.Error(), "the limit is 106751d")
		for _, admitted := range rules {
			if admitted.MatchString(s) {
				require.True(t, wellFormed, "the CRD admits it")
			} else if !unusualSpace.MatchString(s) {
				require.Error(t, err, "the CRD refuses it")
			}
		}
		if want, goErr := time.ParseDuration(s); goErr == nil && !strings.HasPrefix(s, "-") && want > 0 {
			require.NoError(t, err)
			require.Equal(t, want, d)
		} else if goErr != nil && s != "" && s == strings.TrimSpace(s) && !strings.Contains(s, "d") {
			require.Error(t, err, "Go refuses it")
		}
		if err != nil {
			requireOneLine(t, err)
			return
		}
		require.GreaterOrEqual(t, d, time.Duration(0))
		again, err := ParseDuration(text.Duration(d))
		require.NoError(t, err)
		require.Equal(t, d, again)
	})
}
