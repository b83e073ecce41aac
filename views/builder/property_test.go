package builder_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"rollcall/service/fault"
	"rollcall/views/builder"
)

func TestMenusOfHowOftenHowMuchAndOnWhat(t *testing.T) {
	const onIOS = "&row1.1.verb=is&row1.1.name=platform&row1.1.value=ios"
	for form, want := range map[string]string{
		"name=order&row1.test=>= times":                                                      "times(order[last 30d]) >= 2",
		"name=order&row1.test=> sum net pay&row1.unit=week&row1.n=－１９.９":                     `sum(order, "net pay") > -19.9`,
		"name=order&row1.test=>=&row1.n=3" + onIOS:                                           "days(order{platform = ios}) >= 3",
		"name=order&row1.with=version = 5" + onIOS + "&row1.1.value=web":                     "order{platform in (ios, web) and version = 5}",
		"name=order&remove=1.1" + onIOS:                                                      "order",
		"name=view&row1.test=> sum revenue&row1.n=5&row1.with=has(platform)":                 "view{has(platform)}",
		"name=view&row1.test=> times&row1.n=5&row1.2.verb=known&row1.2.name=version" + onIOS: "times(view{platform = ios}) > 5",
		"name=signin&row1.test=> times&row1.n=5" + onIOS:                                     "signin",
		"name=order&row1.family=1&row1.test=> times&row1.n=5" + onIOS:                        "order*",
		"name=order&row1.test=> sum revenue&row1.n=1,000":                                    "row1.n at 0: write a number",
		"name=order&row1.test=> sum revenue&row1.n=0.0000001":                                "row1.n at 0: write a number",
		"name=order&row1.with=platform ios":                                                  `row1.1.text at 10: expected "="`,
		"name=order&row1.with=platform = ios} or view{platform = ios":                        "row1.1.text at 0: write the condition without braces",
		"name=order&row1.1.verb=is&row1.1.name=platform":                                     "row1.1.value at 0: choose a value",
		"name=order&row1.1.verb=all&row1.1.add=any":                                          ` at 0: "all" is not a condition`,
		"name=order&row1.test=> sums":                                                        ` at 0: "> sums" and "day" are not a test`,
	} {
		params, err := url.ParseQuery("row.verb=all&row1.verb=did&row1." + form)
		if err != nil {
			t.Fatal(err)
		}
		menus, err := builder.Decode(params, nil)
		var got string
		if err == nil {
			menus.Fit(catalog)
			got, err = menus.Query()
		}
		if err != nil {
			mistake := fault.From(err)
			got = fmt.Sprintf("%s at %d: %s", mistake.Field, mistake.Position, mistake.Message)
		}
		if got != want && (err == nil || !strings.HasPrefix(got, want)) {
			t.Errorf("%s gives %s, want %s", form, got, want)
		}
	}
}
