package realnodes

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// volatileSysctls are writable, and the kernel changes them by itself.
var volatileSysctls = []string{"/proc/sys/kernel/ns_last_pid", "/proc/sys/kernel/perf_event_max_sample_rate", "/proc/sys/vm/stat_refresh"}

// leftovers are where the sandbox, a kubelet, containerd and the CNI plugins write.
var leftovers = []string{
	filepath.Join(os.TempDir(), "kuo-sandbox-*"), "/run/netns/*", "/run/containerd", "/run/cni", "/etc/cni", "/opt/containerd",
	"/var/lib/kubelet", "/var/lib/containerd", "/var/lib/cni", "/var/log/pods", "/var/log/containers", "/usr/libexec/kubernetes",
}

// DescribeMachine lists all that a kubelet would change on the machine if the sandbox
// leaked: the sysctls, mounts, cgroups, network links and files.
func DescribeMachine(ctx context.Context) (lines []string, errs error) {
	for kind, list := range map[string]func(context.Context) ([]string, error){
		"sysctl": sysctls, "mount": mounts, "cgroup": cgroups, "link": links, "file": files,
	} {
		items, err := list(ctx)
		errs = errors.Join(errs, err)
		for _, item := range items {
			lines = append(lines, kind+" "+item)
		}
	}
	slices.Sort(lines)
	return lines, errs
}

// sysctls leaves out those that are only counters, and those that cannot be read.
func sysctls(context.Context) (settings []string, err error) {
	err = filepath.Walk("/proc/sys", func(path string, file fs.FileInfo, err error) error {
		if err != nil || file.IsDir() || file.Mode()&0o200 == 0 || slices.Contains(volatileSysctls, path) {
			return err
		}
		if value, err := os.ReadFile(path); err == nil {
			settings = append(settings, path+"="+strings.TrimSpace(string(value)))
		}
		return nil
	})
	return settings, err
}

func mounts(context.Context) ([]string, error) {
	table, err := os.ReadFile("/proc/self/mountinfo")
	return strings.Split(strings.TrimSpace(string(table)), "\n"), err
}

// cgroups lists those below this process's own, and the kubelet's at the top of each
// hierarchy. The others come and go with the machine's other programs.
func cgroups(ctx context.Context) ([]string, error) {
	own, err := ownCgroup(ctx)
	if err != nil {
		return nil, err
	}
	below, err := run(exec.CommandContext(ctx, "find", own, "-type", "d"))
	top, errTop := glob("/sys/fs/cgroup/kube*", "/sys/fs/cgroup/*/kube*", "/sys/fs/cgroup/k8s.io", "/sys/fs/cgroup/*/k8s.io")
	return append(strings.Split(below, "\n"), top...), errors.Join(err, errTop)
}

// ownCgroup returns the folder of this process's cgroup in the cgroup2 hierarchy.
func ownCgroup(ctx context.Context) (string, error) {
	mount, errMount := run(exec.CommandContext(ctx, "findmnt", "--types=cgroup2", "--first-only", "--noheadings", "--output=TARGET"))
	path, errPath := run(exec.CommandContext(ctx, "sed", "-n", "s/^0:://p", "/proc/self/cgroup"))
	if err := errors.Join(errMount, errPath); err != nil {
		return "", fmt.Errorf("real kubelets need Linux with cgroup2: %w", err)
	}
	return filepath.Join(mount, path), nil
}

func links(context.Context) (names []string, err error) {
	all, err := net.Interfaces()
	for _, link := range all {
		names = append(names, link.Name)
	}
	return names, err
}

func files(context.Context) ([]string, error) { return glob(leftovers...) }

func glob(patterns ...string) (paths []string, errs error) {
	for _, pattern := range patterns {
		matches, err := filepath.Glob(pattern)
		paths, errs = append(paths, matches...), errors.Join(errs, err)
	}
	return paths, errs
}
