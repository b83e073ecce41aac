package starter_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"rollcall/internal/redisproc/redistest"
	"rollcall/internal/starter"
	"rollcall/service"
	"rollcall/service/importer"
	"rollcall/service/report"
)

var now = time.Date(2037, time.December, 10, 12, 0, 0, 0, time.UTC)

// A store is filled by files, which are CSV under the header user,date,event. Further columns are amounts, but for the
// properties platform and status, and the dimension city. Its live rows are recorded one by one.
func TestAPlanHasWhatTheDataSupports(t *testing.T) {
	t.Parallel()
	redis := redistest.Single(t)
	const yesterday, month = "from=yesterday&to=yesterday", "from=today-30d&to=yesterday"
	for name, c := range map[string]struct {
		files, live  []string
		want, caveat string
	}{
		"a whole product": {
			files: []string{
				",city\n1,2037-12-08,register,北京\n1,2037-12-08,login,北京\n2,2037-12-09,login,上海\n2,2037-12-09,register,上海",
				",discount,paid,platform\n1,2037-12-09,order,1,5,ios\n2,2037-12-09,order,1,7,web",
				",amount\n1,2037-12-01,refund,5\n1,2037-12-02,refund,5",
			},
			want: `Revenue: m=sum(order, paid) YESTERDAY
				Revenue per user: m=sum(order, paid) / users(login or order) YESTERDAY
				Paying users: m=users(order) YESTERDAY
				Pay rate: m=users(order) / users(login or order) YESTERDAY
				Active users: m=users(login) YESTERDAY
				New users: m=users(register) YESTERDAY
				Revenue by day: metric=sum(order, paid) MONTH
				Active users by day: q=login MONTH
				New users who come back: periods=7&return=login&start=register from=today-14d&to=yesterday
				Revenue by platform: by={platform}&metric=sum(order, paid) YESTERDAY`,
			caveat: "Import each day's file",
		},
		"orders of long ago": {
			files: []string{",dollars\n1,1997-01-01,buy,5\n1,1997-06-30,buy,7"},
			want: `Revenue: m=sum(buy, dollars) from=1997-06-30&to=1997-06-30
				Revenue per user: m=sum(buy, dollars) / users(buy) from=1997-06-30&to=1997-06-30
				Paying users: m=users(buy) from=1997-06-30&to=1997-06-30
				New users: m=users(first(buy)) from=1997-06-30&to=1997-06-30
				Revenue by day: metric=sum(buy, dollars) from=1997-06-01&to=1997-06-30
				Paying users by day: q=buy from=1997-06-01&to=1997-06-30
				New users who come back: periods=4&return=buy&start=first(buy)&unit=week from=1997-05-06&to=1997-06-30`,
			caveat: "The data ends on 30 Jun 1997",
		},
		"one day of a file, with a name to quote": {
			files: []string{",minutes,city\n1,2037-12-07,a and b,5,北京\n2,2037-12-07,a and b,5,上海"},
			want: `Total minutes: m=sum("a and b", minutes) from=2037-12-07&to=2037-12-07
				Total minutes per user: m=sum("a and b", minutes) / users("a and b") from=2037-12-07&to=2037-12-07
				Active users: m=users("a and b") from=2037-12-07&to=2037-12-07
				Total minutes by city: by=city&metric=sum("a and b", minutes) from=2037-12-07&to=2037-12-07`,
			caveat: "The data ends on 7 Dec 2037",
		},
		"a lull beside old orders": {
			live: []string{"visit 2037-12-07"}, files: []string{",paid\n1,2036-01-01,order,5"},
			want: `Revenue: m=sum(order, paid) from=2036-01-01&to=2036-01-01
				Revenue per user: m=sum(order, paid) / users(order) from=2036-01-01&to=2036-01-01
				Active users: m=users(visit) YESTERDAY
				New users: m=users(first(visit)) YESTERDAY
				Active users by day: q=visit MONTH
				New users who come back: periods=7&return=visit&start=first(visit) from=today-14d&to=yesterday`,
			caveat: `The data of "order" ends on 1 Jan 2036`,
		},
		"cancelled orders, beside a purchase that has stopped": {
			files: []string{",paid,status\n1,2037-12-09,order,5,已取消\n2,2037-12-09,order,7,已完成", ",paid\n1,2036-01-01,purchase,5\n1,2036-01-02,purchase,5"},
			want: `Revenue: m=sum(order{not status = 已取消}, paid) YESTERDAY
				Revenue per user: m=sum(order{not status = 已取消}, paid) / users(order{not status = 已取消}) YESTERDAY
				Paying users: m=users(order{not status = 已取消}) YESTERDAY
				New users: m=users(first(order{not status = 已取消})) YESTERDAY
				Revenue by day: metric=sum(order{not status = 已取消}, paid) MONTH
				Paying users by day: q=order{not status = 已取消} MONTH
				New users who come back: periods=7&return=order{not status = 已取消}&start=first(order{not status = 已取消}) from=today-14d&to=yesterday`,
			caveat: "Import each day's file",
		},
		"payments with no amount": {
			live: []string{"sign 2037-12-09", "pay 2037-12-09"},
			want: `Paying users: m=users(pay) YESTERDAY
				Pay rate: m=users(pay) / users(sign or pay) YESTERDAY
				Active users: m=users(sign) YESTERDAY
				New users: m=users(first(sign)) YESTERDAY
				Active users by day: q=sign MONTH
				New users who come back: periods=7&return=sign&start=first(sign) from=today-14d&to=yesterday`,
		},
		"the first sign-up": {
			live:   []string{"signup 2037-12-10"},
			want:   "New users: m=users(signup) YESTERDAY\nNew users by day: q=signup from=today-30d&to=",
			caveat: "The data begins today",
		},
	} {
		t.Run(name, func(t *testing.T) {
			ctx := t.Context()
			svc, err := service.Open(ctx, service.Config{Redis: redis.URL, Prefix: fmt.Sprintf("%x", name[:8]), Timezone: "UTC", Now: func() time.Time { return now }})
			must(t, err)
			defer svc.Close()
			if plan, err := starter.Propose(ctx, svc); plan != nil || err != nil {
				t.Fatalf("an empty store has the plan %v (%v)", plan, err)
			}
			for _, file := range c.files {
				importFile(t, svc, file)
			}
			for _, row := range c.live {
				event, day, _ := strings.Cut(row, " ")
				_, err := svc.Record(ctx, service.Event{Event: event, User: "1", Time: day})
				must(t, err)
			}
			plan, err := starter.Propose(ctx, svc)
			must(t, err)
			tiles := starter.Worded(plan.Tiles(), nil)
			want := strings.NewReplacer("\t", "", "YESTERDAY", yesterday, "MONTH", month).Replace(c.want)
			if got := outline(t, tiles); got != want || !strings.HasPrefix(plan.Caveat().String(), c.caveat) {
				t.Errorf("the plan says %q, and has\n%s\nwant %q and\n%s", plan.Caveat(), got, c.caveat, want)
			}
			if fixed := !strings.Contains(want, "to=yesterday"); starter.Fixed(plan.ID()) != fixed {
				t.Errorf("the id %s does not tell whether its dates are fixed", plan.ID())
			}
			_, _, err = report.New(svc).CreateDashboardWith(ctx, "ann", plan.ID(), plan.Heading(nil, nil), tiles) // which asks each question
			must(t, err)
		})
	}
}

func importFile(t *testing.T, svc *service.Service, file string) {
	t.Helper()
	var options importer.Options
	header, _, _ := strings.Cut(file, "\n")
	for _, column := range strings.Split(header, ",")[1:] {
		switch column {
		case "city":
			options.Dimensions = []string{column}
		case "platform", "status":
			options.Properties = []string{column}
		default:
			options.Amounts = append(options.Amounts, column)
		}
	}
	_, err := importer.Import(t.Context(), svc, strings.NewReader("user,date,event"+file), options, nil)
	must(t, err)
}

// outline has a line for each tile: its title, its question and its range.
func outline(t *testing.T, tiles []report.NewTile) string {
	var lines []string
	for _, tile := range tiles {
		params, err := url.ParseQuery(tile.Params)
		must(t, err)
		days := fmt.Sprintf("from=%s&to=%s", params.Get("from"), params.Get("to"))
		params.Del("from")
		params.Del("to")
		question, err := url.QueryUnescape(params.Encode())
		must(t, err)
		lines = append(lines, fmt.Sprintf("%s: %s %s", tile.Title, question, days))
	}
	return strings.Join(lines, "\n")
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
