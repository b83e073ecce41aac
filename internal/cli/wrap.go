package cli

import (
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// wrap breaks a text into lines of at most a width on the screen. A word that is wider has a line to itself.
func wrap(text string, width int) (lines []string) {
	line := ""
	for _, word := range unbreakable(text) {
		if line != "" && uniseg.StringWidth(strings.TrimRight(line+word, " ")) > width {
			lines, line = append(lines, strings.TrimRight(line, " ")), ""
		}
		line += word
	}
	return append(lines, line)
}

// unbreakable cuts a text where Unicode lets a line end, but not within a run of ASCII, which may be a flag or a URL.
func unbreakable(text string) (words []string) {
	word := ""
	for state := -1; text != ""; {
		var segment string
		segment, text, _, state = uniseg.FirstLineSegmentInString(text, state)
		word += segment
		if last := word[len(word)-1]; text == "" || last == ' ' || last >= utf8.RuneSelf || text[0] >= utf8.RuneSelf {
			words, word = append(words, word), ""
		}
	}
	return words
}
