package importer

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"rollcall/service"
	"rollcall/service/internal/write"
)

// profiles gathers what logs say of users' dimensions. Which value wins is known only at their end, since
// they may be in any order, and a later line may show two ids to be one user.
type profiles struct {
	slots map[slot]history
	// owners has the first user whom each anonymous id is linked to.
	owners map[string]string
	// changes counts those that have been made.
	changes int64
	// later is what a batch cannot do: clear values, and set them once.
	later []write.Arrival
}

// slot is one dimension of a user. Without a dimension it only says that there is such a user.
type slot struct{ user, dimension string }

// history is the changes of a slot that may decide its value.
type history struct {
	// set is the latest that replaces or clears the value, and once the earliest after it that sets it once.
	set, once change
}

// change has a number from 1, which orders those of the same time. The zero change is none.
type change struct {
	value      string
	at, number int64
}

func (c change) compare(other change) int {
	return cmp.Or(cmp.Compare(c.at, other.at), cmp.Compare(c.number, other.number))
}

func (h history) with(other history) history {
	if other.set.number > 0 && (h.set.number == 0 || other.set.compare(h.set) > 0) {
		h.set = other.set
	}
	counts := func(once change) bool { return once.number > 0 && (h.set.number == 0 || once.compare(h.set) > 0) }
	switch {
	case counts(other.once) && (!counts(h.once) || other.once.compare(h.once) < 0):
		h.once = other.once
	case !counts(h.once):
		h.once = change{}
	}
	return h
}

func (p *profiles) add(a *write.Arrival, at int64) {
	if p.slots == nil {
		p.slots, p.owners = map[slot]history{}, map[string]string{}
	}
	if a.Alias != "" && p.owners[a.Alias] == "" {
		p.owners[a.Alias] = a.User
	}
	if a.Event == "" && a.Alias == "" && len(a.Values) == 0 {
		p.slots[slot{user: a.User}] = history{}
	}
	for _, value := range a.Values {
		p.changes++
		made, key := history{set: change{value.Value, at, p.changes}}, slot{a.User, value.Dimension}
		if value.Once {
			made = history{once: made.set}
		}
		p.slots[key] = p.slots[key].with(made)
	}
}

// load gives a batch the values that win, and leaves the rest for later.
func (p *profiles) load(ctx context.Context, svc *service.Service, batch write.ImportBatch) error {
	if err := p.unite(ctx, svc); err != nil {
		return err
	}
	// The order is fixed so that new users and values are numbered the same each time.
	for _, key := range slices.SortedFunc(maps.Keys(p.slots), func(a, b slot) int {
		return cmp.Or(strings.Compare(a.user, b.user), strings.Compare(a.dimension, b.dimension))
	}) {
		h := p.slots[key]
		if value := cmp.Or(h.set.value, h.once.value); h.set.number > 0 && value != "" {
			if err := batch.SetValue(key.dimension, key.user, value); err != nil {
				return err
			}
			continue
		}
		if err := batch.AddUser(key.user); err != nil {
			return err
		}
		if key.dimension != "" {
			value := write.DimensionValue{Dimension: key.dimension, Value: h.once.value, Once: h.once.number > 0}
			p.later = append(p.later, write.Arrival{User: key.user, Values: []write.DimensionValue{value}})
		}
	}
	return nil
}

// unite moves the slots of anonymous ids to their users. A link in the store comes before one in the logs.
func (p *profiles) unite(ctx context.Context, svc *service.Service) error {
	var (
		keys []slot
		ids  []string
	)
	for key := range p.slots {
		if strings.HasPrefix(key.user, service.AnonymousPrefix) {
			keys, ids = append(keys, key), append(ids, key.user)
		}
	}
	stored, err := svc.Home().Store.ResolveMerged(ctx, ids)
	if err != nil {
		return err
	}
	for i, key := range keys {
		if owned := (slot{cmp.Or(p.owners[stored[i]], stored[i]), key.dimension}); owned != key {
			p.slots[owned] = p.slots[owned].with(p.slots[key])
			delete(p.slots, key)
		}
	}
	return nil
}

// describe adds the dimensions that only later has.
func (p *profiles) describe(s *Summary) {
	for _, a := range p.later {
		if at, listed := slices.BinarySearch(s.Dimensions, a.Values[0].Dimension); !listed {
			s.Dimensions = slices.Insert(s.Dimensions, at, a.Values[0].Dimension)
		}
	}
}

// write follows the batch's commit. Doing it again changes nothing.
func (p *profiles) write(ctx context.Context, svc *service.Service) error {
	refused, err := svc.Arrivals().Take(ctx, p.later)
	if len(refused) > 0 {
		return refused[0].Cause
	}
	return err
}
