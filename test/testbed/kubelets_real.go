package testbed

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/kuo/kuo/test/localkube"
	"github.com/kuo/kuo/test/realnodes"
)

// PodsOnKubelets counts the database's 3 PD, 3 TiKV and 2 TiDB.
const PodsOnKubelets = 8

// Kubelets is a test bed whose nodes are real, and whose database has tlsCluster. Its pods run
// a stand-in program, and the PD pods pass each request on to the test bed's model of the database.
type Kubelets struct {
	*Bed
	// DownPeers is how many regions PD reports as having a replica down.
	DownPeers atomic.Int64

	version string
	nodes   map[string]*localkube.Process
	started sets.Set[types.UID]
}

// StartKubelets returns a cluster on OldVersion with three nodes, a healthy database,
// and nothing of kuo's. It works only in the sandbox of package realnodes. Call Stop.
func StartKubelets(ctx context.Context) (*Kubelets, error) {
	cluster, err := localkube.StartForKubelets(ctx, OldVersion)
	if err != nil {
		return nil, err
	}
	life, cancel := context.WithCancel(context.WithoutCancel(ctx))
	b := &Bed{Cluster: cluster, cancel: cancel, since: map[string]time.Time{}}
	k := &Kubelets{Bed: b, version: OldVersion, nodes: map[string]*localkube.Process{}, started: sets.New[types.UID]()}
	b.databases = newDatabases(b.harm)
	b.podGoes = b.databases.end
	b.standIns = append(b.standIns, k.noteReadyPods, b.tidbOperator)
	if err := k.prepareControlPlane(ctx); err != nil {
		return nil, errors.Join(err, b.Stop())
	}
	b.running.Go(func() { wait.UntilWithContext(life, b.round, 3*tick) })
	if err := k.deploy(ctx); err != nil {
		return nil, errors.Join(err, errors.New(k.Describe(life)), b.Stop())
	}
	return k, nil
}

func (k *Kubelets) prepareControlPlane(ctx context.Context) (err error) {
	if k.Core, err = typedcorev1.NewForConfig(k.Config()); err != nil {
		return err
	}
	if k.Dynamic, err = dynamic.NewForConfig(k.Config()); err != nil {
		return err
	}
	if err := errors.Join(k.installCRDs(ctx, tidbClusters), k.record(ctx, k.Core)); err != nil {
		return err
	}
	return k.StartControllers(ctx, "statefulset", "deployment", "replicaset", "disruption", "serviceaccount",
		"garbagecollector", "nodelifecycle", "root-ca-cert-publisher", "endpoint", "endpointslice")
}

func (k *Kubelets) deploy(ctx context.Context) error {
	if _, err := k.AddNodes(ctx, "old"); err != nil {
		return err
	}
	model, err := k.serveModel()
	if err != nil {
		return err
	}
	var hosts []string
	for ordinal := range 3 {
		hosts = append(hosts, fmt.Sprintf("basic-pd-%d.basic-pd-peer.%s.svc", ordinal, Namespace))
	}
	server, client, err := issueCertificates(hosts)
	if err != nil {
		return err
	}
	k.watch(Namespace)
	if err := k.apply(ctx, "tlsDatabase", struct {
		Namespace, Image, Model string
		Replicas                map[string]int
		Secrets                 map[string]secretData
	}{
		Namespace, realnodes.StandInImage, model, map[string]int{"pd": 3, "tikv": 3, "tidb": 2},
		map[string]secretData{"basic-pd-cluster-secret": server, "basic-cluster-client-secret": client},
	}); err != nil {
		return err
	}
	return k.Await(ctx, func() error { return k.Serving(ctx, PodsOnKubelets) })
}

// serveModel returns the URL at which the PD pods reach the model of the database.
func (k *Kubelets) serveModel() (string, error) {
	listener, err := net.Listen("tcp", realnodes.Gateway+":0")
	if err != nil {
		return "", err
	}
	server := &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if count := k.DownPeers.Load(); count > 0 && r.URL.Path == "/pd/api/v1/regions/check/down-peer" {
			_, _ = fmt.Fprintf(w, `{"count": %d}`, count) // The client has gone.
		} else {
			k.databases.ServeHTTP(w, r)
		}
	})}
	go func() { _ = server.Serve(listener) }()
	k.stops = append(k.stops, func() { _ = server.Close() })
	return "http://" + listener.Addr().String(), nil
}

// noteReadyPods tells the model of each pod that its kubelet has reported as Ready.
func (k *Kubelets) noteReadyPods(ctx context.Context) error {
	list, err := k.Core.Pods(Namespace).List(ctx, metav1.ListOptions{LabelSelector: selectorTiDB})
	for i := 0; err == nil && i < len(list.Items); i++ {
		if pod := &list.Items[i]; ready(pod) && !k.started.Has(pod.UID) {
			k.started.Insert(pod.UID)
			k.databases.start(types.NamespacedName{Namespace: Namespace, Name: "basic"},
				process{Namespace: Namespace, Instance: "basic", Component: pod.Labels[labelComponent], Pod: pod.Name, UID: pod.UID, place: place{Node: pod.Spec.NodeName}})
		}
	}
	return err
}

// AddNodes boots a group of three nodes on the control plane's version, and returns their names when they are Ready.
func (k *Kubelets) AddNodes(ctx context.Context, group string) (names []string, err error) {
	for ordinal := range 3 {
		node := realnodes.Node{Name: fmt.Sprint(group, "-", ordinal), Version: k.version, Labels: "alpha.eksctl.io/nodegroup-name=" + group + ",testbed/data-plane=" + Namespace}
		process, err := node.Start(ctx, k.Cluster)
		if err != nil {
			return nil, err
		}
		k.nodes[node.Name], k.stops, names = process, append(k.stops, process.Kill), append(names, node.Name)
	}
	return names, k.Await(ctx, func() (errs error) {
		for _, name := range names {
			if err := k.nodes[name].Alive(); err != nil {
				k.harm("the node %s: %v", name, err)
			}
			// The node controller lifts the last taint when the node is Ready.
			node, err := k.Core.Nodes().Get(ctx, name, metav1.GetOptions{})
			if err == nil && len(node.Spec.Taints) > 0 {
				err = fmt.Errorf("the node %s is not ready: %v", name, node.Status.Conditions)
			}
			errs = errors.Join(errs, err)
		}
		return errs
	})
}

// RemoveNode switches a node off without a drain, and deletes it. A TiDB pod on it is damage.
func (k *Kubelets) RemoveNode(ctx context.Context, name string) error {
	if err := k.expectVacant(ctx, name); err != nil {
		return err
	}
	k.nodes[name].Kill()
	return k.Core.Nodes().Delete(ctx, name, metav1.DeleteOptions{})
}

// UpgradeControlPlane restarts the API server, the scheduler and the controllers on NewVersion.
func (k *Kubelets) UpgradeControlPlane(ctx context.Context) error {
	k.version = NewVersion
	return (&SelfManaged{Bed: k.Bed}).UpgradeControlPlane(ctx)
}

// Upgraded returns nil if only nodes with the new kubelet are left, every TiDB pod
// moved once and is ready on one, no harm was done, and kuo has left no mark.
func (k *Kubelets) Upgraded(ctx context.Context) error {
	return errors.Join(k.upgraded(ctx, Namespace, "v"+realnodes.PatchVersions[NewVersion], PodsOnKubelets, 1), k.Unmarked(ctx))
}

// Describe returns the nodes, pods and warnings, and the end of each node's log, to explain a failure.
func (k *Kubelets) Describe(ctx context.Context) string {
	objects, errObjects := k.Kubectl(ctx, nil, "get", "nodes,pods", "--all-namespaces", "--output=wide")
	warnings, errWarnings := k.Kubectl(ctx, nil, "get", "events", "--all-namespaces", "--field-selector=type=Warning,reason!=MissingClusterDNS")
	parts := []string{objects, warnings, fmt.Sprint(errors.Join(errObjects, errWarnings))}
	for name, node := range k.nodes {
		log := node.Log()
		parts = append(parts, "The log of "+name+" ends:", log[max(0, len(log)-1000):])
	}
	return strings.Join(parts, "\n")
}
