package query

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"rollcall/service/fault"
)

type tokenKind uint8

const (
	endToken    tokenKind = iota
	wordToken             // a bare word, which may be a keyword
	quotedToken           // text in double quotes
	familyToken           // either of those with * after it; the text is the prefix
	periodToken           // the text between square brackets
	symbolToken           // anything else, one sign at a time
	brokenToken           // the place where lexing stopped, with the reason
)

type token struct {
	kind tokenKind
	at   At
	end  At // just past its last character
	text string
	err  error
}

func (t token) is(symbol string) bool { return t.kind == symbolToken && t.text == symbol }

// keyword returns a bare word in lower case, and "" for any other token.
func (t token) keyword() string {
	if t.kind != wordToken {
		return ""
	}
	return strings.ToLower(t.text)
}

func (t token) isText() bool { return t.kind == wordToken || t.kind == quotedToken }

// reserved reports whether a lower-case word is a keyword wherever a name could stand.
func reserved(word string) bool {
	return word == "all" || word == "not" || slices.Contains(operators[:], Operator(word))
}

// inWord takes the letters that Unicode files as numbers too, such as the 〇 of 二〇二六.
func inWord(r rune) bool {
	return unicode.In(r, unicode.Letter, unicode.Nl, unicode.Mark, unicode.Digit) || strings.ContainsRune("_-.:/", r)
}

// narrow maps a full-width form to its ASCII twin.
func narrow(r rune) rune {
	if '！' <= r && r <= '～' {
		return r - '！' + '!'
	}
	return r
}

// plain maps the punctuation that a Chinese keyboard types to the ASCII on the
// same key. Full-width letters and digits stay: they spell different names.
func plain(r rune) rune {
	switch r {
	case '“', '”':
		return '"'
	case '‘', '’':
		return '\''
	case '【':
		return '['
	case '】':
		return ']'
	case '《':
		return '<'
	case '》':
		return '>'
	case '、':
		return ','
	case '。':
		return '.'
	}
	if unicode.In(r, unicode.Letter, unicode.Digit) {
		return r
	}
	return narrow(r)
}

type lexer struct {
	source []rune
	next   int
	// metric says that the source is a metric, and open then counts the parentheses that are open from a function's own inwards.
	metric bool
	open   int
	last   tokenKind
}

// lex cuts text into tokens, of which the last is the end or a broken one. The
// parser meets that in its turn, so the leftmost mistake is the one reported.
func lex(text string, metric bool) []token {
	l := lexer{source: []rune(text), metric: metric}
	var tokens []token
	for {
		t := l.token()
		tokens = append(tokens, t)
		if t.kind == endToken || t.kind == brokenToken {
			return tokens
		}
	}
}

func (l *lexer) more() bool { return l.next < len(l.source) }

func (l *lexer) at() At { return At(l.next + 1) }

// run takes the characters that pass a test, in their plain form.
func (l *lexer) run(passes func(rune) bool) string {
	var text strings.Builder
	for ; l.more() && passes(plain(l.source[l.next])); l.next++ {
		text.WriteRune(plain(l.source[l.next]))
	}
	return text.String()
}

func (l *lexer) take(r rune) bool {
	found := l.more() && plain(l.source[l.next]) == r
	if found {
		l.next++
	}
	return found
}

func broken(at At, format string, args ...any) token {
	return token{kind: brokenToken, at: at, err: fault.At(int(at), format, args...)}
}

// arithmetic reports whether + - * / are operators here, as they are in a metric outside the parentheses of its functions.
func (l *lexer) arithmetic() bool { return l.metric && l.open == 0 }

func (l *lexer) inWord(r rune) bool { return inWord(r) && (!l.arithmetic() || r != '-' && r != '/') }

func (l *lexer) token() token {
	t := l.read()
	t.end = l.at()
	switch {
	case t.is("(") && (l.open > 0 || l.last == wordToken):
		l.open++
	case t.is(")") && l.open > 0:
		l.open--
	}
	l.last = t.kind
	return t
}

func (l *lexer) read() token {
	l.run(unicode.IsSpace)
	at := l.at()
	switch {
	case !l.more():
		return token{kind: endToken, at: at}
	case l.inWord(plain(l.source[l.next])):
		return l.family(token{kind: wordToken, at: at, text: l.run(l.inWord)})
	case l.take('"'):
		return l.family(l.quoted(at))
	case l.take('['):
		text := l.run(func(r rune) bool { return r != '[' && r != ']' })
		if !l.take(']') {
			return broken(at, `this "[" is never closed; add "]" after the period`)
		}
		return token{kind: periodToken, at: at, text: text}
	default:
		return token{kind: symbolToken, at: at, text: l.symbol()}
	}
}

func (l *lexer) family(prefix token) token {
	star := l.at()
	if prefix.kind == brokenToken || l.arithmetic() || !l.take('*') {
		return prefix
	}
	if prefix.text == "" {
		return broken(star, "%s", starAdvice)
	}
	if l.run(inWord) != "" {
		return broken(star, `"*" can only end a name, as in page:*; put a name that holds one in double quotes`)
	}
	prefix.kind = familyToken
	return prefix
}

// symbol also takes the pairs of other languages whole, so that advice can name them.
func (l *lexer) symbol() string {
	first := plain(l.source[l.next])
	l.next++
	for _, pair := range [...]string{"!=", "<=", ">=", "==", "<>", "=>", "=<", "&&", "||"} {
		if first == rune(pair[0]) && l.take(rune(pair[1])) {
			return pair
		}
	}
	switch first {
	case '≠':
		return "!="
	case '≤':
		return "<="
	case '≥':
		return ">="
	case '−':
		return "-"
	case '×':
		return "*"
	case '÷':
		return "/"
	default:
		return string(first)
	}
}

// quoted reads on from an opening quote. Only a straight quote closes a straight
// one, so that such text can hold curly quotes as they are.
func (l *lexer) quoted(at At) token {
	straight := l.source[l.next-1] == '"'
	var text strings.Builder
	for l.more() {
		here, r := l.at(), l.source[l.next]
		l.next++
		if r == '"' || !straight && plain(r) == '"' {
			return token{kind: quotedToken, at: at, text: text.String()}
		}
		if r == '\\' {
			var known bool
			if r, known = l.escape(); !known {
				return broken(here, `this backslash begins no escape; write \\ for a backslash and \" for a quote`)
			}
		}
		text.WriteRune(r)
	}
	return broken(at, `this quote is never closed; add a straight " after the text`)
}

// escape reads what follows a backslash: a quote of any shape, or one of Go's
// escapes that stands for a whole character.
func (l *lexer) escape() (r rune, known bool) {
	if l.take('"') {
		return l.source[l.next-1], true
	}
	ahead := string(l.source[l.next-1 : min(len(l.source), l.next-1+len(`\U0010ffff`))])
	r, multibyte, rest, err := strconv.UnquoteChar(ahead, '"')
	if err != nil || r >= utf8.RuneSelf && !multibyte {
		return 0, false
	}
	l.next += len(ahead) - len(rest) - 1
	return r, true
}
