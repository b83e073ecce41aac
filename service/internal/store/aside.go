package store

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"rollcall/service/internal/conn"
	"rollcall/service/internal/keyspace"
	"rollcall/service/message"
)

const (
	// MaxAside is how many of one source's rows stay set aside.
	MaxAside = 100
	// asideLifetime is how long they stay.
	asideLifetime = 7 * 24 * time.Hour
)

// AsideRow is a row that could not be taken. Its JSON is part of the store's format.
type AsideRow struct {
	Source string         `json:"source"`
	Where  message.Stored `json:"where,omitzero"`
	Text   string         `json:"text"`
	Reason message.Stored `json:"reason"`
	At     time.Time      `json:"-"`

	member string
}

// AsideList is what one source has had set aside.
type AsideList struct {
	// Count includes the rows that have made room for newer ones.
	Count int64
	// Rows has at least one, the newest first.
	Rows []AsideRow

	key string
}

func sourceDigest(source string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(source))) }

func (s *Store) asideKeys(digest string) []string {
	return []string{keyspace.AsideCounts.Key(s.prefix), keyspace.AsideRows.Key(s.prefix, digest)}
}

// setAsideScript adds rows to a source's list, and drops the oldest that are then too many. A row that is there already is not counted again.
//
// KEYS: the counts, the list. ARGV: the source's digest, the time in microseconds, the lifetime in seconds, the most rows,
// how many more rows to count, then the rows. Reply: nothing.
var setAsideScript = conn.NewScript(conn.EvenIfFull + `
local newest = redis.call('ZREVRANGE', KEYS[2], 0, 0, 'WITHSCORES')[2]
if not newest then redis.call('HDEL', KEYS[1], ARGV[1]) end
local at, count = math.max(tonumber(ARGV[2]), tonumber(newest or 0) + 1), tonumber(ARGV[5])
for a = 6, #ARGV do
	count = count + redis.call('ZADD', KEYS[2], string.format('%.0f', at + a - 6), ARGV[a])
end
redis.call('ZREMRANGEBYRANK', KEYS[2], 0, -1 - tonumber(ARGV[4]))
redis.call('HINCRBY', KEYS[1], ARGV[1], count)
for _, key in ipairs(KEYS) do redis.call('EXPIRE', key, ARGV[3]) end
return {}
`)

// SetAside keeps the newest rows of one source, and counts them with some older ones that are not given.
func (s *Store) SetAside(ctx context.Context, rows []AsideRow, older int) error {
	if err := s.raiseOnce(ctx); err != nil {
		return err
	}
	digest := sourceDigest(rows[0].Source)
	call := &conn.Call{Script: setAsideScript, Keys: s.asideKeys(digest)}
	call.Args = []any{digest, s.options.Now().UnixMicro(), int(asideLifetime.Seconds()), MaxAside, older}
	for _, row := range rows {
		member, _ := json.Marshal(row) // it is plain data
		call.Args = append(call.Args, member)
	}
	return s.redis.Run(ctx, call)
}

// Aside returns the list of each source that has one, with at most some of its newest rows.
func (s *Store) Aside(ctx context.Context, most int) ([]AsideList, error) {
	return s.readAside(ctx, redis.ZRangeBy{Min: s.asideHorizon(), Max: "+inf", Count: int64(most)})
}

// asideHorizon is the score of the oldest row that may still be kept.
func (s *Store) asideHorizon() string {
	return strconv.FormatInt(s.options.Now().Add(-asideLifetime).UnixMicro(), 10)
}

func (s *Store) readAside(ctx context.Context, wanted redis.ZRangeBy) ([]AsideList, error) {
	counts, err := s.redis.HGetAll(ctx, keyspace.AsideCounts.Key(s.prefix)).Result()
	if err != nil {
		return nil, s.redis.Explain(err)
	}
	reads := map[string]*redis.ZSliceCmd{}
	err = s.redis.Pipe(ctx, func(p redis.Pipeliner) {
		for digest := range counts {
			reads[digest] = p.ZRevRangeByScoreWithScores(ctx, keyspace.AsideRows.Key(s.prefix, digest), &wanted)
		}
	})
	if err != nil {
		return nil, err
	}
	var lists []AsideList
	for digest, read := range reads {
		list := AsideList{key: keyspace.AsideRows.Key(s.prefix, digest)}
		list.Count, _ = strconv.ParseInt(counts[digest], 10, 64) // HINCRBY has written it
		for _, found := range read.Val() {
			row := AsideRow{At: time.UnixMicro(int64(found.Score)).UTC().Truncate(time.Second), member: fmt.Sprint(found.Member)}
			if json.Unmarshal([]byte(row.member), &row) == nil { // a damaged row must not hide the others, or stop an erasure
				list.Rows = append(list.Rows, row)
			}
		}
		if len(list.Rows) > 0 {
			lists = append(lists, list)
		}
	}
	return lists, nil
}

// dropAsideScript removes a source's rows from before a time, and its count if none is left.
//
// KEYS: the counts, the list. ARGV: the source's digest, the time in microseconds. Reply: nothing.
var dropAsideScript = conn.NewScript(`
redis.call('ZREMRANGEBYSCORE', KEYS[2], '-inf', '(' .. ARGV[2])
if redis.call('EXISTS', KEYS[2]) == 0 then redis.call('HDEL', KEYS[1], ARGV[1]) end
return {}
`)

func (s *Store) dropAside(ctx context.Context, before string, digests ...string) error {
	var calls []*conn.Call
	for _, digest := range digests {
		calls = append(calls, &conn.Call{Script: dropAsideScript, Keys: s.asideKeys(digest), Args: []any{digest, before}})
	}
	return s.redis.Run(ctx, calls...)
}

// ClearAside removes the rows of a source, and their count.
func (s *Store) ClearAside(ctx context.Context, source string) error {
	return s.dropAside(ctx, "+inf", sourceDigest(source))
}

// ExpireAside removes the rows whose week is over. A list's TTL is that of its newest row.
func (s *Store) ExpireAside(ctx context.Context) error {
	digests, err := s.redis.HKeys(ctx, keyspace.AsideCounts.Key(s.prefix)).Result()
	if err != nil {
		return s.redis.Explain(err)
	}
	return s.dropAside(ctx, s.asideHorizon(), digests...)
}

// ForgetSetAside removes the rows that mention an id. An anonymous id is also found without its prefix, as an SDK sends it.
func (s *Store) ForgetSetAside(ctx context.Context, id string) error {
	ctx = conn.OnMaster(ctx)
	lists, err := s.readAside(ctx, redis.ZRangeBy{Min: "-inf", Max: "+inf"})
	if err != nil || len(lists) == 0 {
		return err
	}
	if bare := strings.TrimPrefix(id, "anon:"); bare != "" {
		id = bare
	}
	mention, err := regexp.Compile(`(^|[^0-9A-Za-z])` + regexp.QuoteMeta(id) + `($|[^0-9A-Za-z])`)
	if err != nil {
		return err
	}
	return s.redis.Pipe(ctx, func(p redis.Pipeliner) {
		for _, list := range lists {
			for _, row := range list.Rows {
				if slices.ContainsFunc([]string{row.Where.Message().String(), row.Text, unescaped(row.Text), row.Reason.Message().String()}, mention.MatchString) {
					p.ZRem(ctx, list.key, row.member)
				}
			}
		}
	})
}

var jsonEscapes = regexp.MustCompile(`(\\u[0-9A-Fa-f]{4}|\\["\\/bfnrt])+`)

// unescaped undoes the escapes of JSON in a text that may be cut short, or no JSON at all.
func unescaped(text string) string {
	return jsonEscapes.ReplaceAllStringFunc(text, func(escapes string) (plain string) {
		_ = json.Unmarshal([]byte(`"`+escapes+`"`), &plain) // they are all valid
		return plain
	})
}
