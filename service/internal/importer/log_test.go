package importer

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"rollcall/service"
)

// The story of both logs: a visitor looks around, logs in as u-42 and orders twice. The user 7 orders once.
var (
	sensorsLog = []string{
		`{"_track_id":1,"type":"track","event":"order","time":1796086800000,"distinct_id":"a1","properties":{"$lib":"Node","revenue":1,"platform":"web"}}`,
		`{"_track_id":2,"type":"track_signup","event":"$SignUp","time":1796090400000,"distinct_id":"u-42","original_id":"a1","properties":{}}`,
		`{"_track_id":3,"type":"track","event":"order","time":1796094000000,"distinct_id":"u-42","properties":{"revenue":19.9,"platform":"ios","tax":2}}`,
		`{"_track_id":3,"type":"track","event":"order","time":1796094000000,"distinct_id":"u-42","properties":{"revenue":19.9,"platform":"ios","tax":2}}`,
		`{"_track_id":4,"type":"track","event":"order","time":1796094000000,"distinct_id":"7","properties":{"revenue":5,"platform":"ios"}}`,
		`{"_track_id":5,"type":"track","event":"view","time":1796094000000,"distinct_id":"7","properties":{"revenue":"free"}}`,
		`{"type":"profile_set","time":1796094000000,"distinct_id":"u-42","properties":{"city":"Paris"}}`,
		`{"type":"profile_set","time":1796086800000,"distinct_id":"a1","properties":{"city":"Rome"}}`,
		`{"type":"profile_increment","time":1796094000000,"distinct_id":"7","properties":{"n":1}}`,
		`{"type":"item_set","time":1796094000000,"item_type":"book","item_id":"1","properties":{}}`,
	}
	segmentLog = []string{
		`{"type":"track","messageId":"1","anonymousId":"a1","event":"order","timestamp":"2026-12-01T01:00:00Z","properties":{"revenue":1,"platform":"web"}}`,
		`{"type":"identify","messageId":"2","userId":"u-42","anonymousId":"a1","timestamp":"2026-12-01T02:00:00Z","traits":{"city":"Paris"}}`,
		`{"type":"track","messageId":"3","userId":"u-42","event":"order","timestamp":"2026-12-01T03:00:00Z","properties":{"revenue":19.9,"platform":"ios","tax":2}}`,
		`{"type":"track","messageId":"3","userId":"u-42","event":"order","timestamp":"2026-12-01T03:00:00Z","properties":{"revenue":19.9,"platform":"ios","tax":2},"retry":1}`,
		`{"type":"track","messageId":"4","userId":7,"event":"order","timestamp":"2026-12-01T03:00:00Z","properties":{"revenue":"$5","platform":"ios"}}`,
		`{"type":"track","messageId":"5","userId":7,"event":"view","timestamp":"2026-12-01T03:00:00Z","properties":{"revenue":"free"}}`,
		`{"type":"identify","messageId":"6","userId":"u-42","timestamp":"2026-11-30T02:00:00Z","traits":{"city":"Rome"}}`,
		`{"type":"group","messageId":"7","userId":"u-42","groupId":"g","timestamp":"2026-12-01T03:00:00Z"}`,
	}
)

func declare(t *testing.T, svc *service.Service) {
	t.Helper()
	for name, settings := range map[string]service.NameSettings{
		"order": {Amounts: &service.NameList{"revenue"}, Properties: &service.NameList{"platform"}}, "city": {Dimension: true},
	} {
		if err := svc.Configure(t.Context(), name, settings); err != nil {
			t.Fatal(err)
		}
	}
}

func importLog(t *testing.T, svc *service.Service, options Options, lines ...string) *Summary {
	t.Helper()
	summary, err := Import(t.Context(), svc, strings.NewReader(gzipped(t, strings.Join(lines, "\n"))), options, nil)
	if err != nil {
		t.Fatal(err)
	}
	return summary
}

// wantMetrics takes pairs of a metric and its value on the logs' day.
func wantMetrics(t *testing.T, svc *service.Service, pairs ...string) {
	t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		result, err := svc.Metric(t.Context(), service.MetricRequest{Metric: pair[0], Scope: service.Scope{From: "2026-12-01", To: "2026-12-01"}})
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(result.Value, " ", result.State); got != pair[1]+" complete" {
			t.Errorf("%s is %s, want %s", pair[0], got, pair[1])
		}
	}
}

func TestLogsImportAsTheyAre(t *testing.T) {
	t.Parallel()
	for unsupported, log := range map[string][]string{"item_set (1), profile_increment (1)": sensorsLog, "group (1)": segmentLog} {
		svc := openAt(t, &testNow)
		declare(t, svc)
		for _, options := range []Options{{}, {}, {Add: true}} {
			summary := importLog(t, svc, options, log...)
			wantMetrics(t, svc, "users(all)", "2", "users(order)", "2", "times(order)", "3", "sum(order, revenue)", "25.9", "users(view)", "1",
				"sum(order{platform = ios}, revenue)", "24.9", "users(order{platform = web} and order{platform = ios} and city = Paris)", "1")
			wantNote(t, summary, "counted once: 1.")
			wantNote(t, summary, "left out: "+unsupported)
			wantNote(t, summary, `left out: "tax", "revenue".`)
			if summary.Users != 2 || strings.Contains(fmt.Sprint(summary.Notes), "also keeps") || summary.Amounts[0].Total.String() != "25.9" {
				t.Errorf("the summary is %+v", summary)
			}
		}
		importLog(t, svc, Options{Amounts: []string{"properties.tax=tax"}, Dimensions: []string{"platform=last"}}, log...)
		wantMetrics(t, svc, "sum(order, tax)", "2", "sum(order, revenue)", "25.9", "times(view)", "1", "users(last = ios)", "2")
	}
}

func TestALogIsNotDoubledOnceItsUserIsKnown(t *testing.T) {
	t.Parallel()
	svc := openAt(t, &testNow)
	declare(t, svc)
	importLog(t, svc, Options{}, sensorsLog[2])
	importLog(t, svc, Options{Tag: "vip"}, "u-42")
	for range 2 {
		importLog(t, svc, Options{}, sensorsLog[2])
		wantMetrics(t, svc, "sum(order, revenue)", "19.9", "users(order and vip)", "1", "users(all)", "1")
	}
}

func TestProfilesInLogs(t *testing.T) {
	t.Parallel()
	svc := openAt(t, &testNow)
	declare(t, svc)
	profile := func(kind string, user, second int, city string) string {
		return fmt.Sprintf(`{"type":"profile_%s","time":%d,"distinct_id":"%d","properties":{"city":%q}}`, kind, 1796094000+second, user, city)
	}
	importLog(t, svc, Options{}, profile("set", 1, 0, "stored"), profile("set", 2, 0, "stored"), profile("set", 3, 0, "stored"))
	importLog(t, svc, Options{}, `{"type":"identify","userId":"9"}`)
	for range 2 {
		importLog(t, svc, Options{},
			profile("set_once", 1, 0, "no"), profile("unset", 2, 0, ""),
			profile("set_once", 3, 0, "no"), profile("unset", 3, 1, ""), profile("set_once", 3, 2, "yes"),
			profile("set_once", 4, 1, "no"), profile("set_once", 4, 0, "yes"),
			profile("set", 5, 0, "no"), profile("set", 5, 0, "yes"), profile("set_once", 5, 1, "no"))
		wantMetrics(t, svc, "users(city = stored and id = 1)", "1", "users(city = stored)", "1", "users(city = yes)", "3", "users(all)", "6")
	}
}

func TestLogsWithFaults(t *testing.T) {
	t.Parallel()
	svc := openAt(t, &testNow)
	declare(t, svc)
	lines := slices.Concat(segmentLog[:3], []string{
		`{"type":"track","userId":"1","event":"order","timestamp":"2026-12-01","properties":{"revenue":"lots"}}`,
		`{"type":"track","userId":"1","event":"order"}`, `{"type":"track","event":"order"}`, `{"type":"tr`,
	})
	text := strings.Join(lines, "\n")
	for words, options := range map[string]Options{
		`line 4: in the field "revenue"`: {}, `no message in the log has the field "price"`: {Amounts: []string{"price"}, SkipBadRows: true},
	} {
		if _, err := Import(t.Context(), svc, strings.NewReader(text), options, nil); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %s", err, words)
		}
	}
	sample, err := Preview(t.Context(), svc, io.NewSectionReader(strings.NewReader(text), 0, int64(len(text))), Options{})
	if first := sample.First[0]; err != nil || sample.Skipped != 4 || first.User != "anon:a1" || first.Time != "2026-12-01 09:00:00" || first.Amounts[0].String() != "1" {
		t.Errorf("the preview is %+v, %v", sample.Summary, err)
	}
	importLog(t, svc, Options{SkipBadRows: true}, lines...)
	wantMetrics(t, svc, "users(all)", "1", "sum(order, revenue)", "20.9")
}

func TestAColumnFlagMakesPlainRowsOfALog(t *testing.T) {
	t.Parallel()
	wantRead(t, sensorsLog[0]+"\n"+sensorsLog[2], Options{UserColumn: "distinct_id", Dimensions: []string{"properties.platform=os"}},
		"a1 order 2026-12-01T09", "u-42 order 2026-12-01T11", "a1 os=web", "u-42 os=ios")
}
