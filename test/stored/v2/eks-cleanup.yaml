apiVersion: kvm.ng.tidbcloud.com/v1
kind: UpgradeOperation
metadata:
  creationTimestamp: "2026-12-31T17:28:21Z"
  generation: 1
  name: prod-to-1-34
  namespace: test-ca4w5xqe
  resourceVersion: "1072"
  uid: 4e260217-64a6-4a40-b345-319b6d33b03c
spec:
  dataPlaneId: prod
  expectedDuration: 4h20m
  paused: false
  schedule: "2026-12-31T17:28:16Z"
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
  beginTime: "2026-12-31T17:28:25Z"
  completedSteps:
  - beginTime: "2026-12-31T17:28:25Z"
    duration: 2m7s
    endTime: "2026-12-31T17:30:32Z"
    lastAPICallTime: "2026-12-31T17:28:46Z"
    message: the control plane, add-ons and node pools are on 1.34
    options:
      timeout: 1h30m
    target: dataplane-infra
    version: "1.34"
  - beginTime: "2026-12-31T17:30:32Z"
    duration: 1m10s
    endTime: "2026-12-31T17:31:42Z"
    lastAPICallTime: "2026-12-31T17:30:43Z"
    message: 1 of 1 PD components on 1.34 (1 suspended, skipped)
    options:
      timeout: 20m
    target: PD
    version: "1.34"
  - beginTime: "2026-12-31T17:31:42Z"
    duration: 55s
    endTime: "2026-12-31T17:32:37Z"
    lastAPICallTime: "2026-12-31T17:31:47Z"
    message: 1 of 1 TIKV components on 1.34
    options:
      timeout: 1h
    target: TIKV
    version: "1.34"
  - beginTime: "2026-12-31T17:32:37Z"
    duration: 45s
    endTime: "2026-12-31T17:33:22Z"
    lastAPICallTime: "2026-12-31T17:32:42Z"
    message: 2 of 2 TIDB components on 1.34 (1 suspended, skipped)
    options:
      timeout: 1h
    target: TIDB
    version: "1.34"
  conditions:
  - lastTransitionTime: "2026-12-31T17:28:21Z"
    message: prod
    observedGeneration: 1
    reason: NamedBySpec
    status: "True"
    type: DataPlaneObserved
  - lastTransitionTime: "2026-12-31T17:28:25Z"
    message: the plan fits the data plane
    observedGeneration: 1
    reason: PlanPlayed
    status: "True"
    type: PreflightPassed
  - lastTransitionTime: "2026-12-31T17:33:29Z"
    message: 'step 5 of 5 (cleanup-nodepools 1.34): waiting for 3 worker pools to
      go: pd-1a, pd-1b, tidb-v1-33@v1.33.4-eks-99d6cc0; draining 2 other pods; evicting
      default/exporter-77f9d7bbfb-hx9rm: Cannot evict pod as it would violate the
      pod''s disruption budget. The disruption budget exporter needs 2 healthy pods
      and has 2 currently; waiting for you to drain and remove tidb-v1-33-0, tidb-v1-33-1
      of the pool tidb-v1-33@v1.33.4-eks-99d6cc0; still running there: default/haproxy-5d9d867c5d-tvr5w'
    observedGeneration: 1
    reason: WaitingForUser
    status: "False"
    type: Progressing
  - lastTransitionTime: "2026-12-31T17:28:25Z"
    message: ""
    observedGeneration: 1
    reason: Running
    status: "False"
    type: Completed
  - lastTransitionTime: "2026-12-31T17:28:25Z"
    message: ""
    observedGeneration: 1
    reason: Running
    status: "False"
    type: Failed
  - lastTransitionTime: "2026-12-31T17:28:25Z"
    message: ""
    observedGeneration: 1
    reason: WithinTimeout
    status: "False"
    type: StepTimedOut
  - lastTransitionTime: "2026-12-31T17:28:25Z"
    message: ""
    observedGeneration: 1
    reason: WithinExpectedDuration
    status: "False"
    type: Overdue
  - lastTransitionTime: "2026-12-31T17:30:25Z"
    message: 0 60
    observedGeneration: 1
    reason: GateWasShut
    status: "True"
    type: TimeHeld
  - lastTransitionTime: "2026-12-31T17:30:32Z"
    message: 1.33.4-eks-99d6cc0
    observedGeneration: 1
    reason: CanMoveBack
    status: "True"
    type: MovedFrom
  - lastTransitionTime: "2026-12-31T17:33:22Z"
    message: ""
    observedGeneration: 1
    reason: MayHaveBeenSent
    status: "True"
    type: DeletionRequested
  - lastTransitionTime: "2026-12-31T17:33:29Z"
    message: ""
    observedGeneration: 1
    reason: GateShut
    status: "True"
    type: Held
  - lastTransitionTime: "2026-12-31T17:33:29Z"
    message: 'drain and remove tidb-v1-33-0, tidb-v1-33-1 of the pool tidb-v1-33@v1.33.4-eks-99d6cc0;
      still running there: default/haproxy-5d9d867c5d-tvr5w'
    observedGeneration: 1
    reason: WaitingForUser
    status: "True"
    type: Checklist
  currentStep:
    beginTime: "2026-12-31T17:33:22Z"
    lastAPICallTime: "2026-12-31T17:33:29Z"
    message: 'waiting for 3 worker pools to go: pd-1a, pd-1b, tidb-v1-33@v1.33.4-eks-99d6cc0;
      draining 2 other pods; evicting default/exporter-77f9d7bbfb-hx9rm: Cannot evict
      pod as it would violate the pod''s disruption budget. The disruption budget
      exporter needs 2 healthy pods and has 2 currently; waiting for you to drain
      and remove tidb-v1-33-0, tidb-v1-33-1 of the pool tidb-v1-33@v1.33.4-eks-99d6cc0;
      still running there: default/haproxy-5d9d867c5d-tvr5w'
    options:
      timeout: 30m
      versions-to-delete: "1.33"
    target: cleanup-nodepools
    version: "1.34"
  k8sInfo:
    addons:
    - k8sVersion: "1.34"
      name: coredns
      targetVersion: v1.12.3-eksbuild.1
      version: v1.12.3-eksbuild.1
    - k8sVersion: "1.34"
      name: kube-proxy
      targetVersion: v1.34.0-eksbuild.2
      version: v1.34.0-eksbuild.2
    - k8sVersion: "1.34"
      name: vpc-cni
      targetVersion: v1.20.4-eksbuild.1
      version: v1.20.4-eksbuild.1
    cloudProvider: aws
    controlPlane:
      name: tidb-prod
      version: "1.34"
    expectedWorkerNodePoolCount: 7
    nodePools:
    - count: 1
      deleting: true
      kind: worker
      name: pd-1a
      ready: true
      version: "1.33"
    - count: 1
      deleting: true
      kind: worker
      name: pd-1b
      ready: true
      version: "1.33"
    - count: 2
      deleting: true
      kind: worker
      name: tidb-v1-33@v1.33.4-eks-99d6cc0
      ready: true
      version: v1.33.4-eks-99d6cc0
    - count: 1
      kind: admin
      name: admin-1a
      ready: true
      version: "1.34"
    - count: 1
      kind: worker
      name: pd-1a-v1-34
      ready: true
      version: "1.34"
    - count: 1
      kind: worker
      name: pd-1b-v1-34
      ready: true
      version: "1.34"
    - count: 1
      kind: worker
      name: pd-1c-v1-34
      ready: true
      version: "1.34"
    - count: 2
      kind: worker
      name: tidb-v1-34@v1.34.1-eks-113cf36
      ready: true
      version: v1.34.1-eks-113cf36
    - count: 1
      kind: worker
      name: tikv-1a-v1-34
      ready: true
      version: "1.34"
    - count: 1
      kind: worker
      name: tikv-1b-v1-34
      ready: true
      version: "1.34"
    - count: 1
      kind: worker
      name: tikv-1c-v1-34
      ready: true
      version: "1.34"
    targetVersion: "1.34"
  message: 'step 5 of 5 (cleanup-nodepools 1.34): waiting for 3 worker pools to go:
    pd-1a, pd-1b, tidb-v1-33@v1.33.4-eks-99d6cc0; draining 2 other pods; evicting
    default/exporter-77f9d7bbfb-hx9rm: Cannot evict pod as it would violate the pod''s
    disruption budget. The disruption budget exporter needs 2 healthy pods and has
    2 currently; waiting for you to drain and remove tidb-v1-33-0, tidb-v1-33-1 of
    the pool tidb-v1-33@v1.33.4-eks-99d6cc0; still running there: default/haproxy-5d9d867c5d-tvr5w
    ; to abort: kubectl annotate kuo prod-to-1-34 -n test-ca4w5xqe --overwrite kvm.ng.tidbcloud.com/abort=db98ac67ce'
  observedGeneration: 1
  phase: Running
  resourcePools:
  - components:
    - componentType: PD
      id: discovery
      nodeVersion: v1.34.1-eks-113cf36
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
      nodeVersion: v1.34.1-eks-113cf36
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
  creationTimestamp: "2026-12-31T17:29:44Z"
  labels:
    alpha.eksctl.io/nodegroup-name: admin-1a
    dedicated: admin
    eks.amazonaws.com/nodegroup: admin-1a
    kubernetes.io/hostname: admin-1a-1
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1a
  name: admin-1a-1
  resourceVersion: "537"
  uid: cf2d98df-4def-42b1-aef9-19b5d93b93d2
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
    lastTransitionTime: "2026-12-31T17:29:44Z"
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
  creationTimestamp: "2026-12-31T17:27:42Z"
  labels:
    alpha.eksctl.io/nodegroup-name: pd-1a
    dedicated: pd
    eks.amazonaws.com/nodegroup: pd-1a
    kubernetes.io/hostname: pd-1a-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1a
  name: pd-1a-0
  resourceVersion: "740"
  uid: dcadeeb8-9b1b-47a9-80ce-7b8027d44794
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
  creationTimestamp: "2026-12-31T17:30:09Z"
  labels:
    alpha.eksctl.io/nodegroup-name: pd-1a-v1-34
    dedicated: pd
    eks.amazonaws.com/nodegroup: pd-1a-v1-34
    kubernetes.io/hostname: pd-1a-v1-34-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1a
  name: pd-1a-v1-34-0
  resourceVersion: "1036"
  uid: ef58e97c-2f49-449b-8e5c-e713782bf71b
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
    lastTransitionTime: "2026-12-31T17:30:08Z"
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
  creationTimestamp: "2026-12-31T17:27:42Z"
  labels:
    alpha.eksctl.io/nodegroup-name: pd-1b
    dedicated: pd
    eks.amazonaws.com/nodegroup: pd-1b
    kubernetes.io/hostname: pd-1b-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1b
  name: pd-1b-0
  resourceVersion: "701"
  uid: 8aa0ac4c-eb9b-4be5-a94e-ab2d461aa5a8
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
  creationTimestamp: "2026-12-31T17:30:09Z"
  labels:
    alpha.eksctl.io/nodegroup-name: pd-1b-v1-34
    dedicated: pd
    eks.amazonaws.com/nodegroup: pd-1b-v1-34
    kubernetes.io/hostname: pd-1b-v1-34-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1b
  name: pd-1b-v1-34-0
  resourceVersion: "1037"
  uid: a9542fa7-b508-4d29-9847-d566704ee776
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
    lastTransitionTime: "2026-12-31T17:30:09Z"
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
  creationTimestamp: "2026-12-31T17:30:10Z"
  labels:
    alpha.eksctl.io/nodegroup-name: pd-1c-v1-34
    dedicated: pd
    eks.amazonaws.com/nodegroup: pd-1c-v1-34
    kubernetes.io/hostname: pd-1c-v1-34-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1c
  name: pd-1c-v1-34-0
  resourceVersion: "1038"
  uid: 1dafd71c-c0cd-4b81-84d0-2eca6d740177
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
    lastTransitionTime: "2026-12-31T17:30:10Z"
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
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","since":"2026-12-31T17:27:43Z"}'
  creationTimestamp: "2026-12-31T17:27:43Z"
  labels:
    alpha.eksctl.io/nodegroup-name: tidb-v1-33
    dedicated: tidb
    kubernetes.io/hostname: tidb-v1-33-0
    kubernetes.io/os: linux
    kvm.ng.tidbcloud.com/safe-to-delete: "true"
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1a
  name: tidb-v1-33-0
  resourceVersion: "1052"
  uid: 94d59ea0-79b8-47bc-9fe1-ec2d4371b76a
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
    lastTransitionTime: "2026-12-31T17:27:43Z"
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
    kvm.ng.tidbcloud.com/upgrade: '{"version":"1.34","since":"2026-12-31T17:27:43Z"}'
  creationTimestamp: "2026-12-31T17:27:43Z"
  labels:
    alpha.eksctl.io/nodegroup-name: tidb-v1-33
    dedicated: tidb
    kubernetes.io/hostname: tidb-v1-33-1
    kubernetes.io/os: linux
    kvm.ng.tidbcloud.com/safe-to-delete: "true"
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1c
  name: tidb-v1-33-1
  resourceVersion: "1053"
  uid: cd750ba0-33b6-4055-b625-143600c55dc2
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
    lastTransitionTime: "2026-12-31T17:27:43Z"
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
  creationTimestamp: "2026-12-31T17:30:22Z"
  labels:
    alpha.eksctl.io/nodegroup-name: tidb-v1-34
    dedicated: tidb
    kubernetes.io/hostname: tidb-v1-34-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1a
  name: tidb-v1-34-0
  resourceVersion: "1050"
  uid: b5968709-d5c3-4594-97d9-d820362b8e87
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
    lastTransitionTime: "2026-12-31T17:30:22Z"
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
  creationTimestamp: "2026-12-31T17:30:23Z"
  labels:
    alpha.eksctl.io/nodegroup-name: tidb-v1-34
    dedicated: tidb
    kubernetes.io/hostname: tidb-v1-34-1
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1c
  name: tidb-v1-34-1
  resourceVersion: "1051"
  uid: cebb3af3-cf88-4764-bdce-150d4f04581a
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
    lastTransitionTime: "2026-12-31T17:30:23Z"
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
  creationTimestamp: "2026-12-31T17:30:11Z"
  labels:
    alpha.eksctl.io/nodegroup-name: tikv-1a-v1-34
    dedicated: tikv
    eks.amazonaws.com/nodegroup: tikv-1a-v1-34
    kubernetes.io/hostname: tikv-1a-v1-34-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1a
  name: tikv-1a-v1-34-0
  resourceVersion: "1039"
  uid: b40a1b8b-fe8f-436a-ab04-8775e84aed74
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
    lastTransitionTime: "2026-12-31T17:30:11Z"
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
  creationTimestamp: "2026-12-31T17:30:11Z"
  labels:
    alpha.eksctl.io/nodegroup-name: tikv-1b-v1-34
    dedicated: tikv
    eks.amazonaws.com/nodegroup: tikv-1b-v1-34
    kubernetes.io/hostname: tikv-1b-v1-34-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1b
  name: tikv-1b-v1-34-0
  resourceVersion: "1040"
  uid: 383d5ec6-5c23-428e-a1fd-04c5c45cac85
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
    lastTransitionTime: "2026-12-31T17:30:11Z"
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
  creationTimestamp: "2026-12-31T17:30:23Z"
  labels:
    alpha.eksctl.io/nodegroup-name: tikv-1c-v1-34
    dedicated: tikv
    eks.amazonaws.com/nodegroup: tikv-1c-v1-34
    kubernetes.io/hostname: tikv-1c-v1-34-0
    kubernetes.io/os: linux
    testbed/data-plane: tidb-cluster
    topology.kubernetes.io/zone: eu-west-1c
  name: tikv-1c-v1-34-0
  resourceVersion: "1041"
  uid: 04f743aa-7cdf-400a-9c86-cf509d49e262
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
    lastTransitionTime: "2026-12-31T17:30:23Z"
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
  generation: 40
  name: basic
  namespace: tidb-cluster
  resourceVersion: "1042"
  uid: 2e6095fd-5c34-4ecd-87dc-5c5217fc057a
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
      id: "6"
      name: basic-pd-0
    members:
      basic-pd-0:
        clientURL: http://basic-pd-0.basic-pd-peer.tidb-cluster.svc:2379
        health: true
        id: "6"
        name: basic-pd-0
      basic-pd-1:
        clientURL: http://basic-pd-1.basic-pd-peer.tidb-cluster.svc:2379
        health: true
        id: "7"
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
      "4":
        id: "4"
        ip: basic-tikv-0.basic-tikv-peer.tidb-cluster.svc
        leaderCount: 1000
        podName: basic-tikv-0
        state: Up
      "5":
        id: "5"
        ip: basic-tikv-1.basic-tikv-peer.tidb-cluster.svc
        leaderCount: 1000
        podName: basic-tikv-1
        state: Up
      "9":
        id: "9"
        ip: basic-tikv-2.basic-tikv-peer.tidb-cluster.svc
        leaderCount: 1000
        podName: basic-tikv-2
        state: Up
    synced: true
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  creationTimestamp: "2026-12-31T17:27:44Z"
  generation: 1
  name: basic-monitor
  namespace: tidb-cluster
  resourceVersion: "1032"
  uid: d8a26872-a23f-426d-88af-f4bfe37aaa79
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
  creationTimestamp: "2026-12-31T17:27:48Z"
  generation: 1
  name: basic-pd
  namespace: tidb-cluster
  resourceVersion: "776"
  uid: 1ae2f36d-2f39-4970-86e0-5e788aaf1337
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
  creationTimestamp: "2026-12-31T17:27:45Z"
  generation: 1
  name: basic-tidb
  namespace: tidb-cluster
  resourceVersion: "1001"
  uid: 51aa8402-07e1-413b-b5f0-35034b4a0ea8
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
  creationTimestamp: "2026-12-31T17:27:44Z"
  generation: 1
  name: basic-tidb-dashboard
  namespace: tidb-cluster
  resourceVersion: "575"
  uid: f76cf77a-4d0b-42b6-97fc-bcb0cf9daac7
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
  creationTimestamp: "2026-12-31T17:27:44Z"
  generation: 1
  name: basic-tikv
  namespace: tidb-cluster
  resourceVersion: "915"
  uid: 997ec564-3060-466a-bdd2-5ac61bfcaabb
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
  name: exporter
  namespace: default
  resourceVersion: "406"
  uid: b5e49bdf-770e-489e-b48c-2541dd15dd2a
spec:
  progressDeadlineSeconds: 600
  replicas: 2
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: exporter
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      labels:
        app: exporter
    spec:
      containers:
      - image: never-pulled
        imagePullPolicy: Always
        name: exporter
        resources:
          requests:
            cpu: 100m
            memory: 70Mi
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
      - key: dedicated
        value: pd
status:
  availableReplicas: 2
  conditions:
  - lastTransitionTime: "2026-12-31T17:27:50Z"
    lastUpdateTime: "2026-12-31T17:27:50Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-12-31T17:27:44Z"
    lastUpdateTime: "2026-12-31T17:27:50Z"
    message: ReplicaSet "exporter-77f9d7bbfb" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: "True"
    type: Progressing
  observedGeneration: 1
  readyReplicas: 2
  replicas: 2
  updatedReplicas: 2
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
  resourceVersion: "417"
  uid: 861d9b90-a9e3-4158-9cf9-5cde46df09c8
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
  - lastTransitionTime: "2026-12-31T17:27:51Z"
    lastUpdateTime: "2026-12-31T17:27:51Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-12-31T17:27:44Z"
    lastUpdateTime: "2026-12-31T17:27:51Z"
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
  creationTimestamp: "2026-12-31T17:27:45Z"
  generation: 1
  name: basic-discovery
  namespace: tidb-cluster
  resourceVersion: "572"
  uid: d05765ed-418f-404f-b88f-e0a5b1c1fd61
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
  - lastTransitionTime: "2026-12-31T17:27:46Z"
    lastUpdateTime: "2026-12-31T17:27:51Z"
    message: ReplicaSet "basic-discovery-64c75bcc7c" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: "True"
    type: Progressing
  - lastTransitionTime: "2026-12-31T17:29:54Z"
    lastUpdateTime: "2026-12-31T17:29:54Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    deployment.kubernetes.io/desired-replicas: "2"
    deployment.kubernetes.io/max-replicas: "3"
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-12-31T17:27:44Z"
  generation: 1
  labels:
    app: exporter
    pod-template-hash: 77f9d7bbfb
  name: exporter-77f9d7bbfb
  namespace: default
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: exporter
    uid: b5e49bdf-770e-489e-b48c-2541dd15dd2a
  resourceVersion: "401"
  uid: 3d4f4944-8f97-4856-8a28-242b86ec15f3
spec:
  replicas: 2
  selector:
    matchLabels:
      app: exporter
      pod-template-hash: 77f9d7bbfb
  template:
    metadata:
      labels:
        app: exporter
        pod-template-hash: 77f9d7bbfb
    spec:
      containers:
      - image: never-pulled
        imagePullPolicy: Always
        name: exporter
        resources:
          requests:
            cpu: 100m
            memory: 70Mi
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
      - key: dedicated
        value: pd
status:
  availableReplicas: 2
  fullyLabeledReplicas: 2
  observedGeneration: 1
  readyReplicas: 2
  replicas: 2
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    deployment.kubernetes.io/desired-replicas: "1"
    deployment.kubernetes.io/max-replicas: "2"
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-12-31T17:27:44Z"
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
    uid: 861d9b90-a9e3-4158-9cf9-5cde46df09c8
  resourceVersion: "413"
  uid: 3372d296-e8b5-4bec-9bc2-387843ca8c11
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
  creationTimestamp: "2026-12-31T17:27:46Z"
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
    uid: d05765ed-418f-404f-b88f-e0a5b1c1fd61
  resourceVersion: "571"
  uid: 3a60ca41-a8dd-47eb-97af-a67cf508bec6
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
  creationTimestamp: "2026-12-31T17:27:44Z"
  generateName: exporter-77f9d7bbfb-
  generation: 1
  labels:
    app: exporter
    pod-template-hash: 77f9d7bbfb
  name: exporter-77f9d7bbfb-hx9rm
  namespace: default
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: exporter-77f9d7bbfb
    uid: 3d4f4944-8f97-4856-8a28-242b86ec15f3
  resourceVersion: "386"
  uid: c1d6126b-e327-46db-ab93-e04e906da50e
spec:
  containers:
  - image: never-pulled
    imagePullPolicy: Always
    name: exporter
    resources:
      requests:
        cpu: 100m
        memory: 70Mi
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-c5264
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: pd-1b-0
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
  - name: kube-api-access-c5264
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
    lastTransitionTime: "2026-12-31T17:27:50Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:27:45Z"
  generateName: exporter-77f9d7bbfb-
  generation: 1
  labels:
    app: exporter
    pod-template-hash: 77f9d7bbfb
  name: exporter-77f9d7bbfb-wzdzj
  namespace: default
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: exporter-77f9d7bbfb
    uid: 3d4f4944-8f97-4856-8a28-242b86ec15f3
  resourceVersion: "395"
  uid: baecae6d-2d86-4e7f-9ad8-17a764bba954
spec:
  containers:
  - image: never-pulled
    imagePullPolicy: Always
    name: exporter
    resources:
      requests:
        cpu: 100m
        memory: 70Mi
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-vvkl5
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: pd-1a-0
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
  - name: kube-api-access-vvkl5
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
    lastTransitionTime: "2026-12-31T17:27:50Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:27:44Z"
  generateName: haproxy-5d9d867c5d-
  generation: 1
  labels:
    app: haproxy
    pod-template-hash: 5d9d867c5d
  name: haproxy-5d9d867c5d-tvr5w
  namespace: default
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: haproxy-5d9d867c5d
    uid: 3372d296-e8b5-4bec-9bc2-387843ca8c11
  resourceVersion: "408"
  uid: dffe5a0b-d949-4222-9b8d-192c62946516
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
      name: kube-api-access-t6s29
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: tidb-v1-33-1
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
  - name: kube-api-access-t6s29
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
    lastTransitionTime: "2026-12-31T17:27:45Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:27:50Z"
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
    kvm.ng.tidbcloud.com/for: default/exporter-77f9d7bbfb-hx9rm
    kvm.ng.tidbcloud.com/nodes-hash: 80949f7a5b709837
    kvm.ng.tidbcloud.com/spec-hash: c2608f3fbf8a9028
  creationTimestamp: "2026-12-31T17:33:55Z"
  generation: 1
  labels:
    kvm.ng.tidbcloud.com/placeholder: drain
  name: kuo-placeholder-9a64ff08df3f52f5
  namespace: kuo-system
  resourceVersion: "1069"
  uid: ca4125f5-fddf-4815-a3b1-d6518c171efa
spec:
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - key: kvm.ng.tidbcloud.com/node-id
            operator: NotIn
            values:
            - 51f33fb441b0bbc0
            - 7ede37c98ebd0730
    podAffinity: {}
    podAntiAffinity: {}
  automountServiceAccountToken: false
  containers:
  - image: registry.k8s.io/pause:3.10
    imagePullPolicy: IfNotPresent
    name: placeholder
    resources:
      limits:
        cpu: 100m
        memory: 70Mi
      requests:
        cpu: 100m
        memory: 70Mi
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
  nodeName: pd-1b-v1-34-0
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
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:33:55Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:33:56Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: Guaranteed
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:29:50Z"
  generateName: basic-discovery-64c75bcc7c-
  generation: 1
  labels:
    app.kubernetes.io/component: discovery
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
    pod-template-hash: 64c75bcc7c
  name: basic-discovery-64c75bcc7c-7xkhb
  namespace: tidb-cluster
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: basic-discovery-64c75bcc7c
    uid: 3a60ca41-a8dd-47eb-97af-a67cf508bec6
  resourceVersion: "570"
  uid: 8ecaa45d-73aa-42f1-9385-0d0e34f85bea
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
      name: kube-api-access-rjw4x
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: admin-1a-1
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
  - name: kube-api-access-rjw4x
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
    lastTransitionTime: "2026-12-31T17:29:51Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:29:54Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: BestEffort
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:33:13Z"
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
    uid: d8a26872-a23f-426d-88af-f4bfe37aaa79
  resourceVersion: "1031"
  uid: fe22f7e8-0002-4f11-a6a0-6e4e72722acd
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
      name: kube-api-access-dhwkm
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-monitor-0
  nodeName: tidb-v1-34-0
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
  - name: kube-api-access-dhwkm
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
    lastTransitionTime: "2026-12-31T17:33:14Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:33:14Z"
    status: "True"
    type: Ready
  nominatedNodeName: tidb-v1-34-0
  phase: Running
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:31:17Z"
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
    uid: 1ae2f36d-2f39-4970-86e0-5e788aaf1337
  resourceVersion: "733"
  uid: 44d4657a-89ba-4cc7-beef-3a45f434e477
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
      name: kube-api-access-w6f89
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
  - name: kube-api-access-w6f89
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
    lastTransitionTime: "2026-12-31T17:31:17Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:31:18Z"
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
  creationTimestamp: "2026-12-31T17:31:00Z"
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
    uid: 1ae2f36d-2f39-4970-86e0-5e788aaf1337
  resourceVersion: "696"
  uid: 417e0ca1-98f4-487b-93e5-8726963ed1ad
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
      name: kube-api-access-dsb2b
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
  - name: kube-api-access-dsb2b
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
    lastTransitionTime: "2026-12-31T17:31:00Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:31:01Z"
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
  creationTimestamp: "2026-12-31T17:31:29Z"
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
    uid: 1ae2f36d-2f39-4970-86e0-5e788aaf1337
  resourceVersion: "773"
  uid: 172887d8-c235-4690-9c70-e91be21d2e99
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
      name: kube-api-access-xzbvx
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
  - name: kube-api-access-xzbvx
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
    lastTransitionTime: "2026-12-31T17:31:30Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:31:31Z"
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
  creationTimestamp: "2026-12-31T17:33:02Z"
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
    uid: 51aa8402-07e1-413b-b5f0-35034b4a0ea8
  resourceVersion: "1000"
  uid: a6509632-701b-46fb-9648-a8c532824ba1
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
      name: kube-api-access-jrzfj
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-tidb-0
  nodeName: tidb-v1-34-1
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
  - name: kube-api-access-jrzfj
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
    lastTransitionTime: "2026-12-31T17:33:02Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:33:03Z"
    status: "True"
    type: Ready
  nominatedNodeName: tidb-v1-34-1
  phase: Running
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:32:50Z"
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
    uid: 51aa8402-07e1-413b-b5f0-35034b4a0ea8
  resourceVersion: "969"
  uid: ad5e5d68-38cc-4f14-9e9c-024536793482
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
      name: kube-api-access-v8c46
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-tidb-1
  nodeName: tidb-v1-34-0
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
  - name: kube-api-access-v8c46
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
    lastTransitionTime: "2026-12-31T17:32:50Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:32:51Z"
    status: "True"
    type: Ready
  nominatedNodeName: tidb-v1-34-0
  phase: Running
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:29:53Z"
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
    uid: f76cf77a-4d0b-42b6-97fc-bcb0cf9daac7
  resourceVersion: "574"
  uid: 7f82ee33-2243-4165-8948-5ead50f31ba2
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
      name: kube-api-access-fpc2q
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-tidb-dashboard-0
  nodeName: admin-1a-1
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
  - name: kube-api-access-fpc2q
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
    lastTransitionTime: "2026-12-31T17:29:53Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:29:55Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:32:20Z"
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
    uid: 997ec564-3060-466a-bdd2-5ac61bfcaabb
  resourceVersion: "914"
  uid: 1e3c3522-fa89-434f-9674-6be7a76c9f9e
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
      name: kube-api-access-6n8p5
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
  - name: kube-api-access-6n8p5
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
    lastTransitionTime: "2026-12-31T17:32:21Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:32:23Z"
    status: "True"
    type: Ready
  nominatedNodeName: tikv-1a-v1-34-0
  phase: Running
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:32:03Z"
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
    uid: 997ec564-3060-466a-bdd2-5ac61bfcaabb
  resourceVersion: "875"
  uid: 1e540201-e4ec-466b-9553-aa3384a80e98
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
      name: kube-api-access-k5t2h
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
  - name: kube-api-access-k5t2h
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
    lastTransitionTime: "2026-12-31T17:32:04Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:32:05Z"
    status: "True"
    type: Ready
  nominatedNodeName: tikv-1b-v1-34-0
  phase: Running
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:31:53Z"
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
    uid: 997ec564-3060-466a-bdd2-5ac61bfcaabb
  resourceVersion: "838"
  uid: 1571c6da-4e95-4ccf-8f93-41e8e4c7dbea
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
      name: kube-api-access-g4l67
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
  - name: kube-api-access-g4l67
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
    lastTransitionTime: "2026-12-31T17:31:54Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:31:54Z"
    status: "True"
    type: Ready
  nominatedNodeName: tikv-1c-v1-34-0
  phase: Running
  qosClass: Burstable
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  creationTimestamp: "2026-12-31T17:27:43Z"
  generation: 2
  name: exporter
  namespace: default
  resourceVersion: "818"
  uid: 3a434214-3949-4844-95ef-afafb157d298
spec:
  maxUnavailable: 0
  selector:
    matchLabels:
      app: exporter
status:
  conditions:
  - lastTransitionTime: "2026-12-31T17:31:52Z"
    message: ""
    observedGeneration: 2
    reason: InsufficientPods
    status: "False"
    type: DisruptionAllowed
  currentHealthy: 2
  desiredHealthy: 2
  disruptionsAllowed: 0
  expectedPods: 2
  observedGeneration: 2
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  annotations:
    pv.kubernetes.io/bind-completed: "yes"
    pv.kubernetes.io/bound-by-controller: "yes"
  creationTimestamp: "2026-12-31T17:27:49Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: pd
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
  name: pd-basic-pd-0
  namespace: tidb-cluster
  resourceVersion: "416"
  uid: 1b70419d-afc1-452b-a9c0-5fa75191b8ca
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
  creationTimestamp: "2026-12-31T17:27:49Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: pd
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
  name: pd-basic-pd-1
  namespace: tidb-cluster
  resourceVersion: "429"
  uid: 53d638de-f070-4870-9833-72c6e62fc4d9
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
  creationTimestamp: "2026-12-31T17:27:49Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: pd
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
  name: pd-basic-pd-2
  namespace: tidb-cluster
  resourceVersion: "439"
  uid: be6fa0c7-7f82-40ac-8c89-1b8c930bdb33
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
  creationTimestamp: "2026-12-31T17:27:46Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: tidb-dashboard
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-dashboard
  name: tidb-dashboard-basic-tidb-dashboard-0
  namespace: tidb-cluster
  resourceVersion: "466"
  uid: 7aaa9d81-329b-408f-8839-3b1dc7cbccab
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
  creationTimestamp: "2026-12-31T17:27:46Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: monitor
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
  name: tidbmonitor-basic-monitor-0
  namespace: tidb-cluster
  resourceVersion: "310"
  uid: c4215d13-353d-43bc-90e7-c53a257eef96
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
  resourceVersion: "345"
  uid: 1dd086b7-0b38-4ca0-af13-ac95f0205122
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
  resourceVersion: "375"
  uid: a0c25289-7a9d-4529-8226-220faa444cbb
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
  resourceVersion: "393"
  uid: a05901af-79fe-426e-ab44-4e8bf72a6e4e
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
  creationTimestamp: "2026-12-31T17:27:45Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: tidb-cluster-pd-basic-pd-0
  resourceVersion: "407"
  uid: b71e482d-8af6-40b7-98ef-0aabc18a4835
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
    resourceVersion: "357"
    uid: 1b70419d-afc1-452b-a9c0-5fa75191b8ca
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
  lastPhaseTransitionTime: "2026-12-31T17:27:51Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:27:46Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: tidb-cluster-pd-basic-pd-1
  resourceVersion: "424"
  uid: 809cbd06-6f33-4796-88cd-2ea07d26d89c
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
    resourceVersion: "369"
    uid: 53d638de-f070-4870-9833-72c6e62fc4d9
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
  lastPhaseTransitionTime: "2026-12-31T17:27:51Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:27:46Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: tidb-cluster-pd-basic-pd-2
  resourceVersion: "435"
  uid: f976d6cb-4afc-4c9e-b347-3748b91bb3cf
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
    resourceVersion: "371"
    uid: be6fa0c7-7f82-40ac-8c89-1b8c930bdb33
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
  lastPhaseTransitionTime: "2026-12-31T17:27:52Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:27:44Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: tidb-cluster-tidb-dashboard-basic-tidb-dashboard-0
  resourceVersion: "464"
  uid: 00c38965-7f30-4616-a3b7-43b4a8eca2f2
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
    resourceVersion: "269"
    uid: 7aaa9d81-329b-408f-8839-3b1dc7cbccab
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
  lastPhaseTransitionTime: "2026-12-31T17:27:59Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:27:44Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: tidb-cluster-tidbmonitor-basic-monitor-0
  resourceVersion: "291"
  uid: b87ad2db-b729-48a5-b5b5-021af1b1fc48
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
    resourceVersion: "270"
    uid: c4215d13-353d-43bc-90e7-c53a257eef96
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
  lastPhaseTransitionTime: "2026-12-31T17:27:47Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:27:44Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: tidb-cluster-tikv-basic-tikv-0
  resourceVersion: "330"
  uid: 0df9f764-17d0-402b-894d-d4f729f15e34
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
    resourceVersion: "271"
    uid: 1dd086b7-0b38-4ca0-af13-ac95f0205122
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
  lastPhaseTransitionTime: "2026-12-31T17:27:48Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:27:44Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: tidb-cluster-tikv-basic-tikv-1
  resourceVersion: "359"
  uid: 4cabc53e-eb6a-45f9-be97-8d470c40b967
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
    resourceVersion: "295"
    uid: a0c25289-7a9d-4529-8226-220faa444cbb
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
  creationTimestamp: "2026-12-31T17:27:44Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: tidb-cluster-tikv-basic-tikv-2
  resourceVersion: "382"
  uid: 4452318a-fd91-4a97-b989-b251c3cbd84e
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
    resourceVersion: "304"
    uid: a05901af-79fe-426e-ab44-4e8bf72a6e4e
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
  lastPhaseTransitionTime: "2026-12-31T17:27:50Z"
  phase: Bound
---
apiVersion: scheduling.k8s.io/v1
description: Holds room for a database pod that is about to move, and gives way to
  any other pod.
kind: PriorityClass
metadata:
  creationTimestamp: "2026-12-31T17:28:11Z"
  generation: 1
  labels:
    app.kubernetes.io/name: kuo
  name: kuo-placeholder
  resourceVersion: "480"
  uid: 3bbd8f35-635a-4967-99e2-17e9150c162c
preemptionPolicy: Never
value: -1
