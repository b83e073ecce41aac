package store

import (
	"context"
	"crypto/sha1" //nolint:gosec // the only hash that a script has, and here only a check against accidents
	"fmt"

	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/ledger"
	"rollcall/service/message"
)

// newTotalsPiece is newPiece for totals. Their members are the users who have a row.
func newTotalsPiece(index indexRead, i int, c content, now int64) *piece {
	entry := index.entry(i, now)
	p := &piece{entry: entry, live: entry.Live(), table: new(ledger.Table)}
	if entry.Stamp == "" && index.stored(i) != "" { // expired, though Redis may still hold it
		return p
	}
	table, err := c.table()
	if err == nil {
		p.table, p.members = table, table.Users()
	}
	switch p.unreadable = err != nil || c.encoded == "" && entry.Count > 0; {
	case entry.Stamp == "" && p.members.Len() > 0: // the data has outlived its index
		p.entry.Harm = Unharmed
	case p.unreadable || len(c.encoded) != entry.Bytes:
		p.entry.Harm, p.altered = Damaged, true
	}
	return p
}

// rows returns those of a piece of totals, to be changed. Most that an erasure looks at are never made.
func (p *piece) rows() *ledger.Sheet {
	if p.sheet == nil {
		p.sheet = p.table.Sheet()
	}
	return p.sheet
}

// applyToTotals changes a piece of totals. It returns the users whose rows it took away.
func (c *Change) applyToTotals(p *piece) (removed bitmap.Set) {
	if removed = p.members.Without(p.members.Without(c.Remove)); removed.Len() > 0 {
		p.rows().Clear(removed)
	}
	added := c.Add.Len() > 0
	if added && c.Import != nil {
		*c.Outcome, added = p.rows().Merge(c.Rows, c.Add, *c.Import)
	} else if added {
		p.rows().Take(c.Rows, c.Add)
	}
	// Totals that cannot be read may have the users who are to go, if only in the sums of their entry.
	if p.dirty = added || removed.Len() > 0 || p.unreadable && c.Remove.Len() > 0; p.dirty {
		p.members = p.rows().Users()
	}
	return removed
}

// leastLent is the fewest users whom totals borrow from their set. Fewer save less than is worth tying the two together.
const leastLent = 256

// lend settles, once a job has changed the pieces of a day and its totals, whether those borrow its users.
func lend(day, totals *piece) {
	if totals.dirty = totals.dirty || day.dirty && day.entry.lends; !totals.dirty {
		return
	}
	lends := !day.live && !totals.live && day.entry.Harm == Unharmed && totals.members.Len() >= leastLent &&
		totals.members.Len() == day.members.Len() && totals.members.Without(day.members).Len() == 0
	// A set that lends is always written with its totals, which rest on its very bytes.
	day.dirty = day.dirty || lends || day.entry.lends && day.members.Len() > 0
	day.entry.lends = lends
}

// encodeTotals is encode for totals. lender is the new bytes of their day's set, if it lends them its users.
func encodeTotals(p *piece, set Set, lender []byte, now int64) (entry string, encoded []byte) {
	// The stamp is new even if the rows are not, since a question that finds sums in the entry reads less.
	next := Entry{Stamp: newStamp(), Harm: p.entry.Harm, deadline: set.Term.Deadline}
	if lender != nil {
		encoded = p.rows().EncodeBeside(lender)
	} else {
		encoded = p.rows().Encode()
	}
	switch next.Count, next.Bytes = len(encoded), len(encoded); {
	case p.unreadable && len(encoded) == 0:
		next.Count, next.Bytes = 1, 1 // listed and absent, so that they go on reading as missing
	case p.live:
		next.written = now
	case len(encoded) > 0:
		next.sums = formatSums(p.rows().Sums())
	}
	return next.String(), encoded
}

// refoldScript replaces the first bytes of some totals and keeps the blocks that have been appended since those were read.
// So it succeeds however fast live writes come.
//
// KEYS: the log of erasures, the index, the totals. ARGV: the name's life, the log's last line or "*" for any, the part,
// how many bytes were read and their SHA-1, the new bytes, now, the deadline and the time to live (0 for none), a new
// stamp, 1 if the totals are damaged. Reply: as swapScript's.
var refoldScript = conn.NewScript(`
local index = redis.call('HMGET', KEYS[2], 'lost', 'life', ARGV[3])
if not index[1] or (index[2] or '') ~= ARGV[1] then return {'life'} end
if ARGV[2] ~= '*' and (redis.call('LINDEX', KEYS[1], -1) or '') ~= ARGV[2] then return {'changed'} end
local old, read = redis.call('GET', KEYS[3]) or '', tonumber(ARGV[4])
if redis.sha1hex(string.sub(old, 1, read)) ~= ARGV[5] then return {'changed'} end
local new = ARGV[6] .. string.sub(old, read + 1)
if new == '' then
	redis.call('DEL', KEYS[3])
elseif ARGV[9] == '0' then
	redis.call('SET', KEYS[3], new)
else
	redis.call('SET', KEYS[3], new, 'PX', ARGV[9])
end
local damaged = string.match(index[3] or '', '^%d+:%d+:%d+:' .. ARGV[8] .. ':%w+:1') and '1' or ARGV[11]
redis.call('HSET', KEYS[2], ARGV[3], table.concat({ARGV[6] == '' and #new or #ARGV[6], #new, ARGV[7], ARGV[8], ARGV[10], damaged}, ':'))
return {'done'}
`)

// refoldCall is swapCall for a job of a day and its totals that changes only those, while live writes go on.
func (s *Store) refoldCall(j job, keys []string, totals *piece, read string, last erasureLine) *conn.Call {
	if !totals.dirty {
		return nil
	}
	set, now := j.sets[1], s.options.Now()
	return &conn.Call{Script: refoldScript, Keys: []string{keys[0], keys[1], keys[3]}, Args: []any{
		string(set.life), string(last), string(set.Part), len(read), fmt.Sprintf("%x", sha1.Sum(bytesOf(read))), totals.rows().Encode(), //nolint:gosec // see the import
		now.Unix(), set.Term.Deadline, ttl(set.Term.Deadline, now), newStamp(), totals.entry.Harm >= Damaged,
	}}
}

// fold makes the blocks of some totals into one, unless this process is doing so already. If that fails, the next live
// write asks for it again.
func (s *Store) fold(ctx context.Context, segment Segment, totals Set) {
	key := s.dataKey(segment, totals.Name, totals.Part)
	if _, busy := s.folding.LoadOrStore(key, true); busy {
		return
	}
	defer s.folding.Delete(key)
	_, _ = s.rewrite(conn.OnMaster(ctx), []job{{segment: segment, sets: totals.withPartner(), refolds: true, change: func(pieces []*piece, _ erasures) {
		pieces[1].dirty = pieces[1].entry.Count > 0
	}}})
}

// refold applies a bulk write's change of totals that are being written live. It also drops the bytes of rows that were cleared.
func (s *Store) refold(ctx context.Context, m *bulkEdit, change *Change) error {
	alone := m.Edit
	alone.Changes = []*Change{change}
	j := job{segment: m.Segment, sets: change.Set.withPartner(), refolds: true, edits: true, adds: alone.adds(), change: func(pieces []*piece, log erasures) {
		allowed, _ := alone.allowed(log)
		cleared := allowed[0].Remove.Len() > 0 && pieces[1].entry.Count > 0
		allowed[0].Remove = bitmap.Set{} // a live write has done that, together with the set
		allowed[0].applyToTotals(pieces[1])
		pieces[1].dirty = pieces[1].dirty || cleared
	}}
	for range 50 {
		if losers, err := s.rewrite(ctx, []job{j}); err != nil || losers == nil {
			return err
		}
	}
	return errContended(message.New("a segment"))
}
