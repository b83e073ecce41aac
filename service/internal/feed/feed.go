// Package feed is the contract between a source of rows, such as a topic or a table, and the one loop that takes them.
//
// A source reads, and says how far it has come. The loop does the rest: it reads ids, times and amounts, writes, sets bad rows
// aside, keeps the marks, and begins again after a failure.
package feed

import (
	"context"
	"time"

	"rollcall/service/internal/store"
	"rollcall/service/message"
)

// Config is what a source is made from. Making one checks it, connects to nothing, and never quotes the URL in an error.
type Config struct {
	// ID is random and the feed's own. It begins the name of each of the feed's streams.
	ID  string
	URL string
	// Query, Cursor, Key and Late are for a table, as they were typed.
	Query, Cursor, Key, Late string
	// Zone is that of times without an offset.
	Zone *time.Location
}

// Source is a topic or a table.
type Source interface {
	// Address says where the rows come from, without a user, a password or options.
	Address() string
	// Secrets are the texts that are masked in the source's errors.
	Secrets() []string
	// Exclusive reports whether only one process may follow at a time. Follow is then called under a lock.
	Exclusive() bool
	// Preview reads up to limit rows, and leaves no trace. The header is nil for rows of JSON. Both may stand beside an error.
	Preview(ctx context.Context, limit int) (header []string, rows Batch, err error)
	// Follow gives the sink all rows after its marks, and then those that arrive, until ctx ends or something fails. While
	// there are none, it gives a batch without rows every few seconds. After a failure it is called again.
	Follow(ctx context.Context, sink Sink) error
}

// Sink is the loop's side of Follow. Only Resume may be called concurrently.
type Sink interface {
	// Resume returns the stored mark of each part that has one, by its number, and the present moment.
	Resume(ctx context.Context) ([]Mark, Moment, error)
	// Header names the cells of the rows to come, and returns the places of those that are read.
	Header(names []string) (used []int, err error)
	// Take writes the rows in their order, and then stores the reports. After an error any row may have been written.
	Take(ctx context.Context, batch Batch) error
}

// Batch is some rows, and how far the source has come once they are taken.
type Batch struct {
	Rows []Row
	// Where says how to find a row in the source, such as "partition 3, offset 17". It must be the same whenever the row is read.
	Where func(row int) message.Message
	// Parts is how many parts the source has: its partitions, or 1.
	Parts   int
	Reports []Report
	// Loss tells of rows that can no longer be read. The feed goes on, and its status keeps the last such message.
	Loss message.Message
}

// MaxEvents is the most events that one row of JSON may have.
const MaxEvents = 1024

// Row is one row of a table, or one record.
type Row struct {
	// Cells is nil for a row of JSON. An empty cell is NULL.
	Cells []string
	JSON  []byte
	// Sent, if it is known, is when the row was written. It is the time of an event that has no column for one.
	Sent time.Time
	// Ticket is that of the row's first event. Each further one has the next position, so rows of JSON lie MaxEvents apart.
	Ticket store.Ticket
	// Messages, if it is set, is the stream for an SDK's messages that have ids, which are then taken once even if they are in several rows.
	Messages *store.Stream
	// Problem is set if the source itself cannot use the row, which is then set aside.
	Problem error
}

// Report is the state of one part.
type Report struct {
	// Part counts from 0.
	Part int
	// Mark replaces the stored one, unless it is before it.
	Mark Mark
	// Behind is how many rows are still to be read, or Unknown.
	Behind int64
	// CaughtUp, unless it is zero, is a moment from Resume. Every row that the part had then has now been taken.
	CaughtUp Moment
}

// Unknown is the Behind of a source that cannot count what it has not read.
const Unknown = -1

// Mark is where a part resumes. The zero Mark is its beginning. Its JSON is part of the store's format.
type Mark struct {
	// Era rises when positions begin anew, as in a topic that was made again.
	Era      int   `json:"era,omitempty"`
	Position int64 `json:"position,omitempty"`
	// State is whatever else the source needs. It is short, and is UTF-8. Erasing does not reach it, so it holds no cell of a
	// row but cursors.
	State string `json:"state,omitempty"`
}

// Before reports whether the mark is short of another, as that of a reader which has been replaced may be.
func (m Mark) Before(other Mark) bool {
	return other != Mark{} && (m == Mark{} || m.Era < other.Era || m.Era == other.Era && m.Position < other.Position)
}

// Moment is a time on a server's clock, and its place among the requests to catch up, which needs no clocks to agree.
type Moment struct {
	Time    time.Time `json:"time"`
	Request int       `json:"request,omitempty"`
}
