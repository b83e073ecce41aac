package keyscan

import (
	"bytes"
	"context"
	"crypto/sha1" //nolint:gosec // the only digest that a Redis script has
	"fmt"
	"math/bits"
	"strconv"

	"rollcall/service/internal/conn"
	"rollcall/service/internal/source"
)

const (
	// chunkBytes is the step of a digest. Chunks without a bit are passed over, so a sparse key is quick to read.
	chunkBytes = 1 << 16
	// listedMembers is the most members that a finding names.
	listedMembers = 20
)

// Contents is what a string held when it was read. It all comes from the bytes that the digest covers,
// so a command that finds the same digest drops just the members that are counted here.
type Contents struct {
	Length, Members int64
	// Lasting says that the key had no TTL.
	Lasting bool

	key, digest string
	// bitmap says that the key is of the type that SETBIT makes in Kvrocks.
	bitmap bool
	// first has the lowest members. far has those in the upper half of the string, and nearest is the highest of the others, or -1.
	first, far          []int64
	farMembers, nearest int64
}

// Pacer waits until so many more bytes may be read.
type Pacer func(ctx context.Context, bytes int) error

// Read reads a whole string. It is nil for a key that is empty, absent, of another type, or not to be read.
func Read(ctx context.Context, in source.Redis, key string, pace Pacer) (*Contents, error) {
	v, err := open(ctx, Key{Weight: conn.Weight{Key: key}, redis: in})
	if err != nil {
		return nil, err
	}
	counts, err := v.count(ctx, 0, v.length, chunkBytes)
	if len(counts) == 0 {
		return nil, err
	}
	return v.read(ctx, counts, pace)
}

// read takes the members of each chunk, and fetches those that have some.
func (v value) read(ctx context.Context, counts []int64, pace Pacer) (*Contents, error) {
	c := &Contents{Length: v.length, Lasting: v.ttl == conn.Lasting, key: v.Key.Key, bitmap: v.kind == "bitmap", digest: strconv.FormatInt(v.length, 10), nearest: -1}
	for i, count := range counts {
		if count == 0 {
			continue
		}
		from := int64(i) * chunkBytes
		to := min(v.length, from+chunkBytes)
		if err := pace(ctx, int(to-from)); err != nil {
			return nil, err
		}
		chunk, err := v.fetch(ctx, from, to)
		if err != nil {
			return nil, err
		}
		if len(bytes.TrimLeft(chunk, "\x00")) > 0 {
			c.add(from, chunk)
		}
	}
	return c, nil
}

func (c *Contents) add(from int64, chunk []byte) {
	c.digest = fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "%s:%d:%s", c.digest, from, chunk))) //nolint:gosec // see the import
	for i, b := range chunk {
		if b == 0 {
			continue
		}
		at, ones := from+int64(i), int64(bits.OnesCount8(b))
		c.Members, c.first = c.Members+ones, appendOffsets(c.first, at, b)
		if at < c.Length/2 {
			c.nearest = 8*at + 7 - int64(bits.TrailingZeros8(b))
		} else {
			c.farMembers, c.far = c.farMembers+ones, appendOffsets(c.far, at, b)
		}
	}
}

// appendOffsets lists the bits of the byte at a place, while there is room.
func appendOffsets(offsets []int64, at int64, b byte) []int64 {
	for b != 0 && len(offsets) < listedMembers {
		bit := bits.LeadingZeros8(b)
		offsets, b = append(offsets, 8*at+int64(bit)), b&^(0x80>>bit)
	}
	return offsets
}

// strayed reports whether a few stray bits are all that keeps the key so long.
func (c *Contents) strayed() bool {
	const maxStrays = 10
	return !c.bitmap && c.farMembers > 0 && c.farMembers <= maxStrays && c.farMembers < c.Members-c.farMembers
}
