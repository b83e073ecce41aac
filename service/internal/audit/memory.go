package audit

import (
	"context"
	"slices"
	"time"

	"rollcall/service/internal/analysis"
	"rollcall/service/internal/keyscan"
	"rollcall/service/message"
	"rollcall/service/table"
)

// MemoryResult is one audit of the store and the source. Callers may share it, so none may change it.
type MemoryResult struct {
	At      time.Time   `json:"at"`
	Servers []ServerUse `json:"servers"`
	// Groups is largest first, and Findings has the most bytes at stake first.
	Groups   []KeyGroup `json:"groups"`
	Findings []Finding  `json:"findings"`
	// FindingCounts has every kind, and also counts the findings that are too many to list.
	FindingCounts []FindingCount `json:"finding_counts"`
	// Largest is the largest keys of all.
	Largest []KeyUse `json:"largest"`
	Keys    int64    `json:"keys"`
	Bytes   int64    `json:"bytes"`
	analysis.Outcome

	said message.Said
}

// MessageOf is a note, the Message of one of Findings, a sentence of its Remedy, or the words that stand in for a
// pattern under WithoutIDs, as a value.
func (r *MemoryResult) MessageOf(text string) message.Message { return recall(r.said, r.Outcome, text) }

// recall finds a sentence among a result's own, or else among the notes of its outcome.
func recall(said message.Said, outcome analysis.Outcome, text string) message.Message {
	if m := said.Recall(text); !m.IsText() {
		return m
	}
	return outcome.MessageOf(text)
}

// ServerUse is one master. A figure that it withholds is nil or empty.
type ServerUse struct {
	// Role is store or source. A server that is both is the store.
	Role    string `json:"role"`
	Address string `json:"address"`
	Used    *int64 `json:"used"`
	// Limit is maxmemory, which is 0 for none.
	Limit     *int64 `json:"limit"`
	Policy    string `json:"policy"`
	Evictions *int64 `json:"evictions"`
	// Growth is in bytes a day. At that rate the limit is met at Full, if within ten years.
	Growth *int64     `json:"growth"`
	Full   *time.Time `json:"full"`
	// OnDisk says that the server is Kvrocks. Its bytes and those of its keys are of disk, and Limit is its max-db-size.
	OnDisk bool `json:"on_disk,omitempty"`
}

// KeyGroup is a family of keys: an application's, those of one name, or one part of Rollcall's bookkeeping.
type KeyGroup struct {
	Pattern string `json:"pattern" said:""`
	// Server is store or source, and Own says that the keys are Rollcall's.
	Server string `json:"server"`
	Own    bool   `json:"own"`
	// Name and Kind are those of the catalog. For bookkeeping Kind is empty, and
	// Name is words such as "id dictionary". An application's keys have neither.
	Name  string        `json:"name" said:""`
	Kind  analysis.Kind `json:"kind,omitempty"`
	Keys  int64         `json:"keys"`
	Bytes int64         `json:"bytes"`
	// TotalsBytes is the part of Bytes that holds an event's times, amounts and properties. The estimates leave those out.
	TotalsBytes int64 `json:"totals_bytes,omitempty"`
	// Growth is in bytes a day.
	Growth *int64 `json:"growth"`
	// Expiring counts the keys with a TTL. The first goes at NextExpiry, the last at LastExpiry.
	Expiring   int64      `json:"expiring"`
	NextExpiry *time.Time `json:"next_expiry"`
	LastExpiry *time.Time `json:"last_expiry"`
	// Lifetime says in words how long Rollcall keeps its keys, and why.
	Lifetime string `json:"lifetime" said:""`
	// PlainBytes and SetBytes estimate the users of a name as plain bitmaps and as Redis sets.
	PlainBytes *int64 `json:"plain_bytes"`
	SetBytes   *int64 `json:"set_bytes"`

	largest []keyscan.Key
	// widest is the event's property with the most values.
	widest property
	// public is shown in place of Pattern under WithoutIDs, since a pattern can hold a user id.
	public string
	// said is the group's own, since an event may be named like a part of the bookkeeping.
	said message.Said
}

// MessageOf is the Lifetime, or the Name of a part of the bookkeeping, as a value.
func (g *KeyGroup) MessageOf(text string) message.Message { return g.said.Recall(text) }

// Finding is something about the keys or a server that deserves attention. No two have the same key.
type Finding struct {
	Kind   string `json:"kind"`
	Server string `json:"server"`
	// Key is the key at fault, or the largest of them. It and Pattern are empty for a server.
	Pattern string `json:"pattern" said:""`
	Key     string `json:"key" said:""`
	// Message says what is wrong, what to do, and what Command does.
	Message string `json:"message" said:""`
	// Bytes is the memory at stake.
	Bytes int64 `json:"bytes"`
	// Command is typed into redis-cli, and is for this key or server alone. It selects its database itself, and
	// destroys nothing in a key that has changed since the audit. Rollcall never runs it.
	Command string `json:"command"`
	// Remedy is nil under WithoutIDs.
	Remedy *Remedy `json:"remedy"`

	public string
}

// KindWords is Kind for a reader. In English it is the code.
func (f Finding) KindWords() message.Message { return keyscan.Kind(f.Kind).Words() }

// Remedy is what to do about a finding, as commands for a shell. None has a password in it.
type Remedy struct {
	// Summary is the finding's message, without what the steps say.
	Summary string `json:"summary" said:""`
	// Steps lose nobody: they copy the key's whole family into Rollcall, check the copy, and only then free the memory.
	// There are none for a server, or for a key that is no bitmap.
	Steps []RemedyStep `json:"steps"`
	// Direct is the finding's Command.
	Direct   RemedyStep `json:"direct"`
	Database int        `json:"database"`
	// Dropped counts the members that Direct drops, and Drops has the offsets of the first 20.
	Dropped int64   `json:"dropped"`
	Drops   []int64 `json:"drops"`
	// Notes says how to give the commands the passwords that they need.
	Notes []string `json:"notes" said:""`
}

// RemedyStep is a command for a shell, and what it does.
type RemedyStep struct {
	Text    string `json:"text" said:""`
	Command string `json:"command"`
}

// FindingCount is the findings of one kind.
type FindingCount struct {
	Kind  string `json:"kind"`
	Count int64  `json:"count"`
	Bytes int64  `json:"bytes"`
}

// Memory measures every key of the store and the source.
func (s *Service) Memory(ctx context.Context, request analysis.MemoryRequest) (*MemoryResult, error) {
	if err := checkMatch(ctx, request); err != nil {
		return nil, err
	}
	result, err := s.AuditMemory(ctx, request, func(int, int) {})
	return result.visibleUnder(ctx), err
}

// SameSteps returns the key of the first finding before the one at a place that has the same steps, or "".
func (r *MemoryResult) SameSteps(at int) string {
	own := r.Findings[at].Remedy
	for _, f := range r.Findings[:at] {
		if own != nil && f.Remedy != nil && len(own.Steps) > 0 && slices.Equal(own.Steps, f.Remedy.Steps) {
			return f.Key
		}
	}
	return ""
}

// Table implements Result.
func (r *MemoryResult) Table() table.Table {
	t := table.Headed("pattern", "name", "kind", "server", "keys", "bytes", "growth a day", "expiring keys", "next expiry", "as plain bitmaps", "as sets")
	for _, g := range r.Groups {
		t.Add(table.Words(r.MessageOf(g.Pattern)), table.Words(g.MessageOf(g.Name)), table.Words(g.Kind.Words()), roleCell(g.Server),
			table.Count(g.Keys), table.Bytes(g.Bytes), table.Maybe(table.Bytes, g.Growth), table.Count(g.Expiring), table.Maybe(dateCell, g.NextExpiry),
			table.Maybe(table.Bytes, g.PlainBytes), table.Maybe(table.Bytes, g.SetBytes))
	}
	return t
}

// ServerTable is the servers as rows.
func (r *MemoryResult) ServerTable() table.Table {
	t := table.Headed("server", "address", "used", "limit", "policy", "evictions", "growth a day", "full on")
	for _, s := range r.Servers {
		limit := table.Maybe(table.Bytes, s.Limit)
		if s.Limit != nil && *s.Limit == 0 {
			limit = table.Words(message.Sense("memory limit", "none"))
		}
		t.Add(roleCell(s.Role), table.Text(s.Address), table.Maybe(table.Bytes, s.Used), limit, table.Text(s.Policy),
			table.Maybe(table.Count, s.Evictions), table.Maybe(table.Bytes, s.Growth), table.Maybe(dateCell, s.Full))
	}
	return t
}

func roleCell(role string) table.Cell { return table.Words(keyscan.Role(role).Words()) }

func dateCell(at time.Time) table.Cell { return table.Text(at.Format(time.DateOnly)) }
