package analysis

import (
	"github.com/a-h/templ"

	"rollcall/internal/wording"
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/period"
)

// Page is one question of an analysis, with its answer once there is one.
//
// An analysis's page embeds [state], and adds Suggest, form and full. One that can
// be saved also adds the tile of [saveable]. It may replace state's other methods.
type Page interface {
	// Suggest fills in what the URL left blank, so that the page opens on an answer.
	Suggest()
	// form is the controls that change the question.
	form() templ.Component
	// full is the whole answer, with its notes and tables. It is drawn under the form, and as a saved report.
	full() templ.Component

	// Redirect is the URL to go to instead, if this question has a better one. It is called before Suggest.
	Redirect() string
	// Ready reports whether the question is complete enough to be asked. It is called after Suggest.
	Ready() bool
	// unanswered stands in the place of full while there is no answer.
	unanswered() templ.Component
	// dates states the days that the answer is about.
	dates() []wording.Term

	// Request points to the page's request, for a URL's parameters to be bound to.
	Request() service.Request
	// SetResult gives the page the service's answer to that request.
	SetResult(service.Result)
	// Common points to what the pages of all analyses show.
	Common() *Question
	basics() *pageBasics
}

// saveable is a page whose answer can be a report.
type saveable interface {
	Page
	// tile is the answer without its notes and long tables, for a dashboard.
	tile() templ.Component
}

// selfArranged is a page that does not simply put its answer under its form.
type selfArranged interface {
	// content is all that stands under the page's heading.
	content() templ.Component
}

// pageBasics is the part of a page that does not depend on its analysis.
type pageBasics struct {
	Question
	view *View
	// saved says that the answer is a report's. Of Question, only Links, Typed and Outcome are then filled in.
	saved bool
	// savedCSV is the URL of a report's download, or empty if none is to be offered.
	savedCSV string
}

func (b *pageBasics) basics() *pageBasics { return b }

func (b *pageBasics) Common() *Question { return &b.Question }

func (b *pageBasics) Redirect() string { return "" }

func (b *pageBasics) Ready() bool { return true }

func (b *pageBasics) unanswered() templ.Component { return templ.NopComponent }

func (b *pageBasics) dates() []wording.Term {
	o := b.Outcome
	return wording.Dates(period.Range{From: o.From, To: o.To}, o.Counted, o.Compared.Range(), o.ValuesOn)
}

// numberHint says, over a table, that its numbers are links.
func (b *pageBasics) numberHint() message.Message {
	return b.LinkHint(message.New("Open a number to count and narrow its users."))
}

// path is that of the page itself.
func (b *pageBasics) path() string { return b.view.Section.Path }

// state is what every page embeds. R is its analysis's request, and A the pointer to its result.
type state[R any, A service.Result] struct {
	pageBasics
	Asked R
	// Result is nil until the question is answered.
	Result A
}

func (s *state[R, A]) Request() service.Request { return any(&s.Asked).(service.Request) }

func (s *state[R, A]) SetResult(result service.Result) { s.Result = result.(A) }

// csv is the URL that downloads the answer.
func (s *state[R, A]) csv() string {
	if s.saved {
		return s.savedCSV
	}
	return s.CSVURL(s.view.Name, s.Request())
}
