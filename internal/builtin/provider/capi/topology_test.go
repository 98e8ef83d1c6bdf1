package capi

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/kuo/kuo/internal/builtin/provider"
	"github.com/kuo/kuo/internal/builtin/provider/providertest"
)

// newClassSite has a ClusterClass. Its admin pools are admin and tools, and one worker entry has no pool yet.
func newClassSite(t *testing.T) *site {
	s := newSite(t)
	s.addPool("tools", "eu", "v1.32.9")
	s.patch("tools", `metadata: {labels: {kvm.ng.tidbcloud.com/pool-kind: admin}}`)
	s.ofEntry("admin", "system")
	s.ofEntry("tools", "tools")
	s.ofEntry("storage", "kv")
	s.setEntries(`{name: system, class: small, replicas: 1}, {name: tools, class: small, metadata: {labels: {kvm.ng.tidbcloud.com/pool-kind: admin}}},
		{name: kv, class: big, failureDomain: a}, {name: unborn, class: big}`)
	s.patch("eu", `spec: {topology: {classRef: {name: c}, version: v1.32.9}}`)
	return s
}

func (s *site) ofEntry(pool, entry string) {
	s.patch(pool, "metadata: {labels: {"+labelEntry+": "+entry+"}}")
}

func (s *site) setEntries(entries string) {
	s.patch("eu", "spec: {topology: {workers: {machineDeployments: ["+entries+"]}}}")
}

// entries returns their names. That of a deferred entry is followed by "=" and the annotation's value.
func (s *site) entries() (all []string) {
	for _, e := range s.get().(*cluster).Spec.Topology.Workers.MachineDeployments {
		if e.has(annotationDefer) {
			all = append(all, e.name()+"="+e.GetAnnotations()[annotationDefer])
		} else {
			all = append(all, e.name())
		}
	}
	return all
}

const controlPlaneUpgraded = `{spec: {version: v1.33.5}, status: {version: v1.33.5}}`

func TestAClusterClassHoldsItsOldPoolsInTheWriteThatSetsTheVersion(t *testing.T) {
	s := newClassSite(t)
	s.patch("storage", `spec: {replicas: 3}`)
	require.NoError(t, s.accept("v1.33.5"))
	assert.NotContains(t, s.yaml("eu"), "defer-upgrade")
	assert.Equal(t, 1, s.writesOfRound())
	want := []string{"system=kuo", "tools=kuo", "kv=", "unborn=", "kv-v1-33-5"}
	assert.Equal(t, want, s.entries())
	assert.Equal(t, 2, strings.Count(s.yaml("eu"), "failureDomain: a"))
	assert.Regexp(t, "(?s)classRef:.* version: v1.33.5", s.yaml("eu"))
	assert.Contains(t, s.yaml("cp"), "version: v1.32.9", "that is Cluster API's to change")

	t.Log("The new pool appears at its minimum")
	s.addPool("eu-kv-x7", "eu", "v1.33.5")
	s.ofEntry("eu-kv-x7", "kv-v1-33-5")
	s.patch("eu-kv-x7", `metadata: {annotations: {kvm.ng.tidbcloud.com/pool-family: kv}}`)
	s.round()
	assert.Contains(t, s.yaml("eu-kv-x7"), "replicas: 3")
	assert.Zero(t, s.writesOfRound())
	assert.Equal(t, want, s.entries())

	require.NoError(t, s.deleteWorkers("1.32"))
	assert.NotContains(t, s.entries(), "kv=")
	_, state := s.read()
	assert.True(t, providertest.WorkersOn(state, "1.32")[0].Deleting)
	assert.Empty(t, state.Info.Blockers)
}

func TestAdminEntriesAreReleasedOneAtATimeEachAfterItsCheck(t *testing.T) {
	s := newClassSite(t)
	require.NoError(t, s.accept("v1.33.5"))
	s.round()
	assert.Zero(t, s.writesOfRound(), "the control plane has not begun")
	s.patch("cp", `spec: {version: v1.33.5}`)
	assert.Zero(t, s.writesOfRound(), "the control plane has not finished")

	s.patch("cp", controlPlaneUpgraded)
	s.round()
	assert.Equal(t, []string{"system", "tools=kuo"}, s.entries()[:2])
	assert.NotContains(t, s.get().(*cluster).Spec.Topology.entry("system").Object, "metadata")
	assert.Zero(t, s.writesOfRound(), "Cluster API has yet to change the first pool")
	s.patch("admin", `{spec: {template: {spec: {version: v1.33.5}}}, status: {upToDateReplicas: 0}}`)
	assert.Zero(t, s.writesOfRound(), "the first pool is rolling")

	s.patch("admin", rolledOut)
	s.workload.Unwatched = []*corev1.Pod{providertest.PodOn("node-tools")}
	assert.ErrorAs(t, s.advance(), new(provider.RefusedError))
	assert.Contains(t, s.entries(), "tools=kuo")
	s.workload.Unwatched = nil
	s.round()
	assert.Zero(t, s.writesOfRound())
	assert.Equal(t, []string{"system", "tools", "kv=", "unborn=", "kv-v1-33-5"}, s.entries())
}

const deferredAs = "metadata: {annotations: {" + annotationDefer + ": %q}}"

func TestAUsersOwnDeferralOfAnAdminEntryIsABlocker(t *testing.T) {
	s := newClassSite(t)
	s.setEntries(fmt.Sprintf("{name: system, "+deferredAs+"}, {name: tools}, {name: kv}", ""))
	assert.ErrorContains(t, s.accept("v1.33.5"), "the entry system of spec.topology holds back")
}

func TestAnAdminEntryThatBecomesAWorkersStaysDeferred(t *testing.T) {
	s := newClassSite(t)
	require.NoError(t, s.accept("v1.33.5"))
	s.round()
	s.patch("cp", controlPlaneUpgraded)
	s.patch("admin", `metadata: {labels: {kvm.ng.tidbcloud.com/pool-kind: worker}}`)
	s.round()
	s.round()
	assert.Equal(t, []string{"system=kuo", "tools", "kv=", "unborn=", "kv-v1-33-5", "system-v1-33-5"}, s.entries())
}

func TestAnUpgradeWhoseAdminEntriesWereNeverDeferredCarriesOn(t *testing.T) {
	s := newClassSite(t)
	s.patch("eu", `spec: {topology: {version: v1.33.5}}`)
	s.setEntries(fmt.Sprintf("{name: system}, {name: tools}, {name: kv, "+deferredAs+"}, {name: kv-v1-33-5}", ""))
	require.NoError(t, s.accept("v1.33.5"))
	assert.Zero(t, s.writesOfRound())
	s.patch("cp", controlPlaneUpgraded)
	assert.Zero(t, s.writesOfRound())

	t.Log("A new entry that is removed comes back")
	s.setEntries(fmt.Sprintf("{name: system}, {name: tools}, {name: kv, "+deferredAs+"}", ""))
	s.restorePools("v1.33.5")
	assert.Equal(t, []string{"system", "tools", "kv=", "kv-v1-33-5"}, s.entries())
}

func TestATopologyIsNeverTakenBack(t *testing.T) {
	s := newClassSite(t)
	require.NoError(t, s.accept("v1.33.5"))
	s.patch("eu", `spec: {topology: {version: v1.33.6}}`)
	assert.ErrorContains(t, s.advance(), "cannot downgrade")
	assert.Contains(t, s.yaml("eu"), "version: v1.33.6")
}
