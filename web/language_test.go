package web_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"rollcall/service"
	"rollcall/service/account"
)

func (s *site) getWith(t *testing.T, target string, header http.Header) *httptest.ResponseRecorder {
	r := request(t, http.MethodGet, target, nil)
	r.Header = header
	return s.send(r)
}

func parsed(t *testing.T, answer *httptest.ResponseRecorder) *goquery.Document {
	t.Helper()
	page, err := goquery.NewDocumentFromReader(answer.Body)
	must(t, err)
	return page
}

func TestAPageFollowsItsURLThenTheCookieThenTheBrowser(t *testing.T) {
	t.Parallel()
	s := shop(t)
	for _, c := range []struct{ param, cookie, accept, want, remembered string }{
		{want: "en"},
		{accept: "zh-CN,zh;q=0.9", want: "zh-CN"},
		{cookie: "en", accept: "zh-CN", want: "en"},
		{cookie: "xx", accept: "zh-CN", want: "zh-CN"},
		{param: "&lang=zh-CN", cookie: "en", want: "zh-CN", remembered: "zh-CN"},
		{param: "&lang=zh&lang=en", accept: "zh-CN", want: "en", remembered: "en"},
		{param: "&lang=xx", accept: "zh-CN", want: "zh-CN"},
	} {
		answer := s.getWith(t, "/trend?q=signin"+c.param, http.Header{"Cookie": {"rollcall_lang=" + c.cookie}, "Accept-Language": {c.accept}})
		cookie, _, _ := strings.Cut(strings.TrimPrefix(answer.Header().Get("Set-Cookie"), "rollcall_lang="), ";")
		page := parsed(t, answer)
		if got := page.Find("html").AttrOr("lang", ""); got != c.want || cookie != c.remembered {
			t.Errorf("%+v gives %s, and remembers %q", c, got, cookie)
		}
		other := map[string]string{"en": "zh-CN", "zh-CN": "en"}[c.want]
		if got := page.Find(".languages a").AttrOr("href", ""); got != "?q=signin&lang="+other {
			t.Errorf("%+v switches at %s", c, got)
		}
		if got := page.Find("#save-report").AttrOr("href", "lang"); strings.Contains(got, "lang") {
			t.Errorf("%+v would save %s", c, got)
		}
	}
	s.play(t, []scenario{{"a mistake calls its field by its label", "/funnel?step=register&step=signin&window=x&lang=zh-CN", 400,
		shown{".mistake": "转化窗口：转化窗口须为 0 至 365 的整数，不能是“x”"}}})
}

func TestTheLanguageLinkSurvivesAColonInTheAddress(t *testing.T) {
	t.Parallel()
	if href := shop(t).page(t, "/trend?q=page:a", 400).Find("a[hreflang]").AttrOr("href", ""); href != "?q=page%3Aa&lang=zh-CN" {
		t.Errorf("the link leads to %s", href)
	}
}

func TestADateFieldIsInTheWordsOfItsReader(t *testing.T) {
	t.Parallel()
	s := shop(t)
	s.play(t, []scenario{
		{"in Chinese", "/trend?q=signin&from=today-3d&to=yesterday&lang=zh-CN", 200, shown{"#from, #to": "3天前 | 昨天", "[data-term=dates] dd": "2037年12月7日至9日"}},
		{"back in English", "/trend?q=signin&from=3天前&to=昨天", 200, shown{"#from, #to": "today-3d | yesterday"}},
		{"a day", "/trend?q=signin&from=2037年12月8日&to=上月x&lang=zh-CN", 400, shown{"#from, #to": "2037年12月8日 | 上月x"}},
	})
	if link := s.page(t, "/trend?q=signin&from=3天前", 200).Find("#save-report").AttrOr("href", ""); !strings.Contains(link, "today-3d") {
		t.Errorf("the report would be saved by %s", link)
	}
}

func TestTheAPIFollowsOnlyItsURL(t *testing.T) {
	t.Parallel()
	s, browser := shop(t), http.Header{"Cookie": {"rollcall_lang=zh-CN"}, "Accept-Language": {"zh-CN"}}
	for target, want := range map[string]string{
		"/count?q=sigin":                         `"code":"invalid_query","message":"there is no`,
		"/count?q=sigin&lang=zh-CN":              `是否想输入`,
		"/count?q=signin&lang=zh-CN":             `"state":"partial","notes":["今天`,
		"/count?q=signin&lang=fr":                `"field":"lang"`,
		"/count?q=signin&from=昨天&to=昨天":          `"from":"2037-12-09"`,
		"/count?q=signin&format=csv":             "count,total,share,state\n1,6,",
		"/count?q=signin&format=csv&lang=zh-CN":  "人数,",
		"/trend?q=signin&format=csv&lang=zh-CN":  "2037-12-10,1,不完整",
		"/members?q=vip&format=csv&lang=zh-CN":   "user_id\n1\n3\n",
		"/breakdown?q=signin&by=city&lang=zh-CN": `"values":["北京"]`,
	} {
		answer := s.getWith(t, "/api/v1"+target, browser)
		if !strings.Contains(answer.Body.String(), want) || answer.Header().Get("Set-Cookie") != "" {
			t.Errorf("%s gives %s and the cookie %q, want %s", target, answer.Body, answer.Header().Get("Set-Cookie"), want)
		}
	}
	note, _ := url.PathUnescape(s.get(t, "/api/v1/count?q=vip&unit=day&format=csv&lang=zh-CN").Header().Get("Rollcall-Note"))
	if note != "该接口不支持参数 unit，已忽略。" {
		t.Errorf("the header says %q", note)
	}
}

func TestNoAnalysisHasAnEnglishHeaderOrNoteInChinese(t *testing.T) {
	t.Parallel()
	s := shop(t)
	s.recordOrders(t)
	for _, analysis := range service.Analyses() {
		target := "/api/v1/" + analysis.Name + "?" + sampleParams(analysis).Encode()
		english, _, _ := strings.Cut(s.get(t, target+"&format=csv").Body.String(), "\n")
		if header, _, _ := strings.Cut(s.get(t, target+"&format=csv&lang=zh-CN").Body.String(), "\n"); header == english && analysis.Name != "members" {
			t.Errorf("%s has the header %s", analysis.Name, header)
		}
		if sentence := englishSentence.FindString(s.get(t, target+"&lang=zh-CN").Body.String()); sentence != "" {
			t.Errorf("%s says %q", analysis.Name, sentence)
		}
	}
}

var englishSentence = regexp.MustCompile(`\b(is|are|the|has|have|of) [a-z]+`)

func TestALogLineIsShownInTheLanguageOfItsReader(t *testing.T) {
	t.Parallel()
	s := newTeam(t, account.Admin)
	admin := s.login(t, account.Admin)
	must(t, s.accounts.Log(t.Context(), account.CommandLine, account.Deleted, "the report Old"))
	s.expect(t, 204, admin, "DELETE", "/api/v1/user?id=4&lang=zh-CN", nil)
	const lines = "#log tbody tr:nth-child(-n+2) td:last-child"
	wantShown(t, s.as(t, admin, "GET", "/log", nil), 200, lines, "erased the user 4 | deleted the report Old")
	wantShown(t, s.as(t, admin, "GET", "/log?lang=zh-CN", nil), 200, lines, "抹除 用户 4 | 删除 the report Old")
}
