package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"rollcall/service"
	"rollcall/service/amount"
	"rollcall/service/period"
)

// visitorsPerLogin makes 10,000 anonymous users at the full size.
const visitorsPerLogin = 10_000

func (p population) logins() int { return max(10, p.Users/visitorsPerLogin) }

func visitorID(n int) service.UserID { return service.UserID("visitor-" + strconv.Itoa(n)) }

func anonymousID(n int) string { return service.AnonymousPrefix + string(visitorID(n)) }

// anonymous has active users and their orders, and anonymous ones who were active every day and paid on one.
var anonymous = &dataset{name: "anonymous", population: recent, write: func(ctx context.Context, s *site) error {
	err := s.loadDays(ctx, func(batch *service.Batch, day period.Day) error {
		err := s.addOrders(batch, day)
		for n := int(day - s.Days.From); n < s.logins() && err == nil; n += s.Days.Len() {
			err = batch.Add(service.Occurrence{Event: "order", User: anonymousID(n), Day: day, Amounts: []*amount.Amount{new(inCents(1990))}})
		}
		return err
	})
	if err == nil {
		err = s.loadDays(ctx, func(batch *service.Batch, day period.Day) error {
			err := batch.AddBitmap("active", day, s.quarter("active", day))
			for n := 0; n < s.logins() && err == nil; n++ {
				err = batch.AddDay("active", anonymousID(n), day)
			}
			return err
		})
	}
	return errors.Join(err, s.tidy(ctx, ""))
}}

// merges has each of those anonymous users log in as another of the active ones, and times warm questions before and meanwhile.
var merges = measurement{"merges", []*dataset{anonymous}, func(ctx context.Context, b *bench) error {
	s := b.sites[anonymous]
	return s.withService(ctx, service.Config{}, func(svc *service.Service) error {
		ctx, stop := context.WithCancelCause(ctx)
		ended := make(chan struct{})
		defer func() { stop(nil); <-ended }()
		go func() {
			defer close(ended)
			svc.KeepMerging(ctx, func(_ string, err error) { stop(err) })
		}()
		svc.Watch(ctx)
		return errors.Join(s.askDuringMerges(ctx, b, svc), context.Cause(ctx))
	})
}}

// timedQuestion has a question's times before the merges and during them.
type timedQuestion struct {
	name, work string
	// question gives that of a turn.
	question func(turn int) question
	took     [2]times
	last     answer
}

func (s *site) askDuringMerges(ctx context.Context, b *bench, svc *service.Service) error {
	same := func(request service.Request) func(int) question { return func(int) question { return ask(request) } }
	// No count of an earlier turn serves a question about another sample.
	sampled := func(turn int) service.Scope {
		scope := s.scope()
		scope.Where = fmt.Sprintf("sample(99%%, turn%d)", turn)
		return scope
	}
	asked := []*timedQuestion{
		{name: "union", work: "users over all days, asked before", question: same(service.CountRequest{Query: "active", Scope: s.scope()})},
		{name: "revenue", work: "daily revenue, asked before", question: same(dailyRevenue(s.population, nil))},
		{name: "retention", work: "retention table, asked before", question: same(retentionRequest(s.population))},
		{name: "new-trend", work: "daily trend of a new sample", question: func(turn int) question {
			return ask(service.TrendRequest{Queries: []string{"active"}, Scope: sampled(turn)})
		}},
		{name: "new-retention", work: "retention table of a new sample", question: func(turn int) question {
			request := retentionRequest(s.population)
			request.Scope = sampled(turn)
			return ask(request)
		}},
	}
	turn := 0
	askAll := func(phase int) (err error) {
		for _, q := range asked {
			turn++
			if q.last, err = q.question(turn).put(ctx, svc); err != nil {
				return err
			}
			q.took[phase] = append(q.took[phase], q.last.Took)
		}
		return nil
	}
	for range 5 * b.runs {
		if err := askAll(0); err != nil {
			return err
		}
	}
	users, revenue, owners := asked[0].last.Numbers[0], asked[1].last.Numbers, s.activeOn(s.Days.From)
	logins, began := s.logins(), time.Now()
	for n := range logins {
		login := service.Alias{Anonymous: visitorID(n), User: service.UserID(fmt.Sprint(owners[n*(len(owners)/logins)]))}
		if _, err := svc.Link(ctx, login); err != nil {
			return err
		}
	}
	for waiting := true; waiting; {
		err := askAll(1)
		if err == nil {
			waiting, err = svc.Home().Store.MergesWait(ctx)
		}
		if err != nil {
			return err
		}
	}
	b.add(processTable, verdict{}, comma(logins)+" merges, beside those questions", times{time.Since(began)}.String())
	for _, q := range asked {
		b.addPair("merges-"+q.name, q.work+", during the merges", "before them", q.took[0][1:], q.took[1])
		b.add(processTable, verdict{}, q.work+", during the merges", spreadOf(q.took[1]))
	}
	if err := askAll(1); err != nil {
		return err
	}
	return errors.Join(agree([]int64{users - int64(logins)}, asked[0].last.Numbers), agree(revenue, asked[1].last.Numbers))
}
