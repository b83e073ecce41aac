package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/term"

	"rollcall/internal/xlsx"
	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/service/table"
)

type tabular interface{ Table() table.Table }

// checkFormat comes before a command does any work.
func (a *app) checkFormat() error {
	format := service.ExportFormat(a.settings.Format)
	switch {
	case a.command != "members" && (format == service.TextFormat || format.Bitmap()):
		return fault.New(fault.InvalidInput, "--format %s is only for members; %s takes table, json, csv or xlsx", format, a.command)
	case format == service.XLSXFormat && isTerminal(a.stdout):
		return fault.New(fault.InvalidInput, "--format xlsx is binary; send it to a file or a pipe, as in > result.xlsx")
	case format.Bitmap() && isTerminal(a.stdout):
		return fault.New(fault.InvalidInput, "--format %s is binary; send it to a file or a pipe, as in > members.bin", format)
	}
	return nil
}

// print writes a result to standard output in the chosen form, and its notes to standard error.
func (a *app) print(result tabular, notes []message.Message) error {
	about := table.New("item", "value")
	about.Add(table.Text("command"), table.Text(a.command))
	for _, note := range notes {
		about.Add(table.Text("note"), table.Text(note.String()))
	}
	return a.printAbout(result, notes, about)
}

// printAnswer is print for an analysis, whose workbook states the question.
func (a *app) printAnswer(request service.Request, result service.Result, notes []message.Message) error {
	outcome := result.Summary()
	outcome.Notes = nil
	for _, note := range notes {
		outcome.Notes = append(outcome.Notes, note.String())
	}
	return a.printAbout(result, notes, outcome.About(a.command, service.Params(request)))
}

// printAbout gives a workbook about as its second sheet.
func (a *app) printAbout(result tabular, notes []message.Message, about table.Table) error {
	var out bytes.Buffer
	var err error
	switch a.settings.Format {
	case "json":
		encoder := json.NewEncoder(&out)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		err = encoder.Encode(result)
	case "csv":
		err = result.Table().WriteCSV(&out)
	case "xlsx":
		err = xlsx.Write(&out, a.command, result.Table(), about)
	default:
		err = writeTable(&out, result.Table())
	}
	if err != nil {
		return err
	}
	if _, err := out.WriteTo(a.textOutput()); err != nil {
		return fmt.Errorf("cannot write the result: %w", err)
	}
	a.note(notes...)
	return nil
}

func (a *app) note(notes ...message.Message) {
	for _, note := range notes {
		if a.jsonLog == nil { // a log line is marked as a note already
			note = message.New("Note: %s", note)
		}
		a.say(note.String())
	}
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

// say writes a line to standard error, where a failure has nowhere to be reported.
func (a *app) say(line string) {
	if a.jsonLog != nil {
		a.jsonLog.Warn("note", "text", line)
		return
	}
	_, _ = fmt.Fprintln(a.stderr, printable(line))
}

func isTerminal(stream io.Writer) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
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
