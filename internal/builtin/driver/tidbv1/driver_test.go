package tidbv1

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kuo/kuo/internal/builtin/clustertest"
	"github.com/kuo/kuo/internal/builtin/driver"
	"github.com/kuo/kuo/internal/builtin/driver/drivertest"
)

func TestConformance(t *testing.T) {
	drivertest.Run(t, func(t *testing.T) drivertest.Fixture {
		c := clustertest.NewTiDB(t)
		return drivertest.Fixture{Driver: Driver{}, Cluster: c, ReportDown: func(pod string) { c.Main.Status.PD.Members["b"] = clustertest.Member{Name: pod} }}
	})
}

func TestJoinedClustersAreOneDatabaseWithOnePD(t *testing.T) {
	c := clustertest.NewTiDB(t)
	c.Join()
	databases := Driver{}.Databases(c.Snapshot(Driver{}), driver.ReadyBy(c.Now))
	require.Len(t, databases, 1)
	assert.Len(t, databases[0].ResourcePools, 2)
	assert.Equal(t, "main", databases[0].UID)
}

func read(t *testing.T, c *clustertest.Cluster) *driver.Database {
	t.Helper()
	databases := Driver{}.Databases(c.Snapshot(Driver{}), driver.ReadyBy(c.Now))
	require.Len(t, databases, 1)
	return databases[0]
}

func TestOnlyTheOwnerOfPDCanWaiveItsChecks(t *testing.T) {
	c, waiver := clustertest.NewTiDB(t), map[string]string{driver.AnnotationSkipPDChecks: "true"}
	far := c.Join()
	far.Annotations = waiver
	assert.False(t, read(t, c).SkipPDChecks)
	far.Annotations, c.Main.Annotations = nil, waiver
	assert.True(t, read(t, c).SkipPDChecks)

	c.Main.Spec.PD = nil
	assert.False(t, read(t, c).SkipPDChecks, "where PD runs elsewhere, every TidbCluster has to agree")
	far.Annotations = waiver
	assert.True(t, read(t, c).SkipPDChecks)
}

func TestWhatEachVersionOfTiDBOperatorCanDo(t *testing.T) {
	const digest = "@sha256:0123456789abcdef"
	for _, c := range []struct{ images, handover, replacement string }{
		{"pingcap/tidb-operator:v1.6.3", "", ""},
		{"pingcap/tidb-operator:v1.5.1", "", ""},
		{"pingcap/tidb-operator:v1.10.0", "", ""},
		{"registry.example:5000/tidb-operator:1.6.1" + digest, "", ""},
		{"pingcap/tidb-operator:v1.6.1-20250101-a1b2c3", "", ""},
		{"pingcap/tidb-operator:v1.5.0", "", "TiDB Operator v1.5.0 cannot replace the volumes of pd; update TiDB Operator to 1.5.1 or later"},
		{"pingcap/tidb-operator:v1.4.7", "TiDB Operator v1.4.7 ignores a request to move a pd pod; update TiDB Operator to 1.5.0 or later", "v1.4.7 cannot replace"},
		{"pingcap/tidb-operator:v1.6.3 pingcap/tidb-operator:v1.4.7", "v1.4.7 ignores", "v1.4.7 cannot replace"}, // A canary runs beside another version.
		{"pingcap/tidb-operator:latest", "", `the tag "latest" of TiDB Operator's image does not show that it is 1.5.1 or later; run an image that is tagged`},
		{"registry.example:5000/tidb-operator", "", `the tag "" of`},
		{"pingcap/tidb-operator" + digest, "", `the tag "" of`},
	} {
		t.Run(c.images, func(t *testing.T) {
			cluster := clustertest.NewTiDB(t)
			cluster.Related, cluster.Main.Annotations[driver.AnnotationReplace] = nil, "true"
			for image := range strings.FieldsSeq(c.images) {
				cluster.AddOperator("manager", "controller-manager", image)
			}
			pd := read(t, cluster).ResourcePools[0].Components[0]
			for got, want := range map[*string]string{new(strings.Join(pd.Blockers, "")): c.handover, &pd.Pods[0].ReplacementObstacle: c.replacement} {
				assert.Equal(t, want == "", *got == "", *got)
				assert.Contains(t, *got, want)
			}
		})
	}
}
