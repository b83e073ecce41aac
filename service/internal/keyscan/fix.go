package keyscan

import (
	"context"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"rollcall/service/internal/source"
	"rollcall/service/message"
)

// What one audit may have Redis count and send in order to say whom its commands drop. Past that a command only looks.
const (
	countedBytes = 2_000_000_000
	fetchedBytes = 64_000_000
	// keyFetchedBytes also bounds how long a command holds Redis up while it checks its key.
	keyFetchedBytes = 32_000_000
)

// Fix is the one command for the key of a finding.
type Fix struct {
	Command Command
	// Effect says what the command does.
	Effect message.Message
	// Bitmap says that the key's bits are users. The command drops Dropped of them, and Drops has the first of those.
	Bitmap  bool
	Dropped int64
	Drops   []int64
}

// Examiner looks into the keys of one audit's findings.
type Examiner struct {
	Pace             Pacer
	counted, fetched int64
}

// Examine chooses the command for a finding whose key is in database db, and says more of a sparse key.
// The command is destructive only if all that it would destroy has been read.
func (e *Examiner) Examine(ctx context.Context, f *Finding, db int) (Fix, error) {
	fix := f.look(db)
	v, err := open(ctx, *f.Key)
	if err != nil || v.length == 0 {
		return fix, err
	}
	if fix.Bitmap, err = source.HoldsBits(ctx, v.redis, v.Key.Key); err != nil {
		return fix, err
	}
	if fix.Bitmap && f.Kind == NoExpiry && !f.Key.Family.dated() { // a permanent tag among other keys
		return f.look(db), nil
	}
	if fix.Bitmap = fix.Bitmap || f.Key.Sparse; !f.destroys(fix.Bitmap) {
		return fix, nil
	}
	c, err := e.read(ctx, f, v)
	if c == nil {
		return fix, err
	}
	key := source.Spell(c.key)
	switch {
	case f.Kind == NoExpiry:
		loss := fix.lose(c.Members, c.first)
		fix.Command, fix.Effect = c.Expire(db), message.New("This command has the key %s in database %d expire in %d days, which drops %s.", key, db, KeptDays, loss)
	case f.Kind != Leftover && c.strayed():
		loss := fix.lose(c.farMembers, c.far)
		fix.Command = c.truncate(db, c.nearest/8+1)
		fix.Effect = message.New("This command cuts off the key %s in database %d after offset %s, which drops %s.", key, db, humanize.Comma(c.nearest), loss)
	case f.Kind == Leftover || f.Kind == Sparse:
		loss := fix.lose(c.Members, c.first)
		fix.Command, fix.Effect = c.Unlink(db), message.New("This command deletes the key %s in database %d, which drops %s.", key, db, loss)
	default:
		return fix, nil
	}
	fix.Effect = message.Paragraph(fix.Effect, message.New("It does nothing if the key has changed since the audit."))
	return fix, nil
}

// lose records the members that the command drops, if the key has any, and words what is lost.
func (fix *Fix) lose(count int64, first []int64) message.Message {
	if !fix.Bitmap {
		return message.Sense("what a command drops", "its value")
	}
	fix.Dropped, fix.Drops = count, first
	return listMembers(count, first)
}

// destroys reports whether the finding can call for a destructive command. A bit of a key per user is a day, not a member.
func (f *Finding) destroys(bitmap bool) bool {
	family := f.Key.Family
	switch f.Kind {
	case Leftover:
		return true
	case NoExpiry:
		return (!bitmap || !strings.Contains(family.Pattern, "<user>")) && (family.dated() || family.Expiring >= family.Lasting)
	}
	return bitmap
}

// look is the command that changes nothing.
func (f *Finding) look(db int) Fix {
	key := source.Spell(f.Key.Key)
	call, effect := "'MEMORY', 'USAGE'", message.New("This command only shows the size of the key %s in database %d.", key, db)
	if f.Kind == NoExpiry {
		call, effect = "'TTL'", message.New("This command only shows the TTL of the key %s in database %d.", key, db)
	}
	return Fix{
		Command: script(db, f.Key.Key, "return redis.call("+call+", KEYS[1])"),
		Effect:  effect,
	}
}

// read is nil for a key that would take too much.
func (e *Examiner) read(ctx context.Context, f *Finding, v value) (*Contents, error) {
	if e.counted+v.length > countedBytes {
		return nil, nil
	}
	e.counted += v.length
	counts, err := v.count(ctx, 0, v.length, chunkBytes)
	if counts == nil {
		return nil, err
	}
	var members, bytes int64
	for _, count := range counts {
		if members += count; count > 0 {
			bytes += min(chunkBytes, v.length)
		}
	}
	if f.Kind == Sparse && members > 0 {
		highest, err := v.highest(ctx, 0, counts, chunkBytes)
		if err != nil {
			return nil, err
		}
		f.problems[0] = message.New("It takes %s for %s, because Redis keeps every byte up to the highest offset, %s.",
			size(f.Key.Bytes), message.Count(members, "member"), humanize.Comma(highest))
	}
	if bytes > keyFetchedBytes || e.fetched+bytes > fetchedBytes {
		return nil, nil
	}
	e.fetched += bytes
	return v.read(ctx, counts, e.Pace)
}

// listMembers writes offsets without separators, as ids are searched for.
func listMembers(count int64, first []int64) message.Message {
	if count == 0 {
		return message.Sense("what a command drops", "no member")
	}
	words := make([]string, len(first))
	for i, offset := range first {
		words[i] = strconv.FormatInt(offset, 10)
	}
	if rest := count - int64(len(first)); rest > 0 {
		return message.Sense("what a command drops", "%s: %s and %s more", message.Count(count, "member"), message.List(words), humanize.Comma(rest))
	}
	return message.Sense("what a command drops", "%s: %s", message.Count(count, "member"), message.And(words))
}
