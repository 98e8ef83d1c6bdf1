package bookkeeping

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/kuo/kuo/crd"
)

// status.resourcePools has the first components. The rest are in the conditions
// MoreComponents1, MoreComponents2 and so on, as lines of tab-separated fields,
// gzipped, in base64.
const (
	// MaxListed and maxListedBytes bound status.resourcePools.
	MaxListed      = 500
	maxListedBytes = 64 << 10
	// maxPackedBytes holds 18,000 components that are named by random UUIDs.
	maxPackedBytes   = 640 << 10
	maxUnpackedBytes = 16 << 20
	conditionBytes   = 32000
	// offChosenNodes is a sixth field, which only a replacement of nodes writes.
	offChosenNodes = "off"
)

var errTooManyComponents = fmt.Errorf(
	"the names of the components that this operation has seen take more than %d KiB compressed, so it cannot keep track of them", maxPackedBytes>>10)

// A Component is one that the operation has seen, as it was last seen. Its
// texts have neither tabs nor line breaks.
type Component struct {
	crd.Component
	Pool *crd.ResourcePool // without its components
}

func part(n int) Value[string] {
	return word[string](Type("MoreComponents"+strconv.Itoa(n)), "BeyondResourcePools")
}

// HasMoreComponents reports whether any are beyond status.resourcePools.
func HasMoreComponents(s *crd.Status) bool { return part(1).In(s) }

// DropMoreComponents removes those that are.
func DropMoreComponents(s *crd.Status) { setPacked(s, "", time.Time{}) }

// SetComponents stores them in the order given. After an error the status is as it was.
func SetComponents(s *crd.Status, all []Component, now time.Time) error {
	var pools []crd.ResourcePool
	position := map[string]int{}
	var listed, size int
	for _, c := range all[:min(len(all), MaxListed)] {
		if size += encodedLen(c.ID, c.ComponentType, c.Phase, c.Version, c.NodeVersion, c.Pool.ID, c.Pool.Phase, c.Pool.Version); size > maxListedBytes {
			break
		}
		i, ok := position[c.Pool.ID]
		if !ok {
			i, position[c.Pool.ID], pools = len(pools), len(pools), append(pools, *c.Pool)
		}
		pools[i].Components = append(pools[i].Components, c.Component)
		listed++
	}
	packed, err := pack(all[listed:])
	if err == nil {
		s.ResourcePools = pools
		setPacked(s, packed, now)
	}
	return err
}

// encodedLen is at least the length of the texts in JSON, without their quotes.
func encodedLen(texts ...string) (n int) {
	for _, s := range texts {
		for i := range len(s) {
			if n++; strings.IndexByte(`<>&"\`, s[i]) >= 0 {
				n += 5
			}
		}
	}
	return n
}

func setPacked(s *crd.Status, packed string, now time.Time) {
	for n := 1; packed != "" || part(n).In(s); n++ {
		if length := min(len(packed), conditionBytes); length == 0 {
			part(n).Remove(s)
		} else {
			part(n).Set(s, packed[:length], now)
			packed = packed[length:]
		}
	}
}

func pack(components []Component) (string, error) {
	if len(components) == 0 {
		return "", nil
	}
	var lines, zipped bytes.Buffer
	for _, c := range components {
		fields := []string{c.Pool.ID, c.ID, c.ComponentType, c.Phase, c.NodeVersion}
		if c.OffChosenNodes {
			fields = append(fields, offChosenNodes)
		}
		lines.WriteString(strings.Join(fields, "\t") + "\n")
		if lines.Len() > maxUnpackedBytes {
			return "", errTooManyComponents
		}
	}
	w := gzip.NewWriter(&zipped)
	_, _ = w.Write(lines.Bytes()) // A buffer cannot fail.
	if _ = w.Close(); base64.StdEncoding.EncodedLen(zipped.Len()) > maxPackedBytes {
		return "", errTooManyComponents
	}
	return base64.StdEncoding.EncodeToString(zipped.Bytes()), nil
}

// Components returns every component that the operation has seen.
func Components(s *crd.Status) ([]Component, error) {
	var all []Component
	pools := map[string]*crd.ResourcePool{}
	for _, pool := range s.ResourcePools {
		pools[pool.ID] = &crd.ResourcePool{ID: pool.ID, Phase: pool.Phase, Version: pool.Version}
		for _, c := range pool.Components {
			all = append(all, Component{c, pools[pool.ID]})
		}
	}
	var packed []io.Reader
	for n := 1; part(n).In(s); n++ {
		packed = append(packed, strings.NewReader(part(n).Get(s)))
	}
	if len(packed) == 0 {
		return all, nil
	}
	var lines []byte
	r, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, io.MultiReader(packed...)))
	if err == nil {
		lines, err = io.ReadAll(io.LimitReader(r, maxUnpackedBytes))
	}
	for line := range strings.Lines(string(lines)) {
		f := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		isOffChosenNodes := len(f) == 6 && f[5] == offChosenNodes
		if len(f) != 5 && !isOffChosenNodes {
			err = cmp.Or(err, io.ErrUnexpectedEOF)
			break
		}
		if pools[f[0]] == nil {
			pools[f[0]] = &crd.ResourcePool{ID: f[0]}
		}
		all = append(all, Component{crd.Component{ID: f[1], ComponentType: f[2], Phase: f[3], NodeVersion: f[4], OffChosenNodes: isOffChosenNodes}, pools[f[0]]})
	}
	if err != nil {
		return nil, fmt.Errorf("the MoreComponents conditions cannot be read (%w); if the backends list every component, remove status.resourcePools", err)
	}
	return all, nil
}
