package service_test

import (
	"fmt"
	"strings"
	"testing"

	"rollcall/service"
)

// valuesOf spells a table's cells and then its mean, each as a value and the running total per user. A ~ marks a partial one.
func valuesOf(table service.RetentionTable) string {
	var rows []string
	for _, cohort := range table.Cohorts {
		row := []byte(orNull(cohort.Size) + ":")
		for _, cell := range cohort.Cells {
			if row = fmt.Appendf(row, " %s/%s", cell.Value, cell.PerUser); cell.State == service.Partial {
				row = append(row, '~')
			}
		}
		rows = append(rows, string(row))
	}
	mean := []byte("mean:")
	for _, cell := range table.Mean {
		mean = fmt.Appendf(mean, " %s/%s", cell.Value, cell.PerUser)
	}
	return strings.Join(append(rows, string(mean)), " | ")
}

func TestLifetimeValueRunsFromOffsetZero(t *testing.T) {
	t.Parallel()
	f := newMarket(t)
	const ask, monday = "retention?metric=sum(order, revenue)&start=", "&from=2026-12-21&to=2026-12-21"
	for question, want := range map[string]string{
		ask + "signin&periods=5" + monday:                                  "4: 20.2/5.05 5/6.3 30/13.8 15.5/17.675 1/17.925~ / | mean: 20.2/5.05 5/6.3 30/13.8 15.5/17.675 / /",
		ask + "signin&return=signin&mode=streak&periods=2" + monday:        "4: 20.2/5.05 5/6.3 30/13.8 | mean: 20.2/5.05 5/6.3 30/13.8",
		ask + "signin&brackets=3,1-2,2-9" + monday:                         "4: 15.5/17.675 35/13.8 46.5/17.925~ | mean: 15.5/17.675 35/13.8 /",
		ask + "signin&where=vip&periods=1" + monday:                        "1: 20/20 0/20 | mean: 20/20 0/20",
		ask + "first(order)&periods=1&from=2026-12-20&to=2026-12-22":       "0: 0/ 0/ | 1: 0.2/0.2 5/5.2 | 1: 7/7 0/7 | mean: 7.2/3.6 5/6.1",
		ask + "first(order)&periods=1&unit=week&from=2026-W51&to=2026-W51": "1: 10/10 65.5/75.5~ | mean: 10/10 /",
	} {
		if got := valuesOf(f.answerTo(question).(*service.RetentionResult).RetentionTable); got != want {
			t.Errorf("%s\ngot  %s\nwant %s", question, got, want)
		}
	}
	// A property chooses the cohort. What it goes on to spend counts on any platform.
	for question, want := range map[string]string{
		ask + "first(order)&by={platform}&periods=1" + monday: "android 1: 0.2/0.2 5/5.2 | mean: 0.2/0.2 5/5.2",
		ask + "signin&by=city&top=1&periods=1" + monday:       "北京 2: 20/10 0/10 | mean: 20/10 0/10",
	} {
		groups := f.answerTo(question).(*service.RetentionResult).Groups
		if got := groups[0].Name() + " " + valuesOf(groups[0].RetentionTable); got != want || len(groups) != 1 {
			t.Errorf("%s has %d groups\ngot  %s\nwant %s", question, len(groups), got, want)
		}
		alone, err := f.Retention(t.Context(), service.RetentionRequest{
			Start: groups[0].Start, Metric: "sum(order, revenue)", Periods: "1", Scope: service.Scope{From: "2026-12-21", To: "2026-12-21", Where: groups[0].Where},
		})
		if f.must(err); valuesOf(alone.RetentionTable) != valuesOf(groups[0].RetentionTable) {
			t.Errorf("%s leads to another table: %s", question, valuesOf(alone.RetentionTable))
		}
	}
	f.expectTables(map[string]string{
		ask + "signin&periods=1" + monday:                        "21,4,2,1,20.2,5,5.05,6.3, | mean,,0.5,0.25,,,5.05,6.3,",
		"retention?start=order&by={platform}&periods=1" + monday: "(all),21,2,2,1, | (all),mean,,1,0.5, | android,21,2,2,1, | android,mean,,1,0.5, | ios,21,1,1,0, | ios,mean,,1,0,",
	})
	f.expectRefusals(map[string]string{
		"retention?start=signin&metric=users(order)":          "metric: is not one times",
		"retention?start=signin&metric=times(order) * 2":      "metric: is not one times",
		"retention?start=signin&metric=times(order[last 7d])": "metric: is the same in every period",
	})
}
