// Command standin is the program of every pod on the real kubelets, except kuo's. With no
// argument it waits to be stopped. Given the URL of the test bed's model of the database, it
// is a PD with TLS: it demands a client certificate, and passes each request on to that model.
package main

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"log"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// certificates is where TiDB Operator mounts PD's Secret.
const certificates = "/var/lib/pd-tls/"

func main() {
	stopped, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	if len(os.Args) > 1 {
		go func() { log.Fatal(servePD(os.Args[1])) }()
	}
	<-stopped.Done()
}

func servePD(model string) error {
	target, err := url.Parse(model)
	if err != nil {
		return err
	}
	authority, err := os.ReadFile(certificates + "ca.crt")
	if err != nil {
		return err
	}
	clients := x509.NewCertPool()
	clients.AppendCertsFromPEM(authority)
	server := &http.Server{
		Addr: ":2379", ReadHeaderTimeout: time.Minute,
		TLSConfig: &tls.Config{ClientAuth: tls.RequireAndVerifyClientCert, ClientCAs: clients},
		Handler: &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(target)
			r.Out.Host = r.In.TLS.ServerName + ":2379" // The model knows each PD by the name that it advertises.
		}},
	}
	return server.ListenAndServeTLS(certificates+"tls.crt", certificates+"tls.key")
}
