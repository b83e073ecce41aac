package data

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/go-playground/form/v4"

	"rollcall/service/fault"
	"rollcall/service/importer"
	"rollcall/service/intake"
	"rollcall/service/message"
	"rollcall/views/layout"
	"rollcall/views/paths"
	"rollcall/views/ui"
)

// TypedAddress is the fields that no page sends back.
type TypedAddress struct {
	Address  string `form:"address"`
	Password string `form:"password"`
	// Version is that of the feed that is being changed.
	Version int `form:"version"`
}

// Setup is a setup with only the address.
func (t TypedAddress) Setup() intake.FeedSetup {
	return intake.FeedSetup{URL: t.Address, Password: t.Password}
}

// AtAddress moves a mistake in a feed's URL to the form's field for that.
func AtAddress(err error) *fault.Error {
	mistake := *fault.From(err)
	if mistake.Field == "url" {
		mistake.Field = "address"
	}
	return &mistake
}

// FeedAddressForm changes where a feed reads from.
type FeedAddressForm struct {
	layout.Form
	Feed intake.Feed
}

// DraftParam gives TypedFeed.Draft.
const DraftParam = "draft"

// TypedFeed is the form of a new feed but for its address, which the draft stands for. It names columns by their headers.
type TypedFeed struct {
	Draft string `form:"draft,omitempty"`
	Name  string `form:"feed,omitempty"`
	intake.FeedTable
	ImportChoices
}

// Setup completes the setup of a draft.
func (t TypedFeed) Setup(draft intake.FeedSetup) intake.FeedSetup {
	draft.Name = t.Name
	draft.FeedColumns, _ = intake.ColumnsOf(t.Chosen()) // the form has no control for an option that a feed refuses
	if !draft.IsTopic() {
		draft.FeedTable = t.FeedTable
	}
	return draft
}

// FeedForm is a feed that is being added. It has the Import page's controls for the columns.
type FeedForm struct {
	ImportPreview
	Typed TypedFeed
	// Held says that the draft has an address, and IsTopic that this is Kafka's.
	Held, IsTopic bool
	Preview       intake.FeedPreview
}

// TakeLikelyChoices fills in what the columns suggest, the first time that they are shown. It reports whether it did.
func (p *FeedForm) TakeLikelyChoices() bool {
	if p.byHeader = true; p.Preview.Sample == nil || len(paramsOf(p.Typed.ImportChoices)) > 0 {
		return false
	}
	p.Typed.ImportChoices = p.LikelyChoices(p.Preview.Sample)
	return p.Typed.Into != ""
}

// Settle readies the page once the preview is there, with what is wrong unless that is nil.
func (p *FeedForm) Settle(problem error) {
	p.Choices, p.Sample, p.byHeader = p.Typed.ImportChoices, cmp.Or(p.Preview.Sample, &importer.Sample{Summary: new(importer.Summary)}), true
	if _, named := p.Used("event"); p.Choices.Into == "" && !named && len(p.Sample.Columns) > 0 {
		p.Choices.Into = IntoEvent
	}
	p.Choices.Into = cmp.Or(p.Choices.Into, IntoEvents)
	missing := p.Choices.MissingName()
	if problem == nil {
		p.Problem = missing
		return
	}
	mistake := AtAddress(problem)
	switch {
	case mistake.Field == "name":
		mistake.Field = "feed"
	case mistake.Field == "event" && missing != nil:
		mistake = missing
	case mistake.Field == "cursor" && p.Typed.Cursor == "":
		mistake = fault.Invalid("cursor", "choose a column")
	case mistake.Field == "time-column" && p.Typed.TimeColumn == "", mistake.Field == "user-column" && p.Typed.UserColumn == "":
		mistake = fault.Invalid(mistake.Field, "choose a column")
		p.dropUse(strings.TrimSuffix(mistake.Field, "-column"))
	case mistake.Field == "query" && strings.TrimSpace(p.Typed.Query) == "":
		return // the form has only just asked for it
	}
	p.Blame(mistake)
}

// dropUse keeps a menu from naming a column as the automatic one, which only the cells of a file would have made it.
func (p *FeedForm) dropUse(use string) {
	for i, column := range p.Sample.Columns {
		p.Sample.Columns[i].Uses = slices.DeleteFunc(column.Uses, func(other string) bool { return other == use })
	}
}

// shownFields lists the fields that the form has just now, and which show their own mistakes.
func (p *FeedForm) shownFields() []string {
	fields := []string{"address"}
	if p.Held && !p.IsTopic {
		fields = append(fields, "query", "cursor", "key", "late")
	}
	if p.Held {
		fields = append(fields, "feed")
	}
	if p.hasColumns() {
		fields = append(fields, "into", "event-column", "event", "tag", "user-column", "time-column", "dimension", "amount", "property", "date-order", "decimal", "file-timezone")
	}
	return fields
}

// hasColumns reports whether there is anything to choose: an SDK's messages say themselves what they are, and an empty topic says nothing.
func (p *FeedForm) hasColumns() bool { return len(p.Sample.Columns) > 0 }

// addressURL has the other fields, so that they outlast a change of the address.
func (p *FeedForm) addressURL() string {
	return p.To(paths.DraftFeed, paramsOf(p.Typed))
}

// paramsOf is the fields of a form that are not blank.
func paramsOf[Typed TypedFeed | ImportChoices](typed Typed) url.Values {
	params, _ := form.NewEncoder().Encode(typed) // it is a struct
	maps.DeleteFunc(params, func(_ string, values []string) bool { return strings.Join(values, "") == "" })
	return params
}

// tableColumns offers the columns of the query.
func (p *FeedForm) tableColumns(blank message.Message) []ui.Option {
	return append([]ui.Option{{Label: blank}}, ui.Options(p.Preview.Columns)...)
}

// wasRead reports whether the rows have been read, which waits until the choices are complete.
func (p *FeedForm) wasRead() bool {
	return p.Choices.MissingName() == nil && slices.ContainsFunc(p.Preview.Rows, func(r intake.PreviewRow) bool { return r.User != "" || r.Problem != "" })
}

func (p *FeedForm) rowsTitle() message.Message {
	if p.IsTopic {
		return message.New("Some of the newest rows")
	}
	return message.New("The first rows")
}

// keptOf is the amounts, properties and dimensions that were read from a row.
func keptOf(row intake.PreviewRow) string {
	var kept []string
	for name, value := range row.Amounts {
		kept = append(kept, name+" = "+value.String())
	}
	for _, values := range []map[string]string{row.Properties, row.Dimensions} {
		for name, value := range values {
			kept = append(kept, name+" = "+clipCell(value))
		}
	}
	slices.Sort(kept)
	return strings.Join(kept, ", ")
}

var feedExamples = []struct{ name, url string }{
	{"Kafka", "kafka://HOST:9092/TOPIC"},
	{"Kafka, SASL", "kafka://USER@HOST:9093/TOPIC?tls=true&sasl=scram-sha-256"},
	{"MySQL", "mysql://USER@HOST:3306/DATABASE"},
	{"PostgreSQL", "postgres://USER@HOST:5432/DATABASE"},
}
