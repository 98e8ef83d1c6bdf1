package testbed

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/yaml"

	"github.com/kuo/kuo/internal/builtin/object"
	"github.com/kuo/kuo/test/localkube"
)

const (
	clusterAPIModule  = localkube.Module("clusterapi")
	clusterAPIProject = "sigs.k8s.io/cluster-api"
	// labelContract tells Cluster API which version of a provider's CRD to use.
	labelContract = "cluster.x-k8s.io/v1beta2"
)

var (
	definitions    = resource{"apiextensions.k8s.io", "v1", "CustomResourceDefinition"}
	clusterClasses = resource{"cluster.x-k8s.io", "v1beta2", "ClusterClass"}
)

// startRealClusterAPI runs the core and kubeadm control plane managers. They serve one
// Cluster at most, for each takes every control plane node for its own.
func (b *Bed) startRealClusterAPI(ctx context.Context) error {
	source, err := clusterAPIModule.Source(ctx, clusterAPIProject)
	if err != nil {
		return err
	}
	files, err := filepath.Glob(filepath.Join(source, "core/config/crd/bases/*.yaml"))
	more, errMore := filepath.Glob(filepath.Join(source, "*/kubeadm/config/crd/bases/*.yaml"))
	if err := errors.Join(err, errMore); err != nil {
		return err
	}
	for _, file := range append(files, more...) {
		if err := b.installClusterAPICRD(ctx, file); err != nil {
			return fmt.Errorf("installing %s: %w", filepath.Base(file), err)
		}
	}
	if err := b.startMachines(ctx); err != nil {
		return err
	}
	for _, folder := range []string{"core", "controlplane/kubeadm"} {
		if err := b.startManager(ctx, source, folder); err != nil {
			return err
		}
	}
	return nil
}

// installClusterAPICRD serves only the stored version, so that nothing needs converting.
func (b *Bed) installClusterAPICRD(ctx context.Context, file string) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	var definition unstructured.Unstructured
	if err := yaml.Unmarshal(data, &definition); err != nil {
		return err
	}
	versions, _, err := unstructured.NestedSlice(definition.Object, "spec", "versions")
	if err != nil {
		return err
	}
	versions = slices.DeleteFunc(versions, func(version any) bool {
		fields, _ := version.(map[string]any)
		return fields["storage"] != true
	})
	if err := unstructured.SetNestedSlice(definition.Object, versions, "spec", "versions"); err != nil {
		return err
	}
	definition.SetLabels(map[string]string{labelContract: "v1beta2"})
	_, err = b.client(definitions, "").Create(ctx, &definition, metav1.CreateOptions{})
	return err
}

func (b *Bed) startManager(ctx context.Context, source, folder string) error {
	program, errBuild := clusterAPIModule.BuildForLoopback(ctx, clusterAPIProject, folder)
	webhooks, errWebhooks := localkube.FreeAddress()
	health, errHealth := localkube.FreeAddress()
	_, port, errPort := net.SplitHostPort(webhooks)
	certificate, key, errKey := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
	if err := errors.Join(errBuild, errWebhooks, errHealth, errPort, errKey); err != nil {
		return err
	}
	name := "cluster-api-" + filepath.Base(folder)
	if err := errors.Join(
		os.WriteFile(filepath.Join(b.Dir, name+".crt"), certificate, 0o600),
		os.WriteFile(filepath.Join(b.Dir, name+".key"), key, 0o600),
	); err != nil {
		return err
	}
	cmd := exec.Command(program, "--kubeconfig="+b.Kubeconfig(), "--feature-gates=ClusterTopology=true",
		"--health-addr="+health, "--diagnostics-address=0", "--webhook-port="+port,
		"--webhook-cert-dir="+b.Dir, "--webhook-cert-name="+name+".crt", "--webhook-key-name="+name+".key",
		"--skip-crd-migration-phases=StorageVersionMigration,CleanupManagedFields")
	cmd.Env = []string{"HOME=" + b.Dir} // and no proxy of the user's
	process, err := localkube.StartProcess(cmd, filepath.Join(b.Dir, name+".log"))
	if err != nil {
		return err
	}
	b.stops = append(b.stops, process.Kill)
	b.standIns = append(b.standIns, func(context.Context) error {
		if err := process.Alive(); err != nil {
			b.harm("%v", err)
		}
		return nil
	})
	if err := process.AwaitURL(ctx, http.DefaultClient, "http://"+health+"/readyz"); err != nil {
		return err
	}
	return b.installWebhooks(ctx, filepath.Join(source, folder, "config/webhook/manifests.yaml"), name, webhooks, certificate)
}

// installWebhooks points a manager's webhooks at its address, in place of a Service.
func (b *Bed) installWebhooks(ctx context.Context, file, name, address string, certificate []byte) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	for document := range strings.SplitSeq(strings.TrimPrefix(string(data), "---\n"), "\n---\n") {
		var config admissionv1.MutatingWebhookConfiguration // It has every field of a validating one.
		if err := yaml.UnmarshalStrict([]byte(document), &config); err != nil {
			return err
		}
		config.Name = name
		for i := range config.Webhooks {
			client := &config.Webhooks[i].ClientConfig
			*client = admissionv1.WebhookClientConfig{URL: new("https://" + address + *client.Service.Path), CABundle: certificate}
		}
		fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&config)
		if err != nil {
			return err
		}
		if _, err := b.client(resource(config.GroupVersionKind()), "").Create(ctx, &unstructured.Unstructured{Object: fields}, metav1.CreateOptions{}); err != nil {
			return err
		}
	}
	return nil
}

// addRealCluster creates a Cluster, with all that the real managers want of it.
func (b *Bed) addRealCluster(ctx context.Context, data layout) error {
	certificate, key, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
	if err != nil {
		return err
	}
	data.EtcdCertificate, data.EtcdKey = string(certificate), string(key)
	if err := errors.Join(b.apply(ctx, "etcdSecrets", data), b.apply(ctx, "kubeadmConfig", data)); err != nil {
		return err
	}
	if !data.ClusterClass {
		return errors.Join(b.apply(ctx, "plainParts", data), b.apply(ctx, "dataPlane", data))
	}
	if err := b.apply(ctx, "class", data); err != nil {
		return err
	}
	if err := b.Await(ctx, func() error {
		class, err := object.Get[struct {
			Status struct{ Conditions []metav1.Condition }
		}](ctx, b.client(clusterClasses, data.ID), "testbed")
		if err == nil && !meta.IsStatusConditionTrue(class.Status.Conditions, "VariablesReady") {
			return fmt.Errorf("the ClusterClass is not ready: %v", class.Status.Conditions)
		}
		return err
	}); err != nil {
		return err
	}
	return b.apply(ctx, "topology", data)
}

// merge applies a merge patch to an object.
func (b *Bed) merge(ctx context.Context, r resource, namespace, name, format string, args ...any) error {
	_, err := b.client(r, namespace).Patch(ctx, name, types.MergePatchType, fmt.Appendf(nil, format, args...), strict)
	return err
}
