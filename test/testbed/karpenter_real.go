package testbed

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuo/kuo/test/localkube"
)

const (
	karpenterModule = localkube.Module("karpenter")
	karpenterPath   = "sigs.k8s.io/karpenter"
	// labelImage holds the minor version that a node of Karpenter's boots.
	labelImage = "testbed/image"
	// heartbeatInterval is how often a kubelet renews its node's Lease.
	heartbeatInterval = 10 * time.Second
)

var karpenterKinds = []resource{
	{"karpenter.sh", "v1", "NodePool"}, {"karpenter.sh", "v1", "NodeClaim"}, {"karpenter.kwok.sh", "v1alpha1", "KWOKNodeClass"},
}

// A nodePool launches one type of machine, for the pods of one role.
type nodePool struct {
	Role     string
	CPU, GiB int64
	Zones    []string
}

// nodePools cover the same roles and zones as Groups. The spare pool is for AwaitConsolidation and AddSmallDatabase.
var nodePools = []nodePool{
	{"pd", sizes["pd"].cpu, sizes["pd"].memory, zones},
	{"tikv", sizes["tikv"].cpu, sizes["tikv"].memory, zones},
	{"tidb", sizes["tidb"].cpu, sizes["tidb"].memory, []string{zones[0], zones[2]}},
	{"spare", 1, 1, zones},
}

// Karpenter is a SelfManaged cluster in which the real Karpenter, with its kwok provider,
// launches and removes every node but AdminNode. It is damage if Karpenter disrupts a node
// that holds a TiDB pod, unless AllowDrains has been called.
type Karpenter struct {
	*SelfManaged
	process *localkube.Process

	// Bed.turn guards these.
	launched   int
	mayDrain   bool
	heartbeats map[string]time.Time
}

// StartKarpenter returns a cluster on OldVersion with a healthy database, and
// nothing of kuo's. It outlives ctx: call Stop.
func StartKarpenter(ctx context.Context) (*Karpenter, error) {
	// Karpenter learns of a cordon only from the taint that the node lifecycle controller adds.
	bed := &Bed{zones: zones, moreControllers: []string{"nodelifecycle"}}
	k := &Karpenter{
		SelfManaged: &SelfManaged{Bed: bed, version: OldVersion, added: map[string]int{}},
		heartbeats:  map[string]time.Time{},
	}
	if err := k.start(ctx, OldVersion, k.startTiDBOperator, k.startKarpenter); err != nil {
		return nil, err
	}
	_, err := k.AddNode(ctx, admin)
	if err == nil {
		err = k.deployDatabase(ctx)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%w\nKarpenter's log:\n%s", err, k.KarpenterLog()), k.Stop())
	}
	return k, nil
}

// startKarpenter runs Karpenter in a network of its own, because it listens on every interface.
func (k *Karpenter) startKarpenter(ctx context.Context) error {
	program, errBuild := karpenterModule.Build(ctx, karpenterPath+"/kwok")
	source, errSource := karpenterModule.Source(ctx, karpenterPath)
	instanceTypes, errRender := render("instanceTypes", nodePools)
	if err := errors.Join(errBuild, errSource, errRender); err != nil {
		return err
	}
	instanceTypesFile := filepath.Join(k.Dir, "instance-types.json")
	if err := os.WriteFile(instanceTypesFile, instanceTypes[0], 0o600); err != nil {
		return err
	}
	if _, err := k.Kubectl(ctx, nil, "create", "--validate=false",
		"--filename", filepath.Join(source, "kwok/charts/crds"), "--filename", filepath.Join(source, "kwok/apis/crds")); err != nil {
		return err
	}
	if err := k.awaitCRDs(ctx, karpenterKinds...); err != nil {
		return err
	}
	if err := k.applyNodePools(ctx, OldVersion, false); err != nil {
		return err
	}
	process, stop, err := k.Enclose(ctx, "karpenter", localkube.Enclosure{Program: []string{
		program, "--instance-types-file-path=" + instanceTypesFile, "--disable-leader-election", "--disable-cluster-state-observability",
		// A new node is exempt from consolidation for twice this time.
		"--batch-max-duration=5s",
	}})
	if err != nil {
		return err
	}
	k.process, k.stops = process, append(k.stops, stop)
	k.standIns = append(k.standIns, k.runNodes)
	return nil
}

func (k *Karpenter) applyNodePools(ctx context.Context, image string, cheaper bool) error {
	return k.apply(ctx, "nodePools", struct {
		Namespace, Image string
		Pools            []nodePool
		Cheaper          bool
	}{Namespace, image, nodePools, cheaper})
}

// runNodes does the kubelet's part for each node, and audits the nodes that Karpenter is removing.
func (k *Karpenter) runNodes(ctx context.Context) error {
	if err := k.process.Alive(); err != nil {
		k.harm("Karpenter: %v", err)
	}
	nodes, errs := k.Core.Nodes().List(ctx, metav1.ListOptions{})
	if errs != nil {
		return errs
	}
	for i := range nodes.Items {
		node := &nodes.Items[i]
		if node.Status.NodeInfo.KubeletVersion == "" {
			errs = errors.Join(errs, k.boot(ctx, node))
		}
		if disrupted(node) && !k.mayDrain {
			errs = errors.Join(errs, k.expectVacant(ctx, node.Name))
		}
		errs = errors.Join(errs, k.heartbeat(ctx, node.Name))
	}
	return errs
}

// boot makes a node Ready on the version of its image. The kwok provider creates Nodes with neither.
func (k *Karpenter) boot(ctx context.Context, node *corev1.Node) error {
	if err := k.apply(ctx, "csiNode", node.Name); err != nil {
		return err
	}
	patch := fmt.Appendf(nil, `{"status": {"nodeInfo": {"kubeletVersion": %q}, "conditions": [{"type": "Ready", "status": "True", "lastTransitionTime": %q}]}}`,
		kubelets[node.Labels[labelImage]], time.Now().Format(time.RFC3339))
	_, err := k.Core.Nodes().PatchStatus(ctx, node.Name, patch)
	if err == nil {
		k.launched++
	}
	return err
}

// heartbeat keeps the node lifecycle controller from marking the node unreachable.
func (k *Karpenter) heartbeat(ctx context.Context, node string) error {
	if time.Since(k.heartbeats[node]) < heartbeatInterval {
		return nil
	}
	k.heartbeats[node] = time.Now()
	return k.apply(ctx, "nodeLease", struct {
		Node string
		Now  metav1.MicroTime
	}{node, metav1.NowMicro()})
}

func disrupted(node *corev1.Node) bool {
	return node.DeletionTimestamp != nil ||
		slices.ContainsFunc(node.Spec.Taints, func(taint corev1.Taint) bool { return taint.Key == "karpenter.sh/disrupted" })
}

// Launched counts all the nodes that Karpenter has launched, including those that it has removed since.
func (k *Karpenter) Launched() int {
	k.turn.Lock()
	defer k.turn.Unlock()
	return k.launched
}

// UpgradeImage makes new nodes boot NewVersion. It returns when Karpenter has found that the
// existing nodes have drifted; from then on Karpenter replaces any that is not protected.
func (k *Karpenter) UpgradeImage(ctx context.Context) error {
	if err := k.applyNodePools(ctx, NewVersion, false); err != nil {
		return err
	}
	return k.Await(ctx, func() error {
		_, err := k.Kubectl(ctx, nil, "wait", "nodeclaims", "--selector="+labelImage+"="+OldVersion, "--for=condition=Drifted", "--timeout=0")
		return err
	})
}

// AllowDrains lets Karpenter disrupt the nodes under the database. What becomes of the pods is still audited.
func (k *Karpenter) AllowDrains() {
	k.turn.Lock()
	defer k.turn.Unlock()
	k.mayDrain = true
}

// OfferCheaperMachines lets the pools of PD and TiKV launch a type that costs half as much. No node
// drifts, but Karpenter's consolidation replaces each node of those pools that is not protected.
func (k *Karpenter) OfferCheaperMachines(ctx context.Context) error {
	return k.applyNodePools(ctx, OldVersion, true)
}

// SmallDatabasePods counts the 3 PD, 3 TiKV and discovery that AddSmallDatabase adds. Only the PD run on Karpenter's nodes.
const SmallDatabasePods = 7

// AddSmallDatabase adds the TidbCluster "small", whose three PD are on three nodes though nothing requires that.
// Other pods fill those nodes until RemoveBallast; then Karpenter wants to pack the three PD onto one node.
func (k *Karpenter) AddSmallDatabase(ctx context.Context) error {
	k.turn.Lock()
	k.zones = nil
	k.turn.Unlock()
	if err := k.apply(ctx, "ballast", nil); err != nil {
		return err
	}
	if _, err := k.Kubectl(ctx, nil, "rollout", "status", "deployment/ballast", "--namespace=default", "--timeout=3m"); err != nil {
		return err
	}
	if err := k.apply(ctx, "smallDatabase", struct{ Namespace string }{Namespace}); err != nil {
		return err
	}
	return k.Await(ctx, func() error { return k.Serving(ctx, Pods+SmallDatabasePods) })
}

// nominationTime is a little longer than Karpenter spares a node that it has just launched for a pod.
const nominationTime = 25 * time.Second

// RemoveBallast leaves the small database's nodes nearly empty, once Karpenter no longer spares them.
// If Karpenter finds nothing to consolidate after a change, it does not look again for five minutes.
func (k *Karpenter) RemoveBallast(ctx context.Context) error {
	err := k.Await(ctx, func() error {
		nodes, err := k.Core.Nodes().List(ctx, metav1.ListOptions{LabelSelector: "dedicated=spare"})
		if err != nil {
			return err
		}
		for _, node := range nodes.Items {
			if time.Since(node.CreationTimestamp.Time) < nominationTime {
				return fmt.Errorf("the node %s is still too new to be consolidated", node.Name)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	_, err = k.Kubectl(ctx, nil, "delete", "deployment/ballast", "--namespace=default")
	return err
}

// AwaitConsolidation has Karpenter launch a spare node, empties the node, and waits until Karpenter
// has removed it. By then Karpenter has had its chance to remove every node that was empty before.
func (k *Karpenter) AwaitConsolidation(ctx context.Context) error {
	if err := k.apply(ctx, "sparePod", nil); err != nil {
		return err
	}
	for _, args := range [][]string{
		{"wait", "pod/spare", "--for=condition=Ready"},
		{"delete", "pod/spare"},
		{"wait", "nodes", "--selector=dedicated=spare", "--for=delete"},
	} {
		if _, err := k.Kubectl(ctx, nil, append(args, "--namespace=default", "--timeout=3m")...); err != nil {
			return err
		}
	}
	return nil
}

// KarpenterLog returns all that Karpenter has logged.
func (k *Karpenter) KarpenterLog() string { return k.process.Log() }
