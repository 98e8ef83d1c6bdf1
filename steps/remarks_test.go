package steps

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/csng"
	"github.com/kuo/kuo/dpmgr"
)

func TestWhichPlansABackendsRemarksStop(t *testing.T) {
	const (
		downtime = "tikv-2 in b: it is the only TiKV"
		refusal  = `tikv-2 in b (it is the only TiKV; to accept that, plan with --allow-downtime, or give its step the option allow-downtime: "true")`
	)
	only := csng.Component{Downtime: "it is the only TiKV"}
	forward := csng.Component{ForwardBlockers: []string{"its claim is being deleted"}}
	down := csng.Component{ControlPlaneBlockers: []string{"a store is down"}}
	allowed := func(version string) crd.Step { return with(to("TIKV", version), crd.OptionAllowDowntime, "true") }
	upgrade := func(tikv crd.Step) Preflight {
		return plan("1.34", hop("1.34"), to("PD", "1.34"), tikv, to("TICDC", "1.34"))
	}
	usual, begun := upgrade(to("TIKV", "1.34")), upgrade(to("TIKV", "1.34"))
	begun.Begun = true
	back := plan("1.33", with(to("TIKV", "1.33"), crd.OptionDirection, "back"))
	controlPlaneMoved := func(o *Observation) { *o = *put("tikv-2", "Running", "1.33").of(planeOn("1.34")) }
	podsMoved := func(o *Observation) {
		*o = *addPool("1.33").of(planeOn("1.34"))
		o.CanMoveBack = CSNG
	}
	type texts = []string
	for name, tc := range map[string]struct {
		remarks            csng.Component
		plan               Preflight
		edit               edit
		problems, warnings texts
	}{
		"downtime":                        {remarks: only, plan: usual, problems: texts{refusal}},
		"downtime that is allowed":        {remarks: only, plan: upgrade(allowed("1.34")), warnings: texts{downtime}},
		"downtime once it has begun":      {remarks: only, plan: begun, warnings: texts{downtime}},
		"downtime that is left for later": {remarks: only, plan: plan("1.34", hop("1.34")), warnings: texts{"leaves on old nodes", downtime}},
		"downtime on the way back":        {remarks: only, plan: back, edit: podsMoved},
		"downtime that only one hop allows": {
			remarks: only, problems: texts{refusal}, warnings: texts{"leaves on old nodes", downtime},
			plan: plan("1.35", hop("1.34"), allowed("1.34"), hop("1.35"), to("TIKV", "1.35")),
		},
		"a long blocker before downtime": {
			remarks: csng.Component{Blockers: texts{strings.Repeat("long ", 100)}, Downtime: only.Downtime}, plan: usual, problems: texts{"--allow-downtime"},
		},
		"a forward blocker":                  {remarks: forward, plan: usual, problems: texts{"tikv-2 in b (its claim is being deleted)"}},
		"a forward blocker on the way back":  {remarks: forward, plan: back, edit: podsMoved},
		"before the control plane has moved": {remarks: down, plan: usual, problems: texts{"tikv-2 in b (a store is down)"}},
		"after the control plane has moved":  {remarks: down, plan: usual, edit: controlPlaneMoved},
		"a store is down on the way back":    {remarks: down, plan: back, edit: podsMoved},
	} {
		t.Run(name, func(t *testing.T) {
			o := tc.edit.of(planeOn("1.33"))
			c, r := &o.CSNG[1].Components[0], tc.remarks
			c.Blockers, c.ForwardBlockers, c.ControlPlaneBlockers, c.Downtime = r.Blockers, r.ForwardBlockers, r.ControlPlaneBlockers, r.Downtime
			report := tc.plan.Play(o)
			assertFindings(t, report.Problems, tc.problems...)
			assertFindings(t, report.Warnings, tc.warnings...)
		})
	}
}

func TestWaiversAreCheckedAndCarriedToTheBackend(t *testing.T) {
	for option, want := range map[string]dpmgr.MoveWork{
		crd.OptionAllowDowntime:   {ComponentType: "TIKV", AllowDowntime: true},
		crd.OptionAllowFewerNodes: {ComponentType: "TIKV", AllowFewerNodes: true},
	} {
		assert.Equal(t, &want, judged(t, with(to("TIKV", "1.34"), option, "true"), planeOn("1.33")).Work.Move)
		assertFindings(t, plan("1.34", with(hop("1.34"), option, "true")).Check().Warnings, "is ignored on a step that moves no component")

		mistaken := with(to("TIKV", "1.34"), option, "yes")
		assert.Equal(t, &dpmgr.MoveWork{ComponentType: "TIKV"}, judged(t, mistaken, planeOn("1.33")).Work.Move)
		p := plan("1.34", mistaken)
		assertFindings(t, p.Check().Problems, `write "true"`)
		p.Begun = true
		assert.Empty(t, p.Check().Problems)
	}
}
