package query

import (
	"unicode/utf8"

	"rollcall/service/fault"
	"rollcall/service/message"
)

// The limits past which Parse refuses a query with fault.OverLimit.
const (
	maxLength = 16000 // characters
	maxDepth  = 40    // parentheses, braces, functions, nots and minus signs inside one another
)

var operators = [...]Operator{bindsOr: Or, bindsXor: Xor, bindsAnd: And}

// Parse reads a query. Its error is a *fault.Error with the position of the
// first mistake.
func Parse(text string) (Expr, error) {
	p, err := newParser(text, false)
	if err != nil {
		return nil, err
	}
	if p.peek().kind == endToken {
		return nil, fault.At(1, "the query is empty; write the name of an event or a tag, or all for every user")
	}
	e, err := p.group(bindsOr)
	if err != nil {
		return nil, err
	}
	if p.peek().kind != endToken {
		return nil, p.unexpected(message.Sense("expected", `"and", "or", "xor" or the end of the query`), p.adviceAfterTerm())
	}
	return e, nil
}

func overLimit(at At, format string, args ...any) error {
	err := fault.New(fault.OverLimit, format, args...)
	err.Position = int(at)
	return err
}

type parser struct {
	tokens []token
	next   int
	depth  int
	// metric says that the whole text is a metric.
	metric bool
	// filtered is the event whose {} is being read, or nil.
	filtered *token
}

func newParser(text string, metric bool) (*parser, error) {
	var position At
	for i, r := range text {
		position++
		_, size := utf8.DecodeRuneInString(text[i:])
		switch long, invalid := position > maxLength, r == utf8.RuneError && size == 1; {
		case long && metric:
			return nil, overLimit(position, "the metric is longer than %d characters; save parts of it as formulas", maxLength)
		case long:
			return nil, overLimit(position, "the query is longer than %d characters; save parts of it as audiences", maxLength)
		case invalid && metric:
			return nil, fault.At(int(position), "the metric is not valid UTF-8; send it in that encoding")
		case invalid:
			return nil, fault.At(int(position), "the query is not valid UTF-8; send it in that encoding")
		}
	}
	return &parser{tokens: lex(text, metric), metric: metric}, nil
}

// look returns the token n places from the next, or the nearest one there is.
func (p *parser) look(n int) token { return p.tokens[min(max(p.next+n, 0), len(p.tokens)-1)] }

func (p *parser) peek() token { return p.look(0) }

func (p *parser) take() token {
	t := p.peek()
	p.next++
	return t
}

func (p *parser) takeSymbol(symbol string) bool {
	found := p.peek().is(symbol)
	if found {
		p.next++
	}
	return found
}

func (p *parser) takeKeyword(word string) bool {
	found := p.peek().keyword() == word
	if found {
		p.next++
	}
	return found
}

// group reads terms joined by the operators that bind at least so tightly.
func (p *parser) group(binds int) (Expr, error) {
	switch {
	case binds == bindsNot && p.filtered != nil:
		return p.propertyTerm()
	case binds == bindsNot:
		return p.term()
	}
	group := Group{At: p.peek().at, Operator: operators[binds]}
	for more := true; more; more = p.takeKeyword(string(group.Operator)) {
		term, err := p.group(binds + 1)
		if err != nil {
			return nil, err
		}
		group.Terms = append(group.Terms, term)
	}
	if len(group.Terms) == 1 {
		return group.Terms[0], nil
	}
	return group, nil
}

// inside is group for a query that the opener holds, one level deeper.
func (p *parser) inside(opener token, binds int) (Expr, error) {
	return deeper(p, opener, func() (Expr, error) { return p.group(binds) })
}

// deeper reads what the opener holds, within the limit on depth.
func deeper[T any](p *parser, opener token, read func() (T, error)) (none T, err error) {
	switch {
	case p.depth == maxDepth && p.metric:
		return none, overLimit(opener.at, "the metric is nested more than %d deep; save parts of it as formulas", maxDepth)
	case p.depth == maxDepth:
		return none, overLimit(opener.at, "the query is nested more than %d deep; save parts of it as audiences", maxDepth)
	}
	p.depth++
	defer func() { p.depth-- }()
	return read()
}

// enclosed reads a query and the parenthesis that closes open.
func (p *parser) enclosed(open token) (Expr, error) {
	x, err := p.inside(open, bindsOr)
	if err != nil {
		return nil, err
	}
	return x, p.closeAfterTerm(open)
}

func (p *parser) closeAfterTerm(open token) error {
	if p.takeSymbol(")") {
		return nil
	}
	return p.close(open, oneOf("and", "or", "xor", ")"), p.adviceAfterTerm())
}

// close takes the parenthesis that closes open.
func (p *parser) close(open token, expected, advice message.Message) error {
	switch {
	case p.takeSymbol(")"):
		return nil
	case p.peek().kind == endToken:
		return fault.At(int(open.at), `this "(" is never closed; add ")"`)
	default:
		return p.unexpected(expected, advice)
	}
}

func (p *parser) term() (Expr, error) {
	t := p.peek()
	switch word := t.keyword(); {
	case t.is("("):
		x, err := p.enclosed(p.take())
		if err != nil {
			return nil, err
		}
		return p.during(t.at, x)
	case t.kind == familyToken:
		return p.during(t.at, Family{t.at, p.take().text})
	case word == "not":
		x, err := p.inside(p.take(), bindsNot)
		return Not{t.at, x}, err
	case word == "all":
		return p.during(t.at, All{p.take().at})
	case !t.isText() || reserved(word):
		return nil, p.unexpectedForTerm()
	case word != "" && p.look(1).is("("):
		return p.call()
	case p.look(1).is("{"):
		x, err := p.filter()
		if err != nil {
			return nil, err
		}
		return p.during(t.at, x)
	case p.conditionFollows() && word == "id":
		return p.idRange()
	case p.conditionFollows():
		return p.match()
	default:
		return p.during(t.at, Name{t.at, p.take().text})
	}
}

// during gives x, which begins at at, the period that comes next, if one does.
func (p *parser) during(at At, x Expr) (Expr, error) {
	if p.peek().kind != periodToken {
		return x, nil
	}
	when, err := parsePeriod(p.take())
	return During{at, x, when}, err
}
