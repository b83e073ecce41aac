package chart

import (
	"slices"
	"strings"
	"testing"
)

func TestLongNamesKeepWhatTellsThemApart(t *testing.T) {
	a, b, long := strings.Repeat("a", 80), strings.Repeat("b", 80), strings.Repeat("长", 90)
	var got []string
	for _, label := range Labels([]string{
		"page:/home", "page:/" + a + "/red/" + b + "/1", "page:/" + a + "/red/" + b + "/2", "page:/" + a + "/tan/" + b + "/1",
		long + "北京" + long, long + "南京" + long,
	}) {
		got = append(got, label.Short)
	}
	want := []string{
		"page:/home",
		"page:/aaaaaaaaaa…aaaa/red/bbbbbb…bbbbbbbb/1", "page:/aaaaaaaaaa…aaaa/red/bbbbbb…bbbbbbbb/2", "page:/aaaaaaaaaa…aaaa/tan/bbbbbb…bbbbbbbb/1",
	}
	if !slices.Equal(got[:4], want) || !strings.Contains(got[4], "北京") || !strings.Contains(got[5], "南京") || len([]rune(got[5])) > 45 {
		t.Errorf("the labels are %q", got)
	}
}

func TestAnEllipsisStandsForSeveralCharacters(t *testing.T) {
	for _, c := range []struct{ name, want string }{
		{strings.Repeat("长", 28), strings.Repeat("长", 28)},
		{strings.Repeat("长", 29), strings.Repeat("长", 15) + "…" + strings.Repeat("长", 10)},
	} {
		if got := Labels([]string{c.name})[0].Short; got != c.want {
			t.Errorf("%q is shortened to %q, want %q", c.name, got, c.want)
		}
	}
}
