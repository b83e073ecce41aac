package intake

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"rollcall/service/fault"
	"rollcall/service/internal/importer"
	"rollcall/service/internal/jobs"
	"rollcall/service/message"
)

const (
	// feedsInterval is how soon a server notices that a feed has been added, changed or paused, and that its lock is free.
	feedsInterval = time.Second
	// The pause after a failure doubles from the first of these to the second.
	firstPause, longestPause = time.Second, 30 * time.Second
)

// follower follows one version of a feed.
type follower struct {
	version int
	stop    context.CancelFunc
	done    chan struct{}
}

// FollowFeeds follows the feeds that are not paused, or those of them with the given ids, until ctx ends. It calls report with
// each failure and loss, and tries again after a failure. Any number of processes may follow the feeds of a store.
func (in *Intake) FollowFeeds(ctx context.Context, report func(job string, err error), only ...string) {
	var running sync.WaitGroup
	defer running.Wait()
	followers := map[string]follower{}
	jobs.Every(feedsInterval, "feeds", func(ctx context.Context) error {
		feeds, err := in.feeds().All(ctx)
		if err != nil {
			return err
		}
		for id, old := range followers {
			i := slices.IndexFunc(feeds, func(f storedFeed) bool { return f.ID == id })
			if i >= 0 && !feeds[i].Paused && feeds[i].Version == old.version {
				continue
			}
			old.stop()
			<-old.done
			if delete(followers, id); i < 0 { // it has gone on writing since its removal
				err = errors.Join(err, in.forgetFeed(ctx, id))
			}
		}
		for _, f := range feeds {
			if _, followed := followers[f.ID]; followed || f.Paused || len(only) > 0 && !slices.Contains(only, f.ID) {
				continue
			}
			ctx, stop := context.WithCancel(ctx)
			done := make(chan struct{})
			followers[f.ID] = follower{f.Version, stop, done}
			running.Go(func() {
				defer close(done)
				in.keepFollowing(ctx, f, func(err error) { report("feed "+f.Name, err) })
			})
		}
		return err
	}).Loop(ctx, report)
}

func (in *Intake) keepFollowing(ctx context.Context, f storedFeed, report func(error)) {
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		began := time.Now()
		err := in.follow(ctx, f, func(loss message.Message) { report(message.Errorf("%s", loss)) })
		if ctx.Err() != nil || errors.Is(err, errNoFeed) {
			return
		}
		report(err)
		if time.Since(began) > longestPause {
			pause = firstPause
		}
		if jobs.Pause(ctx, pause) != nil {
			return
		}
	}
}

// follow takes a feed's rows until ctx ends or something fails. It puts a failure in the feed's status.
func (in *Intake) follow(ctx context.Context, f storedFeed, lost func(message.Message)) error {
	err := in.readSource(ctx, f, lost)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	// If this fails too, the lag shows that something is wrong.
	_ = in.changeProgress(ctx, f.ID, func(p *feedProgress) {
		p.Failing, p.Error = true, &storedNotice{in.home.Now().UTC(), cutWords(message.Of(err), maxReasonBytes)}
	})
	return err
}

func (in *Intake) readSource(ctx context.Context, f storedFeed, lost func(message.Message)) error {
	reader, err := importer.NewRows(ctx, in.service, f.options())
	if err != nil {
		return err
	}
	source, err := f.source(reader.Zone())
	if err != nil {
		return err
	}
	read := func(ctx context.Context) error {
		return explain(source, source.Follow(ctx, &sink{in, f.Feed, reader, lost}))
	}
	if !source.Exclusive() {
		return read(ctx)
	}
	for {
		if ran, err := in.home.Redis.WithLock(ctx, in.home.Store.LockKey("feed-"+f.ID), read); ran || err != nil {
			return err
		}
		if err := jobs.Pause(ctx, feedsInterval); err != nil {
			return err
		}
	}
}

const (
	catchUpPoll = 50 * time.Millisecond
	// catchUpPatience is how long CatchUp waits for the next row.
	catchUpPatience = 10 * time.Minute
)

// CatchUp takes the rows that a feed's source has now, and does the merges that they ask for. It shares the work with any
// server that follows the feed, and stops at the first failure. A paused feed is read too, and stays paused.
func (in *Intake) CatchUp(ctx context.Context, id string) error {
	f, err := in.storedFeed(ctx, id)
	if err != nil {
		return err
	}
	var request int
	if err := in.changeProgress(ctx, id, func(p *feedProgress) { p.Requests++; request = p.Requests }); err != nil {
		return err
	}
	following, stop := context.WithCancelCause(ctx)
	var follower sync.WaitGroup
	follower.Go(func() { stop(in.follow(following, f, func(message.Message) {})) })
	if err = in.awaitRequest(following, id, request); err != nil && following.Err() != nil {
		err = context.Cause(following)
	}
	stop(nil)
	follower.Wait()
	if err != nil {
		return err
	}
	return in.service.FinishMerges(ctx)
}

// awaitRequest waits until every part of a feed has caught up since a request, on whichever server.
func (in *Intake) awaitRequest(ctx context.Context, id string, request int) error {
	for rows, moved := int64(0), time.Now(); time.Since(moved) < catchUpPatience; {
		p, err := in.progressOf(ctx, id)
		if err != nil || p.caughtUp().Request >= request {
			return err
		}
		if read := p.Taken + p.SetAside; read != rows {
			rows, moved = read, time.Now()
		}
		if err := jobs.Pause(ctx, catchUpPoll); err != nil {
			return err
		}
	}
	return fault.New(fault.Unavailable, "the feed has not caught up, and has taken no row for %d minutes; for a topic, see whether another program uses its group", int(catchUpPatience.Minutes()))
}
