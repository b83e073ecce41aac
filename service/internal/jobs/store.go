package jobs

import (
	"context"
	"time"

	"rollcall/service/internal/admin"
	"rollcall/service/internal/attach"
	"rollcall/service/internal/audit"
	"rollcall/service/internal/backend"
	"rollcall/service/internal/write"
)

// ForStore lists the jobs of a store, in the order of a round. Of all the processes
// that have the store open, only one runs a job at a time.
func ForStore(writes *write.Service, attachments *attach.Service, audits *audit.Service) *Runner {
	jobs := []job{
		{name: attach.ArchiveJob, run: attachments.ArchiveAll},
		{name: "erase", run: writes.FinishErasures},
		{name: admin.TrimJob, run: writes.Store.Trim},
		{name: "aside", run: writes.Store.ExpireAside},
		{name: "pack", run: func(ctx context.Context) error { return writes.Store.Pack(ctx, nil) }, background: true},
		{name: "audit", run: audits.Record, background: true},
	}
	for i, j := range jobs {
		jobs[i].run = func(ctx context.Context) error { return runLocked(ctx, writes.Backend, j) }
	}
	return &Runner{jobs: jobs, pause: func() time.Duration { return attachments.UntilDue(interval) }}
}

// runLocked does a job under the lock of its name, or nothing if the lock is taken.
func runLocked(ctx context.Context, b *backend.Backend, j job) error {
	// Since it was opened, the store may have been given a newer format, or a restore may have begun.
	if _, err := b.Store.Settings(ctx); err != nil {
		return err
	}
	_, err := b.Conn.WithLock(ctx, b.Store.LockKey(j.name), j.run)
	return err
}
