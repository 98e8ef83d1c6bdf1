package testbed

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// secretData is the files of a Secret, by name.
type secretData map[string][]byte

// issueCertificates returns the Secrets of a server with these names and of its client, from one new authority.
func issueCertificates(serverNames []string) (server, client secretData, err error) {
	authority := &x509.Certificate{
		Subject: pkix.Name{CommonName: "authority"}, NotAfter: time.Now().Add(24 * time.Hour),
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}
	public, signer, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, nil, err
	}
	root, err := x509.CreateCertificate(rand.Reader, authority, authority, public, signer)
	if err != nil {
		return nil, nil, err
	}
	issue := func(name string, usage x509.ExtKeyUsage, hosts []string) (secretData, error) {
		public, private, err := ed25519.GenerateKey(nil)
		if err != nil {
			return nil, err
		}
		leaf := &x509.Certificate{Subject: pkix.Name{CommonName: name}, NotAfter: authority.NotAfter, ExtKeyUsage: []x509.ExtKeyUsage{usage}, DNSNames: hosts}
		certificate, errCertificate := x509.CreateCertificate(rand.Reader, leaf, authority, public, signer)
		key, errKey := x509.MarshalPKCS8PrivateKey(private)
		return secretData{
			corev1.ServiceAccountRootCAKey: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root}),
			corev1.TLSCertKey:              pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}),
			corev1.TLSPrivateKeyKey:        pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}),
		}, errors.Join(errCertificate, errKey)
	}
	server, errServer := issue("server", x509.ExtKeyUsageServerAuth, serverNames)
	client, errClient := issue("client", x509.ExtKeyUsageClientAuth, nil)
	return server, client, errors.Join(errServer, errClient)
}
