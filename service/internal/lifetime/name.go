package lifetime

import (
	"time"

	"rollcall/service/internal/store"
)

// Of is how long a name is kept: each day of an event, or a tag from its first write.
func Of(record *store.Record) string {
	switch term := record.Undated; {
	case term.Deadline != 0:
		return Format(time.Duration(term.Deadline-term.Created) * time.Second)
	case record.Kind == store.Event:
		return Format(record.Keep)
	}
	return forever
}
