apiVersion: kvm.ng.tidbcloud.com/v1
kind: UpgradeOperation
metadata:
  annotations:
    kvm.ng.tidbcloud.com/abort: 3a9f4656da:admin
  creationTimestamp: "2026-12-31T17:22:36Z"
  generation: 2
  name: local-to-1-34
  namespace: test-2jk3ards
  resourceVersion: "791"
  uid: f422fca3-f848-46b2-9e6b-669a3eb61fb6
spec:
  dataPlaneId: local
  expectedDuration: 4h20m
  paused: true
  schedule: "2026-12-31T17:22:33Z"
  startDeadline: 1h
  steps:
  - options:
      timeout: 1h30m
    target: dataplane-infra
    version: "1.34"
  - options:
      interruptible: "true"
      timeout: 20m
    target: PD
    version: "1.34"
  - options:
      interruptible: "true"
      timeout: 1h
    target: TIKV
    version: "1.34"
  - options:
      interruptible: "true"
      timeout: 1h
    target: TIDB
    version: "1.34"
  - options:
      timeout: 30m
      versions-to-delete: "1.33"
    target: cleanup-nodepools
    version: "1.34"
  targetVersion: "1.34"
  ttl: 8760h
status:
  actualDuration: 44s
  beginTime: "2026-12-31T17:22:37Z"
  completedSteps:
  - beginTime: "2026-12-31T17:22:37Z"
    duration: 4s
    endTime: "2026-12-31T17:22:41Z"
    lastAPICallTime: "2026-12-31T17:22:41Z"
    message: the control plane, add-ons and node pools are on 1.34
    options:
      timeout: 1h30m
    target: dataplane-infra
    version: "1.34"
  - beginTime: "2026-12-31T17:22:41Z"
    duration: 28s
    endTime: "2026-12-31T17:23:09Z"
    lastAPICallTime: "2026-12-31T17:22:43Z"
    message: 1 of 1 PD components on 1.34 (1 suspended, skipped)
    options:
      interruptible: "true"
      timeout: 20m
    target: PD
    version: "1.34"
  conditions:
  - lastTransitionTime: "2026-12-31T17:22:36Z"
    message: local
    observedGeneration: 2
    reason: NamedBySpec
    status: "True"
    type: DataPlaneObserved
  - lastTransitionTime: "2026-12-31T17:22:37Z"
    message: 'the plan fits the data plane; 1 warning: (1) the data plane: other nodes
      are behind the control plane, and are yours to upgrade before they lag by more
      than 3 minor versions: admin-1a-v1-33-0 (v1.33.4-eks-99d6cc0).'
    observedGeneration: 2
    reason: PlanPlayed
    status: "True"
    type: PreflightPassed
  - lastTransitionTime: "2026-12-31T17:23:15Z"
    message: 'aborted by admin in step 3 of 5 (TIKV 1.34), which was last seen as:
      its request is held: Paused'
    observedGeneration: 2
    reason: Aborted
    status: "False"
    type: Progressing
  - lastTransitionTime: "2026-12-31T17:22:37Z"
    message: ""
    observedGeneration: 2
    reason: Failed
    status: "False"
    type: Completed
  - lastTransitionTime: "2026-12-31T17:23:21Z"
    message: 'aborted by admin in step 3 of 5 (TIKV 1.34), which was last seen as:
      its request is held: Paused'
    observedGeneration: 2
    reason: Aborted
    status: "True"
    type: Failed
  - lastTransitionTime: "2026-12-31T17:22:37Z"
    message: ""
    observedGeneration: 2
    reason: WithinTimeout
    status: "False"
    type: StepTimedOut
  - lastTransitionTime: "2026-12-31T17:22:37Z"
    message: ""
    observedGeneration: 2
    reason: WithinExpectedDuration
    status: "False"
    type: Overdue
  - lastTransitionTime: "2026-12-31T17:22:41Z"
    message: 1.33.4-eks-99d6cc0
    observedGeneration: 2
    reason: CanMoveBack
    status: "True"
    type: MovedFrom
  - lastTransitionTime: "2026-12-31T17:23:16Z"
    message: TIKV da2729cf7c6f18d63da1c6e3 1
    observedGeneration: 2
    reason: Withdrawn
    status: "True"
    type: MoveRequest
  - lastTransitionTime: "2026-12-31T17:23:21Z"
    message: 3a9f4656da
    observedGeneration: 2
    reason: Used
    status: "True"
    type: AbortToken
  - lastTransitionTime: "2026-12-31T17:23:21Z"
    message: |
      {"time":"2026-12-31T17:23:21Z","kind":"Aborted","step":3,"by":"admin"}
    observedGeneration: 2
    reason: Recorded
    status: "True"
    type: History
  - lastTransitionTime: "2026-12-31T17:23:21Z"
    message: 0 6
    observedGeneration: 2
    reason: GateWasShut
    status: "True"
    type: TimeHeld
  - lastTransitionTime: "2026-12-31T17:23:43Z"
    message: e5425be8
    observedGeneration: 2
    reason: ComponentsMayHaveReturned
    status: "True"
    type: MovedBack
  - lastTransitionTime: "2026-12-31T17:23:43Z"
    message: test-2jk3ards/local-to-1-34-back
    observedGeneration: 2
    reason: LaterOperationStarted
    status: "True"
    type: Superseded
  currentStep:
    beginTime: "2026-12-31T17:23:09Z"
    duration: 12s
    endTime: "2026-12-31T17:23:21Z"
    message: 'its request is held: Paused'
    options:
      interruptible: "true"
      timeout: 1h
    target: TIKV
    version: "1.34"
  endTime: "2026-12-31T17:23:21Z"
  k8sInfo:
    controlPlane:
      name: local
      version: v1.34.3
    nodePools:
    - count: 1
      kind: worker
      name: pd-1a-v1-33@v1.33.4-eks-99d6cc0
      ready: true
      version: v1.33.4-eks-99d6cc0
    - count: 1
      kind: worker
      name: pd-1b-v1-33@v1.33.4-eks-99d6cc0
      ready: true
      version: v1.33.4-eks-99d6cc0
    - count: 1
      kind: worker
      name: pd-1c-v1-33@v1.33.4-eks-99d6cc0
      ready: true
      version: v1.33.4-eks-99d6cc0
    - count: 1
      kind: worker
      name: tidb-1a-v1-33@v1.33.4-eks-99d6cc0
      ready: true
      version: v1.33.4-eks-99d6cc0
    - count: 1
      kind: worker
      name: tidb-1c-v1-33@v1.33.4-eks-99d6cc0
      ready: true
      version: v1.33.4-eks-99d6cc0
    - count: 1
      kind: worker
      name: tikv-1a-v1-33@v1.33.4-eks-99d6cc0
      ready: true
      version: v1.33.4-eks-99d6cc0
    - count: 1
      kind: worker
      name: tikv-1b-v1-33@v1.33.4-eks-99d6cc0
      ready: true
      version: v1.33.4-eks-99d6cc0
    - count: 1
      kind: worker
      name: tikv-1c-v1-33@v1.33.4-eks-99d6cc0
      ready: true
      version: v1.33.4-eks-99d6cc0
    - count: 1
      kind: worker
      name: pd-1a-v1-34@v1.34.1-eks-113cf36
      ready: true
      version: v1.34.1-eks-113cf36
    - count: 1
      kind: worker
      name: pd-1b-v1-34@v1.34.1-eks-113cf36
      ready: true
      version: v1.34.1-eks-113cf36
    - count: 1
      kind: worker
      name: pd-1c-v1-34@v1.34.1-eks-113cf36
      ready: true
      version: v1.34.1-eks-113cf36
    - count: 1
      kind: worker
      name: tidb-1a-v1-34@v1.34.1-eks-113cf36
      ready: true
      version: v1.34.1-eks-113cf36
    - count: 1
      kind: worker
      name: tidb-1c-v1-34@v1.34.1-eks-113cf36
      ready: true
      version: v1.34.1-eks-113cf36
    - count: 1
      kind: worker
      name: tikv-1a-v1-34@v1.34.1-eks-113cf36
      ready: true
      version: v1.34.1-eks-113cf36
    - count: 1
      kind: worker
      name: tikv-1b-v1-34@v1.34.1-eks-113cf36
      ready: true
      version: v1.34.1-eks-113cf36
    - count: 1
      kind: worker
      name: tikv-1c-v1-34@v1.34.1-eks-113cf36
      ready: true
      version: v1.34.1-eks-113cf36
    targetVersion: "1.34"
  message: 'aborted by admin in step 3 of 5 (TIKV 1.34), which was last seen as: its
    request is held: Paused; its request has been withdrawn: the pod in motion finishes,
    and no other begins ; to retry: kubectl annotate kuo local-to-1-34 -n test-2jk3ards
    --overwrite kvm.ng.tidbcloud.com/retry=0529c5a4b6'
  observedGeneration: 2
  pendingSteps:
  - options:
      interruptible: "true"
      timeout: 1h
    target: TIDB
    version: "1.34"
  - options:
      timeout: 30m
      versions-to-delete: "1.33"
    target: cleanup-nodepools
    version: "1.34"
  phase: Failed
  resourcePools:
  - components:
    - componentType: TIKV
      id: tikv
      nodeVersion: unknown nodes, after a move back
      phase: Upgrading
      version: v8.5.0
    - componentType: TIDB
      id: monitor
      nodeVersion: unknown nodes, after a move back
      phase: Running
      version: v8.5.0
    - componentType: PD
      id: pd
      nodeVersion: unknown nodes, after a move back
      phase: Running
      version: v8.5.0
    - componentType: TIDB
      id: tidb
      nodeVersion: unknown nodes, after a move back
      phase: Running
      version: v8.5.0
    - componentType: PD
      id: discovery
      nodeVersion: unknown nodes, after a move back
      phase: Suspended
      version: v8.5.0
    - componentType: TIDB
      id: tidb-dashboard
      nodeVersion: unknown nodes, after a move back
      phase: Suspended
      version: v8.5.0
    id: tidb-cluster/basic
    phase: Upgrading
    version: v8.5.0
---
apiVersion: kvm.ng.tidbcloud.com/v1
kind: UpgradeOperation
metadata:
  creationTimestamp: "2026-12-31T17:23:36Z"
  generation: 2
  name: local-to-1-34-back
  namespace: test-2jk3ards
  resourceVersion: "808"
  uid: c54da56b-8dc0-465c-9fb4-f82e1ab1562d
spec:
  dataPlaneId: local
  expectedDuration: 4h20m
  paused: false
  schedule: "2026-12-31T17:22:36Z"
  steps:
  - options:
      direction: back
      timeout: 1h
    target: TIKV
    version: "1.33"
  - options:
      direction: back
      timeout: 20m
    target: PD
    version: "1.33"
  targetVersion: "1.33"
  ttl: 8760h
status:
  beginTime: "2026-12-31T17:23:38Z"
  conditions:
  - lastTransitionTime: "2026-12-31T17:23:36Z"
    message: local
    observedGeneration: 2
    reason: NamedBySpec
    status: "True"
    type: DataPlaneObserved
  - lastTransitionTime: "2026-12-31T17:23:37Z"
    message: 'the plan fits the data plane; 1 warning: (1) the data plane: other nodes
      are behind the control plane, and are yours to upgrade before they lag by more
      than 3 minor versions: admin-1a-v1-33-0 (v1.33.4-eks-99d6cc0).'
    observedGeneration: 2
    reason: PlanPlayed
    status: "True"
    type: PreflightPassed
  - lastTransitionTime: "2026-12-31T17:23:38Z"
    message: 'step 1 of 2 (TIKV 1.33): 0 of 1 TIKV components back on 1.33; waiting
      for tikv in tidb-cluster/basic; tikv in tidb-cluster/basic is Upgrading (waiting
      for TiDB Operator to hand over the duties of basic-tikv-2 and delete it; it
      still leads 1000 regions)'
    observedGeneration: 2
    reason: StepRunning
    status: "True"
    type: Progressing
  - lastTransitionTime: "2026-12-31T17:23:37Z"
    message: ""
    observedGeneration: 2
    reason: Running
    status: "False"
    type: Completed
  - lastTransitionTime: "2026-12-31T17:23:37Z"
    message: ""
    observedGeneration: 2
    reason: Running
    status: "False"
    type: Failed
  - lastTransitionTime: "2026-12-31T17:23:37Z"
    message: ""
    observedGeneration: 2
    reason: WithinTimeout
    status: "False"
    type: StepTimedOut
  - lastTransitionTime: "2026-12-31T17:23:37Z"
    message: ""
    observedGeneration: 2
    reason: WithinExpectedDuration
    status: "False"
    type: Overdue
  - lastTransitionTime: "2026-12-31T17:23:38Z"
    message: 0 1
    observedGeneration: 2
    reason: Counted
    status: "True"
    type: ComponentsMoved
  - lastTransitionTime: "2026-12-31T17:23:38Z"
    message: TIKV 265b5f65dd529196db897c65 0
    observedGeneration: 2
    reason: Sent
    status: "True"
    type: MoveRequest
  currentStep:
    beginTime: "2026-12-31T17:23:38Z"
    lastAPICallTime: "2026-12-31T17:23:40Z"
    message: 0 of 1 TIKV components back on 1.33; waiting for tikv in tidb-cluster/basic;
      tikv in tidb-cluster/basic is Upgrading (waiting for TiDB Operator to hand over
      the duties of basic-tikv-2 and delete it; it still leads 1000 regions)
    options:
      direction: back
      timeout: 1h
    target: TIKV
    version: "1.33"
  k8sInfo:
    controlPlane:
      name: local
      version: v1.34.3
    nodePools:
    - count: 1
      kind: worker
      name: pd-1a-v1-33@v1.33.4-eks-99d6cc0
      ready: true
      version: v1.33.4-eks-99d6cc0
    - count: 1
      kind: worker
      name: pd-1a-v1-34@v1.34.1-eks-113cf36
      ready: true
      version: v1.34.1-eks-113cf36
    - count: 1
      kind: worker
      name: pd-1b-v1-33@v1.33.4-eks-99d6cc0
      ready: true
      version: v1.33.4-eks-99d6cc0
    - count: 1
      kind: worker
      name: pd-1b-v1-34@v1.34.1-eks-113cf36
      ready: true
      version: v1.34.1-eks-113cf36
    - count: 1
      kind: worker
      name: pd-1c-v1-33@v1.33.4-eks-99d6cc0
      ready: true
      version: v1.33.4-eks-99d6cc0
    - count: 1
      kind: worker
      name: pd-1c-v1-34@v1.34.1-eks-113cf36
      ready: true
      version: v1.34.1-eks-113cf36
    - count: 1
      kind: worker
      name: tidb-1a-v1-33@v1.33.4-eks-99d6cc0
      ready: true
      version: v1.33.4-eks-99d6cc0
    - count: 1
      kind: worker
      name: tidb-1a-v1-34@v1.34.1-eks-113cf36
      ready: true
      version: v1.34.1-eks-113cf36
    - count: 1
      kind: worker
      name: tidb-1c-v1-33@v1.33.4-eks-99d6cc0
      ready: true
      version: v1.33.4-eks-99d6cc0
    - count: 1
      kind: worker
      name: tidb-1c-v1-34@v1.34.1-eks-113cf36
      ready: true
      version: v1.34.1-eks-113cf36
    - count: 1
      kind: worker
      name: tikv-1a-v1-33@v1.33.4-eks-99d6cc0
      ready: true
      version: v1.33.4-eks-99d6cc0
    - count: 1
      kind: worker
      name: tikv-1a-v1-34@v1.34.1-eks-113cf36
      ready: true
      version: v1.34.1-eks-113cf36
    - count: 1
      kind: worker
      name: tikv-1b-v1-33@v1.33.4-eks-99d6cc0
      ready: true
      version: v1.33.4-eks-99d6cc0
    - count: 1
      kind: worker
      name: tikv-1b-v1-34@v1.34.1-eks-113cf36
      ready: true
      version: v1.34.1-eks-113cf36
    - count: 1
      kind: worker
      name: tikv-1c-v1-33@v1.33.4-eks-99d6cc0
      ready: true
      version: v1.33.4-eks-99d6cc0
    - count: 1
      kind: worker
      name: tikv-1c-v1-34@v1.34.1-eks-113cf36
      ready: true
      version: v1.34.1-eks-113cf36
    targetVersion: "1.34"
  message: 'step 1 of 2 (TIKV 1.33): 0 of 1 TIKV components back on 1.33; waiting
    for tikv in tidb-cluster/basic; tikv in tidb-cluster/basic is Upgrading (waiting
    for TiDB Operator to hand over the duties of basic-tikv-2 and delete it; it still
    leads 1000 regions) ; to abort: kubectl annotate kuo local-to-1-34-back -n test-2jk3ards
    --overwrite kvm.ng.tidbcloud.com/abort=973457a4b8'
  observedGeneration: 2
  pendingSteps:
  - options:
      direction: back
      timeout: 20m
    target: PD
    version: "1.33"
  phase: Running
  resourcePools:
  - components:
    - componentType: TIKV
      id: tikv
      nodeVersion: v1.33.4-eks-99d6cc0
      phase: Upgrading
      version: v8.5.0
    - componentType: PD
      id: discovery
      nodeVersion: v1.33.4-eks-99d6cc0
      phase: Suspended
      version: v8.5.0
    - componentType: TIDB
      id: monitor
      nodeVersion: v1.33.4-eks-99d6cc0
      phase: Running
      version: v8.5.0
    - componentType: PD
      id: pd
      nodeVersion: v1.34.1-eks-113cf36
      phase: Running
      version: v8.5.0
    - componentType: TIDB
      id: tidb
      nodeVersion: v1.33.4-eks-99d6cc0
      phase: Running
      version: v8.5.0
    - componentType: TIDB
      id: tidb-dashboard
      nodeVersion: v1.33.4-eks-99d6cc0
      phase: Suspended
      version: v8.5.0
    id: tidb-cluster/basic
    phase: Upgrading
    version: v8.5.0
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-12-31T17:21:40Z"
  labels:
    alpha.eksctl.io/nodegroup-name: admin-1a-v1-33
    dedicated: admin
    kubernetes.io/hostname: admin-1a-v1-33-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1a
  name: admin-1a-v1-33-0
  resourceVersion: "217"
  uid: 4e77cf23-914b-4bad-871b-6dcb7abe75d3
spec: {}
status:
  allocatable:
    cpu: 3910m
    memory: 15484Mi
    pods: "58"
  capacity:
    cpu: "4"
    memory: 16Gi
    pods: "58"
  conditions:
  - lastHeartbeatTime: null
    lastTransitionTime: "2026-12-31T17:21:40Z"
    status: "True"
    type: Ready
  daemonEndpoints:
    kubeletEndpoint:
      Port: 0
  nodeInfo:
    architecture: ""
    bootID: ""
    containerRuntimeVersion: ""
    kernelVersion: ""
    kubeProxyVersion: ""
    kubeletVersion: v1.33.4-eks-99d6cc0
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
---
apiVersion: v1
kind: Node
metadata:
  annotations:
    cluster-autoscaler.kubernetes.io/scale-down-disabled: "true"
    karpenter.sh/do-not-disrupt: "true"
    kvm.ng.tidbcloud.com/shielded: cluster-autoscaler.kubernetes.io/scale-down-disabled,karpenter.sh/do-not-disrupt
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","since":"2026-12-31T17:22:15Z"}'
  creationTimestamp: "2026-12-31T17:21:38Z"
  labels:
    alpha.eksctl.io/nodegroup-name: pd-1a-v1-33
    dedicated: pd
    kubernetes.io/hostname: pd-1a-v1-33-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1a
  name: pd-1a-v1-33-0
  resourceVersion: "784"
  uid: 260ca4a6-349d-4da5-b4f0-7fcc562654f1
spec:
  taints:
  - effect: NoSchedule
    key: dedicated
    value: pd
status:
  allocatable:
    cpu: 3910m
    memory: 7292Mi
    pods: "58"
  capacity:
    cpu: "4"
    memory: 8Gi
    pods: "58"
  conditions:
  - lastHeartbeatTime: null
    lastTransitionTime: "2026-12-31T17:21:38Z"
    status: "True"
    type: Ready
  daemonEndpoints:
    kubeletEndpoint:
      Port: 0
  nodeInfo:
    architecture: ""
    bootID: ""
    containerRuntimeVersion: ""
    kernelVersion: ""
    kubeProxyVersion: ""
    kubeletVersion: v1.33.4-eks-99d6cc0
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
---
apiVersion: v1
kind: Node
metadata:
  annotations:
    cluster-autoscaler.kubernetes.io/scale-down-disabled: "true"
    karpenter.sh/do-not-disrupt: "true"
    kvm.ng.tidbcloud.com/cordoned: back
    kvm.ng.tidbcloud.com/shielded: cluster-autoscaler.kubernetes.io/scale-down-disabled,karpenter.sh/do-not-disrupt
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","since":"2026-12-31T17:22:15Z"}'
  creationTimestamp: "2026-12-31T17:22:14Z"
  labels:
    alpha.eksctl.io/nodegroup-name: pd-1a-v1-34
    dedicated: pd
    kubernetes.io/hostname: pd-1a-v1-34-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1a
  name: pd-1a-v1-34-0
  resourceVersion: "794"
  uid: 8a4da8a9-e4d5-42fd-ab5b-12dc9d25093c
spec:
  taints:
  - effect: NoSchedule
    key: dedicated
    value: pd
  unschedulable: true
status:
  allocatable:
    cpu: 3910m
    memory: 7292Mi
    pods: "58"
  capacity:
    cpu: "4"
    memory: 8Gi
    pods: "58"
  conditions:
  - lastHeartbeatTime: null
    lastTransitionTime: "2026-12-31T17:22:14Z"
    status: "True"
    type: Ready
  daemonEndpoints:
    kubeletEndpoint:
      Port: 0
  nodeInfo:
    architecture: ""
    bootID: ""
    containerRuntimeVersion: ""
    kernelVersion: ""
    kubeProxyVersion: ""
    kubeletVersion: v1.34.1-eks-113cf36
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
---
apiVersion: v1
kind: Node
metadata:
  annotations:
    cluster-autoscaler.kubernetes.io/scale-down-disabled: "true"
    karpenter.sh/do-not-disrupt: "true"
    kvm.ng.tidbcloud.com/shielded: cluster-autoscaler.kubernetes.io/scale-down-disabled,karpenter.sh/do-not-disrupt
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","since":"2026-12-31T17:22:15Z"}'
  creationTimestamp: "2026-12-31T17:21:38Z"
  labels:
    alpha.eksctl.io/nodegroup-name: pd-1b-v1-33
    dedicated: pd
    kubernetes.io/hostname: pd-1b-v1-33-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1b
  name: pd-1b-v1-33-0
  resourceVersion: "785"
  uid: 964f9909-1746-4c24-9fdb-fdc66f912994
spec:
  taints:
  - effect: NoSchedule
    key: dedicated
    value: pd
status:
  allocatable:
    cpu: 3910m
    memory: 7292Mi
    pods: "58"
  capacity:
    cpu: "4"
    memory: 8Gi
    pods: "58"
  conditions:
  - lastHeartbeatTime: null
    lastTransitionTime: "2026-12-31T17:21:38Z"
    status: "True"
    type: Ready
  daemonEndpoints:
    kubeletEndpoint:
      Port: 0
  nodeInfo:
    architecture: ""
    bootID: ""
    containerRuntimeVersion: ""
    kernelVersion: ""
    kubeProxyVersion: ""
    kubeletVersion: v1.33.4-eks-99d6cc0
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
---
apiVersion: v1
kind: Node
metadata:
  annotations:
    cluster-autoscaler.kubernetes.io/scale-down-disabled: "true"
    karpenter.sh/do-not-disrupt: "true"
    kvm.ng.tidbcloud.com/cordoned: back
    kvm.ng.tidbcloud.com/shielded: cluster-autoscaler.kubernetes.io/scale-down-disabled,karpenter.sh/do-not-disrupt
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","since":"2026-12-31T17:22:15Z"}'
  creationTimestamp: "2026-12-31T17:22:14Z"
  labels:
    alpha.eksctl.io/nodegroup-name: pd-1b-v1-34
    dedicated: pd
    kubernetes.io/hostname: pd-1b-v1-34-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1b
  name: pd-1b-v1-34-0
  resourceVersion: "796"
  uid: cb08bbd9-207c-4ae8-871e-63e560efa27c
spec:
  taints:
  - effect: NoSchedule
    key: dedicated
    value: pd
  unschedulable: true
status:
  allocatable:
    cpu: 3910m
    memory: 7292Mi
    pods: "58"
  capacity:
    cpu: "4"
    memory: 8Gi
    pods: "58"
  conditions:
  - lastHeartbeatTime: null
    lastTransitionTime: "2026-12-31T17:22:14Z"
    status: "True"
    type: Ready
  daemonEndpoints:
    kubeletEndpoint:
      Port: 0
  nodeInfo:
    architecture: ""
    bootID: ""
    containerRuntimeVersion: ""
    kernelVersion: ""
    kubeProxyVersion: ""
    kubeletVersion: v1.34.1-eks-113cf36
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
---
apiVersion: v1
kind: Node
metadata:
  annotations:
    cluster-autoscaler.kubernetes.io/scale-down-disabled: "true"
    karpenter.sh/do-not-disrupt: "true"
    kvm.ng.tidbcloud.com/shielded: cluster-autoscaler.kubernetes.io/scale-down-disabled,karpenter.sh/do-not-disrupt
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","since":"2026-12-31T17:22:15Z"}'
  creationTimestamp: "2026-12-31T17:21:39Z"
  labels:
    alpha.eksctl.io/nodegroup-name: pd-1c-v1-33
    dedicated: pd
    kubernetes.io/hostname: pd-1c-v1-33-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1c
  name: pd-1c-v1-33-0
  resourceVersion: "786"
  uid: f47b1d64-ed00-4162-98f3-27271561fb8e
spec:
  taints:
  - effect: NoSchedule
    key: dedicated
    value: pd
status:
  allocatable:
    cpu: 3910m
    memory: 7292Mi
    pods: "58"
  capacity:
    cpu: "4"
    memory: 8Gi
    pods: "58"
  conditions:
  - lastHeartbeatTime: null
    lastTransitionTime: "2026-12-31T17:21:39Z"
    status: "True"
    type: Ready
  daemonEndpoints:
    kubeletEndpoint:
      Port: 0
  nodeInfo:
    architecture: ""
    bootID: ""
    containerRuntimeVersion: ""
    kernelVersion: ""
    kubeProxyVersion: ""
    kubeletVersion: v1.33.4-eks-99d6cc0
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
---
apiVersion: v1
kind: Node
metadata:
  annotations:
    cluster-autoscaler.kubernetes.io/scale-down-disabled: "true"
    karpenter.sh/do-not-disrupt: "true"
    kvm.ng.tidbcloud.com/cordoned: back
    kvm.ng.tidbcloud.com/shielded: cluster-autoscaler.kubernetes.io/scale-down-disabled,karpenter.sh/do-not-disrupt
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","since":"2026-12-31T17:22:15Z"}'
  creationTimestamp: "2026-12-31T17:22:14Z"
  labels:
    alpha.eksctl.io/nodegroup-name: pd-1c-v1-34
    dedicated: pd
    kubernetes.io/hostname: pd-1c-v1-34-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1c
  name: pd-1c-v1-34-0
  resourceVersion: "797"
  uid: 8f11db10-a816-4a38-aa88-33b3eb0c6e28
spec:
  taints:
  - effect: NoSchedule
    key: dedicated
    value: pd
  unschedulable: true
status:
  allocatable:
    cpu: 3910m
    memory: 7292Mi
    pods: "58"
  capacity:
    cpu: "4"
    memory: 8Gi
    pods: "58"
  conditions:
  - lastHeartbeatTime: null
    lastTransitionTime: "2026-12-31T17:22:14Z"
    status: "True"
    type: Ready
  daemonEndpoints:
    kubeletEndpoint:
      Port: 0
  nodeInfo:
    architecture: ""
    bootID: ""
    containerRuntimeVersion: ""
    kernelVersion: ""
    kubeProxyVersion: ""
    kubeletVersion: v1.34.1-eks-113cf36
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
---
apiVersion: v1
kind: Node
metadata:
  annotations:
    cluster-autoscaler.kubernetes.io/scale-down-disabled: "true"
    karpenter.sh/do-not-disrupt: "true"
    kvm.ng.tidbcloud.com/shielded: cluster-autoscaler.kubernetes.io/scale-down-disabled,karpenter.sh/do-not-disrupt
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","since":"2026-12-31T17:22:15Z"}'
  creationTimestamp: "2026-12-31T17:21:40Z"
  labels:
    alpha.eksctl.io/nodegroup-name: tidb-1a-v1-33
    dedicated: tidb
    kubernetes.io/hostname: tidb-1a-v1-33-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1a
  name: tidb-1a-v1-33-0
  resourceVersion: "787"
  uid: 24086930-8d2f-45a6-860d-ed81d99427cc
spec:
  taints:
  - effect: NoSchedule
    key: dedicated
    value: tidb
status:
  allocatable:
    cpu: 7910m
    memory: 15484Mi
    pods: "58"
  capacity:
    cpu: "8"
    memory: 16Gi
    pods: "58"
  conditions:
  - lastHeartbeatTime: null
    lastTransitionTime: "2026-12-31T17:21:40Z"
    status: "True"
    type: Ready
  daemonEndpoints:
    kubeletEndpoint:
      Port: 0
  nodeInfo:
    architecture: ""
    bootID: ""
    containerRuntimeVersion: ""
    kernelVersion: ""
    kubeProxyVersion: ""
    kubeletVersion: v1.33.4-eks-99d6cc0
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
---
apiVersion: v1
kind: Node
metadata:
  annotations:
    cluster-autoscaler.kubernetes.io/scale-down-disabled: "true"
    karpenter.sh/do-not-disrupt: "true"
    kvm.ng.tidbcloud.com/cordoned: back
    kvm.ng.tidbcloud.com/shielded: cluster-autoscaler.kubernetes.io/scale-down-disabled,karpenter.sh/do-not-disrupt
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","since":"2026-12-31T17:22:15Z"}'
  creationTimestamp: "2026-12-31T17:22:15Z"
  labels:
    alpha.eksctl.io/nodegroup-name: tidb-1a-v1-34
    dedicated: tidb
    kubernetes.io/hostname: tidb-1a-v1-34-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1a
  name: tidb-1a-v1-34-0
  resourceVersion: "798"
  uid: 2fddbcc0-0731-4c52-897b-f287d4030b67
spec:
  taints:
  - effect: NoSchedule
    key: dedicated
    value: tidb
  unschedulable: true
status:
  allocatable:
    cpu: 7910m
    memory: 15484Mi
    pods: "58"
  capacity:
    cpu: "8"
    memory: 16Gi
    pods: "58"
  conditions:
  - lastHeartbeatTime: null
    lastTransitionTime: "2026-12-31T17:22:15Z"
    status: "True"
    type: Ready
  daemonEndpoints:
    kubeletEndpoint:
      Port: 0
  nodeInfo:
    architecture: ""
    bootID: ""
    containerRuntimeVersion: ""
    kernelVersion: ""
    kubeProxyVersion: ""
    kubeletVersion: v1.34.1-eks-113cf36
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
---
apiVersion: v1
kind: Node
metadata:
  annotations:
    cluster-autoscaler.kubernetes.io/scale-down-disabled: "true"
    karpenter.sh/do-not-disrupt: "true"
    kvm.ng.tidbcloud.com/shielded: cluster-autoscaler.kubernetes.io/scale-down-disabled,karpenter.sh/do-not-disrupt
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","since":"2026-12-31T17:22:15Z"}'
  creationTimestamp: "2026-12-31T17:21:40Z"
  labels:
    alpha.eksctl.io/nodegroup-name: tidb-1c-v1-33
    dedicated: tidb
    kubernetes.io/hostname: tidb-1c-v1-33-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1c
  name: tidb-1c-v1-33-0
  resourceVersion: "788"
  uid: e3c108ad-7b9e-4ba0-a0fc-74d80e2bccaa
spec:
  taints:
  - effect: NoSchedule
    key: dedicated
    value: tidb
status:
  allocatable:
    cpu: 7910m
    memory: 15484Mi
    pods: "58"
  capacity:
    cpu: "8"
    memory: 16Gi
    pods: "58"
  conditions:
  - lastHeartbeatTime: null
    lastTransitionTime: "2026-12-31T17:21:40Z"
    status: "True"
    type: Ready
  daemonEndpoints:
    kubeletEndpoint:
      Port: 0
  nodeInfo:
    architecture: ""
    bootID: ""
    containerRuntimeVersion: ""
    kernelVersion: ""
    kubeProxyVersion: ""
    kubeletVersion: v1.33.4-eks-99d6cc0
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
---
apiVersion: v1
kind: Node
metadata:
  annotations:
    cluster-autoscaler.kubernetes.io/scale-down-disabled: "true"
    karpenter.sh/do-not-disrupt: "true"
    kvm.ng.tidbcloud.com/cordoned: back
    kvm.ng.tidbcloud.com/shielded: cluster-autoscaler.kubernetes.io/scale-down-disabled,karpenter.sh/do-not-disrupt
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","since":"2026-12-31T17:22:15Z"}'
  creationTimestamp: "2026-12-31T17:22:15Z"
  labels:
    alpha.eksctl.io/nodegroup-name: tidb-1c-v1-34
    dedicated: tidb
    kubernetes.io/hostname: tidb-1c-v1-34-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1c
  name: tidb-1c-v1-34-0
  resourceVersion: "799"
  uid: e1f6e9a6-89aa-4ca7-8d4d-a14733d6db8b
spec:
  taints:
  - effect: NoSchedule
    key: dedicated
    value: tidb
  unschedulable: true
status:
  allocatable:
    cpu: 7910m
    memory: 15484Mi
    pods: "58"
  capacity:
    cpu: "8"
    memory: 16Gi
    pods: "58"
  conditions:
  - lastHeartbeatTime: null
    lastTransitionTime: "2026-12-31T17:22:15Z"
    status: "True"
    type: Ready
  daemonEndpoints:
    kubeletEndpoint:
      Port: 0
  nodeInfo:
    architecture: ""
    bootID: ""
    containerRuntimeVersion: ""
    kernelVersion: ""
    kubeProxyVersion: ""
    kubeletVersion: v1.34.1-eks-113cf36
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
---
apiVersion: v1
kind: Node
metadata:
  annotations:
    cluster-autoscaler.kubernetes.io/scale-down-disabled: "true"
    karpenter.sh/do-not-disrupt: "true"
    kvm.ng.tidbcloud.com/shielded: cluster-autoscaler.kubernetes.io/scale-down-disabled,karpenter.sh/do-not-disrupt
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","since":"2026-12-31T17:22:15Z"}'
  creationTimestamp: "2026-12-31T17:21:39Z"
  labels:
    alpha.eksctl.io/nodegroup-name: tikv-1a-v1-33
    dedicated: tikv
    kubernetes.io/hostname: tikv-1a-v1-33-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1a
  name: tikv-1a-v1-33-0
  resourceVersion: "789"
  uid: 63c5c67b-16f6-4a5f-93d9-67b9be21946d
spec:
  taints:
  - effect: NoSchedule
    key: dedicated
    value: tikv
status:
  allocatable:
    cpu: 7910m
    memory: 64636Mi
    pods: "58"
  capacity:
    cpu: "8"
    memory: 64Gi
    pods: "58"
  conditions:
  - lastHeartbeatTime: null
    lastTransitionTime: "2026-12-31T17:21:39Z"
    status: "True"
    type: Ready
  daemonEndpoints:
    kubeletEndpoint:
      Port: 0
  nodeInfo:
    architecture: ""
    bootID: ""
    containerRuntimeVersion: ""
    kernelVersion: ""
    kubeProxyVersion: ""
    kubeletVersion: v1.33.4-eks-99d6cc0
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
---
apiVersion: v1
kind: Node
metadata:
  annotations:
    cluster-autoscaler.kubernetes.io/scale-down-disabled: "true"
    karpenter.sh/do-not-disrupt: "true"
    kvm.ng.tidbcloud.com/cordoned: back
    kvm.ng.tidbcloud.com/shielded: cluster-autoscaler.kubernetes.io/scale-down-disabled,karpenter.sh/do-not-disrupt
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","since":"2026-12-31T17:22:15Z"}'
  creationTimestamp: "2026-12-31T17:22:15Z"
  labels:
    alpha.eksctl.io/nodegroup-name: tikv-1a-v1-34
    dedicated: tikv
    kubernetes.io/hostname: tikv-1a-v1-34-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1a
  name: tikv-1a-v1-34-0
  resourceVersion: "800"
  uid: dd759f2c-f4df-4817-a284-7a593948ea61
spec:
  taints:
  - effect: NoSchedule
    key: dedicated
    value: tikv
  unschedulable: true
status:
  allocatable:
    cpu: 7910m
    memory: 64636Mi
    pods: "58"
  capacity:
    cpu: "8"
    memory: 64Gi
    pods: "58"
  conditions:
  - lastHeartbeatTime: null
    lastTransitionTime: "2026-12-31T17:22:15Z"
    status: "True"
    type: Ready
  daemonEndpoints:
    kubeletEndpoint:
      Port: 0
  nodeInfo:
    architecture: ""
    bootID: ""
    containerRuntimeVersion: ""
    kernelVersion: ""
    kubeProxyVersion: ""
    kubeletVersion: v1.34.1-eks-113cf36
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
---
apiVersion: v1
kind: Node
metadata:
  annotations:
    cluster-autoscaler.kubernetes.io/scale-down-disabled: "true"
    karpenter.sh/do-not-disrupt: "true"
    kvm.ng.tidbcloud.com/shielded: cluster-autoscaler.kubernetes.io/scale-down-disabled,karpenter.sh/do-not-disrupt
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","since":"2026-12-31T17:22:15Z"}'
  creationTimestamp: "2026-12-31T17:21:39Z"
  labels:
    alpha.eksctl.io/nodegroup-name: tikv-1b-v1-33
    dedicated: tikv
    kubernetes.io/hostname: tikv-1b-v1-33-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1b
  name: tikv-1b-v1-33-0
  resourceVersion: "790"
  uid: f1bef1a1-aef7-4755-ad48-930776145347
spec:
  taints:
  - effect: NoSchedule
    key: dedicated
    value: tikv
status:
  allocatable:
    cpu: 7910m
    memory: 64636Mi
    pods: "58"
  capacity:
    cpu: "8"
    memory: 64Gi
    pods: "58"
  conditions:
  - lastHeartbeatTime: null
    lastTransitionTime: "2026-12-31T17:21:39Z"
    status: "True"
    type: Ready
  daemonEndpoints:
    kubeletEndpoint:
      Port: 0
  nodeInfo:
    architecture: ""
    bootID: ""
    containerRuntimeVersion: ""
    kernelVersion: ""
    kubeProxyVersion: ""
    kubeletVersion: v1.33.4-eks-99d6cc0
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
---
apiVersion: v1
kind: Node
metadata:
  annotations:
    cluster-autoscaler.kubernetes.io/scale-down-disabled: "true"
    karpenter.sh/do-not-disrupt: "true"
    kvm.ng.tidbcloud.com/cordoned: back
    kvm.ng.tidbcloud.com/shielded: cluster-autoscaler.kubernetes.io/scale-down-disabled,karpenter.sh/do-not-disrupt
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","since":"2026-12-31T17:22:15Z"}'
  creationTimestamp: "2026-12-31T17:22:15Z"
  labels:
    alpha.eksctl.io/nodegroup-name: tikv-1b-v1-34
    dedicated: tikv
    kubernetes.io/hostname: tikv-1b-v1-34-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1b
  name: tikv-1b-v1-34-0
  resourceVersion: "801"
  uid: c0f282c5-f915-4bff-9e87-2e4d8cb5e1bb
spec:
  taints:
  - effect: NoSchedule
    key: dedicated
    value: tikv
  unschedulable: true
status:
  allocatable:
    cpu: 7910m
    memory: 64636Mi
    pods: "58"
  capacity:
    cpu: "8"
    memory: 64Gi
    pods: "58"
  conditions:
  - lastHeartbeatTime: null
    lastTransitionTime: "2026-12-31T17:22:15Z"
    status: "True"
    type: Ready
  daemonEndpoints:
    kubeletEndpoint:
      Port: 0
  nodeInfo:
    architecture: ""
    bootID: ""
    containerRuntimeVersion: ""
    kernelVersion: ""
    kubeProxyVersion: ""
    kubeletVersion: v1.34.1-eks-113cf36
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
---
apiVersion: v1
kind: Node
metadata:
  annotations:
    cluster-autoscaler.kubernetes.io/scale-down-disabled: "true"
    karpenter.sh/do-not-disrupt: "true"
    kvm.ng.tidbcloud.com/shielded: cluster-autoscaler.kubernetes.io/scale-down-disabled,karpenter.sh/do-not-disrupt
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","since":"2026-12-31T17:22:15Z"}'
  creationTimestamp: "2026-12-31T17:21:39Z"
  labels:
    alpha.eksctl.io/nodegroup-name: tikv-1c-v1-33
    dedicated: tikv
    kubernetes.io/hostname: tikv-1c-v1-33-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1c
  name: tikv-1c-v1-33-0
  resourceVersion: "792"
  uid: 78d6d54b-07dd-4cb7-816a-55a2c497bf17
spec:
  taints:
  - effect: NoSchedule
    key: dedicated
    value: tikv
status:
  allocatable:
    cpu: 7910m
    memory: 64636Mi
    pods: "58"
  capacity:
    cpu: "8"
    memory: 64Gi
    pods: "58"
  conditions:
  - lastHeartbeatTime: null
    lastTransitionTime: "2026-12-31T17:21:39Z"
    status: "True"
    type: Ready
  daemonEndpoints:
    kubeletEndpoint:
      Port: 0
  nodeInfo:
    architecture: ""
    bootID: ""
    containerRuntimeVersion: ""
    kernelVersion: ""
    kubeProxyVersion: ""
    kubeletVersion: v1.33.4-eks-99d6cc0
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
---
apiVersion: v1
kind: Node
metadata:
  annotations:
    cluster-autoscaler.kubernetes.io/scale-down-disabled: "true"
    karpenter.sh/do-not-disrupt: "true"
    kvm.ng.tidbcloud.com/cordoned: back
    kvm.ng.tidbcloud.com/shielded: cluster-autoscaler.kubernetes.io/scale-down-disabled,karpenter.sh/do-not-disrupt
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","since":"2026-12-31T17:22:15Z"}'
  creationTimestamp: "2026-12-31T17:22:15Z"
  labels:
    alpha.eksctl.io/nodegroup-name: tikv-1c-v1-34
    dedicated: tikv
    kubernetes.io/hostname: tikv-1c-v1-34-0
    kubernetes.io/os: linux
    kvm.ng.tidbcloud.com/node-id: c1a865cf24e9a6af
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1c
  name: tikv-1c-v1-34-0
  resourceVersion: "803"
  uid: 8f1ec79e-def9-497f-9a58-1546ea05d1a0
spec:
  taints:
  - effect: NoSchedule
    key: dedicated
    value: tikv
  unschedulable: true
status:
  allocatable:
    cpu: 7910m
    memory: 64636Mi
    pods: "58"
  capacity:
    cpu: "8"
    memory: 64Gi
    pods: "58"
  conditions:
  - lastHeartbeatTime: null
    lastTransitionTime: "2026-12-31T17:22:15Z"
    status: "True"
    type: Ready
  daemonEndpoints:
    kubeletEndpoint:
      Port: 0
  nodeInfo:
    architecture: ""
    bootID: ""
    containerRuntimeVersion: ""
    kernelVersion: ""
    kubeProxyVersion: ""
    kubeletVersion: v1.34.1-eks-113cf36
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
---
apiVersion: pingcap.com/v1alpha1
kind: TidbCluster
metadata:
  annotations:
    kvm.ng.tidbcloud.com/marks: "true"
    kvm.ng.tidbcloud.com/move-tikv: "1.33"
    kvm.ng.tidbcloud.com/moving: '{"group":"tikv","pod":"basic-tikv-2","uid":"033ee1f3-6271-4f96-9c9d-5cca49cc0294","behind":1,"since":"2026-12-31T17:23:40.324069772Z","leaders":1000,"asked":"2026-12-31T17:23:44.125000408Z"}'
    kvm.ng.tidbcloud.com/request-tikv: '{"id":"265b5f65dd529196db897c65","back":true}'
  creationTimestamp: "2026-12-31T17:21:40Z"
  generation: 22
  name: basic
  namespace: tidb-cluster
  resourceVersion: "811"
  uid: ea6ec259-ce5b-4b1b-8e57-d78119c889e5
spec:
  pd:
    affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
        - labelSelector:
            matchExpressions:
            - key: app.kubernetes.io/component
              operator: In
              values:
              - pd
          topologyKey: kubernetes.io/hostname
    baseImage: never-pulled
    nodeSelector:
      dedicated: pd
    replicas: 3
    requests:
      cpu: "3"
      memory: 6Gi
      storage: 1Gi
    tolerations:
    - effect: NoSchedule
      key: dedicated
      operator: Equal
      value: pd
  tidb:
    affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
        - labelSelector:
            matchExpressions:
            - key: app.kubernetes.io/component
              operator: In
              values:
              - tidb
          topologyKey: kubernetes.io/hostname
    baseImage: never-pulled
    nodeSelector:
      dedicated: tidb
    replicas: 2
    requests:
      cpu: "7"
      memory: 12Gi
    tolerations:
    - effect: NoSchedule
      key: dedicated
      operator: Equal
      value: tidb
  tikv:
    affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
        - labelSelector:
            matchExpressions:
            - key: app.kubernetes.io/component
              operator: In
              values:
              - tikv
          topologyKey: kubernetes.io/hostname
    baseImage: never-pulled
    nodeSelector:
      dedicated: tikv
    replicas: 3
    requests:
      cpu: "7"
      memory: 56Gi
      storage: 1Gi
    tolerations:
    - effect: NoSchedule
      key: dedicated
      operator: Equal
      value: tikv
  topologySpreadConstraints:
  - topologyKey: topology.kubernetes.io/zone
  version: v8.5.0
status:
  conditions:
  - status: "True"
    type: Ready
  pd:
    leader:
      clientURL: http://basic-pd-0.basic-pd-peer.tidb-cluster.svc:2379
      health: true
      id: "2"
      name: basic-pd-0
    members:
      basic-pd-0:
        clientURL: http://basic-pd-0.basic-pd-peer.tidb-cluster.svc:2379
        health: true
        id: "2"
        name: basic-pd-0
      basic-pd-1:
        clientURL: http://basic-pd-1.basic-pd-peer.tidb-cluster.svc:2379
        health: true
        id: "6"
        name: basic-pd-1
      basic-pd-2:
        clientURL: http://basic-pd-2.basic-pd-peer.tidb-cluster.svc:2379
        health: true
        id: "7"
        name: basic-pd-2
    peerMembers: {}
    phase: Normal
    synced: true
  tidb:
    members:
      basic-tidb-0:
        health: true
        name: basic-tidb-0
      basic-tidb-1:
        health: true
        name: basic-tidb-1
    phase: Normal
  tikv:
    evictLeader:
      basic-tikv-2:
        value: delete-pod
    peerStores: {}
    phase: Normal
    stores:
      "8":
        id: "8"
        ip: basic-tikv-0.basic-tikv-peer.tidb-cluster.svc
        leaderCount: 1000
        podName: basic-tikv-0
        state: Up
      "9":
        id: "9"
        ip: basic-tikv-1.basic-tikv-peer.tidb-cluster.svc
        leaderCount: 1000
        podName: basic-tikv-1
        state: Up
      "10":
        id: "10"
        ip: basic-tikv-2.basic-tikv-peer.tidb-cluster.svc
        leaderCount: 1000
        podName: basic-tikv-2
        state: Up
    synced: true
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  creationTimestamp: "2026-12-31T17:21:42Z"
  generation: 1
  name: basic-monitor
  namespace: tidb-cluster
  resourceVersion: "399"
  uid: d862ea84-2c0b-478e-8726-c9accd1892ca
spec:
  persistentVolumeClaimRetentionPolicy:
    whenDeleted: Retain
    whenScaled: Retain
  podManagementPolicy: Parallel
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app.kubernetes.io/component: monitor
      app.kubernetes.io/instance: basic
      app.kubernetes.io/managed-by: tidb-operator
      app.kubernetes.io/name: tidb-cluster
  serviceName: ""
  template:
    metadata:
      labels:
        app.kubernetes.io/component: monitor
        app.kubernetes.io/instance: basic
        app.kubernetes.io/managed-by: tidb-operator
        app.kubernetes.io/name: tidb-cluster
    spec:
      containers:
      - image: never-pulled
        imagePullPolicy: Always
        name: monitor
        resources:
          requests:
            cpu: 500m
            memory: 2Gi
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      nodeSelector:
        dedicated: tidb
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      tolerations:
      - key: dedicated
        value: tidb
  updateStrategy:
    rollingUpdate:
      partition: 0
    type: RollingUpdate
  volumeClaimTemplates:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata:
      name: tidbmonitor
    spec:
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: 1Gi
      volumeMode: Filesystem
    status:
      phase: Pending
status:
  availableReplicas: 1
  collisionCount: 0
  currentReplicas: 1
  currentRevision: basic-monitor-796d8fcbf9
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  updateRevision: basic-monitor-796d8fcbf9
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  creationTimestamp: "2026-12-31T17:21:43Z"
  generation: 1
  name: basic-pd
  namespace: tidb-cluster
  resourceVersion: "706"
  uid: 160448a1-cf03-47a9-814f-3f4ac8e9321f
spec:
  persistentVolumeClaimRetentionPolicy:
    whenDeleted: Retain
    whenScaled: Retain
  podManagementPolicy: Parallel
  replicas: 3
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app.kubernetes.io/component: pd
      app.kubernetes.io/instance: basic
      app.kubernetes.io/managed-by: tidb-operator
      app.kubernetes.io/name: tidb-cluster
  serviceName: ""
  template:
    metadata:
      labels:
        app.kubernetes.io/component: pd
        app.kubernetes.io/instance: basic
        app.kubernetes.io/managed-by: tidb-operator
        app.kubernetes.io/name: tidb-cluster
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchExpressions:
              - key: app.kubernetes.io/component
                operator: In
                values:
                - pd
            topologyKey: kubernetes.io/hostname
      containers:
      - image: never-pulled
        imagePullPolicy: Always
        name: pd
        resources:
          requests:
            cpu: "3"
            memory: 6Gi
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      nodeSelector:
        dedicated: pd
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      tolerations:
      - effect: NoSchedule
        key: dedicated
        operator: Equal
        value: pd
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            app.kubernetes.io/component: pd
            app.kubernetes.io/instance: basic
            app.kubernetes.io/managed-by: tidb-operator
            app.kubernetes.io/name: tidb-cluster
        maxSkew: 1
        topologyKey: topology.kubernetes.io/zone
        whenUnsatisfiable: DoNotSchedule
  updateStrategy:
    rollingUpdate:
      partition: 0
    type: RollingUpdate
  volumeClaimTemplates:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata:
      name: pd
    spec:
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: 1Gi
      volumeMode: Filesystem
    status:
      phase: Pending
status:
  availableReplicas: 3
  collisionCount: 0
  currentReplicas: 3
  currentRevision: basic-pd-f7f54cb76
  observedGeneration: 1
  readyReplicas: 3
  replicas: 3
  updateRevision: basic-pd-f7f54cb76
  updatedReplicas: 3
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  creationTimestamp: "2026-12-31T17:21:44Z"
  generation: 1
  name: basic-tidb
  namespace: tidb-cluster
  resourceVersion: "428"
  uid: df05c8f2-5b44-48bf-b03b-da09f8e5e88a
spec:
  persistentVolumeClaimRetentionPolicy:
    whenDeleted: Retain
    whenScaled: Retain
  podManagementPolicy: Parallel
  replicas: 2
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app.kubernetes.io/component: tidb
      app.kubernetes.io/instance: basic
      app.kubernetes.io/managed-by: tidb-operator
      app.kubernetes.io/name: tidb-cluster
  serviceName: ""
  template:
    metadata:
      labels:
        app.kubernetes.io/component: tidb
        app.kubernetes.io/instance: basic
        app.kubernetes.io/managed-by: tidb-operator
        app.kubernetes.io/name: tidb-cluster
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchExpressions:
              - key: app.kubernetes.io/component
                operator: In
                values:
                - tidb
            topologyKey: kubernetes.io/hostname
      containers:
      - image: never-pulled
        imagePullPolicy: Always
        name: tidb
        resources:
          requests:
            cpu: "7"
            memory: 12Gi
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      nodeSelector:
        dedicated: tidb
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      tolerations:
      - effect: NoSchedule
        key: dedicated
        operator: Equal
        value: tidb
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            app.kubernetes.io/component: tidb
            app.kubernetes.io/instance: basic
            app.kubernetes.io/managed-by: tidb-operator
            app.kubernetes.io/name: tidb-cluster
        maxSkew: 1
        topologyKey: topology.kubernetes.io/zone
        whenUnsatisfiable: DoNotSchedule
  updateStrategy:
    rollingUpdate:
      partition: 0
    type: RollingUpdate
status:
  availableReplicas: 2
  collisionCount: 0
  currentReplicas: 2
  currentRevision: basic-tidb-78cfcf8495
  observedGeneration: 1
  readyReplicas: 2
  replicas: 2
  updateRevision: basic-tidb-78cfcf8495
  updatedReplicas: 2
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  creationTimestamp: "2026-12-31T17:21:42Z"
  generation: 1
  name: basic-tidb-dashboard
  namespace: tidb-cluster
  resourceVersion: "415"
  uid: c3effe61-e970-4162-9b84-09b088c77514
spec:
  persistentVolumeClaimRetentionPolicy:
    whenDeleted: Retain
    whenScaled: Retain
  podManagementPolicy: Parallel
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app.kubernetes.io/component: tidb-dashboard
      app.kubernetes.io/instance: basic
      app.kubernetes.io/managed-by: tidb-operator
      app.kubernetes.io/name: tidb-dashboard
  serviceName: ""
  template:
    metadata:
      labels:
        app.kubernetes.io/component: tidb-dashboard
        app.kubernetes.io/instance: basic
        app.kubernetes.io/managed-by: tidb-operator
        app.kubernetes.io/name: tidb-dashboard
    spec:
      containers:
      - image: never-pulled
        imagePullPolicy: Always
        name: tidb-dashboard
        resources:
          requests:
            cpu: 250m
            memory: 1Gi
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
  updateStrategy:
    rollingUpdate:
      partition: 0
    type: RollingUpdate
  volumeClaimTemplates:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata:
      name: tidb-dashboard
    spec:
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: 1Gi
      volumeMode: Filesystem
    status:
      phase: Pending
status:
  availableReplicas: 1
  collisionCount: 0
  currentReplicas: 1
  currentRevision: basic-tidb-dashboard-6d9858cf59
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  updateRevision: basic-tidb-dashboard-6d9858cf59
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  creationTimestamp: "2026-12-31T17:21:43Z"
  generation: 1
  name: basic-tikv
  namespace: tidb-cluster
  resourceVersion: "761"
  uid: 67fcdce4-4643-44c2-a3bc-bef31224bd3f
spec:
  persistentVolumeClaimRetentionPolicy:
    whenDeleted: Retain
    whenScaled: Retain
  podManagementPolicy: Parallel
  replicas: 3
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app.kubernetes.io/component: tikv
      app.kubernetes.io/instance: basic
      app.kubernetes.io/managed-by: tidb-operator
      app.kubernetes.io/name: tidb-cluster
  serviceName: ""
  template:
    metadata:
      labels:
        app.kubernetes.io/component: tikv
        app.kubernetes.io/instance: basic
        app.kubernetes.io/managed-by: tidb-operator
        app.kubernetes.io/name: tidb-cluster
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchExpressions:
              - key: app.kubernetes.io/component
                operator: In
                values:
                - tikv
            topologyKey: kubernetes.io/hostname
      containers:
      - image: never-pulled
        imagePullPolicy: Always
        name: tikv
        resources:
          requests:
            cpu: "7"
            memory: 56Gi
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      nodeSelector:
        dedicated: tikv
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      tolerations:
      - effect: NoSchedule
        key: dedicated
        operator: Equal
        value: tikv
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            app.kubernetes.io/component: tikv
            app.kubernetes.io/instance: basic
            app.kubernetes.io/managed-by: tidb-operator
            app.kubernetes.io/name: tidb-cluster
        maxSkew: 1
        topologyKey: topology.kubernetes.io/zone
        whenUnsatisfiable: DoNotSchedule
  updateStrategy:
    rollingUpdate:
      partition: 0
    type: RollingUpdate
  volumeClaimTemplates:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata:
      name: tikv
    spec:
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: 1Gi
      volumeMode: Filesystem
    status:
      phase: Pending
status:
  availableReplicas: 3
  collisionCount: 0
  currentReplicas: 3
  currentRevision: basic-tikv-68f754bf8f
  observedGeneration: 1
  readyReplicas: 3
  replicas: 3
  updateRevision: basic-tikv-68f754bf8f
  updatedReplicas: 3
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-12-31T17:21:41Z"
  generation: 1
  name: haproxy
  namespace: default
  resourceVersion: "387"
  uid: c765b341-9bc9-4c70-8066-9a963553c08d
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: haproxy
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      labels:
        app: haproxy
    spec:
      containers:
      - image: never-pulled
        imagePullPolicy: Always
        name: haproxy
        resources:
          requests:
            cpu: 100m
            memory: 70Mi
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      nodeSelector:
        dedicated: tidb
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      tolerations:
      - key: dedicated
        value: tidb
status:
  availableReplicas: 1
  conditions:
  - lastTransitionTime: "2026-12-31T17:21:48Z"
    lastUpdateTime: "2026-12-31T17:21:48Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-12-31T17:21:41Z"
    lastUpdateTime: "2026-12-31T17:21:48Z"
    message: ReplicaSet "haproxy-5d9d867c5d" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: "True"
    type: Progressing
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-12-31T17:21:41Z"
  generation: 1
  name: basic-discovery
  namespace: tidb-cluster
  resourceVersion: "388"
  uid: 829138c4-6132-47c3-995d-7f16c6bbe627
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app.kubernetes.io/component: discovery
      app.kubernetes.io/instance: basic
      app.kubernetes.io/managed-by: tidb-operator
      app.kubernetes.io/name: tidb-cluster
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      labels:
        app.kubernetes.io/component: discovery
        app.kubernetes.io/instance: basic
        app.kubernetes.io/managed-by: tidb-operator
        app.kubernetes.io/name: tidb-cluster
    spec:
      containers:
      - image: never-pulled
        imagePullPolicy: Always
        name: discovery
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            app.kubernetes.io/component: discovery
            app.kubernetes.io/instance: basic
            app.kubernetes.io/managed-by: tidb-operator
            app.kubernetes.io/name: tidb-cluster
        maxSkew: 1
        topologyKey: topology.kubernetes.io/zone
        whenUnsatisfiable: DoNotSchedule
status:
  availableReplicas: 1
  conditions:
  - lastTransitionTime: "2026-12-31T17:21:48Z"
    lastUpdateTime: "2026-12-31T17:21:48Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-12-31T17:21:41Z"
    lastUpdateTime: "2026-12-31T17:21:48Z"
    message: ReplicaSet "basic-discovery-64c75bcc7c" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: "True"
    type: Progressing
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    deployment.kubernetes.io/desired-replicas: "1"
    deployment.kubernetes.io/max-replicas: "2"
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-12-31T17:21:41Z"
  generation: 1
  labels:
    app: haproxy
    pod-template-hash: 5d9d867c5d
  name: haproxy-5d9d867c5d
  namespace: default
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: haproxy
    uid: c765b341-9bc9-4c70-8066-9a963553c08d
  resourceVersion: "377"
  uid: 1e0e3e75-e86d-4be2-bb1d-8561ad3d7dfd
spec:
  replicas: 1
  selector:
    matchLabels:
      app: haproxy
      pod-template-hash: 5d9d867c5d
  template:
    metadata:
      labels:
        app: haproxy
        pod-template-hash: 5d9d867c5d
    spec:
      containers:
      - image: never-pulled
        imagePullPolicy: Always
        name: haproxy
        resources:
          requests:
            cpu: 100m
            memory: 70Mi
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      nodeSelector:
        dedicated: tidb
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      tolerations:
      - key: dedicated
        value: tidb
status:
  availableReplicas: 1
  fullyLabeledReplicas: 1
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    deployment.kubernetes.io/desired-replicas: "1"
    deployment.kubernetes.io/max-replicas: "2"
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-12-31T17:21:41Z"
  generation: 1
  labels:
    app.kubernetes.io/component: discovery
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
    pod-template-hash: 64c75bcc7c
  name: basic-discovery-64c75bcc7c
  namespace: tidb-cluster
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: basic-discovery
    uid: 829138c4-6132-47c3-995d-7f16c6bbe627
  resourceVersion: "383"
  uid: ce8e3a03-36f5-4c60-ae40-c6807a790132
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: discovery
      app.kubernetes.io/instance: basic
      app.kubernetes.io/managed-by: tidb-operator
      app.kubernetes.io/name: tidb-cluster
      pod-template-hash: 64c75bcc7c
  template:
    metadata:
      labels:
        app.kubernetes.io/component: discovery
        app.kubernetes.io/instance: basic
        app.kubernetes.io/managed-by: tidb-operator
        app.kubernetes.io/name: tidb-cluster
        pod-template-hash: 64c75bcc7c
    spec:
      containers:
      - image: never-pulled
        imagePullPolicy: Always
        name: discovery
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            app.kubernetes.io/component: discovery
            app.kubernetes.io/instance: basic
            app.kubernetes.io/managed-by: tidb-operator
            app.kubernetes.io/name: tidb-cluster
        maxSkew: 1
        topologyKey: topology.kubernetes.io/zone
        whenUnsatisfiable: DoNotSchedule
status:
  availableReplicas: 1
  fullyLabeledReplicas: 1
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:21:41Z"
  generateName: haproxy-5d9d867c5d-
  generation: 1
  labels:
    app: haproxy
    pod-template-hash: 5d9d867c5d
  name: haproxy-5d9d867c5d-6cpdx
  namespace: default
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: haproxy-5d9d867c5d
    uid: 1e0e3e75-e86d-4be2-bb1d-8561ad3d7dfd
  resourceVersion: "371"
  uid: cc80d18c-ba36-4e67-a933-92bd5c6333a8
spec:
  containers:
  - image: never-pulled
    imagePullPolicy: Always
    name: haproxy
    resources:
      requests:
        cpu: 100m
        memory: 70Mi
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-p9xsp
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: tidb-1a-v1-33-0
  nodeSelector:
    dedicated: tidb
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
  - key: dedicated
    value: tidb
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-p9xsp
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:21:41Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:21:47Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
    karpenter.sh/do-not-disrupt: "true"
    kvm.ng.tidbcloud.com/for: tidb-cluster/basic-tikv-2
    kvm.ng.tidbcloud.com/nodes-hash: 07f0024a481e233b
    kvm.ng.tidbcloud.com/spec-hash: fb2f75f96ef77b03
  creationTimestamp: "2026-12-31T17:23:46Z"
  generation: 1
  labels:
    kvm.ng.tidbcloud.com/placeholder: move
  name: kuo-placeholder-5d5b78e0ddae406a
  namespace: kuo-system
  resourceVersion: "810"
  uid: 6d645df2-c89a-4d53-bf28-d367f9d667fb
spec:
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - key: topology.kubernetes.io/zone
            operator: Exists
          - key: topology.kubernetes.io/zone
            operator: NotIn
            values:
            - eu-west-1a
            - eu-west-1b
          - key: kvm.ng.tidbcloud.com/node-id
            operator: NotIn
            values:
            - 7aad9b6a9c86d51c
            - 41406ea316534541
            - 92a120751a776095
            - 4eada80a767bf829
            - d112c0888c8fa65a
            - 7f3421e4eeaaa8a2
            - 4853c726f1d8a513
            - e3b8978c15398ada
            - 9d6f823fcb4f9430
            - c1a865cf24e9a6af
          - key: topology.kubernetes.io/zone
            operator: In
            values:
            - eu-west-1c
    podAffinity: {}
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchExpressions:
          - key: app.kubernetes.io/component
            operator: In
            values:
            - tikv
          - key: statefulset.kubernetes.io/pod-name
            operator: NotIn
            values:
            - basic-tikv-2
        namespaces:
        - tidb-cluster
        topologyKey: kubernetes.io/hostname
  automountServiceAccountToken: false
  containers:
  - image: registry.k8s.io/pause:3.10
    imagePullPolicy: IfNotPresent
    name: placeholder
    resources:
      limits:
        cpu: "7"
        memory: 56Gi
      requests:
        cpu: "7"
        memory: 56Gi
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
      readOnlyRootFilesystem: true
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
  dnsPolicy: ClusterFirst
  enableServiceLinks: false
  nodeName: tikv-1c-v1-33-0
  nodeSelector:
    dedicated: tikv
  preemptionPolicy: Never
  priority: -1
  priorityClassName: kuo-placeholder
  readinessGates:
  - conditionType: kvm.ng.tidbcloud.com/placeholder
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext:
    runAsNonRoot: true
    runAsUser: 65535
    seccompProfile:
      type: RuntimeDefault
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 0
  tolerations:
  - effect: NoSchedule
    key: dedicated
    operator: Equal
    value: tikv
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:23:47Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:23:47Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: Guaranteed
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:21:42Z"
  generateName: basic-discovery-64c75bcc7c-
  generation: 1
  labels:
    app.kubernetes.io/component: discovery
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
    pod-template-hash: 64c75bcc7c
  name: basic-discovery-64c75bcc7c-lxn4k
  namespace: tidb-cluster
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: basic-discovery-64c75bcc7c
    uid: ce8e3a03-36f5-4c60-ae40-c6807a790132
  resourceVersion: "380"
  uid: 4c3da88b-5794-4999-ac83-8ff175e7d564
spec:
  containers:
  - image: never-pulled
    imagePullPolicy: Always
    name: discovery
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-pctc5
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: admin-1a-v1-33-0
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  topologySpreadConstraints:
  - labelSelector:
      matchLabels:
        app.kubernetes.io/component: discovery
        app.kubernetes.io/instance: basic
        app.kubernetes.io/managed-by: tidb-operator
        app.kubernetes.io/name: tidb-cluster
    maxSkew: 1
    topologyKey: topology.kubernetes.io/zone
    whenUnsatisfiable: DoNotSchedule
  volumes:
  - name: kube-api-access-pctc5
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:21:42Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:21:47Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: BestEffort
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:21:42Z"
  generateName: basic-monitor-
  generation: 1
  labels:
    app.kubernetes.io/component: monitor
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
    apps.kubernetes.io/pod-index: "0"
    controller-revision-hash: basic-monitor-796d8fcbf9
    statefulset.kubernetes.io/pod-name: basic-monitor-0
  name: basic-monitor-0
  namespace: tidb-cluster
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: StatefulSet
    name: basic-monitor
    uid: d862ea84-2c0b-478e-8726-c9accd1892ca
  resourceVersion: "396"
  uid: 2407a500-c3d1-47a5-a114-57ffb8226bc6
spec:
  containers:
  - image: never-pulled
    imagePullPolicy: Always
    name: monitor
    resources:
      requests:
        cpu: 500m
        memory: 2Gi
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-qmzxz
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-monitor-0
  nodeName: tidb-1a-v1-33-0
  nodeSelector:
    dedicated: tidb
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
  - key: dedicated
    value: tidb
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: tidbmonitor
    persistentVolumeClaim:
      claimName: tidbmonitor-basic-monitor-0
  - name: kube-api-access-qmzxz
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:21:43Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:21:49Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:22:53Z"
  generateName: basic-pd-
  generation: 1
  labels:
    app.kubernetes.io/component: pd
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
    apps.kubernetes.io/pod-index: "0"
    controller-revision-hash: basic-pd-f7f54cb76
    statefulset.kubernetes.io/pod-name: basic-pd-0
  name: basic-pd-0
  namespace: tidb-cluster
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: StatefulSet
    name: basic-pd
    uid: 160448a1-cf03-47a9-814f-3f4ac8e9321f
  resourceVersion: "666"
  uid: 9db3dccd-8d3d-4d4d-b356-41f2183f3b07
spec:
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchExpressions:
          - key: app.kubernetes.io/component
            operator: In
            values:
            - pd
        topologyKey: kubernetes.io/hostname
  containers:
  - image: never-pulled
    imagePullPolicy: Always
    name: pd
    resources:
      requests:
        cpu: "3"
        memory: 6Gi
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-fftcb
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-pd-0
  nodeName: pd-1a-v1-34-0
  nodeSelector:
    dedicated: pd
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
  - effect: NoSchedule
    key: dedicated
    operator: Equal
    value: pd
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  topologySpreadConstraints:
  - labelSelector:
      matchLabels:
        app.kubernetes.io/component: pd
        app.kubernetes.io/instance: basic
        app.kubernetes.io/managed-by: tidb-operator
        app.kubernetes.io/name: tidb-cluster
    maxSkew: 1
    topologyKey: topology.kubernetes.io/zone
    whenUnsatisfiable: DoNotSchedule
  volumes:
  - name: pd
    persistentVolumeClaim:
      claimName: pd-basic-pd-0
  - name: kube-api-access-fftcb
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:22:54Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:22:54Z"
    status: "True"
    type: Ready
  nominatedNodeName: pd-1a-v1-34-0
  phase: Running
  podIP: 192.0.2.5
  podIPs:
  - ip: 192.0.2.5
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:22:46Z"
  generateName: basic-pd-
  generation: 1
  labels:
    app.kubernetes.io/component: pd
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
    apps.kubernetes.io/pod-index: "1"
    controller-revision-hash: basic-pd-f7f54cb76
    statefulset.kubernetes.io/pod-name: basic-pd-1
  name: basic-pd-1
  namespace: tidb-cluster
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: StatefulSet
    name: basic-pd
    uid: 160448a1-cf03-47a9-814f-3f4ac8e9321f
  resourceVersion: "629"
  uid: 02eb28ab-a3ae-4ef6-a738-4df355234ef3
spec:
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchExpressions:
          - key: app.kubernetes.io/component
            operator: In
            values:
            - pd
        topologyKey: kubernetes.io/hostname
  containers:
  - image: never-pulled
    imagePullPolicy: Always
    name: pd
    resources:
      requests:
        cpu: "3"
        memory: 6Gi
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-psnp4
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-pd-1
  nodeName: pd-1b-v1-34-0
  nodeSelector:
    dedicated: pd
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
  - effect: NoSchedule
    key: dedicated
    operator: Equal
    value: pd
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  topologySpreadConstraints:
  - labelSelector:
      matchLabels:
        app.kubernetes.io/component: pd
        app.kubernetes.io/instance: basic
        app.kubernetes.io/managed-by: tidb-operator
        app.kubernetes.io/name: tidb-cluster
    maxSkew: 1
    topologyKey: topology.kubernetes.io/zone
    whenUnsatisfiable: DoNotSchedule
  volumes:
  - name: pd
    persistentVolumeClaim:
      claimName: pd-basic-pd-1
  - name: kube-api-access-psnp4
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:22:47Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:22:47Z"
    status: "True"
    type: Ready
  nominatedNodeName: pd-1b-v1-34-0
  phase: Running
  podIP: 192.0.2.4
  podIPs:
  - ip: 192.0.2.4
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:23:02Z"
  generateName: basic-pd-
  generation: 1
  labels:
    app.kubernetes.io/component: pd
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
    apps.kubernetes.io/pod-index: "2"
    controller-revision-hash: basic-pd-f7f54cb76
    statefulset.kubernetes.io/pod-name: basic-pd-2
  name: basic-pd-2
  namespace: tidb-cluster
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: StatefulSet
    name: basic-pd
    uid: 160448a1-cf03-47a9-814f-3f4ac8e9321f
  resourceVersion: "703"
  uid: 6792d2c7-9c05-4547-8a29-cd9950499704
spec:
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchExpressions:
          - key: app.kubernetes.io/component
            operator: In
            values:
            - pd
        topologyKey: kubernetes.io/hostname
  containers:
  - image: never-pulled
    imagePullPolicy: Always
    name: pd
    resources:
      requests:
        cpu: "3"
        memory: 6Gi
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-l4xkj
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-pd-2
  nodeName: pd-1c-v1-34-0
  nodeSelector:
    dedicated: pd
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
  - effect: NoSchedule
    key: dedicated
    operator: Equal
    value: pd
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  topologySpreadConstraints:
  - labelSelector:
      matchLabels:
        app.kubernetes.io/component: pd
        app.kubernetes.io/instance: basic
        app.kubernetes.io/managed-by: tidb-operator
        app.kubernetes.io/name: tidb-cluster
    maxSkew: 1
    topologyKey: topology.kubernetes.io/zone
    whenUnsatisfiable: DoNotSchedule
  volumes:
  - name: pd
    persistentVolumeClaim:
      claimName: pd-basic-pd-2
  - name: kube-api-access-l4xkj
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:23:02Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:23:03Z"
    status: "True"
    type: Ready
  nominatedNodeName: pd-1c-v1-34-0
  phase: Running
  podIP: 192.0.2.6
  podIPs:
  - ip: 192.0.2.6
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:21:45Z"
  generateName: basic-tidb-
  generation: 1
  labels:
    app.kubernetes.io/component: tidb
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
    apps.kubernetes.io/pod-index: "0"
    controller-revision-hash: basic-tidb-78cfcf8495
    statefulset.kubernetes.io/pod-name: basic-tidb-0
  name: basic-tidb-0
  namespace: tidb-cluster
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: StatefulSet
    name: basic-tidb
    uid: df05c8f2-5b44-48bf-b03b-da09f8e5e88a
  resourceVersion: "422"
  uid: dd4c0af2-1476-40b4-bd19-91eef16f0de0
spec:
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchExpressions:
          - key: app.kubernetes.io/component
            operator: In
            values:
            - tidb
        topologyKey: kubernetes.io/hostname
  containers:
  - image: never-pulled
    imagePullPolicy: Always
    name: tidb
    resources:
      requests:
        cpu: "7"
        memory: 12Gi
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-8g6gm
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-tidb-0
  nodeName: tidb-1c-v1-33-0
  nodeSelector:
    dedicated: tidb
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
  - effect: NoSchedule
    key: dedicated
    operator: Equal
    value: tidb
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  topologySpreadConstraints:
  - labelSelector:
      matchLabels:
        app.kubernetes.io/component: tidb
        app.kubernetes.io/instance: basic
        app.kubernetes.io/managed-by: tidb-operator
        app.kubernetes.io/name: tidb-cluster
    maxSkew: 1
    topologyKey: topology.kubernetes.io/zone
    whenUnsatisfiable: DoNotSchedule
  volumes:
  - name: kube-api-access-8g6gm
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:21:46Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:21:51Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:21:45Z"
  generateName: basic-tidb-
  generation: 1
  labels:
    app.kubernetes.io/component: tidb
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
    apps.kubernetes.io/pod-index: "1"
    controller-revision-hash: basic-tidb-78cfcf8495
    statefulset.kubernetes.io/pod-name: basic-tidb-1
  name: basic-tidb-1
  namespace: tidb-cluster
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: StatefulSet
    name: basic-tidb
    uid: df05c8f2-5b44-48bf-b03b-da09f8e5e88a
  resourceVersion: "426"
  uid: cd18b441-5495-4d19-9cdf-3ccc2909acdd
spec:
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchExpressions:
          - key: app.kubernetes.io/component
            operator: In
            values:
            - tidb
        topologyKey: kubernetes.io/hostname
  containers:
  - image: never-pulled
    imagePullPolicy: Always
    name: tidb
    resources:
      requests:
        cpu: "7"
        memory: 12Gi
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-688gq
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-tidb-1
  nodeName: tidb-1a-v1-33-0
  nodeSelector:
    dedicated: tidb
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
  - effect: NoSchedule
    key: dedicated
    operator: Equal
    value: tidb
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  topologySpreadConstraints:
  - labelSelector:
      matchLabels:
        app.kubernetes.io/component: tidb
        app.kubernetes.io/instance: basic
        app.kubernetes.io/managed-by: tidb-operator
        app.kubernetes.io/name: tidb-cluster
    maxSkew: 1
    topologyKey: topology.kubernetes.io/zone
    whenUnsatisfiable: DoNotSchedule
  volumes:
  - name: kube-api-access-688gq
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:21:46Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:21:51Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:21:43Z"
  generateName: basic-tidb-dashboard-
  generation: 1
  labels:
    app.kubernetes.io/component: tidb-dashboard
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-dashboard
    apps.kubernetes.io/pod-index: "0"
    controller-revision-hash: basic-tidb-dashboard-6d9858cf59
    statefulset.kubernetes.io/pod-name: basic-tidb-dashboard-0
  name: basic-tidb-dashboard-0
  namespace: tidb-cluster
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: StatefulSet
    name: basic-tidb-dashboard
    uid: c3effe61-e970-4162-9b84-09b088c77514
  resourceVersion: "413"
  uid: aedf29b8-7a19-4105-82cf-8e919c39ae64
spec:
  containers:
  - image: never-pulled
    imagePullPolicy: Always
    name: tidb-dashboard
    resources:
      requests:
        cpu: 250m
        memory: 1Gi
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-9xfj2
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-tidb-dashboard-0
  nodeName: admin-1a-v1-33-0
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: tidb-dashboard
    persistentVolumeClaim:
      claimName: tidb-dashboard-basic-tidb-dashboard-0
  - name: kube-api-access-9xfj2
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:21:43Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:21:50Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:21:45Z"
  generateName: basic-tikv-
  generation: 1
  labels:
    app.kubernetes.io/component: tikv
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
    apps.kubernetes.io/pod-index: "0"
    controller-revision-hash: basic-tikv-68f754bf8f
    statefulset.kubernetes.io/pod-name: basic-tikv-0
  name: basic-tikv-0
  namespace: tidb-cluster
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: StatefulSet
    name: basic-tikv
    uid: 67fcdce4-4643-44c2-a3bc-bef31224bd3f
  resourceVersion: "438"
  uid: 3dff53d4-acfd-4bb6-9ec9-c02cf3309d73
spec:
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchExpressions:
          - key: app.kubernetes.io/component
            operator: In
            values:
            - tikv
        topologyKey: kubernetes.io/hostname
  containers:
  - image: never-pulled
    imagePullPolicy: Always
    name: tikv
    resources:
      requests:
        cpu: "7"
        memory: 56Gi
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-xgpzk
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-tikv-0
  nodeName: tikv-1a-v1-33-0
  nodeSelector:
    dedicated: tikv
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
  - effect: NoSchedule
    key: dedicated
    operator: Equal
    value: tikv
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  topologySpreadConstraints:
  - labelSelector:
      matchLabels:
        app.kubernetes.io/component: tikv
        app.kubernetes.io/instance: basic
        app.kubernetes.io/managed-by: tidb-operator
        app.kubernetes.io/name: tidb-cluster
    maxSkew: 1
    topologyKey: topology.kubernetes.io/zone
    whenUnsatisfiable: DoNotSchedule
  volumes:
  - name: tikv
    persistentVolumeClaim:
      claimName: tikv-basic-tikv-0
  - name: kube-api-access-xgpzk
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:21:50Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:21:53Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:21:46Z"
  generateName: basic-tikv-
  generation: 1
  labels:
    app.kubernetes.io/component: tikv
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
    apps.kubernetes.io/pod-index: "1"
    controller-revision-hash: basic-tikv-68f754bf8f
    statefulset.kubernetes.io/pod-name: basic-tikv-1
  name: basic-tikv-1
  namespace: tidb-cluster
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: StatefulSet
    name: basic-tikv
    uid: 67fcdce4-4643-44c2-a3bc-bef31224bd3f
  resourceVersion: "440"
  uid: 915f31f8-0ee3-4a44-8f4e-1c801327af1f
spec:
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchExpressions:
          - key: app.kubernetes.io/component
            operator: In
            values:
            - tikv
        topologyKey: kubernetes.io/hostname
  containers:
  - image: never-pulled
    imagePullPolicy: Always
    name: tikv
    resources:
      requests:
        cpu: "7"
        memory: 56Gi
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-z78ln
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-tikv-1
  nodeName: tikv-1b-v1-33-0
  nodeSelector:
    dedicated: tikv
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
  - effect: NoSchedule
    key: dedicated
    operator: Equal
    value: tikv
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  topologySpreadConstraints:
  - labelSelector:
      matchLabels:
        app.kubernetes.io/component: tikv
        app.kubernetes.io/instance: basic
        app.kubernetes.io/managed-by: tidb-operator
        app.kubernetes.io/name: tidb-cluster
    maxSkew: 1
    topologyKey: topology.kubernetes.io/zone
    whenUnsatisfiable: DoNotSchedule
  volumes:
  - name: tikv
    persistentVolumeClaim:
      claimName: tikv-basic-tikv-1
  - name: kube-api-access-z78ln
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:21:51Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:21:53Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    tidb.pingcap.com/evict-leader: delete-pod
  creationTimestamp: "2026-12-31T17:23:25Z"
  generateName: basic-tikv-
  generation: 1
  labels:
    app.kubernetes.io/component: tikv
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
    apps.kubernetes.io/pod-index: "2"
    controller-revision-hash: basic-tikv-68f754bf8f
    statefulset.kubernetes.io/pod-name: basic-tikv-2
  name: basic-tikv-2
  namespace: tidb-cluster
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: StatefulSet
    name: basic-tikv
    uid: 67fcdce4-4643-44c2-a3bc-bef31224bd3f
  resourceVersion: "807"
  uid: 033ee1f3-6271-4f96-9c9d-5cca49cc0294
spec:
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchExpressions:
          - key: app.kubernetes.io/component
            operator: In
            values:
            - tikv
        topologyKey: kubernetes.io/hostname
  containers:
  - image: never-pulled
    imagePullPolicy: Always
    name: tikv
    resources:
      requests:
        cpu: "7"
        memory: 56Gi
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-mgfb4
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-tikv-2
  nodeName: tikv-1c-v1-34-0
  nodeSelector:
    dedicated: tikv
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
  - effect: NoSchedule
    key: dedicated
    operator: Equal
    value: tikv
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  topologySpreadConstraints:
  - labelSelector:
      matchLabels:
        app.kubernetes.io/component: tikv
        app.kubernetes.io/instance: basic
        app.kubernetes.io/managed-by: tidb-operator
        app.kubernetes.io/name: tidb-cluster
    maxSkew: 1
    topologyKey: topology.kubernetes.io/zone
    whenUnsatisfiable: DoNotSchedule
  volumes:
  - name: tikv
    persistentVolumeClaim:
      claimName: tikv-basic-tikv-2
  - name: kube-api-access-mgfb4
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:23:25Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:23:26Z"
    status: "True"
    type: Ready
  nominatedNodeName: tikv-1c-v1-34-0
  phase: Running
  qosClass: Burstable
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  annotations:
    pv.kubernetes.io/bind-completed: "yes"
    pv.kubernetes.io/bound-by-controller: "yes"
  creationTimestamp: "2026-12-31T17:21:43Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: pd
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
  name: pd-basic-pd-0
  namespace: tidb-cluster
  resourceVersion: "339"
  uid: 522c0947-45b0-4115-97ff-849865f2cf17
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  volumeMode: Filesystem
  volumeName: tidb-cluster-pd-basic-pd-0
status:
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 1Gi
  phase: Bound
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  annotations:
    pv.kubernetes.io/bind-completed: "yes"
    pv.kubernetes.io/bound-by-controller: "yes"
  creationTimestamp: "2026-12-31T17:21:43Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: pd
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
  name: pd-basic-pd-1
  namespace: tidb-cluster
  resourceVersion: "369"
  uid: 1bdfb57f-e799-4e75-87f1-54398708b91e
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  volumeMode: Filesystem
  volumeName: tidb-cluster-pd-basic-pd-1
status:
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 1Gi
  phase: Bound
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  annotations:
    pv.kubernetes.io/bind-completed: "yes"
    pv.kubernetes.io/bound-by-controller: "yes"
  creationTimestamp: "2026-12-31T17:21:43Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: pd
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
  name: pd-basic-pd-2
  namespace: tidb-cluster
  resourceVersion: "394"
  uid: 30c1d820-d864-4716-9745-3b58fba3e655
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  volumeMode: Filesystem
  volumeName: tidb-cluster-pd-basic-pd-2
status:
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 1Gi
  phase: Bound
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  annotations:
    pv.kubernetes.io/bind-completed: "yes"
    pv.kubernetes.io/bound-by-controller: "yes"
  creationTimestamp: "2026-12-31T17:21:42Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: tidb-dashboard
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-dashboard
  name: tidb-dashboard-basic-tidb-dashboard-0
  namespace: tidb-cluster
  resourceVersion: "311"
  uid: 39f07793-ed98-4f4e-8113-4a0e6bd668bb
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  volumeMode: Filesystem
  volumeName: tidb-cluster-tidb-dashboard-basic-tidb-dashboard-0
status:
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 1Gi
  phase: Bound
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  annotations:
    pv.kubernetes.io/bind-completed: "yes"
    pv.kubernetes.io/bound-by-controller: "yes"
  creationTimestamp: "2026-12-31T17:21:42Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: monitor
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
  name: tidbmonitor-basic-monitor-0
  namespace: tidb-cluster
  resourceVersion: "289"
  uid: c59152fd-9bdc-425f-a212-7e81171b11c2
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  volumeMode: Filesystem
  volumeName: tidb-cluster-tidbmonitor-basic-monitor-0
status:
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 1Gi
  phase: Bound
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  annotations:
    pv.kubernetes.io/bind-completed: "yes"
    pv.kubernetes.io/bound-by-controller: "yes"
  creationTimestamp: "2026-12-31T17:21:44Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: tikv
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
  name: tikv-basic-tikv-0
  namespace: tidb-cluster
  resourceVersion: "404"
  uid: 6bef6152-15a8-4658-aae5-4caadd0b75bb
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  volumeMode: Filesystem
  volumeName: tidb-cluster-tikv-basic-tikv-0
status:
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 1Gi
  phase: Bound
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  annotations:
    pv.kubernetes.io/bind-completed: "yes"
    pv.kubernetes.io/bound-by-controller: "yes"
  creationTimestamp: "2026-12-31T17:21:45Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: tikv
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
  name: tikv-basic-tikv-1
  namespace: tidb-cluster
  resourceVersion: "416"
  uid: c14a8b8b-6a13-4d0e-bb26-310357227def
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  volumeMode: Filesystem
  volumeName: tidb-cluster-tikv-basic-tikv-1
status:
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 1Gi
  phase: Bound
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  annotations:
    pv.kubernetes.io/bind-completed: "yes"
    pv.kubernetes.io/bound-by-controller: "yes"
  creationTimestamp: "2026-12-31T17:21:45Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: tikv
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
  name: tikv-basic-tikv-2
  namespace: tidb-cluster
  resourceVersion: "423"
  uid: 12060d89-a533-4dbb-a436-925d07ed3cbb
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  volumeMode: Filesystem
  volumeName: tidb-cluster-tikv-basic-tikv-2
status:
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 1Gi
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:21:41Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: tidb-cluster-pd-basic-pd-0
  resourceVersion: "326"
  uid: 6c72ec61-13a0-483d-8d53-a12b297735ae
spec:
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 1Gi
  claimRef:
    apiVersion: v1
    kind: PersistentVolumeClaim
    name: pd-basic-pd-0
    namespace: tidb-cluster
    resourceVersion: "298"
    uid: 522c0947-45b0-4115-97ff-849865f2cf17
  csi:
    driver: network.testbed
    volumeHandle: tidb-cluster-pd-basic-pd-0
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: topology.kubernetes.io/zone
          operator: In
          values:
          - eu-west-1a
  persistentVolumeReclaimPolicy: Retain
  volumeMode: Filesystem
status:
  lastPhaseTransitionTime: "2026-12-31T17:21:44Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:21:42Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: tidb-cluster-pd-basic-pd-1
  resourceVersion: "352"
  uid: b0496852-dfc5-4047-a176-a5f8d0868f05
spec:
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 1Gi
  claimRef:
    apiVersion: v1
    kind: PersistentVolumeClaim
    name: pd-basic-pd-1
    namespace: tidb-cluster
    resourceVersion: "307"
    uid: 1bdfb57f-e799-4e75-87f1-54398708b91e
  csi:
    driver: network.testbed
    volumeHandle: tidb-cluster-pd-basic-pd-1
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: topology.kubernetes.io/zone
          operator: In
          values:
          - eu-west-1b
  persistentVolumeReclaimPolicy: Retain
  volumeMode: Filesystem
status:
  lastPhaseTransitionTime: "2026-12-31T17:21:46Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:21:42Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: tidb-cluster-pd-basic-pd-2
  resourceVersion: "386"
  uid: ef0f352d-c36a-4204-a90a-f7e53693c4ad
spec:
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 1Gi
  claimRef:
    apiVersion: v1
    kind: PersistentVolumeClaim
    name: pd-basic-pd-2
    namespace: tidb-cluster
    resourceVersion: "310"
    uid: 30c1d820-d864-4716-9745-3b58fba3e655
  csi:
    driver: network.testbed
    volumeHandle: tidb-cluster-pd-basic-pd-2
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: topology.kubernetes.io/zone
          operator: In
          values:
          - eu-west-1c
  persistentVolumeReclaimPolicy: Retain
  volumeMode: Filesystem
status:
  lastPhaseTransitionTime: "2026-12-31T17:21:48Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:21:42Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: tidb-cluster-tidb-dashboard-basic-tidb-dashboard-0
  resourceVersion: "297"
  uid: 9b8c2363-447c-443a-818b-5e4f4cf5c416
spec:
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 1Gi
  claimRef:
    apiVersion: v1
    kind: PersistentVolumeClaim
    name: tidb-dashboard-basic-tidb-dashboard-0
    namespace: tidb-cluster
    resourceVersion: "274"
    uid: 39f07793-ed98-4f4e-8113-4a0e6bd668bb
  csi:
    driver: network.testbed
    volumeHandle: tidb-cluster-tidb-dashboard-basic-tidb-dashboard-0
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: topology.kubernetes.io/zone
          operator: In
          values:
          - eu-west-1a
  persistentVolumeReclaimPolicy: Retain
  volumeMode: Filesystem
status:
  lastPhaseTransitionTime: "2026-12-31T17:21:43Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:21:41Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: tidb-cluster-tidbmonitor-basic-monitor-0
  resourceVersion: "270"
  uid: 37e9941d-9e67-45aa-99f0-aba65d1d0156
spec:
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 1Gi
  claimRef:
    apiVersion: v1
    kind: PersistentVolumeClaim
    name: tidbmonitor-basic-monitor-0
    namespace: tidb-cluster
    resourceVersion: "256"
    uid: c59152fd-9bdc-425f-a212-7e81171b11c2
  csi:
    driver: network.testbed
    volumeHandle: tidb-cluster-tidbmonitor-basic-monitor-0
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: topology.kubernetes.io/zone
          operator: In
          values:
          - eu-west-1a
  persistentVolumeReclaimPolicy: Retain
  volumeMode: Filesystem
status:
  lastPhaseTransitionTime: "2026-12-31T17:21:42Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:21:43Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: tidb-cluster-tikv-basic-tikv-0
  resourceVersion: "400"
  uid: f6d0a807-4c9b-40c3-aed8-2edecffb8a5a
spec:
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 1Gi
  claimRef:
    apiVersion: v1
    kind: PersistentVolumeClaim
    name: tikv-basic-tikv-0
    namespace: tidb-cluster
    resourceVersion: "329"
    uid: 6bef6152-15a8-4658-aae5-4caadd0b75bb
  csi:
    driver: network.testbed
    volumeHandle: tidb-cluster-tikv-basic-tikv-0
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: topology.kubernetes.io/zone
          operator: In
          values:
          - eu-west-1a
  persistentVolumeReclaimPolicy: Retain
  volumeMode: Filesystem
status:
  lastPhaseTransitionTime: "2026-12-31T17:21:49Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:21:43Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: tidb-cluster-tikv-basic-tikv-1
  resourceVersion: "412"
  uid: dfb3c949-d5df-44d6-bea2-11327e215e4b
spec:
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 1Gi
  claimRef:
    apiVersion: v1
    kind: PersistentVolumeClaim
    name: tikv-basic-tikv-1
    namespace: tidb-cluster
    resourceVersion: "346"
    uid: c14a8b8b-6a13-4d0e-bb26-310357227def
  csi:
    driver: network.testbed
    volumeHandle: tidb-cluster-tikv-basic-tikv-1
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: topology.kubernetes.io/zone
          operator: In
          values:
          - eu-west-1b
  persistentVolumeReclaimPolicy: Retain
  volumeMode: Filesystem
status:
  lastPhaseTransitionTime: "2026-12-31T17:21:50Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:21:43Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: tidb-cluster-tikv-basic-tikv-2
  resourceVersion: "420"
  uid: 1ab11c08-16ed-44d7-bc20-a9c84aec068c
spec:
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 1Gi
  claimRef:
    apiVersion: v1
    kind: PersistentVolumeClaim
    name: tikv-basic-tikv-2
    namespace: tidb-cluster
    resourceVersion: "347"
    uid: 12060d89-a533-4dbb-a436-925d07ed3cbb
  csi:
    driver: network.testbed
    volumeHandle: tidb-cluster-tikv-basic-tikv-2
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: topology.kubernetes.io/zone
          operator: In
          values:
          - eu-west-1c
  persistentVolumeReclaimPolicy: Retain
  volumeMode: Filesystem
status:
  lastPhaseTransitionTime: "2026-12-31T17:21:51Z"
  phase: Bound
---
apiVersion: scheduling.k8s.io/v1
description: Holds room for a database pod that is about to move, and gives way to
  any other pod.
kind: PriorityClass
metadata:
  creationTimestamp: "2026-12-31T17:22:23Z"
  generation: 1
  labels:
    app.kubernetes.io/name: kuo
  name: kuo-placeholder
  resourceVersion: "478"
  uid: 996048bc-86ef-4c18-a215-493c375f653a
preemptionPolicy: Never
value: -1
