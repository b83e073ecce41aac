package cli

import (
	"crypto/x509"
	"net"
	"testing"
)

func TestThePrintedHostIsOneThatTheCertificateHas(t *testing.T) {
	loopback, private := net.IPv4(127, 0, 0, 1), net.IPv4(10, 0, 0, 5)
	for _, c := range []struct {
		leaf      x509.Certificate
		listening net.IP
		want      string
	}{
		{x509.Certificate{DNSNames: []string{"*.example.test", "rollcall.example.test"}}, net.IPv6zero, "rollcall.example.test"},
		{x509.Certificate{DNSNames: []string{"*.example.test"}}, net.IPv6zero, "127.0.0.1"},
		{x509.Certificate{IPAddresses: []net.IP{private}}, net.IPv6zero, "10.0.0.5"},
		{x509.Certificate{DNSNames: []string{"rollcall.example.test", "localhost"}}, loopback, "localhost"},
		{x509.Certificate{DNSNames: []string{"rollcall.example.test"}}, loopback, "127.0.0.1"},
	} {
		if got := certifiedHost(&c.leaf, c.listening, "127.0.0.1"); got != c.want {
			t.Errorf("%v %v on %s gives %s, want %s", c.leaf.DNSNames, c.leaf.IPAddresses, c.listening, got, c.want)
		}
	}
}
