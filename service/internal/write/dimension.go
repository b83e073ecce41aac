package write

import (
	"context"
	"maps"
	"slices"

	"rollcall/service/fault"
	"rollcall/service/internal/input"
	"rollcall/service/internal/plain"
	"rollcall/service/internal/store"
)

// UserUpdate sets some of a user's dimensions. A nil value clears one.
type UserUpdate struct {
	User       UserID             `json:"user"`
	Dimensions map[string]*string `json:"dimensions"`
}

func (u UserUpdate) id() UserID { return u.User }

// assignments is the value that each user, by their place in a batch, gets of one
// dimension. An empty value clears it.
type assignments map[int]string

func (a assignments) values() []string {
	values := slices.Compact(slices.Sorted(maps.Values(a)))
	return slices.DeleteFunc(values, func(value string) bool { return value == "" })
}

// UpdateUsers sets dimensions.
func (s *Service) UpdateUsers(ctx context.Context, updates ...UserUpdate) error {
	_, err := idempotently(ctx, s, "users", updates, s.updater(store.Silent))
	return err
}

// updater returns the live write of dimensions in a mode: store.IfUnset, or store.Silent to replace values.
func (s *Service) updater(mode store.Mode) func(context.Context, store.Request, []UserUpdate) ([]bool, error) {
	return func(ctx context.Context, request store.Request, updates []UserUpdate) ([]bool, error) {
		return nil, s.updateUsers(ctx, request, updates, mode)
	}
}

func (s *Service) updateUsers(ctx context.Context, request store.Request, updates []UserUpdate, mode store.Mode) error {
	if err := checkBatch(len(updates), userItems); err != nil {
		return err
	}
	updates, err := resolved(ctx, s, updates, func(u *UserUpdate) *UserID { return &u.User })
	if err != nil {
		return err
	}
	ids, dimensions, err := checkUpdates(updates, mode)
	if err != nil || len(ids) == 0 {
		return err
	}
	settings, err := s.Store.Settings(ctx)
	if err != nil {
		return err
	}
	if err := checkSpread(settings.IDs, ids, dimensions); err != nil {
		return err
	}
	if err := s.beforeRemoving(ctx, settings, clearedUsers(ids, dimensions)); err != nil {
		return err
	}
	in := intents{}
	for name, assigned := range dimensions {
		in.of(name, store.Dimension)
		if err := s.Store.CheckValues(ctx, name, assigned.values()); err != nil {
			return err
		}
	}
	offsets, err := s.enrol(ctx, settings, in, ids)
	if err != nil {
		return err
	}
	for _, offset := range offsets {
		in.addSegment(store.All, store.Tag, offset)
	}
	for name, assigned := range dimensions {
		for user := range assigned {
			in.addSegment(name, store.Dimension, offsets[user])
		}
	}
	records, err := s.Store.Declare(ctx, settings.Zone, in.list())
	if err != nil {
		return err
	}
	var e edits
	for i, offset := range offsets {
		e.addUser(records[store.All], ids[i], targetOf(offset))
	}
	for name, assigned := range dimensions {
		if err := s.assign(ctx, &e, records[name], assigned, offsets, mode); err != nil {
			return err
		}
	}
	_, err = sendEdits(ctx, s, request, &e, updates, ids, offsets, s.updater(mode))
	return err
}

// clearedUsers lists those of the ids that lose a value.
func clearedUsers(ids []string, dimensions map[string]assignments) (cleared []string) {
	for _, assigned := range dimensions {
		for user, value := range assigned {
			if value == "" {
				cleared = append(cleared, ids[user])
			}
		}
	}
	return cleared
}

func (s *Service) assign(ctx context.Context, e *edits, dimension *store.Record, assigned assignments, offsets []store.Offset, mode store.Mode) error {
	values := assigned.values()
	codes, err := s.Store.Number(ctx, dimension, values)
	if err != nil {
		return err
	}
	var sets [store.Slices]store.Set
	for bit := range sets {
		sets[bit] = dimension.Slice(bit)
	}
	for user, value := range assigned {
		var code store.Code
		if at, found := slices.BinarySearch(values, value); found {
			code = codes[at]
		}
		for bit, set := range sets {
			if code>>bit&1 == 1 {
				e.add(set, targetOf(offsets[user])).change.Mode = mode
			} else {
				e.remove(set, targetOf(offsets[user])).change.Mode = mode
			}
		}
	}
	return nil
}

// checkUpdates returns the distinct users, and their values by dimension: the last, or for store.IfUnset the first.
func checkUpdates(updates []UserUpdate, mode store.Mode) ([]string, map[string]assignments, error) {
	var ids []string
	places, dimensions := map[UserID]int{}, map[string]assignments{}
	for i, update := range updates {
		if err := update.check(); err != nil {
			return nil, nil, inItem("users", i, len(updates), err)
		}
		if _, seen := places[update.User]; !seen {
			places[update.User] = len(ids)
			ids = append(ids, string(update.User))
		}
		for name, value := range update.Dimensions {
			if dimensions[name] == nil {
				if len(dimensions) == maxBatchDimensions {
					return nil, nil, errTooManyDimensions()
				}
				dimensions[name] = assignments{}
			}
			if _, given := dimensions[name][places[update.User]]; given && mode == store.IfUnset {
				continue
			}
			dimensions[name][places[update.User]] = ""
			if value != nil {
				dimensions[name][places[update.User]] = *value
			}
		}
	}
	return ids, dimensions, nil
}

func (u UserUpdate) check() error {
	for name, value := range u.Dimensions {
		if err := input.CheckName(store.Dimension, name); err != nil {
			return err
		}
		if value == nil {
			continue
		}
		if *value == "" {
			return fault.Invalid("value", "the value of %q is empty; send null to clear it", name)
		}
		if err := plain.CheckValue(*value); err != nil {
			return err
		}
	}
	return input.CheckID(string(u.User))
}
