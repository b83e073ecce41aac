package model_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/amount"
)

// links finds every number of a result that has a count, so that a new one cannot be overlooked.
func links(result service.Result) []service.Number {
	var (
		found []service.Number
		walk  func(reflect.Value)
	)
	walk = func(v reflect.Value) {
		switch v.Kind() {
		case reflect.Pointer:
			walk(v.Elem())
		case reflect.Slice:
			for i := range v.Len() {
				walk(v.Index(i))
			}
		case reflect.Struct:
			switch part := v.Interface().(type) {
			case service.Number:
				found = append(found, part)
			case service.Cohort:
				found = append(found, service.Number{Count: part.Size, Who: part.Who})
			case service.Arm:
				found = append(found, service.Number{Count: part.Users, Who: part.Who.Users}, service.Number{Count: part.Converted, Who: part.Who.Converted},
					service.Number{Count: part.Doers, Who: part.Who.Doers})
			case service.LifecyclePoint:
				found = append(found, service.Number{Count: part.New, Who: part.Who.New}, service.Number{Count: part.Returning, Who: part.Who.Returning},
					service.Number{Count: part.Resurrected, Who: part.Who.Resurrected}, service.Number{Count: part.Dormant, Who: part.Who.Dormant})
			}
			for i := range v.NumField() {
				if v.Type().Field(i).IsExported() {
					walk(v.Field(i))
				}
			}
		default:
		}
	}
	walk(reflect.ValueOf(result))
	return slices.DeleteFunc(found, func(n service.Number) bool { return n.Count == nil })
}

// follow wants a number's link to give the same count, and that many members.
func follow(ctx context.Context, svc *service.Service, n service.Number) error {
	got, err := svc.Count(ctx, n.Who)
	if err != nil {
		return fmt.Errorf("following %+v: %w", n.Who, err)
	}
	var ids strings.Builder
	if err := export(ctx, svc, service.MembersRequest{Query: n.Who.Query, Scope: n.Who.Scope, Partial: true}, "txt", &ids); err != nil {
		return fmt.Errorf("exporting %+v: %w", n.Who, err)
	}
	if members := int64(strings.Count(ids.String(), "\n")); got.Count == nil || *got.Count != *n.Count || members != *n.Count {
		return fmt.Errorf("%d links to %+v, which counts %s and has %d members", *n.Count, n.Who, show(got.Count), members)
	}
	return nil
}

// conclude checks what all results share, and follows a few links.
func (w *world) conclude(t *rapid.T, result service.Result, s scope) {
	t.Helper()
	compareOutcome(t, result.Summary(), s)
	for numbers, i := links(result), 0; i < min(3, len(numbers)); i++ {
		must(t, follow(t.Context(), w.service, numbers[evenly(t, "link", len(numbers))]))
	}
}

// linkQuestions holds requests whose links are all followed, beside those of the analyses' samples.
var linkQuestions = map[string][]string{
	"inventory": {"kind=event", "kind=tag", "kind=dimension"},
	"narrowing": {"q=signin and city != 上海 and not order[ever]&from=today-6d", "q=vip or order xor active"},
	"overlap":   {"q=signin&q=order or vip&q=not page:*&from=yesterday"},
	"overview":  {"q=active&from=today-3d"},
	"trend": {
		"q=signin&q=first(order)&by=city&compare=previous&from=today-2d", "q=signin and order&unit=week&from=2026-W52",
		"q=active&unit=month&from=2026-12&by=city&top=2", "q=signin&unit=hour&to=yesterday",
		"q=signin and not order&measure=rolling-7&from=today-3d", "q=active&measure=dau/mau&from=today-3d",
	},
	"retention": {
		"start=first(signin)&from=2026-12-16&to=2026-12-18&periods=2&by=city",
		"start=order&return=signin and order&from=today-9d&to=today-7d&brackets=0,1,2-7,8-30",
		"start=signin&return=signin and order&mode=on-or-after&from=today-4d&periods=3",
		"start=signin&return=not active&mode=within&from=today-4d&periods=3",
		"start=signin&return=active&mode=streak&from=today-4d&periods=3",
		"start=register&return=signin&show=lines&mode=within&from=today-8d&to=today-6d",
		"start=order&mode=streak&unit=week&from=2026-W51&periods=3",
	},
	"breakdown": {"q=signin or order&by=city&compare=previous", "q=all&by=city&by=plan", "q=page:* and not vip&by=name&by=plan&from=today-2d"},
	"funnel":    {"step=signin and page:a&step=order&step=vip&step=page:*&window=2&from=today-5d", "step=active&step=order&step=page:b&window=1&from=today-3d&by=city"},
	"experiment": {
		"by=city&goal=order and not page:a&metric=sum(order, revenue)&from=today-3d", "arm=vip&arm=plan = pro&goal=order&exposure=signin&window=30",
		"arm=vip&arm=plan = pro&arm=page:b&goal=times(order) >= 2&metric=times(order)&exposure=register and signin&window=4&from=today-9d",
	},
	"lifecycle":  {"q=order&from=2026-12-17&to=2026-12-21", "q=signin and order&unit=week&from=2026-W51"},
	"stickiness": {"q=signin and not order&from=today-6d"},
	"streaks":    {"q=active", "q=signin&to=2027-01-01"},
}

func TestEveryNumberLinksToItsUsers(t *testing.T) {
	t.Parallel()
	svc := busyStore(t)
	for _, analysis := range service.Analyses() {
		questions := linkQuestions[analysis.Name]
		// A count and a metric are the results of totals with no count that leads elsewhere.
		if analysis.Totals && analysis.Name != "count" && analysis.Name != "metric" {
			questions = append(questions, service.Params(analysis.Sample()).Encode()+"&from=today-3d")
		}
		for _, question := range questions {
			for _, text := range []string{question, question + "&where=plan = pro or page:b"} {
				t.Run(analysis.Name+"?"+text, func(t *testing.T) { followAll(t, svc, analysis.New(), text) })
			}
		}
	}
}

func followAll(t *testing.T, svc *service.Service, request service.Request, text string) {
	params, err := url.ParseQuery(text)
	must(t, err)
	must(t, service.Bind(request, params))
	result, err := svc.Run(t.Context(), request)
	must(t, err)
	numbers := links(result)
	if !slices.ContainsFunc(numbers, func(n service.Number) bool { return *n.Count > 0 }) {
		t.Error("no number has users")
	}
	for _, n := range numbers {
		must(t, follow(t.Context(), svc, n))
	}
}

// busyStore has three weeks of 90 users, across the end of a year.
func busyStore(t *testing.T) *service.Service {
	now, random := time.Date(2027, 1, 5, 23, 30, 0, 0, time.UTC), rand.New(rand.NewPCG(1, 2))
	svc, err := service.Open(t.Context(), service.Config{Redis: redistest.Single(t).URL, Timezone: "UTC", Now: func() time.Time { return now }})
	must(t, err)
	t.Cleanup(func() { _ = svc.Close() })
	must(t, svc.Configure(t.Context(), "signin", service.NameSettings{Hourly: new(true)}))
	var (
		happened []service.Event
		updates  []service.UserUpdate
		vips     []service.UserID
	)
	for i, id := range slices.Concat(series("%d", 999_970, 1, 60), series("用户%d", 0, 1, 30)) {
		user := service.UserID(id)
		for day := range 21 {
			for j, event := range []string{"signin", "page:a", "order", "page:b", "register"} {
				if at := now.Add(-time.Duration(24*day+random.IntN(24)) * time.Hour); random.IntN(2+j) == 0 {
					happened = append(happened, service.Event{Event: event, User: user, Time: at.Format(time.RFC3339)})
					if event == "order" {
						happened[len(happened)-1].Amounts = &service.Amounts{"revenue": amount.Millionths(int64(i*i-day) * 250_000)}
					}
				}
			}
		}
		values := map[string]*string{"city": []*string{nil, &cities[0], &cities[1], &cities[2]}[i%4], "plan": new([]string{"free", "pro", "pro"}[i%3])}
		if updates = append(updates, service.UserUpdate{User: user, Dimensions: values}); i%5 < 2 {
			vips = append(vips, user)
		}
	}
	_, err = svc.Record(t.Context(), happened...)
	must(t, err)
	must(t, svc.UpdateUsers(t.Context(), updates...))
	_, err = svc.ChangeTag(t.Context(), service.TagChange{Tag: "vip", Add: vips})
	must(t, err)
	must(t, svc.SaveAudience(t.Context(), service.Audience{Name: "active", Query: "signin or order"}))
	return svc
}
