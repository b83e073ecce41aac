package write

import (
	"context"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"rollcall/service/fault"
	"rollcall/service/internal/store"
)

// editsPerStep is how many segments of sets are merged between two reports of progress.
const editsPerStep = 128

// totalsPerStep is the same for totals, whose rows take far more memory than their set.
const totalsPerStep = 8

// Commit writes the batch, and empties it. Committing the same data again changes
// nothing, so a commit that was cut short is mended by repeating it. progress may be nil.
func (b *Batch) Commit(ctx context.Context, progress func(done, total int)) error {
	if b.trial {
		return fault.New(fault.InvalidInput, "a trial batch cannot be committed; begin with NewBatch")
	}
	links := b.links
	if err := b.apartFromMerges(ctx, func(ctx context.Context) error { return b.commit(ctx, progress) }); err != nil || links.pairs == nil {
		return err
	}
	// Links come last, so that a batch which is refused has made none.
	if _, err := b.service.link(ctx, links.pairs); err != nil {
		return err
	}
	b.links = batchLinks{}
	return b.service.FinishMerges(ctx)
}

func (b *Batch) commit(ctx context.Context, progress func(done, total int)) error {
	if len(b.names) == 0 && len(b.all) == 0 {
		return nil
	}
	s, list := b.service, b.intents()
	for name, data := range b.names {
		if len(data.values.values) > 0 {
			if err := s.Store.CheckValues(ctx, name, data.values.values); err != nil {
				return err
			}
		}
	}
	compared, err := b.compare(ctx)
	if err != nil {
		return err
	}
	if err := s.Admit(ctx, b.settings, list); err != nil {
		return err
	}
	loads := map[string]*totalsLoad{}
	for name, t := range b.countedEvents() {
		b.names[name].intent.Checksum += t.checksum()
		loads[name] = &totalsLoad{eventTotals: t, intent: b.names[name].intent, imports: compared.imports[name]}
	}
	names, all, watch := b.names, b.allUsers(), b.watch
	if err := s.Store.WatchAfresh(ctx, watch, slices.Collect(maps.Keys(all))); err != nil {
		return err
	}
	offsets, err := s.Store.EnrolForLoad(ctx, watch, b.settings.IDs, compared.users)
	if err != nil {
		return err
	}
	merged := b.mergedAmong(compared.users)
	b.last, b.recent, b.watch = eventDay{}, recentBuilders{}, store.Watch{}
	b.names, b.all, b.textIDs, b.textOffsets = map[string]*nameData{}, members{}, nil, map[string]store.Offset{}
	b.totals, b.outcome = map[string]*eventTotals{}, TotalsOutcome{}
	all.moveTextIDs(offsets, list[0])
	for _, data := range names {
		data.moveTextIDs(offsets, merged)
	}
	return s.load(ctx, b.settings, b.stage, list, func(records map[string]*store.Record) error {
		var rest, counted []pendingEdit
		for name, data := range names {
			codes, err := s.Store.Number(ctx, records[name], data.values.values)
			if err != nil {
				return err
			}
			if loads[name] != nil {
				counted = loads[name].appendEdits(counted, records[name], data, offsets)
			}
			rest = data.appendEdits(rest, records[name], codes)
		}
		everyone := all.appendEdits(nil, records[store.All].Tag())
		err := s.mergeAll(ctx, watch, progress, phase{everyone, editsPerStep}, phase{rest, editsPerStep}, phase{counted, totalsPerStep})
		for name, load := range loads {
			if err == nil {
				err = load.finish(ctx, s, records[name], b.mode, &b.outcome)
			}
		}
		return err
	})
}

// intents lists what the batch will write, beginning with the set of all users.
func (b *Batch) intents() []*store.Intent {
	list, days := []*store.Intent{store.NewIntent(store.All, store.Tag)}, b.days()
	for name, t := range b.countedEvents() {
		t.announce(b.names[name].intent)
	}
	for _, data := range b.names {
		if data.intent.Kind == store.Event {
			data.intent.Through = &days.To
			for day, marks := range data.intent.Days {
				if marks == 0 {
					data.intent.Days[day] = store.WithoutHours
				}
			}
		}
		list = append(list, data.intent)
	}
	return list
}

// phase is edits that may be merged in any order, so many at a step.
type phase struct {
	edits []pendingEdit
	step  int
}

// pendingEdit makes an edit when its turn comes, so that only a few are in memory twice.
type pendingEdit func() store.Edit

// mergeAll merges one phase after another. Within one, a step is encoded while another is sent.
func (s *Service) mergeAll(ctx context.Context, watch store.Watch, progress func(done, total int), phases ...phase) error {
	done, total := 0, 0
	for _, phase := range phases {
		total += len(phase.edits)
	}
	for _, phase := range phases {
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(2)
		for step := range slices.Chunk(phase.edits, phase.step) {
			group.Go(func() error {
				if err := ctx.Err(); err != nil {
					return err
				}
				edits := make([]store.Edit, len(step))
				for i, pending := range step {
					edits[i] = pending()
					edits[i].Watch = watch
				}
				return s.Store.WriteBulk(ctx, edits)
			})
			if done += len(step); progress != nil {
				progress(done, total)
			}
		}
		if err := group.Wait(); err != nil {
			return err
		}
	}
	return nil
}

// storeOffset maps an offset of a batch to the store's.
func storeOffset(offset store.Offset, text []store.Offset) store.Offset {
	if offset < store.FirstTextOffset {
		return offset
	}
	return text[offset-store.FirstTextOffset]
}

// takeText removes and returns the segments of a batch that may hold text ids.
func takeText[M ~map[store.Segment]V, V any](segments M, text []store.Offset) M {
	taken := M{}
	for segment, value := range segments {
		if len(text) > 0 && (segment+1).Offset(0) > store.FirstTextOffset {
			taken[segment] = value
			delete(segments, segment)
		}
	}
	return taken
}

// moveTextIDs moves text ids to their offsets in the dictionary, and notes the segments that result.
func (m members) moveTextIDs(text []store.Offset, intent *store.Intent) {
	for segment, builder := range takeText(m, text) {
		for _, position := range builder.Take().Members() {
			m.add(storeOffset(segment.Offset(position), text))
		}
	}
	for segment := range m {
		intent.Segments[segment] = true
	}
}

// moveTextIDs moves a name's text ids. Those in merged stand for other users, whose own values come first.
func (data *nameData) moveTextIDs(text []store.Offset, merged map[store.Offset]bool) {
	for _, m := range slices.Concat(slices.Collect(maps.Values(data.days)), slices.Collect(maps.Values(data.hours)), []members{data.tag}) {
		m.moveTextIDs(text, data.intent)
	}
	inherited := map[store.Offset]uint32{}
	for segment, values := range takeText(data.values.segments, text) {
		for position, number := range values.all {
			if offset := segment.Offset(position); merged[offset] {
				inherited[offset] = number
			} else {
				data.values.set(storeOffset(offset, text), number)
			}
		}
	}
	for _, alias := range slices.Sorted(maps.Keys(inherited)) {
		if owner := storeOffset(alias, text); !data.values.has(owner) {
			data.values.set(owner, inherited[alias])
		}
	}
	for segment := range data.values.segments {
		data.intent.Segments[segment] = true
	}
}

func (m members) appendEdits(edits []pendingEdit, set store.Set) []pendingEdit {
	for segment, builder := range m {
		edits = append(edits, func() store.Edit {
			return store.Edit{Segment: segment, Changes: []*store.Change{{Set: set, Add: builder.Take()}}}
		})
	}
	return edits
}

func (data *nameData) appendEdits(edits []pendingEdit, record *store.Record, codes []store.Code) []pendingEdit {
	for day, m := range data.days {
		edits = m.appendEdits(edits, record.Day(day))
	}
	for hour, m := range data.hours {
		edits = m.appendEdits(edits, record.Hour(hour))
	}
	for segment, values := range data.values.segments {
		edits = append(edits, func() store.Edit { return store.Edit{Segment: segment, Changes: values.changes(record, codes)} })
	}
	return data.tag.appendEdits(edits, record.Tag())
}
