package importer

import (
	"maps"
	"slices"

	"rollcall/service"
	"rollcall/service/message"
)

// UserDays counts the file's events, users and days, taken together, by what becomes of their totals.
type UserDays struct {
	// Written had none. Equal had the same, and Changed are added to or replaced. Repeated came from the same file before.
	Written  int64 `json:"written"`
	Equal    int64 `json:"equal"`
	Changed  int64 `json:"changed"`
	Repeated int64 `json:"repeated"`
}

// describeTotals says what the import does to stored totals. kept is what its events kept before it.
func (s *Summary) describeTotals(outcome service.TotalsOutcome, kept map[string]service.Keeping, options Options) {
	if outcome != (service.TotalsOutcome{}) {
		s.Totals = &UserDays{outcome.Written, outcome.Equal, outcome.Changed, outcome.Repeated}
	}
	for _, note := range outcome.NoteMessages() {
		s.addNote(note)
	}
	if len(kept) == 0 && !options.keepsTotals() && (options.Add || options.Overwrite) {
		s.note("No event in the file counts times, so there were no totals to add to or to overwrite.")
	}
	var counted []string
	for _, event := range slices.Sorted(maps.Keys(kept)) {
		if kept[event].Times && !s.Times {
			counted = append(counted, event)
		}
	}
	if len(counted) > 0 {
		s.note("Times are already counted for %s, so each of those rows is one time.", quotedList(counted))
	}
	if s.Totals == nil || outcome.Written+outcome.Changed > 0 {
		s.noteLacking(kept)
	}
}

// noteLacking names the amounts and properties that events keep, and that the import has no column for.
func (s *Summary) noteLacking(kept map[string]service.Keeping) {
	if s.onlyLogs {
		return
	}
	noted := 0
	for _, event := range slices.Sorted(maps.Keys(kept)) {
		amounts := slices.DeleteFunc(slices.Clone(kept[event].Amounts), func(name string) bool {
			return slices.ContainsFunc(s.Amounts, func(sum AmountTotal) bool { return sum.Name == name })
		})
		properties := slices.DeleteFunc(slices.Clone(kept[event].Properties), func(name string) bool { return slices.Contains(s.Properties, name) })
		if lacking := slices.Concat(amounts, properties); len(lacking) > 0 && noted < listedNames {
			noted++
			s.note("%q also keeps %s. This import does not, so for that the days it writes are partial or missing; %s.", event, quotedList(lacking),
				message.Advice("amount", "lacking", "if the file has such a column, give it that name with --amount COL=NAME or --property COL=NAME"))
		}
	}
}
