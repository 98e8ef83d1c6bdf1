package main

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/internal/builtin/provider"
	"github.com/kuo/kuo/internal/builtin/provider/eks"
	"github.com/kuo/kuo/test/fakeeks"
	"github.com/kuo/kuo/test/localkube"
	"github.com/kuo/kuo/test/testbed"
)

// eks measures the provider eks on the fake EKS: in a large region, and in a large drain.
func (b *bench) eks(ctx context.Context) error {
	if err := b.misspeltID(ctx); err != nil {
		return err
	}
	return b.largeDrain(ctx)
}

// regionRate is ten times the default --eks-rate, so that a few seconds hold enough reads.
const regionRate = 100

// misspeltID calls the provider in this process, with readers that use up the whole rate. So every request of a scan is one that they lose.
func (b *bench) misspeltID(ctx context.Context) error {
	aws := fakeeks.Start()
	defer aws.Stop()
	clusters := b.scaled(300)
	for i := range clusters {
		id := fmt.Sprint("dp-", i)
		aws.AddCluster(fakeeks.Cluster{Name: id, Version: testbed.OldVersion, Tags: map[string]string{provider.LabelDataPlane: id}})
	}
	region, err := eks.New(aws.Config(), nil, eks.Options{Rate: regionRate})
	if err != nil {
		return err
	}
	read := func(d time.Duration) ([]time.Duration, error) { return timeReads(ctx, region, min(8, clusters), d) }
	if _, err := region.List(ctx); err != nil {
		return err
	}
	// This uses up the limiter's burst. With the next reads, it outlasts the pause between two scans.
	if _, err := read(5 * time.Second); err != nil {
		return err
	}
	alone, err := read(10 * time.Second)
	if err != nil {
		return err
	}

	asking, stopAsking := context.WithCancel(ctx)
	defer stopAsking()
	answered := make(chan error, 1)
	go func() {
		answered <- wait.PollUntilContextCancel(asking, 100*time.Millisecond, true, func(ctx context.Context) (bool, error) {
			if _, err := region.Get(ctx, "pd-0"); !errors.As(err, new(provider.NotFoundError)) {
				return false, fmt.Errorf("the misspelt ID was not reported as unknown: %w", err)
			}
			return false, nil
		})
	}()
	before := len(aws.Calls())
	beside, err := read(10 * time.Second)
	scanRequests := len(aws.Calls()) - before - len(beside)
	stopAsking()
	if errAsking := <-answered; err != nil || !errors.Is(errAsking, context.Canceled) {
		return errors.Join(err, errAsking)
	} else if scanRequests == 0 {
		return errors.New("no scan ran beside the reads")
	}
	ratio := mean(beside).Seconds() / mean(alone).Seconds()
	b.figure(fmt.Sprintf("a read beside a misspelt ID, %d clusters, mean", clusters), "at most 1.2x", ratio <= 1.2,
		"%.2fx: %.0f ms against %.0f ms (%d of %d requests were the scan's)", ratio, ms(mean(beside)), ms(mean(alone)), scanRequests, scanRequests+len(beside))
	return nil
}

// timeReads has each reader get a data plane of its own, again and again.
func timeReads(ctx context.Context, region provider.Provider, readers int, d time.Duration) (times []time.Duration, err error) {
	var mu sync.Mutex
	end := time.Now().Add(d)
	err = inParallel(readers, readers, func(i int) error {
		for began := time.Now(); began.Before(end); began = time.Now() {
			if _, err := region.Get(ctx, fmt.Sprint("dp-", i)); err != nil {
				return err
			}
			mu.Lock()
			times = append(times, time.Since(began))
			mu.Unlock()
		}
		return nil
	})
	return times, err
}

// crowd is a Deployment with no disruption budget, on the managed groups of PD and TiKV.
const crowd = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: crowd, namespace: default}
spec:
  replicas: %d
  selector: {matchLabels: {app: crowd}}
  template:
    metadata: {labels: {app: crowd}}
    spec:
      affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: dedicated, operator: In, values: [pd, tikv]}]}]}}}
      tolerations: [{key: dedicated, operator: Exists}]
      containers: [{name: crowd, image: never-pulled, resources: {requests: {cpu: 1m, memory: 1Mi}}}]`

// largeDrain upgrades the test bed's EKS cluster up to its cleanup, and counts the passes of the drain in kuo's log.
func (b *bench) largeDrain(ctx context.Context) (err error) {
	bed, err := testbed.StartEKS(ctx, testbed.OldVersion)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, bed.Stop()) }()
	pods := min(b.scaled(200), 200) // The nodes have room for no more.
	if _, err := bed.Kubectl(ctx, fmt.Appendf(nil, crowd, pods), "apply", "--filename=-"); err != nil {
		return err
	}
	var originals []string
	if err := bed.Await(ctx, func() (err error) {
		if originals, err = runningCrowd(ctx, bed); err == nil && len(originals) < pods {
			return fmt.Errorf("%d of %d pods are running", len(originals), pods)
		}
		return err
	}); err != nil {
		return err
	}
	o, name, err := b.startEKSUpgrade(ctx, bed)
	if err != nil {
		return err
	}
	defer o.Kill()
	await := func(done func() bool) error {
		return wait.PollUntilContextTimeout(ctx, 250*time.Millisecond, 5*time.Minute, true, func(context.Context) (bool, error) { return done(), o.Alive() })
	}
	says := func(words string) func() bool {
		return func() bool { // EKS restarts the API server, so an error only means that it is too early.
			op, err := bed.Dynamic.Resource(crd.Resource()).Namespace(namespace).Get(ctx, name, metav1.GetOptions{})
			return err == nil && strings.Contains(fmt.Sprint(op.Object["status"]), words)
		}
	}
	if err := await(says("add a node")); err != nil {
		return fmt.Errorf("waiting for the managed groups' copies: %w", err)
	}
	if _, err := bed.AddSelfManagedGroup(ctx); err != nil {
		return err
	}
	if err := await(says("waits for approval")); err != nil {
		return fmt.Errorf("waiting for the database to move: %w", err)
	}

	passes := func() int { return strings.Count(o.Log(), `"Made a pass"`) }
	before, began := passes(), time.Now()
	if out, err := b.kuoOn(bed, "approve", name).CombinedOutput(); err != nil {
		return fmt.Errorf("kuo approve: %w: %s", err, out)
	}
	if err := await(func() bool {
		running, err := runningCrowd(ctx, bed)
		return err == nil && !slices.ContainsFunc(running, func(pod string) bool { return slices.Contains(originals, pod) })
	}); err != nil {
		return fmt.Errorf("waiting for the drain: %w", err)
	}
	took := passes() - before
	if took == 0 {
		return errors.New("kuo has logged no pass")
	}
	b.figure(fmt.Sprintf("a drain of %d other pods, passes of the loop", pods), "at most 40", took <= 40, "%d, in %.0f s", took, time.Since(began).Seconds())
	return bed.Damage()
}

// runningCrowd names the crowd's pods that have started, including those that are terminating.
func runningCrowd(ctx context.Context, bed *testbed.EKS) (names []string, _ error) {
	list, err := bed.Core.Pods(namespace).List(ctx, metav1.ListOptions{LabelSelector: "app=crowd", FieldSelector: "status.phase=Running"})
	if err != nil {
		return nil, err
	}
	for i := range list.Items {
		names = append(names, list.Items[i].Name)
	}
	return names, nil
}

// kuoOn prepares a command that has only the fake's endpoint, its made-up credentials and the test bed's kubeconfig.
func (b *bench) kuoOn(bed *testbed.EKS, args ...string) *exec.Cmd {
	cmd := exec.Command(b.kuo, args...)
	cmd.Env = append(bed.AWS.Env(), "KUBECONFIG="+bed.Kubeconfig())
	return cmd
}

// startEKSUpgrade plans an upgrade, and returns the operator and the operation's name.
func (b *bench) startEKSUpgrade(ctx context.Context, bed *testbed.EKS) (_ *localkube.Process, name string, _ error) {
	source := []string{"--provider=eks", "--eks-cluster=" + testbed.EKSCluster, "--eks-rate=1000"}
	address, err := localkube.FreeAddress()
	_, errInstall := bed.InstallStandalone(ctx, "manifests")
	if err := errors.Join(err, errInstall); err != nil {
		return nil, "", err
	}
	var complaints strings.Builder
	plan := b.kuoOn(bed, append([]string{"plan", "--to=" + testbed.NewVersion}, source...)...)
	plan.Stderr = &complaints
	planned, err := plan.Output()
	if err != nil {
		return nil, "", fmt.Errorf("kuo plan: %w: %s", err, &complaints)
	}
	if name, err = bed.Kubectl(ctx, planned, "apply", "--filename=-", "--output=jsonpath={.metadata.name}"); err != nil {
		return nil, "", err
	}
	process, err := localkube.StartProcess(b.kuoOn(bed, slices.Concat([]string{
		"run", "-v=2", "--metrics-address=" + address, "--poll-interval=500ms", "--interval=1s", "--settle=0", "--pd-leader-wait=0", "--schedule-timeout=10s",
	}, source, b.flags)...), filepath.Join(bed.Dir, "kuo.log"))
	return process, name, err
}
