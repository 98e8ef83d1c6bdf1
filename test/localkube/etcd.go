package localkube

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
)

// PutInEtcd stores encoded objects by their keys, such as /registry/pods/default/web-0. It bypasses
// the API server's validation, and is many times faster. etcd takes at most 128 objects and 1.5 MiB at once.
func (c *Cluster) PutInEtcd(ctx context.Context, objects map[string][]byte) error {
	type put struct {
		Key   []byte `json:"key"`
		Value []byte `json:"value"`
	}
	type operation struct {
		Put put `json:"requestPut"`
	}
	var transaction struct {
		Operations []operation `json:"success"`
	}
	for key, value := range objects {
		transaction.Operations = append(transaction.Operations, operation{put{[]byte(key), value}})
	}
	body, err := json.Marshal(transaction)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+c.etcdAddress+"/v3/kv/txn", bytes.NewReader(body))
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("etcd answered %s: %.500s", response.Status, reply)
	}
	return err
}
