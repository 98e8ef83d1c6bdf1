package e2e

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/kuo/kuo/internal/webhook"
	"github.com/kuo/kuo/test/localkube"
)

// The webhook is that of standalone.yaml, and kuo has the rights and the admission policy of that manifest.
// The steps build on one another.
func TestTheWebhookRegistersAndRepairsItself(t *testing.T) {
	t.Parallel()
	ctx, cluster := t.Context(), ownCluster(t)
	w, client := &world{namespace: newNamespace(t, cluster)}, kubernetes.NewForConfigOrDie(cluster.Config())
	kubectl := func(input string, args ...string) string {
		t.Helper()
		out, err := cluster.Kubectl(ctx, []byte(input), args...)
		require.NoError(t, err)
		return out
	}
	const standalone = "--filename=../../manifests/standalone.yaml"
	kubectl("", "apply", standalone)
	shipped := kubectl("", "apply", "view-last-applied", "validatingwebhookconfiguration/"+webhook.Name)
	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	require.NoError(t, cluster.WriteKubeconfig(kubeconfig, kubectl("", "create", "token", "kuo", "--namespace=kuo-system")))
	launch := func() (_ *operator, guardAddress string) {
		guardAddress, errGuard := localkube.FreeAddress()
		metricsAddress, errMetrics := localkube.FreeAddress()
		require.NoError(t, errors.Join(errGuard, errMetrics))
		return w.launch(metricsAddress, []string{
			"run", "--kubeconfig=" + kubeconfig, "--provider=nodes", "--metrics-address=" + metricsAddress, "--guard-address=" + guardAddress,
			"--leader-elect", "--leader-elect-namespace=kuo-system",
		}), guardAddress
	}
	configuration := func() *admissionregistrationv1.ValidatingWebhookConfiguration {
		got, err := client.AdmissionregistrationV1().ValidatingWebhookConfigurations().Get(ctx, webhook.Name, metav1.GetOptions{})
		require.NoError(t, err)
		return got
	}
	probe := func() error { return webhook.Probe(ctx, client.CoreV1().RESTClient(), w.name) }
	awaitMetric := func(o *operator, line string) {
		t.Helper()
		eventually(t, func() error {
			if !strings.Contains(o.get("/metrics"), line+"\n") {
				return fmt.Errorf("there is no %s", line)
			}
			return nil
		})
	}

	t.Log("A labelled namespace is not guarded until the Service leads to a replica. The standby will do.")
	leader, leaderAddress := launch()
	require.NoError(t, leader.AwaitURL(ctx, http.DefaultClient, leader.url+"/readyz"))
	awaitMetric(leader, `leader_election_master_status{name="kuo"} 1`)
	standby, standbyAddress := launch()
	require.NoError(t, standby.AwaitURL(ctx, http.DefaultClient, standby.url+"/readyz"))
	kubectl("", "label", "namespace", w.name, webhook.LabelGuard+"=true")
	guarded := fmt.Sprintf("kuo_guard_namespace_guarded{namespace=%q} ", w.name)
	awaitMetric(standby, guarded+"0")
	require.ErrorIs(t, probe(), webhook.ErrNotReached)
	var endpoint atomic.Pointer[string]
	endpoint.Store(&standbyAddress)
	playService(t, cluster, &endpoint)
	awaitMetric(standby, guarded+"1")
	awaitMetric(leader, guarded+"1")

	t.Log("The drainer sees a 429 with kuo's words, at once. A dry run passes, and so does a pod that is no database's.")
	evict := func(pod string, dryRun ...string) error {
		return client.CoreV1().Pods(w.name).EvictV1(ctx, &policyv1.Eviction{
			ObjectMeta: metav1.ObjectMeta{Namespace: w.name, Name: pod}, DeleteOptions: &metav1.DeleteOptions{DryRun: dryRun},
		})
	}
	w.kubectl("create", "serviceaccount", "default")
	w.kubectl("run", "other", "--image=never-pulled")
	w.kubectl("run", "basic-tikv-0", "--image=never-pulled",
		"--labels=app.kubernetes.io/name=tidb-cluster,app.kubernetes.io/managed-by=tidb-operator,app.kubernetes.io/instance=basic,app.kubernetes.io/component=tikv")
	w.kubectl("patch", "pod/basic-tikv-0", "--subresource=status", `--patch={"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}}`)
	assert.NoError(t, evict("basic-tikv-0", metav1.DryRunAll))
	refusal := evict("basic-tikv-0")
	assert.True(t, apierrors.IsTooManyRequests(refusal))
	assert.ErrorContains(t, refusal, "kuo holds this eviction")
	_, retriesSilently := apierrors.SuggestsClientDelay(refusal)
	assert.False(t, retriesSilently)
	awaitMetric(standby, `kuo_guard_evictions_total{answer="refused"} 1`)
	assert.NoError(t, evict("other"))
	awaitMetric(standby, `kuo_guard_evictions_total{answer="admitted"} 1`)

	t.Log("An Eviction that is too large does not pass for that reason.")
	large := &policyv1.Eviction{ObjectMeta: metav1.ObjectMeta{Namespace: w.name, Name: "other", Annotations: map[string]string{"a": strings.Repeat("x", 300<<10)}}}
	assert.ErrorContains(t, client.CoreV1().Pods(w.name).EvictV1(ctx, large), "kuo cannot read this request")

	t.Log("A request without the secret is not answered.")
	registered := configuration()
	trusted := x509.NewCertPool()
	require.True(t, trusted.AppendCertsFromPEM(registered.Webhooks[0].ClientConfig.CABundle))
	stranger := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: trusted, ServerName: "kuo-guard.kuo-system.svc"}}}
	reply, err := stranger.Post("https://"+leaderAddress+"/evictions/kuo-system/", "application/json", strings.NewReader("{}"))
	require.NoError(t, err)
	require.NoError(t, reply.Body.Close())
	assert.Equal(t, http.StatusNotFound, reply.StatusCode)
	awaitMetric(leader, `kuo_guard_evictions_total{answer="invalid"} 1`)

	t.Log("Applying the manifest again undoes nothing, and what a replacement undoes is repaired.")
	kubectl("", "apply", standalone)
	kubectl(shipped, "apply", "--server-side", "--force-conflicts", "--filename=-")
	assert.Equal(t, registered.Generation, configuration().Generation)
	kubectl(shipped, "replace", "--filename=-")
	eventually(t, func() error {
		if generation := configuration().Generation; generation != registered.Generation+2 {
			return fmt.Errorf("generation %d, which was %d before the replacement and its repair", generation, registered.Generation)
		}
		return probe()
	})
	assert.Equal(t, registered.Webhooks, configuration().Webhooks)

	t.Log("Both replicas take up a new Secret, and the API server trusts it.")
	kubectl("", "delete", "secret", webhook.Name, "--namespace=kuo-system")
	kubectl(shipped, "replace", "--filename=-") // The replicas would otherwise notice within 30 seconds.
	eventually(t, func() error {
		if now := configuration().Webhooks[0].ClientConfig; now.CABundle == nil || *now.Service.Path == *registered.Webhooks[0].ClientConfig.Service.Path {
			return errors.New("there is no new secret yet")
		}
		return probe()
	})

	t.Log("A replica that is told to stop gives up the Lease, and goes on answering.")
	standby.Kill()
	endpoint.Store(&leaderAddress)
	eventually(t, probe)
	require.NoError(t, leader.Signal(syscall.SIGTERM))
	eventually(t, func() error {
		if holder := kubectl("", "get", "lease", "kuo", "--namespace=kuo-system", "--output=jsonpath={.spec.holderIdentity}"); holder != "" {
			return fmt.Errorf("%s holds the Lease", holder)
		}
		return nil
	})
	eventually(t, probe) // There is no other replica to answer.

	t.Log("Missing permissions are named at start-up.")
	kubectl("", "delete", "rolebinding,clusterrolebinding", webhook.Name, "--namespace=kuo-system")
	eventually(t, func() error {
		if _, err := cluster.Kubectl(ctx, nil, "auth", "can-i", "get", "validatingwebhookconfigurations/"+webhook.Name, "--kubeconfig="+kubeconfig); err == nil {
			return errors.New("kuo is still allowed")
		}
		return nil
	})
	powerless, _ := launch()
	assert.Regexp(t, `create secrets in kuo-system, .*patch validatingwebhookconfigurations/kuo-guard; manifests/standalone.yaml`, powerless.refusal())
	assert.NoError(t, leader.Wait(), "the replica stops by itself")
}

// playService passes each connection that the API server makes to a Service on to the endpoint.
func playService(t *testing.T, cluster *localkube.Cluster, endpoint *atomic.Pointer[string]) {
	listener, err := cluster.ListenAsPods()
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			from, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				defer from.Close()
				to, err := new(net.Dialer).DialContext(t.Context(), "tcp", *endpoint.Load())
				if err != nil {
					return
				}
				go func() { _, _ = io.Copy(to, from); _ = to.Close() }()
				_, _ = io.Copy(from, to)
			}()
		}
	}()
}
