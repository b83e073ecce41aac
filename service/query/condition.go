package query

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"rollcall/service/fault"
	"rollcall/service/message"
)

func (t token) comparison() (Comparison, bool) {
	switch c := Comparison(t.text); c {
	case Equal, NotEqual, Below, AtMost, Above, AtLeast:
		return c, t.kind == symbolToken
	default:
		return "", false
	}
}

// conditionFollows reports whether the next token is the subject of a comparison or of in.
func (p *parser) conditionFollows() bool {
	_, compared := p.look(1).comparison()
	return compared || p.look(1).keyword() == "in" || p.look(1).keyword() == "not" && p.look(2).keyword() == "in"
}

func (p *parser) match() (Expr, error) {
	dimension := p.take()
	m := Match{At: dimension.at, Dimension: dimension.text}
	m.Negated = p.takeKeyword("not") || p.peek().is("!=")
	switch {
	case p.takeKeyword("in"):
		var err error
		m.Values, err = p.values()
		return m, err
	case p.takeSymbol("="), p.takeSymbol("!="):
		value, err := p.value()
		m.Values = []Value{value}
		return m, err
	case p.filtered != nil:
		return nil, p.unexpected(oneOf("=", "!=", "in"),
			message.New("the values of a property have no order, so list them, as in version in (5.0, 5.1); for an amount write sum(order, revenue) > 100"))
	default:
		return nil, p.unexpected(oneOf("=", "!=", "in"),
			message.New("values have no order, so list them, as in age in (18, 19), or count days, as in days(signin) >= 3"))
	}
}

func (p *parser) value() (Value, error) {
	switch t := p.peek(); {
	case t.isText():
		return Value{t.at, p.take().text}, nil
	case t.is("("):
		return Value{}, p.unexpected(aValue, message.New("for several values write city in (北京, 上海)"))
	case t.kind == familyToken, t.is("*"):
		return Value{}, p.unexpected(aValue, message.New(`values take no "*": list them with in, or write has(city) for any value`))
	case t.kind == symbolToken && !t.is(")") && !t.is(",") && !t.is("}"):
		return Value{}, p.unexpected(aValue, quoteAdvice)
	default:
		return Value{}, p.unexpected(aValue, message.New("write one, as in city = 北京 or city in (北京, 上海)"))
	}
}

func (p *parser) values() ([]Value, error) {
	open := p.peek()
	if !p.takeSymbol("(") {
		return nil, p.unexpected(shown("("), message.New("list the values in parentheses, as in city in (北京, 上海)"))
	}
	var values []Value
	for more := true; more; more = p.takeSymbol(",") {
		value, err := p.value()
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, p.close(open, commaOrParenthesis, message.New("put commas between values, and double quotes round one that holds spaces or signs"))
}

var idAdvice = message.New(`write id in 1..10000 or id = 42, with not in front to leave those out; a dimension called id needs double quotes`)

func (p *parser) idRange() (Expr, error) {
	at := p.take().at
	if !p.takeKeyword("in") && !p.takeSymbol("=") {
		return nil, p.unexpected(oneOf("in", "="), idAdvice)
	}
	if p.skipMarks(); p.peek().kind != wordToken {
		return nil, p.unexpected(message.Sense("expected", "a range of ids"), idAdvice)
	}
	// Dots are part of a word, so the range is one, two or three words, as it was spaced.
	start := p.take()
	text := start.text
	for range 2 {
		if t := p.peek(); t.kind == wordToken && !reserved(t.keyword()) && (strings.HasSuffix(text, "..") || strings.HasPrefix(t.text, "..")) {
			text += p.take().text
		}
	}
	p.skipMarks()
	first, last, joined := strings.Cut(text, "..")
	if !joined {
		last = first
	}
	from, fromOK := number(first, math.MaxUint32)
	to, toOK := number(last, math.MaxUint32)
	switch {
	case !fromOK || !toOK:
		return nil, fault.At(int(start.at), "expected ids from 0 to 4294967295 with no leading zeros, but found %s; %s", shown(text), idAdvice)
	case from > to:
		return nil, fault.At(int(start.at), "the range of ids ends before it begins; write %d..%d", to, from)
	default:
		return IDRange{at, from, to}, nil
	}
}

// skipMarks passes the marks of no width that come along with a pasted id. Beside a name they are a mistake, since a name may hold them.
func (p *parser) skipMarks() {
	for p.peek().kind == symbolToken && unicode.Is(unicode.Cf, []rune(p.peek().text)[0]) {
		p.take()
	}
}

// number reads a whole number in ASCII or full-width digits. It refuses leading
// zeros, since 007 is not the id 7.
func number(text string, most uint32) (uint32, bool) {
	text = strings.Map(narrow, text)
	n, err := strconv.ParseUint(text, 10, 32)
	return uint32(n), err == nil && uint32(n) <= most && (text[0] != '0' || text == "0")
}
