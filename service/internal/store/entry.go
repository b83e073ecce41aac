package store

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
)

// Harm is what has happened to a segment behind Rollcall's back.
type Harm uint8

// The harms, from none to the worst.
const (
	Unharmed  Harm = iota
	Overtaken      // being imported or deleted, since the question read the catalog
	Damaged        // written again after a loss, so it lacks earlier members
	Lost           // listed and absent, unreadable, or unknown because its index is
)

// Entry is what a name's index in one segment says of one part. The zero Entry
// is a part with no members there.
type Entry struct {
	// Count is the members of a set. For totals it is the bytes that they had when they were last made into one block.
	Count int
	// Bytes is the length of the stored members.
	Bytes int
	// Stamp changes whenever the members do. It is random, not a counter, so that a restore or a failover
	// cannot bring an old one back with other members. That of a tiny set is its whole entry.
	Stamp string
	Harm  Harm

	tiny     bool
	written  int64 // the last live write, in Unix seconds; 0 once packed
	deadline int64
	// lends says that a day's totals borrow their users from this, its set.
	lends bool
	// sums has those of packed totals.
	sums string
}

// The flags of a stored entry.
const (
	damagedFlag = 1
	lendsFlag   = 2
)

// String is the entry as stored. The live script reads and writes it too.
func (e Entry) String() string {
	if e.tiny {
		return e.Stamp
	}
	flags := 0
	if e.Harm >= Damaged {
		flags |= damagedFlag
	}
	if e.lends {
		flags |= lendsFlag
	}
	return strings.TrimSuffix(fmt.Sprintf("%d:%d:%d:%d:%s:%d:%s", e.Count, e.Bytes, e.written, e.deadline, e.Stamp, flags, e.sums), ":")
}

func parseEntry(text string) Entry {
	if isTiny(text) {
		return parseTiny(text)
	}
	var fields [7]string
	split(text, fields[:])
	entry := Entry{
		Count:    int(number(fields[0])),
		Bytes:    int(number(fields[1])),
		written:  number(fields[2]),
		deadline: number(fields[3]),
		Stamp:    fields[4],
		sums:     fields[6],
	}
	if fields[5] != "0" {
		flags := number(fields[5])
		if entry.lends = flags&lendsFlag != 0; flags&damagedFlag != 0 {
			entry.Harm = Damaged
		}
	}
	return entry
}

// Live reports whether the set has been written live since it was last packed.
func (e Entry) Live() bool { return e.written != 0 }

// unstamp says that the set's members are no longer those of the entry, so that neither it nor a cache may supply them.
func (e *Entry) unstamp() { e.Stamp, e.tiny, e.sums = "", false, "" }

// keyed reports whether the set should have a key of its own.
func (e Entry) keyed() bool { return e.Count > 0 && !e.tiny }

// Expired reports whether the deadline of the entry has passed.
func (e Entry) Expired(now int64) bool { return e.deadline != 0 && e.deadline <= now }

// early reports whether the entry expires before its term does. A write that races with a change to a longer keep leaves
// it so, until Trim mends it.
func (e Entry) early(term Term) bool {
	return term.Has(Written) && e.deadline > term.Created && (term.Deadline == 0 || e.deadline < term.Deadline)
}

func newStamp() string { return strconv.FormatUint(rand.Uint64(), 36) }
