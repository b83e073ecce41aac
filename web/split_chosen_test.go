package web_test

import (
	"net/url"
	"strings"
	"testing"
)

func TestChoosingTheValuesOfASplit(t *testing.T) {
	t.Parallel()
	const day, both = "&from=2037-12-08&to=2037-12-08", "&only=New+York&only=(no+value)"
	s := shop(t)
	s.play(t, []scenario{
		{"a split offers its values", "/trend?by=city" + day, 200, shown{"#only option": "Choose values | New York | 北京 | (no value)", "#top [selected]": "top 8"}},
		{"no split offers none", "/trend?" + day, 200, shown{".chosen-values": ""}},
		{"chosen values", "/trend?by=city&top=3" + both + day, 200, shown{
			".chosen-value": "New York | (no value)", "#only-3 option": "Add a value | 北京", "#top, [data-term=top]": "",
			"[data-term=only] dd": "New York | (no value)", ".chart .legend li": "New York | (no value)",
		}},
		{"the form keeps them", "/trend?by=city&only.of=city&only=" + both + day, 200, shown{"#points thead th": "Period | New York | (no value)"}},
		{"a button takes one out", "/trend?by=city&only.of=city&drop=only%3D0" + both + day, 200, shown{".chosen-value": "(no value)"}},
		{"another split drops them", "/trend?by=&only.of=city" + both + day, 200, shown{".chosen-value, [data-term=only]": "", "#points .count": "5"}},
		{"an unknown one can be taken out", "/trend?by=city&only=北京&only=Newark", 400, shown{
			"#only-2-mistake p": `Chosen value 2: city has no value Newark; did you mean "New York"?`, ".chosen-value": "北京 | Newark", ".alert": "",
		}},
		{"a breakdown's shares stay of the whole", "/breakdown?q=signin&by=city&only=New+York" + day, 200, shown{
			".answer": "Of the 5 users counted, the largest of the chosen groups is city = New York, with 1 user or 20.0%.",
		}},
		{"a chosen value that nobody has", "/breakdown?q=register&by=city&only=New+York" + day, 200, shown{
			".answer": "Of the 2 users counted, none has a chosen value.", "#breakdown tbody th": "New York",
		}},
		{"and one without a cohort", "/retention?start=register&by=city&only=New+York&only=北京" + day, 200, shown{".groups tbody th a": "北京 | New York"}},
	})
	if body := s.get(t, "/api/v1/trend?q=signin&by=city&format=csv"+both+day).Body.String(); !strings.Contains(body, "period,New York,(no value),state") {
		t.Errorf("the API answers %s", body)
	}
	search := url.Values{"menu": {"group"}, "dimension": {"city"}, "text": {"n"}}
	if body := s.get(t, "/choices?"+search.Encode()).Body.String(); !strings.Contains(body, `"Value":"New York"`) || !strings.Contains(body, `"Value":"(no value)"`) {
		t.Errorf("the search answers %s", body)
	}
}
