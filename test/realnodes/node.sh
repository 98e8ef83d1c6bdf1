# Joins a node to the sandbox's network, and runs its arguments in the node's own namespaces.
set -eu
mkdir "$SANDBOX_CGROUP/$NAME"
echo $$ >"$SANDBOX_CGROUP/$NAME/cgroup.procs"

ip netns add "$NAME"
ip link add "$NAME" type veth peer name eth0 netns "$NAME"
ip link set "$NAME" master nodes up
ip route add "$POD_RANGE" via "$ADDRESS"
ip -netns "$NAME" link set lo up
ip -netns "$NAME" address add "$ADDRESS/24" dev eth0
ip -netns "$NAME" link set eth0 up
ip -netns "$NAME" route add default via "$GATEWAY"

exec nsenter --net="/run/netns/$NAME" unshare --mount --propagation=private --uts --ipc --cgroup --pid --fork --kill-child --mount-proc "$@"
