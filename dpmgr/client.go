package dpmgr

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/kuo/kuo/internal/httpapi"
)

// Client calls DPMGR. Its mutating calls return once the work is accepted.
type Client struct {
	api     *httpapi.Client
	sender  string
	reports atomic.Int64
}

// NewClient returns a client of the DPMGR that api leads to.
func NewClient(api *httpapi.Client) *Client { return &Client{api: api, sender: rand.Text()} }

// GetK8sInformation returns a data plane's infrastructure as it is now.
func (c *Client) GetK8sInformation(ctx context.Context, id string) (*K8sInformation, error) {
	return c.getK8sInformation(ctx, id, nil)
}

func (c *Client) getK8sInformation(ctx context.Context, id string, query url.Values) (*K8sInformation, error) {
	r := request("GetK8sInformation", id, "k8s")
	r.Query = query
	var info K8sInformation
	if err := c.api.Get(ctx, r, &info); err != nil {
		return nil, err
	}
	if strings.TrimSpace(info.ControlPlane.Version) == "" {
		return nil, c.api.Fail(r, errors.New("the reply has no controlPlane.version"))
	}
	return &info, nil
}

// UpgradeDataPlane asks for the control plane, add-ons and admin pools to be
// upgraded, and for worker pools of the version beside the old ones.
func (c *Client) UpgradeDataPlane(ctx context.Context, id, version, idempotencyKey string) error {
	return c.upgrade(ctx, id, upgradeRequest{K8sVersion: version}, idempotencyKey)
}

// UpgradeControlPlane is UpgradeDataPlane for a hop that needs no worker pools.
// It is only for a DPMGR with CapabilityManual.
func (c *Client) UpgradeControlPlane(ctx context.Context, id, version, idempotencyKey string) error {
	return c.upgrade(ctx, id, upgradeRequest{K8sVersion: version, ControlPlaneOnly: true}, idempotencyKey)
}

type upgradeRequest struct {
	K8sVersion       string `json:"k8sVersion"`
	ControlPlaneOnly bool   `json:"controlPlaneOnly,omitempty"`
}

func (c *Client) upgrade(ctx context.Context, id string, body upgradeRequest, idempotencyKey string) error {
	r := request("UpgradeDataPlane", id, "upgrade")
	r.Body = body
	return c.api.Mutate(ctx, http.MethodPost, r, idempotencyKey)
}

// DeleteNodePool asks for every worker pool of the version to be deleted,
// whatever runs on it.
func (c *Client) DeleteNodePool(ctx context.Context, id, version, idempotencyKey string) error {
	r := request("DeleteNodePool", id, "nodepools")
	// To a gateway an empty parameter is an absent one, which could mean every pool.
	if strings.TrimSpace(version) == "" {
		return c.api.Fail(r, errors.New("no version was given"))
	}
	r.Query = url.Values{"k8s_version": {version}}
	return c.api.Mutate(ctx, http.MethodDelete, r, idempotencyKey)
}

// ReportOperations tells a DPMGR with CapabilityOperations which operations
// have begun on a data plane, and what is asked of it now.
func (c *Client) ReportOperations(ctx context.Context, id string, report OperationsReport) error {
	r := request("ReportOperations", id, "operations")
	// The contract spells "none" as [], never as null.
	report.Operations = append([]Operation{}, report.Operations...)
	report.Sender, report.Sequence = c.sender, c.reports.Add(1)
	r.Body = report
	return c.api.Put(ctx, r)
}

// ListMarkedDataPlanes returns the data planes in which a DPMGR with CapabilityOperations
// has left marks, and for which it has no current report.
func (c *Client) ListMarkedDataPlanes(ctx context.Context) ([]string, error) {
	var reply MarkedDataPlanes
	if err := c.api.Get(ctx, httpapi.Request{Call: "ListMarkedDataPlanes", Path: []string{"v1", "marked-dataplanes"}}, &reply); err != nil {
		return nil, err
	}
	return reply.IDs, nil
}

func request(call, id, resource string) httpapi.Request {
	return httpapi.Request{Call: call, Path: []string{"v1", "dataplanes", id, resource}}
}
