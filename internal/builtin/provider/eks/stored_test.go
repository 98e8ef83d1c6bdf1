package eks

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/kuo/kuo/internal/builtin/provider"
	"github.com/kuo/kuo/internal/builtin/provider/providertest"
	"github.com/kuo/kuo/test/fakeeks"
)

// loadStored returns a world whose EKS and nodes are as an earlier release left them.
func loadStored(t *testing.T, fixture providertest.Stored) *world {
	var stored struct {
		Cluster    fakeeks.Cluster
		Nodegroups map[string]*fakeeks.Nodegroup
		Addons     map[string]*fakeeks.Addon
		Updates    []struct {
			Of     string
			Update *fakeeks.Update
		}
	}
	data, err := os.ReadFile(strings.TrimSuffix(string(fixture), ".yaml") + ".aws.yaml")
	require.NoError(t, err)
	require.NoError(t, yaml.Unmarshal(data, &stored))

	w := &world{Workload: providertest.NewWorkload(), t: t, aws: fakeeks.Start(), options: Options{Rate: 1e6}}
	t.Cleanup(w.aws.Stop)
	w.ControlPlane, w.workload, stored.Cluster.Machines = "v"+stored.Cluster.Version+".1-eks-113cf36", w.Workload, w
	w.cluster = w.aws.AddCluster(stored.Cluster)
	w.edit(func(*fakeeks.Account) {
		w.cluster.Nodegroups, w.cluster.Addons = stored.Nodegroups, stored.Addons
		for _, each := range stored.Updates {
			each.Update.Of = each.Of
			w.cluster.Updates = append(w.cluster.Updates, each.Update)
		}
	})
	for _, u := range fixture.Objects(t) {
		if node := (&corev1.Node{}); u.GetKind() == "Node" {
			require.NoError(t, runtime.DefaultUnstructuredConverter.FromUnstructured(u.Object, node))
			require.NoError(t, w.Tracker().Add(node))
		}
	}
	w.restart()
	return w
}

func TestUpgradesThatEarlierReleasesBeganCarryOn(t *testing.T) {
	for _, fixture := range providertest.StoredFixtures(t, "eks") {
		t.Run(fixture.Name(), func(t *testing.T) {
			w := loadStored(t, fixture)
			migrator := w.get().(provider.Migrator)
			assert.Equal(t, len(w.tags()) > 1, migrator.HasFormerState())
			require.NoError(t, migrator.RemoveFormerState(t.Context()))
			assert.Equal(t, map[string]string{tagDataPlane: "prod"}, w.tags())

			w.upgrade("1.34")
			require.NoError(t, w.refusal)
			require.NoError(t, w.cleanUp("1.33"))
			w.settle()
			assert.Equal(t, []string{"admin-1a", "pd-1a-v1-34", "pd-1b-v1-34", "pd-1c-v1-34", "tikv-1a-v1-34", "tikv-1b-v1-34", "tikv-1c-v1-34"}, w.groups())
			assert.Equal(t, map[string]string{tagDataPlane: "prod"}, w.tags())
		})
	}
}
