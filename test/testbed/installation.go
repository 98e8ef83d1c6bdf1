package testbed

import (
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Deploy applies a manifest of TiDB Operator's resources, and waits until they have that many
// pods and all of them serve. The moves of those pods are recorded by namespace.
func (b *Bed) Deploy(ctx context.Context, manifest []byte, pods int, namespaces ...string) error {
	for _, namespace := range namespaces {
		b.watch(namespace)
		defer b.healthy(namespace)
	}
	if _, err := b.Kubectl(ctx, manifest, "apply", "--server-side", "--filename=-"); err != nil {
		return err
	}
	return b.Await(ctx, func() error { return b.Serving(ctx, pods) })
}

// Serving returns nil if TiDB Operator has that many pods, all Ready, and every server that has not left its database serves.
func (b *Bed) Serving(ctx context.Context, pods int) error {
	list, err := b.Core.Pods("").List(ctx, metav1.ListOptions{LabelSelector: selectorTiDB})
	if err != nil {
		return err
	}
	if up := slices.DeleteFunc(slices.Clone(list.Items), func(pod corev1.Pod) bool { return !ready(&pod) }); len(up) != pods || len(list.Items) != pods {
		return fmt.Errorf("there are %d pods and %d are ready, not %d", len(list.Items), len(up), pods)
	}
	b.databases.mu.Lock()
	defer b.databases.mu.Unlock()
	for _, db := range b.databases.byRoot {
		for _, s := range db.where(func(s *server) bool { return !s.Serving && !s.removed }) {
			err = errors.Join(err, fmt.Errorf("%s does not serve", s.Pod))
		}
	}
	return err
}

// StoresAtRest returns nil if there are that many TiKV stores, and each serves, has caught up, and has all its leaders.
func (b *Bed) StoresAtRest(stores int) error {
	b.databases.mu.Lock()
	defer b.databases.mu.Unlock()
	atRest := 0
	for _, db := range b.databases.byRoot {
		atRest += len(db.where(func(s *server) bool {
			return s.Component == "tikv" && s.Serving && s.behind == 0 && s.Leaders == fullLeaders
		}))
	}
	if atRest != stores {
		return fmt.Errorf("%d stores are at rest, not %d", atRest, stores)
	}
	return nil
}
