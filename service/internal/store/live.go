package store

import (
	"context"
	_ "embed"
	"errors"
	"slices"
	"time"

	"rollcall/service/fault"
	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/keyspace"
	"rollcall/service/internal/ledger"
	"rollcall/service/message"
)

// Edit is changes to sets of one segment that happen together or not at all.
type Edit struct {
	Segment Segment
	Changes []*Change
	// Receipt is the Nonce of the Request that a live write belongs to, if it has one.
	Receipt string
	// Watch tells which users have been erased since the edit's bulk write began, if it is part of one.
	Watch Watch
	// Guard, which may be nil, has what else a live write must check in the same script.
	Guard *Guard

	// sweeps says that the edit is part of an erasure.
	sweeps bool
}

func (e Edit) adds() bool {
	return slices.ContainsFunc(e.Changes, func(c *Change) bool { return c.Add.Len() > 0 })
}

// drop takes users out of the edit for good, and returns their offsets.
func (e Edit) drop(users bitmap.Set) (offsets []Offset) {
	for _, change := range e.Changes {
		change.Add, change.Remove = change.Add.Without(users), change.Remove.Without(users)
	}
	e.Guard.drop(users)
	for _, position := range users.Members() {
		offsets = append(offsets, e.Segment.Offset(position))
	}
	return offsets
}

// Change adds members to a set and removes others. No position is in both.
type Change struct {
	Set         Set
	Add, Remove bitmap.Set
	Mode        Mode

	// Rows has, for totals, those of the users in Add. Without Import, they are added to what is stored. In WriteBulk, the
	// totals must follow their day's set in the same edit, and Outcome, which an Import needs, gets what that did.
	Rows    *ledger.Sheet
	Import  *ledger.Import
	Outcome *ledger.Outcome
	// Changed is set by Write to the users who were really added or removed.
	Changed bitmap.Set
}

// Mode says how a live write makes a change, and what it must tell of it.
type Mode int

// The modes, as the script numbers them.
const (
	Silent   Mode = iota
	Reported      // fills in Changed
	Exact         // and is refused where it cannot be known who was a member
	IfUnset       // is for every slice of a dimension, and leaves alone the users who have a value
)

//go:embed live.lua
var liveLua string

// liveScripts is by whether the server rewrites a whole string for each command that changes it, as Kvrocks does.
var liveScripts = map[bool]*conn.Script{
	false: conn.NewScript("local REWRITES = false\n" + tinyLua + guardLua + liveLua),
	true:  conn.NewScript("local REWRITES = true\n" + tinyLua + guardLua + liveLua),
}

// removal marks a position in the script's list of operations.
const removal = 1 << 23

// Unwritten is the error of a live write that must begin again, and has written nothing.
type Unwritten struct{ Cause error }

func (u Unwritten) Error() string { return u.Cause.Error() }

// Words implements message.Worder.
func (u Unwritten) Words() message.Message { return message.Of(u.Cause) }

func (u Unwritten) Unwrap() error { return u.Cause }

// Write applies edits in place, with one script each. It suits a few members; WriteBulk suits many. It leaves out the users
// who are being erased, or whom a Guard finds to be linked, and gives them to readmit, unless that is nil, which may write them afresh: see Readmit. That
// happens before their edit is sent, and so before it has a receipt. readmit is also told whether any edit has been written
// yet.
func (s *Store) Write(ctx context.Context, edits []Edit, readmit func(barred []Offset, written bool) error) error {
	written := false
	for range 50 {
		calls := make([]*conn.Call, len(edits))
		var barred []Offset
		for i, edit := range edits {
			log, err := s.erasuresFor(ctx, edit)
			if err != nil {
				return err
			}
			var left bitmap.Set
			calls[i], left = s.liveCall(edit, log)
			barred = append(barred, edit.drop(left)...)
		}
		if len(barred) > 0 && readmit != nil {
			if err := readmit(barred, written); err != nil {
				return err
			}
			written = true
		}
		err := s.redis.Run(ctx, calls...)
		if err != nil {
			return err
		}
		written = written || slices.ContainsFunc(calls, func(call *conn.Call) bool { return call.Reply[0] == "done" })
		var (
			again   []Edit
			unpack  []job
			records = reclaimed{}
		)
		for i, edit := range edits {
			outcome, details := calls[i].Reply[0], calls[i].Reply[1:]
			if outcome != "done" && outcome != "repeated" && outcome != "taken" {
				again = append(again, edit)
			}
			switch outcome {
			case "done":
				s.settleEdit(ctx, edit, details)
			case "repeated":
				s.settleEdit(ctx, edit, details[1:])
				if rest, left := edit.beyond(details[0]); left {
					again = append(again, rest)
				}
			case "taken":
				edit.Guard.Refused = true
			case "linked":
				edit.Guard.bar(details)
			case "erasures":
				_, err = s.readErasures(conn.OnMaster(ctx), edit.Segment)
			case "life":
				for _, n := range details {
					if err == nil {
						err = s.renew(ctx, records, edit.Segment, &edit.Changes[number(n)].Set, edit.adds())
					}
				}
			case "unpack":
				for _, n := range details {
					unpack = append(unpack, unpackJob(edit.Segment, edit.Changes[number(n)]))
				}
			default:
				err = fault.New(fault.Conflict,
					"part of %q was lost from Redis, so it cannot be known who already has it; import it again under a new name",
					edit.Changes[number(details[0])].Set.Name)
			}
			if errors.Is(err, errOvertaken) && !written {
				return Unwritten{Cause: err}
			} else if err != nil {
				return err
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
	return errContended(message.New("a segment"))
}

// settleEdit takes in what the script said of each change of an edit that it has applied.
func (s *Store) settleEdit(ctx context.Context, edit Edit, details []string) {
	for i, change := range edit.Changes {
		if !change.Set.Part.IsTotals() {
			change.Changed = bitmap.Union(change.Changed, changed(details[i]))
		} else if details[i] != "" {
			s.fold(ctx, edit.Segment, change.Set)
		}
	}
}

func (e Edit) users() bitmap.Set {
	var sets []bitmap.Set
	for _, change := range e.Changes {
		sets = append(sets, change.Add, change.Remove)
	}
	return bitmap.Union(sets...)
}

// beyond returns what is left of an edit whose receipt lists some users, and whether that is anything. A user may be new
// to the segment since the first attempt, if they were erased and so have another offset. They get the next receipt.
func (e Edit) beyond(receipted string) (Edit, bool) {
	e.drop(changed(receipted))
	e.Receipt += "+"
	return e, receipted != "" && e.users().Len() > 0 // an older Rollcall lists nobody
}

// liveCall returns the script that applies an edit, and the users whom it leaves out because they are being erased.
func (s *Store) liveCall(edit Edit, log erasures) (*conn.Call, bitmap.Set) {
	now := s.options.Now()
	call := &conn.Call{
		Script: liveScripts[s.redis.Kvrocks()],
		Keys:   []string{s.erasuresKey(edit.Segment)},
		Args:   []any{now.Unix(), newStamp(), 0, string(log.last()), "", len(edit.Changes)},
	}
	changes, left := edit.allowed(log)
	for _, change := range changes {
		set := change.Set
		call.Keys = append(call.Keys, s.dataKey(edit.Segment, set.Name, set.Part), s.indexKey(edit.Segment, set.Name))
		call.Args = append(call.Args, string(set.Part), set.Term.Created, set.Term.Deadline, ttl(set.Term.Deadline, now),
			int(change.Mode), change.Add.Len(), change.encode(), string(set.life))
	}
	if edit.Receipt != "" {
		call.Args[2], call.Args[4] = int(RepeatWindow/time.Second), bitmap.AppendList(nil, edit.users().Members())
		call.Keys = append(call.Keys, keyspace.Receipt.SegmentKey(s.prefix, uint32(edit.Segment), edit.Receipt))
	}
	s.appendGuard(call, edit, left)
	return call, left
}

// encode gives the change as the script takes it: operations for a set, and a block for totals.
func (c *Change) encode() []byte {
	if !c.Set.Part.IsTotals() {
		return bitmap.AppendList(nil, c.operations())
	}
	rows := new(ledger.Sheet)
	if c.Add.Len() > 0 && c.Add.Len() == c.Rows.Users().Len() {
		rows = c.Rows
	} else if c.Add.Len() > 0 {
		rows.Take(c.Rows, c.Add)
	}
	return rows.EncodeAfter(c.Remove)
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
		positions = append(positions, firstOf(operations)&^removal)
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
	return job{segment: segment, sets: change.Set.withPartner(), change: func(pieces []*piece, _ erasures) {
		pieces[0].live, pieces[0].room, pieces[0].dirty = true, change.Add.Len(), true
	}}
}
