package dpmgr

import (
	"time"

	"github.com/kuo/kuo/crd"
)

// CapabilityOperations means that the service's requests expire. Its mutating calls only check
// a request. It does the work while the operator keeps asking for it in an OperationsReport.
const CapabilityOperations = "operations"

// MaxValidity is the longest that a report may keep a request alive.
const MaxValidity = 24 * time.Hour

// An OperationsReport tells a service which operations have begun on one data plane, and what
// the operator is asking for just now. Each report replaces the one before.
type OperationsReport struct {
	// Namespace is the only one whose operations the operator sees. It is empty for all namespaces.
	Namespace string `json:"namespace,omitempty"`
	// ValidSeconds is how long the service may act on a request, unless another report renews it.
	ValidSeconds int64 `json:"validSeconds"`
	// Sender is random for each process of the operator, and Sequence counts that process's reports.
	// A service ignores a report that arrives after a later one of the same sender.
	Sender   string `json:"sender,omitempty"`
	Sequence int64  `json:"sequence,omitempty"`
	// Operations are in the order in which they began. At most one is OperationRunning.
	Operations []Operation `json:"operations"`
}

// An Operation is an UpgradeOperation that has begun.
type Operation struct {
	// Name is NAMESPACE/NAME.
	Name  string `json:"name"`
	UID   string `json:"uid"`
	State string `json:"state"`
	// Version is that of the latest step that has begun. Back is whether that step moves pods back.
	Version string `json:"version"`
	Back    bool   `json:"back,omitempty"`
	// Replace is the operation's spec.replace. NodesOnly is set beside it if no step upgrades the infrastructure.
	Replace   *crd.Replace `json:"replace,omitempty"`
	NodesOnly bool         `json:"nodesOnly,omitempty"`
	// MovedTypes are the component types whose steps to Version have begun. It is empty once the operation has completed.
	MovedTypes []string `json:"movedTypes,omitempty"`
	// FewerNodeTypes are the component types whose steps all have the option allow-fewer-nodes.
	FewerNodeTypes []string `json:"fewerNodeTypes,omitempty"`
	// Attempt changes whenever a person edits, pauses, resumes or retries the operation.
	Attempt string `json:"attempt,omitempty"`
	// Request is what the operator asks for. It is nil while a gate is closed, and between steps.
	Request *Request `json:"request,omitempty"`
}

// The states of an Operation.
const (
	// OperationRunning includes an operation that is paused, or is waiting between two steps.
	OperationRunning = "running"
	// OperationStopped means that it has failed or been aborted, or that its retry has yet to start.
	OperationStopped   = "stopped"
	OperationCompleted = "completed"
)

// A Request is the work of the operation's current step, for the operation's Version. Exactly one field is set.
type Request struct {
	Upgrade  *UpgradeWork  `json:"upgrade,omitempty"`
	AddNodes *AddNodesWork `json:"addNodes,omitempty"`
	Move     *MoveWork     `json:"move,omitempty"`
	Delete   *DeleteWork   `json:"delete,omitempty"`
}

// UpgradeWork is what UpgradeDataPlane has accepted.
type UpgradeWork struct {
	ControlPlaneOnly bool `json:"controlPlaneOnly,omitempty"`
}

// AddNodesWork is what AddNodes has accepted, for the operation's Replace.
type AddNodesWork struct{}

// MoveWork is what UpgradeComponents has accepted. An empty list of IDs selects all.
type MoveWork struct {
	ComponentType   string   `json:"componentType"`
	ResourcePoolIDs []string `json:"resourcePoolIds,omitempty"`
	ComponentIDs    []string `json:"componentIds,omitempty"`
	// AllowDowntime and AllowFewerNodes are the step's options of those names.
	AllowDowntime   bool `json:"allowDowntime,omitempty"`
	AllowFewerNodes bool `json:"allowFewerNodes,omitempty"`
	// RequestID is what a withdrawal will name. A request that the first release sent has none.
	RequestID string `json:"requestId,omitempty"`
}

// DeleteWork is what DeleteNodePool and DeleteNodes have accepted.
type DeleteWork struct {
	Versions []string `json:"versions,omitempty"`
	// Chosen asks for the nodes of the operation's Replace to be deleted.
	Chosen bool `json:"chosen,omitempty"`
}

// MarkedDataPlanes is the reply of ListMarkedDataPlanes.
type MarkedDataPlanes struct {
	IDs []string `json:"dataPlaneIds" data:""`
}
