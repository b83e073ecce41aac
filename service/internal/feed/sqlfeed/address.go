package sqlfeed

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"maps"
	"net"
	"slices"
	"strconv"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/internal/feed"
	"rollcall/service/message"
)

// address is a database's URL, checked. It has one host, and its path is the database.
type address struct {
	feed.URL
	scheme   string
	postgres bool
	host     string
	port     uint16
	// tls is nil for none. With optionalTLS, a server that has none is accepted.
	tls         *tls.Config
	optionalTLS bool
}

// security is how far a connection insists on TLS, in the words of PostgreSQL's sslmode.
type security string

const (
	disable    security = "disable"
	prefer     security = "prefer"
	require    security = "require"
	verifyCA   security = "verify-ca"
	verifyFull security = "verify-full"
)

// securityOptions has the three spellings in use: PostgreSQL's, the MySQL client's and that of Go's driver for MySQL.
var securityOptions = map[string]map[string]security{
	"sslmode":  {"disable": disable, "prefer": prefer, "require": require, "verify-ca": verifyCA, "verify-full": verifyFull},
	"ssl-mode": {"disabled": disable, "preferred": prefer, "required": require, "verify_ca": verifyCA, "verify_identity": verifyFull},
	"tls":      {"false": disable, "preferred": prefer, "skip-verify": require, "true": verifyFull},
}

const channelBinding = "channel_binding"

// parseAddress quotes nothing of a URL but the name of an option, since a slip can put the password anywhere.
func parseAddress(text string) (a address, err error) {
	a.scheme, _, _ = strings.Cut(strings.ToLower(text), "://")
	usualPort, options := "3306", slices.Sorted(maps.Keys(securityOptions))
	if a.postgres = strings.HasPrefix(a.scheme, "postgres"); a.postgres {
		usualPort, options = "5432", append(options, channelBinding)
	}
	if a.URL, err = feed.ParseURL(text, usualPort, options...); err != nil {
		return address{}, err
	}
	host, port, _ := net.SplitHostPort(a.Hosts[0])
	number, _ := strconv.ParseUint(port, 10, 16) // ParseURL has checked both
	a.host, a.port = host, uint16(number)
	if len(a.Hosts) > 1 || strings.ContainsAny(host, `/\()`) || a.User == "" || a.Path == "" ||
		strings.Contains(a.Path, "/") || strings.Contains(a.User+a.Password+a.Path, "\x00") {
		return address{}, fault.Invalid("url", "write the URL as %s://USER:PASSWORD@HOST/DATABASE, with one host and no socket", a.scheme)
	}
	if modes := []string{"disable", "prefer", "require"}; a.Options.Has(channelBinding) && !slices.Contains(modes, a.Options.Get(channelBinding)) {
		return address{}, errNotAmong(channelBinding, modes)
	}
	return a, a.secure()
}

func errNotAmong(option string, values []string) error {
	return fault.Invalid("url", "the URL's option %s must be %s", option, message.Or(values))
}

// security is empty if the URL does not say.
func (a *address) security() (mode security, err error) {
	for option, modes := range securityOptions {
		if !a.Options.Has(option) {
			continue
		}
		if mode != "" {
			return "", fault.Invalid("url", "the URL says twice whether to use TLS")
		}
		if mode = modes[strings.ToLower(a.Options.Get(option))]; mode == "" {
			return "", errNotAmong(option, slices.Sorted(maps.Keys(modes)))
		}
	}
	return mode, nil
}

// secure sets up TLS. As in PostgreSQL's own client, an authority is never given in vain: the server is then verified.
func (a *address) secure() error {
	mode, err := a.security()
	if err != nil {
		return err
	}
	config, err := a.Certificates()
	switch {
	case err != nil:
		return err
	case config == nil:
		config, mode = &tls.Config{}, cmp.Or(mode, prefer)
	case mode == disable || mode == prefer:
		return fault.Invalid("url", "a URL with a certificate must not allow a connection without TLS")
	}
	config.ServerName = a.host
	switch {
	case mode == disable:
		return nil
	case config.RootCAs != nil && (mode == require || mode == verifyCA): // a public authority signs for anyone, so there the name counts
		config.InsecureSkipVerify, config.VerifyConnection = true, signedBy(config.RootCAs)
	case mode == prefer, mode == require:
		config.InsecureSkipVerify = true
	}
	a.tls, a.optionalTLS = config, mode == prefer
	return nil
}

// signedBy verifies a server whatever its name, for which crypto/tls has no setting.
func signedBy(authority *x509.CertPool) func(tls.ConnectionState) error {
	return func(state tls.ConnectionState) error {
		chain := x509.VerifyOptions{Roots: authority, Intermediates: x509.NewCertPool()}
		for _, certificate := range state.PeerCertificates[1:] {
			chain.Intermediates.AddCert(certificate)
		}
		_, err := state.PeerCertificates[0].Verify(chain)
		return err
	}
}
