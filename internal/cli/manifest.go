package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kuo/kuo/crd"
	"github.com/kuo/kuo/steps"
)

var notInNames = regexp.MustCompile(`[^a-z0-9]+`)

// operationName differs between the stages of one upgrade, because a completed
// operation takes no new plan.
func operationName(spec *crd.Spec, goal steps.Goal) string {
	slug := func(s string) string {
		s = notInNames.ReplaceAllString(strings.ToLower(s), "-")
		return strings.Trim(s[:min(len(s), 80)], "-")
	}
	// distinct marks a slug that other IDs could have too.
	distinct := func(id string) string {
		if slug(id) == id {
			return id
		}
		return strings.TrimPrefix(fmt.Sprintf("%s-%08x", slug(id), crc32.ChecksumIEEE([]byte(id))), "-")
	}
	name := distinct(spec.DataPlaneID) + "-to-" + slug(goal.To.Bare())
	switch {
	case len(goal.ResourcePools) > 0:
		return name + "-canary-" + distinct(strings.Join(goal.ResourcePools, ","))
	case goal.NoCleanup:
		return name + "-move"
	case spec.Steps[0].Options[crd.OptionVersionsToDelete] != "":
		return name + "-cleanup"
	case spec.Steps[0].Target != "dataplane-infra":
		return name + "-rest"
	}
	return name
}

// printManifests prints operations with their fields in the order of the Go
// types, which is the order that people read them in.
func printManifests(out io.Writer, format string, ops ...*crd.Operation) error {
	asYAML := yaml.NewEncoder(out)
	asYAML.SetIndent(2)
	asYAML.CompactSeqIndent()
	for _, op := range ops {
		data, err := json.MarshalIndent(op, "", "  ")
		if err != nil {
			return err
		}
		if format == "json" {
			_, err = fmt.Fprintf(out, "%s\n", data)
		} else if document := new(yaml.Node); yaml.Unmarshal(data, document) != nil {
			err = errors.New("an ID has characters that YAML cannot hold; use -o json")
		} else {
			unbrace(document)
			fields := document.Content[0].Content
			copy(fields, slices.Concat(fields[2:4], fields[:2])) // TypeMeta has kind before apiVersion.
			err = asYAML.Encode(document)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// unbrace turns JSON into block YAML. Values that could be any text keep their
// quotes, so that no reader takes "1.30" for a number or "no" for false.
func unbrace(node *yaml.Node) {
	if node.Kind == yaml.ScalarNode {
		return
	}
	node.Style = 0
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && (i%2 == 0 || slices.Contains([]string{"apiVersion", "kind", "target"}, node.Content[i-1].Value)) {
			child.Style = 0
		}
		unbrace(child)
	}
}
