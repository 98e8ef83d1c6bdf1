// Package pd asks a database's PD, through the API server's proxy, for what no
// operator's status has: regions that are short of a replica, and the stores' space.
package pd

import (
	"context"
	"encoding/json"
	"errors"
	"io"

	"github.com/kuo/kuo/internal/builtin/driver"
)

// maxReply has room for thousands of stores, or of TiFlash's placement rules.
const maxReply = 8 << 20

// A Proxy reaches a Service in a cluster.
type Proxy interface {
	ProxyGet(ctx context.Context, namespace, service, port, path string) (io.ReadCloser, error)
}

// A client reads one PD, and never writes.
type client struct {
	proxy Proxy
	*driver.PD
}

func (c client) get(ctx context.Context, path string, read func(*json.Decoder) error) error {
	body, err := c.proxy.ProxyGet(ctx, c.Namespace, c.Service, c.Port, "pd/api/v1/"+path)
	if err != nil {
		return err
	}
	defer body.Close()
	return read(json.NewDecoder(io.LimitReader(body, maxReply)))
}

// shortRegions counts the regions that are short of a replica.
func (c client) shortRegions(ctx context.Context) (int, error) {
	down, err := c.number(ctx, "regions/check/down-peer", "count")
	if err != nil || down > 0 {
		return down, err
	}
	missing, err := c.number(ctx, "regions/check/miss-peer", "count")
	if err != nil || missing == 0 {
		return 0, err
	}
	// With fewer stores than replicas, as in a trial installation, every region is short for ever.
	if replicas, err := c.number(ctx, "config/replicate", "max-replicas"); err == nil && c.Stores < replicas {
		return 0, nil
	}
	return missing, nil
}

// number returns one field of a reply, and reads no further: a count is followed by every region that it counts.
func (c client) number(ctx context.Context, path, field string) (number int, err error) {
	err = c.get(ctx, path, func(reply *json.Decoder) error {
		start, err := reply.Token()
		for err == nil && start == json.Delim('{') && reply.More() {
			var key json.Token
			if key, err = reply.Token(); key == field {
				return reply.Decode(&number)
			}
			err = errors.Join(err, reply.Decode(new(json.RawMessage)))
		}
		return errors.Join(errors.New("its reply has no "+field), err)
	})
	return number, err
}
