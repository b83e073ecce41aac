package query

import (
	"slices"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/message"
)

var metricFunctions = []string{"users", "times", "sum"}

var operations = [...][]Operation{bindsSum: {Plus, Minus}, bindsProduct: {Times, Over}}

// ParseMetric reads a metric. Its error is a *fault.Error with the position of the first mistake.
func ParseMetric(text string) (Metric, error) {
	p, err := newParser(text, true)
	if err != nil {
		return nil, err
	}
	if p.peek().kind == endToken {
		return nil, fault.At(1, "the metric is empty; write one such as users(signin), times(order) or sum(order, revenue)")
	}
	m, err := p.arithmetic(bindsSum)
	if err == nil && p.peek().kind != endToken {
		err = p.unexpected(message.Sense("expected", `"+", "-", "*", "/" or the end of the metric`), p.adviceAfterFactor())
	}
	if err != nil {
		return nil, unlessQuery(text, err)
	}
	return m, nil
}

// unlessQuery returns the mistake in a metric, or better advice if the whole text is a query.
func unlessQuery(text string, mistake error) error {
	e, err := Parse(text)
	// Unfinished arithmetic, such as arpu/ or arpu*, reads as a name or a family.
	_, name := e.(Name)
	if family, ok := e.(Family); err != nil || name || ok && !strings.HasSuffix(family.Prefix, ":") {
		return mistake
	}
	return fault.At(1, "this is a query, which is a set of users, and a metric is a number; to count them write %s", briefly(Users{X: e}.String()))
}

// arithmetic reads factors joined by the operations that bind at least so tightly.
func (p *parser) arithmetic(binds int) (Metric, error) {
	if binds == bindsFactor {
		return p.factor()
	}
	at := p.peek().at
	left, err := p.arithmetic(binds + 1)
	for err == nil && p.peek().kind == symbolToken && slices.Contains(operations[binds], Operation(p.peek().text)) {
		a := Arithmetic{At: at, Operation: Operation(p.take().text), Left: left}
		a.Right, err = p.arithmetic(binds + 1)
		left = a
	}
	return left, err
}

func (p *parser) factor() (Metric, error) {
	switch t := p.peek(); {
	case t.is("-"):
		x, err := deeper(p, p.take(), p.factor)
		return Negative{t.at, x}, err
	case t.is("("):
		m, err := deeper(p, p.take(), func() (Metric, error) { return p.arithmetic(bindsSum) })
		if err != nil {
			return nil, err
		}
		return m, p.close(t, oneOf("+", "-", "*", "/", ")"), p.adviceAfterFactor())
	case t.isNumeral():
		value, err := p.decimal()
		return Constant{t.at, value}, err
	case reserved(t.keyword()):
		return nil, p.unexpected(aMetric, usersAdvice)
	case t.kind == wordToken && p.look(1).is("("):
		return p.metricCall()
	case t.isText():
		return Formula{t.at, p.take().text}, nil
	case p.next > 0 && (t.kind == endToken || t.is(")")):
		return nil, p.unexpected(aMetric, message.New("add one after %s", p.look(-1).described()))
	default:
		return nil, p.unexpected(aMetric, message.New("write users(…), times(…), sum(…), a number or the name of a formula"))
	}
}

var (
	aMetric     = message.Sense("expected", "a metric")
	usersAdvice = message.New("a query goes inside users(), as in users(signin and order)")
)

// metricCall reads a function of a metric, from its name on.
func (p *parser) metricCall() (Metric, error) {
	name, open := p.take(), p.take()
	switch word := name.keyword(); word {
	case "times", "sum":
		return p.measure(name, open)
	case "users":
		start := p.peek().at
		x, err := p.enclosed(open)
		if err == nil {
			x, err = p.during(start, x)
		}
		return Users{name.at, x}, err
	case "count":
		return nil, notFunction(name, message.New("write users(order) for how many did it, or times(order) for how often"))
	case "avg", "average", "mean":
		return nil, notFunction(name, message.New("divide instead, as in sum(order, revenue) / times(order)"))
	default:
		if slices.Contains(functions, word) {
			return nil, fault.At(int(name.at), "%s() makes a query; %s", word, usersAdvice)
		}
		if meant := nearest(word, metricFunctions); meant != "" {
			return nil, notFunction(name, message.New("did you mean %s?", meant+"()"))
		}
		return nil, notFunction(name, message.New("the functions of a metric are %s", message.List(metricFunctions)))
	}
}

// adviceAfterFactor mends a token that neither continues a metric nor ends it.
func (p *parser) adviceAfterFactor() message.Message {
	t := p.peek()
	switch _, compares := t.comparison(); {
	case t.is(")"):
		return message.New(`remove it, or add the "(" that it closes`)
	case t.is("%"):
		return message.New("for a percentage multiply by 100")
	case t.is("{"), t.kind == periodToken:
		return message.New("{} and [] follow an event inside a function, as in times(order{platform = ios}[last 7d])")
	case compares, reserved(t.keyword()):
		return usersAdvice
	default:
		return message.New("put an operator before it, or double quotes round the name of a formula that holds spaces or signs")
	}
}
