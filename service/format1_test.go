package service_test

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/csv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"rollcall/service"
	"rollcall/service/account"
	"rollcall/service/period"
	"rollcall/service/report"
)

// format1 has backup.gz, and keys.csv.gz with each key's name, TTL and DUMP from Redis 7.0. answers.csv is two analyses of its
// sample data as they were answered then, and token.txt is its API token.
const format1 specimen = "format1"

// expectSpecimen checks what was added to the sample data, at once and after its tag has lapsed, and that writing can go on.
func (f *fixture) expectSpecimen(token string) {
	f.expectNoProblems()
	for q, want := range map[string]string{
		"visit[2026-12-22]": "4 complete", "trial and tier = 金": "1 complete", "early": "2 complete",
		"crowd": "4500 complete", "punch[2026-12-24]": "2 complete",
	} {
		f.expect(q, want)
	}
	f.expectRows(service.MembersRequest{Query: "visit[2026-12-22]"}, "\n1\n1000001\n007\n张三\n")
	f.expectRows(service.TrendRequest{Queries: []string{"visit"}, Unit: "hour", Scope: service.Scope{From: "2026-12-23", To: "2026-12-23"}}, "23,2,complete")
	for pattern, want := range map[string]time.Duration{"{0}:tag:trial": 7 * 24 * time.Hour, "{0}:hour:2026-12-22T09:visit": 400 * 24 * time.Hour} {
		if left := f.redis.Client.TTL(f.t.Context(), f.prefix+":"+pattern).Val(); left > want || left < want-3*time.Hour {
			f.t.Errorf("%s has %v left, want %v", pattern, left, want)
		}
	}
	f.now = f.now.AddDate(0, 0, 8)
	f.expect("trial", "null missing")
	f.expectTeam(token)
	f.record("visit", "2026-12-22", "张三", "李四")
	f.expect("visit[2026-12-22]", "5 complete")
}

func (f *fixture) expectTeam(token string) {
	ctx, accounts, reports := f.t.Context(), account.New(f.Service), report.New(f.Service)
	session, err := accounts.Login(ctx, "here", "ann", specimenPassword)
	f.must(err)
	person, err := accounts.Resume(ctx, session)
	f.must(err)
	bearer, err := accounts.Bearer(ctx, token)
	f.must(err)
	log, err := accounts.Activities(ctx, 0, 10)
	f.must(err)
	home, err := reports.HomePage(ctx)
	f.must(err)
	links, err := reports.Links(ctx, report.Subject{Kind: report.DashboardKind, ID: home})
	if f.must(err); len(links) != 1 {
		f.t.Fatalf("the links are %+v", links)
	}
	pass, err := reports.Unlock(ctx, "here", links[0].Token, specimenPassword)
	f.must(err)
	shown, err := reports.Open(ctx, links[0].Token, pass)
	f.must(err)
	frozen := shown.Tiles[0].Answer
	run, err := reports.RunAnswer(ctx, frozen.Report.ID, time.Date(2026, 12, 25, 4, 1, 0, 0, time.UTC).Unix())
	f.must(err)
	saved, err := reports.Get(ctx, frozen.Report.ID)
	f.must(err)
	count := func(a report.Answer) string { return orNull(a.Result.(*service.CountResult).Count) }
	got := []string{string(person.Role), string(bearer.Role), log[0].What, shown.Title, count(frozen), count(run), saved.Params}
	if diff := cmp.Diff([]string{"admin", "recorder", "tokens: added shop as recorder", "Morning", "4", "4", "q=visit&to=today-3d"}, got); diff != "" {
		f.t.Error(diff)
	}
}

// sampleAnswers is what the generated users did.
func (f *fixture) sampleAnswers() []byte {
	var out bytes.Buffer
	days := service.Scope{From: "2026-12-16", To: "2026-12-24"}
	for _, request := range []service.Request{
		service.RetentionRequest{Start: "register", Return: "signin", Periods: "3", Scope: days},
		service.BreakdownRequest{Query: "signin and vip", By: []string{"city"}, Scope: days},
	} {
		result, err := f.Run(f.t.Context(), request)
		f.must(err)
		f.must(result.Table().WriteCSV(&out))
	}
	return out.Bytes()
}

func (f *fixture) loadRawDump(dump []byte) {
	rows, err := csv.NewReader(bytes.NewReader(dump)).ReadAll()
	f.must(err)
	for _, row := range rows {
		left, err := time.ParseDuration(row[1])
		f.must(err)
		value, err := base64.StdEncoding.DecodeString(row[2])
		f.must(err)
		f.must(f.redis.Client.Restore(f.t.Context(), row[0], left, string(value)).Err())
	}
}

func TestFormat1StillOpens(t *testing.T) {
	t.Parallel()
	for name, load := range map[string]func(*fixture, []byte){
		"keys.csv.gz": (*fixture).loadRawDump,
		"backup.gz":   (*fixture).loadBackup,
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.now = f.now.Add(time.Minute)
			load(f, f.thaw(format1, name))
			var err error
			f.Service, err = f.open(service.Config{Redis: f.redis.URL}) // the zone is the store's
			f.must(err)
			f.expectSampleAnswers()
			f.expectSpecimen(string(f.thaw(format1, "token.txt")))
		})
	}
}

// thawed is the format 1 specimen, which has days that format 2 would unite.
func thawed(t *testing.T) *fixture {
	f := newFixture(t)
	f.now = f.now.Add(time.Minute)
	f.loadRawDump(f.thaw(format1, "keys.csv.gz"))
	return f
}

func (f *fixture) expectSampleAnswers() {
	f.t.Helper()
	if diff := cmp.Diff(string(f.thaw(format1, "answers.csv")), string(f.sampleAnswers())); diff != "" {
		f.t.Error(diff)
	}
}

// format2Traces counts what an older Rollcall would not understand.
func (f *fixture) format2Traces() (unions, tiny int) {
	for _, index := range f.keys("*:index:*") {
		for _, field := range f.redis.Client.HKeys(f.t.Context(), index).Val() {
			if strings.HasPrefix(field, "month:") || field == "history" {
				unions++
			} else if strings.HasPrefix(field, "20") {
				tiny++
			}
		}
	}
	return unions, tiny
}

func TestFormat1AnswersAReaderAndStaysFormat1(t *testing.T) {
	t.Parallel()
	f := thawed(t)
	reader := *f
	reader.reopen(f.redis.ReadOnlyURL(t))
	reader.expectSampleAnswers()
	if refused := f.redis.Refused(t); len(refused) > 0 {
		t.Errorf("Redis refused %q", refused)
	}
	if _, err := reader.Upgrade(t.Context(), nil); err == nil {
		t.Error("a reader upgraded the store")
	}

	_, err := importingSignIns("1")(t.Context(), f.Service)
	f.must(err)
	f.importRegulars("visit", period.Range{From: period.Date(2026, 12, 1), To: period.Date(2026, 12, 5)}, "2000000")
	f.tidyLater()
	f.check(true)
	var backup bytes.Buffer
	f.must(f.Backup(t.Context(), &backup, nil))
	upgradable, err := f.Upgradable(t.Context())
	f.must(err)
	if unions, tiny := f.format2Traces(); !upgradable || unions+tiny > 0 || !strings.HasPrefix(backup.String(), "Rollcall backup 1 of store 1\n") {
		t.Errorf("upgradable: %t, with %d unions, %d tiny sets, and a backup that begins %.30q", upgradable, unions, tiny, &backup)
	}
}

func TestUpgradeRaisesFormat1AlsoWhenStoppedAndRunAgain(t *testing.T) {
	t.Parallel()
	whole := thawed(t)
	whole.now = whole.now.Add(2 * time.Hour)
	if got, err := whole.Upgrade(t.Context(), nil); err != nil || got != (service.Upgraded{From: 1, To: 2}) {
		t.Fatalf("the upgrade gave %+v and %v", got, err)
	}
	wantUnions, wantTiny := whole.format2Traces()
	if wantUnions == 0 || wantTiny == 0 {
		t.Fatalf("the upgrade made %d unions and %d tiny sets", wantUnions, wantTiny)
	}

	// Each run is stopped half again as late as the last.
	f := thawed(t)
	f.now = whole.now
	relay := f.redis.Relay(t)
	slow, err := f.open(service.Config{Redis: relay.URL})
	f.must(err)
	halfDone := 0
	for at, stopped := int64(2), true; stopped; at += at / 2 {
		var commands atomic.Int64
		ctx, stop := context.WithCancel(t.Context())
		relay.Before(func(string) {
			if commands.Add(1) == at {
				stop()
			}
		})
		_, err := slow.Upgrade(ctx, nil)
		if stopped = err != nil && ctx.Err() != nil; !stopped {
			f.must(err)
		}
		stop()
		if unions, tiny := f.format2Traces(); unions+tiny > 0 && unions < wantUnions {
			halfDone++
		}
		f.expectSampleAnswers()
	}
	if unions, tiny := f.format2Traces(); halfDone == 0 || unions != wantUnions || tiny != wantTiny {
		t.Errorf("after %d runs that were half done there are %d unions and %d tiny sets, want %d and %d", halfDone, unions, tiny, wantUnions, wantTiny)
	}
	for _, key := range []string{"meta", "meta-copy"} {
		if format := f.redis.Client.HGet(t.Context(), f.prefix+":{catalog}:"+key, "format").Val(); format != "2" {
			t.Errorf("%s has format %s", key, format)
		}
	}
	f.expectSpecimen(string(f.thaw(format1, "token.txt")))
}
