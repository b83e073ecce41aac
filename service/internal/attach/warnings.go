package attach

import (
	"fmt"
	"slices"

	"rollcall/service/internal/source"
	"rollcall/service/internal/store"
)

// warningsOf says where the keys speak against the way that an attachment reads them.
func warningsOf(a store.Attachment, finds source.Finds) (notes []string) {
	form, _ := source.Parse(a.Pattern) // it has been read before
	otherwise := func(reason, format string, args ...any) {
		notes = append(notes, fmt.Sprintf("Discovery would choose %s, since %s. If it is right, attach these keys again that way.",
			fmt.Sprintf(format, args...), reason))
	}
	if finds.NoBitmap != "" {
		notes = append(notes, fmt.Sprintf("The key %s looks like text or other data, not a bitmap, so its users may be made up. "+
			"Discovery would leave it out.", finds.NoBitmap))
	}
	switch {
	case form.PerUser():
		if len(finds.FirstBits) == 1 && finds.FirstBits[0] != a.FirstDayBit {
			otherwise("some key has a bit outside its days", "--first-day-bit %d", finds.FirstBits[0])
		}
		if finds.Ahead {
			notes = append(notes, "Some key has a bit for a day that has not come yet, so --first-day may be too late.")
		}
	case form.Segmented() && len(finds.SegmentLengths) > 1:
		switch sizes := finds.SegmentSizes(); {
		case len(sizes) > 1 && finds.LikeShards():
			otherwise("the keys are all about as long, and fill no round size", "<shard> in place of <segment>, with --shards %d", len(finds.SegmentLengths))
		case !slices.Contains(sizes, a.SegmentSize):
			otherwise("that is what the keys fit", "--segment-size %d", sizes[0])
		}
	case form.Sharded() && int64(len(finds.SegmentLengths)) < a.Shards:
		notes = append(notes, fmt.Sprintf("Only %d of the %d shards have a key, so check --shards.", len(finds.SegmentLengths), a.Shards))
	}
	if form.Segmented() && a.FirstSegment == 0 && finds.LowestSegment() == 1 {
		notes = append(notes, "No key has segment 0. If the application counts segments from 1, attach these keys again with --first-segment 1.")
	}
	if a.Kind == store.Dimension && finds.Overlapping {
		otherwise("some user is in two of the keys", "tags, with <name> in place of <value>")
	}
	if form.FixesJavaLength() {
		otherwise("this pattern matches only keys of one length", "<java> in place of the first bytes")
	}
	if finds.Policy != "" {
		notes = append(notes, source.EvictionNote(finds.Policy))
	}
	return notes
}
