package csng

import (
	"cmp"
	"context"
	"net/http"
	"net/url"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/dpmgr"
	"github.com/kuo/kuo/internal/httpapi"
)

// Client calls CSNG or TiCDC-Service.
type Client struct{ api *httpapi.Client }

// NewClient returns a client of the service that api leads to.
func NewClient(api *httpapi.Client) *Client { return &Client{api} }

type page struct {
	ResourcePools []ResourcePool `json:"resourcePools" data:"components componentType nodeVersion"`
	NextPageToken string         `json:"nextPageToken"`
	Capabilities  []string       `json:"capabilities"`
}

// ListResourcePools returns all of a data plane's resource pools or an error,
// never a part. A pool that spans pages is returned once.
func (c *Client) ListResourcePools(ctx context.Context, id string) ([]ResourcePool, error) {
	listing, err := c.List(ctx, id)
	return listing.ResourcePools, err
}

// List is ListResourcePools, with the capabilities that the first page gives.
func (c *Client) List(ctx context.Context, id string) (Listing, error) { return c.list(ctx, id, nil) }

// ListFor is List, with each component's Replacement for a choice of nodes.
func (c *Client) ListFor(ctx context.Context, id string, replace crd.Replace) (Listing, error) {
	return c.list(ctx, id, dpmgr.ReplaceQuery(replace))
}

func (c *Client) list(ctx context.Context, id string, query url.Values) (Listing, error) {
	var pools []ResourcePool
	var first *page
	position := map[string]int{}
	r := httpapi.Request{Call: "ListResourcePools", Path: []string{"v1", "dataplanes", id, "resourcepools"}, Query: query}
	err := httpapi.List(ctx, c.api, r, func(p page) string {
		first = cmp.Or(first, &page{Capabilities: p.Capabilities})
		for _, pool := range p.ResourcePools {
			if i, seen := position[pool.ID]; seen {
				pools[i].Components = append(pools[i].Components, pool.Components...)
				continue
			}
			position[pool.ID] = len(pools)
			pools = append(pools, pool)
		}
		return p.NextPageToken
	})
	if err != nil {
		return Listing{}, err
	}
	return Listing{pools, first.Capabilities}, nil
}

// UpgradeComponents asks for components to be moved, and returns once the work
// is accepted.
func (c *Client) UpgradeComponents(ctx context.Context, id string, req UpgradeRequest, idempotencyKey string) error {
	// The contract spells "all" as [], never as null.
	req.ResourcePoolIDs = append([]string{}, req.ResourcePoolIDs...)
	req.ComponentIDs = append([]string{}, req.ComponentIDs...)
	r := httpapi.Request{Call: "UpgradeComponents", Path: []string{"v1", "dataplanes", id, "components", "upgrade"}, Body: req}
	return c.api.Mutate(ctx, http.MethodPost, r, idempotencyKey)
}

// WithdrawComponents takes back the request with an ID: the pod in motion finishes, and no other begins.
func (c *Client) WithdrawComponents(ctx context.Context, id, requestID, idempotencyKey string) error {
	r := httpapi.Request{
		Call: "WithdrawComponents", Path: []string{"v1", "dataplanes", id, "components", "upgrade"}, Query: url.Values{"requestId": {requestID}},
	}
	return c.api.Mutate(ctx, http.MethodDelete, r, idempotencyKey)
}
