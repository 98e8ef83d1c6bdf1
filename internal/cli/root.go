// Package cli is kuo's command line: the operator, and the tools of the people
// who use it. Each command has a file of its own.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/klog/v2"
)

// Main runs the command line and returns the exit code.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // A second signal kills.
	defer klog.Flush()
	if err := invokedAs(newRootCommand(), os.Args).ExecuteContext(ctx); err != nil {
		fmt.Fprintln(os.Stderr, "kuo:", err)
		return 1
	}
	return 0
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "kuo",
		Short:         "Upgrade Kubernetes and replace nodes underneath live TiDB clusters",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.AddCommand(newRunCommand(), newBackendCommand(), newPlanCommand(), newCheckCommand(), newSimulateCommand(), newVersionCommand())
	root.AddCommand(newStatusCommand(), newWatchCommand(), newPauseCommand(), newResumeCommand())
	root.AddCommand(newApproveCommand(), newRetryCommand(), newAbortCommand(), newRollbackCommand(), newSkipCommand(), newReportCommand(), newReleaseCommand())
	return root
}

// untilStopped is the RunE of a service: its flags may come from the
// environment, and being told to stop is no error.
func untilStopped(run func(context.Context) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, _ []string) error {
		if err := fromEnvironment(cmd.Flags()); err != nil {
			return err
		}
		if err := run(cmd.Context()); cmd.Context().Err() == nil {
			return err
		}
		klog.Info("Stopped")
		return nil
	}
}

// fromEnvironment gives each flag that was not passed the value of KUO_<FLAG_NAME>.
func fromEnvironment(flags *pflag.FlagSet) error {
	var errs error
	flags.VisitAll(func(f *pflag.Flag) {
		name := "KUO_" + strings.ToUpper(strings.ReplaceAll(f.Name, "-", "_"))
		if value := strings.TrimSpace(os.Getenv(name)); value != "" && !f.Changed {
			if err := flags.Set(f.Name, value); err != nil {
				errs = errors.Join(errs, fmt.Errorf("%s: %w", name, err))
			}
		}
	})
	return errs
}
