package attach

import (
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"rollcall/service/internal/source"
	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/period"
)

// choice is a Choice whose label is still a value.
type choice struct {
	Attachment
	label message.Message
}

// choicesOf lists the ways to read a family, the likeliest first, and the question that decides, if there is one.
func choicesOf(c *source.Candidate, today period.Day) (question message.Message, choices []choice) {
	whole := choice{Attachment{Pattern: c.Pattern}, message.New("Yes, a bit for each user")}
	switch {
	case c.Form.PerUser():
		question = message.New("Which bit stands for the first day?")
		for _, bit := range c.FirstBits {
			label := message.New("Bit 0: the offset is the day's number minus one")
			if bit == 1 {
				label = message.New("Bit 1: the offset is the day's number")
			}
			choices = append(choices, choice{Attachment{Pattern: c.Pattern, FirstDayBit: bit}, label})
		}
	case c.Form.Segmented():
		question, choices = segmentChoices(c)
	case c.Swapped != "":
		question = message.New("Does the day or the month come first?")
		choices = []choice{{whole.Attachment, message.Sense("comes first", "The day")}, {Attachment{Pattern: c.Swapped}, message.Sense("comes first", "The month")}}
	case c.Form.Kind() == store.Tag && c.Form.Family() && !c.Overlapping:
		question = message.New("Can a user be in more than one of these keys?")
		choices = []choice{
			{whole.Attachment, message.New("Yes: each key is a tag, like the pages that a user has seen")},
			{Attachment{Pattern: asDimension(c.Pattern)}, message.New("No: they are the values of one dimension, like a user's city")},
		}
	default:
		choices = []choice{whole}
	}
	if c.Running != "" {
		if len(choices) == 1 {
			choices[0].label = message.New("A page, a product or the like: each number is a tag of its own")
		}
		question = message.New("What is the number in these keys?")
		first := max(today-period.Day(c.LastBit), period.Calendar().From)
		choices = append(choices, choice{Attachment{Pattern: c.Running, FirstDay: first.String()},
			message.New("A user, with a bit per day; the first day is %s if the highest bit is today's", first)})
	}
	switch {
	case len(choices) > 1:
		return question, choices
	case c.Doubtful:
		return message.New("Is this a bitmap of users? Its bytes could be other data too."), choices
	}
	return message.Message{}, choices
}

func asDimension(pattern string) string { return strings.Replace(pattern, "<name>", "<value>", 1) }

func asDimensionLabel(label message.Message) message.Message {
	return message.New("%s; one name a user, as a dimension", label)
}

func segmentChoices(c *source.Candidate) (question message.Message, choices []choice) {
	event, sizes := c.Form.Kind() == store.Event, c.SegmentSizes()
	question = message.New("What is the number in these keys?")
	mayBeDimension := !event && c.Form.Family() && !c.Overlapping
	offer := func(first, size int64, label message.Message) {
		choices = append(choices, choice{Attachment{Pattern: c.Segmented, SegmentSize: size, FirstSegment: first}, label})
		if mayBeDimension {
			question = message.New("How large is a segment, and can a user have more than one of the names?")
			choices = append(choices, choice{Attachment{Pattern: asDimension(c.Segmented), SegmentSize: size, FirstSegment: first}, asDimensionLabel(label)})
		}
	}
	for _, size := range sizes {
		offer(0, size, message.New("A segment: the id divided by %s", humanize.Comma(size)))
	}
	if c.Lowest == 1 {
		for _, size := range sizes {
			offer(1, size, message.New("A segment counted from 1: one more than the id divided by %s", humanize.Comma(size)))
		}
	}
	// Shards fill no round size but by chance.
	if len(sizes) > 1 && c.MayBeShards() && len(c.SegmentLengths) <= maxShards {
		if c.LikeShards() {
			choices = append(shardChoices(c), choices...)
		} else {
			choices = append(choices, shardChoices(c)...)
		}
	}
	// Keys that begin at 0 and fill a round size each day are segments.
	if c.Form.Family() || event && c.Lowest == 0 && len(sizes) == 1 {
		return question, choices
	}
	numbered := strings.Replace(c.Segmented, "<segment>", "<name>", 1)
	others := []choice{{Attachment{Pattern: numbered}, message.New("A page, a product or the like: each number is a set of its own")}}
	if !event {
		others = append(others, choice{Attachment{Pattern: asDimension(numbered)}, message.New("The value of a dimension, of which a user has one")})
	} else if highest := slices.Max(append(slices.Collect(maps.Keys(c.SegmentLengths)), 0)); highest < 24 && !c.Form.Hourly() {
		others = append(others, choice{Attachment{Pattern: strings.Replace(c.Segmented, "<segment>", "<H>", 1)}, message.New("The hour of the day")})
	}
	if c.Lowest == 0 {
		return question, append(choices, others...)
	}
	return question, append(others, choices...)
}

func shardChoices(c *source.Candidate) []choice {
	sharded := Attachment{Pattern: strings.Replace(c.Segmented, "<segment>", "<shard>", 1), Shards: int64(len(c.SegmentLengths))}
	choices := []choice{{sharded, message.New("A shard: the remainder of the id divided by %d", sharded.Shards)}}
	if c.Form.Kind() != store.Event && c.Form.Family() && !c.Overlapping {
		sharded.Pattern = asDimension(sharded.Pattern)
		choices = append(choices, choice{sharded, asDimensionLabel(choices[0].label)})
	}
	return choices
}
