package query

import (
	"regexp"
	"strings"

	"rollcall/service/amount"
	"rollcall/service/fault"
	"rollcall/service/message"
)

// Filtered is the users with an occurrence of an event whose properties meet a condition: order{platform = ios}.
type Filtered struct {
	At
	Event string
	// Condition is made of Match, Has, Not and Group. Their Dimension is the name of a property.
	Condition Expr
}

// Measure is a number that each occurrence of an event adds to: times(order), or sum(order, revenue).
type Measure struct {
	At
	// X is a Name or a Filtered, perhaps inside a During.
	X Expr
	// Amount is empty for times.
	Amount string
}

// Threshold tests each user's total of a measure in the period: times(order) >= 3, sum(order, revenue) > 100.
type Threshold struct {
	At
	Measure    Measure
	Comparison Comparison
	N          amount.Amount
}

// threshold reads times(…) or sum(…) and its test, from just after the "(".
func (p *parser) threshold(name, open token) (Expr, error) {
	measure, err := p.measure(name, open)
	if err != nil {
		return nil, err
	}
	example := "times(order) >= 3"
	if measure.Amount != "" {
		example = "sum(order, revenue) > 100"
	}
	comparison, ok := p.peek().comparison()
	if !ok {
		return nil, p.unexpected(message.Sense("expected", "a comparison after %s(…)", name.keyword()),
			message.New("alone it is a metric, which is a number, and a query is a set of users, such as %s", example))
	}
	p.take()
	// A minus is part of the word, unless it is spaced or is the mathematical sign.
	negative := p.takeSymbol("-") || p.takeKeyword("-")
	if !p.peek().isNumeral() || negative && strings.HasPrefix(p.peek().text, "-") {
		return nil, p.unexpected(message.Sense("expected", "a number"), message.New("write it like %s, with no unit or currency", example))
	}
	n, err := p.decimal()
	if negative {
		n = amount.Amount{}.Minus(n)
	}
	return Threshold{name.at, measure, comparison, n}, err
}

// measure reads times(…) or sum(…), from just after the "(". A period may follow the event, or the ")".
func (p *parser) measure(name, open token) (Measure, error) {
	sum, start := name.keyword() == "sum", p.peek().at
	advice := message.New("write it like times(order) or times(order{platform = ios}[last 7d])")
	if sum {
		advice = message.New("name an event and then its amount, as in sum(order, revenue)")
	}
	if t := p.peek(); t.is(")") || t.is("*") || t.kind == endToken {
		return Measure{}, p.unexpected(message.Sense("expected", "an event"), advice)
	}
	x, err := p.inside(open, bindsOr)
	if err != nil {
		return Measure{}, err
	}
	event := x
	during, dated := x.(During)
	if dated {
		event = during.X
	}
	switch event.(type) {
	case Name, Filtered:
	default:
		return Measure{}, fault.At(int(start), "%s() takes one event, which may have {} and []; put other conditions outside it", name.keyword())
	}
	m := Measure{At: name.at, X: x}
	if t := p.peek(); t.is("{") || t.kind == periodToken {
		advice = p.adviceAfterTerm()
	}
	if sum {
		if !p.takeSymbol(",") {
			return Measure{}, p.unexpected(shown(","), advice)
		}
		if !p.peek().isText() || p.peek().text == "" {
			return Measure{}, p.unexpected(message.Sense("expected", "an amount"), advice)
		}
		m.Amount = p.take().text
	}
	if err := p.close(open, closingParenthesis, advice); err != nil || dated {
		return m, err
	}
	m.X, err = p.during(start, x)
	return m, err
}

// numeral matches the words that are read as a number, once their digits are narrow.
var numeral = regexp.MustCompile(`^-?(\d+\.?\d*|\.\d+)$`)

func (t token) isNumeral() bool { return numeral.MatchString(strings.Map(narrow, t.keyword())) }

// groupOfThousands matches what follows the comma of 1,000.
var groupOfThousands = regexp.MustCompile(`^\d{3}(\.\d*)?$`)

// decimal takes a numeral. It refuses places that would be rounded away, since the answer would be to another question.
func (p *parser) decimal() (amount.Amount, error) {
	t := p.take()
	text := strings.Map(narrow, t.text)
	if comma, rest := p.peek(), p.look(1); comma.is(",") && comma.at == t.end && rest.at == comma.end && groupOfThousands.MatchString(rest.keyword()) {
		return amount.Amount{}, fault.At(int(comma.at), "write a number without commas, as in 1000 or 19.9")
	}
	if _, fraction, _ := strings.Cut(text, "."); len(strings.TrimRight(fraction, "0")) > amount.Places {
		return amount.Amount{}, fault.At(int(t.at), "%s has more than %d decimal places; round it", shown(t.text), amount.Places)
	}
	n, err := amount.Parse(text)
	if err != nil {
		return n, fault.At(int(t.at), "%w", err)
	}
	return n, nil
}
