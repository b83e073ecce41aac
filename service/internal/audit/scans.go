package audit

import (
	"context"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"rollcall/service/fault"
	"rollcall/service/internal/analysis"
	"rollcall/service/internal/keyscan"
	"rollcall/service/message"
)

const (
	maxMatchBytes = 1000
	// maxScans bounds the scans, each of another pattern, that one process has Redis serve at once.
	maxScans = 4
	// A scan of up to quickKeys is worth waiting for, for up to patience.
	quickKeys     = 50_000
	patience      = 10 * time.Second
	progressEvery = 100 * time.Millisecond
)

// scans is the audits of one process, by pattern.
type scans struct {
	mu      sync.Mutex
	running map[string]*scan
	// finished has the newest of all keys, and the newest of one pattern.
	finished map[string]*scan
	history  keyscan.History
}

// with is the stored history and that of this process.
func (a *scans) with(stored keyscan.History) keyscan.History {
	a.mu.Lock()
	defer a.mu.Unlock()
	return stored.With(a.history...)
}

// scan is one audit, which stops when the last of those who wanted it has left.
type scan struct {
	match       string
	wanted      int
	stop        context.CancelFunc
	done, total atomic.Int64
	// long is closed once it is known not to be quick, and ended once the rest is set.
	long, ended chan struct{}
	result      *MemoryResult
	record      *keyscan.Record
	err         error
}

func (sc *scan) isLong() bool {
	select {
	case <-sc.long:
		return true
	default:
		return false
	}
}

// join returns the running scan of a pattern, after starting it if need be.
func (s *Service) join(ctx context.Context, match string) (*scan, error) {
	if len(match) > maxMatchBytes {
		return nil, fault.Invalid("match", "%s is longer than %d bytes; a * stands for any text", message.Field("match"), maxMatchBytes)
	}
	a := s.scans
	a.mu.Lock()
	defer a.mu.Unlock()
	sc := a.running[match]
	if sc == nil {
		if len(a.running) >= maxScans && match != "" {
			return nil, fault.New(fault.Throttled, "%d audits are running already; try again when one has ended", len(a.running))
		}
		sc = &scan{match: match, long: make(chan struct{}), ended: make(chan struct{})}
		ctx, sc.stop = context.WithCancel(context.WithoutCancel(ctx))
		a.running[match] = sc
		go s.runScan(ctx, sc)
	}
	sc.wanted++
	return sc, nil
}

func (a *scans) leave(sc *scan) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if sc.wanted--; sc.wanted == 0 && a.running[sc.match] == sc {
		delete(a.running, sc.match)
		sc.stop()
	}
}

func (s *Service) runScan(ctx context.Context, sc *scan) {
	defer close(sc.ended)
	defer sc.stop()
	turnLong := sync.OnceFunc(func() { close(sc.long) })
	defer time.AfterFunc(patience, turnLong).Stop()
	result, report, err := s.audit(ctx, sc.match, func(done, total int64) {
		if max(done, total) > quickKeys {
			turnLong()
		}
		sc.done.Store(done)
		if sc.match == "" { // how many keys match is not known until the end
			sc.total.Store(total)
		}
	})
	a := s.scans
	a.mu.Lock()
	defer a.mu.Unlock()
	sc.result, sc.err = result, err
	if a.running[sc.match] != sc {
		return
	}
	delete(a.running, sc.match)
	if err == nil && report.Comparable() {
		sc.record = new(report.Record())
		a.history = a.history.With(*sc.record)
	}
	if before := a.finished[sc.match]; err != nil && before != nil {
		sc.result = before.result
	}
	maps.DeleteFunc(a.finished, func(match string, _ *scan) bool { return match != "" && sc.match != "" })
	a.finished[sc.match] = sc
}

// await joins a scan until it ends.
func (s *Service) await(ctx context.Context, match string, progress func(done, total int)) (*scan, error) {
	sc, err := s.join(ctx, match)
	if err != nil {
		return nil, err
	}
	defer s.scans.leave(sc)
	for tick := time.Tick(progressEvery); ; {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-sc.ended:
			return sc, sc.err
		case <-tick:
			progress(int(sc.done.Load()), int(sc.total.Load()))
		}
	}
}

// AuditMemory is Memory, and tells progress how many keys it has measured.
func (s *Service) AuditMemory(ctx context.Context, request analysis.MemoryRequest, progress func(done, total int)) (*MemoryResult, error) {
	sc, err := s.await(ctx, request.Match, progress)
	if err != nil {
		return nil, err
	}
	return sc.result, nil
}
