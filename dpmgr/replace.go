package dpmgr

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"

	"github.com/kuo/kuo/crd"
)

// CapabilityReplace means that the service can replace chosen nodes, whatever their version.
const CapabilityReplace = "replace-nodes"

// A Replacement is what a service makes of a choice of nodes. The nodes themselves are in the pools that are Chosen.
type Replacement struct {
	// UnknownNodes are the names in the choice that no node has.
	UnknownNodes []string `json:"unknownNodes,omitempty"`
	// OtherNodes match the choice, but neither hold nor could hold a database. They are left alone.
	OtherNodes []string `json:"otherNodes,omitempty"`
	// Blockers say why the chosen nodes could not be replaced.
	Blockers []string `json:"blockers,omitempty"`
	// PoolBlockers say, by a chosen pool's name, why it could not be copied at its present version.
	PoolBlockers map[string]string `json:"poolBlockers,omitempty"`
	// BackBlocker says why the replacement could not be undone, whichever components would have to move.
	BackBlocker string `json:"backBlocker,omitempty"`
	// Pending lists the new nodes or pools that are still missing, and NodesToAdd counts their nodes.
	Pending    []string `json:"pending,omitempty"`
	NodesToAdd int32    `json:"nodesToAdd,omitempty"`
	// Underway is whether the service has accepted AddNodes, and is working on it.
	Underway bool `json:"underway,omitempty"`
}

// A ReplaceRequest is the body of AddNodes and DeleteNodes.
type ReplaceRequest struct {
	Replace crd.Replace `json:"replace"`
	// K8sVersion is the lowest version that a node may have to take the chosen nodes' pods.
	K8sVersion string `json:"k8sVersion"`
}

// ReplaceQuery returns the query by which a read names a choice of nodes.
func ReplaceQuery(replace crd.Replace) url.Values {
	encoded, _ := json.Marshal(replace) // Strings always can be.
	return url.Values{"replace": {string(encoded)}}
}

// GetK8sInformationFor is GetK8sInformation, with what the service makes of a choice of nodes.
func (c *Client) GetK8sInformationFor(ctx context.Context, id string, replace crd.Replace) (*K8sInformation, error) {
	return c.getK8sInformation(ctx, id, ReplaceQuery(replace))
}

// AddNodes asks for nodes that can take the pods of the chosen nodes. It upgrades nothing.
func (c *Client) AddNodes(ctx context.Context, id string, body ReplaceRequest, idempotencyKey string) error {
	return c.replace(ctx, "AddNodes", id, "add-nodes", body, idempotencyKey)
}

// DeleteNodes asks for the chosen nodes to be deleted. It has a route of its own, so
// that a service which knows nothing of choices cannot take it for DeleteNodePool.
func (c *Client) DeleteNodes(ctx context.Context, id string, body ReplaceRequest, idempotencyKey string) error {
	return c.replace(ctx, "DeleteNodes", id, "delete-nodes", body, idempotencyKey)
}

func (c *Client) replace(ctx context.Context, call, id, resource string, body ReplaceRequest, idempotencyKey string) error {
	r := request(call, id, resource)
	r.Body = body
	return c.api.Mutate(ctx, http.MethodPost, r, idempotencyKey)
}
