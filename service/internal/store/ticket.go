package store

import (
	"context"
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"rollcall/service/internal/conn"
	"rollcall/service/internal/keyspace"
)

// MessageWindow is how long the id of an SDK's message is remembered.
const MessageWindow = 2 * time.Hour

// Ticket tells an occurrence from every other of its stream. A segment notes it in the script that adds the occurrence to its
// totals, and turns it away from then on. The zero Ticket is none.
type Ticket struct {
	// Stream is nil for a message of an SDK, whose ID is remembered for MessageWindow.
	Stream *Stream
	// Position is from 0 and below 2^53. In an ordered stream it rises with each occurrence. In any other, several may share it.
	Position int64
	// ID is a digest of what names the occurrence. An ordered stream needs none.
	ID uint64
}

// Stream is a source that may give its occurrences again, such as a partition of a topic.
type Stream struct {
	// Name is that of its keys. It has no colon.
	Name string
	// Ordered says that occurrences come in the order of their positions, with none left out.
	Ordered bool
	// Rereads says that old occurrences come again as a matter of course, so those of erased users are left out.
	Rereads bool
	// Floor is a position below which every occurrence has been taken. It must never be set before that is so.
	Floor int64
	// Lifetime is how long a segment remembers the stream after its last write. With 0 it does so until ForgetStreams, and in backups.
	Lifetime time.Duration
}

// IsOrdered reports whether the ticket is of an ordered stream.
func (t Ticket) IsOrdered() bool { return t.Stream != nil && t.Stream.Ordered }

func (t Ticket) member() string { return string(binary.BigEndian.AppendUint64(nil, t.ID)) }

func (s *Store) ticketsKey(segment Segment, stream *Stream) string {
	if stream == nil {
		return keyspace.RecentTickets.SegmentKey(s.prefix, uint32(segment), "messages")
	} else if stream.Lifetime > 0 {
		return keyspace.RecentTickets.SegmentKey(s.prefix, uint32(segment), stream.Name)
	}
	return keyspace.Tickets.SegmentKey(s.prefix, uint32(segment), stream.Name)
}

// PlacedTicket is a ticket with a segment that may have taken it.
type PlacedTicket struct {
	Ticket
	Segment Segment
}

// Taken reports, under the number of each ticket, whether its segment has taken it.
func (s *Store) Taken(ctx context.Context, tickets map[int]PlacedTicket) (map[int]bool, error) {
	if len(tickets) == 0 {
		return nil, nil
	}
	type noted struct {
		segment Segment
		stream  *Stream
	}
	members, places := map[noted][]any{}, make(map[int]int, len(tickets))
	for i, t := range tickets {
		in := noted{t.Segment, t.Stream}
		if members[in] == nil {
			members[in] = []any{"zmscore", s.ticketsKey(t.Segment, t.Stream), ""}
		}
		if !t.IsOrdered() {
			places[i], members[in] = len(members[in])-2, append(members[in], t.member())
		}
	}
	reads := map[noted]*redis.SliceCmd{}
	err := s.redis.Pipe(conn.OnMaster(ctx), func(p redis.Pipeliner) {
		for in, args := range members {
			reads[in] = redis.NewSliceCmd(ctx, args...) // ZMScore would give 0 for an absent member
			_ = p.Process(ctx, reads[in])               // only queues it
		}
	})
	if err != nil {
		return nil, err
	}
	taken := make(map[int]bool, len(tickets))
	for i, t := range tickets {
		scores := reads[noted{t.Segment, t.Stream}].Val()
		floor, _ := strconv.ParseFloat(fmt.Sprint(scores[0]), 64) // text or a number, by the protocol; 0 if there is none
		taken[i] = t.Stream != nil && t.Position < int64(floor) || !t.IsOrdered() && scores[places[i]] != nil
	}
	return taken, nil
}

// ForgetStreams removes the tickets of the streams whose names begin with a text.
func (s *Store) ForgetStreams(ctx context.Context, begin string) error {
	return s.scanKind(ctx, keyspace.Tickets, func(keys []scannedKey) error {
		return s.redis.Pipe(ctx, func(p redis.Pipeliner) {
			for _, key := range keys {
				if strings.HasPrefix(key.text, keyspace.Tickets.SegmentKey(s.prefix, key.Segment, begin)) {
					p.Unlink(ctx, key.text)
				}
			}
		})
	})
}
