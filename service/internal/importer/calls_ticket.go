package importer

import (
	"github.com/cespare/xxhash/v2"

	"rollcall/service/internal/sdk"
)

// tickets makes the digests by which a message that is sent again is known.
type tickets struct {
	buffer []byte
	// twins counts the messages without an id, by their digest, among those being read.
	twins map[uint64]uint64
}

// of gives 0 for a message that cannot be told from another like it. One without an id is known by all that it says, if that
// includes a time of day. Equal ones in one request are different occurrences.
func (t *tickets) of(call *sdk.Call, scope string, timed bool) uint64 {
	if call.ID == "" && (call.Time == "" || !timed) {
		return 0
	}
	t.buffer = t.buffer[:0]
	t.write(scope, senderOf(call), call.Event, call.ID)
	if call.ID != "" {
		return max(xxhash.Sum64(t.buffer), 1)
	}
	t.write(call.Time)
	for _, field := range call.Fields {
		t.write(field.Name, string(field.Value))
	}
	if t.twins == nil {
		t.twins = map[uint64]uint64{}
	}
	digest := xxhash.Sum64(t.buffer)
	t.twins[digest]++
	return max(digest+t.twins[digest], 1)
}

func (t *tickets) write(texts ...string) {
	for _, text := range texts {
		t.buffer = append(append(t.buffer, text...), 0)
	}
}
