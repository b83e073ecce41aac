package service_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/period"
)

// widen writes 43 events with an hour on each of 150 days, and two dimensions of 400 values.
func (f *fixture) widen() {
	const events = 43
	for name := range events {
		f.must(f.Configure(f.t.Context(), fmt.Sprint("page:", name), service.NameSettings{Hourly: new(true)}))
	}
	batch, err := f.NewBatch(f.t.Context())
	f.must(err)
	for name := range events {
		for back := range period.Day(150) {
			f.must(batch.AddHour(fmt.Sprint("page:", name), "1", period.Hour{Day: period.DayOf(f.now) - back}))
		}
	}
	for user := range 400 {
		f.must(batch.SetValue("shop", fmt.Sprint(user), fmt.Sprint(user)))
		f.must(batch.SetValue("street", fmt.Sprint(user), fmt.Sprint(user)))
	}
	f.must(batch.Commit(f.t.Context(), nil))
}

func TestARequestPastALimitIsRefusedBeforeAnyBitmapIsRead(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.fill()
	f.widen()
	f.reopen(f.redis.URL)
	signin, years, year := []string{"signin"}, service.Scope{From: "2010-01"}, service.Scope{From: "2026-01"}
	var days []string
	for name := range 30 {
		days = append(days, fmt.Sprintf("days(page:%d) > 1", name))
	}
	for name, c := range map[string]struct {
		request service.Request
		code    fault.Code
		advice  string
	}{
		"days":       {service.TrendRequest{Queries: signin, Scope: years}, fault.OverLimit, "take a longer unit"},
		"hours":      {service.TrendRequest{Queries: signin, Unit: "hour", Scope: year}, fault.OverLimit, "take a longer unit"},
		"cohorts":    {service.RetentionRequest{Start: "signin", Scope: years}, fault.OverLimit, "narrow the range"},
		"lifecycle":  {service.LifecycleRequest{Query: "signin", Scope: years}, fault.OverLimit, "narrow the range"},
		"stickiness": {service.StickinessRequest{Query: "signin", Scope: years}, fault.OverLimit, "narrow the range"},
		"funnel":     {service.FunnelRequest{Steps: []string{"signin", "order"}, Scope: years}, fault.OverLimit, "narrow the range"},
		"function":   {service.CountRequest{Query: "days(signin) > 1", Scope: years}, fault.OverLimit, "narrow the range"},
		"offsets":    {service.RetentionRequest{Start: "signin", Periods: "3701"}, fault.InvalidInput, "from 0 to 3700"},
		"brackets":   {service.RetentionRequest{Start: "signin", Brackets: "1-3701"}, fault.InvalidInput, "up to 3700"},
		"cells":      {service.RetentionRequest{Start: "signin", Periods: "365", Scope: year}, fault.OverLimit, "fewer periods"},
		"series":     {service.TrendRequest{Queries: slices.Repeat(signin, 51)}, fault.OverLimit, "leave some out"},
		"points":     {service.TrendRequest{Queries: signin, Split: service.Split{By: "shop", Top: "401"}, Scope: year}, fault.OverLimit, "lower top"},
		"rows":       {service.BreakdownRequest{Query: "all", By: []string{"shop", "street"}}, fault.OverLimit, "take one dimension"},
		"steps":      {service.FunnelRequest{Steps: slices.Repeat(signin, 11)}, fault.InvalidInput, "2 to 10 steps"},
		"window":     {service.FunnelRequest{Steps: slices.Repeat(signin, 2), Window: "366"}, fault.InvalidInput, "from 0 to 365"},
		"page":       {service.MembersRequest{Query: "all", Limit: "100001"}, fault.InvalidInput, "from 1 to 100000"},
		"sets read":  {service.TrendRequest{Queries: []string{"page:*"}, Unit: "hour", Scope: service.Scope{From: "today-149d"}}, fault.OverLimit, "150000 bitmaps; narrow"},
		"sets held":  {service.CountRequest{Query: strings.Join(days, " or "), Scope: year}, fault.OverLimit, "4000 sets at once; narrow it"},
		"length":     {service.CountRequest{Query: strings.Repeat("vip or ", 2300) + "vip"}, fault.OverLimit, "16000 characters; save parts"},
		"depth":      {service.CountRequest{Query: strings.Repeat("(", 41) + "vip" + strings.Repeat(")", 41)}, fault.OverLimit, "40 deep; save parts"},
	} {
		f.must(f.redis.Client.ConfigResetStat(t.Context()).Err())
		_, err := f.Run(t.Context(), c.request)
		if err == nil || fault.From(err).Code != c.code || !strings.Contains(err.Error(), c.advice) {
			t.Errorf("%s: got the error %v, want %s with %q", name, err, c.code, c.advice)
		}
		if f.bitmapsWereRead() {
			t.Errorf("%s: bitmaps were read", name)
		}
	}
	if f.expect("signin[2026-12-22] and vip", "2 complete"); !f.bitmapsWereRead() {
		t.Error("the reading of bitmaps does not show")
	}
}

func (f *fixture) bitmapsWereRead() bool {
	stats, err := f.redis.Client.Info(f.t.Context(), "commandstats").Result()
	f.must(err)
	return strings.Contains(stats, "cmdstat_get:") || strings.Contains(stats, "cmdstat_mget:")
}
