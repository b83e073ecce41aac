package model_test

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"pgregory.net/rapid"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/internal/model"
	"rollcall/service/period"
)

// layout is a pattern, and the same in the words of Go's time package.
type layout struct{ pattern, date string }

var (
	dailyLayouts = []layout{
		{"<yyyy-MM-dd>", "2006-01-02"}, {"<yyyyMMdd>", "20060102"}, {"<yyyy-M-d>", "2006-1-2"}, {"{<yyyy/MM/dd>}:u", "{2006/01/02}:u"},
		{"{tag}:<dd.MM.yy>", "{tag}:02.01.06"}, {"<yyyy-MM-dd>:<segment>", "2006-01-02:<segment>"}, {"<yyyyMMdd>:<shard>", "20060102:<shard>"},
	}
	hourlyLayouts = []layout{{"<yyyyMMddHH>", "2006010215"}, {"<segment>_<yyyy-MM-ddTHH>", "<segment>_2006-01-02T15"}}
	familyLayouts = []layout{{"<name>_<yyyy-M-d>", "<name>_2006-1-2"}, {"<yyyyMMdd>:{<name>}:<segment>", "20060102:{<name>}:<segment>"}}
	shardedLayout = layout{"<name>:<yyyyMMddHH>:<shard>", "<name>:2006010215:<shard>"}
	runningLayout = layout{"u:<user>", "u:<user>"}
	monthLayout   = layout{"<user>:<yyyyMM>", "<user>:200601"}
	yearLayout    = layout{"<yyyy>:<user>", "2006:<user>"}

	segmentSizes = []int64{1_000_000, 1, 7, 1001, 4096, 999_999, 1_000_003, 3_000_000}
	shardCounts  = []int64{4, 1, 7, 64}
	// An id base is at most 8, since the model's users begin at 0.
	idBases = []int64{0, 1, 8}
)

// application writes the keys of one attachment with SETBIT, and tells the model.
type application struct {
	*world
	service.Attachment
	source *redistest.Redis
	// format is the keys after the name, as a layout of Go's time package.
	format string
	keys   *model.Keys
	names  []string
	// java says that key names are serialized, and firstDay is that of a key per user with no date.
	java     bool
	firstDay period.Day
}

func (w *world) application(t *rapid.T, source *redistest.Redis, name string, l layout) *application {
	a := &application{world: w, source: source, format: l.date, Attachment: service.Attachment{Name: name, Pattern: name + "=" + l.pattern}}
	a.keys = &model.Keys{Days: map[period.Day]bool{}, Expiring: rapid.Bool().Draw(t, "expiring"), PerUser: a.has("<user>")}
	if a.has("<segment>") {
		a.SegmentSize = segmentSizes[evenly(t, "segment size", len(segmentSizes))]
		a.FirstSegment = pick[int64](t, "first segment", 0, 1, 100)
	}
	if a.has("<shard>") {
		a.Shards = shardCounts[evenly(t, "shards", len(shardCounts))]
	}
	if a.keys.PerUser {
		a.FirstDayBit = evenly(t, "first day's bit", 2)
	} else {
		a.IDBase = idBases[evenly(t, "id base", len(idBases))]
	}
	if l == runningLayout {
		a.firstDay = w.Today() - pick[period.Day](t, "days since the first", 7, 12, 70)
		a.FirstDay = a.firstDay.String()
	}
	if a.java = rarely(t, "java", 4); a.java {
		a.Pattern = "<java>" + a.Pattern
	}
	if a.names = []string{name}; a.has("<name>") {
		a.names = []string{name + ":home", name + ":首页_2"}
	}
	return a
}

func (a *application) has(placeholder string) bool { return strings.Contains(a.Pattern, placeholder) }

// users draws at least one user whom the keys can hold without growing large.
func (a *application) users(t *rapid.T) []string {
	return append(slices.DeleteFunc(a.world.users(t), func(user string) bool {
		id, err := strconv.ParseUint(user, 10, 32)
		numeric := err == nil && fmt.Sprint(id) == user
		early := slices.ContainsFunc(membersOf(user), func(member string) bool {
			id, err := strconv.ParseInt(member, 10, 64)
			return err == nil && id < a.IDBase && a.IDBase > 0
		})
		return user == nearlyFull || early || !a.keys.PerUser && (!numeric || id > 4_294_000_000 || id > 2_000_000 && a.SegmentSize == 0)
	}), pick(t, "one user", fmt.Sprint(a.IDBase), "8", "1000000"))
}

// setBits returns the keys that it wrote.
func (a *application) setBits(t *rapid.T, text string, when period.Hour, user string) (keys []string) {
	at, pipe := when.Day.UTC().Add(time.Duration(when.Clock)*time.Hour), a.source.Client.Pipeline()
	for _, id := range membersOf(user) {
		var segment int64
		offset, _ := strconv.ParseInt(id, 10, 64)
		switch offset -= a.IDBase; {
		case a.SegmentSize > 0:
			segment, offset = a.FirstSegment+offset/a.SegmentSize, offset%a.SegmentSize
		case a.Shards > 0:
			segment, offset = offset%a.Shards, offset/a.Shards
		case a.format == runningLayout.date:
			offset = int64(int(when.Day-a.firstDay) + a.FirstDayBit)
		case a.format == monthLayout.date:
			offset = int64(at.Day() - 1 + a.FirstDayBit)
		case a.format == yearLayout.date:
			offset = int64(at.YearDay() - 1 + a.FirstDayBit)
		}
		number := fmt.Sprint(segment)
		key := a.Name + "=" + strings.NewReplacer("<name>", text, "<value>", text, "<user>", id, "<segment>", number, "<shard>", number).Replace(at.Format(a.format))
		if a.java {
			key = "\xac\xed\x00\x05t\x00" + string([]byte{byte(len(key))}) + key
		}
		if pipe.SetBit(t.Context(), key, offset, 1); a.keys.Expiring {
			pipe.Expire(t.Context(), key, 1000*24*time.Hour)
		}
		keys = append(keys, key)
	}
	_, err := pipe.Exec(t.Context())
	must(t, err)
	return keys
}

// signIn writes some users on a day of one of the names.
func (a *application) signIn(t *rapid.T, name string, day period.Day, users ...string) {
	for _, user := range users {
		e := model.Event{Name: name, User: user, When: period.Hour{Day: day}, Timed: a.has("HH")}
		if e.Timed {
			if e.When.Clock = pick(t, "hour", 0, 1, 23); day == a.Today() {
				e.When.Clock = min(e.When.Clock, a.Now.Hour())
			}
		}
		t.Logf("SETBIT %v", e)
		a.setBits(t, strings.TrimPrefix(name, a.Name+":"), e.When, user)
		a.Record(e)
	}
	covered := period.Daily.Of(day)
	switch a.format {
	case monthLayout.date:
		covered = period.Monthly.Of(day)
	case runningLayout.date:
		covered = period.Range{From: a.firstDay, To: a.Today()}
	case yearLayout.date:
		covered = period.Range{From: period.Date(day.UTC().Year(), time.January, 1), To: period.Date(day.UTC().Year(), time.December, 31)}
	}
	for date := covered.From; date <= covered.To; date++ {
		a.keys.Days[date] = true
	}
}

// attachEvent writes a few recent days, of which one may be absent. Before them
// lies a day that has expired, and before that one which a late sign-in wrote again.
func (a *application) attachEvent(t *rapid.T, expired, recreated period.Day) {
	today := a.Today()
	for _, name := range a.names {
		if a.Attach(name, a.keys); a.has("HH") {
			a.CountHours(name)
		}
	}
	for _, key := range a.setBits(t, "home", period.Hour{Day: max(expired, a.firstDay)}, "65535") {
		must(t, a.source.Client.ExpireAt(t.Context(), key, time.Unix(1, 0)).Err())
	}
	for _, name := range a.names {
		for day := today - 4; day <= today; day++ {
			if day == today-3 || day == today && a.keys.PerUser || !rarely(t, "absent", 5) {
				a.signIn(t, name, day, a.users(t)...)
			}
		}
	}
	if rapid.Bool().Draw(t, "recreated") {
		a.signIn(t, a.names[0], recreated, "9")
	}
	if rarely(t, "corrected", 3) {
		a.attachWrongly(t)
	}
	if a.attach(t); a.keys.PerUser {
		a.Attach(a.Name, a.keys)
		a.archive(t)
	}
}

// attachWrongly archives the keys under another mapping, of which the next attach must leave no trace.
func (a *application) attachWrongly(t *rapid.T) {
	wrong := a.Attachment
	if wrong.Archive = true; a.keys.PerUser {
		wrong.FirstDayBit = 1 - wrong.FirstDayBit
	} else {
		wrong.IDBase += 3
	}
	t.Logf("attach %+v by mistake", wrong)
	_, err := a.service.AttachNow(t.Context(), wrong, nil)
	must(t, err)
	a.attach(t)
	a.archive(t)
	a.Archive = true
}

// signInLate adds users to a day that has keys.
func (a *application) signInLate(t *rapid.T) {
	a.signIn(t, pick(t, "name", a.names...), a.Today()-3, a.users(t)...)
}

func (a *application) attachTags(t *rapid.T) {
	for _, name := range a.names {
		for _, user := range a.users(t) {
			a.setBits(t, strings.TrimPrefix(name, a.Name+":"), period.Hour{}, user)
			a.SetTag(name, user, true, 0)
		}
	}
	a.attach(t)
}

func (a *application) attachCities(t *rapid.T) {
	homes := map[string]string{}
	for _, user := range append(a.users(t), a.users(t)...) {
		homes[user] = cities[evenly(t, "city", len(cities))]
	}
	for _, user := range slices.Sorted(maps.Keys(homes)) {
		a.setBits(t, homes[user], period.Hour{}, user)
		a.setCity(user, homes[user])
	}
	a.attach(t)
}

func (a *application) attach(t *rapid.T) {
	t.Logf("at %s, attach %+v, expiring: %t", a.Now, a.Attachment, a.keys.Expiring)
	_, err := a.service.Attach(t.Context(), a.Attachment)
	must(t, err)
}

func (a *application) archive(t *rapid.T) {
	t.Logf("archive %s", a.Name)
	_, err := a.service.Archive(t.Context(), a.Name, nil)
	must(t, err)
}

// undated is the layout of a tag or a dimension, with or without segments.
func undated(t *rapid.T, pattern string) layout {
	pattern += pick(t, "segments", "", "#<segment>", "#<shard>")
	return layout{pattern, pattern}
}
