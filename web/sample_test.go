package web_test

import (
	"net/url"
	"strings"
	"testing"

	"rollcall/service"
	"rollcall/service/amount"
)

// recordOrders adds to the shop the one event that it lacks for the analyses' sample requests.
func (s *site) recordOrders(t *testing.T) {
	t.Helper()
	for user, revenue := range map[service.UserID]int64{"1": 19_900_000, "5": 5_000_000} {
		order := service.Event{Event: "order", User: user, Time: "2037-12-09", Amounts: &service.Amounts{"revenue": amount.Millionths(revenue)}}
		_, err := s.service.Record(t.Context(), order)
		must(t, err)
	}
}

// sampleParams is an analysis's sample request, as the parameters of a URL.
func sampleParams(analysis service.Analysis) url.Values { return service.Params(analysis.Sample()) }

// sampleAbout is an analysis's sample request as a query string, with another query in the place of the event signin.
func sampleAbout(analysis service.Analysis, query string) string {
	params := sampleParams(analysis)
	for _, values := range params {
		for i, value := range values {
			values[i] = strings.ReplaceAll(value, "signin", query)
		}
	}
	return params.Encode()
}
