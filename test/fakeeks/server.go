// Package fakeeks is a stand-in for the Amazon EKS API, on loopback. It has the
// habits that make EKS hard to drive: short pages, throttling, statuses and lists
// that lag, a 409 while ACTIVE, and an upgrade call that also rolls back.
// Nothing happens in it but at a Step.
package fakeeks

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
)

// The made-up account.
const (
	Region    = "eu-west-1"
	accessKey = "AKIAMADEUPFORTESTS00"
	secretKey = "made-up"
	pageSize  = 3
)

// A Server is EKS in one region.
type Server struct {
	http *httptest.Server
	mu   sync.Mutex
	Account
	now   float64
	calls []Call
	// tasks are under way. Each is its stages, of which a step runs one.
	tasks []*[]stage
}

// An Account is what a test may read and change, inside Edit.
type Account struct {
	Clusters      map[string]*Cluster
	Versions      []string
	AddonVersions map[string][]AddonVersion
	// Images has the kubelet of each launch template version that has a custom image, as "ID/VERSION".
	Images map[string]string
	// UserDataGroups has the group name that a launch template version's user data gives its nodes as their label, by "ID/VERSION".
	UserDataGroups map[string]string
	// Quota is that of node groups in a cluster; 0 is the default.
	Quota int
	// Allowed, unless it is nil, has the IAM actions that the caller may use.
	Allowed []string
	// Failures has the next update or creation of something fail: a cluster, an add-on or a node group, by name.
	Failures map[string]Issue
	// Before and After, if set, run around each call, without the lock. Before can refuse it. The reply waits for After.
	Before func(Call) *Error
	After  func(Call)
}

// A Call is a request, and what came of it.
type Call struct {
	// Action is such as eks:DescribeCluster.
	Action         string
	Method, URL    string
	Request, Reply json.RawMessage
	Status         int
}

// Writes reports whether the action is one that changes something.
func (c Call) Writes() bool {
	_, name, _ := strings.Cut(c.Action, ":")
	return !strings.HasPrefix(name, "List") && !strings.HasPrefix(name, "Describe") && !strings.HasPrefix(name, "Get")
}

// An Error is one of EKS's.
type Error struct {
	Status  int    `json:"-"`
	Code    string `json:"-"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Code + ": " + e.Message }

func invalid(format string, args ...any) *Error {
	return &Error{http.StatusBadRequest, "InvalidParameterException", fmt.Sprintf(format, args...)}
}

func invalidRequest(format string, args ...any) *Error {
	return &Error{http.StatusBadRequest, "InvalidRequestException", fmt.Sprintf(format, args...)}
}

func inUse(format string, args ...any) *Error {
	return &Error{http.StatusConflict, "ResourceInUseException", fmt.Sprintf(format, args...)}
}

func notFound(what, name string) *Error {
	return &Error{http.StatusNotFound, "ResourceNotFoundException", "No " + what + " found for name: " + name}
}

func denied(action string) *Error {
	return &Error{http.StatusForbidden, "AccessDeniedException", "User: arn:aws:sts::111122223333:assumed-role/kuo/test is not authorized to perform: " + action}
}

// A request is one to a route. Its cluster is set if the route names one.
type request struct {
	*http.Request
	body    []byte
	cluster *Cluster
}

// A reply is a JSON object, of the model's types.
type reply map[string]any

// Start returns EKS with no cluster.
func Start() *Server {
	s := &Server{now: 1.8e9, Account: Account{
		Clusters: map[string]*Cluster{}, Versions: []string{"1.34", "1.33", "1.32", "1.31"}, AddonVersions: addonVersions(),
		Images: map[string]string{}, Failures: map[string]Issue{},
	}}
	mux := http.NewServeMux()
	for _, route := range []struct {
		pattern, action string
		serve           func(request) (reply, *Error)
	}{
		{"GET /clusters", "eks:ListClusters", s.listClusters},
		{"GET /cluster-versions", "eks:DescribeClusterVersions", s.describeClusterVersions},
		{"GET /clusters/{cluster}", "eks:DescribeCluster", describeCluster},
		{"POST /clusters/{cluster}/updates", "eks:UpdateClusterVersion", s.updateClusterVersion},
		{"GET /clusters/{cluster}/updates", "eks:ListUpdates", listUpdates},
		{"GET /clusters/{cluster}/updates/{id}", "eks:DescribeUpdate", describeUpdate},
		{"POST /clusters/{cluster}/insights", "eks:ListInsights", listInsights},
		{"POST /clusters/{cluster}/insights-refresh", "eks:StartInsightsRefresh", s.startInsightsRefresh},
		{"POST /tags/{arn}", "eks:TagResource", s.tagResource},
		{"DELETE /tags/{arn}", "eks:UntagResource", s.untagResource},
		{"GET /addons/supported-versions", "eks:DescribeAddonVersions", s.describeAddonVersions},
		{"GET /clusters/{cluster}/addons", "eks:ListAddons", listAddons},
		{"GET /clusters/{cluster}/addons/{name}", "eks:DescribeAddon", describeAddon},
		{"POST /clusters/{cluster}/addons/{name}/update", "eks:UpdateAddon", s.updateAddon},
		{"GET /clusters/{cluster}/node-groups", "eks:ListNodegroups", listNodegroups},
		{"POST /clusters/{cluster}/node-groups", "eks:CreateNodegroup", s.createNodegroup},
		{"GET /clusters/{cluster}/node-groups/{name}", "eks:DescribeNodegroup", describeNodegroup},
		{"DELETE /clusters/{cluster}/node-groups/{name}", "eks:DeleteNodegroup", s.deleteNodegroup},
		{"POST /clusters/{cluster}/node-groups/{name}/update-version", "eks:UpdateNodegroupVersion", s.updateNodegroupVersion},
		{"POST /{$}", "servicequotas:GetServiceQuota", s.getServiceQuota},
	} {
		mux.HandleFunc(route.pattern, func(w http.ResponseWriter, r *http.Request) { s.serve(w, r, route.action, route.serve) })
	}
	s.http = httptest.NewServer(mux)
	return s
}

// Stop closes the port.
func (s *Server) Stop() { s.http.Close() }

// Config is all that the SDK needs, with nothing from the environment.
func (s *Server) Config() aws.Config {
	return aws.Config{Region: Region, BaseEndpoint: &s.http.URL, Credentials: credentials.NewStaticCredentialsProvider(accessKey, secretKey, "")}
}

// Env is the same for a process. It overrides whatever could lead to a real endpoint, a metadata address or a person's credentials.
func (s *Server) Env() []string {
	return []string{
		"AWS_REGION=" + Region, "AWS_ACCESS_KEY_ID=" + accessKey, "AWS_SECRET_ACCESS_KEY=" + secretKey, "AWS_SESSION_TOKEN=",
		"AWS_ENDPOINT_URL=" + s.http.URL, "AWS_ENDPOINT_URL_EKS=" + s.http.URL, "AWS_ENDPOINT_URL_STS=" + s.http.URL,
		"AWS_ENDPOINT_URL_SERVICE_QUOTAS=" + s.http.URL, "AWS_IGNORE_CONFIGURED_ENDPOINT_URLS=false", "AWS_EC2_METADATA_DISABLED=true",
		"AWS_CONFIG_FILE=" + os.DevNull, "AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull, "AWS_PROFILE=", "AWS_DEFAULT_PROFILE=",
	}
}

// Edit runs a function with the account to itself.
func (s *Server) Edit(edit func(*Account)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	edit(&s.Account)
}

// Calls returns all that have been answered, in order.
func (s *Server) Calls() []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.calls)
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request, action string, serve func(request) (reply, *Error)) {
	body, _ := io.ReadAll(r.Body) // What is cut short is not JSON.
	call := Call{Action: action, Method: r.Method, URL: r.URL.RequestURI(), Request: body, Status: http.StatusOK}
	var hooks Account
	var out reply
	var fault *Error
	if s.Edit(func(a *Account) { hooks = *a }); hooks.Before != nil {
		fault = hooks.Before(call)
	}
	s.Edit(func(a *Account) {
		name := r.PathValue("cluster")
		switch cluster := a.Clusters[name]; {
		case fault != nil:
		case !strings.Contains(r.Header.Get("Authorization"), "Credential="+accessKey+"/"):
			fault = &Error{http.StatusForbidden, "UnrecognizedClientException", "The security token included in the request is invalid."}
		case a.Allowed != nil && !slices.Contains(a.Allowed, action), cluster != nil && cluster.Hidden:
			fault = denied(action)
		case name != "" && cluster == nil:
			fault = notFound("cluster", name)
		default:
			out, fault = serve(request{r, body, cluster})
		}
		if call.Reply, _ = json.Marshal(out); fault != nil { // The model's types always can be.
			call.Reply, _ = json.Marshal(fault)
			call.Status = fault.Status
			w.Header().Set("X-Amzn-Errortype", fault.Code)
		}
		s.calls = append(s.calls, call)
	})
	if hooks.After != nil {
		hooks.After(call)
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(call.Status)
	_, _ = w.Write(call.Reply)
}

func (r request) decode(into any) *Error {
	if err := json.Unmarshal(r.body, into); err != nil {
		return invalid("%v", err)
	}
	return nil
}

// page returns the items from a token on. The first page is empty, as one of AWS's may be.
func page[T any](key string, items []T, token string) (reply, *Error) {
	if token == "" {
		return reply{key: []T{}, "nextToken": "0"}, nil
	}
	from, _ := strconv.Atoi(token)
	out := reply{key: append([]T{}, items[min(from, len(items)):min(from+pageSize, len(items))]...)}
	if from+pageSize < len(items) {
		out["nextToken"] = strconv.Itoa(from + pageSize)
	}
	return out, nil
}

func (r request) token() string { return r.URL.Query().Get("nextToken") }

func names[T any](byName map[string]T) []string { return slices.Sorted(maps.Keys(byName)) }

// tick returns a time that is later than all before it.
func (s *Server) tick() float64 {
	s.now++
	return s.now
}

// A stage is part of a task. The work is done on machines, without the lock; then the change, with it.
type stage struct {
	work   func(context.Context) error
	change func()
}

func (s *Server) begin(stages ...stage) { s.tasks = append(s.tasks, &stages) }

// Step takes every task one stage further, and reports whether there was any. Call it from one goroutine.
func (s *Server) Step(ctx context.Context) (busy bool, errs error) {
	var tasks []*[]stage
	s.Edit(func(*Account) {
		s.tasks = slices.DeleteFunc(s.tasks, func(stages *[]stage) bool { return len(*stages) == 0 })
		tasks = slices.Clone(s.tasks)
	})
	for _, stages := range tasks {
		next := (*stages)[0]
		if next.work != nil {
			if err := next.work(ctx); err != nil {
				errs = errors.Join(errs, err)
				continue
			}
		}
		s.Edit(func(*Account) {
			if *stages = (*stages)[1:]; next.change != nil {
				next.change()
			}
		})
	}
	return len(tasks) > 0, errs
}

func (s *Server) getServiceQuota(request) (reply, *Error) {
	if s.Quota == 0 {
		return nil, &Error{http.StatusBadRequest, "NoSuchResourceException", "The request failed because the specified service quota does not exist."}
	}
	return reply{"Quota": map[string]int{"Value": s.Quota}}, nil
}

func (s *Server) quota() int { return cmp.Or(s.Quota, 30) }
