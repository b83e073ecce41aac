package service_test

import (
	"fmt"
	"slices"
	"testing"

	"rollcall/service"
)

func TestTopKeepsTheValuesWithTheMostUsers(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.record("signin", "2026-12-23", idsUpTo(6)...)
	f.move("天津", "7", "8", "9", "10")
	f.move("上海", "1")
	f.move("北京", "2", "3")
	f.move("广州", "4", "5", "6")
	split := service.Split{By: "city", Top: "2"}
	trend, err := f.Trend(t.Context(), service.TrendRequest{Queries: []string{"signin"}, Split: split})
	f.must(err)
	retention, err := f.Retention(t.Context(), service.RetentionRequest{Start: "signin", Split: split})
	f.must(err)
	var values []string
	for _, series := range trend.Series {
		values = append(values, series.Name)
	}
	for _, group := range retention.Groups {
		values = append(values, orNull(group.Value))
	}
	if got, want := fmt.Sprint(values), "[广州 北京 广州 北京]"; got != want {
		t.Errorf("the series and the groups are %s, want %s", got, want)
	}
	if note := "These are the 2 values of city with the most users, of 3."; !slices.Contains(trend.Notes, note) || !slices.Contains(retention.Notes, note) {
		t.Errorf("the notes are %q and %q, want %q in both", trend.Notes, retention.Notes, note)
	}
}
