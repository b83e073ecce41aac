package service

import (
	"strconv"

	"rollcall/service/internal/source"
	"rollcall/service/internal/store"
	"rollcall/service/table"
)

// AttachmentList is the attachments as a result.
type AttachmentList struct {
	Attachments []Attachment `json:"attachments"`
}

// Table has a row for each attachment.
func (l AttachmentList) Table() table.Table {
	t := table.New("name", "pattern", "archive", "segment_size", "first_day_bit")
	for _, a := range l.Attachments {
		var size, bit *int64
		if a.SegmentSize != 0 {
			size = &a.SegmentSize
		}
		if a.PerUser() {
			bit = new(int64(a.FirstDayBit))
		}
		t.Add(table.Text(a.Name), table.Text(a.Pattern), table.Text(strconv.FormatBool(a.Archive)),
			table.Maybe(table.Count, size), table.Maybe(table.Count, bit))
	}
	return t
}

// Dated reports whether the pattern is an event's, which can be archived.
func (a Attachment) Dated() bool {
	form, _ := source.Parse(a.Pattern)
	return form.Kind() == store.Event
}

// PerUser reports whether the pattern is of a key per user, which is always archived.
func (a Attachment) PerUser() bool {
	form, _ := source.Parse(a.Pattern)
	return form.PerUser()
}
