package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kuo/kuo/controller"
	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/internal/text"
	"github.com/kuo/kuo/steps"
)

type planOptions struct {
	dataPlane, to, via, output string
	goal                       steps.Goal
	template                   crd.Operation // what the flags say of every operation
	backends                   backendFlags
	notes                      []string
}

func newPlanCommand() *cobra.Command {
	var o planOptions
	backendFlags := o.backends.flags()
	cmd := &cobra.Command{
		Use:   "plan --data-plane ID --to VERSION",
		Short: "Print an operation that takes a data plane to a version",
		Long: "Read the backends, and print an operation with the steps that remain. Nothing is changed.\n" +
			"The backend flags can also be set as KUO_<FLAG_NAME>, such as KUO_DPMGR_URL.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := errors.Join(fromEnvironment(backendFlags), o.complete(time.Now())); err != nil {
				return err
			}
			return o.run(cmd.Context(), cmd.OutOrStdout(), cmd.ErrOrStderr())
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&o.dataPlane, "data-plane", "", "the data plane, as the backends name it")
	flags.StringVar(&o.to, "to", "", "the Kubernetes version to reach, such as 1.34 or v1.34.1")
	flags.StringVar(&o.via, "via", "", "full versions of the hops on the way, such as v1.32.9,v1.33.5")
	flags.StringVar(&o.template.Spec.Schedule, "schedule", "now", "the earliest start, in RFC 3339")
	flags.StringSliceVar(&o.goal.ResourcePools, "resource-pools", nil, "move only these resource pools, as a canary; no cleanup follows")
	flags.IntVar(&o.goal.Batch, "batch", 0, "split each component step into steps of this many resource pools")
	flags.BoolVar(&o.goal.NoCleanup, "no-cleanup", false, "keep the old nodes")
	flags.StringVar(&o.template.Spec.TTL, "ttl", "", "how long the finished operation is kept, or never (default: a year)")
	flags.StringVar(&o.template.Name, "name", "", "the operation's name (default: from the data plane and the version)")
	flags.StringVarP(&o.template.Namespace, "namespace", "n", "", "the operation's namespace (default: left to kubectl)")
	flags.StringVarP(&o.output, "output", "o", "yaml", "yaml or json")
	flags.AddFlagSet(backendFlags)
	return cmd
}

// complete reads the flags, and reports every one that is wrong.
func (o *planOptions) complete(now time.Time) error {
	var errs []error
	check := func(flag string, err error) {
		if err != nil {
			errs = append(errs, fmt.Errorf("--%s: %w", flag, err))
		}
	}
	unless := func(ok bool, remedy string) error {
		if ok {
			return nil
		}
		return errors.New(remedy)
	}
	var err error
	check("data-plane", unless(o.dataPlane != "", "give the ID that the backends know the data plane by"))
	o.goal.To, err = crd.ParseVersion(o.to)
	check("to", cmp.Or(err, unless(!strings.Contains(o.to, "+"), "leave out the + and what follows it")))
	o.goal.Via, err = crd.ParseVersions(o.via)
	check("via", cmp.Or(err, unless(!strings.Contains(o.via, "+"), "leave out the + and what follows it")))
	check("batch", unless(o.goal.Batch >= 0, "give a number of resource pools, or 0 for no batches"))
	check("output", unless(o.output == "yaml" || o.output == "json", "write yaml or json"))
	// An unset shell variable must not turn a canary into a whole upgrade.
	check("resource-pools", unless(o.goal.ResourcePools == nil || len(o.goal.ResourcePools) > 0, "name a resource pool, or leave the flag out to move all"))
	for i, id := range o.goal.ResourcePools {
		o.goal.ResourcePools[i] = strings.TrimSpace(id)
	}

	op := &o.template
	op.APIVersion, op.Kind, op.Spec.TargetVersion = crd.APIVersion, crd.Kind, o.goal.To.String()
	if op.Spec.Schedule = strings.ToUpper(strings.TrimSpace(op.Spec.Schedule)); op.Spec.Schedule == "NOW" {
		op.Spec.Schedule = now.UTC().Format(time.RFC3339)
	}
	start, err := op.Spec.Start()
	if check("schedule", err); now.Sub(start) > time.Minute {
		o.notes = append(o.notes, "--schedule is in the past, so the operation will start as soon as it is applied")
	}
	_, _, err = op.Spec.Lifetime()
	check("ttl", err)
	check("name", unless(op.Name == "" || len(validation.IsDNS1123Subdomain(op.Name)) == 0, "use lower-case letters, digits, - and ."))
	check("namespace", unless(op.Namespace == "" || len(validation.IsDNS1123Label(op.Namespace)) == 0, "use lower-case letters, digits and -"))
	return errors.Join(errs...)
}

func (o *planOptions) run(ctx context.Context, out, notes io.Writer) error {
	backends, err := o.backends.connect()
	if err != nil {
		return err
	}
	op, warnings, err := o.plan(ctx, backends, o.dataPlane)
	if err != nil {
		return err
	}
	for _, warning := range append(o.notes, warnings...) {
		_, _ = fmt.Fprintln(notes, "note:", warning)
	}
	if op == nil {
		return nil
	}
	return printManifests(out, o.output, op)
}

// plan returns an operation that has passed preflight, or nil if nothing remains.
func (o *planOptions) plan(ctx context.Context, backends controller.Backends, dataPlane string) (*crd.Operation, []string, error) {
	seen, err := backends.Observe(ctx, dataPlane)
	if err != nil {
		return nil, nil, err
	}
	op := new(o.template)
	if op.Spec.Steps, err = steps.Plan(o.goal, seen); err != nil {
		return nil, nil, err
	}
	if len(op.Spec.Steps) == 0 {
		return nil, []string{"nothing remains to be done"}, nil
	}
	var total time.Duration
	for _, step := range op.Spec.Steps {
		total += step.Timeout()
	}
	op.Spec.DataPlaneID, op.Spec.ExpectedDuration = dataPlane, text.Duration(total)
	op.Name = cmp.Or(op.Name, operationName(&op.Spec, o.goal))

	report := steps.Preflight{Spec: &op.Spec, NoTiCDC: backends.TiCDC == nil}.Play(seen)
	if len(report.Problems) > 0 {
		return nil, nil, fmt.Errorf("the plan would not pass preflight:\n  %s", strings.Join(report.Problems, "\n  "))
	}
	for _, step := range op.Spec.Steps {
		if v, err := crd.ParseVersion(step.Version); err == nil && o.goal.To.HasPatch() && !v.HasPatch() {
			report.Warnings = append(report.Warnings, "the hop to "+step.Version+" has no patch number; if your backend needs one, give it with --via")
			break
		}
	}
	for _, via := range o.goal.Via {
		if !slices.ContainsFunc(op.Spec.Steps, func(s crd.Step) bool { return s.Version == via.String() }) {
			report.Warnings = append(report.Warnings, fmt.Sprintf("--via %s is not used: the control plane has reached that minor version", via))
		}
	}
	return op, report.Warnings, nil
}
