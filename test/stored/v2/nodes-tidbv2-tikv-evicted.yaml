apiVersion: kvm.ng.tidbcloud.com/v1
kind: UpgradeOperation
metadata:
  creationTimestamp: "2026-12-31T17:18:06Z"
  generation: 1
  name: local-to-1-34
  namespace: test-vhv7n6cp
  resourceVersion: "925"
  uid: 5f0f4166-7fd6-4a78-b4a1-99170ff5ad81
spec:
  dataPlaneId: local
  expectedDuration: 6h10m
  paused: false
  schedule: "2026-12-31T17:17:51Z"
  startDeadline: 1h
  steps:
  - options:
      timeout: 1h30m
    target: dataplane-infra
    version: "1.34"
  - options:
      timeout: 40m
    target: PD
    version: "1.34"
  - options:
      timeout: 2h
    target: TIKV
    version: "1.34"
  - options:
      timeout: 1h30m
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
  beginTime: "2026-12-31T17:18:07Z"
  completedSteps:
  - beginTime: "2026-12-31T17:18:07Z"
    duration: 2s
    endTime: "2026-12-31T17:18:09Z"
    lastAPICallTime: "2026-12-31T17:18:09Z"
    message: the control plane, add-ons and node pools are on 1.34
    options:
      timeout: 1h30m
    target: dataplane-infra
    version: "1.34"
  - beginTime: "2026-12-31T17:18:09Z"
    duration: 55s
    endTime: "2026-12-31T17:19:04Z"
    lastAPICallTime: "2026-12-31T17:18:11Z"
    message: 2 of 2 PD components on 1.34 (1 suspended, skipped)
    options:
      timeout: 40m
    target: PD
    version: "1.34"
  conditions:
  - lastTransitionTime: "2026-12-31T17:18:06Z"
    message: local
    observedGeneration: 1
    reason: NamedBySpec
    status: "True"
    type: DataPlaneObserved
  - lastTransitionTime: "2026-12-31T17:18:07Z"
    message: 'the plan fits the data plane; 4 warnings: (1) the data plane: other
      nodes are behind the control plane, and are yours to upgrade before they lag
      by more than 3 minor versions: admin-1a-v1-33-0 (v1.33.4-eks-99d6cc0). (2) pd-v2
      in tidb-v2/second, tikv-v2 in tidb-v2/second, tidb-v2 in tidb-v2/second: PD
      cannot be asked through the API server''s proxy, so kuo cannot see whether regions
      are short of a replica; grant get on services/proxy and let the API server reach
      port 2379, or watch that during the move. (3) tidb-v2 in tidb-v2/second: clients
      cannot connect while the only TiDB moves; add a second beforehand. (4) pd-v2
      in tidb-v2/second: the PD leader is evicted last, with no handover, so new transactions
      wait until another is elected.'
    observedGeneration: 1
    reason: PlanPlayed
    status: "True"
    type: PreflightPassed
  - lastTransitionTime: "2026-12-31T17:18:07Z"
    message: 'step 3 of 5 (TIKV 1.34): 0 of 2 TIKV components on 1.34; waiting for
      tikv in tidb-cluster/basic, tikv-v2 in tidb-v2/second; tikv in tidb-cluster/basic
      is Upgrading (waiting for basic-tikv-2 to get its leaders back: it has 500,
      and had 1000)'
    observedGeneration: 1
    reason: StepRunning
    status: "True"
    type: Progressing
  - lastTransitionTime: "2026-12-31T17:18:07Z"
    message: ""
    observedGeneration: 1
    reason: Running
    status: "False"
    type: Completed
  - lastTransitionTime: "2026-12-31T17:18:07Z"
    message: ""
    observedGeneration: 1
    reason: Running
    status: "False"
    type: Failed
  - lastTransitionTime: "2026-12-31T17:18:07Z"
    message: ""
    observedGeneration: 1
    reason: WithinTimeout
    status: "False"
    type: StepTimedOut
  - lastTransitionTime: "2026-12-31T17:18:07Z"
    message: ""
    observedGeneration: 1
    reason: WithinExpectedDuration
    status: "False"
    type: Overdue
  - lastTransitionTime: "2026-12-31T17:18:09Z"
    message: 1.33.4-eks-99d6cc0
    observedGeneration: 1
    reason: CanMoveBack
    status: "True"
    type: MovedFrom
  - lastTransitionTime: "2026-12-31T17:19:04Z"
    message: 0 2
    observedGeneration: 1
    reason: Counted
    status: "True"
    type: ComponentsMoved
  - lastTransitionTime: "2026-12-31T17:19:04Z"
    message: TIKV 31328e4b10973e6ff41912bd 0
    observedGeneration: 1
    reason: Sent
    status: "True"
    type: MoveRequest
  currentStep:
    beginTime: "2026-12-31T17:19:04Z"
    lastAPICallTime: "2026-12-31T17:19:12Z"
    message: '0 of 2 TIKV components on 1.34; waiting for tikv in tidb-cluster/basic,
      tikv-v2 in tidb-v2/second; tikv in tidb-cluster/basic is Upgrading (waiting
      for basic-tikv-2 to get its leaders back: it has 500, and had 1000)'
    options:
      timeout: 2h
    target: TIKV
    version: "1.34"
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
  message: 'step 3 of 5 (TIKV 1.34): 0 of 2 TIKV components on 1.34; waiting for tikv
    in tidb-cluster/basic, tikv-v2 in tidb-v2/second; tikv in tidb-cluster/basic is
    Upgrading (waiting for basic-tikv-2 to get its leaders back: it has 500, and had
    1000) ; to abort: kubectl annotate kuo local-to-1-34 -n test-vhv7n6cp --overwrite
    kvm.ng.tidbcloud.com/abort=2b4b190d17'
  observedGeneration: 1
  pendingSteps:
  - options:
      timeout: 1h30m
    target: TIDB
    version: "1.34"
  - options:
      timeout: 30m
      versions-to-delete: "1.33"
    target: cleanup-nodepools
    version: "1.34"
  phase: Running
  resourcePools:
  - components:
    - componentType: TIKV
      id: tikv
      nodeVersion: v1.33.4-eks-99d6cc0
      phase: Upgrading
      version: v8.5.0
    - componentType: TIDB
      id: monitor
      nodeVersion: v1.33.4-eks-99d6cc0
      phase: Running
      version: v8.5.0
    - componentType: TIDB
      id: tidb
      nodeVersion: v1.33.4-eks-99d6cc0
      phase: Running
      version: v8.5.0
    - componentType: PD
      id: discovery
      nodeVersion: v1.33.4-eks-99d6cc0
      phase: Suspended
      version: v8.5.0
    - componentType: PD
      id: pd
      nodeVersion: v1.34.1-eks-113cf36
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
  - components:
    - componentType: TIKV
      id: tikv-v2
      nodeVersion: v1.33.4-eks-99d6cc0
      phase: Upgrading
      version: v8.5.2
    - componentType: TIDB
      id: tidb-v2
      nodeVersion: v1.33.4-eks-99d6cc0
      phase: Running
      version: v8.5.2
    - componentType: PD
      id: pd-v2
      nodeVersion: v1.34.1-eks-113cf36
      phase: Running
      version: v8.5.2
    id: tidb-v2/second
    phase: Upgrading
    version: v8.5.2
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-12-31T17:17:39Z"
  labels:
    alpha.eksctl.io/nodegroup-name: admin-1a-v1-33
    dedicated: admin
    kubernetes.io/hostname: admin-1a-v1-33-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1a
  name: admin-1a-v1-33-0
  resourceVersion: "216"
  uid: 9996ee7b-e109-43dd-b52c-8100cde75f50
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
    lastTransitionTime: "2026-12-31T17:17:39Z"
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
    kvm.ng.tidbcloud.com/cordoned: "true"
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","since":"2026-12-31T17:18:03Z"}'
  creationTimestamp: "2026-12-31T17:17:39Z"
  labels:
    alpha.eksctl.io/nodegroup-name: pd-1a-v1-33
    dedicated: pd
    kubernetes.io/hostname: pd-1a-v1-33-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1a
  name: pd-1a-v1-33-0
  resourceVersion: "870"
  uid: 6c0f8de0-79d7-4e62-84f1-27810f95ad39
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
    lastTransitionTime: "2026-12-31T17:17:39Z"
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
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","since":"2026-12-31T17:18:03Z"}'
  creationTimestamp: "2026-12-31T17:18:03Z"
  labels:
    alpha.eksctl.io/nodegroup-name: pd-1a-v1-34
    dedicated: pd
    kubernetes.io/hostname: pd-1a-v1-34-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1a
  name: pd-1a-v1-34-0
  resourceVersion: "657"
  uid: 70bc7d59-9d62-478e-8483-09c3e245e04d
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
    lastTransitionTime: "2026-12-31T17:18:03Z"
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
    kvm.ng.tidbcloud.com/cordoned: "true"
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","since":"2026-12-31T17:18:03Z"}'
  creationTimestamp: "2026-12-31T17:17:39Z"
  labels:
    alpha.eksctl.io/nodegroup-name: pd-1b-v1-33
    dedicated: pd
    kubernetes.io/hostname: pd-1b-v1-33-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1b
  name: pd-1b-v1-33-0
  resourceVersion: "871"
  uid: 086120e9-d56c-4ec2-86fd-ea5d168117f1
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
    lastTransitionTime: "2026-12-31T17:17:39Z"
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
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","since":"2026-12-31T17:18:03Z"}'
  creationTimestamp: "2026-12-31T17:18:03Z"
  labels:
    alpha.eksctl.io/nodegroup-name: pd-1b-v1-34
    dedicated: pd
    kubernetes.io/hostname: pd-1b-v1-34-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1b
  name: pd-1b-v1-34-0
  resourceVersion: "659"
  uid: 738a3a74-5d39-4445-87be-8dd83d6bda14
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
    lastTransitionTime: "2026-12-31T17:18:03Z"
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
    kvm.ng.tidbcloud.com/cordoned: "true"
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","since":"2026-12-31T17:18:03Z"}'
  creationTimestamp: "2026-12-31T17:17:39Z"
  labels:
    alpha.eksctl.io/nodegroup-name: pd-1c-v1-33
    dedicated: pd
    kubernetes.io/hostname: pd-1c-v1-33-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1c
  name: pd-1c-v1-33-0
  resourceVersion: "872"
  uid: 62d8f5fb-f04c-4c88-b930-f9f45836400f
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
    lastTransitionTime: "2026-12-31T17:17:39Z"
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
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","since":"2026-12-31T17:18:03Z"}'
  creationTimestamp: "2026-12-31T17:18:03Z"
  labels:
    alpha.eksctl.io/nodegroup-name: pd-1c-v1-34
    dedicated: pd
    kubernetes.io/hostname: pd-1c-v1-34-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1c
  name: pd-1c-v1-34-0
  resourceVersion: "661"
  uid: 6684c760-f3f0-4aec-ac63-2f23617bfbbb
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
    lastTransitionTime: "2026-12-31T17:18:03Z"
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
    kvm.ng.tidbcloud.com/cordoned: "true"
    kvm.ng.tidbcloud.com/shielded: cluster-autoscaler.kubernetes.io/scale-down-disabled,karpenter.sh/do-not-disrupt
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","since":"2026-12-31T17:18:03Z"}'
  creationTimestamp: "2026-12-31T17:17:39Z"
  labels:
    alpha.eksctl.io/nodegroup-name: tidb-1a-v1-33
    dedicated: tidb
    kubernetes.io/hostname: tidb-1a-v1-33-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1a
  name: tidb-1a-v1-33-0
  resourceVersion: "682"
  uid: 2a8734fc-b107-4df1-848b-38f848cb6b30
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
    lastTransitionTime: "2026-12-31T17:17:39Z"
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
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","since":"2026-12-31T17:18:03Z"}'
  creationTimestamp: "2026-12-31T17:18:03Z"
  labels:
    alpha.eksctl.io/nodegroup-name: tidb-1a-v1-34
    dedicated: tidb
    kubernetes.io/hostname: tidb-1a-v1-34-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1a
  name: tidb-1a-v1-34-0
  resourceVersion: "663"
  uid: 53c82572-e493-4129-b413-e34ecb751065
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
    lastTransitionTime: "2026-12-31T17:18:03Z"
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
    kvm.ng.tidbcloud.com/cordoned: "true"
    kvm.ng.tidbcloud.com/shielded: cluster-autoscaler.kubernetes.io/scale-down-disabled,karpenter.sh/do-not-disrupt
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","since":"2026-12-31T17:18:03Z"}'
  creationTimestamp: "2026-12-31T17:17:39Z"
  labels:
    alpha.eksctl.io/nodegroup-name: tidb-1c-v1-33
    dedicated: tidb
    kubernetes.io/hostname: tidb-1c-v1-33-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1c
  name: tidb-1c-v1-33-0
  resourceVersion: "683"
  uid: d9c5d7ff-2573-4df3-b3df-5b143abb9014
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
    lastTransitionTime: "2026-12-31T17:17:39Z"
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
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","since":"2026-12-31T17:18:03Z"}'
  creationTimestamp: "2026-12-31T17:18:03Z"
  labels:
    alpha.eksctl.io/nodegroup-name: tidb-1c-v1-34
    dedicated: tidb
    kubernetes.io/hostname: tidb-1c-v1-34-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1c
  name: tidb-1c-v1-34-0
  resourceVersion: "665"
  uid: 0549d4d5-ac07-4842-aa73-68e5fb63e3b6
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
    lastTransitionTime: "2026-12-31T17:18:03Z"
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
    kvm.ng.tidbcloud.com/cordoned: "true"
    kvm.ng.tidbcloud.com/shielded: cluster-autoscaler.kubernetes.io/scale-down-disabled,karpenter.sh/do-not-disrupt
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","since":"2026-12-31T17:18:03Z"}'
  creationTimestamp: "2026-12-31T17:17:39Z"
  labels:
    alpha.eksctl.io/nodegroup-name: tikv-1a-v1-33
    dedicated: tikv
    kubernetes.io/hostname: tikv-1a-v1-33-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1a
  name: tikv-1a-v1-33-0
  resourceVersion: "684"
  uid: 6ea89bdc-0022-4f33-bd7d-a87e4eec35b5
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
    lastTransitionTime: "2026-12-31T17:17:39Z"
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
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","since":"2026-12-31T17:18:03Z"}'
  creationTimestamp: "2026-12-31T17:18:03Z"
  labels:
    alpha.eksctl.io/nodegroup-name: tikv-1a-v1-34
    dedicated: tikv
    kubernetes.io/hostname: tikv-1a-v1-34-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1a
  name: tikv-1a-v1-34-0
  resourceVersion: "667"
  uid: b651e644-6be6-464f-841d-126bfdd01fd8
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
    lastTransitionTime: "2026-12-31T17:18:03Z"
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
    kvm.ng.tidbcloud.com/cordoned: "true"
    kvm.ng.tidbcloud.com/shielded: cluster-autoscaler.kubernetes.io/scale-down-disabled,karpenter.sh/do-not-disrupt
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","since":"2026-12-31T17:18:03Z"}'
  creationTimestamp: "2026-12-31T17:17:39Z"
  labels:
    alpha.eksctl.io/nodegroup-name: tikv-1b-v1-33
    dedicated: tikv
    kubernetes.io/hostname: tikv-1b-v1-33-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1b
  name: tikv-1b-v1-33-0
  resourceVersion: "685"
  uid: 4975a5c3-c56b-4efc-9ccb-901f9f63bce1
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
    lastTransitionTime: "2026-12-31T17:17:39Z"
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
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","since":"2026-12-31T17:18:03Z"}'
  creationTimestamp: "2026-12-31T17:18:03Z"
  labels:
    alpha.eksctl.io/nodegroup-name: tikv-1b-v1-34
    dedicated: tikv
    kubernetes.io/hostname: tikv-1b-v1-34-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1b
  name: tikv-1b-v1-34-0
  resourceVersion: "670"
  uid: cd84c6dd-eb95-49b6-b2da-6fb01b584e57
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
    lastTransitionTime: "2026-12-31T17:18:03Z"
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
    kvm.ng.tidbcloud.com/cordoned: "true"
    kvm.ng.tidbcloud.com/shielded: cluster-autoscaler.kubernetes.io/scale-down-disabled,karpenter.sh/do-not-disrupt
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","since":"2026-12-31T17:18:03Z"}'
  creationTimestamp: "2026-12-31T17:17:39Z"
  labels:
    alpha.eksctl.io/nodegroup-name: tikv-1c-v1-33
    dedicated: tikv
    kubernetes.io/hostname: tikv-1c-v1-33-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1c
  name: tikv-1c-v1-33-0
  resourceVersion: "686"
  uid: 2a3778cb-93d8-448f-aa2a-cc8abfba35bb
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
    lastTransitionTime: "2026-12-31T17:17:39Z"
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
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","since":"2026-12-31T17:18:03Z"}'
  creationTimestamp: "2026-12-31T17:18:03Z"
  labels:
    alpha.eksctl.io/nodegroup-name: tikv-1c-v1-34
    dedicated: tikv
    kubernetes.io/hostname: tikv-1c-v1-34-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1c
  name: tikv-1c-v1-34-0
  resourceVersion: "673"
  uid: b7886276-05fa-4404-8774-a7259a2913e6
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
    lastTransitionTime: "2026-12-31T17:18:03Z"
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
    kvm.ng.tidbcloud.com/move-tikv: "1.34"
    kvm.ng.tidbcloud.com/moving: '{"group":"tikv","pod":"basic-tikv-2","uid":"526ffaf1-d993-4817-9483-879a47ae40e8","behind":3,"since":"2026-12-31T17:19:08.440253425Z","leaders":1000,"asked":"2026-12-31T17:19:14.546531121Z"}'
    kvm.ng.tidbcloud.com/request-tikv: '{"id":"31328e4b10973e6ff41912bd"}'
  creationTimestamp: "2026-12-31T17:17:39Z"
  generation: 20
  name: basic
  namespace: tidb-cluster
  resourceVersion: "923"
  uid: 1d782b0b-6905-490b-8572-99704b7b8d59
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
      id: "1"
      name: basic-pd-0
    members:
      basic-pd-0:
        clientURL: http://basic-pd-0.basic-pd-peer.tidb-cluster.svc:2379
        health: true
        id: "1"
        name: basic-pd-0
      basic-pd-1:
        clientURL: http://basic-pd-1.basic-pd-peer.tidb-cluster.svc:2379
        health: true
        id: "3"
        name: basic-pd-1
      basic-pd-2:
        clientURL: http://basic-pd-2.basic-pd-peer.tidb-cluster.svc:2379
        health: true
        id: "8"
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
    evictLeader: {}
    peerStores: {}
    phase: Normal
    stores:
      "7":
        id: "7"
        ip: basic-tikv-0.basic-tikv-peer.tidb-cluster.svc
        leaderCount: 1000
        podName: basic-tikv-0
        state: Up
      "9":
        id: "9"
        ip: basic-tikv-2.basic-tikv-peer.tidb-cluster.svc
        leaderCount: 500
        podName: basic-tikv-2
        state: Up
      "10":
        id: "10"
        ip: basic-tikv-1.basic-tikv-peer.tidb-cluster.svc
        leaderCount: 1000
        podName: basic-tikv-1
        state: Up
    synced: true
---
apiVersion: core.pingcap.com/v1alpha1
kind: Cluster
metadata:
  annotations:
    kvm.ng.tidbcloud.com/marks: "true"
    kvm.ng.tidbcloud.com/move-tikv-v2: "1.34"
    kvm.ng.tidbcloud.com/moving: '{"group":"tikv-v2","pod":"hot-tikv-b2","uid":"850c6b6e-1325-48fa-9279-194c40c9c77b","behind":3,"since":"2026-12-31T17:19:31.289388951Z"}'
    kvm.ng.tidbcloud.com/request-tikv-v2: '{"id":"31328e4b10973e6ff41912bd"}'
  creationTimestamp: "2026-12-31T17:17:48Z"
  generation: 1
  name: second
  namespace: tidb-v2
  resourceVersion: "921"
  uid: 517e8767-9d7e-4d1c-84b7-e8a8642cea5e
spec: {}
status:
  observedGeneration: 1
  pd: http://pd-pd.tidb-v2:2379
---
apiVersion: core.pingcap.com/v1alpha1
kind: PDGroup
metadata:
  creationTimestamp: "2026-12-31T17:17:48Z"
  generation: 1
  name: pd
  namespace: tidb-v2
  resourceVersion: "477"
  uid: 2b95189a-72ce-4bbc-98a1-8545c3e38fe5
spec:
  cluster:
    name: second
  replicas: 3
status:
  conditions:
  - observedGeneration: 1
    reason: Synced
    status: "True"
    type: Synced
  observedGeneration: 1
  version: v8.5.2
---
apiVersion: core.pingcap.com/v1alpha1
kind: PD
metadata:
  creationTimestamp: "2026-12-31T17:17:48Z"
  generation: 1
  name: pd-k1
  namespace: tidb-v2
  resourceVersion: "797"
  uid: 756e3a20-227e-4cc4-9d8b-994a21814546
spec:
  cluster:
    name: second
status:
  conditions:
  - lastTransitionTime: "2026-12-31T17:18:23Z"
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: Ready
  - observedGeneration: 1
    status: "True"
    type: Synced
  isLeader: false
  observedGeneration: 1
---
apiVersion: core.pingcap.com/v1alpha1
kind: PD
metadata:
  creationTimestamp: "2026-12-31T17:17:48Z"
  generation: 1
  name: pd-m2
  namespace: tidb-v2
  resourceVersion: "742"
  uid: c0617e9a-4d70-4503-bc6b-7cc38ad65b4b
spec:
  cluster:
    name: second
status:
  conditions:
  - lastTransitionTime: "2026-12-31T17:18:17Z"
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: Ready
  - observedGeneration: 1
    status: "True"
    type: Synced
  isLeader: false
  observedGeneration: 1
---
apiVersion: core.pingcap.com/v1alpha1
kind: PD
metadata:
  creationTimestamp: "2026-12-31T17:17:48Z"
  generation: 1
  name: pd-x3
  namespace: tidb-v2
  resourceVersion: "858"
  uid: b5f61019-10b7-480d-8a92-5116ff2f64fe
spec:
  cluster:
    name: second
status:
  conditions:
  - lastTransitionTime: "2026-12-31T17:18:47Z"
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: Ready
  - observedGeneration: 1
    status: "True"
    type: Synced
  isLeader: true
  observedGeneration: 1
---
apiVersion: core.pingcap.com/v1alpha1
kind: TiKVGroup
metadata:
  creationTimestamp: "2026-12-31T17:17:48Z"
  generation: 1
  name: cold
  namespace: tidb-v2
  resourceVersion: "478"
  uid: 3cd2330e-e02a-47cf-b6f0-02a44bbcbc30
spec:
  cluster:
    name: second
  replicas: 1
status:
  conditions:
  - observedGeneration: 1
    reason: Synced
    status: "True"
    type: Synced
  observedGeneration: 1
  version: v8.5.2
---
apiVersion: core.pingcap.com/v1alpha1
kind: TiKVGroup
metadata:
  creationTimestamp: "2026-12-31T17:17:48Z"
  generation: 1
  name: hot
  namespace: tidb-v2
  resourceVersion: "479"
  uid: e5dffb15-16d3-4978-b5c1-2131f2c0bc2d
spec:
  cluster:
    name: second
  replicas: 2
status:
  conditions:
  - observedGeneration: 1
    reason: Synced
    status: "True"
    type: Synced
  observedGeneration: 1
  version: v8.5.2
---
apiVersion: core.pingcap.com/v1alpha1
kind: TiKV
metadata:
  creationTimestamp: "2026-12-31T17:17:48Z"
  generation: 1
  name: cold-c3
  namespace: tidb-v2
  resourceVersion: "535"
  uid: ccea2390-c5fa-4c36-9788-4e385a62a195
spec:
  cluster:
    name: second
status:
  conditions:
  - lastTransitionTime: "2026-12-31T17:17:50Z"
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: Ready
  - observedGeneration: 1
    status: "True"
    type: Synced
  observedGeneration: 1
  state: Serving
---
apiVersion: core.pingcap.com/v1alpha1
kind: TiKV
metadata:
  creationTimestamp: "2026-12-31T17:17:48Z"
  generation: 1
  name: hot-a1
  namespace: tidb-v2
  resourceVersion: "533"
  uid: 0c5ccf94-4608-400a-8f5a-fa190412be9e
spec:
  cluster:
    name: second
status:
  conditions:
  - lastTransitionTime: "2026-12-31T17:17:50Z"
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: Ready
  - observedGeneration: 1
    status: "True"
    type: Synced
  observedGeneration: 1
  state: Serving
---
apiVersion: core.pingcap.com/v1alpha1
kind: TiKV
metadata:
  creationTimestamp: "2026-12-31T17:17:48Z"
  generation: 1
  name: hot-b2
  namespace: tidb-v2
  resourceVersion: "924"
  uid: a67a6f9a-37e3-45e9-a0f4-fe7d0bc9b828
spec:
  cluster:
    name: second
status:
  conditions:
  - lastTransitionTime: "2026-12-31T17:17:50Z"
    observedGeneration: 1
    reason: PodTerminating
    status: "False"
    type: Ready
  - observedGeneration: 1
    status: "False"
    type: Synced
  observedGeneration: 1
  state: Serving
---
apiVersion: core.pingcap.com/v1alpha1
kind: TiDBGroup
metadata:
  creationTimestamp: "2026-12-31T17:17:48Z"
  generation: 1
  name: tidb
  namespace: tidb-v2
  resourceVersion: "480"
  uid: 505cdf5e-d5cb-480e-9210-efdf66efc788
spec:
  cluster:
    name: second
  replicas: 1
status:
  conditions:
  - observedGeneration: 1
    reason: Synced
    status: "True"
    type: Synced
  observedGeneration: 1
  version: v8.5.2
---
apiVersion: core.pingcap.com/v1alpha1
kind: TiDB
metadata:
  creationTimestamp: "2026-12-31T17:17:48Z"
  generation: 1
  name: tidb-d1
  namespace: tidb-v2
  resourceVersion: "536"
  uid: 82ca7811-9fa5-4440-bfb9-67f5c3f88633
spec:
  cluster:
    name: second
status:
  conditions:
  - lastTransitionTime: "2026-12-31T17:17:50Z"
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: Ready
  - observedGeneration: 1
    status: "True"
    type: Synced
  observedGeneration: 1
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  creationTimestamp: "2026-12-31T17:17:40Z"
  generation: 1
  name: basic-monitor
  namespace: tidb-cluster
  resourceVersion: "412"
  uid: cc908ea5-0400-41c3-84a2-66b9fdf3eaaa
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
  creationTimestamp: "2026-12-31T17:17:40Z"
  generation: 1
  name: basic-pd
  namespace: tidb-cluster
  resourceVersion: "844"
  uid: efe81bcc-42a7-4d52-8120-53713b38ba80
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
  creationTimestamp: "2026-12-31T17:17:41Z"
  generation: 1
  name: basic-tidb
  namespace: tidb-cluster
  resourceVersion: "420"
  uid: 318618ec-596e-476a-880f-96207316fdc1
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
  creationTimestamp: "2026-12-31T17:17:40Z"
  generation: 1
  name: basic-tidb-dashboard
  namespace: tidb-cluster
  resourceVersion: "422"
  uid: 09191e6b-6940-43c0-90af-7e12df4451e1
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
  creationTimestamp: "2026-12-31T17:17:41Z"
  generation: 1
  name: basic-tikv
  namespace: tidb-cluster
  resourceVersion: "917"
  uid: ac057d0d-2c8d-4d98-9ce8-24427ede1567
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
  creationTimestamp: "2026-12-31T17:17:40Z"
  generation: 1
  name: haproxy
  namespace: default
  resourceVersion: "315"
  uid: c72b30a0-5f63-40cc-93b4-ef09441cb1ae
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
  - lastTransitionTime: "2026-12-31T17:17:43Z"
    lastUpdateTime: "2026-12-31T17:17:43Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-12-31T17:17:41Z"
    lastUpdateTime: "2026-12-31T17:17:43Z"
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
  creationTimestamp: "2026-12-31T17:17:40Z"
  generation: 1
  name: basic-discovery
  namespace: tidb-cluster
  resourceVersion: "356"
  uid: 111e5092-aef3-49b5-b8cf-ae2b4bdbb14b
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
  - lastTransitionTime: "2026-12-31T17:17:43Z"
    lastUpdateTime: "2026-12-31T17:17:43Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-12-31T17:17:42Z"
    lastUpdateTime: "2026-12-31T17:17:43Z"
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
  creationTimestamp: "2026-12-31T17:17:41Z"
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
    uid: c72b30a0-5f63-40cc-93b4-ef09441cb1ae
  resourceVersion: "303"
  uid: 7ff3019e-2e80-40e8-849d-c29d8d4e3757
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
  creationTimestamp: "2026-12-31T17:17:41Z"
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
    uid: 111e5092-aef3-49b5-b8cf-ae2b4bdbb14b
  resourceVersion: "351"
  uid: 9c77b98f-cb48-4e15-b42a-c0afb53cc33f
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
  creationTimestamp: "2026-12-31T17:17:42Z"
  generateName: haproxy-5d9d867c5d-
  generation: 1
  labels:
    app: haproxy
    pod-template-hash: 5d9d867c5d
  name: haproxy-5d9d867c5d-kp9v9
  namespace: default
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: haproxy-5d9d867c5d
    uid: 7ff3019e-2e80-40e8-849d-c29d8d4e3757
  resourceVersion: "292"
  uid: b30a6c7b-2486-4383-8c61-47896482d980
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
      name: kube-api-access-4mr28
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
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
  - name: kube-api-access-4mr28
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
    lastTransitionTime: "2026-12-31T17:17:42Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:17:42Z"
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
    kvm.ng.tidbcloud.com/for: tidb-v2/hot-tikv-b2
    kvm.ng.tidbcloud.com/nodes-hash: ae4f0e4dfc5cc1f5
    kvm.ng.tidbcloud.com/spec-hash: c6d42741884b71df
  creationTimestamp: "2026-12-31T17:19:17Z"
  generation: 1
  labels:
    kvm.ng.tidbcloud.com/placeholder: move
  name: kuo-placeholder-7107f8ea05d8f6a7
  namespace: kuo-system
  resourceVersion: "894"
  uid: fc9ddde8-2ed5-49d5-9b26-d2c2b750be7d
spec:
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - key: kvm.ng.tidbcloud.com/node-id
            operator: NotIn
            values:
            - d53a3af67e602088
            - ce130c472b2ceb1c
            - caf89051e20ca607
            - ad837ec17fe91946
            - 476d11455ff368ee
            - cb573a0d1bb5aeee
            - 7f3421e4eeaaa8a2
            - e3b8978c15398ada
            - 35386e70260ebe4a
    podAffinity: {}
    podAntiAffinity: {}
  automountServiceAccountToken: false
  containers:
  - image: registry.k8s.io/pause:3.10
    imagePullPolicy: IfNotPresent
    name: placeholder
    resources: {}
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
  nodeName: tikv-1a-v1-34-0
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
  - key: dedicated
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
    lastTransitionTime: "2026-12-31T17:19:17Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:19:21Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: BestEffort
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:17:42Z"
  generateName: basic-discovery-64c75bcc7c-
  generation: 1
  labels:
    app.kubernetes.io/component: discovery
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
    pod-template-hash: 64c75bcc7c
  name: basic-discovery-64c75bcc7c-qbhs9
  namespace: tidb-cluster
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: basic-discovery-64c75bcc7c
    uid: 9c77b98f-cb48-4e15-b42a-c0afb53cc33f
  resourceVersion: "348"
  uid: 1ededc8f-32c6-4f51-b4f6-a12ec653221c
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
      name: kube-api-access-zfngs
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
  - name: kube-api-access-zfngs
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
    lastTransitionTime: "2026-12-31T17:17:42Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:17:43Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: BestEffort
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:17:42Z"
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
    uid: cc908ea5-0400-41c3-84a2-66b9fdf3eaaa
  resourceVersion: "411"
  uid: 33ca4c35-23c2-434d-9dc9-de6e1aa2e3f5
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
      name: kube-api-access-lg9xl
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
  - name: kube-api-access-lg9xl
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
    lastTransitionTime: "2026-12-31T17:17:44Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:17:45Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:18:21Z"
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
    uid: efe81bcc-42a7-4d52-8120-53713b38ba80
  resourceVersion: "780"
  uid: 21d9f740-8068-4ab1-8961-59dae08dc02c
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
      name: kube-api-access-45dmj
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
  - name: kube-api-access-45dmj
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
    lastTransitionTime: "2026-12-31T17:18:21Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:18:21Z"
    status: "True"
    type: Ready
  nominatedNodeName: pd-1a-v1-34-0
  phase: Running
  podIP: 192.0.2.9
  podIPs:
  - ip: 192.0.2.9
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:18:14Z"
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
    uid: efe81bcc-42a7-4d52-8120-53713b38ba80
  resourceVersion: "723"
  uid: a22b8549-bc39-42c0-8274-6f996e4e9859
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
      name: kube-api-access-5gqbb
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
  - name: kube-api-access-5gqbb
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
    lastTransitionTime: "2026-12-31T17:18:14Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:18:15Z"
    status: "True"
    type: Ready
  nominatedNodeName: pd-1b-v1-34-0
  phase: Running
  podIP: 192.0.2.7
  podIPs:
  - ip: 192.0.2.7
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:18:40Z"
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
    uid: efe81bcc-42a7-4d52-8120-53713b38ba80
  resourceVersion: "841"
  uid: c7b33b62-7369-4a21-acaf-68f2394cabe7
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
      name: kube-api-access-q4dl8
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
  - name: kube-api-access-q4dl8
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
    lastTransitionTime: "2026-12-31T17:18:41Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:18:43Z"
    status: "True"
    type: Ready
  nominatedNodeName: pd-1c-v1-34-0
  phase: Running
  podIP: 192.0.2.11
  podIPs:
  - ip: 192.0.2.11
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:17:43Z"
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
    uid: 318618ec-596e-476a-880f-96207316fdc1
  resourceVersion: "417"
  uid: 57d149bb-fa37-43ed-b526-eb5d73424a91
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
      name: kube-api-access-gwl6h
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-tidb-0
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
  - name: kube-api-access-gwl6h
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
    lastTransitionTime: "2026-12-31T17:17:43Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:17:45Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:17:43Z"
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
    uid: 318618ec-596e-476a-880f-96207316fdc1
  resourceVersion: "419"
  uid: 08bdc1ea-d537-4531-afed-78c34fb06d42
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
      name: kube-api-access-9rb27
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-tidb-1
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
  - name: kube-api-access-9rb27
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
    lastTransitionTime: "2026-12-31T17:17:43Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:17:45Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:17:42Z"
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
    uid: 09191e6b-6940-43c0-90af-7e12df4451e1
  resourceVersion: "421"
  uid: 163693fc-f410-4017-867c-5cf51a646fbe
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
      name: kube-api-access-vkk6z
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
  - name: kube-api-access-vkk6z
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
    lastTransitionTime: "2026-12-31T17:17:44Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:17:46Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:17:42Z"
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
    uid: ac057d0d-2c8d-4d98-9ce8-24427ede1567
  resourceVersion: "423"
  uid: 41c0df1f-8c3f-48d2-adae-80227001d255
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
      name: kube-api-access-22vkd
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
  - name: kube-api-access-22vkd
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
    lastTransitionTime: "2026-12-31T17:17:44Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:17:46Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:17:43Z"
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
    uid: ac057d0d-2c8d-4d98-9ce8-24427ede1567
  resourceVersion: "432"
  uid: 2012d416-d17d-4523-a0b8-60a9aaf9416e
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
      name: kube-api-access-lvn7q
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
  - name: kube-api-access-lvn7q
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
    lastTransitionTime: "2026-12-31T17:17:44Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:17:46Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:19:30Z"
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
    uid: ac057d0d-2c8d-4d98-9ce8-24427ede1567
  resourceVersion: "916"
  uid: f8f12c9b-cd36-46b0-9fd7-720f22c823b0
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
      name: kube-api-access-qqxrg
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
  - name: kube-api-access-qqxrg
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
    lastTransitionTime: "2026-12-31T17:19:31Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:19:33Z"
    status: "True"
    type: Ready
  nominatedNodeName: tikv-1c-v1-34-0
  phase: Running
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:17:49Z"
  generation: 1
  labels:
    app.kubernetes.io/component: tikv
    app.kubernetes.io/instance: second
    app.kubernetes.io/managed-by: tidb-operator
    pingcap.com/cluster: second
    pingcap.com/component: tikv
    pingcap.com/group: cold
    pingcap.com/instance: cold-c3
    pingcap.com/managed-by: tidb-operator
  name: cold-tikv-c3
  namespace: tidb-v2
  resourceVersion: "516"
  uid: 4bd1af37-b920-4163-80c3-f8d07cf32a12
spec:
  containers:
  - image: never-pulled
    imagePullPolicy: Always
    name: tikv
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-fm4wx
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: tikv-1c-v1-33-0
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
  - key: dedicated
    value: tikv
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-fm4wx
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
    lastTransitionTime: "2026-12-31T17:17:49Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:17:50Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: BestEffort
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:17:49Z"
  generation: 1
  labels:
    app.kubernetes.io/component: tikv
    app.kubernetes.io/instance: second
    app.kubernetes.io/managed-by: tidb-operator
    pingcap.com/cluster: second
    pingcap.com/component: tikv
    pingcap.com/group: hot
    pingcap.com/instance: hot-a1
    pingcap.com/managed-by: tidb-operator
  name: hot-tikv-a1
  namespace: tidb-v2
  resourceVersion: "517"
  uid: db2c2edf-0f70-4d5e-9ed3-d9897f20e971
spec:
  containers:
  - image: never-pulled
    imagePullPolicy: Always
    name: tikv
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-fh8fr
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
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
  - key: dedicated
    value: tikv
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-fh8fr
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
    lastTransitionTime: "2026-12-31T17:17:49Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:17:50Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: BestEffort
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:17:49Z"
  deletionGracePeriodSeconds: 30
  deletionTimestamp: "2026-12-31T17:20:04Z"
  generation: 2
  labels:
    app.kubernetes.io/component: tikv
    app.kubernetes.io/instance: second
    app.kubernetes.io/managed-by: tidb-operator
    pingcap.com/cluster: second
    pingcap.com/component: tikv
    pingcap.com/group: hot
    pingcap.com/instance: hot-b2
    pingcap.com/managed-by: tidb-operator
  name: hot-tikv-b2
  namespace: tidb-v2
  resourceVersion: "920"
  uid: 850c6b6e-1325-48fa-9279-194c40c9c77b
spec:
  containers:
  - image: never-pulled
    imagePullPolicy: Always
    name: tikv
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-lvlt2
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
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
  - key: dedicated
    value: tikv
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-lvlt2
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
    lastTransitionTime: "2026-12-31T17:17:49Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:17:50Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:19:34Z"
    message: 'Eviction API: evicting'
    reason: EvictionByEvictionAPI
    status: "True"
    type: DisruptionTarget
  phase: Running
  qosClass: BestEffort
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:18:22Z"
  generation: 1
  labels:
    app.kubernetes.io/component: pd
    app.kubernetes.io/instance: second
    app.kubernetes.io/managed-by: tidb-operator
    pingcap.com/cluster: second
    pingcap.com/component: pd
    pingcap.com/group: pd
    pingcap.com/instance: pd-k1
    pingcap.com/managed-by: tidb-operator
  name: pd-pd-k1
  namespace: tidb-v2
  resourceVersion: "795"
  uid: 74b17c92-88f8-4723-addd-fb009d40fcea
spec:
  containers:
  - image: never-pulled
    imagePullPolicy: Always
    name: pd
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-h66c6
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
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
  - key: dedicated
    value: pd
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-h66c6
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
    lastTransitionTime: "2026-12-31T17:18:22Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:18:23Z"
    status: "True"
    type: Ready
  phase: Running
  podIP: 192.0.2.10
  podIPs:
  - ip: 192.0.2.10
  qosClass: BestEffort
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:18:16Z"
  generation: 1
  labels:
    app.kubernetes.io/component: pd
    app.kubernetes.io/instance: second
    app.kubernetes.io/managed-by: tidb-operator
    pingcap.com/cluster: second
    pingcap.com/component: pd
    pingcap.com/group: pd
    pingcap.com/instance: pd-m2
    pingcap.com/managed-by: tidb-operator
  name: pd-pd-m2
  namespace: tidb-v2
  resourceVersion: "737"
  uid: 2ee1f6c0-ba07-48a2-bc8e-c46019728a98
spec:
  containers:
  - image: never-pulled
    imagePullPolicy: Always
    name: pd
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-wfzf6
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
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
  - key: dedicated
    value: pd
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-wfzf6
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
    lastTransitionTime: "2026-12-31T17:18:16Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:18:17Z"
    status: "True"
    type: Ready
  phase: Running
  podIP: 192.0.2.8
  podIPs:
  - ip: 192.0.2.8
  qosClass: BestEffort
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:18:46Z"
  generation: 1
  labels:
    app.kubernetes.io/component: pd
    app.kubernetes.io/instance: second
    app.kubernetes.io/managed-by: tidb-operator
    pingcap.com/cluster: second
    pingcap.com/component: pd
    pingcap.com/group: pd
    pingcap.com/instance: pd-x3
    pingcap.com/managed-by: tidb-operator
  name: pd-pd-x3
  namespace: tidb-v2
  resourceVersion: "856"
  uid: 70304a72-1ae7-4c27-96b6-e1843d6316ff
spec:
  containers:
  - image: never-pulled
    imagePullPolicy: Always
    name: pd
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-425cz
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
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
  - key: dedicated
    value: pd
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-425cz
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
    lastTransitionTime: "2026-12-31T17:18:46Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:18:47Z"
    status: "True"
    type: Ready
  phase: Running
  podIP: 192.0.2.12
  podIPs:
  - ip: 192.0.2.12
  qosClass: BestEffort
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:17:49Z"
  generation: 1
  labels:
    app.kubernetes.io/component: tidb
    app.kubernetes.io/instance: second
    app.kubernetes.io/managed-by: tidb-operator
    pingcap.com/cluster: second
    pingcap.com/component: tidb
    pingcap.com/group: tidb
    pingcap.com/instance: tidb-d1
    pingcap.com/managed-by: tidb-operator
  name: tidb-tidb-d1
  namespace: tidb-v2
  resourceVersion: "522"
  uid: 3a63868a-ebee-4ec4-a1c5-f2208fc0c611
spec:
  containers:
  - image: never-pulled
    imagePullPolicy: Always
    name: tidb
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-kcmhk
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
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
  - name: kube-api-access-kcmhk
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
    lastTransitionTime: "2026-12-31T17:17:49Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:17:50Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: BestEffort
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  annotations:
    pv.kubernetes.io/bind-completed: "yes"
    pv.kubernetes.io/bound-by-controller: "yes"
  creationTimestamp: "2026-12-31T17:17:41Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: pd
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
  name: pd-basic-pd-0
  namespace: tidb-cluster
  resourceVersion: "282"
  uid: 51a21eba-473c-4999-a551-508216a50342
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
  creationTimestamp: "2026-12-31T17:17:42Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: pd
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
  name: pd-basic-pd-1
  namespace: tidb-cluster
  resourceVersion: "389"
  uid: 461694a7-f750-4fa4-acd0-e89bd0dbd328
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
  creationTimestamp: "2026-12-31T17:17:42Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: pd
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
  name: pd-basic-pd-2
  namespace: tidb-cluster
  resourceVersion: "395"
  uid: 794fff80-02ee-4ede-b1de-b9dd3d77342a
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
  creationTimestamp: "2026-12-31T17:17:41Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: tidb-dashboard
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-dashboard
  name: tidb-dashboard-basic-tidb-dashboard-0
  namespace: tidb-cluster
  resourceVersion: "337"
  uid: 68f7ce38-783d-4cf7-82ae-25529fc5d320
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
  creationTimestamp: "2026-12-31T17:17:41Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: monitor
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
  name: tidbmonitor-basic-monitor-0
  namespace: tidb-cluster
  resourceVersion: "307"
  uid: 59d963c5-5535-4349-ae88-bb336d120989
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
  creationTimestamp: "2026-12-31T17:17:41Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: tikv
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
  name: tikv-basic-tikv-0
  namespace: tidb-cluster
  resourceVersion: "357"
  uid: 4e5c6d48-f065-402a-a024-afbb8c5c0ced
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
  creationTimestamp: "2026-12-31T17:17:43Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: tikv
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
  name: tikv-basic-tikv-1
  namespace: tidb-cluster
  resourceVersion: "408"
  uid: cd4532e8-8c87-4e27-8e2b-43d64888f6a9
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
  creationTimestamp: "2026-12-31T17:17:43Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: tikv
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
  name: tikv-basic-tikv-2
  namespace: tidb-cluster
  resourceVersion: "401"
  uid: 5261220d-9652-47ea-b8af-6493cd3566ab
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
  creationTimestamp: "2026-12-31T17:17:40Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: tidb-cluster-pd-basic-pd-0
  resourceVersion: "269"
  uid: 579ba7f4-9004-49dd-a226-f7fa169e91dc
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
    resourceVersion: "244"
    uid: 51a21eba-473c-4999-a551-508216a50342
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
  lastPhaseTransitionTime: "2026-12-31T17:17:42Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:17:40Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: tidb-cluster-pd-basic-pd-1
  resourceVersion: "371"
  uid: 80815da8-2328-4d01-958b-f8fd1d798da1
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
    resourceVersion: "299"
    uid: 461694a7-f750-4fa4-acd0-e89bd0dbd328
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
  lastPhaseTransitionTime: "2026-12-31T17:17:44Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:17:40Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: tidb-cluster-pd-basic-pd-2
  resourceVersion: "392"
  uid: ead1ae2b-41be-40e0-a5bf-d5ec332d205f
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
    resourceVersion: "302"
    uid: 794fff80-02ee-4ede-b1de-b9dd3d77342a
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
  lastPhaseTransitionTime: "2026-12-31T17:17:44Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:17:40Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: tidb-cluster-tidb-dashboard-basic-tidb-dashboard-0
  resourceVersion: "327"
  uid: a3f8b23a-993e-46a4-9aec-2083ea1b9ebe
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
    resourceVersion: "251"
    uid: 68f7ce38-783d-4cf7-82ae-25529fc5d320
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
  lastPhaseTransitionTime: "2026-12-31T17:17:43Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:17:40Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: tidb-cluster-tidbmonitor-basic-monitor-0
  resourceVersion: "289"
  uid: f60d3b05-8eb0-4779-9574-c09b23fadb38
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
    resourceVersion: "245"
    uid: 59d963c5-5535-4349-ae88-bb336d120989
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
  lastPhaseTransitionTime: "2026-12-31T17:17:42Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:17:40Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: tidb-cluster-tikv-basic-tikv-0
  resourceVersion: "346"
  uid: 6c72391a-1b88-4cb4-ad2e-d61a9703c44a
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
    resourceVersion: "252"
    uid: 4e5c6d48-f065-402a-a024-afbb8c5c0ced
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
  lastPhaseTransitionTime: "2026-12-31T17:17:43Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:17:40Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: tidb-cluster-tikv-basic-tikv-1
  resourceVersion: "405"
  uid: 1dcbe810-a4a0-41c3-860e-67d70fba53bc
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
    resourceVersion: "309"
    uid: cd4532e8-8c87-4e27-8e2b-43d64888f6a9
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
  lastPhaseTransitionTime: "2026-12-31T17:17:44Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:17:41Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: tidb-cluster-tikv-basic-tikv-2
  resourceVersion: "398"
  uid: 5683445b-64de-4efa-b4e8-1bdb86ed8b98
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
    resourceVersion: "308"
    uid: 5261220d-9652-47ea-b8af-6493cd3566ab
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
  lastPhaseTransitionTime: "2026-12-31T17:17:44Z"
  phase: Bound
---
apiVersion: scheduling.k8s.io/v1
description: Holds room for a database pod that is about to move, and gives way to
  any other pod.
kind: PriorityClass
metadata:
  creationTimestamp: "2026-12-31T17:18:04Z"
  generation: 1
  labels:
    app.kubernetes.io/name: kuo
  name: kuo-placeholder
  resourceVersion: "563"
  uid: fae7533e-4a65-4d91-ac7c-42406484f22d
preemptionPolicy: Never
value: -1
