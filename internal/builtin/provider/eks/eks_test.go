package eks

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"
	clienttesting "k8s.io/client-go/testing"
	"k8s.io/client-go/util/cert"
	clocktesting "k8s.io/utils/clock/testing"

	"github.com/kuo/kuo/internal/builtin/provider"
	"github.com/kuo/kuo/internal/builtin/provider/providertest"
	"github.com/kuo/kuo/test/fakeeks"
)

func TestConformance(t *testing.T) {
	providertest.Run(t, func(t *testing.T) providertest.Fixture {
		w := newWorld(t)
		return providertest.Fixture{
			Provider: w.provider, ID: "prod", Workload: w.Workload, AdminNode: "admin.1.32", MinorsOnly: true, Converge: w.settle,
			StoreFormerGoal: func() {
				for key, value := range map[string]string{"target-version": "1.33", "upgrade-error": "failed", "retried-update": "id", "deleting-versions": "1.32"} {
					w.tag("kvm.ng.tidbcloud.com/"+key, value)
				}
			},
			Requests: func() (actions []clienttesting.Action) {
				for _, call := range w.aws.Calls() {
					actions = append(actions, clienttesting.ActionImpl{Verb: map[bool]string{false: "get", true: "update"}[call.Writes()]})
				}
				return actions
			},
		}
	})
}

func TestOnlyTaggedClustersAreDataPlanes(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	for i := range 7 {
		w.aws.AddCluster(fakeeks.Cluster{Name: fmt.Sprint("other-", i), Version: "1.32", Hidden: i == 3})
	}
	last := w.aws.AddCluster(fakeeks.Cluster{Name: "z", Version: "1.32", Tags: map[string]string{tagDataPlane: "staging"}})
	planes, err := w.provider.List(ctx)
	require.NoError(t, err)
	require.Len(t, planes, 2)
	assert.Equal(t, "staging", planes[1].ID())

	before := len(w.aws.Calls())
	w.get()
	assert.Len(t, w.aws.Calls(), before+1, "a known data plane costs one request")

	w.tag(tagDataPlane, "renamed")
	_, err = w.provider.Get(ctx, "prod")
	assert.ErrorAs(t, err, new(provider.NotFoundError))

	w.edit(func(*fakeeks.Account) { last.Tags[tagDataPlane] = "renamed" })
	w.restart()
	_, err = w.provider.Get(ctx, "renamed")
	assert.ErrorContains(t, err, "the clusters tidb and z both have the tag")

	w.options.Own = "tidb"
	w.restart()
	planes, err = w.provider.List(ctx)
	require.NoError(t, err)
	assert.Len(t, planes, 1)
	_, err = w.provider.Get(ctx, "staging")
	assert.ErrorContains(t, err, "the cluster tidb of --eks-cluster does not have the tag")
}

func TestARegionIsRequired(t *testing.T) {
	_, err := New(aws.Config{}, nil, Options{})
	assert.ErrorContains(t, err, "set AWS_REGION")
}

func TestReadingsAreSharedUntilSomethingChanges(t *testing.T) {
	w := newWorld(t)
	w.options.MaxAge = time.Minute
	w.restart()
	clock := clocktesting.NewFakePassiveClock(time.Now())
	w.provider.clock = clock
	w.info()
	before := len(w.aws.Calls())
	w.info()
	assert.Len(t, w.aws.Calls(), before+1)

	w.group("late")
	assert.Len(t, w.info().NodePools, 3)
	clock.SetTime(clock.Now().Add(time.Minute))
	assert.Len(t, w.info().NodePools, 4)

	w.group("too-old", func(g *fakeeks.Nodegroup) { g.AMIType = "AL2_x86_64" })
	assert.ErrorContains(t, w.accept("1.33"), "Amazon Linux 2", "a call acts on no old reading")
}

func TestAFleetSharesOneRateLimit(t *testing.T) {
	w := newWorld(t)
	for i := range 5 {
		w.aws.AddCluster(fakeeks.Cluster{Name: fmt.Sprint("other-", i), Version: "1.32"})
	}
	w.options.Rate = 1e-6 // One request, and the next in twelve days.
	w.restart()
	ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
	defer cancel()
	var running sync.WaitGroup
	errs := make([]error, 5)
	for i := range errs {
		running.Go(func() { errs[i] = (&eksCluster{region: w.provider}).describe(ctx, fmt.Sprint("other-", i)) })
	}
	running.Wait()
	assert.Len(t, w.aws.Calls(), 1)
	assert.Equal(t, 4, strings.Count(fmt.Sprint(errs), "--eks-rate"))
}

// endpoint gives the cluster one, in front of a server that notes who is asking.
func (w *world) endpoint() (asked *[]http.Header) {
	asked = &[]http.Header{}
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { *asked = append(*asked, r.Header) }))
	w.t.Cleanup(server.Close)
	stop, err := w.aws.ServeEndpoint(w.cluster, &rest.Config{Host: server.URL})
	require.NoError(w.t, err)
	w.t.Cleanup(stop)
	return asked
}

func status(t *testing.T, config *rest.Config) (int, error) {
	client, err := rest.HTTPClientFor(config)
	require.NoError(t, err)
	response, err := client.Get(config.Host)
	if err != nil {
		return 0, err
	}
	return response.StatusCode, response.Body.Close()
}

func TestFromOutsideATokenOpensTheCluster(t *testing.T) {
	w := newWorld(t)
	_, _, err := w.get().Config(t.Context())
	assert.ErrorContains(t, err, "has no endpoint yet")

	asked := w.endpoint()
	config, _, err := w.get().Config(t.Context())
	require.NoError(t, err)
	code, err := status(t, config)
	require.NoError(t, err)
	require.Equal(t, http.StatusOK, code)
	assert.Equal(t, fakeeks.Group, (*asked)[0].Get("Impersonate-Group"))

	config.WrapTransport = func(next http.RoundTripper) http.RoundTripper {
		return &bearer{region: w.provider, cluster: "another", next: next}
	}
	code, err = status(t, config)
	require.NoError(t, err)
	assert.Equal(t, http.StatusUnauthorized, code, "a token is for one cluster")
	assert.Len(t, w.accepted("DescribeCluster"), len(w.aws.Calls())-len(w.accepted("ListClusters")), "STS is never called")
}

func TestATokenIsRenewedBeforeItOrItsCredentialsExpire(t *testing.T) {
	w := newWorld(t)
	clock, config := clocktesting.NewFakePassiveClock(time.Now()), w.aws.Config()
	session := aws.Credentials{AccessKeyID: "first", SecretAccessKey: "made-up"}
	config.Credentials = aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) { return session, nil })
	b := &bearer{region: &region{clients: newClients(config, 1), clock: clock}, cluster: "tidb"}
	after := func(d time.Duration) string {
		clock.SetTime(clock.Now().Add(d))
		token, err := b.get(t.Context())
		require.NoError(t, err)
		return token
	}
	first := after(0)
	session.AccessKeyID, session.CanExpire, session.Expires = "second", true, clock.Now().Add(12*time.Minute)
	assert.Equal(t, first, after(9*time.Minute))
	second := after(time.Minute)
	assert.NotEqual(t, first, second)
	session.AccessKeyID = "third"
	assert.NotEqual(t, second, after(2*time.Minute))
}

func TestFromInsideOnlyThatVeryClusterIsTrusted(t *testing.T) {
	w := newWorld(t)
	w.options.Own = "tidb"
	w.restart()
	var token string
	home := httptest.NewTLSServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { token = r.Header.Get("Authorization") }))
	defer home.Close()
	w.provider.ownConfig = &rest.Config{Host: home.URL, BearerToken: "own", TLSClientConfig: rest.TLSClientConfig{Insecure: true}}

	w.edit(func(*fakeeks.Account) {
		w.cluster.Endpoint, w.cluster.CertificateAuthority.Data = "https://127.0.0.1:1", otherAuthority(t)
	})
	plane := w.get()
	config, _, err := plane.Config(t.Context())
	require.NoError(t, err)
	_, err = status(t, config)
	assert.ErrorContains(t, plane.(*eksCluster).explain(err), "the cluster that kuo talks to is not tidb")
	assert.Empty(t, token)

	w.endpoint() // Every test server has the same certificate.
	config, _, err = w.get().Config(t.Context())
	require.NoError(t, err)
	_, err = status(t, config)
	require.NoError(t, err)
	assert.Equal(t, "Bearer own", token)
}

func otherAuthority(t *testing.T) []byte {
	certificate, _, err := cert.GenerateSelfSignedCertKey("other.invalid", nil, nil)
	require.NoError(t, err)
	return certificate
}
