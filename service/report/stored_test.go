package report_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/service/report"
)

// bracketed is a language that puts each format in brackets.
type bracketed struct{}

func (bracketed) Translate(key string, _ int64) (string, bool) {
	return "«" + key[strings.Index(key, "|")+1:] + "»", true
}

// expectTranslated checks that a message which was read back says what the original does, in both languages.
func expectTranslated(t *testing.T, what string, got, original message.Message) {
	t.Helper()
	expect(t, what+" in English", got.String(), original.String())
	// A format that is only a slot adds brackets and no words.
	expect(t, what, strings.Trim(got.In(bracketed{}), "«»"), strings.Trim(original.In(bracketed{}), "«»"))
	expect(t, what+" is plain text", got.IsText(), false)
}

func expectEnglish(t *testing.T, what string, got, original message.Message) {
	t.Helper()
	expect(t, what, got.In(bracketed{}), original.String())
}

func expectNoMessagesInJSON(t *testing.T, value any) {
	t.Helper()
	text, err := json.Marshal(value)
	if must(t, err); strings.Contains(string(text), `"said"`) {
		t.Errorf("the JSON is %s", text)
	}
}

// asOlderServer is a record as a server writes it that knows no messages.
func asOlderServer[T any](t *testing.T, text string) string {
	t.Helper()
	var record T
	must(t, json.Unmarshal([]byte(text), &record))
	older, err := json.Marshal(record)
	must(t, err)
	return string(older)
}

// thisWeek has a note, since today is not over.
func thisWeek(title string) report.Definition {
	return report.Definition{Heading: report.Heading{Title: title}, Analysis: "trend", Params: "q=signin&from=today-6d"}
}

func firstNote(t *testing.T, answer report.Answer) message.Message {
	t.Helper()
	if answer.Result == nil || len(answer.Result.Summary().Notes) == 0 {
		t.Fatalf("the answer %+v has no note", answer)
	}
	return answer.Result.Summary().NoteMessages()[0]
}

func TestWhatIsStoredIsReadInAnyLanguage(t *testing.T) {
	t.Parallel()
	onBoth(t, map[string]func(*testing.T, *team){
		"link": frozenLinksKeepTheirMessages, "run": runsKeepTheirMessages, "failure": failedRunsKeepTheirMessages, "copy": copiesAreTitledInALanguage,
	})
}

func frozenLinksKeepTheirMessages(t *testing.T, m *team) {
	ctx, client := t.Context(), m.redis.Client
	doomed, kept := m.save(thisWeek("Doomed")), m.save(thisWeek("Kept"))
	board, err := m.CreateDashboard(ctx, "ada", report.Layout{Heading: kept.Heading, Tiles: []report.Tile{{Report: doomed.ID}, {Report: kept.ID}}})
	must(t, err)
	link, err := m.Share(ctx, "ada", report.Subject{Kind: report.DashboardKind, ID: board.ID}, report.Sharing{Frozen: true})
	must(t, err)
	original := firstNote(t, m.Answer(ctx, kept))
	shown := func() message.Message {
		showing, err := m.another().Open(ctx, link.Token, "")
		must(t, err)
		expectNoMessagesInJSON(t, showing)
		return firstNote(t, showing.Tiles[0].Answer)
	}
	expectTranslated(t, "the note", shown(), original)
	must(t, m.Delete(ctx, doomed.ID))
	expectTranslated(t, "the note after a tile was dropped", shown(), original)

	key := m.prefix + ":{reports}:frozen:" + link.ID
	must(t, client.Set(ctx, key, asOlderServer[report.Showing](t, client.Get(ctx, key).Val()), 0).Err())
	expectEnglish(t, "an older link's note", shown(), original)
}

// runOnce makes the run of tomorrow morning.
func (m *team) runOnce() (scheduled int64) {
	m.t.Helper()
	m.now = start.Add(21 * time.Hour)
	must(m.t, m.RunDue(m.t.Context()))
	return m.now.Unix()
}

func (m *team) runAnswer(id string, scheduled int64) report.Answer {
	m.t.Helper()
	answer, err := m.RunAnswer(m.t.Context(), id, scheduled)
	must(m.t, err)
	expectNoMessagesInJSON(m.t, answer)
	return answer
}

func (m *team) rewriteRunAsOlderServer(id string, scheduled int64) {
	m.t.Helper()
	ctx, client := m.t.Context(), m.redis.Client
	runs, answers, field := m.prefix+":{reports}:runs:"+id, m.prefix+":{reports}:answers:"+id, fmt.Sprint(scheduled)
	must(m.t, client.HSet(ctx, answers, field, asOlderServer[report.Answer](m.t, client.HGet(ctx, answers, field).Val())).Err())
	must(m.t, client.LSet(ctx, runs, 0, asOlderServer[report.Run](m.t, client.LIndex(ctx, runs, 0).Val())).Err())
	must(m.t, client.HDel(ctx, m.prefix+":{reports}:failures", id+":said").Err())
}

func runsKeepTheirMessages(t *testing.T, m *team) {
	definition := thisWeek("Week")
	definition.Schedule = daily(3).Schedule
	saved := m.save(definition)
	scheduled := m.runOnce()
	original := firstNote(t, m.Answer(t.Context(), saved))
	expectTranslated(t, "the note", firstNote(t, m.runAnswer(saved.ID, scheduled)), original)
	m.rewriteRunAsOlderServer(saved.ID, scheduled)
	expectEnglish(t, "an older run's note", firstNote(t, m.runAnswer(saved.ID, scheduled)), original)
}

// failuresOf is a schedule's failure from its history and from the list of all failures.
func (m *team) failuresOf(id string) map[string]message.Message {
	m.t.Helper()
	history, err := m.History(m.t.Context(), id)
	must(m.t, err)
	expectNoMessagesInJSON(m.t, history)
	all, err := m.FailureWords(m.t.Context())
	must(m.t, err)
	expect(m.t, "reports with a failure", len(all), 1)
	return map[string]message.Message{"the history's failure": history.MessageOf(history.Failure), "the listed failure": all[id]}
}

func failedRunsKeepTheirMessages(t *testing.T, m *team) {
	ctx, saved, failures := t.Context(), m.save(daily(3)), m.prefix+":{reports}:failures"
	must(t, m.service.Delete(ctx, "signin"))
	scheduled := m.runOnce()
	original := m.Answer(ctx, saved).Failure.Words()
	check := func(expectation func(t *testing.T, what string, got, original message.Message)) {
		expectation(t, "the answer's failure", m.runAnswer(saved.ID, scheduled).Failure.Words(), original)
		for what, failure := range m.failuresOf(saved.ID) {
			expectation(t, what, failure, original)
		}
	}
	check(expectTranslated)

	// An older server replaces the English, and leaves the message of the failure before.
	must(t, m.redis.Client.HSet(ctx, failures, saved.ID, "another cause").Err())
	for what, failure := range m.failuresOf(saved.ID) {
		expectEnglish(t, what, failure, message.Text("another cause"))
	}
	must(t, m.redis.Client.HSet(ctx, failures, saved.ID, original.String()).Err())

	_, err := m.Update(ctx, "ada", saved.ID, saved.Version, yesterday("No longer scheduled"))
	must(t, err)
	expect(t, "a failure is kept without its schedule", m.exists("{reports}:failures"), false)
	history, err := m.History(ctx, saved.ID)
	must(t, err)
	expectTranslated(t, "the run's failure", history.MessageOf(history.Runs[0].Failure), original)

	must(t, m.redis.Client.HSet(ctx, failures, saved.ID, original.String()).Err())
	m.rewriteRunAsOlderServer(saved.ID, scheduled)
	check(expectEnglish)
}

func copiesAreTitledInALanguage(t *testing.T, m *team) {
	copied, err := m.CopyIn(t.Context(), bracketed{}, "ada", m.save(yesterday("Sign-ins")).ID)
	must(t, err)
	expect(t, "the title", copied.Title, "«Sign-ins (copy)»")
}

func TestAnOverdueRunKeepsTheMessageOfItsCause(t *testing.T) {
	t.Parallel()
	m := newTeam(t, redistest.Single(t))
	ctx, id := t.Context(), m.scheduleAgo(1, 3).ID
	must(t, m.redis.Client.ConfigSet(ctx, "maxmemory", "1").Err())
	expectFault(t, m.RunDue(ctx), fault.Unavailable, "memory")
	for what, failure := range m.failuresOf(id) {
		expect(t, what+" is translated", strings.HasPrefix(failure.In(bracketed{}), "«"), true)
	}
	must(t, m.redis.Client.ConfigSet(ctx, "maxmemory", "0").Err())
	must(t, m.RunDue(ctx))
	expect(t, "a failure is kept after a good run", m.exists("{reports}:failures"), false)
}
