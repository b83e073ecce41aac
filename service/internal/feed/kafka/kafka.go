// Package kafka is the source that reads a topic, as one member of a consumer group.
//
// The group only divides the partitions. Where each resumes is the mark in Rollcall's store, and offsets are committed so that
// Kafka's own tools show the lag.
package kafka

import (
	"cmp"
	"context"
	"crypto/tls"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/sasl"
	"github.com/twmb/franz-go/pkg/sasl/plain"
	"github.com/twmb/franz-go/pkg/sasl/scram"

	"rollcall/service/fault"
	"rollcall/service/internal/feed"
)

// source is one topic.
type source struct {
	id    string
	url   feed.URL
	topic string
	group string
	// latest leaves out the records that the topic had when it was first followed.
	latest bool
	// tls and login are nil for none.
	tls   *tls.Config
	login sasl.Mechanism
}

// topicName matches what Kafka allows.
var topicName = regexp.MustCompile(`^[\w.-]{1,249}$`)

// New reads kafka://[USER:PASSWORD@]HOST[,HOST…]/TOPIC[?OPTIONS].
func New(config feed.Config) (feed.Source, error) {
	for _, given := range []struct{ field, value string }{{"query", config.Query}, {"cursor", config.Cursor}, {"key", config.Key}, {"late", config.Late}} {
		if given.value != "" {
			return nil, fault.Invalid(given.field, "a topic has no query, cursor, key or lateness; those are for a database")
		}
	}
	u, err := feed.ParseURL(config.URL, "9092", "group", "start", "sasl", "tls")
	if err != nil {
		return nil, err
	}
	if !topicName.MatchString(u.Path) {
		return nil, fault.Invalid("url", "the URL must end in a topic's name, as in kafka://localhost:9092/events")
	}
	start := cmp.Or(u.Options.Get("start"), "earliest")
	if start != "earliest" && start != "latest" {
		return nil, fault.Invalid("url", "the option start must be earliest or latest")
	}
	s := &source{id: config.ID, url: u, topic: u.Path, group: cmp.Or(u.Options.Get("group"), "rollcall-"+config.ID), latest: start == "latest"}
	if s.tls, err = tlsOf(u); err != nil {
		return nil, err
	}
	if s.login, err = loginOf(u); err != nil {
		return nil, err
	}
	return s, nil
}

func tlsOf(u feed.URL) (*tls.Config, error) {
	config, err := u.Certificates()
	switch typed := u.Options.Get("tls"); {
	case err != nil:
		return nil, err
	case typed == "true":
		return cmp.Or(config, &tls.Config{}), nil
	case typed != "" && typed != "false":
		return nil, fault.Invalid("url", "the option tls must be true or false")
	case typed == "false" && config != nil:
		return nil, fault.Invalid("url", "the URL has a certificate, so it cannot have tls=false")
	}
	return config, nil
}

func loginOf(u feed.URL) (login sasl.Mechanism, err error) {
	if u.User == "" && u.Password == "" && !u.Options.Has("sasl") {
		return login, nil
	} else if u.User == "" || u.Password == "" {
		return nil, fault.Invalid("url", "SASL needs both a user and a password, as in kafka://USER:PASSWORD@localhost:9092/events")
	}
	switch strings.ToLower(u.Options.Get("sasl")) {
	case "", "plain":
		return plain.Auth{User: u.User, Pass: u.Password}.AsMechanism(), nil
	case "scram-sha-256":
		return scram.Auth{User: u.User, Pass: u.Password}.AsSha256Mechanism(), nil
	case "scram-sha-512":
		return scram.Auth{User: u.User, Pass: u.Password}.AsSha512Mechanism(), nil
	}
	return nil, fault.Invalid("url", "the option sasl must be plain, scram-sha-256 or scram-sha-512")
}

// Address implements feed.Source.
func (s *source) Address() string { return "kafka://" + strings.Join(s.url.Hosts, ",") + "/" + s.topic }

// Secrets implements feed.Source.
func (s *source) Secrets() []string { return s.url.Secrets() }

// Exclusive implements feed.Source.
func (s *source) Exclusive() bool { return false }

// connect makes a client, whose requests all end with ctx. It reads only committed records, and also the markers that end
// transactions, without which it would never reach the end of a partition that has one last.
func (s *source) connect(ctx context.Context, more ...kgo.Opt) (*kgo.Client, error) {
	options := []kgo.Opt{
		kgo.WithContext(ctx), kgo.SeedBrokers(s.url.Hosts...), kgo.ClientID("rollcall"), kgo.DisableClientMetrics(), kgo.DialTLSConfig(s.tls),
		kgo.DialTimeout(5 * time.Second), kgo.RequestRetries(2),
		kgo.FetchIsolationLevel(kgo.ReadCommitted()), kgo.KeepControlRecords(),
		kgo.FetchMaxWait(time.Second), kgo.FetchMaxBytes(16 << 20), kgo.FetchMaxPartitionBytes(4 << 20),
	}
	if s.login != nil {
		options = append(options, kgo.SASL(s.login))
	}
	return kgo.NewClient(slices.Concat(options, more)...)
}
