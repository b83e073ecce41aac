package write

import (
	"context"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"rollcall/service/fault"
	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/sample"
	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/period"
)

// GenerateRequest sizes the sample data. The same seed on the same date gives the same users.
type GenerateRequest struct {
	Users, Days int
	Seed        uint64
	// Language gives the events, tags, dimensions and values their names. nil is English.
	Language message.Translator
	// Amounts gives orders their times and revenue, and orders and sign-ins a platform and a version. Who did what is the same.
	Amounts bool
}

// The limits on sample data.
const (
	maxSampleUsers    = 1_000_000_000
	maxSampleDays     = 1000
	maxSampleUserDays = 40_000_000_000
)

const (
	// maxSampleWorkers bounds memory, since each worker holds a segment of users.
	maxSampleWorkers = 4
	// sampleFlushBytes is how much a worker gathers before it writes.
	sampleFlushBytes = 4 << 20
)

func (r GenerateRequest) check() error {
	switch {
	case r.Users < 1 || r.Users > maxSampleUsers:
		return fault.Invalid("users", "sample data has from 1 to %d users, not %d", maxSampleUsers, r.Users)
	case r.Days < 1 || r.Days > maxSampleDays:
		return fault.Invalid("days", "sample data has from 1 to %d days, not %d", maxSampleDays, r.Days)
	case int64(r.Users)*int64(r.Days) > maxSampleUserDays:
		return fault.Invalid("days", "sample data for %d users has up to %d days, not %d; ask for fewer users or days",
			r.Users, maxSampleUserDays/int64(r.Users), r.Days)
	}
	return nil
}

// Generate fills a store that has no events with the history of an imaginary product, up to now.
func (s *Service) Generate(ctx context.Context, request GenerateRequest, progress func(done, total int)) error {
	if err := request.check(); err != nil {
		return err
	}
	settings, err := s.Store.Settings(ctx)
	if err != nil {
		return err
	}
	if settings.IDs == store.TextIDs {
		return fault.New(fault.Conflict, "sample users have numeric ids, and this store keeps all ids as text; use another --prefix, without --ids text")
	}
	product := sample.New(request.Users, request.Days, request.Seed, s.Now().In(settings.Zone))
	planned := sampleIntents(product, request.Language)
	if request.Amounts {
		planSampleTotals(planned, product, request.Language)
	}
	if err := s.refuseRealData(ctx, planned); err != nil {
		return err
	}
	var (
		reporting sync.Mutex
		done      int
	)
	dayDone := func() {
		reporting.Lock()
		defer reporting.Unlock()
		if done++; progress != nil {
			progress(done, product.Segments()*request.Days)
		}
	}
	return s.load(ctx, settings, store.LoadBegins, planned.list(), func(records map[string]*store.Record) error {
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(min(runtime.GOMAXPROCS(0), maxSampleWorkers))
		for number := range product.Segments() {
			group.Go(func() error {
				if err := ctx.Err(); err != nil {
					return err
				}
				w := sampleWriter{store: s.Store, records: records, language: request.Language, segment: store.Segment(number), totals: request.Amounts}
				return w.write(ctx, product.Segment(number), dayDone)
			})
		}
		return group.Wait()
	})
}

// refuseRealData refuses a store that has an event, or one of the names that sample data would write.
func (s *Service) refuseRealData(ctx context.Context, planned intents) error {
	records, err := s.Store.Catalog(ctx)
	if err != nil {
		return err
	}
	for _, r := range records {
		if r.Kind == store.Event || r.Name != store.All && planned[r.Name] != nil {
			return fault.New(fault.Conflict,
				"the store already has the %s %q, and sample data must not mix with it; use another --prefix or an empty store", r.Kind, r.Name)
		}
	}
	return nil
}

func sampleIntents(product *sample.Product, language message.Translator) intents {
	planned := intents{}
	days := product.Days()
	for event, name := range sample.Events {
		intent := planned.of(name.In(language), store.Event)
		intent.Hourly = sample.Event(event) == sample.Signin
		for day := days.From; day <= days.To; day++ {
			intent.Days[day] = store.WithoutHours
			if intent.Hourly && product.Hourly(day) {
				intent.Days[day] = store.WithHours
			}
		}
	}
	planned.of(store.All, store.Tag)
	for _, name := range sample.Tags {
		planned.of(name.In(language), store.Tag)
	}
	for _, dimension := range sample.Dimensions {
		planned.of(dimension.Name.In(language), store.Dimension)
	}
	for _, intent := range planned {
		for segment := range product.Segments() {
			intent.Segments[store.Segment(segment)] = true
		}
	}
	return planned
}

// sampleWriter stores one segment of sample users.
type sampleWriter struct {
	store    *store.Store
	records  map[string]*store.Record
	language message.Translator
	segment  store.Segment
	totals   bool
	// edits has one for each name, so that many small days share a script.
	edits []store.Edit
	bytes int
}

func (w *sampleWriter) write(ctx context.Context, users *sample.Segment, dayDone func()) error {
	w.add(w.records[store.All].Tag(), users.All)
	if err := w.flush(ctx); err != nil {
		return err
	}
	for day := range users.Days {
		for event, members := range day.Events {
			w.add(w.record(sample.Events[event]).Day(day.Day), members)
		}
		if w.totals {
			w.addTotals(users, day)
		}
		for clock, members := range day.SigninHours {
			w.add(w.record(sample.Events[sample.Signin]).Hour(period.Hour{Day: day.Day, Clock: clock}), members)
		}
		if w.bytes >= sampleFlushBytes {
			if err := w.flush(ctx); err != nil {
				return err
			}
		}
		dayDone()
	}
	for tag, name := range sample.Tags {
		w.add(w.record(name).Tag(), users.Tag(sample.Tag(tag)))
	}
	for i, dimension := range sample.Dimensions {
		var names []string
		for _, value := range dimension.Values {
			names = append(names, value.In(w.language))
		}
		codes, err := w.store.Number(ctx, w.record(dimension.Name), names)
		if err != nil {
			return err
		}
		values := valueSegment{dense: users.Values[i]}
		w.edits = append(w.edits, store.Edit{Segment: w.segment, Changes: values.changes(w.record(dimension.Name), codes)})
	}
	return w.flush(ctx)
}

func (w *sampleWriter) record(name message.Message) *store.Record {
	return w.records[name.In(w.language)]
}

func (w *sampleWriter) add(set store.Set, members bitmap.Set) {
	w.change(&store.Change{Set: set, Add: members})
}

func (w *sampleWriter) change(c *store.Change) {
	if c.Add.Len() == 0 {
		return
	}
	at := slices.IndexFunc(w.edits, func(edit store.Edit) bool { return edit.Changes[0].Set.Name == c.Set.Name })
	if at < 0 {
		at, w.edits = len(w.edits), append(w.edits, store.Edit{Segment: w.segment})
	}
	w.edits[at].Changes = append(w.edits[at].Changes, c)
	w.bytes += c.Add.Weight()
}

func (w *sampleWriter) flush(ctx context.Context) error {
	edits := w.edits
	w.edits, w.bytes = nil, 0
	return w.store.WriteBulk(ctx, edits)
}
