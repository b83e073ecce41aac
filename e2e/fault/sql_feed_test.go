//go:build servers

package fault_test

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
	"sync"
	"testing"

	"rollcall/internal/redisproc/redistest"
	"rollcall/internal/sqltest"
	"rollcall/service"
	"rollcall/service/intake"
)

// salesTable has a serial id, and a batch that many rows share.
type salesTable struct {
	*sqltest.Database
	batches int
	setup   intake.FeedSetup
}

func newSalesTable(t *testing.T, server *sqltest.Server, cursor string) *salesTable {
	db := server.NewDatabase(t, "")
	db.Run(t, "CREATE TABLE sales (id SERIAL, batch INT, user_id TEXT, day DATE, revenue DECIMAL(9,2), platform TEXT)")
	return &salesTable{Database: db, setup: intake.FeedSetup{
		Name: "sales", URL: db.ReaderURL(t, "sales"), FeedTable: intake.FeedTable{Query: "SELECT * FROM sales;", Cursor: cursor},
		FeedColumns: intake.FeedColumns{Event: "pay", UserColumn: "user_id", TimeColumn: "day", Amounts: []string{"revenue"}, Properties: []string{"platform"}},
	}}
}

func (s *salesTable) insert(sales []sale) string {
	s.batches++
	rows := make([]string, len(sales))
	for i, sale := range sales {
		rows[i] = fmt.Sprintf("(%d, '%s', '%s', %s, '%s')", s.batches, sale.user, sale.day, cents(sale.cents), sale.platform)
	}
	return "INSERT INTO sales (batch, user_id, day, revenue, platform) VALUES " + strings.Join(rows, ", ")
}

func TestServeIsKilledDuringASQLFeed(t *testing.T) {
	sqltest.Each(t, func(t *testing.T, server *sqltest.Server) {
		t.Run("late commits", func(t *testing.T) {
			table := newSalesTable(t, server, "id")
			var open []*sql.Tx
			put := func(sales []sale) {
				tx, err := table.Begin()
				must(t, err)
				_, err = tx.Exec(table.insert(sales[:5]))
				must(t, err)
				open = append(open, tx)
				table.Run(t, table.insert(sales[5:]))
			}
			commit := func(string) {
				for _, tx := range open {
					must(t, tx.Commit())
				}
				open = nil
			}
			feedTrial{redis: redistest.Single(t), setup: table.setup, put: put, bury: commit, backlog: 14_000, job: "real-serve", kills: 8, seed: 1}.run(t)
		})
		t.Run("ties and a rising floor", func(t *testing.T) {
			table := newSalesTable(t, server, "batch")
			table.setup.Late = "0s"
			put := func(sales []sale) {
				table.batches-- // half of them join the last batch
				table.Run(t, table.insert(sales[:len(sales)/2]), table.insert(sales[len(sales)/2:]))
			}
			feedTrial{redis: redistest.Cluster(t), setup: table.setup, put: put, backlog: 14_000, job: "real-serve", kills: 8, seed: 2}.run(t)
		})
	})
}

func TestASQLFeedRidesOutARestart(t *testing.T) {
	sqltest.Each(t, func(t *testing.T, server *sqltest.Server) {
		table, svc := newSalesTable(t, server, "batch"), open(t, redistest.Single(t).URL)
		in := intake.New(svc)
		feed, err := in.AddFeed(t.Context(), "ann", table.setup)
		must(t, err)
		ctx, stop := context.WithCancel(t.Context())
		var following sync.WaitGroup
		defer following.Wait()
		defer stop()
		following.Go(func() { in.FollowFeeds(ctx, func(string, error) {}) })
		await := func(what string, done func(intake.FeedStatus) bool) (status intake.FeedStatus) {
			redistest.Await(t, what, func() bool {
				status, err = in.Feed(ctx, feed.ID)
				must(t, err)
				return done(status)
			})
			return status
		}

		// More rows share the first cursor than a page holds, and each has equals.
		var sales []sale
		for range 8 {
			sales = append(sales, salesOf(1990)...)
		}
		table.Run(t, table.insert(sales))
		await("the first rows", func(s intake.FeedStatus) bool { return s.Taken == int64(len(sales)) })
		server.Stop()
		failing := await("a failure", func(s intake.FeedStatus) bool { return s.State == intake.FeedFailing })
		if said := failing.LastError.Message; !strings.Contains(said, failing.Address) || strings.Contains(said, "w0rd") {
			t.Errorf("the error is %q", said)
		}
		server.Restart(t)
		table.SetMaxIdleConns(0)
		table.Run(t, table.insert(salesOf(500)))
		sales = append(sales, salesOf(500)...)
		await("the next rows", func(s intake.FeedStatus) bool { return s.Taken >= int64(len(sales)) })
		must(t, in.CatchUp(ctx, feed.ID))
		wantSales(t, svc, sales)
	})
}

func TestASQLFeedReadsTimesAndSetsBadRowsAside(t *testing.T) {
	sqltest.Each(t, func(t *testing.T, server *sqltest.Server) {
		db, svc := server.NewDatabase(t, ""), open(t, redistest.Single(t).URL)
		// The server is 5:30 ahead of the store, so its early morning is the day before. New York's late evening is the day after.
		db.Run(t, "CREATE TABLE sales (id INT, user_id BIGINT, paid DECIMAL(9,3), "+server.Either("wall DATETIME, instant TIMESTAMP NULL)", "wall TIMESTAMP, instant TIMESTAMPTZ)"),
			"INSERT INTO sales VALUES (1, 9007199254740993, 1.234, '2026-12-22 23:00:00.5', '2026-12-22 05:00:00.5')",
			"INSERT INTO sales VALUES (2, 7, 1, "+server.Either("'0000-00-00', '0000-00-00')", "'infinity', 'infinity')"))
		in := intake.New(svc)
		for column, day := range map[string]string{"wall": "2026-12-23", "instant": "2026-12-21"} {
			feed, err := in.AddFeed(t.Context(), "ann", intake.FeedSetup{
				Name: column, URL: db.URL, FeedTable: intake.FeedTable{Query: "SELECT * FROM sales", Cursor: "id"},
				FeedColumns: intake.FeedColumns{Event: column, TimeColumn: column, Amounts: []string{"paid"}, FileTimezone: "America/New_York"},
			})
			must(t, err)
			must(t, in.CatchUp(t.Context(), feed.ID))
			must(t, in.CatchUp(t.Context(), feed.ID))
			wantMembers(t, svc, column+"["+day+"]", []string{"9007199254740993"})
			sum, err := svc.Metric(t.Context(), service.MetricRequest{Metric: "sum(" + column + "[" + day + "], paid)"})
			must(t, err)
			status, err := in.Feed(t.Context(), feed.ID)
			if must(t, err); sum.Value.String() != "1.234" || status.Taken != 1 || status.SetAside != 1 {
				t.Errorf("by %s the sum is %s, with %d rows taken and %d set aside", column, sum.Value, status.Taken, status.SetAside)
			}
		}
	})
}
