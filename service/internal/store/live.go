package store

import (
	"context"
	_ "embed"
	"slices"
	"time"

	"rollcall/service/fault"
	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/conn"
)

// Edit is changes to sets of one segment that happen together or not at all.
type Edit struct {
	Segment Segment
	Changes []*Change
	// Receipt is the Nonce of the Request that a live write belongs to, if it has one.
	Receipt string
}

// Change adds members to a set and removes others. No position is in both.
type Change struct {
	Set         Set
	Add, Remove bitmap.Set
	Mode        Mode

	// Changed is, after Write, who was added or removed and was not so already.
	Changed bitmap.Set
}

// Mode says what a live write must tell of a change.
type Mode int

// The modes, as the script numbers them.
const (
	Silent   Mode = iota
	Reported      // fills in Changed
	Exact         // and is refused where it cannot be known who was a member
)

//go:embed live.lua
var liveLua string

var liveScript = conn.NewScript(liveLua)

// removal marks a position in the script's list of operations.
const removal = 1 << 23

// Write applies edits in place, with one script each. It suits a few members;
// Merge suits many.
func (s *Store) Write(ctx context.Context, edits []Edit) error {
	for range 20 {
		calls := make([]*conn.Call, len(edits))
		for i, edit := range edits {
			calls[i] = s.liveCall(edit)
		}
		if err := s.redis.Run(ctx, calls...); err != nil {
			return err
		}
		var (
			again  []Edit
			unpack []job
		)
		for i, edit := range edits {
			switch outcome, details := calls[i].Reply[0], calls[i].Reply[1:]; outcome {
			case "done":
				for j, change := range edit.Changes {
					change.Changed = changed(details[j])
				}
			case "unpack":
				again = append(again, edit)
				for _, n := range details {
					unpack = append(unpack, unpackJob(edit.Segment, edit.Changes[number(n)]))
				}
			default:
				return fault.New(fault.Conflict,
					"part of %q was lost from Redis, so it cannot be known who already has it; import it again under a new name",
					edit.Changes[number(details[0])].Set.Name)
			}
		}
		if edits = again; len(edits) == 0 {
			return nil
		}
		// Losing a swap here means that another writer has unpacked the segment.
		if _, err := s.rewrite(ctx, unpack); err != nil {
			return err
		}
	}
	return errContended("a segment")
}

func (s *Store) liveCall(edit Edit) *conn.Call {
	now := s.options.Now()
	call := &conn.Call{Script: liveScript, Args: []any{now.Unix(), newStamp(), int(RepeatWindow / time.Second)}}
	for _, change := range edit.Changes {
		set := change.Set
		call.Keys = append(call.Keys, s.keys.data(edit.Segment, set.Name, set.Part), s.keys.index(edit.Segment, set.Name))
		call.Args = append(call.Args, string(set.Part), set.Term.Created, set.Term.Deadline, ttl(set.Term.Deadline, now),
			int(change.Mode), change.Add.Len(), bitmap.AppendList(nil, change.operations()))
	}
	if edit.Receipt != "" {
		call.Keys = append(call.Keys, s.keys.receipt(edit.Segment, edit.Receipt))
	}
	return call
}

// operations lists the positions to add and to remove, in one ascending order.
func (c *Change) operations() []uint32 {
	if c.Remove.Len() == 0 {
		return c.Add.Members()
	}
	operations := slices.Clone(c.Add.Members())
	for _, position := range c.Remove.Members() {
		operations = append(operations, position|removal)
	}
	slices.SortFunc(operations, func(a, b uint32) int { return int(a&^removal) - int(b&^removal) })
	return operations
}

func changed(operations string) bitmap.Set {
	var positions []uint32
	for ; len(operations) >= 3; operations = operations[3:] {
		positions = append(positions, (uint32(operations[0])<<16|uint32(operations[1])<<8|uint32(operations[2]))&^removal)
	}
	return bitmap.FromList(positions)
}

// ttl is the milliseconds until a deadline, or 0 for none. Keys get a time to
// live, not the deadline itself, because Redis's clock may differ from ours.
func ttl(deadline int64, now time.Time) int64 {
	if deadline == 0 {
		return 0
	}
	return max(1, 1000*deadline-now.UnixMilli())
}

func unpackJob(segment Segment, change *Change) job {
	return job{segment, []Set{change.Set}, func(pieces []*piece) {
		pieces[0].live, pieces[0].room, pieces[0].dirty = true, change.Add.Len(), true
	}}
}
