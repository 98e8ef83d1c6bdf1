# Roles for people, bound to nobody. They are not aggregated into view, edit or
# admin: to create an operation, in any namespace, is to be able to delete the
# nodes of any data plane.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kuo-viewer
  labels: {app.kubernetes.io/name: kuo}
rules:
- apiGroups: [kvm.ng.tidbcloud.com]
  resources: [upgradeoperations, upgraderollouts]
  verbs: [get, list, watch]
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [kuo]
  verbs: [list] # so that kuo status can tell whether an operator is alive
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: [kuo-guard]
  verbs: [get] # so that kuo status can show what each drain waits for
---
# An editor cannot write the status, which is the operator's record of its work.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kuo-editor
  labels: {app.kubernetes.io/name: kuo}
rules:
- apiGroups: [kvm.ng.tidbcloud.com]
  resources: [upgradeoperations, upgraderollouts]
  verbs: [get, list, watch, create, update, patch, delete]
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [kuo]
  verbs: [list] # so that kuo status can tell whether an operator is alive
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: [kuo-guard]
  verbs: [get] # so that kuo status can show what each drain waits for
---
# All that "kuo plan" reads with the providers nodes and eks.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kuo-planner
  labels: {app.kubernetes.io/name: kuo}
rules:
{{ include "kuo.readRules" "list" }}
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: [kuo-record]
  verbs: [get] # for the old pools of an upgrade that is not finished
