package builtin

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kuo/kuo/internal/builtin/cluster"
)

const (
	// blindTime is how long a new leader has not heard from the regions, and counts no peer as down, missing or pending.
	blindTime = 2 * tick
	// catchUpTime is how long a store has pending peers after it has started.
	catchUpTime = 2 * tick
	// downPeerTime is how long a store is away before its peers count as down.
	downPeerTime = 10 * time.Minute
	// leadersPerStore is how many regions a store leads while it is up.
	leadersPerStore = 1000
)

// A placementDriver is the PD of one database.
type placementDriver struct {
	// leader is nil while the members have no quorum.
	leader    *corev1.Pod
	elections int
	elected   time.Time
	// stores are by their pods' names.
	stores map[string]*simStore
	// Until silentUntil, kuo cannot reach the members. TiDB Operator still can.
	silentUntil time.Time
	hostLabels  bool
}

type simStore struct {
	pod                    types.UID
	up                     bool
	started, lastHeartbeat time.Time
	// Between those times it has pending peers.
	behindSince, behindUntil time.Time
	// isVacated is whether TiDB Operator has had its leaders moved away. host is the node that it last ran on.
	isVacated bool
	host      string
}

func (st *simStore) isBehind(now time.Time) bool { return st.up && now.Before(st.behindUntil) }

func (st *simStore) leaders() int {
	if st.isVacated {
		return 0
	}
	return leadersPerStore
}

func (st *simStore) fallBehind(now time.Time, d time.Duration) {
	if !st.isBehind(now) {
		st.behindSince = now
	}
	if until := now.Add(d); until.After(st.behindUntil) {
		st.behindUntil = until
	}
}

func storeID(pod string) string { return strconv.Itoa(int(crc32.ChecksumIEEE([]byte(pod)))) }

// peersOf returns the pods of the pod's component in its database, itself included.
func (s *sim) peersOf(pod *corev1.Pod) table[*corev1.Pod] {
	return s.pods.where(func(other *corev1.Pod) bool {
		return isLongRunning(other) && componentOf(other) == componentOf(pod) && databaseOf(other) == databaseOf(pod)
	})
}

func (p *placementDriver) elect(leader *corev1.Pod, now time.Time) {
	p.leader, p.elections, p.elected = leader, p.elections+1, now
}

// runPDs holds the elections, and takes the stores' heartbeats.
func (s *sim) runPDs() {
	members := map[*placementDriver]table[*corev1.Pod]{}
	for _, p := range s.pds {
		for _, store := range p.stores {
			store.up = false
		}
	}
	for _, pod := range s.pods.where(hasQuorum) {
		p := s.pds[databaseOf(pod)]
		if p == nil {
			p = &placementDriver{stores: map[string]*simStore{}, hostLabels: s.layout.hostLabels}
			s.pds[databaseOf(pod)] = p
		}
		if componentOf(pod) == "pd" {
			members[p] = append(members[p], pod)
		} else {
			p.hearFrom(pod, s.now())
		}
	}
	for _, p := range s.pds {
		switch up := members[p].where(isUp); {
		case 2*len(up) <= len(members[p]):
			p.leader = nil
		case p.leader == nil || !slices.ContainsFunc(up, func(pod *corev1.Pod) bool { return pod.UID == p.leader.UID }):
			p.elect(up[0], s.now())
		}
	}
}

func (p *placementDriver) hearFrom(pod *corev1.Pod, now time.Time) {
	store := p.stores[pod.Name]
	if store == nil {
		store = &simStore{lastHeartbeat: now}
		p.stores[pod.Name] = store
	}
	if !isUp(pod) {
		return
	}
	if started := cluster.Condition(pod, corev1.PodReady).LastTransitionTime.Time; store.pod != pod.UID || !store.started.Equal(started) {
		store.pod, store.started = pod.UID, started
		store.fallBehind(now, catchUpTime)
	}
	store.up, store.lastHeartbeat, store.host = true, now, pod.Spec.NodeName
}

// hasQuorum is true of the pods of PD and TiKV.
func hasQuorum(pod *corev1.Pod) bool { return componentOf(pod) == "pd" || componentOf(pod) == "tikv" }

// Dial changes nothing, because kuo asks several databases at once.
func (c *connection) Dial(_ context.Context, to cluster.Endpoint) (cluster.PodServer, error) {
	s := c.sim
	p := s.pds[databaseOf(to.Pod)]
	if p == nil || !isUp(s.pods.get(to.Pod.Namespace, to.Pod.Name)) || s.now().Before(p.silentUntil) {
		return nil, errors.New("connection refused")
	}
	return pdServer{p, to.Pod.Name, s.now()}, nil
}

type pdServer struct {
	*placementDriver
	pod string
	now time.Time
}

func (pdServer) Close() {}

func (p pdServer) Get(_ context.Context, path string) (io.ReadCloser, error) {
	if p.leader == nil {
		return nil, cluster.StatusError(http.StatusServiceUnavailable)
	}
	var body string
	switch strings.TrimPrefix(path, "pd/api/v1/") {
	case "leader":
		body = fmt.Sprintf(`{"name":%q}`, p.leader.Name)
	case "stores":
		body = p.listStores()
	case "config/replicate":
		body = `{"max-replicas":3}`
	case "config/schedule":
		body = `{"low-space-ratio":0.8}`
	case "config/rules":
		if body = `[{"count":3}]`; p.hostLabels {
			body = `[{"count":3,"location_labels":["host"]}]`
		}
	case "regions/check/down-peer":
		body = fmt.Sprintf(`{"count":%d}`, p.downPeers())
	case "regions/check/miss-peer":
		body = fmt.Sprintf(`{"count":%d}`, p.missingPeers())
	case "metrics":
		body = fmt.Sprintln("etcd_server_leader_changes_seen_total", p.elections)
		if p.pod == p.leader.Name {
			body += fmt.Sprintln(`pd_regions_status{type="down-peer-region-count"}`, p.downPeers())
			body += fmt.Sprintln(`pd_regions_status{type="miss-peer-region-count"}`, p.missingPeers())
		}
	case "pd/api/v2/ready":
	case "tiflash/store-status":
		body = "Running"
	default:
		return nil, cluster.StatusError(http.StatusNotFound)
	}
	return io.NopCloser(strings.NewReader(body)), nil
}

func (p pdServer) regions() int { return leadersPerStore * len(p.stores) }

// regionsIf counts all regions if something is wrong with them, unless the leader is too new to know.
func (p pdServer) regionsIf(wrong bool) int {
	if !wrong || p.now.Sub(p.elected) < blindTime {
		return 0
	}
	return p.regions()
}

func (p pdServer) missingPeers() int { return p.regionsIf(len(p.stores) < 3) }

func (p pdServer) downPeers() int {
	return p.regionsIf(slices.ContainsFunc(slices.Collect(maps.Values(p.stores)), func(st *simStore) bool { return p.now.Sub(st.lastHeartbeat) >= downPeerTime }))
}

func (p pdServer) listStores() string {
	var entries []string
	for _, name := range slices.Sorted(maps.Keys(p.stores)) {
		store, state := p.stores[name], "Up"
		if p.now.Sub(store.lastHeartbeat) >= 20*time.Second {
			state = "Disconnected"
		}
		entries = append(entries, fmt.Sprintf(
			`{"store":{"id":%s,"state_name":%q,"labels":[{"key":"host","value":%q}]},"status":{"region_count":%d,"leader_count":%d,"pending_peer_count":%d,"start_ts":%q,"last_heartbeat_ts":%q}}`,
			storeID(name), state, store.host, p.regions(), store.leaders(), p.regionsIf(store.isBehind(p.now)), store.started.Format(time.RFC3339), store.lastHeartbeat.Format(time.RFC3339)))
	}
	return `{"stores":[` + strings.Join(entries, ",") + `]}`
}
