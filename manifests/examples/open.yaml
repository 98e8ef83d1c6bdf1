# An upgrade through the open backend, of the Cluster API Cluster that is labelled
# kvm.ng.tidbcloud.com/data-plane=demo. `make demo-open` plans these steps with
#   kuo plan --data-plane=demo --to=v1.34.1
apiVersion: kvm.ng.tidbcloud.com/v1
kind: UpgradeOperation
metadata:
  name: demo-to-1-34-1
spec:
  dataPlaneId: demo
  targetVersion: v1.34.1 # Cluster API needs the patch number.
  schedule: "2025-01-01T02:00:00Z"
  steps:
  # The control plane, then the admin pools, then a new worker pool beside each old one.
  - {target: dataplane-infra, version: v1.34.1, options: {timeout: 1h30m}}

  # One pod at a time in each TiDB cluster.
  - {target: PD, version: v1.34.1, options: {timeout: 40m}} # and the discovery pod
  - {target: TIFLASH_WRITE, version: v1.34.1, options: {timeout: 1h}} # classic TiFlash
  - {target: TIKV, version: v1.34.1, options: {timeout: 1h}}
  - {target: TIDB, version: v1.34.1, options: {timeout: 30m}}
  - {target: TICDC, version: v1.34.1, options: {timeout: 30m}}

  # Deleting the old pools waits for kuo approve.
  - target: cleanup-nodepools
    version: v1.34.1
    options: {versions-to-delete: "1.33", timeout: 30m, approval: required}
