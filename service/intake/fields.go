package intake

import (
	"context"
	"strings"
	"sync"
	"time"

	"rollcall/service/internal/input"
	"rollcall/service/internal/plain"
	"rollcall/service/internal/store"
	"rollcall/service/message"
)

// field is a field of an event, or without an Event a trait of a user, that was sent and is not kept.
type field = store.Field

// noteFieldsEvery is how often a process tells the store again of a field that keeps arriving.
const noteFieldsEvery = time.Minute

// notedFields is the fields that this process has told the store of lately.
type notedFields struct {
	sync.Mutex
	since  time.Time
	fields map[field]bool
}

// fresh returns those of some fields that are due to be noted, and counts them as noted. Past the store's limit, the rest wait for the next minute.
func (n *notedFields) fresh(now time.Time, fields []field) (fresh []field) {
	n.Lock()
	defer n.Unlock()
	if now.Sub(n.since).Abs() >= noteFieldsEvery {
		n.since, n.fields = now, map[field]bool{}
	}
	for _, f := range fields {
		if !n.fields[f] && len(n.fields) < store.MaxFields && storable(f.Name) && (f.Event == "" || storable(f.Event)) {
			f.Event, f.Name = strings.Clone(f.Event), strings.Clone(f.Name) // either may be a piece of a large body
			n.fields[f] = true
			fresh = append(fresh, f)
		}
	}
	return fresh
}

// storable reports whether a field of this name could be kept.
func storable(name string) bool {
	return plain.Check("", message.Message{}, name, input.MaxNameBytes) == nil
}

// sawFields remembers the names of fields that were left out. It goes to Redis only for those that this process has not
// noted in the last minute.
func (in *Intake) sawFields(ctx context.Context, fields []field) error {
	if fresh := in.noted.fresh(in.home.Now(), fields); len(fresh) > 0 {
		return in.home.Store.NoteFields(ctx, fresh)
	}
	return nil
}
