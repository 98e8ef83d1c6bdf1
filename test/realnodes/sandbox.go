// Package realnodes runs real kubelets, with containerd, for the end-to-end tests. It needs
// Linux and root. All of the cluster, its API server too, runs in a sandbox whose network
// has no way out, and each node has namespaces of its own within that sandbox.
package realnodes

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/kuo/kuo/test/localkube"
)

// Gateway is the sandbox's address in the nodes' network. Pods can reach a server that listens there.
const Gateway = "10.1.0.1"

// The variables by which a process in the sandbox knows of it.
const (
	dirVariable    = "SANDBOX_DIR"
	cgroupVariable = "SANDBOX_CGROUP"
)

//go:embed sandbox.sh
var sandboxScript string

// janitorScript waits until its input is closed, which also happens if the caller is killed.
// The kernel removes only an empty cgroup, so success shows that no process is left.
const janitorScript = `read -r _
for _ in $(seq 300); do
	find "$0" -depth -type d -delete 2>/dev/null && break
	sleep 0.1
done
rm -rf "$1" && test ! -e "$0"`

// InSandbox reports whether RunInSandbox started this process.
func InSandbox() bool { return os.Getenv(dirVariable) != "" }

// RunInSandbox builds the images, runs a command in a new sandbox, and returns what the
// command printed. However the command ends, all that it started and wrote there is removed.
func RunInSandbox(ctx context.Context, command ...string) (output string, err error) {
	if os.Geteuid() != 0 {
		return "", errors.New("real kubelets need Linux and root")
	}
	if err := installTools(ctx); err != nil {
		return "", err
	}
	parent, err := ownCgroup(ctx)
	if err != nil {
		return "", err
	}
	cgroup, err := os.MkdirTemp(parent, "kuo-sandbox-")
	if err != nil {
		return "", fmt.Errorf("real kubelets need a writable cgroup2 hierarchy: %w", err)
	}
	dir := filepath.Join(os.TempDir(), filepath.Base(cgroup))
	if err := os.Mkdir(dir, 0o700); err != nil {
		return "", errors.Join(err, os.Remove(cgroup))
	}
	cleanUp, err := startJanitor(cgroup, dir)
	if err != nil {
		return "", errors.Join(err, os.Remove(cgroup), os.Remove(dir))
	}
	defer func() { err = errors.Join(err, cleanUp()) }()
	if err := buildImages(ctx, dir); err != nil {
		return "", err
	}

	// The end of unshare ends the first process of the PID namespace, and with it all the others.
	cmd := exec.Command("unshare", append([]string{
		"--net", "--mount", "--propagation=private", "--pid", "--fork", "--kill-child", "--mount-proc", "sh", "-c", sandboxScript, "sandbox",
	}, command...)...)
	cmd.Env = append(os.Environ(), dirVariable+"="+dir, cgroupVariable+"="+cgroup, "TMPDIR="+dir,
		"GATEWAY="+Gateway, "SERVICE_IP="+localkube.ServiceIP, "NO_PROXY=*", "PATH="+os.Getenv("PATH")+":/usr/sbin:/sbin")
	process, err := localkube.StartProcess(cmd, filepath.Join(dir, "sandbox.log"))
	if err != nil {
		return "", err
	}
	defer context.AfterFunc(ctx, process.Kill)()
	err = process.Wait()
	return process.Log(), err
}

func startJanitor(cgroup, dir string) (cleanUp func() error, err error) {
	janitor := exec.Command("sh", "-c", janitorScript, cgroup, dir)
	janitor.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // Ctrl-C must not reach the janitor.
	input, err := janitor.StdinPipe()
	if err != nil {
		return nil, err
	}
	return func() error {
		if err := errors.Join(input.Close(), janitor.Wait()); err != nil {
			return fmt.Errorf("removing %s and %s: %w", cgroup, dir, err)
		}
		return nil
	}, janitor.Start()
}

// installTools runs before the sandbox is entered, because nothing can be downloaded there.
func installTools(ctx context.Context) error {
	_, errs := localkube.FindContainerd(ctx)
	for _, version := range PatchVersions {
		_, err := localkube.FindKubelet(ctx, version)
		errs = errors.Join(errs, err)
	}
	return errs
}

func run(cmd *exec.Cmd) (string, error) {
	out, err := cmd.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s: %w: %s", strings.Join(cmd.Args, " "), err, out)
	}
	return strings.TrimSpace(string(out)), nil
}
