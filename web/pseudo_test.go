package web_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
	"golang.org/x/text/language"

	"rollcall/internal/kafkatest"
	"rollcall/locale"
	"rollcall/service"
	"rollcall/service/account"
	"rollcall/service/report"
	"rollcall/web"
)

// In the pseudo-language every word of the catalog is a block, and the fixtures' own names are Greek.
// So a Latin word on a page has come from neither.

var slotOrWord = regexp.MustCompile(`%[^a-z%]*[a-z%]|[\pL]+`)

func pseudoLanguages(t *testing.T) locale.Languages {
	t.Helper()
	var catalog locale.Catalog
	data, err := os.ReadFile("../locale/zh-CN.json")
	must(t, err)
	must(t, json.Unmarshal(data, &catalog))
	for _, group := range catalog.Messages {
		for _, translation := range group {
			translation["other"] = slotOrWord.ReplaceAllStringFunc(translation["other"], func(found string) string {
				if found[0] == '%' {
					return found
				}
				return "▒"
			})
		}
	}
	pseudo, err := catalog.Language(language.MustParse("qaa"))
	must(t, err)
	return locale.Languages{pseudo}
}

var (
	latinWord = regexp.MustCompile(`[A-Za-z]{2,}`)
	// sameEverywhere is names of products and units, addresses and ids, and what has to be typed as it stands.
	sameEverywhere = regexp.MustCompile(strings.Join([]string{
		`Rollcall|Redis|Slack|HTTP \d+[A-Za-z ]*|rollcall:sending:[\w-]+|Excel|CSV|API|TTL|UTF-|HyperLogLog|Java BitSet|Mac OS Roman|\b[kMG]B\b`,
		`\b[a-z]+://|/[\w/.:-]*|\b\w*\d\w*\b|\b[a-z]{12}\b|\{\w+}`,
		`--[a-z-]+|<\S+?>|\ball\b|δ in|\b(redis|bitset|roaring)\b|^(\*signin|sign:\S+|shop-backend)$`,
	}, "|"))
	shownAttributes = regexp.MustCompile(`^(title|alt|label|placeholder|aria-label|data-(busy|waited|copied|failed))$`)
)

// pseudoCrawl follows every link, and sends every form wrongly filled.
type pseudoCrawl struct {
	*team
	t   *testing.T
	who http.Header
	// seen holds the shapes of the requests that were made, and the texts that were reported.
	seen map[string]bool
}

func (c *pseudoCrawl) once(shape string) bool {
	first := !c.seen[shape]
	c.seen[shape] = true
	return first
}

func (c *pseudoCrawl) get(target string) {
	address, err := url.Parse(target)
	must(c.t, err)
	if shape := address.Path + "?" + strings.Join(slices.Sorted(maps.Keys(address.Query())), "&"); strings.HasPrefix(address.Path, "/") && !strings.HasPrefix(address.Path, "/api/v1/") && c.once(shape) {
		c.read(target, c.as(c.t, c.who, http.MethodGet, address.RequestURI(), nil))
	}
}

func (c *pseudoCrawl) read(target string, answer *httptest.ResponseRecorder) {
	c.get(answer.Header().Get("Location"))
	page := c.check(target, answer)
	for _, link := range page.Find("a[href]").EachIter() {
		c.get(link.AttrOr("href", ""))
	}
	for _, form := range page.Find("form[action]").EachIter() {
		c.spoil(form)
	}
}

// spoil sends a form once for each field that can be typed in, with a value that few of them take.
func (c *pseudoCrawl) spoil(form *goquery.Selection) {
	action, method := form.AttrOr("action", ""), strings.ToUpper(form.AttrOr("method", "get"))
	for _, field := range form.Find("input[type=text][name], input[type=password], textarea").EachIter() {
		values, name := url.Values{}, field.AttrOr("name", "")
		if !c.once(method + pathOnly(action) + name) {
			continue
		}
		for _, control := range form.Find("input[name]:not([name=form-key], [type=radio], [type=checkbox]), select[name], textarea").EachIter() {
			values.Add(control.AttrOr("name", ""), control.AttrOr("value", control.Find("[selected]").AttrOr("value", "")))
		}
		values.Set(name, "λ\x01(")
		if method == http.MethodGet {
			target := action + "?" + values.Encode()
			c.check(target, c.as(c.t, c.who, method, target, nil))
		} else {
			c.check("POST "+action, c.as(c.t, c.who, method, action, values))
		}
	}
}

func pathOnly(target string) string {
	path, _, _ := strings.Cut(target, "?")
	return path
}

// check looks for words from outside the catalog, and for the page's language and its switch.
func (c *pseudoCrawl) check(target string, answer *httptest.ResponseRecorder) *goquery.Document {
	page, err := goquery.NewDocumentFromReader(answer.Body)
	must(c.t, err)
	if !strings.HasPrefix(answer.Header().Get("Content-Type"), "text/html") {
		return page
	}
	if page.Find("html[lang=qaa] nav.languages").Length() != 1 {
		c.t.Errorf("%s lacks its language or the switch", target)
	}
	for node := range page.Nodes[0].Descendants() {
		texts, holder := []string{node.Data}, node.Parent
		if node.Type != html.TextNode {
			texts, holder = nil, node
			for _, attribute := range node.Attr {
				if shownAttributes.MatchString(attribute.Key) {
					texts = append(texts, attribute.Val)
				}
			}
		}
		for _, text := range texts {
			if latinWord.MatchString(sameEverywhere.ReplaceAllString(text, "")) && page.FindNodes(holder).Closest("code, pre, kbd, textarea, [translate=no]").Length() == 0 && c.once(text) {
				c.t.Errorf("%s shows %q in <%s>", target, text, holder.Data)
			}
		}
	}
	return page
}

// greekTeam has one of everything.
func greekTeam(t *testing.T) (s *team, links []string) {
	s = &team{site: emptySite(t)}
	s.restart(t, web.Config{Languages: pseudoLanguages(t)})
	ctx, reports := t.Context(), report.New(s.service)
	for day, users := range map[string][]service.UserID{"2037-10-01": {"1"}, "2037-12-01": {"1", "2", "3"}, "2037-12-08": {"1", "2", "ω"}, "2037-12-09": {"1", "4"}, "2037-12-10": {"1"}} {
		s.record(t, "α", day, users...)
		s.record(t, "β", day, users[0])
		s.record(t, "σ:α", day, users[0])
		s.recordAmount(t, "φ", day, string(users[0]), "χ", "1.5", `{"ψ":"ε"}`)
	}
	s.set(t, "δ", "ε", "1", "2")
	s.set(t, "δ", "ζ", "3")
	s.set(t, "η", "θ", "1")
	_, err := s.service.ChangeTag(ctx, service.TagChange{Tag: "τ", Add: []service.UserID{"1", "3"}})
	must(t, err)
	must(t, s.service.Configure(ctx, "β", service.NameSettings{Keep: new("30d")}))
	must(t, s.service.SaveAudience(ctx, service.Audience{Name: "κ", Query: "τ"}))
	must(t, s.service.SaveFormula(ctx, service.Formula{Name: "κκ", Metric: "users(κ) / 2"}))
	for _, key := range []string{"μ:2037-12-09", "μ:2037-12-10", "ν", "ξ:ο", "ξ:π", "ρ:20371209"} {
		s.setBit(t, key, strayID)
	}
	for name, pattern := range map[string]string{"μ": "μ:<yyyy-MM-dd>", "ν": "ν"} {
		_, err = s.service.Attach(ctx, service.Attachment{Name: name, Pattern: pattern})
		must(t, err)
	}
	for _, days := range []string{"2037-11-01", "2037-12-01", "2037-12-02", "2037-12-03", "2037-12-08..2037-12-09", "2037-12-10"} {
		_, _, err = reports.Annotate(ctx, "Α", report.Annotating{Day: days, Text: "Σ"})
		must(t, err)
	}
	board := report.Layout{Heading: report.Heading{Title: "Π"}}
	for _, asked := range greekQuestions {
		name, params, _ := strings.Cut(asked, "?")
		saved, err := reports.Create(ctx, "Α", report.Definition{Heading: board.Heading, Analysis: name, Params: params, Schedule: &report.Schedule{Every: "day", At: "09:00", Keep: 2}})
		must(t, err)
		board.Tiles = append(board.Tiles, report.Tile{Report: saved.ID})
	}
	s.runTomorrow(t)
	saved, err := reports.CreateDashboard(ctx, "Α", board)
	must(t, err)
	channels := s.furnishDelivery(t, "Δ", saved.ID, "κ")
	s.furnishAlerts(t, "Δ", "α", "κ", channels)
	s.furnishSources(t, "Δ", "α", channels)
	for _, sharing := range []report.Sharing{{Annotations: true}, {Frozen: true}, {Password: goodPassword}} {
		link, err := reports.Share(ctx, "Α", report.Subject{Kind: report.DashboardKind, ID: saved.ID}, sharing)
		must(t, err)
		links = append(links, "/s/"+link.Token)
	}
	return s, links
}

var greekQuestions = []string{
	"overview?q=α", "trend?q=α&q=β&compare=previous", "trend?q=α&by=δ&unit=week&from=2037-09-01&to=2037-12-31", "retention?start=α&return=β&by=δ&mode=within",
	"breakdown?q=α&by=δ&by=η", "breakdown?q=α&by=δ&compare=previous&to=2037-12-09", "funnel?step=α&step=α&step=β", "lifecycle?q=α&unit=month", "stickiness?q=α&where=τ",
	"experiment?by=δ&goal=β&metric=sum(φ,χ)&mde=0.1", "experiment?arm=τ&arm=α&goal=β&exposure=α&window=2&weights=1,99",
	"drivers?start=α&offset=1", "streaks?q=α", "count?q=β[2037-10]", "overlap?q=α&q=κ&q=μ",
	"metric?m=users(φ)/users(α)&from=yesterday&to=yesterday", "distribution?m=sum(φ,χ)", "retention?start=α&metric=sum(φ,χ)&by=δ", "breakdown?metric=times(φ)&by={ψ}",
}

func (s *team) pseudoCrawlAs(t *testing.T, name string, role account.Role) *pseudoCrawl {
	must(t, s.accounts.AddPerson(t.Context(), account.CommandLine, name, role, goodPassword))
	return &pseudoCrawl{s, t, sessionIn(s.expect(t, 303, nil, "POST", "/login", credentials(name, goodPassword))), map[string]bool{}}
}

// importBadRows looks at an import that is refused, and then at one that skips those rows.
func (c *pseudoCrawl) importBadRows() {
	upload := uploadRequest(c.t, "χ", "用户,日期,事件\n1,2037-12-01,α\n2,λ,α\n,2037-12-01,α\n")
	upload.Header.Set("Cookie", c.who.Get("Cookie"))
	path := c.send(upload).Header().Get("Location")
	for _, form := range []url.Values{{}, {"skip-bad-rows": {"true"}}} {
		c.expect(c.t, http.StatusSeeOther, c.who, http.MethodPost, path, form)
		for running := true; running; must(c.t, c.t.Context().Err()) {
			answer := c.as(c.t, c.who, http.MethodGet, path, nil)
			running = answer.Header().Get("Refresh") != ""
			c.check(path, answer)
		}
	}
	wantShown(c.t, c.as(c.t, c.who, http.MethodGet, path, nil), http.StatusOK, "#imported .answer", "2037")
}

// previewFeed looks at the form of a feed before and after its event is named.
func (c *pseudoCrawl) previewFeed() {
	topic := kafkatest.New(c.t, 1)
	topic.Put(0, `{"用户":1,"金额":2}`, "λ")
	target := c.expect(c.t, http.StatusSeeOther, c.who, http.MethodPost, "/sources/feeds/address", url.Values{"address": {topic.URL}}).Header().Get("Location")
	for _, choices := range []string{"", "&into=event&event=α&amount=金额"} {
		c.check(target+choices, c.expect(c.t, http.StatusOK, c.who, http.MethodGet, target+choices, nil))
	}
}

func TestNoPageOfAFullStoreHasTextFromOutsideTheCatalog(t *testing.T) {
	t.Parallel()
	s, links := greekTeam(t)
	admin, viewer := s.pseudoCrawlAs(t, "Α", account.Admin), s.pseudoCrawlAs(t, "Β", account.Viewer)
	s.bearer(t, "Γ", account.Recorder)
	for _, file := range []string{"用户,日期,事件\n1,2037-12-01,α\n2,λ,α\n", "\x00"} {
		upload := uploadRequest(t, "φ", file)
		upload.Header.Set("Cookie", admin.who.Get("Cookie"))
		admin.read("an upload", s.send(upload))
	}
	admin.importBadRows()
	admin.previewFeed()
	for _, asked := range greekQuestions {
		admin.get("/" + strings.Replace(asked, "count?", "audience?", 1))
	}
	for _, target := range []string{"/", "/user?id=1", "/user?id=ψ&from=2037-12", "/members?q=τ", "/channels/new?kind=email", "/channels/new?back=/&kind=webhook", "/attached/discover", "/data/delete-days?name=α&from=2037-12&to=2037-12", "/λ"} {
		admin.get(target)
	}
	for _, route := range s.Routes() {
		path := regexp.MustCompile("^" + regexp.MustCompile(`:\w+`).ReplaceAllString(route.Path, `[^/?]+`) + `\?`)
		if route.Method == http.MethodGet && !withoutALink.MatchString(route.Path) && !slices.ContainsFunc(slices.Collect(maps.Keys(admin.seen)), path.MatchString) {
			t.Errorf("no link led to %s", route.Path)
		}
	}
	for _, target := range []string{"/memory", "/people", "/data/name?name=α"} {
		viewer.check(target, s.as(t, viewer.who, "GET", target, nil))
	}
	stranger := &pseudoCrawl{s, t, nil, map[string]bool{}}
	for _, target := range append(links, "/s/λ", "/") {
		stranger.get(target)
	}
}

var withoutALink = regexp.MustCompile(`^/(api/v1/|assets/|static/|healthz|readyz|metrics|sa$|sa\.gif|setup|login|choices|data/name/ids|s/)`)

func TestNoPageOfAnEmptyStoreHasTextFromOutsideTheCatalog(t *testing.T) {
	t.Parallel()
	s := &team{site: emptySite(t)}
	s.restart(t, web.Config{Languages: pseudoLanguages(t)})
	stranger := &pseudoCrawl{s, t, nil, map[string]bool{}}
	stranger.get("/")
	token, err := s.accounts.SetupToken(t.Context())
	must(t, err)
	stranger.get("/setup")
	stranger.get("/setup?token=" + token)
	s.pseudoCrawlAs(t, "Α", account.Admin).get("/")
}
