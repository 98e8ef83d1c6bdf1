addons:
  coredns:
    addonName: coredns
    addonVersion: v1.12.3-eksbuild.1
    configurationValues: '{"replicaCount":3}'
    createdAt: 1800000002
    health: {}
    status: ACTIVE
  kube-proxy:
    addonName: kube-proxy
    addonVersion: v1.34.0-eksbuild.2
    createdAt: 1800000003
    health: {}
    status: ACTIVE
  vpc-cni:
    addonName: vpc-cni
    addonVersion: v1.20.4-eksbuild.1
    createdAt: 1800000004
    health: {}
    serviceAccountRoleArn: arn:aws:iam::111122223333:role/cni
    status: ACTIVE
cluster:
  arn: arn:aws:eks:eu-west-1:111122223333:cluster/tidb-prod
  certificateAuthority: {}
  createdAt: 1800000001
  name: tidb-prod
  status: ACTIVE
  tags:
    kvm.ng.tidbcloud.com/data-plane: prod
    kvm.ng.tidbcloud.com/deleting-versions: "1.33"
  version: "1.34"
nodegroups:
  admin-1a:
    amiType: AL2023_x86_64_STANDARD
    capacityType: ON_DEMAND
    clusterName: tidb-prod
    createdAt: 1800000011
    diskSize: 20
    health: {}
    labels:
      alpha.eksctl.io/nodegroup-name: admin-1a
      dedicated: admin
    nodeRole: arn:aws:iam::111122223333:role/nodes
    nodegroupName: admin-1a
    releaseVersion: 1.33.0-20260101
    scalingConfig:
      desiredSize: 1
      maxSize: 3
      minSize: 1
    status: ACTIVE
    subnets:
    - subnet-eu-west-1a
    tags:
      kvm.ng.tidbcloud.com/pool-kind: admin
    version: "1.34"
  pd-1a:
    amiType: AL2023_x86_64_STANDARD
    capacityType: ON_DEMAND
    clusterName: tidb-prod
    createdAt: 1800000005
    diskSize: 20
    health: {}
    labels:
      alpha.eksctl.io/nodegroup-name: pd-1a
      dedicated: pd
    nodeRole: arn:aws:iam::111122223333:role/nodes
    nodegroupName: pd-1a
    releaseVersion: 1.33.0-20260101
    scalingConfig:
      desiredSize: 1
      maxSize: 3
      minSize: 1
    status: ACTIVE
    subnets:
    - subnet-eu-west-1a
    taints:
    - effect: NO_SCHEDULE
      key: dedicated
      value: pd
    version: "1.33"
  pd-1a-v1-34:
    amiType: AL2023_x86_64_STANDARD
    capacityType: ON_DEMAND
    clusterName: tidb-prod
    createdAt: 1800000018
    diskSize: 20
    health: {}
    labels:
      alpha.eksctl.io/nodegroup-name: pd-1a-v1-34
      dedicated: pd
    nodeRole: arn:aws:iam::111122223333:role/nodes
    nodegroupName: pd-1a-v1-34
    releaseVersion: 1.34.0-20260101
    scalingConfig:
      desiredSize: 1
      maxSize: 3
      minSize: 1
    status: ACTIVE
    subnets:
    - subnet-eu-west-1a
    tags:
      kvm.ng.tidbcloud.com/pool-family: pd-1a
    taints:
    - effect: NO_SCHEDULE
      key: dedicated
      value: pd
    version: "1.34"
  pd-1b:
    amiType: AL2023_x86_64_STANDARD
    capacityType: ON_DEMAND
    clusterName: tidb-prod
    createdAt: 1800000006
    diskSize: 20
    health: {}
    labels:
      alpha.eksctl.io/nodegroup-name: pd-1b
      dedicated: pd
    nodeRole: arn:aws:iam::111122223333:role/nodes
    nodegroupName: pd-1b
    releaseVersion: 1.33.0-20260101
    scalingConfig:
      desiredSize: 1
      maxSize: 3
      minSize: 1
    status: ACTIVE
    subnets:
    - subnet-eu-west-1b
    taints:
    - effect: NO_SCHEDULE
      key: dedicated
      value: pd
    version: "1.33"
  pd-1b-v1-34:
    amiType: AL2023_x86_64_STANDARD
    capacityType: ON_DEMAND
    clusterName: tidb-prod
    createdAt: 1800000019
    diskSize: 20
    health: {}
    labels:
      alpha.eksctl.io/nodegroup-name: pd-1b-v1-34
      dedicated: pd
    nodeRole: arn:aws:iam::111122223333:role/nodes
    nodegroupName: pd-1b-v1-34
    releaseVersion: 1.34.0-20260101
    scalingConfig:
      desiredSize: 1
      maxSize: 3
      minSize: 1
    status: ACTIVE
    subnets:
    - subnet-eu-west-1b
    tags:
      kvm.ng.tidbcloud.com/pool-family: pd-1b
    taints:
    - effect: NO_SCHEDULE
      key: dedicated
      value: pd
    version: "1.34"
  pd-1c-v1-34:
    amiType: AL2023_x86_64_STANDARD
    capacityType: ON_DEMAND
    clusterName: tidb-prod
    createdAt: 1800000020
    diskSize: 20
    health: {}
    labels:
      alpha.eksctl.io/nodegroup-name: pd-1c-v1-34
      dedicated: pd
    nodeRole: arn:aws:iam::111122223333:role/nodes
    nodegroupName: pd-1c-v1-34
    releaseVersion: 1.34.0-20260101
    scalingConfig:
      desiredSize: 1
      maxSize: 3
      minSize: 1
    status: ACTIVE
    subnets:
    - subnet-eu-west-1c
    tags:
      kvm.ng.tidbcloud.com/pool-family: pd-1c
    taints:
    - effect: NO_SCHEDULE
      key: dedicated
      value: pd
    version: "1.34"
  tikv-1a-v1-34:
    amiType: AL2023_x86_64_STANDARD
    capacityType: ON_DEMAND
    clusterName: tidb-prod
    createdAt: 1800000021
    diskSize: 20
    health: {}
    labels:
      alpha.eksctl.io/nodegroup-name: tikv-1a-v1-34
      dedicated: tikv
    nodeRole: arn:aws:iam::111122223333:role/nodes
    nodegroupName: tikv-1a-v1-34
    releaseVersion: 1.34.0-20260101
    scalingConfig:
      desiredSize: 1
      maxSize: 3
      minSize: 1
    status: ACTIVE
    subnets:
    - subnet-eu-west-1a
    tags:
      kvm.ng.tidbcloud.com/pool-family: tikv-1a
    taints:
    - effect: NO_SCHEDULE
      key: dedicated
      value: tikv
    version: "1.34"
  tikv-1b-v1-34:
    amiType: AL2023_x86_64_STANDARD
    capacityType: ON_DEMAND
    clusterName: tidb-prod
    createdAt: 1800000022
    diskSize: 20
    health: {}
    labels:
      alpha.eksctl.io/nodegroup-name: tikv-1b-v1-34
      dedicated: tikv
    nodeRole: arn:aws:iam::111122223333:role/nodes
    nodegroupName: tikv-1b-v1-34
    releaseVersion: 1.34.0-20260101
    scalingConfig:
      desiredSize: 1
      maxSize: 3
      minSize: 1
    status: ACTIVE
    subnets:
    - subnet-eu-west-1b
    tags:
      kvm.ng.tidbcloud.com/pool-family: tikv-1b
    taints:
    - effect: NO_SCHEDULE
      key: dedicated
      value: tikv
    version: "1.34"
  tikv-1c-v1-34:
    amiType: AL2023_x86_64_STANDARD
    capacityType: ON_DEMAND
    clusterName: tidb-prod
    createdAt: 1800000023
    diskSize: 20
    health: {}
    labels:
      alpha.eksctl.io/nodegroup-name: tikv-1c-v1-34
      dedicated: tikv
    nodeRole: arn:aws:iam::111122223333:role/nodes
    nodegroupName: tikv-1c-v1-34
    releaseVersion: 1.34.0-20260101
    scalingConfig:
      desiredSize: 1
      maxSize: 3
      minSize: 1
    status: ACTIVE
    subnets:
    - subnet-eu-west-1c
    tags:
      kvm.ng.tidbcloud.com/pool-family: tikv-1c
    taints:
    - effect: NO_SCHEDULE
      key: dedicated
      value: tikv
    version: "1.34"
updates:
- of: ""
  update:
    createdAt: 1800000012
    errors:
    - errorCode: InsufficientFreeAddresses
      errorMessage: the subnets have too few free addresses
    id: 43343b90
    params:
    - type: Version
      value: "1.34"
    status: Failed
    type: VersionUpdate
- of: ""
  update:
    createdAt: 1800000013
    id: fcc173f6
    params:
    - type: Version
      value: "1.34"
    status: Successful
    type: VersionUpdate
- of: coredns
  update:
    createdAt: 1800000014
    id: 597bd7b4
    params:
    - type: AddonVersion
      value: v1.12.3-eksbuild.1
    status: Successful
    type: AddonUpdate
- of: kube-proxy
  update:
    createdAt: 1800000015
    id: c5bdd6d0
    params:
    - type: AddonVersion
      value: v1.34.0-eksbuild.2
    status: Successful
    type: AddonUpdate
- of: vpc-cni
  update:
    createdAt: 1800000016
    id: 1e561756
    params:
    - type: AddonVersion
      value: v1.20.4-eksbuild.1
    status: Successful
    type: AddonUpdate
- of: admin-1a
  update:
    createdAt: 1800000017
    id: a598bb5c
    params:
    - type: Version
      value: "1.34"
    status: Successful
    type: VersionUpdate
