package service_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"rollcall/service"
	"rollcall/service/fault"
)

func (f *fixture) start(request service.CampaignRequest) *service.Campaign {
	f.t.Helper()
	campaign, _, err := f.StartCampaign(f.t.Context(), request)
	f.must(err)
	return campaign
}

func (f *fixture) expectNoCampaign() {
	f.t.Helper()
	if keys := slices.Concat(f.keys("*:name:spring*"), f.keys("*:tag:spring*")); len(keys) > 0 {
		f.t.Errorf("a campaign has left %q", keys)
	}
}

func TestACampaignDividesItsAudienceByASample(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	users := append(idsUpTo(3000), "1000001", "4294967295", "张三", "ann", "bo")
	f.record("signin", "2026-12-22", users...)
	f.tag("blocked", "", "1", "2", "3", "ann")
	const audience = "(signin[2026-12-22] and not blocked)"
	for sample, request := range map[string]service.CampaignRequest{
		`sample(10%, "春 节")`:     {Name: " 春 节"},
		"sample(62.5%, quarter)": {Name: "spring", Holdout: "62.50 %", Salt: "quarter"},
	} {
		request.Query, request.To, request.Where = "signin", "2026-12-22", "not blocked"
		c := f.start(request)
		f.expect(fmt.Sprintf("%q xor %s and %s", c.Holdout.Tag, audience, sample), "0 complete")
		f.expect(fmt.Sprintf("%q xor %s and not %s", c.Treated.Tag, audience, sample), "0 complete")
		f.expect(c.Holdout.Who.Query, fmt.Sprint(*c.Holdout.Count, " complete"))
		f.expect(c.Treated.Who.Query, fmt.Sprint(3001-*c.Holdout.Count, " complete"))
	}
	f.expectNoProblems()

	f.now = f.now.Add(7 * 24 * time.Hour)
	for _, tag := range []string{"spring:holdout-62.5", "spring:treated-37.5"} {
		c, err := f.CampaignOf(t.Context(), tag)
		f.must(err)
		params := c.ExperimentParams()
		if got, want := params.Encode(), "arm=spring%3Aholdout-62.5&arm=spring%3Atreated-37.5&from=2026-12-25&weights=62.5%2C37.5"; got != want {
			t.Errorf("a week later %s leads to %s, want %s", tag, got, want)
		}
		request := service.ExperimentRequest{Goal: "signin"}
		f.must(service.Bind(&request, params))
		result, err := f.Experiment(t.Context(), request)
		if f.must(err); result.Arms[0].Name != c.Holdout.Tag || *result.ImbalanceP < 0.01 {
			t.Errorf("the control is %s, and the sizes fit the weights with p = %g", result.Arms[0].Name, *result.ImbalanceP)
		}
	}
	f.must(f.Delete(t.Context(), "spring:holdout-62.5"))
	for _, tag := range []string{"spring:treated-37.5", "blocked"} {
		if c, err := f.CampaignOf(t.Context(), tag); c != nil || err != nil {
			t.Errorf("%s belongs to the campaign %+v, %v", tag, c, err)
		}
	}
}

func TestARefusedCampaignWritesNothing(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.record("signin", "2026-12-22", idsUpTo(30)...)
	f.tag("vip", "", idsUpTo(30)...)
	f.tag("crowd", "", idsUpTo(1000)...)
	f.must(f.DeleteDays(t.Context(), service.DayRange{Event: "signin", From: "2026-12-22", To: "2026-12-22"}))
	for _, c := range []struct {
		request      service.CampaignRequest
		field, words string
	}{
		{service.CampaignRequest{Query: "vip"}, "name", "empty"},
		{service.CampaignRequest{Name: strings.Repeat("x", 1000), Query: "vip"}, "name", "bytes"},
		{service.CampaignRequest{Name: "spring", Query: "vip", Holdout: "100%"}, "holdout", "99.99%"},
		{service.CampaignRequest{Name: "spring", Query: "vip", Holdout: "0"}, "holdout", "0.01%"},
		{service.CampaignRequest{Name: "spring", Query: "vip", Keep: "soon"}, "keep", "not a lifetime"},
		{service.CampaignRequest{Name: "spring", Query: "vipp"}, "q", "vipp"},
		{service.CampaignRequest{Name: "spring", Query: "not crowd"}, "q", "nobody is in the audience"},
		{service.CampaignRequest{Name: "spring", Query: "id in 1..13"}, "holdout", "holds out nobody from an audience of 13 users"},
		{service.CampaignRequest{Name: "spring", Query: "id = 14"}, "holdout", "holds out everybody"},
		{service.CampaignRequest{Name: "spring", Query: "sample(20%, spring)"}, "salt", "a sample of the same salt"},
		{service.CampaignRequest{Name: "spring", Query: "not signin[last 7d]"}, "partial", "wrong users"},
	} {
		_, _, err := f.StartCampaign(t.Context(), c.request)
		if err == nil || fault.From(err).Field != c.field || !strings.Contains(err.Error(), c.words) {
			t.Errorf("%.100v gives the error %v, want one about %s with %q", fmt.Sprint(c.request), err, c.field, c.words)
		}
	}
	f.expectNoCampaign()

	f.start(service.CampaignRequest{Name: "spring", Query: "not signin[last 7d]", Partial: true})
	_, _, err := f.StartCampaign(t.Context(), service.CampaignRequest{Name: "spring", Query: "vip", Holdout: "50"})
	if f.expectFault(err, fault.Conflict, "spring:treated-90 is already a tag"); len(f.keys("*-50")) > 0 {
		t.Error("a second campaign has the name of the first")
	}
}

func TestRepeatsOfACampaignStartOne(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.tag("vip", "", idsUpTo(30)...)
	var (
		repeats sync.WaitGroup
		starts  atomic.Int64
	)
	for range 3 {
		repeats.Go(func() {
			c, started, err := f.Once("key").StartCampaign(t.Context(), service.CampaignRequest{Name: "spring", Query: "vip"})
			if err != nil || *c.Holdout.Count != 4 || *c.Treated.Count != 26 {
				t.Errorf("a repeat gives %+v, %v", c, err)
			} else if started {
				starts.Add(1)
			}
		})
	}
	if repeats.Wait(); starts.Load() != 1 {
		t.Errorf("the campaign started %d times", starts.Load())
	}
}

func startingSpring(ctx context.Context, svc *service.Service) (string, error) {
	_, _, err := svc.StartCampaign(ctx, service.CampaignRequest{Name: "spring", Query: "signin[2026-12-22]"})
	return "", err
}

// Of the users in these tests, sample(10%, spring) has 14 and 17.
func TestACampaignThatWasStoppedLeavesNeitherTag(t *testing.T) {
	eachStop(t, importingSignIns("1", "14", "1000001"), startingSpring, func(f *fixture, do func(call) string) {
		f.expectNoCampaign()
		f.redis.Client.Del(t.Context(), f.prefix+":lock:campaigns") // a call that is stopped as it takes the lock leaves it to expire
		do(startingSpring)
		f.expect("spring:holdout-10 and id = 14", "1 complete")
		f.expectNoProblems()
	})
}

func TestACampaignReadsItsAudienceOnceWhileEventsArrive(t *testing.T) {
	runInterleavings(t, []interleaving{{
		"of both arms", signingIn(twoDays[0], "1", "14"), startingSpring, signingIn(twoDays[0], "2", "17"),
		[]string{"spring:holdout-10", "spring:treated-90"},
	}})
}

func TestACampaignThatWasKilledIsBegunAfresh(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.record("signin", "2026-12-22", "1", "2", "14")
	f.start(service.CampaignRequest{Name: "spring", Query: "all", Holdout: "20"})
	for _, tag := range []string{"spring:holdout-20", "spring:treated-80"} { // as a killed process leaves them
		record := f.prefix + ":{catalog}:name:" + tag
		f.must(f.redis.Client.HSet(t.Context(), record, "term", fmt.Sprint(f.now.Unix(), ":0:1:0")).Err())
	}
	if c, err := f.CampaignOf(t.Context(), "spring:holdout-20"); c != nil || err != nil {
		t.Errorf("unfinished tags are the campaign %+v, %v", c, err)
	}
	f.start(service.CampaignRequest{Name: "spring", Query: "all"})
	if f.expect("spring:treated-90", "2 complete"); len(f.keys("*-[28]0")) > 0 {
		t.Errorf("%q are left", f.keys("*-[28]0"))
	}
}
