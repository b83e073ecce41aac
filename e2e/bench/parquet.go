package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// parquetImport imports the same orders from a CSV and from Parquet, as DuckDB writes each by default.
var parquetImport = measurement{name: duckDBPrefix + "parquet", take: func(ctx context.Context, b *bench) error {
	p, rows, writer := past(b.size), b.Users/50, duckDB{program: b.duckDB}
	err := writer.create(ctx, fmt.Sprintf(`
		CREATE TEMP TABLE orders AS SELECT i AS order_id, (hash(i, 1) %% %d)::BIGINT AS user_id, TIMESTAMP '%s' + to_seconds((hash(i, 2) %% %d)::BIGINT) AS paid_at,
			(hash(i, 3) %% 50000 / 100)::DECIMAL(10, 2) AS paid, ['ios', 'android', 'web'][1 + i %% 3] AS platform FROM range(%d) r(i);
		COPY orders TO 'orders.csv';
		COPY orders TO 'orders.parquet';`, b.Users/10, p.Days.From, p.Days.Len()*24*60*60, rows))
	defer os.RemoveAll(writer.dir)
	if err != nil {
		return err
	}
	for _, row := range []struct {
		goal, with string
		flags      []string
	}{{"parquet", "", nil}, {"parquet-amount", " with an amount", []string{"--amount", "paid"}}} {
		var csv, parquet fileImport
		for range b.runs {
			if err := csv.run(ctx, b, filepath.Join(writer.dir, "orders.csv"), row.flags); err != nil {
				return err
			}
			if err := parquet.run(ctx, b, filepath.Join(writer.dir, "orders.parquet"), row.flags); err != nil {
				return err
			}
		}
		if parquet.summary != csv.summary {
			return fmt.Errorf("the Parquet gave\n%s\nand the CSV\n%s", parquet.summary, csv.summary)
		}
		goal, work := duckDBPrefix+row.goal, fmt.Sprintf("importing %s rows%s", comma(rows), row.with)
		b.addPair(goal, work+" from Parquet", "the same CSV", csv.took, parquet.took)
		b.addPeak(goal+"/peak", "peak memory while "+work+" from Parquet", parquet.peak)
		b.addPeak(goal+"/csv-peak", "peak memory while "+work+" from the same CSV", csv.peak)
	}
	return nil
}}

// fileImport is the runs of one file, each of the whole command and into an empty server.
type fileImport struct {
	took    times
	peak    int64
	summary string
}

func (f *fileImport) run(ctx context.Context, b *bench, path string, flags []string) error {
	return b.scratch(ctx, func(s *site) error {
		cmd, err := s.command(ctx, append([]string{"import", path, "--event", "order"}, flags...)...)
		if err != nil {
			return err
		}
		began := time.Now()
		output, err := outputOf(cmd)
		if err != nil {
			return err
		}
		f.took = append(f.took, time.Since(began))
		f.summary, _, _ = strings.Cut(string(output), peakLabel)
		peak, err := numberAfter(output, peakLabel)
		f.peak = max(f.peak, peak)
		return err
	})
}
