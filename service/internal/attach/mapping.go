package attach

import (
	"cmp"

	"rollcall/service/fault"
	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/input"
	"rollcall/service/internal/source"
	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/period"
)

const (
	// maxShards bounds the keys that are read for each million users of a day.
	maxShards = 10_000
	// maxIDBase leaves room for every offset in an id of 63 bits. It bounds the first segment too.
	maxIDBase = 1_000_000_000_000_000_000
)

// checkMapping checks the fields that say how bits become users and days against the pattern, and copies them to stored.
func (a Attachment) checkMapping(stored *store.Attachment, form source.Pattern) error {
	stored.SegmentSize, stored.FirstDayBit = a.SegmentSize, a.FirstDayBit
	stored.IDBase, stored.Shards, stored.FirstSegment = a.IDBase, a.Shards, a.FirstSegment
	if form.Segmented() {
		stored.SegmentSize = cmp.Or(a.SegmentSize, bitmap.Size)
	}
	switch firstDay := input.Normalize(a.FirstDay); {
	case a.SegmentSize != 0 && !form.Segmented():
		return fault.Invalid("segment_size", "a segment size needs <segment> in the pattern")
	case stored.SegmentSize < 0 || stored.SegmentSize > int64(store.FirstTextOffset):
		return fault.Invalid("segment_size", "a segment size is from 1 to %d, not %d", store.FirstTextOffset, a.SegmentSize)
	case a.FirstSegment != 0 && !form.Segmented():
		return fault.Invalid("first_segment", "a first segment needs <segment> in the pattern")
	case a.FirstSegment < 0 || a.FirstSegment > maxIDBase:
		return fault.Invalid("first_segment", "the first segment is from 0 to %d, not %d", maxIDBase, a.FirstSegment)
	case a.Shards != 0 && !form.Sharded():
		return fault.Invalid("shards", "a number of shards needs <shard> in the pattern")
	case a.Shards == 0 && form.Sharded():
		return fault.Invalid("shards", "<shard> needs %s: the number that the application divides ids by", message.Flag("shards"))
	case a.Shards < 0 || a.Shards > maxShards:
		return fault.Invalid("shards", "there are 1 to %d shards, not %d", maxShards, a.Shards)
	case a.IDBase != 0 && form.PerUser():
		return fault.Invalid("id_base", "an id base is added to offsets, and with <user> the offsets are days")
	case a.IDBase < 0 || a.IDBase > maxIDBase:
		return fault.Invalid("id_base", "an id base is from 0 to %d, not %d", maxIDBase, a.IDBase)
	case a.FirstDayBit != 0 && (a.FirstDayBit != 1 || !form.PerUser()):
		return fault.Invalid("first_day_bit", "the first day's bit is 0 or 1, and only for a pattern with <user>")
	case firstDay != "" && !form.Running():
		return fault.Invalid("first_day", "a first day needs a pattern with <user> and no date")
	case firstDay == "" && form.Running():
		return fault.Invalid("first_day", "a key per user has a bit per day, so it needs %s, or a month or a year as in sign:<user>:<yyyyMM>", message.Flag("first-day"))
	case firstDay != "":
		day, err := period.ParseDay(period.Shorten(firstDay))
		if err != nil {
			return fault.InField("first_day", err)
		}
		stored.FirstDay = day
	}
	return nil
}

func attachmentOf(a store.Attachment) Attachment {
	public := Attachment{
		Name: a.Name, Pattern: a.Pattern, Archive: a.Archive, SegmentSize: a.SegmentSize, FirstDayBit: a.FirstDayBit,
		IDBase: a.IDBase, Shards: a.Shards, FirstSegment: a.FirstSegment,
	}
	if public.NeedsFirstDay() {
		public.FirstDay = a.FirstDay.String()
	}
	return public
}

// MappingFlags is the flags of the command attach that read keys as the attachment does, each with its value.
func (a Attachment) MappingFlags() []string { return message.Strings(a.mapping()) }

// mapping is MappingFlags as values, so that a page can name its controls in place of the flags.
func (a Attachment) mapping() (settings []message.Message) {
	number := func(flag message.Flag, value int64) {
		if value != 0 {
			settings = append(settings, setting(flag, value))
		}
	}
	number("segment-size", a.SegmentSize)
	number("first-segment", a.FirstSegment)
	number("shards", a.Shards)
	number("id-base", a.IDBase)
	if day, err := period.ParseDay(period.Shorten(input.Normalize(a.FirstDay))); err == nil {
		settings = append(settings, setting("first-day", day.String()))
	}
	if a.PerUser() {
		settings = append(settings, setting("first-day-bit", a.FirstDayBit))
	}
	return settings
}

// setting is a flag with its value, as that is typed.
func setting(flag message.Flag, value any) message.Message {
	return message.Sense("flag and value", "%s %v", flag, value)
}

// describeMapping words the keys and their mapping.
func (a Attachment) describeMapping() message.Message {
	if settings := a.mapping(); len(settings) > 0 {
		return message.New("%s (%s)", a.Pattern, message.Join("%s %s", settings))
	}
	return message.Text(a.Pattern)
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

// NeedsFirstDay reports whether the pattern is of a key per user with no date.
func (a Attachment) NeedsFirstDay() bool {
	form, _ := source.Parse(a.Pattern)
	return form.Running()
}
