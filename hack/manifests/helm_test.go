package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
)

const operation = `
apiVersion: kvm.ng.tidbcloud.com/v1
kind: UpgradeOperation
metadata: {name: kept, namespace: default}
spec:
  dataPlaneId: local
  targetVersion: "1.34"
  schedule: "2025-01-01T00:00:00Z"
  steps: [{target: dataplane-infra, version: "1.34"}]
`

// monitoringCRD stands for one of the Prometheus Operator's, without its schema.
func monitoringCRD(kind string) string {
	return looseCRD("monitoring.coreos.com", "v1", kind)
}

func looseCRD(group, version, kind string) string {
	plural := strings.ToLower(kind) + "s"
	return `---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: ` + plural + "." + group + `}
spec:
  group: ` + group + `
  scope: Namespaced
  names: {kind: ` + kind + ", plural: " + plural + `}
  versions:
  - {name: ` + version + `, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
`
}

func TestARelease(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	for _, namespace := range []string{"upgrades", "fleet", "db"} {
		c.kubectl("create", "namespace", namespace)
	}
	c.apply(monitoringCRD("ServiceMonitor") + monitoringCRD("PrometheusRule") + looseCRD("pingcap.com", "v1alpha1", "TidbCluster") +
		looseCRD("core.pingcap.com", "v1alpha1", "PD"))
	c.helm("install", "kuo", chart, "--namespace=kuo-system", "--create-namespace", "--set=image="+image)
	c.apply(operation)
	c.kubectl("create", "configmap", "kuo", "--namespace=kuo-system")

	step := func(name string, test func(*testing.T, cluster)) {
		t.Run(name, func(t *testing.T) { test(t, cluster{c.Cluster, t}) })
	}
	upgrade := func(c cluster, values string) {
		c.t.Helper()
		c.helm("upgrade", "kuo", chart, "--namespace=kuo-system", "--set=image="+image, "--set="+values)
	}
	step("nodes", func(t *testing.T, c cluster) {
		pod := c.pod("kuo-system", "kuo")
		assert.Equal(t, image, pod.Containers[0].Image)
		assert.Equal(t, []string{"run", "--leader-elect", "--provider=nodes", "--guard-address=:10250"}, pod.Containers[0].Args)
		assert.Equal(t, new(true), pod.Containers[0].EnvFrom[0].ConfigMapRef.Optional)
		assert.Equal(t, "restricted", c.kubectl("get", "namespace/kuo-system", `--output=jsonpath={.metadata.labels.pod-security\.kubernetes\.io/enforce}`))
		assert.Equal(t, "-1 Never", c.kubectl("get", "priorityclass/kuo-placeholder", "--output=jsonpath={.value} {.preemptionPolicy}"))
		c.hasExactly(operator, elect, runUpgrades, runElsewhere, readNodes, moveNodes, guard, askPD)
	})
	step("planner", func(_ *testing.T, c cluster) {
		c.kubectl("create", "clusterrolebinding", "planner", "--clusterrole=kuo-planner", "--user=planner")
		c.hasExactly("planner", readNodes)
	})
	step("policy", testPolicy)
	step("the guard's policy", testGuardPolicy)
	step("the webhook leads to kuo's pods", testWebhookLeadsToThePods)
	step("viewers see the drains", testViewersReadTheGuard)
	step("an upgrade keeps what the guard has set", func(t *testing.T, c cluster) {
		keepsWhatKuoSet(t, c, func() { upgrade(c, "operator.replicas=3") })
	})
	step("without the guard", func(t *testing.T, c cluster) {
		upgrade(c, "guard.enabled=false")
		assert.Empty(t, c.kubectl("get", "validatingwebhookconfigurations", "--output=name"))
		assert.Equal(t, []string{"run", "--leader-elect", "--provider=nodes"}, c.pod("kuo-system", "kuo").Containers[0].Args)
		c.hasExactly(operator, elect, runUpgrades, runElsewhere, readNodes, moveNodes, askPD)
		upgrade(c, "guard.enabled=true")
	})
	step("access to PD in one namespace", func(t *testing.T, c cluster) {
		c.kubectl("apply", "--namespace=db", "--filename="+manifests+"/pd-access.yaml")
		c.hasExactly(operator, elect, runUpgrades, runElsewhere, readNodes, moveNodes, guard, askPD, forwardToPD)
		// The API server looks for the pod's node only after RBAC and admission have let the request through.
		_, err := c.Kubectl(t.Context(), nil, "create", "--raw=/api/v1/namespaces/db/pods/bare/portforward", "--filename=-", "--as="+operator)
		assert.ErrorContains(t, err, "does not have a host assigned")
		c.kubectl("delete", "--namespace=db", "--filename="+manifests+"/pd-access.yaml")
	})
	step("hooks", func(_ *testing.T, c cluster) {
		upgrade(c, "hooks.namespaces={upgrades}")
		c.hasExactly(operator, elect, runUpgrades, runElsewhere, readNodes, moveNodes, guard, askPD, runHooks)
	})
	step("nodes apart, for one namespace", func(t *testing.T, c cluster) {
		upgrade(c, "backend.separate=true,backend.tls=true,backend.flags.settle=1m,operationsNamespace=upgrades,nodes.askPD=false,nodes.otherClusters=true")
		assert.Subset(t, c.pod("kuo-system", "kuo").Containers[0].Args, []string{"--namespace=upgrades", "--backend-url=https://kuo-backend.kuo-system.svc:8090"})
		assert.Subset(t, c.pod("kuo-system", "kuo-backend").Containers[0].Args, []string{"--provider=nodes", "--settle=1m", "--tls-key-file=/etc/kuo-backend/tls.key"})
		c.hasExactly(operator, elect, runUpgrades)
		c.hasExactly(backend, elect, reviewTokens, readNodes, moveNodes, otherClusters)
		awaitPolicy(c, backend)
	})
	const role = "arn:aws:iam::111122223333:role/kuo"
	roleOf := func(c cluster, account string) string {
		return c.kubectl("get", "serviceaccount/"+account, "--namespace=kuo-system", `--output=jsonpath={.metadata.annotations.eks\.amazonaws\.com/role-arn}`)
	}
	region := corev1.EnvVar{Name: "AWS_REGION", Value: "eu-west-1"}
	step("eks from inside", func(t *testing.T, c cluster) {
		upgrade(c, "provider=eks,eks.region=eu-west-1,eks.cluster=prod,eks.roleARN="+role)
		container := c.pod("kuo-system", "kuo").Containers[0]
		assert.Contains(t, container.Args, "--provider=eks")
		assert.Subset(t, container.Env, []corev1.EnvVar{region, {Name: "KUO_EKS_CLUSTER", Value: "prod"}})
		assert.Equal(t, role, roleOf(c, "kuo"))
		c.hasExactly(operator, elect, runUpgrades, runElsewhere, readNodes, moveNodes, guard, askPD)
		awaitPolicy(c, operator)
	})
	step("eks for a fleet", func(_ *testing.T, c cluster) {
		upgrade(c, "provider=eks,eks.region=eu-west-1")
		c.hasExactly(operator, elect, runUpgrades, runElsewhere)
	})
	step("eks apart", func(t *testing.T, c cluster) {
		upgrade(c, "provider=eks,eks.region=eu-west-1,backend.separate=true,eks.roleARN="+role)
		assert.Equal(t, []corev1.EnvVar{region}, c.pod("kuo-system", "kuo-backend").Containers[0].Env)
		assert.Equal(t, []string{"", role}, []string{roleOf(c, "kuo"), roleOf(c, "kuo-backend")})
		c.hasExactly(backend, elect, reviewTokens)
	})
	step("eks in one of its own fleet", func(t *testing.T, c cluster) {
		upgrade(c, "provider=eks,eks.region=eu-west-1,eks.group=kuo")
		c.hasExactly(operator, elect, runUpgrades, runElsewhere)
		c.eventually(func() error {
			_, err := c.Kubectl(t.Context(), nil, "label", "nodes/x", "a=b", "--dry-run=server", "--as=role", "--as-group=kuo")
			if err == nil || !strings.Contains(err.Error(), "only its own labels") {
				return fmt.Errorf("the policy does not hold the group yet: %w", err)
			}
			return nil
		})
	})
	step("capi apart", func(_ *testing.T, c cluster) {
		upgrade(c, "provider=capi,capi.namespaces={fleet},backend.separate=true")
		c.hasExactly(operator, elect, runUpgrades, runElsewhere)
		c.hasExactly(backend, elect, reviewTokens, capi)
	})
	step("capi", func(t *testing.T, c cluster) {
		upgrade(c, "provider=capi,capi.namespaces={fleet}")
		assert.Contains(t, c.pod("kuo-system", "kuo").Containers[0].Args, "--provider=capi")
		c.hasExactly(operator, elect, runUpgrades, runElsewhere, capi)
		c.hasExactly(backend)
	})
	step("own backends, alerts and dashboard", func(t *testing.T, c cluster) {
		upgrade(c, "provider=none,operator.flags.dpmgr-url=https://dpmgr.example,operator.flags.max-running=3,"+
			"alerts.enabled=true,alerts.labels.release=stack,dashboard.enabled=true,tolerations[0].operator=Exists")
		pod := c.pod("kuo-system", "kuo")
		assert.Equal(t, []string{"run", "--leader-elect", "--dpmgr-url=https://dpmgr.example", "--max-running=3"}, pod.Containers[0].Args)
		assert.Equal(t, new(true), pod.Containers[0].EnvFrom[0].ConfigMapRef.Optional)
		assert.Len(t, pod.Tolerations, 1)
		c.hasExactly(operator, elect, runUpgrades, runElsewhere)

		assert.Equal(t, "ServiceMonitor PrometheusRule",
			c.kubectl("get", "servicemonitors,prometheusrules", "--namespace=kuo-system", "--selector=release=stack", "--output=jsonpath={.items[*].kind}"))
		dashboard, err := os.ReadFile(manifests + "/dashboard.json")
		require.NoError(t, err)
		assert.JSONEq(t, string(dashboard),
			c.kubectl("get", "configmaps", "--namespace=kuo-system", "--selector=grafana_dashboard=1", `--output=jsonpath={.items[0].data.kuo\.json}`))
	})
	step("a changed CRD arrives", func(t *testing.T, c cluster) {
		next := filepath.Join(t.TempDir(), "chart")
		require.NoError(t, os.CopyFS(next, os.DirFS(chart)))
		path := filepath.Join(next, "files", "crd.yaml")
		definition, err := os.ReadFile(path)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(path, []byte(strings.Replace(string(definition), "shortNames: [", "shortNames: [next, ", 1)), 0o600))
		c.helm("upgrade", "kuo", next, "--namespace=kuo-system", "--reset-then-reuse-values")
		assert.Equal(t, "next", c.kubectl("get", "crd/upgradeoperations.kvm.ng.tidbcloud.com", "--output=jsonpath={.spec.names.shortNames[0]}"))
	})
	step("uninstalling keeps the operations", func(t *testing.T, c cluster) {
		c.helm("uninstall", "kuo", "--namespace=kuo-system")
		assert.Empty(t, c.kubectl("get", "deployments", "--namespace=kuo-system", "--output=name"))
		c.hasExactly(operator)
		assert.Empty(t, c.kubectl("get", "crd/upgradeoperations.kvm.ng.tidbcloud.com", "namespace/kuo-system", "kuo/kept",
			"--output=jsonpath={.items[*].metadata.deletionTimestamp}"))
		c.kubectl("get", "configmap/kuo", "--namespace=kuo-system")
	})
	step("installing again", func(t *testing.T, c cluster) {
		c.helm("install", "kuo", chart, "--namespace=kuo-system", "--create-namespace", "--set=image="+image)
		assert.Equal(t, image, c.pod("kuo-system", "kuo").Containers[0].Image)
	})
}
