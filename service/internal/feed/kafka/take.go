package kafka

import (
	"context"
	"errors"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"rollcall/service/internal/feed"
)

// take gives the sink what a poll has brought, with a report of each partition that has moved or has reached its goal.
func (s *session) take(ctx context.Context, fetches kgo.Fetches) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.checkErrors(ctx, fetches); err != nil {
		return err
	}
	read, moved, err := s.gather(fetches)
	if err != nil {
		return err
	}
	batch := read.batch()
	for n, p := range s.owned {
		if int(n) >= len(s.found.ends) || !p.is(s.found.topic) {
			return errChanged
		}
		if p.moment.Time.IsZero() {
			p.goal, p.moment = s.found.ends[n], s.moment
		}
		if reaches := !p.reached && p.next >= p.goal; reaches || moved[n] != nil {
			report := feed.Report{Part: int(n), Mark: p.mark(), Behind: max(0, s.found.ends[n]-p.next)}
			if p.next >= s.found.ends[n] {
				p.moment = s.moment
			}
			if p.reached = p.next >= p.goal; p.reached {
				report.CaughtUp = p.moment
			}
			batch.Reports = append(batch.Reports, report)
		}
	}
	if len(batch.Reports) == 0 {
		return nil
	}
	batch.Parts = len(s.found.ends)
	if err := s.sink.Take(ctx, batch); err != nil {
		return err
	}
	commits := map[int32]kgo.EpochOffset{}
	for n := range moved {
		commits[n] = kgo.EpochOffset{Epoch: s.owned[n].Epoch, Offset: s.owned[n].next}
	}
	s.client.MarkCommitOffsets(map[string]map[int32]kgo.EpochOffset{s.topic: commits})
	return nil
}

// gather moves each partition past its fetched records, and returns the streams of each that has moved.
func (s *session) gather(fetches kgo.Fetches) (read records, moved map[int32]*streams, err error) {
	moved = map[int32]*streams{}
	for _, fetch := range fetches {
		for _, topic := range fetch.Topics {
			for _, fetched := range topic.Partitions {
				if len(fetched.Records) == 0 {
					continue
				}
				n, last := fetched.Partition, fetched.Records[len(fetched.Records)-1]
				p := s.owned[n]
				// Offsets have gaps in a compacted topic, so only the start of the log tells that the client has passed over some.
				if p == nil || !p.is(identify(topic.Topic, topic.TopicID)) || p.next < min(fetched.LogStartOffset, fetched.Records[0].Offset) {
					return records{}, nil, errChanged
				}
				if moved[n] == nil {
					moved[n] = streamsFrom(s.id, n, p.place)
				}
				read.add(moved[n], fetched.Records)
				p.next, p.Epoch = last.Offset+1, last.LeaderEpoch
			}
		}
	}
	return read, moved, nil
}

func (s *session) checkErrors(ctx context.Context, fetches kgo.Fetches) error {
	for _, failed := range fetches.Errors() {
		cut, isCut := errors.AsType[*kgo.ErrDataLoss](failed.Err)
		switch {
		case failed.Topic == "" && errors.Is(failed.Err, context.DeadlineExceeded): // the poll's own
		case isCut && s.owned[cut.Partition] != nil:
			at, loss := s.owned[cut.Partition].cutAt(cut.ResetTo, int(cut.Partition))
			report := feed.Report{Part: int(cut.Partition), Mark: at.mark(), Behind: feed.Unknown}
			if err := s.sink.Take(ctx, feed.Batch{Reports: []feed.Report{report}, Loss: loss}); err != nil {
				return err
			}
			return errChanged
		case errors.Is(failed.Err, kerr.OffsetOutOfRange), errors.Is(failed.Err, kerr.UnknownTopicID), errors.Is(failed.Err, kerr.UnknownMemberID):
			return errChanged
		default:
			return failed.Err
		}
	}
	return nil
}

// skipRemoved moves a partition past offsets whose records compaction has removed. The client passes those without a word,
// so a partition that ends in them would never be caught up.
func (s *session) skipRemoved(ctx context.Context, n int32, p *partition) error {
	asked := kmsg.NewFetchRequestTopicPartition()
	asked.Partition, asked.FetchOffset, asked.PartitionMaxBytes = n, p.next, 1 // a broker gives one batch at the least
	request := kmsg.NewPtrFetchRequest()
	request.IsolationLevel = readCommitted
	request.Topics = []kmsg.FetchRequestTopic{{Topic: s.topic, TopicID: s.found.id, Partitions: []kmsg.FetchRequestTopicPartition{asked}}}
	response, err := request.RequestWith(ctx, s.client.Broker(int(s.found.leaders[n])))
	if err != nil {
		return err
	}
	options := kgo.ProcessFetchPartitionOpts{KeepControlRecords: true, Offset: p.next, IsolationLevel: kgo.ReadCommitted()}
	for _, topic := range response.Topics {
		for _, answer := range topic.Partitions {
			fetched, next := kgo.ProcessFetchPartition(options, &answer, kgo.DefaultDecompressor(), nil)
			if fetched.Err == nil && len(fetched.Records) == 0 && next > p.next {
				p.next, p.Epoch = next, noEpoch
			}
		}
	}
	return nil
}
