{{- if and .Values.admissionPolicy (include "kuo.worksHere" .) -}}
# RBAC grants whole objects. This limits kuo to the fields that are its own.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: kuo
  labels: {app.kubernetes.io/name: kuo}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - {apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE, UPDATE, DELETE]}
    - {apiGroups: [""], apiVersions: [v1], resources: [nodes], operations: [UPDATE]}
    - {apiGroups: [""], apiVersions: [v1], resources: [configmaps, secrets], operations: [CREATE]}
    - {apiGroups: [admissionregistration.k8s.io], apiVersions: [v1], resources: [validatingwebhookconfigurations], operations: [UPDATE]}
    - {apiGroups: [pingcap.com], apiVersions: ["*"], resources: [tidbclusters], operations: [UPDATE]}
    - {apiGroups: [core.pingcap.com], apiVersions: ["*"], resources: [clusters, pds], operations: [UPDATE]}
  matchConditions:
  - name: by-kuo
    {{- with .Values.eks.group }}
    expression: request.userInfo.?groups.orValue([]).exists(group, group == '{{ . }}')
    {{- else }}
    expression: request.userInfo.username == 'system:serviceaccount:{{ .Release.Namespace }}:{{ include "kuo.providerAccount" . }}'
    {{- end }}
  variables:
  - {name: kind, expression: request.kind.kind}
  - {name: update, expression: request.operation == 'UPDATE'}
  # dyn, because the kinds have different fields.
  - {name: new, expression: dyn(object)}
  - {name: old, expression: dyn(oldObject)}
  - name: sharedAnnotations
    expression: >-
      {'Pod': ['tidb.pingcap.com/pd-transfer-leader', 'tidb.pingcap.com/evict-leader', 'tidb.pingcap.com/tidb-graceful-shutdown',
      'tidb.pingcap.com/replace-volume', 'tidb.pingcap.com/tikv-evict-leader-expiration-time', 'tidb.pingcap.com/pd-evict-leader-expiration-time'],
      'Node': ['cluster-autoscaler.kubernetes.io/scale-down-disabled', 'karpenter.sh/do-not-disrupt']}[?variables.kind].orValue([])
  - {name: taint, expression: "'kvm.ng.tidbcloud.com/keep-apart'"}
  - {name: isWebhook, expression: variables.kind == 'ValidatingWebhookConfiguration'}
  validations:
  - message: kuo may change only its own annotations
    expression: >-
      !variables.update || [variables.old, variables.new].all(o, o.metadata.?annotations.orValue({}).all(key,
      key.startsWith('kvm.ng.tidbcloud.com/') || key in variables.sharedAnnotations ||
      variables.new.metadata.?annotations[?key] == variables.old.metadata.?annotations[?key]))
  - message: kuo may only remove annotations from a database's resource
    expression: >-
      !(variables.kind in ['TidbCluster', 'Cluster']) || variables.new.metadata.?annotations.orValue({}).all(key,
      variables.new.metadata.?annotations[?key] == variables.old.metadata.?annotations[?key])
  - message: kuo may not change the annotations of a PD instance
    expression: variables.kind != 'PD' || variables.new.metadata.?annotations == variables.old.metadata.?annotations
  - message: kuo may create no ConfigMap but kuo-record and kuo-guard
    expression: variables.kind != 'ConfigMap' || variables.new.metadata.name in ['kuo-record', 'kuo-guard']
  # Kubernetes would fill a Secret of another type with the token of any account in the namespace.
  - message: kuo may create no Secret but kuo-guard, of type Opaque or kubernetes.io/tls
    expression: >-
      variables.kind != 'Secret' || variables.new.metadata.name == 'kuo-guard' && variables.new.type in ['Opaque', 'kubernetes.io/tls']
  - message: kuo may change only the address and caBundle of its webhook
    expression: >-
      !variables.isWebhook ||
      variables.new.metadata.?annotations == variables.old.metadata.?annotations &&
      variables.new.?webhooks.orValue([]).map(w, w.name) == variables.old.?webhooks.orValue([]).map(w, w.name) &&
      variables.new.?webhooks.orValue([]).all(after, variables.old.webhooks.all(before, before.name != after.name ||
      [before, after].all(w, w.all(key, key == 'clientConfig' || after[?key] == before[?key]))))
  - message: kuo may point its webhook at no Service but kuo-guard
    expression: >-
      !variables.isWebhook || variables.new.?webhooks.orValue([]).all(w, !has(w.clientConfig.service) ||
      [w.clientConfig.service].all(s, s.name == 'kuo-guard' && s['namespace'] == '{{ .Release.Namespace }}' && s.port == 443))
  - message: kuo may change only its own labels, and only on nodes and PD instances
    expression: >-
      !variables.update || [variables.old, variables.new].all(o, o.metadata.?labels.orValue({}).all(key,
      variables.kind == 'Node' && key.startsWith('kvm.ng.tidbcloud.com/') ||
      variables.kind == 'PD' && key == 'kvm.ng.tidbcloud.com/restart' ||
      variables.new.metadata.?labels[?key] == variables.old.metadata.?labels[?key]))
  - message: kuo may not change finalizers or owners
    expression: >-
      !variables.update ||
      variables.new.metadata.?finalizers == variables.old.metadata.?finalizers &&
      variables.new.metadata.?ownerReferences == variables.old.metadata.?ownerReferences
  - message: kuo may not change a spec, but for a node's cordon and taints
    expression: >-
      !variables.update || variables.isWebhook || (variables.kind == 'Node' ?
      [variables.old, variables.new].all(o, o.spec.all(key, key in ['unschedulable', 'taints'] || variables.new.spec[?key] == variables.old.spec[?key])) :
      variables.new.spec == variables.old.spec && variables.new.?status == variables.old.?status)
  - message: kuo may add and remove only its own taint, with the effect NoSchedule
    expression: >-
      variables.kind != 'Node' ||
      variables.new.spec.?taints.orValue([]).filter(t, t.key != variables.taint || t.effect != 'NoSchedule') ==
      variables.old.spec.?taints.orValue([]).filter(t, t.key != variables.taint || t.effect != 'NoSchedule')
  - message: kuo may create and delete only placeholders
    expression: >-
      variables.update || variables.kind != 'Pod' ||
      'kvm.ng.tidbcloud.com/placeholder' in (request.operation == 'CREATE' ? variables.new : variables.old).metadata.?labels.orValue({})
  - message: a placeholder must have the PriorityClass kuo-placeholder, and no node, token, volume or Secret
    expression: >-
      request.operation != 'CREATE' || variables.kind != 'Pod' || [variables.new.spec].all(spec,
      spec.?priorityClassName.orValue('') == 'kuo-placeholder' && !has(spec.nodeName) &&
      !spec.?automountServiceAccountToken.orValue(true) && !has(spec.volumes) && !has(spec.initContainers) &&
      spec.containers.all(c, !has(c.envFrom) && c.?env.orValue([]).all(e, !e.?valueFrom.?secretKeyRef.hasValue())))
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: kuo
  labels: {app.kubernetes.io/name: kuo}
spec:
  policyName: kuo
  validationActions: [Deny]
{{- end }}
