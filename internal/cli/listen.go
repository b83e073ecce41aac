package cli

import (
	"errors"
	"net"
	"net/netip"
	"net/url"
	"os"
	"path"
	"regexp"
	"strconv"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/web"
)

const defaultAddress = "127.0.0.1:8080"

// listenAddress reads --listen. A name is not taken for loopback, since it could lead anywhere.
func listenAddress(typed string, loopbackOnly bool) (string, error) {
	host, port, err := net.SplitHostPort(typed)
	if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil {
		return "", fault.Invalid("listen", "--listen needs an address and a port, such as %s, not %q", defaultAddress, typed)
	}
	if strings.EqualFold(host, "localhost") {
		host = "127.0.0.1"
	}
	if ip, err := netip.ParseAddr(host); loopbackOnly && (err != nil || !ip.IsLoopback()) {
		return "", fault.Invalid("listen",
			"%q is not a loopback address: the demo has no login, so anyone who could reach it could read and write its data; use 127.0.0.1:%s, or add --allow-remote", typed, port)
	}
	return net.JoinHostPort(host, port), nil
}

func listen(typed string, loopbackOnly bool) (net.Listener, error) {
	address, err := listenAddress(typed, loopbackOnly)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", address)
	if call, ok := errors.AsType[*os.SyscallError](err); ok {
		return nil, message.Errorf("cannot listen on %s: %w; choose another port with --listen", address, call.Err)
	}
	return listener, err
}

// localURL is where a browser on this machine reaches a listener. The certificate is nil for plain HTTP.
func localURL(listener net.Listener, certificate *web.Certificate) string {
	listening := listener.Addr().(*net.TCPAddr)
	host, port, _ := net.SplitHostPort(listening.String())
	if listening.IP.IsUnspecified() {
		host = "127.0.0.1"
	}
	if certificate == nil {
		return "http://" + net.JoinHostPort(host, port)
	}
	return "https://" + strings.TrimSuffix(net.JoinHostPort(certifiedHost(certificate.Leaf(), listening.IP, host), port), ":443")
}

// baseURL is the flag --base-url, spelled as a browser spells an origin, with no slash at its end.
type baseURL url.URL

// plainPath matches a path that needs no escaping in a link or a cookie.
var plainPath = regexp.MustCompile(`^[\w./~-]*$`)

func (b *baseURL) UnmarshalText(text []byte) error {
	u, err := url.Parse(string(text))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || u.User != nil || u.RawQuery != "" || u.Fragment != "" {
		return message.Errorf("it must be the address that people open, such as https://example.com/rollcall, with no password, ? or #")
	}
	if !plainPath.MatchString(u.Path) {
		return message.Errorf("the path %q may have only letters, digits and / - _ . ~", u.Path)
	}
	usualPort := ":80"
	if u.Scheme == "https" {
		usualPort = ":443"
	}
	*b = baseURL{Scheme: u.Scheme, Host: strings.TrimSuffix(strings.ToLower(u.Host), usualPort), Path: strings.TrimSuffix(path.Clean("/"+u.Path), "/")}
	return nil
}

// network is an address, or a range of them such as 10.0.0.0/8.
type network netip.Prefix

func (n *network) UnmarshalText(text []byte) error {
	prefix, err := netip.ParsePrefix(string(text))
	if ip, ipErr := netip.ParseAddr(string(text)); ipErr == nil {
		prefix, err = ip.Prefix(ip.BitLen())
	}
	if err != nil {
		return message.Errorf("%q is not an IP address or a range such as 10.0.0.0/8", text)
	}
	*n = network(prefix)
	return nil
}
