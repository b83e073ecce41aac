package feed

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"maps"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/message"
)

// URL is a source's URL in its parts. No error of this file quotes a value, since in a malformed URL any may be the password.
type URL struct {
	User, Password string
	// Hosts has one or more, each with its port.
	Hosts []string
	// Path lacks its first slash.
	Path    string
	Options url.Values
}

// certificateOptions are those of every source. Each has PEM, or the base64 of that.
var certificateOptions = []string{"ca", "cert", "key"}

var (
	// fileOption matches the names by which drivers and Kafka's clients take a local file.
	fileOption = regexp.MustCompile(`(?i)file|location|path|dir|keytab|store|socket|service|^ssl(root)?(cert|key|crl|ca)$|^ssl-(ca|cert|key)$`)
	optionName = regexp.MustCompile(`^[\w.-]{1,40}$`)
)

// ParseURL reads SCHEME://[USER[:PASSWORD]@]HOST[:PORT][,HOST…]/PATH[?OPTIONS]. It refuses any option but those named, and
// those of [URL.Certificates].
func ParseURL(raw, usualPort string, options ...string) (URL, error) {
	// net/url cannot read a list of hosts, so it is given the URL without them.
	_, rest, _ := strings.Cut(raw, "://")
	end := strings.IndexAny(rest+"/", "/?#")
	start := strings.LastIndex(rest[:end], "@") + 1
	parsed, err := url.Parse("//" + rest[:start] + "host" + rest[end:])
	if err != nil || strings.ContainsAny(rest[end:], "@#") {
		return URL{}, fault.Invalid("url", "the URL is malformed: in a password, write / ? # @ %% and space as %%2F %%3F %%23 %%40 %%25 and %%20")
	}
	u := URL{User: parsed.User.Username(), Path: strings.TrimPrefix(parsed.Path, "/")}
	u.Password, _ = parsed.User.Password()
	for host := range strings.SplitSeq(rest[start:end], ",") {
		parsed, err := url.Parse("//" + host)
		if err != nil || parsed.Hostname() == "" {
			return URL{}, fault.Invalid("url", "the URL needs a host, or a host and a port number, such as localhost:%s", usualPort)
		}
		port := cmp.Or(parsed.Port(), usualPort)
		if n, err := strconv.ParseUint(port, 10, 16); err != nil || n == 0 {
			return URL{}, fault.Invalid("url", "the URL needs a port from 1 to 65535")
		}
		u.Hosts = append(u.Hosts, net.JoinHostPort(parsed.Hostname(), port))
	}
	if u.Options, err = url.ParseQuery(parsed.RawQuery); err != nil {
		return URL{}, fault.Invalid("url", "the URL has malformed options: write them as ?name=value&name=value")
	}
	return u, u.checkOptions(slices.Concat(options, certificateOptions))
}

func (u URL) checkOptions(allowed []string) error {
	for _, name := range slices.Sorted(maps.Keys(u.Options)) {
		switch known := slices.Contains(allowed, name); {
		case known && len(u.Options[name]) > 1:
			return fault.Invalid("url", "the URL has the option %s twice", name)
		case known:
		case !optionName.MatchString(name):
			return fault.Invalid("url", "the URL has malformed options: write them as ?name=value&name=value")
		case fileOption.MatchString(name):
			return fault.Invalid("url", "the option %s is refused, since it would read a file on the server; put a certificate itself in the option ca, cert or key", name)
		default:
			return fault.Invalid("url", "the URL has the unknown option %s; it may have %s", name, message.And(allowed))
		}
	}
	return nil
}

// Secrets is what a driver's error must not show.
func (u URL) Secrets() []string {
	return []string{u.Password, url.QueryEscape(u.Password), url.PathEscape(u.Password)}
}

// Certificates has the authority of the option ca, and the client's own certificate of cert and key. It is nil if the URL has none of them.
func (u URL) Certificates() (config *tls.Config, err error) {
	if !slices.ContainsFunc(certificateOptions, u.Options.Has) {
		return config, nil
	}
	config = &tls.Config{}
	if u.Options.Has("ca") {
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(u.pem("ca")) {
			return nil, fault.Invalid("url", "the option ca must be a certificate itself, as PEM in base64; no file is read")
		}
	}
	if u.Options.Has("cert") || u.Options.Has("key") {
		own, err := tls.X509KeyPair(u.pem("cert"), u.pem("key"))
		if err != nil {
			return nil, fault.Invalid("url", "the options cert and key must be a certificate and its private key themselves, each as PEM in base64; no file is read")
		}
		config.Certificates = []tls.Certificate{own}
	}
	return config, nil
}

func (u URL) pem(option string) []byte {
	text := u.Options.Get(option)
	// A plus that was not escaped has been read as a space.
	if decoded, err := base64.StdEncoding.DecodeString(strings.ReplaceAll(text, " ", "+")); err == nil {
		return decoded
	}
	return []byte(text)
}
