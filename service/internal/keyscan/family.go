package keyscan

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"time"

	"rollcall/service/internal/conn"
	"rollcall/service/internal/keyspace"
	"rollcall/service/internal/source"
	"rollcall/service/period"
)

const (
	// familyKeys is how many of its largest keys a family remembers.
	familyKeys = 10
	// trendDays is the finished days from whose keys a family's growth is worked out.
	trendDays = 7
)

// Family is the keys of one pattern.
type Family struct {
	Pattern string
	Role    Role
	// Purpose is what Rollcall has the keys for, or nil if they are not its own. Name is the name whose sets they are.
	Purpose     *keyspace.Group
	Name        string
	Keys, Bytes int64
	// TotalsBytes is the part of Bytes that holds an event's times, amounts and properties.
	TotalsBytes int64
	// Expiring keys have from Soonest to Latest left. Lasting ones have no TTL.
	Expiring, Lasting, LastingBytes int64
	Soonest, Latest                 time.Duration
	Largest                         []Key
	// Apart says that the keys are in the store while the source is another Redis, so that they cannot be attached.
	Apart bool

	// smallLasting is the largest key without a TTL, of those too small for a finding of their own.
	smallLasting Key
	// bitmaps says that its keys look like bitmaps. It is asked only where a finding depends on it.
	bitmaps bool
	// recent has the bytes of yesterday's keys and of the days before. leaving expires within a day.
	recent  [trendDays]int64
	leaving int64
}

// Own reports whether the keys are Rollcall's.
func (f *Family) Own() bool { return f.Purpose != nil }

func (f *Family) dated() bool { return datePlaceholder.MatchString(f.Pattern) }

var (
	datePlaceholder = regexp.MustCompile(`<[^<>]*yy[^<>]*>`)
	dayPlaceholder  = regexp.MustCompile(`<yyyy[^<>]*d[^<>]*>`)
	yearFirst       = regexp.MustCompile(`(20\d\d)(?:(\d\d)(\d\d)|[-/_.:](\d\d?)[-/_.:](\d\d?))`)
)

func (f *Family) add(key Key, today period.Day) {
	f.Keys, f.Bytes, f.Largest = f.Keys+1, f.Bytes+key.Bytes, ranked(f.Largest, key, familyKeys)
	if key.totals {
		f.TotalsBytes += key.Bytes
	}
	switch {
	case key.TTL == conn.Lasting:
		f.addLasting(1, key.Bytes, key)
	case key.TTL > 0:
		f.addExpiring(1, key.TTL, key.TTL)
		if key.TTL <= fullDay {
			f.leaving += key.Bytes
		}
	}
	if date := yearFirst.FindStringSubmatch(key.Key); date != nil {
		year, _ := strconv.Atoi(date[1]) // all are digits
		month, _ := strconv.Atoi(date[2] + date[4])
		day, _ := strconv.Atoi(date[3] + date[5])
		if ago := today - period.Date(year, time.Month(month), day); ago >= 1 && ago <= trendDays {
			f.recent[ago-1] += key.Bytes
		}
	}
}

func (f *Family) addLasting(keys, bytes int64, largest Key) {
	if largest.TTL == conn.Lasting && largest.Bytes <= largeBytes && (f.smallLasting.TTL != conn.Lasting || largerFirst(largest, f.smallLasting) < 0) {
		f.smallLasting = largest
	}
	f.Lasting, f.LastingBytes = f.Lasting+keys, f.LastingBytes+bytes
}

func (f *Family) addExpiring(keys int64, soonest, latest time.Duration) {
	if keys > 0 {
		f.Expiring, f.Soonest, f.Latest = f.Expiring+keys, min(cmp.Or(f.Soonest, soonest), soonest), max(f.Latest, latest)
	}
}

func (f *Family) merge(part *Family) {
	f.Keys, f.Bytes, f.leaving = f.Keys+part.Keys, f.Bytes+part.Bytes, f.leaving+part.leaving
	f.addLasting(part.Lasting, part.LastingBytes, part.smallLasting)
	f.addExpiring(part.Expiring, part.Soonest, part.Latest)
	for _, key := range part.Largest {
		f.Largest = ranked(f.Largest, key, familyKeys)
	}
	for i, bytes := range part.recent {
		f.recent[i] += bytes
	}
}

// judgeContent finds out whether the keys are bitmaps, if their name may be a leftover's, or if they may be
// permanent tags. A family can mix bitmaps with other keys, so its largest that has no TTL is asked too.
func (f *Family) judgeContent(ctx context.Context) (err error) {
	mayLast := !f.dated() && f.Lasting > 0 && (f.Expiring > 0 || f.LastingBytes > largeBytes)
	if !mayLast && !scratch.MatchString(f.Largest[0].Key) {
		return nil
	}
	f.bitmaps, err = source.HoldsBits(ctx, f.Largest[0].redis, f.Largest[0].Key)
	if key := f.smallLasting; err == nil && mayLast && !f.bitmaps && key.TTL == conn.Lasting {
		f.bitmaps, err = source.HoldsBits(ctx, key.redis, key.Key)
	}
	return err
}

// datedGrowth is what a usual day adds, less what expires in the next. The median
// keeps one stray key from being taken for a trend.
func (f *Family) datedGrowth() *int64 {
	days := slices.DeleteFunc(slices.Clone(f.recent[:]), func(bytes int64) bool { return bytes == 0 })
	if len(days) == 0 || !dayPlaceholder.MatchString(f.Pattern) {
		return nil
	}
	slices.Sort(days)
	return new(max(0, days[(len(days)-1)/2]-f.leaving))
}

// Top is the largest keys of all.
func (r *Report) Top(most int) (top []Key) {
	for _, f := range r.Families {
		for _, key := range f.Largest {
			top = ranked(top, key, most)
		}
	}
	return top
}
