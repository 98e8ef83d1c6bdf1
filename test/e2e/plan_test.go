package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/internal/simulator"
)

func TestPlanCheckApplyAndWatchInThreeStages(t *testing.T) {
	t.Parallel()
	w := newWorld(t, shared)
	w.startOperator()
	l := w.adminLaptop()
	backends := " --dpmgr-url=" + w.sim.DPMGRURL + " --csng-url=" + w.sim.CSNGURL + " --ticdc-url=" + w.sim.TiCDCURL
	file := filepath.Join(t.TempDir(), "plan.yaml")

	for _, stage := range []string{"--resource-pools=pool-1", "--no-cleanup --batch=1", ""} {
		_, planned, _ := strings.Cut(l.run("kuo plan --data-plane=demo --to=1.34 --approve=none "+stage+backends), "apiVersion:")
		require.NoError(t, os.WriteFile(file, []byte("apiVersion:"+planned), 0o600)) // Notes come first.
		l.run("kuo check -f " + file + backends)
		l.run("kuo watch " + l.run("kubectl create -o name -f "+file))
	}
	assert.Contains(t, l.run("kuo plan --data-plane=demo --to=1.34"+backends), "nothing remains")
	assert.Len(t, w.accepted(), 2+13+13+2)
}

func TestPlannedWavesRunInOrder(t *testing.T) {
	t.Parallel()
	w := newWorld(t, shared)
	for _, id := range []string{"canary", "rest"} {
		w.sim.Add(id, simulator.NewDataPlane("1.33", "TIKV"))
	}
	w.startOperator()
	l := w.adminLaptop()
	backends := " --dpmgr-url=" + w.sim.DPMGRURL + " --csng-url=" + w.sim.CSNGURL + " --ticdc-url=" + w.sim.TiCDCURL
	file := filepath.Join(t.TempDir(), "fleet.yaml")

	_, planned, _ := strings.Cut(l.run("kuo plan --data-plane=canary,rest --to=1.34 --waves=1 --soak=1s"+backends), "apiVersion:")
	require.NoError(t, os.WriteFile(file, []byte("apiVersion:"+planned), 0o600))
	l.run("kuo check -f " + file + backends)
	l.run("kubectl create -f " + file)
	for _, name := range []string{"canary-to-1-34", "rest-to-1-34"} {
		waiting := w.await(name, because(crd.ReasonAwaitingApproval))
		assert.Equal(t, "cleanup-nodepools", waiting.Status.PendingSteps[0].Target)
		l.run("kuo approve " + name)
	}
	l.run("kuo watch rest-to-1-34")
	var order []string
	for _, call := range w.sim.Calls() {
		order = append(order, call.DataPlane)
	}
	assert.Equal(t, []string{"canary", "rest"}, slices.Compact(order))
}
