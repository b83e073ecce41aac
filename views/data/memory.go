package data

import (
	"cmp"
	"strings"

	"github.com/dustin/go-humanize"

	"rollcall/internal/decimal"
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/views/analysis"
	"rollcall/views/layout"
	"rollcall/views/paths"
	"rollcall/views/ui"
)

// MemoryPage is what the keys cost.
type MemoryPage struct {
	analysis.Question
	Asked  service.MemoryRequest
	Result *service.MemoryResult
	// Failure is why the newest audit has no result.
	Failure error
	// Running says that an audit has got through Measured of Total keys.
	Running         bool
	Measured, Total int64
}

func (p *MemoryPage) match() ui.Field {
	return p.Field("match", "Key pattern", p.Asked.Match, "*signin")
}

// memoryTotals adds up what the result gives for each group.
type memoryTotals struct {
	source, foreign, named, bookkeeping []service.KeyGroup
	expiring, own                       int64
	plain, sets, largest                int64
}

func (p *MemoryPage) totals() memoryTotals {
	var t memoryTotals
	for _, group := range p.Result.Groups {
		switch {
		case group.Server == "source":
			t.source = append(t.source, group)
		case !group.Own:
			t.foreign = append(t.foreign, group)
		case group.Kind == "":
			t.bookkeeping, t.own = append(t.bookkeeping, group), t.own+group.Bytes
		default:
			t.named, t.own = append(t.named, group), t.own+group.Bytes
		}
		t.expiring += group.Expiring
		t.plain += *cmp.Or(group.PlainBytes, new(int64))
		t.sets += *cmp.Or(group.SetBytes, new(int64))
		t.largest = max(t.largest, group.Bytes)
	}
	return t
}

// mostGroups bounds the rows of each part of the table, which begins with the largest. The download has them all.
const mostGroups = 50

// smallerGroups adds up the groups that the table leaves out.
func smallerGroups(groups []service.KeyGroup) (sum service.KeyGroup) {
	for _, group := range groups[mostGroups:] {
		sum.Keys, sum.Bytes = sum.Keys+group.Keys, sum.Bytes+group.Bytes
	}
	return sum
}

// ratioWords compares an estimate with the real size, as in "3× as much".
func ratioWords(estimate *int64, actual int64) string {
	if estimate == nil || *estimate == 0 || actual == 0 {
		return ""
	}
	ratio := float64(*estimate) / float64(actual)
	switch {
	case ratio >= 10:
		return humanize.Comma(int64(ratio+0.5)) + "× as much"
	case ratio >= 0.95 && ratio < 1.1:
		return "about the same"
	case ratio >= 1:
		return strings.TrimSuffix(decimal.Fixed(ratio, 1), ".0") + "× as much"
	default:
		return ui.Rate(&ratio) + " as much"
	}
}

func (p *MemoryPage) expiry(group service.KeyGroup) string {
	if group.NextExpiry == nil || group.LastExpiry == nil {
		return "Never"
	}
	zone := p.Now.Location()
	days := ui.Days(period.Range{From: period.DayOf(group.NextExpiry.In(zone)), To: period.DayOf(group.LastExpiry.In(zone))})
	if group.Expiring < group.Keys {
		return days + " (" + message.Count(group.Expiring, "key").String() + ")"
	}
	return days
}

var memorySection = layout.Section{
	Group: layout.MainGroup,
	Path:  paths.Memory,
	Title: "Memory",
	Lead:  "What the data costs in Redis, and how long it is kept.",
	Glyph: ui.MemoryGlyph,
}

func memoryTabs(l layout.Links, current string) []ui.Tab {
	return []ui.Tab{
		{Label: "Audit", Href: l.To(paths.Memory, nil), Current: current == paths.Memory},
		{Label: "Calculator", Href: l.To(paths.Calculator, nil), Current: current == paths.Calculator},
	}
}

func perDay(bytes *int64) string {
	if bytes != nil && *bytes > 0 {
		return "+" + ui.Bytes(bytes)
	}
	return ui.Bytes(bytes)
}
