package cli

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/table"
)

type memoryCommand struct {
	Request service.MemoryRequest `embed:""`
}

func (c *memoryCommand) Run(ctx context.Context, a *app) error {
	return a.withStore(ctx, func(svc *service.Service) error {
		bar := progress{app: a}
		result, err := svc.AuditMemory(ctx, c.Request, func(done, total int) {
			if done > 0 && bar.label.IsZero() {
				bar.start(message.Sense("progress", "Measuring keys"), int64(cmp.Or(total, -1)))
			}
			if total > 0 {
				done = min(done, total-1) // the keys that are shown are still to be read
			}
			if bar.bar != nil {
				_ = bar.bar.Set(done)
			}
		})
		bar.clear()
		if err != nil {
			return err
		}
		notes := result.NoteMessages()
		if len(result.Groups) == 0 && c.Request.Match != "" {
			notes = append([]message.Message{message.New("No key matches this pattern. A * stands for any text.")}, notes...)
		}
		if a.settings.Format != "table" {
			return a.printAnswer(c.Request, result, notes)
		}
		if _, err := a.auditText(result).WriteTo(a.textOutput()); err != nil {
			return message.Errorf("cannot write the result: %w", err)
		}
		a.note(notes...)
		return nil
	})
}

// auditText is the servers, the findings, the families and the largest keys. A buffer cannot fail to be written.
func (a *app) auditText(result *service.MemoryResult) *bytes.Buffer {
	var out bytes.Buffer
	_ = writeTable(&out, result.ServerTable().In(a.language))
	for i, f := range result.Findings {
		out.WriteString("\n")
		for _, line := range a.findingLines(result, f, result.SameSteps(i)) {
			out.WriteString(printable(line) + "\n")
		}
	}
	for _, t := range []table.Table{result.Table(), keyTable(result.Largest)} {
		if len(t.Rows) > 0 {
			out.WriteString("\n")
			_ = writeTable(&out, t.In(a.language))
		}
	}
	return &out
}

// findingLines has each command on a line of its own, to be copied whole. sameAs is a key above whose steps serve too.
func (a *app) findingLines(audit *service.MemoryResult, f service.Finding, sameAs string) []string {
	indented := func(words message.Message) string { return "  " + a.language.Say(words) }
	lines := []string{a.language.Say(findingTitle(f))}
	r := f.Remedy
	if r == nil {
		return append(lines, indented(audit.MessageOf(f.Message)))
	}
	lines = append(lines, indented(audit.MessageOf(r.Summary)))
	if sameAs != "" {
		lines = append(lines, indented(message.New("To lose nobody, follow the steps for %s above, which cover this key too.", sameAs)))
	} else {
		for i, step := range r.Steps {
			lines = append(lines, fmt.Sprintf("  %d. %s", i+1, a.language.Say(audit.MessageOf(step.Text))), "     "+step.Command)
		}
	}
	direct := audit.MessageOf(r.Direct.Text)
	if len(r.Steps) > 0 {
		direct = message.Paragraph(message.New("There is a shortcut for this key alone, without a copy."), direct)
	}
	lines = append(lines, indented(direct), "     "+r.Direct.Command)
	for _, note := range r.Notes {
		lines = append(lines, indented(message.New("Note: %s", audit.MessageOf(note))))
	}
	return lines
}

func findingTitle(f service.Finding) message.Message {
	title := message.Sense("finding", "%s in the store", f.KindWords())
	if f.Server == "source" {
		title = message.Sense("finding", "%s in the source", f.KindWords())
	}
	if f.Key == "" {
		return title
	}
	return message.New("%s: %s, %s at stake", title, f.Key, table.Bytes(f.Bytes))
}

func keyTable(keys []service.KeyUse) table.Table {
	t := table.Headed("largest keys", "type", "bytes", "ttl", "members", "highest offset", "density", "where its bits lie")
	for _, k := range keys {
		ttl := table.Maybe(func(seconds int64) table.Cell {
			if seconds < 0 {
				return table.Words(message.Sense("time to live", "none"))
			}
			return table.Text((time.Duration(seconds) * time.Second).String())
		}, k.TTL)
		t.Add(table.Text(k.Key), table.Text(k.Type), table.Bytes(k.Bytes), ttl, table.Maybe(table.Count, k.Members),
			table.Maybe(table.Count, k.Highest), table.Maybe(table.Rate, k.Density), table.Text(sparkline(k.Bands)))
	}
	return t
}

// sparkline draws two bands to a character, and a dot only where there is no member at all.
func sparkline(bands []int64) string {
	levels := []rune("·▁▂▃▄▅▆▇█")
	var counts []int64
	most := int64(1)
	for pair := range slices.Chunk(bands, 2) {
		var count int64
		for _, band := range pair {
			count += band
		}
		counts, most = append(counts, count), max(most, count)
	}
	var line strings.Builder
	for _, count := range counts {
		line.WriteRune(levels[(count*int64(len(levels)-1)+most-1)/most])
	}
	return line.String()
}
