package act_test

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"rollcall/internal/kafkatest"
	"rollcall/internal/receivertest"
	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/account"
	"rollcall/service/act"
	"rollcall/service/delivery"
	"rollcall/service/fault"
	"rollcall/service/intake"
	"rollcall/service/report"
)

const password = "correct horse"

// fixture is a store with something for every act to work on.
type fixture struct {
	*act.Acts
	t          *testing.T
	ctx        context.Context
	redis      *redistest.Redis
	service    *service.Service
	accounts   *account.Accounts
	reports    *report.Reports
	deliveries *delivery.Deliveries

	report, dashboard, link string
	annotation, feed        string
	found                   *service.Discovery

	receiver                              *receivertest.Receiver
	channel, subscription, alert, message string

	// If dayEndsAfter is not 0, the clock shows the next day once it has been read that often.
	dayEndsAfter, clockReadings atomic.Int64
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{t: t, ctx: t.Context(), redis: redistest.Single(t)}
	var err error
	f.service, err = service.Open(f.ctx, service.Config{Redis: f.redis.URL, Timezone: "UTC", Now: f.now})
	f.must(err)
	t.Cleanup(func() { _ = f.service.Close() })
	f.accounts, f.reports = account.New(f.service), report.New(f.service)
	f.deliveries = delivery.New(f.service, f.reports, delivery.Config{})
	f.Acts = act.New(f.service, f.accounts, f.reports, f.deliveries)

	f.must(errorOf(f.service.Record(f.ctx, service.Event{Event: "signin", User: "7", Time: "2037-12-09"}, service.Event{Event: "order", User: "7"})))
	f.must(f.service.SaveAudience(f.ctx, service.Audience{Name: "buyers", Query: "order"}))
	saved, err := f.reports.Create(f.ctx, "bo", report.Definition{Heading: report.Heading{Title: "Orders"}, Analysis: "count", Params: "q=order"})
	f.must(err)
	dashboard, err := f.reports.CreateDashboard(f.ctx, "bo", report.Layout{Heading: report.Heading{Title: "Shop"}})
	f.must(err)
	link, err := f.reports.Share(f.ctx, "bo", report.Subject{Kind: report.ReportKind, ID: saved.ID}, report.Sharing{})
	f.must(err)
	f.report, f.dashboard, f.link = saved.ID, dashboard.ID, link.ID

	f.must(f.redis.Client.SetBit(f.ctx, "visit:2037-12-09", 7, 1).Err())
	f.found, err = f.service.Discover(f.ctx, nil)
	f.must(err)
	return f
}

func (f *fixture) now() time.Time {
	day := 10
	if last := f.dayEndsAfter.Load(); f.clockReadings.Add(1) > last && last != 0 {
		day++
	}
	return time.Date(2037, time.December, day, 12, 0, 0, 0, time.UTC)
}

var visits = service.Attachment{Name: "visit", Pattern: "visit:<yyyy-MM-dd>"}

func (f *fixture) attachVisits() { f.must(errorOf(f.service.Attach(f.ctx, visits))) }

func (f *fixture) addPerson(name string) {
	f.must(f.accounts.AddPerson(f.ctx, account.CommandLine, name, account.Viewer, password))
}

func (f *fixture) saveFormula() {
	f.must(f.service.SaveFormula(f.ctx, service.Formula{Name: "payers", Metric: "users(order)"}))
}

func (f *fixture) tagSomeUsers() {
	f.must(errorOf(f.service.ChangeTag(f.ctx, service.TagChange{Tag: "vip", Add: []service.UserID{"13", "14"}})))
}

var release = report.Annotating{Day: "2037-12-09", Text: "5.1 released"}

func (f *fixture) annotate() {
	saved, _, err := f.reports.Annotate(f.ctx, "bo", release)
	f.must(err)
	f.annotation = saved.ID
}

func (f *fixture) addFeed() {
	added, err := intake.New(f.service).AddFeed(f.ctx, "bo", intake.FeedSetup{Name: "app", URL: kafkatest.New(f.t, 1).URL})
	f.must(err)
	f.feed = added.ID
}

func (f *fixture) addToken() {
	f.must(errorOf(f.accounts.AddToken(f.ctx, account.CommandLine, "shop", account.Recorder)))
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func errorOf[T any](_ T, err error) error { return err }

// writes is Redis's own count of the changes to its keys.
func (f *fixture) writes() string {
	info, err := f.redis.Client.InfoMap(f.ctx, "persistence").Result()
	f.must(err)
	count := info["Persistence"]["rdb_changes_since_last_save"]
	if count == "" {
		f.t.Fatal("Redis does not count its changes")
	}
	return count
}

// log returns the lines of the activity log, newest first.
func (f *fixture) log() (lines []string) {
	activities, err := f.accounts.Activities(f.ctx, 0, 100)
	f.must(err)
	for _, line := range activities {
		lines = append(lines, line.Who+" "+string(line.Action)+" "+line.What)
	}
	return lines
}

// roles has the weakest first. The empty one is nobody's.
var roles = []account.Role{"", account.Recorder, account.Viewer, account.Editor, account.Admin}

var signedIn = service.MembersRequest{Query: "signin", Scope: service.Scope{From: "2037-12-09", To: "2037-12-09"}}

// everyAct has a row for each method of act.Acts.
var everyAct = map[string]struct {
	weakestRole account.Role
	prepare     func(*fixture)
	do          func(*fixture, account.Actor) error
	// line is how the log's line begins, after the actor's name.
	line string
}{
	"Members": {account.Editor, nil, func(f *fixture, by account.Actor) error {
		return errorOf(f.Members(f.ctx, by, signedIn, "json"))
	}, "exported members as json, 2037-12-09 to 2037-12-09: signin"},
	"Export": {account.Editor, nil, func(f *fixture, by account.Actor) error {
		return errorOf(f.Export(f.ctx, by, signedIn, "txt"))
	}, "exported members as txt, 2037-12-09 to 2037-12-09: signin"},

	"Erase": {account.Admin, nil, func(f *fixture, by account.Actor) error {
		return errorOf(f.Erase(f.ctx, by, "7"))
	}, "erased the user 7"},
	"Delete": {account.Admin, nil, func(f *fixture, by account.Actor) error {
		return errorOf(f.Delete(f.ctx, by, "signin"))
	}, "deleted the event signin with its 1 day (2037-12-09)"},
	"DeleteDays": {account.Admin, nil, func(f *fixture, by account.Actor) error {
		return errorOf(f.DeleteDays(f.ctx, by, service.DayRange{Event: "signin", From: "2037-12-01", To: "2037-12-09"}))
	}, "deleted 1 day (2037-12-09) of signin"},
	"StartCampaign": {account.Editor, (*fixture).tagSomeUsers, func(f *fixture, by account.Actor) error {
		return errorOf(f.StartCampaign(f.ctx, by, service.CampaignRequest{Name: "spring", Query: "vip"}))
	}, "changed campaigns: started spring, with 10% held out of vip"},
	"DeleteAudience": {account.Editor, nil, func(f *fixture, by account.Actor) error {
		return f.DeleteAudience(f.ctx, by, "buyers")
	}, "deleted the saved audience buyers"},
	"RenameAudience": {account.Editor, nil, func(f *fixture, by account.Actor) error {
		return f.RenameAudience(f.ctx, by, "buyers", "customers")
	}, "changed the name of the saved audience buyers to customers"},
	"DeleteFormula": {account.Editor, (*fixture).saveFormula, func(f *fixture, by account.Actor) error {
		return f.DeleteFormula(f.ctx, by, "payers")
	}, "deleted the saved formula payers"},
	"RenameFormula": {account.Editor, (*fixture).saveFormula, func(f *fixture, by account.Actor) error {
		return f.RenameFormula(f.ctx, by, "payers", "customers")
	}, "changed the name of the saved formula payers to customers"},
	"Configure": {account.Admin, nil, func(f *fixture, by account.Actor) error {
		return f.Configure(f.ctx, by, "signin", service.NameSettings{Keep: new("90d")})
	}, "changed the lifetime of signin to 90d"},

	"Attach": {account.Admin, nil, func(f *fixture, by account.Actor) error {
		return errorOf(f.Attach(f.ctx, by, visits, nil))
	}, "changed attachments: attached visit:<yyyy-MM-dd> as visit"},
	"Accept": {account.Admin, nil, func(f *fixture, by account.Actor) error {
		return f.Accept(f.ctx, by, f.found, true, nil)
	}, "changed attachments: accepted the proposals, which attached visit:<yyyy-MM-dd> as visit"},
	"Detach": {account.Admin, (*fixture).attachVisits, func(f *fixture, by account.Actor) error {
		return f.Detach(f.ctx, by, "visit")
	}, "changed attachments: detached visit"},

	"DeleteReport": {account.Editor, nil, func(f *fixture, by account.Actor) error {
		return errorOf(f.DeleteReport(f.ctx, by, f.report))
	}, "deleted the report Orders"},
	"DeleteDashboard": {account.Editor, nil, func(f *fixture, by account.Actor) error {
		return errorOf(f.DeleteDashboard(f.ctx, by, f.dashboard))
	}, "deleted the dashboard Shop"},
	"Share": {account.Editor, nil, func(f *fixture, by account.Actor) error {
		return errorOf(f.Share(f.ctx, by, report.Subject{Kind: report.ReportKind, ID: f.report}, report.Sharing{Frozen: true}))
	}, `shared the report "Orders", by the frozen link `},
	"Revoke": {account.Editor, nil, func(f *fixture, by account.Actor) error {
		return f.Revoke(f.ctx, by, f.link)
	}, `revoked the report "Orders", by the live link `},

	"Annotate": {account.Editor, nil, func(f *fixture, by account.Actor) error {
		_, _, err := f.Annotate(f.ctx, by, release)
		return err
	}, `changed annotations: added "5.1 released" on 2037-12-09`},
	"UpdateAnnotation": {account.Editor, (*fixture).annotate, func(f *fixture, by account.Actor) error {
		return errorOf(f.UpdateAnnotation(f.ctx, by, f.annotation, 1, report.Annotating{Day: "today", Text: "5.2 released"}))
	}, `changed annotations: made one read "5.2 released" on 2037-12-10`},
	"DeleteAnnotation": {account.Editor, (*fixture).annotate, func(f *fixture, by account.Actor) error {
		return errorOf(f.DeleteAnnotation(f.ctx, by, f.annotation))
	}, `deleted the annotation "5.1 released" on 2037-12-09`},

	"AddPerson": {account.Admin, nil, func(f *fixture, by account.Actor) error {
		return f.AddPerson(f.ctx, by, "bo", account.Editor, password)
	}, "changed people: added bo as editor"},
	"SetRole": {account.Admin, func(f *fixture) { f.addPerson("bo") }, func(f *fixture, by account.Actor) error {
		return f.SetRole(f.ctx, by, "bo", account.Editor)
	}, "changed people: gave the role editor to bo"},
	"SetPassword": {account.Admin, func(f *fixture) { f.addPerson("bo") }, func(f *fixture, by account.Actor) error {
		return f.SetPassword(f.ctx, by, "bo", "another horse")
	}, "changed people: set the password of bo"},
	"ChangePassword": {account.Viewer, func(f *fixture) { f.addPerson("ann") }, func(f *fixture, by account.Actor) error {
		return f.ChangePassword(f.ctx, by, "127.0.0.1", password, "another horse")
	}, "changed people: set the password of ann"},
	"AddPersonWithoutPassword": {account.Admin, nil, func(f *fixture, by account.Actor) error {
		return f.AddPersonWithoutPassword(f.ctx, by, "bo", account.Editor)
	}, "changed people: added bo as editor"},
	"LinkToken": {account.Admin, func(f *fixture) { f.addPerson("bo") }, func(f *fixture, by account.Actor) error {
		return errorOf(f.LinkToken(f.ctx, by, "bo"))
	}, "changed people: made a login link for bo"},
	"EndSessions": {account.Admin, func(f *fixture) { f.addPerson("bo") }, func(f *fixture, by account.Actor) error {
		return f.EndSessions(f.ctx, by, "bo")
	}, "changed people: ended the sessions of bo"},
	"MakeStarterDashboard": {account.Editor, nil, func(f *fixture, by account.Actor) error {
		return errorOf(f.MakeStarterDashboard(f.ctx, by, nil))
	}, `changed dashboards: made "Morning report" from the data`},
	"RemovePerson": {account.Admin, func(f *fixture) { f.addPerson("bo") }, func(f *fixture, by account.Actor) error {
		return f.RemovePerson(f.ctx, by, "bo")
	}, "changed people: removed bo"},
	"AddToken": {account.Admin, nil, func(f *fixture, by account.Actor) error {
		return errorOf(f.AddToken(f.ctx, by, "shop", account.Recorder))
	}, "changed tokens: added shop as recorder"},
	"AddTokenWith": {account.Admin, nil, func(f *fixture, by account.Actor) error {
		return errorOf(f.AddTokenWith(f.ctx, by, "site", account.Collector, account.Allowance{Names: []string{"page", "city"}}))
	}, "changed tokens: added site as a collector of city, page"},
	"RemoveToken": {account.Admin, (*fixture).addToken, func(f *fixture, by account.Actor) error {
		return f.RemoveToken(f.ctx, by, "shop")
	}, "changed tokens: removed shop"},

	"AddChannel": {account.Admin, nil, func(f *fixture, by account.Actor) error {
		return errorOf(f.AddChannel(f.ctx, by, delivery.Setup{Name: "ops", Kind: delivery.Slack, URL: "http://127.0.0.1:1/hook"}))
	}, `changed channels: added "ops" (slack)`},
	"UpdateChannel": {account.Admin, (*fixture).addChannel, func(f *fixture, by account.Actor) error {
		return errorOf(f.UpdateChannel(f.ctx, by, f.channel, 1, delivery.Setup{Name: "sms", AllowIDs: true}))
	}, `changed channels: changed "sms" (webhook), which may be sent ids`},
	"DeleteChannel": {account.Admin, (*fixture).addChannel, func(f *fixture, by account.Actor) error {
		return errorOf(f.DeleteChannel(f.ctx, by, f.channel))
	}, `deleted the channel "crm"`},
	"AddFeed": {account.Admin, nil, func(f *fixture, by account.Actor) error {
		return errorOf(f.AddFeed(f.ctx, by, intake.FeedSetup{Name: "app", URL: kafkatest.New(f.t, 1).URL}))
	}, `changed feeds: added "app", from kafka://127.0.0.1:`},
	"ClearAside": {account.Editor, func(f *fixture) {
		messages, err := intake.SegmentMessages(`{"userId":"1"}`, "group")
		f.must(err)
		f.must(errorOf(intake.New(f.service).Receive(f.ctx, intake.Sender{Token: account.Token{Name: "shop"}}, messages)))
	}, func(f *fixture, by account.Actor) error {
		return errorOf(f.ClearAside(f.ctx, by, intake.Origin{Kind: intake.FromToken, Name: "shop"}))
	}, "deleted the rows set aside from the token shop"},
	"UpdateFeed": {account.Admin, (*fixture).addFeed, func(f *fixture, by account.Actor) error {
		return errorOf(f.UpdateFeed(f.ctx, by, f.feed, 1, intake.FeedSetup{URL: kafkatest.New(f.t, 1).URL}))
	}, `changed feeds: changed "app", from kafka://127.0.0.1:`},
	"PauseFeed": {account.Admin, (*fixture).addFeed, func(f *fixture, by account.Actor) error {
		return errorOf(f.PauseFeed(f.ctx, by, f.feed, true))
	}, `changed feeds: paused "app"`},
	"RemoveFeed": {account.Admin, (*fixture).addFeed, func(f *fixture, by account.Actor) error {
		return errorOf(f.RemoveFeed(f.ctx, by, f.feed))
	}, `deleted the feed "app"`},
	"Send": {account.Editor, (*fixture).addChannel, func(f *fixture, by account.Actor) error {
		return f.Send(f.ctx, by, report.Subject{Kind: report.ReportKind, ID: f.report}, f.channel)
	}, `shared the report "Orders", with the channel "crm"`},
	"SendAudience": {account.Editor, (*fixture).addChannel, func(f *fixture, by account.Actor) error {
		return errorOf(f.SendAudience(f.ctx, by, delivery.Audience{Query: "buyers"}, f.channel))
	}, `exported members as webhook, 2037-12-10 to 2037-12-10: buyers, to the channel "crm"`},
	"Subscribe": {account.Editor, (*fixture).addChannel, func(f *fixture, by account.Actor) error {
		return errorOf(f.Subscribe(f.ctx, by, f.plan()))
	}, `shared "Shop" on a schedule, with the channel "crm"`},
	"UpdateSubscription": {account.Editor, (*fixture).subscribe, func(f *fixture, by account.Actor) error {
		return errorOf(f.UpdateSubscription(f.ctx, by, f.subscription, 1, f.plan()))
	}, `changed the subscription to "Shop", for the channel "crm"`},
	"CreateAlert": {account.Editor, (*fixture).addChannel, func(f *fixture, by account.Actor) error {
		return errorOf(f.CreateAlert(f.ctx, by, f.rule()))
	}, `shared the alert "DAU", with the channel "crm"`},
	"UpdateAlert": {account.Editor, (*fixture).addAlert, func(f *fixture, by account.Actor) error {
		return errorOf(f.UpdateAlert(f.ctx, by, f.alert, 1, f.rule()))
	}, `changed the alert "DAU", for the channel "crm"`},
	"DeleteAlert": {account.Editor, (*fixture).addAlert, func(f *fixture, by account.Actor) error {
		return errorOf(f.DeleteAlert(f.ctx, by, f.alert))
	}, `deleted the alert "DAU"`},
	"MuteAlert": {account.Editor, (*fixture).addAlert, func(f *fixture, by account.Actor) error {
		return errorOf(f.MuteAlert(f.ctx, by, f.alert, delivery.Mute{For: "2h"}))
	}, `changed alerts: muted "DAU" until 2037-12-10T14:00:00Z`},
	"UnmuteAlert": {account.Editor, (*fixture).addAlert, func(f *fixture, by account.Actor) error {
		return errorOf(f.UnmuteAlert(f.ctx, by, f.alert))
	}, `changed alerts: ended the mute of "DAU"`},
	"Unsubscribe": {account.Editor, (*fixture).subscribe, func(f *fixture, by account.Actor) error {
		return errorOf(f.Unsubscribe(f.ctx, by, f.subscription))
	}, `deleted the subscription to "Shop"`},
	"Resend": {account.Editor, (*fixture).failMessage, func(f *fixture, by account.Actor) error {
		return f.Resend(f.ctx, by, f.message)
	}, `shared the message "buyers" again, with the channel "crm"`},
	"Discard": {account.Editor, (*fixture).failMessage, func(f *fixture, by account.Actor) error {
		return f.Discard(f.ctx, by, f.message)
	}, `deleted the message "buyers", for the channel "crm"`},
}

// withoutALine is the methods that do not always log one line. They have tests of their own.
var withoutALine = []string{"Once", "TestChannel", "PreviewFeed", "CheckAlert", "Deliver"}

func TestEveryMethodHasARow(t *testing.T) {
	for method := range reflect.TypeFor[*act.Acts]().Methods() {
		if _, listed := everyAct[method.Name]; !listed && !slices.Contains(withoutALine, method.Name) {
			t.Errorf("%s is not in everyAct", method.Name)
		}
	}
}

func TestEveryActRefusesWeakerRolesAndLogsOneLine(t *testing.T) {
	t.Parallel()
	for name, row := range everyAct {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			if row.prepare != nil {
				row.prepare(f)
			}
			writes, before := f.writes(), f.log()
			for _, role := range roles[:slices.Index(roles, row.weakestRole)] {
				want := fault.Forbidden
				if role == "" {
					want = fault.Unauthorized
				}
				if err := row.do(f, account.Actor{Name: "ann", Role: role}); err == nil || fault.From(err).Code != want {
					t.Errorf("the role %q gets %v, want the code %s", role, err, want)
				}
				if f.writes() != writes {
					t.Fatalf("the role %q has written to Redis; the log has %q", role, f.log())
				}
			}
			f.must(row.do(f, account.Actor{Name: "ann", Role: row.weakestRole}))
			if after := f.log(); len(after) != len(before)+1 || !strings.HasPrefix(after[0], "ann "+row.line) {
				t.Errorf("the log went from %q to %q, want one more line: ann %s", before, after, row.line)
			}
		})
	}
}

var admin = account.Actor{Name: "ann", Role: account.Admin}

func TestAnEditorDescribesANameWithoutALine(t *testing.T) {
	t.Parallel()
	f, described := newFixture(t), service.NameSettings{Description: new("Opened the app")}
	if err := f.Configure(f.ctx, account.Actor{Name: "ann", Role: account.Viewer}, "signin", described); err == nil || fault.From(err).Code != fault.Forbidden {
		t.Errorf("a viewer gets %v", err)
	}
	f.must(f.Configure(f.ctx, account.Actor{Name: "ann", Role: account.Editor}, "signin", described))
	if lines := f.log(); len(lines) != 0 {
		t.Errorf("the log has %q", lines)
	}
}

func TestARepeatedAnnotationWritesNothing(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.annotate()
	writes := f.writes()
	if saved, added, err := f.Annotate(f.ctx, admin, release); err != nil || added || saved.ID != f.annotation || f.writes() != writes {
		t.Errorf("the repeat gives %v, %t and %v; the log has %q", saved, added, err, f.log())
	}
}

func TestATokenCannotChangeThePasswordOfItsNamesake(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.addPerson("ann")
	err := f.ChangePassword(f.ctx, account.Actor{Name: "ann", Role: account.Admin, Token: true}, "127.0.0.1", password, "another horse")
	if err == nil || fault.From(err).Code != fault.Forbidden {
		t.Errorf("the token gets %v", err)
	}
}

func TestAnActThatFailsIsNotLogged(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	for name, c := range map[string]struct {
		err  error
		code fault.Code
	}{
		"Export":       {errorOf(f.Export(f.ctx, admin, signedIn, "pdf")), fault.InvalidInput},
		"Erase":        {errorOf(f.Erase(f.ctx, admin, "")), fault.InvalidInput},
		"Delete":       {errorOf(f.Delete(f.ctx, admin, "order")), fault.Conflict}, // an audience uses it
		"Configure":    {f.Configure(f.ctx, admin, "signin", service.NameSettings{Keep: new("soon")}), fault.InvalidInput},
		"Attach":       {errorOf(f.Attach(f.ctx, admin, service.Attachment{Name: "visit"}, nil)), fault.InvalidInput},
		"Detach":       {f.Detach(f.ctx, admin, "visit"), fault.NotFound},
		"DeleteReport": {errorOf(f.DeleteReport(f.ctx, admin, "gone")), fault.NotFound},
		"Revoke":       {f.Revoke(f.ctx, admin, "gone"), fault.NotFound},
	} {
		if c.err == nil || fault.From(c.err).Code != c.code {
			t.Errorf("%s gives %v, want the code %s", name, c.err, c.code)
		}
	}
	if lines := f.log(); len(lines) != 0 {
		t.Errorf("the log has %q", lines)
	}
}

func TestDeletingYesterdayAcrossMidnightNamesTheDayThatWent(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	// Midnight falls after each reading of the clock in turn, until the act ends before it.
	for last, crossed := int64(1), true; crossed; last++ {
		f.dayEndsAfter.Store(0)
		for _, day := range []string{"2037-12-09", "2037-12-10"} {
			f.must(errorOf(f.service.Record(f.ctx, service.Event{Event: "signin", User: "7", Time: day})))
		}
		f.clockReadings.Store(0)
		f.dayEndsAfter.Store(last)
		what, err := f.DeleteDays(f.ctx, admin, service.DayRange{Event: "signin", From: "yesterday", To: "yesterday"})
		f.must(err)
		crossed = f.clockReadings.Load() > last
		left, err := f.service.StoredDays(f.ctx, service.DayRange{Event: "signin", From: "2037-12-09", To: "2037-12-10"})
		if f.must(err); len(left) != 1 || strings.Contains(what.String(), left[0].String()) {
			t.Errorf("with midnight after %d readings, the act deleted %s and left %v", last, what, left)
		}
	}
}

func TestKeysThatAreAttachedButNotArchivedAreLogged(t *testing.T) {
	t.Parallel()
	f, archived := newFixture(t), visits
	archived.Archive = true
	ctx, cancel := context.WithCancel(f.ctx)
	defer cancel()
	f.must(f.redis.Client.SetBit(ctx, "visit:2037-12-08", 7, 1).Err())
	keys, err := f.Attach(ctx, admin, archived, func(int, int) { cancel() })
	if keys == nil || err == nil {
		t.Fatalf("an attachment whose archiving is stopped gives %v and %v", keys, err)
	}
	if lines, want := f.log(), []string{"ann changed attachments: attached visit:<yyyy-MM-dd> as visit"}; !slices.Equal(lines, want) {
		t.Errorf("the log has %q, want %q", lines, want)
	}
}

func TestAcceptingThatFailsIsLoggedOnlyIfItAttachedSomething(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.attachVisits()
	for _, key := range []string{"read:2037-12-09", "write:2037-12-09"} {
		f.must(f.redis.Client.SetBit(f.ctx, key, 7, 1).Err())
	}
	for _, attachedBeforeFailing := range []int{0, 1} {
		found, err := f.service.Discover(f.ctx, nil)
		f.must(err)
		ctx, cancel := context.WithCancel(f.ctx)
		begun := 0
		err = f.Accept(ctx, admin, found, true, func(string) func(int, int) {
			if begun++; begun > attachedBeforeFailing {
				cancel()
			}
			return nil
		})
		if cancel(); err == nil || len(f.log()) != attachedBeforeFailing {
			t.Errorf("stopping after %d attachments gives %v, and the log has %q", attachedBeforeFailing, err, f.log())
		}
	}
}

func TestWithoutALogAnExportIsRefusedAndAChangeSaysThatItWasMade(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.must(f.redis.Client.Do(f.ctx, "ACL", "SETUSER", "default", "-lpush").Err())
	if page, err := f.Members(f.ctx, admin, signedIn, "json"); page != nil || err == nil {
		t.Errorf("Members gives %v and %v", page, err)
	}
	if export, err := f.Export(f.ctx, admin, signedIn, "txt"); export != nil || err == nil {
		t.Errorf("Export gives %v and %v", export, err)
	}
	if err := f.DeleteAudience(f.ctx, admin, "buyers"); err == nil || !strings.HasSuffix(err.Error(), "; the change itself was made") {
		t.Errorf("DeleteAudience gives %v", err)
	}
}

func TestAServerWithoutAccountsLogsNothing(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.Acts = act.New(f.service, nil, f.reports, f.deliveries)
	f.must(errorOf(f.Export(f.ctx, admin, signedIn, "txt")))
	f.must(errorOf(f.Erase(f.ctx, admin, "7")))
	if _, err := f.AddToken(f.ctx, admin, "shop", account.Recorder); err == nil || fault.From(err).Code != fault.Conflict {
		t.Errorf("AddToken gives %v", err)
	}
	if lines := f.log(); len(lines) != 0 {
		t.Errorf("the log has %q", lines)
	}
}

func TestTheCommandLineLogsAnExportOnlyWhereThereIsATeam(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	writes := f.writes()
	f.must(errorOf(f.Export(f.ctx, account.CommandLine, signedIn, "txt")))
	if f.writes() != writes {
		t.Errorf("the export has written to Redis; the log has %q", f.log())
	}
	f.addToken()
	f.must(errorOf(f.Export(f.ctx, account.CommandLine, signedIn, "txt")))
	if lines := f.log(); !strings.HasPrefix(lines[0], "the command line exported members as txt") {
		t.Errorf("the log has %q", lines)
	}
}

func TestAnErasureWithAKeyIsDoneOnce(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.must(errorOf(f.Once("key").Erase(f.ctx, admin, "7")))
	f.must(errorOf(f.service.Record(f.ctx, service.Event{Event: "signin", User: "7", Time: "2037-12-09"})))
	f.must(errorOf(f.Once("key").Erase(f.ctx, admin, "7")))
	page, err := f.service.Members(f.ctx, signedIn)
	if f.must(err); len(page.Members) != 1 {
		t.Errorf("a repeated erasure leaves %v, want the user who came back", page.Members)
	}
}
