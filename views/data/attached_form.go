package data

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/views/layout"
	"rollcall/views/paths"
	"rollcall/views/ui"
)

// AttachForm is an attachment as it was typed.
type AttachForm struct {
	Name         string `form:"name"`
	Pattern      string `form:"pattern"`
	SegmentSize  string `form:"segment_size"`
	FirstSegment string `form:"first_segment"`
	Shards       string `form:"shards"`
	IDBase       string `form:"id_base"`
	FirstDay     string `form:"first_day"`
	FirstDayBit  string `form:"first_day_bit"`
	Archive      bool   `form:"archive"`
	Replace      bool   `form:"replace"`
	// Choice stands for the pattern and its mapping in one radio button. See choiceOf.
	Choice string `form:"choice"`
}

var firstDayBits = []ui.Option{{Value: "0", Label: message.New("Bit 0")}, {Value: "1", Label: message.New("Bit 1")}}

// choiceOf packs an attachment's mapping into the value of one radio button. It has three parts with
// spaces between them: the segment size, first segment and shards, joined by commas; the first day's bit; and the pattern.
func choiceOf(a service.Attachment) string {
	return fmt.Sprintf("%d,%d,%d %d %s", a.SegmentSize, a.FirstSegment, a.Shards, a.FirstDayBit, a.Pattern)
}

// spreadChoice is the inverse of choiceOf. It fills the form's fields, where a mistake can be shown.
func (f *AttachForm) spreadChoice() {
	parts := strings.SplitN(f.Choice, " ", 3)
	if len(parts) < 3 {
		return
	}
	f.FirstDayBit, f.Pattern = parts[1], parts[2]
	for _, field := range []*string{&f.SegmentSize, &f.FirstSegment, &f.Shards} {
		*field, parts[0], _ = strings.Cut(parts[0], ",")
		*field = strings.TrimPrefix(*field, "0")
	}
	// A proposal's field for the first day is sent whichever choice is taken.
	if !(service.Attachment{Pattern: f.Pattern}).NeedsFirstDay() {
		f.FirstDay = ""
	}
}

// Attachment reads the form.
func (f *AttachForm) Attachment() (service.Attachment, error) {
	f.spreadChoice()
	a := service.Attachment{Name: f.Name, Pattern: f.Pattern, Archive: f.Archive, FirstDay: f.FirstDay, Replace: f.Replace}
	for _, number := range []struct {
		field, typed   string
		into           *int64
		least, example int64
	}{
		{"segment_size", f.SegmentSize, &a.SegmentSize, 1, 1_000_000},
		{"first_segment", f.FirstSegment, &a.FirstSegment, 0, 1},
		{"shards", f.Shards, &a.Shards, 1, 16},
		{"id_base", f.IDBase, &a.IDBase, 0, 10_000_000},
	} {
		text := strings.ReplaceAll(strings.TrimSpace(number.typed), ",", "")
		if text == "" {
			continue
		}
		n, err := strconv.ParseInt(text, 10, 64)
		switch *number.into = n; {
		case err == nil && n >= number.least:
		case number.least > 0:
			return a, fault.Invalid(number.field, "%.40q is not a whole number above zero, such as %d", number.typed, number.example)
		default:
			return a, fault.Invalid(number.field, "%.40q is not a whole number such as %d", number.typed, number.example)
		}
	}
	if f.FirstDayBit != "" {
		a.FirstDayBit = slices.Index([]string{"0", "1"}, f.FirstDayBit)
	}
	return a, nil
}

// values lists the form's values as fields, so that another page can send them again.
func (f AttachForm) values() []ui.Field {
	return []ui.Field{
		{Name: "name", Value: f.Name}, {Name: "pattern", Value: f.Pattern}, {Name: "choice", Value: f.Choice},
		{Name: "segment_size", Value: f.SegmentSize}, {Name: "first_segment", Value: f.FirstSegment},
		{Name: "shards", Value: f.Shards}, {Name: "id_base", Value: f.IDBase},
		{Name: "first_day", Value: f.FirstDay}, {Name: "first_day_bit", Value: f.FirstDayBit},
		{Name: "archive", Value: strconv.FormatBool(f.Archive)}, {Name: "replace", Value: strconv.FormatBool(f.Replace)},
	}
}

// filledFormURL leads to the page of attached keys, with a form filled in as it was typed.
func filledFormURL(l layout.Links, f AttachForm) string {
	f.Choice = "" // it has been spread over the other fields
	typed := url.Values{}
	for _, field := range f.values() {
		if field.Value != "" {
			typed.Set(field.Name, field.Value)
		}
	}
	return l.To(paths.Attached, typed) + "#typed"
}
