package tidbv1

import (
	"fmt"
	"strings"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/internal/builtin/cluster"
	"github.com/kuo/kuo/internal/builtin/driver"
)

// An operatorState is what the pods of TiDB Operator's controller manager show of it.
type operatorState struct {
	// problem is why it does not count as running, or "".
	problem string
	// tags are those of its ready pods' images. A canary runs beside another version.
	tags []string
}

func findOperator(s *cluster.Snapshot) (o operatorState) {
	pods, problem := driver.ReadyOperators(s, "controller-manager")
	for _, pod := range pods {
		image, _, _ := strings.Cut(driver.OperatorImage(pod), "@")
		_, tag, _ := strings.Cut(image[strings.LastIndex(image, "/")+1:], ":")
		o.tags = append(o.tags, tag)
	}
	o.problem = problem
	return o
}

// olderThan returns a tag that is below the version, and a tag that is no version at all. Each is nil if there is none.
func (o operatorState) olderThan(version string) (older, unreadable *string) {
	needed, _ := crd.ParseVersion(version) // The callers give constants.
	for _, tag := range o.tags {
		if running, err := crd.ParseVersion(tag); err != nil {
			unreadable = &tag
		} else if !running.Reached(needed) {
			older = &tag
		}
	}
	return older, unreadable
}

// handoverBlocker lets an unknown version pass: a handover that is ignored takes no pod down, and is withdrawn in the end.
func (o operatorState) handoverBlocker(k kind) string {
	if k.handoverSince == "" {
		return ""
	}
	if older, _ := o.olderThan(k.handoverSince); older != nil {
		return fmt.Sprintf("TiDB Operator %.40s ignores a request to move a %s pod; update TiDB Operator to %s or later", *older, k.name, k.handoverSince)
	}
	return ""
}

// replacementObstacle needs a known version: a request to replace a volume cannot be withdrawn, and one that is ignored fires after a later update.
func (o operatorState) replacementObstacle(k kind) string {
	switch older, unreadable := o.olderThan(k.replacementSince); {
	case older != nil:
		return fmt.Sprintf("TiDB Operator %.40s cannot replace the volumes of %s; update TiDB Operator to %s or later", *older, k.name, k.replacementSince)
	case unreadable != nil:
		return fmt.Sprintf("the tag %.40q of TiDB Operator's image does not show that it is %s or later; run an image that is tagged with its version", *unreadable, k.replacementSince)
	}
	return ""
}
