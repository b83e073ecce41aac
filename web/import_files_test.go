package web_test

import (
	"os"
	"strings"
	"testing"
)

func TestImportPageCountsBadRowsBeyondThePreview(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	const bad = "2,2037-02-30\n"
	path := s.upload(t, "uid,date\n"+bad+strings.Repeat("1,2037-12-07\n", 20_000)+bad+bad)
	const card = ".card:has(#bad-rows) .card-head "
	s.play(t, []scenario{{"before", path + "?into=event&event=open", 200, shown{card + "h2": "1 bad row", card + "p": "The rest of the file was not checked."}}})
	s.runImport(t, path, "into=event&event=open")
	s.play(t, []scenario{
		{"after", path, 200, shown{card + "h2": "3 bad rows", card + "p": "", "#bad-rows tbody th": "2 | 20003 | 20004"}},
		{"store", "/", 200, shown{"h2": "No events yet"}},
	})
}

func TestImportPageHasHeaderZoneAndPaths(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	const read = "#sample tbody .read"
	names, zoned := s.upload(t, "nick\nann\n")+"?into=tag&tag=vip", s.upload(t, "uid,time,event\n1,2037-12-07 09:50,a\n")
	nested := s.upload(t, `{"event":"open","properties":{"day":"2037-12-07","distinct_id":"u1","$os":"iOS"}}`)
	s.play(t, []scenario{
		{"no header seen", names, 200, shown{read: "nick | ann"}},
		{"header", names + "&header=yes", 200, shown{read: "ann", "#header [selected]": "Names the columns"}},
		{"zone", zoned + "?file-timezone=%2B07:00", 200, shown{read: "1 | 2037-12-07 10:50:00 | a", "#file-timezone": "+07:00"}},
		{"paths", nested + "?user-column=4&time-column=3", 200, shown{read: "u1 | 2037-12-07 | open", "#user-column [selected]": "properties.distinct_id"}},
	})
	wantShown(t, s.get(t, names), 200, "main", "If it is a header, say so under “First row”.")
	wantShown(t, s.get(t, zoned+"?file-timezone=Mars"), 200, "#file-timezone-mistake", `"Mars" is not a time zone`)
	s.runImport(t, nested, "user-column=4&time-column=3&dimension=5&name[5]=os")
	wantShown(t, s.get(t, nested), 200, "#summary", "properties.$os")
}

func TestImportPageTakesALog(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	path := s.upload(t, `{"type":"track","anonymousId":"a1","event":"order","timestamp":"2037-12-07","properties":{"revenue":5}}
{"type":"identify","userId":"42","anonymousId":"a1","traits":{"city":"Paris"}}`)
	const read, chosen = "#sample tbody tr:first-child .read", "amount=8&dimension=9"
	s.play(t, []scenario{
		{"at first", path, 200, shown{read: "anon:a1 | 2037-12-07 | order | 5"}},
		{"with nothing ticked", path + "?into=events", 200, shown{read: "anon:a1 | 2037-12-07 | order"}},
		{"with fields", path + "?" + chosen, 200, shown{read: "anon:a1 | 2037-12-07 | order | 5"}},
	})
	wantShown(t, s.get(t, path), 200, "main", "To read them as plain rows, choose a user column.")
	s.runImport(t, path, chosen)
	wantShown(t, s.get(t, path), 200, "main", "Imported 2 rows for 1 user")
	wantShown(t, s.get(t, path), 200, "main", "The sum of revenue is 5")
	wantShown(t, s.get(t, path), 200, "main", "Users by city")
}

func TestImportPageAsksEverythingAtOnce(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	path := s.upload(t, "who,when\n1,2037-12-07\n")
	for form, fields := range map[string]string{"": "event user-column time-column", "into=tag": "tag user-column"} {
		page := s.page(t, path+"?"+form, 200)
		for field := range strings.FieldsSeq(fields) {
			if says := words(page.Find("#" + field + "-mistake")); says == "" || strings.Contains(says, "--") {
				t.Errorf("with %q, %s says %q", form, field, says)
			}
		}
		if got, want := page.Find("[role=alert]").Length(), len(strings.Fields(fields)); got != want {
			t.Errorf("with %q the page has %d alerts, want %d", form, got, want)
		}
	}
	says := words(s.page(t, s.upload(t, "user_id,device_id\n,d1\n7,d2\n")+"?into=tag&tag=a", 200).Find("main"))
	if !strings.Contains(says, "column 2 (device_id)") || strings.Contains(says, "--") {
		t.Errorf("a row with only a device's id gave %q", says)
	}
}

func TestImportPageRefusesAMillionColumns(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	path := s.upload(t, "uid,date,event"+strings.Repeat(",", 1_000_000)+"\n1,2037-12-07,a\n")
	wantShown(t, s.get(t, path), 200, "[role=alert]", "line 1 has more than 16,384 columns")
	wantShown(t, s.press(t, path, ""), 400, "[role=alert]", "line 1 has more than 16,384 columns")
}

func TestImportPageTakesParquet(t *testing.T) {
	t.Parallel()
	file, err := os.ReadFile("../service/internal/parquet/testdata/groups.parquet")
	must(t, err)
	s := emptySite(t)
	path, cut := s.upload(t, string(file)), s.upload(t, string(file[:len(file)/2]))
	const choices = "into=event&event=order&amount=4"
	wantShown(t, s.get(t, path+"?"+choices), 200, ".card:has(#sample) .card-head p", "5,000 rows for 5,000 users, 3 – 6 Apr 2026. The sum of paid is 312,187.5.")
	wantShown(t, s.get(t, cut), 200, "[role=alert]", "Parquet file is cut short")
	s.runImport(t, path, choices)
	wantShown(t, s.get(t, "/api/v1/count?q=order&from=2026-04-03&to=2026-04-06"), 200, "body", `"count":5000`)
}
