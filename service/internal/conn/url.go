package conn

import (
	"cmp"
	"net"
	"net/url"
	"strconv"
	"strings"

	"rollcall/service/fault"
)

type topology int

const (
	single topology = iota
	cluster
	sentinel
)

var schemes = map[string]topology{
	"redis": single, "rediss": single, "unix": single,
	"redis+cluster": cluster, "rediss+cluster": cluster,
	"redis+sentinel": sentinel, "rediss+sentinel": sentinel,
}

// target is a Redis URL, taken apart.
type target struct {
	topology topology
	hosts    []string // each host:port; none for a Unix socket
	master   string   // the name that the sentinels know
	url      *url.URL // as go-redis reads it: a plain scheme, one host, no master
	tls      tlsOptions
}

// badURL must quote no part of the URL, nor any parser's error: in a malformed
// URL any part may be the password.
func badURL(format string, args ...any) error {
	return fault.New(fault.InvalidInput, format, args...)
}

func parseTarget(raw string) (*target, error) {
	scheme, rest, found := strings.Cut(strings.TrimSpace(raw), "://")
	scheme = strings.ToLower(scheme)
	topology, known := schemes[scheme]
	if !found || !known {
		return nil, badURL("the Redis URL must start with redis://, rediss://, unix://, redis+cluster:// or redis+sentinel://")
	}
	scheme, _, _ = strings.Cut(scheme, "+")

	// net/url cannot read a list of hosts, so it is given the URL without them.
	end := strings.IndexAny(rest+"/", "/?#")
	start := strings.LastIndex(rest[:end], "@") + 1
	credentials, hosts, tail := rest[:start], rest[start:end], rest[end:]
	parsed, err := url.Parse(scheme + "://" + credentials + tail)
	cutPassword := strings.Contains(tail, "@") && (scheme != "unix" || hosts != "")
	if err != nil || cutPassword || strings.Contains(tail, "#") {
		return nil, badURL("the Redis URL is malformed: in a password, write / ? # @ %% and space as %%2F %%3F %%23 %%40 %%25 and %%20")
	}
	if _, err := url.ParseQuery(parsed.RawQuery); err != nil {
		return nil, badURL("the Redis URL has malformed options: write them as ?name=value&name=value")
	}

	t := &target{topology: topology, url: parsed}
	if err := t.takeTLS(); err != nil {
		return nil, err
	}
	if scheme == "unix" {
		if hosts != "" || parsed.Path == "" {
			return nil, badURL("the Redis URL needs the socket's full path, as in unix:///run/redis.sock")
		}
		return t, nil
	}
	if err := t.readHosts(hosts); err != nil {
		return nil, err
	}
	if err := t.readPath(); err != nil {
		return nil, err
	}
	return t, nil
}

func (t *target) readHosts(list string) error {
	defaultPort := "6379"
	if t.topology == sentinel {
		defaultPort = "26379"
	}
	for host := range strings.SplitSeq(list, ",") {
		parsed, err := url.Parse("//" + host)
		if err != nil || parsed.Hostname() == "" {
			return badURL("the Redis URL needs a host, or a host and a port number, as in redis://localhost:6379")
		}
		port := cmp.Or(parsed.Port(), defaultPort)
		if n, err := strconv.ParseUint(port, 10, 16); err != nil || n == 0 {
			return badURL("the Redis URL needs a port from 1 to 65535")
		}
		t.hosts = append(t.hosts, net.JoinHostPort(parsed.Hostname(), port))
	}
	if t.topology == single && len(t.hosts) > 1 {
		return badURL("the Redis URL may name several hosts only after redis+cluster:// or redis+sentinel://")
	}
	t.url.Host = t.hosts[0]
	return nil
}

func (t *target) readPath() error {
	db := strings.Trim(t.url.Path, "/")
	if t.topology == sentinel {
		if t.master, db, _ = strings.Cut(db, "/"); t.master == "" {
			return badURL("the Redis URL needs the master's name, as in redis+sentinel://localhost:26379/mymaster")
		}
	}
	n, err := strconv.ParseUint(cmp.Or(db, "0"), 10, 31)
	if err != nil {
		return badURL("the Redis URL may end only in a database number, as in redis://localhost:6379/2")
	}
	if t.topology == cluster && n != 0 {
		return badURL("the Redis URL names a database, but only database 0 of a Cluster can be used")
	}
	t.url.Path, t.url.RawPath = "/"+db, ""
	return nil
}

// addr says where the target is, without credentials.
func (t *target) addr() string {
	hosts := strings.Join(t.hosts, ",")
	switch {
	case hosts == "":
		return t.url.Path
	case t.topology == sentinel:
		return hosts + "/" + t.master
	}
	return hosts
}
