package saved

import (
	"cmp"
	"strconv"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/report"
	"rollcall/views/analysis"
	"rollcall/views/layout"
	"rollcall/views/paths"
	"rollcall/views/ui"
)

// ReportForm is a report that is being made or changed.
type ReportForm struct {
	layout.Form
	Typed TypedReport
	// Saved is the report as it is stored now, and nil for a new one.
	Saved    *report.Report
	Exposure report.Exposure
}

// conflict is the revision that someone else has saved since the form was opened, or nil.
func (p *ReportForm) conflict() *report.Revision {
	if p.Saved == nil {
		return nil
	}
	return p.Typed.conflict(p.Saved.Revision)
}

// TypedReport holds the form's fields as text, so that a mistake can be shown as it was typed.
type TypedReport struct {
	report.Heading
	Versions
	FixedDates
	Analysis string        `form:"analysis"`
	Params   string        `form:"params"`
	Schedule TypedSchedule `form:"schedule"`
	// SameQuestion says that the form was opened on the saved question, and so has no wish to change it.
	SameQuestion bool `form:"same_question"`
}

// TypedSchedule is the fields of a schedule. Every is empty for a report that has none.
type TypedSchedule struct {
	Every   period.Unit `form:"every"`
	At      string      `form:"at"`
	Weekday string      `form:"weekday"`
	On      string      `form:"on"`
	Keep    string      `form:"keep"`
}

const usualRunTime = "09:00"

// TypeReport fills the form from a saved report.
func TypeReport(r report.Report) TypedReport {
	typed := TypedReport{Heading: r.Heading, Analysis: r.Analysis, Params: r.Params, Versions: Versions{Version: r.Version}}
	if s := r.Schedule; s != nil {
		typed.Schedule = TypedSchedule{Every: s.Every, At: s.At, Keep: strconv.Itoa(s.Keep)}
		switch s.Every {
		case period.Weekly:
			typed.Schedule.Weekday = strconv.Itoa(s.On)
		case period.Monthly:
			typed.Schedule.On = strconv.Itoa(s.On)
		}
	}
	return typed
}

// Definition is the report that the form describes.
func (t TypedReport) Definition() (d report.Definition, err error) {
	d, s := t.question(), t.Schedule
	if t.Follow && t.Following != "" {
		d.Params = t.Following
	}
	if s.Every == "" {
		return d, nil
	}
	d.Schedule = &report.Schedule{Every: s.Every, At: cmp.Or(s.At, usualRunTime)}
	day := map[period.Unit]string{period.Weekly: s.Weekday, period.Monthly: s.On}[s.Every]
	if d.Schedule.On, err = positiveNumber("schedule.on", day); err == nil {
		d.Schedule.Keep, err = positiveNumber("schedule.keep", s.Keep)
	}
	return d, err
}

func (t TypedReport) question() report.Definition {
	return report.Definition{Heading: t.Heading, Analysis: t.Analysis, Params: t.Params}
}

// positiveNumber reads a whole number from 1 up. A blank gives 0, which stands for the default.
func positiveNumber(field, text string) (int, error) {
	if text = strings.TrimSpace(text); text == "" {
		return 0, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 {
		return 0, fault.Invalid(field, "%.20q is not a whole number from 1 up", text)
	}
	return n, nil
}

var frequencies = []ui.Option{
	{Label: message.Sense("schedule", "never")},
	{Value: string(period.Daily), Label: message.Sense("schedule", "every day")},
	{Value: string(period.Weekly), Label: message.Sense("schedule", "every week")},
	{Value: string(period.Monthly), Label: message.Sense("schedule", "every month")},
}

func weekdayOptions() (options []ui.Option) {
	for day := 1; day <= 7; day++ {
		options = append(options, ui.Option{Value: strconv.Itoa(day), Label: weekdayName(day)})
	}
	return options
}

// actionAndCancelURLs is where the form is sent, and where cancelling leads.
func (p *ReportForm) actionAndCancelURLs() (action, back string) {
	if p.Saved != nil {
		return p.To(paths.Report(p.Saved.ID)+paths.EditSuffix, nil), p.ReportURL(p.Saved.ID)
	}
	page := cmp.Or(analysis.ReportSection(p.Typed.question()).Path, reportsSection.Path)
	return p.To(paths.NewReport, nil), p.To(page, analysis.SavedParams(p.Typed.question()))
}

var paramLabels = map[string]message.Message{
	"q":        message.Sense("parameter", "Users"),
	"m":        message.Sense("parameter", "Metric"),
	"metric":   message.Sense("parameter", "Metric"),
	"where":    message.Sense("parameter", "Among"),
	"by":       message.Sense("parameter", "Split by"),
	"from":     message.Sense("parameter", "From"),
	"to":       message.Sense("parameter", "To"),
	"unit":     message.Sense("parameter", "Unit"),
	"top":      message.Sense("parameter", "Top"),
	"compare":  message.Sense("parameter", "Compare"),
	"measure":  message.Sense("parameter", "Measure"),
	"start":    message.Sense("parameter", "Start"),
	"return":   message.Sense("parameter", "Return"),
	"mode":     message.Sense("parameter", "Mode"),
	"periods":  message.Sense("parameter", "Periods"),
	"brackets": message.Sense("parameter", "Brackets"),
	"show":     message.Sense("parameter", "Show"),
	"step":     message.Sense("parameter", "Step"),
	"window":   message.Sense("parameter", "Window"),
}

// paramLabel names a parameter for someone who has never read a URL.
func paramLabel(name string) message.Message {
	if label, ok := paramLabels[name]; ok {
		return label
	}
	return message.Capital(message.Text(name))
}
