apiVersion: kvm.ng.tidbcloud.com/v1
kind: UpgradeOperation
metadata:
  creationTimestamp: "2026-12-31T17:28:34Z"
  generation: 1
  name: demo-to-1-34-1
  namespace: test-sjmdghdk
  resourceVersion: "529"
  uid: f98ceecc-3d37-4f55-8393-0488dd608698
spec:
  dataPlaneId: demo
  expectedDuration: 4h10m
  paused: false
  schedule: "2026-12-31T17:28:30Z"
  startDeadline: 1h
  steps:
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
      versions-to-delete: "1.33"
    target: cleanup-nodepools
    version: v1.34.1
  targetVersion: v1.34.1
  ttl: 8760h
status:
  beginTime: "2026-12-31T17:28:35Z"
  conditions:
  - lastTransitionTime: "2026-12-31T17:28:35Z"
    message: demo
    observedGeneration: 1
    reason: NamedBySpec
    status: "True"
    type: DataPlaneObserved
  - lastTransitionTime: "2026-12-31T17:28:35Z"
    message: the plan fits the data plane
    observedGeneration: 1
    reason: PlanPlayed
    status: "True"
    type: PreflightPassed
  - lastTransitionTime: "2026-12-31T17:28:35Z"
    message: 'step 1 of 5 (dataplane-infra v1.34.1): the control plane is on v1.33.5;
      waiting for the control plane, admin pool admin, admin pool control-plane, 2
      ready worker pools on v1.34.1'
    observedGeneration: 1
    reason: StepRunning
    status: "True"
    type: Progressing
  - lastTransitionTime: "2026-12-31T17:28:35Z"
    message: ""
    observedGeneration: 1
    reason: Running
    status: "False"
    type: Completed
  - lastTransitionTime: "2026-12-31T17:28:35Z"
    message: ""
    observedGeneration: 1
    reason: Running
    status: "False"
    type: Failed
  - lastTransitionTime: "2026-12-31T17:28:35Z"
    message: ""
    observedGeneration: 1
    reason: WithinTimeout
    status: "False"
    type: StepTimedOut
  - lastTransitionTime: "2026-12-31T17:28:35Z"
    message: ""
    observedGeneration: 1
    reason: WithinExpectedDuration
    status: "False"
    type: Overdue
  currentStep:
    beginTime: "2026-12-31T17:28:35Z"
    lastAPICallTime: "2026-12-31T17:28:37Z"
    message: the control plane is on v1.33.5; waiting for the control plane, admin
      pool admin, admin pool control-plane, 2 ready worker pools on v1.34.1
    options:
      timeout: 1h30m
    target: dataplane-infra
    version: v1.34.1
  k8sInfo:
    cloudProvider: testbed
    controlPlane:
      name: control-plane
      version: v1.33.5
    expectedWorkerNodePoolCount: 2
    nodePools:
    - count: 1
      kind: admin
      name: admin
      ready: true
      version: v1.33.5
    - count: 1
      kind: worker
      name: compute
      ready: true
      version: v1.33.5
    - count: 1
      kind: admin
      name: control-plane
      ready: true
      version: v1.33.5
    - count: 2
      kind: worker
      name: storage
      ready: true
      version: v1.33.5
    targetVersion: v1.34.1
  message: 'step 1 of 5 (dataplane-infra v1.34.1): the control plane is on v1.33.5;
    waiting for the control plane, admin pool admin, admin pool control-plane, 2 ready
    worker pools on v1.34.1 ; to abort: kubectl annotate kuo demo-to-1-34-1 -n test-sjmdghdk
    --overwrite kvm.ng.tidbcloud.com/abort=3530fa92d9'
  observedGeneration: 1
  pendingSteps:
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
      versions-to-delete: "1.33"
    target: cleanup-nodepools
    version: v1.34.1
  phase: Running
  resourcePools:
  - components:
    - componentType: PD
      id: discovery
      nodeVersion: v1.33.5
      phase: Running
      version: v8.5.0
    - componentType: PD
      id: pd
      nodeVersion: v1.33.5
      phase: Running
      version: v8.5.0
    - componentType: TIDB
      id: tidb
      nodeVersion: v1.33.5
      phase: Running
      version: v8.5.0
    - componentType: TIKV
      id: tikv
      nodeVersion: v1.33.5
      phase: Running
      version: v8.5.0
    id: demo/basic
    phase: Running
    version: v8.5.0
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-12-31T17:28:11Z"
  labels:
    kubernetes.io/hostname: demo-admin-v1-33-5-0
    testbed/data-plane: demo
    testbed/role: admin
    testbed/version: v1.33.5
  name: demo-admin-v1-33-5-0
  resourceVersion: "323"
  uid: a1c036ef-7bd3-4d91-ba01-9a53119d7715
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
    kubeletVersion: v1.33.5
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-12-31T17:28:11Z"
  labels:
    kubernetes.io/hostname: demo-compute-v1-33-5-0
    testbed/data-plane: demo
    testbed/role: worker
    testbed/version: v1.33.5
  name: demo-compute-v1-33-5-0
  resourceVersion: "329"
  uid: 4881edf8-e8cc-4ef0-b753-15e39281962e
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
    kubeletVersion: v1.33.5
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-12-31T17:28:11Z"
  labels:
    kubernetes.io/hostname: demo-control-plane-v1-33-5-0
    testbed/data-plane: demo
    testbed/role: control-plane
    testbed/version: v1.33.5
  name: demo-control-plane-v1-33-5-0
  resourceVersion: "317"
  uid: a53677bd-d94a-486a-9807-c4d39a97218b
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
    kubeletVersion: v1.33.5
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-12-31T17:28:13Z"
  labels:
    kubernetes.io/hostname: demo-storage-v1-33-5-0
    testbed/data-plane: demo
    testbed/role: worker
    testbed/version: v1.33.5
  name: demo-storage-v1-33-5-0
  resourceVersion: "341"
  uid: ff2d8bb0-c951-43c4-80f7-3427be6bb698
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
    kubeletVersion: v1.33.5
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-12-31T17:28:13Z"
  labels:
    kubernetes.io/hostname: demo-storage-v1-33-5-1
    testbed/data-plane: demo
    testbed/role: worker
    testbed/version: v1.33.5
  name: demo-storage-v1-33-5-1
  resourceVersion: "348"
  uid: b641f4fc-e2e1-45ea-8f91-9b7ff6ce06fe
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
    kubeletVersion: v1.33.5
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
---
apiVersion: pingcap.com/v1alpha1
kind: TidbCluster
metadata:
  creationTimestamp: "2026-12-31T17:28:15Z"
  generation: 7
  name: basic
  namespace: demo
  resourceVersion: "524"
  uid: 47eaf328-1ac7-4151-90a3-76e6ad38e52e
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
        id: "1"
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
    kvm.ng.tidbcloud.com/target-version: v1.34.1
  creationTimestamp: "2026-12-31T17:28:10Z"
  generation: 1
  labels:
    kvm.ng.tidbcloud.com/data-plane: demo
  name: demo
  namespace: demo
  resourceVersion: "528"
  uid: 4b13f798-39fe-4457-9aeb-6ee3f8901460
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
    kvm.ng.tidbcloud.com/machine-templates: v1.34.1=control-plane-v1-34-1,
  creationTimestamp: "2026-12-31T17:28:10Z"
  finalizers:
  - cluster.x-k8s.io/kubeadmcontrolplane
  generation: 2
  name: control-plane
  namespace: demo
  resourceVersion: "530"
  uid: 0273627f-f64a-426d-8a32-938ff659f81b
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
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  upToDateReplicas: 1
  versions:
  - replicas: 1
    version: v1.33.5
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  annotations:
    kvm.ng.tidbcloud.com/machine-templates: v1.34.1=admin-v1-34-1,
  creationTimestamp: "2026-12-31T17:28:10Z"
  finalizers:
  - cluster.x-k8s.io/machinedeployment
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: demo
    kvm.ng.tidbcloud.com/pool-kind: admin
  name: admin
  namespace: demo
  resourceVersion: "335"
  uid: d0ae4da4-ebb2-4401-8daa-58c258ed0603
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
        name: admin-v1-33-5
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
    version: v1.33.5
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  annotations:
    kvm.ng.tidbcloud.com/machine-templates: v1.34.1=compute-v1-34-1,
  creationTimestamp: "2026-12-31T17:28:10Z"
  finalizers:
  - cluster.x-k8s.io/machinedeployment
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: demo
  name: compute
  namespace: demo
  resourceVersion: "336"
  uid: 3f0c5e23-6ced-4eb1-8fb1-161ef086d247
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
        name: compute-v1-33-5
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
    version: v1.33.5
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  annotations:
    kvm.ng.tidbcloud.com/machine-templates: v1.34.1=storage-v1-34-1,
  creationTimestamp: "2026-12-31T17:28:10Z"
  finalizers:
  - cluster.x-k8s.io/machinedeployment
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: demo
  name: storage
  namespace: demo
  resourceVersion: "356"
  uid: 4604dedc-d522-4ad7-ac0e-c19b53d1e5a9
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
        name: storage-v1-33-5
      version: v1.33.5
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
    version: v1.33.5
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  creationTimestamp: "2026-12-31T17:28:11Z"
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: demo
    cluster.x-k8s.io/deployment-name: admin
  name: demo-admin-v1-33-5-0
  namespace: demo
  resourceVersion: "324"
  uid: 96bb6568-2df2-445e-9bb1-e138cb49fe67
spec:
  bootstrap:
    dataSecretName: demo-admin-v1-33-5-0
  clusterName: demo
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: TestbedMachine
    name: demo-admin-v1-33-5-0
  version: v1.33.5
status:
  nodeRef:
    name: demo-admin-v1-33-5-0
  phase: Running
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  creationTimestamp: "2026-12-31T17:28:11Z"
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: demo
    cluster.x-k8s.io/deployment-name: compute
  name: demo-compute-v1-33-5-0
  namespace: demo
  resourceVersion: "331"
  uid: 3a468574-a762-4b64-80f4-4274fd806acb
spec:
  bootstrap:
    dataSecretName: demo-compute-v1-33-5-0
  clusterName: demo
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: TestbedMachine
    name: demo-compute-v1-33-5-0
  version: v1.33.5
status:
  nodeRef:
    name: demo-compute-v1-33-5-0
  phase: Running
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  creationTimestamp: "2026-12-31T17:28:11Z"
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: demo
    cluster.x-k8s.io/control-plane: ""
    cluster.x-k8s.io/control-plane-name: control-plane
  name: demo-control-plane-v1-33-5-0
  namespace: demo
  resourceVersion: "318"
  uid: 78765ed3-e783-452b-9f8d-d3f56b252fa6
spec:
  bootstrap:
    dataSecretName: demo-control-plane-v1-33-5-0
  clusterName: demo
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: TestbedMachine
    name: demo-control-plane-v1-33-5-0
  version: v1.33.5
status:
  nodeRef:
    name: demo-control-plane-v1-33-5-0
  phase: Running
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  creationTimestamp: "2026-12-31T17:28:13Z"
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: demo
    cluster.x-k8s.io/deployment-name: storage
  name: demo-storage-v1-33-5-0
  namespace: demo
  resourceVersion: "343"
  uid: bafcf209-8f71-4276-bdc1-d463f03012bf
spec:
  bootstrap:
    dataSecretName: demo-storage-v1-33-5-0
  clusterName: demo
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: TestbedMachine
    name: demo-storage-v1-33-5-0
  version: v1.33.5
status:
  nodeRef:
    name: demo-storage-v1-33-5-0
  phase: Running
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  creationTimestamp: "2026-12-31T17:28:13Z"
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: demo
    cluster.x-k8s.io/deployment-name: storage
  name: demo-storage-v1-33-5-1
  namespace: demo
  resourceVersion: "350"
  uid: da3074ff-a2e3-4ab9-9e88-007ea2fbd32c
spec:
  bootstrap:
    dataSecretName: demo-storage-v1-33-5-1
  clusterName: demo
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: TestbedMachine
    name: demo-storage-v1-33-5-1
  version: v1.33.5
status:
  nodeRef:
    name: demo-storage-v1-33-5-1
  phase: Running
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: TestbedMachineTemplate
metadata:
  creationTimestamp: "2026-12-31T17:28:09Z"
  generation: 1
  name: admin-v1-33-5
  namespace: demo
  resourceVersion: "298"
  uid: 5cc45f3b-8398-4b92-9d31-08f114dfcdc1
spec:
  template:
    spec:
      image: v1.33.5
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: TestbedMachineTemplate
metadata:
  creationTimestamp: "2026-12-31T17:28:09Z"
  generation: 1
  name: admin-v1-34-1
  namespace: demo
  resourceVersion: "302"
  uid: 6df20d97-7589-4e77-908f-8b09b41d0774
spec:
  template:
    spec:
      image: v1.34.1
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: TestbedMachineTemplate
metadata:
  creationTimestamp: "2026-12-31T17:28:09Z"
  generation: 1
  name: compute-v1-33-5
  namespace: demo
  resourceVersion: "299"
  uid: 80287c6c-93ac-453f-9fc4-328ed55158eb
spec:
  template:
    spec:
      image: v1.33.5
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: TestbedMachineTemplate
metadata:
  creationTimestamp: "2026-12-31T17:28:10Z"
  generation: 1
  name: compute-v1-34-1
  namespace: demo
  resourceVersion: "303"
  uid: b3b8188f-7b35-4132-9170-fd1691385d6e
spec:
  template:
    spec:
      image: v1.34.1
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: TestbedMachineTemplate
metadata:
  creationTimestamp: "2026-12-31T17:28:09Z"
  generation: 1
  name: control-plane-v1-33-5
  namespace: demo
  resourceVersion: "297"
  uid: f548ca01-2256-474f-b61c-84da8b44bd9d
spec:
  template:
    spec:
      image: v1.33.5
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: TestbedMachineTemplate
metadata:
  creationTimestamp: "2026-12-31T17:28:09Z"
  generation: 1
  name: control-plane-v1-34-1
  namespace: demo
  resourceVersion: "301"
  uid: 276e6f62-e9a7-4019-af19-f5f495a7e81b
spec:
  template:
    spec:
      image: v1.34.1
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: TestbedMachineTemplate
metadata:
  creationTimestamp: "2026-12-31T17:28:09Z"
  generation: 1
  name: storage-v1-33-5
  namespace: demo
  resourceVersion: "300"
  uid: b05e90bf-f61a-452f-a8f9-f532f277aa11
spec:
  template:
    spec:
      image: v1.33.5
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: TestbedMachineTemplate
metadata:
  creationTimestamp: "2026-12-31T17:28:10Z"
  generation: 1
  name: storage-v1-34-1
  namespace: demo
  resourceVersion: "305"
  uid: 7bd1217d-6265-4048-a39b-65f4eef56f84
spec:
  template:
    spec:
      image: v1.34.1
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  creationTimestamp: "2026-12-31T17:28:18Z"
  generation: 1
  name: basic-pd
  namespace: demo
  resourceVersion: "513"
  uid: c32219ce-1819-416a-abc4-f73c6a612e7c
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
  creationTimestamp: "2026-12-31T17:28:15Z"
  generation: 1
  name: basic-tidb
  namespace: demo
  resourceVersion: "498"
  uid: b8b546be-e7c6-49d2-a7d6-63d4945d82d1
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
  creationTimestamp: "2026-12-31T17:28:20Z"
  generation: 1
  name: basic-tikv
  namespace: demo
  resourceVersion: "521"
  uid: ddddc2b9-f4db-455a-b0ae-5e3958710ac6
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
  creationTimestamp: "2026-12-31T17:28:15Z"
  generation: 1
  name: basic-discovery
  namespace: demo
  resourceVersion: "479"
  uid: a7b4b8cf-7fc0-4b64-8fec-1860ae39d874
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
  - lastTransitionTime: "2026-12-31T17:28:23Z"
    lastUpdateTime: "2026-12-31T17:28:23Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-12-31T17:28:16Z"
    lastUpdateTime: "2026-12-31T17:28:23Z"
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
  creationTimestamp: "2026-12-31T17:28:15Z"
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
    uid: a7b4b8cf-7fc0-4b64-8fec-1860ae39d874
  resourceVersion: "472"
  uid: 7ecb0624-f9d6-4333-b037-2d04551882f1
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
  creationTimestamp: "2026-12-31T17:28:16Z"
  generateName: basic-discovery-787b644695-
  generation: 1
  labels:
    app.kubernetes.io/component: discovery
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
    pod-template-hash: 787b644695
  name: basic-discovery-787b644695-tr4qw
  namespace: demo
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: basic-discovery-787b644695
    uid: 7ecb0624-f9d6-4333-b037-2d04551882f1
  resourceVersion: "465"
  uid: 6aa5f14f-b0b9-410a-81dc-a2737c1f2fc9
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
      name: kube-api-access-stczs
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: demo-storage-v1-33-5-1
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
  - name: kube-api-access-stczs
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
    lastTransitionTime: "2026-12-31T17:28:16Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:28:22Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: BestEffort
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:28:19Z"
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
    uid: c32219ce-1819-416a-abc4-f73c6a612e7c
  resourceVersion: "480"
  uid: efd6b8c4-49da-4d72-9b23-6287dc3d631d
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
      name: kube-api-access-zwdpm
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-pd-0
  nodeName: demo-compute-v1-33-5-0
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
  - name: kube-api-access-zwdpm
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
    lastTransitionTime: "2026-12-31T17:28:20Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:28:23Z"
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
  creationTimestamp: "2026-12-31T17:28:19Z"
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
    uid: c32219ce-1819-416a-abc4-f73c6a612e7c
  resourceVersion: "505"
  uid: 95546938-c8a0-44ec-ab09-7b55f2d80362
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
      name: kube-api-access-9lprk
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-pd-1
  nodeName: demo-storage-v1-33-5-1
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
  - name: kube-api-access-9lprk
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
    lastTransitionTime: "2026-12-31T17:28:22Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:28:25Z"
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
  creationTimestamp: "2026-12-31T17:28:20Z"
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
    uid: c32219ce-1819-416a-abc4-f73c6a612e7c
  resourceVersion: "510"
  uid: b45ee1e9-3f62-4f08-9151-9b282931bf53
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
      name: kube-api-access-6d4rk
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-pd-2
  nodeName: demo-storage-v1-33-5-0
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
  - name: kube-api-access-6d4rk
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
    lastTransitionTime: "2026-12-31T17:28:23Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:28:26Z"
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
  creationTimestamp: "2026-12-31T17:28:15Z"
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
    uid: b8b546be-e7c6-49d2-a7d6-63d4945d82d1
  resourceVersion: "490"
  uid: b4a74877-bc73-4230-bc50-28c333786343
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
      name: kube-api-access-c2bkw
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-tidb-0
  nodeName: demo-storage-v1-33-5-0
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
  - name: kube-api-access-c2bkw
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
    lastTransitionTime: "2026-12-31T17:28:15Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:28:24Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: BestEffort
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:28:15Z"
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
    uid: b8b546be-e7c6-49d2-a7d6-63d4945d82d1
  resourceVersion: "495"
  uid: af032c79-1b5e-4691-ab7b-3bc576d3dd2f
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
      name: kube-api-access-p29br
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-tidb-1
  nodeName: demo-compute-v1-33-5-0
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
  - name: kube-api-access-p29br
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
    lastTransitionTime: "2026-12-31T17:28:15Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:28:24Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: BestEffort
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:28:21Z"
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
    uid: ddddc2b9-f4db-455a-b0ae-5e3958710ac6
  resourceVersion: "514"
  uid: b5507f3b-42f0-4d7f-88b1-f3b463f9f716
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
      name: kube-api-access-v2rcv
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-tikv-0
  nodeName: demo-storage-v1-33-5-0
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
  - name: kube-api-access-v2rcv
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
    lastTransitionTime: "2026-12-31T17:28:24Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:28:27Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: BestEffort
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:28:22Z"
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
    uid: ddddc2b9-f4db-455a-b0ae-5e3958710ac6
  resourceVersion: "516"
  uid: 32073c83-120d-492d-b149-bf037b79799b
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
      name: kube-api-access-dcjl6
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-tikv-1
  nodeName: demo-storage-v1-33-5-1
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
  - name: kube-api-access-dcjl6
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
    lastTransitionTime: "2026-12-31T17:28:25Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:28:27Z"
    status: "True"
    type: Ready
  phase: Running
  qosClass: BestEffort
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T17:28:22Z"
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
    uid: ddddc2b9-f4db-455a-b0ae-5e3958710ac6
  resourceVersion: "520"
  uid: 45e99b47-9e05-4995-bb6f-3e670e42b829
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
      name: kube-api-access-q2lgw
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: basic-tikv-2
  nodeName: demo-compute-v1-33-5-0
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
  - name: kube-api-access-q2lgw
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
    lastTransitionTime: "2026-12-31T17:28:25Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T17:28:28Z"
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
  creationTimestamp: "2026-12-31T17:28:18Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: pd
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
  name: pd-basic-pd-0
  namespace: demo
  resourceVersion: "420"
  uid: c9849072-28cc-4104-8201-7676934881ce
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
  creationTimestamp: "2026-12-31T17:28:19Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: pd
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
  name: pd-basic-pd-1
  namespace: demo
  resourceVersion: "442"
  uid: 7fe8b0df-f069-4023-b19e-e1beeb5cd3b4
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
  creationTimestamp: "2026-12-31T17:28:19Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: pd
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
  name: pd-basic-pd-2
  namespace: demo
  resourceVersion: "464"
  uid: d2960240-1ee4-430e-9cb8-0253549decdf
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
  creationTimestamp: "2026-12-31T17:28:20Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: tikv
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
  name: tikv-basic-tikv-0
  namespace: demo
  resourceVersion: "483"
  uid: 48c74c08-29df-4bd6-ae08-e6c4ff0e2307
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
  creationTimestamp: "2026-12-31T17:28:21Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: tikv
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
  name: tikv-basic-tikv-1
  namespace: demo
  resourceVersion: "494"
  uid: b7347de6-2940-46f5-8d62-74c70492aec6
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
  creationTimestamp: "2026-12-31T17:28:21Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app.kubernetes.io/component: tikv
    app.kubernetes.io/instance: basic
    app.kubernetes.io/managed-by: tidb-operator
    app.kubernetes.io/name: tidb-cluster
  name: tikv-basic-tikv-2
  namespace: demo
  resourceVersion: "502"
  uid: 27d9090c-07a2-4e11-83ff-5d56f10a7679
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
  creationTimestamp: "2026-12-31T17:28:16Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: demo-pd-basic-pd-0
  resourceVersion: "408"
  uid: 5c2c380d-7444-41fd-aedf-8cd2b9bb4f9d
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
    resourceVersion: "397"
    uid: c9849072-28cc-4104-8201-7676934881ce
  csi:
    driver: network.testbed
    volumeHandle: demo-pd-basic-pd-0
  persistentVolumeReclaimPolicy: Retain
  volumeMode: Filesystem
status:
  lastPhaseTransitionTime: "2026-12-31T17:28:19Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:28:17Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: demo-pd-basic-pd-1
  resourceVersion: "432"
  uid: b15772e1-098d-459b-8300-3a2b437d9264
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
    resourceVersion: "405"
    uid: 7fe8b0df-f069-4023-b19e-e1beeb5cd3b4
  csi:
    driver: network.testbed
    volumeHandle: demo-pd-basic-pd-1
  persistentVolumeReclaimPolicy: Retain
  volumeMode: Filesystem
status:
  lastPhaseTransitionTime: "2026-12-31T17:28:21Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:28:17Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: demo-pd-basic-pd-2
  resourceVersion: "456"
  uid: 23435ca7-0f54-4335-b3ba-c223c599297d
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
    resourceVersion: "406"
    uid: d2960240-1ee4-430e-9cb8-0253549decdf
  csi:
    driver: network.testbed
    volumeHandle: demo-pd-basic-pd-2
  persistentVolumeReclaimPolicy: Retain
  volumeMode: Filesystem
status:
  lastPhaseTransitionTime: "2026-12-31T17:28:22Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:28:19Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: demo-tikv-basic-tikv-0
  resourceVersion: "473"
  uid: 38d2d1a3-90cb-44d9-b468-e739f2d8415a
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
    resourceVersion: "429"
    uid: 48c74c08-29df-4bd6-ae08-e6c4ff0e2307
  csi:
    driver: network.testbed
    volumeHandle: demo-tikv-basic-tikv-0
  persistentVolumeReclaimPolicy: Retain
  volumeMode: Filesystem
status:
  lastPhaseTransitionTime: "2026-12-31T17:28:23Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:28:19Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: demo-tikv-basic-tikv-1
  resourceVersion: "491"
  uid: 834822c8-e1de-4d18-a9fd-1f384377cfe9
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
    resourceVersion: "441"
    uid: b7347de6-2940-46f5-8d62-74c70492aec6
  csi:
    driver: network.testbed
    volumeHandle: demo-tikv-basic-tikv-1
  persistentVolumeReclaimPolicy: Retain
  volumeMode: Filesystem
status:
  lastPhaseTransitionTime: "2026-12-31T17:28:24Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-12-31T17:28:19Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: demo-tikv-basic-tikv-2
  resourceVersion: "500"
  uid: ef81c847-cca7-4f3a-aeaf-0d69bb796090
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
    resourceVersion: "443"
    uid: 27d9090c-07a2-4e11-83ff-5d56f10a7679
  csi:
    driver: network.testbed
    volumeHandle: demo-tikv-basic-tikv-2
  persistentVolumeReclaimPolicy: Retain
  volumeMode: Filesystem
status:
  lastPhaseTransitionTime: "2026-12-31T17:28:25Z"
  phase: Bound
