package web_test

import (
	"net/url"
	"strconv"
	"testing"

	"rollcall/service"
	"rollcall/service/amount"
)

func TestAudienceMenusOfTotals(t *testing.T) {
	t.Parallel()
	s := shop(t)
	// The property build has too many values for a menu.
	for i := range 101 {
		properties := service.Properties{"platform": []string{"ios", "web"}[i%2], "build": "b" + strconv.Itoa(i)}
		order := service.Event{Event: "order", User: service.UserID(strconv.Itoa(1 + i%2)), Time: "2037-12-09", Properties: &properties}
		order.Amounts = &service.Amounts{"revenue": amount.Whole(2)}
		_, err := s.service.Record(t.Context(), order)
		must(t, err)
	}
	const order = "/audience?row.verb=all&row1.verb=did&row1.name=order"
	asked := func(text string) string { return "/audience?q=" + url.QueryEscape(text) }
	s.play(t, []scenario{
		{"a plain event offers none of it", asked("signin"), 200, shown{"[name='row1.test'] optgroup, [name='row1.with']": ""}},
		{"a sum reads back", asked("sum(order{platform = ios}[last 30d], revenue) > 100"), 200, shown{
			"[name='row1.test'] [selected], [name='row1.1.value'] [selected]": "with total revenue over | ios | or…", "#answer .stat-value": "1",
		}},
		{"a value that was mistyped", order + "&row1.1.verb=is&row1.1.name=build&row1.1.value=b777", 400, shown{"[aria-invalid]": "b777"}},
		{"a property that was mistyped", order + "&row1.with=bild+%3D+b7", 400, shown{"[aria-invalid]": "bild = b7"}},
	})
	for _, c := range []struct{ target, want string }{
		{order + "&row1.with=build+%3D+b7&row1.test=%3E%3D+times&row1.n=1", "times(order{build = b7}) >= 1"},
		{"/audience?row.verb=all&row1.verb=did&row1.name=signin&row1.test=%3E+times&row1.n=1&row1.1.verb=known&row1.1.name=build", "signin"},
	} {
		if got := s.get(t, c.target).Header().Get("Location"); got != asked(c.want) {
			t.Errorf("%s leads to %s, want %s", c.target, got, c.want)
		}
	}
	dated := s.page(t, asked("times(order{platform = web}) > 1")+"&from=2037-12-09&to=2037-12-09", 200).Find(".onward a:contains('Save as an audience')")
	if got, want := dated.AttrOr("href", ""), "/audiences/new?query="+url.QueryEscape("times(order{platform = web}[2037-12-09]) > 1"); got != want {
		t.Errorf("saving leads to %s, want %s", got, want)
	}
}
