package service_test

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/internal/sample"
	"rollcall/service/message"
)

// sampleNow is 00:30 on 26 December in Shanghai, and still the 25th in UTC.
var sampleNow = time.Date(2026, 12, 26, 0, 30, 0, 0, time.FixedZone("", 8*60*60))

func openForSample(t *testing.T, config service.Config) *service.Service {
	t.Helper()
	config.Timezone, config.Now = "Asia/Shanghai", sampleNow.UTC
	svc, err := service.Open(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = svc.Close() })
	return svc
}

// sampleCounts answers some queries from the model alone.
func sampleCounts(request service.GenerateRequest) map[string]int64 {
	counts := map[string]int64{"all": int64(request.Users), "not all": 0}
	product := sample.New(request.Users, request.Days, request.Seed, sampleNow)
	for number := range product.Segments() {
		users := product.Segment(number)
		for day := range users.Days {
			for event, name := range sample.Events {
				counts[name.String()+"["+day.Day.String()+"]"] += int64(day.Events[event].Len())
			}
		}
		for tag, name := range sample.Tags {
			counts[name.String()] += int64(users.Tag(sample.Tag(tag)).Len())
		}
		for i, dimension := range sample.Dimensions {
			byValue := make([]int64, len(dimension.Values)+1)
			for _, value := range users.Values[i] {
				byValue[value]++
			}
			for j, value := range message.Strings(dimension.Values) {
				counts[dimension.Name.String()+` = "`+value+`"`] += byValue[j+1]
			}
		}
	}
	return counts
}

func TestGenerateStoresTheModel(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		url             string
		users, segments int
	}{
		"Redis":     {redistest.Single(t).URL, 1_050_000, 2},
		"miniredis": {"redis://" + miniredis.RunT(t).Addr(), 20_000, 1},
	} {
		t.Run(name, func(t *testing.T) {
			svc := openForSample(t, service.Config{Redis: c.url})
			request := service.GenerateRequest{Users: c.users, Days: 9, Seed: 7, Amounts: true}
			steps := 0
			err := svc.Generate(t.Context(), request, func(done, total int) {
				if steps++; done != steps || total != 9*c.segments {
					t.Errorf("step %d was reported as %d of %d", steps, done, total)
				}
			})
			if err != nil || steps != 9*c.segments {
				t.Fatalf("after %d steps: %v", steps, err)
			}
			for query, want := range sampleCounts(request) {
				got, err := svc.Count(t.Context(), service.CountRequest{Query: query})
				if err != nil {
					t.Fatalf("%s: %v", query, err)
				}
				state := service.Complete
				if strings.HasSuffix(query, "[2026-12-26]") {
					state = service.Partial
				}
				if got.State != state || *got.Count != want {
					t.Errorf("%s is %d and %s, want %d and %s", query, *got.Count, got.State, want, state)
				}
			}
			checkSampleHours(t, svc, request)
			checkSampleTotals(t, svc, request)
		})
	}
}

func checkSampleTotals(t *testing.T, svc *service.Service, request service.GenerateRequest) {
	t.Helper()
	const cents, times, onWeb = "100 * sum(order, revenue)", "times(order{platform = ios})", "users(signin{platform = web and version = 5.1}[2026-12-25])"
	want := map[string]int64{}
	product := sample.New(request.Users, request.Days, request.Seed, sampleNow)
	for number := range product.Segments() {
		users := product.Segment(number)
		for day := range users.Days {
			if day.Day != product.Days().To-1 {
				continue
			}
			for o := range users.Orders(day) {
				if want[cents] += o.Cents; o.Client.Platform() == "ios" {
					want[times]++
				}
			}
			for o := range users.Visits(day) {
				if o.Client.Platform() == "web" {
					want[onWeb]++
				}
			}
		}
	}
	for _, metric := range []string{cents, times, onWeb} {
		got, err := svc.Metric(t.Context(), service.MetricRequest{Metric: metric, Scope: service.Scope{From: "yesterday", To: "yesterday"}})
		if err != nil || got.State != service.Complete || got.Value.String() != strconv.FormatInt(want[metric], 10) || want[metric] == 0 {
			t.Errorf("%s is %+v (%v), want %d", metric, got, err, want[metric])
		}
	}
}

func checkSampleHours(t *testing.T, svc *service.Service, request service.GenerateRequest) {
	t.Helper()
	var want [24]int64
	product := sample.New(request.Users, request.Days, request.Seed, sampleNow)
	for number := range product.Segments() {
		for day := range product.Segment(number).Days {
			for clock, members := range day.SigninHours {
				if day.Day.String() == "2026-12-20" {
					want[clock] += int64(members.Len())
				}
			}
		}
	}
	trend, err := svc.Trend(t.Context(), service.TrendRequest{
		Queries: []string{"signin"}, Unit: "hour", Scope: service.Scope{From: "2026-12-19", To: "2026-12-20"},
	})
	if err != nil {
		t.Fatal(err)
	}
	points := trend.Series[0].Points
	if points[23].State != service.Missing {
		t.Errorf("an hour from before hours were kept is %s", points[23].State)
	}
	for clock, count := range want {
		if point := points[24+clock]; point.State != service.Complete || *point.Count != count {
			t.Errorf("%s is %+v, want %d", point.Period, point.Number, count)
		}
	}
}

func TestGenerateRefusesAndWritesNothing(t *testing.T) {
	t.Parallel()
	redis := redistest.Single(t)
	small := service.GenerateRequest{Users: 10, Days: 2}
	for _, c := range []struct {
		code    fault.Code
		want    string
		request service.GenerateRequest
		ids     string
		before  func(*service.Service) error
	}{
		{code: fault.InvalidInput, want: "users, not 0", request: service.GenerateRequest{Days: 2}},
		{code: fault.InvalidInput, want: "users, not 1000000001", request: service.GenerateRequest{Users: 1_000_000_001, Days: 2}},
		{code: fault.InvalidInput, want: "days, not -1", request: service.GenerateRequest{Users: 10, Days: -1}},
		{code: fault.InvalidInput, want: "days, not 1001", request: service.GenerateRequest{Users: 10, Days: 1001}},
		{code: fault.InvalidInput, want: "up to 400 days, not 401", request: service.GenerateRequest{Users: 100_000_000, Days: 401}},
		{code: fault.Conflict, want: "ids as text", request: small, ids: "text"},
		{code: fault.Conflict, want: `the event "login"`, request: small, before: func(svc *service.Service) error {
			_, err := svc.Record(t.Context(), service.Event{Event: "login", User: "1"})
			return err
		}},
		{code: fault.Conflict, want: `the tag "vip"`, request: small, before: func(svc *service.Service) error {
			_, err := svc.ChangeTag(t.Context(), service.TagChange{Tag: "vip", Add: []service.UserID{"1"}})
			return err
		}},
	} {
		svc := openForSample(t, service.Config{Redis: redis.URL, Prefix: c.want, IDs: c.ids})
		if c.before != nil {
			if err := c.before(svc); err != nil {
				t.Fatal(err)
			}
		}
		keys := redis.Client.DBSize(t.Context()).Val()
		err := svc.Generate(t.Context(), c.request, nil)
		if err == nil || !strings.Contains(err.Error(), c.want) || fault.From(err).Code != c.code {
			t.Errorf("got %v, want %s with %q", err, c.code, c.want)
		}
		if after := redis.Client.DBSize(t.Context()).Val(); after != keys {
			t.Errorf("%s: the keys went from %d to %d", c.want, keys, after)
		}
	}
}

func TestGenerateCutShortIsNotComplete(t *testing.T) {
	t.Parallel()
	svc := openForSample(t, service.Config{Redis: redistest.Single(t).URL})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := svc.Generate(ctx, service.GenerateRequest{Users: 1000, Days: 5}, func(int, int) { cancel() })
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want it cancelled", err)
	}
	got, err := svc.Count(t.Context(), service.CountRequest{Query: "signin[yesterday]"})
	if err != nil || got.State != service.Partial {
		t.Errorf("got %+v, %v; want a partial count", got, err)
	}
}

// The Lua of the demo's built-in server has a small stack, and its string.byte gives every byte unless it is told which.
func TestTheBuiltInServerAddsToALongList(t *testing.T) {
	t.Parallel()
	svc := openForSample(t, service.Config{Redis: "redis://" + miniredis.RunT(t).Addr()})
	var events []service.Event
	for _, user := range idsUpTo(2000) {
		events = append(events, service.Event{Event: "signin", User: user})
	}
	if _, err := svc.Record(t.Context(), events...); err != nil {
		t.Fatal(err)
	}
	first, err := svc.Record(t.Context(), events[0], service.Event{Event: "signin", User: "2001"})
	if err != nil || first[0] || !first[1] {
		t.Errorf("got %v, %v; want only the second to be first", first, err)
	}
}
