package web

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"log/slog"
	"os"
	"sync/atomic"
	"time"

	"rollcall/service/message"
)

// Certificate is the certificate and key in two PEM files, as they last made a good pair.
type Certificate struct {
	certFile, keyFile string
	pair              atomic.Pointer[tls.Certificate]
	// seen is the digest of the files at the last look, good or not.
	seen string
	// failing says that the files now hold no good pair.
	failing atomic.Bool
}

// LoadCertificate reads a certificate with its chain, and its key.
func LoadCertificate(certFile, keyFile string) (*Certificate, error) {
	c := &Certificate{certFile: certFile, keyFile: keyFile}
	if _, err := c.reload(); err != nil {
		return nil, err
	}
	return c, nil
}

// Leaf is the certificate that is being served.
func (c *Certificate) Leaf() *x509.Certificate { return c.pair.Load().Leaf }

// reload takes up the files if they have changed, and so fails only once for the same content. It opens them by name
// and compares what they hold, since a renewal may rename a file or swap a link, and keep the size and the time.
func (c *Certificate) reload() (changed bool, err error) {
	chain, chainErr := os.ReadFile(c.certFile)
	key, keyErr := os.ReadFile(c.keyFile)
	content := digest(string(chain), string(key))
	if content == c.seen {
		return false, nil
	}
	c.seen = content
	var pair tls.Certificate
	switch {
	case chainErr != nil:
		err = message.Errorf("cannot read the certificate: %w", chainErr)
	case keyErr != nil:
		err = message.Errorf("cannot read the certificate's key: %w", keyErr)
	case isCutShort(chain):
		err = message.Errorf("%s ends in the middle of a certificate", c.certFile)
	default:
		if pair, err = tls.X509KeyPair(chain, key); err != nil {
			err = message.Errorf("%s and %s are not a certificate and its key in PEM, with no password: %w", c.certFile, c.keyFile, err)
		}
	}
	if c.failing.Store(err != nil); err == nil {
		c.pair.Store(&pair)
	}
	return true, err
}

// isCutShort reports whether PEM ends inside a block. crypto/tls would serve the chain without that one.
func isCutShort(rest []byte) bool {
	for block := new(pem.Block); block != nil; {
		block, rest = pem.Decode(rest)
	}
	return bytes.Contains(rest, []byte("-----"))
}

// follow looks at the files at intervals until ctx ends.
func (c *Certificate) follow(ctx context.Context, interval time.Duration, log *slog.Logger) {
	c.announce(log)
	for tick := time.Tick(interval); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		if changed, err := c.reload(); err != nil {
			log.Warn("keeping the last good certificate", "error", err)
		} else if changed {
			c.announce(log)
		}
	}
}

func (c *Certificate) announce(log *slog.Logger) {
	leaf := c.Leaf()
	if time.Now().After(leaf.NotAfter) {
		log.Warn("the certificate has expired", "file", c.certFile, "expires", leaf.NotAfter)
	} else {
		log.Info("certificate loaded", "file", c.certFile, "expires", leaf.NotAfter)
	}
}

func (c *Certificate) tlsConfig() *tls.Config {
	return &tls.Config{
		MinVersion:     tls.VersionTLS12,
		GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return c.pair.Load(), nil },
	}
}
