apiVersion: v1
kind: Namespace
metadata:
  name: kuo-system
  labels:
    app.kubernetes.io/name: kuo
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
