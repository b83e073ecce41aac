package courier

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"rollcall/service/internal/letter"
)

// The longest texts in a chat. With these, what every part repeats takes less than two thirds of the smallest message, WeCom's.
const (
	maxTitle    = 130 // leaves room for a part's number in Slack's 150
	maxSubtitle = 200
	maxLabel    = 40
	maxText     = 1000
	maxURL      = 1000
	// minText is how short a text is cut before its section gives up its link.
	minText = 100
)

// page is one chat message, before its markup. All its texts are inert.
type page struct {
	title, subtitle string
	// blocks are the sections, and then the letter's own link.
	blocks [][]line
	footer string
	// status is an alert's, or empty.
	status string
}

// line is never empty.
type line struct {
	style style
	text  string
	// value follows the text of a figure, and url is the target of a link.
	value, url string
}

type style int

const (
	heading style = iota
	small
	figure
	link
)

// drawer gives a page the markup of a chat, and reports whether that is within the chat's limits.
type drawer func(page) (body string, fits bool)

// paginate draws a letter as one message if it fits, and otherwise as numbered ones.
func paginate(id string, l letter.Letter, draw drawer) []Part {
	frame := page{title: cmp.Or(cut(inert(l.Title), maxTitle), product), subtitle: cut(inert(l.Subtitle), maxSubtitle)}
	if l.Alert != nil {
		frame.status = l.Alert.Status
	}
	closing := linkLine(l.Link)
	part := func(blocks [][]line, n, of int) (Part, bool) {
		p, id := frame, id
		if of > 1 {
			p.title, id = fmt.Sprintf("%s (%d/%d)", p.title, n, of), fmt.Sprintf("%s-%d", id, n)
		}
		p.blocks = slices.DeleteFunc(slices.Concat(blocks, [][]line{closing}), func(block []line) bool { return len(block) == 0 })
		p.footer = product + " · " + id
		body, fits := draw(p)
		return Part{ID: id, Body: body}, fits
	}

	var all [][]line
	mostParts := 2
	for _, s := range l.Sections {
		all, mostParts = append(all, sectionLines(s, maxText)), mostParts+len(s.Figures)+1
	}
	if whole, fits := part(all, 1, 1); fits {
		return []Part{whole}
	}

	fits := func(blocks ...[]line) bool {
		_, ok := part(blocks, mostParts, mostParts)
		return ok
	}
	var pages [][][]line
	for _, s := range l.Sections {
		for _, block := range divide(s, fits) {
			if last := len(pages) - 1; last >= 0 && fits(append(slices.Clip(pages[last]), block)...) {
				pages[last] = append(pages[last], block)
			} else {
				pages = append(pages, [][]line{block})
			}
		}
	}
	parts := make([]Part, len(pages))
	for i, blocks := range pages {
		parts[i], _ = part(blocks, i+1, len(pages))
	}
	return parts
}

// divide makes blocks of a section that each fit in a message. Each has some of the figures, with all that explains them.
func divide(s letter.Section, fits func(...[]line) bool) (blocks [][]line) {
	with := func(figures []letter.Figure) letter.Section {
		piece := s
		piece.Figures = figures
		return piece
	}
	for rest := s.Figures; len(rest) > 0 || blocks == nil; {
		n := min(1, len(rest))
		for n < len(rest) && fits(sectionLines(with(rest[:n+1]), maxText)) {
			n++
		}
		blocks, rest = append(blocks, shorten(with(rest[:n]), fits)), rest[n:]
	}
	return blocks
}

// shorten cuts the texts of a section until it fits. A link cannot be cut, so it is dropped.
func shorten(s letter.Section, fits func(...[]line) bool) []line {
	for most := maxText; ; most = most * 3 / 4 {
		if most < minText {
			s.Link = letter.Link{}
		}
		if block := sectionLines(s, most); fits(block) || most == 0 {
			return block
		}
	}
}

func sectionLines(s letter.Section, most int) []line {
	text := func(text string) string { return cut(inert(text), most) }
	lines := []line{{style: heading, text: text(s.Title)}, {style: small, text: text(s.Question)}}
	for _, f := range s.Figures {
		lines = append(lines, line{style: figure, text: text(f.Label), value: text(f.Value)}, line{style: small, text: text(f.Details())})
	}
	lines = append(lines, line{style: small, text: text(s.Note)})
	for _, annotation := range s.Annotations {
		lines = append(lines, line{style: small, text: text(annotation)})
	}
	return append(slices.DeleteFunc(lines, func(l line) bool { return l.text == "" && l.value == "" }), linkLine(s.Link)...)
}

// linkLine is empty unless the link is a web address that every chat can take.
func linkLine(to letter.Link) []line {
	var target strings.Builder
	for _, b := range []byte(to.URL) {
		if b <= ' ' || b > '~' || strings.IndexByte("()<>\"'`*|\\@", b) >= 0 {
			fmt.Fprintf(&target, "%%%02X", b)
		} else {
			target.WriteByte(b)
		}
	}
	if u, err := url.Parse(target.String()); err != nil || !isWeb(u) || target.Len() > maxURL {
		return nil
	}
	return []line{{style: link, text: cmp.Or(cut(inert(to.Label), maxLabel), product), url: target.String()}}
}

// spaced joins two texts, of which either may be empty.
func spaced(a, b string) string { return strings.Trim(a+" "+b, " ") }

// preview is the title and the first figure, for a notification.
func (p page) preview() string {
	for _, l := range slices.Concat(p.blocks...) {
		if l.style == figure {
			return p.title + " · " + spaced(l.text, l.value)
		}
	}
	return p.title
}

// markdown uses only what both DingTalk and WeCom draw. They differ in how a line ends.
func (p page) markdown(newline string) string {
	bold := func(text string) string {
		if text == "" {
			return ""
		}
		return "**" + literal(text) + "**"
	}
	paragraphs := []string{strings.TrimSpace("### " + literal(p.title) + "\n" + literal(p.subtitle))}
	for _, block := range p.blocks {
		lines := make([]string, len(block))
		for i, l := range block {
			switch l.style {
			case heading:
				lines[i] = bold(l.text)
			case link:
				lines[i] = "[" + literal(l.text) + "](" + l.url + ")"
			case small, figure:
				lines[i] = spaced(literal(l.text), bold(l.value))
			}
		}
		paragraphs = append(paragraphs, strings.Join(lines, newline))
	}
	return strings.Join(append(paragraphs, p.footer), "\n\n")
}
