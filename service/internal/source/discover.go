package source

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/time/rate"

	"rollcall/service/internal/family"
	"rollcall/service/period"
)

const (
	// keysPerSecond leaves the source idle for most of a scan.
	keysPerSecond = 300_000
	// samplesPerGroup is enough for a vote, since SCAN gives keys in no order.
	samplesPerGroup = 24
	// maxCandidates bounds the previews of one discovery.
	maxCandidates = 500
	// maxDayBytes is a year of days, in whole words.
	maxDayBytes = 48
)

// Discovery is the families of bitmaps in the source.
type Discovery struct {
	Candidates []*Candidate
	// Keys counts all that were scanned, and Omitted the families past maxCandidates.
	Keys    int64
	Omitted int
}

// Candidate is a family of bitmaps.
type Candidate struct {
	family.Family
	// Form is the pattern, with <segment> if it can have one.
	Form Pattern
	// Example is one of its keys.
	Example string
	// Doubtful says that the keys may as well be something else.
	Doubtful bool
	// Overlapping says that some user is in two of its keys.
	Overlapping bool
	// Running is the pattern with <user>, if the keys may as well be one for each user with a bit per day. Otherwise it is empty.
	Running string
	Preview
}

// discoverer is what one discovery knows of each group of keys.
type discoverer struct {
	*Source
	grouper   *family.Grouper
	samples   [][]string
	specimens map[family.Group][]specimen
	// dated has a key of each family with a date.
	dated []string
	found Discovery
}

// Discover scans the source twice: for its families, and then to measure those that are bitmaps.
// progress is told the keys scanned so far.
func (s *Source) Discover(ctx context.Context, today period.Day, progress func(keys int64)) (Discovery, error) {
	d := &discoverer{Source: s, grouper: family.New(), specimens: map[family.Group][]specimen{}}
	err := s.stroll(ctx, func(keys []string) error {
		d.sample(keys)
		progress(d.found.Keys)
		return nil
	})
	if err != nil {
		return Discovery{}, err
	}
	families := slices.DeleteFunc(d.grouper.Families(), func(f family.Family) bool { return len(d.samples[f.Groups[0]]) == 0 })
	for _, f := range families {
		if hasDate.MatchString(f.Pattern) {
			d.dated = append(d.dated, d.samples[f.Groups[0]][0])
		}
	}
	if err := d.examineAll(ctx, families); err != nil {
		return Discovery{}, err
	}
	for _, f := range families {
		d.consider(f, false)
	}
	return d.found, d.preview(ctx, today)
}

// stroll scans every key at a gentle pace.
func (s *Source) stroll(ctx context.Context, each func(keys []string) error) error {
	pace := rate.NewLimiter(keysPerSecond, 10*keysPerAsk)
	return s.scan(ctx, "*", func(keys []string) error {
		if err := pace.WaitN(ctx, min(len(keys), pace.Burst())); err != nil {
			return err
		}
		return each(keys)
	})
}

func (d *discoverer) groupOf(key string) family.Group { return d.grouper.Add(blankJavaLength(key)) }

func (d *discoverer) sample(keys []string) {
	for _, key := range keys {
		group := d.groupOf(key)
		if d.found.Keys++; int(group) == len(d.samples) {
			d.samples = append(d.samples, nil)
		}
		if kept := d.samples[group]; len(kept) < samplesPerGroup && len(key) <= maxPatternBytes && !slices.Contains(kept, key) {
			d.samples[group] = append(kept, key)
		}
	}
}

func (d *discoverer) examineAll(ctx context.Context, families []family.Family) error {
	var keys []string
	var groups []family.Group
	for _, f := range families {
		for _, group := range f.Groups {
			keys, groups = append(keys, d.samples[group]...), append(groups, slices.Repeat([]family.Group{group}, len(d.samples[group]))...)
		}
	}
	specimens, err := d.examine(ctx, keys)
	for i, each := range specimens {
		d.specimens[groups[i]] = append(d.specimens[groups[i]], each)
	}
	return err
}

var (
	hasDate = regexp.MustCompile(`<[^<>]*yy`)
	// leftover matches the names of temporary keys, such as the result of a BITOP, which are not proposed.
	leftover = regexp.MustCompile(`(?i)(^|[^a-z])(bitop|tmp|temp)([^a-z]|$)`)
)

// consider makes a candidate of a family of bitmaps, or of those parts of it that are.
func (d *discoverer) consider(f family.Family, part bool) {
	f.Pattern, f.Segmented, f.Swapped = nameJavaHeader(f.Pattern), nameJavaHeader(f.Segmented), nameJavaHeader(f.Swapped)
	form, err := Parse(f.Segmented)
	if err != nil {
		f.Segmented = ""
		form, err = Parse(f.Pattern)
	}
	if err != nil || leftover.MatchString(f.Pattern) {
		return
	}
	matches := func(key string) bool { _, ok := form.Match(key); return ok }
	var specimens []specimen
	for _, group := range f.Groups {
		specimens = append(specimens, d.specimens[group]...)
	}
	specimens = slices.DeleteFunc(specimens, func(each specimen) bool { return !matches(each.key) })
	votes := tallyOf(specimens)
	likely, doubtful := votes.bitmaps(form.has(year))
	mixed := 10*(votes[otherContent]+votes[word]+votes[unreadable]) > len(specimens)
	switch {
	case form.PerUser() && slices.ContainsFunc(specimens, func(each specimen) bool { return each.length > form.dayBytes() }):
	case f.Parts != nil && !form.PerUser() && (mixed || !form.has(year) && slices.ContainsFunc(d.dated, matches)):
		for _, each := range f.Parts {
			d.consider(each, true)
		}
	case !likely || doubtful && part:
	case len(d.found.Candidates) == maxCandidates:
		d.found.Omitted++
	default:
		d.found.Candidates = append(d.found.Candidates, &Candidate{
			Family: f, Form: form, Example: specimens[0].key, Doubtful: doubtful, Overlapping: overlap(form, specimens),
			Running: asRunning(form, specimens),
		})
	}
}

const (
	// maxRunningBytes has a bit for each day from 1970 to 2050.
	maxRunningBytes = 3700
	// fewestUsers is how many keys it takes to think of them as users.
	fewestUsers = 3
)

// asRunning returns the pattern of undated keys with <user> for what varies, if that is a number and the keys are short.
func asRunning(form Pattern, specimens []specimen) string {
	running, err := Parse(strings.NewReplacer("<segment>", "<user>", "<name>", "<user>").Replace(form.text))
	if err != nil || !running.Running() || form.has(segment) && form.has(name) || len(specimens) < fewestUsers {
		return ""
	}
	for _, each := range specimens {
		if at, _ := running.Match(each.key); each.length > maxRunningBytes || strings.Trim(at.Text, "0123456789") != "" {
			return ""
		}
	}
	return running.text
}

// dayBytes is the longest that a key with a bit per day can be.
func (p Pattern) dayBytes() int64 {
	if p.has(month) {
		return shortBytes
	}
	return maxDayBytes
}
