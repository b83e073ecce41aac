package intake

import (
	"cmp"
	"context"
	"slices"
	"time"

	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/internal/importer"
	"rollcall/service/internal/input"
	"rollcall/service/internal/write"
	"rollcall/service/message"
)

const (
	previewRows    = 20
	previewTimeout = 15 * time.Second
)

// FeedPreview is what a feed would make of some of its rows. It has users' ids.
type FeedPreview struct {
	// Address is the URL without its user, password and options.
	Address string `json:"address"`
	// Columns names the columns of a table.
	Columns []string     `json:"columns,omitempty"`
	Rows    []PreviewRow `json:"rows"`
	// Sample has the columns to choose from, as a preview of a file has them.
	Sample *importer.Sample `json:"-"`
}

// PreviewRow is one thing that a row says of a user, or why the row would be set aside.
type PreviewRow struct {
	Where string `json:"where" said:""`
	// Text is the start of the row as it is in the source.
	Text string `json:"text"`
	// Cells has a cell for each of the preview's Columns.
	Cells   []string `json:"-"`
	Problem string   `json:"problem,omitempty" said:""`

	User string `json:"user,omitempty"`
	// Alias is an anonymous id that is the same user.
	Alias string `json:"alias,omitempty"`
	Event string `json:"event,omitempty"`
	// At is the event's hour on the store's clock, or only its day.
	At         string             `json:"at,omitempty"`
	Amounts    service.Amounts    `json:"amounts,omitzero"`
	Properties service.Properties `json:"properties,omitzero"`
	Tag        string             `json:"tag,omitempty"`
	Dimensions map[string]string  `json:"dimensions,omitempty"`

	said message.Said
}

// MessageOf gives Where or Problem as a value. It implements message.Recaller.
func (r PreviewRow) MessageOf(text string) message.Message { return r.said.Recall(text) }

// PreviewFeed reads some rows of a source. It writes nothing, there or to the store, and needs no name. Beside an error about
// the columns, the preview has the rows as they are.
func (in *Intake) PreviewFeed(ctx context.Context, setup FeedSetup) (FeedPreview, error) {
	return in.preview(ctx, setup.draft())
}

func (in *Intake) preview(ctx context.Context, f storedFeed) (FeedPreview, error) {
	// The rows are read even if the columns are wrong, since that is how to choose better ones.
	zone := time.UTC
	reader, badColumns := importer.NewRows(ctx, in.service, f.options())
	if fault.Passing(badColumns) {
		return FeedPreview{}, badColumns
	} else if badColumns == nil {
		zone = reader.Zone()
	}
	source, err := f.source(zone)
	if err != nil {
		return FeedPreview{}, err
	}
	reading, cancel := context.WithTimeout(ctx, previewTimeout)
	defer cancel()
	header, batch, err := source.Preview(reading, previewRows)
	if err = explain(source, err); fault.Passing(err) { // it is the URL that the admin can mend, and Redis that a 503 would blame
		err = fault.Invalid("url", "%s", message.Of(err))
	}
	if err = cmp.Or(err, badColumns); err == nil && header != nil {
		err = reader.Header(header)
	}
	preview := FeedPreview{Address: source.Address(), Columns: header, Rows: []PreviewRow{}, Sample: in.sample(ctx, f.FeedColumns, header, batch.Rows)}
	for i, row := range batch.Rows {
		shown := PreviewRow{Text: cut(textOf(row), maxTextBytes), Cells: row.Cells}
		shown.Where = shown.said.Add(batch.Where(i))
		if err != nil {
			preview.Rows = append(preview.Rows, shown)
			continue
		}
		read, err := readRows(ctx, reader, batch.Rows, i, i+1)
		if err != nil {
			return preview, err
		}
		for _, arrival := range read.arrivals[:min(len(read.arrivals), previewRows)] {
			if err := input.CheckID(arrival.User); err != nil { // the reader leaves this to the write
				read.problems[i] = cmp.Or(read.problems[i], err)
			} else {
				preview.Rows = append(preview.Rows, shown.with(arrival))
			}
		}
		if problem := read.problems[i]; problem != nil {
			shown.Problem = shown.said.Add(message.Of(problem))
			preview.Rows = append(preview.Rows, shown)
		}
	}
	return preview, err
}

func (r PreviewRow) with(a write.Arrival) PreviewRow {
	r.User, r.Alias, r.Event, r.Amounts, r.Properties, r.Tag = a.User, a.Alias, a.Event, a.Amounts, a.Properties, a.Tag
	if a.Timed {
		r.At = a.At.String()
	} else if a.Event != "" {
		r.At = a.At.Day.String()
	}
	r.Dimensions = map[string]string{}
	for _, v := range a.Values {
		r.Dimensions[v.Dimension] = v.Value
	}
	return r
}

// warning is zero unless there are rows, and all are bad.
func (p FeedPreview) warning() message.Message {
	if len(p.Rows) == 0 || slices.ContainsFunc(p.Rows, func(r PreviewRow) bool { return r.Problem == "" }) {
		return message.Message{}
	}
	first := p.Rows[0]
	return message.New("every row that was tried would be set aside, such as that at %s: %s", first.MessageOf(first.Where), first.MessageOf(first.Problem))
}
