package courier

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"rollcall/internal/receivertest"
	"rollcall/service/internal/letter"
)

var chats = []Kind{DingTalk, Feishu, WeCom, Slack}

func morning() letter.Letter {
	return letter.Letter{
		Type: letter.Dashboard, Lang: "en", Time: time.Date(2026, 12, 2, 9, 0, 0, 0, time.FixedZone("", 8*3600)),
		Title: "Morning", Subtitle: "Dec 2, 09:00",
		Link: letter.Link{Label: "Open the dashboard", URL: "https://rollcall.example/dashboards/d1"},
		Sections: []letter.Section{{
			Title: "Buyers", Question: "sign_in and times(order) >= 3", Report: "r1", Analysis: "trend",
			Link: letter.Link{Label: "Open", URL: "https://rollcall.example/trend?q=times(order)&unit=day"},
			Figures: []letter.Figure{{
				Label: "Users", Value: "1,250", Days: "Dec 1", State: "complete",
				Exact: letter.Exact{Digits: "1250", State: "complete", From: "2026-12-01", To: "2026-12-01"},
				Changes: []letter.Change{
					{Words: "▲ 25% on the day", Against: letter.DayBefore, Previous: "1000", Difference: "250", Fraction: new(0.25)},
				},
			}},
			Annotations: []string{"Note on Dec 1: 5.1 released"},
		}, {Title: "Pages", Question: "page:*", Figures: []letter.Figure{{Label: "Users", Value: "—"}}, Note: "That day was evicted."}},
	}
}

func addressOf(kind Kind, r *receivertest.Receiver) Address {
	return Address{Kind: kind, URL: r.URL, Secret: r.Secret}
}

// deliver sends the parts of a letter, and returns what the receiver made of them.
func deliver(t rapid.TB, kind Kind, r *receivertest.Receiver, l letter.Letter) []receivertest.Received {
	t.Helper()
	before, c := len(r.Messages()), New(MailServer{}, patience)
	parts := Render(kind, "m1", l)
	for _, part := range parts {
		if failure := c.Send(background, addressOf(kind, r), part); failure != nil {
			t.Fatalf("%s: %v\n%s", part.ID, failure.Reason, part.Body)
		}
	}
	got := r.Messages()[before:]
	if len(parts) == 0 || !slices.EqualFunc(parts, got, func(p Part, m receivertest.Received) bool { return p.ID == m.ID }) {
		t.Fatalf("sent %v, but received %v", parts, got)
	}
	return got
}

func TestEveryKindShowsTheWholeLetter(t *testing.T) {
	for _, kind := range append(chats, Webhook) {
		t.Run(string(kind), func(t *testing.T) {
			r := receivertest.New(t, string(kind))
			r.RequireKeyword("Rollcall")
			got := deliver(t, kind, r, morning())
			if len(got) != 1 || got[0].ID != "m1" {
				t.Fatalf("got %v", got)
			}
			for _, want := range []string{
				"Morning", "Dec 2, 09:00", "Buyers", "sign_in and times(order) >= 3", "1,250", "Dec 1 · ▲ 25% on the day · complete",
				"Note on Dec 1: 5.1 released", "page:*", "That day was evicted.", "https://rollcall.example/trend?q=times", "https://rollcall.example/dashboards/d1",
			} {
				if !strings.Contains(strings.ReplaceAll(got[0].Text, "＊", "*"), want) {
					t.Errorf("no %q in:\n%s", want, got[0].Text)
				}
			}
		})
	}
}

func TestMarkdown(t *testing.T) {
	want := `### Morning
Dec 2, 09:00

**Buyers**
sign_in and times(order) >= 3
Users **1,250**
Dec 1 · ▲ 25% on the day · complete
Note on Dec 1: 5.1 released
[Open](https://rollcall.example/trend?q=times%28order%29&unit=day)

**Pages**
page:＊
Users **—**
That day was evicted.

[Open the dashboard](https://rollcall.example/dashboards/d1)

Rollcall · m1`
	if diff := cmp.Diff(want, gjson.Get(Render(WeCom, "m1", morning())[0].Body, "markdown.content").Str); diff != "" {
		t.Error(diff)
	}
}

func TestTheWebhooksJSONIsKept(t *testing.T) {
	l := morning()
	l.Alert = &letter.Verdict{ID: "a1", Status: "firing", Previous: "ok", Period: "2026-12-01", Value: "1250"}
	want := `{"type":"dashboard.sent","timestamp":"2026-12-02T01:00:00Z","data":{
		"title":"Morning","subtitle":"Dec 2, 09:00","lang":"en","text":` + encode(l.Text()) + `,"url":"https://rollcall.example/dashboards/d1",
		"sections":[
			{"title":"Buyers","report":"r1","analysis":"trend","question":"sign_in and times(order) >= 3",
				"figures":[{"label":"Users","text":"1,250","value":"1250","state":"complete","from":"2026-12-01","to":"2026-12-01",
					"changes":[{"against":"day","text":"▲ 25% on the day","previous":"1000","difference":"250","fraction":0.25}]}],
				"annotations":["Note on Dec 1: 5.1 released"],"url":"https://rollcall.example/trend?q=times(order)&unit=day"},
			{"title":"Pages","question":"page:*","figures":[{"label":"Users","text":"—","value":null,"changes":[]}],"note":"That day was evicted."}],
		"alert":{"id":"a1","status":"firing","previous":"ok","period":"2026-12-01","value":"1250"}}}`
	if diff := cmp.Diff(gjson.Get(want, "@ugly").Raw, Render(Webhook, "m1", l)[0].Body); diff != "" {
		t.Error(diff)
	}
}

func TestABatchsJSONIsKept(t *testing.T) {
	batch := Batch{Time: morning().Time, Export: "e1", Query: "a", From: "2026-12-01", To: "2026-12-01", State: "complete", Batch: 1, Batches: 1}
	const head = `{"type":"audience.batch","timestamp":"2026-12-02T01:00:00Z","data":{"export":"e1","query":"a",` +
		`"from":"2026-12-01","to":"2026-12-01","state":"complete",`
	if got, want := RenderBatch("m1", batch).Body, head+`"users":0,"batch":1,"batches":1,"ids":[]}}`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	batch.Users, batch.IDs = 2, []string{"007", "<甲>"}
	if got, want := RenderBatch("m1", batch).Body, head+`"users":2,"batch":1,"batches":1,"ids":["007","<甲>"]}}`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestTextStaysReadable(t *testing.T) {
	for text, want := range map[string]string{
		"times(order) <= 3 and sum(pay) < -2.5 or n > 1": "",
		"sign_in_2 and 签到_成功":                            "",
		"-3.5% R&D v1.2 (new)!":                          "",
		"👩‍💻 日活":                                         "",
		"_a_ **b** `c` ~~d~~":                            "＿a＿ ＊＊b＊＊ ｀c｀ ～～d～～",
		"[x](https://evil.example)":                      "［x］(https:\u200a//evil.\u200aexample)",
		"<!channel> <@U1> @all":                          "＜!channel> ＜＠U1> ＠all",
		"a\r\n\n# b\u2028\u202ec\xff":                    "a ＃ b c\ufffd",
		"> a":                                            "＞ a",
		"- a":                                            "－ a",
		"---":                                            "－--",
		"12. a":                                          "12． a",
		"&lt;b&gt; &#60;":                                "＆lt;b＆gt; &＃60;",
	} {
		if want == "" {
			want = text
		}
		if got := literal(inert(text)); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestCutKeepsCharactersWhole(t *testing.T) {
	for _, c := range []struct {
		text string
		most int
		want string
	}{{"日活跃", 3, "日活跃"}, {"日活跃数", 3, "日活…"}, {"a👩‍💻b", 6, "a…"}, {"e\u0301e\u0301e\u0301", 4, "e\u0301…"}, {"ab", 0, "…"}} {
		if got := cut(c.text, c.most); got != c.want {
			t.Errorf("cut(%q, %d) = %q, want %q", c.text, c.most, got, c.want)
		}
	}
}

func TestALongLetterIsSplitAtSectionsAndThenAtFigures(t *testing.T) {
	l := morning()
	l.Sections = nil
	var figures []string
	for i := range 40 {
		s, count := letter.Section{Title: fmt.Sprint("报表", i), Question: fmt.Sprintf("问题%d。", i)}, 3
		if i == 20 {
			count = 300
		}
		for j := range count {
			figures = append(figures, fmt.Sprintf("城市%d.%d。", i, j))
			s.Figures = append(s.Figures, letter.Figure{Label: figures[len(figures)-1], Value: "1,234", State: "完整"})
		}
		l.Sections = append(l.Sections, s)
	}
	label := regexp.MustCompile(`城市(\d+)\.\d+。`)
	for _, kind := range chats {
		t.Run(string(kind), func(t *testing.T) {
			parts := deliver(t, kind, receivertest.New(t, string(kind)).Unlimited(), l)
			var got []string
			var all strings.Builder
			for i, part := range parts {
				if part.ID != fmt.Sprint("m1-", i+1) || !strings.Contains(part.Text, fmt.Sprintf("Morning (%d/%d)", i+1, len(parts))) {
					t.Errorf("part %d is not numbered: %v", i+1, part)
				}
				for _, match := range label.FindAllStringSubmatch(part.Text, -1) {
					if got = append(got, match[0]); !strings.Contains(part.Text, "问题"+match[1]+"。") {
						t.Errorf("%s is without its question", match[0])
					}
				}
				all.WriteString(part.Text)
			}
			if diff := cmp.Diff(figures, got); diff != "" {
				t.Error(diff)
			}
			for i, s := range l.Sections {
				if n := strings.Count(all.String(), s.Question); (n > 1) != (i == 20) {
					t.Errorf("section %d is in %d parts", i, n)
				}
			}
		})
	}
}

var awkward = []string{
	"<!channel>", "<@U1>", "@all", "@13800000000", "<at id=all></at>", `<font color="red">`, "<", "**", "*", "__", "_", "`", "```", "~~", "[x](y)", "![",
	"# ", "> ", "- ", "1. ", "---", "=", "|", `\`, `"`, "&", "&lt;", "&#60;", "http://evil.example", "www.evil.example", "\n", "\r\n", "\t", " ", "\x00",
	"\u2028", "\u202e", "\xff", "\u0301", "👩‍💻", "日活", "a", "3",
}

func letters(text *rapid.Generator[string]) *rapid.Generator[letter.Letter] {
	return rapid.Custom(func(t *rapid.T) letter.Letter {
		word := func() string { return text.Draw(t, "text") }
		link := func() letter.Link {
			return letter.Link{Label: word(), URL: rapid.SampledFrom([]string{"/", "javascript:", "https://rollcall.example/?"}).Draw(t, "URL") + word()}
		}
		l := letter.Letter{Title: word(), Subtitle: word(), Link: link()}
		for range rapid.IntRange(0, 3).Draw(t, "sections") {
			s := letter.Section{Title: word(), Question: word(), Note: word(), Annotations: []string{word()}, Link: link()}
			for range rapid.IntRange(0, 3).Draw(t, "figures") {
				s.Figures = append(s.Figures, letter.Figure{Label: word(), Value: word(), State: word()})
			}
			l.Sections = append(l.Sections, s)
		}
		return l
	})
}

var shortText = rapid.Map(rapid.SliceOfN(rapid.SampledFrom(awkward), 0, 4), func(pieces []string) string { return strings.Join(pieces, "") })

func TestNoPartPassesALimit(t *testing.T) {
	text := rapid.Custom(func(t *rapid.T) string {
		return strings.Repeat(rapid.SampledFrom(awkward).Draw(t, "piece"), rapid.SampledFrom([]int{1, 1, 0, 20, 105, 320}).Draw(t, "times"))
	})
	// The worst case has every text at its longest, in the character that grows most.
	worst := func(piece string) letter.Letter {
		long := strings.Repeat(piece, 2*maxText)
		link := letter.Link{Label: long, URL: "https://a/" + strings.Repeat("a", maxURL-10)}
		figures := []letter.Figure{{Label: long, Value: long, State: long}, {Label: long, Value: long, State: long}}
		return letter.Letter{Title: long, Subtitle: long, Link: link, Sections: []letter.Section{
			{Title: long, Question: long, Note: long, Annotations: []string{long, long, long, long}, Link: link, Figures: figures},
		}}
	}
	for _, kind := range chats {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			r := receivertest.New(t, string(kind)).Unlimited()
			for _, piece := range []string{"*", "&", `"`, "日", "😀"} {
				deliver(t, kind, r, worst(piece))
			}
			deliver(t, kind, r, letter.Letter{Sections: slices.Repeat([]letter.Section{{Title: "a"}}, 150)})
			rapid.Check(t, func(t *rapid.T) { deliver(t, kind, r, letters(text).Draw(t, "letter")) })
		})
	}
}

func TestTextNeverBecomesMarkup(t *testing.T) {
	var (
		ownLink = regexp.MustCompile(`(?m)^\[(.*)]\(https://rollcall\.example/[^\s()<>]*\) *$`)
		ownBold = regexp.MustCompile(`(?m)(^| )\*\*([^\s*]|[^\s*][^*\n]*[^\s*])\*\* *$`)
		active  = regexp.MustCompile(`@|<[^-= \d]|://|\.example`)
		// Within bold type or a link, the start of a line means nothing, so those are marked with an x.
		markdown = regexp.MustCompile("(?m)[*`~#|\\[\\]\\\\]|&\\w+;|(^|[^\\pL\\pN])_|_($|[^\\pL\\pN])|^( |>|[-+] |\\d+[.)] |[-=]+ *$)")
	)
	rapid.Check(t, func(t *rapid.T) {
		l := letters(shortText).Draw(t, "letter")
		for _, kind := range chats {
			for _, part := range Render(kind, "m1", l) {
				eachString(gjson.Parse(part.Body), "", func(key, text string) {
					if kind == DingTalk || kind == WeCom {
						text = ownBold.ReplaceAllString(ownLink.ReplaceAllString(strings.Replace(text, "### ", "x", 1), "x$1"), "${1}x$2")
						if found := markdown.FindString(text); found != "" {
							t.Fatalf("%s has the Markdown %q in %q", kind, found, text)
						}
					}
					switch {
					case strings.HasSuffix(key, "url"):
						if !strings.HasPrefix(text, "https://rollcall.example/") {
							t.Fatalf("%s links to %q", kind, text)
						}
					case text == "mrkdwn", text == "lark_md", active.MatchString(text),
						strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' }):
						t.Fatalf("%s has %q", kind, text)
					}
				})
			}
		}
	})
}

func eachString(value gjson.Result, key string, visit func(key, text string)) {
	switch value.Type {
	case gjson.String:
		visit(key, value.Str)
	case gjson.JSON:
		for key, child := range value.ForEach {
			eachString(child, key.Str, visit)
		}
	}
}
