package importer

import (
	"regexp"
	"slices"

	"rollcall/service/message"
)

// Each of these matches two cells, with a comma between them, that may have been one amount.
var (
	cutAnywhere  = regexp.MustCompile(`^\D*[\d.]+,\d+(\.\d+)?\D*$`)
	cutThousands = regexp.MustCompile(`^\D*[1-9]\d{0,2},\d{3}(\.\d+)?\D*$`)
	cutCents     = regexp.MustCompile(`^\D*[\d.]+,\d\d\D*$`)
)

// cut is how a column's amounts may have been cut at a comma in rows that have no more cells than usual. The zero cut suspects none.
type cut struct {
	// always says that every sampled row has more cells than the header, and looks cut.
	always bool
	// shortest is how many cells the shortest sampled row has, if a longer one may be cut at its thousands.
	shortest int
}

func (r *row) joinedAt(column int) string { return r.cell(column) + "," + r.cell(column+1) }

// looksCut reports whether a cell and the next fit a pattern, and make an amount.
func (r *row) looksCut(column int, pattern *regexp.Regexp) bool {
	if next := r.cell(column + 1); next == "" || !isDigit(next[0]) || !pattern.MatchString(r.joinedAt(column)) {
		return false
	}
	_, err := parseFigure(r.joinedAt(column))
	return err == nil
}

// likelyCut judges a column by the sample. Rows may differ in length for no other reason than
// that their last cells are empty, so a next column that has numbers of its own clears it.
func (l *loader) likelyCut(column int) cut {
	header := l.table.header.cells
	if !l.pointed || header == nil || len(l.table.data) == 0 {
		return cut{}
	}
	c, numbersFollow := cut{always: true, shortest: len(header)}, slices.ContainsFunc(l.columns.amounts, at(column+1))
	for _, r := range l.table.data {
		thousands := r.looksCut(column, cutThousands)
		c.always = c.always && len(r.cells) > len(header) && (thousands || r.looksCut(column, cutCents))
		if len(r.cells) > column {
			c.shortest = min(c.shortest, len(r.cells))
		}
		if next, err := parseFigure(r.cell(column + 1)); err == nil && next.digits != "" && !thousands {
			numbersFollow = true
		}
	}
	if numbersFollow || c.shortest == len(header) {
		c.shortest = 0
	}
	return c
}

// checkCutAmounts finds 1,234.50 without its quotes, where the extra cell is hidden by an empty or absent one at the end of the row.
func (l *loader) checkCutAmounts(r *row) error {
	for i := range l.amounts {
		switch c := &l.amounts[i]; {
		case len(r.cells) > l.usualCells && cutAnywhere.MatchString(r.joinedAt(c.column)),
			c.cut.shortest > 0 && len(r.cells) > c.cut.shortest && r.looksCut(c.column, cutThousands):
			return l.bad(r, c.column, message.Errorf("the row has more cells than the others, so %q may be one amount; a cell that holds the separator needs quotes around it", shorten(r.joinedAt(c.column))))
		case c.cut.always && len(r.cells) > len(l.table.header.cells) && cutAnywhere.MatchString(r.joinedAt(c.column)):
			return l.bad(r, c.column, message.Errorf("the row has more cells than the header, so %q may be one amount; a cell that holds the separator needs quotes around it", shorten(r.joinedAt(c.column))))
		}
	}
	return nil
}
