package localkube

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"time"
)

// egressConfig sends to a socket file all that the API server would dial in the cluster's
// network: nodes, pods and Services. Unless a test listens there, that fails.
const egressConfig = `apiVersion: apiserver.k8s.io/v1beta1
kind: EgressSelectorConfiguration
egressSelections:
- name: cluster
  connection: {proxyProtocol: HTTPConnect, transport: {uds: {udsName: %q}}}
`

func (c *Cluster) writeEgressConfig() error {
	return os.WriteFile(c.path("egress.yaml"), fmt.Appendf(nil, egressConfig, c.path("egress.sock")), 0o600)
}

// ListenAsPods accepts each connection that the API server makes to a pod or a Service.
// A connection's LocalAddr is the address that the API server dialled.
func (c *Cluster) ListenAsPods() (net.Listener, error) {
	listener, err := net.Listen("unix", c.path("egress.sock"))
	if err != nil {
		return nil, err
	}
	return tunnels{listener}, nil
}

// ServePods has a handler answer all that the API server proxies to a pod or a Service.
// The request's Host is the pod's address and port.
func (c *Cluster) ServePods(handler http.Handler) (stop func(), err error) {
	listener, err := c.ListenAsPods()
	if err != nil {
		return nil, err
	}
	server := &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Host = fmt.Sprint(r.Context().Value(http.LocalAddrContextKey))
		handler.ServeHTTP(w, r)
	})}
	go func() { _ = server.Serve(listener) }()
	return func() { _ = server.Close() }, nil
}

// tunnels accepts each CONNECT, and is itself the far end.
type tunnels struct{ net.Listener }

func (t tunnels) Accept() (net.Conn, error) {
	for {
		conn, err := t.Listener.Accept()
		if err != nil {
			return nil, err
		}
		// The API server sends no more until it has the reply, so the buffer keeps nothing back.
		connect, err := http.ReadRequest(bufio.NewReader(conn))
		if err == nil {
			_, err = io.WriteString(conn, "HTTP/1.1 200 OK\r\n\r\n")
		}
		if err == nil {
			return tunnel{conn, connect.RequestURI}, nil
		}
		_ = conn.Close()
	}
}

type tunnel struct {
	net.Conn
	target string
}

func (t tunnel) LocalAddr() net.Addr { return &net.UnixAddr{Net: "unix", Name: t.target} }
