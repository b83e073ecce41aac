package importer

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"rollcall/service/message"
)

// totalKind is how sure it is that a row holds the totals of others, and no user.
type totalKind int

const (
	noTotal totalKind = iota
	// totalIfSum is a total if it is the last row, and its amount is the sum of the others.
	totalIfSum
	// totalIfLast has a label that could also be a user's name.
	totalIfLast
	// totalAnywhere is a total or a subtotal among amounts, which it would double.
	totalAnywhere
)

// totalLabel matches the labels of totals and subtotals, as in "April total", "Total (12 orders)" and 本月合计.
var totalLabel = regexp.MustCompile(`(?i)^((.* )?((sub|grand)-?)?totals?|.*(合 *计|总 *计|小 *计|汇总|合計|總計|小計))\s*([:：(（].*)?$`)

func (l *loader) totalKind(r *row) totalKind {
	user, date := r.cell(l.columns.user), r.cell(l.columns.time)
	if len(l.amounts) > 0 && !l.exactIDs && isTotal(user) {
		return totalAnywhere // also with a date, as a day's subtotal has
	}
	kind := noTotal
	// In a bare list, total may be a user's name; 合计 is not.
	if (isTotal(user) || l.columns.user != 0 && isTotal(r.cell(0)) && !hasDigit(user)) && (l.table.width > 1 || isPhrase(r.cell(0))) {
		kind = totalIfLast
	}
	if len(l.amounts) > 0 && (user == "" || !hasDigit(date)) {
		switch {
		case !allDigits(user) && totalLabel.MatchString(user), isNoAmount(user) && slices.ContainsFunc(r.cells, totalLabel.MatchString):
			kind = totalAnywhere
		case l.columns.time != none || !looksLikeID(user) || isTotal(r.cell(0)):
			kind = max(kind, totalIfSum)
		}
	}
	if kind == noTotal || l.exactIDs || isDate(date) {
		return noTotal
	}
	return kind
}

// isTotal recognises the plainest labels of a row of totals.
func isTotal(cell string) bool {
	return cell != "" && !isDigit(cell[0]) && len(cell) <= len("grand total:") && spellsTotal(cell)
}

func spellsTotal(cell string) bool {
	if first := cell[0] | 0x20; first < utf8.RuneSelf && first != 't' && first != 'g' && first != 's' {
		return false
	}
	switch strings.ToLower(strings.TrimRight(cell, ":：")) {
	case "total", "totals", "grand total", "subtotal", "sub-total", "sum", "合计", "总计", "小计", "汇总", "合計", "總計", "小計":
		return true
	}
	return false
}

// isSum judges a last row of the kind totalIfSum, once all others are loaded. Among
// users with names it is kept, with a note, since one may well have spent as much as the rest.
func (l *loader) isSum(r *row) bool {
	if !slices.ContainsFunc(l.amounts, func(c amountColumn) bool { return c.isSumIn(r) }) {
		return false
	}
	if l.columns.time != none || r.cell(l.columns.user) == "" || isTotal(r.cell(0)) || l.summary.Rows > 1 && l.table.most(l.columns.user, looksLikeID) {
		return true
	}
	if l.summary.Rows > 1 {
		l.summary.note("Line %d was read as the user %q, although its amount is the sum of the others. If it is a row of totals, delete it.", r.line, shorten(r.cell(l.columns.user)))
	}
	return false
}

func noteTotalRows(s *Summary, rows tally) {
	switch {
	case rows.count == 1:
		s.note("Line %d is a row of totals, and was left out.", rows.line)
	case rows.count > 1:
		s.note("%s held totals or subtotals, first on line %d, and were left out.", message.Count(rows.count, "row"), rows.line)
	}
}
