package redistest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// ServerName is in the servers' certificate, beside their address.
const ServerName = "redis.test"

// certificates is the files of an authority, and of one certificate for servers and clients alike. Nil means no TLS.
type certificates struct {
	ca, cert, key string
	config        *tls.Config
}

func newCertificates(t testing.TB) *certificates {
	t.Helper()
	dir := t.TempDir()
	write := func(name, kind string, der []byte, err error) string {
		must(t, err)
		path := filepath.Join(dir, name)
		must(t, os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600))
		return path
	}
	caKey, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	from, to := time.Now().Add(-time.Hour), time.Now().Add(24*time.Hour)
	ca := &x509.Certificate{
		Subject: pkix.Name{CommonName: "Test authority"}, NotBefore: from, NotAfter: to,
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}
	leaf := &x509.Certificate{
		Subject: pkix.Name{CommonName: ServerName}, NotBefore: from, NotAfter: to,
		DNSNames: []string{ServerName}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
	}

	c := &certificates{}
	der, err := x509.CreateCertificate(rand.Reader, ca, ca, caKey.Public(), caKey)
	c.ca = write("ca.pem", "CERTIFICATE", der, err)
	ca, err = x509.ParseCertificate(der)
	must(t, err)
	der, err = x509.CreateCertificate(rand.Reader, leaf, ca, key.Public(), caKey)
	c.cert = write("cert.pem", "CERTIFICATE", der, err)
	c.config = &tls.Config{RootCAs: x509.NewCertPool(), Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: key}}}
	c.config.RootCAs.AddCert(ca)
	der, err = x509.MarshalPKCS8PrivateKey(key)
	c.key = write("key.pem", "PRIVATE KEY", der, err)
	return c
}

func (c *certificates) args() []string {
	if c == nil {
		return nil
	}
	return []string{
		"--tls-ca-cert-file", c.ca, "--tls-cert-file", c.cert, "--tls-key-file", c.key, "--tls-replication", "yes", "--tls-cluster", "yes",
	}
}

func (c *certificates) client() *tls.Config {
	if c == nil {
		return nil
	}
	return c.config
}

func (c *certificates) options() url.Values {
	return url.Values{"tls_ca": {c.ca}, "tls_cert": {c.cert}, "tls_key": {c.key}}
}

// Certificates gives a test of another kind of server the PEM files of an authority, and of a certificate for 127.0.0.1 with its key.
func Certificates(t testing.TB) (ca, cert, key string) {
	t.Helper()
	c := newCertificates(t)
	return c.ca, c.cert, c.key
}
