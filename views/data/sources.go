package data

import (
	"cmp"
	"math"
	"net/url"
	"slices"
	"strings"

	"rollcall/internal/dates"
	"rollcall/service/delivery"
	"rollcall/service/intake"
	"rollcall/service/message"
	"rollcall/views/layout"
	"rollcall/views/paths"
	"rollcall/views/ui"
)

var sourcesSection = layout.Section{
	Group: layout.DataGroup,
	Path:  paths.Sources,
	Title: message.Sense("page", "Sources"),
	Lead:  message.New("Data that arrives by itself, from an SDK, a Kafka topic or a database."),
	Glyph: ui.PlugGlyph,
}

// SourcesPage is the feeds, the rows set aside, and the lines that point an SDK here.
type SourcesPage struct {
	layout.Form
	// Origin, such as http://localhost:8080, completes those lines.
	Origin string
	Feeds  []intake.FeedStatus
	Alerts []delivery.Alert
	Aside  []intake.Aside
	// Typed is the form of a new token, and Token is the one that it has just made.
	Typed struct {
		Name string `form:"name"`
	}
	Token string
}

var feedStateClasses = map[intake.FeedState]string{intake.FeedRunning: "live", intake.FeedFailing: "missing", intake.FeedIdle: "partial"}

// pace says how far behind a feed is, and how fast it reads.
func pace(f intake.FeedStatus) message.Message {
	parts := []message.Message{ui.Strong(message.Sense("of a feed", "Lag %s", dates.Seconds(f.LagSeconds)))}
	if f.Behind != nil && *f.Behind > 0 {
		parts = append(parts, message.Plural(*f.Behind, "%d row to go", "%d rows to go"))
	}
	parts = append(parts, message.Plural(int64(math.Round(f.Rate*60)), "%d row a minute", "%d rows a minute"))
	return message.Join("%s · %s", parts)
}

func feedTotals(f intake.FeedStatus) message.Message {
	taken := message.Plural(f.Taken, "%d row taken", "%d rows taken")
	if f.SetAside == 0 {
		return taken
	}
	return message.New("%s · %s", taken, message.Plural(f.SetAside, "%d row set aside", "%d rows set aside"))
}

// alertsOn picks the alerts that watch a feed.
func alertsOn(feed intake.Feed, alerts []delivery.Alert) []delivery.Alert {
	return slices.DeleteFunc(slices.Clone(alerts), func(a delivery.Alert) bool { return !strings.EqualFold(a.Feed, feed.Name) })
}

func (p *SourcesPage) clearURL(source intake.Origin) string {
	return p.To(paths.ClearAside, url.Values{"kind": {string(source.Kind)}, "name": {source.Name}})
}

func asideSummary(list intake.Aside) message.Message {
	return message.Sense("rows set aside", "%s from %s", message.Count(list.Count, "row"), list.Source.Words())
}

// sdkSetup is the lines that point one SDK at this server.
type sdkSetup struct {
	title, text message.Message
	lines       string
}

func (p *SourcesPage) sdkSetups() []sdkSetup {
	base, token := p.Origin+p.To("", nil), cmp.Or(p.Token, "TOKEN")
	return []sdkSetup{
		{
			message.New("Segment, on a server"), message.New("Its write key is a recorder’s token."),
			"const analytics = new Analytics({\n  writeKey: '" + token + "',\n  host: '" + base + "',\n})",
		},
		{
			message.New("Sensors Analytics, on a server"),
			message.New("Its address has a recorder’s token. If your user ids are not numbers, send the property $is_login_id with the events of those who have logged in."),
			"sa.submitTo('" + base + "/sa?token=" + token + "')",
		},
		{
			message.New("Sensors Analytics, in a web page"), message.New("Anyone can read this token, so make it a collector’s, which writes only the names that you allow."),
			"sensors.init({\n  server_url: '" + base + "/sa?token=TOKEN',\n})",
		},
		{
			message.New("Any program, through the API"), message.New("One request for each event. The %s has the rest.", ui.Linked(p.To(paths.APIPage, nil), message.New("API page"))),
			"curl " + base + paths.API + "/events -H 'Authorization: Bearer " + token + `' -d '{"event":"order","user":"42","amounts":{"revenue":19.90}}'`,
		},
	}
}

// awaitsFirstRows reports whether every feed is still to bring any.
func (p *SourcesPage) awaitsFirstRows() bool {
	return len(p.Feeds) > 0 && !slices.ContainsFunc(p.Feeds, func(f intake.FeedStatus) bool { return f.Taken > 0 || f.Paused })
}

// sdkIntro says where a token comes from, and what is kept.
func (p *SourcesPage) sdkIntro() message.Message {
	var token message.Message
	if p.Logins && !p.CanOpen(paths.Tokens) {
		token = message.New("Ask an admin for a token, and put it in place of %s.", ui.Mono("TOKEN"))
	}
	return message.Paragraph(
		message.New("Change only the address in the SDK that you already have."), token,
		message.New("Events are counted at once. Their fields wait on %s until you keep them.", ui.Linked(p.To(paths.Data, nil), message.New("the Data page"))),
	)
}
