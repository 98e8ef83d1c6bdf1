package cli

import (
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
)

// The names under which kubectl runs a plugin, and asks it for completions.
const (
	pluginName    = "kubectl-kuo"
	completerName = "kubectl_complete-kuo"
)

// invokedAs gives root its arguments, and the name that the user knows it by.
func invokedAs(root *cobra.Command, argv []string) *cobra.Command {
	args := argv[1:]
	switch strings.TrimSuffix(filepath.Base(argv[0]), ".exe") {
	case completerName:
		args = append([]string{cobra.ShellCompRequestCmd}, args...)
		fallthrough
	case pluginName:
		root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl kuo"}
		root.CompletionOptions.DisableDefaultCmd = true // kubectl's own script does the job.
	}
	root.SetArgs(args)
	return root
}
