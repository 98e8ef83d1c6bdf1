package localkube

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// FindKubelet returns the path of a kubelet, such as 1.33.4, in the repository's
// .tools folder. It installs the kubelet there if need be.
func FindKubelet(ctx context.Context, version string) (string, error) {
	prefix, err := installOnce(ctx, "kubelet-"+version, "bin/kubelet", func(_, prefix string) error {
		return fromCondaForge(ctx, "the kubelet", prefix, "kubernetes-node="+version)
	})
	if err != nil {
		return "", fmt.Errorf("cannot install kubelet %s, which needs micromamba or conda: %w", version, err)
	}
	return filepath.Join(prefix, "bin", "kubelet"), nil
}

// FindContainerd returns the folder in .tools where Debian's containerd, runc and
// CNI plugins are unpacked. It unpacks them if need be.
func FindContainerd(ctx context.Context) (string, error) {
	prefix, err := installOnce(ctx, "containerd", "usr/bin/containerd", func(root, prefix string) error {
		fmt.Fprintf(os.Stderr, "Unpacking containerd into %s\n", prefix)
		_, err := output(ctx, filepath.Join(root, "hack", "install-containerd.sh"), prefix)
		return err
	})
	if err != nil {
		return "", fmt.Errorf("cannot unpack containerd, which needs Debian's apt-get and dpkg: %w", err)
	}
	return prefix, nil
}

// installOnce returns a folder of .tools, and calls install unless the program is in that folder.
func installOnce(ctx context.Context, folder, program string, install func(root, prefix string) error) (string, error) {
	root, err := repository(ctx)
	if err != nil {
		return "", err
	}
	lock, err := lockDir(filepath.Join(root, ".tools"))
	if err != nil {
		return "", err
	}
	defer lock.Close()
	prefix := filepath.Join(root, ".tools", folder)
	if _, err := exec.LookPath(filepath.Join(prefix, program)); err == nil {
		return prefix, nil
	}
	return prefix, install(root, prefix)
}
