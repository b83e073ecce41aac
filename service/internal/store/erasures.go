package store

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/conn"
	"rollcall/service/message"
)

// Each segment has a log of its erasures, in the slot of its sets. An erasure adds a line when it
// begins and another when it ends. Every script that writes members is given the last line that
// its writer knows, and does nothing if there is a newer one. So a writer always knows who is
// being erased, and leaves them out.

// erasuresKept is the least time for which a line is kept: longer than any write is under way.
const erasuresKept = 7 * 24 * time.Hour

// erasureLine is "stamp:position:time:pending": whose erasure began or ended, when, and the positions of all that have not ended.
type erasureLine string

func newErasureLine(position uint32, now int64, pending []uint32) erasureLine {
	return erasureLine(fmt.Sprintf("%s:%d:%d:%s", newStamp(), position, now, strings.Trim(fmt.Sprint(pending), "[]")))
}

func (l erasureLine) position() uint32 {
	var fields [2]string
	split(string(l), fields[:])
	return uint32(number(fields[1]))
}

func (l erasureLine) age(now int64) time.Duration {
	var fields [3]string
	split(string(l), fields[:])
	return time.Duration(now-number(fields[2])) * time.Second
}

func (l erasureLine) pending() bitmap.Set {
	var fields [4]string
	split(string(l), fields[:])
	var positions []uint32
	for position := range strings.FieldsSeq(fields[3]) {
		positions = append(positions, uint32(number(position)))
	}
	return bitmap.FromList(positions)
}

// erasures is a segment's log as it was once read. It is never changed.
type erasures struct {
	lines []erasureLine
	// retired has the text users of all the lines. Their offsets are never used again.
	retired bitmap.Set
}

func (e erasures) last() erasureLine {
	if len(e.lines) == 0 {
		return ""
	}
	return e.lines[len(e.lines)-1]
}

// droppableLines is how many of the oldest lines may be dropped. They go a week's worth at a time, since every process must
// then read the log anew.
func (e erasures) droppableLines(now int64) int {
	if len(e.lines) == 0 || e.lines[0].age(now) < 2*erasuresKept || e.last().pending().Len() > 0 {
		return 0
	}
	if young := slices.IndexFunc(e.lines, func(l erasureLine) bool { return l.age(now) < erasuresKept }); young >= 0 {
		return young
	}
	return len(e.lines)
}

// after returns the users of the lines that are newer than seen.
func (e erasures) after(seen erasureLine) bitmap.Set {
	var positions []uint32
	for _, line := range slices.Backward(e.lines) {
		if line == seen {
			break
		}
		positions = append(positions, line.position())
	}
	return bitmap.FromList(positions)
}

// knownErasures is a log as this process last read it, which may be long ago.
func (s *Store) knownErasures(segment Segment) erasures {
	known, _ := s.erasures.Load(segment)
	log, _ := known.(erasures)
	return log
}

// readErasures reads the lines that this process does not know yet.
func (s *Store) readErasures(ctx context.Context, segment Segment) (erasures, error) {
	known := s.knownErasures(segment)
	for {
		var read *redis.StringSliceCmd
		from := max(0, len(known.lines)-1)
		if err := s.redis.Pipe(ctx, func(p redis.Pipeliner) { read = p.LRange(ctx, s.erasuresKey(segment), int64(from), -1) }); err != nil {
			return erasures{}, err
		}
		lines := read.Val()
		if len(known.lines) > 0 {
			if len(lines) == 0 || erasureLine(lines[0]) != known.last() { // the log has expired or been cut since
				known = erasures{}
				continue
			}
			lines = lines[1:]
		}
		log := erasures{lines: slices.Clip(known.lines)}
		var retired []uint32
		for _, text := range lines {
			line := erasureLine(text)
			if log.lines = append(log.lines, line); segment.Offset(line.position()) >= FirstTextOffset {
				retired = append(retired, line.position())
			}
		}
		log.retired = bitmap.Union(known.retired, bitmap.FromList(retired))
		s.erasures.Store(segment, log)
		return log, nil
	}
}

// erasuresAt returns the log, given a line that was just seen to be its last. It reads Redis only if this process does
// not know that line yet.
func (s *Store) erasuresAt(ctx context.Context, segment Segment, last erasureLine) (erasures, error) {
	if known := s.knownErasures(segment); known.last() == last {
		return known, nil
	}
	return s.readErasures(ctx, segment)
}

// erasuresFor returns the log against which an edit is written in place. The known one will do, since the script refuses
// an old one, unless the edit has a watch: in a log older than that, every erasure would count as new and bar its user.
func (s *Store) erasuresFor(ctx context.Context, edit Edit) (erasures, error) {
	if _, watched := edit.Watch[edit.Segment]; watched {
		return s.readErasures(conn.OnMaster(ctx), edit.Segment)
	}
	return s.knownErasures(edit.Segment), nil
}

func (s *Store) readLastErasure(ctx context.Context, p redis.Pipeliner, segment Segment) *redis.StringCmd {
	return p.LIndex(ctx, s.erasuresKey(segment), -1)
}

// logScript adds a line to a log that has no newer one than the caller knows.
//
// KEYS: the log. ARGV: its last line or "", the new line, the seconds to live or 0, how many
// lines to drop from its head. Reply: nothing.
var logScript = conn.NewScript(`
if (redis.call('LINDEX', KEYS[1], -1) or '') ~= ARGV[1] then return {} end
redis.call('RPUSH', KEYS[1], ARGV[2])
if ARGV[4] ~= '0' then redis.call('LTRIM', KEYS[1], ARGV[4], -1) end
if ARGV[3] == '0' then redis.call('PERSIST', KEYS[1]) else redis.call('EXPIRE', KEYS[1], ARGV[3]) end
return {}
`)

// logErasure adds the line that begins or ends a user's erasure. It reads the log and tries again for as long as wanted
// says that the line is lacking, since another process may write first. It returns the log as it last read it.
func (s *Store) logErasure(ctx context.Context, user Offset, begins bool, wanted func(erasures) bool) (erasures, error) {
	segment, position := user.Split()
	member := bitmap.FromList([]uint32{position})
	for range 200 {
		log, err := s.readErasures(ctx, segment)
		if err != nil || !wanted(log) {
			return log, err
		}
		pending, seconds := log.last().pending().Without(member), 0
		if begins {
			pending = bitmap.Union(pending, member)
		} else if pending.Len() == 0 {
			seconds = int(erasuresKept / time.Second)
		}
		line := newErasureLine(position, s.now(), pending.Members())
		call := &conn.Call{
			Script: logScript, Keys: []string{s.erasuresKey(segment)}, Args: []any{string(log.last()), string(line), seconds, log.droppableLines(s.now())},
		}
		if err := s.redis.Run(ctx, call); err != nil {
			return erasures{}, err
		}
	}
	return erasures{}, errContended(message.New("the log of erasures"))
}

// Watch is where the logs of some segments stood when a long job began. The job counts as
// done before any erasure that comes later, so it must not write those users.
type Watch map[Segment]erasureLine

// Watch adds segments to a watch, unless it has them. It only reads.
func (s *Store) Watch(ctx context.Context, watch Watch, segments []Segment) error {
	reads := map[Segment]*redis.StringCmd{}
	err := s.redis.Pipe(ctx, func(p redis.Pipeliner) {
		for _, segment := range segments {
			if _, watched := watch[segment]; !watched && reads[segment] == nil {
				reads[segment] = s.readLastErasure(ctx, p, segment)
			}
		}
	})
	for segment, read := range reads {
		watch[segment] = erasureLine(read.Val())
	}
	return err
}

// WatchAll begins a watch on every segment that has had users. It only reads.
func (s *Store) WatchAll(ctx context.Context) (Watch, error) {
	segments, err := s.userSegments(ctx)
	if err != nil {
		return nil, err
	}
	watch := Watch{}
	return watch, s.Watch(ctx, watch, segments)
}

func (s *Store) userSegments(ctx context.Context) ([]Segment, error) {
	records, err := s.Lookup(ctx, All)
	if err != nil || records[0] == nil {
		return nil, err
	}
	return records[0].Segments, nil
}

// erasedSince is the users of a segment whose erasure was under way when a watch began, or has begun since.
func (s *Store) erasedSince(ctx context.Context, watch Watch, segment Segment) (bitmap.Set, error) {
	log, err := s.readErasures(ctx, segment)
	return bitmap.Union(watch[segment].pending(), log.after(watch[segment])), err
}

// barred returns the sets of users whom an edit must leave alone.
func (e Edit) barred(log erasures) []bitmap.Set {
	var later bitmap.Set
	if seen, watched := e.Watch[e.Segment]; watched {
		later = log.after(seen)
	}
	if e.sweeps { // a later line says that another process has ended the erasure, and the user may be back
		return []bitmap.Set{later}
	}
	return []bitmap.Set{later, log.last().pending(), log.retired, e.Guard.linkedUsers()}
}

// allowed returns the edit's changes without the users who are barred, and those users.
func (e Edit) allowed(log erasures) (changes []Change, left bitmap.Set) {
	barred := e.barred(log)
	for _, change := range e.Changes {
		kept := *change
		for _, users := range barred {
			kept.Add, kept.Remove = kept.Add.Without(users), kept.Remove.Without(users)
		}
		if changes = append(changes, kept); kept.Add.Len() < change.Add.Len() {
			left = bitmap.Union(left, change.Add.Without(kept.Add))
		}
	}
	return changes, left
}
