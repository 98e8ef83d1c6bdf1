package tidbv2

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kuo/kuo/internal/builtin/driver"
)

// A kind is one of TiDB Operator's pairs of resources: a group, and its instances.
type kind struct {
	// name is the pods' component label.
	name   string
	target string
	// instances is the resource of its instances, or "" if kuo does not know the kind.
	instances string
	role      driver.Role
	// cost is what clients see of a move, and alone what they see if it is the database's only such pod.
	cost, alone string
}

// kinds are in the order in which they move, should several be asked for.
var kinds = []kind{
	{name: "pd", target: "PD", instances: "pds", role: driver.PlacementDriver,
		cost: "the PD leader is evicted last, with no handover, so new transactions wait until another is elected", alone: "the database stops while its only PD moves"},
	{name: "tso", target: "PD_TSO", instances: "tsos",
		cost: "the TSO primary is evicted with no handover, so new transactions wait until another is elected", alone: "new transactions wait while the only TSO pod moves"},
	{name: "scheduling", target: "PD_SCHEDULING", instances: "schedulings"},
	{name: "scheduler", target: "PD_SCHEDULING", instances: "schedulers"}, // The earlier name of scheduling.
	{name: "tiflash", target: "TIFLASH_WRITE", instances: "tiflashes", role: driver.Store,
		alone: "queries that need TiFlash fail while its only pod moves"},
	{name: "tikv", target: "TIKV", instances: "tikvs", role: driver.Store,
		alone: "the database stops while its only TiKV moves, which may take 18 hours to stop, for no other can take its leaders"},
	{name: "tidb", target: "TIDB", instances: "tidbs",
		alone: "clients cannot connect while the only TiDB moves; add a second beforehand"},
	{name: "tiproxy", target: "TIPROXY", instances: "tiproxies",
		alone: "clients cannot connect while the only TiProxy moves; add a second beforehand"},
	{name: "ticdc", target: "TICDC", instances: "ticdcs",
		alone: "changefeeds stop while the only TiCDC moves"},
}

func kindNamed(name string) kind {
	if i := slices.IndexFunc(kinds, func(k kind) bool { return k.name == name }); i >= 0 {
		return kinds[i]
	}
	return kind{name: name, target: strings.ToUpper(strings.ReplaceAll(name, "-", "_"))}
}

func (k kind) groupResource() schema.GroupVersionResource { return api.WithResource(k.name + "groups") }

func (k kind) instanceResource() schema.GroupVersionResource { return api.WithResource(k.instances) }

// id is the component's. Stored operations remember it, and a TidbCluster may have the Cluster's name.
func (k kind) id() string { return k.name + "-v2" }
