package intake

import (
	"cmp"
	"context"
	"slices"
	"time"

	"rollcall/service/internal/feed"
	"rollcall/service/message"
)

// FeedState says whether a feed is being read.
type FeedState string

// The states of a feed.
const (
	FeedRunning FeedState = "running"
	FeedPaused  FeedState = "paused"
	// FeedFailing is a feed whose last attempt ended with an error. Servers keep trying.
	FeedFailing FeedState = "failing"
	// FeedIdle is a feed that no server has read lately.
	FeedIdle FeedState = "idle"
)

var feedStateWords = message.Said{
	message.Sense("state of a feed", "running"), message.Sense("state of a feed", "paused"),
	message.Sense("state of a feed", "failing"), message.Sense("state of a feed", "idle"),
}

// Words is the state in words.
func (s FeedState) Words() message.Message { return feedStateWords.Recall(string(s)) }

// idleAfter is how long a feed counts as running after a server's last report.
const idleAfter = time.Minute

// FeedStatus is a feed with how far it has come, on whichever servers.
type FeedStatus struct {
	Feed
	State FeedState `json:"state"`
	// LagSeconds is how long ago the feed last had every row of its source, or was added. It grows while no server reads it.
	LagSeconds int64 `json:"lag_seconds"`
	// Behind is how many rows were left to read at the last look. It is nil if that is not known.
	Behind *int64 `json:"behind,omitempty"`
	// Rate is the rows read in a second, over the last minute.
	Rate     float64 `json:"rate"`
	Taken    int64   `json:"taken"`
	SetAside int64   `json:"set_aside"`
	// LastError stays after the feed has recovered.
	LastError *FeedNotice `json:"last_error,omitempty"`
	// LastLoss tells of rows that had left the source before they were read.
	LastLoss *FeedNotice `json:"last_loss,omitempty"`
}

// FeedNotice is something that has befallen a feed.
type FeedNotice struct {
	At      time.Time `json:"at"`
	Message string    `json:"message" said:""`

	words message.Message
}

// MessageOf gives Message as a value. It implements message.Recaller.
func (n FeedNotice) MessageOf(string) message.Message { return n.words }

// Feeds lists the feeds, sorted by name.
func (in *Intake) Feeds(ctx context.Context) ([]FeedStatus, error) {
	stored, err := in.feeds().All(ctx)
	if err != nil {
		return nil, err
	}
	feeds := make([]FeedStatus, len(stored))
	for i, f := range stored {
		if feeds[i], err = in.status(ctx, f.Feed); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(feeds, func(a, b FeedStatus) int { return cmp.Compare(a.Name, b.Name) })
	return feeds, nil
}

// Feed returns one feed.
func (in *Intake) Feed(ctx context.Context, id string) (FeedStatus, error) {
	f, err := in.storedFeed(ctx, id)
	if err != nil {
		return FeedStatus{}, err
	}
	return in.status(ctx, f.Feed)
}

func (in *Intake) status(ctx context.Context, f Feed) (FeedStatus, error) {
	p, err := in.progressOf(ctx, f.ID)
	now := in.home.Now()
	status := FeedStatus{
		Feed: f, State: FeedRunning, Rate: p.rate(now), Taken: p.Taken, SetAside: p.SetAside, LastError: p.Error.notice(), LastLoss: p.Loss.notice(),
		LagSeconds: max(0, int64(now.Sub(cmp.Or(p.caughtUp().Time, f.Added))/time.Second)),
	}
	switch {
	case f.Paused:
		status.State = FeedPaused
	case p.Failing:
		status.State = FeedFailing
	case now.Sub(p.Seen) > idleAfter:
		status.State = FeedIdle
	}
	if len(p.Parts) > 0 && !slices.ContainsFunc(p.Parts, func(part storedPart) bool { return part.Behind == feed.Unknown }) {
		status.Behind = new(int64)
		for _, part := range p.Parts {
			*status.Behind += part.Behind
		}
	}
	return status, err
}
