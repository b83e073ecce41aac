package web_test

import (
	"fmt"
	"strings"
	"testing"

	"rollcall/service"
	"rollcall/service/fault"
)

func TestAmountsAndPropertiesAreRecordedExactly(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	const revenue = "GET /metric?m=sum(order,revenue)"
	for _, step := range [][3]string{
		// No float64 holds this amount.
		{"POST /events", `{"event":"order","user":1,"amounts":{"revenue":900719925474099.300001},"properties":{"platform":"ios","version":5.10}}`, `{"first":true}`},
		{"POST /events/batch", `{"events":[{"event":"order","user":1,"amounts":{"revenue":"0.1","tip":null},"properties":{"platform":"a:b","beta":true}},
			{"event":"order","user":2,"amounts":{"revenue":2e-1},"properties":null},{"event":"order","user":2,"amounts":{"revenue":-5}},
			{"event":"order","user":3}]}`, `{"first":[false,true,false,true]}`},
		{revenue, "", "900719925474094.600001"},
		{"GET /metric?m=times(order)", "", "5"},
		{`GET /members?q=order{version="5.10"}`, "", `{"members":["1"],`},
		{`GET /metric?m=sum(order{beta=true},revenue)`, "", "0.1"},
		{"DELETE /events?event=order&user=1", "", ""},
		{revenue, "", "-4.8"},
	} {
		if strings.HasPrefix(step[0], "GET /metric") {
			s.expectValue(t, step[0], step[2])
		} else {
			expectAnswer(t, s.call(t, step[0], step[1]), step[2])
		}
	}
	if got := s.call(t, "GET /catalog", "").Body.String(); !strings.Contains(got, `"times":true,"amounts":["revenue"],"properties":["beta","platform","version"],`) {
		t.Errorf("the catalog is %s", got)
	}
}

func (s *site) expectValue(t *testing.T, line, want string) {
	t.Helper()
	if got := s.call(t, line, "").Body.String(); !strings.Contains(strings.Split(got, `"changes"`)[0], `"value":`+want+",") {
		t.Errorf("%s gives %.300s, want the value %s", line, got, want)
	}
}

func TestARepeatWithItsKeyAddsNothing(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	peer := s.peer(t, service.Config{})
	const order = `{"event":"order","user":"ann","amounts":{"revenue":19.90},"properties":{"platform":"ios"}}`
	batch := `{"events":[` + order + `,{"event":"order","user":2000000,"amounts":{"revenue":0.05}}]}`
	for _, server := range []*site{s, s, peer} {
		expectAnswer(t, server.call(t, "POST /events", order, "one"), `{"first":true}`)
		expectAnswer(t, server.call(t, "POST /events/batch", batch, "two"), `{"first":[false,true]}`)
	}
	s.expectValue(t, "GET /metric?m=sum(order,revenue)", "39.85")
	failure(t, s.call(t, "POST /events", strings.Replace(order, "19.90", "19.91", 1), "one"), 409)
	expectAnswer(t, s.call(t, "POST /events", order), `{"first":false}`)
	s.expectValue(t, "GET /metric?m=sum(order,revenue)", "59.75")
	s.expectValue(t, "GET /metric?m=times(order{platform=ios})", "3")
}

func TestABadAmountOrPropertyRefusesItsBatch(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	eleven := "{" + strings.Trim(items(11, `"n%02d":1`), "[]") + "}"
	for _, c := range []struct {
		members, field string
		code           fault.Code
		says           string
	}{
		{`"amounts":{"revenue":"19,90"}`, "amounts", fault.InvalidInput, `in the amount "revenue", "19,90" is not a decimal`},
		{`"amounts":{"revenue":true}`, "amounts", fault.InvalidInput, `in the amount "revenue"`},
		{`"amounts":{"revenue":[1]}`, "amounts", fault.InvalidInput, `"revenue" in amounts is an object or a list`},
		{`"amounts":19.9`, "amounts", fault.InvalidInput, "amounts must be an object"},
		{`"amounts":{"revenue":1,"tax":2,"revenue":3}`, "amounts", fault.InvalidInput, `amounts has "revenue" twice`},
		{`"amounts":{"revenue":1e15}`, "amounts", fault.OverLimit, `the amount "revenue" is 1000000000000000`},
		{`"amounts":{"revenue":1e400}`, "amounts", fault.OverLimit, `in the amount "revenue"`},
		{`"amounts":{"":1}`, "amounts", fault.InvalidInput, "the amount name is empty"},
		{`"amounts":` + eleven, "amounts", fault.OverLimit, `"n10" would be one amount more`},
		{`"properties":{"os":"a","\u006fs":"b"}`, "properties", fault.InvalidInput, `properties has "os" twice`},
		{`"properties":{"os":{"name":"ios"}}`, "properties", fault.InvalidInput, `"os" in properties is an object`},
		{`"properties":{"os":"a\u0000b"}`, "properties", fault.InvalidInput, `in the property "os"`},
		{`"properties":` + eleven, "properties", fault.OverLimit, `"n10" would be one property more`},
	} {
		event := `{"event":"order","user":2,` + c.members + "}"
		for line, body := range map[string]string{"POST /events": event, "POST /events/batch": `{"events":[{"event":"order","user":1},` + event + "]}"} {
			got := failure(t, s.call(t, line, body), 400)
			if got.Field != c.field || got.Code != c.code || !strings.Contains(got.Message, c.says) || strings.HasPrefix(got.Message, "events[1]: ") == (body == event) {
				t.Errorf("%s with %.60s gives %#v", line, c.members, got)
			}
		}
	}
	ids := `{"events":` + items(1001, `{"event":"order","user":1,"properties":{"number":"n%d"}}`) + "}"
	if got := failure(t, s.call(t, "POST /events/batch", ids), 400); !strings.Contains(got.Message, `the property "number" of "order" would have more than`) {
		t.Errorf("a property that is an id gives %#v", got)
	}
	if got := failure(t, s.call(t, "DELETE /events?event=order&user=1&amounts=5", ""), 400); !strings.Contains(got.Message, "takes event, time, user") {
		t.Errorf("undoing one amount gives %#v", got)
	}
	if keys := s.redis.Client.Keys(t.Context(), "*").Val(); len(keys) > 0 {
		t.Errorf("refused writes left %q", keys)
	}
}

func TestTheLongestEventFits(t *testing.T) {
	t.Parallel()
	long := func(i int) string { return fmt.Sprintf(`"%s%d"`, strings.Repeat(`\u0061`, 199), i) }
	var amounts, properties []string
	for i := range 10 {
		amounts, properties = append(amounts, long(i)+":-999999999999999.999999"), append(properties, long(i)+":"+long(i))
	}
	body := fmt.Sprintf(`{"event":%s,"user":%[1]s,"amounts":{%s},"properties":{%s}}`, long(0), strings.Join(amounts, ","), strings.Join(properties, ","))
	expectAnswer(t, emptySite(t).call(t, "POST /events", body), `{"first":true}`)
}
