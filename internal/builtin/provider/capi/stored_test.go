package capi

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/dpmgr"
	"github.com/kuo/kuo/internal/builtin/provider"
	"github.com/kuo/kuo/internal/builtin/provider/providertest"
)

// storedSite is the data plane "demo", as an earlier release left it.
type storedSite struct{ *site }

func loadStored(t *testing.T, fixture providertest.Stored) storedSite {
	s := storedSite{newSite(t)}
	for _, u := range fixture.Objects(t) {
		if kind := u.GroupVersionKind(); strings.HasSuffix(kind.Group, "cluster.x-k8s.io") {
			require.NoError(t, s.client.Tracker().Create(kind.GroupVersion().WithResource(strings.ToLower(kind.Kind)+"s"), u, u.GetNamespace()))
		}
	}
	return s
}

func (s storedSite) read(target *provider.Target) (provider.DataPlane, *provider.State) {
	plane, err := management{s.client, func(context.Context, string) (string, error) { return apiVersion, nil }}.Get(s.t.Context(), "demo")
	require.NoError(s.t, err)
	state, err := plane.Read(s.t.Context(), s.workload, target)
	require.NoError(s.t, err)
	return plane, state
}

func (s storedSite) merge(r schema.GroupVersionResource, name, patch string) {
	_, err := s.client.Resource(r).Namespace("demo").Patch(s.t.Context(), name, types.MergePatchType, []byte(patch), metav1.PatchOptions{})
	require.NoError(s.t, err)
}

// converge plays Cluster API's controllers, which bring the control plane and every pool to its spec.
func (s storedSite) converge() {
	controlPlane, err := s.client.Resource(controlPlanes).Namespace("demo").Get(s.t.Context(), "control-plane", metav1.GetOptions{})
	require.NoError(s.t, err)
	pools, err := s.client.Resource(core("machinedeployments")).Namespace("demo").List(s.t.Context(), metav1.ListOptions{})
	require.NoError(s.t, err)
	rollOut := func(r schema.GroupVersionResource, u *unstructured.Unstructured, machineSelector string, versionPath ...string) {
		version, _, _ := unstructured.NestedString(u.Object, versionPath...)
		machines, err := s.client.Resource(core("machines")).Namespace("demo").List(s.t.Context(), metav1.ListOptions{LabelSelector: machineSelector})
		require.NoError(s.t, err)
		for _, machine := range machines.Items {
			s.merge(core("machines"), machine.GetName(), fmt.Sprintf(`{"spec": {"version": %q}, "status": {"nodeInfo": {"kubeletVersion": %[1]q}}}`, version))
		}
		replicas, _, _ := unstructured.NestedInt64(u.Object, "spec", "replicas")
		s.merge(r, u.GetName(), fmt.Sprintf(`{"status": {"observedGeneration": %d, "conditions": [], "versions": [{"version": %q}],
			"replicas": %[3]d, "readyReplicas": %[3]d, "availableReplicas": %[3]d, "upToDateReplicas": %[3]d}}`, u.GetGeneration(), version, replicas))
	}
	rollOut(controlPlanes, controlPlane, "cluster.x-k8s.io/control-plane", "spec", "version")
	for i := range pools.Items {
		rollOut(core("machinedeployments"), &pools.Items[i], "cluster.x-k8s.io/deployment-name="+pools.Items[i].GetName(), "spec", "template", "spec", "version")
	}
}

// kuoAnnotations returns those of the Cluster.
func (s storedSite) kuoAnnotations() []string {
	cluster, err := s.client.Resource(core("clusters")).Namespace("demo").Get(s.t.Context(), "demo", metav1.GetOptions{})
	require.NoError(s.t, err)
	return slices.DeleteFunc(slices.Collect(maps.Keys(cluster.GetAnnotations())), func(key string) bool { return !strings.HasPrefix(key, crd.Group) })
}

func (s storedSite) upgrade(target *provider.Target) error {
	for range 8 {
		plane, _ := s.read(target)
		if err := plane.Upgrade(s.t.Context(), *target); err != nil {
			return err
		}
		s.converge()
	}
	return nil
}

func TestUpgradesThatEarlierReleasesBeganCarryOn(t *testing.T) {
	for _, fixture := range providertest.StoredFixtures(t, "capi") {
		t.Run(fixture.Name(), func(t *testing.T) {
			s := loadStored(t, fixture)
			plane, _ := s.read(nil)
			assert.Equal(t, len(s.kuoAnnotations()) > 0, plane.(provider.Migrator).HasFormerState())
			require.NoError(t, plane.(provider.Migrator).RemoveFormerState(t.Context()))
			assert.Empty(t, s.kuoAnnotations())

			target := providertest.Target(t, "v1.34.1")
			switch {
			case strings.HasSuffix(fixture.Name(), "-hop"):
				hop := providertest.Target(t, "v1.33.5")
				hop.ControlPlaneOnly = true
				require.NoError(t, s.upgrade(hop))
			case strings.HasSuffix(fixture.Name(), "-failed"):
				require.ErrorContains(t, s.upgrade(target), "storage names no machine template", "the cause is still there")
			}
			s.merge(core("machinedeployments"), "storage", `{"metadata": {"annotations": {"`+crd.Group+`/machine-templates": "v1.34.1=storage-v1-34-1"}}}`)
			require.NoError(t, s.upgrade(target))

			_, state := s.read(target)
			assert.Equal(t, "v1.34.1", state.Info.ControlPlane.Version)
			assert.Empty(t, state.Info.Pending)
			assert.False(t, slices.ContainsFunc(state.Info.NodePools, func(pool dpmgr.NodePool) bool { return pool.Version != "v1.34.1" }), "%v", state.Info.NodePools)
			var copies []string
			for _, pool := range providertest.WorkersOn(state, "1.34") {
				copies = append(copies, pool.Name)
			}
			assert.ElementsMatch(t, []string{"compute-v1-34-1", "storage-v1-34-1"}, copies, "each pool has one copy")
		})
	}
}
