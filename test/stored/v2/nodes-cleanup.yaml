apiVersion: kvm.ng.tidbcloud.com/v1
kind: UpgradeOperation
metadata:
  creationTimestamp: "2026-12-31T17:28:53Z"
  generation: 1
  name: local-to-1-34
  namespace: test-zqu43wti
  resourceVersion: "972"
  uid: e0194245-8b4e-4c68-ba1a-334395f3b1e0
spec:
  dataPlaneId: local
  expectedDuration: 4h20m
  paused: false
  schedule: "2026-12-31T17:27:55Z"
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
  beginTime: "2026-12-31T17:28:57Z"
  completedSteps:
  - beginTime: "2026-12-31T17:28:57Z"
    duration: 7s
    endTime: "2026-12-31T17:29:04Z"
    lastAPICallTime: "2026-12-31T17:29:04Z"
    message: the control plane, add-ons and node pools are on 1.34
    options:
      timeout: 1h30m
    target: dataplane-infra
    version: "1.34"
  - beginTime: "2026-12-31T17:29:04Z"
    duration: 1m3s
    endTime: "2026-12-31T17:30:07Z"
    lastAPICallTime: "2026-12-31T17:29:10Z"
    message: 1 of 1 PD components on 1.34 (1 suspended, skipped)
    options:
      timeout: 20m
    target: PD
    version: "1.34"
  - beginTime: "2026-12-31T17:30:07Z"
    duration: 1m9s
    endTime: "2026-12-31T17:31:16Z"
    lastAPICallTime: "2026-12-31T17:30:15Z"
    message: 1 of 1 TIKV components on 1.34
    options:
      timeout: 1h
    target: TIKV
    version: "1.34"
  - beginTime: "2026-12-31T17:31:16Z"
    duration: 31s
    endTime: "2026-12-31T17:31:47Z"
    lastAPICallTime: "2026-12-31T17:31:18Z"
    message: 2 of 2 TIDB components on 1.34 (1 suspended, skipped)
    options:
      timeout: 1h
    target: TIDB
    version: "1.34"
  conditions:
  - lastTransitionTime: "2026-12-31T17:28:53Z"
    message: local
    observedGeneration: 1
    reason: NamedBySpec
    status: "True"
    type: DataPlaneObserved
  - lastTransitionTime: "2026-12-31T17:28:57Z"
    message: 'the plan fits the data plane; 1 warning: (1) the data plane: other nodes
      are behind the control plane, and are yours to upgrade before they lag by more
      than 3 minor versions: admin-1a-v1-33-0 (v1.33.4-eks-99d6cc0).'
    observedGeneration: 1
    reason: PlanPlayed
    status: "True"
    type: PreflightPassed
  - lastTransitionTime: "2026-12-31T17:31:49Z"
    message: 'step 5 of 5 (cleanup-nodepools 1.34): waiting for 8 worker pools to
      go: pd-1a-v1-33@v1.33.4-eks-99d6cc0, pd-1b-v1-33@v1.33.4-eks-99d6cc0, pd-1c-v1-33@v1.33.4-eks-99d6cc0,
      tidb-1a-v1-33@v1.33.4-eks-99d6cc0, tidb-1c-v1-33@v1.33.4-eks-99d6cc0 and 3 more;
      waiting for you to drain and remove pd-1a-v1-33-0 of the pool pd-1a-v1-33@v1.33.4-eks-99d6cc0;
      drain and remove pd-1b-v1-33-0 of the pool pd-1b-v1-33@v1.33.4-eks-99d6cc0;
      drain and remove pd-1c-v1-33-0 of the pool pd-1c-v1-33@v1.33.4-eks-99d6cc0;
      drain and remove tidb-1a-v1-33-0 of the pool tidb-1a-v1-33@v1.33.4-eks-99d6cc0;
      drain and remove tidb-1c-v1-33-0 of the pool tidb-1c-v1-33@v1.33.4-eks-99d6cc0;
      still running there: default/haproxy-5d9d867c5d-jhcqm; drain and remove tikv-1a-v1-33-0
      of the pool tikv-1a-v1-33@v1.33.4-eks-99d6cc0; drain and remove tikv-1b-v1-33-0
      of the pool tikv-1b-v1-33@v1.33.4-eks-99d6cc0; drain and remove tikv-1c-v1-33-0
      of the pool tikv-1c-v1-33@v1.33.4-eks-99d6cc0'
    observedGeneration: 1
    reason: WaitingForUser
    status: "False"
    type: Progressing
  - lastTransitionTime: "2026-12-31T17:28:57Z"
    message: ""
    observedGeneration: 1
    reason: Running
    status: "False"
    type: Completed
  - lastTransitionTime: "2026-12-31T17:28:57Z"
    message: ""
    observedGeneration: 1
    reason: Running
    status: "False"
    type: Failed
  - lastTransitionTime: "2026-12-31T17:28:57Z"
    message: ""
    observedGeneration: 1
    reason: WithinTimeout
    status: "False"
    type: StepTimedOut
  - lastTransitionTime: "2026-12-31T17:28:57Z"
    message: ""
    observedGeneration: 1
    reason: WithinExpectedDuration
    status: "False"
    type: Overdue
  - lastTransitionTime: "2026-12-31T17:29:04Z"
    message: 1.33.4-eks-99d6cc0
    observedGeneration: 1
    reason: CanMoveBack
    status: "True"
    type: MovedFrom
  - lastTransitionTime: "2026-12-31T17:31:49Z"
    message: ""
    observedGeneration: 1
    reason: GateShut
    status: "True"
    type: Held
  - lastTransitionTime: "2026-12-31T17:31:49Z"
    message: |-
      drain and remove pd-1a-v1-33-0 of the pool pd-1a-v1-33@v1.33.4-eks-99d6cc0
      drain and remove pd-1b-v1-33-0 of the pool pd-1b-v1-33@v1.33.4-eks-99d6cc0
      drain and remove pd-1c-v1-33-0 of the pool pd-1c-v1-33@v1.33.4-eks-99d6cc0
      drain and remove tidb-1a-v1-33-0 of the pool tidb-1a-v1-33@v1.33.4-eks-99d6cc0
      drain and remove tidb-1c-v1-33-0 of the pool tidb-1c-v1-33@v1.33.4-eks-99d6cc0; still running there: default/haproxy-5d9d867c5d-jhcqm
      drain and remove tikv-1a-v1-33-0 of the pool tikv-1a-v1-33@v1.33.4-eks-99d6cc0
      drain and remove tikv-1b-v1-33-0 of the pool tikv-1b-v1-33@v1.33.4-eks-99d6cc0
      drain and remove tikv-1c-v1-33-0 of the pool tikv-1c-v1-33@v1.33.4-eks-99d6cc0
    observedGeneration: 1
    reason: WaitingForUser
    status: "True"
    type: Checklist
  currentStep:
    beginTime: "2026-12-31T17:31:47Z"
    lastAPICallTime: "2026-12-31T17:31:49Z"
    message: 'waiting for 8 worker pools to go: pd-1a-v1-33@v1.33.4-eks-99d6cc0, pd-1b-v1-33@v1.33.4-eks-99d6cc0,
      pd-1c-v1-33@v1.33.4-eks-99d6cc0, tidb-1a-v1-33@v1.33.4-eks-99d6cc0, tidb-1c-v1-33@v1.33.4-eks-99d6cc0
      and 3 more; waiting for you to drain and remove pd-1a-v1-33-0 of the pool pd-1a-v1-33@v1.33.4-eks-99d6cc0;
      drain and remove pd-1b-v1-33-0 of the pool pd-1b-v1-33@v1.33.4-eks-99d6cc0;
      drain and remove pd-1c-v1-33-0 of the pool pd-1c-v1-33@v1.33.4-eks-99d6cc0;
      drain and remove tidb-1a-v1-33-0 of the pool tidb-1a-v1-33@v1.33.4-eks-99d6cc0;
      drain and remove tidb-1c-v1-33-0 of the pool tidb-1c-v1-33@v1.33.4-eks-99d6cc0;
      still running there: default/haproxy-5d9d867c5d-jhcqm; drain and remove tikv-1a-v1-33-0
      of the pool tikv-1a-v1-33@v1.33.4-eks-99d6cc0; drain and remove tikv-1b-v1-33-0
      of the pool tikv-1b-v1-33@v1.33.4-eks-99d6cc0; drain and remove tikv-1c-v1-33-0
      of the pool tikv-1c-v1-33@v1.33.4-eks-99d6cc0'
    options:
      timeout: 30m
      versions-to-delete: "1.33"
    target: cleanup-nodepools
    version: "1.34"
  k8sInfo:
    controlPlane:
      name: local
      version: v1.34.3
    nodePools:
    - count: 1
      deleting: true
      kind: worker
      name: pd-1a-v1-33@v1.33.4-eks-99d6cc0
      ready: true
      version: v1.33.4-eks-99d6cc0
    - count: 1
      deleting: true
      kind: worker
      name: pd-1b-v1-33@v1.33.4-eks-99d6cc0
      ready: true
      version: v1.33.4-eks-99d6cc0
    - count: 1
      deleting: true
      kind: worker
      name: pd-1c-v1-33@v1.33.4-eks-99d6cc0
      ready: true
      version: v1.33.4-eks-99d6cc0
    - count: 1
      deleting: true
      kind: worker
      name: tidb-1a-v1-33@v1.33.4-eks-99d6cc0
      ready: true
      version: v1.33.4-eks-99d6cc0
    - count: 1
      deleting: true
      kind: worker
      name: tidb-1c-v1-33@v1.33.4-eks-99d6cc0
      ready: true
      version: v1.33.4-eks-99d6cc0
    - count: 1
      deleting: true
      kind: worker
      name: tikv-1a-v1-33@v1.33.4-eks-99d6cc0
      ready: true
      version: v1.33.4-eks-99d6cc0
    - count: 1
      deleting: true
      kind: worker
      name: tikv-1b-v1-33@v1.33.4-eks-99d6cc0
      ready: true
      version: v1.33.4-eks-99d6cc0
    - count: 1
      deleting: true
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
  message: 'step 5 of 5 (cleanup-nodepools 1.34): waiting for 8 worker pools to go:
    pd-1a-v1-33@v1.33.4-eks-99d6cc0, pd-1b-v1-33@v1.33.4-eks-99d6cc0, pd-1c-v1-33@v1.33.4-eks-99d6cc0,
    tidb-1a-v1-33@v1.33.4-eks-99d6cc0, tidb-1c-v1-33@v1.33.4-eks-99d6cc0 and 3 more;
    waiting for you to drain and remove pd-1a-v1-33-0 of the pool pd-1a-v1-33@v1.33.4-eks-99d6cc0;
    drain and remove pd-1b-v1-33-0 of the pool pd-1b-v1-33@v1.33.4-eks-99d6cc0; drain
    and remove pd-1c-v1-33-0 of the pool pd-1c-v1-33@v1.33.4-eks-99d6cc0; drain and
    remove tidb-1a-v1-33-0 of the pool tidb-1a-v1-33@v1.33.4-eks-99d6cc0; drain and
    remove tidb-1c-v1-33-0 of the pool tidb-1c-v1-33@v1.33.4-eks-99d6cc0; still running
    there: default/haproxy-5d9d867c5d-jhcqm; drain and remove tikv-1a-v1-33-0 of the
    pool tikv-1a-v1-33@v1.33.4-eks-99d6cc0; drain and remove tikv-1b-v1-33-0 of the
    pool tikv-1b-v1-33@v1.33.4-eks-99d6cc0; drain and remove tikv-1c-v1-33-0 of the
    pool tikv-1c-v1-33@v1.33.4-eks-99d6cc0 ; to abort: kubectl annotate kuo local-to-1-34
    -n test-zqu43wti --overwrite kvm.ng.tidbcloud.com/abort=79e14fee0c'
  observedGeneration: 1
  phase: Running
  resourcePools:
  - components:
    - componentType: PD
      id: discovery
      nodeVersion: v1.33.4-eks-99d6cc0
      phase: Suspended
      version: v8.5.0
    - componentType: TIDB
      id: monitor
      nodeVersion: v1.34.1-eks-113cf36
      phase: Running
      version: v8.5.0
    - componentType: PD
      id: pd
      nodeVersion: v1.34.1-eks-113cf36
      phase: Running
      version: v8.5.0
    - componentType: TIDB
      id: tidb
      nodeVersion: v1.34.1-eks-113cf36
      phase: Running
      version: v8.5.0
    - componentType: TIDB
      id: tidb-dashboard
      nodeVersion: v1.33.4-eks-99d6cc0
      phase: Suspended
      version: v8.5.0
    - componentType: TIKV
      id: tikv
      nodeVersion: v1.34.1-eks-113cf36
      phase: Running
      version: v8.5.0
    id: tidb-cluster/basic
    phase: Running
    version: v8.5.0
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-12-31T17:27:42Z"
  labels:
    alpha.eksctl.io/nodegroup-name: admin-1a-v1-33
    dedicated: admin
    kubernetes.io/hostname: admin-1a-v1-33-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1a
  name: admin-1a-v1-33-0
  resourceVersion: "217"
  uid: 8940db4c-be84-489b-b9b8-c6121297f1fb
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
    lastTransitionTime: "2026-12-31T17:27:42Z"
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
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","since":"2026-12-31T17:28:27Z"}'
  creationTimestamp: "2026-12-31T17:27:41Z"
  labels:
    alpha.eksctl.io/nodegroup-name: pd-1a-v1-33
    dedicated: pd
    kubernetes.io/hostname: pd-1a-v1-33-0
    kubernetes.io/os: linux
    kvm.ng.tidbcloud.com/safe-to-delete: "true"
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1a
  name: pd-1a-v1-33-0
  resourceVersion: "964"
  uid: a689e1a2-2c40-45d6-bbdc-f7e7579b63dc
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
    lastTransitionTime: "2026-12-31T17:27:41Z"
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
  creationTimestamp: "2026-12-31T17:28:22Z"
  labels:
    alpha.eksctl.io/nodegroup-name: pd-1a-v1-34
    dedicated: pd
    kubernetes.io/hostname: pd-1a-v1-34-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1a
  name: pd-1a-v1-34-0
  resourceVersion: "954"
  uid: 062fdff7-49bb-45da-91f6-d988cdebd88c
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
    lastTransitionTime: "2026-12-31T17:28:22Z"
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
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","since":"2026-12-31T17:28:27Z"}'
  creationTimestamp: "2026-12-31T17:27:41Z"
  labels:
    alpha.eksctl.io/nodegroup-name: pd-1b-v1-33
    dedicated: pd
    kubernetes.io/hostname: pd-1b-v1-33-0
    kubernetes.io/os: linux
    kvm.ng.tidbcloud.com/safe-to-delete: "true"
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1b
  name: pd-1b-v1-33-0
  resourceVersion: "965"
  uid: 61506614-71d9-46c7-a985-abab5df223ea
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
    lastTransitionTime: "2026-12-31T17:27:41Z"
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
  creationTimestamp: "2026-12-31T17:28:23Z"
  labels:
    alpha.eksctl.io/nodegroup-name: pd-1b-v1-34
    dedicated: pd
    kubernetes.io/hostname: pd-1b-v1-34-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1b
  name: pd-1b-v1-34-0
  resourceVersion: "955"
  uid: 1868ccb3-1f1b-4db7-aeff-bd2279826cb5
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
    lastTransitionTime: "2026-12-31T17:28:23Z"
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
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","since":"2026-12-31T17:28:27Z"}'
  creationTimestamp: "2026-12-31T17:27:41Z"
  labels:
    alpha.eksctl.io/nodegroup-name: pd-1c-v1-33
    dedicated: pd
    kubernetes.io/hostname: pd-1c-v1-33-0
    kubernetes.io/os: linux
    kvm.ng.tidbcloud.com/safe-to-delete: "true"
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1c
  name: pd-1c-v1-33-0
  resourceVersion: "966"
  uid: 0d940196-0c5e-453f-a061-da880ddadc9c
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
    lastTransitionTime: "2026-12-31T17:27:41Z"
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
  creationTimestamp: "2026-12-31T17:28:23Z"
  labels:
    alpha.eksctl.io/nodegroup-name: pd-1c-v1-34
    dedicated: pd
    kubernetes.io/hostname: pd-1c-v1-34-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1c
  name: pd-1c-v1-34-0
  resourceVersion: "956"
  uid: b53aab9e-87eb-4d09-af59-a3d398ca8723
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
    lastTransitionTime: "2026-12-31T17:28:23Z"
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
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","since":"2026-12-31T17:28:27Z"}'
  creationTimestamp: "2026-12-31T17:27:42Z"
  labels:
    alpha.eksctl.io/nodegroup-name: tidb-1a-v1-33
    dedicated: tidb
    kubernetes.io/hostname: tidb-1a-v1-33-0
    kubernetes.io/os: linux
    kvm.ng.tidbcloud.com/safe-to-delete: "true"
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1a
  name: tidb-1a-v1-33-0
  resourceVersion: "967"
  uid: 545a953e-ad97-484f-a125-f575f9e096bf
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
    lastTransitionTime: "2026-12-31T17:27:42Z"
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
  creationTimestamp: "2026-12-31T17:28:26Z"
  labels:
    alpha.eksctl.io/nodegroup-name: tidb-1a-v1-34
    dedicated: tidb
    kubernetes.io/hostname: tidb-1a-v1-34-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1a
  name: tidb-1a-v1-34-0
  resourceVersion: "957"
  uid: 7925692b-6c6a-4429-921f-2dc481d00114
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
    lastTransitionTime: "2026-12-31T17:28:26Z"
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
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","since":"2026-12-31T17:28:27Z"}'
  creationTimestamp: "2026-12-31T17:27:42Z"
  labels:
    alpha.eksctl.io/nodegroup-name: tidb-1c-v1-33
    dedicated: tidb
    kubernetes.io/hostname: tidb-1c-v1-33-0
    kubernetes.io/os: linux
    kvm.ng.tidbcloud.com/safe-to-delete: "true"
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1c
  name: tidb-1c-v1-33-0
  resourceVersion: "968"
  uid: 1256a064-d0b6-4935-939d-5f56344b60fd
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
    lastTransitionTime: "2026-12-31T17:27:42Z"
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
  creationTimestamp: "2026-12-31T17:28:27Z"
  labels:
    alpha.eksctl.io/nodegroup-name: tidb-1c-v1-34
    dedicated: tidb
    kubernetes.io/hostname: tidb-1c-v1-34-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1c
  name: tidb-1c-v1-34-0
  resourceVersion: "958"
  uid: 5d174b51-5baf-4268-899f-47242e625533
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
    lastTransitionTime: "2026-12-31T17:28:27Z"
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
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","since":"2026-12-31T17:28:27Z"}'
  creationTimestamp: "2026-12-31T17:27:42Z"
  labels:
    alpha.eksctl.io/nodegroup-name: tikv-1a-v1-33
    dedicated: tikv
    kubernetes.io/hostname: tikv-1a-v1-33-0
    kubernetes.io/os: linux
    kvm.ng.tidbcloud.com/safe-to-delete: "true"
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1a
  name: tikv-1a-v1-33-0
  resourceVersion: "969"
  uid: 439e43fa-1f91-4c71-baf3-c4caefc837d6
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
    lastTransitionTime: "2026-12-31T17:27:42Z"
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
  creationTimestamp: "2026-12-31T17:28:24Z"
  labels:
    alpha.eksctl.io/nodegroup-name: tikv-1a-v1-34
    dedicated: tikv
    kubernetes.io/hostname: tikv-1a-v1-34-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1a
  name: tikv-1a-v1-34-0
  resourceVersion: "959"
  uid: 12d03985-f9c4-429e-b161-2d6a3d42f30a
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
    lastTransitionTime: "2026-12-31T17:28:24Z"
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
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","since":"2026-12-31T17:28:27Z"}'
  creationTimestamp: "2026-12-31T17:27:42Z"
  labels:
    alpha.eksctl.io/nodegroup-name: tikv-1b-v1-33
    dedicated: tikv
    kubernetes.io/hostname: tikv-1b-v1-33-0
    kubernetes.io/os: linux
    kvm.ng.tidbcloud.com/safe-to-delete: "true"
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1b
  name: tikv-1b-v1-33-0
  resourceVersion: "970"
  uid: cc87112d-ca60-47d0-8cef-0a91f7160a07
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
    lastTransitionTime: "2026-12-31T17:27:42Z"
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
  creationTimestamp: "2026-12-31T17:28:25Z"
  labels:
    alpha.eksctl.io/nodegroup-name: tikv-1b-v1-34
    dedicated: tikv
    kubernetes.io/hostname: tikv-1b-v1-34-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1b
  name: tikv-1b-v1-34-0
  resourceVersion: "960"
  uid: f48fd7a0-daed-4ef2-b1a9-66fa2625cdd3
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
    lastTransitionTime: "2026-12-31T17:28:25Z"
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
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","since":"2026-12-31T17:28:27Z"}'
  creationTimestamp: "2026-12-31T17:27:42Z"
  labels:
    alpha.eksctl.io/nodegroup-name: tikv-1c-v1-33
    dedicated: tikv
    kubernetes.io/hostname: tikv-1c-v1-33-0
    kubernetes.io/os: linux
    kvm.ng.tidbcloud.com/safe-to-delete: "true"
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1c
  name: tikv-1c-v1-33-0
  resourceVersion: "971"
  uid: 3e68a46a-b869-47c9-b91e-5fdb5da1759e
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
    lastTransitionTime: "2026-12-31T17:27:42Z"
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
  creationTimestamp: "2026-12-31T17:28:25Z"
  labels:
    alpha.eksctl.io/nodegroup-name: tikv-1c-v1-34
    dedicated: tikv
    kubernetes.io/hostname: tikv-1c-v1-34-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1c
  name: tikv-1c-v1-34-0
  resourceVersion: "961"
  uid: b16ce174-3ad8-440d-9271-e89ef786bece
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
    lastTransitionTime: "2026-12-31T17:28:25Z"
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
  creationTimestamp: "2026-12-31T17:27:43Z"
  generation: 38
  name: basic
  namespace: tidb-cluster
  resourceVersion: "943"
  uid: 42f1c133-b323-4d50-9b17-1d10f1fc2870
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
      id: "3"
      name: basic-pd-0
    members:
      basic-pd-0:
        clientURL: http://basic-pd-0.basic-pd-peer.tidb-cluster.svc:2379
        health: true
        id: "3"
        name: basic-pd-0
      basic-pd-1:
        clientURL: http://basic-pd-1.basic-pd-peer.tidb-cluster.svc:2379
        health: true
        id: "4"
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
    evictLeader: {}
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
  creationTimestamp: "2026-12-31T17:27:43Z"
  generation: 1
  name: basic-monitor
  namespace: tidb-cluster
  resourceVersion: "939"
  uid: 9a2273c9-3f88-47f4-b396-f9f0a97aa568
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
  creationTimestamp: "2026-12-31T17:27:45Z"
  generation: 1
  name: basic-pd
  namespace: tidb-cluster
  resourceVersion: "709"
  uid: b27c82c7-3947-4766-bc4d-76ecfccaa2eb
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
  creationTimestamp: "2026-12-31T17:27:46Z"
  generation: 1
  name: basic-tidb
  namespace: tidb-cluster
  resourceVersion: "906"
  uid: 332a163d-6b87-4981-a144-b406bbf83dd6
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
  creationTimestamp: "2026-12-31T17:27:43Z"
  generation: 1
  name: basic-tidb-dashboard
  namespace: tidb-cluster
  resourceVersion: "403"
  uid: 3c1892ea-2c93-4a6e-b1e6-ccfc43f675d9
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
  creationTimestamp: "2026-12-31T17:27:46Z"
  generation: 1
  name: basic-tikv
  namespace: tidb-cluster
  resourceVersion: "831"
  uid: cd51b29b-3a84-4f23-b695-b5781d3aec54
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
  creationTimestamp: "2026-12-31T17:27:43Z"
  generation: 1
  name: haproxy
  namespace: default
  resourceVersion: "392"
  uid: bf84ecf6-0210-4079-b127-2400dc586128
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
  - lastTransitionTime: "2026-12-31T17:27:48Z"
    lastUpdateTime: "2026-12-31T17:27:48Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-12-31T17:27:43Z"
    lastUpdateTime: "2026-12-31T17:27:48Z"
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
  creationTimestamp: "2026-12-31T17:27:43Z"
  generation: 1
  name: basic-discovery
  namespace: tidb-cluster
  resourceVersion: "397"
  uid: 83353f57-c5c3-4a25-9017-bf39c5f6fbf1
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
  - lastTransitionTime: "2026-12-31T17:27:48Z"
    lastUpdateTime: "2026-12-31T17:27:48Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-12-31T17:27:43Z"
    lastUpdateTime: "2026-12-31T17:27:48Z"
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
  creationTimestamp: "2026-12-31T17:27:43Z"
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
    uid: bf84ecf6-0210-4079-b127-2400dc586128
  resourceVersion: "389"
  uid: 6eed545c-0b9e-476d-84b2-07d977f3e53e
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
  creationTimestamp: "2026-12-31T17:27:43Z"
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
    uid: 83353f57-c5c3-4a25-9017-bf39c5f6fbf1
  resourceVersion: "391"
  uid: a00212d0-688c-442a-8719-588da8fe2677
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
  creationTimestamp: "2026-12-31T17:27:43Z"
  generateName: haproxy-5d9d867c5d-
  generation: 1
  labels:
    app: haproxy
    pod-template-hash: 5d9d867c5d
  name: haproxy-5d9d867c5d-jhcqm
  namespace: default
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: haproxy-5d9d867c5d
    uid: 6eed545c-0b9e-476d-84b2-07d977f3e53e
  resourceVersion: "380"
  uid: f56d166d-db8b-4b14-b58c-3d8dd2d2be94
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
      name: kube-api-access-6cc6b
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
  - name: kube-api-access-6cc6b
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
    lastTransitionTime: "2026-12-31T17:27:43Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:27:48Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:27:43Z"
  generateName: basic-discovery-64c75bcc7c-
  generation: 1
  labels:
    app.kubernetes.io/component: discovery
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
    pod-template-hash: 64c75bcc7c
  name: basic-discovery-64c75bcc7c-shqq7
  namespace: tidb-cluster
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: basic-discovery-64c75bcc7c
    uid: a00212d0-688c-442a-8719-588da8fe2677
  resourceVersion: "386"
  uid: b7f1b6a5-e8eb-4047-8c52-f8c522e473eb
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
      name: kube-api-access-gtnf9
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
  - name: kube-api-access-gtnf9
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
    lastTransitionTime: "2026-12-31T17:27:44Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:27:48Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: BestEffort
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:31:44Z"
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
    uid: 9a2273c9-3f88-47f4-b396-f9f0a97aa568
  resourceVersion: "938"
  uid: 7c5bbfbc-e396-46e6-a214-4a05335442a8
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
      name: kube-api-access-qdrd4
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-monitor-0
  nodeName: tidb-1a-v1-34-0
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
  - name: kube-api-access-qdrd4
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
    lastTransitionTime: "2026-12-31T17:31:44Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:31:45Z"
    status: "True"
    type: Ready
  nominatedNodeName: tidb-1a-v1-34-0
  phase: Running
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:29:27Z"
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
    uid: b27c82c7-3947-4766-bc4d-76ecfccaa2eb
  resourceVersion: "667"
  uid: d9baacdf-99f7-41dc-a03d-f489dc312076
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
      name: kube-api-access-q7v8r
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
  - name: kube-api-access-q7v8r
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
    lastTransitionTime: "2026-12-31T17:29:28Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:29:29Z"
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
  creationTimestamp: "2026-12-31T17:29:15Z"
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
    uid: b27c82c7-3947-4766-bc4d-76ecfccaa2eb
  resourceVersion: "629"
  uid: dbb2db1d-c747-4f5e-85b2-026f3ecc00ec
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
      name: kube-api-access-2srwb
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
  - name: kube-api-access-2srwb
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
    lastTransitionTime: "2026-12-31T17:29:16Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:29:17Z"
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
  creationTimestamp: "2026-12-31T17:29:47Z"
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
    uid: b27c82c7-3947-4766-bc4d-76ecfccaa2eb
  resourceVersion: "706"
  uid: 9a66af39-2c9b-4072-92f5-858725723552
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
      name: kube-api-access-jmxpx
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
  - name: kube-api-access-jmxpx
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
    lastTransitionTime: "2026-12-31T17:29:48Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:29:50Z"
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
  creationTimestamp: "2026-12-31T17:31:31Z"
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
    uid: 332a163d-6b87-4981-a144-b406bbf83dd6
  resourceVersion: "905"
  uid: ab09d603-0ce0-4278-babc-b90d167af81e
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
      name: kube-api-access-5qdb8
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-tidb-0
  nodeName: tidb-1c-v1-34-0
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
  - name: kube-api-access-5qdb8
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
    lastTransitionTime: "2026-12-31T17:31:32Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:31:33Z"
    status: "True"
    type: Ready
  nominatedNodeName: tidb-1c-v1-34-0
  phase: Running
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:31:22Z"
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
    uid: 332a163d-6b87-4981-a144-b406bbf83dd6
  resourceVersion: "875"
  uid: 351ece90-1622-453e-8390-b17476cf16d6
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
      name: kube-api-access-5z6fq
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-tidb-1
  nodeName: tidb-1a-v1-34-0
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
  - name: kube-api-access-5z6fq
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
    lastTransitionTime: "2026-12-31T17:31:23Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:31:23Z"
    status: "True"
    type: Ready
  nominatedNodeName: tidb-1a-v1-34-0
  phase: Running
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:27:44Z"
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
    uid: 3c1892ea-2c93-4a6e-b1e6-ccfc43f675d9
  resourceVersion: "401"
  uid: 53a37a08-83f3-4fe1-8559-750d388c2d86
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
      name: kube-api-access-v4kj9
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
  - name: kube-api-access-v4kj9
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
    lastTransitionTime: "2026-12-31T17:27:46Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:27:49Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:31:07Z"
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
    uid: cd51b29b-3a84-4f23-b695-b5781d3aec54
  resourceVersion: "830"
  uid: 22fe58a3-c4cb-4c45-b7ad-7daa8792c959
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
      name: kube-api-access-fqvg2
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-tikv-0
  nodeName: tikv-1a-v1-34-0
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
  - name: kube-api-access-fqvg2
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
    lastTransitionTime: "2026-12-31T17:31:08Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:31:09Z"
    status: "True"
    type: Ready
  nominatedNodeName: tikv-1a-v1-34-0
  phase: Running
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:30:52Z"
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
    uid: cd51b29b-3a84-4f23-b695-b5781d3aec54
  resourceVersion: "793"
  uid: 87bef5f6-3b12-4325-af89-448326d13537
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
      name: kube-api-access-kr6p7
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-tikv-1
  nodeName: tikv-1b-v1-34-0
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
  - name: kube-api-access-kr6p7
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
    lastTransitionTime: "2026-12-31T17:30:53Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:30:54Z"
    status: "True"
    type: Ready
  nominatedNodeName: tikv-1b-v1-34-0
  phase: Running
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:30:29Z"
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
    uid: cd51b29b-3a84-4f23-b695-b5781d3aec54
  resourceVersion: "755"
  uid: 437bbc77-2eec-428b-9e6a-fcdece5e36ea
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
      name: kube-api-access-trkrs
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
  - name: kube-api-access-trkrs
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
    lastTransitionTime: "2026-12-31T17:30:31Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:30:32Z"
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
  creationTimestamp: "2026-12-31T17:27:45Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: pd
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
  name: pd-basic-pd-0
  namespace: tidb-cluster
  resourceVersion: "338"
  uid: 600a2b42-3077-4ff0-bbf1-35464b6d4f81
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
  creationTimestamp: "2026-12-31T17:27:46Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: pd
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
  name: pd-basic-pd-1
  namespace: tidb-cluster
  resourceVersion: "376"
  uid: 1bcda7c5-1b63-4603-b04b-b8b3483d2a54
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
  creationTimestamp: "2026-12-31T17:27:46Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: pd
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
  name: pd-basic-pd-2
  namespace: tidb-cluster
  resourceVersion: "390"
  uid: a070eed1-bd6f-4004-8036-5f061e1415c6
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
  creationTimestamp: "2026-12-31T17:27:44Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: tidb-dashboard
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-dashboard
  name: tidb-dashboard-basic-tidb-dashboard-0
  namespace: tidb-cluster
  resourceVersion: "302"
  uid: 491c556f-db30-45e9-8dd7-5e35658d1757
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
  creationTimestamp: "2026-12-31T17:27:43Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: monitor
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
  name: tidbmonitor-basic-monitor-0
  namespace: tidb-cluster
  resourceVersion: "279"
  uid: 251a0431-aec5-4453-bea2-1e53ac0aea6c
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
  creationTimestamp: "2026-12-31T17:27:46Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: tikv
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
  name: tikv-basic-tikv-0
  namespace: tidb-cluster
  resourceVersion: "402"
  uid: 1359f120-6972-40fb-9819-1f070d85d06e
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
  creationTimestamp: "2026-12-31T17:27:47Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: tikv
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
  name: tikv-basic-tikv-1
  namespace: tidb-cluster
  resourceVersion: "420"
  uid: 8500bfda-dc93-49a9-9804-ceaa92d78bcd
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
  creationTimestamp: "2026-12-31T17:27:47Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: tikv
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
  name: tikv-basic-tikv-2
  namespace: tidb-cluster
  resourceVersion: "409"
  uid: e8a6af78-2af4-4ddc-83b1-3237f7498a23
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
  creationTimestamp: "2026-12-31T17:27:43Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: tidb-cluster-pd-basic-pd-0
  resourceVersion: "318"
  uid: d3d612cb-fbe8-402b-b48e-b99c337f555e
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
    resourceVersion: "293"
    uid: 600a2b42-3077-4ff0-bbf1-35464b6d4f81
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
  lastPhaseTransitionTime: "2026-12-31T17:27:46Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:27:43Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: tidb-cluster-pd-basic-pd-1
  resourceVersion: "362"
  uid: 72baadef-1a58-4092-b618-e5e0bc766b5c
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
    resourceVersion: "310"
    uid: 1bcda7c5-1b63-4603-b04b-b8b3483d2a54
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
  lastPhaseTransitionTime: "2026-12-31T17:27:47Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:27:43Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: tidb-cluster-pd-basic-pd-2
  resourceVersion: "382"
  uid: a19bfb04-cd2c-4c70-a3d0-48dcb6daf98b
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
    resourceVersion: "312"
    uid: a070eed1-bd6f-4004-8036-5f061e1415c6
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
  lastPhaseTransitionTime: "2026-12-31T17:27:48Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:27:43Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: tidb-cluster-tidb-dashboard-basic-tidb-dashboard-0
  resourceVersion: "290"
  uid: 04c16fcf-63ca-4c35-8894-2fbe2dc6f9ba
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
    resourceVersion: "265"
    uid: 491c556f-db30-45e9-8dd7-5e35658d1757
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
  lastPhaseTransitionTime: "2026-12-31T17:27:45Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:27:43Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: tidb-cluster-tidbmonitor-basic-monitor-0
  resourceVersion: "261"
  uid: 225e24b6-7997-4e2e-b47c-ec5aa04bd6b3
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
    resourceVersion: "243"
    uid: 251a0431-aec5-4453-bea2-1e53ac0aea6c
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
  lastPhaseTransitionTime: "2026-12-31T17:27:44Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:27:45Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: tidb-cluster-tikv-basic-tikv-0
  resourceVersion: "399"
  uid: 7af825fc-1a62-4ec2-857a-51e3cb3368cc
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
    resourceVersion: "326"
    uid: 1359f120-6972-40fb-9819-1f070d85d06e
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
  lastPhaseTransitionTime: "2026-12-31T17:27:49Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:27:45Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: tidb-cluster-tikv-basic-tikv-1
  resourceVersion: "414"
  uid: 3b7f89c8-cd4a-4123-b3b5-abc1d76cdeeb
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
    uid: 8500bfda-dc93-49a9-9804-ceaa92d78bcd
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
  lastPhaseTransitionTime: "2026-12-31T17:27:49Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:27:46Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: tidb-cluster-tikv-basic-tikv-2
  resourceVersion: "406"
  uid: 1399d8f9-c9fc-4348-8481-68b3f67e59bd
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
    resourceVersion: "340"
    uid: e8a6af78-2af4-4ddc-83b1-3237f7498a23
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
  lastPhaseTransitionTime: "2026-12-31T17:27:49Z"
  phase: Bound
---
apiVersion: scheduling.k8s.io/v1
description: Holds room for a database pod that is about to move, and gives way to
  any other pod.
kind: PriorityClass
metadata:
  creationTimestamp: "2026-12-31T17:28:35Z"
  generation: 1
  labels:
    app.kubernetes.io/name: kuo
  name: kuo-placeholder
  resourceVersion: "475"
  uid: c88f9366-264c-49b6-9c33-9a6c65511b5c
preemptionPolicy: Never
value: -1
