package tidbv1

import (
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
	databases := Driver{}.Databases(c.Snapshot(Driver{}), c.Now)
	require.Len(t, databases, 1)
	assert.Len(t, databases[0].ResourcePools, 2)
	assert.Equal(t, &driver.PD{Namespace: "db", Service: "main-pd", Port: "2379", UID: "main", Stores: 3}, databases[0].PD)
}
