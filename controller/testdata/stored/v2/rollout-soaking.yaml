apiVersion: kvm.ng.tidbcloud.com/v1
kind: UpgradeRollout
metadata:
  generation: 1
  name: fleet
  namespace: ops
  resourceVersion: "22"
  uid: uid-0
spec:
  waves:
  - operations:
    - a
    soak: 2h
  - approval: required
    operations:
    - b
status:
  conditions:
  - lastTransitionTime: "2027-03-01T00:00:00Z"
    message: wave 1 of 2 is done, and soaks for 2h
    observedGeneration: 1
    reason: Soaking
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
  done: 1/2
  message: wave 1 of 2 is done, and soaks for 2h
  observedGeneration: 1
  phase: Running
  waves:
  - done: 1
    doneTime: "2027-03-01T00:06:00Z"
    hash: 24d4941e67d5
    soakedSeconds: 3600
  - hash: ca0dff2eeeb4
    waiting: 1
---
apiVersion: kvm.ng.tidbcloud.com/v1
kind: UpgradeOperation
metadata:
  creationTimestamp: "2027-03-01T00:00:00Z"
  generation: 1
  name: a
  namespace: ops
  resourceVersion: "17"
  uid: uid-1
spec:
  dataPlaneId: a
  rollout: fleet
  schedule: "2027-03-01T00:00:00Z"
  steps:
  - target: dataplane-infra
    version: "1.34"
  - target: TIKV
    version: "1.34"
  - options:
      versions-to-delete: "1.33"
    target: cleanup-nodepools
    version: "1.34"
  targetVersion: "1.34"
status:
  actualDuration: 7m0s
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
    message: 2 of 2 TIKV components on 1.34
    target: TIKV
    version: "1.34"
  - beginTime: "2027-03-01T00:06:00Z"
    duration: 1m0s
    endTime: "2027-03-01T00:07:00Z"
    lastAPICallTime: "2027-03-01T00:06:00Z"
    message: no worker pools of 1.33 are left
    options:
      versions-to-delete: "1.33"
    target: cleanup-nodepools
    version: "1.34"
  conditions:
  - lastTransitionTime: "2027-03-01T00:00:00Z"
    message: a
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
  - lastTransitionTime: "2027-03-01T00:07:00Z"
    message: upgraded to 1.34 in 3 steps
    observedGeneration: 1
    reason: Completed
    status: "False"
    type: Progressing
  - lastTransitionTime: "2027-03-01T00:07:00Z"
    message: upgraded to 1.34 in 3 steps
    observedGeneration: 1
    reason: Completed
    status: "True"
    type: Completed
  - lastTransitionTime: "2027-03-01T00:00:00Z"
    message: ""
    observedGeneration: 1
    reason: Completed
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
  endTime: "2027-03-01T00:07:00Z"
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
  message: upgraded to 1.34 in 3 steps
  observedGeneration: 1
  phase: Completed
  resourcePools:
  - components:
    - componentType: TIKV
      id: tikv-1
      nodeVersion: "1.34"
      phase: Running
      version: v8.5.3
    id: pool-1
    phase: Running
    version: v8.5.3
  - components:
    - componentType: TIKV
      id: tikv-2
      nodeVersion: "1.34"
      phase: Running
      version: v8.5.3
    id: pool-2
    phase: Running
    version: v8.5.3
---
apiVersion: kvm.ng.tidbcloud.com/v1
kind: UpgradeOperation
metadata:
  creationTimestamp: "2027-03-01T00:00:00Z"
  generation: 1
  name: b
  namespace: ops
  resourceVersion: "6"
  uid: uid-2
spec:
  dataPlaneId: b
  rollout: fleet
  schedule: "2027-03-01T00:00:00Z"
  steps:
  - target: dataplane-infra
    version: "1.34"
  - target: TIKV
    version: "1.34"
  - options:
      versions-to-delete: "1.33"
    target: cleanup-nodepools
    version: "1.34"
  targetVersion: "1.34"
status:
  conditions:
  - lastTransitionTime: "2027-03-01T00:00:00Z"
    message: b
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
    message: waiting for wave 2 of rollout fleet to open
    observedGeneration: 1
    reason: WaitingForRollout
    status: "False"
    type: Progressing
  - lastTransitionTime: "2027-03-01T00:00:00Z"
    message: ""
    observedGeneration: 1
    reason: Pending
    status: "False"
    type: Completed
  - lastTransitionTime: "2027-03-01T00:00:00Z"
    message: ""
    observedGeneration: 1
    reason: Pending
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
  k8sInfo:
    addons:
    - k8sVersion: "1.33"
      name: coredns
      targetVersion: v0.33.0
      version: v0.33.0
    - k8sVersion: "1.33"
      name: kube-proxy
      targetVersion: v0.33.0
      version: v0.33.0
    cloudProvider: simulator
    controlPlane:
      name: control-plane
      version: "1.33"
    expectedWorkerNodePoolCount: 2
    nodePools:
    - count: 3
      kind: admin
      name: admin
      ready: true
      version: "1.33"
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
    targetVersion: "1.33"
  message: 'waiting for wave 2 of rollout fleet to open ; to abort: kubectl annotate
    kuo b -n ops --overwrite kvm.ng.tidbcloud.com/abort=251cde14cd'
  observedGeneration: 1
  pendingSteps:
  - target: dataplane-infra
    version: "1.34"
  - target: TIKV
    version: "1.34"
  - options:
      versions-to-delete: "1.33"
    target: cleanup-nodepools
    version: "1.34"
  phase: Pending
  resourcePools:
  - components:
    - componentType: TIKV
      id: tikv-1
      nodeVersion: "1.33"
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
    id: pool-2
    phase: Running
    version: v8.5.3
