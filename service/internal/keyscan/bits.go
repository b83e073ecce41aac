package keyscan

import (
	"bytes"
	"context"
	"math/bits"
	"time"
	"unicode"

	"github.com/redis/go-redis/v9"

	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/keyspace"
)

const (
	// bands is the width of a picture.
	bands = 64
	// countBytes is the most that one round trip has Redis count, which takes it about a millisecond.
	// Redis would run a longer pipeline without serving anyone else in between.
	countBytes = 1 << 20
	// peekBytes is how much of a value tells text from a bitmap.
	peekBytes = 256
)

// Bits says where the members of a bitmap lie.
type Bits struct {
	// Span is the bits that the value has room for.
	Members, Span int64
	// Highest is -1 when no bit is set.
	Highest int64
	// Bands counts the members in each run of BandWidth offsets.
	Bands     []int64
	BandWidth int64
}

// value is a key that is being read in ranges. If it vanishes meanwhile, the rest reads as zeros.
type value struct {
	Key
	kind   string
	length int64
	ttl    time.Duration
	head   []byte
}

func open(ctx context.Context, key Key) (value, error) {
	var (
		kind   *redis.StatusCmd
		length *redis.IntCmd
		ttl    *redis.DurationCmd
		head   *redis.StringCmd
	)
	err := key.redis.Ask(ctx, func(r conn.Reads) {
		kind, length, ttl = r.Type(ctx, key.Key), r.StrLen(ctx, key.Key), r.PTTL(ctx, key.Key)
		head = r.GetRange(ctx, key.Key, 0, peekBytes-1)
	})
	if err != nil {
		return value{}, err
	}
	if head.Err() != nil {
		return value{Key: key, kind: kind.Val()}, nil //nolint:nilerr // not a string, or not ours to read
	}
	return value{key, kind.Val(), length.Val(), ttl.Val(), []byte(head.Val())}, nil
}

// text reports whether the value is a counter, JSON, other text or a HyperLogLog.
func (v value) text() bool {
	whole := v.head
	if v.length > peekBytes { // the last character may be cut
		whole = bytes.TrimRight(whole, string(unicode.ReplacementChar))
	}
	return bytes.HasPrefix(v.head, []byte("HYLL")) || len(whole) > len(v.head)/2 && !bytes.ContainsFunc(whole, func(r rune) bool {
		return r == unicode.ReplacementChar || unicode.IsControl(r) && !unicode.IsSpace(r)
	})
}

// count counts the members in each run of width bytes, from one byte up to another. It is nil if that is forbidden.
func (v value) count(ctx context.Context, from, to, width int64) ([]int64, error) {
	counts := make([]int64, (to-from+width-1)/width)
	for at := from; at < to; {
		asked := map[int64]*redis.IntCmd{}
		err := v.redis.Ask(ctx, func(r conn.Reads) {
			for stop := min(to, at+countBytes); at < stop; {
				band := (at - from) / width
				end := min(stop, from+(band+1)*width)
				asked[band], at = r.BitCount(ctx, v.Key.Key, &redis.BitCount{Start: at, End: end - 1}), end
			}
		})
		if err != nil {
			return nil, err
		}
		for band, count := range asked {
			if count.Err() != nil {
				return nil, nil //nolint:nilerr // a refusal costs only this figure
			}
			counts[band] += count.Val()
		}
	}
	return counts, nil
}

// sparse stops counting once enough bits are set, so that an ordinary bitmap costs one round trip.
func (v value) sparse(ctx context.Context) (bool, error) {
	var members int64
	for at := int64(0); at < v.length; at += countBytes {
		counts, err := v.count(ctx, at, min(v.length, at+countBytes), countBytes)
		if counts == nil {
			return false, err
		}
		if members += counts[0]; float64(members) >= sparseDensity*8*float64(v.length) {
			return false, nil
		}
	}
	return v.length > largeBytes, nil
}

func (v value) bits(ctx context.Context) (*Bits, error) {
	width := (v.length + bands - 1) / bands
	counts, err := v.count(ctx, 0, v.length, width)
	if counts == nil {
		return nil, err
	}
	b := &Bits{Span: 8 * v.length, Bands: counts, BandWidth: 8 * width}
	for _, count := range counts {
		b.Members += count
	}
	b.Highest, err = v.highest(ctx, 0, counts, width)
	return b, err
}

// highest narrows down on the last band with a member, of those that begin at the byte from.
func (v value) highest(ctx context.Context, from int64, counts []int64, width int64) (int64, error) {
	last := lastFilled(counts)
	if last < 0 {
		return -1, nil
	}
	from += int64(last) * width
	if width > peekBytes {
		narrower := (width + bands - 1) / bands
		counts, err := v.count(ctx, from, min(v.length, from+width), narrower)
		if err != nil {
			return -1, err
		}
		return v.highest(ctx, from, counts, narrower)
	}
	tail, err := v.fetch(ctx, from, from+width)
	if tail = bytes.TrimRight(tail, "\x00"); len(tail) == 0 {
		return -1, err
	}
	return 8*(from+int64(len(tail))) - 1 - int64(bits.TrailingZeros8(tail[len(tail)-1])), nil
}

func lastFilled(counts []int64) int {
	last := len(counts) - 1
	for last >= 0 && counts[last] == 0 {
		last--
	}
	return last
}

func (v value) fetch(ctx context.Context, from, to int64) ([]byte, error) {
	var read *redis.StringCmd
	if err := v.redis.Ask(ctx, func(r conn.Reads) { read = r.GetRange(ctx, v.Key.Key, from, to-1) }); err != nil {
		return nil, err
	}
	return []byte(read.Val()), nil
}

// segment reads one of Rollcall's own, whose offsets count from the start of the segment.
func (v value) segment(ctx context.Context) (*Bits, error) {
	if v.Family.Purpose != keyspace.Sets || v.length > bitmap.PlainBytes {
		return nil, nil
	}
	encoded, err := v.fetch(ctx, 0, v.length)
	set, damage := bitmap.Decode(encoded)
	if err != nil || damage != nil {
		return nil, err
	}
	b := &Bits{Span: bitmap.Size, Highest: -1, Bands: make([]int64, bands), BandWidth: bitmap.Size / bands}
	for _, position := range set.Members() {
		b.Members, b.Highest = b.Members+1, int64(position)
		b.Bands[b.Highest/b.BandWidth]++
	}
	return b, nil
}
