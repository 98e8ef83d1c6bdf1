apiVersion: kvm.ng.tidbcloud.com/v1
kind: UpgradeOperation
metadata:
  creationTimestamp: "2027-03-01T00:00:00Z"
  generation: 1
  name: op
  namespace: ops
  resourceVersion: "11"
  uid: uid-0
spec:
  dataPlaneId: dp
  schedule: "2027-03-01T00:00:00Z"
  steps:
  - target: dataplane-infra
    version: "1.34"
  - target: PD
    version: "1.34"
  - target: TIKV
    version: "1.34"
  - options:
      versions-to-delete: "1.33"
    target: cleanup-nodepools
    version: "1.34"
  targetVersion: "1.34"
status:
  beginTime: "2027-03-01T00:00:00Z"
  completedSteps:
  - beginTime: "2027-03-01T00:00:00Z"
    duration: 4m0s
    endTime: "2027-03-01T00:04:00Z"
    lastAPICallTime: "2027-03-01T00:00:00Z"
    message: the control plane, add-ons and node pools are on 1.34
    target: dataplane-infra
    version: "1.34"
  - beginTime: "2027-03-01T00:04:00Z"
    duration: 2m0s
    endTime: "2027-03-01T00:06:00Z"
    lastAPICallTime: "2027-03-01T00:04:00Z"
    message: 2 of 2 PD components on 1.34
    target: PD
    version: "1.34"
  conditions:
  - lastTransitionTime: "2027-03-01T00:00:00Z"
    message: dp
    observedGeneration: 1
    reason: NamedBySpec
    status: "True"
    type: DataPlaneObserved
  - lastTransitionTime: "2027-03-01T00:00:00Z"
    message: the plan fits the data plane
    observedGeneration: 1
    reason: PlanPlayed
    status: "True"
    type: PreflightPassed
  - lastTransitionTime: "2027-03-01T00:00:00Z"
    message: 'step 3 of 4 (TIKV 1.34): 0 of 2 TIKV components on 1.34; waiting for
      tikv-1 in pool-1, tikv-2 in pool-2; tikv-1 in pool-1 is Upgrading (moving to
      nodes of version 1.34)'
    observedGeneration: 1
    reason: StepRunning
    status: "True"
    type: Progressing
  - lastTransitionTime: "2027-03-01T00:00:00Z"
    message: ""
    observedGeneration: 1
    reason: Running
    status: "False"
    type: Completed
  - lastTransitionTime: "2027-03-01T00:00:00Z"
    message: ""
    observedGeneration: 1
    reason: Running
    status: "False"
    type: Failed
  - lastTransitionTime: "2027-03-01T00:00:00Z"
    message: ""
    observedGeneration: 1
    reason: WithinTimeout
    status: "False"
    type: StepTimedOut
  - lastTransitionTime: "2027-03-01T00:00:00Z"
    message: ""
    observedGeneration: 1
    reason: WithinExpectedDuration
    status: "False"
    type: Overdue
  - lastTransitionTime: "2027-03-01T00:04:00Z"
    message: "1.33"
    observedGeneration: 1
    reason: CanMoveBack
    status: "True"
    type: MovedFrom
  - lastTransitionTime: "2027-03-01T00:06:00Z"
    message: 0 2
    observedGeneration: 1
    reason: Counted
    status: "True"
    type: ComponentsMoved
  - lastTransitionTime: "2027-03-01T00:06:00Z"
    message: TIKV bc62c45393ec8afb46775b59 0
    observedGeneration: 1
    reason: Sent
    status: "True"
    type: MoveRequest
  currentStep:
    beginTime: "2027-03-01T00:06:00Z"
    lastAPICallTime: "2027-03-01T00:06:00Z"
    message: 0 of 2 TIKV components on 1.34; waiting for tikv-1 in pool-1, tikv-2
      in pool-2; tikv-1 in pool-1 is Upgrading (moving to nodes of version 1.34)
    target: TIKV
    version: "1.34"
  k8sInfo:
    addons:
    - k8sVersion: "1.34"
      name: coredns
      targetVersion: v0.34.0
      version: v0.34.0
    - k8sVersion: "1.34"
      name: kube-proxy
      targetVersion: v0.34.0
      version: v0.34.0
    cloudProvider: simulator
    controlPlane:
      name: control-plane
      version: "1.34"
    expectedWorkerNodePoolCount: 2
    nodePools:
    - count: 4
      kind: worker
      name: compute-1.33
      ready: true
      version: "1.33"
    - count: 6
      kind: worker
      name: storage-1.33
      ready: true
      version: "1.33"
    - count: 3
      kind: admin
      name: admin
      ready: true
      version: "1.34"
    - count: 4
      kind: worker
      name: compute-1.34
      ready: true
      version: "1.34"
    - count: 6
      kind: worker
      name: storage-1.34
      ready: true
      version: "1.34"
    targetVersion: "1.34"
  message: 'step 3 of 4 (TIKV 1.34): 0 of 2 TIKV components on 1.34; waiting for tikv-1
    in pool-1, tikv-2 in pool-2; tikv-1 in pool-1 is Upgrading (moving to nodes of
    version 1.34) ; to abort: kubectl annotate kuo op -n ops --overwrite kvm.ng.tidbcloud.com/abort=20567951af'
  observedGeneration: 1
  pendingSteps:
  - options:
      versions-to-delete: "1.33"
    target: cleanup-nodepools
    version: "1.34"
  phase: Running
  resourcePools:
  - components:
    - componentType: TIKV
      id: tikv-1
      nodeVersion: "1.33"
      phase: Upgrading
      version: v8.5.3
    - componentType: PD
      id: pd-1
      nodeVersion: "1.34"
      phase: Running
      version: v8.5.3
    id: pool-1
    phase: Running
    version: v8.5.3
  - components:
    - componentType: TIKV
      id: tikv-2
      nodeVersion: "1.33"
      phase: Running
      version: v8.5.3
    - componentType: PD
      id: pd-2
      nodeVersion: "1.34"
      phase: Running
      version: v8.5.3
    id: pool-2
    phase: Running
    version: v8.5.3
