package query

import (
	"fmt"
	"regexp"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/service/period"
)

// MaxOffset is the most days, weeks or months that an After looks ahead.
const MaxOffset = 365

// After is the users who match X at some distance from the first Unit of the period in which they match Start:
// after(register, signin, 7d), or after(register, order, 0..6d).
//
// The units from From to To are one period for X, and 0 is that of the start itself. Weeks and months are the
// calendar's, and widen the period to whole ones. A fixed period on Start is the function's.
type After struct {
	At
	Start, X Expr
	From, To int
	Unit     period.Unit // Daily, Weekly or Monthly
}

func (a After) String() string {
	offsets := fmt.Sprintf("%d%.1s", a.To, a.Unit)
	if a.From != a.To {
		offsets = fmt.Sprintf("%d..%s", a.From, offsets)
	}
	return fmt.Sprintf("after(%s, %s, %s)", a.Start, a.X, offsets)
}

// Window is the days over which X is taken for those who start on a day.
func (a After) Window(start period.Day) period.Range {
	return a.Unit.Widen(period.Range{From: a.Unit.Add(start, a.From), To: a.Unit.Add(start, a.To)})
}

var afterAdvice = message.New("write it like after(register, signin, 7d) or after(register, order, 0..6d), with d, w or m")

func (p *parser) after(at At, open token) (Expr, error) {
	a := After{At: at}
	for _, part := range []*Expr{&a.Start, &a.X} {
		var err error
		if *part, err = p.inside(open, bindsOr); err != nil {
			return nil, err
		}
		if p.takeSymbol(",") {
			continue
		}
		if p.peek().is(")") || p.peek().kind == endToken {
			return nil, p.unexpected(shown(","), afterAdvice)
		}
		return nil, p.unexpected(oneOf("and", "or", "xor", ","), p.adviceAfterTerm())
	}
	if err := p.offsets(&a); err != nil {
		return nil, err
	}
	return a, p.close(open, closingParenthesis, afterAdvice)
}

var (
	offsetsPattern = regexp.MustCompile(`^(?:(\d+) ?([a-z]*) ?\.\. ?)?(\d+) ?([a-z]+)$`)
	offsetUnits    = map[string]period.Unit{
		"d": period.Daily, "day": period.Daily, "days": period.Daily,
		"w": period.Weekly, "week": period.Weekly, "weeks": period.Weekly,
		"m": period.Monthly, "month": period.Monthly, "months": period.Monthly,
	}
)

// offsets reads 7d or 0..6d, which is one word or several, as it was spaced.
func (p *parser) offsets(a *After) error {
	expected := message.Sense("expected", "an offset from 0 to %d with its unit", MaxOffset)
	start := p.peek()
	if start.kind != wordToken {
		return p.unexpected(expected, afterAdvice)
	}
	var words []string
	for p.peek().kind == wordToken {
		words = append(words, strings.Map(narrow, p.take().keyword()))
	}
	text := strings.Join(words, " ")
	var first, firstUnit, last, unit string
	if parts := offsetsPattern.FindStringSubmatch(text); parts != nil {
		first, firstUnit, last, unit = parts[1], parts[2], parts[3], parts[4]
	}
	if first == "" {
		first = last
	}
	from, fromOK := number(first, MaxOffset)
	to, toOK := number(last, MaxOffset)
	a.From, a.To, a.Unit = int(from), int(to), offsetUnits[unit]
	switch {
	case !fromOK || !toOK || a.Unit == "" || firstUnit != "" && offsetUnits[firstUnit] != a.Unit:
		return fault.At(int(start.at), "expected %s, but found %s; %s", expected, shown(text), afterAdvice)
	case from > to:
		return fault.At(int(start.at), "the offsets end before they begin; write %d..%d%s", to, from, unit[:1])
	}
	return nil
}
