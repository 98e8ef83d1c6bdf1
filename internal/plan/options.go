package plan

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/internal/text"
	"github.com/kuo/kuo/steps"
)

// Options say what to plan. Each is written as the flag of kuo plan that has its
// name, and errors name that flag. A pointer is nil if the option is not given.
type Options struct {
	// DataPlanes are IDs, in the order of their waves.
	DataPlanes                               []string
	To, Via, Waves, Schedule                 string
	TTL, Name, Namespace                     string
	StartDeadline, Window, Soak, HealthQuery *string
	ResourcePools                            []string
	Batch                                    int
	NoCleanup                                bool
	Interruptible                            *bool
	AllowDowntime, AllowFewerNodes           bool
	Approve                                  []string
	RetryDuration                            *string

	// ReplaceNodes, ReplaceSelector and ReplaceOlderThan choose nodes to replace. With any of them, To may be empty.
	ReplaceNodes                      []string
	ReplaceSelector, ReplaceOlderThan *string

	// Fleet takes the place of DataPlanes and Waves.
	Fleet                   *Fleet
	Rollout, WaveSoak       *string
	MaxRunning, MaxFailures *int32
	ApproveWaves            bool
	// Summary is whether no manifest is wanted, so that a fleet file needs no Rollout.
	Summary bool
}

// A Planner holds options that have been checked.
type Planner struct {
	dataPlanes    []string
	waves         []wave
	windows       map[string]*crd.Window // of the data planes that have their own
	goal          steps.Goal
	template      crd.Operation // what every operation has
	rollout       crd.Rollout   // without its waves; it has no name if none is wanted
	approveWaves  bool
	waveSoak      string
	start, now    time.Time
	startDeadline *string // nil for the default

	soak, healthQuery, retryDuration string
	interruptible                    *bool
	allowDowntime, allowFewerNodes   bool
	approve                          approvals
}

// New reads the options, and reports every one that is wrong.
func New(o Options, now time.Time) (*Planner, error) {
	var errs []error
	check := func(flag string, err error) {
		if err != nil {
			errs = append(errs, fmt.Errorf("--%s: %w", flag, err))
		}
	}
	p := &Planner{
		now: now, goal: steps.Goal{Batch: o.Batch, NoCleanup: o.NoCleanup},
		interruptible: o.Interruptible, allowDowntime: o.AllowDowntime, allowFewerNodes: o.AllowFewerNodes,
	}
	if o.Fleet != nil {
		errs = append(errs, p.useFleet(o.Fleet, o.Rollout != nil || o.Summary))
	} else {
		p.dataPlanes = o.DataPlanes
		check("data-plane", checkIDs(o.DataPlanes))
		ends, err := waveEnds(o.Waves, len(o.DataPlanes))
		check("waves", err)
		for _, end := range ends {
			p.waves = append(p.waves, wave{end: end})
		}
	}
	p.readRollout(o, check)
	var err error
	replace := readReplace(o, now, check)
	switch {
	case o.To != "":
		p.goal.To, err = crd.ParseVersion(o.To)
		check("to", err)
	case replace == nil:
		check("to", errors.New("give a version, such as 1.34; or to keep the version, choose nodes with "+ReplaceFlags))
	default:
		check("via", unless(o.Via == "", "it names the hops of an upgrade; add --to, or leave the flag out"))
	}
	p.goal.Via, err = crd.ParseVersions(o.Via)
	check("via", err)
	check("batch", unless(o.Batch >= 0, "give a number of resource pools, or 0 for no batches"))
	// An unset shell variable must not turn a canary into a whole upgrade, or drop a gate.
	check("resource-pools", unless(o.ResourcePools == nil || len(o.ResourcePools) > 0, "name a resource pool, or leave the flag out to move all"))
	for _, id := range o.ResourcePools {
		p.goal.ResourcePools = append(p.goal.ResourcePools, strings.TrimSpace(id))
	}
	if o.HealthQuery != nil {
		p.healthQuery = strings.TrimSpace(*o.HealthQuery)
		check("health-query", unless(p.healthQuery != "", "give a query, or leave the flag out"))
		check("health-query", unless(!strings.Contains(strings.ToLower(p.queryFor("")), "{{dataplane"),
			"write the placeholder as a whole string, with its double quotes: "+DataPlaneMark))
	}
	if o.Soak != nil {
		p.soak, err = tidyDuration(*o.Soak)
		check("soak", err)
	}
	if o.RetryDuration != nil {
		d, err := crd.ParseDuration(*o.RetryDuration)
		p.retryDuration = text.Duration(d)
		check("retry-duration", err)
	}
	p.approve, err = readApprovals(o.Approve)
	check("approve", err)

	op := &p.template
	op.APIVersion, op.Kind, op.Name, op.Namespace = crd.APIVersion, crd.Kind, o.Name, o.Namespace
	op.Spec = crd.Spec{Replace: replace, TTL: o.TTL, Schedule: strings.ToUpper(strings.TrimSpace(o.Schedule))}
	if op.Spec.Schedule == "NOW" {
		op.Spec.Schedule = now.UTC().Format(time.RFC3339)
	}
	p.start, err = op.Spec.Start()
	check("schedule", err)
	if o.Window != nil {
		op.Spec.Window, err = parseWindow(*o.Window)
		check("window", err)
	}
	if o.StartDeadline != nil {
		deadline, err := tidyDuration(*o.StartDeadline)
		p.startDeadline = &deadline
		check("start-deadline", err)
	}
	if o.Rollout == nil {
		op.Spec.Freezes = p.rollout.Spec.Freezes
	}
	_, _, err = op.Spec.Lifetime()
	check("ttl", err)
	check("name", unless(o.Name == "" || len(p.dataPlanes) < 2, "several operations cannot share a name; leave the flag out"))
	check("name", unless(o.Name == "" || len(validation.IsDNS1123Subdomain(o.Name)) == 0, "use lower-case letters, digits, - and ."))
	check("namespace", unless(o.Namespace == "" || len(validation.IsDNS1123Label(o.Namespace)) == 0, "use lower-case letters, digits and -"))
	return p, errors.Join(errs...)
}

// upgrades is false if the plan only replaces nodes.
func (p *Planner) upgrades() bool { return p.goal.To != crd.Version{} }

func unless(ok bool, remedy string) error {
	if ok {
		return nil
	}
	return errors.New(remedy)
}

func checkIDs(ids []string) error {
	missing, seen := errors.New("give the ID that the backends know the data plane by"), map[string]bool{}
	if len(ids) == 0 {
		return missing
	}
	for _, id := range ids {
		switch {
		case id == "":
			return fmt.Errorf("an entry is empty; %w", missing)
		case !utf8.ValidString(id):
			return fmt.Errorf("%.64q is not UTF-8, so no manifest can hold it; check the ID", id)
		case seen[id]:
			return fmt.Errorf("%.64q is given twice; keep the one in the wave that you mean", id)
		}
		seen[id] = true
	}
	return nil
}

// tidyDuration returns a duration as a spec should have it, and nothing for zero.
func tidyDuration(s string) (string, error) {
	d, err := crd.ParseDuration(s)
	if d == 0 {
		return "", err
	}
	return text.Duration(d), nil
}

// ExampleWindow shows how Options.Window is written.
const ExampleWindow = "Sat,Sun 22:00-04:00 Europe/Berlin"

// parseWindow reads "[DAYS] START-END [ZONE]". Days have commas between them,
// and may be ranges such as Mon-Fri.
func parseWindow(s string) (*crd.Window, error) {
	fields := strings.Fields(strings.ReplaceAll(s, ",", " "))
	at := slices.IndexFunc(fields, func(field string) bool { return unicode.IsDigit(rune(field[0])) })
	if at < 0 || len(fields) > at+2 || !strings.Contains(fields[at], "-") {
		return nil, fmt.Errorf("%.64q is not a window; write it like '%s', where the days and the zone may be left out", s, ExampleWindow)
	}
	w := &crd.Window{TimeZone: strings.Join(fields[at+1:], "")}
	w.Start, w.End, _ = strings.Cut(fields[at], "-")
	for _, field := range fields[:at] {
		ends := strings.Split(field, "-")
		first, last := text.Weekday(ends[0]), text.Weekday(ends[len(ends)-1])
		if first < 0 || last < 0 || len(ends) > 2 {
			return nil, fmt.Errorf("%.64q is not a day; write it like Sat, Saturday or Mon-Fri", field)
		}
		for i := range (last-first+7)%7 + 1 {
			if day := ((first + i) % 7).String()[:3]; !slices.Contains(w.Days, day) {
				w.Days = append(w.Days, day)
			}
		}
	}
	_, err := w.Opens(time.Time{})
	return w, err
}

// DataPlaneMark stands for the ID in a health query. It includes its quotes, so
// that an ID can only ever be a string there.
const DataPlaneMark = `"{{dataPlane}}"`

func (p *Planner) queryFor(dataPlane string) string {
	return strings.ReplaceAll(p.healthQuery, DataPlaneMark, strconv.Quote(dataPlane))
}

const maxOption = 4096 // the CRD's bound

// guard puts --health-query and --retry-duration on every step, --soak and the waivers on the
// component steps, --interruptible on the steps that it concerns, and the approvals.
func (p *Planner) guard(plan []crd.Step, dataPlane string, personDeletesNodes bool) error {
	query := p.queryFor(dataPlane)
	if utf8.RuneCountInString(query) > maxOption {
		return fmt.Errorf("--health-query: it is longer than %d characters; move part of it into a recording rule", maxOption)
	}
	for _, step := range plan {
		if query != "" {
			step.Options[crd.OptionHealthQuery] = query
		}
		if p.retryDuration != "" {
			step.Options[crd.OptionRetryDuration] = p.retryDuration
		}
		if p.approve.cover(step, personDeletesNodes) {
			step.Options[crd.OptionApproval] = required
		}
		if p.soak != "" && steps.MovesComponents(step) {
			step.Options[crd.OptionSoak] = p.soak
		}
		if p.allowDowntime && steps.MovesComponents(step) {
			step.Options[crd.OptionAllowDowntime] = "true"
		}
		if p.allowFewerNodes && steps.MovesComponents(step) {
			step.Options[crd.OptionAllowFewerNodes] = "true"
		}
		// "true" is the default. Written out, it has preflight warn of a backend that cannot stop a move.
		if p.interruptible != nil && (!*p.interruptible || steps.MovesComponents(step)) {
			step.Options[crd.OptionInterruptible] = strconv.FormatBool(*p.interruptible)
		}
	}
	return nil
}
