package family

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	// numbered finds the placeholders that have a span.
	numbered = regexp.MustCompile(`<(#|yyyy|yyyyMM|yyMMdd|yyyyMMdd|yyyyMMddHH)>`)
	dated    = regexp.MustCompile(`<[^<>]*yy[^<>]*>`)
	daily    = regexp.MustCompile(`<[^<>]*[dw][^<>]*>`)
	// beforeHour is the end of a day, with the sign that an hour may follow.
	beforeHour = regexp.MustCompile(`d>[-_ T:./]$`)
)

// maxSegment is the last segment of 10,000 ids that holds numeric ids.
const maxSegment = 1 << 32 / 10_000

// settle returns copies of the groups, in which keys that were misread by chance have joined their like.
func settle(groups []*group) []*group {
	settled, byShape := make([]*group, len(groups)), map[string]*group{}
	for i, g := range groups {
		settled[i] = &group{slices.Clone(g.ids), g.shape, g.keys, slices.Clone(g.numbers), g.firm}
		byShape[g.shape] = settled[i]
	}
	for moved := true; moved; {
		moved = false
		for _, g := range settled {
			if home := g.home(byShape); home != nil && g.keys > 0 {
				home.take(g.keys, g.numbers, false)
				home.ids, g.ids, g.keys, moved = append(home.ids, g.ids...), nil, 0, true
			}
		}
	}
	return slices.DeleteFunc(settled, func(g *group) bool { return g.keys == 0 })
}

// home finds the unpadded dates that 2026-12-25 belongs with, or the ids among which 2026 is just another.
func (g *group) home(byShape map[string]*group) *group {
	if !strings.Contains(g.shape, "yy") {
		return nil
	}
	if other := byShape[respell.Replace(g.shape)]; other != nil && other != g && !g.firm {
		return other
	}
	for i, at := range numbered.FindAllStringIndex(g.shape, -1) {
		other := byShape[g.shape[:at[0]]+anyNumber+g.shape[at[1]:]]
		if other != nil && other != g && other.numbers[i].most >= g.numbers[i].least/2 {
			return other
		}
	}
	return nil
}

// family words a group's numbers: as they are if they never vary, else as an hour, a user or a name.
func (g *group) family() Family {
	f := Family{Keys: g.keys, Groups: g.ids}
	shape, segmented := g.shape, false
	places := numbered.FindAllStringIndex(shape, -1)
	varies := len(places) > 1 || strings.Contains(shape, anyText) || strings.Count(shape, ":") > 1
	for i, at := range slices.Backward(places) {
		n, before, word, after := g.numbers[i], shape[:at[0]], shape[at[0]:at[1]], shape[at[1]:]
		constant, apart := n.least == n.most && n.narrowest == n.widest, before == "" || !alphanumeric(before[len(before)-1])
		switch {
		case word != anyNumber:
			if constant && (word == "<yyMMdd>" || word == "<yyyy>" && (!varies || daily.MatchString(shape))) {
				word = fmt.Sprint(n.least)
			}
		case n.hour(before):
			word = "<" + "HH"[:n.narrowest] + ">"
		default:
			if !segmented && !n.padded && n.most <= maxSegment && (!constant || n.most == 0 && apart) {
				segmented, f.Lowest = true, n.least
				word = "<segment>"
			} else if word = anyText; constant && (!apart || !perUser(shape) || strings.Contains(after, anyText)) {
				word = fmt.Sprintf("%0*d", n.widest, n.least)
			}
		}
		shape = before + word + after
	}
	f.Pattern = strings.Replace(shape, "<segment>", anyText, 1)
	if segmented && !perUser(shape) {
		if f.Segmented = shape; f.Lowest == 0 && daily.MatchString(shape) {
			f.Pattern = shape
		}
	}
	if !g.firm && strings.Contains(shape, "<dd") {
		f.Swapped = respell.Replace(f.Pattern)
	}
	return f
}

// hour reports whether the numbers after some text are the hours of its day. After a colon, 0 to 23 may be segments.
func (s span) hour(before string) bool {
	return s.most < 24 && s.widest <= 2 && beforeHour.MatchString(before) &&
		(s.narrowest == 2 || strings.ContainsAny(before[len(before)-1:], "- T"))
}

// perUser reports whether a shape has a month or a year but no day, as keys with a bit per day do.
func perUser(shape string) bool { return dated.MatchString(shape) && !daily.MatchString(shape) }

// finish turns a shape into a pattern.
func finish(shape string) string {
	if perUser(shape) {
		shape = strings.Replace(shape, anyText, "<user>", 1)
	}
	return Spell(dated.ReplaceAllStringFunc(shape, func(date string) string { return strings.ReplaceAll(date, colon, ":") }), "")
}

// Spell writes bytes as text, with <xFF> for each that is special or not printable.
func Spell(raw, special string) string {
	var text strings.Builder
	for len(raw) > 0 {
		r, size := utf8.DecodeRuneInString(raw)
		if r == utf8.RuneError || unicode.IsControl(r) || strings.ContainsRune(special, r) {
			for _, b := range []byte(raw[:size]) {
				fmt.Fprintf(&text, "<x%02X>", b)
			}
		} else {
			text.WriteString(raw[:size])
		}
		raw = raw[size:]
	}
	return text.String()
}
