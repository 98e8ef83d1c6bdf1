package main

import (
	"io"
	"net"
	"path/filepath"
	"strings"
	"sync/atomic"

	"k8s.io/client-go/tools/clientcmd"
)

// A meter is a TCP proxy that counts the bytes that the API server sends, TLS included.
type meter struct {
	net.Listener
	// kubeconfig is the path of a kubeconfig that goes through the meter.
	kubeconfig string
	bytes      atomic.Int64
}

func (l *lab) startMeter() (*meter, error) {
	config, err := clientcmd.LoadFromFile(l.cluster.Kubeconfig())
	if err != nil {
		return nil, err
	}
	m := &meter{kubeconfig: filepath.Join(l.cluster.Dir, "metered.kubeconfig")}
	if m.Listener, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
		return nil, err
	}
	for _, cluster := range config.Clusters {
		cluster.Server = "https://" + m.Addr().String()
	}
	go func() {
		for {
			client, err := m.Accept()
			if err != nil {
				return
			}
			go m.forward(client, strings.TrimPrefix(l.cluster.Config().Host, "https://"))
		}
	}()
	return m, clientcmd.WriteToFile(*config, m.kubeconfig)
}

func (m *meter) forward(client net.Conn, address string) {
	defer client.Close()
	server, err := net.Dial("tcp", address)
	if err != nil {
		return // The client sees its connection closed.
	}
	go func() {
		defer server.Close()
		_, _ = io.Copy(server, client)
	}()
	_, _ = io.Copy(client, io.TeeReader(server, m))
}

// Write counts the bytes and discards them.
func (m *meter) Write(data []byte) (int, error) {
	m.bytes.Add(int64(len(data)))
	return len(data), nil
}
