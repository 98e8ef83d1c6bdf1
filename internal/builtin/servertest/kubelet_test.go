package servertest

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/streaming/pkg/httpstream"
	"k8s.io/streaming/pkg/httpstream/spdy"
)

const kubeletPort = 10250

// A network is all that the API server can reach of nodes and pods: one kubelet, and the ports of one pod.
// The API server sends every connection to a socket file, so the addresses in its requests lead nowhere else.
type network struct {
	// listeners has the loopback address that stands for each port.
	listeners sync.Map
	// firewalled lets the API server reach only the kubelet, as a private cluster's does.
	firewalled atomic.Bool
	// kubeletHangs has the kubelet accept a request and never answer. tunnels counts its open port-forwards, and forwards all requests for one.
	kubeletHangs      atomic.Bool
	tunnels, forwards atomic.Int32
	ended             chan struct{}
}

func (s *scenario) network() *network {
	n := &network{ended: make(chan struct{})}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /portForward/"+s.db+"/{pod}", n.portForward)
	kubelet := httptest.NewTLSServer(routes)
	n.listeners.Store(strconv.Itoa(kubeletPort), kubelet.Listener.Addr().String())

	socket, err := net.Listen("unix", filepath.Join(server.Dir, "egress.sock"))
	require.NoError(s.t, err)
	egress := &http.Server{Handler: http.HandlerFunc(n.serveConnect), ReadHeaderTimeout: time.Minute}
	go func() { _ = egress.Serve(socket) }()
	s.t.Cleanup(func() {
		close(n.ended)
		kubelet.Close()
		require.NoError(s.t, egress.Close())
	})
	return n
}

func (n *network) dial(port string) (net.Conn, error) {
	address, listens := n.listeners.Load(port)
	if !listens {
		return nil, fmt.Errorf("dial tcp4 127.0.0.1:%s: connect: connection refused", port)
	}
	return net.Dial("tcp", address.(string))
}

// serveConnect answers the API server's CONNECT.
func (n *network) serveConnect(w http.ResponseWriter, r *http.Request) {
	_, port, _ := net.SplitHostPort(r.RequestURI)
	if n.firewalled.Load() && port != strconv.Itoa(kubeletPort) {
		http.Error(w, "the port is closed", http.StatusBadGateway)
		return
	}
	far, err := n.dial(port)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer far.Close()
	near, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer near.Close()
	_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
	splice(near, far)
}

// splice returns when either side has ended.
func splice(a, b io.ReadWriter) {
	ended := make(chan struct{}, 2)
	go func() { _, _ = io.Copy(a, b); ended <- struct{}{} }()
	go func() { _, _ = io.Copy(b, a); ended <- struct{}{} }()
	<-ended
}

// portForward follows k8s.io/kubelet/pkg/cri/streaming/portforward. Each stream must name a port and its own type. A connection
// begins once an error stream and a data stream have come with the same request ID, and a failure is written to the error stream.
func (n *network) portForward(w http.ResponseWriter, r *http.Request) {
	if n.forwards.Add(1); n.kubeletHangs.Load() {
		<-n.ended
		return
	}
	if _, err := httpstream.Handshake(r, w, []string{"portforward.k8s.io"}); err != nil {
		return
	}
	var waiting sync.Map // of the stream that came first, by request ID
	n.tunnels.Add(1)
	defer n.tunnels.Add(-1)
	tunnel := spdy.NewResponseUpgrader().UpgradeResponse(w, r, func(stream httpstream.Stream, replySent <-chan struct{}) error {
		kind, port := stream.Headers().Get(corev1.StreamType), stream.Headers().Get(corev1.PortHeader)
		if number, _ := strconv.ParseUint(port, 10, 16); number == 0 || kind != corev1.StreamTypeError && kind != corev1.StreamTypeData {
			return fmt.Errorf("a stream of type %q for the port %q", kind, port)
		}
		first, isSecond := waiting.LoadOrStore(stream.Headers().Get(corev1.PortForwardRequestIDHeader), stream)
		if !isSecond {
			return nil
		}
		pair := map[string]httpstream.Stream{kind: stream, first.(httpstream.Stream).Headers().Get(corev1.StreamType): first.(httpstream.Stream)}
		if len(pair) != 2 {
			return fmt.Errorf("the request has a stream of type %s already", kind)
		}
		go func() {
			<-replySent
			n.forward(port, pair[corev1.StreamTypeData], pair[corev1.StreamTypeError])
		}()
		return nil
	})
	if tunnel != nil {
		defer tunnel.Close()
		select {
		case <-tunnel.CloseChan():
		case <-n.ended:
		}
	}
}

func (n *network) forward(port string, data, failures httpstream.Stream) {
	defer data.Close()
	defer failures.Close()
	pod, err := n.dial(port)
	if err != nil {
		_, _ = fmt.Fprintf(failures, "error forwarding port %s to the pod: %v", port, err)
		return
	}
	defer pod.Close()
	splice(data, pod)
}
