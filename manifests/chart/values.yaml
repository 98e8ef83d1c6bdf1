# docs/install.md explains these, and values.schema.json checks them.

# There is no public image: give the one that "make image" pushed.
image: ""
imagePullSecrets: [] # such as [{name: registry}]

# nodes: any cluster. eks: Amazon EKS. capi: Cluster API. none: your own backends, named in operator.flags.
provider: nodes

nodes:
  # Allow GET through the API server's proxy to any pod, so that kuo can ask PD whether a store may go.
  # Without it, each database's namespace needs manifests/pd-access.yaml.
  askPD: true
  # Allow reading the Secrets in kuo's namespace, for the kubeconfigs of other clusters.
  otherClusters: false

eks:
  region: ""
  # The name of the cluster that kuo is installed in, to upgrade that alone. Without it, every tagged one in the region.
  cluster: ""
  # The IAM role of kuo's service account. EKS Pod Identity needs none here.
  roleARN: ""
  # Give the provider's rights here to the Kubernetes group of an access entry, and not to kuo's account.
  group: ""

capi:
  # The namespaces whose Clusters kuo may upgrade.
  namespaces: []

hooks:
  # The namespaces in which kuo may create the Jobs of before-job and after-job.
  namespaces: []

guard:
  # Make other people's drains safe in the namespaces that have the label kvm.ng.tidbcloud.com/guard.
  # It applies with the provider nodes, or eks with eks.cluster, and not with backend.separate.
  enabled: true

# Run only this namespace's operations, with no rights over any others. It must exist.
operationsNamespace: ""

# Label the release's namespace for Pod Security "restricted". Turn it off in one that others share.
manageNamespace: true

# With the providers nodes and eks, limit what kuo may write. It needs Kubernetes 1.30 or later.
admissionPolicy: true

operator:
  replicas: 2
  # Flags of "kuo run", such as {max-running: 3, pool-label: team.example/pool}.
  flags: {}
  # docs/performance.md has the figures behind these.
  resources:
    requests: {cpu: 100m, memory: 128Mi}
    # No CPU limit: a throttled leader could be late to renew its Lease.
    limits: {memory: 1Gi}

backend:
  # Run the provider in a Deployment and an account of its own.
  separate: false
  # Serve the certificate in the Secret kuo-backend-tls; ca.crt in the Secret kuo must sign it.
  tls: false
  # Flags of "kuo backend".
  flags: {}
  resources:
    requests: {cpu: 50m, memory: 128Mi}
    limits: {memory: 1Gi}

# Where kuo's own pods run.
nodeSelector: {kubernetes.io/os: linux}
tolerations: []
priorityClassName: ""

# A ServiceMonitor and a PrometheusRule, with the labels that your Prometheus selects.
alerts:
  enabled: false
  labels: {}

# A ConfigMap for Grafana's dashboard sidecar.
dashboard:
  enabled: false
  labels: {grafana_dashboard: "1"}
