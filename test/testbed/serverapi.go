package testbed

import (
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
)

// serverPorts are those of PD, TiKV (gRPC and status), TiFlash, TiDB, TiCDC, TiProxy and dm-master.
var serverPorts = []int{2379, 20160, 20180, 20292, 10080, 8301, 3080, 8261}

// ServeHTTP answers as the server that the request's host names, if that is serving.
func (d *databases) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	host, _, _ := net.SplitHostPort(r.Host)
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, db := range d.byRoot {
		if i := slices.IndexFunc(db.servers, func(s *server) bool { return s.Serving && s.answersTo(host) }); i >= 0 {
			db.serve(db.servers[i], w, r)
			return
		}
	}
	http.Error(w, host+" is not serving", http.StatusServiceUnavailable)
}

// answersTo knows its address, its own name and its Service's.
func (s *server) answersTo(host string) bool {
	host = strings.TrimSuffix(host, ".svc")
	return host == s.IP || host+".svc" == s.Host() || host == fmt.Sprintf("%s-%s.%s", s.Instance, s.Component, s.Namespace)
}

func (db *database) serve(s *server, w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Content-Type") == "application/grpc" {
		db.serveGRPC(w, r)
		return
	}
	if s.Component == "pd" {
		db.servePD(s, w, r)
		return
	}
	switch s.Component + r.URL.Path {
	case "tikv/metrics":
		w.Header().Set("Content-Type", "text/plain; version=0.0.4")
		_, _ = fmt.Fprintf(w, "# TYPE tikv_raftstore_region_count gauge\ntikv_raftstore_region_count{type=\"leader\"} %d\n", s.Leaders)
	case "tiflash/tiflash/store-status":
		status := "Running"
		if s.behind > 0 {
			status = "Ready" // The state before Running.
		}
		_, _ = fmt.Fprint(w, status)
	case "tidb/status", "tiproxy/api/debug/health":
		writeJSON(w, struct{}{})
	case "ticdc/status":
		writeJSON(w, struct {
			ID string `json:"id"`
		}{string(s.UID)})
	case "dm-master/apis/v1alpha1/members":
		db.serveDMMembers(w)
	default:
		http.NotFound(w, r)
	}
}
