package specfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxFileSize = 8 << 20
	// These two count what aliases stand for, which a small file can make endless.
	maxValues = 2_000_000
	maxDepth  = 200
)

type lineError struct {
	line    int
	message string
}

func (e lineError) Error() string { return e.message }

// parse returns the top of each document, up to the first that cannot be read.
func parse(r io.Reader) ([]*yaml.Node, error) {
	data, err := readText(r)
	if err != nil {
		return nil, err
	}
	if !bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		return parseYAML(data)
	}
	roots, err := parseJSON(data)
	if err != nil {
		// YAML may open with a brace too.
		if yamlRoots, yamlErr := parseYAML(data); yamlErr == nil {
			return yamlRoots, nil
		}
	}
	return roots, err
}

// readText returns UTF-8 with no byte-order mark.
func readText(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxFileSize+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxFileSize {
		return nil, fmt.Errorf("larger than the limit of %d MiB; split it", maxFileSize>>20)
	}
	if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err != nil {
		return nil, fmt.Errorf("%w; save the file as UTF-8", err)
	}
	number := 0
	for line := range bytes.Lines(data) {
		if number++; !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return nil, lineError{number, "this is not UTF-8 text; save the file as UTF-8"}
		}
	}
	return joinedMark.ReplaceAll(data, []byte("$1")), nil
}

var (
	// joinedMark is the byte-order mark of a file that was appended to another.
	joinedMark = regexp.MustCompile(`(\n---\r?\n)\x{FEFF}`)
	yamlError  = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)
)

func parseYAML(data []byte) (roots []*yaml.Node, err error) {
	decoder, budget := yaml.NewDecoder(bytes.NewReader(data)), maxValues
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			m := yamlError.FindStringSubmatch(err.Error())
			line, _ := strconv.Atoi(m[1]) // Not every error has one.
			return roots, explain(data, lineError{line, "not YAML: " + m[2] + "; check the quotes and the indentation from here on"})
		}
		if err := checkAliases(&document, document.Line, 0, &budget); err != nil {
			return roots, err
		}
		roots = append(roots, document.Content...)
	}
}

// checkAliases makes it safe to follow every alias under n.
func checkAliases(n *yaml.Node, firstLine, depth int, budget *int) error {
	if *budget--; *budget < 0 || depth > maxDepth {
		return lineError{n.Line, fmt.Sprintf("past the limit of %d values or %d levels; look for aliases that repeat or contain each other", maxValues, maxDepth)}
	}
	if resolve(n).Line < firstLine {
		return lineError{n.Line, fmt.Sprintf("the anchor %.64q is in another document, where kubectl does not look; repeat its value here", n.Value)}
	}
	for _, c := range resolve(n).Content {
		if err := checkAliases(c, firstLine, depth+1, budget); err != nil {
			return err
		}
	}
	return nil
}

// jsonParser makes YAML nodes of JSON, because the YAML parser knows neither
// streams of values nor all of JSON's escapes.
type jsonParser struct {
	*json.Decoder
	data    []byte
	counted int // bytes whose lines are in line
	line    int
}

func parseJSON(data []byte) (roots []*yaml.Node, err error) {
	p := &jsonParser{Decoder: json.NewDecoder(bytes.NewReader(data)), data: data, line: 1}
	p.UseNumber()
	for len(bytes.TrimSpace(data[p.InputOffset():])) > 0 {
		root, err := p.value(0)
		if errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
		if err != nil {
			return roots, explain(data, lineError{p.line, "not JSON: " + err.Error() + "; check the commas, quotes and brackets here"})
		}
		roots = append(roots, root)
	}
	return roots, nil
}

func (p *jsonParser) token() (json.Token, error) {
	token, err := p.Token()
	end := int(p.InputOffset())
	p.line, p.counted = p.line+bytes.Count(p.data[p.counted:end], []byte("\n")), end
	return token, err
}

func (p *jsonParser) value(depth int) (*yaml.Node, error) {
	if depth > maxDepth {
		return nil, fmt.Errorf("nested past the limit of %d levels", maxDepth)
	}
	token, err := p.token()
	if err != nil {
		return nil, err
	}
	n := &yaml.Node{Kind: yaml.ScalarNode, Line: p.line}
	switch token := token.(type) {
	case nil:
		n.Value = "null"
	case string:
		n.Value, n.Style = token, yaml.DoubleQuotedStyle
	case json.Delim:
		if n.Kind = yaml.SequenceNode; token == '{' {
			n.Kind = yaml.MappingNode
		}
		for p.More() {
			c, err := p.value(depth + 1)
			if err != nil {
				return nil, err
			}
			n.Content = append(n.Content, c)
		}
		_, err = p.token()
	default:
		n.Value = fmt.Sprint(token)
	}
	return n, err
}
