package delivery

import (
	"cmp"
	"math/big"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"rollcall/internal/wording"
	"rollcall/service"
	"rollcall/service/delivery"
	"rollcall/service/fault"
	"rollcall/service/intake"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/report"
	"rollcall/views/analysis"
	"rollcall/views/paths"
	"rollcall/views/saved"
	"rollcall/views/ui"
)

// AlertForm is an alert that is being made or changed.
type AlertForm struct {
	analysis.Question
	Rule TypedRule
	// Saved is nil for a new alert.
	Saved    *delivery.Alert
	Channels ChannelChoice
	// Share says that the metric is shown as a percentage, and so is its threshold typed.
	Share bool
	// Backtest is nil for an alert on Redis, and where the rule has a mistake.
	Backtest *delivery.Backtest
	// Blind says that Redis has no memory limit to watch, or no archive.
	Blind bool
	// Feeds is those that can be watched.
	Feeds []intake.FeedStatus
}

// TypedRule holds the form's fields as text, so that a mistake can be shown as it was typed.
type TypedRule struct {
	Title string `form:"title"`
	// Redis is what is watched, if not a metric. A feed is its name after paths.WatchedFeed.
	Redis  string `form:"redis"`
	Metric string `form:"metric"`
	Where  string `form:"where"`
	Unit   string `form:"unit"`
	// When names the field of the rule that Threshold is, or is no_data. Fullness is the threshold of Redis's memory, and Lag that of a feed.
	When      string   `form:"when"`
	Threshold string   `form:"threshold"`
	Fullness  string   `form:"fullness"`
	Lag       string   `form:"lag"`
	NoData    bool     `form:"no_data"`
	Wait      string   `form:"wait"`
	Channels  []string `form:"channels"`
	saved.Versions
}

// The values of When.
const (
	whenBelow  = "below"
	whenAbove  = "above"
	whenDrop   = "drop"
	whenRise   = "rise"
	whenNoData = "no_data"
)

func thresholdsOf(r *delivery.Rule) map[string]*delivery.Threshold {
	return map[string]*delivery.Threshold{whenBelow: &r.Below, whenAbove: &r.Above, whenDrop: &r.Drop, whenRise: &r.Rise}
}

// TypeRule fills the form from a saved alert.
func TypeRule(a delivery.Alert) TypedRule {
	t := TypedRule{
		Title: a.Title, Redis: string(a.Redis), Metric: a.Metric, Where: a.Where, Unit: string(a.Unit), NoData: a.NoData, Channels: a.Channels,
		Versions: saved.Versions{Version: a.Version},
	}
	if a.Feed != "" {
		t.Redis, t.Lag = paths.WatchedFeed+a.Feed, typedNumber(a.Above, false)
		return t
	}
	if a.Redis != "" {
		if a.Above != "" {
			t.Fullness = typedNumber(a.Above, true)
		}
		return t
	}
	t.When = whenNoData
	for when, threshold := range thresholdsOf(&a.Rule) {
		if *threshold != "" {
			t.When = when
			t.Threshold = typedNumber(*threshold, t.compares() || a.Form == service.ShareForm)
		}
	}
	if a.Wait != nil {
		t.Wait = strconv.Itoa(*a.Wait)
	}
	return t
}

func typedNumber(t delivery.Threshold, percent bool) string {
	return strings.TrimSuffix(t.Text(percent), "%")
}

// Suggest has a new form open on a rule that can be tried: a drop of a fifth in the main event's users.
func (p *AlertForm) Suggest() {
	if t := &p.Rule; t.When == "" && t.Redis == "" {
		t.Metric, t.When, t.Threshold = cmp.Or(t.Metric, p.UsersMetric()), whenDrop, cmp.Or(t.Threshold, "20")
	}
}

// feed is the name of the feed that is watched, if one is.
func (t TypedRule) feed() (string, bool) { return strings.CutPrefix(t.Redis, paths.WatchedFeed) }

func (t TypedRule) compares() bool { return t.When == whenDrop || t.When == whenRise }

// HasLevel reports whether the threshold is a value of the metric.
func (t TypedRule) HasLevel() bool {
	return t.Redis == "" && (t.When == whenBelow || t.When == whenAbove)
}

func (p *AlertForm) inPercent() bool { return p.Rule.compares() || p.Rule.HasLevel() && p.Share }

// percentage takes 20 as 20%. Anything that is no number stays as it was typed.
func percentage(text string) delivery.Threshold {
	if percent := delivery.Threshold(text + "%"); percent.Rat() != nil {
		return percent
	}
	return delivery.Threshold(text)
}

// Parse is the rule that the form describes.
func (p *AlertForm) Parse() (delivery.Rule, error) {
	t := p.Rule
	if feed, watched := t.feed(); watched {
		return delivery.Rule{Title: t.Title, Feed: feed, Above: delivery.Threshold(t.Lag), Channels: t.Channels}, nil
	}
	r := delivery.Rule{Title: t.Title, Redis: delivery.RedisWatch(t.Redis), Channels: t.Channels}
	if r.Redis.IsMemory() {
		r.Above = percentage(t.Fullness)
	}
	if r.Redis != "" {
		return r, nil
	}
	r.Metric, r.Where, r.Unit, r.NoData = t.Metric, t.Where, period.Unit(t.Unit), t.NoData || t.When == whenNoData
	if text := strings.TrimSpace(width.Fold.String(t.Wait)); text != "" {
		minutes, err := strconv.Atoi(text)
		if r.Wait = &minutes; err != nil {
			return r, fault.Invalid("wait", "%.40q is not a whole number of minutes", t.Wait)
		}
	}
	switch threshold := thresholdsOf(&r)[t.When]; {
	case t.When == whenNoData:
	case threshold == nil:
		return r, fault.Invalid("when", "choose when the alert fires")
	case strings.TrimSpace(t.Threshold) == "":
		return r, fault.Invalid("threshold", "type the number at which the alert fires")
	case p.inPercent():
		*threshold = percentage(t.Threshold)
	default:
		*threshold = delivery.Threshold(t.Threshold)
	}
	return r, nil
}

// Blame moves a mistake in a rule's threshold to the form's field for that, and words its limits as they are typed there.
func (p *AlertForm) Blame(err error) error {
	mistake := *fault.From(err)
	threshold := thresholdsOf(new(delivery.Rule))[mistake.Field]
	_, onFeed := p.Rule.feed()
	switch {
	case threshold == nil:
		return err
	case onFeed:
		return fault.Invalid("lag", "type a number of minutes, 1 or more")
	case p.Rule.Redis != "":
		return fault.Invalid("fullness", "type a percentage above 0 and below 100")
	case p.Rule.When == whenDrop:
		return fault.Invalid("threshold", "type a percentage from 0 to 100")
	}
	mistake.Field = "threshold"
	return &mistake
}

// UsualTitle stands in for a title that is left blank.
func (p *AlertForm) UsualTitle() message.Message {
	options := p.watchOptions()
	if at := slices.IndexFunc(options, func(o ui.Option) bool { return o.Value == p.Rule.Redis }); at > 0 {
		return message.Capital(options[at].Label)
	} else if title := wording.MetricTitle(p.Rule.Metric); len(title.String()) <= longestUsualTitle {
		return title
	}
	return message.Message{}
}

const longestUsualTitle = 100

func (p *AlertForm) watchOptions() []ui.Option {
	options := slices.Clone(usualWatches)
	for _, f := range p.Feeds {
		options = append(options, ui.Option{Value: paths.WatchedFeed + f.Name, Label: intake.Origin{Kind: intake.FromFeed, Name: f.Name}.Words()})
	}
	return options
}

// Path is that of the form.
func (p *AlertForm) Path() string {
	if p.Saved != nil {
		return paths.Alert(p.Saved.ID) + paths.EditSuffix
	}
	return paths.NewAlert
}

// Params is the form's fields, as a URL that opens it again has them.
func (t TypedRule) Params() url.Values {
	params := url.Values{ChannelsParam: t.Channels}
	for name, value := range map[string]string{
		"title": t.Title, "redis": t.Redis, "metric": t.Metric, "where": t.Where, "unit": t.Unit, "when": t.When,
		"threshold": t.Threshold, "fullness": t.Fullness, "lag": t.Lag, "wait": t.Wait,
	} {
		if value != "" {
			params.Set(name, value)
		}
	}
	if t.NoData {
		params.Set("no_data", "true")
	}
	if t.Version > 0 {
		params.Set(analysis.VersionParam, strconv.Itoa(t.Version))
	}
	return params
}

// ReplacesParam has, in the URL to which the form is posted, the version of somebody else that its sender was shown.
const ReplacesParam = "replaces"

// saveURL has the fields too, which the answer to a refused form then has in its address.
func (p *AlertForm) saveURL() string {
	params := p.Rule.Params()
	if theirs := p.conflict(); theirs != nil {
		params.Set(ReplacesParam, strconv.Itoa(theirs.Version))
	}
	return p.To(p.Path(), params)
}

func (p *AlertForm) cancelURL() string {
	if p.Saved != nil {
		return p.To(paths.Alert(p.Saved.ID), nil)
	}
	return p.To(paths.Alerts, nil)
}

func (p *AlertForm) conflict() *report.Revision {
	if p.Saved == nil {
		return nil
	}
	return p.Rule.Conflict(p.Saved.Revision)
}

// level is the threshold as a value of the metric, or nil if it is none.
func (p *AlertForm) level() *big.Rat {
	rule, _ := p.Parse()
	return cmp.Or(rule.Below, rule.Above).Rat()
}

// shownFields lists the fields that the form has just now, and which show their own mistakes.
func (p *AlertForm) shownFields() []string {
	if p.Rule.Redis != "" {
		return []string{"title", ChannelsParam, "redis", "fullness", "lag"}
	}
	return []string{"title", ChannelsParam, "redis", "metric", "where", "unit", "when", "threshold", "wait"}
}

func (p *AlertForm) usualWait() message.Message {
	unit := period.Daily
	if period.Unit(p.Rule.Unit) == period.Hourly {
		unit = period.Hourly
	}
	return message.Text(strconv.Itoa(int(delivery.Rule{Unit: unit}.Patience().Minutes())))
}

var (
	usualWatches = []ui.Option{
		{Label: message.Sense("to watch", "a metric")},
		{Value: string(delivery.RedisMemory), Label: message.Sense("to watch", "Redis’s memory")},
		{Value: string(delivery.RedisEvictions), Label: message.Sense("to watch", "evictions from Redis")},
		{Value: string(delivery.RedisFindings), Label: message.Sense("to watch", "findings of the memory audit")},
		{Value: string(delivery.RedisArchive), Label: message.Sense("to watch", "archives of attached keys")},
		{Value: string(delivery.SourceMemory), Label: message.Sense("to watch", "the source’s memory")},
		{Value: string(delivery.SourceEvictions), Label: message.Sense("to watch", "evictions from the source")},
	}
	alertUnitOptions = []ui.Option{
		{Value: string(period.Daily), Label: message.Sense("alert", "a day")},
		{Value: string(period.Hourly), Label: message.Sense("alert", "an hour")},
	}
	whenOptions = []ui.Option{
		{Value: whenBelow, Label: message.Sense("alert", "is below")},
		{Value: whenAbove, Label: message.Sense("alert", "is above")},
		{Value: whenDrop, Label: message.Sense("alert", "is down on the week by")},
		{Value: whenRise, Label: message.Sense("alert", "is up on the week by")},
		{Value: whenNoData, Label: message.Sense("alert", "has no data")},
	}
	redisHints = map[delivery.RedisWatch]message.Message{
		delivery.RedisMemory:    message.New("Any master counts. The alert ends once memory falls to 95%% of the threshold."),
		delivery.RedisEvictions: message.New("It fires when Redis drops keys to make room, and ends after an hour without that."),
		delivery.RedisFindings:  message.New("The audit runs every hour. Each new finding sends a message, and the alert ends when all of them are mended."),
		delivery.RedisArchive:   message.New("It fires when a day that ended over an hour ago is only in your keys, and would be lost with them."),

		delivery.SourceMemory:    message.New("The source is the Redis that holds your attached keys. The alert ends once memory falls to 95%% of the threshold."),
		delivery.SourceEvictions: message.New("The source is the Redis that holds your attached keys. The alert ends after an hour in which it has dropped none."),
	}
)
