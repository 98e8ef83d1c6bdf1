# The first process of a node. It makes the machine's files and settings read-only, and runs containerd and the kubelet.
set -eu
hostname "$NAME"

for folder in /run /var/lib /var/log; do
	mount -t tmpfs tmpfs "$folder"
done
mount --make-rshared /var/lib
mount -o remount,bind,ro /
export HOME=/run TMPDIR=/run

# The node sees its own links, and its own cgroup as the root.
mount -t sysfs -o ro sysfs /sys
mount -t cgroup2 cgroup2 /sys/fs/cgroup

# Only the settings under net belong to the node.
mount --bind /proc/sys /proc/sys
mount --bind /proc/sys/net /proc/sys/net
mount -o remount,bind,ro /proc/sys
# The kubelet insists on these values. It is shown plain files that have them.
for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
	kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
	file=$(mktemp)
	echo "${setting#*=}" >"$file"
	mount --bind "$file" "/proc/sys/${setting%=*}"
done

mkdir /run/cni
cat >/run/cni/pods.conflist <<END
{"cniVersion": "1.0.0", "name": "pods", "plugins": [
  {"type": "bridge", "bridge": "pods", "isDefaultGateway": true, "ipam": {"type": "host-local", "subnet": "$POD_RANGE"}}
]}
END

cat >/run/containerd.toml <<END
version = 2
disabled_plugins = ["io.containerd.internal.v1.opt", "io.containerd.snapshotter.v1.aufs"]
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "$PAUSE_IMAGE"
disable_cgroup = true
disable_apparmor = true
restrict_oom_score_adj = true
[plugins."io.containerd.grpc.v1.cri".cni]
bin_dir = "$CONTAINERD/usr/lib/cni"
conf_dir = "/run/cni"
END

cat >/run/kubelet.yaml <<END
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
# Only the sandbox can reach the kubelet.
authentication: {anonymous: {enabled: true}, webhook: {enabled: false}}
authorization: {mode: AlwaysAllow}
protectKernelDefaults: true
cgroupsPerQOS: false
enforceNodeAllocatable: []
makeIPTablesUtilChains: false
oomScoreAdj: 0
failSwapOn: false
resolvConf: ""
volumePluginDir: /var/lib/kubelet/volume-plugins
featureGates: {InPlacePodVerticalScaling: false} # With it, and no cgroups for pods, the kubelet panics.
END

PATH=$CONTAINERD/usr/bin:$CONTAINERD/usr/sbin:$PATH
containerd --config=/run/containerd.toml --log-level=warn &
# ctr waits for the socket to appear, but gives up if containerd is not listening on it yet.
for _ in $(seq 20); do
	ctr --connect-timeout=2m version >/dev/null && break
	sleep 1
done
ctr --namespace=k8s.io images import "$IMAGES"
"$KUBELET" --config=/run/kubelet.yaml --kubeconfig="$KUBECONFIG" --node-ip="$ADDRESS" --node-labels="$LABELS"
