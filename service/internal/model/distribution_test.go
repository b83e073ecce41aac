package model_test

import (
	"fmt"
	"math"

	"pgregory.net/rapid"

	"rollcall/service"
	"rollcall/service/internal/model"
	"rollcall/service/period"
	"rollcall/service/query"
)

func init() { analyses = append(analyses, (*world).checkStickiness, (*world).checkStreaks) }

func (w *world) checkStickiness(t *rapid.T) {
	q, s := w.dated(t, min(2, w.depth())), w.scope(t, period.Daily, 12)
	active, frame := w.Mean(q), model.Days(s.days)
	var each model.Basis
	lengths := map[string]int{}
	for _, day := range period.Daily.Split(s.days) {
		each = each.With(active.Rests(model.Days(day)))
		for _, user := range w.Users(func(user string) bool { return active.Holds(user, model.Days(day)) && s.where.Holds(user, frame) }) {
			lengths[user]++
		}
	}
	basis := each.With(s.where.Rests(frame))
	want := number{states: basis.Allowed(each), refused: basis.Refused || !active.Framed()}
	request := service.StickinessRequest{Query: q.String(), Scope: s.Scope}
	got, err := w.service.Stickiness(t.Context(), request)
	if answered(t, request, err, want) {
		compareLength(t, "buckets", len(got.Buckets), s.days.Len())
		w.compareBuckets(t, got, lengths, func(int) model.States { return want.states })
		w.conclude(t, got, s)
	}
}

func (w *world) checkStreaks(t *rapid.T) {
	q, s := w.dated(t, min(2, w.depth())), w.scope(t, period.Daily, 3)
	s.days.From = s.days.To
	active, frame := w.Mean(q), model.Days(s.days)
	reaching := func(days int) number {
		return w.over(w.Mean(query.Streak{X: q, Test: query.Test{Comparison: query.AtLeast, N: days}}), s, frame)
	}
	request := service.StreaksRequest{Query: q.String(), Scope: s.Scope}
	got, err := w.service.Streaks(t.Context(), request)
	if !answered(t, request, err, number{refused: !active.Framed()}, reaching(1)) {
		return
	}
	lengths, longest := map[string]int{}, 0
	for _, user := range w.Users(func(user string) bool { return s.where.Holds(user, frame) }) {
		lengths[user] = w.Streak(active, user, frame, math.MaxInt)
		longest = max(longest, lengths[user])
	}
	if got.Users.Count == nil {
		longest = 0
	}
	compareLength(t, "buckets", len(got.Buckets), longest)
	w.compareBuckets(t, got, lengths, func(days int) model.States {
		if days > 5 { // the model would take the cube of a long streak
			return model.Known
		}
		return reaching(days + 1).states
	})
	for _, bucket := range got.Buckets {
		want := number{count: w.Count(func(user string) bool { return lengths[user] >= bucket.Days }), states: model.Known}
		want.compareNumber(t, fmt.Sprint(bucket.Days, " days or more"), *bucket.AtLeast)
		compareRate(t, "the share of that or more", bucket.AtLeastShare, bucket.AtLeast.Count, got.Users.Count)
	}
	w.conclude(t, got, s)
}

// compareBuckets takes the states of each bucket, and those of all users for 0 days.
func (w *world) compareBuckets(t *rapid.T, got *service.Distribution, lengths map[string]int, states func(days int) model.States) {
	number{count: w.Count(func(user string) bool { return lengths[user] > 0 }), states: states(0)}.compareNumber(t, "the users", got.Users)
	var days int64
	for i, bucket := range got.Buckets {
		want := number{count: w.Count(func(user string) bool { return lengths[user] == i+1 }), states: states(i + 1)}
		compareLength(t, "days in a bucket", bucket.Days, i+1)
		want.compareNumber(t, fmt.Sprint(bucket.Days, " days"), bucket.Number)
		compareRate(t, "the share", bucket.Share, bucket.Count, got.Users.Count)
		days += int64(i+1) * want.count
	}
	compareRate(t, "the mean", got.Mean, &days, got.Users.Count)
}
