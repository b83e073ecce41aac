package saved

import (
	"cmp"

	"rollcall/service/message"
	"rollcall/service/report"
	"rollcall/views/analysis"
	"rollcall/views/layout"
	"rollcall/views/paths"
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
	return p.Typed.Conflict(p.Saved.Revision)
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

// TypeReport fills the form from a saved report.
func TypeReport(r report.Report) TypedReport {
	typed := TypedReport{Heading: r.Heading, Analysis: r.Analysis, Params: r.Params, Versions: Versions{Version: r.Version}}
	if r.Schedule != nil {
		typed.Schedule = TypeSchedule(*r.Schedule)
	}
	return typed
}

// Definition is the report that the form describes.
func (t TypedReport) Definition() (d report.Definition, err error) {
	d = t.question()
	if t.Follow && t.Following != "" {
		d.Params = t.Following
	}
	d.Schedule, err = t.Schedule.Parse()
	return d, err
}

func (t TypedReport) question() report.Definition {
	return report.Definition{Heading: t.Heading, Analysis: t.Analysis, Params: t.Params}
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
	"only":     message.Sense("parameter", "Limited to"),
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
	"arm":      message.Sense("parameter", "Arm"),
	"control":  message.Sense("parameter", "Control"),
	"goal":     message.Sense("parameter", "Goal"),
	"exposure": message.Sense("parameter", "Exposure"),
	"weights":  message.Sense("parameter", "Weights"),
	"mde":      message.Sense("parameter", "Smallest lift"),
	"offset":   message.Sense("term of a question", "Measured period"),
	"event":    message.Sense("term of a question", "Events"),
}

// paramLabel names a parameter for someone who has never read a URL.
func paramLabel(name string) message.Message {
	if label, ok := paramLabels[name]; ok {
		return label
	}
	return message.Capital(message.Text(name))
}
