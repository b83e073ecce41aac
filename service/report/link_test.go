package report_test

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/amount"
	"rollcall/service/fault"
	"rollcall/service/report"
	"rollcall/service/table"
)

func TestLinks(t *testing.T) {
	t.Parallel()
	onBoth(t, map[string]func(*testing.T, *team){
		"frozen": frozenLinksOutliveTheirData, "tables": everyAnalysisFreezes, "expiry": linksExpire,
		"password": passwordsGuardLinks, "revoked": revokingIsSeenAtOnce, "refused": badLinksAreRefused,
	})
}

func (m *team) visit(link report.Link) int64 {
	m.t.Helper()
	showing, err := m.Open(m.t.Context(), link.Token, "")
	must(m.t, err)
	expect(m.t, "frozen", showing.Frozen, link.Frozen)
	return counted(m.t, showing.Tiles[0].Answer)
}

func frozenLinksOutliveTheirData(t *testing.T, m *team) {
	definition := yesterday("Christmas Eve")
	definition.Params = "q=signin&to=2026-12-24"
	id := m.save(definition).ID
	live, frozen := m.share(id, report.Sharing{}), m.share(id, report.Sharing{Frozen: true})
	expect(t, "live", m.visit(live), 3)
	m.signIn("2026-12-24", "4")
	m.now = m.now.Add(time.Hour)
	expect(t, "live after a write", m.visit(live), 4)
	m.now = m.now.AddDate(2, 0, 0)
	expect(t, "live after the day expired", m.visit(live), -1)
	must(t, m.service.Delete(t.Context(), "signin"))
	expect(t, "frozen", m.visit(frozen), 3)
}

func everyAnalysisFreezes(t *testing.T, m *team) {
	must(t, m.service.UpdateUsers(t.Context(), service.UserUpdate{User: "1", Dimensions: map[string]*string{"city": new("北京")}}))
	// The samples also ask about these events.
	for _, event := range []string{"register", "order"} {
		_, err := m.service.Record(t.Context(), service.Event{Event: event, User: "1", Time: "2026-12-23", Amounts: &service.Amounts{"revenue": amount.Millionths(19_900_000)}})
		must(t, err)
	}
	// These give fuller results than the samples.
	params := map[string]string{
		"trend": "q=signin&by=city&compare=previous", "retention": "start=signin&by=city", "breakdown": "q=signin&by=city&to=yesterday",
		"funnel": "step=signin&step=signin", "overlap": "q=signin&q=all",
	}
	for _, analysis := range service.Analyses() {
		if !analysis.Totals {
			continue
		}
		sample := service.Params(analysis.Sample()).Encode() + "&from=today-5d"
		definition := report.Definition{Heading: report.Heading{Title: "T"}, Analysis: analysis.Name, Params: sample}
		if own, ok := params[analysis.Name]; ok {
			definition.Params = own
		}
		saved := m.save(definition)
		showing, err := m.Open(t.Context(), m.share(saved.ID, report.Sharing{Frozen: true}).Token, "")
		must(t, err)
		want, got := m.Answer(t.Context(), saved).Result.Table(), showing.Tiles[0].Answer.Result.Table()
		if diff := cmp.Diff(csv(t, want), csv(t, got)); diff != "" {
			t.Errorf("freezing changed the table of %s:\n%s", analysis.Name, diff)
		}
	}
}

func linksExpire(t *testing.T, m *team) {
	id := m.save(yesterday("Sign-ins")).ID
	link := m.share(id, report.Sharing{Frozen: true, Expires: "7d"})
	expect(t, "the expiry of forever", m.share(id, report.Sharing{Expires: "forever"}).Expires, nil)
	m.now = start.AddDate(0, 0, 7).Add(-time.Second)
	expect(t, "in its last second", m.visit(link), 3)
	m.now = m.now.Add(time.Second)
	_, err := m.Open(t.Context(), link.Token, "")
	expectFault(t, err, fault.NotFound, "expired")
	links, err := m.Links(t.Context(), report.Subject{})
	must(t, err)
	expect(t, "links listed", len(links), 1)
	must(t, m.RunDue(t.Context()))
	expect(t, "the answer is kept after upkeep", m.exists("{reports}:frozen:"+link.ID), false)
}

func passwordsGuardLinks(t *testing.T, m *team) {
	ctx, id := t.Context(), m.save(yesterday("Sign-ins")).ID
	link, twin := m.share(id, report.Sharing{Password: "open sesame"}), m.share(id, report.Sharing{Password: "open sesame"})
	_, err := m.Open(ctx, link.Token, "")
	expectFault(t, err, fault.Unauthorized, "needs its password")
	_, err = m.Unlock(ctx, "client", link.Token, "open barley")
	expectFault(t, err, fault.Unauthorized, "wrong")
	pass, err := m.Unlock(ctx, "client", link.Token, "open sesame")
	must(t, err)
	_, err = m.another().Open(ctx, link.Token, pass)
	must(t, err)
	_, err = m.Open(ctx, twin.Token, pass)
	expectFault(t, err, fault.Unauthorized, "needs its password")
}

func revokingIsSeenAtOnce(t *testing.T, m *team) {
	ctx, id := t.Context(), m.save(yesterday("Sign-ins")).ID
	for _, frozen := range []bool{false, true} {
		link := m.share(id, report.Sharing{Frozen: frozen})
		expect(t, "before", m.visit(link), 3)
		for _, token := range []string{"", link.ID, link.Token + "a", link.Token[:len(link.Token)-1]} {
			_, err := m.Open(ctx, token, "")
			expectFault(t, err, fault.NotFound, "does not open anything")
		}
		_, err := m.another().Revoke(ctx, link.ID)
		must(t, err)
		_, err = m.Open(ctx, link.Token, "")
		expectFault(t, err, fault.NotFound, "revoked")
		expect(t, "the answer is kept", m.exists("{reports}:frozen:"+link.ID), false)
	}
}

func badLinksAreRefused(t *testing.T, m *team) {
	subject := report.Subject{Kind: report.ReportKind, ID: m.save(yesterday("Sign-ins")).ID}
	must(t, m.service.Delete(t.Context(), "signin"))
	for _, c := range []struct {
		subject report.Subject
		sharing report.Sharing
		code    fault.Code
		words   string
	}{
		{subject, report.Sharing{Expires: "soon"}, fault.InvalidInput, "not a lifetime"},
		{subject, report.Sharing{Password: "short"}, fault.InvalidInput, "8 characters"},
		{subject, report.Sharing{Frozen: true}, fault.InvalidQuery, "cannot be frozen"},
		{report.Subject{Kind: report.DashboardKind, ID: subject.ID}, report.Sharing{}, fault.NotFound, "no such dashboard"},
		{report.Subject{Kind: "chart", ID: subject.ID}, report.Sharing{}, fault.InvalidInput, "a report or a dashboard"},
	} {
		_, err := m.Share(t.Context(), "ada", c.subject, c.sharing)
		expectFault(t, err, c.code, c.words)
	}
	expect(t, "a link was stored", m.exists("{reports}:links"), false)
}

func TestAPopularLinkCostsOneAnswerAndAReadPerVisit(t *testing.T) {
	t.Parallel()
	m := newTeam(t, redistest.Single(t))
	link := m.share(m.save(yesterday("Sign-ins")).ID, report.Sharing{})
	// cost counts the commands of a crowd that finds no answer kept: the reads of documents, and the rest.
	cost := func(visitors int) (reads, rest int) {
		m.now = m.now.Add(time.Hour)
		must(t, m.redis.Client.ConfigResetStat(t.Context()).Err())
		var crowd sync.WaitGroup
		for range visitors {
			crowd.Go(func() { expect(t, "the count", m.visit(link), 3) })
		}
		crowd.Wait()
		stats := m.redis.Client.Info(t.Context(), "commandstats").Val()
		for _, stat := range regexp.MustCompile(`cmdstat_([a-z]+)[^:]*:calls=(\d+)`).FindAllStringSubmatch(stats, -1) {
			switch calls, _ := strconv.Atoi(stat[2]); stat[1] {
			case "hget":
				reads += calls
			case "config", "hello", "client": // this test's, and new connections'
			default:
				rest += calls
			}
		}
		return reads, rest
	}
	oneReads, oneRest := cost(1)
	reads, rest := cost(1000)
	t.Logf("one visit: %d reads and %d other commands; a thousand: %d and %d", oneReads, oneRest, reads, rest)
	if oneRest == 0 || rest > oneRest || reads > oneReads+999 {
		t.Error("the crowd cost more than one answer and a read each")
	}
}

func TestAFullRedisStillOpensAndRevokesLinks(t *testing.T) {
	t.Parallel()
	m := newTeam(t, redistest.Single(t))
	link := m.share(m.save(yesterday("Sign-ins")).ID, report.Sharing{Frozen: true})
	must(t, m.redis.Client.ConfigSet(t.Context(), "maxmemory", "1").Err())
	expect(t, "the count", m.visit(link), 3)
	_, err := m.Revoke(t.Context(), link.ID)
	must(t, err)
	expect(t, "the link is kept", m.exists("{reports}:links"), false)
}

func csv(t *testing.T, rows table.Table) string {
	var text strings.Builder
	must(t, rows.WriteCSV(&text))
	return text.String()
}
