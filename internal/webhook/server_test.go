package webhook

import (
	"context"
	"crypto/x509"
	"errors"
	"net/url"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/fake"
	clienttesting "k8s.io/client-go/testing"
	"k8s.io/utils/clock"
	clocktesting "k8s.io/utils/clock/testing"
	"k8s.io/utils/ptr"
)

const (
	ownNamespace = "kuo-system"
	serviceHost  = "kuo-guard.kuo-system.svc"
	day          = 24 * time.Hour
)

// shipped is the configuration as the manifest has it.
func shipped(namespace string) *admissionregistrationv1.ValidatingWebhookConfiguration {
	return &admissionregistrationv1.ValidatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: Name, ResourceVersion: "1"},
		Webhooks: []admissionregistrationv1.ValidatingWebhook{{ClientConfig: admissionregistrationv1.WebhookClientConfig{
			Service: &admissionregistrationv1.ServiceReference{Namespace: namespace, Name: Name, Port: ptr.To[int32](443)},
		}}},
	}
}

type fakeCluster struct {
	*fake.Clientset
	t     *testing.T
	clock clock.Clock
}

func newCluster(t *testing.T, objects ...runtime.Object) (fakeCluster, *clocktesting.FakeClock) {
	now := clocktesting.NewFakeClock(time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC))
	return fakeCluster{fake.NewSimpleClientset(objects...), t, now}, now
}

func (c fakeCluster) replica(options Options) *Server {
	s, err := newServer(c.t.Context(), c.CoreV1(), c.AdmissionregistrationV1(), c.clock, options)
	require.NoError(c.t, err)
	return s
}

func (c fakeCluster) secret() *corev1.Secret {
	secret, err := c.CoreV1().Secrets(ownNamespace).Get(c.t.Context(), Name, metav1.GetOptions{})
	require.NoError(c.t, err)
	return secret
}

func (c fakeCluster) registered() admissionregistrationv1.WebhookClientConfig {
	configuration, err := c.AdmissionregistrationV1().ValidatingWebhookConfigurations().Get(c.t.Context(), Name, metav1.GetOptions{})
	require.NoError(c.t, err)
	return configuration.Webhooks[0].ClientConfig
}

func (c fakeCluster) writes() (count int) {
	for _, action := range c.Actions() {
		if verb := action.GetVerb(); verb != "get" && verb != "list" && verb != "watch" {
			count++
		}
	}
	return count
}

// verify checks a replica's certificate as the API server does.
func (c fakeCluster) verify(s *Server, bundle []byte, host string) error {
	certificate, err := s.certificate(nil)
	require.NoError(c.t, err)
	roots := x509.NewCertPool()
	require.True(c.t, roots.AppendCertsFromPEM(bundle))
	_, err = certificate.Leaf.Verify(x509.VerifyOptions{Roots: roots, DNSName: host, CurrentTime: c.clock.Now()})
	return err
}

func (c fakeCluster) assertReaches(s *Server) {
	c.t.Helper()
	registered := c.registered()
	assert.Equal(c.t, s.path(), ptr.Deref(registered.Service.Path, ""))
	assert.NoError(c.t, c.verify(s, registered.CABundle, serviceHost))
}

func TestReplicasShareOneSecretAndRegisterOnce(t *testing.T) {
	c, _ := newCluster(t, shipped(ownNamespace))
	first, second := c.replica(Options{Namespace: ownNamespace}), c.replica(Options{Namespace: ownNamespace})
	for _, s := range []*Server{first, second, first} {
		require.NoError(t, s.register(t.Context()))
		c.assertReaches(s)
	}
	assert.Equal(t, 2, c.writes(), "one Secret and one patch")
	assert.Error(t, c.verify(first, c.registered().CABundle, "kuo-guard.other.svc"))
}

func TestAReplicaThatLosesTheRaceTakesTheWinnersSecret(t *testing.T) {
	c, _ := newCluster(t)
	winner, missed := c.replica(Options{Namespace: ownNamespace}), false
	c.PrependReactor("get", "secrets", func(clienttesting.Action) (handled bool, _ runtime.Object, _ error) {
		handled, missed = !missed, true
		return handled, nil, apierrors.NewNotFound(corev1.Resource("secrets"), Name)
	})
	assert.Equal(t, winner.path(), c.replica(Options{Namespace: ownNamespace}).path())
	assert.Equal(t, 2, c.writes(), "both tried to create the Secret")
}

func TestTheCertificatesSurviveTheirRenewals(t *testing.T) {
	c, now := newCluster(t, shipped(ownNamespace))
	renewing, lagging := c.replica(Options{Namespace: ownNamespace}), c.replica(Options{Namespace: ownNamespace})
	require.NoError(t, renewing.register(t.Context()))
	path, bundles := renewing.path(), map[string]bool{}
	for range 12 * 365 / 30 {
		now.Step(30 * day) // Each leaf has expired by now.
		before := c.registered().CABundle
		require.NoError(t, renewing.register(t.Context()))
		after := c.registered().CABundle
		// The API server may have either bundle, and the other replica has not yet read the Secret.
		for _, bundle := range [][]byte{before, after} {
			require.NoError(t, errors.Join(c.verify(renewing, bundle, serviceHost), c.verify(lagging, bundle, serviceHost)), now.Now())
		}
		require.NoError(t, lagging.register(t.Context()))
		bundles[string(after)] = true
	}
	assert.Len(t, bundles, 3, "the authority is renewed every five years")
	assert.Equal(t, path, renewing.path())
}

func TestALeafIsKeptForHalfItsLife(t *testing.T) {
	c, now := newCluster(t)
	s := c.replica(Options{Namespace: ownNamespace})
	leafAfter := func(wait time.Duration) *x509.Certificate {
		now.Step(wait)
		certificate, err := s.certificate(nil)
		require.NoError(t, err)
		return certificate.Leaf
	}
	first := leafAfter(0)
	assert.Same(t, first, leafAfter(3*day))
	assert.NotSame(t, first, leafAfter(day))
}

func TestADamagedSecretIsMadeAgain(t *testing.T) {
	other, _ := newCluster(t)
	other.replica(Options{Namespace: ownNamespace})
	for name, damage := range map[string]func(data map[string][]byte){
		"deleted":             nil,
		"emptied":             func(data map[string][]byte) { clear(data) },
		"key":                 func(data map[string][]byte) { data[privateKeyKey] = []byte("nonsense") },
		"certificate":         func(data map[string][]byte) { data[certificateKey] = data[certificateKey][:99] },
		"another certificate": func(data map[string][]byte) { data[certificateKey] = other.secret().Data[certificateKey] },
		"short token":         func(data map[string][]byte) { data[tokenKey] = []byte("abc") },
	} {
		t.Run(name, func(t *testing.T) {
			c, _ := newCluster(t, shipped(ownNamespace))
			first, second := c.replica(Options{Namespace: ownNamespace}), c.replica(Options{Namespace: ownNamespace})
			require.NoError(t, first.register(t.Context()))
			c.assertReaches(second)
			if secret, secrets := c.secret(), c.CoreV1().Secrets(ownNamespace); damage == nil {
				require.NoError(t, secrets.Delete(t.Context(), Name, metav1.DeleteOptions{}))
			} else {
				damage(secret.Data)
				_, err := secrets.Update(t.Context(), secret, metav1.UpdateOptions{})
				require.NoError(t, err)
			}
			require.NoError(t, first.register(t.Context()))
			c.ClearActions()
			require.NoError(t, second.register(t.Context()))
			assert.Zero(t, c.writes(), "the second replica takes what the first has made")
			c.assertReaches(first)
			c.assertReaches(second)
			assert.Equal(t, c.registered().CABundle, c.secret().Data[certificateKey])
			assert.Regexp(t, `/[a-z0-9]{26}$`, first.path())
		})
	}
}

func TestAURLReplacesTheService(t *testing.T) {
	for address, host := range map[string]string{"kuo.example.com": "kuo.example.com", "127.0.0.1:8443": "127.0.0.1", "[::1]:8443": "::1"} {
		c, _ := newCluster(t, shipped(ownNamespace))
		outside := c.replica(Options{Namespace: ownNamespace, URL: &url.URL{Host: address}})
		require.NoError(t, outside.register(t.Context()))
		assert.Nil(t, c.registered().Service)
		assert.Equal(t, "https://"+address+outside.path(), *c.registered().URL)
		assert.NoError(t, c.verify(outside, c.registered().CABundle, host))

		assert.ErrorIs(t, c.replica(Options{Namespace: "other"}).register(t.Context()), errNotOurs)
		inside := c.replica(Options{Namespace: ownNamespace})
		require.NoError(t, inside.register(t.Context()))
		c.assertReaches(inside)
	}
}

func TestAnotherInstallationsConfigurationIsLeftAlone(t *testing.T) {
	c, _ := newCluster(t, shipped("other"))
	for _, address := range []*url.URL{nil, {Host: "kuo.example.com"}} {
		assert.ErrorContains(t, c.replica(Options{Namespace: ownNamespace, URL: address}).register(t.Context()), `the kuo in namespace "other"`)
	}
	assert.Equal(t, shipped("other").Webhooks[0].ClientConfig, c.registered())
}

func TestTheConfigurationIsKeptRight(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := fakeCluster{fake.NewSimpleClientset(), t, clock.RealClock{}} // The bubble's clock moves only in time.Sleep.
		configurations := c.AdmissionregistrationV1().ValidatingWebhookConfigurations()
		s := c.replica(Options{Namespace: ownNamespace})
		assert.ErrorIs(t, s.register(t.Context()), errNoConfiguration)
		ctx, stop := context.WithCancel(t.Context())
		var running sync.WaitGroup
		defer running.Wait()
		defer stop()
		running.Go(func() { s.keepRegistered(ctx) })
		synctest.Wait()

		_, err := configurations.Create(ctx, shipped(ownNamespace), metav1.CreateOptions{})
		require.NoError(t, err)
		synctest.Wait()
		c.assertReaches(s)

		_, err = configurations.Update(ctx, shipped(ownNamespace), metav1.UpdateOptions{})
		require.NoError(t, err)
		synctest.Wait()
		c.assertReaches(s)

		c.ClearActions()
		time.Sleep(10 * time.Minute)
		assert.Zero(t, c.writes())

		leaked := s.path()
		require.NoError(t, c.CoreV1().Secrets(ownNamespace).Delete(ctx, Name, metav1.DeleteOptions{}))
		time.Sleep(registerEvery)
		synctest.Wait()
		assert.NotEqual(t, leaked, s.path())
		c.assertReaches(s)
	})
}
