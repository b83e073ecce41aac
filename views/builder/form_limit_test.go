package builder_test

import (
	"net/url"
	"testing"

	"rollcall/service/fault"
	"rollcall/views/builder"
)

func TestTheMenusHold150Conditions(t *testing.T) {
	var top builder.Place
	params := url.Values{top.Param("verb"): {string(builder.AllOf)}}
	for i := range 151 {
		params.Set(top.Inner(i).Param("verb"), string(builder.Everyone))
		_, err := builder.Decode(params, nil)
		if refused := err != nil && fault.From(err).Code == fault.OverLimit; refused != (i == 150) {
			t.Fatalf("%d conditions: %v", i+1, err)
		}
	}
}
