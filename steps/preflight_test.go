package steps

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/kuo/kuo/crd"
)

func plan(target string, steps ...crd.Step) Preflight {
	return Preflight{Spec: &crd.Spec{DataPlaneID: "eu", TargetVersion: target, Schedule: "2027-03-01T02:00:00Z", Steps: steps}}
}

func hop(version string) crd.Step { return to(crd.TargetInfra, version) }

func whole(version, old string) Preflight {
	return plan(version, hop(version), to("PD", version), to("TIKV", version), to("TICDC", version), deleting(old, version))
}

// assertFindings wants exactly one finding for each fragment, in order.
func assertFindings(t *testing.T, findings []string, fragments ...string) {
	t.Helper()
	require.Len(t, findings, len(fragments))
	for i, fragment := range fragments {
		assert.Contains(t, findings[i], fragment)
	}
}

func TestPreflightPasses(t *testing.T) {
	file, err := os.ReadFile("../manifests/examples/upgrade.yaml")
	require.NoError(t, err)
	var example crd.Operation
	require.NoError(t, yaml.UnmarshalStrict(file, &example))
	for name, tc := range map[string]struct {
		plan Preflight
		on   string
		edit edit
	}{
		"the example":          {plan: Preflight{Spec: &example.Spec}, on: "1.32"},
		"the rest of it":       {plan: Preflight{Spec: &example.Spec, From: 1}, on: "1.33"},
		"a patch upgrade":      {plan: whole("1.34.14", "1.34.3"), on: "1.34.3"},
		"a vendor's new build": {plan: whole("v1.34.1-aliyun.2", "v1.34.1-aliyun.1"), on: "v1.34.1-aliyun.1"},
		"three minors of skew": {whole("1.34", "1.33"), "1.33", put("pd-1", "Running", "1.31")},
		"repairing a failure":  {plan("1.34", to("PD", "1.34")), "1.34", put("pd-1", "Failed", "1.33")},
	} {
		t.Run(name, func(t *testing.T) {
			o := tc.edit.of(planeOn(tc.on))
			report := tc.plan.Play(o)
			assert.Empty(t, report.Problems)
			assert.Empty(t, report.Warnings)
			assert.Len(t, report.Changes, len(tc.plan.Spec.Steps)-tc.plan.From)
			assert.Equal(t, tc.edit.of(planeOn(tc.on)), o, "playing must not change the observation")
		})
	}
	t.Run("the example, applied again", func(t *testing.T) {
		o := planeOn("1.34")
		assert.Empty(t, Preflight{Spec: &example.Spec}.Play(o).Problems)
		for _, s := range example.Spec.Steps {
			p := judged(t, s, o)
			assert.True(t, p.Done(), p.Message)
			assert.Empty(t, p.Calls)
		}
	})
}

func TestPreflightRefusesWithoutBackends(t *testing.T) {
	edited := func(change func(*Preflight)) Preflight {
		p := whole("1.34", "1.33")
		change(&p)
		return p
	}
	for want, p := range map[string]Preflight{
		"spec.dataPlaneId: give":                          edited(func(p *Preflight) { p.Spec.DataPlaneID = "" }),
		`spec.targetVersion: "new" is not`:                edited(func(p *Preflight) { p.Spec.TargetVersion = "new" }),
		`spec.schedule: "soon" is not`:                    edited(func(p *Preflight) { p.Spec.Schedule = "soon" }),
		`spec.expectedDuration: "2hr" is not`:             edited(func(p *Preflight) { p.Spec.ExpectedDuration = "2hr" }),
		"TICDC): the operator runs with --ticdc-url":      edited(func(p *Preflight) { p.NoTiCDC = true }),
		"spec.steps: the plan is empty":                   plan("1.34"),
		"is not a target; write one of":                   plan("1.34", to("etcd", "1.34")),
		"spec.steps[0] (step 1, PD): 1.35 is above":       plan("1.34", to("PD", "1.35")),
		"1.33 is a downgrade from the 1.34":               plan("1.34", hop("1.34"), hop("1.33")),
		"step for each of 1.32 to 1.33":                   plan("1.34", hop("1.31"), hop("1.34")),
		"changes the major version":                       plan("2.0", hop("1.34"), hop("2.0")),
		`timeout: "1hr" is not a duration; write it like`: plan("1.34", with(hop("1.34"), "timeout", "1hr")),
		`options.retry-duration: "5" is not`:              plan("1.34", with(hop("1.34"), "retry-duration", "5")),
		"is not an option; write retry-duration":          plan("1.34", with(hop("1.34"), "retry_duration", "5m")),
		"versions-to-delete: a cleanup needs":             plan("1.34", to(crd.TargetCleanup, "1.34")),
		`versions-to-delete: "old" is not`:                plan("1.34", deleting("old", "1.34")),
		"1.34 is not below the step's own":                plan("1.34", deleting("1.33,1.34", "1.34")),
	} {
		t.Run(want, func(t *testing.T) { assertFindings(t, p.Check().Problems, want) })
	}
}

func TestPreflightRefuses(t *testing.T) {
	usual := whole("1.34", "1.33")
	for want, tc := range map[string]struct {
		plan Preflight
		edit edit
	}{
		"1.32 is a downgrade: the control plane is on 1.33": {plan: plan("1.32", hop("1.32"))},
		"add a dataplane-infra step for 1.34 before it":     {plan: plan("1.35", hop("1.35"))},
		"dataplane-infra): 1.34 to 1.36 skips":              {plan: plan("1.36", hop("1.34"), hop("1.36")), edit: func(o *Observation) { *o = *planeOn("1.34") }},
		"leaves the control plane on 1.34, below":           {plan: plan("1.35", hop("1.34"))},
		"no worker pools on 1.34 to move to":                {plan: plan("1.34", to("PD", "1.34"), hop("1.34"))},
		"add steps that move all of PD, TICDC to 1.34":      {plan: plan("1.34", hop("1.34"), to("TIKV", "1.34"), deleting("1.33", "1.34"))},
		`no resource pool is called "c"`:                    {plan: plan("1.33", crd.Step{Target: "PD", Version: "1.33", ResourcePoolIDs: []string{"c"}})},
		`is called "pd-9"`:                                  {plan: plan("1.33", crd.Step{Target: "PD", Version: "1.33", ComponentIDs: []string{"pd-9"}})},

		"DPMGR is already upgrading to 1.35":                {usual, func(o *Observation) { o.Infra.TargetVersion = "1.35" }},
		"DPMGR's control plane version":                     {usual, func(o *Observation) { o.Infra.ControlPlane.Version = "" }},
		"pd-1 in a would be on nodes more than 3 minor":     {usual, put("pd-1", "Running", "1.30")},
		"already in phase Failed: pd-1 in a":                {usual, put("pd-1", "Failed", "1.33")},
		"DPMGR cannot upgrade it: no quota":                 {usual, func(o *Observation) { o.Infra.Blockers = []string{"no quota"} }},
		"cannot be moved: tikv-2 in b (one replica)":        {usual, func(o *Observation) { o.CSNG[1].Components[0].Blockers = []string{"one replica"} }},
		`no target moves components of type "NEW"`:          {usual, func(o *Observation) { o.CSNG[1].Components[0].ComponentType = "NEW" }},
		"node pool w-? has no readable version":             {plan("1.34", hop("1.34")), addPool("?")},
		"only a minor version is reported for node pool ad": {plan("1.33.9", hop("1.33.9")), func(o *Observation) { o.Infra.ControlPlane.Version = "1.33.5" }},
		"would delete the nodes of pd-1 in a": {plan("1.34", deleting("1.33.5", "1.34")), func(o *Observation) {
			*o = *put("pd-1", "Running", "1.33.9").of(vacated())
		}},
	} {
		t.Run(want, func(t *testing.T) { assertFindings(t, tc.plan.Play(tc.edit.of(planeOn("1.33"))).Problems, want) })
	}
}

func TestPreflightReportsEveryProblemAtOnce(t *testing.T) {
	o := put("pd-1", "Failed", "1.32").of(planeOn("1.32"))
	o.Infra.Blockers = []string{"no quota"}
	report := plan("1.34", hop("1.34"), with(to("PD", "1.34"), "timeout", "1hr"), deleting("1.32", "1.34")).Play(o)
	assertFindings(t, report.Problems,
		"spec.steps[1] (step 2, PD): options.timeout",
		"spec.steps[0] (step 1, dataplane-infra): 1.32 to 1.34 skips a minor version; add a dataplane-infra step for 1.33",
		"spec.steps[1] (step 2, PD): already in phase Failed",
		"spec.steps[2] (step 3, cleanup-nodepools): the cleanup would delete the nodes of tikv-1 in a, tikv-2 in b, cdc-1 in a",
		"the data plane: DPMGR cannot upgrade it")
}

func TestABlockerKeepsItsRemedyAfterALongCause(t *testing.T) {
	o := put("tikv-2", "Running", "1.33").of(planeOn("1.34"))
	blocker := strings.Repeat("cause ", 50) + strings.Repeat("remedy ", 50) + "end"
	o.CSNG[1].Components[0].Blockers = []string{blocker}
	assertFindings(t, plan("1.34", to("TIKV", "1.34")).Play(o).Problems, blocker)
}

func TestABlockerInAPoolThatIsLeftOutStopsNothing(t *testing.T) {
	o := put("tikv-2", "Running", "1.33").of(put("tikv-1", "Running", "1.33").of(planeOn("1.34")))
	o.CSNG[1].Components[0].Blockers = []string{"local volumes"}
	report := plan("1.34", crd.Step{Target: "TIKV", Version: "1.34", ResourcePoolIDs: []string{"a"}}).Play(o)
	assert.Empty(t, report.Problems)
	assertFindings(t, report.Warnings, "leaves on old nodes: tikv-2 in b")
}

func TestPreflightWarns(t *testing.T) {
	infra := with(hop("1.34"), "owner", "sre")
	infra.ResourcePoolIDs = []string{"a"}
	report := plan("1.34", infra, with(to("TIKV", "1.34"), crd.OptionVersionsToDelete, "1.33")).Play(planeOn("1.33"))
	assert.Empty(t, report.Problems)
	assertFindings(t, report.Warnings,
		`"owner" is not an option, and is ignored`,
		"resourcePoolIds and componentIds are ignored",
		"versions-to-delete is ignored",
		"leaves on old nodes: pd-1 in a (on 1.33), cdc-1 in a (on 1.33)")
}
