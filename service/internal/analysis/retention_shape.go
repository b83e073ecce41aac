package analysis

import (
	"slices"
	"strconv"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/internal/input"
	"rollcall/service/message"
	"rollcall/service/period"
)

// bracket is the offsets of one column, both included.
type bracket struct{ first, last int }

// CompactOffsets is the columns of CompactView and LinesView: the offsets that people quote.
func CompactOffsets(unit period.Unit) []int {
	switch unit {
	case period.Weekly:
		return []int{1, 4, 12}
	case period.Monthly:
		return []int{1, 3, 12}
	default:
		return []int{1, 7, 30}
	}
}

func (request RetentionRequest) parseShape() (r retention, err error) {
	if r.unit, err = chooseUnit(request.Unit); err != nil {
		return r, err
	}
	if r.mode, err = input.OneOf("mode", request.Mode, ReturnOn, ReturnOnOrAfter, ReturnWithin, ReturnStreak); err != nil {
		return r, err
	}
	if r.show, err = input.OneOf("show", request.Show, CountsView, RatesView, CompactView, LinesView); err != nil {
		return r, err
	}
	last, err := input.WholeOf(r.unit, "periods", request.Periods, usualSpan(r.unit).periods, 0, maxPeriods)
	switch spans := input.Normalize(request.Brackets); {
	case err != nil:
	case spans != "" && r.mode != ReturnOn:
		err = fault.Invalid("brackets", "%s go with the mode on, not %s; leave one of them out", message.Field("brackets"), modeWords.Recall(string(r.mode)))
	case spans != "":
		r.brackets, err = parseBrackets(spans, r.unit)
	case r.show == CompactView, r.show == LinesView:
		for _, offset := range CompactOffsets(r.unit) {
			r.brackets = append(r.brackets, bracket{offset, offset})
		}
	default:
		for offset := range last + 1 {
			r.brackets = append(r.brackets, bracket{offset, offset})
		}
	}
	return r, err
}

// remarkOnShape names the parameters that others have overruled.
func (r *retention) remarkOnShape(request RetentionRequest) {
	spans, compact := input.Normalize(request.Brackets) != "", r.show == CompactView
	if spans && compact {
		r.Remark(message.New("The columns are those of %s, not those of the compact view.", message.Field("brackets")))
	}
	switch at := CompactOffsets(r.unit); {
	case input.Normalize(request.Periods) == "":
	case spans:
		r.Remark(message.New("The columns are those of %s, so %s is not used.", message.Field("brackets"), message.Field("periods")))
	case compact:
		r.Remark(message.New("The compact view always has the columns %d, %d and %d, so %s is not used.", at[0], at[1], at[2], message.Field("periods")))
	case r.show == LinesView:
		r.Remark(message.New("The lines are those of the offsets %d, %d and %d, so %s is not used. For others, give %s.", at[0], at[1], at[2], message.Field("periods"), message.Field("brackets")))
	}
}

// usualCohorts is the length of a range that has no first day. That of lines is longer by their last offset.
func (r *retention) usualCohorts() span {
	usual := usualSpan(r.unit)
	if r.show == LinesView {
		last := slices.MaxFunc(r.brackets, func(a, b bracket) int { return a.last - b.last }).last
		usual.periods = min(usual.periods+last, maxPeriods)
	}
	return usual
}

func parseBrackets(text string, unit period.Unit) ([]bracket, error) {
	var brackets []bracket
	offsets := 0
	for item := range strings.SplitSeq(strings.NewReplacer("、", ",", "–", "-", "~", "-", "至", "-", "..", "-").Replace(text), ",") {
		if item = strings.TrimSpace(item); item == "" {
			continue
		}
		from, to, spanned := strings.Cut(withoutUnit(item, unit), "-")
		if !spanned {
			to = from
		}
		first, badFirst := strconv.Atoi(strings.TrimSpace(from))
		last, badLast := strconv.Atoi(strings.TrimSpace(to))
		if badFirst != nil || badLast != nil || last < first || last > maxPeriods {
			return nil, fault.Invalid("brackets", "%.40q is not an offset or a span of offsets up to %d; write them like 1,2-7,8-30", item, maxPeriods)
		}
		if offsets += last - first + 1; offsets > maxPeriods+1 {
			return nil, fault.Invalid("brackets", "the brackets span more than %d offsets together; leave some out", maxPeriods+1)
		}
		brackets = append(brackets, bracket{first, last})
	}
	if len(brackets) == 0 {
		return nil, fault.Invalid("brackets", "%s has no offset; write them like 1,2-7,8-30", message.Field("brackets"))
	}
	return brackets, nil
}

// withoutUnit lets a column's heading be typed as it is shown: Days 2–7, or 第 2–7 天.
func withoutUnit(heading string, unit period.Unit) string {
	heading = strings.ToLower(heading)
	for _, word := range []string{unit.Plural(), string(unit), "第"} {
		heading = strings.TrimPrefix(heading, word)
	}
	for _, word := range input.ChineseUnits[unit] {
		heading = strings.TrimSuffix(heading, word)
	}
	return heading
}
