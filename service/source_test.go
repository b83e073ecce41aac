package service_test

import (
	"context"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/period"
)

// newFixtureBeside has a store of its own. Its redis is the source, where setBits writes.
func newFixtureBeside(t *testing.T, source *redistest.Redis, config service.Config) *fixture {
	f := newFixture(t)
	config.Redis, config.Timezone, f.redis = f.redis.URL, "Asia/Shanghai", source
	var err error
	f.Service, err = f.open(config)
	f.must(err)
	return f
}

func (f *fixture) expectContains(q, user, want string) {
	f.t.Helper()
	result, err := f.Contains(f.t.Context(), service.ContainsRequest{Query: q, User: user})
	f.must(err)
	if got := orNull(result.Contains); got != want {
		f.t.Errorf("%s contains %s: %s, want %s", q, user, got, want)
	}
}

func TestTodayIsReadAfreshAndTheRestEveryFiveMinutes(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	write := func(id int64) {
		for _, key := range []string{"sign:2026-12-24", "sign:2026-12-25", "vip"} {
			f.setBits(key, 0, id)
		}
	}
	expect := func(cached, fresh int) {
		t.Helper()
		f.expect("sign[yesterday]", fmt.Sprint(cached, " complete"))
		f.expect("sign[yesterday] and vip", fmt.Sprint(cached, " complete"))
		f.expect("sign", fmt.Sprint(fresh, " partial"))
		f.expect("sign and id in 1..9000000", fmt.Sprint(fresh, " partial"))
	}
	write(1)
	f.attach("sign", "sign:<yyyy-MM-dd>")
	f.attach("vip", "vip")
	expect(1, 1)
	read := f.now
	write(2)
	f.now = f.now.Add(5*time.Minute - time.Second)
	expect(1, 2)
	if asOf := f.count("vip").AsOf; asOf == nil || !asOf.Equal(read) {
		t.Errorf("the answer is as of %v, want %v", asOf, read)
	}
	f.now = f.now.Add(time.Second)
	expect(2, 2)
	write(3_000_000)
	expect(2, 3)
	f.Refresh()
	expect(3, 3)

	f.now = f.now.Add(11*hour + 54*time.Minute)
	expect(3, 3)
	write(4)
	f.now = f.now.Add(2 * time.Minute) // past midnight
	f.expect("sign[yesterday]", "4 complete")
}

func TestContainsReadsEveryKeyAfresh(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	for _, key := range []string{"sign:2026-12-24", "users", "ban:0", "city:a", "uv:a"} {
		f.setBits(key, 0, 1)
	}
	f.attach("sign", "sign:<yyyy-MM-dd>")
	f.attach("all", "users")
	f.attach("ban", "ban:<segment>")
	f.attach("city", "city:<value>")
	f.attach("uv", "uv:<name>")
	f.expect("sign[yesterday] and ban and city = a and uv:a", "1 complete")
	f.expectContains("sign[2026-12-23]", "7000009", "null")
	for _, key := range []string{"sign:2026-12-23", "sign:2026-12-24", "users", "city:b", "uv:b"} {
		f.setBits(key, 0, 7_000_009)
	}
	f.expectContains("not ban", "7000009", "true")
	f.setBits("ban:7", 0, 9)
	for _, q := range []string{"sign[yesterday]", "sign[2026-12-23]", "all", "ban", "city = b", "uv:b"} {
		f.expectContains(q, "7000009", "true")
		f.expectContains(q, "7000008", "false")
	}
}

func TestAKeyOfTheWrongTypeGivesANoteAndNoZero(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.setBits("sign:2026-12-22:0", 0, 1)
	f.setBits("sign:2026-12-24:0", 0, 1, 2)
	for _, key := range []string{"sign:2026-12-23:0", "sign:2026-12-24:1"} {
		f.must(f.redis.Client.SAdd(t.Context(), key, 1).Err())
	}
	f.attach("sign", "sign:<yyyy-MM-dd>:<segment>")
	for range 2 {
		f.expect("sign[2026-12-22]", "1 complete")
		f.expect("sign[2026-12-23]", "null missing")
		f.expect("sign[2026-12-24]", "2 partial")
		f.expectNote("sign[2026-12-23]", "sign:2026-12-23:0 is not a string")
		f.expectContains("sign[2026-12-23]", "1", "null")
		result, err := f.Archive(t.Context(), "sign", nil)
		f.must(err)
		if result.Whole != 1 || len(result.Notes) != 2 {
			t.Errorf("archiving gave %+v", result)
		}
	}
}

func TestAKeyThatVanishesOnceListedIsNoZero(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	for name, check := range map[string]func(){
		"counted": func() { f.expect("counted[yesterday]", "null missing") },
		"read":    func() { f.expect("read[yesterday] and id in 0..5", "null missing") },
		"probed":  func() { f.expectContains("probed[yesterday]", "1", "null") },
	} {
		f.setBits(name+":2026-12-23", 48*hour, 1)
		f.setBits(name+":2026-12-24", 48*hour, 1, 2)
		f.attach(name, name+":<yyyy-MM-dd>")
		f.expectContains(name+"[2026-12-23]", "1", "true")
		f.deleteKeys(name + ":2026-12-24")
		check()
		check()
	}
}

func TestHoursThatExpireWithinTheDayAreNoZeros(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.setBits("pv:2026122511", 2*hour, 1)
	f.attach("pv", "pv:<yyyyMMddHH>")
	f.expect("pv[2026-12-25T03]", "0 partial")
	f.expectNote("pv", "may have expired in part")
}

func TestStoredNamesAndArchivesAnswerWhileTheSourceIsDown(t *testing.T) {
	t.Parallel()
	source := redistest.Single(t)
	f, proxy := newFixture(t), source.Proxy(t)
	config := service.Config{Redis: f.redis.URL, Source: proxy.URL, Timezone: "Asia/Shanghai"}
	start := func() {
		var err error
		f.Service, err = f.open(config)
		f.must(err)
	}
	f.redis = source
	start()
	f.setBits("sign:2026-12-24", 0, 1, 2)
	f.setBits("sign:2026-12-25", 0, 1)
	f.setBits("vip", 0, 1, 9)
	f.attach("sign", "sign:<yyyy-MM-dd>")
	f.attach("vip", "vip")
	f.archive("sign")
	f.record("order", "2026-12-24", "2", "3")
	f.expect("vip", "2 complete")
	for _, meanwhile := range []func(){func() {}, start} {
		proxy.Cut()
		meanwhile()
		trend, err := f.Trend(t.Context(), service.TrendRequest{
			Queries: []string{"order and sign"}, Scope: service.Scope{From: "yesterday", To: "yesterday"},
		})
		f.must(err)
		if point := trend.Series[0].Points[0]; orNull(point.Count) != "1" || point.State != service.Complete {
			t.Errorf("a stored and an archived day have %s users, and are %s", orNull(point.Count), point.State)
		}
		f.expect("order[yesterday]", "2 partial") // for its total, which is all
		f.expect("sign", "1 partial")
		f.expect("not order[yesterday]", "1 partial")
		f.expectNote("all", "The source cannot be read")
		_, err = f.Count(t.Context(), service.CountRequest{Query: "vip"})
		f.expectFault(err, fault.Unavailable, "the source cannot be read")
		_, err = f.Archive(t.Context(), "sign", nil)
		f.expectFault(err, fault.Unavailable, "the source cannot be read")
		_, err = f.User(t.Context(), service.UserRequest{ID: "2"})
		f.must(err)
		proxy.Mend(t)
		redistest.Await(t, "the source to be read again", func() bool {
			_, err := f.Count(t.Context(), service.CountRequest{Query: "vip"})
			return err == nil
		})
		f.expect("not order[yesterday]", "2 complete")
	}
}

func TestTheSourceRateBoundsWhatIsRead(t *testing.T) {
	t.Parallel()
	source := redistest.Single(t)
	f := newFixtureBeside(t, source, service.Config{Source: source.URL, SourceRate: 1000})
	f.setBits("small", 0, 1, 999)
	f.attach("all", "small")
	f.expect("id in 0..5", "1 complete")
	f.setBits("large", 0, 1, 999_999)
	f.attach("large", "large")
	f.expect("large", "2 complete") // Redis counts it, and sends nothing

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute) // its 125,000 bytes take two
	defer cancel()
	_, err := f.Count(ctx, service.CountRequest{Query: "large and id in 0..5"})
	f.expectFault(err, fault.OverLimit, "--source-rate")
	if ctx.Err() != nil {
		t.Error("the question was refused only at its deadline")
	}
}

func TestTheLargestKeyIsReadAndArchived(t *testing.T) {
	t.Parallel()
	source := redistest.Single(t)
	f := newFixtureBeside(t, source, service.Config{Source: source.ReadOnlyURL(t)})
	f.setBits("sign:2026-12-23", 0, 1, 2)
	f.setBits("sign:2026-12-24", 0, math.MaxUint32, 739_480_532, 1)
	f.attach("sign", "sign:<yyyy-MM-dd>")
	f.record("order", "2026-12-24", "4294967295", "张三")
	f.expect("sign[yesterday]", "3 complete")
	f.expectContains("sign[yesterday]", "4294967295", "true")
	f.archive("sign")
	f.deleteKeys("sign:2026-12-24")
	f.expect("sign[yesterday] and order[yesterday]", "1 complete")
	if got := f.export(service.MembersRequest{Query: "sign[yesterday]"}, "txt"); got != "1\n739480532\n4294967295\n" {
		t.Errorf("the members are %q", got)
	}
}

func TestTheLargestKeyIsReadInEveryLayout(t *testing.T) {
	t.Parallel()
	source := redistest.Single(t)
	f := newFixtureBeside(t, source, service.Config{Source: source.ReadOnlyURL(t)})
	key := "largest"
	f.setBits(key, 0, math.MaxUint32, 23)
	for _, c := range []struct{ name, pattern, key, q, want string }{
		{"pv", "pv:<yyyyMMddHH>", "pv:2026122409", "pv[yesterday]", "23\n4294967295\n"},
		{"play", "trackist_play_<yyyy-M-d>", "trackist_play_2026-12-24", "play[yesterday]", "23\n4294967295\n"},
		{"vip", "vip_users", "vip_users", "vip", "23\n4294967295\n"},
		{"uv", "page_uv:<name>", "page_uv:home", "uv:home", "23\n4294967295\n"},
		{"city", "city:<value>", "city:北京", "city = 北京", "23\n4294967295\n"},
		// Its last bit lies outside the month.
		{"sign", "sign:<user>:<yyyyMM>", "sign:42:202612", "sign[yesterday]", "42\n"},
	} {
		f.must(source.Client.Rename(t.Context(), key, c.key).Err())
		key = c.key
		_, err := f.AttachNow(t.Context(), service.Attachment{Name: c.name, Pattern: c.pattern, Archive: c.name == "sign"}, nil)
		f.must(err)
		if got := f.export(service.MembersRequest{Query: c.q, Partial: true}, "txt"); got != c.want {
			t.Errorf("the members of %s are %q, want %q", c.pattern, got, c.want)
		}
		f.must(f.Detach(t.Context(), c.name))
	}
	f.must(source.Client.Rename(t.Context(), key, "part:2").Err())
	_, err := f.Attach(t.Context(), service.Attachment{Name: "part", Pattern: "part:<segment>"})
	f.expectFault(err, fault.InvalidInput, "more than a segment")
}

func TestTheSourceMayBeACluster(t *testing.T) {
	t.Parallel()
	source := redistest.Cluster(t)
	f := newFixtureBeside(t, source, service.Config{Source: source.ReadOnlyURL(t)})
	for n := range int64(20) {
		f.setBits(fmt.Sprint("sign:2026-12-24:", n), 48*hour, n)
		f.setBits(fmt.Sprint("u:{", n*1_000_001, "}:202612"), 0, 23)
		f.setBits("dau:"+(christmas-20+period.Day(n)).String(), 0, n)
	}
	f.attach("sign", "sign:<yyyy-MM-dd>:<segment>")
	f.attach("dau", "dau:<yyyy-MM-dd>")
	f.attach("u", "u:{<user>}:<yyyyMM>")
	f.archive("u")
	for range 2 {
		f.expect("sign[yesterday] and u[yesterday]", "20 complete")
		f.expect("dau[2026-12-05..yesterday]", "20 complete")
		f.expectContains("sign[yesterday]", "19000019", "true")
		f.archive("sign")
	}
}

func TestEveryAnalysisReadsAnAttachedKeyAtMostOnce(t *testing.T) {
	t.Parallel()
	f := newFixtureOn(t, redistest.Single(t, "--slowlog-log-slower-than", "0", "--slowlog-max-len", "100000"), "rollcall")
	for _, key := range []string{"s:2026122209", "s:2026122309", "s:2026122509", "o:20261223", "o:20261225", "r:20261222", "vip", "c:北京", "c:上海", "users"} {
		f.setBits("app:"+key, 0, 1, 1_000_001)
	}
	for name, pattern := range map[string]string{
		"signin": "s:<yyyyMMddHH>", "order": "o:<yyyyMMdd>", "register": "r:<yyyyMMdd>",
		"vip": "vip", "city": "c:<value>", "all": "users",
	} {
		f.attach(name, "app:"+pattern)
	}
	f.must(f.save("active", "signin or order"))
	total := 0
	for _, analysis := range service.Analyses() {
		if analysis.Name == "distribution" {
			continue // attached keys have no times or amounts
		}
		f.reopen(f.redis.URL)
		f.must(f.redis.Client.Do(t.Context(), "slowlog", "reset").Err())
		_, err := f.Run(t.Context(), f.question(analysis))
		f.must(err)
		log, err := f.redis.Client.SlowLogGet(t.Context(), -1).Result()
		f.must(err)
		read := map[string]int{}
		for _, entry := range log {
			if command := strings.Join(entry.Args, " "); strings.HasPrefix(command, "getrange app:") {
				// Advice on a key begins with a new look at its first bytes.
				peek := analysis.Name == "memory" && strings.HasSuffix(command, " 0 255")
				if read[command]++; read[command] == 2 && !peek {
					t.Errorf("%s repeats %s", analysis.Name, command)
				}
			}
		}
		total += len(read)
	}
	if total == 0 {
		t.Error("no read was seen")
	}
}
