package httpapi

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func whoAmI(t *testing.T, c *Client) string {
	t.Helper()
	var reply struct{ Who string }
	require.NoError(t, c.Get(t.Context(), probe, &reply))
	return reply.Who
}

func TestTheNextRequestUsesAReplacedToken(t *testing.T) {
	file := write(t, filepath.Join(t.TempDir(), "token"), "old\n")
	c := serve(t, Options{TokenFile: file, UserAgent: "kuo/1"}, func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprintf(w, `{"Who": "%s, %s"}`, r.UserAgent(), r.Header.Get("Authorization"))
	})
	assert.Equal(t, "kuo/1, Bearer old", whoAmI(t, c))
	write(t, file, "new\n")
	assert.Equal(t, "kuo/1, Bearer new", whoAmI(t, c))
	require.NoError(t, os.Remove(file))
	require.ErrorContains(t, get(t, c), "cannot read the token file")
}

// selfSigned returns a certificate for 127.0.0.1 and its key, in PEM form.
func selfSigned(t *testing.T, name string) (cert, key string) {
	t.Helper()
	public, private, err := ed25519.GenerateKey(rand.Reader)
	require.NoError(t, err)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: name}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotAfter: time.Now().Add(time.Hour),
	}
	certDER, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	require.NoError(t, err)
	keyDER, err := x509.MarshalPKCS8PrivateKey(private)
	require.NoError(t, err)
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certDER})),
		string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER}))
}

func TestTheNextRequestUsesRotatedTLSFiles(t *testing.T) {
	serverCert, serverKey := selfSigned(t, "server")
	oldCert, oldKey := selfSigned(t, "old")
	newCert, newKey := selfSigned(t, "new")
	pair, err := tls.X509KeyPair([]byte(serverCert), []byte(serverKey))
	require.NoError(t, err)
	clients := x509.NewCertPool()
	require.True(t, clients.AppendCertsFromPEM([]byte(oldCert+newCert)))

	for _, http2 := range []bool{false, true} {
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			_, _ = fmt.Fprintf(w, `{"Who": %q}`, r.TLS.PeerCertificates[0].Subject.CommonName)
		}))
		server.TLS = &tls.Config{Certificates: []tls.Certificate{pair}, ClientCAs: clients, ClientAuth: tls.RequireAndVerifyClientCert}
		server.EnableHTTP2, server.Config.ErrorLog = http2, log.New(io.Discard, "", 0)
		server.StartTLS()
		t.Cleanup(server.Close)

		dir := t.TempDir()
		o := Options{
			CAFile:   write(t, filepath.Join(dir, "ca"), serverCert),
			CertFile: write(t, filepath.Join(dir, "cert"), oldCert),
			KeyFile:  write(t, filepath.Join(dir, "key"), oldKey),
		}
		anonymous, err := New("dpmgr", server.URL, Options{CAFile: o.CAFile})
		require.NoError(t, err)
		require.Error(t, get(t, anonymous))

		c, err := New("dpmgr", server.URL, o)
		require.NoError(t, err)
		assert.Equal(t, "old", whoAmI(t, c))

		write(t, o.CertFile, newCert)
		require.ErrorContains(t, get(t, c), "a certificate and its key")
		write(t, o.KeyFile, newKey)
		assert.Equal(t, "new", whoAmI(t, c))

		write(t, o.CAFile, oldCert)
		require.ErrorContains(t, get(t, c), "unknown authority", "an open connection must not outlive its trust")
		write(t, o.CAFile, oldCert+serverCert)
		assert.Equal(t, "new", whoAmI(t, c))
	}
}
