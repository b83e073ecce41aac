package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"

	"rollcall/service"
)

const topicPartitions = 4

var kafkaBacklog = measurement{name: "kafka", take: func(ctx context.Context, b *bench) error {
	return errors.Join(b.raceBacklog(ctx, "kafka", "", false), b.raceBacklog(ctx, "kafka-totals", " with an amount and two properties", true))
}}

// raceBacklog has the API and a feed take turns at the same events. The feed's time is that of the whole command.
func (b *bench) raceBacklog(ctx context.Context, goal, with string, detailed bool) error {
	n := b.Users / 100
	var posted times
	fed, err := b.repeat(func(int) (took time.Duration, err error) {
		var events []service.Event
		var onIOS int64
		err = b.scratch(ctx, func(s *site) error {
			if events = s.plainEvents(n); detailed {
				events, onIOS = s.detailedEvents(n)
			}
			took, err := s.postEvents(ctx, events)
			posted = append(posted, took)
			return err
		})
		if err != nil {
			return 0, err
		}
		err = b.scratch(ctx, func(s *site) error {
			if took, err = s.feedEvents(ctx, events, detailed); err != nil || !detailed {
				return err
			}
			return s.sums(ctx, "sum(active{platform = ios}, revenue)", onIOS)
		})
		return took, err
	})
	if err == nil {
		b.addSpeed(goal, fmt.Sprintf("reading a backlog of %s events%s from `kfake`", comma(n), with), "the same events through `/events/batch`", posted, fed)
	}
	return err
}

// feedEvents puts events in a topic, times a feed that catches up with it, and checks that each user is counted.
func (s *site) feedEvents(ctx context.Context, events []service.Event, detailed bool) (took time.Duration, err error) {
	broker, err := kfake.NewCluster(kfake.NumBrokers(1), kfake.SeedTopics(topicPartitions, "events"))
	if err != nil {
		return 0, err
	}
	defer broker.Close()
	producer, err := kgo.NewClient(kgo.SeedBrokers(broker.ListenAddrs()...), kgo.DefaultProduceTopic("events"))
	if err != nil {
		return 0, err
	}
	defer producer.Close()
	records, distinct := make([]*kgo.Record, len(events)), map[service.UserID]bool{}
	for i, e := range events {
		value := fmt.Appendf(nil, `{"event":%q,"user":%q,"time":%q`, e.Event, e.User, e.Time)
		if detailed {
			value = fmt.Appendf(value, `,"revenue":%s,"platform":%q,"version":%q`, (*e.Amounts)["revenue"], (*e.Properties)["platform"], (*e.Properties)["version"])
		}
		records[i], distinct[e.User] = kgo.KeySliceRecord([]byte(e.User), append(value, '}')), true
	}
	if err := producer.ProduceSync(ctx, records...).FirstErr(); err != nil {
		return 0, err
	}
	add := []string{"feed", "add", "bench", "kafka://" + broker.ListenAddrs()[0] + "/events"}
	if detailed {
		add = append(add, "--amount", "revenue", "--property", "platform", "--property", "version")
	}
	for _, args := range [][]string{add, {"feed", "run", "bench", "--once"}} {
		cmd, err := s.command(ctx, args...)
		if err != nil {
			return 0, err
		}
		began := time.Now()
		if _, err := outputOf(cmd); err != nil {
			return 0, err
		}
		took = time.Since(began)
	}
	return took, s.counts(ctx, "active", s.lastDay(), len(distinct))
}
