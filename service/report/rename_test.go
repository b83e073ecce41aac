package report_test

import (
	"context"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/report"
)

// audiences is every definition, as name=query.
func (m *team) audiences() string {
	m.t.Helper()
	list, err := m.service.Audiences(m.t.Context())
	must(m.t, err)
	var all []string
	for _, a := range list.Audiences {
		all = append(all, a.Name+"="+a.Query)
	}
	return strings.Join(all, "; ")
}

func (m *team) current(id string) report.Report {
	m.t.Helper()
	saved, err := m.Get(m.t.Context(), id)
	must(m.t, err)
	return saved
}

func TestRenamingAnAudience(t *testing.T) {
	t.Parallel()
	for name, play := range map[string]func(*testing.T, *team){
		"live answers follow and frozen ones stay": func(t *testing.T, m *team) {
			m.define("active", "signin")
			m.define("outer", "active[yesterday]")
			saved, other := m.ask("Active", "count", "q=(active)&to=yesterday"), m.ask("Outer", "count", "q=outer")
			live, frozen := m.share(saved.ID, report.Sharing{}), m.share(saved.ID, report.Sharing{Frozen: true})
			must(t, m.RenameAudience(t.Context(), "bo", "active", " 常客 "))
			expect(t, "audiences", m.audiences(), "outer=常客[yesterday]; 常客=signin")
			expect(t, "the version of a report that does not name it", m.current(other.ID).Version, 1)
			for token, want := range map[string]string{live.Token: "(常客)", frozen.Token: "(active)"} {
				showing, err := m.Open(t.Context(), token, "")
				must(t, err)
				expect(t, "users", counted(t, showing.Tiles[0].Answer), 3)
				expect(t, "params", showing.Tiles[0].Answer.Report.Params, "q="+url.QueryEscape(want)+"&to=yesterday")
			}
			_, err := m.Update(t.Context(), "ada", saved.ID, saved.Version, saved.Definition)
			expectFault(t, err, fault.Conflict, "bo saved this")
		},
		"an experiment's control follows its arm": func(t *testing.T, m *team) {
			m.define("my users", "signin")
			saved := m.ask("Test", "experiment", `arm="my users"&arm=not "my users"&control=my users&goal="my users"&exposure="my users"`)
			must(t, m.RenameAudience(t.Context(), "bo", "my users", "best"))
			expect(t, "params", m.current(saved.ID).Params, "arm=best&arm=not+best&control=best&exposure=best&goal=best")
		},
		"a stopped renaming is not finished once either name is redefined": func(t *testing.T, m *team) {
			for _, edited := range []string{"half", "whole"} {
				m.define("half", "signin")
				m.define("whole", "signin")
				must(t, m.redis.Client.HSet(t.Context(), m.prefix+":{catalog}:name:whole", "renames", "half").Err())
				m.define(edited, "all")
				expectFault(t, m.RenameAudience(t.Context(), "bo", "half", "whole"), fault.Conflict, "already an audience")
			}
			m.define("half", "all")
			must(t, m.RenameAudience(t.Context(), "bo", "half", "whole"))
			expect(t, "audiences", m.audiences(), "whole=all")
		},
		"a refusal writes nothing": func(t *testing.T, m *team) {
			m.define("a", "signin")
			m.define("twin", "signin")
			m.define("b", "signin")
			m.define("long", "b"+strings.Repeat(" or b", 100))
			m.ask("Long", "count", "q=a"+strings.Repeat("+or+a", 130))
			before := m.audiences()
			for _, c := range []struct {
				from, to string
				code     fault.Code
				words    string
			}{
				{"a", "twin", fault.Conflict, "already an audience"},
				{"a", "signin", fault.Conflict, "already an event"},
				{"a", "a", fault.InvalidInput, "its name already"},
				{"a", "all", fault.InvalidInput, "every user"},
				{"a", " ", fault.InvalidInput, "audience name"},
				{"signin", "c", fault.NotFound, "no saved audience"},
				{"a", strings.Repeat("x", 180), fault.OverLimit, `the report "Long"`},
				{"a", strings.Repeat("名", 60) + "x", fault.OverLimit, `the report "Long"`},
				{"b", strings.Repeat("x", 180), fault.OverLimit, "the audience long"},
			} {
				expectFault(t, m.RenameAudience(t.Context(), "bo", c.from, c.to), c.code, c.words)
			}
			expect(t, "audiences", m.audiences(), before)
		},
	} {
		t.Run(name, func(t *testing.T) { play(t, newTeam(t, redistest.Single(t))) })
	}
}

func TestARenamingSurvivesWhatComesBetweenItsSteps(t *testing.T) {
	t.Parallel()
	for name, interfere := range map[string]func(m *team, id string, stop func()){
		"a crash": func(_ *team, _ string, stop func()) { stop() },
		"a full Redis": func(m *team, _ string, _ func()) {
			m.redis.Client.ConfigSet(m.t.Context(), "maxmemory", "1")
		},
		"an edit": func(m *team, id string, _ func()) {
			edited, err := m.Get(m.t.Context(), id)
			if edited.Title = "Edited"; err == nil {
				_, err = m.Update(m.t.Context(), "cy", id, edited.Version, edited.Definition)
			}
			if err != nil {
				m.t.Error(err)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newTeam(t, redistest.Single(t))
			m.define("x", "signin")
			m.define("outer", "x")
			saved := []report.Report{m.ask("First", "count", "q=x&to=yesterday"), m.ask("Second", "count", "q=outer+and+x&to=yesterday")}
			relay := m.redis.Relay(t)
			renamer, halfway := report.New(open(t, relay.URL, m.prefix, m.clock)), 0
			for step, from := int64(1), "x"; ; step, from = step+1, from+"x" {
				ctx, stop := context.WithCancel(t.Context())
				var scripts atomic.Int64
				relay.Before(func(command string) {
					if strings.HasPrefix(command, "eval") && scripts.Add(1) == step {
						interfere(m, saved[0].ID, stop)
					}
				})
				err := renamer.RenameAudience(ctx, "bo", from, from+"x")
				relay.Before(nil)
				stop()
				must(t, m.redis.Client.ConfigSet(t.Context(), "maxmemory", "0").Err())
				for _, r := range saved {
					expect(t, "users", counted(t, m.Answer(t.Context(), m.current(r.ID))), 3)
				}
				if strings.Count(m.audiences(), "=signin") == 2 {
					halfway++
					expectFault(t, err, fault.From(err).Code, "rename it again")
				}
				if err != nil && strings.Contains(m.audiences(), "; "+from+"=") {
					must(t, m.RenameAudience(t.Context(), "bo", from, from+"x"))
				}
				expect(t, "audiences", m.audiences(), "outer="+from+"x; "+from+"x=signin")
				if scripts.Load() < step {
					break
				}
				if first := m.current(saved[0].ID); name == "an edit" {
					expect(t, "the edited title", first.Title, "Edited")
					first.Title = "First"
					_, err := m.Update(t.Context(), "cy", first.ID, first.Version, first.Definition)
					must(t, err)
				}
			}
			expect(t, "stopped halfway", halfway > 0, name != "an edit")
		})
	}
}

func TestAnAudienceIsRenamedAtTheLimitOnNames(t *testing.T) {
	t.Parallel()
	m := newTeam(t, redistest.Single(t))
	m.define("active", "signin")
	full, err := service.Open(t.Context(), service.Config{Redis: m.redis.URL, Prefix: m.prefix, MaxNames: 2})
	must(t, err)
	t.Cleanup(func() { _ = full.Close() })
	must(t, report.New(full).RenameAudience(t.Context(), "bo", "active", "engaged"))
	expect(t, "audiences", m.audiences(), "engaged=signin")
}
