package attach

import (
	"slices"

	"rollcall/service/internal/source"
	"rollcall/service/internal/store"
	"rollcall/service/message"
)

// warningsOf says where the keys speak against the way that an attachment reads them.
func warningsOf(a store.Attachment, finds source.Finds) (notes []message.Message) {
	form, _ := source.Parse(a.Pattern) // it has been read before
	otherwise := func(reason, choice message.Message) {
		notes = append(notes, message.New("Discovery would choose %s, since %s. If it is right, attach these keys again that way.", choice, reason))
	}
	if finds.NoBitmap != "" {
		notes = append(notes, message.New("The key %s looks like text or other data, not a bitmap, so its users may be made up. "+
			"Discovery would leave it out.", finds.NoBitmap))
	}
	switch {
	case form.PerUser():
		if len(finds.FirstBits) == 1 && finds.FirstBits[0] != a.FirstDayBit {
			otherwise(message.New("some key has a bit outside its days"), setting("first-day-bit", finds.FirstBits[0]))
		}
		if finds.Ahead {
			notes = append(notes, message.New("Some key has a bit for a day that has not come yet, so %s may be too late.", message.Flag("first-day")))
		}
	case form.Segmented() && len(finds.SegmentLengths) > 1:
		switch sizes := finds.SegmentSizes(); {
		case len(sizes) > 1 && finds.LikeShards():
			otherwise(message.New("the keys are all about as long, and fill no round size"),
				message.New("<shard> in place of <segment>, with %s %d", message.Flag("shards"), len(finds.SegmentLengths)))
		case !slices.Contains(sizes, a.SegmentSize):
			otherwise(message.New("that is what the keys fit"), setting("segment-size", sizes[0]))
		}
	case form.Sharded() && int64(len(finds.SegmentLengths)) < a.Shards:
		notes = append(notes, message.New("Only %d of the %d shards have a key, so check %s.", len(finds.SegmentLengths), a.Shards, message.Flag("shards")))
	}
	if form.Segmented() && a.FirstSegment == 0 && finds.LowestSegment() == 1 {
		notes = append(notes, message.New("No key has segment 0. If the application counts segments from 1, attach these keys again with %s 1.", message.Flag("first-segment")))
	}
	if a.Kind == store.Dimension && finds.Overlapping {
		otherwise(message.New("some user is in two of the keys"), message.New("tags, with <name> in place of <value>"))
	}
	if form.FixesJavaLength() {
		otherwise(message.New("this pattern matches only keys of one length"), message.New("<java> in place of the first bytes"))
	}
	if finds.Policy != "" {
		notes = append(notes, source.EvictionNote(finds.Policy))
	}
	return notes
}
