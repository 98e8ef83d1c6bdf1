package controller

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/csng"
	"github.com/kuo/kuo/steps"
)

// A reading is what came of asking some of the backends.
type reading struct {
	steps.Observation
	asked  steps.Source
	began  time.Time
	faults []fault
	health map[string]error // by query
}

type fault struct {
	from steps.Source
	err  error
}

// have reports whether the sources have been read. If not, the decision
// becomes a request to read them, and the caller's result is discarded.
func (d *decider) have(sources steps.Source) bool {
	d.need.sources |= sources &^ d.seen.asked
	return d.need.none()
}

// observe stores what the sources said, or returns why that cannot be trusted.
func (d *decider) observe(sources steps.Source) error {
	var errs readErrors
	var good steps.Source
	for _, source := range []steps.Source{steps.DPMGR, steps.CSNG, steps.TiCDC} {
		if source&sources == 0 {
			continue
		}
		if err := d.distrust(source); err == nil {
			good |= source
		} else if !slices.ContainsFunc(errs, func(e error) bool { return errors.Is(e, err) }) {
			errs = append(errs, err)
		}
	}
	snapshot(&d.status, &d.seen.Observation, good, d.op.Spec.TargetVersion)
	if len(errs) > 0 {
		return errs
	}
	return nil
}

func (d *decider) distrust(source steps.Source) error {
	if i := slices.IndexFunc(d.seen.faults, func(f fault) bool { return f.from&source != 0 }); i >= 0 {
		return d.seen.faults[i].err
	}
	name, pools := "CSNG", d.seen.CSNG
	if source == steps.TiCDC {
		name, pools = "TiCDC-Service", d.seen.TiCDC
	}
	if source == steps.DPMGR || slices.ContainsFunc(pools, func(p csng.ResourcePool) bool { return len(p.Components) > 0 }) {
		return nil
	}
	for _, pool := range d.status.ResourcePools {
		if slices.ContainsFunc(pool.Components, func(c crd.Component) bool { return sourceOf(c) == source }) {
			return fmt.Errorf("%s lists no components, though it did earlier; check that service, and only if they are truly gone, remove status.resourcePools", name)
		}
	}
	return nil
}

// readErrors is errors.Join on one line.
type readErrors []error

func (e readErrors) Unwrap() []error { return e }

func (e readErrors) Error() string {
	messages := make([]string, len(e))
	for i, err := range e {
		messages[i] = err.Error()
	}
	return strings.Join(messages, "; ")
}
