package builder

// Start reads a query as the one row that a cohort's menus can say: did or
// first did an event, in the period at hand.
func Start(text string, kinds Kinds) (Row, bool) {
	rows, ok := Read(text, kinds)
	if !ok || len(rows) != 1 {
		return Row{}, false
	}
	row := rows[0]
	return row, row.Period == "" && (row.Verb == Did || row.Verb == FirstDid)
}
