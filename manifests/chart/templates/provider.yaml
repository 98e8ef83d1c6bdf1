{{- if or (include "kuo.worksHere" .) (eq .Values.provider "capi") .Values.backend.separate }}
{{- $account := include "kuo.providerAccount" . }}
{{- $role := ternary "kuo-backend" "kuo-provider" .Values.backend.separate -}}
# All that the provider may do everywhere.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $role }}
  labels: {app.kubernetes.io/name: {{ $account }}}
rules:
{{- if eq .Values.provider "capi" }}
- apiGroups: [cluster.x-k8s.io]
  resources: [clusters]
  verbs: [list]
{{- else if include "kuo.worksHere" . }}
{{ include "kuo.readRules" "get, list, watch" }}
- apiGroups: [""]
  resources: [nodes, pods]
  verbs: [patch] # kuo's own marks, cordons, and requests to TiDB Operator
- apiGroups: [""]
  resources: [pods/eviction]
  verbs: [create]
- apiGroups: [pingcap.com]
  resources: [tidbclusters]
  verbs: [patch] # only to remove the annotations of earlier releases
- apiGroups: [core.pingcap.com]
  resources: [clusters]
  verbs: [patch] # the same, for TiDB Operator v2
- apiGroups: [core.pingcap.com]
  resources: [pds]
  verbs: [patch] # the label that makes TiDB Operator v2 hand over PD's leadership
{{- if .Values.nodes.askPD }}
- apiGroups: [""]
  resources: [pods/proxy]
  verbs: [get] # to ask PD and TiFlash whether a store may go; RBAC cannot match their pods' names.
{{- end }}
{{- end }}
{{- if .Values.backend.separate }}
- apiGroups: [authentication.k8s.io]
  resources: [tokenreviews]
  verbs: [create]
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $role }}
  labels: {app.kubernetes.io/name: {{ $account }}}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $role }}}
subjects:
{{ include "kuo.providerSubject" $ }}
{{- if eq .Values.provider "capi" }}
---
# Bind this in each namespace that holds Clusters that have opted in:
#   kubectl create rolebinding kuo-backend -n NAMESPACE \
#     --clusterrole=kuo-backend-clusters --serviceaccount={{ .Release.Namespace }}:{{ $account }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kuo-backend-clusters
  labels: {app.kubernetes.io/name: {{ $account }}}
rules:
- apiGroups: [""]
  resources: [secrets]
  verbs: [get] # CLUSTER-kubeconfig; RBAC cannot match a suffix.
- apiGroups: [cluster.x-k8s.io]
  resources: [clusters]
  verbs: [patch] # annotations, and spec.topology
- apiGroups: [cluster.x-k8s.io]
  resources: [machinedeployments]
  verbs: [get, list, create, patch, delete]
- apiGroups: [cluster.x-k8s.io]
  resources: [machines, machinepools]
  verbs: [list]
- apiGroups: [cluster.x-k8s.io]
  resources: [machinehealthchecks]
  verbs: [get, list, create, delete] # copies, for the new pools
- apiGroups: [infrastructure.cluster.x-k8s.io]
  resources: ["*"]
  verbs: [get] # whether a machine template exists; each infrastructure provider has a kind of its own.
- apiGroups: [controlplane.cluster.x-k8s.io]
  resources: [kubeadmcontrolplanes]
  verbs: [get, patch]
{{- range .Values.capi.namespaces }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kuo-backend
  namespace: {{ quote . }}
  labels: {app.kubernetes.io/name: {{ $account }}}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kuo-backend-clusters}
subjects:
{{ include "kuo.providerSubject" $ }}
{{- end }}
{{- else if include "kuo.worksHere" . }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $role }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {app.kubernetes.io/name: {{ $account }}}
rules:
- apiGroups: [""]
  resources: [pods]
  verbs: [create, delete] # placeholders
- apiGroups: [""]
  resources: [configmaps]
  verbs: [create] # kuo's record; RBAC cannot limit this verb to a name.
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: [kuo-record]
  verbs: [get, update, delete]
{{- if and .Values.nodes.otherClusters (eq .Values.provider "nodes") }}
- apiGroups: [""]
  resources: [secrets]
  verbs: [list] # the kubeconfigs of other clusters
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $role }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {app.kubernetes.io/name: {{ $account }}}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $role }}}
subjects:
{{ include "kuo.providerSubject" $ }}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: kuo-placeholder
  labels: {app.kubernetes.io/name: kuo}
value: -1
preemptionPolicy: Never
description: Holds room for a database pod that is about to move, and gives way to any other pod.
{{- end }}
{{- end }}
