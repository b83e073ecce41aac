// Package ready fills a server's cache before it is asked: with the sets that most questions read, and with the
// counts of the questions that it is told to expect. It writes nothing, and answers are right without it.
package ready

import (
	"cmp"
	"context"
	"time"

	"golang.org/x/sync/semaphore"

	"rollcall/service/fault"
	"rollcall/service/internal/analysis"
	"rollcall/service/internal/backend"
	"rollcall/service/internal/engine"
	"rollcall/service/internal/source"
	"rollcall/service/internal/store"
	"rollcall/service/period"
)

// longestRead bounds the reading of attached keys at a limited rate, and each question. What is read of those keys is
// believed only for source.CacheTime, so reading for longer would be in vain.
const longestRead = source.CacheTime / 4

// Keeper makes the rounds of one store's cache.
type Keeper struct {
	*backend.Backend
	run func(context.Context, analysis.Request) (analysis.Result, error)

	// turn lets one round run at a time, and guards the fields after it.
	turn *semaphore.Weighted
	// displaced is the bytes of other entries that rounds have dropped from the cache on the day displacedOn.
	displaced   int64
	displacedOn period.Day
	// touched is the size of the cache up to which its memory has been touched.
	touched int64
}

// New returns a keeper that asks its questions with run.
func New(b *backend.Backend, run func(context.Context, analysis.Request) (analysis.Result, error)) *Keeper {
	return &Keeper{Backend: b, run: run, turn: semaphore.NewWeighted(1)}
}

// Round loads the likely sets that the cache lacks, and then asks the questions.
func (k *Keeper) Round(ctx context.Context, questions []analysis.Request) error {
	ctx = unhurried(ctx)
	settings, err := k.Store.Settings(ctx)
	if err != nil {
		return err
	}
	tracked, _ := store.Track(ctx) // so that the store keeps what it reads, as for a question
	_, err = k.load(tracked, settings)
	return cmp.Or(err, k.ask(ctx, questions))
}

// unhurried has work give way to real questions.
func unhurried(ctx context.Context) context.Context { return engine.Background(source.Sparing(ctx)) }

// load brings the likely sets into the cache. It returns when the oldest of their attached keys were listed, or zero.
//
// They get two thirds of the cache. Where other entries have that room, the rounds of one day drop at most a quarter
// of the cache between them, so rounds and questions cannot go on evicting each other's sets.
func (k *Keeper) load(ctx context.Context, settings store.Settings) (listed time.Time, err error) {
	if err := k.turn.Acquire(ctx, 1); err != nil {
		return time.Time{}, err
	}
	defer k.turn.Release(1)
	now := k.Now().In(settings.Zone)
	view := k.Source.View(settings.Attached, now)
	records, err := likelyRecords(ctx, k.Store, view, settings.Attached)
	if err != nil {
		return time.Time{}, err
	}
	if err := k.Store.RememberCatalog(ctx, records); err != nil {
		return time.Time{}, err
	}
	if today := period.DayOf(now); k.displacedOn != today {
		k.displaced, k.displacedOn = 0, today
	}
	size := int64(k.Engine.CacheUse().Limit)
	displaced, err := k.Engine.Preload(ctx, engine.Preload{
		Groups: likelySets(records, settings.Attached, now), Outside: view,
		Bytes: size / 3 * 2, OutsideBytes: min(size, k.Source.Spares(longestRead)), MayDisplace: size/4 - k.displaced,
	})
	k.displaced += displaced
	return view.AsOf(), cmp.Or(err, k.touch(ctx))
}

// touch readies the memory for as much again as the cache holds, so that a small store does not take that of a whole cache.
func (k *Keeper) touch(ctx context.Context) error {
	used := int64(k.Engine.CacheUse().Bytes)
	if used <= k.touched {
		return nil
	}
	k.touched = 2 * used
	return k.Engine.Touch(ctx, used)
}

// ask has the engine cache the counts of some questions. One that has a mistake or is past a limit is passed over,
// since whoever asks it in earnest will be told.
func (k *Keeper) ask(ctx context.Context, questions []analysis.Request) (failure error) {
	for _, question := range questions {
		bounded, cancel := context.WithTimeout(analysis.WithoutWho(ctx), longestRead)
		if _, err := k.run(bounded, question); err != nil && bounded.Err() == nil && fault.From(err).Code == fault.Unavailable {
			failure = cmp.Or(failure, err)
		}
		cancel()
	}
	return cmp.Or(ctx.Err(), failure)
}
