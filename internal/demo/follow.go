package main

import (
	"context"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/dynamic"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/internal/localkube"
)

// follow prints each step as it goes, and returns nil once the operation is Completed.
func follow(ctx context.Context, cluster *localkube.Cluster, name string, simulator, operator *localkube.Process) error {
	client, err := dynamic.NewForConfig(cluster.Config())
	if err != nil {
		return err
	}
	giveUp := time.After(5 * time.Minute)
	var shown timeline
	for {
		object, err := client.Resource(crd.Resource()).Namespace(metav1.NamespaceDefault).Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		var op crd.Operation
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &op); err != nil {
			return err
		}
		shown.update(&op)
		switch op.Status.Phase {
		case crd.Completed:
			fmt.Printf("\n%s\n", op.Status.Message)
			return nil
		case crd.Failed:
			return fmt.Errorf("the operation failed: %s", op.Status.Message)
		}
		select {
		case <-simulator.Done():
			return fmt.Errorf("the simulator ended early:\n%s", simulator.Log())
		case <-operator.Done():
			return fmt.Errorf("the operator ended early:\n%s", operator.Log())
		case <-giveUp:
			return fmt.Errorf("the operation is stuck: %s", op.Status.Message)
		case <-time.After(100 * time.Millisecond):
		}
	}
}

// timeline remembers what has been printed.
type timeline struct {
	done    int
	waiting string
}

func (t *timeline) update(op *crd.Operation) {
	line := func(step *crd.StepStatus, state string) string {
		return fmt.Sprintf("%2d/%d  %-18s %-5s %-7s  %s", t.done+1, len(op.Spec.Steps), step.Target, step.Version, state, step.Message)
	}
	for ; t.done < len(op.Status.CompletedSteps); t.done++ {
		fmt.Println(line(&op.Status.CompletedSteps[t.done], "done"))
	}
	if step := op.Status.CurrentStep; step != nil && step.Message != "" {
		if waiting := line(step, "..."); waiting != t.waiting {
			t.waiting = waiting
			fmt.Println(waiting)
		}
	}
}
