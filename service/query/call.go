package query

import (
	"regexp"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/service/period"
)

// MaxTest is the largest number in a Test.
const MaxTest = 100000

// The bounds of a funnel: its steps, and its window in days.
const (
	MinSteps      = 2
	MaxSteps      = 10
	DefaultWindow = 14
	MaxWindow     = 365
)

var functions = []string{"first", "days", "weeks", "months", "streak", "funnel", "after", "has", "times", "sum", "sample"}

// call reads a function, from its name on.
func (p *parser) call() (Expr, error) {
	name, open := p.take(), p.take()
	var x Expr
	var err error
	switch name.keyword() {
	case "days", "weeks", "months", "streak":
		return p.counted(name, open)
	case "times", "sum":
		return p.threshold(name, open)
	case "users":
		err = fault.At(int(name.at), "users() is a metric, which is a number, and a query is a set of users; write only what is inside its parentheses")
	case "first":
		x, err = p.first(name.at, open)
	case "funnel":
		x, err = p.funnel(name.at, open)
	case "after":
		x, err = p.after(name.at, open)
	case "sample":
		x, err = p.sample(name.at, open)
	case "has":
		x, err = p.has(name.at, open)
	default:
		err = p.unknownFunction(name)
	}
	if err != nil {
		return nil, err
	}
	return p.during(name.at, x)
}

// counted reads the functions that end in a test.
func (p *parser) counted(name, open token) (Expr, error) {
	start := p.peek().at
	x, err := p.enclosed(open)
	if err != nil {
		return nil, err
	}
	if x, err = p.during(start, x); err != nil {
		return nil, err
	}
	function := name.keyword()
	advice := message.New("write it like %s(signin) >= 3", function)
	comparison, ok := p.peek().comparison()
	if !ok {
		return nil, p.unexpected(message.Sense("expected", "a comparison after %s(…)", function), advice)
	}
	p.take()
	n, ok := number(p.peek().keyword(), MaxTest)
	if !ok {
		return nil, p.unexpected(message.Sense("expected", "a whole number from 0 to %d", MaxTest), advice)
	}
	p.take()
	test := Test{comparison, int(n)}
	if function == "streak" {
		return Streak{name.at, x, test}, nil
	}
	return Tally{name.at, x, period.Unit(strings.TrimSuffix(function, "s")), test}, nil
}

func (p *parser) first(at At, open token) (Expr, error) {
	x, err := p.inside(open, bindsOr)
	if err != nil {
		return nil, err
	}
	if !p.takeSymbol(",") {
		return First{at, x, period.Daily}, p.closeAfterTerm(open)
	}
	advice := message.New("write it like first(signin) or first(signin, month)")
	for _, unit := range []period.Unit{period.Daily, period.Weekly, period.Monthly} {
		if p.takeKeyword(string(unit)) {
			return First{at, x, unit}, p.close(open, closingParenthesis, advice)
		}
	}
	return nil, p.unexpected(message.Sense("expected", "day, week or month"), advice)
}

func (p *parser) has(at At, open token) (Expr, error) {
	advice := message.New("write it like has(city)")
	if !p.peek().isText() {
		return nil, p.unexpected(message.Sense("expected", "a dimension"), advice)
	}
	dimension := p.take().text
	return Has{at, dimension}, p.close(open, closingParenthesis, advice)
}

// windowPattern is wider than a window, so that 14 or 2w gets advice and is not taken for a step.
var windowPattern = regexp.MustCompile(`^-?\d+([hdwm]|days?)?$`)

func (p *parser) funnel(at At, open token) (Expr, error) {
	f := Funnel{At: at, Window: DefaultWindow}
	for more := true; more; more = p.takeSymbol(",") {
		word, tokens := strings.Map(narrow, p.peek().keyword()), 1
		if unit := p.look(1).keyword(); unit == "day" || unit == "days" {
			word, tokens = word+unit, 2
		}
		if last := p.look(tokens).is(")") || p.look(tokens).kind == endToken; last && windowPattern.MatchString(word) {
			digits, _, inDays := strings.Cut(word, "d")
			days, ok := number(digits, MaxWindow)
			if !inDays || !ok {
				return nil, p.unexpected(message.Sense("expected", "a window from 0d to %dd", MaxWindow),
					message.New("write it like funnel(view, cart, order, 14d), and put a step of that name in double quotes"))
			}
			p.next += tokens
			f.Window = int(days)
			break
		}
		if len(f.Steps) == MaxSteps {
			return nil, p.unexpected(message.Sense("expected", "a window"), message.New("a funnel takes at most %d steps", MaxSteps))
		}
		step, err := p.inside(open, bindsOr)
		if err != nil {
			return nil, err
		}
		f.Steps = append(f.Steps, step)
	}
	if err := p.closeAfterTerm(open); err != nil {
		return nil, err
	}
	if len(f.Steps) < MinSteps {
		return nil, fault.At(int(at), "a funnel needs at least %d steps; write it like funnel(view, cart, order, 14d)", MinSteps)
	}
	return f, nil
}
