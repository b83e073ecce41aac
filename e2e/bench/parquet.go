package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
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
		var csv, parquet importRuns
		once := func(runs *importRuns, name string) error {
			return b.scratch(ctx, func(s *site) error {
				return runs.run(ctx, s, append([]string{filepath.Join(writer.dir, name), "--event", "order"}, row.flags...)...)
			})
		}
		for range b.runs {
			if err := errors.Join(once(&csv, "orders.csv"), once(&parquet, "orders.parquet")); err != nil {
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
