package analysis

import (
	"rollcall/service"
	"rollcall/service/query"
)

// MetricMentions lists the queries and the formulas in a metric, so that a page can know their names.
func MetricMentions(text string) []query.Expr {
	m, _ := query.ParseMetric(text) // the analysis reports a mistake
	return query.Mentions(m)
}

// queryBehind joins with or the queries of some metrics, and those of the formulas in them.
func (names Names) queryBehind(metrics ...string) string {
	var queries []string
	opened := map[string]bool{}
	var open func(metric string)
	open = func(metric string) {
		for _, x := range MetricMentions(metric) {
			name, _ := x.(query.Name)
			if found, _ := names.Find(name.Name); found.Kind != service.FormulaKind {
				queries = append(queries, x.String())
			} else if !opened[found.Name] {
				opened[found.Name] = true
				open(found.Query)
			}
		}
	}
	for _, metric := range metrics {
		open(metric)
	}
	return anyOf(queries...)
}
