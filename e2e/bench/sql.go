package main

import (
	"fmt"
	"strings"
)

// inDuckDB is the same race against a statement, at a tenth of the users.
func (r *race) inDuckDB(text func(population) string) measurement {
	other := *r
	other.name, other.work = duckDBPrefix+r.name, r.work+", at a tenth of the users"
	other.needs, other.baseline = []*dataset{duckRows}, &statement{[]string{"active", "users"}, text}
	return other.row()
}

func (p population) within(column string) string {
	return fmt.Sprintf("%s BETWEEN '%s' AND '%s'", column, p.Days.From, p.Days.To)
}

var (
	duckRetention = retention.inDuckDB(retentionInSQL)
	duckTrend     = trend.inDuckDB(func(p population) string {
		return fmt.Sprintf("SELECT count(*) FROM active WHERE %s GROUP BY day ORDER BY day", p.within("day"))
	})
	duckUnion = union.inDuckDB(func(p population) string {
		return "SELECT count(DISTINCT user_id) FROM active WHERE " + p.within("day")
	})
	duckAudience = audience.inDuckDB(func(p population) string {
		return fmt.Sprintf("SELECT count(*) FROM active JOIN users USING (user_id) WHERE day = '%s' AND city = '%s' AND gender = '%s'",
			p.Days.To, city.values[0], gender.values[0])
	})
	duckBreakdown = breakdown.inDuckDB(func(p population) string {
		return fmt.Sprintf("SELECT count(*) FROM active JOIN users USING (user_id) WHERE day = '%s' GROUP BY city ORDER BY city", p.Days.To)
	})
)

// retentionInSQL gathers each user's days into the bits of a number, which is more than
// twice as fast as joining the table to itself. It joins only if the days do not fit.
func retentionInSQL(p population) string {
	if p.Days.Len() > 32 {
		return fmt.Sprintf(`
			SELECT count(*) FROM active AS start JOIN active AS back USING (user_id)
			WHERE %s AND %s AND back.day > start.day
			GROUP BY start.day, back.day ORDER BY start.day, back.day`, p.within("start.day"), p.within("back.day"))
	}
	var cells []string
	for start := range p.Days.Len() {
		for back := start + 1; back < p.Days.Len(); back++ {
			cells = append(cells, fmt.Sprintf("count_if(days & %[1]d::UINTEGER = %[1]d::UINTEGER)", uint32(1)<<start|uint32(1)<<back))
		}
	}
	return fmt.Sprintf(`
		SELECT %s FROM (
			SELECT bit_or(1::UINTEGER << (day - DATE '%s')::UINTEGER) AS days FROM active WHERE %s GROUP BY user_id
		)`, strings.Join(cells, ", "), p.Days.From, p.within("day"))
}
