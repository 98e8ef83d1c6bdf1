// Command kuo upgrades Kubernetes underneath live TiDB clusters.
package main

import (
	"os"
	_ "time/tzdata" // The image has no time zone files.

	"github.com/kuo/kuo/internal/cli"
)

func main() { os.Exit(cli.Main()) }
