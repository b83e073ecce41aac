package source

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"rollcall/service/fault"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/family"
	"rollcall/service/internal/store"
	"rollcall/service/message"
)

// field is what a placeholder stands for.
type field uint8

const (
	literal field = iota
	java
	year
	month
	day
	hour
	segment
	name
	value
	user
)

// token is a literal or a placeholder. A number has width digits, or no padding if that is 0.
// A shard is a segment with the text "shard".
type token struct {
	field field
	text  string
	width int
}

var placeholders = map[string]token{
	"yyyy": {field: year, width: 4}, "yy": {field: year, width: 2},
	"MM": {field: month, width: 2}, "M": {field: month},
	"dd": {field: day, width: 2}, "d": {field: day},
	"HH": {field: hour, width: 2}, "H": {field: hour},
	"segment": {field: segment}, "name": {field: name}, "value": {field: value}, "user": {field: user},
	"shard": shard, "java": {field: java, width: javaHeaderBytes},
}

var shard = token{field: segment, text: "shard"}

var (
	bracketed = regexp.MustCompile(`<[^<>]*>`)
	oneByte   = regexp.MustCompile(`^x[0-9A-Fa-f]{2}$`)
	// A date's letters may touch, as in yyyyMMdd.
	datePiece = regexp.MustCompile(`y+|M+|d+|H+|[^yMdH]+`)
	letters   = regexp.MustCompile(`^T$|^[^A-Za-z]*$`)
)

const maxPatternBytes = 1000

// Pattern is the form of a family of keys, such as sign:<yyyy-MM-dd>.
type Pattern struct {
	text   string
	tokens []token
}

// Parse reads a pattern.
func Parse(text string) (Pattern, error) {
	if text == "" || len(text) > maxPatternBytes || !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
		return Pattern{}, fault.Invalid("pattern",
			"a pattern is 1 to %d bytes of text, such as sign:<yyyy-MM-dd>; write any other byte as <xFF>", maxPatternBytes)
	}
	p, at := Pattern{text: text}, 0
	for _, span := range bracketed.FindAllStringIndex(text, -1) {
		p.tokens = append(p.tokens, token{text: text[at:span[0]]})
		if err := p.addPlaceholder(text[span[0]+1 : span[1]-1]); err != nil {
			return Pattern{}, err
		}
		at = span[1]
	}
	p.tokens = append(p.tokens, token{text: text[at:]})
	p.tokens = slices.DeleteFunc(p.tokens, func(t token) bool { return t == token{} })
	if advice := p.flaw(); !advice.IsZero() {
		return Pattern{}, fault.Invalid("pattern", "the pattern %s cannot be used: %s", text, advice)
	}
	return p, nil
}

func (p *Pattern) addPlaceholder(inner string) error {
	if known, ok := placeholders[inner]; ok {
		p.tokens = append(p.tokens, known)
		return nil
	}
	if oneByte.MatchString(inner) {
		code, _ := strconv.ParseUint(inner[1:], 16, 8)
		p.tokens = append(p.tokens, token{text: string([]byte{byte(code)})})
		return nil
	}
	dated, clean := false, true
	for _, piece := range datePiece.FindAllString(inner, -1) {
		known, ok := placeholders[piece]
		if !ok {
			known, clean = token{text: piece}, clean && letters.MatchString(piece)
		}
		p.tokens, dated = append(p.tokens, known), dated || ok
	}
	if dated && clean {
		return nil
	}
	return fault.Invalid("pattern", "<%s> is not a placeholder; there are <name>, <value>, <segment>, <shard>, <user>, <java>, "+
		"and dates made of yyyy, MM, dd and HH in just that letter case, as in <yyyy-MM-dd>", inner)
}

// flaw says why the placeholders make no layout, or is zero.
func (p Pattern) flaw() message.Message {
	dated, texts, headers := p.has(year, month, day, hour), 0, 0
	for _, t := range p.tokens {
		if t.field >= name {
			texts++
		} else if t.field == java {
			headers++
		}
	}
	switch {
	case headers > 1:
		return message.New("<java> stands once, before the string that Java has serialized")
	case p.Segmented() && p.Sharded():
		return message.New("it may have <segment> or <shard>, but not both")
	case texts > 2:
		return message.New("it may have at most two of <name>, <value> and <user>")
	case p.has(value) && (dated || p.has(name, user)):
		return message.New("<value> makes a dimension, which has no date, <name> or <user>; with a date, write <name>")
	case p.has(user) && (dated && !p.has(year) || p.has(day, hour, segment, name)):
		return message.New("a key per user has a bit per day, so it takes a month, a year or no date, and nothing else, as in sign:<user>:<yyyyMM>")
	case dated && !p.has(user) && (!p.has(year) || !p.has(month) || !p.has(day)):
		return message.New("a date needs the year, the month and the day; weeks and months are worked out from days")
	case p.runsTogether():
		return message.New("two placeholders of no fixed length have nothing between them, so a key could be read in two ways")
	}
	return message.Message{}
}

// runsTogether finds what <yyyyMd> has, where 2026111 is in January or in November.
func (p Pattern) runsTogether() bool {
	loose := false
	for _, t := range p.tokens {
		if t.field == literal {
			loose = false
		} else if t.width == 0 {
			if loose {
				return true
			}
			loose = true
		}
	}
	return false
}

func (p Pattern) has(fields ...field) bool {
	return slices.ContainsFunc(p.tokens, func(t token) bool { return slices.Contains(fields, t.field) })
}

func (p Pattern) String() string { return p.text }

// Kind is what the keys are.
func (p Pattern) Kind() store.Kind {
	switch {
	case p.has(year, user):
		return store.Event
	case p.has(value):
		return store.Dimension
	}
	return store.Tag
}

// Family reports whether the keys are of many names.
func (p Pattern) Family() bool { return p.has(name) }

// Segmented reports whether each key holds a run of ids.
func (p Pattern) Segmented() bool { return slices.Contains(p.tokens, token{field: segment}) }

// Sharded reports whether each key holds the ids with one remainder.
func (p Pattern) Sharded() bool { return slices.Contains(p.tokens, shard) }

// PerUser reports whether each key is one user's, with a bit per day.
func (p Pattern) PerUser() bool { return p.has(user) }

// Running reports whether each key is one user's for good, with a bit per day from a day that it does not name.
func (p Pattern) Running() bool { return p.has(user) && !p.has(year) }

// Equal reports whether two patterns differ only in spelling, as <yyyy-MM-dd> and <yyyy>-<MM>-<dd> do.
func (p Pattern) Equal(other Pattern) bool {
	placeholders := func(p Pattern) []token {
		return slices.DeleteFunc(slices.Clone(p.tokens), func(t token) bool { return t.field == literal })
	}
	return p.Resembles(other) && slices.Equal(placeholders(p), placeholders(other))
}

// Resembles reports whether two patterns have the same fixed text around placeholders of the same lengths.
func (p Pattern) Resembles(other Pattern) bool { return p.glob() == other.glob() }

// Hourly reports whether there is a key per hour.
func (p Pattern) Hourly() bool { return p.has(hour) }

// open reports whether the keys can be found only by a scan.
func (p Pattern) open() bool { return p.has(segment, name, value, user) }

// glob matches every key of the pattern, and some others.
func (p Pattern) glob() string {
	var glob strings.Builder
	for _, t := range p.tokens {
		switch {
		case t.field == literal:
			glob.WriteString(conn.GlobEscape(t.text))
		case t.field == java:
			glob.WriteString(conn.GlobEscape(javaMagic) + "??")
		case t.width > 0:
			glob.WriteString(strings.Repeat("?", t.width))
		default:
			glob.WriteString("?*")
		}
	}
	return glob.String()
}

// Spell writes the bytes of a key as text, with <xFF> for each that is not printable.
// It is the pattern of that key alone.
func Spell(key string) string { return spell(key, "<>") }

func spell(raw, special string) string { return family.Spell(raw, special) }
