package analysis

import (
	"context"
	"io"

	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/table"
)

// csvCheck is what is known of the ids that a spreadsheet would not get unchanged from CSV.
type csvCheck struct {
	// changed is the first such id, if one was seen.
	changed string
	// whole says that every id was seen.
	whole bool
}

func (c *csvCheck) see(id string) {
	if c.changed == "" && !table.SurvivesCSV(id) {
		c.changed = id
	}
}

func (e *Export) writeCSV(ctx context.Context, w io.Writer) error {
	rows, err := table.NewCSVWriter(w, idColumn)
	if err != nil {
		return err
	}
	err = e.eachID(ctx, func(id string) error {
		e.csv.see(id)
		return rows.Write(table.Text(id))
	})
	if err != nil {
		return err
	}
	e.csv.whole = true
	return rows.Flush()
}

// checkedIDs bounds the text ids that CSVWarning looks up.
const checkedIDs = 2 * idsPerLookup

// CSVWarning says that CSV changes ids of the set, and is the zero Message if it changes none. Once the CSV has been
// written that is known for certain. Before, the first 20,000 text ids are looked at, and any more are a reason to warn.
func (e *Export) CSVWarning(ctx context.Context) (message.Message, error) {
	check := e.csv
	if !check.whole {
		seen := 0
		// An id that is its own offset has at most ten digits and no leading zero, and so is safe.
		err := e.list.eachID(ctx, max(e.list.from, store.FirstTextOffset), idsPerLookup, func(id string) error {
			check.see(id)
			if seen++; check.changed != "" || seen > checkedIDs {
				return errEnough
			}
			return nil
		})
		if err != nil {
			return message.Message{}, err
		}
		check.whole = seen <= checkedIDs
	}
	switch {
	case check.changed != "":
		return message.New("CSV, or a spreadsheet that opens it, changes ids such as %q. Take xlsx for Excel, or txt for other tools.", check.changed), nil
	case !check.whole:
		return message.New("These ids are text. CSV, or a spreadsheet that opens it, changes any that looks like a formula, a number or a date. " +
			"Take xlsx for Excel, or txt for other tools."), nil
	}
	return message.Message{}, nil
}
