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

func bucketDays(b service.Bucket) string { return message.Count(b.Days, "day").String() }

func meanDays(d *service.Distribution) string {
	return decimal.Fixed(*d.Mean, 1) + " days"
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

func distributionChart(l layout.Links, d *service.Distribution, title string, bars int) chart.Chart {
	c := chart.Chart{ID: l.UniqueID("distribution"), Title: title}
	var numbers []service.Number
	for _, bucket := range firstFew(d.Buckets, bars) {
		c.Slots = append(c.Slots, chart.Slot{Tick: bucketDays(bucket), Label: "Exactly " + bucketDays(bucket)})
		numbers = append(numbers, bucket.Number)
	}
	c.Series = []chart.Series{barSeries(l, title, numbers, func(i int) string { return ui.Rate(d.Buckets[i].Share) + " of the users" })}
	return c
}
