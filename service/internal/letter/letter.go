// Package letter holds a message to people as plain text in their language, before a channel gives it its markup.
package letter

import "time"

// Letter is one message. Any string in it may come from users, so whatever draws it must keep each as text.
type Letter struct {
	Type Type
	// Lang is the tag of its language.
	Lang string
	Time time.Time
	// Subtitle says when it is from, or what it is about.
	Title, Subtitle string
	Sections        []Section
	Link            Link
	// Alert is set in a letter of the type Alert.
	Alert *Verdict
}

// Type says what a letter is, as a webhook's payload names it.
type Type string

// The types.
const (
	Test      Type = "channel.test"
	Report    Type = "report.sent"
	Dashboard Type = "dashboard.sent"
	Alert     Type = "alert.changed"
)

// Link is an absolute URL. It is zero where the server's address is not known.
type Link struct{ Label, URL string }

// Section is the answer of one report, or the finding of an alert.
type Section struct {
	// Title is empty where the letter's own says it.
	Title string
	// Question is what was counted, among whom, and on which days, in one line.
	Question string
	Figures  []Figure
	// Note is a sentence under the figures, such as that there is no answer.
	Note string
	// Annotations has a line for each note on the days of the charts.
	Annotations []string
	Link        Link
	// Report is the id of the report, and Analysis the name of its kind. An alert has neither.
	Report, Analysis string
	// Charts and CSV are for e-mail. NoCSV says why there is no file, if it was too large.
	Charts []Chart
	CSV    *File
	NoCSV  string
}

// File is an attachment, or a picture that the HTML refers to as cid:Name. Type is its media type.
type File struct {
	Name, Type string
	Data       []byte
}

// Figure is one number.
type Figure struct {
	Label, Value string
	// Days is what days it is about, in words. It is empty if they are those that the question states.
	Days string
	// Changes set it against earlier days.
	Changes []Change
	// State is the word for how far it can be trusted.
	State string
	Exact Exact
	// Bar is its length in a ranking or a funnel, from 0 to 1. It is nil outside one.
	Bar *float64
}

// Exact is a figure as a program needs it.
type Exact struct {
	// Digits is a decimal such as -1234.5, or empty where the number is not known. A rate is a fraction: 0.25.
	Digits string
	// State is the API's code, such as partial.
	State string
	// From and To are its first and last day, as 2026-12-01.
	From, To string
}

// Change is a figure against an earlier one.
type Change struct {
	// Words is all of it, such as "▲ 3.2% on the day".
	Words   string
	Against Against
	// Previous is the digits of the earlier number, and Difference those of the figure less that.
	Previous, Difference string
	// Fraction is Difference over the size of Previous. It is nil where that is 0.
	Fraction *float64
}

// Against says which earlier number a change is from.
type Against string

// The earlier numbers.
const (
	DayBefore    Against = "day"
	WeekBefore   Against = "week"
	PeriodBefore Against = "period" // the month before, or the days that the report itself compares with
)

// Verdict is what a program needs to know of an alert.
type Verdict struct {
	ID       string `json:"id"`
	Status   string `json:"status"`
	Previous string `json:"previous"`
	// Period is the day or hour that was judged, and Value the digits of its number. Either may be empty.
	Period string `json:"period,omitempty"`
	Value  string `json:"value,omitempty"`
}
