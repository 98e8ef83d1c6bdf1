{{- if ne .Values.provider "none" }}
{{- $account := include "kuo.providerAccount" . -}}
# The UID of kube-system names this installation in the marks that it leaves on nodes.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $account }}-identity
  labels: {app.kubernetes.io/name: {{ $account }}}
rules:
- apiGroups: [""]
  resources: [namespaces]
  resourceNames: [kube-system]
  verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $account }}-identity
  labels: {app.kubernetes.io/name: {{ $account }}}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $account }}-identity}
subjects:
- {kind: ServiceAccount, name: {{ $account }}, namespace: {{ .Release.Namespace | quote }}}
{{- end }}
