package delivery

import (
	"cmp"
	"context"
	"math/big"
	"slices"
	"strings"
	"time"

	"rollcall/internal/dates"
	"rollcall/service/fault"
	"rollcall/service/intake"
	"rollcall/service/internal/analysis"
	"rollcall/service/message"
)

const (
	// usualLag is the minutes that a feed may be behind.
	usualLag Threshold = "10"
	// recovering is how long CheckDue gives a feed that it finds in trouble, as one is when a server starts or a connection breaks.
	recovering = 2 * time.Minute
)

// tidyFeed is tidyCondition for an alert on a feed. stray is the field of its threshold, if it has one.
func (r *Rule) tidyFeed(stray string) error {
	if r.Metric != "" || strings.TrimSpace(string(r.Redis)) != "" {
		return fault.Invalid("feed", "an alert watches only one of a metric, Redis and a feed")
	}
	if stray = r.strayField(stray, true); stray != "" {
		return fault.Invalid(stray, "%s has no meaning for an alert on a feed; leave it out", message.Field(stray))
	}
	if r.Redis, r.Above = "", cmp.Or(r.Above, usualLag); r.Above.Rat().Cmp(big.NewRat(1, 1)) < 0 {
		return fault.Invalid("above", "the lag at which the alert fires is 1 minute or more, not %s", r.Above.Text(false))
	}
	return nil
}

// findFeed returns the feed of a name, or nil.
func (d *Deliveries) findFeed(ctx context.Context, name string) (*intake.FeedStatus, error) {
	feeds, err := d.intake.Feeds(ctx)
	if at := slices.IndexFunc(feeds, func(f intake.FeedStatus) bool { return strings.EqualFold(f.Name, name) }); at >= 0 {
		return &feeds[at], err
	}
	return nil, err
}

// checkFeed refuses a rule whose feed does not exist, and spells the name as the feed does.
func (d *Deliveries) checkFeed(ctx context.Context, r *Rule) error {
	feed, err := d.findFeed(ctx, r.Feed)
	if feed == nil || err != nil {
		return cmp.Or(err, error(fault.Invalid("feed", "there is no feed named %.100q", r.Feed)))
	}
	r.Feed = feed.Name
	return nil
}

// judgeFeed goes by the feed's name, so the alert takes up a feed that is removed and added again.
func (d *Deliveries) judgeFeed(ctx context.Context, w *watch) (o outcome, err error) {
	feed, err := d.findFeed(ctx, w.Feed)
	if err != nil {
		return o, err
	}
	if o.judgement = w.judgeLag(feed); o.Status == OK {
		w.Seen = nil
	} else {
		w.Seen = cmp.Or(w.Seen, &sighting{At: d.now()})
		o.certain = w.Seen.At.Add(recovering)
	}
	return o, nil
}

func (r Rule) judgeLag(feed *intake.FeedStatus) judgement {
	if feed == nil {
		return judgement{Status: NoData}.because(message.New("The feed has been removed."))
	} else if feed.State == intake.FeedPaused {
		return judgement{Status: NoData}.because(message.New("The feed is paused."))
	}
	minutes := big.NewRat(feed.LagSeconds, 60)
	j := judgement{Status: Firing, Value: analysis.ValueOf(Threshold(minutes.FloatString(1)).Rat())}
	behind := message.New("Its lag is %s.", dates.Seconds(feed.LagSeconds))
	switch {
	case feed.State == intake.FeedFailing: // the error may name a host or quote a row, so no channel is told it
		return j.because(message.Paragraph(message.New("The feed is failing."), behind), message.Sentence(feed.LastError.MessageOf(feed.LastError.Message)))
	case feed.State == intake.FeedIdle:
		return j.because(message.Paragraph(message.New("No server is reading the feed."), behind))
	case minutes.Cmp(r.Above.Rat()) <= 0:
		j.Status = OK
	}
	return j.because(message.Paragraph(message.New("The feed is running."), behind))
}
