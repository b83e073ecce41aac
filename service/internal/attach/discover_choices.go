package attach

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"rollcall/service/internal/source"
	"rollcall/service/internal/store"
	"rollcall/service/period"
)

// choicesOf lists the ways to read a family, the likeliest first, and the question that decides, if there is one.
func choicesOf(c *source.Candidate, today period.Day) (question string, choices []Choice) {
	whole := Choice{Attachment{Pattern: c.Pattern}, "Yes, a bit for each user"}
	switch {
	case c.Form.PerUser():
		question = "Which bit stands for the first day?"
		for _, bit := range c.FirstBits {
			choices = append(choices, Choice{Attachment{Pattern: c.Pattern, FirstDayBit: bit},
				fmt.Sprintf("Bit %d: the offset is the day's number%s", bit, []string{" minus one", ""}[bit])})
		}
	case c.Form.Segmented():
		question, choices = segmentChoices(c)
	case c.Swapped != "":
		question = "Does the day or the month come first?"
		choices = []Choice{{whole.Attachment, "The day"}, {Attachment{Pattern: c.Swapped}, "The month"}}
	case c.Form.Kind() == store.Tag && c.Form.Family() && !c.Overlapping:
		question = "Can a user be in more than one of these keys?"
		choices = []Choice{
			{whole.Attachment, "Yes: each key is a tag, like the pages that a user has seen"},
			{Attachment{Pattern: asDimension(c.Pattern)}, "No: they are the values of one dimension, like a user's city"},
		}
	default:
		choices = []Choice{whole}
	}
	if c.Running != "" {
		if len(choices) == 1 {
			choices[0].Label = "A page, a product or the like: each number is a tag of its own"
		}
		question = "What is the number in these keys?"
		first := max(today-period.Day(c.LastBit), period.Calendar().From)
		choices = append(choices, Choice{Attachment{Pattern: c.Running, FirstDay: first.String()},
			fmt.Sprintf("A user, with a bit per day; the first day is %s if the highest bit is today's", first)})
	}
	switch {
	case len(choices) > 1:
		return question, choices
	case c.Doubtful:
		return "Is this a bitmap of users? Its bytes could be other data too.", choices
	}
	return "", choices
}

func asDimension(pattern string) string { return strings.Replace(pattern, "<name>", "<value>", 1) }

func segmentChoices(c *source.Candidate) (question string, choices []Choice) {
	event, sizes := c.Form.Kind() == store.Event, c.SegmentSizes()
	question = "What is the number in these keys?"
	for _, size := range sizes {
		label := "A segment: the id divided by " + humanize.Comma(size)
		choices = append(choices, Choice{Attachment{Pattern: c.Segmented, SegmentSize: size}, label})
		if !event && c.Form.Family() && !c.Overlapping {
			question = "How large is a segment, and can a user have more than one of the names?"
			choices = append(choices, Choice{Attachment{Pattern: asDimension(c.Segmented), SegmentSize: size}, label + "; one name a user, as a dimension"})
		}
	}
	if c.Lowest == 1 {
		for _, choice := range slices.Clone(choices) {
			choice.FirstSegment, choice.Label = 1, strings.Replace(choice.Label, "A segment:", "A segment counted from 1: one more than", 1)
			choices = append(choices, choice)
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
	others := []Choice{{Attachment{Pattern: numbered}, "A page, a product or the like: each number is a set of its own"}}
	if !event {
		others = append(others, Choice{Attachment{Pattern: asDimension(numbered)}, "The value of a dimension, of which a user has one"})
	} else if highest := slices.Max(append(slices.Collect(maps.Keys(c.SegmentLengths)), 0)); highest < 24 && !c.Form.Hourly() {
		others = append(others, Choice{Attachment{Pattern: strings.Replace(c.Segmented, "<segment>", "<H>", 1)}, "The hour of the day"})
	}
	if c.Lowest == 0 {
		return question, append(choices, others...)
	}
	return question, append(others, choices...)
}

func shardChoices(c *source.Candidate) []Choice {
	sharded := Attachment{Pattern: strings.Replace(c.Segmented, "<segment>", "<shard>", 1), Shards: int64(len(c.SegmentLengths))}
	choices := []Choice{{sharded, fmt.Sprintf("A shard: the remainder of the id divided by %d", sharded.Shards)}}
	if c.Form.Kind() != store.Event && c.Form.Family() && !c.Overlapping {
		sharded.Pattern = asDimension(sharded.Pattern)
		choices = append(choices, Choice{sharded, choices[0].Label + "; one name a user, as a dimension"})
	}
	return choices
}
