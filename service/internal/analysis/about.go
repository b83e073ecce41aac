package analysis

import (
	"maps"
	"net/url"
	"slices"
	"time"

	"rollcall/service/message"
	"rollcall/service/table"
)

// About states a question and how far its answer can be trusted, in rows of a label and a value. It is the second
// sheet of a workbook.
func (o Outcome) About(analysis string, params url.Values) table.Table {
	t := table.Headed("item", "value")
	add := func(label message.Message, values ...message.Message) {
		for _, value := range values {
			if !value.IsZero() {
				t.Add(table.Words(label), table.Words(value))
			}
		}
	}
	add(message.Sense("about", "analysis"), message.Text(analysis))
	add(message.Sense("about", "query"), message.Texts(params["q"])...)
	add(message.Sense("about", "metric"), message.Texts(slices.Concat(params["m"], params["metric"]))...)
	for _, name := range slices.Sorted(maps.Keys(params)) {
		if name != "q" && name != "m" && name != "metric" {
			add(message.Text(name), message.Texts(params[name])...)
		}
	}
	add(message.Sense("about", "first day"), o.From.Words())
	add(message.Sense("about", "last day"), o.To.Words())
	for _, days := range o.Counted {
		add(message.Sense("about", "days counted"), days.Words())
	}
	if o.Compared != nil {
		add(message.Sense("about", "compared with"), o.Compared.Days.Words())
	}
	if o.ValuesOn != nil {
		add(message.Sense("about", "tags and values as of"), o.ValuesOn.Words())
	}
	add(message.Sense("about", "time zone"), message.Zone(o.Timezone))
	add(message.Sense("about", "state"), o.State.Words())
	if o.AsOf != nil {
		add(message.Sense("about", "attached keys read"), message.Text(o.AsOf.Format(time.RFC3339)))
	}
	add(message.Sense("about", "note"), o.NoteMessages()...)
	return t
}
