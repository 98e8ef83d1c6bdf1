apiVersion: apps/v1
kind: Deployment
metadata:
  name: kuo
  namespace: {{ $.Release.Namespace | quote }}
  labels: {app.kubernetes.io/name: kuo}
spec:
  replicas: {{ .Values.operator.replicas }}
  strategy:
    # A wrong image or configuration stalls the rollout, and stops no working pod.
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels: {app.kubernetes.io/name: kuo}
  template:
    metadata:
      labels: {app.kubernetes.io/name: kuo}
    spec:
      serviceAccountName: kuo
      {{- include "kuo.pod" . | nindent 6 }}
      # A preference, because a replica with nowhere to go would block a drain.
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            podAffinityTerm:
              topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels: {app.kubernetes.io/name: kuo}
      containers:
      - name: kuo
        {{- include "kuo.container" . | nindent 8 }}
        args:
        - run
        - --leader-elect
        {{- if .Values.backend.separate }}
        {{- $url := printf "%s://kuo-backend.%s.svc:8090" (ternary "https" "http" .Values.backend.tls) .Release.Namespace }}
        - --backend-url={{ $url }}
        - --backend-token-file=/var/run/secrets/kuo-backend/token
        {{- if .Values.backend.tls }}
        - --backend-ca-file=/etc/kuo/ca.crt
        {{- end }}
        {{- else if ne .Values.provider "none" }}
        - --provider={{ .Values.provider }}
        {{- end }}
        {{- if include "kuo.guards" . }}
        - --guard-address=:10250
        {{- end }}
        {{- with .Values.operationsNamespace }}
        - --namespace={{ . }}
        {{- end }}
        {{- range $name, $value := .Values.operator.flags }}
        - {{ printf "--%s=%v" $name $value | quote }}
        {{- end }}
        env:
        - name: KUO_LEADER_ELECT_NAMESPACE
          valueFrom:
            fieldRef: {apiVersion: v1, fieldPath: metadata.namespace}
        {{- if and (eq .Values.provider "eks") (not .Values.backend.separate) }}
        {{- include "kuo.eksEnv" . | nindent 8 }}
        {{- end }}
        envFrom:
        {{- /* With no backend named here, the pods wait for the ConfigMap that names one. */}}
        - configMapRef: {name: kuo{{ if or (ne .Values.provider "none") (hasKey .Values.operator.flags "dpmgr-url") (hasKey .Values.operator.flags "backend-url") }}, optional: true{{ end }}}
        volumeMounts:
        - {name: credentials, mountPath: /etc/kuo, readOnly: true}
        - {name: backend-token, mountPath: /var/run/secrets/kuo-backend, readOnly: true}
        ports:
        - {name: metrics, containerPort: 8080}
        {{- if include "kuo.guards" . }}
        # The kubelet's port number, because the firewalls of private control planes let it through.
        - {name: guard, containerPort: 10250}
        {{- end }}
        startupProbe:
          httpGet: {path: /healthz, port: metrics}
          periodSeconds: 2
          failureThreshold: 60
        livenessProbe:
          httpGet: {path: /healthz, port: metrics}
          timeoutSeconds: 5
        readinessProbe:
          httpGet: {path: /readyz, port: metrics}
          periodSeconds: 5
          timeoutSeconds: 5
        resources:
          {{- toYaml .Values.operator.resources | nindent 10 }}
      volumes:
      - name: credentials
        secret: {secretName: kuo, optional: true}
      # Only the open backend accepts this token. It is sent only if KUO_BACKEND_TOKEN_FILE names it.
      - name: backend-token
        projected:
          sources:
          - serviceAccountToken: {audience: kuo-backend, path: token, expirationSeconds: 3600}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: kuo
  namespace: {{ $.Release.Namespace | quote }}
  labels: {app.kubernetes.io/name: kuo}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow # A broken kuo must not block a drain.
  selector:
    matchLabels: {app.kubernetes.io/name: kuo}
---
apiVersion: v1
kind: Service
metadata:
  name: kuo-metrics
  namespace: {{ $.Release.Namespace | quote }}
  labels: {app.kubernetes.io/name: kuo}
spec:
  selector: {app.kubernetes.io/name: kuo}
  ports:
  - {name: metrics, port: 8080, targetPort: metrics}
