# Six TiKVs that fill a dedicated node each. The other pods run on nodes without a taint.
apiVersion: v1
kind: Namespace
metadata: {name: tidb-cluster}
---
apiVersion: pingcap.com/v1alpha1
kind: TidbCluster
metadata: {name: basic, namespace: tidb-cluster}
spec:
  version: v8.5.0
  pd: {replicas: 3, baseImage: never-pulled, requests: {storage: 1Gi}, config: {}}
  tidb: {replicas: 2, baseImage: never-pulled, config: {}}
  tikv:
    replicas: 6
    baseImage: never-pulled
    requests: {cpu: "7", memory: 56Gi, storage: 1Gi}
    config: {}
    nodeSelector: {dedicated: tikv}
    tolerations: [{key: dedicated, value: tikv}]
