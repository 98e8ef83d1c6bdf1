# Takes a data plane with every component type from Kubernetes 1.32 to 1.34.
# `make demo` runs this file against the simulator.
apiVersion: kvm.ng.tidbcloud.com/v1
kind: UpgradeOperation
metadata:
  name: demo-to-1-34
spec:
  dataPlaneId: demo
  targetVersion: "1.34" # Quote versions: YAML reads 1.30 as the number 1.3.
  schedule: "2025-01-01T02:00:00Z" # The earliest start. A time in the past means now.
  expectedDuration: 8h # Running longer raises an alert, and changes nothing else.
  ttl: 30d # Deleted this long after it ends. Write never if GitOps would re-create it.
  steps:
  # The control plane moves one minor version at a time. Each of these steps
  # also creates worker pools of its version, beside the old ones.
  - target: dataplane-infra
    version: "1.33"
    options:
      timeout: 1h # A step past its timeout raises an alert, and keeps running.
      retry-duration: 30m # Failures are retried for this long. The default is 15m.
  - target: dataplane-infra
    version: "1.34"
    options: {timeout: 1h, retry-duration: 30m}

  # The components move once, straight to the 1.34 nodes, one type at a time.
  # resourcePoolIds or componentIds would narrow a step to some of them.
  - {target: PD, version: "1.34", options: {timeout: 30m}}
  - {target: PD_TSO, version: "1.34", options: {timeout: 15m}}
  - {target: PD_SCHEDULING, version: "1.34", options: {timeout: 15m}}
  - {target: RESOURCE_MANAGER, version: "1.34", options: {timeout: 15m}}
  - {target: TIFLASH_COMPUTE, version: "1.34", options: {timeout: 30m}}
  - {target: TIFLASH_WRITE, version: "1.34", options: {timeout: 1h}}
  - {target: TIKV, version: "1.34", options: {timeout: 3h}}
  - {target: TIKV_WORKER, version: "1.34", options: {timeout: 30m}}
  - {target: COPROCESSOR_WORKER, version: "1.34", options: {timeout: 30m}}
  - {target: TIDB, version: "1.34", options: {timeout: 1h}}
  - {target: TIDB_WORKER, version: "1.34", options: {timeout: 30m}}
  - {target: TIPROXY, version: "1.34", options: {timeout: 30m}}
  - {target: TICDC, version: "1.34", options: {timeout: 30m}}

  # The old worker pools go last. kuo waits for as long as any component is
  # still on them.
  - target: cleanup-nodepools
    version: "1.34"
    options:
      versions-to-delete: "1.32,1.33"
      timeout: 30m
