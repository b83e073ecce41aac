package store

import (
	_ "embed"
	"slices"
	"time"

	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/conn"
)

//go:embed guard.lua
var guardLua string

// Guard is what the script of a live edit checks before it writes. Its methods take a nil Guard for an empty one.
type Guard struct {
	// Anonymous has the positions of the anonymous users whom the edit adds. Any who has been linked is left out, so
	// nothing is added to a user who is being merged away.
	Anonymous []uint32
	// Tickets is those of the edit's occurrences, each once.
	Tickets []HeldTicket
	// Refused is set by Write if the segment has taken one of the tickets before. Nothing of the edit is written then.
	Refused bool

	linked bitmap.Set
}

// HeldTicket is a ticket with the position of its user.
type HeldTicket struct {
	Ticket
	User uint32
}

func (g *Guard) linkedUsers() bitmap.Set {
	if g == nil {
		return bitmap.Set{}
	}
	return g.linked
}

// bar takes in the positions that the script found to be linked.
func (g *Guard) bar(positions []string) {
	linked := make([]uint32, len(positions))
	for i, position := range positions {
		linked[i] = uint32(number(position))
	}
	g.linked = bitmap.Union(g.linked, bitmap.FromList(linked))
}

func (g *Guard) drop(users bitmap.Set) {
	if g != nil && users.Len() > 0 {
		g.Anonymous = slices.DeleteFunc(g.Anonymous, users.Contains)
		g.Tickets = slices.DeleteFunc(g.Tickets, func(t HeldTicket) bool { return users.Contains(t.User) })
	}
}

// appendGuard adds the keys and arguments of guard.lua, without the users whom the edit leaves out.
func (s *Store) appendGuard(call *conn.Call, edit Edit, left bitmap.Set) {
	g := edit.Guard
	if g.drop(left); g == nil {
		return
	}
	call.Keys, call.Args = append(call.Keys, s.ownersKey(edit.Segment)), append(call.Args, len(g.Anonymous))
	for _, position := range g.Anonymous {
		call.Args = append(call.Args, position)
	}
	streams := map[*Stream][]Ticket{}
	for _, held := range g.Tickets {
		streams[held.Stream] = append(streams[held.Stream], held.Ticket)
	}
	for stream, tickets := range streams {
		call.Keys = append(call.Keys, s.ticketsKey(edit.Segment, stream))
		call.Args = appendStream(call.Args, stream, tickets, s.now())
	}
}

func appendStream(args []any, stream *Stream, tickets []Ticket, now int64) []any {
	least, most := tickets[0].Position, tickets[0].Position
	for _, t := range tickets {
		least, most = min(least, t.Position), max(most, t.Position)
	}
	const window = int64(MessageWindow / time.Second)
	switch {
	case stream == nil: // its floor bars nothing, since the clocks of servers may differ
		args = append(args, "", now-window, window, len(tickets))
	case stream.Ordered:
		return append(args, least, most+1, stream.Lifetime.Seconds(), 0)
	default:
		args = append(args, least, stream.Floor, stream.Lifetime.Seconds(), len(tickets))
	}
	args = slices.Grow(args, 2*len(tickets))
	for _, t := range tickets {
		args = append(args, t.member())
	}
	var received any = now
	for _, t := range tickets {
		if stream == nil {
			args = append(args, received)
		} else {
			args = append(args, t.Position)
		}
	}
	return args
}
