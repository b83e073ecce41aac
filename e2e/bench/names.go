package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"rollcall/service"
	"rollcall/service/period"
	"rollcall/views/analysis"
)

const (
	// popularPages are the names that both stores have. A quarter of the users see each of them each day.
	popularPages = 20
	// shownUser's page is timed, and otherUser's warms a process up. They see only popular pages.
	shownUser, otherUser = 0, 1
)

var (
	fewNames  = namedPages("few names", func(population) int { return popularPages })
	manyNames = namedPages("many names", population.mostNames)
)

// mostNames is 20,000 at the full size, which is all that a store allows by default.
func (p population) mostNames() int { return min(20_000, max(2*popularPages, 2*p.Users)) }

func pageName(page int) string { return "page:" + strconv.Itoa(page) }

func seesPopular(user, page int, day period.Day) bool {
	return draw(user*popularPages+page, int(day), 4) == 0
}

// namedPages is a store of pages that are all seen every day: those that are not popular by two users.
func namedPages(name string, pages func(population) int) *dataset {
	gather := func(batch *service.Batch, p population, page int) error {
		name := pageName(page)
		for day := p.Days.From; day <= p.Days.To; day++ {
			var users []int
			if page < popularPages {
				for user := range p.Users {
					if seesPopular(user, page, day) {
						users = append(users, user)
					}
				}
			} else {
				const first = otherUser + 1
				users = []int{first + draw(2*page, int(day), p.Users-first), first + draw(2*page+1, int(day), p.Users-first)}
			}
			for _, user := range users {
				if err := batch.AddDay(name, strconv.Itoa(user), day); err != nil {
					return err
				}
			}
		}
		return nil
	}
	return &dataset{
		name:       name,
		population: func(s size) population { return recent(size{max(10, s.Users/10_000), s.Days}) },
		write: func(ctx context.Context, s *site) error {
			return s.loadPages(ctx, pages(s.population), func(batch *service.Batch, page int) error { return gather(batch, s.population, page) })
		},
	}
}

// loadPages imports many names, some at a time, and then runs upkeep.
func (s *site) loadPages(ctx context.Context, pages int, gather func(batch *service.Batch, page int) error) error {
	const pagesInBatch = 2500
	err := inParallel(ctx, pages, pagesInBatch, func(ctx context.Context, from, to int) error {
		return s.load(ctx, func(batch *service.Batch) error {
			for page := from; page < to; page++ {
				if err := gather(batch, page); err != nil {
					return err
				}
			}
			return nil
		})
	})
	if err != nil {
		return err
	}
	return s.tidy(ctx, "")
}

var (
	userPageUsual = userPage("user-page", "one user's page", func(id string) service.UserRequest {
		var page analysis.UserPage
		page.Asked.ID = id
		page.Suggest()
		return page.Asked
	})
	userPageAll = userPage("user-page-all", "one user's page with every name looked at", func(id string) service.UserRequest {
		return service.UserRequest{ID: id}
	})
)

// userPage asks for a user who has done the same in a store of few names and in one of many.
func userPage(name, work string, request func(id string) service.UserRequest) measurement {
	return measurement{name, []*dataset{fewNames, manyNames}, func(ctx context.Context, b *bench) error {
		few, many := b.sites[fewNames], b.sites[manyNames]
		for _, state := range []state{cold, warm} {
			t := trial{State: state, Ask: []question{ask(request(strconv.Itoa(shownUser)))}}
			if state == warm {
				t.WarmUp = []question{ask(request(strconv.Itoa(otherUser)))}
			}
			err := b.compare(ctx, pair{
				name: name, work: fmt.Sprintf("%s, at %s names", work, comma(many.mostNames())),
				against: fmt.Sprintf("the same at %d names", popularPages), state: state,
				usual: contender{few, t}, tested: contender{many, t}, want: few.shownUsersDays(),
			})
			if err != nil {
				return err
			}
		}
		return nil
	}}
}

// shownUsersDays is the numbers of the right answer: no dimensions, then the days of each page in the order of their names.
func (p population) shownUsersDays() []int64 {
	days := map[string][]int64{}
	for page := range popularPages {
		for day := p.Days.From; day <= p.Days.To; day++ {
			if seesPopular(shownUser, page, day) {
				days[pageName(page)] = append(days[pageName(page)], int64(day))
			}
		}
	}
	numbers := []int64{0}
	for _, name := range slices.Sorted(maps.Keys(days)) {
		numbers = append(numbers, days[name]...)
	}
	return numbers
}
