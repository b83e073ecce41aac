package web_test

import (
	"fmt"
	"net/http"
	"testing"

	"golang.org/x/text/encoding/simplifiedchinese"
)

func TestAFileWithoutDatesOpensAsDimensionsOrAsATag(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	cards := []byte("uid,card,plan\n")
	for i := range 40 {
		cards = fmt.Appendf(cards, "%d,c%[1]d,pro\n", i)
	}
	gbk, err := simplifiedchinese.GBK.NewEncoder().String("用户ID,城市\n1,北京\n")
	must(t, err)
	for _, c := range []struct{ file, into, ticked, tag, mistake string }{
		{file: "user_id,city,gender\n1,北京,f\n2,上海,m\n", into: "Only dimensions", ticked: "city | gender"},
		{file: "id,name,手机号,birth_date,zip,note\n1,Ann,13800138000,1990-04-03,45000,\n", into: "Only dimensions", ticked: "zip"},
		{file: string(cards), into: "Only dimensions", ticked: "plan"},
		{file: gbk, into: "Only dimensions", ticked: "城市", mistake: "encoding-mistake"},
		{file: "7\n8\n", into: "A tag", tag: "big spenders"},
		{file: "user_id,email\n7,a@example.com\n", into: "A tag", tag: "big spenders"},
		{file: "uid,date,city\n1,2037-12-07,北京\n", into: "One event", mistake: "event-mistake"},
		{file: "uid,when\n1,2037-12-07\n", into: "One event", mistake: "event-mistake"},
	} {
		path := s.send(uploadRequest(t, "big spenders.csv", c.file)).Header().Get("Location")
		page := s.page(t, path, http.StatusOK)
		got := c
		got.into, got.ticked = words(page.Find("#into [selected]")), words(page.Find(".import-dimensions label:has([checked])"))
		got.tag, got.mistake = page.Find("#tag").AttrOr("value", ""), page.Find("[role=alert]").AttrOr("id", "")
		if got != c {
			t.Errorf("got %+v, want %+v", got, c)
		}
		s.press(t, path+"/remove", "")
	}
}
