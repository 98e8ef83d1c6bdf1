package clustertest

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/kuo/kuo/internal/builtin/cluster"
)

// A PD is what the PD and TiFlash pods of every database in a Cluster answer.
type PD struct {
	// Leader is the name of the leader's pod, and Elections is how many elections it has seen.
	Leader    string
	Elections int
	Stores    []Store
	// DownPeers and MissingPeers count the regions that have such a peer.
	DownPeers, MissingPeers int
	// Rules is the JSON of the placement rules. If it is empty, placement rules are turned off.
	Rules string
	// MaxReplicas, LocationLabels and IsolationLevel are the replication settings.
	MaxReplicas                    int
	LocationLabels, IsolationLevel string

	// Replies replaces the reply to "PATH", or to "POD PATH", with a body or an error. A path has no leading slash.
	Replies map[string]any
	// Unreachable, if set, is the error of every Dial.
	Unreachable error

	mu       sync.Mutex
	requests []string
	dialled  []cluster.Endpoint
}

// A Store is an entry of PD's list. Its ID is its place in the list, from 1.
type Store struct {
	// State is Up if it is empty.
	State  string
	Labels map[string]string
	// Available and Used are 900GiB and 100GiB if they are empty. The capacity is 1000GiB.
	Available, Used                string
	Regions, Leaders, PendingPeers int
	Busy                           bool
	// PD confirms no restart of a store that lacks these times.
	Started, LastHeartbeat time.Time
}

// DefaultRule is the placement rule that PD starts with.
const DefaultRule = `{"group_id": "pd", "id": "default", "role": "voter", "count": 3}`

func newPD() *PD {
	return &PD{Leader: "pd-2", Elections: 1, Stores: make([]Store, 3), Rules: "[" + DefaultRule + "]", MaxReplicas: 3, Replies: map[string]any{}}
}

// ReportStores has PD list that many stores, which are Up and each hold that many regions.
func (c *Cluster) ReportStores(count, regions int) {
	c.PD.Stores = slices.Repeat([]Store{{Regions: regions}}, count)
}

// AddTiFlashStore adds a store of TiFlash to PD's list, and returns its ID.
func (c *Cluster) AddTiFlashStore() string {
	c.PD.Stores = append(c.PD.Stores, Store{Labels: map[string]string{"engine": "tiflash"}})
	return strconv.Itoa(len(c.PD.Stores))
}

// Dial implements pd.Dialer.
func (c *Cluster) Dial(_ context.Context, endpoint cluster.Endpoint) (cluster.PodServer, error) {
	c.PD.mu.Lock()
	defer c.PD.mu.Unlock()
	c.PD.dialled = append(c.PD.dialled, endpoint)
	if c.PD.Unreachable != nil {
		return nil, c.PD.Unreachable
	}
	return podServer{c.PD, endpoint.Pod.Name}, nil
}

// TakeRequests returns the requests since the last call, each as "POD PATH", and the endpoints that were dialled.
func (p *PD) TakeRequests() (requests []string, dialled []cluster.Endpoint) {
	p.mu.Lock()
	defer p.mu.Unlock()
	requests, dialled, p.requests, p.dialled = p.requests, p.dialled, nil, nil
	return requests, dialled
}

type podServer struct {
	*PD
	pod string
}

func (podServer) Close() {}

func (s podServer) Get(_ context.Context, path string) (io.ReadCloser, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, s.pod+" "+path)
	switch reply := cmp.Or(s.Replies[s.pod+" "+path], s.Replies[path], s.reply(path)).(type) {
	case string:
		return io.NopCloser(strings.NewReader(reply)), nil
	case error:
		return nil, reply
	default:
		panic(fmt.Sprintf("the reply to %s is a %T, and neither a string nor an error", path, reply))
	}
}

// reply returns a body or an error.
func (s podServer) reply(path string) any {
	switch strings.TrimPrefix(path, "pd/api/v1/") {
	case "leader":
		return fmt.Sprintf(`{"name": %q}`, s.Leader)
	case "stores":
		return s.storesJSON()
	case "config/replicate":
		return fmt.Sprintf(`{"max-replicas": %d, "location-labels": %q, "isolation-level": %q}`, s.MaxReplicas, s.LocationLabels, s.IsolationLevel)
	case "config/schedule":
		return `{"low-space-ratio": 0.8}`
	case "config/rules":
		if s.Rules == "" {
			return cluster.StatusError(http.StatusPreconditionFailed)
		}
		return s.Rules
	case "regions/check/down-peer":
		return fmt.Sprintf(`{"count": %d, "regions": []}`, s.DownPeers)
	case "regions/check/miss-peer":
		return fmt.Sprintf(`{"count": %d, "regions": []}`, s.MissingPeers)
	case "metrics":
		metrics := fmt.Sprintf("etcd_server_leader_changes_seen_total %d\nprocess_start_time_seconds 1.8e+09\n", s.Elections)
		if s.pod == s.Leader {
			metrics += fmt.Sprintf("pd_regions_status{type=\"down-peer-region-count\"} %d\npd_regions_status{type=\"miss-peer-region-count\"} %d\n", s.DownPeers, s.MissingPeers)
		}
		return metrics
	case "pd/api/v2/ready":
		return ""
	case "tiflash/store-status":
		return "Running"
	}
	return cluster.StatusError(http.StatusNotFound)
}

func (p *PD) storesJSON() string {
	type label struct {
		Key   string `json:"key"`
		Value string `json:"value"`
	}
	var entries []string
	for i, s := range p.Stores {
		var labels []label
		for key, value := range s.Labels {
			labels = append(labels, label{key, value})
		}
		encoded, _ := json.Marshal(labels) // Strings always encode.
		entries = append(entries, fmt.Sprintf(`{"store": {"id": %d, "state_name": %q, "labels": %s}, "status": {"capacity": "1000GiB", "available": %q, "used_size": %q,
			"region_count": %d, "leader_count": %d, "pending_peer_count": %d, "is_busy": %t, "start_ts": %q, "last_heartbeat_ts": %q}}`,
			i+1, cmp.Or(s.State, "Up"), encoded, cmp.Or(s.Available, "900GiB"), cmp.Or(s.Used, "100GiB"),
			s.Regions, s.Leaders, s.PendingPeers, s.Busy, s.Started.Format(time.RFC3339), s.LastHeartbeat.Format(time.RFC3339Nano)))
	}
	return `{"count": ` + strconv.Itoa(len(entries)) + `, "stores": [` + strings.Join(entries, ",") + `]}`
}
