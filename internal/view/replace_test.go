package view

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kuo/kuo/crd"
)

func replacing(choice crd.Replace) Operation {
	op := fresh()
	op.Spec.Replace, op.Spec.Steps[0].Options = &choice, map[string]string{crd.OptionNodesOnly: "true"}
	return op
}

func TestAReplacementClaimsNoVersion(t *testing.T) {
	op := replacing(crd.Replace{Nodes: []string{"ip-10-0-3-17"}})
	report := NewReport(op, screen.Now)
	encoded, err := json.Marshal(report)
	require.NoError(t, err)
	for shown, want := range map[string]string{
		page(screen.Timeline(op, true)):              "Replaces    the node ip-10-0-3-17",
		page(screen.Table([]Operation{op}, true)):    "new nodes",
		page(screen.Rollback(op, op.Operation, nil)): "ip-10-0-3-17",
		page(report.Markdown()):                      "# Node replacement db/eu\n\n- Data plane: eu-1\n- Replaces: the node ip-10-0-3-17\n",
		string(encoded):                              `"replace":{"nodes":["ip-10-0-3-17"]}`,
		planAgain(screen, op):                        "--replace-nodes ip-10-0-3-17 ",
	} {
		assert.Contains(t, shown, want)
		assert.NotContains(t, shown, "1.34")
	}

	op.Spec.Steps[0].Options = nil
	assert.Contains(t, page(screen.Timeline(op, true)), "eu-1, to Kubernetes 1.34\nReplaces    the node ip-10-0-3-17")
	assert.Contains(t, planAgain(screen, op), "--to 1.34 --replace-nodes ip-10-0-3-17 ")
}

func TestASelectorStaysData(t *testing.T) {
	op := replacing(crd.Replace{Selector: "a in (b),!c'$(d)\x1b\n[e](f)", CreatedBefore: "2027-03-01T02:00:00Z"})
	assert.Contains(t, page(screen.Timeline(op, true)), `"a in (b),!c'$(d)\x1b\n[e](f)"`)
	assert.Contains(t, page(NewReport(op, screen.Now).Markdown()), `"a in (b),!c'\$(d)\\x1b\\n\[e\](f)"`)
	assert.Contains(t, planAgain(screen, op), `--replace-selector 'a in (b),!c'\''$(d) [e](f)' --replace-older-than 2027-03-01T02:00:00Z `)
}
