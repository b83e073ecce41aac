package write

import (
	"context"
	"slices"

	"rollcall/service/fault"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/input"
	"rollcall/service/internal/lifetime"
	"rollcall/service/internal/store"
)

// TagChange gives a tag to some users and takes it from others.
type TagChange struct {
	Tag    string   `json:"tag"`
	Add    []UserID `json:"add,omitempty"`
	Remove []UserID `json:"remove,omitempty"`
	// Keep is the tag's lifetime, such as 7d, counted from its first write. Later
	// writes do not move the deadline. Without it the tag stays.
	Keep string `json:"keep,omitempty"`
}

// TagResult says, for each user of a change, whether they gained or lost the tag by it.
type TagResult struct {
	Added   []bool `json:"added"`
	Removed []bool `json:"removed"`
}

// ChangeTag applies a change.
func (s *Service) ChangeTag(ctx context.Context, change TagChange) (TagResult, error) {
	flags, err := idempotently(ctx, s, "tag", change, s.changeTag)
	if err != nil {
		return TagResult{}, err
	}
	return TagResult{Added: slices.Clip(flags[:len(change.Add)]), Removed: flags[len(change.Add):]}, nil
}

func (s *Service) changeTag(ctx context.Context, request store.Request, change TagChange) ([]bool, error) {
	change, err := change.resolved(ctx, s)
	if err != nil {
		return nil, err
	}
	in := intents{}
	add, remove, err := change.check(in.of(change.Tag, store.Tag))
	if err != nil {
		return nil, err
	}
	settings, err := s.Store.Settings(ctx)
	if err != nil {
		return nil, err
	}
	if err := s.beforeRemoving(ctx, settings, remove); err != nil {
		return nil, err
	}
	adding, err := s.enrol(ctx, settings, in, add)
	if err != nil {
		return nil, err
	}
	for _, offset := range adding {
		in.addSegment(change.Tag, store.Tag, offset)
	}
	records, err := s.Store.Declare(ctx, settings.Zone, in.list())
	if err != nil {
		return nil, err
	}
	tag, all := records[change.Tag], records[store.All]
	removing, err := s.removableOffsets(ctx, settings, change.Tag, remove)
	if err != nil {
		return nil, err
	}
	var e edits
	added, removed := make([]*edit, len(adding)), make([]*edit, len(removing))
	for i, offset := range adding {
		e.addUser(all, add[i], targetOf(offset))
		added[i] = e.add(tag.Tag(), targetOf(offset))
		added[i].change.Mode = store.Exact
	}
	for i, offset := range removing {
		if offset != store.Unknown {
			removed[i] = e.remove(tag.Tag(), targetOf(offset))
			removed[i].change.Mode = max(removed[i].change.Mode, store.Reported)
		}
	}
	retried, err := sendEdits(ctx, s, request, &e, change.Add, add, adding, func(ctx context.Context, request store.Request, add []UserID) ([]bool, error) {
		return s.changeTag(ctx, request, TagChange{Tag: change.Tag, Add: add, Keep: change.Keep})
	})
	if err != nil {
		return nil, err
	}
	return append(changed(added, adding, retried), changed(removed, removing, nil)...), nil
}

// resolved returns the change for the users whom its ids stand for.
func (c TagChange) resolved(ctx context.Context, s *Service) (_ TagChange, err error) {
	self := func(id *UserID) *UserID { return id }
	if err = checkBatch(len(c.Add)+len(c.Remove), userItems); err == nil {
		c.Add, err = resolved(ctx, s, c.Add, self)
	}
	if err == nil {
		c.Remove, err = resolved(ctx, s, c.Remove, self)
	}
	return c, err
}

// removableOffsets gives the offsets of users who may have a tag, and store.Unknown for the others:
// a removal must not start a segment that the tag never reached.
func (s *Service) removableOffsets(ctx context.Context, settings store.Settings, tag string, ids []string) ([]store.Offset, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	ctx = conn.OnMaster(ctx)
	offsets, err := s.Store.Offsets(ctx, settings.IDs, ids)
	if err != nil {
		return nil, err
	}
	records, err := s.Store.Lookup(ctx, tag)
	if err != nil {
		return nil, err
	}
	for i, offset := range offsets {
		if segment, _ := offset.Split(); records[0] == nil || !records[0].HasSegment(segment) {
			offsets[i] = store.Unknown
		}
	}
	return offsets, nil
}

func (c TagChange) check(intent *store.Intent) (add, remove []string, err error) {
	if err := input.CheckName(store.Tag, c.Tag); err != nil {
		return nil, nil, err
	}
	if c.Keep != "" {
		if intent.Lifetime, err = lifetime.Parse("keep", c.Keep); err != nil {
			return nil, nil, err
		}
	}
	adding := make(map[UserID]bool, len(c.Add))
	for i, id := range c.Add {
		if err := input.CheckID(string(id)); err != nil {
			return nil, nil, inItem("add", i, len(c.Add), err)
		}
		add, adding[id] = append(add, string(id)), true
	}
	for i, id := range c.Remove {
		if err := input.CheckID(string(id)); err != nil {
			return nil, nil, inItem("remove", i, len(c.Remove), err)
		}
		if adding[id] {
			return nil, nil, fault.Invalid("remove", "the user %q is in both add and remove; leave one out", id)
		}
		remove = append(remove, string(id))
	}
	return add, remove, nil
}
