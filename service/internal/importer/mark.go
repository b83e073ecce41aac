package importer

import (
	"strings"

	"rollcall/service/fault"
	"rollcall/service/message"
)

// mark is a set of decimal marks.
type mark uint8

const (
	point mark = 1 << iota
	comma
	eitherMark = point | comma
)

func (m mark) sign() byte {
	if m == comma {
		return ','
	}
	return '.'
}

func (m mark) String() string { return m.Words().String() }

func (m mark) Words() message.Message {
	if m == comma {
		return message.New("a decimal comma")
	}
	return message.New("a decimal point")
}

// parseMark reads the --decimal option. It gives both marks for the empty text.
func parseMark(typed string) (mark, error) {
	switch strings.ToLower(typed) {
	case "":
		return eitherMark, nil
	case "point", "dot", ".":
		return point, nil
	case "comma", ",":
		return comma, nil
	}
	return 0, advise("decimal", "invalid", "--decimal must be point or comma, not %q", typed)
}

// fittingMarks is the decimal marks with which some digits and separators make a number.
func fittingMarks(digits string) (fitting mark) {
	for _, m := range [...]mark{point, comma} {
		whole, fraction, marked := strings.Cut(digits, string(m.sign()))
		if (!marked || allDigits(fraction)) && (whole == "" || allDigits(whole) || isGrouped(whole)) {
			fitting |= m
		}
	}
	return fitting
}

// isGrouped reports whether one separator sets a whole number's thousands apart, or in India its lakhs and crores: 12,34,567.
func isGrouped(whole string) bool {
	at := strings.IndexAny(whole, "., '")
	if at < 1 || at > 3 || whole[0] == '0' || !allDigits(whole[:at]) {
		return false
	}
	western, indian := true, whole[at] == ',' && at < 3
	for rest, more := whole[at+1:], true; more; {
		var group string
		if group, rest, more = strings.Cut(rest, whole[at:at+1]); !allDigits(group) {
			return false
		}
		western = western && len(group) == 3
		indian = indian && (more && len(group) == 2 || !more && len(group) == 3)
	}
	return western || indian
}

// sighting is a cell and where it stands.
type sighting struct {
	line int
	text string
}

// columnMark decides the decimal mark of a whole column, by the first amount that fits only one.
type columnMark struct {
	possible mark
	// typed says that the user gave the mark, and assumed that no amount of the column showed it.
	typed, assumed bool
	// alone says that each amount must show its own mark, as in a stream, where any row may be the first.
	alone bool
	// shownBy is the amount that decided. waiting is the first that had to wait, and doubt its figure.
	shownBy, waiting sighting
	doubt            figure
	// longestWhole is the most digits that an amount without any mark has had.
	longestWhole int
}

func (c *columnMark) decided() bool { return c.possible != eitherMark }

// waits reports whether an amount cannot be read until the mark is known.
func (c *columnMark) waits() bool { return !c.decided() && c.waiting.line != 0 }

// resolve gives the mark to read a figure with, or errUndecided. Amounts that contradict
// each other are a *fault.Error, since neither can be called the bad row.
func (c *columnMark) resolve(f figure, at sighting, column message.Message) (mark, error) {
	fits := f.marks & c.possible
	switch {
	case fits == 0 && c.typed:
		return 0, message.Errorf("%q is not an amount when read with %s", shorten(at.text), c.possible)
	case fits == 0:
		return 0, fault.Invalid("decimal", "the amounts in %s have two decimal marks: %q on line %d has %s, but %q on line %d has %s; %s",
			column, shorten(c.shownBy.text), c.shownBy.line, c.possible, shorten(at.text), at.line, f.marks,
			message.Advice("decimal", "two marks", "mend the file, or say which is right with --decimal"))
	case c.alone && fits == eitherMark && f.isAmbiguous():
		return 0, message.Errorf("%q does not show its decimal mark; pass %s", shorten(at.text), chooseMark(f))
	case c.alone && fits != eitherMark:
	case fits != c.possible:
		c.possible, c.shownBy = fits, at
	case c.decided():
	case f.isAmbiguous():
		if c.waiting.line == 0 {
			c.waiting, c.doubt = at, f
		}
		return 0, errUndecided
	default:
		if allDigits(f.digits) {
			c.longestWhole = max(c.longestWhole, len(f.digits))
		}
		return point, nil
	}
	return fits, nil
}

// settle decides at the end of the file, or asks. others is the marks that the file's other columns of amounts have shown.
// pointed says that the format is one whose writers use a decimal point: JSON, or text with commas between its cells.
func (c *columnMark) settle(others mark, pointed bool, column message.Message) error {
	// Among whole numbers 1.234 may well be one too, and beside 5678 so may 1,234 not be.
	usual := c.longestWhole == 0
	if strings.Contains(c.doubt.digits, ",") {
		usual, pointed = c.longestWhole <= 3, pointed || c.doubt.currency.groupsWithCommas()
	}
	switch {
	case others == point || others == comma:
		c.possible = others
	case others == 0 && pointed && usual:
		c.possible = point
	default:
		withPoint, _ := c.doubt.value(point) // it has six digits at most
		withComma, _ := c.doubt.value(comma)
		return advise("decimal", "missing", "no amount in %s shows its decimal mark; for %q on line %d, pass --decimal point if it is %s, or --decimal comma if it is %s",
			column, shorten(c.waiting.text), c.waiting.line, withPoint.String(), withComma.String())
	}
	c.assumed = true
	return nil
}

// chooseMark says which option reads an ambiguous figure in which way.
func chooseMark(f figure) message.Message {
	withPoint, _ := f.value(point) // it has six digits at most
	withComma, _ := f.value(comma)
	return message.New("--decimal point if it is %s, or --decimal comma if it is %s", withPoint.String(), withComma.String())
}

// note says how the amounts were read, unless that goes without saying.
func (c *columnMark) note(s *Summary, column message.Message) {
	switch {
	case c.assumed:
		value, _ := c.doubt.value(c.possible)
		s.addNote(message.Advice("decimal", "assumed", "No amount in %s shows its decimal mark, and %q on line %d was read as %s. If that is wrong, pass --decimal.",
			column, shorten(c.waiting.text), c.waiting.line, value.String()))
	case !c.typed && (c.possible == comma || c.waiting.line != 0):
		s.note("The amounts in %s were read with %s, which %q on line %d has.", column, c.possible, shorten(c.shownBy.text), c.shownBy.line)
	}
}
