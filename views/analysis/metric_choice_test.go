package analysis

import (
	"net/url"
	"reflect"
	"testing"
)

func TestTheMenusOfAMetricBuildItsText(t *testing.T) {
	const arpu = "sum(order{platform = ios}, revenue) / users(signin)"
	for _, c := range []struct{ name, shown, text, of, ofOnly, per, want string }{
		{"nothing changed", "a/b", "a/b", "a", "", "b", "a/b"},
		{"a filter", "times(order)", "times(order)", "times(order)", "platform = ios", "", "times(order{platform = ios})"},
		{"a divisor", "a + b", "a + b", "a + b", "", "users(signin)", "(a + b) / users(signin)"},
		{"no divisor", arpu, arpu, "sum(order, revenue)", "platform = ios", "", "sum(order{platform = ios}, revenue)"},
		{"the same event keeps its filter", arpu, arpu, "users(order)", "platform = ios", "users(signin)", "users(order{platform = ios}) / users(signin)"},
		{"another event drops it", arpu, arpu, "users(read)", "platform = ios", "users(signin)", "users(read) / users(signin)"},
		{"the text wins", arpu, "arpu * 2", "users(read)", "", "", "arpu * 2"},
		{"a mistake is kept", "sum(", "sum(", "sum(", "", "users(signin)", "sum( / users(signin)"},
		{"a mistake is mended", "sum(", "sum(", "times(order)", "", "", "times(order)"},
		{"the first choice", "", "", "times(order)", "", "", "times(order)"},
		{"no metric", arpu, arpu, "", "platform = ios", "users(signin)", ""},
	} {
		params := url.Values{"metric": {"first", c.text}, "metric.1.was": {c.shown}, "metric.1.of": {c.of}, "metric.1.of-only": {c.ofOnly}, "metric.1.per": {c.per}}
		if want := (url.Values{"metric": {"first", c.want}}); !ReadMetricMenus(params, "metric") || !reflect.DeepEqual(params, want) {
			t.Errorf("%s: the form sends %q, want %q", c.name, params, want)
		}
	}
	if params := (url.Values{"metric.-1.of": {"a"}, "metric.999999999.of": {"a"}, "q.0.of": {"a"}}); ReadMetricMenus(params, "metric") || len(params) != 3 {
		t.Errorf("the parameters of no menu became %q", params)
	}
}
