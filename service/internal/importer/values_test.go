package importer

import "testing"

func TestValuesThatLookAlikeStayApartWithANote(t *testing.T) {
	for one, other := range map[string]string{"Paris": "PARIS", "vip": "ｖｉｐ", "北京": "北京。", "31": "31.0"} {
		summary := wantRead(t, "uid,x\n1,"+one+"\n2,"+one+"\n3,"+other+"\n", Options{Dimensions: []string{"x"}},
			"1 x="+one, "2 x="+one, "3 x="+other)
		wantNote(t, summary, `"`+one+`" and "`+other+`" are different values of x`)
	}
	summary := wantRead(t, "uid,x,y\n1,2.0,a\n2,2.1,b\n3,A,c\n", Options{Dimensions: []string{"x", "y"}},
		"1 x=2.0", "1 y=a", "2 x=2.1", "2 y=b", "3 x=A", "3 y=c")
	if len(summary.Notes) > 0 {
		t.Errorf("distinct values got the notes %q", summary.Notes)
	}
}

func TestWordsForAMissingValue(t *testing.T) {
	summary := wantRead(t, "uid,country\n1,NULL\n2,NaN\n3,NA\nnull,CN\n", Options{Dimensions: []string{"country"}},
		"3 country=NA", "null country=CN")
	wantNote(t, summary, "2 rows had a mark such as #N/A or NULL for a dimension, first on line 2")
	wantNote(t, summary, "1 row had a word such as NULL for the user id, first on line 5")
}

func TestAPlaceholderForAUserIsNoted(t *testing.T) {
	t.Parallel()
	for _, placeholder := range []string{"-", "n/a", "None", "inf", "无"} {
		summary := wantRead(t, "uid\n1\n"+placeholder+"\n", Options{Tag: "vip"}, "1 #vip", placeholder+" #vip")
		wantNote(t, summary, "1 row had a word such as NULL for the user id, first on line 3")
	}
}

func TestAListHoldsOnlyIDs(t *testing.T) {
	tag := Options{Tag: "vip"}
	for _, file := range []string{`{"user":"1"}`, "\n[\n  1\n]\n", `["1"]`, `[{"user":1}]`, "[1]"} {
		wantRead(t, file, tag, "1 #vip")
	}
	wantRead(t, "{6F9619FF-8B86}\n", tag, "{6F9619FF-8B86} #vip")
	wantNote(t, wantRead(t, "1\n2\n合计\n", tag, "1 #vip", "2 #vip"), "Line 3 is a row of totals")
	wantRead(t, "uid\nann\ntotal\n", tag, "ann #vip", "total #vip")
}
