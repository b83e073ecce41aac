package query

import (
	"strings"

	"rollcall/service/fault"
	"rollcall/service/message"
)

// filter reads an event and the condition in braces after it.
func (p *parser) filter() (Expr, error) {
	event, open := p.take(), p.take()
	p.filtered = &event
	defer func() { p.filtered = nil }()
	condition, err := p.inside(open, bindsOr)
	switch {
	case err != nil:
		return nil, err
	case p.takeSymbol("}"):
		return Filtered{event.at, event.text, condition}, nil
	case p.peek().kind == endToken:
		return nil, fault.At(int(open.at), `this "{" is never closed; add "}"`)
	default:
		return nil, p.unexpected(oneOf("and", "or", "xor", "}"), p.adviceAfterTerm())
	}
}

// propertyTerm is term for what stands in braces.
func (p *parser) propertyTerm() (Expr, error) {
	t, event := p.peek(), Quote(p.filtered.text)
	advice := message.New("write it like %s{platform = ios} or %s{has(platform)}", event, event)
	switch word := t.keyword(); {
	case t.is("("):
		return p.enclosed(p.take())
	case word == "not":
		x, err := p.inside(p.take(), bindsNot)
		return Not{t.at, x}, err
	case t.kind == symbolToken && !t.is("}") && !t.is(")"), reserved(word):
		return nil, p.unexpected(aProperty, quoteAdvice)
	case !t.isText():
		return nil, p.unexpected(aProperty, advice)
	case word == "has" && p.look(1).is("("):
		p.next += 2
		open := p.look(-1)
		if !p.peek().isText() {
			return nil, p.unexpected(aProperty, advice)
		}
		return Has{t.at, p.take().text}, p.close(open, closingParenthesis, advice)
	case p.conditionFollows():
		return p.match()
	default:
		p.take()
		return nil, p.unexpected(message.Sense("expected", `"=", "!=" or "in" after the property %s`, shown(t.text)), advice)
	}
}

var aProperty = message.Sense("expected", "a property")

// ParseProperty reads {platform}, which asks for a split by a property where a bare name asks for one by a dimension.
// The name may be in quotes, as in a query. It reports whether the text has that form.
func ParseProperty(text string) (name string, ok bool) {
	letters := []rune(strings.TrimSpace(text))
	if len(letters) < 2 || plain(letters[0]) != '{' || plain(letters[len(letters)-1]) != '}' {
		return "", false
	}
	name = strings.TrimSpace(string(letters[1 : len(letters)-1]))
	if tokens := lex(name, false); len(tokens) == 2 && tokens[0].isText() && tokens[1].kind == endToken {
		return tokens[0].text, true
	}
	// Nothing else can stand in these braces, so a name such as $os needs no quotes.
	return name, name != ""
}

// PrintProperty is the reverse of ParseProperty.
func PrintProperty(name string) string { return "{" + quoteUnlessWord(name) + "}" }
