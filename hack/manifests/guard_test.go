package main

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"sigs.k8s.io/yaml"
)

const guardWebhook = "validatingwebhookconfiguration/kuo-guard"

// patchWebhook takes a strategic merge patch in YAML.
func (c cluster) patchWebhook(patch string, flags ...string) error {
	c.t.Helper()
	data, err := yaml.YAMLToJSON([]byte(patch))
	require.NoError(c.t, err)
	_, err = c.Kubectl(c.t.Context(), nil, append([]string{"patch", guardWebhook, "--patch=" + string(data)}, flags...)...)
	return err
}

func ofGuard(fields string) string {
	return "webhooks: [{name: guard.kvm.ng.tidbcloud.com, " + fields + "}]"
}

func testGuardPolicy(t *testing.T, c cluster) {
	const onlyAddress, onlyService = "only the address and caBundle", "no Service but kuo-guard"
	for patch, refusal := range map[string]string{
		ofGuard("clientConfig: {caBundle: YQ==, service: {path: /a}}"):         "",
		ofGuard("clientConfig: {service: null, url: 'https://127.0.0.1:1/a'}"): "",
		ofGuard("clientConfig: {service: {name: theirs}}"):                     onlyService,
		ofGuard("clientConfig: {service: {namespace: db}}"):                    onlyService,
		ofGuard("clientConfig: {service: {port: 8080}}"):                       onlyService,
		ofGuard("failurePolicy: Fail"):                                         onlyAddress,
		ofGuard("namespaceSelector: null"):                                     onlyAddress,
		ofGuard("rules: null"):                                                 onlyAddress,
		ofGuard("matchConditions: [{name: never, expression: 'false'}]"):       onlyAddress,
		"webhooks: null": onlyAddress,
		"metadata: {annotations: {kvm.ng.tidbcloud.com/a: b}}": onlyAddress,
		"metadata: {labels: null}":                             "only its own labels",
		ofGuard("rules: [{apiGroups: [''], apiVersions: [v1], resources: [secrets], operations: [CREATE]}]"):                              onlyAddress,
		"webhooks: [{name: b.kuo.example, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: 'https://127.0.0.1:1'}}]": onlyAddress,
	} {
		if err := c.patchWebhook(patch, "--dry-run=server", "--as="+operator); refusal == "" {
			assert.NoError(t, err, patch)
		} else {
			assert.ErrorContains(t, err, refusal, patch)
			assert.NoError(t, c.patchWebhook(patch, "--dry-run=server"), "others may: %s", patch)
		}
	}

	core, err := typedcorev1.NewForConfig(c.as(operator))
	require.NoError(t, err)
	create := func(name string, kind corev1.SecretType) error {
		meta := metav1.ObjectMeta{Name: name, Annotations: map[string]string{corev1.ServiceAccountNameKey: "default"}}
		_, err := core.Secrets("kuo-system").Create(t.Context(), &corev1.Secret{ObjectMeta: meta, Type: kind}, metav1.CreateOptions{DryRun: dryRun})
		return err
	}
	assert.NoError(t, create("kuo-guard", ""))
	assert.ErrorContains(t, create("kuo", ""), "no Secret but kuo-guard")
	assert.ErrorContains(t, create("kuo-guard", corev1.SecretTypeServiceAccountToken), "no Secret but kuo-guard")
	_, err = core.ConfigMaps("kuo-system").Create(t.Context(), &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "kuo-guard"}}, metav1.CreateOptions{DryRun: dryRun})
	assert.NoError(t, err)
}

func testWebhookLeadsToThePods(t *testing.T, c cluster) {
	get := func(object, path string) string {
		return c.kubectl("get", object, "--namespace=kuo-system", "--output=jsonpath="+path)
	}
	assert.Equal(t, "kuo-guard:443", get(guardWebhook, "{.webhooks[0].clientConfig.service.name}:{.webhooks[0].clientConfig.service.port}"))
	assert.Equal(t, get("deployment/kuo", "{.spec.template.metadata.labels}"), get("service/kuo-guard", "{.spec.selector}"))
	pod := c.pod("kuo-system", "kuo")
	assert.Contains(t, pod.Containers[0].Ports,
		corev1.ContainerPort{Name: get("service/kuo-guard", "{.spec.ports[?(@.port==443)].targetPort}"), ContainerPort: 10250, Protocol: corev1.ProtocolTCP})
	assert.Equal(t, []corev1.Toleration{{Key: "kvm.ng.tidbcloud.com/keep-apart", Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoSchedule}}, pod.Tolerations)
}

// Above all, they may not read the webhook's path, with which anyone could start a handover.
func testViewersReadTheGuard(_ *testing.T, c cluster) {
	for _, role := range []string{"kuo-viewer", "kuo-editor"} {
		c.kubectl("create", "rolebinding", role, "--namespace=kuo-system", "--clusterrole="+role, "--user="+role)
		c.hasExactly(role, []right{"get configmaps kuo-system kuo-guard"})
	}
}

func keepsWhatKuoSet(t *testing.T, c cluster, sync func()) {
	t.Helper()
	require.NoError(t, c.patchWebhook(ofGuard("clientConfig: {caBundle: YQ==, service: {path: /secret}}"), "--field-manager=kuo", "--as="+operator))
	sync()
	var configuration admissionv1.ValidatingWebhookConfiguration
	require.NoError(t, json.Unmarshal([]byte(c.kubectl("get", guardWebhook, "--output=json")), &configuration))
	assert.Equal(t, admissionv1.WebhookClientConfig{
		CABundle: []byte("a"),
		Service:  &admissionv1.ServiceReference{Namespace: "kuo-system", Name: "kuo-guard", Port: new(int32(443)), Path: new("/secret")},
	}, configuration.Webhooks[0].ClientConfig)
}

// Argo CD applies on the client's side unless told otherwise, and Flux on the server's, with force.
func testApplyingAgain(t *testing.T, c cluster) {
	for _, flags := range [][]string{{"--server-side=false"}, {"--server-side", "--force-conflicts"}, {"--server-side"}} {
		keepsWhatKuoSet(t, c, func() {
			c.kubectl(append([]string{"apply", "--filename=" + manifests + "/standalone.yaml"}, flags...)...)
		})
	}
}
