package intake

import (
	"context"
	"time"

	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/importer"
	"rollcall/service/message"
)

const (
	previewRows    = 20
	previewTimeout = 15 * time.Second
)

// FeedPreview is what a feed would make of its first rows. It has users' ids.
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
	Text    string `json:"text"`
	Problem string `json:"problem,omitempty" said:""`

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

// PreviewFeed reads the first rows of a source. It writes nothing, there or to the store, and needs no name.
func (in *Intake) PreviewFeed(ctx context.Context, setup FeedSetup) (FeedPreview, error) {
	return in.preview(ctx, setup.draft())
}

func (in *Intake) preview(ctx context.Context, f storedFeed) (FeedPreview, error) {
	source, err := in.source(ctx, f)
	if err != nil {
		return FeedPreview{}, err
	}
	reading, cancel := context.WithTimeout(ctx, previewTimeout)
	defer cancel()
	header, batch, err := source.Preview(reading, previewRows)
	if err = masked(source, err); fault.Passing(err) && ctx.Err() == nil {
		err = fault.Invalid("url", "cannot read %s: %s", source.Address(), message.Of(err))
	}
	return FeedPreview{Address: source.Address(), Columns: header, Sample: in.sample(ctx, f.FeedColumns, header, batch.Rows)}, err
}
