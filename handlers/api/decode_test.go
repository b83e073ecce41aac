package api

import (
	"fmt"
	"strings"
	"testing"
)

func BenchmarkDecodeBatch(b *testing.B) {
	events := make([]string, 1000)
	for i := range events {
		events[i] = fmt.Sprintf(`{"event":"signin","user":"%d","time":"2026-12-01"}`, i*7919)
	}
	body := []byte(`{"events":[` + strings.Join(events, ",") + "]}")
	for b.Loop() {
		if batch, err := decode[eventBatch](body); err != nil || len(batch.Events) != len(events) {
			b.Fatalf("decoded %d events: %v", len(batch.Events), err)
		}
	}
	b.ReportMetric(float64(b.N*len(events))/b.Elapsed().Seconds(), "events/s")
}
