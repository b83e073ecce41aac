package intake

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"rollcall/service/fault"
	"rollcall/service/internal/store"
	"rollcall/service/message"
)

// The most bytes of a row's text, of its place and of its reason that are kept.
const (
	maxTextBytes   = 2_000
	maxPlaceBytes  = 200
	maxReasonBytes = 1_000
)

// OriginKind says whether rows came by a feed or with a token.
type OriginKind string

// The kinds of origin.
const (
	FromFeed  OriginKind = "feed"
	FromToken OriginKind = "token"
	// FromCommand is that of the lines of import --follow.
	FromCommand OriginKind = "command"
)

// Origin is the feed that read a row, or the token that it was sent with.
type Origin struct {
	Kind OriginKind `json:"kind" form:"kind"`
	Name string     `json:"name" form:"name"`
}

func (o Origin) String() string { return string(o.Kind) + " " + o.Name }

// Words is the origin as a sentence names it.
func (o Origin) Words() message.Message {
	switch {
	case o.Kind == FromFeed:
		return message.Sense("origin", "the feed %s", o.Name)
	case o.Kind == FromCommand:
		return message.Sense("origin", "the command %s", o.Name)
	case o.Name == "":
		return message.Sense("origin", "SDKs without a token")
	}
	return message.Sense("origin", "the token %s", o.Name)
}

// Check refuses an origin of no known kind.
func (o Origin) Check() error {
	if o.Kind != FromFeed && o.Kind != FromToken && o.Kind != FromCommand {
		return fault.Invalid("kind", "%s is feed, token or command, not %.40q", message.Field("kind"), o.Kind)
	}
	return nil
}

// badRow is a row or a message that cannot be taken.
type badRow struct {
	Source Origin
	// Where is its place in the source, such as "partition 3, offset 17". It may say nothing.
	Where message.Message
	Text  string
	Cause error
}

// writeKey is a token in a message of Segment's. It must not be shown with the row.
var writeKey = regexp.MustCompile(`("writeKey"\s*:\s*")[^"]*`)

// setAside keeps the newest rows of each source, and counts them all. It fails only if Redis does.
func (in *Intake) setAside(ctx context.Context, rows []badRow) error {
	bySource := map[Origin][]badRow{}
	for _, row := range rows {
		bySource[row.Source] = append(bySource[row.Source], row)
	}
	for source, rows := range bySource {
		older := max(0, len(rows)-store.MaxAside)
		var kept []store.AsideRow
		for _, row := range rows[older:] {
			kept = append(kept, store.AsideRow{
				Source: source.String(), Where: cutWords(row.Where, maxPlaceBytes), Reason: cutWords(message.Of(row.Cause), maxReasonBytes),
				Text: writeKey.ReplaceAllString(cut(row.Text, maxTextBytes), "${1}…"),
			})
		}
		if err := in.home.Store.SetAside(ctx, kept, older); err != nil {
			return err
		}
	}
	return nil
}

// cut ends a text that is over a limit with an ellipsis, between two characters.
func cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	end := limit
	for end > limit-utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + "…"
}

// cutWords stores a message. One that is over a limit stays in English.
func cutWords(words message.Message, limit int) message.Stored {
	if len(words.String()) > limit {
		words = message.Text(cut(words.String(), limit))
	}
	return words.Store()
}

// Aside is what one source has had set aside.
type Aside struct {
	Source Origin `json:"source"`
	// Count is how many rows it has had since its list was last empty.
	Count int64 `json:"count"`
	// Rows are the newest of the last week, the newest first.
	Rows []AsideRow `json:"rows"`
}

// AsideRow is a row that was set aside. Any of its texts may hold a user's id.
type AsideRow struct {
	At     time.Time `json:"at"`
	Where  string    `json:"where,omitempty" said:""`
	Reason string    `json:"reason" said:""`
	// Text is the start of the row as it arrived.
	Text string `json:"text"`

	said message.Said
}

// MessageOf implements message.Recaller.
func (r AsideRow) MessageOf(text string) message.Message { return r.said.Recall(text) }

// Aside returns the rows that were set aside, by source. They are only for those who may see ids.
func (in *Intake) Aside(ctx context.Context) ([]Aside, error) {
	return in.aside(ctx, store.MaxAside)
}

// AsideCounts returns the Count of each source that has rows set aside.
func (in *Intake) AsideCounts(ctx context.Context) (map[Origin]int64, error) {
	lists, err := in.aside(ctx, 1)
	counts := map[Origin]int64{}
	for _, list := range lists {
		counts[list.Source] = list.Count
	}
	return counts, err
}

func (in *Intake) aside(ctx context.Context, most int) ([]Aside, error) {
	stored, err := in.home.Store.Aside(ctx, most)
	lists := make([]Aside, len(stored))
	for i, list := range stored {
		kind, name, _ := strings.Cut(list.Rows[0].Source, " ")
		lists[i] = Aside{Source: Origin{OriginKind(kind), name}, Count: list.Count}
		for _, row := range list.Rows {
			shown := AsideRow{At: row.At, Text: row.Text}
			shown.Where = shown.said.Add(row.Where.Message())
			shown.Reason = shown.said.Add(row.Reason.Message())
			lists[i].Rows = append(lists[i].Rows, shown)
		}
	}
	slices.SortFunc(lists, func(a, b Aside) int { return cmp.Compare(a.Source.String(), b.Source.String()) })
	return lists, err
}

// ClearAside removes the rows that a source has had set aside, and their count.
func (in *Intake) ClearAside(ctx context.Context, source Origin) error {
	return in.home.Store.ClearAside(ctx, source.String())
}
