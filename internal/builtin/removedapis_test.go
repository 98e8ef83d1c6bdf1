package builtin

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kuo/kuo/crd"
)

func TestOnlyAPIsThatALaterVersionRemovesAreWarnedOf(t *testing.T) {
	running, err := crd.ParseVersion("v1.31.4-eks-99d6cc0")
	require.NoError(t, err)
	warnings, err := removedAfter(running, strings.NewReader(`# TYPE apiserver_requested_deprecated_apis gauge
apiserver_requested_deprecated_apis{group="",removed_release="",resource="endpoints",subresource="",version="v1"} 1
apiserver_requested_deprecated_apis{group="a.k8s.io",removed_release="1.31",resource="gone",subresource="",version="v1beta1"} 1
apiserver_requested_deprecated_apis{group="flowcontrol.apiserver.k8s.io",removed_release="1.32",resource="flowschemas",subresource="",version="v1beta3"} 1
apiserver_requested_deprecated_apis{group="flowcontrol.apiserver.k8s.io",removed_release="1.32",resource="flowschemas",subresource="status",version="v1beta3"} 1
another{removed_release="1.33"} 1
`))
	require.NoError(t, err)
	assert.Equal(t, []string{
		"Kubernetes 1.32 removes the API flowcontrol.apiserver.k8s.io/v1beta3 flowschemas, which has been used since the API server started",
	}, warnings)
}

func TestMetricsThatTimeOutAreReadAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		eu := newStubPlane(t, "eu")
		b := newStubBackend(t, eu)
		eu.metricsErr = context.DeadlineExceeded
		assert.Contains(t, fmt.Sprint(b.info().Warnings), "reading the API server's /metrics: context deadline exceeded")
		eu.metricsErr = nil
		assert.Empty(t, b.info().Warnings)
	})
}
