package letter

import (
	"bytes"
	"image/png"
	"strings"
	"testing"
)

func TestWhatUsersTypedStaysTextInTheHTML(t *testing.T) {
	const typed = `"><script>alert(1)</script><img src=x>`
	link := Link{Label: typed, URL: "javascript:" + typed}
	chart := Chart{High: 1, Top: typed, Bottom: typed, First: typed, Last: typed, Lines: []Line{{Name: typed, Points: make([]Point, 2)}}}
	figure := Figure{Label: typed, Value: typed, Days: typed, State: typed, Changes: []Change{{Words: typed}}, Bar: new(0.5)}
	body, pictures := Letter{Lang: typed, Title: typed, Subtitle: typed, Link: link, Sections: []Section{
		{Title: typed, Question: typed, Note: typed, Annotations: []string{"noted" + typed}, NoCSV: typed, Link: link, Figures: []Figure{figure}, Charts: []Chart{chart}}, {Link: link},
	}}.HTML()
	for _, markup := range []string{"<script", "<img src=x", "javascript:"} {
		if strings.Contains(body, markup) {
			t.Errorf("the HTML has %s:\n%s", markup, body)
		}
	}
	for _, want := range []string{"&lt;script&gt;", "noted&#34;&gt;", `src="cid:` + pictures[0].Name + `"`, `width="50%"`, "color:#0b7a6e\">■"} {
		if !strings.Contains(body, want) {
			t.Errorf("the HTML lacks %s:\n%s", want, body)
		}
	}
}

func TestALineIsDashedWhereUnfinishedAndBrokenWhereUnknown(t *testing.T) {
	known := Point{Value: new(3.0)}
	chart := Chart{High: 4, Lines: []Line{{Points: []Point{known, known, {}, known, {Value: known.Value, Unfinished: true}}}}}
	picture, err := png.Decode(bytes.NewReader(chart.png()))
	if err != nil {
		t.Fatal(err)
	}
	// Each of the four stretches is sampled at its middle 200 pixels.
	for stretch, want := range [][2]int{{200, 200}, {0, 0}, {0, 0}, {70, 140}} {
		inked := 0
		for x := range 200 {
			if picture.At(stretch*chartWidth/4+25+x, int(chart.y(3))) == colourOf(0) {
				inked++
			}
		}
		if inked < want[0] || inked > want[1] {
			t.Errorf("stretch %d has %d pixels of ink, want %d to %d", stretch, inked, want[0], want[1])
		}
	}
}
