package realnodes

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"

	"github.com/kuo/kuo/test/localkube"
)

// PatchVersions has the kubelet of each minor version.
var PatchVersions = map[string]string{"1.33": "1.33.4", "1.34": "1.34.3"}

var (
	//go:embed node.sh
	nodeScript string
	//go:embed boot.sh
	bootScript string
)

// nodesStarted numbers the nodes, for their addresses.
var nodesStarted atomic.Int32

// A Node is a kubelet and its containerd, which has KuoImage and StandInImage.
type Node struct {
	// Name also names a network link, so it has at most 15 characters.
	Name string
	// Version is a minor version, such as 1.33.
	Version string
	// Labels are written like a=b,c=d.
	Labels string
}

// Start boots the node, which then registers itself. Killing the process ends the node's pods too.
func (n Node) Start(ctx context.Context, cluster *localkube.Cluster) (*localkube.Process, error) {
	if !InSandbox() {
		return nil, errors.New("a node can only start in the sandbox")
	}
	kubelet, errKubelet := localkube.FindKubelet(ctx, PatchVersions[n.Version])
	containerd, errContainerd := localkube.FindContainerd(ctx)
	if err := errors.Join(errKubelet, errContainerd); err != nil {
		return nil, err
	}
	number := 1 + nodesStarted.Add(1) // The gateway has number 1.
	cmd := exec.Command("sh", "-c", nodeScript, "node", "sh", "-c", bootScript)
	cmd.Env = []string{
		"PATH=/usr/sbin:/usr/bin:/sbin:/bin", cgroupVariable + "=" + os.Getenv(cgroupVariable), "GATEWAY=" + Gateway,
		"NAME=" + n.Name, "LABELS=" + n.Labels, fmt.Sprint("ADDRESS=10.1.0.", number), fmt.Sprintf("POD_RANGE=10.2.%d.0/24", number),
		"KUBELET=" + kubelet, "CONTAINERD=" + containerd, "KUBECONFIG=" + cluster.Kubeconfig(),
		"IMAGES=" + filepath.Join(os.Getenv(dirVariable), imagesFile), "PAUSE_IMAGE=" + StandInImage,
	}
	return localkube.StartProcess(cmd, filepath.Join(cluster.Dir, n.Name+".log"))
}
