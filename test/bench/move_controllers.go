package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	watchtools "k8s.io/client-go/tools/watch"

	"github.com/kuo/kuo/crd"
)

// In the scenario move, the benchmark does the work of the scheduler, the kubelets and TiDB Operator.

const (
	// nodeReportInterval is the kubelet's default nodeStatusReportFrequency.
	nodeReportInterval = 5 * time.Minute
	// storeReportInterval is how often the stores report their leader counts to PD.
	storeReportInterval = 10 * time.Second
)

// whileActive runs work while placeholders are scheduled, and the nodes and the TidbCluster get their status updates.
func (c *largeCluster) whileActive(ctx context.Context, work func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	var running sync.WaitGroup
	defer running.Wait()
	defer cancel(nil)
	running.Go(func() { cancel(c.schedulePlaceholders(ctx)) })
	running.Go(func() { cancel(every(ctx, nodeReportInterval/time.Duration(len(c.nodes)), c.reportNode)) })
	running.Go(func() { cancel(every(ctx, storeReportInterval, c.reportLeaders)) })
	err := work(ctx)
	return cmp.Or(context.Cause(ctx), err)
}

func every(ctx context.Context, interval time.Duration, do func(context.Context) error) error {
	return wait.PollUntilContextCancel(ctx, interval, false, func(ctx context.Context) (bool, error) { return false, do(ctx) })
}

func pause(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(duration):
		return nil
	}
}

// awaitPod returns the first pod that matches the selector and the condition.
func (c *largeCluster) awaitPod(ctx context.Context, namespace, selector string, condition func(*corev1.Pod) (bool, error)) (*corev1.Pod, error) {
	pods, err := c.core.Pods(namespace).Watch(ctx, metav1.ListOptions{LabelSelector: selector})
	if err != nil {
		return nil, err
	}
	event, err := watchtools.UntilWithoutRetry(ctx, pods, func(event watch.Event) (bool, error) {
		if event.Type == watch.Error {
			return false, apierrors.FromObject(event.Object)
		}
		if event.Type == watch.Deleted {
			return false, nil
		}
		return condition(event.Object.(*corev1.Pod))
	})
	if err != nil {
		return nil, err
	}
	return event.Object.(*corev1.Pod), nil
}

// schedulePlaceholders binds each placeholder to the new node of its store, and starts it.
func (c *largeCluster) schedulePlaceholders(ctx context.Context) error {
	pods := c.core.Pods(kuoNamespace)
	_, err := c.awaitPod(ctx, kuoNamespace, "", func(pod *corev1.Pod) (_ bool, err error) {
		if pod.Spec.NodeName == "" {
			node := newNodeOf(path.Base(pod.Annotations[crd.Group+"/for"]))
			err = pods.Bind(ctx, &corev1.Binding{ObjectMeta: metav1.ObjectMeta{Name: pod.Name}, Target: corev1.ObjectReference{Name: node}}, metav1.CreateOptions{})
		} else if pod.Status.Phase == corev1.PodPending {
			pod.Status = runningStatus(pod, time.Now())
			_, err = pods.UpdateStatus(ctx, pod, metav1.UpdateOptions{FieldManager: "kubelet"})
		}
		if apierrors.IsNotFound(err) || apierrors.IsConflict(err) {
			return false, nil // kuo has deleted the placeholder.
		}
		return false, err
	})
	return fmt.Errorf("scheduling placeholders: %w", err)
}

// reportNode sends the next node's periodic status, in which only the time has changed.
func (c *largeCluster) reportNode(ctx context.Context) error {
	c.reports++
	patch := fmt.Appendf(nil, `{"status": {"conditions": [{"type": "Ready", "lastHeartbeatTime": %q}]}}`, time.Now().Format(time.RFC3339))
	_, err := c.core.Nodes().Patch(ctx, c.nodes[c.reports%len(c.nodes)], types.StrategicMergePatchType, patch, metav1.PatchOptions{FieldManager: "kubelet"}, "status")
	return err
}

// reportLeaders changes the stores' leader counts. They stay below the 200 from which kuo waits for leaders to return.
func (c *largeCluster) reportLeaders(ctx context.Context) error {
	var stores []string
	for i := range c.stores {
		stores = append(stores, fmt.Sprintf(`"%s": {"leaderCount": %d}`, storeID(podName("tikv", i)), 100+rand.N(100)))
	}
	return c.patchTiKVStatus(ctx, `{"stores": {%s}}`, strings.Join(stores, ","))
}

func (c *largeCluster) patchTiKVStatus(ctx context.Context, format string, args ...any) error {
	patch := fmt.Appendf(nil, `{"status": {"tikv": `+format+`}}`, args...)
	_, err := c.resource("pingcap.com", "v1alpha1", "TidbCluster").Patch(ctx, database, types.MergePatchType, patch, metav1.PatchOptions{})
	return err
}

// awaitHandover returns the store that kuo has asked TiDB Operator to restart.
func (c *largeCluster) awaitHandover(ctx context.Context) (*corev1.Pod, error) {
	limited, cancel := context.WithTimeout(ctx, handoverTimeout)
	defer cancel()
	store, err := c.awaitPod(limited, namespace, "app.kubernetes.io/component=tikv", func(pod *corev1.Pod) (bool, error) {
		return pod.Annotations["tidb.pingcap.com/evict-leader"] != "", nil
	})
	if err != nil {
		status, statusErr := c.cluster.Kubectl(ctx, nil, "get", crd.Resource().Resource, "--namespace="+namespace, "--output=jsonpath={.items[*].status.message}")
		return nil, errors.Join(fmt.Errorf("waiting for a handover: %w; the operation says: %s", err, status), statusErr)
	}
	return store, nil
}

// restartStore brings a store back on its new node. It returns the time in the replacement's Ready condition, which has whole seconds.
func (c *largeCluster) restartStore(ctx context.Context, store *corev1.Pod) (readySince time.Time, _ error) {
	if err := c.patchTiKVStatus(ctx, `{"evictLeader": {%q: {"value": "delete-pod"}}}`, store.Name); err != nil {
		return readySince, err
	}
	if err := pause(ctx, handoverTime); err != nil {
		return readySince, err
	}
	if err := c.core.Pods(namespace).Delete(ctx, store.Name, *metav1.NewDeleteOptions(0)); err != nil {
		return readySince, err
	}
	replacement, err := c.createPod(ctx, databasePod("tikv", store.Name, newNodeOf(store.Name)))
	if err != nil {
		return readySince, err
	}
	if err := c.patchTiKVStatus(ctx, `{"stores": {%q: {"state": "Disconnected"}}}`, storeID(store.Name)); err != nil {
		return readySince, err
	}
	if err := pause(ctx, restartTime); err != nil {
		return readySince, err
	}
	readySince = time.Now().Truncate(time.Second)
	if _, err := c.startPod(ctx, replacement, readySince); err != nil {
		return readySince, err
	}
	return readySince, c.patchTiKVStatus(ctx, `{"evictLeader": null, "stores": {%q: {"state": "Up"}}}`, storeID(store.Name))
}
