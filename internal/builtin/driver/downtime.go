package driver

// OnlyTiCDC is a warning and no downtime: changefeeds catch up afterwards.
const OnlyTiCDC = "changefeeds stop while the only TiCDC moves"

var outages = map[string]map[int]string{
	"pd": {1: "the database stops while its only PD moves", 2: "PD loses its quorum while either of its two members moves"},
	"tikv": {
		1: "the database stops while its only TiKV moves",
		2: "regions lose their majority while either of the two TiKVs moves",
	},
	"tiflash": {1: "queries that need TiFlash fail while its only pod moves"},
	"tidb":    {1: "clients cannot connect while the only TiDB moves"},
	"tiproxy": {1: "clients cannot connect while the only TiProxy moves"},
	"tso":     {1: "new transactions wait while the only TSO pod moves"},
	"pump":    {1: "writes fail while the only Pump moves"},
}

// Downtime returns the outage that moving one pod causes, in a database with that many pods of the component; or "".
func Downtime(component string, pods int) string { return outages[component][pods] }
