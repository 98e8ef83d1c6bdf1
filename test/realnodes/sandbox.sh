# The first process of the sandbox. It sets up the network, and runs its arguments.
set -eu
echo $$ >"$SANDBOX_CGROUP/cgroup.procs"
mount -t tmpfs tmpfs /run # ip keeps the nodes' network namespaces here.

# There is no default route, and no link to the machine's network.
ip link set lo up
ip link add nodes address 02:00:00:00:00:01 type bridge
ip address add "$GATEWAY/24" dev nodes
ip address add "$SERVICE_IP/32" dev nodes
ip link set nodes up

# The shell stays, to reap orphans.
"$@" || exit
