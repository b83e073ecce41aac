package intake

import (
	"cmp"
	"context"
	"slices"
	"time"

	"rollcall/service/internal/document"
	"rollcall/service/internal/feed"
	"rollcall/service/internal/keyspace"
	"rollcall/service/message"
)

// feedProgress is how far a feed has come. Every server that reads the feed changes it.
type feedProgress struct {
	Parts    []storedPart `json:"parts,omitempty"`
	Taken    int64        `json:"taken,omitempty"`
	SetAside int64        `json:"set_aside,omitempty"`
	// Recent has the rows that were read in each second of the last minute.
	Recent []secondOfRows `json:"recent,omitempty"`
	// Seen is the time of the last report.
	Seen time.Time `json:"seen,omitzero"`
	// Requests counts the requests to catch up.
	Requests int `json:"requests,omitempty"`
	// Failing is set from an Error to the next report.
	Failing bool          `json:"failing,omitempty"`
	Error   *storedNotice `json:"error,omitempty"`
	Loss    *storedNotice `json:"loss,omitempty"`
}

type storedPart struct {
	feed.Mark
	Behind   int64       `json:"behind,omitempty"`
	CaughtUp feed.Moment `json:"caught_up,omitzero"`
}

type secondOfRows struct {
	Second int64 `json:"second"`
	Rows   int   `json:"rows"`
}

type storedNotice struct {
	At   time.Time      `json:"at"`
	Said message.Stored `json:"said"`
}

func (n *storedNotice) notice() *FeedNotice {
	if n == nil {
		return nil
	}
	words := n.Said.Message()
	return &FeedNotice{n.At.Truncate(time.Second), words.String(), words}
}

func (in *Intake) progress() document.Folder[feedProgress] {
	// A server that is killed may leave the progress of a feed that has just been removed, so this has more room than the feeds.
	return document.Folder[feedProgress]{Home: in.home, Key: keyspace.FeedProgress.Key(in.home.Store.Prefix()), What: message.Sense("documents", "feeds"), Limit: 100 * maxFeeds}
}

func (in *Intake) progressOf(ctx context.Context, id string) (feedProgress, error) {
	p, err := in.progress().Get(ctx, id)
	return *cmp.Or(p, &feedProgress{}), err
}

// changeProgress refuses to begin the progress of a feed that has been removed.
func (in *Intake) changeProgress(ctx context.Context, id string, change func(*feedProgress)) error {
	return in.progress().Change(ctx, id, func(p *feedProgress) (*feedProgress, error) {
		if p == nil {
			if _, err := in.storedFeed(ctx, id); err != nil {
				return nil, err
			}
			p = &feedProgress{}
		}
		change(p)
		return p, nil
	})
}

func (p *feedProgress) moment(now time.Time) feed.Moment {
	return feed.Moment{Time: now.UTC(), Request: p.Requests}
}

// advance notes a batch that has been written, of which some rows were set aside.
func (p *feedProgress) advance(batch feed.Batch, setAside int, now time.Time) {
	for len(p.Parts) < batch.Parts {
		p.Parts = append(p.Parts, storedPart{Behind: feed.Unknown})
	}
	for _, report := range batch.Reports {
		part := &p.Parts[report.Part]
		if !report.Mark.Before(part.Mark) {
			part.Mark, part.Behind = report.Mark, report.Behind
		}
		if !report.CaughtUp.Time.IsZero() && report.CaughtUp.Request >= part.CaughtUp.Request {
			part.CaughtUp = report.CaughtUp
		}
	}
	p.Taken, p.SetAside = p.Taken+int64(len(batch.Rows)-setAside), p.SetAside+int64(setAside)
	p.Seen, p.Failing = now.UTC(), false
	if !batch.Loss.IsZero() {
		p.Loss = &storedNotice{now.UTC(), batch.Loss.Store()}
	}
	p.Recent = slices.DeleteFunc(p.Recent, func(s secondOfRows) bool { return !s.recent(now) })
	if last := len(p.Recent) - 1; last >= 0 && p.Recent[last].Second == now.Unix() {
		p.Recent[last].Rows += len(batch.Rows)
	} else if len(batch.Rows) > 0 {
		p.Recent = append(p.Recent, secondOfRows{now.Unix(), len(batch.Rows)})
	}
}

// rateSeconds is the time over which a feed's rate is taken.
const rateSeconds = 60

func (s secondOfRows) recent(now time.Time) bool { return now.Unix()-s.Second < rateSeconds }

func (p *feedProgress) rate(now time.Time) float64 {
	rows := 0
	for _, s := range p.Recent {
		if s.recent(now) {
			rows += s.Rows
		}
	}
	return float64(rows) / rateSeconds
}

// caughtUp is the latest moment by which every part had all its rows. It is zero if there has been none.
func (p *feedProgress) caughtUp() (earliest feed.Moment) {
	for i, part := range p.Parts {
		if i == 0 || part.CaughtUp.Time.Before(earliest.Time) {
			earliest.Time = part.CaughtUp.Time
		}
		if i == 0 || part.CaughtUp.Request < earliest.Request {
			earliest.Request = part.CaughtUp.Request
		}
	}
	return earliest
}
