package cli

import (
	"bytes"
	"encoding/json"
	"fmt"

	"rollcall/internal/xlsx"
	"rollcall/locale"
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
	about := table.Headed("item", "value")
	about.Add(table.Words(message.Sense("about", "command")), table.Text(a.command))
	return a.printAbout(result, notes, about)
}

// printAnswer is print for an analysis, whose workbook states the question.
func (a *app) printAnswer(request service.Request, result service.Result, notes []message.Message) error {
	outcome := result.Summary()
	outcome.Notes = nil
	return a.printAbout(result, notes, outcome.About(a.command, service.Params(request)))
}

// printAbout gives a workbook about, followed by the notes, as its second sheet.
func (a *app) printAbout(result tabular, notes []message.Message, about table.Table) error {
	var out bytes.Buffer
	var err error
	switch a.settings.Format {
	case "json":
		encoder := json.NewEncoder(&out)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		err = encoder.Encode(locale.Reworded(a.language, result))
	case "csv":
		err = result.Table().In(a.language).WriteCSV(&out)
	case "xlsx":
		for _, note := range notes {
			about.Add(table.Words(message.Sense("about", "note")), table.Words(note))
		}
		err = xlsx.Write(&out, a.command, a.language.Say(xlsx.AboutName), result.Table().In(a.language), about.In(a.language))
	default:
		err = writeTable(&out, result.Table().In(a.language))
	}
	if err != nil {
		return err
	}
	if _, err := out.WriteTo(a.textOutput()); err != nil {
		return message.Errorf("cannot write the result: %w", err)
	}
	a.note(notes...)
	return nil
}

func (a *app) note(notes ...message.Message) {
	for _, note := range notes {
		if a.jsonLog == nil { // a log line is marked as a note already
			note = message.New("Note: %s", note)
		}
		a.say(note)
	}
}

// say writes a line to standard error in the reader's language, or to a JSON log in English.
func (a *app) say(line message.Message) {
	if a.jsonLog != nil {
		a.jsonLog.Warn("note", "text", line.String())
		return
	}
	a.writeLine(a.language.Say(line))
}

// writeLine writes to standard error, where a failure has nowhere to be reported.
func (a *app) writeLine(line string) {
	_, _ = fmt.Fprintln(a.stderr, printable(line))
}
