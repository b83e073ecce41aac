package delivery

import (
	"cmp"
	"encoding/json"
	"math/big"
	"regexp"
	"strings"
	"time"

	"rollcall/internal/wording"
	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/internal/analysis"
	"rollcall/service/internal/input"
	"rollcall/service/message"
	"rollcall/service/period"
)

// Rule is what is typed of an alert. It watches one of a Metric, Redis and a Feed.
type Rule struct {
	Title string `json:"title" form:"title"`
	// Metric is judged for the last finished day or hour, among the users who match Where. Unit is day by default. With a
	// funnel in it, the day is the last whose window has closed.
	Metric string      `json:"metric,omitempty" form:"metric"`
	Where  string      `json:"where,omitempty" form:"where"`
	Unit   period.Unit `json:"unit,omitempty" form:"unit"`
	// A metric has at most one of these four. It fires when it is strictly Below or Above, or when it has moved by at
	// least Drop or Rise, as a fraction of the same period a week before. For memory, Above is a fraction of the limit.
	Below Threshold `json:"below,omitempty" form:"below"`
	Above Threshold `json:"above,omitempty" form:"above"`
	Drop  Threshold `json:"drop,omitempty" form:"drop"`
	Rise  Threshold `json:"rise,omitempty" form:"rise"`
	// NoData has a period in which nothing was recorded count as one without data, and not as 0. It may be the only condition.
	NoData bool       `json:"no_data,omitempty" form:"no_data"`
	Redis  RedisWatch `json:"redis,omitempty" form:"redis"`
	// Feed is the name of a feed. The alert fires when that fails, when no server reads it, or when its lag is Above some minutes, 10 by default.
	Feed string `json:"feed,omitempty" form:"feed"`
	// Wait is how many minutes after its end CheckDue waits for a period's data. The default is 540 for a day and 30 for an hour.
	Wait     *int     `json:"wait,omitempty" form:"wait"`
	Channels []string `json:"channels" form:"channels"`
}

// RedisWatch is what an alert watches of Redis.
type RedisWatch string

// The values of RedisWatch.
const (
	RedisMemory    RedisWatch = "memory"    // a master is near its maxmemory
	RedisEvictions RedisWatch = "evictions" // a master has evicted keys in the last hour
	RedisFindings  RedisWatch = "findings"  // the hourly audit has a finding that it did not have when the alert was saved
	RedisArchive   RedisWatch = "archive"   // finished days are only in attached keys, although they should be archived

	// These are RedisMemory and RedisEvictions for the source, and not the store.
	SourceMemory    RedisWatch = "source-memory"
	SourceEvictions RedisWatch = "source-evictions"
)

// IsMemory reports whether it is the memory of the store or of the source, and so takes a threshold.
func (w RedisWatch) IsMemory() bool { return w == RedisMemory || w == SourceMemory }

func (w RedisWatch) isEvictions() bool { return w == RedisEvictions || w == SourceEvictions }

// Threshold is an exact decimal, such as -19.90, 1,000 or 20%. It is a number in JSON. The empty Threshold is none.
type Threshold string

var thresholdForm = regexp.MustCompile(`^[-+]?((\d{1,30}|[1-9]\d{0,2}(,\d{3}){1,9})(\.\d{0,30})?|\.\d{1,30})([eE][-+]?\d{1,2})?$`)

// Rat is the number, or nil if the threshold is none or no number.
func (t Threshold) Rat() *big.Rat {
	digits, percent := strings.CutSuffix(strings.ReplaceAll(input.Normalize(string(t)), "−", "-"), "%")
	if digits = strings.TrimSpace(digits); !thresholdForm.MatchString(digits) {
		return nil
	}
	number, ok := new(big.Rat).SetString(strings.ReplaceAll(digits, ",", ""))
	if ok && percent {
		number.Quo(number, big.NewRat(100, 1))
	}
	return number
}

// MarshalJSON gives a number, or else the text as it is, for the service to refuse.
func (t Threshold) MarshalJSON() ([]byte, error) {
	if number := t.Rat(); number != nil {
		return analysis.ValueOf(number).MarshalJSON()
	}
	return json.Marshal(string(t))
}

// UnmarshalJSON takes a number, a string or null.
func (t *Threshold) UnmarshalJSON(data []byte) error {
	if data[0] == '"' || string(data) == "null" {
		return json.Unmarshal(data, (*string)(t))
	}
	*t = Threshold(data)
	return nil
}

// Text writes the threshold for people, with all its digits.
func (t Threshold) Text(percent bool) string {
	return wording.Digits{Percent: percent}.Showing(t.Rat()).Text(t.Rat())
}

// usualMemory is the part of its limit above which Redis is nearly full.
const usualMemory Threshold = "0.9"

// The minutes that a period's data is waited for. The longest still leaves time to say that there is none before the next period ends.
var usualWait, longestWait = map[period.Unit]int{period.Daily: 540, period.Hourly: 30}, map[period.Unit]int{period.Daily: 1320, period.Hourly: 50}

// Patience is Wait, or its default.
func (r Rule) Patience() time.Duration {
	return time.Duration(*cmp.Or(r.Wait, new(usualWait[r.Unit]))) * time.Minute
}

// onMetric reports whether a tidy rule judges periods of a metric, and not how something stands now.
func (r Rule) onMetric() bool { return r.Redis == "" && r.Feed == "" }

// compares reports whether a period is set against the week before.
func (r Rule) compares() bool { return r.Drop != "" || r.Rise != "" }

// sameCondition reports whether two tidy rules give every period the same status.
func (r Rule) sameCondition(o Rule) bool {
	return r.Metric == o.Metric && r.Where == o.Where && r.Unit == o.Unit && r.NoData == o.NoData && r.Redis == o.Redis && r.Feed == o.Feed &&
		r.Below == o.Below && r.Above == o.Above && r.Drop == o.Drop && r.Rise == o.Rise
}

// tidyCondition gives a rule's condition its defaults and plain numbers, or refuses it. It does not look at the metric's names.
func (r *Rule) tidyCondition() (err error) {
	r.Metric, r.Where, r.Feed = strings.TrimSpace(r.Metric), strings.TrimSpace(r.Where), strings.TrimSpace(r.Feed)
	given, err := r.tidyThresholds()
	switch {
	case err != nil:
		return err
	case r.Feed != "":
		return r.tidyFeed(given)
	case strings.TrimSpace(string(r.Redis)) != "":
		return r.tidyRedis(given)
	}
	if r.Unit, err = input.OneOf("unit", string(r.Unit), period.Daily, period.Hourly); err != nil {
		return err
	}
	switch r.Redis = ""; {
	case r.Metric == "":
		return fault.Invalid("metric", "an alert needs a metric to watch, such as users(signin)")
	case given == "" && !r.NoData:
		return fault.Invalid("below", "an alert needs a condition: below, above, drop, rise or no_data")
	case r.Drop != "" && !isFraction(r.Drop.Rat()):
		return fault.Invalid("drop", "a drop must be between 0 and 100%%, not %s; as a fraction, 20%% is 0.2", r.Drop.Text(true))
	case r.Rise != "" && r.Rise.Rat().Sign() < 0:
		return fault.Invalid("rise", "a rise cannot be negative; watch for a drop instead")
	case r.Wait != nil && (*r.Wait < 0 || *r.Wait > longestWait[r.Unit]):
		return fault.Invalid("wait", "the wait for late data is from 0 to %d minutes, not %d", longestWait[r.Unit], *r.Wait)
	}
	return nil
}

func isFraction(n *big.Rat) bool { return n.Sign() >= 0 && n.Cmp(big.NewRat(1, 1)) <= 0 }

// tidyThresholds returns the field of the one threshold that is given, or "".
func (r *Rule) tidyThresholds() (given string, err error) {
	for i, t := range []*Threshold{&r.Below, &r.Above, &r.Drop, &r.Rise} {
		field, number := []string{"below", "above", "drop", "rise"}[i], t.Rat()
		switch {
		case strings.TrimSpace(string(*t)) == "":
			*t = ""
		case number == nil || Threshold(analysis.ValueOf(number).String()).Rat() == nil: // an exponent can give it too many digits
			return "", fault.Invalid(field, "%.40q is not a decimal number, such as 19.90 or -5", string(*t))
		case given != "":
			return "", fault.Invalid(field, "an alert has only one of below, above, drop and rise; add another alert for the other")
		default:
			given, *t = field, Threshold(analysis.ValueOf(number).String())
		}
	}
	return given, nil
}

// strayField names a field that only an alert on a metric may have, or is "". threshold is the field of the rule's threshold.
func (r Rule) strayField(threshold string, takesAbove bool) string {
	switch {
	case r.Where != "":
		return "where"
	case r.Unit != "":
		return "unit"
	case r.NoData:
		return "no_data"
	case r.Wait != nil:
		return "wait"
	case takesAbove && threshold == "above":
		return ""
	}
	return threshold
}

// tidyRedis is tidyCondition for an alert on Redis. stray is the field of its threshold, if it has one.
func (r *Rule) tidyRedis(stray string) (err error) {
	if r.Redis, err = input.OneOf("redis", string(r.Redis), RedisMemory, RedisEvictions, RedisFindings, RedisArchive, SourceMemory, SourceEvictions); err != nil {
		return err
	}
	if r.Metric != "" {
		return fault.Invalid("metric", "an alert watches either a metric or Redis, not both")
	}
	if stray = r.strayField(stray, r.Redis.IsMemory()); stray != "" {
		return fault.Invalid(stray, "%s has no meaning for this alert on Redis; leave it out", message.Field(stray))
	} else if !r.Redis.IsMemory() {
		return nil
	}
	r.Above = cmp.Or(r.Above, usualMemory)
	if part := r.Above.Rat(); part.Sign() <= 0 || part.Cmp(big.NewRat(1, 1)) >= 0 {
		return fault.Invalid("above", "the part of the memory limit must be between 0 and 100%%, not %s; as a fraction, 90%% is 0.9", r.Above.Text(true))
	}
	return nil
}

// condition says when a tidy rule fires, given the form of its metric. That is named as the menus name it.
func (r Rule) condition(form service.MetricForm) message.Message {
	if r.Feed != "" {
		return message.New("Fires when the feed %s fails, is not read, or lags by more than %s min.", r.Feed, r.Above.Text(false))
	}
	switch r.Redis {
	case RedisMemory:
		return message.New("Fires when Redis uses more than %s of its memory limit.", r.Above.Text(true))
	case RedisEvictions:
		return message.New("Fires when Redis evicts keys.")
	case SourceMemory:
		return message.New("Fires when the source uses more than %s of its memory limit.", r.Above.Text(true))
	case SourceEvictions:
		return message.New("Fires when the source evicts keys.")
	case RedisFindings:
		return message.New("Fires when the memory audit has a new finding.")
	case RedisArchive:
		return message.New("Fires when an archive is behind its attached keys.")
	}
	subject, share := message.Sense("a metric in a sentence", "“%s”", wording.Metric(r.Metric)), form == service.ShareForm
	if r.Where != "" {
		subject = message.Sense("metric and filter", "%s among %s", subject, r.Where)
	}
	each := message.Sense("alert", "a day")
	if r.Unit == period.Hourly {
		each = message.Sense("alert", "an hour")
	}
	switch {
	case r.Below != "":
		return message.New("Fires when %s for %s is below %s.", subject, each, r.Below.Text(share))
	case r.Above != "":
		return message.New("Fires when %s for %s is above %s.", subject, each, r.Above.Text(share))
	case r.Drop != "":
		return message.New("Fires when %s for %s is down by %s or more on the week.", subject, each, r.Drop.Text(true))
	case r.Rise != "":
		return message.New("Fires when %s for %s is up by %s or more on the week.", subject, each, r.Rise.Text(true))
	}
	return message.New("Sends a message when %s has no data for %s.", subject, each)
}
