package analysis

import (
	"maps"
	"net/url"
	"slices"
	"time"

	"rollcall/service/table"
)

// About states a question and how far its answer can be trusted, in rows of a label and a value. It is the second
// sheet of a workbook.
func (o Outcome) About(analysis string, params url.Values) table.Table {
	t := table.New("item", "value")
	add := func(label string, values ...string) {
		for _, value := range values {
			if value != "" {
				t.Add(table.Text(label), table.Text(value))
			}
		}
	}
	add("analysis", analysis)
	add("query", params["q"]...)
	for _, name := range slices.Sorted(maps.Keys(params)) {
		if name != "q" {
			add(name, params[name]...)
		}
	}
	add("first day", o.From.String())
	add("last day", o.To.String())
	for _, days := range o.Counted {
		add("days counted", days.String())
	}
	if o.ValuesOn != nil {
		add("tags and values as of", o.ValuesOn.String())
	}
	add("time zone", o.Timezone)
	add("state", string(o.State))
	if o.AsOf != nil {
		add("attached keys read", o.AsOf.Format(time.RFC3339))
	}
	add("note", o.Notes...)
	return t
}
