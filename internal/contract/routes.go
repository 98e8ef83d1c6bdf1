package contract

import (
	"net/http"
	"strings"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/csng"
)

const (
	maxKeyBytes  = 1024
	maxRequestID = 128
)

// Handler serves the routes of infra and of components; either may be nil. A
// page of a listing holds pageSize components, or 1,000 if that is not positive.
func Handler(infra Infrastructure, components Components, pageSize int) http.Handler {
	mux := http.NewServeMux()
	if infra != nil {
		routeInfrastructure(mux, infra)
	}
	if tracker, ok := infra.(OperationTracker); ok {
		routeOperations(mux, tracker)
	}
	if replacer, ok := infra.(NodeReplacer); ok {
		routeReplacements(mux, replacer)
	}
	if components != nil {
		routeComponents(mux, components, newPager(pageSize))
	}
	mux.Handle("/", Endpoint(func(r *http.Request) (any, error) {
		return nil, Errorf(http.StatusNotFound, "this service has no route %.10s %.200s; check the base URL", r.Method, r.URL.EscapedPath())
	}))
	return mux
}

func routeInfrastructure(mux *http.ServeMux, infra Infrastructure) {
	mux.Handle("GET /v1/dataplanes/{id}/k8s", Endpoint(func(r *http.Request) (any, error) {
		replace, err := replaceOf(r)
		if err != nil {
			return nil, err
		}
		if replacer, ok := infra.(NodeReplacer); ok && replace != nil {
			return replacer.GetK8sInformationFor(r.Context(), r.PathValue("id"), *replace)
		}
		return infra.GetK8sInformation(r.Context(), r.PathValue("id"))
	}))
	mux.Handle("POST /v1/dataplanes/{id}/upgrade", mutation(func(r *http.Request, key string) error {
		var body struct {
			K8sVersion       string `json:"k8sVersion"`
			ControlPlaneOnly bool   `json:"controlPlaneOnly"`
		}
		if err := ReadBody(r, &body); err != nil {
			return err
		}
		if _, err := ParseVersion("k8sVersion", body.K8sVersion); err != nil {
			return err
		}
		if upgrader, ok := infra.(ControlPlaneUpgrader); ok && body.ControlPlaneOnly {
			return upgrader.UpgradeControlPlane(r.Context(), r.PathValue("id"), body.K8sVersion, key)
		}
		return infra.UpgradeDataPlane(r.Context(), r.PathValue("id"), body.K8sVersion, key)
	}))
	mux.Handle("DELETE /v1/dataplanes/{id}/nodepools", mutation(func(r *http.Request, key string) error {
		versions := r.URL.Query()["k8s_version"]
		if len(versions) != 1 {
			return Errorf(http.StatusBadRequest, "give k8s_version once, as in ?k8s_version=1.32")
		}
		if _, err := ParseVersion("k8s_version", versions[0]); err != nil {
			return err
		}
		return infra.DeleteNodePool(r.Context(), r.PathValue("id"), versions[0], key)
	}))
}

func routeComponents(mux *http.ServeMux, components Components, pages *pager) {
	reversible, isReversible := components.(Reversible)
	lister, listsReplacements := components.(ReplacementLister)
	mux.Handle("GET /v1/dataplanes/{id}/resourcepools", Endpoint(func(r *http.Request) (any, error) {
		id := r.PathValue("id")
		if token := r.URL.Query().Get("pageToken"); token != "" {
			return pages.next(id, token)
		}
		replace, err := replaceOf(r)
		if err != nil {
			return nil, err
		}
		var listing csng.Listing
		switch {
		case replace != nil && listsReplacements:
			listing, err = lister.ListFor(r.Context(), id, *replace)
		case isReversible:
			listing, err = reversible.List(r.Context(), id)
		default:
			listing.ResourcePools, err = components.ListResourcePools(r.Context(), id)
		}
		if err != nil {
			return nil, err
		}
		first := pages.first(id, listing.ResourcePools)
		first.Capabilities = listing.Capabilities
		return first, nil
	}))
	if isReversible {
		mux.Handle("DELETE /v1/dataplanes/{id}/components/upgrade", mutation(func(r *http.Request, key string) error {
			ids := r.URL.Query()["requestId"]
			if len(ids) != 1 || ids[0] == "" || len(ids[0]) > maxRequestID {
				return Errorf(http.StatusBadRequest, "give requestId once, as the request had it, in 1 to %d bytes", maxRequestID)
			}
			return reversible.WithdrawComponents(r.Context(), r.PathValue("id"), ids[0], key)
		}))
	}
	mux.Handle("POST /v1/dataplanes/{id}/components/upgrade", mutation(func(r *http.Request, key string) error {
		var req csng.UpgradeRequest
		if err := ReadBody(r, &req); err != nil {
			return err
		}
		if strings.TrimSpace(req.ComponentType) == "" {
			return Errorf(http.StatusBadRequest, "componentType is missing; give one such as TIKV")
		}
		if _, err := ParseVersion("nodeVersion", req.NodeVersion); err != nil {
			return err
		}
		if req.Direction != "" && (req.Direction != csng.DirectionBack || !isReversible) {
			return Errorf(http.StatusBadRequest, "direction: this service does not take %.64q; leave it out", req.Direction)
		}
		if req.Replace != nil && !listsReplacements {
			return Errorf(http.StatusBadRequest, "replace: this service cannot replace nodes; leave it out")
		}
		if req.Replace != nil {
			if _, err := ParseReplace(*req.Replace); err != nil {
				return err
			}
		}
		if len(req.RequestID) > maxRequestID {
			return Errorf(http.StatusBadRequest, "requestId is too long; give at most %d bytes", maxRequestID)
		}
		return components.UpgradeComponents(r.Context(), r.PathValue("id"), req, key)
	}))
}

func mutation(do func(r *http.Request, key string) error) Endpoint {
	return func(r *http.Request) (any, error) {
		key := r.Header.Get("Idempotency-Key")
		if key == "" || len(key) > maxKeyBytes {
			return nil, Errorf(http.StatusBadRequest, "send an Idempotency-Key header of 1 to %d bytes", maxKeyBytes)
		}
		return nil, do(r, key)
	}
}

// ParseVersion reads a request's version, or returns a 400 that names the field.
func ParseVersion(field, value string) (crd.Version, error) {
	v, err := crd.ParseVersion(value)
	if err != nil {
		return v, Errorf(http.StatusBadRequest, "%s: %v", field, err)
	}
	return v, nil
}
