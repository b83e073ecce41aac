package importer

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func testFile(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

var (
	asVIP     = Options{Tag: "vip"}
	accessLog = Options{Event: "hit", UserColumn: "1", TimeColumn: "4"}
	twoHits   = []string{"192.0.2.1 hit 2026-05-17T18", "192.0.2.2 hit 2026-05-17T18"}
)

func TestExportsOfOtherPrograms(t *testing.T) {
	byPosition := Options{UserColumn: "1", TimeColumn: "2", EventColumn: "3"}
	for name, c := range map[string]struct {
		options    Options
		want, note string
	}{
		"psql-ids.txt":        {asVIP, "1 #vip|2 #vip", `Line 5, "(2 rows)", is the footer`},
		"mysql-ids.txt":       {asVIP, "1 #vip|2 #vip", `Line 7, "2 rows in set (0.00 sec)", is the footer`},
		"psql.txt":            {Options{}, "1 open 2026-03-01|2 open 2026-03-02", "is the footer"},
		"ids-cn-header.txt":   {asVIP, "买家昵称 #vip|小明 #vip|小红 #vip", "If it is a header, pass --header yes"},
		"email-profile.csv":   {Options{UserColumn: "1", Dimensions: []string{"2=country"}}, "ann@example.com country=FR|bo@example.com country=DE|cy@example.com country=FR", "taken as the header"},
		"amplitude-utc.jsonl": {Options{FileTimezone: "UTC"}, "1 open 2026-03-02T04", ""},
		"olist.csv":           {Options{Event: "order"}, "c1 order 2026-03-01T10|c2 order 2026-03-02T10", "column 2 (customer_unique_id)"},
		"mixpanel.jsonl":      {Options{UserColumn: "properties.distinct_id", TimeColumn: "properties.time"}, "u1 Open 2026-03-01T18|u2 Open 2026-03-02T18", ""},
		"ga4-both.csv":        {Options{SkipBadRows: true}, "7 page_view 2026-03-01T18", "column 5 (user_pseudo_id)"},
		"taobao-header.csv":   {Options{}, "1 pv 2026-03-01T18", ""},
		"hive-prefix.tsv":     {Options{}, "1 open 2026-03-01", ""},
		"ts-header.csv":       {Options{Event: "order"}, "7 order 2026-03-01T00", ""},
		"hive-ctrl-a.txt":     {byPosition, "1 open 2026-03-01|2 open 2026-03-01", ""},
		"access-clf.log":      {accessLog, strings.Join(twoHits, "|"), ""},
		"access-options.log":  {accessLog, strings.Join(twoHits, "|"), "read as day, month, year"},
		"year-last.csv":       {Options{}, "1 post 2026-05-18T04", ""},
		"fullwidth-age.csv":   {Options{Dimensions: []string{"age"}}, "1 age=31|2 age=45", ""},
	} {
		t.Run(name, func(t *testing.T) {
			summary := wantRead(t, testFile(t, "exports/"+name), c.options, strings.Split(c.want, "|")...)
			if wantNote(t, summary, c.note); c.note == "" && len(summary.Notes) > 0 {
				t.Errorf("got the notes %q", summary.Notes)
			}
		})
	}
}

func TestFootersOfSQLClients(t *testing.T) {
	for _, footer := range []string{
		"(2 rows)\n\nTime: 0.412 ms\nshop=# ", "(2 行记录)", "2 rows in set, 1 warning (0.01 sec)\n\nmysql> ", "2 rows in set. Elapsed: 0.002 sec.",
		"(2 rows affected)\n\nCompletion time: 2026-03-01T10:00:00", "(2 行受影响)", "2 rows selected.", "2 rows selected (0.1 seconds)",
		"  2 record(s) selected.", "已选择 2 行。", "Time taken: 0.1 seconds, Fetched: 2 row(s)", "only showing top 2 rows",
	} {
		wantNote(t, wantRead(t, "uid\n---\n1\n2\n"+footer+"\n", asVIP, "1 #vip", "2 #vip"), "is the footer")
		wantRead(t, "uid  date\n1    2026-03-01\n"+footer+"\n", Options{Event: "e"}, "1 e 2026-03-01")
	}
	wantRead(t, " uid\n-----\n 1\n(1 row)\n\n uid\n-----\n 2\n(1 row)\n", asVIP, "1 #vip", "2 #vip")
	wantRead(t, "uid\n2 rows of corn\nmysql>\n", asVIP, "2 rows of corn #vip", "mysql> #vip")
	wantRefused(t, " uid\n-----\n(0 rows)\n", asVIP, "but no rows")
}

func TestWhetherTheFirstRowIsAHeader(t *testing.T) {
	yes, no := Options{Tag: "vip", Header: "yes"}, Options{Tag: "vip", Header: "no"}
	for _, c := range []struct {
		file       string
		options    Options
		want, note string
	}{
		{testFile(t, "exports/ids-cn-header.txt"), yes, "小明 #vip|小红 #vip", ""},
		{excelFile(t, cells{{"nick"}, {"ann"}}, nil), yes, "ann #vip", ""},
		{"1\n2\n", yes, "2 #vip", ""},
		{"Nick,Land\nmember,FR\nann,DE\n", Options{Tag: "vip", Header: "yes", UserColumn: "1"}, "member #vip|ann #vip", ""},
		{"April\nuid,date\n1,2026-04-03\n", yes, "1 #vip", "The header is on line 2"},
		{"user\nann\n", no, "user #vip|ann #vip", ""},
		{"张三\n7\n", no, "张三 #vip|7 #vip", ""},
		{" nick\n------\n ann\n(1 row)\n", asVIP, "ann #vip", "taken as the header"},
		{"+---+\n| 1 |\n+---+\n+---+\n| 2 |\n+---+\n", asVIP, "1 #vip|2 #vip", ""},
		{"_c0\n1\n2\n", asVIP, "_c0 #vip|1 #vip|2 #vip", "pass --header yes"},
		{"Email\n", asVIP, "Email #vip", "pass --header yes"},
		{"u1\nu2\n", asVIP, "u1 #vip|u2 #vip", ""},
		{"Nick,Country\nann,FR\n", Options{UserColumn: "1", Dimensions: []string{"2=country"}}, "ann country=FR", "pass --header no"},
		{"Nick,Land\nann,FR\n", Options{UserColumn: "1", Dimensions: []string{"2=country"}}, "Nick country=Land|ann country=FR", "pass --header yes"},
	} {
		summary := wantRead(t, c.file, c.options, strings.Split(c.want, "|")...)
		if wantNote(t, summary, c.note); c.note == "" && len(summary.Notes) > 0 {
			t.Errorf("%q got the notes %q", shorten(c.file), summary.Notes)
		}
	}
	wantRead(t, `{"uid":1,"tags":[]}`, no, "1 #vip")
	wantRefused(t, "1\n", Options{Tag: "vip", Header: "maybe"}, "--header must be yes or no")
}

func TestOtherColumnsOfUserIDs(t *testing.T) {
	ga4 := testFile(t, "exports/ga4-both.csv")
	for _, options := range []Options{{}, {DryRun: true}} {
		wantRefused(t, ga4, options, "pass --user-column 5 to count by column 5 (user_pseudo_id)")
	}
	wantRefused(t, `{"user_id":null,"device_id":"d1"}`, asVIP, "column 2 (device_id)")
	for file, options := range map[string]Options{
		"user_id,device_id,order_id\n1,d,9\n":    asVIP,
		"customer_id,customer_unique_id\n1,p1\n": {Tag: "vip", UserColumn: "customer_id"},
	} {
		if summary := wantRead(t, file, options, "1 #vip"); len(summary.Notes) > 0 {
			t.Errorf("%q got the notes %q", file, summary.Notes)
		}
	}
}

func TestHeadersOfWarehouses(t *testing.T) {
	e := Options{Event: "e"}
	wantRead(t, "a.uid\tb.dt\tb.city\n7\t2026-04-03\tOslo\n", Options{Event: "e", Dimensions: []string{"city"}}, "7 e 2026-04-03", "7 city=Oslo")
	wantRead(t, "t.user_id\n7\n", asVIP, "7 #vip")
	wantRead(t, "shop.id\nmall.id\n", asVIP, "shop.id #vip", "mall.id #vip")
	wantRead(t, "id,referrer.user_id\n7,8\n", asVIP, "7 #vip")
	wantRead(t, "uid,payTs,points\n7,1775181000,46115\n", e, "7 e 2026-04-03T09")
	wantRead(t, "uid,order_date,load_ts\n7,2026-04-03,2026-05-01\n", e, "7 e 2026-04-03")
	wantRead(t, "uid,action_type,city\n7,a,Oslo\n", withCity, "7 city=Oslo")
	wantRead(t, "uid,date,action_type,city\n7,2026-04-03,,Oslo\n", withCity, "7 city=Oslo")
	wantRefused(t, "uid,points\n7,46115\n", e, "no column of dates")
	for _, delimiter := range []string{`\001`, `\x01`, `\u0001`, "^A", "\x01"} {
		wantRead(t, "7\x01a,b\n", Options{Tag: "vip", UserColumn: "1", Delimiter: delimiter}, "7 #vip")
	}
}

func TestAccessLogs(t *testing.T) {
	const agent = ` 200 12 "-" "Mozilla/5.0 (X11; Linux) (KHTML, like Gecko)"` + "\n"
	for _, file := range []string{
		`192.0.2.1 - - [17/May/2026:10:05:03 +0000] "GET /a HTTP/1.1"` + agent + `192.0.2.2 - - [17/May/2026:10:05:04 +0000] "GET /\"b c\" HTTP/1.1"` + agent,
		"192.0.2.1 - - [Sun May 17 18:05:03 2026] a\n192.0.2.2 - - [Sun May 17 18:05:04 2026] b\n",
		"192.0.2.1 - - 2026-05-17 18:05:03 +0800 CST [INFO] a\n192.0.2.2 - - 2026-05-17 10:05:03 +0000 [WARN] b\n",
	} {
		wantRead(t, file, accessLog, twoHits...)
	}
	wantRead(t, testFile(t, "exports/access-options.log"), Options{UserColumn: "1", TimeColumn: "4", EventColumn: "5"},
		"192.0.2.1 GET 2026-05-17T18", "192.0.2.2 OPTIONS 2026-05-17T18")
}

func TestFileTimezone(t *testing.T) {
	for _, c := range []struct{ zone, cell, want string }{
		{"America/New_York", "2026-01-15 11:30", "2026-01-16T00"},
		{"America/New_York", "2026-07-15 11:30", "2026-07-15T23"},
		{"America/New_York", "Sun Nov  1 01:30:00 EDT 2026", "2026-11-01T13"},
		{"America/New_York", "Sun Nov  1 01:30:00 EST 2026", "2026-11-01T14"},
		{"Asia/Shanghai", "13/04/2026 09:50 CST", "2026-04-13T09"},
		{"-05:00", "2026-07-15 11:30", "2026-07-16T00"},
		{"utc", "2026-04-03T09:50+08:00", "2026-04-03T09"},
		{"America/New_York", "1775181000", "2026-04-03T09"},
	} {
		wantRead(t, dated(c.cell), Options{FileTimezone: c.zone}, "1 e "+c.want)
	}
	utc := Options{FileTimezone: "UTC"}
	wantRead(t, "uid,date,time,event\n1,2026-04-03,20:00,e\n", utc, "1 e 2026-04-04T04")
	wantNote(t, wantRead(t, dated("2026-04-03"), utc, "1 e 2026-04-03"), "1 row had a date without a time of day")
	wantRefused(t, dated("2026-04-03 09:50 CST"), utc, "has a time zone that cannot be read")
	for _, zone := range []string{"Mars/Olympus", "CST", "Local"} {
		wantRefused(t, dated("2026-04-03"), Options{FileTimezone: zone}, "is not a time zone")
	}
}

func TestPathsIntoJSON(t *testing.T) {
	const row = `{"uid":1,"user":{"id":9},"p":{"$os":"iOS","a.b":2,"geo":{"city":"Oslo"},"items":[{"sku":"x"}]},"last":1}` + "\n"
	for column, want := range map[string]string{"p.$os": "iOS", "p.a.b": "2", "P.Geo.City": "Oslo", "p.items.0.sku": "x", "4": "1", "5": "9"} {
		wantRead(t, row+`{"uid":2,"p":null}`, Options{Dimensions: []string{column + "=x"}}, "1 x="+want)
	}
	wantRead(t, row, Options{Tag: "t", UserColumn: "user.id"}, "9 #t")
	wantRead(t, `{"user_id":1,"user":{"id":9}}`, Options{Tag: "t", UserColumn: "userid"}, "1 #t")
	wantRead(t, `{"uid":1,"p.os":"a"}`+"\n"+`{"uid":2,"p":{"os":"b"}}`, Options{Dimensions: []string{"p.os"}}, "1 p.os=a", "2 p.os=b")
	wantRead(t, `{"uid":1,"p":{"os":"b"},"p.os":"a"}`, Options{Dimensions: []string{"p.os"}}, "1 p.os=a")
	wantRefused(t, row, Options{Tag: "t", UserColumn: "user.name"}, `no column "user.name"`)
	wantRefused(t, row, Options{Dimensions: []string{"p.geo"}}, "is a nested object")
	wantRefused(t, testFile(t, "exports/mixpanel.jsonl"), Options{}, `"properties.distinct_id"`)

	early, late := strings.Repeat(row, 2*sampleRows), Options{Dimensions: []string{"q.r.plan=plan"}}
	wantRead(t, early+`{"uid":2,"q":{"r":{"plan":"pro"}}}`, late, "2 plan=pro")
	wantRefused(t, early, late, `no object in the file has the key "q.r.plan"`)
}

func TestOneMessageNamesEveryMissingFlag(t *testing.T) {
	for _, c := range []struct {
		file    string
		options Options
		flags   string
	}{
		{"who,when,what\n1,2026-04-03,e\n", Options{}, "--user-column --event --time-column"},
		{"1,2026-04-03\n", Options{Event: "e"}, "--user-column --time-column"},
		{"1\n2\n", Options{}, "--event --time-column"},
		{"who,date\n1,03/04/2026\n", Options{}, "--user-column --event --date-order"},
		{"uid,date\n" + strings.Repeat("1,03/04/2026\n", 2*sampleRows) + "1,13/04/2026\n", Options{}, "--event"},
		{"uid,UID,date\n1,2,2026-04-03\n", Options{Event: "e", Dimensions: []string{"city", "plan"}}, "--user-column --dimension"},
	} {
		_, _, err := readFrom(t, strings.NewReader(c.file), c.options)
		if err == nil {
			t.Fatalf("%q was read", shorten(c.file))
		}
		for _, flag := range []string{"--user-column", "--event", "--time-column", "--date-order"} {
			if strings.Contains(err.Error(), flag) != strings.Contains(c.flags, flag) {
				t.Errorf("%q gave %q; want just %s", shorten(c.file), err, c.flags)
			}
		}
		for _, column := range c.options.Dimensions {
			wantRefused(t, c.file, c.options, `no column "`+column+`"`)
		}
	}
}

func TestFullWidthValues(t *testing.T) {
	summary := wantRead(t, "uid,x\n1,－１．５\n2,ＶＩＰ\n3,华东（上海）\n", Options{Dimensions: []string{"x"}}, "1 x=-1.5", "2 x=ＶＩＰ", "3 x=华东（上海）")
	wantNote(t, summary, "1 row had full-width letters or digits in a value, first on line 3")
}

func TestFilesThatLibreOfficeSaved(t *testing.T) {
	for name, encoding := range map[string]string{"orders.xlsx": "", "orders.csv": "", "orders.gbk.csv": "gbk"} {
		t.Run(name, func(t *testing.T) {
			file, options := testFile(t, "libreoffice/"+name), Options{Dimensions: []string{"城市=city"}, Encoding: encoding}
			wantRefused(t, file, options, "column 1 (用户ID): a spreadsheet has rounded the id")
			options.SkipBadRows = true
			summary := wantRead(t, file, options,
				"007 下单 2026-04-03T09", "1234567890123456789 签到 2026-04-04", "13800138000 下单 2026-04-05T23",
				"007 city=北京", `1234567890123456789 city=Washington, "DC"`)
			if wantNote(t, summary, "is a row of totals"); summary.Skipped != 1 {
				t.Errorf("the bad rows are %v, want the one with a rounded id", summary.BadRows)
			}
		})
	}
}
