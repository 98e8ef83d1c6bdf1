package e2e

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/internal/simulator"
	"github.com/kuo/kuo/test/testbed"
)

func slowUpgrade() *crd.Operation {
	op := infraUpgrade("slow", "1.33")
	op.Spec.Steps[0].Options = map[string]string{crd.OptionTimeout: "1s"}
	return op
}

func TestTimeoutAlertFiresWhileTheStepRunsAndResolves(t *testing.T) {
	t.Parallel()
	w := newWorld(t, shared)
	p := startPrometheus(t, w.startOperator())

	w.work.freeze()
	w.apply(slowUpgrade())
	assert.Equal(t, []series{{
		"__name__": "ALERTS", "alertname": "KuoStepTimedOut", "alertstate": "firing", "severity": "critical",
		"operation_namespace": w.name, "operation": "slow", "dataplane": "demo", "step": "1", "target": "dataplane-infra",
	}}, p.await(firing("KuoStepTimedOut")))
	w.awaitReads(3)
	assert.Equal(t, "StepRunning", reason(w.get("slow")))

	w.work.thaw()
	w.await("slow", completed)
	// Nothing else is pending or firing either.
	p.await("absent(ALERTS) and on () kuo_build_info")
	assert.Equal(t, []string{"UpgradeDataPlane 1.33"}, w.accepted())
}

func TestDashboardAndRulesQueryWhatTheOperatorExports(t *testing.T) {
	t.Parallel()
	w := newWorld(t, shared)
	refused := infraUpgrade("refused", "1.33")
	refused.Spec.DataPlaneID = "refused"
	w.sim.Add("refused", simulator.NewDataPlane("1.32"))
	w.apply(refused)
	w.refuseStatus("refused")
	p := startPrometheus(t, w.startOperator())

	// An operation of each kind that has series of its own.
	w.apply(infraUpgrade("done", "1.32"))
	w.await("done", completed)
	w.work.freeze()
	w.sim.Add("other", simulator.NewDataPlane("1.32"))
	failed, stuck := infraUpgrade("skips-a-version", "1.34"), infraUpgrade("unreadable", "1.33")
	failed.Spec.DataPlaneID, stuck.Spec.DataPlaneID = "other", "unknown"
	w.sim.Add("gated", simulator.NewDataPlane("1.32"))
	gated := infraUpgrade("gated", "1.33")
	gated.Spec.DataPlaneID, gated.Spec.Steps[0].Options = "gated", map[string]string{crd.OptionApproval: "required"}
	manual := simulator.NewDataPlane("1.32")
	manual.Infra.WaitingForUser = []string{"upgrade the control plane to 1.33"}
	w.sim.Add("manual", manual)
	waiting := infraUpgrade("waiting", "1.33")
	waiting.Spec.DataPlaneID = "manual"
	member := infraUpgrade("member", "1.33")
	member.Spec.DataPlaneID, member.Spec.Rollout = "gated", "gated"
	w.applyText(rolloutText("gated", "{waves: [{operations: [member], approval: required}]}") + rolloutText("empty", "{waves: [{operations: [missing]}]}"))
	w.apply(slowUpgrade(), failed, stuck, gated, waiting, member)
	assert.Equal(t, "gated", p.await(firing("KuoWaveAwaitingApproval"))[0]["rollout"])
	assert.Equal(t, waiting.Name, p.await(firing("KuoWaitingForUser"))[0]["operation"])
	assert.Equal(t, failed.Name, p.await(firing("KuoUpgradeFailed"))[0]["operation"])
	assert.Equal(t, stuck.Name, p.await(`ALERTS{alertname="KuoUpgradeStuck"}`)[0]["operation"])
	assert.Equal(t, gated.Name, p.await(`ALERTS{alertname="KuoAwaitingApproval"}`)[0]["operation"])

	var dashboard struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	load(t, "../../manifests/dashboard.json", &dashboard)

	var queries []string
	variables := strings.NewReplacer("$dataplane", ".*", "$__rate_interval", "1m", "$__range", "1h")
	for _, panel := range dashboard.Panels {
		require.NotEmpty(t, panel.Targets)
		for _, target := range panel.Targets {
			query := variables.Replace(target.Expr)
			p.await(query)
			queries = append(queries, query)
		}
	}
	require.NotEmpty(t, queries)
	p.awaitMetricsOf(append(queries, slices.DeleteFunc(ruleExpressions(t), isAboutTheGuard)...))
}

// On one machine the API server cannot reach a Service, which is what a firewall would do to it.
func TestAnUnreachedGuardIsInTheAlertsAndInStatus(t *testing.T) {
	t.Parallel()
	bed, err := testbed.StartSelfManaged(t.Context())
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, bed.Stop()) })
	w := &nodesWorld{world: &world{namespace: newNamespace(t, bed.Cluster)}, bed: bed}
	w.kubeconfig, err = bed.InstallStandalone(t.Context(), "../../manifests")
	require.NoError(t, err)
	p := startPrometheus(t, w.startStandalone())
	admin := w.adminLaptop()
	assert.NotContains(t, strings.ToLower(admin.run("kuo status")), "guard")

	w.admin("label", "namespace", testbed.Namespace, "kvm.ng.tidbcloud.com/guard=true")
	assert.Equal(t, testbed.Namespace, p.await(`ALERTS{alertname="KuoNamespaceNotGuarded"}`)[0]["guarded_namespace"])
	p.awaitMetricsOf(slices.DeleteFunc(ruleExpressions(t), func(query string) bool { return !isAboutTheGuard(query) }))
	assert.Regexp(t, `(?s)basic +true +no\n.*does not reach kuo's webhook`, admin.run("kuo status"))

	w.admin("create", "serviceaccount", "viewer", "--namespace=default")
	w.admin("create", "clusterrolebinding", "viewer", "--clusterrole=kuo-viewer", "--serviceaccount=default:viewer")
	eventually(t, func() error {
		_, err := bed.Kubectl(t.Context(), nil, "get", "kuo", "--as=system:serviceaccount:default:viewer")
		return err
	})
	viewer := newLaptop(w.namespace, w.admin("create", "token", "viewer", "--namespace=default"))
	assert.Regexp(t, `(?s)basic +true +not tested\n.*you may not create pods/eviction`, viewer.run("kuo status"))
}

func isAboutTheGuard(query string) bool { return strings.Contains(query, "kuo_guard_") }

func ruleExpressions(t *testing.T) (queries []string) {
	t.Helper()
	var rules struct {
		Groups []struct{ Rules []struct{ Expr string } }
	}
	load(t, alertsPath, &rules)
	for _, rule := range rules.Groups[0].Rules {
		queries = append(queries, rule.Expr)
	}
	return queries
}

// awaitMetricsOf waits for each metric by itself, because a misspelt name on one side of an "or" would still give results.
func (p *prometheus) awaitMetricsOf(queries []string) {
	p.t.Helper()
	require.NotEmpty(p.t, queries)
	for _, query := range queries {
		names := metricNames(query)
		require.NotEmpty(p.t, names, query)
		for _, name := range names {
			p.await(name)
		}
	}
}

func load(t *testing.T, path string, into any) {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, yaml.Unmarshal(data, into))
}

// notMetrics matches the rest of PromQL: label lists, matchers, strings, ranges, functions, keywords and numbers.
var notMetrics = regexp.MustCompile(`\w+ (by|on) \(.*?\)|\{.*?\}|".*?"|\[.*?\]|\w+\(|\b(and|or|unless|\d+)\b|\W`)

func metricNames(query string) []string {
	return strings.Fields(notMetrics.ReplaceAllString(query, " "))
}
