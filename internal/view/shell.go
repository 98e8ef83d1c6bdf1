package view

import (
	"regexp"
	"strings"

	"github.com/kuo/kuo/internal/text"
)

// Shell spells commands that reach the cluster which the reader is looking at.
type Shell struct {
	// Program is "kuo" or "kubectl kuo".
	Program string
	// Context and Kubeconfig are the flags that the reader passed, if any.
	Context, Kubeconfig string
}

// Kuo returns a kuo command, in the namespace unless that is empty.
func (s Shell) Kuo(namespace string, args ...string) string {
	return s.command(s.Program, namespace, args)
}

// Kubectl returns a kubectl command, in the namespace unless that is empty.
func (s Shell) Kubectl(namespace string, args ...string) string {
	return s.command("kubectl", namespace, args)
}

func (s Shell) command(program, namespace string, args []string) string {
	words := []string{program}
	for _, arg := range args {
		words = append(words, quote(arg))
	}
	for _, flag := range [][2]string{{"-n", namespace}, {"--context", s.Context}, {"--kubeconfig", s.Kubeconfig}} {
		if flag[1] != "" {
			words = append(words, flag[0], quote(flag[1]))
		}
	}
	return strings.Join(words, " ")
}

var shellSafe = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

func quote(word string) string {
	if shellSafe.MatchString(word) {
		return word
	}
	parts := strings.Split(word, " ") // Every space of a path counts.
	for i, part := range parts {
		parts[i] = strings.ReplaceAll(text.Line(part, maxMessage), "'", `'\''`)
	}
	return "'" + strings.Join(parts, " ") + "'"
}
