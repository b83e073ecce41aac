package intake

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"rollcall/internal/redisproc/redistest"
	"rollcall/locale"
	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/internal/store"
	"rollcall/service/message"
)

// shelf is an intake on an empty store, with a clock that the test moves.
type shelf struct {
	*Intake
	t     *testing.T
	redis *redistest.Redis
	now   time.Time
}

func newShelf(t *testing.T) *shelf {
	s := &shelf{t: t, redis: redistest.Single(t), now: time.Date(2037, 12, 10, 4, 0, 0, 0, time.UTC)}
	svc, err := service.Open(t.Context(), service.Config{Redis: s.redis.URL, Timezone: "UTC", Now: func() time.Time { return s.now }})
	s.must(err)
	t.Cleanup(func() { _ = svc.Close() })
	s.Intake = New(svc)
	return s
}

func (s *shelf) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *shelf) refuse(source Origin, texts ...string) {
	s.t.Helper()
	var rows []badRow
	for _, text := range texts {
		rows = append(rows, badRow{Source: source, Text: text, Cause: fault.New(fault.InvalidInput, "a feed keeps its name")})
	}
	s.must(s.setAside(s.t.Context(), rows))
}

// wantAside checks each source's name, count, number of rows, and newest and oldest text.
func (s *shelf) wantAside(want string) {
	s.t.Helper()
	lists, err := s.Aside(s.t.Context())
	s.must(err)
	var got []string
	for _, l := range lists {
		got = append(got, fmt.Sprint(l.Source, " ", l.Count, "/", len(l.Rows), " ", l.Rows[0].Text, "..", l.Rows[len(l.Rows)-1].Text))
	}
	if strings.Join(got, "; ") != want {
		s.t.Errorf("set aside: %q, want %q", got, want)
	}
}

var ordersFeed, shopToken = Origin{FromFeed, "orders"}, Origin{FromToken, "my shop"}

func TestANoisySourcePushesOutOnlyItsOwnRows(t *testing.T) {
	t.Parallel()
	s := newShelf(t)
	s.refuse(shopToken, "a", "b")
	var flood []string
	for i := range 250 {
		flood = append(flood, fmt.Sprint(i))
	}
	s.refuse(ordersFeed, flood[:220]...)
	s.refuse(ordersFeed, flood[210:]...) // as after a crash, ten come again
	s.wantAside("feed orders 250/100 249..150; token my shop 2/2 b..a")

	s.must(s.ClearAside(t.Context(), ordersFeed))
	s.refuse(ordersFeed, "x")
	s.wantAside("feed orders 1/1 x..x; token my shop 2/2 b..a")
}

func TestARowSetAsideGoesAfterAWeek(t *testing.T) {
	t.Parallel()
	s := newShelf(t)
	s.refuse(ordersFeed, "old")
	s.refuse(shopToken, "old")
	s.now = s.now.Add(6 * 24 * time.Hour)
	s.refuse(ordersFeed, "new")
	s.now = s.now.Add(25 * time.Hour)
	s.wantAside("feed orders 2/1 new..new")

	s.must(s.service.Tidy(t.Context()))
	s.now = s.now.Add(-2 * time.Hour) // they were removed, and not only hidden
	s.wantAside("feed orders 2/1 new..new")
}

func TestAFullRedisStillSetsRowsAside(t *testing.T) {
	t.Parallel()
	s := newShelf(t)
	s.must(s.redis.Client.ConfigSet(t.Context(), "maxmemory", "1").Err())
	s.refuse(ordersFeed, "a")
	s.must(s.sawFields(t.Context(), []field{{Name: "plan"}}))
	s.wantAside("feed orders 1/1 a..a")
}

func TestARowIsCutHidesItsTokenAndKeepsItsLanguage(t *testing.T) {
	t.Parallel()
	s := newShelf(t)
	text := `{"writeKey": "sesame","a":"` + strings.Repeat("签", 1000)
	s.must(s.setAside(t.Context(), []badRow{{ordersFeed, message.Count(3, "row"), text, fault.Invalid("feed", "there is no feed named %.100q", "x")}}))
	lists, err := s.Aside(t.Context())
	s.must(err)
	row := lists[0].Rows[0]
	if want := `{"writeKey": "…","a":"` + strings.Repeat("签", 657) + "…"; row.Text != want || !row.At.Equal(s.now) {
		t.Errorf("the row is %q at %s", row.Text, row.At)
	}
	chinese := locale.All()[1]
	if got := chinese.Say(row.MessageOf(row.Where)) + chinese.Say(row.MessageOf(row.Reason)); got != "3 行没有名为“x”的同步任务" {
		t.Errorf("in Chinese it reads %q", got)
	}
}

func TestErasingAUserRemovesTheRowsThatMentionThem(t *testing.T) {
	t.Parallel()
	s := newShelf(t)
	s.refuse(shopToken, `{"userId":"420"}`, `{"userId":42}`, `7,42`, `{"userId":"\u5f20\u4e09"}`, `{"anonymousId":"a\/1"}`, `{"userId":"a42"}`)
	for _, id := range []string{"42", "张三", "anon:a/1"} {
		s.must(s.service.Erase(t.Context(), id))
	}
	s.wantAside(`token my shop 6/2 {"userId":"a42"}..{"userId":"420"}`)
}

func (s *shelf) wantFields(want string) {
	s.t.Helper()
	fields, err := s.SeenFields(s.t.Context())
	s.must(err)
	var got []string
	for _, f := range fields {
		got = append(got, fmt.Sprintf("%s.%s=%t", f.Event, f.Name, f.Numeric))
	}
	if strings.Join(got, " ") != want {
		s.t.Errorf("fields: %q, want %q", got, want)
	}
}

func TestAFieldIsListedUntilItIsKeptDeletedOrOld(t *testing.T) {
	t.Parallel()
	s, ctx := newShelf(t), t.Context()
	record := func() {
		_, err := s.service.Record(ctx, service.Event{Event: "order", User: "1"}, service.Event{Event: "pay", User: "1"})
		s.must(err)
	}
	record()
	s.must(s.sawFields(ctx, []field{
		{Event: "order", Name: "revenue", Numeric: true}, {Event: "order", Name: "sku", Numeric: true}, {Event: "order", Name: "sku"},
		{Event: "pay", Name: "way"}, {Name: "city"}, {Name: "plan"},
		{Event: "refused", Name: "a"}, {Event: "order", Name: "two\nlines"}, {Name: strings.Repeat("x", 201)},
	}))
	s.wantFields(".city=false .plan=false order.revenue=true order.sku=false pay.way=false")

	s.must(s.service.Configure(ctx, "order", service.NameSettings{Amounts: new(service.NameList([]string{"revenue"}))}))
	s.must(s.service.Configure(ctx, "city", service.NameSettings{Dimension: true}))
	s.must(s.service.Delete(ctx, "pay"))
	record()
	s.wantFields(".plan=false order.sku=false")

	s.now = s.now.Add(4 * 24 * time.Hour)
	s.must(s.sawFields(ctx, []field{{Name: "plan"}}))
	s.now = s.now.Add(4 * 24 * time.Hour)
	s.wantFields(".plan=false")
}

func TestMadeUpFieldsAreBoundedAndKnownOnesCostNoCommand(t *testing.T) {
	t.Parallel()
	s, ctx := newShelf(t), t.Context()
	for round := range 2 {
		var fields []field
		for i := range store.MaxFields + 10 {
			fields = append(fields, field{Name: fmt.Sprint(round, "-", i)})
		}
		s.must(s.sawFields(ctx, fields))
		s.now = s.now.Add(time.Minute)
	}
	s.must(s.sawFields(ctx, []field{{Name: "plan"}}))
	fields, err := s.SeenFields(ctx)
	if s.must(err); len(fields) != store.MaxFields || fields[len(fields)-1].Name != "plan" {
		t.Errorf("%d fields are listed, the last %+v", len(fields), fields[len(fields)-1])
	}

	s.must(s.service.Close())
	s.must(s.sawFields(ctx, []field{{Name: "plan"}}))
}

func TestADraftIsOnlyItsAuthors(t *testing.T) {
	t.Parallel()
	s, ctx := newShelf(t), t.Context()
	id, err := s.DraftFeed(ctx, "ann", FeedSetup{URL: " kafka://bo:old@127.0.0.1:1,127.0.0.1:2/orders?sasl=plain", Password: "p@ss/w#rd %"})
	s.must(err)
	draft, err := s.Draft(ctx, "ann", id)
	if s.must(err); draft.URL != "kafka://bo:p%40ss%2Fw%23rd%20%25@127.0.0.1:1,127.0.0.1:2/orders?sasl=plain" {
		t.Errorf("the draft has %q", draft.URL)
	}
	if _, err := s.Draft(ctx, "cy", id); err == nil {
		t.Error("another admin has got the draft")
	}
	if _, err := s.DraftFeed(ctx, "ann", FeedSetup{URL: "kafka://127.0.0.1:1/orders", Password: "p"}); err == nil || !strings.Contains(err.Error(), "needs a user") {
		t.Errorf("a password without a user gives %v", err)
	}
}
