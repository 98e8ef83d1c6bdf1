package builtin

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/rest"

	"github.com/kuo/kuo/dpmgr"
	"github.com/kuo/kuo/internal/builtin/provider"
)

// A platform says who looks after the worker nodes.
type platform string

const (
	// selfManaged nodes are a person's, and are replaced by pools of other names.
	selfManaged platform = "self-managed"
	// karpenter's nodes are self-managed too, but their pools have nodes of any version.
	karpenter platform = "karpenter"
	// managed pools are copied and deleted by the provider, which also upgrades the control plane.
	managed platform = "managed"
)

var allPlatforms = []platform{selfManaged, karpenter, managed}

// Each platform has its own label for a node's pool.
const (
	labelNodeGroup   = "alpha.eksctl.io/nodegroup-name"
	labelKarpenter   = "karpenter.sh/nodepool"
	labelManagedPool = "eks.amazonaws.com/nodegroup"
)

// A nodeShape is one of the workers that the cluster needs on each version.
type nodeShape struct {
	// family is the name of its pools, less their version.
	name, family string
	node         *corev1.Node
}

// A cloud is the provider and its one data plane. It also plays the person who adds and removes nodes.
type cloud struct {
	sim          *sim
	platform     platform
	controlPlane string
	shapes       []nodeShape
	// image is the number of the newest image. generation tells, by family, the pool that gets new nodes from the pools before it.
	image      int
	generation map[string]int
	// sameTemplate keeps the provider from promising that a pool's copy has other labels.
	sameTemplate bool
	// badImage is the version, or the image, on whose nodes database pods crash; or "".
	badImage string
	// deleting has the managed pools whose deletion has begun.
	deleting sets.Set[string]
	// personIsAway keeps the checklist from being followed.
	personIsAway bool
	// oneAtATime has the person add a single node, of any shape that is missing, and then look at the checklist again.
	oneAtATime bool
	made       int
	// outage is what the provider's API answers, or nil.
	outage error
}

func (c *cloud) nodeLike(shape nodeShape, version string) *corev1.Node {
	c.made++
	node := &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprintf("%s-%s-%d", shape.name, version, c.made), Labels: maps.Clone(shape.node.Labels)},
		Spec:       corev1.NodeSpec{Taints: shape.node.Spec.Taints}, Status: shape.node.Status,
	}
	node.Labels[corev1.LabelHostname], node.Status.NodeInfo.KubeletVersion = node.Name, "v"+version+".1"
	node.Labels[labelImage] = imageName(c.image)
	switch {
	case c.platform == karpenter:
		node.Labels[labelKarpenter] = shape.family
	case c.isManaged(shape):
		node.Labels[labelManagedPool] = poolName(shape.family, version, c.generation[shape.family])
	default:
		node.Labels[labelNodeGroup] = poolName(shape.family, version, c.generation[shape.family])
	}
	return node
}

// isManaged is false of the self-managed nodes that a managed cluster can have too.
func (c *cloud) isManaged(shape nodeShape) bool {
	return c.platform == managed && (shape.node.Labels[labelNodeGroup] == "" || shape.node.Labels[labelManagedPool] != "")
}

// supplyNodes adds each of the workers that the version lacks.
func (c *cloud) supplyNodes(version string) {
	for _, shape := range c.shapes {
		c.supply(shape, version)
	}
}

func (c *cloud) has(shape nodeShape, version string) bool {
	op := c.sim.operator.running()
	return slices.ContainsFunc(c.sim.nodes, func(node *corev1.Node) bool {
		isReplaced := op != nil && !op.current().back && slices.ContainsFunc(c.sim.replacements, func(r *replacement) bool { return r.chooses(node) })
		return strings.HasPrefix(node.Name, shape.name+"-"+version) && !isReplaced
	})
}

func (c *cloud) supplyOneNode(version string) {
	if missing := slices.DeleteFunc(slices.Clone(c.shapes), func(shape nodeShape) bool { return c.has(shape, version) }); len(missing) > 0 {
		c.supply(missing[c.sim.random.IntN(len(missing))], version)
	}
}

func (c *cloud) supply(shape nodeShape, version string) {
	if !c.has(shape, version) {
		c.add(shape, version)
	}
}

func (c *cloud) add(shape nodeShape, version string) *corev1.Node {
	node := put(c.sim, &c.sim.nodes, c.nodeLike(shape, version))
	c.sim.note("%s is added", node.Name)
	return node
}

// run ends the deletions of managed pools, and has the person do what the operator shows on its checklist.
func (c *cloud) run() {
	s := c.sim
	for _, node := range s.nodes {
		if c.deleting.Has(node.Labels[labelManagedPool]) {
			s.removeNode(node, "goes with its pool")
		}
	}
	c.deleting = nil
	op := s.operator.running()
	if op == nil || c.personIsAway {
		return
	}
	for _, item := range op.checklist {
		switch {
		case strings.HasPrefix(item, "upgrade the control plane"):
			c.controlPlane = op.current().version
		case strings.Contains(item, "allow-downtime"):
			op.allowDowntime = true
		case strings.HasPrefix(item, "add ") && !s.autoscaler.enabled && c.oneAtATime:
			c.supplyOneNode(op.current().version)
			return
		case strings.HasPrefix(item, "add ") && !s.autoscaler.enabled:
			c.supplyNodes(op.current().version)
		case strings.HasPrefix(item, "set unhealthyPodEvictionPolicy"):
			s.allowUnhealthyEvictions()
		case strings.Contains(item, "delete the Node"):
			for _, node := range s.nodes.where(isDead) {
				s.removeNode(node, "is dead, and a person deletes it")
			}
		case strings.HasPrefix(item, "drain and remove"):
			for _, node := range s.nodes.where(func(node *corev1.Node) bool { return marksOn(node).safeToDelete }) {
				s.removeNode(node, "is removed by a person")
			}
		}
	}
}

func (*cloud) CheckAccess(context.Context) error { return nil }

func (c *cloud) List(context.Context) ([]provider.DataPlane, error) {
	return []provider.DataPlane{c}, nil
}

func (c *cloud) Get(context.Context, string) (provider.DataPlane, error) { return c, c.outage }

func (*cloud) ID() string { return planeID }

func (c *cloud) Config(context.Context) (*rest.Config, string, error) {
	return &rest.Config{}, "", c.outage
}

func (c *cloud) Read(_ context.Context, _ provider.Workload, target *provider.Target) (*provider.State, error) {
	state := &provider.State{
		Info:           &dpmgr.K8sInformation{ControlPlane: dpmgr.ControlPlane{Version: "v" + c.controlPlane + ".1"}},
		SelfManaged:    func(node *corev1.Node) bool { return node.Labels[labelManagedPool] == "" },
		OutsideWorkers: "on an admin pool",
	}
	if c.platform != managed {
		state.Info.Capabilities = []string{dpmgr.CapabilityManual}
		return state, nil
	}
	state.Workers = c.workerPools()
	if target != nil && !target.ControlPlaneOnly {
		for _, family := range c.missingCopies(minor(target.Version.String())) {
			state.Info.Pending = append(state.Info.Pending, "a copy of "+family)
		}
	}
	return state, nil
}

// workerPools are the managed pools that have a node. The admin pools are those of no shape's family.
func (c *cloud) workerPools() (pools []provider.Pool) {
	for _, node := range c.sim.nodes {
		name := node.Labels[labelManagedPool]
		if name == "" || !slices.ContainsFunc(c.shapes, func(shape nodeShape) bool { return strings.HasPrefix(name, shape.family) }) {
			continue
		}
		i := slices.IndexFunc(pools, func(pool provider.Pool) bool { return pool.Name == name })
		if i < 0 {
			i, pools = len(pools), append(pools, provider.Pool{Nodes: sets.New[string](), NodePool: dpmgr.NodePool{
				Name: name, Kind: dpmgr.KindWorker, Version: node.Status.NodeInfo.KubeletVersion, Ready: true, Deleting: c.deleting.Has(name),
			}})
		}
		pools[i].Nodes.Insert(node.Name)
		pools[i].Count++
		pools[i].ReadyNodes++
	}
	return pools
}

func (c *cloud) missingCopies(version string) (families []string) {
	pools := c.workerPools()
	for _, shape := range c.shapes {
		isCopy := func(pool provider.Pool) bool {
			return strings.HasPrefix(pool.Name, shape.family) && minor(pool.Version) == version
		}
		if c.isManaged(shape) && !slices.ContainsFunc(pools, isCopy) && !slices.Contains(families, shape.family) {
			families = append(families, shape.family)
		}
	}
	return families
}

func (*cloud) CheckUpgrade(context.Context, provider.Target) error { return nil }

// Upgrade moves the control plane, and then copies one pool at a time.
func (c *cloud) Upgrade(_ context.Context, to provider.Target) error {
	version := minor(to.Version.String())
	missing := c.missingCopies(version)
	if c.platform != managed || c.controlPlane == version && (to.ControlPlaneOnly || len(missing) == 0) {
		return nil
	}
	return c.sim.kuo.write("upgrades the infrastructure", func() error {
		if c.sim.audit.upgrading(); c.controlPlane != version {
			c.controlPlane = version
			return nil
		}
		for _, shape := range c.shapes {
			if shape.family == missing[0] {
				c.supply(shape, version)
			}
		}
		return nil
	})
}

func (*cloud) CheckDelete([]provider.Pool) error { return nil }

func (c *cloud) Delete(_ context.Context, pools []provider.Pool) error {
	for _, pool := range pools {
		err := c.sim.kuo.write("deletes the pool "+pool.Name, func() error {
			c.sim.audit.deletingPool(pool.Name)
			c.deleting = c.deleting.Union(sets.New(pool.Name))
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
