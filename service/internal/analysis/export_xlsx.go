package analysis

import (
	"context"
	"io"

	"github.com/dustin/go-humanize"

	"rollcall/internal/xlsx"
	"rollcall/service/fault"
	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/store"
	"rollcall/service/message"
)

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
func (e *Export) writeWorkbook(ctx context.Context, w io.Writer, language message.Translator) error {
	name := message.Sense("name of a sheet", "members")
	users := 0
	return xlsx.WriteList(w, name.In(language), xlsx.AboutName.In(language), idColumn, func(add func(string) error) error {
		return e.eachID(ctx, func(id string) error {
			if users++; users > xlsx.MaxRows {
				return errTooManyRows
			}
			return add(id)
		})
	}, e.About(name.String(), Params(e.request)).In(language))
}
