package api

import (
	"context"

	"rollcall/handlers"
	"rollcall/service/intake"
)

// maxFeedBody holds the longest URL and query, even with every character escaped.
const maxFeedBody = 512_000

type feedList struct {
	Feeds []intake.FeedStatus `json:"feeds"`
}

func (a *API) feeds(ctx context.Context, _ struct{}) (feedList, error) {
	feeds, err := a.Intake.Feeds(ctx)
	return feedList{feeds}, err
}

func (a *API) feed(ctx context.Context, saved savedID) (intake.FeedStatus, error) {
	return a.Intake.Feed(ctx, saved.ID)
}

// feedSetup has the credentials of a source.
type feedSetup struct{ intake.FeedSetup }

func (feedSetup) neverQuote() {}

func (a *API) previewFeed(ctx context.Context, s feedSetup) (intake.FeedPreview, error) {
	return a.Acts.PreviewFeed(ctx, handlers.ActorOf(ctx), s.FeedSetup)
}

func (a *API) addFeed(ctx context.Context, s feedSetup) (intake.NewFeed, error) {
	return a.Acts.AddFeed(ctx, handlers.ActorOf(ctx), s.FeedSetup)
}

type feedUpdate struct {
	replacement
	feedSetup
}

func (a *API) updateFeed(ctx context.Context, u feedUpdate) (intake.Feed, error) {
	if err := u.check(); err != nil {
		return intake.Feed{}, err
	}
	return a.Acts.UpdateFeed(ctx, handlers.ActorOf(ctx), u.ID, u.Version, u.FeedSetup)
}

func (a *API) pauseFeed(paused bool) func(context.Context, savedID) (intake.Feed, error) {
	return func(ctx context.Context, saved savedID) (intake.Feed, error) {
		return a.Acts.PauseFeed(ctx, handlers.ActorOf(ctx), saved.ID, paused)
	}
}

func (a *API) removeFeed(ctx context.Context, saved savedID) error {
	_, err := a.Acts.RemoveFeed(ctx, handlers.ActorOf(ctx), saved.ID)
	return err
}
