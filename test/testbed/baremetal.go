package testbed

import (
	"context"
	"errors"
)

// BareMetalPods counts a PD, a TiKV and a TiDB on each of three machines, and discovery.
const BareMetalPods = 10

// StartBareMetal returns a cluster with a healthy database on three machines, whose names it returns too.
// The volumes are local disks, and no other node can take a pod of the database. It outlives ctx: call Stop.
func StartBareMetal(ctx context.Context, which Real) (_ *SelfManaged, machines []string, _ error) {
	s, err := StartEmpty(ctx, which)
	if err != nil {
		return nil, nil, err
	}
	if machines, err = s.deployOnBareMetal(ctx); err != nil {
		return nil, nil, errors.Join(err, s.Stop())
	}
	return s, machines, nil
}

func (s *SelfManaged) deployOnBareMetal(ctx context.Context) (machines []string, _ error) {
	if _, err := s.AddNode(ctx, admin); err != nil {
		return nil, err
	}
	for range 3 {
		node := s.newNode(Group{Role: "tikv", Zone: zones[0]}, "metal")
		if err := s.addNode(ctx, node); err != nil {
			return nil, err
		}
		machines = append(machines, node.Name)
	}
	s.turn.Lock()
	s.diskNodes = machines
	s.turn.Unlock()
	s.watch(Namespace)
	if err := s.apply(ctx, "bareMetal", struct{ Namespace string }{Namespace}); err != nil {
		return nil, err
	}
	if err := s.Await(ctx, func() error { return s.Serving(ctx, BareMetalPods) }); err != nil {
		return nil, err
	}
	return machines, s.awaitDatabase(ctx, Namespace)
}
