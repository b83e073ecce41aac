package model_test

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"pgregory.net/rapid"

	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/internal/model"
	"rollcall/service/period"
	"rollcall/service/query"
)

func init() { analyses = append(analyses, (*world).checkMembers, (*world).checkFirstFree) }

// set is a query in a scope, and its users.
type set struct {
	service.MembersRequest
	number
	basis model.Basis
	// numeric is the ids that are their own offsets, ascending, and text the others, sorted.
	numeric []uint32
	text    []string
}

func (w *world) drawSet(t *rapid.T) set {
	q, s := w.query(t, min(2, w.depth())), w.scope(t, period.Daily, 10)
	if !w.textIDs && rapid.Bool().Draw(t, "numeric") {
		q = query.Join(query.And, q, query.IDRange{To: pick[uint32](t, "last id", 3_000_000, 999_999, math.MaxUint32)})
	}
	meaning, frame := w.Mean(q), model.Days(s.days)
	drawn := set{
		MembersRequest: service.MembersRequest{Query: q.String(), Scope: s.Scope},
		number:         w.over(meaning, s, frame), basis: meaning.Rests(frame).With(s.where.Rests(frame)),
	}
	for _, user := range w.Users(func(user string) bool { return meaning.Holds(user, frame) && s.where.Holds(user, frame) }) {
		for _, id := range membersOf(user) {
			if n, err := strconv.ParseUint(id, 10, 32); err == nil && strconv.FormatUint(n, 10) == id && !w.textIDs {
				drawn.numeric = append(drawn.numeric, uint32(n))
			} else {
				drawn.text = append(drawn.text, id)
			}
		}
	}
	slices.Sort(drawn.numeric)
	slices.Sort(drawn.text)
	return drawn
}

// stopped reports whether the service refused a set for its lost days, as it must if it has any.
func (s set) stopped(t *rapid.T, err error) bool {
	surely, perhaps := s.basis.Lost()
	conflict := err != nil && fault.From(err).Code == fault.Conflict
	if !s.refused && (conflict && !perhaps || surely && !conflict) {
		t.Fatalf("%+v: got the error %v, and data is lost: %t", s.MembersRequest, err, surely)
	}
	return conflict
}

// settle takes in the state that the service found. A set with no count has no members.
func (s *set) settle(t *rapid.T, state service.State) {
	if states[state]&s.states == 0 {
		t.Fatalf("the set is %s, want one of %04b (future, missing, partial, complete)", state, s.states)
	}
	if states[state]&model.Known == 0 {
		s.numeric, s.text = nil, nil
	}
}

func (w *world) checkMembers(t *rapid.T) {
	s := w.drawSet(t)
	s.Limit = fmt.Sprint(s.count/int64(1+evenly(t, "pages", 4)) + 1 - min(s.count/4, 1))
	page, err := w.service.Members(t.Context(), s.MembersRequest)
	if s.stopped(t, err) {
		s.Partial = true
		page, err = w.service.Members(t.Context(), s.MembersRequest)
	}
	if !answered(t, s.MembersRequest, err, s.number) {
		return
	}
	s.settle(t, page.State)
	listed := page.Members
	for next := s.MembersRequest; page.Next != nil; listed = append(listed, page.Members...) {
		if next.After = *page.Next; fmt.Sprint(len(page.Members)) != s.Limit || int64(len(listed)) >= s.count {
			t.Fatalf("a page of %d has a next, after %d of %d members", len(page.Members), len(listed), s.count)
		}
		page, err = w.service.Members(t.Context(), next)
		must(t, err)
	}
	compareLength(t, "members", len(listed), len(s.numeric)+len(s.text))
	for i, id := range s.numeric {
		if listed[i] != fmt.Sprint(id) {
			t.Fatalf("member %d is %s, want %d", i, listed[i], id)
		}
	}
	if text := slices.Sorted(slices.Values(listed[len(s.numeric):])); !slices.Equal(text, s.text) {
		t.Fatalf("the text ids are %q, want %q", text, s.text)
	}
	w.compareLines(t, s, listed)
	w.compareBitmaps(t, s)
}

func (w *world) checkFirstFree(t *rapid.T) {
	s, start := w.drawSet(t), pick(t, "start", append([]uint32{1_999_900, 100}, numbers...)...)
	request := service.FirstFreeRequest{Query: s.Query, Start: fmt.Sprint(start), Scope: s.Scope}
	got, err := w.service.FirstFree(t.Context(), request)
	if w.textIDs && !s.refused { // a mistake in the query is reported first
		if err == nil {
			t.Fatalf("a store of text ids has the free id %s", show(got.ID))
		} else if fault.From(err).Code != fault.Conflict {
			t.Fatalf("a store of text ids fails with %v, want a conflict", err)
		}
		return
	}
	if s.stopped(t, err) || !answered(t, request, err, s.number) {
		return
	}
	s.settle(t, got.State)
	free := uint64(start)
	for _, id := range s.numeric {
		if uint64(id) == free {
			free++
		}
	}
	if (got.ID == nil) != (free > math.MaxUint32) || got.ID != nil && *got.ID != fmt.Sprint(free) {
		t.Fatalf("the first free id is %s, want %d", show(got.ID), free)
	}
}
