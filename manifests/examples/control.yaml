# An upgrade with a person in the loop. `make demo KEEP=1` offers this file, on a
# simulated data plane where tikv-1 fails its first move.
apiVersion: kvm.ng.tidbcloud.com/v1
kind: UpgradeOperation
metadata:
  name: drill
spec:
  dataPlaneId: drill
  targetVersion: "1.33"
  schedule: "2025-01-01T02:00:00Z"
  steps:
  - {target: dataplane-infra, version: "1.33"}
  - {target: PD, version: "1.33"}
  - target: TIKV
    version: "1.33"
    options:
      retry-duration: 0s # A failure is not retried until somebody runs kuo retry.
  - {target: TIDB, version: "1.33"}
  - target: cleanup-nodepools
    version: "1.33"
    options:
      versions-to-delete: "1.32"
      approval: required # The old nodes stay until somebody runs kuo approve.
