apiVersion: kvm.ng.tidbcloud.com/v1
kind: UpgradeOperation
metadata:
  creationTimestamp: "2026-12-31T17:18:01Z"
  generation: 1
  name: local-to-1-34-move
  namespace: test-cgb2kaiz
  resourceVersion: "583"
  uid: f14d7ed3-cb2f-417c-b256-bc1b8a315cd0
spec:
  dataPlaneId: local
  expectedDuration: 4h20m
  paused: false
  schedule: "2026-12-31T17:17:52Z"
  startDeadline: 1h
  steps:
  - options:
      timeout: 1h30m
    target: dataplane-infra
    version: "1.34"
  - options:
      timeout: 20m
    target: PD
    version: "1.34"
  - options:
      timeout: 1h
    target: TIKV
    version: "1.34"
  - options:
      timeout: 1h30m
    target: TIDB
    version: "1.34"
  targetVersion: "1.34"
  ttl: 8760h
status:
  beginTime: "2026-12-31T17:18:01Z"
  conditions:
  - lastTransitionTime: "2026-12-31T17:18:01Z"
    message: local
    observedGeneration: 1
    reason: NamedBySpec
    status: "True"
    type: DataPlaneObserved
  - lastTransitionTime: "2026-12-31T17:18:01Z"
    message: the plan fits the data plane
    observedGeneration: 1
    reason: PlanPlayed
    status: "True"
    type: PreflightPassed
  - lastTransitionTime: "2026-12-31T17:18:03Z"
    message: 'step 1 of 4 (dataplane-infra 1.34): the control plane is on v1.34.3;
      waiting for you to add a node on 1.34 with dedicated=pd in eu-west-1b; add a
      node on 1.34 with dedicated=pd in eu-west-1c; add a node on 1.34 with dedicated=tidb;
      add a node on 1.34 with dedicated=tidb in eu-west-1a; add a node on 1.34 with
      dedicated=tikv in eu-west-1a; add a node on 1.34 with dedicated=tikv in eu-west-1b;
      add a node on 1.34 with dedicated=tikv in eu-west-1c'
    observedGeneration: 1
    reason: WaitingForUser
    status: "False"
    type: Progressing
  - lastTransitionTime: "2026-12-31T17:18:01Z"
    message: ""
    observedGeneration: 1
    reason: Running
    status: "False"
    type: Completed
  - lastTransitionTime: "2026-12-31T17:18:01Z"
    message: ""
    observedGeneration: 1
    reason: Running
    status: "False"
    type: Failed
  - lastTransitionTime: "2026-12-31T17:18:01Z"
    message: ""
    observedGeneration: 1
    reason: WithinTimeout
    status: "False"
    type: StepTimedOut
  - lastTransitionTime: "2026-12-31T17:18:01Z"
    message: ""
    observedGeneration: 1
    reason: WithinExpectedDuration
    status: "False"
    type: Overdue
  - lastTransitionTime: "2026-12-31T17:18:10Z"
    message: 7 7
    observedGeneration: 1
    reason: GateWasShut
    status: "True"
    type: TimeHeld
  - lastTransitionTime: "2026-12-31T17:18:16Z"
    message: ""
    observedGeneration: 1
    reason: GateShut
    status: "True"
    type: Held
  - lastTransitionTime: "2026-12-31T17:18:16Z"
    message: |-
      add a node on 1.34 with dedicated=pd in eu-west-1b
      add a node on 1.34 with dedicated=pd in eu-west-1c
      add a node on 1.34 with dedicated=tidb
      add a node on 1.34 with dedicated=tidb in eu-west-1a
      add a node on 1.34 with dedicated=tikv in eu-west-1a
      add a node on 1.34 with dedicated=tikv in eu-west-1b
      add a node on 1.34 with dedicated=tikv in eu-west-1c
    observedGeneration: 1
    reason: WaitingForUser
    status: "True"
    type: Checklist
  currentStep:
    beginTime: "2026-12-31T17:18:01Z"
    lastAPICallTime: "2026-12-31T17:18:03Z"
    message: the control plane is on v1.34.3; waiting for you to add a node on 1.34
      with dedicated=pd in eu-west-1b; add a node on 1.34 with dedicated=pd in eu-west-1c;
      add a node on 1.34 with dedicated=tidb; add a node on 1.34 with dedicated=tidb
      in eu-west-1a; add a node on 1.34 with dedicated=tikv in eu-west-1a; add a node
      on 1.34 with dedicated=tikv in eu-west-1b; add a node on 1.34 with dedicated=tikv
      in eu-west-1c
    options:
      timeout: 1h30m
    target: dataplane-infra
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
    targetVersion: "1.34"
  message: 'step 1 of 4 (dataplane-infra 1.34): the control plane is on v1.34.3; waiting
    for you to add a node on 1.34 with dedicated=pd in eu-west-1b; add a node on 1.34
    with dedicated=pd in eu-west-1c; add a node on 1.34 with dedicated=tidb; add a
    node on 1.34 with dedicated=tidb in eu-west-1a; add a node on 1.34 with dedicated=tikv
    in eu-west-1a; add a node on 1.34 with dedicated=tikv in eu-west-1b; add a node
    on 1.34 with dedicated=tikv in eu-west-1c ; to abort: kubectl annotate kuo local-to-1-34-move
    -n test-cgb2kaiz --overwrite kvm.ng.tidbcloud.com/abort=d400082678'
  observedGeneration: 1
  pendingSteps:
  - options:
      timeout: 20m
    target: PD
    version: "1.34"
  - options:
      timeout: 1h
    target: TIKV
    version: "1.34"
  - options:
      timeout: 1h30m
    target: TIDB
    version: "1.34"
  phase: Running
  resourcePools:
  - components:
    - componentType: TIDB
      id: monitor
      nodeVersion: v1.33.4-eks-99d6cc0
      phase: Running
      version: v8.5.0
    - componentType: PD
      id: pd
      nodeVersion: v1.33.4-eks-99d6cc0
      phase: Running
      version: v8.5.0
    - componentType: TIDB
      id: tidb
      nodeVersion: v1.33.4-eks-99d6cc0
      phase: Running
      version: v8.5.0
    - componentType: TIKV
      id: tikv
      nodeVersion: v1.33.4-eks-99d6cc0
      phase: Running
      version: v8.5.0
    - componentType: PD
      id: discovery
      nodeVersion: v1.33.4-eks-99d6cc0
      phase: Suspended
      version: v8.5.0
    - componentType: TIDB
      id: tidb-dashboard
      nodeVersion: v1.33.4-eks-99d6cc0
      phase: Suspended
      version: v8.5.0
    id: tidb-cluster/basic
    phase: Running
    version: v8.5.0
  - components:
    - componentType: TIDB
      id: monitor
      nodeVersion: v1.33.4-eks-99d6cc0
      phase: Running
    id: tidb-cluster/metrics
    phase: Running
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-12-31T17:17:44Z"
  labels:
    alpha.eksctl.io/nodegroup-name: admin-1a-v1-33
    dedicated: admin
    kubernetes.io/hostname: admin-1a-v1-33-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1a
  name: admin-1a-v1-33-0
  resourceVersion: "216"
  uid: 48a1bf8a-9336-4ae6-bcbe-f1cdccc690a6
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
    lastTransitionTime: "2026-12-31T17:17:44Z"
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
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","waiting":true,"since":"2026-12-31T17:17:44Z"}'
  creationTimestamp: "2026-12-31T17:17:44Z"
  labels:
    alpha.eksctl.io/nodegroup-name: pd-1a-v1-33
    dedicated: pd
    kubernetes.io/hostname: pd-1a-v1-33-0
    kubernetes.io/os: linux
    kvm.ng.tidbcloud.com/node-id: ce130c472b2ceb1c
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1a
  name: pd-1a-v1-33-0
  resourceVersion: "537"
  uid: f7f2bfb0-f9ba-4cb9-9529-aa8803a8b467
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
    lastTransitionTime: "2026-12-31T17:17:44Z"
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
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","waiting":true,"since":"2026-12-31T17:17:44Z"}'
  creationTimestamp: "2026-12-31T17:18:14Z"
  labels:
    alpha.eksctl.io/nodegroup-name: pd-1a-v1-34
    dedicated: pd
    kubernetes.io/hostname: pd-1a-v1-34-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1a
  name: pd-1a-v1-34-0
  resourceVersion: "582"
  uid: 9bf66bf5-9179-4e3d-8b8f-14a527bb1748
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
    lastTransitionTime: "2026-12-31T17:18:14Z"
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
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","waiting":true,"since":"2026-12-31T17:17:44Z"}'
  creationTimestamp: "2026-12-31T17:17:44Z"
  labels:
    alpha.eksctl.io/nodegroup-name: pd-1b-v1-33
    dedicated: pd
    kubernetes.io/hostname: pd-1b-v1-33-0
    kubernetes.io/os: linux
    kvm.ng.tidbcloud.com/node-id: caf89051e20ca607
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1b
  name: pd-1b-v1-33-0
  resourceVersion: "540"
  uid: 81aaf323-86b6-42e5-a64c-c2fc13d60d0f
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
    lastTransitionTime: "2026-12-31T17:17:44Z"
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
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","waiting":true,"since":"2026-12-31T17:17:44Z"}'
  creationTimestamp: "2026-12-31T17:17:44Z"
  labels:
    alpha.eksctl.io/nodegroup-name: pd-1c-v1-33
    dedicated: pd
    kubernetes.io/hostname: pd-1c-v1-33-0
    kubernetes.io/os: linux
    kvm.ng.tidbcloud.com/node-id: ad837ec17fe91946
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1c
  name: pd-1c-v1-33-0
  resourceVersion: "543"
  uid: 5688b02b-fc30-4672-8d64-089fee92436f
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
    lastTransitionTime: "2026-12-31T17:17:44Z"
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
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","waiting":true,"since":"2026-12-31T17:17:44Z"}'
  creationTimestamp: "2026-12-31T17:17:44Z"
  labels:
    alpha.eksctl.io/nodegroup-name: tidb-1a-v1-33
    dedicated: tidb
    kubernetes.io/hostname: tidb-1a-v1-33-0
    kubernetes.io/os: linux
    kvm.ng.tidbcloud.com/node-id: 476d11455ff368ee
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1a
  name: tidb-1a-v1-33-0
  resourceVersion: "549"
  uid: edfcf18f-ab0b-468e-9fdf-52c4e3201096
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
    lastTransitionTime: "2026-12-31T17:17:44Z"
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
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","waiting":true,"since":"2026-12-31T17:17:44Z"}'
  creationTimestamp: "2026-12-31T17:17:44Z"
  labels:
    alpha.eksctl.io/nodegroup-name: tidb-1c-v1-33
    dedicated: tidb
    kubernetes.io/hostname: tidb-1c-v1-33-0
    kubernetes.io/os: linux
    kvm.ng.tidbcloud.com/node-id: cb573a0d1bb5aeee
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1c
  name: tidb-1c-v1-33-0
  resourceVersion: "546"
  uid: cf22924f-2626-4d1f-b854-db07bca96e82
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
    lastTransitionTime: "2026-12-31T17:17:44Z"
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
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","waiting":true,"since":"2026-12-31T17:17:44Z"}'
  creationTimestamp: "2026-12-31T17:17:44Z"
  labels:
    alpha.eksctl.io/nodegroup-name: tikv-1a-v1-33
    dedicated: tikv
    kubernetes.io/hostname: tikv-1a-v1-33-0
    kubernetes.io/os: linux
    kvm.ng.tidbcloud.com/node-id: 7f3421e4eeaaa8a2
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1a
  name: tikv-1a-v1-33-0
  resourceVersion: "552"
  uid: d4bed08e-d891-460f-a8a9-616b369e429d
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
    lastTransitionTime: "2026-12-31T17:17:44Z"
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
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","waiting":true,"since":"2026-12-31T17:17:44Z"}'
  creationTimestamp: "2026-12-31T17:17:44Z"
  labels:
    alpha.eksctl.io/nodegroup-name: tikv-1b-v1-33
    dedicated: tikv
    kubernetes.io/hostname: tikv-1b-v1-33-0
    kubernetes.io/os: linux
    kvm.ng.tidbcloud.com/node-id: e3b8978c15398ada
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1b
  name: tikv-1b-v1-33-0
  resourceVersion: "554"
  uid: 33c34983-370b-49af-b2dd-39a3cf0f6641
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
    lastTransitionTime: "2026-12-31T17:17:44Z"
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
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","waiting":true,"since":"2026-12-31T17:17:44Z"}'
  creationTimestamp: "2026-12-31T17:17:44Z"
  labels:
    alpha.eksctl.io/nodegroup-name: tikv-1c-v1-33
    dedicated: tikv
    kubernetes.io/hostname: tikv-1c-v1-33-0
    kubernetes.io/os: linux
    kvm.ng.tidbcloud.com/node-id: 35386e70260ebe4a
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1c
  name: tikv-1c-v1-33-0
  resourceVersion: "557"
  uid: 5319e9b8-7a7a-4c36-8e41-181683745474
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
    lastTransitionTime: "2026-12-31T17:17:44Z"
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
apiVersion: pingcap.com/v1alpha1
kind: TidbCluster
metadata:
  creationTimestamp: "2026-12-31T17:17:45Z"
  generation: 6
  name: basic
  namespace: tidb-cluster
  resourceVersion: "439"
  uid: 16e80bce-6eb3-49f9-9b88-d28aa306ba96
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
      clientURL: http://basic-pd-2.basic-pd-peer.tidb-cluster.svc:2379
      health: true
      id: "10"
      name: basic-pd-2
    members:
      basic-pd-0:
        clientURL: http://basic-pd-0.basic-pd-peer.tidb-cluster.svc:2379
        health: true
        id: "4"
        name: basic-pd-0
      basic-pd-1:
        clientURL: http://basic-pd-1.basic-pd-peer.tidb-cluster.svc:2379
        health: true
        id: "9"
        name: basic-pd-1
      basic-pd-2:
        clientURL: http://basic-pd-2.basic-pd-peer.tidb-cluster.svc:2379
        health: true
        id: "10"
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
      "6":
        id: "6"
        ip: basic-tikv-0.basic-tikv-peer.tidb-cluster.svc
        leaderCount: 1000
        podName: basic-tikv-0
        state: Up
      "7":
        id: "7"
        ip: basic-tikv-1.basic-tikv-peer.tidb-cluster.svc
        leaderCount: 1000
        podName: basic-tikv-1
        state: Up
      "8":
        id: "8"
        ip: basic-tikv-2.basic-tikv-peer.tidb-cluster.svc
        leaderCount: 1000
        podName: basic-tikv-2
        state: Up
    synced: true
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  creationTimestamp: "2026-12-31T17:17:45Z"
  generation: 1
  name: basic-monitor
  namespace: tidb-cluster
  resourceVersion: "375"
  uid: 0017a689-54e8-4682-ac6d-82ec2453883e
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
  creationTimestamp: "2026-12-31T17:17:45Z"
  generation: 1
  name: basic-pd
  namespace: tidb-cluster
  resourceVersion: "436"
  uid: a644298a-c569-42fe-a867-8aeb7c0e06ee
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
  creationTimestamp: "2026-12-31T17:17:45Z"
  generation: 1
  name: basic-tidb
  namespace: tidb-cluster
  resourceVersion: "396"
  uid: 75cef21e-8781-430e-824b-56250df48d99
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
  creationTimestamp: "2026-12-31T17:17:45Z"
  generation: 1
  name: basic-tidb-dashboard
  namespace: tidb-cluster
  resourceVersion: "421"
  uid: 170c1d60-0415-4382-8288-c1e510ad7bfa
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
  creationTimestamp: "2026-12-31T17:17:45Z"
  generation: 1
  name: basic-tikv
  namespace: tidb-cluster
  resourceVersion: "429"
  uid: 6f59b228-c12b-4447-b28d-2c4f77a929ab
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
kind: StatefulSet
metadata:
  creationTimestamp: "2026-12-31T17:17:52Z"
  generation: 1
  name: metrics-monitor
  namespace: tidb-cluster
  resourceVersion: "451"
  uid: fea89e77-ee9e-4af6-a435-7b7d7fa1f357
spec:
  persistentVolumeClaimRetentionPolicy:
    whenDeleted: Retain
    whenScaled: Retain
  podManagementPolicy: OrderedReady
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app.kubernetes.io/component: monitor
      app.kubernetes.io/instance: metrics
      app.kubernetes.io/managed-by: tidb-operator
      app.kubernetes.io/name: tidb-cluster
  serviceName: ""
  template:
    metadata:
      labels:
        app.kubernetes.io/component: monitor
        app.kubernetes.io/instance: metrics
        app.kubernetes.io/managed-by: tidb-operator
        app.kubernetes.io/name: tidb-cluster
    spec:
      containers:
      - image: never-pulled
        imagePullPolicy: Always
        name: monitor
        resources: {}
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
status:
  availableReplicas: 1
  collisionCount: 0
  currentReplicas: 1
  currentRevision: metrics-monitor-7f4b47fd87
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  updateRevision: metrics-monitor-7f4b47fd87
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-12-31T17:17:45Z"
  generation: 1
  name: haproxy
  namespace: default
  resourceVersion: "302"
  uid: 3844d9f4-f5a4-4a2f-a098-a4465a2cad0b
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
  - lastTransitionTime: "2026-12-31T17:17:47Z"
    lastUpdateTime: "2026-12-31T17:17:47Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-12-31T17:17:46Z"
    lastUpdateTime: "2026-12-31T17:17:47Z"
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
  creationTimestamp: "2026-12-31T17:17:45Z"
  generation: 1
  name: basic-discovery
  namespace: tidb-cluster
  resourceVersion: "389"
  uid: ebf7831e-0bb3-49d9-b908-db7f7ba5c547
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
  - lastTransitionTime: "2026-12-31T17:17:49Z"
    lastUpdateTime: "2026-12-31T17:17:49Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-12-31T17:17:46Z"
    lastUpdateTime: "2026-12-31T17:17:49Z"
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
  creationTimestamp: "2026-12-31T17:17:46Z"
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
    uid: 3844d9f4-f5a4-4a2f-a098-a4465a2cad0b
  resourceVersion: "291"
  uid: 76eb3fd7-4e23-49ad-979b-b3617f604102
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
  creationTimestamp: "2026-12-31T17:17:46Z"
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
    uid: ebf7831e-0bb3-49d9-b908-db7f7ba5c547
  resourceVersion: "386"
  uid: bfe848e7-5d0f-4c18-a266-4fe0a02d4c2b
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
  creationTimestamp: "2026-12-31T17:17:46Z"
  generateName: haproxy-5d9d867c5d-
  generation: 1
  labels:
    app: haproxy
    pod-template-hash: 5d9d867c5d
  name: haproxy-5d9d867c5d-cxnmh
  namespace: default
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: haproxy-5d9d867c5d
    uid: 76eb3fd7-4e23-49ad-979b-b3617f604102
  resourceVersion: "278"
  uid: 61d6b748-e66c-4371-adb0-296aea69df99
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
      name: kube-api-access-m46s6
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
  - name: kube-api-access-m46s6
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
    lastTransitionTime: "2026-12-31T17:17:46Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:17:47Z"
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
    kvm.ng.tidbcloud.com/for: tidb-cluster/basic-tikv-1
    kvm.ng.tidbcloud.com/nodes-hash: 8ef3e801c76c92d3
    kvm.ng.tidbcloud.com/spec-hash: 697a6f1b68746a35
  creationTimestamp: "2026-12-31T17:18:12Z"
  generation: 1
  labels:
    kvm.ng.tidbcloud.com/placeholder: nodes
  name: kuo-placeholder-31ceff089d8a3620
  namespace: kuo-system
  resourceVersion: "564"
  uid: 230ee2b7-1c26-4f3a-bc5e-d81d34f3c0bc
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
            - eu-west-1c
          - key: kvm.ng.tidbcloud.com/node-id
            operator: NotIn
            values:
            - ce130c472b2ceb1c
            - caf89051e20ca607
            - ad837ec17fe91946
            - 476d11455ff368ee
            - cb573a0d1bb5aeee
            - 7f3421e4eeaaa8a2
            - e3b8978c15398ada
            - 35386e70260ebe4a
          - key: topology.kubernetes.io/zone
            operator: In
            values:
            - eu-west-1b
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
            - basic-tikv-1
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
    lastTransitionTime: "2026-12-31T17:18:14Z"
    message: '0/10 nodes are available: 4 node(s) didn''t match Pod''s node affinity/selector,
      6 node(s) had untolerated taint(s). no new claims to deallocate, preemption:
      not eligible due to preemptionPolicy=Never.'
    observedGeneration: 1
    reason: Unschedulable
    status: "False"
    type: PodScheduled
  phase: Pending
  qosClass: Guaranteed
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
    karpenter.sh/do-not-disrupt: "true"
    kvm.ng.tidbcloud.com/for: tidb-cluster/basic-tikv-2
    kvm.ng.tidbcloud.com/nodes-hash: 3a5b3a806f9c8aa1
    kvm.ng.tidbcloud.com/spec-hash: fb2f75f96ef77b03
  creationTimestamp: "2026-12-31T17:18:12Z"
  generation: 1
  labels:
    kvm.ng.tidbcloud.com/placeholder: nodes
  name: kuo-placeholder-5d5b78e0ddae406a
  namespace: kuo-system
  resourceVersion: "567"
  uid: 2ebb8865-6093-4cdc-b5b0-22333483963f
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
            - ce130c472b2ceb1c
            - caf89051e20ca607
            - ad837ec17fe91946
            - 476d11455ff368ee
            - cb573a0d1bb5aeee
            - 7f3421e4eeaaa8a2
            - e3b8978c15398ada
            - 35386e70260ebe4a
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
    lastTransitionTime: "2026-12-31T17:18:14Z"
    message: '0/10 nodes are available: 4 node(s) didn''t match Pod''s node affinity/selector,
      6 node(s) had untolerated taint(s). no new claims to deallocate, preemption:
      not eligible due to preemptionPolicy=Never.'
    observedGeneration: 1
    reason: Unschedulable
    status: "False"
    type: PodScheduled
  phase: Pending
  qosClass: Guaranteed
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
    karpenter.sh/do-not-disrupt: "true"
    kvm.ng.tidbcloud.com/for: tidb-cluster/basic-tikv-0
    kvm.ng.tidbcloud.com/nodes-hash: 8733d9457100cda8
    kvm.ng.tidbcloud.com/spec-hash: 2635b4af2a48d7b1
  creationTimestamp: "2026-12-31T17:18:12Z"
  generation: 1
  labels:
    kvm.ng.tidbcloud.com/placeholder: nodes
  name: kuo-placeholder-72ec410abb817ced
  namespace: kuo-system
  resourceVersion: "569"
  uid: 53db4a99-04fb-4322-878c-481750cafe14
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
            - eu-west-1b
            - eu-west-1c
          - key: kvm.ng.tidbcloud.com/node-id
            operator: NotIn
            values:
            - ce130c472b2ceb1c
            - caf89051e20ca607
            - ad837ec17fe91946
            - 476d11455ff368ee
            - cb573a0d1bb5aeee
            - 7f3421e4eeaaa8a2
            - e3b8978c15398ada
            - 35386e70260ebe4a
          - key: topology.kubernetes.io/zone
            operator: In
            values:
            - eu-west-1a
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
            - basic-tikv-0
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
    lastTransitionTime: "2026-12-31T17:18:14Z"
    message: '0/10 nodes are available: 4 node(s) didn''t match Pod''s node affinity/selector,
      6 node(s) had untolerated taint(s). no new claims to deallocate, preemption:
      not eligible due to preemptionPolicy=Never.'
    observedGeneration: 1
    reason: Unschedulable
    status: "False"
    type: PodScheduled
  phase: Pending
  qosClass: Guaranteed
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
    karpenter.sh/do-not-disrupt: "true"
    kvm.ng.tidbcloud.com/for: tidb-cluster/basic-pd-2
    kvm.ng.tidbcloud.com/nodes-hash: 346d0c7c65541773
    kvm.ng.tidbcloud.com/spec-hash: fe5a73565a7e2be0
  creationTimestamp: "2026-12-31T17:18:11Z"
  generation: 1
  labels:
    kvm.ng.tidbcloud.com/placeholder: nodes
  name: kuo-placeholder-b1f4a521e481f8b9
  namespace: kuo-system
  resourceVersion: "571"
  uid: f7f5c6dd-0d53-4009-ba3d-cb2089c10566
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
            - ce130c472b2ceb1c
            - caf89051e20ca607
            - ad837ec17fe91946
            - 476d11455ff368ee
            - cb573a0d1bb5aeee
            - 7f3421e4eeaaa8a2
            - e3b8978c15398ada
            - 35386e70260ebe4a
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
            - pd
          - key: statefulset.kubernetes.io/pod-name
            operator: NotIn
            values:
            - basic-pd-2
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
        cpu: "3"
        memory: 6Gi
      requests:
        cpu: "3"
        memory: 6Gi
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
  nodeSelector:
    dedicated: pd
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
    value: pd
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
    lastTransitionTime: "2026-12-31T17:18:14Z"
    message: '0/10 nodes are available: 5 node(s) didn''t match Pod''s node affinity/selector,
      5 node(s) had untolerated taint(s). no new claims to deallocate, preemption:
      not eligible due to preemptionPolicy=Never.'
    observedGeneration: 1
    reason: Unschedulable
    status: "False"
    type: PodScheduled
  phase: Pending
  qosClass: Guaranteed
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
    karpenter.sh/do-not-disrupt: "true"
    kvm.ng.tidbcloud.com/for: tidb-cluster/basic-monitor-0
    kvm.ng.tidbcloud.com/nodes-hash: 32ba4f41fc71d940
    kvm.ng.tidbcloud.com/spec-hash: 7f192f974a63acc2
  creationTimestamp: "2026-12-31T17:18:12Z"
  generation: 1
  labels:
    kvm.ng.tidbcloud.com/placeholder: nodes
  name: kuo-placeholder-b51e0a74b0ab4ec9
  namespace: kuo-system
  resourceVersion: "573"
  uid: 4b215624-3e0c-494a-819f-0d0b4adfbd6f
spec:
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - key: kvm.ng.tidbcloud.com/node-id
            operator: NotIn
            values:
            - ce130c472b2ceb1c
            - caf89051e20ca607
            - ad837ec17fe91946
            - 476d11455ff368ee
            - cb573a0d1bb5aeee
            - 7f3421e4eeaaa8a2
            - e3b8978c15398ada
            - 35386e70260ebe4a
          - key: topology.kubernetes.io/zone
            operator: In
            values:
            - eu-west-1a
    podAffinity: {}
    podAntiAffinity: {}
  automountServiceAccountToken: false
  containers:
  - image: registry.k8s.io/pause:3.10
    imagePullPolicy: IfNotPresent
    name: placeholder
    resources:
      limits:
        cpu: 500m
        memory: 2Gi
      requests:
        cpu: 500m
        memory: 2Gi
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
  nodeSelector:
    dedicated: tidb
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
    value: tidb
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
    lastTransitionTime: "2026-12-31T17:18:14Z"
    message: '0/10 nodes are available: 3 node(s) didn''t match Pod''s node affinity/selector,
      7 node(s) had untolerated taint(s). no new claims to deallocate, preemption:
      not eligible due to preemptionPolicy=Never.'
    observedGeneration: 1
    reason: Unschedulable
    status: "False"
    type: PodScheduled
  phase: Pending
  qosClass: Guaranteed
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
    karpenter.sh/do-not-disrupt: "true"
    kvm.ng.tidbcloud.com/for: tidb-cluster/basic-pd-1
    kvm.ng.tidbcloud.com/nodes-hash: c518de4621a1b847
    kvm.ng.tidbcloud.com/spec-hash: 26d17398285b5846
  creationTimestamp: "2026-12-31T17:18:11Z"
  generation: 1
  labels:
    kvm.ng.tidbcloud.com/placeholder: nodes
  name: kuo-placeholder-cf955a9c8ec7a3c4
  namespace: kuo-system
  resourceVersion: "577"
  uid: 1f9bcca0-ee0a-4482-9810-670445ff361d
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
            - eu-west-1c
          - key: kvm.ng.tidbcloud.com/node-id
            operator: NotIn
            values:
            - ce130c472b2ceb1c
            - caf89051e20ca607
            - ad837ec17fe91946
            - 476d11455ff368ee
            - cb573a0d1bb5aeee
            - 7f3421e4eeaaa8a2
            - e3b8978c15398ada
            - 35386e70260ebe4a
          - key: topology.kubernetes.io/zone
            operator: In
            values:
            - eu-west-1b
    podAffinity: {}
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchExpressions:
          - key: app.kubernetes.io/component
            operator: In
            values:
            - pd
          - key: statefulset.kubernetes.io/pod-name
            operator: NotIn
            values:
            - basic-pd-1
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
        cpu: "3"
        memory: 6Gi
      requests:
        cpu: "3"
        memory: 6Gi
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
  nodeSelector:
    dedicated: pd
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
    value: pd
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
    lastTransitionTime: "2026-12-31T17:18:15Z"
    message: '0/10 nodes are available: 5 node(s) didn''t match Pod''s node affinity/selector,
      5 node(s) had untolerated taint(s). no new claims to deallocate, preemption:
      not eligible due to preemptionPolicy=Never.'
    observedGeneration: 1
    reason: Unschedulable
    status: "False"
    type: PodScheduled
  phase: Pending
  qosClass: Guaranteed
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
    karpenter.sh/do-not-disrupt: "true"
    kvm.ng.tidbcloud.com/for: tidb-cluster/basic-tidb-0
    kvm.ng.tidbcloud.com/nodes-hash: 054bc9c0ef85b1c0
    kvm.ng.tidbcloud.com/spec-hash: 0f384fd0c6d177ce
  creationTimestamp: "2026-12-31T17:18:12Z"
  generation: 1
  labels:
    kvm.ng.tidbcloud.com/placeholder: nodes
  name: kuo-placeholder-f9c7c4d184365de5
  namespace: kuo-system
  resourceVersion: "579"
  uid: c736f321-b644-4dfa-b9ea-af6bc0d40714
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
          - key: kvm.ng.tidbcloud.com/node-id
            operator: NotIn
            values:
            - ce130c472b2ceb1c
            - caf89051e20ca607
            - ad837ec17fe91946
            - 476d11455ff368ee
            - cb573a0d1bb5aeee
            - 7f3421e4eeaaa8a2
            - e3b8978c15398ada
            - 35386e70260ebe4a
    podAffinity: {}
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchExpressions:
          - key: app.kubernetes.io/component
            operator: In
            values:
            - tidb
          - key: statefulset.kubernetes.io/pod-name
            operator: NotIn
            values:
            - basic-tidb-0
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
        memory: 12Gi
      requests:
        cpu: "7"
        memory: 12Gi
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
  nodeSelector:
    dedicated: tidb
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
    value: tidb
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
    lastTransitionTime: "2026-12-31T17:18:15Z"
    message: '0/10 nodes are available: 3 node(s) didn''t match Pod''s node affinity/selector,
      7 node(s) had untolerated taint(s). no new claims to deallocate, preemption:
      not eligible due to preemptionPolicy=Never.'
    observedGeneration: 1
    reason: Unschedulable
    status: "False"
    type: PodScheduled
  phase: Pending
  qosClass: Guaranteed
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:17:47Z"
  generateName: basic-discovery-64c75bcc7c-
  generation: 1
  labels:
    app.kubernetes.io/component: discovery
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
    pod-template-hash: 64c75bcc7c
  name: basic-discovery-64c75bcc7c-tgz9w
  namespace: tidb-cluster
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: basic-discovery-64c75bcc7c
    uid: bfe848e7-5d0f-4c18-a266-4fe0a02d4c2b
  resourceVersion: "384"
  uid: f1617986-b11c-4bfe-8cf2-4df47eb81779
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
      name: kube-api-access-vlpwv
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
  - name: kube-api-access-vlpwv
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
    lastTransitionTime: "2026-12-31T17:17:47Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:17:48Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: BestEffort
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:17:47Z"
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
    uid: 0017a689-54e8-4682-ac6d-82ec2453883e
  resourceVersion: "369"
  uid: 4bc09f9f-941f-4724-a411-c0a66f8fc3b0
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
      name: kube-api-access-7zvww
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
  - name: kube-api-access-7zvww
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
    lastTransitionTime: "2026-12-31T17:17:47Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:17:48Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:17:47Z"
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
    uid: a644298a-c569-42fe-a867-8aeb7c0e06ee
  resourceVersion: "411"
  uid: 8442554e-0f7c-4ad3-9b22-0254628cb4e8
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
      name: kube-api-access-4pgrz
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-pd-0
  nodeName: pd-1a-v1-33-0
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
  - name: kube-api-access-4pgrz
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
    lastTransitionTime: "2026-12-31T17:17:48Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:17:49Z"
    status: "True"
    type: Ready
  phase: Running
  podIP: 192.0.2.1
  podIPs:
  - ip: 192.0.2.1
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:17:48Z"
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
    uid: a644298a-c569-42fe-a867-8aeb7c0e06ee
  resourceVersion: "430"
  uid: 18922be2-80d1-4bb8-9c45-8cb04cd19235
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
      name: kube-api-access-4ndrl
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-pd-1
  nodeName: pd-1b-v1-33-0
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
  - name: kube-api-access-4ndrl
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
  podIP: 192.0.2.2
  podIPs:
  - ip: 192.0.2.2
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:17:48Z"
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
    uid: a644298a-c569-42fe-a867-8aeb7c0e06ee
  resourceVersion: "434"
  uid: f7526f6b-ef11-4d22-a957-506e62b3206b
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
      name: kube-api-access-2wgfq
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-pd-2
  nodeName: pd-1c-v1-33-0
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
  - name: kube-api-access-2wgfq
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
  podIP: 192.0.2.3
  podIPs:
  - ip: 192.0.2.3
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:17:47Z"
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
    uid: 75cef21e-8781-430e-824b-56250df48d99
  resourceVersion: "388"
  uid: 77671930-86ba-4c2b-84ba-180143171a51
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
      name: kube-api-access-xspx8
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
  - name: kube-api-access-xspx8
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
    lastTransitionTime: "2026-12-31T17:17:47Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:17:49Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:17:47Z"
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
    uid: 75cef21e-8781-430e-824b-56250df48d99
  resourceVersion: "393"
  uid: 1055e0bc-6167-47b2-9a22-7b1aa36ebd9e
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
      name: kube-api-access-dwczw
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
  - name: kube-api-access-dwczw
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
    lastTransitionTime: "2026-12-31T17:17:48Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:17:49Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:17:47Z"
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
    uid: 170c1d60-0415-4382-8288-c1e510ad7bfa
  resourceVersion: "419"
  uid: fcc02feb-5d2f-4e78-af3d-eb6184acf6f4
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
      name: kube-api-access-k2l8d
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
  - name: kube-api-access-k2l8d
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
    lastTransitionTime: "2026-12-31T17:17:48Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:17:49Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:17:47Z"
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
    uid: 6f59b228-c12b-4447-b28d-2c4f77a929ab
  resourceVersion: "423"
  uid: 3bc56447-48a2-4564-af37-40759164a14c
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
      name: kube-api-access-cn6fx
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
  - name: kube-api-access-cn6fx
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
    lastTransitionTime: "2026-12-31T17:17:48Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:17:50Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:17:47Z"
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
    uid: 6f59b228-c12b-4447-b28d-2c4f77a929ab
  resourceVersion: "425"
  uid: 0f2e183f-31f4-4172-a13a-12ce6f7ff411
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
      name: kube-api-access-lcntk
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
  - name: kube-api-access-lcntk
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
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:17:47Z"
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
    uid: 6f59b228-c12b-4447-b28d-2c4f77a929ab
  resourceVersion: "426"
  uid: 4ca5fc98-b2c6-45ab-b16e-512fb6146158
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
      name: kube-api-access-rh8bn
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-tikv-2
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
  - name: kube-api-access-rh8bn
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
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:17:52Z"
  generateName: metrics-monitor-
  generation: 1
  labels:
    app.kubernetes.io/component: monitor
    app.kubernetes.io/instance: metrics
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
    apps.kubernetes.io/pod-index: "0"
    controller-revision-hash: metrics-monitor-7f4b47fd87
    statefulset.kubernetes.io/pod-name: metrics-monitor-0
  name: metrics-monitor-0
  namespace: tidb-cluster
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: StatefulSet
    name: metrics-monitor
    uid: fea89e77-ee9e-4af6-a435-7b7d7fa1f357
  resourceVersion: "450"
  uid: b93f6ebe-f7d4-4c94-bf3a-d5adaf3512c0
spec:
  containers:
  - image: never-pulled
    imagePullPolicy: Always
    name: monitor
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-g6p5w
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: metrics-monitor-0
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
  - name: kube-api-access-g6p5w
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
    lastTransitionTime: "2026-12-31T17:17:52Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:17:52Z"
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
  creationTimestamp: "2026-12-31T17:17:46Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: pd
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
  name: pd-basic-pd-0
  namespace: tidb-cluster
  resourceVersion: "370"
  uid: 23784782-5ed1-4ccc-83c4-4e26ddb14283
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
  creationTimestamp: "2026-12-31T17:17:47Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: pd
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
  name: pd-basic-pd-1
  namespace: tidb-cluster
  resourceVersion: "417"
  uid: c6e4056c-461c-47a3-a3a8-50e0859e7df4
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
  creationTimestamp: "2026-12-31T17:17:47Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: pd
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
  name: pd-basic-pd-2
  namespace: tidb-cluster
  resourceVersion: "406"
  uid: 53a9a964-490b-477c-82fe-7689946e04fe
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
  creationTimestamp: "2026-12-31T17:17:46Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: tidb-dashboard
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-dashboard
  name: tidb-dashboard-basic-tidb-dashboard-0
  namespace: tidb-cluster
  resourceVersion: "342"
  uid: 685677cc-a8f1-4478-b722-94f76dbe3d89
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
  creationTimestamp: "2026-12-31T17:17:46Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: monitor
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
  name: tidbmonitor-basic-monitor-0
  namespace: tidb-cluster
  resourceVersion: "296"
  uid: 8bfab0d0-ae22-47e1-bed6-d34074d5ea6e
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
  creationTimestamp: "2026-12-31T17:17:46Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: tikv
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
  name: tikv-basic-tikv-0
  namespace: tidb-cluster
  resourceVersion: "381"
  uid: e917cf91-6320-41fe-a77c-2e8b6fc84de4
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
  creationTimestamp: "2026-12-31T17:17:47Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: tikv
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
  name: tikv-basic-tikv-1
  namespace: tidb-cluster
  resourceVersion: "400"
  uid: 80e6a111-829a-4278-b19a-2341656beb2e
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
  creationTimestamp: "2026-12-31T17:17:47Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: tikv
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
  name: tikv-basic-tikv-2
  namespace: tidb-cluster
  resourceVersion: "392"
  uid: 2f401728-e830-4bfc-81da-2287a97aa062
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
  creationTimestamp: "2026-12-31T17:17:45Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: tidb-cluster-pd-basic-pd-0
  resourceVersion: "351"
  uid: 24a81a73-af49-46f6-bc66-1a588e98ef38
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
    resourceVersion: "259"
    uid: 23784782-5ed1-4ccc-83c4-4e26ddb14283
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
  lastPhaseTransitionTime: "2026-12-31T17:17:48Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:17:45Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: tidb-cluster-pd-basic-pd-1
  resourceVersion: "412"
  uid: 92fd9dd5-2877-498a-916f-fc699fc0163d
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
    resourceVersion: "312"
    uid: c6e4056c-461c-47a3-a3a8-50e0859e7df4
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
  lastPhaseTransitionTime: "2026-12-31T17:17:49Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:17:45Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: tidb-cluster-pd-basic-pd-2
  resourceVersion: "404"
  uid: ac09c155-6eb0-404f-964c-ea3c4b802a7a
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
    resourceVersion: "307"
    uid: 53a9a964-490b-477c-82fe-7689946e04fe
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
  lastPhaseTransitionTime: "2026-12-31T17:17:49Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:17:45Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: tidb-cluster-tidb-dashboard-basic-tidb-dashboard-0
  resourceVersion: "329"
  uid: 4b38331a-0746-4a39-9fb4-6bd2d9bcc5c4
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
    resourceVersion: "258"
    uid: 685677cc-a8f1-4478-b722-94f76dbe3d89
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
  lastPhaseTransitionTime: "2026-12-31T17:17:48Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:17:45Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: tidb-cluster-tidbmonitor-basic-monitor-0
  resourceVersion: "274"
  uid: 608ffc31-5737-43a3-af41-b6b2bdc8c8b6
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
    resourceVersion: "254"
    uid: 8bfab0d0-ae22-47e1-bed6-d34074d5ea6e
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
  lastPhaseTransitionTime: "2026-12-31T17:17:47Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:17:45Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: tidb-cluster-tikv-basic-tikv-0
  resourceVersion: "378"
  uid: 31fd3cca-29d8-4582-b2bc-b1701ee641fe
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
    resourceVersion: "261"
    uid: e917cf91-6320-41fe-a77c-2e8b6fc84de4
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
  lastPhaseTransitionTime: "2026-12-31T17:17:48Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:17:45Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: tidb-cluster-tikv-basic-tikv-1
  resourceVersion: "398"
  uid: 01c285a5-e0ab-46a2-b798-623ef20e475c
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
    resourceVersion: "294"
    uid: 80e6a111-829a-4278-b19a-2341656beb2e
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
  lastPhaseTransitionTime: "2026-12-31T17:17:49Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:17:45Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: tidb-cluster-tikv-basic-tikv-2
  resourceVersion: "387"
  uid: 9a214d17-0e3b-4bcc-80a7-5f6939099d2b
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
    resourceVersion: "293"
    uid: 2f401728-e830-4bfc-81da-2287a97aa062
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
  lastPhaseTransitionTime: "2026-12-31T17:17:49Z"
  phase: Bound
---
apiVersion: scheduling.k8s.io/v1
description: Holds room for a database pod that is about to move, and gives way to
  any other pod.
kind: PriorityClass
metadata:
  creationTimestamp: "2026-12-31T17:17:56Z"
  generation: 1
  labels:
    app.kubernetes.io/name: kuo
  name: kuo-placeholder
  resourceVersion: "452"
  uid: 2564a3e8-dc7b-4ecb-a713-a21a12d13f6f
preemptionPolicy: Never
value: -1
