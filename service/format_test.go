package service_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/base64"
	"encoding/csv"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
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

var freezeInto = flag.String("freeze", "", "a new folder in which to keep the specimen store, as today's code writes it")

const specimenPassword = "correct horse"

// writeSpecimen adds one of everything to the sample data, and returns an API token.
func (f *fixture) writeSpecimen() string {
	ctx := f.t.Context()
	f.must(f.Generate(ctx, service.GenerateRequest{Users: 3000, Days: 10, Seed: 1}, nil))
	f.must(f.Configure(ctx, "visit", service.NameSettings{Hourly: new(true)}))
	f.record("visit", "2026-12-22T09:00:00+08:00", "1", "007", "1000001", "张三", "gone@example.com")
	f.record("visit", "2026-12-23T23:30:00+08:00", "1", "张三")
	f.must(f.Erase(ctx, "gone@example.com"))
	f.tag("trial", "7d", "1", "张三")
	f.tag("crowd", "", idsUpTo(4500)...) // a plain bitmap
	f.must(f.UpdateUsers(ctx, service.UserUpdate{User: "张三", Dimensions: map[string]*string{"tier": new("金")}}))
	f.must(f.SaveAudience(ctx, service.Audience{Name: "early", Query: "visit[2026-12-22] and not trial"}))
	f.setBits("app:punch:2026-12-24", 0, 5, 6)
	f.attach("punch", "app:punch:<yyyy-MM-dd>")
	f.archive("punch")

	accounts, reports := account.New(f.Service), report.New(f.Service)
	f.must(accounts.AddPerson(ctx, account.CommandLine, "ann", account.Admin, specimenPassword))
	token, err := accounts.AddToken(ctx, account.CommandLine, "shop", account.Recorder)
	f.must(err)
	saved, err := reports.Create(ctx, "ann", report.Definition{
		Heading: report.Heading{Title: "Visits"}, Analysis: "count", Params: "q=visit&to=today-3d",
		Schedule: &report.Schedule{Every: period.Daily, At: "12:01"},
	})
	f.must(err)
	board, err := reports.CreateDashboard(ctx, "ann", report.Layout{Heading: report.Heading{Title: "Morning"}, Tiles: []report.Tile{{Report: saved.ID}}})
	f.must(err)
	f.must(reports.SetHomePage(ctx, board.ID))
	_, err = reports.Share(ctx, "ann", report.Subject{Kind: report.DashboardKind, ID: board.ID}, report.Sharing{Frozen: true, Expires: "30d", Password: specimenPassword})
	f.must(err)
	f.now = f.now.Add(time.Minute)
	f.must(reports.RunDue(ctx))
	return token
}

// expectSpecimen checks what writeSpecimen added, at once and after its tag has lapsed, and that writing can go on.
func (f *fixture) expectSpecimen(token string) {
	if problems := f.check(false).Problems; len(problems) > 0 {
		f.t.Errorf("the store has %+v", problems)
	}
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

func (f *fixture) expectRows(request service.Request, want string) {
	f.t.Helper()
	result, err := f.Run(f.t.Context(), request)
	f.must(err)
	var rows strings.Builder
	if f.must(result.Table().WriteCSV(&rows)); !strings.Contains(rows.String(), want) {
		f.t.Errorf("%+v gives\n%swhich lacks %q", request, &rows, want)
	}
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

// rawDump is a row for each key: its name, the time it has left, and Redis's own DUMP.
func (f *fixture) rawDump() []byte {
	var rows [][]string
	for _, key := range slices.Sorted(slices.Values(f.keys("*"))) {
		dump, err := f.redis.Client.Dump(f.t.Context(), key).Bytes()
		f.must(err)
		rows = append(rows, []string{key, fmt.Sprint(max(0, f.redis.Client.TTL(f.t.Context(), key).Val())), base64.StdEncoding.EncodeToString(dump)})
	}
	var out bytes.Buffer
	f.must(csv.NewWriter(&out).WriteAll(rows))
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

func (f *fixture) freeze(folder, token string) {
	var backup bytes.Buffer
	f.must(f.Backup(f.t.Context(), &backup, nil))
	f.must(os.Mkdir(folder, 0o755)) // a specimen is never replaced
	for name, content := range map[string][]byte{"backup.gz": backup.Bytes(), "keys.csv.gz": f.rawDump(), "answers.csv": f.sampleAnswers(), "token.txt": []byte(token)} {
		if filepath.Ext(name) == ".gz" {
			var packed bytes.Buffer
			packer := gzip.NewWriter(&packed)
			_, _ = packer.Write(content) // a buffer cannot fail
			f.must(packer.Close())
			content = packed.Bytes()
		}
		f.must(os.WriteFile(filepath.Join(folder, name), content, 0o644))
	}
}

func (f *fixture) thaw(name string) []byte {
	content, err := os.ReadFile(filepath.Join("testdata", "format1", name))
	if f.must(err); filepath.Ext(name) != ".gz" {
		return content
	}
	unpacker, err := gzip.NewReader(bytes.NewReader(content))
	f.must(err)
	content, err = io.ReadAll(unpacker)
	f.must(err)
	return content
}

// A specimen is a store that every later version must open, so its files are never rewritten. backup.gz is its
// backup, and keys.csv.gz has each key's name, TTL and DUMP, which for format 1 came from Redis 7.0. answers.csv is
// two analyses as they were answered then, and token.txt is its API token. To keep a specimen of a new format:
//
//	go test ./service -run TestANewSpecimen -args -freeze testdata/format2
func TestANewSpecimen(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	token := f.writeSpecimen()
	if *freezeInto != "" {
		f.freeze(*freezeInto, token)
	}
	f.expectSpecimen(token)
}

// The files hold no time that Redis's clock could pass, and Rollcall's is injected, so this holds in any year.
func TestFormat1StillOpens(t *testing.T) {
	t.Parallel()
	for name, load := range map[string]func(*fixture, []byte){
		"keys.csv.gz": (*fixture).loadRawDump,
		"backup.gz": func(f *fixture, file []byte) {
			f.must(service.Restore(f.t.Context(), service.Config{Redis: f.redis.URL, Now: f.Home().Now}, bytes.NewReader(file), int64(len(file)), nil))
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.now = f.now.Add(time.Minute)
			load(f, f.thaw(name))
			var err error
			f.Service, err = f.open(service.Config{Redis: f.redis.URL}) // the zone is the store's
			f.must(err)
			f.expectSampleAnswers()
			f.expectSpecimen(string(f.thaw("token.txt")))
		})
	}
}

// thawed is the format 1 specimen, which has days that format 2 would unite.
func thawed(t *testing.T) *fixture {
	f := newFixture(t)
	f.now = f.now.Add(time.Minute)
	f.loadRawDump(f.thaw("keys.csv.gz"))
	return f
}

func (f *fixture) expectSampleAnswers() {
	f.t.Helper()
	if diff := cmp.Diff(string(f.thaw("answers.csv")), string(f.sampleAnswers())); diff != "" {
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
	f.expectSpecimen(string(f.thaw("token.txt")))
}
