package source

import (
	"context"
	"math/bits"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/redis/go-redis/v9"

	"rollcall/service/internal/conn"
)

// content is what the first bytes of a key look like.
type content uint8

const (
	absent content = iota
	// unreadable is a key of another type, or one that the source's user may not read.
	unreadable
	bitsContent
	// noise is as likely to be a bitmap of half the users as compressed or encrypted data.
	noise
	// oddment is a few printable bytes that spell nothing, and word a few that spell something.
	oddment
	word
	// otherContent is longer text, or a format that names itself.
	otherContent
)

// specimen is the start of one key.
type specimen struct {
	key, head string
	length    int64
	content   content
}

// headBytes is how much of a key is read to tell a bitmap from other data.
const headBytes = 1024

// examine reads the start of each key.
func (s *Source) examine(ctx context.Context, keys []string) ([]specimen, error) {
	var specimens []specimen
	for batch := range slices.Chunk(keys, keysPerAsk) {
		lengths, heads := make([]*redis.IntCmd, len(batch)), make([]*redis.StringCmd, len(batch))
		err := s.ask(ctx, len(batch)*headBytes, func(r conn.Reads) {
			for i, key := range batch {
				lengths[i], heads[i] = r.StrLen(ctx, key), r.GetRange(ctx, key, 0, headBytes-1)
			}
		})
		if err != nil {
			return nil, err
		}
		for i, key := range batch {
			found := specimen{key: key, head: heads[i].Val(), length: lengths[i].Val(), content: unreadable}
			if heads[i].Err() == nil {
				found.content = contentOf(found.head)
			}
			specimens = append(specimens, found)
		}
	}
	return specimens, nil
}

// signatures begin a HyperLogLog; gzip, zstd, LZ4, Snappy, bzip2, xz and zip; Java, .NET, PHP's igbinary
// and Python objects; Roaring bitmaps; and images.
var signatures = []string{
	"HYLL", "\x1f\x8b\x08", "\x28\xb5\x2f\xfd", "\x04\x22\x4d\x18", "\xff\x06\x00\x00sNaP", "\x82SNAPPY", "BZh", "\xfd7zXZ", "PK\x03\x04",
	"\xac\xed\x00\x05", "\x00\x01\x00\x00\x00\xff\xff\xff\xff", "\x00\x00\x00\x02\x14", "\x00\x00\x00\x02\x17", "\x80\x04\x95", "\x80\x05\x95",
	"\x3a\x30\x00\x00", "\x89PNG", "\xff\xd8\xff\xe0", "\xff\xd8\xff\xe1", "GIF8", "RIFF",
}

var (
	spelling = regexp.MustCompile(`^(-?[0-9.]+|\pL{2,}|[^\x00-\x7f]+|\{\}|\[.*\]|".*")$`)
	words    = regexp.MustCompile(`[A-Za-z0-9_]{4,}`)
)

// shortBytes is the length of a month of days. So few bytes are often printable by chance.
const shortBytes = 4

func contentOf(head string) content {
	printable := isText(head)
	switch {
	case head == "":
		return absent
	case len(head) <= shortBytes && !printable:
		return bitsContent
	case len(head) <= shortBytes && spelling.MatchString(head):
		return word
	case len(head) <= shortBytes:
		return oddment
	case len(strings.Trim(head, "U")) <= 1: // every odd id
		return bitsContent
	case printable || signed(head) || 4*(len(head)-len(words.ReplaceAllString(head, ""))) > len(head):
		return otherContent
	case !random(head):
		return bitsContent
	case slices.Contains([]int{16, 20, 32, 64}, len(head)): // a digest
		return otherContent
	}
	return noise
}

func isText(head string) bool {
	for at, r := range head {
		cut := len(head) == headBytes && at > headBytes-utf8.UTFMax
		if r == utf8.RuneError && !cut || unicode.IsControl(r) && !strings.ContainsRune("\t\r\n", r) {
			return false
		}
	}
	return true
}

func signed(head string) bool {
	zlib := head[0] == 0x78 && strings.IndexByte("\x01\x5e\x9c\xda", head[1]) >= 0 && len(head) > 8 && strings.Count(head, "\x00") < len(head)/3
	pickle := head[0] == 0x80 && 2 <= head[1] && head[1] <= 5 && strings.HasSuffix(head, ".")
	return zlib || pickle || slices.ContainsFunc(signatures, func(start string) bool { return strings.HasPrefix(head, start) })
}

// random reports whether about half the bits are set, in bytes that seldom repeat.
func random(head string) bool {
	ones, seen := 0, map[byte]bool{}
	for _, b := range []byte(head) {
		ones, seen[b] = ones+bits.OnesCount8(b), true
	}
	// Four standard deviations of a fair coin.
	off := 2*ones - 8*len(head)
	return len(head) >= 16 && off*off <= 16*8*len(head) && len(seen) >= min(len(head)/2, 128)
}

// tally counts specimens by their content.
type tally [otherContent + 1]int

func tallyOf(specimens []specimen) (t tally) {
	for _, each := range specimens {
		t[each.content]++
	}
	return t
}

// bitmaps says whether a family is of bitmaps, and whether that is only a guess. Any one key may mislead, so they vote.
func (t tally) bitmaps(dated bool) (likely, doubtful bool) {
	if binary := t[bitsContent] + t[noise]; binary > 0 {
		return binary >= t[otherContent] && 10*binary >= t[word], !dated && t[bitsContent] == 0
	}
	return t[oddment] > t[word] && t[otherContent] == 0, !dated
}

// overlap reports whether some user is seen in two keys of a segment, as no user of a dimension is.
func overlap(form Pattern, specimens []specimen) bool {
	unions := map[int64]*[headBytes]byte{}
	for _, each := range specimens {
		at, _ := form.Match(each.key)
		if unions[at.Segment] == nil {
			unions[at.Segment] = new([headBytes]byte)
		}
		for i, b := range []byte(each.head) {
			if unions[at.Segment][i]&b != 0 {
				return true
			}
			unions[at.Segment][i] |= b
		}
	}
	return false
}
