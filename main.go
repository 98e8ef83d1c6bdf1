// Command kuo upgrades Kubernetes underneath live TiDB clusters.
package main

import (
	"os"

	"github.com/kuo/kuo/internal/cli"
)

func main() { os.Exit(cli.Main()) }
