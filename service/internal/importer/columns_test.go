package importer

import (
	"strings"
	"testing"
)

func TestChoosingColumns(t *testing.T) {
	positions := Options{Event: "e", UserColumn: "2", TimeColumn: "1"}
	for name, c := range map[string]struct {
		file    string
		options Options
	}{
		"usual":               {"id,eventName,userid,eventDate\n9,e,7,2026-04-03\n", Options{}},
		"event overrides":     {"uid,date,event\n7,2026-04-03,other\n", Options{Event: "e"}},
		"named":               {"Who,When,What\n7,2026-04-03,e\n", Options{UserColumn: "who", TimeColumn: "WHEN", EventColumn: "what"}},
		"named under a title": {"Report\nWho;When\n7;2026-04-03\n", Options{Event: "e", UserColumn: "who", TimeColumn: "when"}},
		"no header":           {"2026-04-03,7\n", positions},
		"no header, aligned":  {"2026-04-03   7\n", positions},
		"unknown header":      {"When,Who\n2026-04-03,7\n", positions},
		"known header":        {"date,uid\n2026-04-03,7\n", positions},
		"a date by ending":    {"会员ID,签到时间,stay_time\n7,2026-04-03,12\n", Options{Event: "e"}},
		"user_id is first":    {"customer_id,user_id,date\n1,7,2026-04-03\n", Options{Event: "e"}},
	} {
		t.Run(name, func(t *testing.T) { wantRead(t, c.file, c.options, "7 e 2026-04-03") })
	}
	wantRead(t, "2026-04-03,7\n2026-04-04,member\n2026-04-05,8\n", positions, "7 e 2026-04-03", "member e 2026-04-04", "8 e 2026-04-05")
	wantRefused(t, "2026-02-30,7\n2026-04-04,8\n", positions, "line 1, column 1: ")
}

func TestColumnsThatCannotBeChosen(t *testing.T) {
	for _, c := range []struct {
		file    string
		options Options
		words   string
	}{
		{"", Options{}, "the file is empty"},
		{"uid,date,event\n", Options{}, "has a header, on line 1, but no rows"},
		{"uid,date\n1,2026-04-03\n", Options{}, "--event NAME"},
		{"uid,event\n1,e\n", Options{}, "--date DAY"},
		{"id,date,event\n1,2026-04-03,e\n", Options{}, `--user-column COL, a header or a position from 1; the columns are "id", "date", "event"`},
		{"1,2026-04-03\n", Options{Event: "e"}, `the file begins with "1", "2026-04-03"`},
		{"uid,UID,date\n1,2,2026-04-03\n", Options{Event: "e"}, "both column 1 (uid) and column 2 (UID)"},
		{"uid,order_date,ship_date\n1,2026-04-03,2026-04-05\n", Options{Event: "e"}, "--time-column 2"},
		{clean, Options{Dimensions: []string{"town"}}, `no column "town"`},
		{clean, Options{UserColumn: "5"}, `no column "5"`},
		{clean, Options{UserColumn: "2"}, "cannot hold the user ids and also"},
		{clean, Options{Dimensions: []string{"city", "3=city"}}, "given twice"},
		{"1,北京\n", Options{UserColumn: "1", Dimensions: []string{"2"}}, "--dimension 2=NAME"},
	} {
		wantRefused(t, c.file, c.options, c.words)
	}
}

func TestListOfIDs(t *testing.T) {
	for file, ids := range map[string]string{
		"007\n7\nNA\n":              "007 7 NA",
		"NA\n007\n":                 "NA 007",
		"ann\nuser\ntotal\n":        "ann user total",
		"User ID\r\n1\r\n\r\n2":     "1 2",
		"1,\n2,\n":                  "1 2",
		"VIP list 2026\n\n1\n2\n":   "1 2",
		"会员名单\n1\n2\n":              "1 2",
		"VIP users\nid\n1\n2\n":     "1 2",
		"name,id\nAnn,1\nBo,2\n":    "1 2",
		"a@example.com\n1@b.test\n": "a@example.com 1@b.test",
	} {
		var want []string
		for id := range strings.FieldsSeq(ids) {
			want = append(want, id+" #vip")
		}
		wantRead(t, file, Options{Tag: "vip"}, want...)
	}
	wantNote(t, wantRead(t, "phone\n138\n", Options{Tag: "vip"}, "phone #vip", "138 #vip"), `"phone" on line 1 was read as a user`)
	wantRead(t, "phone\n138\n", Options{Tag: "vip", UserColumn: "phone"}, "138 #vip")
	wantRefused(t, "1\n2\n3,4\n", Options{Tag: "vip"}, "line 3: the row has 2 cells but the table has 1")
}

func TestIDsAreText(t *testing.T) {
	for cell, want := range map[string]string{
		"007": "007", "0": "0", "NA": "NA", "null": "null", "1234567890123456789": "1234567890123456789",
		"42.0": "42", "42,00": "42", "1001.000": "1001", "４２": "42", "'007": "007", "'+8613800": "+8613800",
		"12e345": "12e345", "42.5": "42.5", "-1": "-1", "192.168.100.200": "192.168.100.200", "张三": "张三",
	} {
		if got, err := readID(cell); got != want || err != nil {
			t.Errorf("%q gave %q, %v; want %q", cell, got, err, want)
		}
	}
	for cell, cause := range map[string]string{
		"": "empty", "1.23457E+17": "rounded", "1,23457E+17": "rounded", "1e+17": "rounded", "1.2e17": "rounded",
		"1,001": "amount", "1.000": "amount", "1\u00A0001": "amount", "#N/A": "should be", `\N`: "should be",
	} {
		if got, err := readID(cell); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q gave %q, %v; want an error with %q", cell, got, err, cause)
		}
	}
}

func TestLatestValueWins(t *testing.T) {
	both := Options{Dimensions: []string{"city", "PLAN=tier"}}
	wantRead(t, "uid,time,city,plan\n"+
		"7,2026-04-03 10:00:01,上海,\n"+
		"7,2026-04-03 10:00:00,北京,pro\n"+
		"7,2026-04-01,广州,free\n"+
		"007,2026-04-03T03:00:00Z,later,\n"+
		"007,2026-04-03 10:00,earlier,\n"+
		"8,2026-04-03,first,\n"+
		"8,2026-04-03,Sa\u0303o Paulo,\n",
		both, "007 city=later", "7 city=上海", "7 tier=pro", "8 city=São Paulo")
	wantRead(t, "uid,birth_date,city,plan\n7,1990-01-01,北京,pro\n7,1980-01-01,上海,\n", both, "7 city=上海", "7 tier=pro")
	wantRead(t, "编号,城市\n7,北京\n", Options{Tag: "t", UserColumn: "1", Dimensions: []string{"2"}}, "7 #t", "7 城市=北京")
	wantRead(t, "NA,北京\n7,上海\n", Options{UserColumn: "1", Dimensions: []string{"2=city"}}, "7 city=上海", "NA city=北京")
}
