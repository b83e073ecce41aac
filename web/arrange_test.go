package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func TestAConflictStaysUntilItsOwnButtonIsPressed(t *testing.T) {
	t.Parallel()
	s := shop(t)
	a, b := s.toShare(t, "A", "count", "q=all"), s.toShare(t, "B", "count", "q=vip")
	board, single := "/dashboards/"+s.boardToShare(t, a, b).ID+"/edit", "/reports/"+a.ID+"/edit"
	tiles, question := "tiles[0].report="+a.ID+"&tiles[1].report="+b.ID+"&version=1&", "analysis=count&params=q%3Dall&version=1&"
	warned := shown{"#theirs strong": "Theirs", "[name=version]": "1", "#save[name=replaces][value='2']": "Replace their version"}
	for path, form := range map[string]string{board: tiles, single: question} {
		s.walk(t, []step{
			{path, form + "title=Theirs", 303, nil},
			{path, form + "title=Mine", 409, warned},
			{path, form + "title=Mine&enter=true", 409, warned},
			{path, form + "title=&replaces=2", 400, warned},
		})
	}
	s.walk(t, []step{{single + "?version=1&params=q%3Dvip", "", 200, warned}})
	for _, button := range []string{"up=2", "down=1", "remove=1", "add=true", "search=true", "tiles[0].wide=true&up=2"} {
		s.walk(t, []step{{board, tiles + "title=Mine&" + button, 303, warned}})
		wantShown(t, s.get(t, board+"?"+tiles+button), http.StatusOK, "#conflict", "saved this after you opened it")
	}
	for path, form := range map[string]string{board: tiles, single: question} {
		s.walk(t, []step{
			{path, form + "title=Third&replaces=2", 303, shown{"h1": "Third"}},
			{path, form + "title=Mine&replaces=2", 409, shown{"#theirs strong": "Third", "#save[value='3']": "Replace their version"}},
			{path, form + "title=Mine&replaces=3", 303, shown{"h1": "Mine"}},
		})
	}
}

func TestArrangingKeepsTheFocusOnAButtonThatWorks(t *testing.T) {
	t.Parallel()
	s := shop(t)
	var ids []string
	for _, title := range []string{"A", "B", "C", "D"} {
		ids = append(ids, s.toShare(t, title, "count", "q=all").ID)
	}
	one := "tiles[0].report=" + ids[0] + "&"
	three := one + "tiles[1].report=" + ids[1] + "&tiles[2].report=" + ids[2] + "&"
	for form, want := range map[string]string{
		three + "up=3": "Earlier: C", three + "up=2": "Later: B", three + "down=1": "Later: A", three + "down=2": "Earlier: B",
		three + "remove=1": "Remove: B", three + "remove=3": "Remove: B", one + "remove=1": "Add",
		one + "add=true&another=" + ids[1]: "Add", three + "add=true&another=" + ids[3]: "Remove: D",
	} {
		focused := "[autofocus]:not([disabled])[aria-label='" + want + "']"
		if want == "Add" {
			focused = "[autofocus][name=add]"
		}
		label, _, _ := strings.Cut(want, ":")
		s.walk(t, []step{{"/dashboards/new", form, 303, shown{focused: label, "[autofocus]": label}}})
	}
}

func TestTheDashboardFormOffersFiftyReportsAndFindsTheRest(t *testing.T) {
	t.Parallel()
	s := shop(t)
	for i := range 60 {
		s.toShare(t, fmt.Sprintf("Report-%02d", i), "count", "q=all")
	}
	if got := s.page(t, "/dashboards/new", http.StatusOK).Find("#another option:not([value=''])").Length(); got != 50 {
		t.Errorf("the menu has %d reports, want 50", got)
	}
	found := shown{"#another option:not([value=''])": "Report-59", "#title": "Mine", "[name=searched]": "t-59", "[autofocus]": "Search"}
	s.walk(t, []step{
		{"/dashboards/new", "", 200, shown{"#offered": "The menu has the 50 that were saved last, of 60 reports. Search for any other."}},
		{"/dashboards/new", "title=Mine&words=t-59&search=true", 303, found},
		{"/dashboards/new", "title=Mine&words=t-59&enter=true", 303, found},
		{"/dashboards/new", "title=Mine&words=nothing&search=true", 303, shown{"#offered": "No other report has all of those words."}},
		{"/dashboards/new", "title=Mine&words=t-59&searched=t-59&enter=true", 303, shown{"h1": "Mine"}},
	})
}
