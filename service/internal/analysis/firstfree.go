package analysis

import (
	"context"
	"math"
	"strconv"

	"rollcall/service/fault"
	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/input"
	"rollcall/service/internal/store"
	"rollcall/service/message"
)

// FirstFreeRequest asks for the lowest numeric id, from Start on, that is not in a set.
type FirstFreeRequest struct {
	Query string `form:"q,omitempty"`
	Start string `form:"start,omitempty"`
	Scope
}

// FirstFreeResult has no ID when every number up to 2^32 is taken.
type FirstFreeResult struct {
	ID *string `json:"id"`
	Outcome
}

// FirstFree finds a free id. It does not reserve it: ChangeTag tells which of several callers got it.
func (s *Service) FirstFree(ctx context.Context, request FirstFreeRequest) (*FirstFreeResult, error) {
	start, err := input.Whole("start", request.Start, 0, 0, math.MaxUint32)
	if err != nil {
		return nil, err
	}
	list, err := s.memberList(ctx, MembersRequest{Query: request.Query, Scope: request.Scope, Partial: true})
	switch {
	case err != nil:
		return nil, err
	case list.Settings().IDs == store.TextIDs:
		return nil, fault.New(fault.Conflict, "this store keeps all ids as text, so they have no order")
	case list.lost:
		return nil, fault.New(fault.Conflict, "it cannot be known which ids are free. %s", message.Paragraph(list.outcome.NoteMessages()...))
	}
	list.partial = false
	free := store.Offset(start)
	err = list.each(ctx, free, func(segment store.Segment, members bitmap.Set) error {
		at, position := free.Split()
		if at == segment {
			free = segment.Offset(members.FirstAbsent(position))
		}
		if free != (segment + 1).Offset(0) {
			return errEnough
		}
		return nil
	})
	result := &FirstFreeResult{Outcome: list.outcome}
	if free < store.FirstTextOffset {
		result.ID = new(strconv.FormatUint(uint64(free), 10))
	}
	return result, err
}
