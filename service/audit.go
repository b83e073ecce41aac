package service

import (
	"context"

	"rollcall/service/internal/analysis"
	"rollcall/service/internal/audit"
	"rollcall/service/message"
)

// MemoryRequest asks what the keys cost.
type MemoryRequest = analysis.MemoryRequest

// MemoryResult is one audit of the store and the source. Callers may share it, so none may change it.
type MemoryResult = audit.MemoryResult

// ServerUse is one master. A figure that it withholds is nil or empty.
type ServerUse = audit.ServerUse

// KeyGroup is a family of keys: an application's, those of one name, or one part of Rollcall's bookkeeping.
type KeyGroup = audit.KeyGroup

// Finding is something about the keys or a server that deserves attention. No two have the same key.
type Finding = audit.Finding

// Remedy is what to do about a finding, as commands for a shell. None has a password in it.
type Remedy = audit.Remedy

// RemedyStep is a command for a shell, and what it does.
type RemedyStep = audit.RemedyStep

// FindingCount is the findings of one kind.
type FindingCount = audit.FindingCount

// Memory measures every key of the store and the source. Requests that overlap share one scan.
func (s *Service) Memory(ctx context.Context, request MemoryRequest) (*MemoryResult, error) {
	return s.audits.Memory(ctx, request)
}

// CalculatorRequest asks what one event would cost. Its numbers may be written as 1,000,000, 1e6 or 2^32.
type CalculatorRequest = analysis.CalculatorRequest

// CalculatorResult is estimates of the same users, stored in five ways.
type CalculatorResult = audit.CalculatorResult

// Layout is one way to store a set of users for each day.
type Layout = audit.Layout

// Calculator estimates what an event would cost in each layout.
func (s *Service) Calculator(ctx context.Context, request CalculatorRequest) (*CalculatorResult, error) {
	return s.audits.Calculator(ctx, request)
}

// KeyUse is one key. Its name has <xFF> for each byte that is not text.
type KeyUse = audit.KeyUse

// LargestKeys looks into the keys that an audit found largest in one of its groups.
func (s *Service) LargestKeys(ctx context.Context, group KeyGroup) (keys []KeyUse, notes []string, err error) {
	keys, messages, err := s.LargestKeysWords(ctx, group)
	return keys, message.Strings(messages), err
}

// LargestKeysWords is LargestKeys with its notes as values, for any language.
func (s *Service) LargestKeysWords(ctx context.Context, group KeyGroup) (keys []KeyUse, notes []message.Message, err error) {
	return s.audits.LargestKeys(ctx, group)
}

// AuditMemory is Memory, and tells progress how many keys it has measured. The total is 0 where it is not known.
func (s *Service) AuditMemory(ctx context.Context, request MemoryRequest, progress func(done, total int)) (*MemoryResult, error) {
	return s.audits.AuditMemory(ctx, request, progress)
}

// AuditStatus is how an audit stands.
type AuditStatus = audit.AuditStatus

// WatchMemory is Memory for those who cannot wait. It runs a quick audit afresh. A long one
// runs in the background, and its result stands until another is asked for with again.
func (s *Service) WatchMemory(ctx context.Context, request MemoryRequest, again bool) (AuditStatus, error) {
	return s.audits.WatchMemory(ctx, request, again)
}

// LastAudit returns this process's newest audit of every key, or nil. It asks nothing of Redis.
func (s *Service) LastAudit() *MemoryResult { return s.audits.LastAudit() }

// CacheUse is the state of this process's cache. Hits and Misses count segments, since it began.
type CacheUse = audit.CacheUse

// Vitals is what can be learned of the store without reading its keys one by one.
type Vitals = audit.Vitals

// CacheUse reports on this process's cache. It asks nothing of Redis.
func (s *Service) CacheUse() CacheUse { return s.audits.CacheUse() }

// Vitals reads the figures of the store's servers and connections. It takes a few commands, whatever the size of the store.
func (s *Service) Vitals(ctx context.Context) (Vitals, error) { return s.audits.Vitals(ctx) }
