package act

import (
	"context"

	"rollcall/service/account"
	"rollcall/service/intake"
	"rollcall/service/message"
)

// PreviewFeed reads the first rows of a source. It needs [account.Administer], and is not logged, since it takes the source's own credentials.
func (a *Acts) PreviewFeed(ctx context.Context, by account.Actor, setup intake.FeedSetup) (intake.FeedPreview, error) {
	if err := by.Need(account.Administer); err != nil {
		return intake.FeedPreview{}, err
	}
	return a.intake.PreviewFeed(ctx, setup)
}

// AddFeed saves a new feed. It needs [account.Administer].
func (a *Acts) AddFeed(ctx context.Context, by account.Actor, setup intake.FeedSetup) (intake.NewFeed, error) {
	if err := by.Need(account.Administer); err != nil {
		return intake.NewFeed{}, err
	}
	added, err := a.intake.AddFeed(ctx, by.String(), setup)
	if err != nil {
		return intake.NewFeed{}, err
	}
	return added, a.logChange(ctx, by, account.Changed, message.New("feeds: added %q, from %s", added.Name, added.Address))
}

// UpdateFeed changes a feed, which keeps its position. It needs [account.Administer].
func (a *Acts) UpdateFeed(ctx context.Context, by account.Actor, id string, version int, setup intake.FeedSetup) (intake.Feed, error) {
	if err := by.Need(account.Administer); err != nil {
		return intake.Feed{}, err
	}
	updated, err := a.intake.UpdateFeed(ctx, by.String(), id, version, setup)
	if err != nil {
		return intake.Feed{}, err
	}
	return updated, a.logChange(ctx, by, account.Changed, message.New("feeds: changed %q, from %s", updated.Name, updated.Address))
}

// PauseFeed pauses a feed or resumes it. It needs [account.Administer].
func (a *Acts) PauseFeed(ctx context.Context, by account.Actor, id string, paused bool) (intake.Feed, error) {
	if err := by.Need(account.Administer); err != nil {
		return intake.Feed{}, err
	}
	changed, err := a.intake.PauseFeed(ctx, id, paused)
	if err != nil {
		return intake.Feed{}, err
	}
	what := message.New("feeds: resumed %q", changed.Name)
	if paused {
		what = message.New("feeds: paused %q", changed.Name)
	}
	return changed, a.logChange(ctx, by, account.Changed, what)
}

// RemoveFeed removes a feed with its position, and returns what it was. It needs [account.Administer].
func (a *Acts) RemoveFeed(ctx context.Context, by account.Actor, id string) (intake.Feed, error) {
	if err := by.Need(account.Administer); err != nil {
		return intake.Feed{}, err
	}
	removed, err := a.intake.RemoveFeed(ctx, id)
	if err != nil {
		return intake.Feed{}, err
	}
	return removed, a.logChange(ctx, by, account.Deleted, message.Sense("log", "the feed %q", removed.Name))
}
