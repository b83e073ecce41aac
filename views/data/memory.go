package data

import (
	"cmp"
	"strings"

	"github.com/dustin/go-humanize"

	"rollcall/internal/dates"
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
	return p.Field("match", message.New("Key pattern"), p.Asked.Match, message.Text("*signin"))
}

// memoryTotals adds up what the result gives for each group.
type memoryTotals struct {
	source, foreign, named, bookkeeping []service.KeyGroup
	expiring, own                       int64
	plain, sets, largest                int64
	// kept is the bytes of times, amounts and properties, which own leaves out.
	kept int64
}

// leftOut tells of the bytes that no comparison has, if there are any.
func (t memoryTotals) leftOut() message.Message {
	if t.kept == 0 {
		return message.Message{}
	}
	return message.New("Totals, which are times, amounts and properties, take %s and are not compared.", ui.Bytes(&t.kept))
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
		t.own, t.kept = t.own-group.TotalsBytes, t.kept+group.TotalsBytes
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

// groupName is the name of a group, or else its pattern.
func (p *MemoryPage) groupName(group service.KeyGroup) message.Message {
	if group.Name != "" {
		return group.MessageOf(group.Name)
	}
	return p.Result.MessageOf(group.Pattern)
}

// leadingFigure is the number that a sentence is about.
func leadingFigure(number string) message.Message {
	return ui.Leading(message.Text(number))
}

// ratioWords compares an estimate with the real size, as in "3× as much".
func ratioWords(estimate *int64, actual int64) message.Message {
	if estimate == nil || *estimate == 0 || actual == 0 {
		return message.Message{}
	}
	ratio := float64(*estimate) / float64(actual)
	switch {
	case ratio >= 10:
		return message.New("%s× as much", humanize.Comma(int64(ratio+0.5)))
	case ratio >= 0.95 && ratio < 1.1:
		return message.New("about the same")
	case ratio >= 1:
		return message.New("%s× as much", strings.TrimSuffix(decimal.Fixed(ratio, 1), ".0"))
	default:
		return message.New("%s as much", ui.Rate(&ratio))
	}
}

func (p *MemoryPage) expiry(group service.KeyGroup) message.Message {
	if group.NextExpiry == nil || group.LastExpiry == nil {
		return message.Sense("expiry of keys", "Never")
	}
	zone := p.Now.Location()
	days := dates.Days(period.Range{From: period.DayOf(group.NextExpiry.In(zone)), To: period.DayOf(group.LastExpiry.In(zone))})
	if group.Expiring < group.Keys {
		return message.New("%s (%s)", days, message.Count(group.Expiring, "key"))
	}
	return days
}

var memorySection = layout.Section{
	Group: layout.MainGroup,
	Path:  paths.Memory,
	Title: message.Sense("page", "Memory"),
	Lead:  message.New("What the data costs in Redis, and how long it is kept."),
	Glyph: ui.MemoryGlyph,
}

func memoryTabs(l layout.Links, current string) []ui.Tab {
	return []ui.Tab{
		{Label: message.Sense("memory", "Audit"), Href: l.To(paths.Memory, nil), Current: current == paths.Memory},
		{Label: message.New("Calculator"), Href: l.To(paths.Calculator, nil), Current: current == paths.Calculator},
	}
}

func perDay(bytes *int64) string {
	if bytes != nil && *bytes > 0 {
		return "+" + ui.Bytes(bytes)
	}
	return ui.Bytes(bytes)
}
