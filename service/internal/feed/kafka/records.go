package kafka

import (
	"slices"

	"github.com/twmb/franz-go/pkg/kgo"

	"rollcall/service/internal/feed"
	"rollcall/service/internal/store"
	"rollcall/service/message"
)

// records gathers records as the rows of a batch.
type records struct {
	rows []feed.Row
	from []*kgo.Record
}

// add leaves out tombstones and the markers of transactions.
func (r *records) add(stream *store.Stream, fetched []*kgo.Record) {
	r.rows, r.from = slices.Grow(r.rows, len(fetched)), slices.Grow(r.from, len(fetched))
	for _, record := range fetched {
		if record.Value != nil && !record.Attrs.IsControl() {
			ticket := store.Ticket{Stream: stream, Position: record.Offset * feed.MaxEvents}
			r.rows, r.from = append(r.rows, feed.Row{JSON: record.Value, Sent: record.Timestamp, Ticket: ticket}), append(r.from, record)
		}
	}
}

func (r *records) batch() feed.Batch {
	return feed.Batch{Rows: r.rows, Where: func(row int) message.Message {
		return message.New("partition %d, offset %d", r.from[row].Partition, r.from[row].Offset)
	}}
}
