package cli

import (
	"crypto/x509"
	"net"
	"slices"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/web"
)

// tlsFlags makes serve speak HTTPS.
type tlsFlags struct {
	Cert string `name:"tls-cert" env:"ROLLCALL_TLS_CERT" placeholder:"FILE" help:"Serve HTTPS with the certificate and chain in this PEM file. It is read again when it changes."`
	Key  string `name:"tls-key" env:"ROLLCALL_TLS_KEY" placeholder:"FILE" help:"The PEM file with that certificate's private key."`
}

// certificate is nil without the flags.
func (f tlsFlags) certificate(base baseURL) (*web.Certificate, error) {
	switch {
	case f == tlsFlags{}:
		return nil, nil
	case f.Cert == "" || f.Key == "":
		return nil, fault.New(fault.InvalidInput, "HTTPS needs both --tls-cert and --tls-key; one file that holds both may be given twice")
	case base.Scheme == "http":
		return nil, fault.New(fault.InvalidInput, "with --tls-cert, --base-url must begin with https://")
	}
	certificate, err := web.LoadCertificate(f.Cert, f.Key)
	if err != nil {
		return nil, fault.New(fault.InvalidInput, "%s", message.Of(err))
	}
	return certificate, nil
}

// certifiedHost is a host for which a certificate is good, and that should lead to an address. Failing that, it is the address.
func certifiedHost(leaf *x509.Certificate, listening net.IP, address string) string {
	hosts := []string{address, "localhost"}
	if !listening.IsLoopback() {
		hosts = slices.DeleteFunc(slices.Clone(leaf.DNSNames), func(name string) bool { return strings.Contains(name, "*") })
		hosts = append(hosts, address)
		for _, ip := range leaf.IPAddresses {
			hosts = append(hosts, ip.String())
		}
	}
	if i := slices.IndexFunc(hosts, func(host string) bool { return leaf.VerifyHostname(host) == nil }); i >= 0 {
		return hosts[i]
	}
	return address
}
