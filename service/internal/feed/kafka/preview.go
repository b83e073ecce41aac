package kafka

import (
	"context"
	"errors"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"rollcall/service/internal/feed"
)

// previewWait is how long a preview waits for more records. Offsets have gaps, so it cannot know how many will come.
const previewWait = 3 * time.Second

// Preview reads some of the newest records, outside any group. It implements feed.Source.
func (s *source) Preview(ctx context.Context, limit int) ([]string, feed.Batch, error) {
	client, err := s.connect(ctx)
	if err != nil {
		return nil, feed.Batch{}, err
	}
	defer client.Close()
	found, err := s.survey(ctx, client)
	if err != nil {
		return nil, feed.Batch{}, err
	}
	unread, wanted := map[int32]kgo.Offset{}, int64(0)
	for n, end := range found.ends {
		if from := max(found.starts[n], end-int64(limit)); from < end && wanted < int64(limit) {
			unread[int32(n)], wanted = kgo.NewOffset().At(from), wanted+end-from
		}
	}
	client.AddConsumePartitions(map[string]map[int32]kgo.Offset{s.topic: unread})
	waiting, cancel := context.WithTimeout(ctx, previewWait)
	defer cancel()
	var read records
	for len(unread) > 0 && len(read.rows) < limit && waiting.Err() == nil {
		fetches := client.PollRecords(waiting, limit-len(read.rows))
		if err := fetches.Err(); err != nil && !errors.Is(err, context.DeadlineExceeded) {
			return nil, feed.Batch{}, err
		}
		fetches.EachRecord(func(record *kgo.Record) {
			if record.Offset+1 >= found.ends[record.Partition] {
				delete(unread, record.Partition)
			}
		})
		read.add(&streams{}, fetches.Records())
	}
	return nil, read.batch(), nil
}
