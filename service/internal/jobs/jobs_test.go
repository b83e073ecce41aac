package jobs

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestASlowAuditNeitherHoldsUpArchivingNorStartsWithEachRound(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // its clock moves on whenever everything waits
		runner := &Runner{
			jobs:     []job{{name: "archive"}, {name: "audit", background: true}},
			untilDue: func(time.Duration) time.Duration { return time.Minute },
		}
		ctx, cancel := context.WithTimeout(t.Context(), 25*time.Minute+time.Second)
		defer cancel()
		var archived, begun, ended atomic.Int32
		runner.schedule(ctx, func(j job) {
			if !j.background {
				archived.Add(1)
				return
			}
			begun.Add(1)
			time.Sleep(7 * time.Minute)
			ended.Add(1)
		})
		if archived.Load() != 26 || begun.Load() != 3 || ended.Load() != 3 {
			t.Errorf("in 25 minutes: %d rounds, and %d audits of which %d were waited for; want 26, 3 and 3", archived.Load(), begun.Load(), ended.Load())
		}
	})
}
