package sqlfeed

import (
	"context"
	"slices"
	"strings"
	"time"
)

const (
	connectTimeout = 10 * time.Second
	// statementTimeout is enforced by the server. The client waits a little longer, so that the server's error is the one shown.
	statementTimeout = 2 * time.Minute
	clientTimeout    = statementTimeout + connectTimeout
)

// database is one connection, and the dialect that it speaks. After an error it is good only for closing.
type database interface {
	// query prepares a SELECT and runs it in a read-only transaction whose zone is UTC. bound is its parameter, or "" if it has none.
	// each is given every row as text, with "" for NULL, in a slice that is reused.
	query(ctx context.Context, statement, bound string, each func(cells []string) error) ([]column, error)
	quote(name string) string
	// selection is what to select for a column's exact text.
	selection(of column) string
	// parameter stands for a value that a column is compared with.
	parameter(of column, value string) string
	// earliest is the first time that a column can have, above the zero dates and -infinity that stand for NULL.
	earliest(of column) string
	// blamesQuery reports whether the server has found fault with a statement itself.
	blamesQuery(err error) bool
	close()
}

// column is one of a query's columns.
type column struct {
	name string
	kind kind
}

// kind is what a feed must know of a column's type.
type kind int

const (
	other    kind = iota
	exact         // an integer or a decimal
	wallTime      // a date, or a time with no zone
	instant       // a time with a zone
	float
	money
	octets
	bits
	boolean
)

func (k kind) isTime() bool { return k == wallTime || k == instant }

// isQueryState reports whether an SQLSTATE is of a class that trying again does not mend: an unsupported feature, a subquery of
// several rows, a bad value, a write in a read-only transaction, or bad syntax, names or rights.
func isQueryState(state string) bool {
	return slices.ContainsFunc([]string{"0A", "21", "22", "25", "42"}, func(class string) bool { return strings.HasPrefix(state, class) })
}

// inUTC ends the text of every instant.
const inUTC = "+00:00"
