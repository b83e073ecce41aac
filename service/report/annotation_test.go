package report_test

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/report"
)

func TestAnnotations(t *testing.T) {
	t.Parallel()
	redis := redistest.Single(t)
	for name, play := range map[string]func(*testing.T, *team){
		"days": annotationsAreListedByTheirDays, "refused": badAnnotationsWriteNothing, "repeated": anAnnotationIsSavedOnce,
		"edited": annotationsAreEdited, "links": linksHaveAnnotationsIfAsked, "damaged": aDamagedAnnotationHidesNoOther,
	} {
		t.Run(name, func(t *testing.T) { play(t, newTeam(t, redis)) })
	}
}

func (m *team) annotate(day, text string) report.Annotation {
	m.t.Helper()
	saved, _, err := m.Annotate(m.t.Context(), "ada", report.Annotating{Day: day, Text: text})
	must(m.t, err)
	return saved
}

// noted is the texts of the annotations in a range.
func (m *team) noted(from, to string) string {
	m.t.Helper()
	list, err := m.Annotations(m.t.Context(), report.AnnotationRange{From: from, To: to})
	must(m.t, err)
	var texts []string
	for _, a := range list.Annotations {
		texts = append(texts, a.Text)
	}
	return strings.Join(texts, " ")
}

func annotationsAreListedByTheirDays(t *testing.T, m *team) {
	m.now = start.Add(13 * time.Hour) // the 26th in Shanghai, and still the 25th in UTC
	for typed, want := range map[report.Annotating]string{
		{Day: "today", Text: " release "}:                           "2026-12-26 2026-12-26",
		{Day: "2026-11", Text: "sale"}:                              "2026-11-01 2026-11-30",
		{Day: "2027-02-06", LastDay: "2027-02-12", Text: "holiday"}: "2027-02-06 2027-02-12",
	} {
		saved, _, err := m.Annotate(t.Context(), "ada", typed)
		must(t, err)
		expect(t, typed.Text, fmt.Sprint(saved.Day, " ", saved.LastDay), want)
	}
	for within, want := range map[[2]string]string{
		{"", ""}: "sale release holiday", {"2026-11-30", "2027-02-06"}: "sale release holiday", {"2026-12", "2027-02-05"}: "release",
		{"2027-02-12", ""}: "holiday", {"", "yesterday"}: "sale", {"2027-02-13", ""}: "",
	} {
		expect(t, fmt.Sprint(within), m.noted(within[0], within[1]), want)
	}
	_, err := m.Annotations(t.Context(), report.AnnotationRange{From: "today", To: "yesterday"})
	expectFault(t, err, fault.InvalidInput, "after it ends")
}

func badAnnotationsWriteNothing(t *testing.T, m *team) {
	for _, key := range []string{"meta", "meta-copy"} {
		must(t, m.redis.Client.HSet(t.Context(), m.prefix+":{catalog}:"+key, "format", 1).Err())
	}
	m.Reports = m.another()
	format := func() string { return m.redis.Client.HGet(t.Context(), m.prefix+":{catalog}:meta", "format").Val() }
	for typed, field := range map[report.Annotating]string{
		{Text: "a"}: "day", {Day: "2026-02-30", Text: "a"}: "day", {Day: "2200-01-01", Text: "a"}: "day",
		{Day: "today", LastDay: "soon", Text: "a"}: "last_day", {Day: "today", LastDay: "yesterday", Text: "a"}: "last_day",
		{Day: "today", Text: " "}: "text", {Day: "today", Text: "a\nb"}: "text", {Day: "today", Text: "\x1b[2J"}: "text",
		{Day: "today", Text: strings.Repeat("a", 201)}: "text",
	} {
		if _, _, err := m.Annotate(t.Context(), "ada", typed); err == nil || !fault.From(err).Code.BadInput() || fault.From(err).Field != field {
			t.Errorf("%q gives %v, want a mistake in %s", typed, err, field)
		}
	}
	expect(t, "saved", m.noted("", ""), "")
	expect(t, "the format", format(), "1")
	m.annotate("today", strings.Repeat("a", 200))
	expect(t, "the format after the first", format(), "2")
}

func anAnnotationIsSavedOnce(t *testing.T, m *team) {
	var (
		writers sync.WaitGroup
		adds    atomic.Int64
	)
	for range 8 {
		writers.Go(func() {
			if _, added, err := m.Annotate(t.Context(), "ada", report.Annotating{Day: "today", Text: "a"}); err != nil {
				t.Error(err)
			} else if added {
				adds.Add(1)
			}
		})
	}
	writers.Wait()
	expect(t, "writers who added it", adds.Load(), 1)
	_, _, err := m.Annotate(t.Context(), "bo", report.Annotating{Day: "today", LastDay: "2026-12-31", Text: "a"})
	expectFault(t, err, fault.Conflict, "edit that one")
	expect(t, "the author", m.annotate("2026-12-25", "a ").Author, "ada")
	m.annotate("yesterday", "a")
	expect(t, "saved", m.noted("", ""), "a a")
}

func annotationsAreEdited(t *testing.T, m *team) {
	id := m.annotate("today", "a").ID
	edit := func(version int, text string) error {
		_, err := m.UpdateAnnotation(t.Context(), "bo", id, version, report.Annotating{Day: "today", Text: text})
		return err
	}
	must(t, edit(1, "b"))
	expectFault(t, edit(1, "c"), fault.Conflict, "bo saved this after you opened it")
	expect(t, "repeating the new text gives the edited one", m.annotate("today", "b").ID, id)
	expect(t, "repeating the old text gives the edited one", m.annotate("today", "a").ID == id, false)
	expectFault(t, edit(2, "a"), fault.Conflict, "edit that one")
	must(t, edit(2, "b"))
	expect(t, "saved", m.noted("", ""), "a b")

	_, err := m.DeleteAnnotation(t.Context(), id)
	must(t, err)
	expect(t, "left", m.noted("", ""), "a")
	expectFault(t, edit(3, "b"), fault.NotFound, "no such annotation")
	_, err = m.DeleteAnnotation(t.Context(), id)
	expectFault(t, err, fault.NotFound, "no such annotation")
}

func linksHaveAnnotationsIfAsked(t *testing.T, m *team) {
	edited, deleted := m.annotate("2026-12-22", "old"), m.annotate("2026-12-23", "deleted")
	id := m.save(report.Definition{Heading: report.Heading{Title: "Daily"}, Analysis: "trend", Params: "q=signin"}).ID
	links := map[report.Link]string{}
	for sharing, want := range map[report.Sharing]string{
		{}: "", {Frozen: true}: "", {Annotations: true}: "new later", {Frozen: true, Annotations: true}: "old",
	} {
		link := m.share(id, sharing)
		m.shownNotes(link) // which the server keeps
		links[link] = want
	}
	_, err := m.UpdateAnnotation(t.Context(), "bo", edited.ID, 1, report.Annotating{Day: "2026-12-22", Text: "new"})
	must(t, err)
	_, err = m.DeleteAnnotation(t.Context(), deleted.ID)
	must(t, err)
	m.annotate("2026-12-24", "later")
	for link, want := range links {
		expect(t, fmt.Sprintf("frozen %t, annotations %t", link.Frozen, link.Annotations), m.shownNotes(link), want)
	}
}

func (m *team) shownNotes(link report.Link) string {
	m.t.Helper()
	showing, err := m.Open(m.t.Context(), link.Token, "")
	must(m.t, err)
	var texts []string
	for _, a := range showing.Annotations {
		texts = append(texts, a.Text)
	}
	return strings.Join(texts, " ")
}

func aDamagedAnnotationHidesNoOther(t *testing.T, m *team) {
	m.annotate("today", "a")
	var result service.CheckResult
	must(t, m.Check(t.Context(), &result))
	expect(t, "problems of a sound store", len(result.Problems), 0)
	must(t, m.redis.Client.HSet(t.Context(), m.prefix+":{reports}:annotations", "broken", "{").Err())
	must(t, m.Check(t.Context(), &result))
	expect(t, "problems", len(result.Problems), 1)
	expect(t, "listed", m.noted("", ""), "a")
}
