package kafka

import (
	"fmt"
	"slices"

	"github.com/twmb/franz-go/pkg/kgo"

	"rollcall/service/internal/feed"
	"rollcall/service/internal/store"
	"rollcall/service/message"
)

// repeatWindow is how many offsets apart a partition may have the same message of an SDK, which is then taken once.
const repeatWindow = 10_000

// streams has those of the tickets of one partition's records in a batch.
type streams struct{ records, messages *store.Stream }

// streamsFrom gives the streams of a batch that begins at a place.
func streamsFrom(feedID string, partition int32, at place) *streams {
	name := fmt.Sprintf("%s-%d-%d", feedID, partition, at.era)
	return &streams{
		records:  &store.Stream{Name: name, Ordered: true, Floor: at.next * feed.MaxEvents},
		messages: &store.Stream{Name: name + "-messages", Floor: max(0, at.next-repeatWindow) * feed.MaxEvents},
	}
}

// records gathers records as the rows of a batch.
type records struct {
	rows []feed.Row
	from []*kgo.Record
}

// add leaves out tombstones and the markers of transactions.
func (r *records) add(of *streams, fetched []*kgo.Record) {
	r.rows, r.from = slices.Grow(r.rows, len(fetched)), slices.Grow(r.from, len(fetched))
	for _, record := range fetched {
		if record.Value != nil && !record.Attrs.IsControl() {
			ticket := store.Ticket{Stream: of.records, Position: record.Offset * feed.MaxEvents}
			r.rows = append(r.rows, feed.Row{JSON: record.Value, Sent: record.Timestamp, Ticket: ticket, Messages: of.messages})
			r.from = append(r.from, record)
		}
	}
}

func (r *records) batch() feed.Batch {
	return feed.Batch{Rows: r.rows, Where: func(row int) message.Message {
		return message.New("partition %d, offset %d", r.from[row].Partition, r.from[row].Offset)
	}}
}
