package testbed

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	evictScheduler = "evict-leader-scheduler"
	// peerDownAfter is how long PD takes to count a silent store's peers as down. A restart is shorter.
	peerDownAfter = 10 * time.Minute
)

type pdMember struct {
	Name       string   `json:"name"`
	ID         uint64   `json:"member_id"`
	ClientURLs []string `json:"client_urls"`
	Health     bool     `json:"health"`
}

func pdMemberOf(s *server) pdMember {
	return pdMember{s.Pod, s.ID, []string{"http://" + s.Host() + ":2379"}, s.Serving}
}

type storeLabel struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

type pdStore struct {
	Store struct {
		ID      uint64       `json:"id"`
		Address string       `json:"address"`
		State   string       `json:"state_name"`
		Labels  []storeLabel `json:"labels,omitempty"`
	} `json:"store"`
	Status struct {
		Capacity     string    `json:"capacity"`
		Available    string    `json:"available"`
		Used         string    `json:"used_size"`
		Leaders      int       `json:"leader_count"`
		Regions      int       `json:"region_count"`
		PendingPeers int       `json:"pending_peer_count,omitempty"`
		Busy         bool      `json:"is_busy,omitempty"`
		Started      time.Time `json:"start_ts"`
		Heartbeat    time.Time `json:"last_heartbeat_ts"`
	} `json:"status"`
}

func pdStoreOf(s *server) (out pdStore) {
	out.Store.ID, out.Store.Address, out.Store.State = s.ID, s.Host()+":20160", s.State()
	if s.Component == "tiflash" {
		out.Store.Address, out.Store.Labels = s.Host()+":3930", []storeLabel{{"engine", "tiflash"}}
	}
	used := s.Regions / 30
	out.Status.Capacity, out.Status.Available, out.Status.Used = "1000GiB", fmt.Sprint(1000-used, "GiB"), fmt.Sprint(used, "GiB")
	out.Status.Leaders, out.Status.Regions = s.Leaders, s.Regions
	// TiKV calls itself busy while it applies the log after a restart. PD keeps a store's start in whole seconds.
	out.Status.PendingPeers, out.Status.Busy = s.pendingPeers(), s.Serving && s.behind > catchUpRounds/2
	out.Status.Started, out.Status.Heartbeat = s.startedAt.Truncate(time.Second), s.heartbeat
	return out
}

func (s *server) pendingPeers() int {
	if !s.isStore() {
		return 0
	}
	return s.Regions * s.behind / catchUpRounds
}

type replication struct {
	MaxReplicas int `json:"max-replicas"`
}

type counted struct {
	Count int `json:"count"`
}

func each[T any](servers []*server, convert func(*server) T) []T {
	out := make([]T, len(servers))
	for i, s := range servers {
		out[i] = convert(s)
	}
	return out
}

// servePD answers what TiDB Operator and kuo ask of PD's HTTP API. A member answers two routes itself, and passes the rest to the leader.
func (db *database) servePD(member *server, w http.ResponseWriter, r *http.Request) {
	switch r.URL.Path {
	case "/metrics":
		db.servePDMetrics(member, w)
		return
	case "/pd/api/v2/ready":
		if member.behind > 0 {
			w.WriteHeader(http.StatusInternalServerError)
		}
		return
	}
	if db.leader() == nil {
		http.Error(w, "no leader", http.StatusServiceUnavailable)
		return
	}
	path := strings.TrimPrefix(r.URL.Path, "/pd/api/v1/")
	if r.Method != http.MethodGet {
		db.writePD(w, r, path)
	} else if reply := db.readPD(r, path); reply != nil {
		writeJSON(w, reply)
	} else {
		http.NotFound(w, r)
	}
}

// servePDMetrics has the counts of regions only on the leader.
func (db *database) servePDMetrics(member *server, w http.ResponseWriter) {
	w.Header().Set("Content-Type", "text/plain; version=0.0.4")
	_, _ = fmt.Fprintf(w, "etcd_server_leader_changes_seen_total %d\nprocess_start_time_seconds %d\n", db.elections, member.startedAt.Unix())
	if member == db.leader() {
		_, _ = fmt.Fprintf(w, "pd_regions_status{type=\"down-peer-region-count\"} %d\n", db.downPeerRegions())
		_, _ = fmt.Fprintf(w, "pd_regions_status{type=\"miss-peer-region-count\"} %d\n", db.missPeerRegions())
	}
}

func (db *database) readPD(r *http.Request, path string) any {
	switch path {
	case "health":
		return each(db.members("pd"), pdMemberOf)
	case "members":
		return struct {
			Members []pdMember `json:"members"`
			Leader  pdMember   `json:"leader"`
		}{each(db.members("pd"), pdMemberOf), pdMemberOf(db.leader())}
	case "leader":
		return pdMemberOf(db.leader())
	case "cluster":
		return json.RawMessage(`{"id": 1}`)
	case "config":
		return struct {
			Replication replication `json:"replication"`
		}{replication{maxReplicas}}
	case "config/replicate":
		return replication{maxReplicas}
	case "config/schedule":
		return json.RawMessage(`{"low-space-ratio": 0.8}`)
	case "config/rules":
		rules := []json.RawMessage{fmt.Appendf(nil, `{"group_id": "pd", "id": "default", "role": "voter", "count": %d}`, maxReplicas)}
		if len(db.members("tiflash")) > 0 {
			rules = append(rules, json.RawMessage(`{"group_id": "tiflash", "id": "table-1-r", "role": "learner", "count": 1,
				"label_constraints": [{"key": "engine", "op": "in", "values": ["tiflash"]}]}`))
		}
		return rules
	case "config/rules/group/tiflash":
		return []counted{{1}}
	case "stores":
		tombstones := r.URL.Query().Get("state") == "2"
		stores := db.where(func(s *server) bool { return s.isStore() && s.Joined && s.removed == tombstones })
		return struct {
			counted
			Stores []pdStore `json:"stores"`
		}{counted{len(stores)}, each(stores, pdStoreOf)}
	case "schedulers":
		return each(db.where(func(s *server) bool { return s.Evicting }), func(s *server) string { return fmt.Sprint(evictScheduler, "-", s.ID) })
	case "regions/check/down-peer":
		return counted{db.downPeerRegions()}
	case "regions/check/miss-peer":
		return counted{db.missPeerRegions()}
	}
	if s := db.named(path, "store/"); s != nil {
		return pdStoreOf(s)
	}
	return nil
}

func (db *database) downPeerRegions() int {
	return db.regionsIf(slices.ContainsFunc(db.members("tikv"), func(s *server) bool { return !s.Serving && time.Since(s.downSince) > peerDownAfter }))
}

func (db *database) missPeerRegions() int { return db.regionsIf(len(db.members("tikv")) < maxReplicas) }

// regionsIf counts none until a new leader has had the regions' heartbeats.
func (db *database) regionsIf(short bool) int {
	if short && db.uninformed == 0 {
		return fullRegions
	}
	return 0
}

func (db *database) writePD(w http.ResponseWriter, r *http.Request, path string) {
	if r.Method == http.MethodPost {
		if name, found := strings.CutPrefix(path, "leader/transfer/"); found {
			db.chosen = name
			return
		}
		var scheduler struct {
			Name  string
			Store json.Number `json:"store_id"`
		}
		if path == "schedulers" && json.NewDecoder(r.Body).Decode(&scheduler) == nil && scheduler.Name == evictScheduler {
			if s := db.named(scheduler.Store.String(), ""); s != nil {
				s.Evicting = true
				return
			}
		}
	}
	if r.Method == http.MethodDelete {
		if s := db.named(path, "schedulers/"+evictScheduler+"-"); s != nil {
			s.Evicting = false
			return
		}
		if s := db.named(path, "store/", "members/id/"); s != nil {
			if err := db.remove(s); err != nil {
				http.Error(w, err.Error(), http.StatusBadRequest)
			}
			return
		}
	}
	http.NotFound(w, r)
}

// named returns the server whose ID follows one of the prefixes, or nil.
func (db *database) named(path string, prefixes ...string) *server {
	for _, s := range db.servers {
		if prefix, found := strings.CutSuffix(path, strconv.FormatUint(s.ID, 10)); found && slices.Contains(prefixes, prefix) {
			return s
		}
	}
	return nil
}

func writeJSON(w http.ResponseWriter, reply any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(reply) // The client has gone.
}
