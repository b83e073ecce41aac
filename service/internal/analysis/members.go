package analysis

import (
	"context"
	"errors"
	"math"
	"slices"

	"rollcall/service/fault"
	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/compile"
	"rollcall/service/internal/engine"
	"rollcall/service/internal/input"
	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/table"
)

// MembersRequest asks who matches a query.
type MembersRequest struct {
	Query   string `form:"q,omitempty" arg:"" name:"q" help:"Whose ids to list."`
	Limit   string `form:"limit,omitempty" placeholder:"N" help:"The most ids in a page. Default: 1000."`
	After   string `form:"after,omitempty" placeholder:"ID" help:"Begin after this id: the next of the page before."`
	Partial bool   `form:"partial,omitempty" help:"List them even if days of the query have expired or been lost."`
	Scope
}

// MembersResult is a page of ids: numeric ones ascending, then text ids in the order they were first written.
type MembersResult struct {
	Members []string `json:"members"`
	// Next is the After of the next page, or nil on the last.
	Next *string `json:"next"`
	Outcome
}

const (
	usualPage = 1000
	maxPage   = 100_000
	// idsPerLookup bounds the ids that are in memory at once.
	idsPerLookup = 10_000
)

func (r MembersRequest) value() Request { return r }

// Members lists one page of the users who match a query. Export writes them all.
func (s *Service) Members(ctx context.Context, request MembersRequest) (*MembersResult, error) {
	limit, err := input.Whole("limit", request.Limit, usualPage, 1, maxPage)
	if err != nil {
		return nil, err
	}
	list, err := s.memberList(ctx, request)
	if err != nil {
		return nil, err
	}
	result := &MembersResult{Members: []string{}, Outcome: list.outcome}
	err = list.eachID(ctx, list.from, limit+1, func(id string) error {
		if len(result.Members) == limit {
			result.Next = &result.Members[limit-1]
			return errEnough
		}
		result.Members = append(result.Members, id)
		return nil
	})
	if list.lostIDs > 0 {
		result.noteLostIDs()
	}
	return result, err
}

// EachMember gives visit the users who match a query, a segment at a time. It ignores the request's Limit and After.
func (s *Service) EachMember(ctx context.Context, request MembersRequest, visit func(store.Segment, bitmap.Set)) error {
	list, err := s.memberList(ctx, request)
	if err != nil {
		return err
	}
	return list.each(ctx, 0, func(segment store.Segment, members bitmap.Set) error {
		visit(segment, members)
		return nil
	})
}

// LostIDsNote is among the notes of a list or an export that leaves out users whose ids are lost.
const LostIDsNote = "Some users are left out, because their ids were lost from the dictionary; rollcall check may bring them back."

func (o *Outcome) noteLostIDs() {
	o.State = Partial
	o.note(message.New(LostIDsNote))
}

// Table implements Result.
func (r *MembersResult) Table() table.Table {
	t := table.New(idColumn)
	for _, id := range r.Members {
		t.Add(table.Text(id))
	}
	return t
}

const idColumn = "user_id"

// errEnough ends a walk over members early. It is not a failure.
var errEnough = errors.New("enough members")

var errChanged = fault.New(fault.Unavailable, "data was lost from Redis, deleted or being imported while the users were being listed; ask again")

// memberList is a set that has been checked, and is ready to be walked in order.
type memberList struct {
	*Question
	set     compile.Set
	from    store.Offset
	partial bool
	outcome Outcome
	// checked says what data was known to be lost when the list was checked. A further loss ends a walk with errChanged.
	checked *engine.Answer
	// lostIDs counts the users whom the last walk left out, because their ids are lost.
	lostIDs int64
}

func (s *Service) memberList(ctx context.Context, request MembersRequest) (*memberList, error) {
	q, err := s.Begin(ctx, request.Scope)
	if err != nil {
		return nil, err
	}
	of, err := q.parse(ctx, "q", request.Query)
	if err != nil {
		return nil, err
	}
	list := &memberList{Question: q, partial: request.Partial}
	if request.After != "" {
		offsets, err := s.Store.Offsets(ctx, q.Settings().IDs, []string{request.After})
		if err != nil {
			return nil, err
		}
		if offsets[0] == store.Unknown {
			return nil, fault.Invalid("after", "there is no user %.80q to go on after; begin again at the first page", request.After)
		}
		list.from = offsets[0] + 1
	}
	whole := q.Over(of, compile.Days(q.days))
	list.set = q.applyWhere(whole, compile.Days(q.days))
	// The states alone are asked for, which takes the indexes and no bitmap.
	stateOnly := list.set
	stateOnly.Node = engine.Empty
	q.ask(new(Number), stateOnly, whole)
	if list.checked, err = q.run(ctx); err != nil {
		return nil, err
	}
	if list.outcome = q.settle(list.checked); q.lost && !list.partial {
		return nil, fault.InField("partial", fault.New(fault.Conflict,
			"the list could have the wrong users. %s To list them all the same, add partial=true", message.Paragraph(list.outcome.NoteMessages()...)))
	}
	if !list.outcome.State.known() {
		list.set = compile.Set{}
	}
	return list, nil
}

// each gives visit the members of each segment in turn, from an offset on. errEnough from it ends the walk.
func (list *memberList) each(ctx context.Context, from store.Offset, visit func(store.Segment, bitmap.Set) error) error {
	if list.set.Node == engine.Empty {
		return nil
	}
	first, position := from.Split()
	err := list.service.Engine.Each(ctx, list.Plan(), list.set.Node, first, func(segment store.Segment, members bitmap.Set, soFar *engine.Answer) error {
		if (!list.partial || list.outcome.State == Complete) && soFar.Worse(list.checked) {
			return errChanged
		}
		if segment == first && position > 0 {
			members = members.From(position)
		}
		if members.Len() == 0 {
			return nil
		}
		return visit(segment, members)
	})
	if errors.Is(err, errEnough) {
		return nil
	}
	return err
}

// eachID is each for ids. It looks text ids up a batch at a time.
func (list *memberList) eachID(ctx context.Context, from store.Offset, batch int, visit func(id string) error) error {
	return list.eachIDBefore(ctx, from, math.MaxUint64, batch, visit)
}

// eachIDBefore is eachID that stops at an offset.
func (list *memberList) eachIDBefore(ctx context.Context, from, end store.Offset, batch int, visit func(id string) error) error {
	var offsets []store.Offset
	list.lostIDs = 0
	return list.each(ctx, from, func(segment store.Segment, members bitmap.Set) error {
		for positions := range slices.Chunk(members.Members(), min(batch, idsPerLookup)) {
			offsets = offsets[:0]
			for _, position := range positions {
				if offset := segment.Offset(position); offset < end {
					offsets = append(offsets, offset)
				}
			}
			ids, err := list.service.Store.IDs(ctx, offsets)
			var erased bitmap.Set // since the set was read
			if err == nil && slices.Contains(ids, "") {
				erased, err = list.service.Store.Retired(ctx, segment)
			}
			if err != nil {
				return err
			}
			for i, id := range ids {
				if id != "" {
					err = visit(id)
				} else if erased.Contains(positions[i]) {
					continue
				} else if list.lostIDs++; !list.partial {
					err = fault.InField("partial", fault.New(fault.Conflict,
						"the id of the user at offset %d was lost from the dictionary; to list the others, add partial=true", offsets[i]))
				}
				if err != nil {
					return err
				}
			}
			if len(offsets) < len(positions) {
				return errEnough
			}
		}
		return nil
	})
}
