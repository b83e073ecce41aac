package ready

import (
	"cmp"
	"context"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"rollcall/service/internal/analysis"
	"rollcall/service/internal/keyspace"
	"rollcall/service/internal/source"
	"rollcall/service/internal/store"
	"rollcall/service/period"
)

const (
	// LookEvery is how often Look should be called.
	LookEvery = 5 * time.Second
	// Live writes can change the catalog all the time, and each round reads their sets again. So after a burst of
	// rounds, enough for the beginning and the end of an import, there is one a minute.
	roundBurst = 4
	roundEvery = time.Minute
	// restFactor is how many times as long as a round took passes before the next, unless the store changes.
	restFactor = 4
)

// Watch makes the rounds of a Keeper when they are due. It is for one goroutine.
type Watch struct {
	keeper    *Keeper
	questions func(context.Context) ([]analysis.Request, error)
	rounds    *rate.Limiter
	// last is nil until a round has ended well.
	last    *round
	failing bool
}

// round is what a round saw of the store.
type round struct {
	today    period.Day
	attached store.Attachments
	names    int64
	seen     *store.Seen
	// next is when the next is due although none of these has changed.
	next time.Time
}

// Watch returns a watch that calls questions for those of each round.
func (k *Keeper) Watch(questions func(context.Context) ([]analysis.Request, error)) *Watch {
	return &Watch{keeper: k, questions: questions, rounds: rate.NewLimiter(rate.Every(roundEvery), roundBurst)}
}

// Look makes a round if one is due: at first, after midnight, when the catalog has changed, as an import by any process
// makes it do, and every few minutes. Otherwise it reads no set and no index. Of several failures in a row it
// returns only the first.
func (w *Watch) Look(ctx context.Context) error {
	ctx = unhurried(ctx)
	present, settings, changed, err := w.compare(ctx)
	if err == nil && (changed || !w.keeper.Now().Before(w.last.next)) {
		if !w.rounds.AllowN(w.keeper.Now(), 1) {
			return nil
		}
		err = w.makeRound(ctx, present, settings, changed)
	}
	repeated := w.failing
	if w.failing = err != nil; repeated {
		return nil
	}
	return err
}

// compare reports whether the store has changed since the last round.
func (w *Watch) compare(ctx context.Context) (present round, settings store.Settings, changed bool, err error) {
	k := w.keeper
	if settings, err = k.Store.Settings(ctx); err != nil {
		return present, settings, false, err
	}
	present = round{today: k.Today(settings), attached: settings.Attached}
	if present.names, err = k.Conn.HLen(ctx, keyspace.Names.Key(k.Store.Prefix())).Result(); err != nil {
		return present, settings, false, k.Conn.Explain(err)
	}
	last := w.last
	if last == nil || last.today != present.today || last.names != present.names || !slices.Equal(last.attached, present.attached) {
		return present, settings, true, nil
	}
	changed, err = k.Store.Outdated(ctx, last.seen)
	return present, settings, changed, err
}

func (w *Watch) makeRound(ctx context.Context, this round, settings store.Settings, changed bool) error {
	k, began := w.keeper, w.keeper.Now()
	tracked, seen := store.Track(ctx)
	listed, err := k.load(tracked, settings)
	// In a full cache the questions' sets may not fit, and each asking would push out those of other questions.
	if use := k.Engine.CacheUse(); changed || use.Bytes < use.Limit/10*9 {
		questions, failure := w.questions(ctx)
		err = cmp.Or(err, failure, k.ask(ctx, questions))
	}
	if err != nil {
		return err
	}
	// What was read of attached keys lapses with their listing, which a question may have made before the round.
	ended := k.Now()
	this.seen, this.next = seen, cmp.Or(listed, began).Add(source.CacheTime)
	if rested := ended.Add(restFactor * ended.Sub(began)); rested.After(this.next) {
		this.next = rested
	}
	w.last = &this
	return nil
}
