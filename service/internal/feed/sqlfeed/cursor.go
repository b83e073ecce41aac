package sqlfeed

import (
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"
)

// cursor is a value of the cursor's column, as the database writes it and reads it back. The empty one is below all others.
type cursor string

// newCursor gives equal values one text: PostgreSQL keeps 1.50 and 1.5 as they were written.
func newCursor(of kind, cell string) cursor {
	if of == exact && strings.Contains(cell, ".") {
		cell = strings.TrimSuffix(strings.TrimRight(cell, "0"), ".")
	}
	return cursor(cell)
}

var timeSeparators = strings.NewReplacer("-", "", " ", "", ":", "")

// numeral is a number that rises with the cursor. That of a time is its digits, such as 20261231235959.5.
func (c cursor) numeral() string {
	text := strings.TrimSuffix(string(c), inUTC)
	switch {
	case !strings.Contains(strings.TrimPrefix(text, "-"), "-"):
		return text
	case !strings.Contains(text, " "):
		text += "000000"
	}
	return timeSeparators.Replace(text)
}

// rounded never falls as the cursor rises. PostgreSQL sorts NaN above infinity.
func (c cursor) rounded() float64 {
	if c == "" {
		return math.Inf(-1)
	}
	// A numeral that is too large is read as infinity.
	number, _ := strconv.ParseFloat(c.numeral(), 64)
	if math.IsNaN(number) {
		return math.Inf(1)
	}
	return number
}

func (c cursor) below(other cursor) bool {
	a, b := c.rounded(), other.rounded()
	if a != b || math.IsInf(a, 0) {
		return a < b
	}
	x, _ := new(big.Rat).SetString(c.numeral())
	y, _ := new(big.Rat).SetString(other.numeral())
	return x != nil && y != nil && x.Cmp(y) < 0
}

// position maps a rounded cursor to that of a ticket: the first 53 bits of the number, changed so that they sort as it does.
// Cursors above 2^42 may share a position, which only makes Redis keep their tickets longer.
func position(rounded float64) int64 {
	bits := math.Float64bits(math.Abs(rounded)) | 1<<63
	if rounded < 0 {
		bits = ^bits
	}
	return int64(bits >> 11)
}

// horizon is the highest rounded cursor that later rows can be trusted not to fall below. One row dated 2099 must not lift the
// floor over all that follow it, and nor must the hour that a zone is about to repeat. now is in the zone of wall times.
func horizon(of kind, now time.Time) float64 {
	if !of.isTime() {
		return math.MaxFloat64
	}
	if of == instant {
		now = now.UTC()
	}
	wall := func(t time.Time) float64 { return cursor(t.Format(time.DateTime)).rounded() }
	if _, change := now.ZoneBounds(); !change.IsZero() {
		return min(wall(now), wall(change))
	}
	return wall(now)
}

func higher(a, b cursor) cursor {
	if a.below(b) {
		return b
	}
	return a
}
