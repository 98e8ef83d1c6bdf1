apiVersion: kvm.ng.tidbcloud.com/v1
kind: UpgradeOperation
metadata:
  creationTimestamp: "2026-12-31T17:23:10Z"
  generation: 1
  name: demo-to-1-34-1
  namespace: test-6qigpreo
  resourceVersion: "520"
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
  - lastTransitionTime: "2026-12-31T17:23:11Z"
    message: 'step 1 of 6 (dataplane-infra v1.33.5): the control plane is on v1.32.9;
      waiting for the control plane, admin pool admin, admin pool control-plane'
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
  currentStep:
    beginTime: "2026-12-31T17:23:11Z"
    message: the control plane is on v1.32.9; waiting for the control plane, admin
      pool admin, admin pool control-plane
    options:
      control-plane-only: "true"
      timeout: 1h30m
    target: dataplane-infra
    version: v1.33.5
  k8sInfo:
    cloudProvider: testbed
    controlPlane:
      name: control-plane
      version: v1.32.9
    expectedWorkerNodePoolCount: 2
    nodePools:
    - count: 1
      kind: admin
      name: admin
      ready: true
      version: v1.32.9
    - count: 1
      kind: worker
      name: compute
      ready: true
      version: v1.32.9
    - count: 1
      kind: admin
      name: control-plane
      ready: true
      version: v1.32.9
    - count: 2
      kind: worker
      name: storage
      ready: true
      version: v1.32.9
    targetVersion: v1.32.9
  message: 'step 1 of 6 (dataplane-infra v1.33.5): the control plane is on v1.32.9;
    waiting for the control plane, admin pool admin, admin pool control-plane ; to
    abort: kubectl annotate kuo demo-to-1-34-1 -n test-6qigpreo --overwrite kvm.ng.tidbcloud.com/abort=14d300715f'
  observedGeneration: 1
  pendingSteps:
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
  phase: Running
  resourcePools:
  - components:
    - componentType: PD
      id: discovery
      nodeVersion: v1.32.9
      phase: Running
      version: v8.5.0
    - componentType: PD
      id: pd
      nodeVersion: v1.32.9
      phase: Running
      version: v8.5.0
    - componentType: TIDB
      id: tidb
      nodeVersion: v1.32.9
      phase: Running
      version: v8.5.0
    - componentType: TIKV
      id: tikv
      nodeVersion: v1.32.9
      phase: Running
      version: v8.5.0
    id: demo/basic
    phase: Running
    version: v8.5.0
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-12-31T17:22:57Z"
  labels:
    kubernetes.io/hostname: demo-admin-v1-32-9-0
    testbed/data-plane: demo
    testbed/role: admin
    testbed/version: v1.32.9
  name: demo-admin-v1-32-9-0
  resourceVersion: "334"
  uid: f14497fc-4e30-457c-9634-e2ad67878520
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
    kubeletVersion: v1.32.9
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-12-31T17:22:57Z"
  labels:
    kubernetes.io/hostname: demo-compute-v1-32-9-0
    testbed/data-plane: demo
    testbed/role: worker
    testbed/version: v1.32.9
  name: demo-compute-v1-32-9-0
  resourceVersion: "340"
  uid: 2d9c176b-142b-4dcb-a100-13efada5bdd3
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
    kubeletVersion: v1.32.9
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-12-31T17:22:57Z"
  labels:
    kubernetes.io/hostname: demo-control-plane-v1-32-9-0
    testbed/data-plane: demo
    testbed/role: control-plane
    testbed/version: v1.32.9
  name: demo-control-plane-v1-32-9-0
  resourceVersion: "328"
  uid: 85dcbe3b-b68a-410d-bed2-33229ab3cb83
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
    kubeletVersion: v1.32.9
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-12-31T17:22:58Z"
  labels:
    kubernetes.io/hostname: demo-storage-v1-32-9-0
    testbed/data-plane: demo
    testbed/role: worker
    testbed/version: v1.32.9
  name: demo-storage-v1-32-9-0
  resourceVersion: "346"
  uid: 1005f8c5-5657-43df-a41e-d969280c24bc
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
    kubeletVersion: v1.32.9
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-12-31T17:22:58Z"
  labels:
    kubernetes.io/hostname: demo-storage-v1-32-9-1
    testbed/data-plane: demo
    testbed/role: worker
    testbed/version: v1.32.9
  name: demo-storage-v1-32-9-1
  resourceVersion: "355"
  uid: baa0e329-6c1d-4991-8dca-890d2815f198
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
    kubeletVersion: v1.32.9
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
---
apiVersion: pingcap.com/v1alpha1
kind: TidbCluster
metadata:
  creationTimestamp: "2026-12-31T17:22:59Z"
  generation: 6
  name: basic
  namespace: demo
  resourceVersion: "518"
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
      clientURL: http://basic-pd-2.basic-pd-peer.demo.svc:2379
      health: true
      id: "5"
      name: basic-pd-2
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
  annotations:
    kvm.ng.tidbcloud.com/control-plane-only: "true"
    kvm.ng.tidbcloud.com/target-version: v1.33.5
  creationTimestamp: "2026-12-31T17:22:56Z"
  generation: 1
  labels:
    kvm.ng.tidbcloud.com/data-plane: demo
  name: demo
  namespace: demo
  resourceVersion: "522"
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
  generation: 2
  name: control-plane
  namespace: demo
  resourceVersion: "523"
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
        name: control-plane-v1-33-5
  replicas: 1
  version: v1.33.5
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
    kvm.ng.tidbcloud.com/machine-templates: v1.33.5=admin-v1-33-5,v1.34.1=admin-v1-34-1,
  creationTimestamp: "2026-12-31T17:22:56Z"
  finalizers:
  - cluster.x-k8s.io/machinedeployment
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: demo
    kvm.ng.tidbcloud.com/pool-kind: admin
  name: admin
  namespace: demo
  resourceVersion: "350"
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
        name: admin-v1-32-9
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
  creationTimestamp: "2026-12-31T17:22:56Z"
  finalizers:
  - cluster.x-k8s.io/machinedeployment
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: demo
  name: compute
  namespace: demo
  resourceVersion: "351"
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
    kvm.ng.tidbcloud.com/machine-templates: v1.33.5=storage-v1-33-5,v1.34.1=storage-v1-34-1,
  creationTimestamp: "2026-12-31T17:22:56Z"
  finalizers:
  - cluster.x-k8s.io/machinedeployment
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: demo
  name: storage
  namespace: demo
  resourceVersion: "358"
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
kind: Machine
metadata:
  creationTimestamp: "2026-12-31T17:22:57Z"
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: demo
    cluster.x-k8s.io/deployment-name: admin
  name: demo-admin-v1-32-9-0
  namespace: demo
  resourceVersion: "335"
  uid: c19ce70e-6d59-42aa-9f33-80577298eb5f
spec:
  bootstrap:
    dataSecretName: demo-admin-v1-32-9-0
  clusterName: demo
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: TestbedMachine
    name: demo-admin-v1-32-9-0
  version: v1.32.9
status:
  nodeRef:
    name: demo-admin-v1-32-9-0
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
  creationTimestamp: "2026-12-31T17:22:57Z"
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: demo
    cluster.x-k8s.io/control-plane: ""
    cluster.x-k8s.io/control-plane-name: control-plane
  name: demo-control-plane-v1-32-9-0
  namespace: demo
  resourceVersion: "329"
  uid: 577fc49d-3f14-4df2-bb58-cecac8c5902c
spec:
  bootstrap:
    dataSecretName: demo-control-plane-v1-32-9-0
  clusterName: demo
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: TestbedMachine
    name: demo-control-plane-v1-32-9-0
  version: v1.32.9
status:
  nodeRef:
    name: demo-control-plane-v1-32-9-0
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
  resourceVersion: "507"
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
  resourceVersion: "479"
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
  resourceVersion: "515"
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
  resourceVersion: "493"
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
  - lastTransitionTime: "2026-12-31T17:23:04Z"
    lastUpdateTime: "2026-12-31T17:23:04Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-12-31T17:23:01Z"
    lastUpdateTime: "2026-12-31T17:23:04Z"
    message: ReplicaSet "basic-discovery-787b644695" has successfully progressed.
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
  resourceVersion: "491"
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
  creationTimestamp: "2026-12-31T17:23:01Z"
  generateName: basic-discovery-787b644695-
  generation: 1
  labels:
    app.kubernetes.io/component: discovery
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
    pod-template-hash: 787b644695
  name: basic-discovery-787b644695-4svpg
  namespace: demo
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: basic-discovery-787b644695
    uid: eaa4d69d-66da-468b-81de-93051b0ee51b
  resourceVersion: "487"
  uid: 2f3dd2ce-7c68-4aeb-a7c8-e2d27493022f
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
      name: kube-api-access-497qc
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: demo-storage-v1-32-9-0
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
  - name: kube-api-access-497qc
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
    lastTransitionTime: "2026-12-31T17:23:04Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: BestEffort
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:23:01Z"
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
  resourceVersion: "498"
  uid: 9391d8e5-014a-4d43-bb06-620be526767a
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
      name: kube-api-access-4mxk6
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-pd-0
  nodeName: demo-storage-v1-32-9-0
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
  - name: kube-api-access-4mxk6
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
    lastTransitionTime: "2026-12-31T17:23:03Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:23:05Z"
    status: "True"
    type: Ready
  phase: Running
  podIP: 192.0.2.1
  podIPs:
  - ip: 192.0.2.1
  qosClass: BestEffort
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:23:01Z"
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
  resourceVersion: "502"
  uid: 9da10014-bfea-4eb5-8ddf-65c52703b603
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
      name: kube-api-access-txxw4
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-pd-1
  nodeName: demo-compute-v1-32-9-0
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
  - name: kube-api-access-txxw4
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
    lastTransitionTime: "2026-12-31T17:23:03Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:23:05Z"
    status: "True"
    type: Ready
  phase: Running
  podIP: 192.0.2.2
  podIPs:
  - ip: 192.0.2.2
  qosClass: BestEffort
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:23:01Z"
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
  resourceVersion: "506"
  uid: 4d6d1d2e-7fdf-4ae9-8889-85b2d99e0bf9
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
      name: kube-api-access-bv2k4
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-pd-2
  nodeName: demo-storage-v1-32-9-1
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
  - name: kube-api-access-bv2k4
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
    lastTransitionTime: "2026-12-31T17:23:03Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:23:06Z"
    status: "True"
    type: Ready
  phase: Running
  podIP: 192.0.2.3
  podIPs:
  - ip: 192.0.2.3
  qosClass: BestEffort
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:23:01Z"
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
  resourceVersion: "459"
  uid: bde4fb5d-8d33-49e3-9a8d-c45b9c949965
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
      name: kube-api-access-r7b7g
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-tidb-0
  nodeName: demo-compute-v1-32-9-0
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
  - name: kube-api-access-r7b7g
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
    lastTransitionTime: "2026-12-31T17:23:01Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:23:03Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: BestEffort
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:23:01Z"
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
  resourceVersion: "475"
  uid: b78937f9-0966-4e55-81db-e8d72dd4b138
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
      name: kube-api-access-6llc5
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-tidb-1
  nodeName: demo-storage-v1-32-9-1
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
  - name: kube-api-access-6llc5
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
  phase: Running
  qosClass: BestEffort
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:23:01Z"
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
  resourceVersion: "510"
  uid: 256365e9-8bb1-411e-b2cb-b15cf4f19a49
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
      name: kube-api-access-gn2bv
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-tikv-0
  nodeName: demo-storage-v1-32-9-0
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
  - name: kube-api-access-gn2bv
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
    lastTransitionTime: "2026-12-31T17:23:03Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:23:06Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: BestEffort
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:23:02Z"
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
  resourceVersion: "512"
  uid: 9161362e-bddd-446a-863c-4bacb090a7b0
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
      name: kube-api-access-ckf25
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-tikv-1
  nodeName: demo-compute-v1-32-9-0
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
  - name: kube-api-access-ckf25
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
    lastTransitionTime: "2026-12-31T17:23:04Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:23:06Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: BestEffort
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:23:01Z"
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
  resourceVersion: "514"
  uid: a163c9c3-10f4-44db-8aa4-878ca9473d93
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
      name: kube-api-access-nhtsd
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-tikv-2
  nodeName: demo-storage-v1-32-9-1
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
  - name: kube-api-access-nhtsd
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
    lastTransitionTime: "2026-12-31T17:23:04Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:23:06Z"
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
