package importer

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
)

// BenchmarkImport loads a million rows in no order, of ten million users over 30 days.
func BenchmarkImport(b *testing.B) {
	const rows = 1_000_000
	for _, column := range []struct{ name, layout string }{{"days", time.DateOnly}, {"times", time.DateTime}, {"offsets", time.RFC3339}} {
		b.Run(column.name, func(b *testing.B) {
			random := rand.New(rand.NewPCG(1, 1))
			file := []byte("user_id,date,event\n")
			for range rows {
				when := testNow.Add(-time.Duration(random.IntN(30*24*60*60)) * time.Second)
				file = fmt.Appendf(file, "%d,%s,signin\n", random.IntN(10_000_000), when.Format(column.layout))
			}
			redis := redistest.Single(b)
			svc, err := service.Open(b.Context(), service.Config{Redis: redis.URL, Timezone: "Asia/Shanghai", Now: func() time.Time { return testNow }})
			if err != nil {
				b.Fatal(err)
			}
			defer svc.Close()
			for b.Loop() {
				if err := redis.Client.FlushAll(b.Context()).Err(); err != nil {
					b.Fatal(err)
				}
				if summary, err := Import(b.Context(), svc, bytes.NewReader(file), Options{}, nil); err != nil || summary.Rows != rows {
					b.Fatalf("%d rows: %v", summary.Rows, err)
				}
			}
			b.ReportMetric(float64(b.N)*rows/b.Elapsed().Seconds(), "rows/s")
		})
	}
}
