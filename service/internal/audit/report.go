package audit

import (
	"context"
	"slices"
	"time"

	"rollcall/service/internal/analysis"
	"rollcall/service/internal/keyscan"
	"rollcall/service/internal/keyspace"
	"rollcall/service/internal/lifetime"
	"rollcall/service/internal/store"
	"rollcall/service/message"
)

const (
	shownFindings = 100
	shownKeys     = 10
	forecastDays  = 3650
)

// audit scans, and sets what it finds against earlier audits.
// It gives a record too, if later audits can be compared with this one.
func (s *Service) audit(ctx context.Context, match string, progress keyscan.Progress) (*MemoryResult, *keyscan.Record, error) {
	q, err := s.Analyses.Begin(ctx, analysis.Scope{})
	if err != nil {
		return nil, nil, err
	}
	tiny := keyscan.TinySets{}
	named, err := s.namedGroups(ctx, q.Today(), tiny)
	if err != nil {
		return nil, nil, err
	}
	report, err := s.auditor.Run(ctx, match, s.Now().In(q.Settings().Zone), tiny, progress)
	if err != nil {
		return nil, nil, err
	}
	stored, err := s.Store.Audits(ctx)
	if err != nil {
		return nil, nil, err
	}
	history := s.scans.withOwnHistory(keyscan.Decode(stored))
	result := &MemoryResult{At: report.At}
	for _, server := range report.Servers {
		result.Servers = append(result.Servers, serverUse(server, report.ServerGrowth(server, history), report.At))
	}
	public := publicPatterns(q.Settings().Attached)
	result.addGroups(report, named, history, public)
	if err := s.findWidestProperties(ctx, result.Groups); err != nil {
		return nil, nil, err
	}
	var inspector keyInspector
	if result.Largest, err = inspector.describe(ctx, report.Top(shownKeys)); err != nil {
		return nil, nil, err
	}
	advice, err := s.newAdviser(ctx, q.Settings(), &inspector)
	if err != nil {
		return nil, nil, err
	}
	found := report.Findings(history, advice.attachedAs)
	if err := result.addFindings(ctx, advice, found, public); err != nil {
		return nil, nil, err
	}
	state, notes := analysis.Complete, slices.Concat(report.Notes, inspector.notes)
	if report.Partial {
		state = analysis.Partial
	}
	if len(found) > shownFindings {
		notes = append(notes, message.New("Of %d findings, the %d with the most at stake are listed.", len(found), shownFindings))
	}
	notes = slices.Concat(notes, totalsNotes(result.Groups), estimateNotes(result.Groups))
	result.Outcome, result.said = q.Outcome(state, notes), advice.said
	if !report.Comparable() {
		return result, nil, nil
	}
	record := report.Record()
	record.Findings = keyscan.Marks(found)
	return result, &record, nil
}

func serverUse(server keyscan.Server, growth *int64, now time.Time) ServerUse {
	use := ServerUse{
		Role: string(server.Role), Address: server.Addr, Used: server.Used, Limit: server.Max,
		Policy: server.Policy, Evictions: server.Evicted, Growth: growth, OnDisk: server.OnDisk,
	}
	if room := analysis.Difference(use.Limit, use.Used); room != nil && *use.Limit > 0 && analysis.OrZero(growth) > 0 {
		if days := max(0, float64(*room)/float64(*growth)); days <= forecastDays {
			use.Full = new(now.Add(time.Duration(days * float64(24*time.Hour))).Round(time.Second))
		}
	}
	return use
}

func (r *MemoryResult) addGroups(report *keyscan.Report, named map[string]*KeyGroup, history keyscan.History, public func(*keyscan.Family) string) {
	r.Groups = make([]KeyGroup, len(report.Families))
	for i, f := range report.Families {
		var g KeyGroup
		if known := named[f.Name]; f.Purpose == keyspace.Sets && known != nil {
			g = *known
		} else if f.Own() {
			g.Name, g.Lifetime = g.said.Add(f.Purpose.Name), g.said.Add(f.Purpose.Lifetime)
		}
		g.Pattern, g.Server, g.Own, g.largest, g.public = f.Pattern, string(f.Role), f.Own(), f.Largest, public(f)
		g.Keys, g.Bytes, g.Expiring, g.Growth = f.Keys, f.Bytes, f.Expiring, report.FamilyGrowth(f, history)
		if g.TotalsBytes = f.TotalsBytes; f.Expiring > 0 {
			g.NextExpiry, g.LastExpiry = new(report.At.Add(f.Soonest).Round(time.Second)), new(report.At.Add(f.Latest).Round(time.Second))
		}
		r.Groups[i], r.Keys, r.Bytes = g, r.Keys+g.Keys, r.Bytes+g.Bytes
	}
}

func (r *MemoryResult) addFindings(ctx context.Context, advice *adviser, found []keyscan.Finding, public func(*keyscan.Family) string) error {
	r.Findings = []Finding{}
	for _, kind := range keyscan.Kinds {
		r.FindingCounts = append(r.FindingCounts, FindingCount{Kind: string(kind)})
	}
	for i, f := range found {
		count := &r.FindingCounts[slices.Index(keyscan.Kinds, f.Kind)]
		count.Count, count.Bytes = count.Count+1, count.Bytes+f.Bytes
		if i >= shownFindings && f.Kind != keyscan.Eviction {
			continue
		}
		finding, err := advice.advise(ctx, f)
		if err != nil {
			return err
		}
		if f.Key != nil {
			finding.public = public(f.Key.Family)
		}
		r.Findings = append(r.Findings, finding)
	}
	return nil
}

func lifetimeOf(record *store.Record) message.Message {
	switch {
	case record.Name == store.All:
		return message.New("No expiry, on purpose: shares and “not” need every user.")
	case record.Kind == store.Dimension:
		return message.New("No expiry, on purpose: it holds each user's present value.")
	case record.Kind == store.Event && record.Keep != store.Forever:
		return message.New("Each day is kept for %s.", lifetime.Spell(record.Keep))
	case record.Undated.Deadline != 0:
		return message.New("Kept for %s from its first write.", lifetime.Spell(time.Duration(record.Undated.Deadline-record.Undated.Created)*time.Second))
	default:
		return message.New("No expiry: no lifetime is set.")
	}
}
