package audit

import (
	"context"
	"time"

	"rollcall/service/internal/analysis"
	"rollcall/service/internal/keyscan"
	"rollcall/service/internal/plain"
)

// AuditStatus is how an audit stands.
type AuditStatus struct {
	// Result is that of the last audit that ended well, if one has. Failure is why a later one did not.
	Result  *MemoryResult
	Failure error
	// Running says that one is under way, with Done of Total keys measured. Total is 0 where it is not known.
	Running     bool
	Done, Total int64
}

// WatchMemory is Memory, but leaves a long audit running in the background and returns its status.
func (s *Service) WatchMemory(ctx context.Context, request analysis.MemoryRequest, again bool) (AuditStatus, error) {
	if err := checkMatch(ctx, request); err != nil {
		return AuditStatus{}, err
	}
	match := plain.Trim(request.Match)
	last, running := s.scans.latest(match)
	if last != nil && last.isLong() && !running && !again {
		return AuditStatus{Result: last.result.visibleUnder(ctx), Failure: last.err}, nil
	}
	sc, err := s.join(ctx, match) // never left, so it goes on without the caller
	if err != nil {
		return AuditStatus{}, err
	}
	select {
	case <-ctx.Done():
		return AuditStatus{}, ctx.Err()
	case <-sc.ended:
		return AuditStatus{Result: sc.result.visibleUnder(ctx)}, sc.err
	case <-sc.long:
	}
	status := AuditStatus{Running: true, Done: sc.done.Load(), Total: sc.total.Load()}
	if last != nil {
		status.Result = last.result.visibleUnder(ctx)
	}
	return status, nil
}

func (all *scans) latest(match string) (finished *scan, running bool) {
	all.mu.Lock()
	defer all.mu.Unlock()
	return all.finished[match], all.running[match] != nil
}

// LastAudit returns this process's newest audit of every key, or nil.
func (s *Service) LastAudit() *MemoryResult {
	if last, _ := s.scans.latest(""); last != nil {
		return last.result
	}
	return nil
}

// auditInterval is longer for Kvrocks, which reads a string from disk to tell anything about it.
func (s *Service) auditInterval() time.Duration {
	if s.Conn.Kvrocks() {
		return 24 * time.Hour
	}
	return time.Hour
}

// Record is the upkeep job that leaves a record for later audits to compare with.
func (s *Service) Record(ctx context.Context) error {
	stored, err := s.Store.Audits(ctx)
	history := keyscan.Decode(stored)
	if err != nil || len(history) > 0 && s.Now().Sub(history[len(history)-1].At).Abs() < s.auditInterval() {
		return err
	}
	sc, err := s.await(ctx, "", func(int, int) {})
	if err != nil || sc.record == nil {
		return err
	}
	return s.Store.KeepAudits(ctx, history.With(*sc.record).Encode())
}
