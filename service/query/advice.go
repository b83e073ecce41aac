package query

import (
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"rollcall/service/fault"
	"rollcall/service/message"
)

var (
	aValue             = message.Sense("expected", "a value")
	closingParenthesis = shown(")")
	commaOrParenthesis = oneOf(",", ")")

	quoteAdvice = message.New("put a name or value in double quotes unless it is only letters, digits and _ - . : /")
	braceAdvice = message.New("braces directly follow the name of one event, as in order{platform = ios}")
	starAdvice  = message.New(`"*" must directly follow the start of a name, as in page:*; write all for every user`)
)

// borrowed holds the signs of other languages, and what is written here instead.
var borrowed = map[string]string{
	"&&": "and", "&": "and", "||": "or", "|": "or", "^": "xor", "!": "not", "~": "not",
	"==": "=", "<>": "!=", "=>": ">=", "=<": "<=",
}

// spoken holds words that are names anywhere else, but between two terms are meant as operators.
var spoken = map[string]string{
	"not": "and not", "-": "and not", "except": "and not", "without": "and not", "is": "=",
	"且": "and", "并且": "and", "和": "and", "与": "and", "或": "or", "或者": "or",
}

// unexpected reports the next token. Advice about the token itself wins over
// the advice about its place.
func (p *parser) unexpected(expected, advice message.Message) error {
	t := p.peek()
	switch {
	case t.kind == brokenToken:
		return t.err
	case t.is("'"), t.is("`"):
		advice = message.New("use double quotes")
	case t.kind == symbolToken && borrowed[t.text] != "" && !expected.Equal(aValue):
		advice = message.New("write %q instead", borrowed[t.text])
	}
	found := t.described()
	if t.kind == endToken && p.metric {
		found = message.New("the end of the metric")
	}
	return fault.At(int(t.at), "expected %s, but found %s; %s", expected, found, advice)
}

// unexpectedForTerm reports a token with which no query begins.
func (p *parser) unexpectedForTerm() error {
	t, advice := p.peek(), quoteAdvice
	switch _, compares := t.comparison(); {
	case t.is("*"):
		advice = starAdvice
	case t.kind == periodToken:
		advice = message.New("a period follows a name, as in signin[last 7d]")
	case t.is("{"):
		advice = braceAdvice
	case t.kind == wordToken:
		advice = message.New("put a name before it, or double quotes round it if it is a name")
	case compares:
		advice = message.New("put a dimension before it, as in city = 北京")
	case p.next > 0 && (t.kind == endToken || t.is(")") || t.is(",")):
		advice = message.New("add one after %s", p.look(-1).described())
	}
	return p.unexpected(message.Sense("expected", "a name"), advice)
}

// adviceAfterTerm mends a token that neither continues a query nor ends it.
func (p *parser) adviceAfterTerm() message.Message {
	t, before := p.peek(), p.look(-1)
	_, compares := t.comparison()
	switch {
	case t.is(")") && p.filtered != nil:
		return message.New(`add the "}" that is missing before it`)
	case t.is(")"):
		return message.New(`remove it, or add the "(" that it closes`)
	case t.is("]"):
		return message.New(`remove it, or add the "[" that it closes`)
	case t.is("}") && p.filtered != nil:
		return message.New(`add the ")" that is missing before it`)
	case t.is("}"):
		return message.New(`remove it, or add the "{" that it closes`)
	case t.is("{") && before.kind == periodToken:
		return message.New("put the braces before the period, as in order{platform = ios}[last 7d]")
	case t.is("{") && before.is("}"):
		return message.New(`write one pair of braces, with "and" between the conditions`)
	case t.is("{"):
		return braceAdvice
	case t.is(",") && p.look(1).isText() && !p.nextIsCompared() && p.look(-3).isText() && (p.look(-2).is("=") || p.look(-2).is("!=")):
		values := []Value{{Text: before.text}, {Text: p.look(1).text}}
		return message.New("for several values write %s", Match{Dimension: p.look(-3).text, Negated: p.look(-2).is("!="), Values: values})
	case t.is(",") && p.filtered != nil:
		return message.New(`write "and" between conditions`)
	case t.kind == periodToken && p.filtered != nil:
		return message.New("put the period after the braces, as in order{platform = ios}[last 7d]")
	case t.is(","):
		return message.New(`write "or" for users in either, or "and" for users in both`)
	case t.is("*"):
		return starAdvice
	case t.kind == periodToken && before.kind == periodToken:
		return message.New("write one period, as in signin[2026-12-01..today]")
	case t.kind == periodToken:
		return message.New("put the period after a name, or parentheses round the comparison")
	case compares:
		return message.New("only a dimension, days(), weeks(), months(), streak(), times() and sum() can be compared, and a dimension that is a keyword needs double quotes")
	case t.kind == symbolToken && !t.is("("):
		return quoteAdvice
	}
	if meant := meantOperator(t.keyword()); meant != "" && p.look(1).kind != endToken {
		return message.New("did you mean %q?", meant)
	}
	if before.kind != wordToken || t.kind != wordToken || reserved(t.keyword()) {
		return message.New("put an operator before it")
	}
	words := []string{before.text}
	for i := 0; p.look(i).kind == wordToken && !reserved(p.look(i).keyword()); i++ {
		words = append(words, p.look(i).text)
	}
	phrase := quotedBriefly(strings.Join(words, " "))
	if sign := p.look(-2); sign.is("=") || sign.is("!=") {
		return message.New("a value with spaces needs double quotes: %s", phrase)
	}
	return message.New("put an operator before it, or write %s in double quotes if that is one name", phrase)
}

// nextIsCompared reports whether the token after the next begins a comparison or a call.
func (p *parser) nextIsCompared() bool {
	_, compared := p.look(2).comparison()
	return compared || p.look(2).is("(") || p.look(2).keyword() == "in"
}

func meantOperator(word string) string {
	if meant, ok := spoken[word]; ok {
		return meant
	}
	return nearest(word, []string{"and", "or", "xor"})
}

// unknownFunction reports a name before "(" in a query.
func (p *parser) unknownFunction(name token) error {
	advice := message.New(`the functions are %s; if it is a name, put "and" or "or" after it`, message.List(functions))
	switch meant := nearest(name.keyword(), functions); {
	case name.keyword() == "count":
		advice = message.New("write times(order) >= 3 for how often, or days(order) >= 3 for on how many days")
	case meant != "":
		advice = message.New("did you mean %s?", meant+"()")
	case p.look(1).is("="), p.look(1).is("!="):
		advice = message.New("a condition on properties goes in braces, as in order{platform = ios}")
	}
	return notFunction(name, advice)
}

func notFunction(name token, advice message.Message) error {
	return fault.At(int(name.at), "%s is not a function; %s", shown(name.text), advice)
}

// nearest returns the first candidate that is one slip from word, or has the
// same letters in another order, and "" if there is none.
func nearest(word string, candidates []string) string {
	letters := func(s string) []rune { return slices.Sorted(slices.Values([]rune(s))) }
	for _, candidate := range candidates {
		if levenshtein.ComputeDistance(word, candidate) <= 1 || slices.Equal(letters(word), letters(candidate)) {
			return candidate
		}
	}
	return ""
}

func (t token) described() message.Message {
	switch t.kind {
	case endToken:
		return message.New("the end of the query")
	case familyToken:
		return shown(t.text + "*")
	case periodToken:
		return shown("[" + t.text + "]")
	default:
		return shown(t.text)
	}
}

// oneOf lists the words or signs that could come next.
func oneOf(texts ...string) message.Message {
	choices := make([]message.Message, len(texts))
	for i, text := range texts {
		choices[i] = shown(text)
	}
	return message.Or(choices)
}

// shown is the user's text in the quotation marks of the reader's language.
func shown(text string) message.Message {
	quoted := quotedBriefly(text)
	return message.Sense("quotation", `"%s"`, quoted[1:len(quoted)-1])
}

// quotedBriefly quotes text as a query does, cut short if it is long.
func quotedBriefly(text string) string { return strconv.QuoteToGraphic(briefly(text)) }

func briefly(text string) string {
	const most = 60
	if letters := []rune(text); len(letters) > most {
		return string(letters[:most]) + "…"
	}
	return text
}
