package audit

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"rollcall/service/fault"
	"rollcall/service/internal/analysis"
	"rollcall/service/internal/keyscan"
	"rollcall/service/internal/source"
	"rollcall/service/internal/store"
	"rollcall/service/message"
)

// An offset is a user's id, and so is any part of an application's key: cart:ann@example.com may be a family
// of one. Under WithoutIDs an audit therefore has no offsets, and no pattern that an admin has not attached.

var unattached = message.New("(not attached)")

var publicSummaries = map[keyscan.Kind]message.Message{
	keyscan.Sparse:    message.New("Under 0.1%% of the bits are set in some large keys."),
	keyscan.Growth:    message.New("Some keys have doubled in size since an earlier audit."),
	keyscan.Oversized: message.New("Some keys are so large that a command on one holds up every other client."),
	keyscan.Leftover:  message.New("Some keys are named like the temporary result of a BITOP."),
	keyscan.NoExpiry:  message.New("Some keys have no expiry, so their memory is never given back."),
}

func checkMatch(ctx context.Context, request analysis.MemoryRequest) error {
	if analysis.IDsRestricted(ctx) && request.Match != "" {
		return fault.InField("match", fault.New(fault.Forbidden, "a pattern can pick out one user's keys, so only editors may give one"))
	}
	return nil
}

// publicPatterns returns what gives a family the pattern that anyone may see.
func publicPatterns(attached store.Attachments) func(*keyscan.Family) string {
	var forms []source.Pattern
	for _, a := range attached {
		if form, err := source.Parse(a.Pattern); err == nil {
			forms = append(forms, form)
		}
	}
	return func(f *keyscan.Family) string {
		if f.Own() {
			return f.Pattern
		}
		for _, form := range forms {
			if _, ok := form.Match(f.Largest[0].Key); ok {
				return form.String()
			}
		}
		return unattached.String()
	}
}

// visibleUnder is the result as ctx may see it.
func (r *MemoryResult) visibleUnder(ctx context.Context) *MemoryResult {
	if r == nil || !analysis.IDsRestricted(ctx) {
		return r
	}
	seen := *r
	seen.Largest, seen.Groups, seen.Findings = []KeyUse{}, poolGroups(r.Groups), poolFindings(r.Findings)
	// The audit's other notes are left out: they quote Redis, whose refusals can name a key.
	notes := append(slices.Concat(totalsNotes(r.Groups), estimateNotes(r.Groups)), message.New("Keys can hold user ids, so only editors see single keys, and the families that are not attached."))
	if r.State != analysis.Complete {
		notes = append(notes, message.New("Some keys could not be measured; an editor sees why."))
	}
	seen.Outcome, seen.said = analysis.WithNotes(r.Outcome, notes), slices.AppendSeq(append(slices.Clone(r.said), unattached), maps.Values(publicSummaries))
	return &seen
}

func poolGroups(groups []KeyGroup) []KeyGroup {
	pooled, places := []KeyGroup{}, map[[2]string]int{}
	for _, g := range groups {
		g.Pattern, g.largest = g.public, nil
		id := [2]string{g.Server, g.Pattern}
		if at, ok := places[id]; ok && !g.Own {
			pooled[at].merge(g)
		} else {
			places[id], pooled = len(pooled), append(pooled, g)
		}
	}
	slices.SortStableFunc(pooled, func(a, b KeyGroup) int { return cmp.Compare(b.Bytes, a.Bytes) })
	return pooled
}

func (g *KeyGroup) merge(part KeyGroup) {
	g.Keys, g.Bytes, g.Expiring = g.Keys+part.Keys, g.Bytes+part.Bytes, g.Expiring+part.Expiring
	if part.Growth != nil {
		g.Growth = new(analysis.OrZero(g.Growth) + *part.Growth)
	}
	if part.Expiring == 0 {
		return
	}
	if g.NextExpiry == nil || part.NextExpiry.Before(*g.NextExpiry) {
		g.NextExpiry = part.NextExpiry
	}
	if g.LastExpiry == nil || part.LastExpiry.After(*g.LastExpiry) {
		g.LastExpiry = part.LastExpiry
	}
}

func poolFindings(findings []Finding) []Finding {
	pooled := []Finding{}
	for _, f := range findings {
		if f.Key == "" {
			f.Remedy = nil
			pooled = append(pooled, f)
		} else if at := slices.IndexFunc(pooled, func(p Finding) bool { return p.Kind == f.Kind && p.Server == f.Server && p.Pattern == f.public }); at >= 0 {
			pooled[at].Bytes += f.Bytes
		} else {
			pooled = append(pooled, Finding{Kind: f.Kind, Server: f.Server, Pattern: f.public, Key: f.public, Message: publicSummaries[keyscan.Kind(f.Kind)].String(), Bytes: f.Bytes})
		}
	}
	slices.SortStableFunc(pooled, func(a, b Finding) int { return cmp.Compare(b.Bytes, a.Bytes) })
	return pooled
}
