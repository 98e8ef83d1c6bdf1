package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/spf13/cobra"
	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/dynamic"
	typedauthenticationv1 "k8s.io/client-go/kubernetes/typed/authentication/v1"
	"k8s.io/klog/v2"

	"github.com/kuo/kuo/internal/contract"
	"github.com/kuo/kuo/internal/openbackend"
	"github.com/kuo/kuo/internal/openbackend/capi"
)

type openBackendOptions struct {
	cluster  clusterFlags
	server   serverFlags
	interval time.Duration
	backend  openbackend.Backend
	guard    openbackend.Guard
}

func newBackendCommand() *cobra.Command {
	var o openBackendOptions
	cmd := &cobra.Command{
		Use:   "backend",
		Short: "Serve the open backend, on Cluster API and TiDB Operator",
		Long: `Serve DPMGR, CSNG and TiCDC-Service at one base URL, for the Cluster API Clusters
that have opted in; see docs/open-backend.md. Every request but /healthz needs a
token of --allow-user. Each flag can also be set as KUO_<FLAG_NAME>.`,
		Args: cobra.NoArgs,
		RunE: untilStopped(o.run),
	}
	flags := cmd.Flags()
	flags.StringVar(&o.cluster.kubeconfig, "kubeconfig", "", "kubeconfig file of the management cluster (default: kubectl's rules, then the pod's service account)")
	flags.AddFlagSet(o.server.flags())
	flags.Var(durationFlag(&o.interval, 5*time.Second), "interval", "how often accepted work is taken a step further")
	flags.DurationVar(&o.backend.Patience.Settle, "settle", 30*time.Second, "how long a pod must have been ready to count as healthy; may be 0")
	flags.Var(durationFlag(&o.backend.Patience.Schedule, 5*time.Minute), "schedule-timeout", "how long a moved pod may be unschedulable before its component has failed")
	flags.StringVar(&o.guard.User, "allow-user", "system:serviceaccount:kuo-system:kuo", "the one user whose tokens are accepted")
	flags.StringVar(&o.guard.Audience, "audience", "kuo-backend", "the audience that a token must have")
	return cmd
}

func (o *openBackendOptions) run(ctx context.Context) error {
	if err := errors.Join(o.validate(), o.server.complete()); err != nil {
		return err
	}
	if err := o.connect(); err != nil {
		return err
	}
	if err := checkBackendAccess(ctx, o.backend.Management); err != nil {
		return err
	}
	listener, err := o.server.listen(ctx)
	if err != nil {
		return err
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprintln(w, "ok") })
	mux.Handle("/", o.guard.Protect(contract.Handler(&o.backend, &o.backend, 0)))

	var loop sync.WaitGroup
	defer loop.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	loop.Go(func() { o.backend.Run(ctx, o.interval) })
	klog.InfoS("Serving the open backend", "address", listener.Addr().String(), "user", o.guard.User, "version", version())
	return serve(ctx, listener, mux)
}

func (o *openBackendOptions) validate() (err error) {
	if o.backend.Patience.Settle < 0 {
		err = errors.New("--settle is negative; give a duration such as 30s, or 0")
	}
	if o.guard.User == "" {
		err = errors.Join(err, errors.New("--allow-user is empty; name the operator's account, as system:serviceaccount:NAMESPACE:NAME"))
	}
	if o.guard.Audience == "" {
		err = errors.Join(err, errors.New("--audience is empty; give that of the operator's token, such as kuo-backend"))
	}
	return err
}

func (o *openBackendOptions) connect() error {
	config, err := o.cluster.config().ClientConfig()
	if err != nil {
		return fmt.Errorf("finding the management cluster: %w; pass --kubeconfig, or run kuo in a pod", err)
	}
	o.backend.UserAgent = "kuo-backend/" + version()
	// Each client has a limit of its own, so callers without a token cannot hold up a move.
	config.QPS, config.Burst, config.Timeout, config.UserAgent = 200, 400, requestTimeout, o.backend.UserAgent
	authentication, err := typedauthenticationv1.NewForConfig(config)
	if err != nil {
		return err
	}
	o.guard.Reviews = authentication.TokenReviews()
	o.backend.Management, err = dynamic.NewForConfig(config)
	return err
}

// checkBackendAccess finds a missing Cluster API or permission now, and not at the first call.
func checkBackendAccess(ctx context.Context, client dynamic.Interface) error {
	const remedy = "bind its account to the ClusterRole kuo-backend of manifests/backend.yaml"
	mayReview, reviewErr := allowed(ctx, client, authorizationv1.ResourceAttributes{Verb: "create", Group: authenticationv1.GroupName, Resource: "tokenreviews"})
	_, listErr := capi.Clusters(ctx, client)
	switch err := cmp.Or(reviewErr, listErr); {
	case apierrors.IsNotFound(listErr):
		return errors.New("the cluster serves no cluster.x-k8s.io/v1beta2 Clusters; run the backend in the management cluster of Cluster API v1.11 or later")
	case apierrors.IsForbidden(listErr):
		return errors.New("the backend is not allowed to list Clusters in all namespaces; " + remedy)
	case err != nil:
		return fmt.Errorf("asking the API server: %w; check --kubeconfig, and that the cluster is up", err)
	case !mayReview:
		return errors.New("the backend is not allowed to create TokenReviews; " + remedy)
	}
	return nil
}
