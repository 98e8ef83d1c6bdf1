package capi

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kuo/kuo/internal/builtin/provider"
)

const (
	secondPool  = "storage-v1-32-9-r2"
	withKubeadm = `spec: {template: {spec: {bootstrap: {configRef: {kind: KubeadmConfigTemplate}}}}}`
)

func (s *site) copyOf(pool string) provider.Copy {
	s.t.Helper()
	plane, _ := s.read()
	copies, err := plane.(provider.PoolCopier).Copies(s.t.Context(), []string{pool})
	require.NoError(s.t, err)
	require.Len(s.t, copies, 1)
	return copies[0]
}

func (s *site) copyPools(pools ...string) error {
	plane, _ := s.read()
	return plane.(provider.PoolCopier).CopyPools(s.t.Context(), pools)
}

func TestACopyThatCannotBeMadeIsKnownBeforehand(t *testing.T) {
	for want, setUp := range map[string]func(*site){
		`needs the AWSMachineTemplate "misspelt", which does not exist`: func(s *site) {
			s.patch("storage", `metadata: {annotations: {kvm.ng.tidbcloud.com/machine-templates: v1.32.9=misspelt}}`)
		},
		`"plain", which does not exist`: func(s *site) {
			require.NoError(s.t, s.in(templates).Delete(s.t.Context(), "plain", metav1.DeleteOptions{}))
		},
		"only on the control plane's minor version; plan with --to v1.33.5": func(s *site) {
			s.patch("storage", withKubeadm)
			s.patch("cp", controlPlaneUpgraded)
		},
		secondPool + ", which is taken": func(s *site) { s.addPool(secondPool, "eu", "v1.32.9") },
	} {
		t.Run(want, func(t *testing.T) {
			s := newSite(t)
			setUp(s)
			before := s.round()
			assert.Contains(t, s.copyOf("storage").Blocker, want)
			err := s.copyPools("storage")
			assert.ErrorAs(t, err, new(provider.RefusedError))
			assert.ErrorContains(t, err, want)
			assert.Equal(t, before, s.round())
		})
	}
}

func TestAPoolBehindTheControlPlaneIsCopiedIfClusterAPIWouldGiveItMachines(t *testing.T) {
	for name, c := range map[string]struct {
		controlPlane string
		patches      []string
	}{
		"another bootstrap provider": {"v1.33.5", nil},
		"an earlier patch release":   {"v1.32.10", []string{withKubeadm}},
		"a skipped check":            {"v1.33.5", []string{withKubeadm, `metadata: {annotations: {` + annotationSkipChecks + `: "ControlPlaneIsStable, KubeadmVersionSkew"}}`}},
	} {
		s := newSite(t)
		s.patch("cp", "spec: {version: "+c.controlPlane+"}")
		for _, patch := range c.patches {
			s.patch("storage", patch)
		}
		require.NoError(t, s.copyPools("storage"), name)
		assert.Contains(t, s.round(), secondPool+" v1.32.9", name)
	}
}

func TestACopyHasTheTemplateThatIsNamedForItsVersionOrElseItsParents(t *testing.T) {
	s := newSite(t)
	s.patch("storage", `{metadata: {annotations: {kvm.ng.tidbcloud.com/machine-templates: v1.33.5=big-33}}, spec: {replicas: 3}}`)
	assert.False(t, s.copyOf("storage").OtherTemplate)
	require.NoError(t, s.copyPools("storage"))
	assert.Regexp(t, `(?s)pool-generation: "2".*replicas: 3.*name: plain`, s.yaml(secondPool))

	s.add(templates, "AWSMachineTemplate", "patched", "")
	s.patch(secondPool, `metadata: {annotations: {kvm.ng.tidbcloud.com/machine-templates: 1.32.9=patched}}`)
	assert.True(t, s.copyOf(secondPool).OtherTemplate)
	require.NoError(t, s.copyPools(secondPool))
	assert.Contains(t, s.yaml("storage-v1-32-9-r3"), "name: patched")
}

func TestACopySaysWhatItWaitsFor(t *testing.T) {
	s := newSite(t)
	require.NoError(t, s.copyPools("storage"))
	s.patch(secondPool, `status: {conditions: [{type: ScalingUp, status: "True", message: "AWSMachineTemplate does not exist"}]}`)
	assert.Equal(t, "the MachineDeployment "+secondPool+" has 0 of 1 machines ready: AWSMachineTemplate does not exist", s.copyOf("storage").NotReady)
	assert.Contains(t, s.copyOf("storage").Failure, "create the template")
	s.patch(secondPool, `{spec: {replicas: 0}, status: null}`)
	assert.Contains(t, s.copyOf("storage").Blocker, "has no replicas; scale it up")
}

func TestWhatStopsOnlyUpgradesLetsAReplacementBe(t *testing.T) {
	s := newSite(t)
	s.patch("cp", `metadata: {annotations: {cluster.x-k8s.io/paused: ""}}`)
	s.patch("admin", `spec: {paused: true, rollout: {strategy: {type: OnDelete}}}`)
	s.add(core("machinepools"), "MachinePool", "spot", `metadata: {labels: {cluster.x-k8s.io/cluster-name: eu}}`)
	info := s.report()
	assert.Empty(t, info.Blockers)
	require.NotEmpty(t, info.VersionBlockers)
	for _, found := range info.VersionBlockers {
		assert.Regexp(t, "cp is paused.*MachinePool spot.*admin is paused.*OnDelete", fmt.Sprint(found.Blockers))
	}
	require.NoError(t, s.copyPools("storage"))

	s.patch(secondPool, `metadata: {annotations: {kvm.ng.tidbcloud.com/pool-generation: "0"}}`)
	assert.ErrorContains(t, s.copyPools("storage"), "write a number from 1 up")
}

func TestTwoGenerationsDoNotStandInForAnotherFamily(t *testing.T) {
	s := newSite(t)
	s.addPool("behind", "eu", "v1.31.0")
	require.NoError(t, s.copyPools("storage"))
	s.patch(secondPool, rolledOut)
	assert.Equal(t, []string{"a ready pool of the family behind"}, s.report().Pending)
}

func TestALongNameStillDiffersBetweenGenerations(t *testing.T) {
	p := &pool{ObjectMeta: metav1.ObjectMeta{Name: strings.Repeat("n", 63)}}
	p.Spec.Template.Spec.Version = "v1.32.9"
	assert.NotEqual(t, p.CopyName(2), p.CopyName(3))
	assert.Empty(t, validation.IsValidLabelValue(p.CopyName(2)))
}

func TestAClusterClassTakesTheUsersOwnEntryAsTheCopy(t *testing.T) {
	s := newClassSite(t)
	const remedy = "add an entry for its replacement to spec.topology, annotated " + annotationFamily + "=kv and " + provider.KeyGeneration + "=2"
	assert.Contains(t, s.copyOf("storage").Blocker, remedy)
	assert.ErrorContains(t, s.copyPools("storage"), remedy)

	const annotated = `metadata: {annotations: {kvm.ng.tidbcloud.com/pool-family: kv, kvm.ng.tidbcloud.com/pool-generation: "2"}}`
	s.setEntries(`{name: system}, {name: tools}, {name: kv, class: big}, {name: patched, class: patched, ` + annotated + `}`)
	s.addPool("patched-x7k2p", "eu", "v1.32.9")
	s.ofEntry("patched-x7k2p", "patched")
	s.patch("patched-x7k2p", annotated)
	assert.Equal(t, provider.Copy{Of: "storage", Name: "patched-x7k2p", Nodes: 1}, s.copyOf("storage"))
	require.NoError(t, s.copyPools("storage"))

	require.NoError(t, s.accept("v1.33.5"))
	s.round()
	next := s.get().(*cluster).Spec.Topology.entry("kv-v1-33-5")
	assert.Equal(t, "patched", next.Object["class"])
	assert.Equal(t, map[string]string{annotationFamily: "kv"}, next.GetAnnotations())
}
