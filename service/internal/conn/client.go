package conn

import (
	"cmp"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"
)

// Defaults, which options in the URL override.
const (
	// How long Redis may be silent. go-redis gives the writing of a whole pipeline the same time.
	readTimeout = time.Minute
	dialTimeout = 5 * time.Second
	// Commands are retried as well, so more would only delay the bad news.
	dialAttempts = 2
)

// topologyInterval is how soon a Cluster's new master is found when the old one hangs, and so sends no redirection.
const topologyInterval = 3 * time.Second

var errOption = badURL("the Redis URL has an unknown option after its ?, or an option with a wrong value")

func (t *target) client() (redis.UniversalClient, error) {
	switch t.topology {
	case cluster:
		return t.clusterClient()
	case sentinel:
		return t.sentinelClient()
	default:
		return t.singleClient()
	}
}

func (t *target) singleClient() (redis.UniversalClient, error) {
	opt, err := redis.ParseURL(t.url.String())
	if err != nil {
		return nil, errOption
	}
	if err := t.tls.apply(opt.TLSConfig); err != nil {
		return nil, err
	}
	opt.Dialer = dialer(opt.TLSConfig, cmp.Or(opt.DialTimeout, dialTimeout))
	opt.ContextTimeoutEnabled = true
	opt.ReadTimeout = cmp.Or(opt.ReadTimeout, readTimeout)
	opt.DialerRetries = cmp.Or(opt.DialerRetries, dialAttempts)
	opt.MaintNotificationsConfig = &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}
	return redis.NewClient(opt), nil
}

func (t *target) clusterClient() (redis.UniversalClient, error) {
	opt, err := redis.ParseClusterURL(t.url.String())
	if err != nil {
		return nil, errOption
	}
	if err := t.tls.apply(opt.TLSConfig); err != nil {
		return nil, err
	}
	opt.ClusterStateReloadInterval = topologyInterval
	opt.Addrs = append(opt.Addrs, t.hosts[1:]...)
	opt.Dialer = dialer(opt.TLSConfig, cmp.Or(opt.DialTimeout, dialTimeout))
	opt.ContextTimeoutEnabled = true
	opt.ReadTimeout = cmp.Or(opt.ReadTimeout, readTimeout)
	opt.DialerRetries = cmp.Or(opt.DialerRetries, dialAttempts)
	opt.MaintNotificationsConfig = &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}
	client := redis.NewClusterClient(opt)
	awaitMoves(client)
	return client, nil
}

// sentinelClient leaves maintenance notifications alone: go-redis has none
// for Sentinel.
func (t *target) sentinelClient() (redis.UniversalClient, error) {
	plain, options := *t.url, t.url.Query()
	username, password := options.Get("sentinel_username"), options.Get("sentinel_password")
	options.Del("sentinel_username")
	options.Del("sentinel_password")
	plain.RawQuery = options.Encode()
	opt, err := redis.ParseFailoverURL(plain.String())
	// NewFailoverClient panics on the options that spread reads over replicas.
	if err != nil || opt.RouteByLatency || opt.RouteRandomly {
		return nil, errOption
	}
	// go-redis took the URL's credentials for the sentinels'.
	opt.Username, opt.Password = cmp.Or(opt.Username, opt.SentinelUsername), cmp.Or(opt.Password, opt.SentinelPassword)
	opt.SentinelUsername, opt.SentinelPassword = username, password
	opt.MasterName = t.master
	opt.SentinelAddrs = append(opt.SentinelAddrs, t.hosts[1:]...)
	if err := t.tls.apply(opt.TLSConfig); err != nil {
		return nil, err
	}
	opt.Dialer = dialer(opt.TLSConfig, cmp.Or(opt.DialTimeout, dialTimeout))
	opt.ContextTimeoutEnabled = true
	opt.ReadTimeout = cmp.Or(opt.ReadTimeout, readTimeout)
	opt.DialerRetries = cmp.Or(opt.DialerRetries, dialAttempts)
	return redis.NewFailoverClient(opt), nil
}
