apiVersion: apps/v1
kind: Deployment
metadata:
  name: kuo
  namespace: kuo-system
  labels: {app.kubernetes.io/name: kuo}
spec:
  replicas: 2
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
      # A Service named kuo-… would set KUO_… variables, which kuo reads as flags.
      enableServiceLinks: false
      nodeSelector: {kubernetes.io/os: linux}
      # A preference, because a replica with nowhere to go would block a drain.
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            podAffinityTerm:
              topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels: {app.kubernetes.io/name: kuo}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
      - name: kuo
        image: registry.invalid/kuo:build-your-own
        args: [run, --leader-elect]
        env:
        - name: KUO_LEADER_ELECT_NAMESPACE
          valueFrom:
            fieldRef: {apiVersion: v1, fieldPath: metadata.namespace}
        envFrom:
        - configMapRef: {name: kuo}
        volumeMounts:
        - {name: credentials, mountPath: /etc/kuo, readOnly: true}
        - {name: backend-token, mountPath: /var/run/secrets/kuo-backend, readOnly: true}
        ports:
        - {name: metrics, containerPort: 8080}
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
          # docs/performance.md has the figures behind these.
          requests: {cpu: 100m, memory: 128Mi}
          # No CPU limit: a throttled leader could be late to renew its Lease.
          limits: {memory: 1Gi}
        terminationMessagePolicy: FallbackToLogsOnError
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities: {drop: [ALL]}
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
  namespace: kuo-system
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
  namespace: kuo-system
  labels: {app.kubernetes.io/name: kuo}
spec:
  selector: {app.kubernetes.io/name: kuo}
  ports:
  - {name: metrics, port: 8080, targetPort: metrics}
