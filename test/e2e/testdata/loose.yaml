# A highly available database whose pods only prefer to keep apart. Its discovery pod has no requests.
apiVersion: v1
kind: Namespace
metadata: {name: tidb-cluster}
---
apiVersion: pingcap.com/v1alpha1
kind: TidbCluster
metadata: {name: basic, namespace: tidb-cluster}
spec:
  version: v8.5.0
  pd:
    replicas: 3
    requests: {cpu: 100m, memory: 256Mi}
    affinity:
      podAntiAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
        - weight: 100
          podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app.kubernetes.io/component: pd}}}
  tikv:
    replicas: 3
    requests: {cpu: 100m, memory: 256Mi}
    affinity:
      podAntiAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
        - weight: 100
          podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app.kubernetes.io/component: tikv}}}
  tidb:
    replicas: 2
    requests: {cpu: 100m, memory: 256Mi}
    affinity:
      podAntiAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
        - weight: 100
          podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app.kubernetes.io/component: tidb}}}
