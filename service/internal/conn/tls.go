package conn

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"os"
)

// tlsOptions is the options of a URL that go-redis does not know.
type tlsOptions struct{ ca, cert, key, serverName string }

// takeTLS moves the TLS options out of the URL.
func (t *target) takeTLS() error {
	options := t.url.Query()
	for name, field := range map[string]*string{
		"tls_ca": &t.tls.ca, "tls_cert": &t.tls.cert, "tls_key": &t.tls.key, "tls_server_name": &t.tls.serverName,
	} {
		*field = options.Get(name)
		options.Del(name)
	}
	t.url.RawQuery = options.Encode()
	if t.tls != (tlsOptions{}) && t.url.Scheme != "rediss" {
		return badURL("the Redis URL has TLS options, so it must start with rediss")
	}
	return nil
}

// apply completes what go-redis made of the URL, which is nil without TLS.
func (o tlsOptions) apply(config *tls.Config) error {
	if config == nil {
		return nil
	}
	// Left empty, each server is verified by the name that it is reached at, not by the URL's first.
	config.ServerName = o.serverName
	if o.ca != "" {
		pem, err := os.ReadFile(o.ca)
		if err != nil {
			return badURL("the Redis URL has a tls_ca that cannot be read: %s", reason(err))
		}
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(pem) {
			return badURL("the Redis URL has a tls_ca that holds no certificate in PEM form")
		}
	}
	if o.cert != "" || o.key != "" {
		pair, err := tls.LoadX509KeyPair(o.cert, cmp.Or(o.key, o.cert))
		if err != nil {
			return badURL("the Redis URL needs a tls_cert and a tls_key that are a pair of PEM files: %s", reason(err))
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return nil
}
