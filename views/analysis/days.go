package analysis

import (
	"slices"

	"rollcall/internal/decimal"
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/views/chart"
	"rollcall/views/layout"
	"rollcall/views/ui"
)

func bucketDays(b service.Bucket) message.Message { return message.Count(b.Days, "day") }

// meanDays is the figure that a distribution's sentence leads with.
func meanDays(d *service.Distribution) message.Message {
	return ui.Leading(message.Sense("mean", "%s days", decimal.Fixed(*d.Mean, 1)))
}

// occupiedBuckets leaves out the buckets that are known to be empty.
func occupiedBuckets(d *service.Distribution) []service.Bucket {
	return slices.DeleteFunc(slices.Clone(d.Buckets), func(b service.Bucket) bool { return b.Count != nil && *b.Count == 0 })
}

// topBucket is the bucket with the most days among those that have users.
func topBucket(d *service.Distribution) (top service.Bucket) {
	for _, bucket := range d.Buckets {
		if barLength(bucket.Number) > 0 {
			top = bucket
		}
	}
	return top
}

func daysChart(l layout.Links, d *service.Distribution, title message.Message, bars int) chart.Chart {
	c := chart.Chart{ID: l.UniqueID("days"), Title: title}
	var numbers []service.Number
	for _, bucket := range firstFew(d.Buckets, bars) {
		c.Slots = append(c.Slots, chart.Slot{Tick: bucketDays(bucket), Label: message.Sense("number of days", "Exactly %s", bucketDays(bucket))})
		numbers = append(numbers, bucket.Number)
	}
	c.Series = []chart.Series{barSeries(l, title, numbers, func(i int) message.Message {
		return message.New("%s of the users", ui.Rate(d.Buckets[i].Share))
	})}
	return c
}
