package service

import (
	"context"
	"time"

	"rollcall/service/internal/audit"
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

// WatchMemory is Memory for those who cannot wait. It runs a quick audit afresh. A long one
// runs in the background, and its result stands until another is asked for with again.
func (s *Service) WatchMemory(ctx context.Context, request MemoryRequest, again bool) (AuditStatus, error) {
	if err := checkMatch(ctx, request); err != nil {
		return AuditStatus{}, err
	}
	last, running := s.audits.latest(request.Match)
	if last != nil && last.isLong() && !running && !again {
		return AuditStatus{Result: last.result.seenUnder(ctx), Failure: last.err}, nil
	}
	sc, err := s.join(ctx, request.Match) // never left, so it goes on without the caller
	if err != nil {
		return AuditStatus{}, err
	}
	select {
	case <-ctx.Done():
		return AuditStatus{}, ctx.Err()
	case <-sc.ended:
		return AuditStatus{Result: sc.result.seenUnder(ctx)}, sc.err
	case <-sc.long:
	}
	status := AuditStatus{Running: true, Done: sc.done.Load(), Total: sc.total.Load()}
	if last != nil {
		status.Result = last.result.seenUnder(ctx)
	}
	return status, nil
}

func (a *audits) latest(match string) (finished *scan, running bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.finished[match], a.running[match] != nil
}

// LastAudit returns this process's newest audit of every key, or nil. It asks nothing of Redis.
func (s *Service) LastAudit() *MemoryResult {
	if last, _ := s.audits.latest(""); last != nil {
		return last.result
	}
	return nil
}

const auditInterval = time.Hour

// recordAudit is the upkeep job that leaves a record for later audits to compare with.
func (s *Service) recordAudit(ctx context.Context) error {
	stored, err := s.store.Audits(ctx)
	history := audit.Decode(stored)
	if err != nil || len(history) > 0 && s.now().Sub(history[len(history)-1].At).Abs() < auditInterval {
		return err
	}
	sc, err := s.await(ctx, "", func(int, int) {})
	if err != nil || sc.record == nil {
		return err
	}
	return s.store.KeepAudits(ctx, history.With(*sc.record).Encode())
}
