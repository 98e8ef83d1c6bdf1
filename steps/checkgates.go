package steps

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kuo/kuo/crd"
)

// checkGates checks the fields that say when an operation may go ahead.
func (c *checker) checkGates() {
	deadline, err := c.Spec.Deadline()
	c.field("spec.startDeadline", err)
	if c.Spec.Window != nil {
		start, startErr := c.Spec.Start()
		opens, err := c.Spec.Window.Opens(start)
		if err != nil {
			for line := range strings.Lines(err.Error()) {
				c.Problems = append(c.Problems, "spec.window."+strings.TrimSpace(line))
			}
		} else if startErr == nil && deadline > 0 && c.From == 0 && opens.Sub(start) >= deadline {
			c.problem("it passes before the window opens, at %s; lengthen it, or move spec.schedule into the window", opens.Format(time.RFC3339))
		}
	}
	for i, name := range c.Spec.After {
		if c.where = fmt.Sprintf("spec.after[%d]", i); len(validation.IsDNS1123Subdomain(name)) > 0 {
			c.problem("%.64q is not the name of an operation; give the name alone, of one in the same namespace", name)
		} else if name == c.Name {
			c.problem("an operation cannot wait for itself; remove the name")
		}
	}
}

// promQLText matches the strings and comments of a query, where brackets mean nothing.
var promQLText = regexp.MustCompile(`"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|` + "`[^`]*`|#.*")

// isQuery finds what can be found without Prometheus: a query that was cut short.
func isQuery(s crd.Step, _ string) error {
	unbalanced := errors.New("its quotes or brackets do not match; try it in Prometheus, and quote it as a YAML string")
	var open []int
	for _, r := range promQLText.ReplaceAllString(s.HealthQuery(), "") {
		switch opener, closer := strings.IndexRune("([{", r), strings.IndexRune(")]}", r); {
		case opener >= 0:
			open = append(open, opener)
		case closer >= 0 && len(open) > 0 && open[len(open)-1] == closer:
			open = open[:len(open)-1]
		case closer >= 0 || strings.ContainsRune("\"'`", r):
			return unbalanced
		}
	}
	if len(open) > 0 {
		return unbalanced
	}
	return nil
}
