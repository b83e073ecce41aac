package analysis

import (
	"context"
	"io"
	"maps"
	"net/url"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"rollcall/internal/xlsx"
	"rollcall/service/fault"
	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/store"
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
	add("time zone", o.Timezone)
	add("state", string(o.State))
	if o.AsOf != nil {
		add("attached keys read", o.AsOf.Format(time.RFC3339))
	}
	add("note", o.Notes...)
	return t
}

var errTooManyRows = fault.Invalid("format", "the set has more than the %s users that an Excel sheet holds; narrow it, or export txt",
	humanize.Comma(xlsx.MaxRows))

// checkRows reads no id, and stops counting once the sheet is full.
func (e *Export) checkRows(ctx context.Context) error {
	users := 0
	return e.list.each(ctx, e.list.from, func(_ store.Segment, members bitmap.Set) error {
		if users += members.Len(); users > xlsx.MaxRows {
			return errTooManyRows
		}
		return nil
	})
}

// writeWorkbook counts again, since users may have been added after Export checked.
func (e *Export) writeWorkbook(ctx context.Context, w io.Writer) error {
	const name = "members"
	users := 0
	return xlsx.WriteList(w, name, idColumn, func(add func(string) error) error {
		return e.eachID(ctx, func(id string) error {
			if users++; users > xlsx.MaxRows {
				return errTooManyRows
			}
			return add(id)
		})
	}, e.About(name, Params(e.request)))
}
