package cli

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"rollcall/service/intake"
	"rollcall/service/message"
	"rollcall/service/table"
)

type feedList struct {
	Feeds []intake.FeedStatus `json:"feeds"`
}

func (l feedList) Table() table.Table {
	t := table.Headed("name", "address", "state", "lag in seconds", "rows behind", "rows a second", "rows taken", "rows set aside")
	for _, f := range l.Feeds {
		t.Add(table.Text(f.Name), table.Text(f.Address), table.Words(f.State.Words()), table.Count(f.LagSeconds), table.Maybe(table.Count, f.Behind),
			table.Count(int64(math.Ceil(f.Rate))), table.Count(f.Taken), table.Count(f.SetAside))
	}
	return t
}

type oneFeed struct{ intake.FeedStatus }

func (f oneFeed) Table() table.Table { return feedList{[]intake.FeedStatus{f.FeedStatus}}.Table() }

func (a *app) printFeed(ctx context.Context, p parts, id string) error {
	feed, err := p.intake.Feed(ctx, id)
	if err != nil {
		return err
	}
	return a.print(oneFeed{feed}, feedNotes(feed))
}

// feedNotes has the error of each feed that is failing, and what any has lost.
func feedNotes(feeds ...intake.FeedStatus) (notes []message.Message) {
	for _, f := range feeds {
		if n := f.LastError; f.State == intake.FeedFailing {
			notes = append(notes, message.New("the feed %q failed at %s: %s", f.Name, n.At.Format(time.RFC3339), n.MessageOf(n.Message)))
		}
		if n := f.LastLoss; n != nil {
			notes = append(notes, message.New("the feed %q may lack rows, as it found at %s. %s", f.Name, n.At.Format(time.RFC3339), n.MessageOf(n.Message)))
		}
	}
	return notes
}

type feedPreview struct{ intake.FeedPreview }

func (p feedPreview) Table() table.Table {
	t := table.Headed("row", "user", "event or tag", "time", "kept", "problem")
	for _, row := range p.Rows {
		var kept []string
		for _, name := range slices.Sorted(maps.Keys(row.Amounts)) {
			kept = append(kept, name+"="+row.Amounts[name].String())
		}
		for _, values := range []map[string]string{row.Properties, row.Dimensions} {
			for _, name := range slices.Sorted(maps.Keys(values)) {
				kept = append(kept, name+"="+values[name])
			}
		}
		t.Add(table.Words(row.MessageOf(row.Where)), table.Text(row.User), table.Text(cmp.Or(row.Event, row.Tag)), table.Text(row.At),
			table.Text(strings.Join(kept, " ")), table.Words(row.MessageOf(row.Problem)))
	}
	return t
}
