package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"rollcall/service"
	"rollcall/service/period"
)

// product is a store with all that the pages show.
type product struct {
	name  string
	data  *dataset
	id    func(user int) string
	pages func(population) int
}

var (
	smallStore = newProduct("small", strconv.Itoa,
		func(s size) size { return size{min(s.Users/100, 10_000), s.yearDays()} }, func(p population) int { return min(p.Users/10, 1000) })
	scatteredStore = newProduct("scattered", func(user int) string { return strconv.FormatInt(13_000_000_000+int64(user)*6997%7_000_000_000, 10) },
		func(s size) size { return size{s.Users / 100, s.Days} }, func(population) int { return 10 })
)

func newProduct(name string, id func(int) string, sized func(size) size, pages func(population) int) *product {
	p := &product{name: name, id: id, pages: pages}
	p.data = &dataset{
		name:       "the " + name + " store",
		population: func(s size) population { return recent(sized(s)) },
		write: func(ctx context.Context, s *site) error {
			if err := s.load(ctx, func(batch *service.Batch) error { return p.gather(batch, s.population) }); err != nil {
				return err
			}
			return s.tidy(ctx, "")
		},
	}
	return p
}

func signsIn(user int, day period.Day) bool { return draw(user, int(day), 4) == 0 }

// gather has a quarter sign in each day, a quarter of those fill a cart, and a quarter of those
// buy. In the last month each visit also sees a page.
func (p *product) gather(batch *service.Batch, of population) (err error) {
	pages := numbered("page:%d", p.pages(of))
	for user := 0; user < of.Users && err == nil; user++ {
		id := p.id(user)
		err = batch.SetValue(city.name, id, city.values[city.of(user)])
		for day := of.Days.From; day <= of.Days.To; day++ {
			for depth, event := range []string{"signin", "cart", "buy"} {
				if draw(user, int(day), 4<<(2*depth)) == 0 {
					err = errors.Join(err, batch.AddDay(event, id, day))
				}
			}
			if signsIn(user, day) && day > of.Days.To-30 {
				err = errors.Join(err, batch.AddDay(pages[draw(user, -int(day), len(pages))], id, day))
			}
		}
	}
	return err
}

type page struct {
	name    string
	request service.Request
}

func (p *product) questions(of population) []page {
	month := service.Scope{To: of.Days.To.String(), From: max(of.Days.From, of.Days.To-29).String()}
	return []page{
		{"overview", service.OverviewRequest{Query: "signin", Scope: month}},
		{"audience", service.NarrowingRequest{Query: "signin and not buy and city != " + city.values[city.of(0)], Scope: month}},
		{"users of any page", service.CountRequest{Query: "page:*", Scope: month}},
		{"overlap", service.OverlapRequest{Queries: []string{"signin", "cart", "buy"}, Scope: month}},
		{"trend", service.TrendRequest{Queries: []string{"signin"}, Scope: month}},
		{"retention", service.RetentionRequest{Start: "signin", Scope: month}},
		{"breakdown by city", service.BreakdownRequest{Query: "signin", By: []string{city.name}, Scope: month}},
		{"ranking of pages", service.BreakdownRequest{Query: "page:*", By: []string{service.ByName}, Scope: month}},
		{"funnel", service.FunnelRequest{Steps: []string{"signin", "cart", "buy"}, Scope: month}},
		{"lifecycle", service.LifecycleRequest{Query: "signin", Scope: month}},
		{"stickiness", service.StickinessRequest{Query: "signin", Scope: month}},
		{"streaks", service.StreaksRequest{Query: "signin", Scope: month}},
		{"members", service.MembersRequest{Query: "signin", Scope: month}},
		{"user", service.UserRequest{ID: p.id(1)}},
		{"catalog", service.CatalogRequest{}},
		{"data", service.InventoryRequest{}},
		{"memory", service.MemoryRequest{}},
	}
}

// pagesOf has no recipe. It checks that the store holds what was written, and that no answer is empty.
// All the questions of a store share one goal.
func pagesOf(p *product) measurement {
	name := "pages-" + p.name
	return measurement{name, []*dataset{p.data, active}, func(ctx context.Context, b *bench) error {
		s, large := b.sites[p.data], b.sites[active]
		limit, err := retention.times(ctx, b, large, large.population, warm)
		if err != nil {
			return err
		}
		signedIn := 0
		for user := range s.Users {
			if signsIn(user, s.Days.To) {
				signedIn++
			}
		}
		if err := s.counts(ctx, "signin", s.lastDay(), signedIn); err != nil {
			return err
		}
		store := fmt.Sprintf("%s: %s users, %d days, %s pages", p.name, comma(s.Users), s.Days.Len(), comma(p.pages(s.population)))
		for _, page := range p.questions(s.population) {
			took, err := b.repeat(func(int) (time.Duration, error) {
				got, err := b.spawn(ctx, s, name+"-"+page.name, trial{State: cold, Ask: []question{ask(page.request)}})
				if err != nil {
					return 0, err
				}
				return got.Answers[0].Took, notEmpty(got.Answers[0].Numbers)
			})
			if err != nil {
				return fmt.Errorf("%s: %w", page.name, err)
			}
			longer := took.over(limit)
			v := judge(name, longer)
			if _, audit := page.request.(service.MemoryRequest); audit { // it must read every key
				v = verdict{}
			}
			b.add(pagesTable, v, store, page.name, took.String(), limit.String(), figure(longer))
			store = ""
		}
		return nil
	}}
}
