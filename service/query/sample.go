package query

import (
	"regexp"
	"strconv"
	"strings"

	"rollcall/service/message"
)

// Percent is a share in hundredths of a per cent, from 0 to Whole.
type Percent int

// Whole is 100%.
const Whole Percent = 100_00

var percentPattern = regexp.MustCompile(`^(\d{1,3})(?:\.(\d{1,2})0*)?$`)

// ParsePercent reads a number from 0 to 100 with up to two decimal places, without its sign: 10, or 2.5.
func ParsePercent(text string) (Percent, bool) {
	parts := percentPattern.FindStringSubmatch(strings.Map(narrow, text))
	if parts == nil {
		return 0, false
	}
	n, err := strconv.Atoi(parts[1] + (parts[2] + "00")[:2])
	return Percent(n), err == nil && Percent(n) <= Whole
}

// Number is the percentage as ParsePercent reads it.
func (p Percent) Number() string { return strconv.FormatFloat(float64(p)/100, 'f', -1, 64) }

func (p Percent) String() string { return p.Number() + "%" }

// Sample is a fixed pseudo-random share of all users: sample(10%, spring). It lies within
// any larger share of the same Salt, and is independent of those of another.
type Sample struct {
	At
	Share Percent
	Salt  string
}

func (s Sample) String() string {
	return "sample(" + s.Share.String() + ", " + quoteUnlessWord(s.Salt) + ")"
}

func (p *parser) sample(at At, open token) (Expr, error) {
	advice := message.New("write it like sample(10%%, spring), where the word is any that you choose, and another word gives other users")
	share, ok := ParsePercent(p.peek().keyword())
	if !ok {
		return nil, p.unexpected(message.Sense("expected", "a percentage from 0 to 100 with up to two decimal places"), advice)
	}
	p.take()
	for _, sign := range []string{"%", ","} {
		if !p.takeSymbol(sign) {
			return nil, p.unexpected(shown(sign), advice)
		}
	}
	if !p.peek().isText() {
		return nil, p.unexpected(message.Sense("expected", "a word"), advice)
	}
	salt := p.take().text
	return Sample{at, share, salt}, p.close(open, closingParenthesis, quoteAdvice)
}

// SinglesOut reports whether a query has a form with which particular users can be singled out: a range of ids, or a sample.
func SinglesOut(e Expr) (found bool) {
	Walk(e, func(e Expr) bool {
		switch e.(type) {
		case IDRange, Sample:
			found = true
		}
		return !found
	})
	return found
}
