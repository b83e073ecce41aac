package attach

import (
	"rollcall/service/message"
	"rollcall/service/table"
)

// AttachmentList is the attachments as a result.
type AttachmentList struct {
	Attachments []Attachment `json:"attachments"`
}

// Table has a row for each attachment.
func (l AttachmentList) Table() table.Table {
	t := table.Headed("name", "pattern", "archive", "segment_size", "first_day_bit", "id_base", "shards", "first_segment", "first_day")
	for _, a := range l.Attachments {
		var bit *int64
		if a.PerUser() {
			bit = new(int64(a.FirstDayBit))
		}
		archived := message.Sense("archived", "false")
		if a.Archive {
			archived = message.Sense("archived", "true")
		}
		t.Add(table.Text(a.Name), table.Text(a.Pattern), table.Words(archived),
			unlessZero(a.SegmentSize), table.Maybe(table.Count, bit), unlessZero(a.IDBase), unlessZero(a.Shards), unlessZero(a.FirstSegment),
			table.Text(a.FirstDay))
	}
	return t
}

func unlessZero(n int64) table.Cell {
	if n == 0 {
		return table.Maybe(table.Count, nil)
	}
	return table.Count(n)
}
