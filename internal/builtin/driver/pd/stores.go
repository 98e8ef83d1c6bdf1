package pd

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kuo/kuo/internal/builtin/driver"
	"github.com/kuo/kuo/internal/text"
)

const (
	// regionsPerMinute is PD's default limit on the replicas that one store takes in.
	regionsPerMinute = 15
	gibibyte         = 1 << 30
)

// Stores are a database's stores, and the rules that they must go on meeting without one of them.
type Stores struct {
	all       []store
	replicate struct {
		MaxReplicas    int    `json:"max-replicas"`
		IsolationLevel string `json:"isolation-level"`
	}
	schedule struct {
		// LowSpaceRatio is how full a store may be and still be given replicas.
		LowSpaceRatio float64 `json:"low-space-ratio"`
	}
	tiflashRules []struct{ Count int }
}

type store struct {
	Store struct {
		ID     json.Number
		State  string `json:"state_name"`
		Labels []struct{ Key, Value string }
	}
	Status struct {
		Capacity, Available size
		Used                *size `json:"used_size"`
		Regions             int   `json:"region_count"`
	}
}

func (s store) label(key string) string {
	for _, label := range s.Store.Labels {
		if strings.EqualFold(label.Key, key) {
			return label.Value
		}
	}
	return ""
}

// A size is in bytes. PD writes it like 931.5GiB.
type size float64

func (s *size) UnmarshalText(data []byte) error {
	quantity, err := resource.ParseQuantity(strings.TrimSuffix(string(data), "B"))
	*s = size(quantity.AsApproximateFloat64())
	return err
}

func (c client) readStores(ctx context.Context) (*Stores, error) {
	decode := func(path string, into any) error {
		return c.get(ctx, path, func(reply *json.Decoder) error { return reply.Decode(into) })
	}
	s := &Stores{}
	var listing struct{ Stores []store }
	if err := decode("stores", &listing); err != nil {
		return nil, err
	}
	s.all = listing.Stores
	err := errors.Join(decode("config/replicate", &s.replicate), decode("config/schedule", &s.schedule))
	if slices.ContainsFunc(s.all, func(s store) bool { return s.label("engine") == "tiflash" }) {
		err = errors.Join(err, decode("config/rules/group/tiflash", &s.tiflashRules))
	}
	if err == nil && (s.replicate.MaxReplicas == 0 || s.schedule.LowSpaceRatio == 0) {
		err = errors.New("its configuration has no max-replicas or low-space-ratio")
	}
	return s, err
}

// Drain judges the removal of one store. Others that are down count, for they are waited for.
func (s *Stores) Drain(id string) driver.Drain {
	i := slices.IndexFunc(s.all, func(s store) bool { return s.Store.ID.String() == id })
	if i < 0 || s.all[i].Status.Used == nil {
		return driver.Drain{Obstacle: "PD does not report the size of its store"}
	}
	leaving := s.all[i]
	replicas, isolation := s.replicate.MaxReplicas, s.replicate.IsolationLevel
	if leaving.label("engine") == "tiflash" {
		replicas, isolation = 0, ""
		for _, rule := range s.tiflashRules {
			replicas = max(replicas, rule.Count)
		}
	}
	others := slices.DeleteFunc(slices.Clone(s.all), func(other store) bool {
		return other.Store.ID == leaving.Store.ID || other.label("engine") != leaving.label("engine") ||
			other.Store.State == "Offline" || other.Store.State == "Tombstone"
	})
	d := driver.Drain{Regions: leaving.Status.Regions}
	if len(others) < replicas {
		d.Obstacle = fmt.Sprintf("%s would be left for %s of each region; raise replicas by %d",
			text.Count(len(others), "store"), text.Count(replicas, "replica"), replicas-len(others))
		return d
	}
	if domains := s.domains(isolation, leaving); isolation != "" && domains <= replicas {
		// Every other domain has a replica already.
		domain := leaving.label(isolation)
		if others = slices.DeleteFunc(others, func(other store) bool { return other.label(isolation) != domain }); len(others) == 0 {
			d.Obstacle = fmt.Sprintf("PD keeps replicas apart by %.64s, and no other store is in %.64q; raise replicas, so that one is", isolation, domain)
			return d
		}
	}
	var free size
	for _, other := range others {
		free += max(other.Status.Available-other.Status.Capacity*size(1-s.schedule.LowSpaceRatio), 0)
	}
	if used := *leaving.Status.Used; free < used && d.Regions > 0 {
		d.Obstacle = fmt.Sprintf("it holds %.1f GiB, and the other stores can take %.1f GiB; raise replicas", used/gibibyte, free/gibibyte)
	}
	d.Takes = time.Duration(d.Regions/regionsPerMinute/max(len(others), 1)) * time.Minute
	return d
}

// domains counts the values that a label has among the stores of one's kind.
func (s *Stores) domains(key string, like store) int {
	values := sets.New[string]()
	for _, other := range s.all {
		if other.label("engine") == like.label("engine") && other.Store.State != "Tombstone" {
			values.Insert(other.label(key))
		}
	}
	return len(values)
}
