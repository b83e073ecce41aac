package store

import "time"

// MessageWindow is how long the id of an SDK's message is remembered.
const MessageWindow = 2 * time.Hour

// Ticket tells an occurrence from every other of its stream. A segment notes it in the script that adds the occurrence to its
// totals, and turns it away from then on. The zero Ticket is none.
type Ticket struct {
	// Stream is nil for a message of an SDK, whose ID is remembered for MessageWindow.
	Stream *Stream
	// Position is from 0 and below 2^53. In an ordered stream it rises with each occurrence. In any other, several may share it.
	Position int64
	// ID is a digest of what names the occurrence. An ordered stream needs none.
	ID uint64
}

// Stream is a source that may give its occurrences again, such as a partition of a topic.
type Stream struct {
	// Name is that of its keys. It has no colon.
	Name string
	// Ordered says that occurrences come in the order of their positions, with none left out.
	Ordered bool
	// Floor is a position below which every occurrence has been taken. It must never be set before that is so.
	Floor int64
}
