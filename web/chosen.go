package web

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rollcall/service/message"
	"rollcall/service/query"
)

// These bound the chosen metrics. All are asked at once, and must leave room in the queue for people's questions.
const (
	maxChosenMetrics   = 32
	maxChosenNameBytes = 200
)

// ChosenMetric is a metric whose value /metrics gives to those who may see totals.
type ChosenMetric struct{ name, metric string }

// ChooseMetrics reads metrics, each written as NAME=METRIC or alone, as a saved formula's name is. The names that they
// use need not exist yet.
func ChooseMetrics(texts []string) ([]ChosenMetric, error) {
	if len(texts) > maxChosenMetrics {
		return nil, message.Errorf("%d metrics are chosen, and the limit is %d", len(texts), maxChosenMetrics)
	}
	var all []ChosenMetric
	for _, text := range texts {
		chosen, err := chooseMetric(text)
		if err != nil {
			return nil, message.Errorf("%.200q: %w", text, err)
		}
		if slices.ContainsFunc(all, func(other ChosenMetric) bool { return other.name == chosen.name }) {
			return nil, message.Errorf("two metrics are named %q", chosen.name)
		}
		all = append(all, chosen)
	}
	return all, nil
}

func chooseMetric(text string) (ChosenMetric, error) {
	name, metric, named := strings.Cut(text, "=")
	if !named || strings.ContainsAny(name, `(（"`) { // the = is the metric's own, as in users(city = Paris)
		name, metric = text, text
	}
	chosen := ChosenMetric{strings.TrimSpace(name), strings.TrimSpace(metric)}
	parsed, err := query.ParseMetric(chosen.metric)
	switch {
	case err != nil:
		return chosen, err
	case slices.ContainsFunc(query.Mentions(parsed), query.SinglesOut):
		return chosen, message.Errorf("a viewer may not ask about ids or a sample; save those users as an audience, and use its name")
	case chosen.name == "" || len(chosen.name) > maxChosenNameBytes || !utf8.ValidString(chosen.name) || strings.ContainsFunc(chosen.name, unicode.IsControl):
		return chosen, message.Errorf("give it a name of up to %d bytes of plain text, as in dau=users(signin)", maxChosenNameBytes)
	}
	return chosen, nil
}
