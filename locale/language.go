// Package locale holds the languages that Rollcall speaks. English is in the code; any
// other language is one catalog in this folder, named after its tag.
package locale

import (
	"math"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/language"
	"golang.org/x/text/message/catalog"

	"rollcall/service/message"
)

// Language words messages. It is safe for concurrent use.
type Language struct {
	Tag language.Tag
	Conventions
	// formats is nil for English.
	formats *catalog.Builder
}

// Conventions is what a catalog says of its language beside the messages.
type Conventions struct {
	// Name is the language's own name for itself.
	Name string `json:"name"`
	// Magnitudes shorten large numbers, the smallest first.
	Magnitudes []Magnitude `json:"magnitudes"`
	// ShortHeadlines says that a headline's number is shortened too, and not only those on an axis.
	ShortHeadlines bool `json:"short_headlines"`
	// Zones has names for time zones, such as Asia/Shanghai.
	Zones map[string]string `json:"zones"`
}

// Magnitude is a word for a large number, as k is for 1,000.
type Magnitude struct {
	Size   float64 `json:"size"`
	Suffix string  `json:"suffix"`
}

// English is the language of the code, and of whoever asks for no other.
var English = &Language{Tag: language.English, Conventions: Conventions{Name: "English", Magnitudes: []Magnitude{{1e3, "k"}, {1e6, "M"}, {1e9, "B"}}}}

// Say words a message.
func (l *Language) Say(m message.Message) string {
	if l == English {
		return m.String()
	}
	return m.In(l)
}

// Translate implements message.Translator.
func (l *Language) Translate(key string, count int64) (string, bool) {
	if l.formats == nil {
		return "", false
	}
	chosen := chosenFormat{count: count}
	err := l.formats.Context(l.Tag, &chosen).Execute(key)
	return chosen.format, err == nil
}

// chosenFormat takes a format from x/text unfilled, since x/text's own printer would write a year as 2,026.
type chosenFormat struct {
	count  int64
	format string
}

func (c *chosenFormat) Render(format string) { c.format += format }

func (c *chosenFormat) Arg(int) any { return c.count }

// Short writes a number in its largest magnitude, to two decimals: 1.5k or 12.35万.
func (l *Language) Short(value float64) string {
	shown, unit := value, Magnitude{Size: 1}
	for _, next := range l.Magnitudes {
		if math.Abs(shown*unit.Size) >= next.Size { // rounding may have carried it there
			shown, unit = math.Round(value/next.Size*100)/100, next
		}
	}
	return humanize.Commaf(shown) + unit.Suffix
}
