package main

import (
	"context"
	"os"
	"path/filepath"
)

// fleet has no windows, so that it runs at any hour. Its last approval leaves time to skip a member.
const fleet = `waves:
- dataPlanes: [staging]
  soak: 10s
- dataPlanes: [eu, us]
  approval: required
- dataPlanes: [ap, sa]
  approval: required
maxRunning: 2
`

// fleetHelp takes the simulator's URL, the fleet file, the file for the plan, and kuo.
const fleetHelp = `
To steer a fleet of five data planes, of which us fails once:

  export KUO_DPMGR_URL=%[1]s/dpmgr KUO_CSNG_URL=%[1]s/csng KUO_TICDC_URL=%[1]s/ticdc
  export FLEET='%[2]s' PLAN='%[3]s'
  %[4]s plan --fleet "$FLEET" --to 1.34 --summary
  %[4]s plan --fleet "$FLEET" --to 1.34 --rollout to-1-34 --retry-duration 0 > "$PLAN"
  %[4]s check --offline -f "$PLAN" && kubectl apply -f "$PLAN"
  %[4]s watch rollout/to-1-34     # Ctrl-C once wave 2 waits for approval
  %[4]s approve rollout/to-1-34   # wave 2
  %[4]s watch rollout/to-1-34     # tikv-1 of us fails to move
  %[4]s retry rollout/to-1-34
  %[4]s skip rollout/to-1-34 sa-to-1-34
  %[4]s watch rollout/to-1-34     # Ctrl-C once wave 3 waits for approval
  %[4]s approve rollout/to-1-34 --cleanup   # wave 3, and the cleanups of staging, eu and us
  %[4]s watch rollout/to-1-34     # to its end; ap keeps its old nodes
  %[4]s report rollout/to-1-34
`

// prepareFleet gives the simulator the fleet's data planes, and returns the path of its file.
func prepareFleet(ctx context.Context, backends, dir string) (string, error) {
	for _, id := range []string{"staging", "eu", "us", "ap", "sa"} {
		if err := addDataPlane(ctx, backends, id, "1.33"); err != nil {
			return "", err
		}
	}
	if err := failOnce(ctx, backends, "us"); err != nil {
		return "", err
	}
	path := filepath.Join(dir, "dataplanes.yaml")
	return path, os.WriteFile(path, []byte(fleet), 0o600)
}
