package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/rest"

	"github.com/kuo/kuo/controller"
	"github.com/kuo/kuo/internal/builtin"
	"github.com/kuo/kuo/internal/builtin/placeholder"
)

const podNamespaceFile = "/var/run/secrets/kubernetes.io/serviceaccount/namespace"

var eksClusterName = regexp.MustCompile(`^[0-9A-Za-z][0-9A-Za-z_-]{0,99}$`)

// providerFlags choose the built-in backend, and set it up.
type providerFlags struct {
	name    string
	options builtin.Options
	direct  builtin.Direct
}

func (p *providerFlags) flags(defaultProvider string) *pflag.FlagSet {
	flags := pflag.NewFlagSet("provider", pflag.ContinueOnError)
	flags.StringVar(&p.name, "provider", defaultProvider, "the built-in backend's provider: "+strings.Join(builtin.Providers(), " or "))
	flags.StringVar(&p.options.PoolLabel, "pool-label", "", "nodes: the node label that names a pool (default: those of EKS, GKE, AKS and others)")
	flags.StringVar(&p.options.WorkerSelector, "worker-selector", "", "nodes: a label selector of the nodes to replace, old and new (default: the database's pools)")
	flags.StringVar(&p.options.EKSCluster, "eks-cluster", "", "eks: the name of the cluster that kuo talks to, to upgrade that alone (default: every tagged one in the region)")
	flags.Float64Var(&p.options.EKSRate, "eks-rate", 10, "eks: the most requests a second to the EKS API, for all clusters together")
	flags.StringVar(&p.options.Namespace, "kuo-namespace", "", "namespace of kuo's record, placeholder pods and kubeconfig Secrets (default: the pod's own, else kuo-system)")
	flags.StringVar(&p.options.PlaceholderImage, "placeholder-image", placeholder.DefaultImage, "image of placeholder pods, for a cluster that admits only some registries")
	return flags
}

// loopFlags are for the commands that carry work out.
func (p *providerFlags) loopFlags() *pflag.FlagSet {
	flags := pflag.NewFlagSet("loop", pflag.ContinueOnError)
	flags.Var(durationFlag(&p.options.Interval, 5*time.Second), "interval", "how often the built-in backend asks its provider, and tries a refused change again")
	flags.DurationVar(&p.options.Settle, "settle", 30*time.Second, "how long a pod must have been ready to count as healthy; may be 0")
	flags.Var(durationFlag(&p.options.ScheduleTimeout, 5*time.Minute), "schedule-timeout", "how long a moved pod may be unschedulable before its component has failed")
	flags.Var(durationFlag(&p.options.WaitTimeout, 10*time.Minute), "wait-timeout", "how long a move may wait for anything else before a person is called")
	flags.DurationVar(&p.options.PDLeaderWait, "pd-leader-wait", 90*time.Second, "how long PD must have had its leader before a store moves; may be 0")
	flags.Var(durationFlag(&p.options.HandoverTimeout, 30*time.Minute), "handover-timeout", "how long a pod may take to hand over its duties before its component has failed")
	return flags
}

func (p *providerFlags) validate() error {
	var errs []error
	o := &p.options
	if names := builtin.Providers(); !slices.Contains(names, p.name) {
		errs = append(errs, fmt.Errorf("--provider: there is no provider %.64q; write %s", p.name, strings.Join(names, " or ")))
	} else if p.name != "nodes" && o.PoolLabel+o.WorkerSelector != "" {
		errs = append(errs, errors.New("--pool-label and --worker-selector are only for --provider nodes"))
	}
	if o.EKSCluster != "" && p.name != "eks" {
		errs = append(errs, errors.New("--eks-cluster is only for --provider eks"))
	} else if o.EKSCluster != "" && !eksClusterName.MatchString(o.EKSCluster) {
		errs = append(errs, fmt.Errorf("--eks-cluster: %.64q is not a cluster's name; write it as aws eks list-clusters does, and not as an ARN", o.EKSCluster))
	}
	if !(o.EKSRate >= 1 && o.EKSRate <= 10000) {
		errs = append(errs, errors.New("--eks-rate: give 1 to 10000 requests a second"))
	}
	if o.PoolLabel != "" && len(validation.IsQualifiedName(o.PoolLabel)) > 0 {
		errs = append(errs, fmt.Errorf("--pool-label: %.64q is not a label's key; write it like example.com/pool", o.PoolLabel))
	}
	if selector, err := labels.Parse(o.WorkerSelector); err != nil || o.WorkerSelector != "" && selector.Empty() {
		errs = append(errs, fmt.Errorf("--worker-selector: %.64q is not a label selector; write it like 'dedicated in (pd,tikv,tidb)'", o.WorkerSelector))
	}
	if o.Namespace != "" && len(validation.IsDNS1123Label(o.Namespace)) > 0 {
		errs = append(errs, fmt.Errorf("--kuo-namespace: %.64q is not a namespace's name; write it like kuo-system", o.Namespace))
	}
	if o.PDLeaderWait < 0 {
		errs = append(errs, errors.New("--pd-leader-wait is negative; give a duration such as 90s, or 0"))
	}
	if o.Settle < 0 {
		errs = append(errs, errors.New("--settle is negative; give a duration such as 30s, or 0"))
	}
	return errors.Join(errs...)
}

// outside reports whether the provider reaches its data planes without the cluster that kuo talks to.
func (p *providerFlags) outside() bool { return p.name == "eks" && p.options.EKSCluster == "" }

// use takes the time limit and the metrics of calls from the backend flags, which may name no URL.
func (p *providerFlags) use(b *backendFlags) error {
	p.direct.Timeout, p.direct.Observe = b.options.Timeout, b.options.Observe
	if b.given() {
		return errors.New("--provider replaces --backend-url, --dpmgr-url, --csng-url and --ticdc-url; give one or the other, and check for KUO_PROVIDER and KUO_DPMGR_URL")
	}
	return nil
}

// backend makes no request.
func (p *providerFlags) backend(config *rest.Config) (*builtin.Backend, error) {
	if err := p.validate(); err != nil {
		return nil, err
	}
	p.options.Namespace = cmp.Or(p.options.Namespace, ownNamespace())
	return builtin.New(p.name, config, p.options)
}

func ownNamespace() string {
	own, _ := os.ReadFile(podNamespaceFile) // There is none outside a pod.
	return cmp.Or(strings.TrimSpace(string(own)), "kuo-system")
}

// open returns the built-in backend, and the same as the operator calls it.
func (p *providerFlags) open(config *rest.Config) (*builtin.Backend, controller.Backends, error) {
	backend, err := p.backend(config)
	if err != nil {
		return nil, controller.Backends{}, err
	}
	direct := &builtin.Direct{Backend: backend, Timeout: cmp.Or(p.direct.Timeout, 30*time.Second), Observe: p.direct.Observe}
	return backend, controller.Backends{DPMGR: direct, CSNG: direct, TiCDC: direct, BuiltIn: true}, nil
}
