package write

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"rollcall/service/fault"
	"rollcall/service/internal/analysis"
	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/input"
	"rollcall/service/internal/plain"
	"rollcall/service/internal/stats"
	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
)

// CampaignRequest divides the users who match a query now into those who get a campaign, and a random share who do not.
type CampaignRequest struct {
	// Name begins the names of the two tags.
	Name string `json:"name" form:"name"`
	// Query, From, To and Where are the audience, as for a count.
	Query string `json:"q" form:"-"`
	From  string `json:"from,omitempty" form:"-"`
	To    string `json:"to,omitempty" form:"-"`
	Where string `json:"where,omitempty" form:"-"`
	// Holdout is the share that gets nothing, such as 5%. It defaults to UsualHoldout.
	Holdout string `json:"holdout,omitempty" form:"holdout"`
	// Salt is that of the sample() which is held out. It defaults to Name, so that campaigns are independent.
	Salt string `json:"salt,omitempty" form:"salt"`
	// Keep is the lifetime of the tags, or empty for none.
	Keep string `json:"keep,omitempty" form:"keep"`
	// Partial goes on even if days of the query have expired or been lost.
	Partial bool `json:"partial,omitempty" form:"partial"`
}

// UsualHoldout is the share of a campaign's audience that is held out, unless the request says otherwise.
const UsualHoldout query.Percent = 10_00

const (
	// maxCampaignBytes leaves room for the ends of the tags' names.
	maxCampaignBytes = input.MaxNameBytes - len(":holdout-99.99")
	// retractTime is how long a campaign that has failed may take to delete its tags.
	retractTime = 30 * time.Second
)

// Audience is the users whom the request divides.
func (r CampaignRequest) Audience() analysis.MembersRequest {
	return analysis.MembersRequest{Query: r.Query, Partial: r.Partial, Scope: analysis.Scope{From: r.From, To: r.To, Where: r.Where}}
}

// read returns the request's campaign, with no day and no users yet, and the sample that it holds out.
func (r CampaignRequest) read() (*analysis.Campaign, query.Sample, error) {
	name := strings.TrimSpace(r.Name)
	held := query.Sample{Share: UsualHoldout, Salt: cmp.Or(strings.TrimSpace(r.Salt), name)}
	if err := plain.Check("name", message.Sense("kind of text", "name"), name, maxCampaignBytes); err != nil {
		return nil, held, err
	}
	if err := plain.Check("salt", message.Sense("kind of text", "salt"), held.Salt, input.MaxNameBytes); err != nil {
		return nil, held, err
	}
	if text := strings.TrimSpace(r.Holdout); text != "" {
		var ok bool
		held.Share, ok = query.ParsePercent(strings.TrimSpace(strings.TrimRight(text, "%％")))
		if !ok || held.Share == 0 || held.Share == query.Whole {
			return nil, held, fault.Invalid("holdout", "%.40q is not a share to hold out; give one from 0.01%% to 99.99%%, such as 10%%", text)
		}
	}
	return analysis.NewCampaign(name, held.Share), held, nil
}

// StartCampaign makes the two tags of a campaign. started is false if it only repeats a request under the same key.
func (s *Service) StartCampaign(ctx context.Context, request CampaignRequest) (campaign *analysis.Campaign, started bool, err error) {
	campaign, held, err := request.read()
	if err != nil {
		return nil, false, err
	}
	// Under the lock, an unfinished tag of a campaign was left by a process that stopped.
	err = s.Store.Exclusively(ctx, "campaigns", func(ctx context.Context) error {
		if started = s.requestKey == ""; started {
			return s.divide(ctx, request, held, campaign)
		}
		attempt, err := s.Store.Attempt(ctx, s.requestKey, fmt.Sprintf("campaign%.12x", sha256.Sum256(fmt.Appendf(nil, "%#v", request))))
		if err != nil {
			return err
		}
		if attempt.Done {
			if campaign, err = s.Analyses.CampaignOf(ctx, campaign.Treated.Tag); campaign == nil && err == nil {
				return fault.New(fault.Conflict, "that Idempotency-Key has already started this campaign, and a tag of it has been deleted since")
			}
			return err
		}
		err = s.divide(ctx, request, held, campaign)
		started = err == nil
		s.Store.Conclude(ctx, attempt, err)
		return err
	})
	if err != nil {
		return nil, false, err
	}
	return campaign, started, nil
}

func (s *Service) divide(ctx context.Context, request CampaignRequest, held query.Sample, campaign *analysis.Campaign) error {
	return s.withUsersInPlace(ctx, func(ctx context.Context) error { return s.writeArms(ctx, request, held, campaign) })
}

// writeArms reads the audience once, writes both tags, and fills in the campaign.
func (s *Service) writeArms(ctx context.Context, request CampaignRequest, held query.Sample, campaign *analysis.Campaign) error {
	batch, err := s.newSavingBatch(ctx)
	if err != nil {
		return err
	}
	stopped, err := claimCampaign(campaign.Name, batch.stored)
	if err != nil {
		return fault.InField("name", err)
	}
	holdout, err := batch.savedTag("name", campaign.Holdout.Tag, request.Keep)
	if err != nil {
		return err
	}
	treated, err := batch.savedTag("name", campaign.Treated.Tag, request.Keep)
	if err != nil {
		return err
	}
	sample := bitmap.NewSample(held.Salt, int(held.Share), int(query.Whole))
	err = s.Analyses.EachMember(ctx, request.Audience(), func(segment store.Segment, members bitmap.Set) {
		picked := sample.Of(members, uint64(segment.Offset(0)))
		holdout.tag.addSet(segment, picked)
		treated.tag.addSet(segment, members.Without(picked))
	})
	if err != nil {
		return err
	}
	heldOut, rest := holdout.tag.count(), treated.tag.count()
	if err := checkArms(heldOut, rest, held); err != nil {
		return err
	}
	for _, record := range stopped {
		if err := s.Store.DeleteUnchanged(ctx, record); err != nil {
			return err
		}
	}
	campaign.From = period.DayOf(s.Now().In(batch.Zone()))
	campaign.Holdout.Count, campaign.Holdout.State = &heldOut, analysis.Complete
	campaign.Treated.Count, campaign.Treated.State = &rest, analysis.Complete
	if err = batch.Commit(ctx, nil); err != nil {
		ctx, done := context.WithTimeout(context.WithoutCancel(ctx), retractTime)
		defer done()
		// If this fails too, the tags stay marked as unfinished, and the next attempt deletes them.
		_ = s.Store.Retract(ctx, holdout.intent, treated.intent)
	}
	return err
}

// claimCampaign refuses the name of a campaign that has a tag, whatever share that holds out. It returns the tags that were
// left unfinished.
func claimCampaign(name string, stored map[string]*store.Record) (stopped []*store.Record, err error) {
	var taken string
	for tag, record := range stored {
		if of := analysis.CampaignNamedBy(tag); of == nil || of.Name != name {
			continue
		}
		if unfinishedSave(record) {
			stopped = append(stopped, record)
		} else {
			taken = max(taken, tag)
		}
	}
	if taken != "" {
		return nil, fault.New(fault.Conflict, "the name %s is taken, since %s is already %s; choose another, or delete the tags of that campaign first",
			query.Quote(name), query.Quote(taken), stored[taken].Kind.WithArticle())
	}
	return stopped, nil
}

// beyondChance is a p-value that an audience which is independent of the sample all but never has.
const beyondChance = 1e-9

func checkArms(heldOut, treated int64, held query.Sample) error {
	switch audience := message.Count(heldOut+treated, "user"); {
	case heldOut+treated == 0:
		return fault.Invalid("q", "nobody is in the audience, so there is no campaign to start; choose other conditions or dates")
	case heldOut == 0:
		return fault.Invalid("holdout", "%s holds out nobody from an audience of %s, so there would be nothing to compare with; hold out more, or widen the audience", held, audience)
	case treated == 0:
		return fault.Invalid("holdout", "%s holds out everybody from an audience of %s, so nobody would get the campaign; hold out less, or widen the audience", held, audience)
	}
	share := float64(held.Share) / float64(query.Whole)
	if *stats.Imbalance([]int64{heldOut, treated}, []float64{share, 1 - share}) < beyondChance {
		return fault.Invalid("salt", "%s holds out %d from an audience of %s, which chance cannot explain; the audience may rest on a sample of the same salt, so choose another name or salt",
			held, heldOut, message.Count(heldOut+treated, "user"))
	}
	return nil
}
