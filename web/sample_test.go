package web_test

import (
	"net/url"
	"strings"
	"testing"

	"rollcall/service"
)

// recordOrders adds to the shop the one event that it lacks for the analyses' sample requests.
func (s *site) recordOrders(t *testing.T) {
	t.Helper()
	s.recordAmount(t, "order", "2037-12-09", "1", "revenue", "19.90", `{"platform":"ios"}`)
	s.recordAmount(t, "order", "2037-12-09", "5", "revenue", "5", `{"platform":"android"}`)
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
