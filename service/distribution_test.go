package service_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"rollcall/service"
)

func figuresOf(r *service.DistributionResult) string {
	return fmt.Sprintf("%s users, mean %s: %s %s %s %s %s %s %s", orNull(r.Users), r.Mean, r.Min, r.P25, r.Median, r.P75, r.P90, r.P99, r.Max)
}

func TestADistributionRanksEachUsersTotal(t *testing.T) {
	t.Parallel()
	f := newMarket(t)
	f.trade("tip", "24 1 - -900", "24 2 - 0.1", "24 3 - 0.2", "24 4 - 0.2", "24 1000001 - 0.3", "24 张三 - 0.3", "24 7 - 0.45", "24 8 - 1e14")
	for params, want := range map[string]string{
		"times(order)" + workweek:                    "5 users, mean 2: 1 1 2 2 4 4 4; 1..2=2 2..3=2 4..5=1",
		"sum(order, revenue)" + workweek:             "5 users, mean 16.44: 0 4.5 5.2 7 65.5 65.5 65.5; 0..0.5=1 4.5..5=1 5..5.5=1 7..7.5=1 12..66=1+",
		"sum(order, revenue)&where=vip" + workweek:   "1 users, mean 65.5: 65.5 65.5 65.5 65.5 65.5 65.5 65.5; 65..66=1",
		"times(order{platform = android}[ever])":     "3 users, mean 1.33333333333333333333: 1 1 1 2 2 2 2; 1..2=2 2..3=1",
		"sum(tip, revenue)":                          "8 users, mean 12499999999887.69375: -900 0.1 0.2 0.3 100000000000000 100000000000000 100000000000000; -900..0.1=1+ 0.1..0.12=1 0.2..0.22=2 0.3..0.32=2 0.44..0.46=1 0.58..100000000000000.02=1+",
		"times(order)&from=2026-12-01&to=2026-12-01": "0 users, mean :       ;",
		"times(order)&from=2027-01&to=2027-01":       "null users, mean :       ;",
	} {
		result := f.answerTo("distribution?m=" + params).(*service.DistributionResult)
		shown := []string{figuresOf(result) + ";"}
		for i, b := range result.Buckets {
			if *b.Count > 0 {
				shown = append(shown, fmt.Sprintf("%s..%s=%d%s", b.From, b.To, *b.Count, map[bool]string{true: "+"}[b.Tail]))
			}
			if i > 0 && b.From != result.Buckets[i-1].To {
				t.Errorf("%s has a gap before %s", params, b.From)
			}
		}
		if got := strings.Join(shown, " "); got != want {
			t.Errorf("%s\ngot  %s\nwant %s", params, got, want)
		}
		f.followEachWho(params, reflect.ValueOf(result))
	}
	f.expectTables(map[string]string{
		"distribution?m=times(order)&from=2026-12-24&to=2026-12-24": "users,2,,,, | sum,2,,,, | mean,1,,,, | min,1,,,, | p25,1,,,, | median,1,,,, | " +
			"p75,1,,,, | p90,1,,,, | p99,1,,,, | max,1,,,, | bucket,,1,2,2,1",
	})
	f.expectRefusals(map[string]string{"distribution?m=users(order)": "m: is not one times", "distribution?m=": "m: m is needed"})
}

func TestTheFirstBucketOfTimesLeavesOutThoseWhoDidNothing(t *testing.T) {
	t.Parallel()
	f := newMarket(t)
	var rows []string
	for user, times := range []int{1, 30, 60, 90} {
		rows = append(rows, strings.Split(strings.Repeat(fmt.Sprintf("24 %d - 0,", user), times), ",")[:times]...)
	}
	f.trade("play", "24 9 ios") // before times are counted
	f.trade("play", rows...)
	result := f.answerTo("distribution?m=times(play)").(*service.DistributionResult)
	if first := result.Buckets[0]; fmt.Sprint(first.From, first.To, *first.Count) != "1 5 1" {
		t.Errorf("the first bucket is from %s to %s, with %d users", first.From, first.To, *first.Count)
	}
	f.followEachWho("times(play)", reflect.ValueOf(result))
}
