package keyspace

import (
	"strconv"
	"strings"
)

// Key is a key taken apart. It has those of the fields that its pattern has.
type Key struct {
	// Kind is nil for a key that is not the store's.
	Kind    *Kind
	Segment uint32
	Part    string
	Name    string
	// Number is the value of the slot <n>.
	Number uint64
}

// Parse finds the first row that matches a key, and takes the key apart. It allocates nothing for a key of the store.
func Parse(prefix, key string) Key {
	rest, ours := strings.CutPrefix(key, prefix)
	if !ours {
		return Key{}
	}
	segment, rest, perSegment := cutSegment(rest)
	if rest == "" {
		return Key{}
	}
	for _, kind := range table {
		// The first two tests spare most rows the call.
		if kind.perSegment == perSegment && kind.lead[0] == rest[0] && strings.HasPrefix(rest, kind.lead) {
			if parsed, ok := kind.parse(rest); ok {
				parsed.Segment = segment
				return parsed
			}
		}
	}
	return Key{}
}

// Matches reports whether a key fits this row, whatever other rows it fits.
func (k *Kind) Matches(prefix, key string) bool {
	rest, ours := strings.CutPrefix(key, prefix)
	_, rest, perSegment := cutSegment(rest)
	if !ours || perSegment != k.perSegment || !strings.HasPrefix(rest, k.lead) {
		return false
	}
	_, ok := k.parse(rest)
	return ok
}

// cutSegment takes the hash tag of a segment off the start of a key, if it has one.
func cutSegment(key string) (segment uint32, rest string, found bool) {
	if len(key) < 2 || key[0] != '{' || key[1] < '0' || key[1] > '9' {
		return 0, key, false
	}
	digits, rest, closed := strings.Cut(key[1:], "}:")
	number, err := strconv.ParseUint(digits, 10, 32)
	if !closed || err != nil {
		return 0, key, false
	}
	return uint32(number), rest, true
}

// parse reads the slots of a key that begins with the row's lead.
func (k *Kind) parse(key string) (parsed Key, ok bool) {
	parsed.Kind = k
	rest := key[len(k.lead):]
	for _, slot := range k.slots {
		switch slot.holds {
		case anything:
			return parsed, true
		case aName:
			if parsed.Name = rest; k.perSegment {
				parsed.Part = key[:len(key)-len(rest)-1]
			}
			return parsed, true
		}
		value, _, _ := strings.Cut(rest, ":")
		if rest, ok = strings.CutPrefix(rest[len(value):], slot.after); !ok {
			return Key{}, false
		}
		if slot.holds == aNumber {
			var err error
			if parsed.Number, err = strconv.ParseUint(value, 10, 64); err != nil {
				return Key{}, false
			}
		}
	}
	return parsed, rest == ""
}
