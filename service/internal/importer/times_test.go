package importer

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"rollcall/service/period"
)

// dated is a log with one row for each date, whose users count from 1.
func dated(dates ...string) string {
	var file strings.Builder
	file.WriteString("uid\tdate\tevent\n")
	for i, date := range dates {
		fmt.Fprintf(&file, "%d\t%s\te\n", i+1, date)
	}
	return file.String()
}

func TestDateSpellings(t *testing.T) {
	for want, spellings := range map[string][]string{
		"2026-04-03": {
			"2026-04-03", "2026-4-3", "2026/4/3", "2026.04.03", "20260403", "20260403.0", "2026年4月3日", "2026 年 04 月 03 日", "26年4月3号",
			"2026年4月3日 星期五", "２０２６／４／３", "3 Apr 2026", "03-APR-26", "3rd April 2026", "Apr 3, 2026", "Friday, April 3, 2026",
			"2026-Apr-03", "2026-W14-5", "46115", "46115.0", `="2026-04-03"`,
		},
		"2026-04-03T09": {
			"2026-04-03T09:50", "2026-04-03 09:50:00.123456", "2026/4/3 9:50", "2026/4/3 9:50:07", "2026/4/3 上午9:50", "2026年4月3日9时50分",
			"2026-04-03T09", "20260403T095000", "20260403 09:50", "2026040309", "202604030950", "20260403095000", "46115.4097", "46115,4097",
			"46115.374999999", "Apr 3, 2026 at 9:50\u202FAM", "2026-04-03T01:50:00Z", "2026-04-03 01:50:00 UTC", "2026-04-02T20:50:00-05:00",
			"2026-04-03 07:20+0530", "2026-04-03 09:50:00+08", "2026-04-03 09:50:00 +0800 CST", "03/Apr/2026:01:50:00 +0000",
			"Fri, 03 Apr 2026 01:50:00 GMT", "Fri Apr 03 2026 09:50:00 GMT+0800 (China Standard Time)",
			"1775181000", "1775181000.25", "1775181000000", "1775181000000000", "1775181000000000000",
		},
		"2026-04-03T00": {"2026-04-03 12:10 am", "2026-04-02T24:00:00", "2026-04-02T16:00:00Z"},
		"2026-04-03T12": {"2026-04-03 12:10 PM", "2026/4/3 下午12:10"},
		"2026-04-03T23": {"2026-04-03 11:10 PM", "2026-04-03T15:59:60Z", "2026-04-03 23:59:59.9999999999"},
		"2024-02-29":    {"2024-02-29", "29/2/2024", "2/29/24"},
		"1997-01-13":    {"19970113", "13.01.97"},
	} {
		for _, spelling := range spellings {
			t.Run(spelling, func(t *testing.T) { wantRead(t, dated(spelling), Options{}, "1 e "+want) })
		}
	}
}

func TestBadDates(t *testing.T) {
	for date, cause := range map[string]string{
		"":                        "the date is empty",
		"soon":                    "is not a date",
		"2026-04":                 "is not a date",
		"260403":                  "is not a date",
		"17":                      "is not a date",
		"2026-02-29":              "is not a day of the calendar",
		"20261301":                "is not a day of the calendar",
		"31/04/2026":              "is not a day of the calendar",
		"0000-00-00 00:00:00":     "is not a day of the calendar",
		"2026-04-03 25:00":        "has a time of day that cannot be read",
		"2026-04-03 09:50 CST":    "has a time zone that cannot be read",
		"2026-04-03T09:50:00+99":  "has a time zone that cannot be read",
		"2026-04-03 - 2026-04-05": "has a time of day that cannot be read",
		"1.77518E+12":             "a spreadsheet has rounded",
		"########":                "narrow column",
		"09:50":                   "a time of day without a date",
	} {
		t.Run(date, func(t *testing.T) {
			wantRefused(t, dated("2026-04-03", "2026-04-04", date), Options{}, "line 4, column 2 (date): ")
			wantRefused(t, dated("2026-04-03", "2026-04-04", date), Options{}, cause)
		})
	}
}

func TestDateOrderIsDecidedForTheWholeColumn(t *testing.T) {
	for _, c := range []struct{ order, dates, want string }{
		{"", "03.04.2026 2026-01-02 13.04.2026 05.06.2026", "2026-04-03 2026-01-02 2026-04-13 2026-06-05"},
		{"", "4/3/26 4/13/26", "2026-04-03 2026-04-13"},
		{"", "4/4/2026 5/5/2026", "2026-04-04 2026-05-05"},
		{"", "03/04/26 13/04/26", "2026-04-03 2026-04-13"},
		{"", "26/04/03 26/04/13", "2026-04-03 2026-04-13"},
		{"", "26/4/3", "2026-04-03"},
		{"dmy", "4/3/26 2026-01-02", "2026-03-04 2026-01-02"},
		{"MDY", "4/3/26", "2026-04-03"},
		{"ymd", "12/11/10", "2012-11-10"},
	} {
		var want []string
		for i, day := range strings.Fields(c.want) {
			want = append(want, fmt.Sprintf("%d e %s", i+1, day))
		}
		wantRead(t, dated(strings.Fields(c.dates)...), Options{DateOrder: c.order}, want...)
	}

	wantRefused(t, dated("4/4/2026", "03.04.2026", "05.04.2026"), Options{},
		`for "03.04.2026" on line 3, pass --date-order dmy if it is 3 April 2026, or --date-order mdy if it is 4 March 2026`)
	wantRefused(t, dated("13/04/26"), Options{}, "--date-order ymd if it is 26 April 2013")
	wantRefused(t, dated("13/4/2026", "3/4/2026", "4/14/2026"), Options{SkipBadRows: true}, `two orders: "13/4/2026" on line 2`)
	wantRefused(t, dated("4/14/2026"), Options{DateOrder: "dmy"}, "is not a day of the calendar when read as day, month, year")
	wantRefused(t, dated("3/4/2026", "soon", "13/4/2026"), Options{}, `line 3, column 2 (date): "soon"`)
	wantRefused(t, dated("4/3/26"), Options{DateOrder: "us"}, "must be dmy, mdy or ymd")
}

func TestTheLastRowOfALongFileDecides(t *testing.T) {
	dates, want := make([]string, 20_000), make([]string, 20_000)
	for i := range dates {
		dates[i], want[i] = fmt.Sprintf("4/%d/2026", i%12+1), fmt.Sprintf("%d e 2026-04-%02d", i+1, i%12+1)
	}
	summary := wantRead(t, dated(append(dates, "4/13/2026")...), Options{}, append(want, "20001 e 2026-04-13")...)
	wantNote(t, summary, "Dates like 4/13/2026 were read as month, day, year.")
}

func TestTimesAgreeWithTheTimePackage(t *testing.T) {
	zone, err := time.LoadLocation("America/New_York")
	if err != nil {
		t.Fatal(err)
	}
	zoned := []string{time.RFC3339Nano, time.RFC1123Z, "20060102T150405Z0700", "2006-01-02 15:04:05 -07:00"}
	local := []string{time.DateTime, "2006/1/2 15:04", "2/1/2006 3:04:05 PM", "2 January 2006 15:04", "2006年1月2日 15:04"}
	rapid.Check(t, func(t *rapid.T) {
		instant := time.UnixMilli(rapid.Int64Range(1e12, 1.9e12).Draw(t, "instant"))
		elsewhere := time.FixedZone("", 15*60*rapid.IntRange(-48, 56).Draw(t, "offset"))
		reader := times{zone: zone, order: &columnOrder{possible: dmy, typed: true}, days: map[string]period.Day{}}
		for _, text := range []string{
			instant.In(elsewhere).Format(rapid.SampledFrom(zoned).Draw(t, "zoned")),
			instant.In(zone).Format(rapid.SampledFrom(local).Draw(t, "local")),
			fmt.Sprint(instant.Unix()), fmt.Sprint(instant.UnixMilli()),
		} {
			if got, err := reader.read(1, text, ""); err != nil || got.hour() != period.HourOf(instant.In(zone)) {
				t.Fatalf("%q gave %s, %v; want %s", text, got, err, instant.In(zone))
			}
		}
	})
}

func TestDateOption(t *testing.T) {
	wantRead(t, "1\n2\n", Options{Event: "e", Date: "yesterday"}, "1 e 2026-12-24", "2 e 2026-12-24")
	wantRead(t, "uid,event\n1,e\n", Options{Date: "2026/4/3"}, "1 e 2026-04-03")
	wantRefused(t, "1\n", Options{Event: "e", Date: "2026-04"}, "--date must be one day")
	wantRefused(t, dated("2026-04-03"), Options{Date: "today"}, "column 2 (date) has them")
}
