package write

import (
	"context"
	"errors"
	"maps"
	"slices"

	"rollcall/service/fault"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/store"
	"rollcall/service/message"
)

// MaxBatch is the most events, or users, in one call that records.
const MaxBatch = 10_000

// What a batch may hold, as it follows a number.
var (
	eventItems = message.Sense("items of a batch", "events")
	userItems  = message.Sense("items of a batch", "users")
)

func checkBatch(size int, what message.Message) error {
	if size > MaxBatch {
		return fault.New(fault.TooLarge, "a batch takes up to %d %s, and this one has %d; split it", MaxBatch, what, size)
	}
	return nil
}

// inItem names the item of a batch that is at fault, by its index in the JSON list.
func inItem(list string, index, size int, err error) error {
	if size == 1 {
		return err
	}
	cause := fault.From(err)
	named := fault.New(cause.Code, "%s[%d]: %w", list, index, err)
	named.Field = cause.Field
	return named
}

// intents is what one write will do to the catalog, by name.
type intents map[string]*store.Intent

func (in intents) of(name string, kind store.Kind) *store.Intent {
	if in[name] == nil {
		in[name] = store.NewIntent(name, kind)
	}
	return in[name]
}

// addSegment notes that a name, and so the set of all users too, gets a user in the segment of an offset.
func (in intents) addSegment(name string, kind store.Kind, offset store.Offset) {
	segment, _ := offset.Split()
	in.of(name, kind).Segments[segment] = true
	in.of(store.All, store.Tag).Segments[segment] = true
}

func (in intents) list() []*store.Intent { return slices.Collect(maps.Values(in)) }

// enrol is the first step of a live write. It gives the users their offsets, once
// it is known that the catalog will take the write.
func (s *Service) enrol(ctx context.Context, settings store.Settings, in intents, ids []string) ([]store.Offset, error) {
	for name, intent := range in {
		if err := refuseAttached(settings, name, intent.Kind, false); err != nil {
			return nil, err
		}
	}
	// If the store's settings are fixed and no id is text, nothing is written before Declare, which makes the same checks.
	text := slices.ContainsFunc(ids, func(id string) bool { _, numeric := settings.IDs.Number(id); return !numeric })
	if list := in.list(); text || !settings.Fixed(writesDays(list)) || needsUpgrade(settings, list) {
		if err := s.Admit(ctx, settings, list); err != nil {
			return nil, err
		}
	}
	return s.Store.Enrol(ctx, settings.IDs, ids)
}

// item is a part of a live write that adds one user to something.
type item interface{ id() UserID }

func (u UserID) id() UserID { return u }

// sendEdits writes the edits that were made of some items, whose users have the ids and offsets.
//
// A user who is being erased cannot be added, so it first finishes that erasure. Nor can an anonymous one who has just been linked. If nothing has been written yet, or
// receipts tell what has, the whole write then begins again. Otherwise write is called for those users' items alone, and retried has
// the flags that it gave, by each item's index.
func sendEdits[Item item](ctx context.Context, s *Service, request store.Request, e *edits, items []Item, ids []string, offsets []store.Offset,
	write func(context.Context, store.Request, []Item) ([]bool, error),
) (retried map[int]bool, err error) {
	err = s.Store.Write(ctx, e.bySegment(request), func(barred []store.Offset, written bool) error {
		erased, inOrder := map[UserID]bool{}, false
		for _, offset := range barred {
			id := ids[slices.Index(offsets, offset)]
			inOrder = inOrder || e.ordered && !store.IsAnonymous(id) // whose tickets are never ordered
			if err := s.Store.Readmit(ctx, id, offset); err != nil {
				return err
			}
			erased[UserID(id)] = true
		}
		if !written || request.Nonce != "" || inOrder {
			return store.Unwritten{Cause: fault.New(fault.Unavailable, "users of the write kept being erased or linked; try again")}
		}
		var (
			again  []Item
			places []int
		)
		for i, item := range items {
			if erased[item.id()] {
				again, places = append(again, item), append(places, i)
			}
		}
		flags, err := retryUnwritten(conn.OnMaster(ctx), request, again, write)
		for i, flag := range flags {
			if retried == nil {
				retried = map[int]bool{}
			}
			retried[places[i]] = flag
		}
		return err
	})
	return retried, err
}

// retryUnwritten runs a live write, and again if a deletion or an erasure overtook it before it had written anything.
func retryUnwritten[Body any](ctx context.Context, request store.Request, body Body,
	write func(context.Context, store.Request, Body) ([]bool, error),
) ([]bool, error) {
	const maxTries = 10
	for tries := 1; ; tries++ {
		flags, err := write(ctx, request, body)
		unwritten, again := errors.AsType[store.Unwritten](err)
		switch {
		case !again:
			return flags, err
		case tries == maxTries:
			return nil, unwritten.Cause // the caller may be a write that has done its own part
		}
		ctx = conn.OnMaster(ctx)
	}
}

// changed reports, for each item of a batch, whether it changed its set. Of
// repeated items only the first does. An item without an edit changed nothing. retried is what sendEdits returned.
func changed(items []*edit, offsets []store.Offset, retried map[int]bool) []bool {
	type member struct {
		*edit
		position uint32
	}
	flags := make([]bool, len(items))
	var seen map[member]bool
	for i, item := range items {
		_, position := offsets[i].Split()
		if m := (member{item, position}); item != nil && (item.change.Changed.Contains(position) || retried[i]) && !seen[m] {
			if seen == nil {
				seen = make(map[member]bool, len(items))
			}
			flags[i], seen[m] = true, true
		}
	}
	return flags
}
