package cli

import (
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/term"
)

// This file keeps what is written to a terminal from being obeyed by it.

func isTerminal(stream io.Writer) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// textOutput is standard output for whole lines of text. A file or a pipe gets
// them exactly; a terminal might obey what is in them.
func (a *app) textOutput() io.Writer {
	if isTerminal(a.stdout) {
		return &printableLines{to: a.stdout}
	}
	return a.stdout
}

// printableLines holds a line back until it ends, since a write may end inside a character.
type printableLines struct {
	to   io.Writer
	rest string
}

func (p *printableLines) Write(text []byte) (int, error) {
	lines := strings.Split(p.rest+string(text), "\n")
	var out strings.Builder
	for _, line := range lines[:len(lines)-1] {
		out.WriteString(printable(line) + "\n")
	}
	p.rest = lines[len(lines)-1]
	_, err := io.WriteString(p.to, out.String())
	return len(text), err
}

// printable spells out, as \x1b or \u202e, whatever would move the cursor,
// change colours or reorder the line.
func printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
