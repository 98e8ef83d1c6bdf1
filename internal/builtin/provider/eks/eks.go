// Package eks is the provider for Amazon EKS: the control plane, add-ons and managed node groups
// of the clusters in one region. The backend looks after the nodes outside those groups.
package eks

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"
	"k8s.io/client-go/rest"
	"k8s.io/utils/clock"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/internal/builtin/provider"
)

// The tags that users set.
const (
	tagDataPlane      = provider.LabelDataPlane
	tagIgnoreInsights = crd.Group + "/ignore-insights"
	tagUpgradeAgain   = crd.Group + "/upgrade-again"
	tagPoolKind       = crd.Group + "/pool-kind"
	tagTemplates      = crd.Group + "/machine-templates"
)

// tagFamily is on each copy of a node group. It names the group that the copy first descends from.
const tagFamily = crd.Group + "/pool-family"

// listLifetime is how long kuo remembers which cluster has which ID, and which versions EKS offers.
const listLifetime = 10 * time.Minute

// Options are the provider's settings.
type Options struct {
	// Own, if set, names the cluster that kuo talks to, which is then the only data plane.
	Own string
	// Rate is how many requests a second all data planes together may make of EKS.
	Rate float64
	// MaxAge is how old a reading of node groups and add-ons may be. Every change is preceded by a fresh reading.
	MaxAge time.Duration
}

// A region has the clusters that the credentials can see.
type region struct {
	Options
	clients
	ownConfig *rest.Config
	clock     clock.PassiveClock

	names         cached[map[string][]string] // of the clusters, by ID
	versions      cached[[]crd.Version]
	addonVersions sync.Map // of *cached[[]types.AddonVersionInfo], by add-on
	memories      sync.Map // of *memory, by ARN
}

// New returns the provider for the region of the AWS configuration. It makes no request.
func New(config aws.Config, ownConfig *rest.Config, o Options) (provider.Provider, error) {
	if config.Region == "" {
		return nil, errors.New("--provider eks needs a region; set AWS_REGION, or one in your AWS profile")
	}
	return &region{Options: o, clients: newClients(config, o.Rate), ownConfig: ownConfig, clock: clock.RealClock{}}, nil
}

// CheckAccess implements provider.Provider. It has nothing to check at start-up, because
// what IAM allows can differ between clusters, and shows in each preflight.
func (r *region) CheckAccess(context.Context) error { return nil }

// List implements provider.Provider.
func (r *region) List(ctx context.Context) (planes []provider.DataPlane, err error) {
	var found []*eksCluster
	_, err = r.names.get(r.clock, 0, func() (names map[string][]string, err error) {
		found, names, err = r.optedIn(ctx)
		return names, err
	})
	seen := map[string]bool{}
	for _, c := range found {
		if !seen[c.ID()] {
			seen[c.ID()], planes = true, append(planes, c)
		}
	}
	return planes, err
}

// optedIn describes every cluster, because EKS cannot list them by tag.
func (r *region) optedIn(ctx context.Context) (found []*eksCluster, byID map[string][]string, err error) {
	names := []string{r.Own}
	if r.Own == "" {
		names, err = pages(ctx, eks.NewListClustersPaginator(r.eks, &eks.ListClustersInput{}), func(page *eks.ListClustersOutput) []string { return page.Clusters })
		if err != nil {
			return nil, nil, err
		}
	}
	byID = map[string][]string{}
	for _, name := range names {
		c := &eksCluster{region: r}
		// Other teams' clusters may be hidden from these credentials.
		if err := c.describe(ctx, name); r.Own == "" && hasCode(err, notFound, accessDenied) {
			continue
		} else if err != nil {
			return nil, nil, err
		}
		if id := c.ID(); id != "" {
			found, byID[id] = append(found, c), append(byID[id], name)
		}
	}
	return found, byID, nil
}

// Get implements provider.Provider. It looks at all clusters again only if the one that had the ID no longer does.
func (r *region) Get(ctx context.Context, id string) (provider.DataPlane, error) {
	for _, age := range []time.Duration{listLifetime, 0} {
		byID, err := r.names.get(r.clock, age, func() (names map[string][]string, err error) {
			_, names, err = r.optedIn(ctx)
			return names, err
		})
		switch names := byID[id]; {
		case err != nil:
			return nil, err
		case len(names) > 1 && age == 0:
			return nil, provider.Refuse("the clusters %s and %s both have the tag %s=%s; give each an ID of its own", names[0], names[1], tagDataPlane, id)
		case len(names) == 1:
			c := &eksCluster{region: r}
			if err := c.describe(ctx, names[0]); err != nil && !hasCode(err, notFound) {
				return nil, err
			} else if err == nil && c.ID() == id {
				return c, nil
			}
		}
	}
	if r.Own != "" {
		return nil, provider.NotFoundError(fmt.Sprintf("the cluster %s of --eks-cluster does not have the tag %s with the value %.100q", r.Own, tagDataPlane, id))
	}
	return nil, provider.NotFoundError(fmt.Sprintf("no cluster in %s that these credentials may describe has the tag %s with the value %.100q",
		r.eks.Options().Region, tagDataPlane, id))
}

// An eksCluster is a provider.DataPlane.
type eksCluster struct {
	*region
	*memory
	types.Cluster

	// What Read saw.
	*reading
}

// A memory is what one process keeps of a cluster between calls. If it is lost, kuo makes
// a few more requests, and waits for the operator to ask again before it retries a failed update.
type memory struct {
	// writing is held from a reading to the change that rests on it, because EKS's calls have no preconditions.
	writing     sync.Mutex
	inventory   cached[*inventory]
	eksFindings cached[*eksFindings]
	podFindings cached[*podFindings]
	quota       cached[quota]
	// finished has the updates that have ended, by ID.
	finished sync.Map
	// retryableUpdate is the ID, as a string, of the failed update that may be sent once more.
	retryableUpdate atomic.Value
}

func (c *eksCluster) describe(ctx context.Context, name string) error {
	out, err := c.eks.DescribeCluster(ctx, &eks.DescribeClusterInput{Name: &name})
	if err != nil {
		return awsError(err)
	} else if out.Cluster == nil || out.Cluster.Arn == nil || out.Cluster.Name == nil {
		return fmt.Errorf("EKS describes no cluster for %s", name)
	}
	m, _ := c.memories.LoadOrStore(*out.Cluster.Arn, &memory{})
	c.Cluster, c.memory = *out.Cluster, m.(*memory)
	return nil
}

// ID implements provider.DataPlane.
func (c *eksCluster) ID() string { return c.Tags[tagDataPlane] }
