{{- define "kuo.providerAccount" -}}
{{ ternary "kuo-backend" "kuo" .Values.backend.separate }}
{{- end }}

{{- /* Whether the provider moves pods in this cluster. */}}
{{- define "kuo.worksHere" -}}
{{ if or (eq .Values.provider "nodes") .Values.eks.cluster .Values.eks.group }}true{{ end }}
{{- end }}

{{- /* Who it is when it does. */}}
{{- define "kuo.providerSubject" -}}
{{- with .Values.eks.group -}}
- {apiGroup: rbac.authorization.k8s.io, kind: Group, name: {{ quote . }}}
{{- else -}}
- {kind: ServiceAccount, name: {{ include "kuo.providerAccount" . }}, namespace: {{ .Release.Namespace | quote }}}
{{- end }}
{{- end }}

{{- /* Whether "kuo run" guards drains. It does so only where its own account may already move pods. */}}
{{- define "kuo.guards" -}}
{{ if and (.Values.guard).enabled (include "kuo.worksHere" .) (not .Values.eks.group) (not .Values.backend.separate) }}true{{ end }}
{{- end }}

{{- define "kuo.eksEnv" -}}
- {name: AWS_REGION, value: {{ quote .Values.eks.region }}}
{{- with .Values.eks.cluster }}
- {name: KUO_EKS_CLUSTER, value: {{ quote . }}}
{{- end }}
{{- end }}

{{- /* What the pods of both Deployments have in common. */}}
{{- define "kuo.pod" -}}
# A Service named kuo-… would set KUO_… variables, which kuo reads as flags.
enableServiceLinks: false
{{- range $field := list "imagePullSecrets" "nodeSelector" "priorityClassName" }}
{{- with get $.Values $field }}
{{ toYaml (dict $field .) }}
{{- end }}
{{- end }}
{{- $tolerations := .Values.tolerations | default list }}
{{- if include "kuo.guards" . }}
{{- /* The guard's taint steers a database's pod. It must not keep out a replica that the same drain has evicted. */}}
{{- $tolerations = append $tolerations (dict "key" "kvm.ng.tidbcloud.com/keep-apart" "operator" "Exists" "effect" "NoSchedule") }}
{{- end }}
{{- with $tolerations }}
{{ toYaml (dict "tolerations" .) }}
{{- end }}
securityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  seccompProfile: {type: RuntimeDefault}
{{- end }}

{{- define "kuo.container" -}}
image: {{ toYaml .Values.image }}
terminationMessagePolicy: FallbackToLogsOnError
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}

{{- /* What the built-in backend reads. It is given the verbs: a plan lists, and the operator also gets and watches. */}}
{{- define "kuo.readRules" -}}
- apiGroups: [""]
  resources: [namespaces, nodes, pods, persistentvolumeclaims, persistentvolumes]
  verbs: [{{ . }}]
- apiGroups: [pingcap.com]
  resources: [tidbclusters, dmclusters]
  verbs: [{{ . }}]
- apiGroups: [pingcap.com, br.pingcap.com]
  resources: [backups, restores]
  verbs: [{{ . }}] # No pod moves while one of these runs.
- apiGroups: [core.pingcap.com] # TiDB Operator v2
  resources: [clusters, pdgroups, pds, tsogroups, tsos, schedulinggroups, schedulings, schedulergroups, schedulers,
    tiflashgroups, tiflashes, tikvgroups, tikvs, tidbgroups, tidbs, tiproxygroups, tiproxies, ticdcgroups, ticdcs]
  verbs: [{{ . }}]
- apiGroups: [storage.k8s.io]
  resources: [storageclasses, csinodes]
  verbs: [{{ . }}] # for where a volume can be attached, and whether a local one can be replaced
- apiGroups: [""]
  resources: [events]
  verbs: [list] # for why a pod does not start
- apiGroups: [policy]
  resources: [poddisruptionbudgets]
  verbs: [{{ . }}]
- nonResourceURLs: [/metrics] # for the APIs that are in use and about to be removed
  verbs: [get]
{{- end }}
