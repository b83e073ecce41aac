package service_test

import (
	"testing"

	"rollcall/service"
	"rollcall/service/fault"
)

func TestAValueOnItsOwnSuggestsAList(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.fill()
	f.move("New York", "3")
	for q, want := range map[string]string{
		"city = 北京 or 上海":                                  "for several values write city in (北京, 上海)",
		`signin and city = 北京 or 上海 or "New York" and vip`: `write city in (北京, 上海, "New York")`,
		"city != 北京 and 上海":                                "write city not in (北京, 上海)",
		"city = 北京 or sigin":                               "did you mean signin?",
	} {
		_, err := f.Count(t.Context(), service.CountRequest{Query: q})
		f.expectFault(err, fault.InvalidQuery, want)
	}
}

func TestALifetimeMayBeTypedAsItIsShown(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.record("signin", "", "1")
	for typed, want := range map[string]string{"7 days": "7d", "1 Day": "1d", "1,000 days": "1000d", "36 hours": "36h", "2 weeks": "14d", "1 year": "365d", "３０ｄ": "30d", "Never": "forever"} {
		f.must(f.Configure(t.Context(), "signin", service.NameSettings{Keep: &typed}))
		catalog, err := f.Catalog(t.Context(), service.CatalogRequest{})
		if f.must(err); catalog.Names[0].Keep != want {
			t.Errorf("%s is kept for %s, want %s", typed, catalog.Names[0].Keep, want)
		}
	}
	f.expectFault(f.Configure(t.Context(), "signin", service.NameSettings{Keep: new("3 months")}), fault.InvalidInput, "not a lifetime")
}

func TestAPastedIDFindsItsUser(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.record("signin", "", "42", "ann", " ann")
	for pasted, want := range map[string]string{" 42\t": "42", "\ufeff42\u200b": "42", "ann ": "ann", " ann": " ann"} {
		user, err := f.User(t.Context(), service.UserRequest{ID: pasted})
		if f.must(err); user.ID != want {
			t.Errorf("%q finds %q, want %q", pasted, user.ID, want)
		}
	}
	f.expect("id in \u200b42\u00a0..\t43\u202c", "1 complete")
}
