package data

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/importer"
	"rollcall/service/message"
	"rollcall/upload"
	"rollcall/views/layout"
	"rollcall/views/ui"
)

// ImportPreview is an upload before it is imported, or after that has failed.
type ImportPreview struct {
	layout.Form
	Upload  upload.Upload
	Choices ImportChoices
	Sample  *importer.Sample
	// Ended says that the last import was made with these choices, and did not finish.
	Ended bool
	// byHeader has the controls name a column by its header, since a feed's columns may move.
	byHeader bool
	// problems is all that must be settled. Form.Problem is the first.
	problems []*fault.Error
}

// Blame sets the page's problems, in the page's words.
func (p *ImportPreview) Blame(problems ...*fault.Error) {
	p.problems = nil
	wording := importWording
	if p.Sample.More && !p.Ended {
		wording = sampleWording
	}
	for _, problem := range problems {
		worded := ui.Reworded(problem, wording)
		if worded.Field == "event" && p.Choices.Into == IntoEvents {
			worded.Field = "event-column"
		}
		p.problems = append(p.problems, worded)
		p.Problem = p.problems[0]
	}
}

// Field has the first problem that is its own.
func (p *ImportPreview) Field(name string, label message.Message, value string, placeholder message.Message) ui.Field {
	field := p.Form.Field(name, label, value, placeholder)
	if at := slices.IndexFunc(p.problems, func(problem *fault.Error) bool { return problem.Field == name }); at >= 0 {
		field.Problem = p.problems[at]
	}
	return field
}

// Used is the first column that the reader put to a use: user, time, event or dimension.
func (p *ImportPreview) Used(use string) (importer.Column, bool) {
	i := slices.IndexFunc(p.Sample.Columns, func(c importer.Column) bool { return slices.Contains(c.Uses, use) })
	if i < 0 {
		return importer.Column{}, false
	}
	return p.Sample.Columns[i], true
}

// columnOptions offers the columns for a use. Its first option, Automatic, names the column that
// the importer picked, which is known only while no other has been chosen.
func (p *ImportPreview) columnOptions(use, chosen string) []ui.Option {
	options := []ui.Option{{Label: automaticChoice}}
	if column, ok := p.Used(use); ok && chosen == "" {
		options[0].Label = automaticAs(columnName(column))
	}
	for _, column := range p.Sample.Columns {
		options = append(options, ui.Option{Value: p.valueOf(column), Label: columnName(column)})
	}
	return options
}

// valueOf is how the controls name a column.
func (p *ImportPreview) valueOf(column importer.Column) string {
	if p.byHeader && column.Header != "" {
		return column.Header
	}
	return strconv.Itoa(column.Position)
}

// nameField is the field of a list, such as "amount-name", that renames a column.
func (p *ImportPreview) nameField(list string, names map[string]string, column importer.Column, label message.Message) ui.Field {
	key := nameKey(p.valueOf(column))
	return p.Field(list+"["+key+"]", label, names[key], message.New("another name"))
}

func automaticAs(picked message.Message) message.Message { return message.New("Automatic: %s", picked) }

func columnName(column importer.Column) message.Message {
	if column.Header == "" {
		return message.New("Column %d", column.Position)
	}
	return message.Text(clipCell(column.Header))
}

// clipCell keeps a page small, whatever the file holds.
func clipCell(text string) string {
	if short := fmt.Sprintf("%.80s", text); short != text {
		return short + "…"
	}
	return text
}

func cellAt(row importer.SampleRow, column importer.Column) string {
	if column.Position > len(row.Cells) {
		return ""
	}
	return clipCell(row.Cells[column.Position-1])
}

// mostColumns is how many columns are drawn. The menus have them all.
const mostColumns = 200

func (p *ImportPreview) columns() []importer.Column {
	return p.Sample.Columns[:min(len(p.Sample.Columns), mostColumns)]
}

// dimensionColumns lists the columns that may become dimensions, since they do not hold the users, times or events.
func (p *ImportPreview) dimensionColumns() []importer.Column {
	return slices.DeleteFunc(slices.Clone(p.columns()), func(c importer.Column) bool { return c.IsKey() && !p.isDimension(c) })
}

func (p *ImportPreview) isDimension(column importer.Column) bool {
	return slices.Contains(p.Choices.Dimensions, p.valueOf(column))
}

func (p *ImportPreview) sheetOptions() []ui.Option {
	automatic := ui.Option{Label: automaticChoice}
	if p.Choices.Sheet == "" && p.Sample.Sheet != "" {
		automatic.Label = automaticAs(message.Text(p.Sample.Sheet))
	}
	return append([]ui.Option{automatic}, ui.Options(p.Sample.Sheets)...)
}

// guess says what was assumed in order to show any rows.
func (p *ImportPreview) guess() message.Message {
	switch s := p.Sample; {
	case s.GuessedSheet != "":
		return message.New("These are from the sheet %s.", s.GuessedSheet)
	case s.GuessedEncoding != "" && s.GuessedEncoding != p.Choices.Encoding:
		return message.New("Until an encoding fits, they are shown as %s.", strings.ToUpper(s.GuessedEncoding))
	}
	return message.Message{}
}

// readings reports whether any of the first rows was read as having a user, a time and an event.
func (p *ImportPreview) readings() (user, time, event bool) {
	for _, row := range p.Sample.First {
		user, time, event = user || row.User != "", time || row.Time != "", event || row.Event != ""
	}
	return user, time, event
}

// checked is the summary whose bad rows are listed: a refused import may have read further than the sample.
func (p *ImportPreview) checked() *importer.Summary {
	if last := p.Upload.Summary; p.Ended && last != nil && (last.Skipped > p.Sample.Skipped || p.Upload.RefusedForBadRows()) {
		return last
	}
	return p.Sample.Summary
}

// checkedAll reports whether the bad rows that are counted are those of the whole file.
func (p *ImportPreview) checkedAll() bool {
	return p.Ended && p.Upload.RefusedForBadRows() || !p.Sample.More && (len(p.Sample.Problems) == 0 || p.Sample.Rows == 0)
}

func (p *ImportPreview) mustSkip() bool { return p.checked().Skipped > 0 && !p.Choices.SkipBadRows }
