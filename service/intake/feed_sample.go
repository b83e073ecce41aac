package intake

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"io"

	"rollcall/service/internal/feed"
	"rollcall/service/internal/importer"
	"rollcall/service/internal/sdk"
)

// sample has the importer look at a feed's first rows as if they were a file, which tells what columns they have, which of
// them are used, and which would suit amounts and properties. What is wrong with the rows is for the feed's own reading to say.
func (in *Intake) sample(ctx context.Context, columns FeedColumns, header []string, rows []feed.Row) *importer.Sample {
	var file bytes.Buffer
	options := columns.options()
	options.Add = len(options.Amounts)+len(options.Properties) > 0 || options.Times
	if header != nil {
		table := csv.NewWriter(&file) // writing to a buffer cannot fail
		_ = table.Write(header)
		for _, row := range rows {
			_ = table.Write(row.Cells)
		}
		table.Flush()
		options.Delimiter, options.Header = ",", "yes"
	}
	for _, row := range rows {
		for _, object := range objectsOf(row.JSON) {
			_ = json.Compact(&file, object) // it is valid
			file.WriteByte('\n')
		}
	}
	sample, _ := importer.Preview(ctx, in.service, io.NewSectionReader(bytes.NewReader(file.Bytes()), 0, int64(file.Len())), options)
	if len(sample.Columns) == 0 { // as for a table without rows
		for i, name := range header {
			sample.Columns = append(sample.Columns, importer.Column{Position: i + 1, Header: name})
		}
	}
	return sample
}

// objectsOf is the objects in a record, which is one object or a list of them. A bad record has none.
// An SDK's message is left out, since it says itself what its parts are.
func objectsOf(record []byte) (objects []json.RawMessage) {
	items := []json.RawMessage{bytes.TrimSpace(record)}
	_ = json.Unmarshal(record, &items) // it leaves them as they are unless the record is a list
	for _, item := range items {
		if !bytes.HasPrefix(item, []byte("{")) || !json.Valid(item) {
			continue
		}
		if _, isMessage := sdk.Find(nil, string(item)); !isMessage {
			objects = append(objects, item)
		}
	}
	return objects
}
