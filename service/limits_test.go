package service_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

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
	wordy := "signin and shop in (" + strings.Repeat("100, ", 3000) + "1)"
	tangled := make([]string, 50) // each takes 60 steps of its own on each day
	for i := range tangled {
		terms := make([]string, 60)
		for n := range terms {
			terms[n] = fmt.Sprintf("page:%d and not page:%d", (i+n)%20, (i+n+1+n/20+3*(i/20))%20)
		}
		tangled[i] = strings.Join(terms, " xor ")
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
		"experiment": {service.ExperimentRequest{Arms: []string{"order", "not order"}, Goal: "order", Exposure: "signin", Scope: years}, fault.OverLimit, "narrow the range"},
		"stickiness": {service.StickinessRequest{Query: "signin", Scope: years}, fault.OverLimit, "narrow the range"},
		"funnel":     {service.FunnelRequest{Steps: []string{"signin", "order"}, Scope: years}, fault.OverLimit, "narrow the range"},
		"function":   {service.CountRequest{Query: "days(signin) > 1", Scope: years}, fault.OverLimit, "narrow the range"},
		"offsets":    {service.RetentionRequest{Start: "signin", Periods: "3701"}, fault.InvalidInput, "from 0 to 3700"},
		"brackets":   {service.RetentionRequest{Start: "signin", Brackets: "1-3701"}, fault.InvalidInput, "up to 3700"},
		"spanned":    {service.RetentionRequest{Start: "signin", Brackets: "0-3700,1"}, fault.InvalidInput, "3701 offsets together"},
		"wide":       {service.RetentionRequest{Start: "signin", Brackets: "0-3700", Scope: service.Scope{From: "today-3699d"}}, fault.OverLimit, "narrow it"},
		"cell text":  {service.RetentionRequest{Start: wordy, Periods: "60", Scope: year}, fault.OverLimit, "50 MB; save long queries"},
		"point text": {service.TrendRequest{Queries: []string{wordy}, Split: service.Split{By: "shop", Top: "401"}}, fault.OverLimit, "50 MB; save long queries"},
		"cells":      {service.RetentionRequest{Start: "signin", Periods: "365", Scope: year}, fault.OverLimit, "fewer periods"},
		"series":     {service.TrendRequest{Queries: slices.Repeat(signin, 51)}, fault.OverLimit, "leave some out"},
		"points":     {service.TrendRequest{Queries: signin, Split: service.Split{By: "shop", Top: "401"}, Scope: year}, fault.OverLimit, "lower top"},
		"rows":       {service.BreakdownRequest{Query: "all", By: []string{"shop", "street"}}, fault.OverLimit, "take one dimension"},
		"steps":      {service.FunnelRequest{Steps: slices.Repeat(signin, 11)}, fault.InvalidInput, "2 to 10 steps"},
		"window":     {service.FunnelRequest{Steps: slices.Repeat(signin, 2), Window: "366"}, fault.InvalidInput, "from 0 to 365"},
		"page":       {service.MembersRequest{Query: "all", Limit: "100001"}, fault.InvalidInput, "from 1 to 100000"},
		"sets read":  {service.TrendRequest{Queries: []string{"page:*"}, Unit: "hour", Scope: service.Scope{From: "today-149d"}}, fault.OverLimit, "150000 bitmaps; narrow"},
		"sets held":  {service.CountRequest{Query: strings.Join(days, " or "), Scope: year}, fault.OverLimit, "4000 sets at once; narrow it"},
		"plan":       {service.TrendRequest{Queries: tangled, Scope: service.Scope{From: "today-149d"}}, fault.OverLimit, "400000 steps; narrow it"},
		"one day on": {service.TrendRequest{Queries: signin, Scope: service.Scope{From: "today-3700d"}}, fault.OverLimit, "more than 3700 days"},
		"day by day": {service.CountRequest{Query: "days(signin[last 3701d]) > 1"}, fault.OverLimit, "at most 3700 days"},
		"top":        {service.TrendRequest{Queries: signin, Split: service.Split{By: "shop", Top: "1001"}}, fault.InvalidInput, "from 1 to 1000"},
		"overlap":    {service.OverlapRequest{Queries: slices.Repeat(signin, 4)}, fault.InvalidInput, "three"},
		"earliest":   {service.CountRequest{Query: "signin", Scope: service.Scope{From: "1899-12-31"}}, fault.InvalidInput, "1900"},
		"latest":     {service.CountRequest{Query: "signin", Scope: service.Scope{To: "2200-01-01"}}, fault.InvalidInput, "2199"},
		"users":      {service.CalculatorRequest{Users: "10000000001"}, fault.InvalidInput, "10,000,000,000"},
		"estimate":   {service.CalculatorRequest{Users: "1", Days: "3701"}, fault.InvalidInput, "3,700"},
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

func TestAWritePastALimitIsRefused(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	ctx, x := t.Context(), func(n int) string { return strings.Repeat("x", n) }
	for limit, write := range map[int]func(n int) error{
		256: func(n int) error {
			_, err := f.Record(ctx, service.Event{Event: "signin", User: service.UserID(x(n))})
			return err
		},
		200: func(n int) error {
			_, err := f.Record(ctx, service.Event{Event: x(n), User: "1"})
			return err
		},
		2000: func(n int) error {
			return f.SaveAudience(ctx, service.Audience{Name: "one", Query: "id in 1..1", Description: x(n)})
		},
		36500: func(n int) error {
			_, err := f.ChangeTag(ctx, service.TagChange{Tag: "vip", Add: idsUpTo(1), Keep: fmt.Sprint(n, "d")})
			return err
		},
		1000: func(n int) error {
			_, err := f.Inventory(ctx, service.InventoryRequest{Limit: fmt.Sprint(n)})
			return err
		},
	} {
		f.expectFault(write(limit+1), fault.InvalidInput, fmt.Sprint(limit))
		f.must(write(limit))
	}
}

func TestAStoreTakesAThousandAttachments(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	others := map[string]string{}
	for n := range 999 {
		others[fmt.Sprint("t", n)] = fmt.Sprintf(`{"name":"t%d","pattern":"t%[1]d","kind":"tag"}`, n)
	}
	f.must(f.redis.Client.HSet(t.Context(), f.prefix+":{catalog}:attachments", others).Err())
	f.setBits("members", 0, 1)
	f.attach("last", "members")
	_, err := f.Attach(t.Context(), service.Attachment{Name: "more", Pattern: "members"})
	f.expectFault(err, fault.OverLimit, "1000 attachments")
}

func TestAFifthAuditIsRefused(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.must(f.redis.Client.ClientPause(t.Context(), time.Minute).Err())
	f.redisDown = true
	ctx, leave := context.WithCancel(t.Context())
	defer leave()
	failures := make(chan error, 5)
	for n := range cap(failures) {
		go func() {
			_, err := f.Memory(ctx, service.MemoryRequest{Match: fmt.Sprint(n, "*")})
			failures <- err
		}()
	}
	f.expectFault(<-failures, fault.Throttled, "4 audits are running")
}

func TestADiscoveryProposesUpTo500Families(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	word := func(n int) string { return "set" + string(rune('g'+n%20)) + string(rune('g'+n/20)) }
	for n := range 501 {
		f.setBits(word(n/2)+[]string{":", "_"}[n%2]+word(n/2)+[]string{":2026-12-24", "_20261224"}[n%2], 0, 90)
	}
	found, err := f.Discover(t.Context(), nil)
	if f.must(err); len(found.Proposals) != 500 || !strings.Contains(strings.Join(found.Notes, " "), "1 more") {
		t.Errorf("there are %d proposals, and the notes %q", len(found.Proposals), found.Notes)
	}
}
