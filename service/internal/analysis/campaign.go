package analysis

import (
	"context"
	"net/url"
	"regexp"
	"time"

	"rollcall/service/internal/store"
	"rollcall/service/period"
	"rollcall/service/query"
	"rollcall/service/table"
)

// Campaign is an audience that was divided at random into two tags, such as spring:holdout-10 and spring:treated-90.
// Nothing else is stored of it: their names have the weights, and their first write is its first day.
type Campaign struct {
	Name    string      `json:"name"`
	From    period.Day  `json:"from"`
	Holdout CampaignArm `json:"holdout"`
	Treated CampaignArm `json:"treated"`
}

// CampaignArm is one tag of a campaign, with the number of its users.
type CampaignArm struct {
	Tag string `json:"tag"`
	// Weight is the share of the audience that it was meant to have.
	Weight query.Percent `json:"-"`
	Number
}

// NewCampaign names the tags of a campaign that holds out a share.
func NewCampaign(name string, held query.Percent) *Campaign {
	arm := func(role string, weight query.Percent) CampaignArm {
		tag := name + ":" + role + "-" + weight.Number()
		return CampaignArm{Tag: tag, Weight: weight, Number: Number{Who: CountRequest{Query: query.Quote(tag)}}}
	}
	return &Campaign{Name: name, Holdout: arm("holdout", held), Treated: arm("treated", query.Whole-held)}
}

var campaignTag = regexp.MustCompile(`^(.+):(holdout|treated)-([\d.]+)$`)

// CampaignNamedBy is NewCampaign for the name of either tag. It is nil for any other name.
func CampaignNamedBy(tag string) *Campaign {
	parts := campaignTag.FindStringSubmatch(tag)
	if parts == nil {
		return nil
	}
	share, ok := query.ParsePercent(parts[3])
	switch {
	case !ok || share.Number() != parts[3] || share == 0 || share == query.Whole:
		return nil
	case parts[2] == "treated":
		share = query.Whole - share
	}
	return NewCampaign(parts[1], share)
}

// CampaignOf returns the campaign that a tag belongs to, or nil if there is none with both its tags finished.
func (s *Service) CampaignOf(ctx context.Context, tag string) (*Campaign, error) {
	c := CampaignNamedBy(tag)
	if c == nil {
		return nil, nil
	}
	settings, err := s.Store.Settings(ctx)
	if err != nil {
		return nil, err
	}
	records, err := s.Store.Lookup(ctx, c.Holdout.Tag, c.Treated.Tag)
	if err != nil {
		return nil, err
	}
	for i, arm := range []*CampaignArm{&c.Holdout, &c.Treated} {
		record := records[i]
		if record == nil || record.Kind != store.Tag || !record.Undated.Has(store.Written) || record.Undated.Loads != "" {
			return nil, nil
		}
		counted, err := s.Count(ctx, arm.Who)
		if err != nil {
			return nil, err
		}
		arm.Count, arm.State = counted.Count, counted.State
		c.From = firstWritten(record, settings)
	}
	return c, nil
}

func firstWritten(tag *store.Record, settings store.Settings) period.Day {
	return period.DayOf(time.Unix(tag.Undated.Created, 0).In(settings.Zone))
}

// campaignFrom is the first day of the campaign whose tag a query names. It is nil for any other query.
func (q *Question) campaignFrom(ctx context.Context, x query.Expr) (*period.Day, error) {
	name, named := x.(query.Name)
	if !named || CampaignNamedBy(name.Name) == nil {
		return nil, nil
	}
	record, err := q.Record(ctx, name.Name)
	if record == nil || record.Kind != store.Tag {
		return nil, err
	}
	return new(firstWritten(record, q.Settings())), nil
}

// ExperimentParams is the parameters of the experiment that sets the treated users against those held out, from the
// campaign's first day on. They lack only a goal or a metric.
func (c *Campaign) ExperimentParams() url.Values {
	return url.Values{
		"arm":     {query.Quote(c.Holdout.Tag), query.Quote(c.Treated.Tag)},
		"weights": {c.Holdout.Weight.Number() + "," + c.Treated.Weight.Number()},
		"from":    {c.From.String()},
	}
}

// Table has a row for each tag.
func (c *Campaign) Table() table.Table {
	t := table.Headed("tag", "users")
	for _, arm := range []CampaignArm{c.Holdout, c.Treated} {
		t.Add(table.Text(arm.Tag), arm.countCell())
	}
	return t
}
