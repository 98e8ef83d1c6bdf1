// Package contract is the server side of the backend contract: the two
// interfaces that a backend implements, and the HTTP routes that serve them.
package contract

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/kuo/kuo/csng"
	"github.com/kuo/kuo/dpmgr"
)

// Infrastructure is what DPMGR does. A mutating call returns nil once the work
// is accepted, and remembers its key only then.
type Infrastructure interface {
	GetK8sInformation(ctx context.Context, id string) (*dpmgr.K8sInformation, error)
	UpgradeDataPlane(ctx context.Context, id, version, idempotencyKey string) error
	DeleteNodePool(ctx context.Context, id, version, idempotencyKey string) error
}

// ControlPlaneUpgrader is an Infrastructure that can take a hop without worker pools.
type ControlPlaneUpgrader interface {
	UpgradeControlPlane(ctx context.Context, id, version, idempotencyKey string) error
}

// Components is what CSNG and TiCDC-Service do. The caller of
// ListResourcePools owns the result.
type Components interface {
	ListResourcePools(ctx context.Context, id string) ([]csng.ResourcePool, error)
	UpgradeComponents(ctx context.Context, id string, req csng.UpgradeRequest, idempotencyKey string) error
}

// Reversible is a Components that has capabilities.
type Reversible interface {
	Components
	List(ctx context.Context, id string) (csng.Listing, error)
	// WithdrawComponents accepts a request that it does not know, and ignores that if it comes later.
	WithdrawComponents(ctx context.Context, id, requestID, idempotencyKey string) error
}

// The names of the calls.
const (
	GetK8sInformation  = "GetK8sInformation"
	UpgradeDataPlane   = "UpgradeDataPlane"
	DeleteNodePool     = "DeleteNodePool"
	ListResourcePools  = "ListResourcePools"
	UpgradeComponents  = "UpgradeComponents"
	WithdrawComponents = "WithdrawComponents"

	AddNodes    = "AddNodes"
	DeleteNodes = "DeleteNodes"

	ReportOperations     = "ReportOperations"
	ListMarkedDataPlanes = "ListMarkedDataPlanes"
)

// Error is an error with an HTTP status; any other is served as a 500. Never
// refuse with a 409, which clients take as "already under way".
type Error struct {
	Status  int
	Message string
	// Wait, if positive, is sent as Retry-After.
	Wait time.Duration
	// Body, if set, is sent in place of {"message"}.
	Body any
}

// Errorf returns an *Error.
func Errorf(status int, format string, args ...any) error {
	return &Error{Status: status, Message: fmt.Sprintf(format, args...)}
}

// Refuse answers a well-formed request that cannot be carried out.
func Refuse(format string, args ...any) error {
	return Errorf(http.StatusUnprocessableEntity, format, args...)
}

func (e *Error) Error() string { return e.Message }

// RetryAfter lets a caller honour Wait when no HTTP lies in between.
func (e *Error) RetryAfter() time.Duration { return e.Wait }
