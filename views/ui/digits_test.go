package ui

import (
	"encoding/json"
	"strings"
	"testing"

	"rollcall/service"
)

func TestDigitsFitTheValuesOfAMetric(t *testing.T) {
	for _, c := range []struct {
		form         service.MetricForm
		values, want string
	}{
		{service.AmountForm, `[1234567, 0, null]`, "1,234,567 0 –"},
		{service.AmountForm, `[1234.5, -19, 0.005, 0]`, "1,234.50 −19.00 0.01 0.00"},
		{service.AmountForm, `[123456789012345678901234.565]`, "123,456,789,012,345,678,901,234.57"},
		{service.AmountForm, `[0.5, 0.25]`, "0.50 0.25"},
		{service.AmountForm, `[0.021333333, 0.001]`, "0.0213 0.0010"},
		{service.AmountForm, `[0.1, 0.03333]`, "0.100 0.033"},
		{service.AmountForm, `[100.5, -0.000012344]`, "100.50 −0.0000123"},
		{service.ShareForm, `[0.021333333, 0]`, "2.13% 0.00%"},
		{service.ShareForm, `[0.66666, 1]`, "66.7% 100.0%"},
		{service.ShareForm, `[0.00012345]`, "0.0123%"},
	} {
		var values []service.Value
		if err := json.Unmarshal([]byte(c.values), &values); err != nil {
			t.Fatal(err)
		}
		var texts []string
		for _, value := range values {
			texts = append(texts, DigitsFor(c.form, values...).Words(value).String())
		}
		if got := strings.Join(texts, " "); got != c.want {
			t.Errorf("%s is written %s, want %s", c.values, got, c.want)
		}
	}
}
