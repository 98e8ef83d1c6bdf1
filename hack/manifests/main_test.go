package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCommittedFilesMatchTheChart(t *testing.T) {
	t.Parallel()
	for _, o := range outputs {
		want, err := o.content(t.Context())
		require.NoError(t, err)
		got, err := os.ReadFile(filepath.Join(manifests, o.name))
		require.NoError(t, err)
		assert.Equal(t, o.header+string(want), string(got), "%s: run make manifests", o.name)
	}
}

func TestBadValuesAreRefused(t *testing.T) {
	t.Parallel()
	for values, want := range map[string]string{
		"provider=gke":     "'/provider': value must be one of 'nodes', 'eks', 'capi', 'none'",
		"provider=eks":     "needs eks.region",
		"eks.cluster=prod": "need provider=eks",
		"provider=eks,eks.region=a,eks.roleARN=kuo":           "'/eks/roleARN'",
		"provider=eks,eks.region=a,eks.cluster=b,eks.group=c": "reaches from outside",
		"providr=nodes":                              "'providr' not allowed",
		"operator.replicas=two":                      "'/operator/replicas'",
		"operator.flags.--workers=2":                 "'--workers'",
		"operationsNamespace=Upgrades":               "'/operationsNamespace'",
		"image=":                                     "make image",
		"provider=none,backend.separate=true":        "set provider to nodes, eks or capi",
		"backend.flags.settle=1s":                    "need backend.separate=true",
		"capi.namespaces={fleet}":                    "needs provider=capi",
		"operator.flags.dpmgr-url=https://a.example": "set provider=none",
		"operator.flags.guard-address=:9443":         "set guard.enabled",
		"guard.enabled=off":                          "'/guard/enabled'",
		"operator.flags.namespace=upgrades":          "set operationsNamespace",
	} {
		_, err := rendered("--set=" + values)(t.Context())
		assert.ErrorContains(t, err, want, values)
	}
}
