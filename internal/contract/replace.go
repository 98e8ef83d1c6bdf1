package contract

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/csng"
	"github.com/kuo/kuo/dpmgr"
)

// NodeReplacer is an Infrastructure with dpmgr.CapabilityReplace.
type NodeReplacer interface {
	GetK8sInformationFor(ctx context.Context, id string, replace crd.Replace) (*dpmgr.K8sInformation, error)
	AddNodes(ctx context.Context, id string, req dpmgr.ReplaceRequest, idempotencyKey string) error
	DeleteNodes(ctx context.Context, id string, req dpmgr.ReplaceRequest, idempotencyKey string) error
}

// ReplacementLister is a Components that can say which pods are on chosen nodes, and takes Replace in UpgradeComponents.
type ReplacementLister interface {
	ListFor(ctx context.Context, id string, replace crd.Replace) (csng.Listing, error)
}

func routeReplacements(mux *http.ServeMux, replacer NodeReplacer) {
	route := func(pattern string, do func(context.Context, string, dpmgr.ReplaceRequest, string) error) {
		mux.Handle(pattern, mutation(func(r *http.Request, key string) error {
			var req dpmgr.ReplaceRequest
			if err := ReadBody(r, &req); err != nil {
				return err
			}
			if err := ValidateReplaceRequest(req); err != nil {
				return err
			}
			return do(r.Context(), r.PathValue("id"), req, key)
		}))
	}
	route("POST /v1/dataplanes/{id}/add-nodes", replacer.AddNodes)
	route("POST /v1/dataplanes/{id}/delete-nodes", replacer.DeleteNodes)
}

// ValidateReplaceRequest returns a 400 that names the first field that is wrong.
func ValidateReplaceRequest(req dpmgr.ReplaceRequest) error {
	if _, err := ParseReplace(req.Replace); err != nil {
		return err
	}
	_, err := ParseVersion("k8sVersion", req.K8sVersion)
	return err
}

// ParseReplace reads a request's choice of nodes, or returns a 400 that names the field.
func ParseReplace(replace crd.Replace) (crd.NodeChoice, error) {
	choice, err := replace.Parse()
	if err != nil {
		return choice, Errorf(http.StatusBadRequest, "replace: %v", err)
	}
	return choice, nil
}

// replaceOf returns the choice of nodes that a read names in its query, or nil.
func replaceOf(r *http.Request) (*crd.Replace, error) {
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil { // The part that cannot be read may be the choice.
		return nil, Errorf(http.StatusBadRequest, "the query cannot be read (%.200v); percent-encode the value of replace", err)
	}
	values := query["replace"]
	if len(values) == 0 {
		return nil, nil
	}
	if len(values) > 1 || !json.Valid([]byte(values[0])) {
		return nil, Errorf(http.StatusBadRequest, "give replace once, as one JSON object of nodes, selector and createdBefore")
	}
	var replace crd.Replace
	decoder := json.NewDecoder(strings.NewReader(values[0]))
	decoder.DisallowUnknownFields() // A misspelt field would choose more nodes than were meant.
	if err := decoder.Decode(&replace); err != nil {
		return nil, Errorf(http.StatusBadRequest, "replace must be a JSON object of nodes, selector and createdBefore: %.200v", err)
	}
	_, err = ParseReplace(replace)
	return &replace, err
}
