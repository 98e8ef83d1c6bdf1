package fakeeks

import (
	"context"
	"encoding/json"
)

// Machines are the Kubernetes side of a cluster. A call that fails is repeated at the next step.
type Machines interface {
	SetVersion(ctx context.Context, version string) error
	// Launch adds the group's desired number of nodes, with a kubelet of a minor version.
	Launch(ctx context.Context, group Nodegroup, kubelet string) error
	// Drain removes the group's nodes that have another kubelet, within disruption budgets.
	Drain(ctx context.Context, group, kubelet string) error
	// Terminate removes the group's nodes, whatever runs there.
	Terminate(ctx context.Context, group string) error
}

// These types are EKS's own on the wire, as far as kuo reads them. Unexported fields are the fake's.

// A Cluster is an EKS cluster.
type Cluster struct {
	Name                 string            `json:"name"`
	ARN                  string            `json:"arn"`
	CreatedAt            float64           `json:"createdAt"`
	Version              string            `json:"version"`
	Status               string            `json:"status"`
	Endpoint             string            `json:"endpoint,omitempty"`
	CertificateAuthority Certificate       `json:"certificateAuthority"`
	ComputeConfig        *ComputeConfig    `json:"computeConfig,omitempty"`
	Tags                 map[string]string `json:"tags,omitempty"`

	Nodegroups map[string]*Nodegroup `json:"-"`
	Addons     map[string]*Addon     `json:"-"`
	Insights   []Insight             `json:"-"`
	Updates    []*Update             `json:"-"`
	Machines   Machines              `json:"-"`
	// Hidden has DescribeCluster denied, as another team's would be.
	Hidden bool `json:"-"`

	// busy outlasts an update, though the status is ACTIVE again.
	busy bool
}

// A Certificate is PEM, in base64 on the wire.
type Certificate struct {
	Data []byte `json:"data,omitempty"`
}

// ComputeConfig is Auto Mode.
type ComputeConfig struct {
	Enabled bool `json:"enabled"`
}

// A Nodegroup is a managed node group, and also a request for one.
type Nodegroup struct {
	Name             string            `json:"nodegroupName"`
	ClusterName      string            `json:"clusterName"`
	CreatedAt        float64           `json:"createdAt"`
	Version          string            `json:"version,omitempty"`
	ReleaseVersion   string            `json:"releaseVersion,omitempty"`
	Status           string            `json:"status"`
	Health           Health            `json:"health"`
	NodeRole         string            `json:"nodeRole"`
	Subnets          []string          `json:"subnets"`
	Scaling          Scaling           `json:"scalingConfig"`
	AMIType          string            `json:"amiType,omitempty"`
	CapacityType     string            `json:"capacityType,omitempty"`
	InstanceTypes    []string          `json:"instanceTypes,omitempty"`
	DiskSize         int               `json:"diskSize,omitempty"`
	LaunchTemplate   *LaunchTemplate   `json:"launchTemplate,omitempty"`
	Labels           map[string]string `json:"labels,omitempty"`
	Taints           []Taint           `json:"taints,omitempty"`
	Tags             map[string]string `json:"tags,omitempty"`
	RemoteAccess     json.RawMessage   `json:"remoteAccess,omitempty"`
	UpdateConfig     json.RawMessage   `json:"updateConfig,omitempty"`
	NodeRepairConfig json.RawMessage   `json:"nodeRepairConfig,omitempty"`
	WarmPoolConfig   json.RawMessage   `json:"warmPoolConfig,omitempty"`
}

// Scaling is a node group's size.
type Scaling struct {
	Min     int `json:"minSize"`
	Max     int `json:"maxSize"`
	Desired int `json:"desiredSize"`
}

// A LaunchTemplate names one, and its version.
type LaunchTemplate struct {
	ID      string `json:"id,omitempty"`
	Name    string `json:"name,omitempty"`
	Version string `json:"version,omitempty"`
}

// A Taint has an effect such as NO_SCHEDULE.
type Taint struct {
	Key    string `json:"key"`
	Value  string `json:"value,omitempty"`
	Effect string `json:"effect"`
}

// Health is that of a node group or an add-on.
type Health struct {
	Issues []Issue `json:"issues,omitempty"`
}

// An Issue is a fault in EKS's words.
type Issue struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// An Addon is one that is installed.
type Addon struct {
	Name          string   `json:"addonName"`
	CreatedAt     float64  `json:"createdAt"`
	Version       string   `json:"addonVersion"`
	Status        string   `json:"status"`
	Health        Health   `json:"health"`
	Role          string   `json:"serviceAccountRoleArn,omitempty"`
	Configuration string   `json:"configurationValues,omitempty"`
	PodIdentities []string `json:"podIdentityAssociations,omitempty"`
}

// An AddonVersion is one that is on offer.
type AddonVersion struct {
	Version         string          `json:"addonVersion"`
	Compatibilities []Compatibility `json:"compatibilities"`
}

// Compatibility is with one version of Kubernetes.
type Compatibility struct {
	ClusterVersion string `json:"clusterVersion"`
	Default        bool   `json:"defaultVersion"`
}

// An Insight is one on upgrade readiness.
type Insight struct {
	ID      string        `json:"id"`
	Name    string        `json:"name"`
	Version string        `json:"kubernetesVersion"`
	Status  InsightStatus `json:"insightStatus"`
	// RefreshedAt is when EKS last checked the cluster.
	RefreshedAt float64 `json:"lastRefreshTime,omitempty"`
	// Fixed makes the insight pass at its next refresh, and not before.
	Fixed bool `json:"-"`
}

// InsightStatus is such as PASSING or ERROR.
type InsightStatus struct {
	Status string `json:"status"`
	Reason string `json:"reason,omitempty"`
}

// An Update is a change that takes time.
type Update struct {
	ID        string        `json:"id"`
	Type      string        `json:"type"`
	Status    string        `json:"status"`
	CreatedAt float64       `json:"createdAt"`
	Params    []Param       `json:"params"`
	Errors    []UpdateError `json:"errors,omitempty"`
	// Of is the name of the add-on or node group; it is empty for the control plane.
	Of string `json:"-"`

	token  string
	listed bool
}

// A Param is what an update asks for.
type Param struct {
	Type  string `json:"type"`
	Value string `json:"value"`
}

// An UpdateError says why an update failed.
type UpdateError struct {
	Code    string `json:"errorCode"`
	Message string `json:"errorMessage"`
}
