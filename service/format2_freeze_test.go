//go:build servers

package service_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"rollcall/internal/kafkatest"
	"rollcall/internal/receivertest"
	"rollcall/service"
	"rollcall/service/account"
	"rollcall/service/delivery"
	"rollcall/service/intake"
	"rollcall/service/internal/keyspace"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/report"
)

var freezeInto = flag.String("freeze", "", "a new folder in which to keep a specimen, as today's code writes it")

var specimenQuestions = []string{
	"catalog?",
	"count?q=crowd and not band",
	"count?q=punch[2026-12-24]",
	"count?q=visit[2026-12-10]",
	"members?q=all and not crowd",
	"members?q=buyers or winback:holdout-20 or trial:week",
	"members?q=sample(1%25, spring)",
	"user?id=张三",
	"user?id=anon:phone",
	"trend?q=signin&unit=hour&from=2026-12-22&to=2026-12-22",
	"trend?q=visit&q=first(visit)&unit=month&from=2026-10&to=2026-12",
	"trend?metric=sum(pay, revenue)&by={platform}&from=2026-12-22&to=2026-12-23",
	"retention?start=first(visit)&return=visit&unit=week&periods=2&from=2026-10-27&to=2026-11-08",
	"breakdown?q=pay&by=city&metric=客单价&from=2026-12-22&to=2026-12-23",
	"funnel?step=signin&step=pay{platform = ios}&window=1&from=2026-12-22&to=2026-12-23",
	"distribution?m=sum(pay, revenue)&from=2026-12-22&to=2026-12-23",
	"metric?m=sum(checkout{os = 安卓}, revenue)&from=2026-12-22&to=2026-12-22",
	"metric?m=sum(invoice, total)&from=2026-12-22&to=2026-12-22",
	"metric?m=times(click)&from=2026-12-22&to=2026-12-22",
}

// To keep a specimen of a new format, add what is new in it here, and run:
//
//	go test -tags servers ./service -run TestANewSpecimen -args -freeze testdata/format3
func TestANewSpecimen(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	noon := f.now
	f.now = noon.Add(-3 * time.Hour) // so that upkeep packs it
	f.writeHistory()
	f.writeFeeds()
	f.writeReports()
	f.now = noon
	f.tag("crowd", "", idsUpTo(4500)...)
	f.receive(account.Token{}, checkout(3, `"userId":"李四"`, "-0.000001"))
	f.writeEveryKind()
	logins := f.writeLogins()
	f.deleteKeys("app:punch:2026-12-24") // its archive stands in
	f.reopen(f.redis.URL)

	var backup bytes.Buffer
	f.must(f.Backup(t.Context(), &backup, nil))
	frozen := f.answer(specimenQuestions)
	files := map[string][]byte{
		"backup.gz": backup.Bytes(), "keys.json.gz": f.asJSON(f.frozenKeys(), nil),
		"answers.json.gz": f.asJSON(frozen, nil), "logins.json": f.asJSON(logins, nil),
	}
	copied := newFixture(t)
	copied.now = f.now
	copied.loadKeys(files["keys.json.gz"])
	if copied.expectAnswers(frozen, copied.answer(specimenQuestions)); *freezeInto != "" && !t.Failed() {
		f.freeze(*freezeInto, files)
	}
}

func (f *fixture) writeHistory() {
	ctx := f.t.Context()
	f.importRegulars("visit", unitedDays, "2000000")
	f.must(f.DeleteDays(ctx, service.DayRange{Event: "visit", From: "2026-12-10", To: "2026-12-10"}))
	f.tag("band", "", idsUpTo(4400)...)
	f.tag("trial:week", "7d", "1", "007")
	f.do(importingPayments(service.AddTotals, twoDays[1], payers(300)...))
	f.must(f.Configure(ctx, "checkout", service.NameSettings{
		Description: new("结账"), Keep: new("400d"), Amounts: &service.NameList{"revenue"}, Properties: &service.NameList{"os"},
	}))
	f.receive(account.Token{}, checkout(1, `"anonymousId":"phone"`, "19.90"), checkout(2, `"userId":"2"`, "999999999999999.999999"))
	f.do(linking("phone", "1000001"), merging)
	f.must(f.SaveFormula(ctx, service.Formula{Name: "客单价", Metric: "sum(pay, revenue) / times(pay)"}))
	_, _, err := f.StartCampaign(ctx, service.CampaignRequest{Name: "winback", Query: "visit[2026-12-24]", Holdout: "20%", Keep: "90d"})
	f.must(err)
}

func (f *fixture) writeFeeds() {
	ctx, in, topic := f.t.Context(), intake.New(f.Service), kafkatest.New(f.t, 2)
	topic.Put(0, `{"user_id":"1","time":"2026-12-22"}`, `{"user_id":"1","time":"never"}`)
	topic.Put(1, `{"user_id":"2","time":"2026-12-22"}`)
	for _, setup := range []intake.FeedSetup{
		{Name: "clicks", URL: topic.URL, FeedColumns: intake.FeedColumns{Event: "click", Times: true}},
		{
			Name: "invoices", URL: f.invoiceTable("1.50", "20"), FeedTable: intake.FeedTable{Query: "SELECT * FROM invoices", Cursor: "id", Key: "id"},
			FeedColumns: intake.FeedColumns{Event: "invoice", TimeColumn: "day", Amounts: []string{"total"}},
		},
	} {
		feed, err := in.AddFeed(ctx, "ann", setup)
		f.must(err)
		f.must(in.CatchUp(ctx, feed.ID))
	}
}

// writeReports leaves a report with a link, and that report and an audience waiting in the outbox.
func (f *fixture) writeReports() {
	ctx, reports := f.t.Context(), report.New(f.Service)
	saved, err := reports.Create(ctx, "ann", report.Definition{
		Heading: report.Heading{Title: "收入"}, Analysis: "trend", Params: "metric=sum(pay, revenue)&from=2026-12-23&to=2026-12-24",
		Schedule: &report.Schedule{Every: period.Daily, At: "12:01"},
	})
	f.must(err)
	_, _, err = reports.Annotate(ctx, "ann", report.Annotating{Day: "2026-12-22", LastDay: "2026-12-23", Text: "促销"})
	f.must(err)
	for _, frozen := range []bool{false, true} {
		sharing := report.Sharing{Frozen: frozen, Expires: "30d", Password: specimenPassword, Annotations: true}
		_, err = reports.Share(ctx, "ann", report.Subject{Kind: report.ReportKind, ID: saved.ID}, sharing)
		f.must(err)
	}

	deliveries, chat := delivery.New(f.Service, reports, delivery.Config{}), receivertest.New(f.t, "feishu")
	group, err := deliveries.AddChannel(ctx, "ann", delivery.Setup{Name: "运营群", Kind: delivery.Feishu, URL: chat.URL, Secret: chat.Secret, Lang: "zh-CN"})
	f.must(err)
	crm, err := deliveries.AddChannel(ctx, "ann", delivery.Setup{Name: "crm", Kind: delivery.Webhook, URL: receivertest.New(f.t, "webhook").URL, AllowIDs: true})
	f.must(err)
	_, err = deliveries.Subscribe(ctx, "ann", delivery.Plan{Report: saved.ID, Channels: []string{group.ID}, Schedule: report.Schedule{Every: period.Daily, At: "09:01"}})
	f.must(err)
	f.now = f.now.Add(time.Minute)
	approve := func(context.Context, string, message.Message) error { return nil }
	f.must(deliveries.RunDue(ctx, approve))
	_, err = deliveries.SendAudience(ctx, "ann", delivery.Audience{Query: "checkout[2026-12-22]"}, crm.ID, approve)
	f.must(err)
}

func (f *fixture) writeLogins() (logins frozenLogins) {
	ctx, accounts := f.t.Context(), account.New(f.Service)
	var err error
	logins.Token, err = accounts.AddToken(ctx, account.CommandLine, "grafana", account.Viewer)
	f.must(err)
	logins.Collector, err = accounts.AddTokenWith(ctx, account.CommandLine, "website", account.Collector, account.Allowance{Names: []string{"checkout"}, NewIDs: 10, Rate: 100})
	f.must(err)
	logins.Session, err = accounts.Login(ctx, "here", "ann", specimenPassword)
	f.must(err)
	logins.SignedOn, err = accounts.SignOn(ctx, specimenIdentity)
	f.must(err)
	f.must(accounts.AddPersonWithoutPassword(ctx, account.CommandLine, "小博", account.Viewer))
	return logins
}

func (f *fixture) frozenKeys() (keys []frozenKey) {
	ctx, client := f.t.Context(), f.redis.Client
	types, err := f.scanTypes(ctx)
	f.must(err)
	for _, name := range slices.Sorted(maps.Keys(types)) {
		key, texts := f.prefix+":"+name, []string{}
		switch types[name] {
		case keyspace.String:
			texts = append(texts, client.Get(ctx, key).Val())
		case keyspace.List:
			texts = client.LRange(ctx, key, 0, -1).Val()
		case keyspace.Hash:
			for field, value := range client.HGetAll(ctx, key).Val() {
				texts = append(texts, field, value)
			}
		default:
			for _, member := range client.ZRangeWithScores(ctx, key, 0, -1).Val() {
				texts = append(texts, strconv.FormatFloat(member.Score, 'f', -1, 64), member.Member.(string))
			}
		}
		frozen := frozenKey{Name: name, Type: types[name], TTL: max(0, client.TTL(ctx, key).Val())}
		for _, text := range texts {
			frozen.Values = append(frozen.Values, []byte(text))
		}
		keys = append(keys, frozen)
	}
	return keys
}

func (f *fixture) freeze(folder string, files map[string][]byte) {
	f.must(os.Mkdir(folder, 0o755)) // a specimen is never replaced
	for name, content := range files {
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
