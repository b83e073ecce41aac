package letter

import (
	"slices"
	"strings"
)

// Text is the letter with no markup.
func (l Letter) Text() string {
	blocks := []string{lines(l.Title, l.Subtitle)}
	for _, s := range l.Sections {
		block := []string{s.Title, s.Question}
		for _, f := range s.Figures {
			block = append(block, f.text(l.colon()))
		}
		blocks = append(blocks, lines(slices.Concat(block, []string{s.Note}, s.Annotations, []string{s.Link.URL})...))
	}
	return strings.TrimSpace(strings.Join(append(blocks, l.Link.URL), "\n\n"))
}

func (l Letter) colon() string {
	if strings.HasPrefix(l.Lang, "zh") {
		return "："
	}
	return ": "
}

// text gives changes a line of their own, which a phone would otherwise break anywhere.
func (f Figure) text(colon string) string {
	separator := " · "
	if len(f.Changes) > 0 {
		separator = "\n  "
	}
	return strings.Join(filled([]string{strings.Join(filled([]string{f.Label, f.Value}), colon), f.Details()}), separator)
}

// Details is the days, the changes and the state of a figure, in one line.
func (f Figure) Details() string {
	parts := []string{f.Days}
	for _, change := range f.Changes {
		parts = append(parts, change.Words)
	}
	return strings.Join(filled(append(parts, f.State)), " · ")
}

func lines(all ...string) string { return strings.Join(filled(all), "\n") }

func filled(texts []string) []string {
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}
