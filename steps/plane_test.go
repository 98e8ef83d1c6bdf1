package steps

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/csng"
	"github.com/kuo/kuo/dpmgr"
)

// planeOn returns a healthy data plane with everything on one version.
func planeOn(version string) *Observation {
	running := func(id, componentType string) csng.Component {
		return csng.Component{ID: id, ComponentType: componentType, Phase: csng.PhaseRunning, NodeVersion: version}
	}
	return &Observation{
		Infra: dpmgr.K8sInformation{
			TargetVersion: version,
			ControlPlane:  dpmgr.ControlPlane{Version: version},
			Addons:        []dpmgr.Addon{{Name: "coredns", Version: "v1.12.1", TargetVersion: "v1.12.1", K8sVersion: version}},
			NodePools:     []dpmgr.NodePool{{Name: "admin", Kind: dpmgr.KindAdmin, Version: version, Ready: true}, workerPool(version)},
		},
		CSNG: []csng.ResourcePool{
			{ID: "a", Components: []csng.Component{running("tikv-1", "TIKV"), running("pd-1", "PD")}},
			{ID: "b", Components: []csng.Component{running("tikv-2", "TIKV")}},
		},
		TiCDC: []csng.ResourcePool{{ID: "a", Components: []csng.Component{running("cdc-1", "TICDC")}}},
	}
}

func workerPool(version string) dpmgr.NodePool {
	return dpmgr.NodePool{Name: "w-" + version, Kind: dpmgr.KindWorker, Version: version, Ready: true}
}

// An edit changes a data plane for one row of a table.
type edit func(*Observation)

func (e edit) of(o *Observation) *Observation {
	if e != nil {
		e(o)
	}
	return o
}

func all(edits ...edit) edit {
	return func(o *Observation) {
		for _, e := range edits {
			e(o)
		}
	}
}

func put(id, phase, nodeVersion string) edit {
	return func(o *Observation) {
		for c := range o.components(AllSources) {
			if c.ID == id {
				c.Phase, c.NodeVersion = phase, nodeVersion
			}
		}
	}
}

func addPool(version string) edit {
	return func(o *Observation) { o.Infra.NodePools = append(o.Infra.NodePools, workerPool(version)) }
}

func to(target, version string) crd.Step { return crd.Step{Target: target, Version: version} }

func with(s crd.Step, option, value string) crd.Step {
	s.Options = map[string]string{option: value}
	return s
}

func deleting(versions, keep string) crd.Step {
	return with(to(crd.TargetCleanup, keep), crd.OptionVersionsToDelete, versions)
}

func judged(t *testing.T, s crd.Step, o *Observation) Progress {
	t.Helper()
	p, err := Judge(s, o)
	require.NoError(t, err)
	return p
}
