package main

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"rollcall/service"
)

var (
	segmentPlain  = segmentBatches("segment", "", false)
	segmentTotals = segmentBatches("segment-totals", " with an amount and two properties", true)
)

// segmentBatches has the two routes take turns at the same events, so that a busy spell slows both.
func segmentBatches(name, with string, detailed bool) measurement {
	return measurement{name: name, take: func(ctx context.Context, b *bench) error {
		n := b.Users / 200
		var own times
		// in runs a way to post the events on an empty store, and checks what it leaves.
		in := func(post func(*site, context.Context, []service.Event) (time.Duration, error)) (took time.Duration, err error) {
			err = b.scratch(ctx, func(s *site) error {
				if !detailed {
					took, err = post(s, ctx, s.plainEvents(n))
					return err
				}
				err := s.withService(ctx, service.Config{}, func(svc *service.Service) error {
					return svc.Configure(ctx, "active", service.NameSettings{Amounts: &service.NameList{"revenue"}, Properties: &service.NameList{"platform", "version"}})
				})
				if err != nil {
					return err
				}
				events, onIOS := s.detailedEvents(n)
				if took, err = post(s, ctx, events); err != nil {
					return err
				}
				return s.sums(ctx, "sum(active{platform = ios}, revenue)", onIOS)
			})
			return took, err
		}
		segment, err := b.repeat(func(int) (time.Duration, error) {
			took, err := in((*site).postEvents)
			if own = append(own, took); err != nil {
				return 0, err
			}
			return in((*site).postSegment)
		})
		if err == nil {
			b.addPair(name, fmt.Sprintf("%s events%s in Segment's batches of 1,000", comma(n), with), "the same to `/events/batch`", own, segment)
		}
		return err
	}}
}

// segmentMessage has all that Segment's SDK for Node.js sends, and two properties that are not kept.
const segmentMessage = `{"timestamp":"%sT12:%02d:%02d.%03dZ","integrations":{},"event":%q,"type":"track","properties":{%s"path":"/items/%d","logged_in":true},` +
	`"userId":%q,"context":{"library":{"name":"@segment/analytics-node","version":"3.1.0"}},` +
	`"messageId":"node-next-1798761600000-743be593-7789-4b74-8078-%012x","_metadata":{"nodeVersion":"v20.20.2","jsRuntime":"node"}}`

func (s *site) postSegment(ctx context.Context, events []service.Event) (time.Duration, error) {
	messages, distinct := make([]string, len(events)), map[service.UserID]bool{}
	for i, event := range events {
		var kept string
		if event.Amounts != nil {
			revenue, err := json.Marshal((*event.Amounts)["revenue"])
			if err != nil {
				return 0, err
			}
			kept = fmt.Sprintf(`"revenue":%s,"platform":%q,"version":%q,`, revenue, (*event.Properties)["platform"], (*event.Properties)["version"])
		}
		messages[i] = fmt.Sprintf(segmentMessage, event.Time, i/60_000%60, i/1000%60, i%1000, event.Event, kept, i%5000, event.User, i)
		distinct[event.User] = true
	}
	var bodies [][]byte
	for batch := range slices.Chunk(messages, eventsInBatch) {
		bodies = append(bodies, []byte(`{"batch":[`+strings.Join(batch, ",")+`]}`))
	}
	_, took, err := s.postAll(ctx, "/v1/batch", bodies)
	if err != nil {
		return 0, err
	}
	return took, s.counts(ctx, "active", s.lastDay(), len(distinct))
}
