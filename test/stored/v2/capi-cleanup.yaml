apiVersion: kvm.ng.tidbcloud.com/v1
kind: UpgradeOperation
metadata:
  creationTimestamp: "2026-12-31T17:23:10Z"
  generation: 1
  name: demo-to-1-34-1
  namespace: test-6qigpreo
  resourceVersion: "985"
  uid: 86dc232e-8d19-417c-a83a-21098a11afcf
spec:
  dataPlaneId: demo
  expectedDuration: 5h40m
  paused: false
  schedule: "2026-12-31T17:23:07Z"
  startDeadline: 1h
  steps:
  - options:
      control-plane-only: "true"
      timeout: 1h30m
    target: dataplane-infra
    version: v1.33.5
  - options:
      timeout: 1h30m
    target: dataplane-infra
    version: v1.34.1
  - options:
      timeout: 40m
    target: PD
    version: v1.34.1
  - options:
      timeout: 1h
    target: TIKV
    version: v1.34.1
  - options:
      timeout: 30m
    target: TIDB
    version: v1.34.1
  - options:
      timeout: 30m
      versions-to-delete: "1.32"
    target: cleanup-nodepools
    version: v1.34.1
  targetVersion: v1.34.1
  ttl: 8760h
status:
  beginTime: "2026-12-31T17:23:11Z"
  completedSteps:
  - beginTime: "2026-12-31T17:23:11Z"
    duration: 13s
    endTime: "2026-12-31T17:23:24Z"
    lastAPICallTime: "2026-12-31T17:23:12Z"
    message: the control plane is on v1.33.5
    options:
      control-plane-only: "true"
      timeout: 1h30m
    target: dataplane-infra
    version: v1.33.5
  - beginTime: "2026-12-31T17:23:24Z"
    duration: 27s
    endTime: "2026-12-31T17:23:51Z"
    lastAPICallTime: "2026-12-31T17:23:41Z"
    message: the control plane, add-ons and node pools are on v1.34.1
    options:
      timeout: 1h30m
    target: dataplane-infra
    version: v1.34.1
  - beginTime: "2026-12-31T17:23:51Z"
    duration: 44s
    endTime: "2026-12-31T17:24:35Z"
    lastAPICallTime: "2026-12-31T17:23:53Z"
    message: 2 of 2 PD components on v1.34.1
    options:
      timeout: 40m
    target: PD
    version: v1.34.1
  - beginTime: "2026-12-31T17:24:35Z"
    duration: 42s
    endTime: "2026-12-31T17:25:17Z"
    lastAPICallTime: "2026-12-31T17:24:38Z"
    message: 1 of 1 TIKV components on v1.34.1
    options:
      timeout: 1h
    target: TIKV
    version: v1.34.1
  - beginTime: "2026-12-31T17:25:17Z"
    duration: 10s
    endTime: "2026-12-31T17:25:27Z"
    lastAPICallTime: "2026-12-31T17:25:17Z"
    message: 1 of 1 TIDB components on v1.34.1
    options:
      timeout: 30m
    target: TIDB
    version: v1.34.1
  conditions:
  - lastTransitionTime: "2026-12-31T17:23:10Z"
    message: demo
    observedGeneration: 1
    reason: NamedBySpec
    status: "True"
    type: DataPlaneObserved
  - lastTransitionTime: "2026-12-31T17:23:11Z"
    message: the plan fits the data plane
    observedGeneration: 1
    reason: PlanPlayed
    status: "True"
    type: PreflightPassed
  - lastTransitionTime: "2026-12-31T17:24:54Z"
    message: 'step 6 of 6 (cleanup-nodepools v1.34.1): waiting for 2 worker pools
      to go: compute, storage'
    observedGeneration: 1
    reason: StepRunning
    status: "True"
    type: Progressing
  - lastTransitionTime: "2026-12-31T17:23:11Z"
    message: ""
    observedGeneration: 1
    reason: Running
    status: "False"
    type: Completed
  - lastTransitionTime: "2026-12-31T17:23:11Z"
    message: ""
    observedGeneration: 1
    reason: Running
    status: "False"
    type: Failed
  - lastTransitionTime: "2026-12-31T17:23:11Z"
    message: ""
    observedGeneration: 1
    reason: WithinTimeout
    status: "False"
    type: StepTimedOut
  - lastTransitionTime: "2026-12-31T17:23:11Z"
    message: ""
    observedGeneration: 1
    reason: WithinExpectedDuration
    status: "False"
    type: Overdue
  - lastTransitionTime: "2026-12-31T17:23:51Z"
    message: 1.32.9
    observedGeneration: 1
    reason: CanMoveBack
    status: "True"
    type: MovedFrom
  - lastTransitionTime: "2026-12-31T17:24:01Z"
    message: 0 8
    observedGeneration: 1
    reason: GateWasShut
    status: "True"
    type: TimeHeld
  - lastTransitionTime: "2026-12-31T17:25:27Z"
    message: ""
    observedGeneration: 1
    reason: MayHaveBeenSent
    status: "True"
    type: DeletionRequested
  currentStep:
    beginTime: "2026-12-31T17:25:27Z"
    message: 'waiting for 2 worker pools to go: compute, storage'
    options:
      timeout: 30m
      versions-to-delete: "1.32"
    target: cleanup-nodepools
    version: v1.34.1
  k8sInfo:
    cloudProvider: testbed
    controlPlane:
      name: control-plane
      version: v1.34.1
    expectedWorkerNodePoolCount: 2
    nodePools:
    - count: 1
      kind: worker
      name: compute
      ready: true
      version: v1.32.9
    - count: 2
      kind: worker
      name: storage
      ready: true
      version: v1.32.9
    - count: 1
      kind: admin
      name: admin
      ready: true
      version: v1.34.1
    - count: 1
      kind: worker
      name: compute-v1-34-1
      ready: true
      version: v1.34.1
    - count: 1
      kind: admin
      name: control-plane
      ready: true
      version: v1.34.1
    - count: 2
      kind: worker
      name: storage-v1-34-1
      ready: true
      version: v1.34.1
    targetVersion: v1.34.1
  message: 'step 6 of 6 (cleanup-nodepools v1.34.1): waiting for 2 worker pools to
    go: compute, storage ; to abort: kubectl annotate kuo demo-to-1-34-1 -n test-6qigpreo
    --overwrite kvm.ng.tidbcloud.com/abort=14d300715f'
  observedGeneration: 1
  phase: Running
  resourcePools:
  - components:
    - componentType: PD
      id: discovery
      nodeVersion: v1.34.1
      phase: Running
      version: v8.5.0
    - componentType: PD
      id: pd
      nodeVersion: v1.34.1
      phase: Running
      version: v8.5.0
    - componentType: TIDB
      id: tidb
      nodeVersion: v1.34.1
      phase: Running
      version: v8.5.0
    - componentType: TIKV
      id: tikv
      nodeVersion: v1.34.1
      phase: Running
      version: v8.5.0
    id: demo/basic
    phase: Running
    version: v8.5.0
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-12-31T17:23:32Z"
  labels:
    kubernetes.io/hostname: demo-admin-v1-34-1-0
    testbed/data-plane: demo
    testbed/role: admin
    testbed/version: v1.34.1
  name: demo-admin-v1-34-1-0
  resourceVersion: "583"
  uid: 48fe4eb6-852c-43ff-9219-8bb5a15aea57
spec: {}
status:
  allocatable:
    cpu: "16"
    memory: 64Gi
    pods: "110"
  capacity:
    cpu: "16"
    memory: 64Gi
    pods: "110"
  conditions:
  - lastHeartbeatTime: null
    lastTransitionTime: null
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
    kubeletVersion: v1.34.1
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
  creationTimestamp: "2026-12-31T17:22:57Z"
  labels:
    kubernetes.io/hostname: demo-compute-v1-32-9-0
    testbed/data-plane: demo
    testbed/role: worker
    testbed/version: v1.32.9
  name: demo-compute-v1-32-9-0
  resourceVersion: "977"
  uid: 2d9c176b-142b-4dcb-a100-13efada5bdd3
spec:
  unschedulable: true
status:
  allocatable:
    cpu: "16"
    memory: 64Gi
    pods: "110"
  capacity:
    cpu: "16"
    memory: 64Gi
    pods: "110"
  conditions:
  - lastHeartbeatTime: null
    lastTransitionTime: null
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
    kubeletVersion: v1.32.9
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-12-31T17:23:46Z"
  labels:
    kubernetes.io/hostname: demo-compute-v1-34-1-0
    testbed/data-plane: demo
    testbed/role: worker
    testbed/version: v1.34.1
  name: demo-compute-v1-34-1-0
  resourceVersion: "981"
  uid: d2718933-f949-4f30-8045-e3d65f622aca
spec: {}
status:
  allocatable:
    cpu: "16"
    memory: 64Gi
    pods: "110"
  capacity:
    cpu: "16"
    memory: 64Gi
    pods: "110"
  conditions:
  - lastHeartbeatTime: null
    lastTransitionTime: null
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
    kubeletVersion: v1.34.1
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-12-31T17:23:28Z"
  labels:
    kubernetes.io/hostname: demo-control-plane-v1-34-1-0
    testbed/data-plane: demo
    testbed/role: control-plane
    testbed/version: v1.34.1
  name: demo-control-plane-v1-34-1-0
  resourceVersion: "567"
  uid: 03a64ff1-4fb0-4ff7-9418-b582cc018ebd
spec: {}
status:
  allocatable:
    cpu: "16"
    memory: 64Gi
    pods: "110"
  capacity:
    cpu: "16"
    memory: 64Gi
    pods: "110"
  conditions:
  - lastHeartbeatTime: null
    lastTransitionTime: null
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
    kubeletVersion: v1.34.1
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
  creationTimestamp: "2026-12-31T17:22:58Z"
  labels:
    kubernetes.io/hostname: demo-storage-v1-32-9-0
    testbed/data-plane: demo
    testbed/role: worker
    testbed/version: v1.32.9
  name: demo-storage-v1-32-9-0
  resourceVersion: "901"
  uid: 1005f8c5-5657-43df-a41e-d969280c24bc
spec:
  unschedulable: true
status:
  allocatable:
    cpu: "16"
    memory: 64Gi
    pods: "110"
  capacity:
    cpu: "16"
    memory: 64Gi
    pods: "110"
  conditions:
  - lastHeartbeatTime: null
    lastTransitionTime: null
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
    kubeletVersion: v1.32.9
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
  creationTimestamp: "2026-12-31T17:22:58Z"
  labels:
    kubernetes.io/hostname: demo-storage-v1-32-9-1
    testbed/data-plane: demo
    testbed/role: worker
    testbed/version: v1.32.9
  name: demo-storage-v1-32-9-1
  resourceVersion: "952"
  uid: baa0e329-6c1d-4991-8dca-890d2815f198
spec:
  unschedulable: true
status:
  allocatable:
    cpu: "16"
    memory: 64Gi
    pods: "110"
  capacity:
    cpu: "16"
    memory: 64Gi
    pods: "110"
  conditions:
  - lastHeartbeatTime: null
    lastTransitionTime: null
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
    kubeletVersion: v1.32.9
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-12-31T17:23:46Z"
  labels:
    kubernetes.io/hostname: demo-storage-v1-34-1-0
    testbed/data-plane: demo
    testbed/role: worker
    testbed/version: v1.34.1
  name: demo-storage-v1-34-1-0
  resourceVersion: "982"
  uid: b63f7a85-ef66-442a-8390-5939dab4a1cc
spec: {}
status:
  allocatable:
    cpu: "16"
    memory: 64Gi
    pods: "110"
  capacity:
    cpu: "16"
    memory: 64Gi
    pods: "110"
  conditions:
  - lastHeartbeatTime: null
    lastTransitionTime: null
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
    kubeletVersion: v1.34.1
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-12-31T17:23:49Z"
  labels:
    kubernetes.io/hostname: demo-storage-v1-34-1-1
    testbed/data-plane: demo
    testbed/role: worker
    testbed/version: v1.34.1
  name: demo-storage-v1-34-1-1
  resourceVersion: "983"
  uid: 02884169-1737-4454-8204-57063b5b4779
spec: {}
status:
  allocatable:
    cpu: "16"
    memory: 64Gi
    pods: "110"
  capacity:
    cpu: "16"
    memory: 64Gi
    pods: "110"
  conditions:
  - lastHeartbeatTime: null
    lastTransitionTime: null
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
    kubeletVersion: v1.34.1
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
---
apiVersion: pingcap.com/v1alpha1
kind: TidbCluster
metadata:
  creationTimestamp: "2026-12-31T17:22:59Z"
  generation: 40
  name: basic
  namespace: demo
  resourceVersion: "984"
  uid: efbe83f7-f1ec-4027-8075-f31d9a71cd3b
spec:
  nodeSelector:
    testbed/data-plane: demo
    testbed/role: worker
  pd:
    baseImage: never-pulled
    replicas: 3
    requests:
      storage: 1Gi
  tidb:
    baseImage: never-pulled
    replicas: 2
  tikv:
    baseImage: never-pulled
    replicas: 3
    requests:
      storage: 1Gi
  version: v8.5.0
status:
  conditions:
  - status: "True"
    type: Ready
  pd:
    leader:
      clientURL: http://basic-pd-0.basic-pd-peer.demo.svc:2379
      health: true
      id: "3"
      name: basic-pd-0
    members:
      basic-pd-0:
        clientURL: http://basic-pd-0.basic-pd-peer.demo.svc:2379
        health: true
        id: "3"
        name: basic-pd-0
      basic-pd-1:
        clientURL: http://basic-pd-1.basic-pd-peer.demo.svc:2379
        health: true
        id: "4"
        name: basic-pd-1
      basic-pd-2:
        clientURL: http://basic-pd-2.basic-pd-peer.demo.svc:2379
        health: true
        id: "5"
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
        ip: basic-tikv-0.basic-tikv-peer.demo.svc
        leaderCount: 1000
        podName: basic-tikv-0
        state: Up
      "7":
        id: "7"
        ip: basic-tikv-1.basic-tikv-peer.demo.svc
        leaderCount: 1000
        podName: basic-tikv-1
        state: Up
      "8":
        id: "8"
        ip: basic-tikv-2.basic-tikv-peer.demo.svc
        leaderCount: 1000
        podName: basic-tikv-2
        state: Up
    synced: true
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: "2026-12-31T17:22:56Z"
  generation: 1
  labels:
    kvm.ng.tidbcloud.com/data-plane: demo
  name: demo
  namespace: demo
  resourceVersion: "634"
  uid: ce4a5717-f0e9-4ec9-a06f-fffad7df2550
spec:
  controlPlaneRef:
    apiGroup: controlplane.cluster.x-k8s.io
    kind: KubeadmControlPlane
    name: control-plane
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: TestbedCluster
    name: demo
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata:
  annotations:
    kvm.ng.tidbcloud.com/machine-templates: v1.33.5=control-plane-v1-33-5,v1.34.1=control-plane-v1-34-1,
  creationTimestamp: "2026-12-31T17:22:55Z"
  finalizers:
  - cluster.x-k8s.io/kubeadmcontrolplane
  generation: 3
  name: control-plane
  namespace: demo
  resourceVersion: "577"
  uid: d6168d68-f8fd-4320-a2ee-c7472941a25b
spec:
  kubeadmConfigSpec:
    clusterConfiguration:
      etcd:
        external:
          caFile: /ca.crt
          certFile: /tls.crt
          endpoints:
          - https://127.0.0.1:1
          keyFile: /tls.key
  machineTemplate:
    spec:
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: TestbedMachineTemplate
        name: control-plane-v1-34-1
  replicas: 1
  version: v1.34.1
status:
  availableReplicas: 1
  conditions:
  - lastTransitionTime: "2025-01-01T00:00:00Z"
    message: ""
    reason: Testbed
    status: "True"
    type: Available
  - lastTransitionTime: "2025-01-01T00:00:00Z"
    message: ""
    reason: Testbed
    status: "False"
    type: RollingOut
  observedGeneration: 3
  readyReplicas: 1
  replicas: 1
  upToDateReplicas: 1
  versions:
  - replicas: 1
    version: v1.34.1
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  annotations:
    kvm.ng.tidbcloud.com/machine-templates: v1.33.5=admin-v1-33-5,v1.34.1=admin-v1-34-1,
  creationTimestamp: "2026-12-31T17:22:56Z"
  finalizers:
  - cluster.x-k8s.io/machinedeployment
  generation: 3
  labels:
    cluster.x-k8s.io/cluster-name: demo
    kvm.ng.tidbcloud.com/pool-kind: admin
  name: admin
  namespace: demo
  resourceVersion: "589"
  uid: d7070991-8c93-412c-9801-e610b9c71cfa
spec:
  clusterName: demo
  replicas: 1
  selector:
    matchLabels:
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/deployment-name: admin
  template:
    metadata:
      labels:
        cluster.x-k8s.io/cluster-name: demo
        cluster.x-k8s.io/deployment-name: admin
    spec:
      bootstrap:
        configRef:
          apiGroup: bootstrap.cluster.x-k8s.io
          kind: KubeadmConfigTemplate
          name: admin
      clusterName: demo
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: TestbedMachineTemplate
        name: admin-v1-34-1
      version: v1.34.1
status:
  availableReplicas: 1
  conditions:
  - lastTransitionTime: "2025-01-01T00:00:00Z"
    message: ""
    reason: Testbed
    status: "True"
    type: Available
  - lastTransitionTime: "2025-01-01T00:00:00Z"
    message: ""
    reason: Testbed
    status: "False"
    type: RollingOut
  observedGeneration: 3
  readyReplicas: 1
  replicas: 1
  upToDateReplicas: 1
  versions:
  - replicas: 1
    version: v1.34.1
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  annotations:
    kvm.ng.tidbcloud.com/machine-templates: v1.33.5=compute-v1-33-5,v1.34.1=compute-v1-34-1,
  creationTimestamp: "2026-12-31T17:22:56Z"
  deletionGracePeriodSeconds: 0
  deletionTimestamp: "2026-12-31T17:25:27Z"
  finalizers:
  - cluster.x-k8s.io/machinedeployment
  generation: 2
  labels:
    cluster.x-k8s.io/cluster-name: demo
  name: compute
  namespace: demo
  resourceVersion: "987"
  uid: c1bd3ed7-fb3e-4c90-a497-2db3a24a680e
spec:
  clusterName: demo
  replicas: 1
  selector:
    matchLabels:
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/deployment-name: compute
  template:
    metadata:
      labels:
        cluster.x-k8s.io/cluster-name: demo
        cluster.x-k8s.io/deployment-name: compute
    spec:
      bootstrap:
        configRef:
          apiGroup: bootstrap.cluster.x-k8s.io
          kind: KubeadmConfigTemplate
          name: compute
      clusterName: demo
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: TestbedMachineTemplate
        name: compute-v1-32-9
      version: v1.32.9
status:
  availableReplicas: 1
  conditions:
  - lastTransitionTime: "2025-01-01T00:00:00Z"
    message: ""
    reason: Testbed
    status: "True"
    type: Available
  - lastTransitionTime: "2025-01-01T00:00:00Z"
    message: ""
    reason: Testbed
    status: "False"
    type: RollingOut
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  upToDateReplicas: 1
  versions:
  - replicas: 1
    version: v1.32.9
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  annotations:
    kvm.ng.tidbcloud.com/machine-templates: v1.33.5=compute-v1-33-5,v1.34.1=compute-v1-34-1,
    kvm.ng.tidbcloud.com/pool-family: compute
  creationTimestamp: "2026-12-31T17:23:34Z"
  finalizers:
  - cluster.x-k8s.io/machinedeployment
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: demo
  name: compute-v1-34-1
  namespace: demo
  resourceVersion: "620"
  uid: e12bb43f-6d03-44d3-9cca-e544a4370a0f
spec:
  clusterName: demo
  replicas: 1
  selector:
    matchLabels:
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/deployment-name: compute-v1-34-1
  template:
    metadata:
      labels:
        cluster.x-k8s.io/cluster-name: demo
        cluster.x-k8s.io/deployment-name: compute-v1-34-1
    spec:
      bootstrap:
        configRef:
          apiGroup: bootstrap.cluster.x-k8s.io
          kind: KubeadmConfigTemplate
          name: compute
      clusterName: demo
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: TestbedMachineTemplate
        name: compute-v1-34-1
      version: v1.34.1
status:
  availableReplicas: 1
  conditions:
  - lastTransitionTime: "2025-01-01T00:00:00Z"
    message: ""
    reason: Testbed
    status: "True"
    type: Available
  - lastTransitionTime: "2025-01-01T00:00:00Z"
    message: ""
    reason: Testbed
    status: "False"
    type: RollingOut
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  upToDateReplicas: 1
  versions:
  - replicas: 1
    version: v1.34.1
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  annotations:
    kvm.ng.tidbcloud.com/machine-templates: v1.33.5=storage-v1-33-5,v1.34.1=storage-v1-34-1,
  creationTimestamp: "2026-12-31T17:22:56Z"
  deletionGracePeriodSeconds: 0
  deletionTimestamp: "2026-12-31T17:25:27Z"
  finalizers:
  - cluster.x-k8s.io/machinedeployment
  generation: 2
  labels:
    cluster.x-k8s.io/cluster-name: demo
  name: storage
  namespace: demo
  resourceVersion: "988"
  uid: 02b3226d-6abf-4019-913d-f8c830d0a8f4
spec:
  clusterName: demo
  replicas: 2
  selector:
    matchLabels:
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/deployment-name: storage
  template:
    metadata:
      labels:
        cluster.x-k8s.io/cluster-name: demo
        cluster.x-k8s.io/deployment-name: storage
    spec:
      bootstrap:
        configRef:
          apiGroup: bootstrap.cluster.x-k8s.io
          kind: KubeadmConfigTemplate
          name: storage
      clusterName: demo
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: TestbedMachineTemplate
        name: storage-v1-32-9
      version: v1.32.9
status:
  availableReplicas: 2
  conditions:
  - lastTransitionTime: "2025-01-01T00:00:00Z"
    message: ""
    reason: Testbed
    status: "True"
    type: Available
  - lastTransitionTime: "2025-01-01T00:00:00Z"
    message: ""
    reason: Testbed
    status: "False"
    type: RollingOut
  observedGeneration: 1
  readyReplicas: 2
  replicas: 2
  upToDateReplicas: 2
  versions:
  - replicas: 2
    version: v1.32.9
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  annotations:
    kvm.ng.tidbcloud.com/machine-templates: v1.33.5=storage-v1-33-5,v1.34.1=storage-v1-34-1,
    kvm.ng.tidbcloud.com/pool-family: storage
  creationTimestamp: "2026-12-31T17:23:40Z"
  finalizers:
  - cluster.x-k8s.io/machinedeployment
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: demo
  name: storage-v1-34-1
  namespace: demo
  resourceVersion: "633"
  uid: 74737bd1-5257-45e9-8a34-15ccdd4759de
spec:
  clusterName: demo
  replicas: 2
  selector:
    matchLabels:
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/deployment-name: storage-v1-34-1
  template:
    metadata:
      labels:
        cluster.x-k8s.io/cluster-name: demo
        cluster.x-k8s.io/deployment-name: storage-v1-34-1
    spec:
      bootstrap:
        configRef:
          apiGroup: bootstrap.cluster.x-k8s.io
          kind: KubeadmConfigTemplate
          name: storage
      clusterName: demo
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: TestbedMachineTemplate
        name: storage-v1-34-1
      version: v1.34.1
status:
  availableReplicas: 2
  conditions:
  - lastTransitionTime: "2025-01-01T00:00:00Z"
    message: ""
    reason: Testbed
    status: "True"
    type: Available
  - lastTransitionTime: "2025-01-01T00:00:00Z"
    message: ""
    reason: Testbed
    status: "False"
    type: RollingOut
  observedGeneration: 1
  readyReplicas: 2
  replicas: 2
  upToDateReplicas: 2
  versions:
  - replicas: 2
    version: v1.34.1
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  creationTimestamp: "2026-12-31T17:23:32Z"
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: demo
    cluster.x-k8s.io/deployment-name: admin
  name: demo-admin-v1-34-1-0
  namespace: demo
  resourceVersion: "584"
  uid: bcdc5f65-a74c-4d4f-8826-f97c72db5243
spec:
  bootstrap:
    dataSecretName: demo-admin-v1-34-1-0
  clusterName: demo
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: TestbedMachine
    name: demo-admin-v1-34-1-0
  version: v1.34.1
status:
  nodeRef:
    name: demo-admin-v1-34-1-0
  phase: Running
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  creationTimestamp: "2026-12-31T17:22:58Z"
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: demo
    cluster.x-k8s.io/deployment-name: compute
  name: demo-compute-v1-32-9-0
  namespace: demo
  resourceVersion: "341"
  uid: 11e03fc3-a310-456f-85fb-3056492e428f
spec:
  bootstrap:
    dataSecretName: demo-compute-v1-32-9-0
  clusterName: demo
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: TestbedMachine
    name: demo-compute-v1-32-9-0
  version: v1.32.9
status:
  nodeRef:
    name: demo-compute-v1-32-9-0
  phase: Running
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  creationTimestamp: "2026-12-31T17:23:46Z"
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: demo
    cluster.x-k8s.io/deployment-name: compute-v1-34-1
  name: demo-compute-v1-34-1-0
  namespace: demo
  resourceVersion: "609"
  uid: 54b5638d-3e62-4bf4-bd09-6836a8df6541
spec:
  bootstrap:
    dataSecretName: demo-compute-v1-34-1-0
  clusterName: demo
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: TestbedMachine
    name: demo-compute-v1-34-1-0
  version: v1.34.1
status:
  nodeRef:
    name: demo-compute-v1-34-1-0
  phase: Running
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  creationTimestamp: "2026-12-31T17:23:28Z"
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: demo
    cluster.x-k8s.io/control-plane: ""
    cluster.x-k8s.io/control-plane-name: control-plane
  name: demo-control-plane-v1-34-1-0
  namespace: demo
  resourceVersion: "569"
  uid: 4244a9bc-99b7-43a6-b307-e5b03e9fe586
spec:
  bootstrap:
    dataSecretName: demo-control-plane-v1-34-1-0
  clusterName: demo
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: TestbedMachine
    name: demo-control-plane-v1-34-1-0
  version: v1.34.1
status:
  nodeRef:
    name: demo-control-plane-v1-34-1-0
  phase: Running
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  creationTimestamp: "2026-12-31T17:22:58Z"
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: demo
    cluster.x-k8s.io/deployment-name: storage
  name: demo-storage-v1-32-9-0
  namespace: demo
  resourceVersion: "347"
  uid: d45b60a5-6932-492c-a2ac-5efa25df183a
spec:
  bootstrap:
    dataSecretName: demo-storage-v1-32-9-0
  clusterName: demo
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: TestbedMachine
    name: demo-storage-v1-32-9-0
  version: v1.32.9
status:
  nodeRef:
    name: demo-storage-v1-32-9-0
  phase: Running
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  creationTimestamp: "2026-12-31T17:22:58Z"
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: demo
    cluster.x-k8s.io/deployment-name: storage
  name: demo-storage-v1-32-9-1
  namespace: demo
  resourceVersion: "356"
  uid: 1819c594-f9f0-45a6-bbe0-c4cc8637555e
spec:
  bootstrap:
    dataSecretName: demo-storage-v1-32-9-1
  clusterName: demo
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: TestbedMachine
    name: demo-storage-v1-32-9-1
  version: v1.32.9
status:
  nodeRef:
    name: demo-storage-v1-32-9-1
  phase: Running
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  creationTimestamp: "2026-12-31T17:23:46Z"
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: demo
    cluster.x-k8s.io/deployment-name: storage-v1-34-1
  name: demo-storage-v1-34-1-0
  namespace: demo
  resourceVersion: "617"
  uid: 02646b36-0cb6-40ce-bfc0-74e635d16776
spec:
  bootstrap:
    dataSecretName: demo-storage-v1-34-1-0
  clusterName: demo
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: TestbedMachine
    name: demo-storage-v1-34-1-0
  version: v1.34.1
status:
  nodeRef:
    name: demo-storage-v1-34-1-0
  phase: Running
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  creationTimestamp: "2026-12-31T17:23:49Z"
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: demo
    cluster.x-k8s.io/deployment-name: storage-v1-34-1
  name: demo-storage-v1-34-1-1
  namespace: demo
  resourceVersion: "629"
  uid: 8d4fff0a-1a8b-421a-81b8-71f81e510861
spec:
  bootstrap:
    dataSecretName: demo-storage-v1-34-1-1
  clusterName: demo
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: TestbedMachine
    name: demo-storage-v1-34-1-1
  version: v1.34.1
status:
  nodeRef:
    name: demo-storage-v1-34-1-1
  phase: Running
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: TestbedMachineTemplate
metadata:
  creationTimestamp: "2026-12-31T17:22:55Z"
  generation: 1
  name: admin-v1-32-9
  namespace: demo
  resourceVersion: "302"
  uid: c8374781-193f-4767-bdc2-dfe8a491889d
spec:
  template:
    spec:
      image: v1.32.9
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: TestbedMachineTemplate
metadata:
  creationTimestamp: "2026-12-31T17:22:55Z"
  generation: 1
  name: admin-v1-33-5
  namespace: demo
  resourceVersion: "306"
  uid: 0232e22d-f7d2-49ca-973d-2500d3982175
spec:
  template:
    spec:
      image: v1.33.5
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: TestbedMachineTemplate
metadata:
  creationTimestamp: "2026-12-31T17:22:55Z"
  generation: 1
  name: admin-v1-34-1
  namespace: demo
  resourceVersion: "310"
  uid: a35a2ac6-98f4-4d5d-92b6-1717d262e8a2
spec:
  template:
    spec:
      image: v1.34.1
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: TestbedMachineTemplate
metadata:
  creationTimestamp: "2026-12-31T17:22:55Z"
  generation: 1
  name: compute-v1-32-9
  namespace: demo
  resourceVersion: "303"
  uid: c837fa0e-7d33-4635-a027-c626b09f100a
spec:
  template:
    spec:
      image: v1.32.9
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: TestbedMachineTemplate
metadata:
  creationTimestamp: "2026-12-31T17:22:55Z"
  generation: 1
  name: compute-v1-33-5
  namespace: demo
  resourceVersion: "307"
  uid: 41e9b775-c6b6-49e6-96dd-b5598211080f
spec:
  template:
    spec:
      image: v1.33.5
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: TestbedMachineTemplate
metadata:
  creationTimestamp: "2026-12-31T17:22:55Z"
  generation: 1
  name: compute-v1-34-1
  namespace: demo
  resourceVersion: "311"
  uid: 111f9a9c-e63c-492c-ada2-6bbd9acacc63
spec:
  template:
    spec:
      image: v1.34.1
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: TestbedMachineTemplate
metadata:
  creationTimestamp: "2026-12-31T17:22:55Z"
  generation: 1
  name: control-plane-v1-32-9
  namespace: demo
  resourceVersion: "301"
  uid: a45751e9-142d-4548-950d-b187cd0c9003
spec:
  template:
    spec:
      image: v1.32.9
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: TestbedMachineTemplate
metadata:
  creationTimestamp: "2026-12-31T17:22:55Z"
  generation: 1
  name: control-plane-v1-33-5
  namespace: demo
  resourceVersion: "305"
  uid: 6cee7c1d-ed38-4e91-bf17-bd2528932b1a
spec:
  template:
    spec:
      image: v1.33.5
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: TestbedMachineTemplate
metadata:
  creationTimestamp: "2026-12-31T17:22:55Z"
  generation: 1
  name: control-plane-v1-34-1
  namespace: demo
  resourceVersion: "309"
  uid: a2d9477b-446f-4d78-bee1-424af9ecda6c
spec:
  template:
    spec:
      image: v1.34.1
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: TestbedMachineTemplate
metadata:
  creationTimestamp: "2026-12-31T17:22:55Z"
  generation: 1
  name: storage-v1-32-9
  namespace: demo
  resourceVersion: "304"
  uid: 2c41c63a-c92f-4b61-9c42-963018f224ba
spec:
  template:
    spec:
      image: v1.32.9
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: TestbedMachineTemplate
metadata:
  creationTimestamp: "2026-12-31T17:22:55Z"
  generation: 1
  name: storage-v1-33-5
  namespace: demo
  resourceVersion: "308"
  uid: ac5916ba-2cba-4c2c-a0e7-c4e040e67883
spec:
  template:
    spec:
      image: v1.33.5
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: TestbedMachineTemplate
metadata:
  creationTimestamp: "2026-12-31T17:22:55Z"
  generation: 1
  name: storage-v1-34-1
  namespace: demo
  resourceVersion: "312"
  uid: 7fd38bb4-2450-4deb-bbcb-b8646ec6e9a2
spec:
  template:
    spec:
      image: v1.34.1
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  creationTimestamp: "2026-12-31T17:23:00Z"
  generation: 1
  name: basic-pd
  namespace: demo
  resourceVersion: "749"
  uid: 9e107005-5f3e-41c9-a3e3-61666c3d738b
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
      containers:
      - image: never-pulled
        imagePullPolicy: Always
        name: pd
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      nodeSelector:
        testbed/data-plane: demo
        testbed/role: worker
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
  currentRevision: basic-pd-54d9bc68cd
  observedGeneration: 1
  readyReplicas: 3
  replicas: 3
  updateRevision: basic-pd-54d9bc68cd
  updatedReplicas: 3
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  creationTimestamp: "2026-12-31T17:23:00Z"
  generation: 1
  name: basic-tidb
  namespace: demo
  resourceVersion: "973"
  uid: fe878814-e41d-46ab-945d-7f530765f200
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
      containers:
      - image: never-pulled
        imagePullPolicy: Always
        name: tidb
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      nodeSelector:
        testbed/data-plane: demo
        testbed/role: worker
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
  updateStrategy:
    rollingUpdate:
      partition: 0
    type: RollingUpdate
status:
  availableReplicas: 2
  collisionCount: 0
  currentReplicas: 2
  currentRevision: basic-tidb-795987dd68
  observedGeneration: 1
  readyReplicas: 2
  replicas: 2
  updateRevision: basic-tidb-795987dd68
  updatedReplicas: 2
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  creationTimestamp: "2026-12-31T17:23:00Z"
  generation: 1
  name: basic-tikv
  namespace: demo
  resourceVersion: "903"
  uid: 2f06f52f-f98e-424c-a2cf-0319462bc9a3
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
      containers:
      - image: never-pulled
        imagePullPolicy: Always
        name: tikv
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      nodeSelector:
        testbed/data-plane: demo
        testbed/role: worker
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
  currentRevision: basic-tikv-59745477f4
  observedGeneration: 1
  readyReplicas: 3
  replicas: 3
  updateRevision: basic-tikv-59745477f4
  updatedReplicas: 3
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-12-31T17:23:01Z"
  generation: 1
  name: basic-discovery
  namespace: demo
  resourceVersion: "779"
  uid: 6064e0d8-5776-4094-86f7-380fbba789ae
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
      nodeSelector:
        testbed/data-plane: demo
        testbed/role: worker
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  availableReplicas: 1
  conditions:
  - lastTransitionTime: "2026-12-31T17:23:01Z"
    lastUpdateTime: "2026-12-31T17:23:04Z"
    message: ReplicaSet "basic-discovery-787b644695" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: "True"
    type: Progressing
  - lastTransitionTime: "2026-12-31T17:24:31Z"
    lastUpdateTime: "2026-12-31T17:24:31Z"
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
    deployment.kubernetes.io/desired-replicas: "1"
    deployment.kubernetes.io/max-replicas: "2"
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-12-31T17:23:01Z"
  generation: 1
  labels:
    app.kubernetes.io/component: discovery
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
    pod-template-hash: 787b644695
  name: basic-discovery-787b644695
  namespace: demo
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: basic-discovery
    uid: 6064e0d8-5776-4094-86f7-380fbba789ae
  resourceVersion: "778"
  uid: eaa4d69d-66da-468b-81de-93051b0ee51b
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: discovery
      app.kubernetes.io/instance: basic
      app.kubernetes.io/managed-by: tidb-operator
      app.kubernetes.io/name: tidb-cluster
      pod-template-hash: 787b644695
  template:
    metadata:
      labels:
        app.kubernetes.io/component: discovery
        app.kubernetes.io/instance: basic
        app.kubernetes.io/managed-by: tidb-operator
        app.kubernetes.io/name: tidb-cluster
        pod-template-hash: 787b644695
    spec:
      containers:
      - image: never-pulled
        imagePullPolicy: Always
        name: discovery
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      nodeSelector:
        testbed/data-plane: demo
        testbed/role: worker
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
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
  creationTimestamp: "2026-12-31T17:24:30Z"
  generateName: basic-discovery-787b644695-
  generation: 1
  labels:
    app.kubernetes.io/component: discovery
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
    pod-template-hash: 787b644695
  name: basic-discovery-787b644695-pp6w9
  namespace: demo
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: basic-discovery-787b644695
    uid: eaa4d69d-66da-468b-81de-93051b0ee51b
  resourceVersion: "777"
  uid: b67058ae-fd71-451c-ac56-f42af1097b69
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
      name: kube-api-access-sdjn7
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: demo-storage-v1-34-1-1
  nodeSelector:
    testbed/data-plane: demo
    testbed/role: worker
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
  - name: kube-api-access-sdjn7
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
    lastTransitionTime: "2026-12-31T17:24:30Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:24:31Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: BestEffort
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:24:12Z"
  generateName: basic-pd-
  generation: 1
  labels:
    app.kubernetes.io/component: pd
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
    apps.kubernetes.io/pod-index: "0"
    controller-revision-hash: basic-pd-54d9bc68cd
    statefulset.kubernetes.io/pod-name: basic-pd-0
  name: basic-pd-0
  namespace: demo
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: StatefulSet
    name: basic-pd
    uid: 9e107005-5f3e-41c9-a3e3-61666c3d738b
  resourceVersion: "714"
  uid: ccbf4079-e8e6-419f-a058-c94f7c685e1f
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
      name: kube-api-access-7w28f
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-pd-0
  nodeName: demo-storage-v1-34-1-0
  nodeSelector:
    testbed/data-plane: demo
    testbed/role: worker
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
  - name: pd
    persistentVolumeClaim:
      claimName: pd-basic-pd-0
  - name: kube-api-access-7w28f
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
    lastTransitionTime: "2026-12-31T17:24:12Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:24:12Z"
    status: "True"
    type: Ready
  phase: Running
  podIP: 192.0.2.5
  podIPs:
  - ip: 192.0.2.5
  qosClass: BestEffort
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:24:01Z"
  generateName: basic-pd-
  generation: 1
  labels:
    app.kubernetes.io/component: pd
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
    apps.kubernetes.io/pod-index: "1"
    controller-revision-hash: basic-pd-54d9bc68cd
    statefulset.kubernetes.io/pod-name: basic-pd-1
  name: basic-pd-1
  namespace: demo
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: StatefulSet
    name: basic-pd
    uid: 9e107005-5f3e-41c9-a3e3-61666c3d738b
  resourceVersion: "680"
  uid: e734667b-cc72-410f-b7be-4fee2ea04c34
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
      name: kube-api-access-ts64z
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-pd-1
  nodeName: demo-compute-v1-34-1-0
  nodeSelector:
    testbed/data-plane: demo
    testbed/role: worker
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
  - name: pd
    persistentVolumeClaim:
      claimName: pd-basic-pd-1
  - name: kube-api-access-ts64z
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
    lastTransitionTime: "2026-12-31T17:24:01Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:24:02Z"
    status: "True"
    type: Ready
  phase: Running
  podIP: 192.0.2.4
  podIPs:
  - ip: 192.0.2.4
  qosClass: BestEffort
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:24:21Z"
  generateName: basic-pd-
  generation: 1
  labels:
    app.kubernetes.io/component: pd
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
    apps.kubernetes.io/pod-index: "2"
    controller-revision-hash: basic-pd-54d9bc68cd
    statefulset.kubernetes.io/pod-name: basic-pd-2
  name: basic-pd-2
  namespace: demo
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: StatefulSet
    name: basic-pd
    uid: 9e107005-5f3e-41c9-a3e3-61666c3d738b
  resourceVersion: "746"
  uid: e8c39ff0-ae24-4b0c-b88e-b7d89ef94f82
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
      name: kube-api-access-kx6nf
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-pd-2
  nodeName: demo-storage-v1-34-1-1
  nodeSelector:
    testbed/data-plane: demo
    testbed/role: worker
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
  - name: pd
    persistentVolumeClaim:
      claimName: pd-basic-pd-2
  - name: kube-api-access-kx6nf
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
    lastTransitionTime: "2026-12-31T17:24:21Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:24:22Z"
    status: "True"
    type: Ready
  phase: Running
  podIP: 192.0.2.6
  podIPs:
  - ip: 192.0.2.6
  qosClass: BestEffort
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:25:23Z"
  generateName: basic-tidb-
  generation: 1
  labels:
    app.kubernetes.io/component: tidb
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
    apps.kubernetes.io/pod-index: "0"
    controller-revision-hash: basic-tidb-795987dd68
    statefulset.kubernetes.io/pod-name: basic-tidb-0
  name: basic-tidb-0
  namespace: demo
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: StatefulSet
    name: basic-tidb
    uid: fe878814-e41d-46ab-945d-7f530765f200
  resourceVersion: "972"
  uid: 062be849-8390-4a9e-baa6-c6700ee642d1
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
      name: kube-api-access-ql59c
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-tidb-0
  nodeName: demo-storage-v1-34-1-1
  nodeSelector:
    testbed/data-plane: demo
    testbed/role: worker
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
  - name: kube-api-access-ql59c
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
    lastTransitionTime: "2026-12-31T17:25:23Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:25:24Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: BestEffort
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:25:19Z"
  generateName: basic-tidb-
  generation: 1
  labels:
    app.kubernetes.io/component: tidb
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
    apps.kubernetes.io/pod-index: "1"
    controller-revision-hash: basic-tidb-795987dd68
    statefulset.kubernetes.io/pod-name: basic-tidb-1
  name: basic-tidb-1
  namespace: demo
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: StatefulSet
    name: basic-tidb
    uid: fe878814-e41d-46ab-945d-7f530765f200
  resourceVersion: "945"
  uid: b7d478d9-85e6-4983-9346-c0fe32e7bca3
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
      name: kube-api-access-2sp2p
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-tidb-1
  nodeName: demo-compute-v1-34-1-0
  nodeSelector:
    testbed/data-plane: demo
    testbed/role: worker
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
  - name: kube-api-access-2sp2p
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
    lastTransitionTime: "2026-12-31T17:25:19Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:25:20Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: BestEffort
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:25:13Z"
  generateName: basic-tikv-
  generation: 1
  labels:
    app.kubernetes.io/component: tikv
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
    apps.kubernetes.io/pod-index: "0"
    controller-revision-hash: basic-tikv-59745477f4
    statefulset.kubernetes.io/pod-name: basic-tikv-0
  name: basic-tikv-0
  namespace: demo
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: StatefulSet
    name: basic-tikv
    uid: 2f06f52f-f98e-424c-a2cf-0319462bc9a3
  resourceVersion: "902"
  uid: 76af716d-8633-44f8-a33b-0724102a8990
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
      name: kube-api-access-kgjb5
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-tikv-0
  nodeName: demo-compute-v1-34-1-0
  nodeSelector:
    testbed/data-plane: demo
    testbed/role: worker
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
  - name: tikv
    persistentVolumeClaim:
      claimName: tikv-basic-tikv-0
  - name: kube-api-access-kgjb5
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
    lastTransitionTime: "2026-12-31T17:25:13Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:25:14Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: BestEffort
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:25:00Z"
  generateName: basic-tikv-
  generation: 1
  labels:
    app.kubernetes.io/component: tikv
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
    apps.kubernetes.io/pod-index: "1"
    controller-revision-hash: basic-tikv-59745477f4
    statefulset.kubernetes.io/pod-name: basic-tikv-1
  name: basic-tikv-1
  namespace: demo
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: StatefulSet
    name: basic-tikv
    uid: 2f06f52f-f98e-424c-a2cf-0319462bc9a3
  resourceVersion: "868"
  uid: 736988fd-d53b-4ade-961b-9dbc7f30e717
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
      name: kube-api-access-5hcg6
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-tikv-1
  nodeName: demo-storage-v1-34-1-1
  nodeSelector:
    testbed/data-plane: demo
    testbed/role: worker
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
  - name: tikv
    persistentVolumeClaim:
      claimName: tikv-basic-tikv-1
  - name: kube-api-access-5hcg6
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
    lastTransitionTime: "2026-12-31T17:25:01Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:25:05Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: BestEffort
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:24:43Z"
  generateName: basic-tikv-
  generation: 1
  labels:
    app.kubernetes.io/component: tikv
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
    apps.kubernetes.io/pod-index: "2"
    controller-revision-hash: basic-tikv-59745477f4
    statefulset.kubernetes.io/pod-name: basic-tikv-2
  name: basic-tikv-2
  namespace: demo
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: StatefulSet
    name: basic-tikv
    uid: 2f06f52f-f98e-424c-a2cf-0319462bc9a3
  resourceVersion: "829"
  uid: 00a24a7f-aead-48fd-87b4-e4aa9c047a28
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
      name: kube-api-access-s94c5
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-tikv-2
  nodeName: demo-storage-v1-34-1-0
  nodeSelector:
    testbed/data-plane: demo
    testbed/role: worker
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
  - name: tikv
    persistentVolumeClaim:
      claimName: tikv-basic-tikv-2
  - name: kube-api-access-s94c5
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
    lastTransitionTime: "2026-12-31T17:24:43Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:24:44Z"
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
  creationTimestamp: "2026-12-31T17:23:00Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: pd
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
  name: pd-basic-pd-0
  namespace: demo
  resourceVersion: "406"
  uid: df81639e-7acf-4d96-8409-88a02207937c
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  volumeMode: Filesystem
  volumeName: demo-pd-basic-pd-0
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
  creationTimestamp: "2026-12-31T17:23:01Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: pd
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
  name: pd-basic-pd-1
  namespace: demo
  resourceVersion: "456"
  uid: 9a1a2858-5803-4463-a5fa-0a3700083177
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  volumeMode: Filesystem
  volumeName: demo-pd-basic-pd-1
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
  creationTimestamp: "2026-12-31T17:23:01Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: pd
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
  name: pd-basic-pd-2
  namespace: demo
  resourceVersion: "477"
  uid: e887f991-2ff4-43be-b1c3-8c4de59e9a47
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  volumeMode: Filesystem
  volumeName: demo-pd-basic-pd-2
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
  creationTimestamp: "2026-12-31T17:23:01Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: tikv
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
  name: tikv-basic-tikv-0
  namespace: demo
  resourceVersion: "439"
  uid: 9c492101-a05c-440c-a521-6cd371aa6527
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  volumeMode: Filesystem
  volumeName: demo-tikv-basic-tikv-0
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
  creationTimestamp: "2026-12-31T17:23:01Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: tikv
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
  name: tikv-basic-tikv-1
  namespace: demo
  resourceVersion: "484"
  uid: 06b3f515-9145-4ca9-b537-277fd3d7310e
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  volumeMode: Filesystem
  volumeName: demo-tikv-basic-tikv-1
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
  creationTimestamp: "2026-12-31T17:23:01Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: tikv
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
  name: tikv-basic-tikv-2
  namespace: demo
  resourceVersion: "494"
  uid: c4abbf79-8b5a-412b-a694-66e36e027adc
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  volumeMode: Filesystem
  volumeName: demo-tikv-basic-tikv-2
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
  creationTimestamp: "2026-12-31T17:23:00Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: demo-pd-basic-pd-0
  resourceVersion: "387"
  uid: 1588327a-bb0b-46ef-982a-ad4854a52e9b
spec:
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 1Gi
  claimRef:
    apiVersion: v1
    kind: PersistentVolumeClaim
    name: pd-basic-pd-0
    namespace: demo
    resourceVersion: "377"
    uid: df81639e-7acf-4d96-8409-88a02207937c
  csi:
    driver: network.testbed
    volumeHandle: demo-pd-basic-pd-0
  persistentVolumeReclaimPolicy: Retain
  volumeMode: Filesystem
status:
  lastPhaseTransitionTime: "2026-12-31T17:23:01Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:23:00Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: demo-pd-basic-pd-1
  resourceVersion: "446"
  uid: 433d8e96-3090-4ce4-a6c2-12ac3c0b31f3
spec:
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 1Gi
  claimRef:
    apiVersion: v1
    kind: PersistentVolumeClaim
    name: pd-basic-pd-1
    namespace: demo
    resourceVersion: "392"
    uid: 9a1a2858-5803-4463-a5fa-0a3700083177
  csi:
    driver: network.testbed
    volumeHandle: demo-pd-basic-pd-1
  persistentVolumeReclaimPolicy: Retain
  volumeMode: Filesystem
status:
  lastPhaseTransitionTime: "2026-12-31T17:23:02Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:23:00Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: demo-pd-basic-pd-2
  resourceVersion: "464"
  uid: 7f844916-6086-4110-ad66-8edefce57c8e
spec:
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 1Gi
  claimRef:
    apiVersion: v1
    kind: PersistentVolumeClaim
    name: pd-basic-pd-2
    namespace: demo
    resourceVersion: "393"
    uid: e887f991-2ff4-43be-b1c3-8c4de59e9a47
  csi:
    driver: network.testbed
    volumeHandle: demo-pd-basic-pd-2
  persistentVolumeReclaimPolicy: Retain
  volumeMode: Filesystem
status:
  lastPhaseTransitionTime: "2026-12-31T17:23:03Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:23:00Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: demo-tikv-basic-tikv-0
  resourceVersion: "425"
  uid: d2d8b7d5-91fc-4602-a163-d3248524dc49
spec:
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 1Gi
  claimRef:
    apiVersion: v1
    kind: PersistentVolumeClaim
    name: tikv-basic-tikv-0
    namespace: demo
    resourceVersion: "388"
    uid: 9c492101-a05c-440c-a521-6cd371aa6527
  csi:
    driver: network.testbed
    volumeHandle: demo-tikv-basic-tikv-0
  persistentVolumeReclaimPolicy: Retain
  volumeMode: Filesystem
status:
  lastPhaseTransitionTime: "2026-12-31T17:23:02Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:23:00Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: demo-tikv-basic-tikv-1
  resourceVersion: "482"
  uid: e17a723d-1fce-4e3d-9f75-095a2d7b9e54
spec:
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 1Gi
  claimRef:
    apiVersion: v1
    kind: PersistentVolumeClaim
    name: tikv-basic-tikv-1
    namespace: demo
    resourceVersion: "413"
    uid: 06b3f515-9145-4ca9-b537-277fd3d7310e
  csi:
    driver: network.testbed
    volumeHandle: demo-tikv-basic-tikv-1
  persistentVolumeReclaimPolicy: Retain
  volumeMode: Filesystem
status:
  lastPhaseTransitionTime: "2026-12-31T17:23:04Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:23:00Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: demo-tikv-basic-tikv-2
  resourceVersion: "488"
  uid: 0ede19ac-46c9-45dd-a1f9-4866f3e88b2f
spec:
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 1Gi
  claimRef:
    apiVersion: v1
    kind: PersistentVolumeClaim
    name: tikv-basic-tikv-2
    namespace: demo
    resourceVersion: "414"
    uid: c4abbf79-8b5a-412b-a694-66e36e027adc
  csi:
    driver: network.testbed
    volumeHandle: demo-tikv-basic-tikv-2
  persistentVolumeReclaimPolicy: Retain
  volumeMode: Filesystem
status:
  lastPhaseTransitionTime: "2026-12-31T17:23:04Z"
  phase: Bound
---
apiVersion: scheduling.k8s.io/v1
description: Placeholders with which kuo holds room for a pod that it is about to
  move.
kind: PriorityClass
metadata:
  creationTimestamp: "2026-12-31T17:23:57Z"
  generation: 1
  name: kuo-placeholder
  resourceVersion: "652"
  uid: 1a45a50d-9505-467c-a45a-1bb9ec1c50cd
preemptionPolicy: Never
value: -1
