// Package e2e tests the built binary against a real API server and the
// simulator. Each test gets a world of its own, and they run in parallel.
package e2e

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"
	"testing"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/test/localkube"
)

// shared is the cluster of every test that can do with a namespace.
var shared *localkube.Cluster

// binary builds kuo for the first test that runs it. kuo has the race detector if the tests have.
var binary = sync.OnceValues(func() (string, error) {
	path := filepath.Join(shared.Dir, "kuo")
	info, _ := debug.ReadBuildInfo()
	race := slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
	if out, err := exec.Command("go", "build", fmt.Sprint("-race=", race), "-o", path, "../..").CombinedOutput(); err != nil {
		return "", fmt.Errorf("building kuo: %w\n%s", err, out)
	}
	return path, nil
})

func TestMain(m *testing.M) {
	if err := runTests(context.Background(), m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runTests(ctx context.Context, m *testing.M) (err error) {
	if shared, err = localkube.Start(ctx); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, shared.Stop()) }()
	if err := errors.Join(shared.InstallCRD(ctx, crd.Definition()), shared.InstallCRD(ctx, crd.RolloutDefinition())); err != nil {
		return err
	}
	m.Run() // The test binary exits with its result.
	return nil
}
