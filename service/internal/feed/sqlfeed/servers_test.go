//go:build servers

package sqlfeed

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"rollcall/internal/redisproc/redistest"
	"rollcall/internal/sqltest"
	"rollcall/service/fault"
	"rollcall/service/internal/feed"
)

func TestOnRealServers(t *testing.T) {
	sqltest.Each(t, func(t *testing.T, server *sqltest.Server) {
		for name, test := range map[string]func(*testing.T, *sqltest.Database){
			"values":      testValuesAreExactText,
			"cursors":     testEveryKindOfCursorPagesByItsIndex,
			"late":        testLateCommits,
			"paid":        testRowsThatGetTheirCursorLater,
			"key":         testAKeyHidesAnEdit,
			"writes":      testAQueryCannotWrite,
			"session":     testTheServerTimesAStatementOut,
			"refusals":    testWhatCannotBeReadIsRefused,
			"encoding":    testATableInGBK,
			"tls":         testTLS,
			"newer table": testAColumnMayBeAdded,
		} {
			t.Run(name, func(t *testing.T) { test(t, server.NewDatabase(t, "")) })
		}
	})
}

func newSource(t *testing.T, config feed.Config) *source {
	t.Helper()
	config.Zone = time.UTC
	made, err := New(config)
	if err != nil {
		t.Fatal(err)
	}
	s := made.(*source)
	s.sizes = sizes{page: 3, window: 1000, stride: 1000, most: 10_000}
	return s
}

var errCaughtUp = errors.New("caught up")

// onceSink ends a Follow when it has caught up.
type onceSink struct{ *ledger }

func (s onceSink) Take(ctx context.Context, batch feed.Batch) error {
	s.caughtUp = false
	if err := s.ledger.Take(ctx, batch); err != nil || !s.caughtUp {
		return err
	}
	return errCaughtUp
}

func runOnce(t *testing.T, config feed.Config, sink *ledger) {
	t.Helper()
	if err := newSource(t, config).Follow(t.Context(), onceSink{sink}); !errors.Is(err, errCaughtUp) {
		t.Fatal(err)
	}
}

func wantCounted(t *testing.T, sink *ledger, want map[string]int) {
	t.Helper()
	if diff := cmp.Diff(want, sink.counted); diff != "" {
		t.Error(diff)
	}
}

func preview(t *testing.T, config feed.Config) (cells [][]string, err error) {
	t.Helper()
	source, err := New(config)
	if err != nil {
		return nil, err
	}
	_, batch, err := source.Preview(t.Context(), 10)
	for _, row := range batch.Rows {
		cells = append(cells, row.Cells)
	}
	return cells, err
}

func testValuesAreExactText(t *testing.T, db *sqltest.Database) {
	type value struct{ column, literal, want string }
	values := []value{
		{"DECIMAL(30,6)", "123456789012345678901234.567891", "123456789012345678901234.567891"},
		{"DECIMAL(9,3)", "-1.234", "-1.234"},
		{"BIGINT", "-9223372036854775807", "-9223372036854775807"},
		{"FLOAT4", "1234.567", "1234.567"},
		{"FLOAT4", "19.9", "19.9"},
		{"FLOAT8", "1234567890.12345", "1234567890.12345"},
		{"FLOAT8", "1e15", "1000000000000000"},
		{"UUID", "'123e4567-e89b-12d3-a456-426614174000'", "123e4567-e89b-12d3-a456-426614174000"},
		{"JSON", `'{"os": "ios"}'`, `{"os": "ios"}`},
		{"DATE", "'2026-03-04'", "2026-03-04"},
		{"TEXT", "'北京 🙂'", "北京 🙂"},
		{"INT", "NULL", ""},
	}
	// The server's zone is 5:30 ahead.
	if db.Server.Engine == sqltest.MariaDB {
		db.Run(t, "ALTER DATABASE "+db.Name+" CHARACTER SET utf8mb4")
		values = append(values, []value{
			{"BIGINT UNSIGNED", "18446744073709551615", "18446744073709551615"},
			{"INT(6) ZEROFILL", "42", "42"},
			{"BINARY(4)", "x'00ff10ab'", "00ff10ab"},
			{"VARCHAR(9) COLLATE utf8mb4_bin", "'Ann'", "Ann"},
			{"BIT(1)", "1", "1"},
			{"BIT(16)", "258", "258"},
			{"BOOL", "TRUE", "1"},
			{"ENUM('new','paid')", "'paid'", "paid"},
			{"DATETIME(3)", "'2026-03-04 01:00:00.250'", "2026-03-04 01:00:00.250"},
			{"TIMESTAMP NULL", "'2026-03-04 01:00:00'", "2026-03-03 19:30:00+00:00"},
			{"TIMESTAMP NULL", "NULL", ""},
			{"DATETIME", "'0000-00-00'", "0000-00-00 00:00:00"},
		}...)
	} else {
		values = append(values, []value{
			{"MONEY", "-1234.5", "-1234.50"},
			{"BYTEA", `'\x00ff10ab'`, "00ff10ab"},
			{"BOOL", "TRUE", "true"},
			{"BOOL", "NULL", ""},
			{"TIMESTAMP", "'2026-03-04 01:00:00.250'", "2026-03-04 01:00:00.25"},
			{"TIMESTAMPTZ", "'2026-03-04 01:00:00'", "2026-03-03 19:30:00+00:00"},
		}...)
	}
	columns, literals, want := []string{"id INT"}, []string{"1"}, []string{"1"}
	for i, v := range values {
		columns, literals, want = append(columns, fmt.Sprintf("c%d %s", i, v.column)), append(literals, v.literal), append(want, v.want)
	}
	db.Run(t, "CREATE TABLE orders ("+strings.Join(columns, ", ")+")", "INSERT INTO orders VALUES ("+strings.Join(literals, ", ")+")")
	got, err := preview(t, configOf(db.ReaderURL(t, "orders")))
	if diff := cmp.Diff([][]string{want}, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func testEveryKindOfCursorPagesByItsIndex(t *testing.T, db *sqltest.Database) {
	either := db.Server.Either
	for i, c := range []struct{ column, value string }{
		{"INT", "n - 3000"},
		{"BIGINT", "9007199254740990 + n"},
		{either("BIGINT UNSIGNED", "NUMERIC(20)"), "18446744073709500000 + n"},
		{either("DECIMAL(40,20)", "NUMERIC"), "1000000 + (n * 2 + 1) * 0.00000000000000000001"},
		{"DATE", either("'2000-01-01' + INTERVAL n DAY", "date '2000-01-01' + n")},
		{either("DATETIME(6)", "TIMESTAMP"), either("'2026-01-01' + INTERVAL n MICROSECOND", "date '2026-01-01' + n * interval '1 microsecond'")},
		{either("TIMESTAMP NULL", "TIMESTAMPTZ"), either("'2026-01-01' + INTERVAL n MINUTE", "date '2026-01-01' + n * interval '1 minute'")},
	} {
		t.Run(c.column, func(t *testing.T) {
			name := fmt.Sprint("t", i)
			insert := func(from, to int) string {
				numbers := either(fmt.Sprintf("(SELECT CAST(seq AS SIGNED) n FROM seq_%d_to_%d) s", from, to), fmt.Sprintf("generate_series(%d, %d) n", from, to))
				return fmt.Sprintf("INSERT INTO %s SELECT %s, n, 'paid' FROM %s", name, c.value, numbers)
			}
			db.Run(t, fmt.Sprintf("CREATE TABLE %s (at %s, n INT, status TEXT)", name, c.column), fmt.Sprintf("CREATE INDEX by_%s ON %[1]s (at)", name))
			config := feed.Config{URL: db.URL, Cursor: "Place", Query: "SELECT at AS place, n FROM " + name + " WHERE status = 'paid' ORDER BY at; -- all"}
			sink := newLedger()
			// Each cursor has a row, some two, and one more than a page.
			db.Run(t, insert(1, 20), insert(5, 9), insert(7, 7), insert(7, 7), insert(7, 7))
			runOnce(t, config, sink)
			sink.now = sink.now.Add(defaultLate)
			runOnce(t, config, sink)
			db.Run(t, insert(20, 25))
			runOnce(t, config, sink)
			total := 0
			for _, times := range sink.counted {
				total += times
			}
			p, _ := progressOf([]feed.Mark{sink.mark})
			if len(sink.counted) != 25 || total != 34 || sink.counted[string(p.Floor)+"|20"] != 2 {
				t.Errorf("the floor is %s, and the rows are %v", p.Floor, sink.counted)
			}

			db.Run(t, insert(26, 9000), either("ANALYZE TABLE ", "ANALYZE ")+name)
			table, err := newSource(t, config).open(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			defer table.db.close()
			if err := table.orderBy(config.Cursor, ""); err != nil {
				t.Fatal(err)
			}
			for _, s := range []span{{atLeast, "", 50}, {atLeast, p.Floor, 50}, {above, p.Floor, 50}, {equal, p.Floor, 0}} {
				plan := explain(t, db, table, s)
				if !strings.Contains(plan, either(`"key": "by_`, "using by_")) || strings.Contains(strings.ToLower(plan), "sort") {
					t.Errorf("%+v is read so:\n%s", s, plan)
				}
			}
		})
	}
}

func explain(t *testing.T, db *sqltest.Database, of *table, s span) (plan string) {
	t.Helper()
	statement, bound := of.statement(s)
	var args []any
	if bound != "" {
		args = append(args, strings.TrimSuffix(bound, inUTC))
	}
	rows, err := db.Query(db.Server.Either("SET STATEMENT time_zone = '+00:00' FOR EXPLAIN FORMAT=JSON ", "EXPLAIN ")+statement, args...)
	if err != nil {
		t.Fatal(err)
	}
	defer rows.Close()
	for rows.Next() {
		var line string
		if err := rows.Scan(&line); err != nil {
			t.Fatal(err)
		}
		plan += line + "\n"
	}
	return plan
}

func testLateCommits(t *testing.T, db *sqltest.Database) {
	db.Run(t, "CREATE TABLE orders (id SERIAL, buyer TEXT)")
	config, sink := configOf(db.ReaderURL(t, "orders")), newLedger()
	begin := func(buyer string) (commit, rollback func() error) {
		tx, err := db.Begin()
		if err == nil {
			_, err = tx.Exec("INSERT INTO orders (buyer) VALUES ('" + buyer + "')")
		}
		if err != nil {
			t.Fatal(err)
		}
		return tx.Commit, tx.Rollback
	}
	end := func(how func() error, wait time.Duration) {
		if err := how(); err != nil {
			t.Fatal(err)
		}
		sink.now = sink.now.Add(wait)
		runOnce(t, config, sink)
	}
	tooLate, _ := begin("too late")
	late, _ := begin("late")
	_, undone := begin("undone")
	prompt, _ := begin("prompt")
	end(prompt, 0)
	end(undone, defaultLate-time.Second)
	wantCounted(t, sink, map[string]int{"4|prompt": 1})
	end(late, 24*time.Hour) // the next run is long after the commit
	end(tooLate, 0)
	wantCounted(t, sink, map[string]int{"4|prompt": 1, "2|late": 1})
}

func testRowsThatGetTheirCursorLater(t *testing.T, db *sqltest.Database) {
	db.Run(t, "CREATE TABLE orders (id INT, paid_at "+db.Server.Either("DATETIME", "TIMESTAMP")+")",
		"INSERT INTO orders VALUES (1, NULL), (2, '2026-06-01 11:00:00'), (3, "+db.Server.Either("'0000-00-00'", "'-infinity'")+")")
	config, sink := configOf(db.URL), newLedger()
	config.Cursor = "paid_at"
	for range 3 {
		runOnce(t, config, sink)
		sink.now = sink.now.Add(tellEvery)
	}
	want := []string{`paid_at IS NULL: "paid_at" is NULL or a zero date in 2 rows, and a row is not read until it has a cursor`}
	if diff := cmp.Diff(want, sink.problems); diff != "" {
		t.Error(diff)
	}
	db.Run(t, "UPDATE orders SET paid_at = '2026-06-01 14:00:00' WHERE id = 1")
	runOnce(t, config, sink)
	wantCounted(t, sink, map[string]int{"1|2026-06-01 14:00:00": 1, "2|2026-06-01 11:00:00": 1})
}

func testAKeyHidesAnEdit(t *testing.T, db *sqltest.Database) {
	db.Run(t, "CREATE TABLE orders (id INT, total INT, note TEXT)", "INSERT INTO orders VALUES (1, 10, 'a')")
	plain, keyed := configOf(db.URL), configOf(db.URL)
	keyed.Key = "id"
	byCells, byKey := newLedger(), newLedger()
	byCells.used = []int{1}
	for _, change := range []string{"SELECT 1", "UPDATE orders SET note = 'b'", "UPDATE orders SET total = 12"} {
		db.Run(t, change)
		runOnce(t, plain, byCells)
		runOnce(t, keyed, byKey)
	}
	wantCounted(t, byCells, map[string]int{"1|10|": 1, "1|12|": 1})
	db.Run(t, "INSERT INTO orders VALUES (1, 99, 'c')")
	runOnce(t, keyed, byKey)
	wantCounted(t, byKey, map[string]int{"1|10|a": 1})
	if len(byKey.problems) != 1 || !strings.Contains(byKey.problems[0], "the key does not tell them apart") {
		t.Errorf("set aside %q", byKey.problems)
	}
}

func testAQueryCannotWrite(t *testing.T, db *sqltest.Database) {
	db.Run(t, "CREATE TABLE orders (id INT)", "INSERT INTO orders VALUES (1)", db.Server.Either(
		"CREATE FUNCTION purge_all() RETURNS INT BEGIN DELETE FROM orders; RETURN 1; END",
		"CREATE FUNCTION purge_all() RETURNS INT LANGUAGE sql AS 'DELETE FROM orders RETURNING 1'"))
	for query, want := range map[string]string{
		"SELECT purge_all() AS id":                                           db.Server.Either("READ ONLY", "read-only"),
		"DELETE FROM orders RETURNING id":                                    "syntax",
		"WITH gone AS (DELETE FROM orders RETURNING id) SELECT id FROM gone": db.Server.Either("syntax", "data-modifying"),
		"SELECT id FROM orders; DELETE FROM orders":                          "must be one SELECT",
	} {
		if _, err := preview(t, feed.Config{URL: db.URL, Query: query, Cursor: "id"}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", query, err)
		}
	}
	table, err := newSource(t, configOf(db.URL)).open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer table.db.close()
	if _, err := table.run(t.Context(), "SELECT 1 WHERE FALSE; COMMIT; DELETE FROM orders", "", nil); err == nil {
		t.Error("the server took three statements")
	}
	if rows, err := preview(t, configOf(db.URL)); len(rows) != 1 {
		t.Errorf("the table has %v, %v", rows, err)
	}
}

func testTheServerTimesAStatementOut(t *testing.T, db *sqltest.Database) {
	setting := db.Server.Either("@@max_statement_time", "current_setting('statement_timeout')")
	got, err := preview(t, feed.Config{URL: db.URL, Query: "SELECT 1 AS id, " + setting + " AS timeout", Cursor: "id"})
	if diff := cmp.Diff([][]string{{"1", db.Server.Either("120", "2min")}}, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func testWhatCannotBeReadIsRefused(t *testing.T, db *sqltest.Database) {
	db.Run(t, "CREATE TABLE orders (id INT, name TEXT, weight FLOAT8)", "CREATE TABLE wages (id INT)")
	reader := db.ReaderURL(t, "orders")
	for _, c := range []struct{ query, cursor, key, field, want string }{
		{"SELECT * FROM orders", "name", "", "cursor", `"name" cannot be a cursor`},
		{"SELECT * FROM orders", "", "", "cursor", "needs a cursor"},
		{"SELECT * FROM orders", "weight", "", "cursor", `"weight" cannot be a cursor`},
		{"SELECT * FROM orders", "id; --", "", "cursor", "it has id, name and weight"},
		{"SELECT * FROM orders", "id", "number", "key", `no column "number"`},
		{"SELECT id, name AS id FROM orders", "id", "", "query", "id"},
		{"SELECT * FROM wages", "id", "", "query", "denied"},
		{"SELECT * FORM orders", "id", "", "query", "syntax"},
		{"SELECT * FROM orders WHERE id > " + db.Server.Either("?", "$1"), "id", "", "query", "no parameter"},
	} {
		_, err := preview(t, feed.Config{URL: reader, Query: c.query, Cursor: c.cursor, Key: c.key})
		if err == nil || fault.From(err).Field != c.field || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
	db.Run(t, "INSERT INTO orders VALUES (1, 'a', 2)")
	if rows, err := preview(t, feed.Config{URL: reader, Query: "SELECT * FROM orders"}); err == nil || fmt.Sprint(rows) != "[[1 a 2]]" {
		t.Errorf("without a cursor, a preview has %v, %v", rows, err)
	}
	_, err := preview(t, configOf(strings.Replace(reader, "@127", "hunter2@127", 1)))
	if err == nil || strings.Contains(err.Error(), "hunter2") || !strings.Contains(err.Error(), "password") {
		t.Errorf("a wrong password gave %v", err)
	}
}

func testATableInGBK(t *testing.T, db *sqltest.Database) {
	db = db.Server.NewDatabase(t, db.Server.Either("CHARACTER SET gbk", "ENCODING 'EUC_CN' TEMPLATE template0"))
	quote := db.Server.Either("`", `"`)
	db.Run(t, "CREATE TABLE orders ("+quote+"编"+quote+quote+"号"+quote+" INT, 城市 TEXT)", "INSERT INTO orders VALUES (1, '北京')")
	config, sink := configOf(db.URL), newLedger()
	config.Cursor = "编" + quote + "号"
	runOnce(t, config, sink)
	wantCounted(t, sink, map[string]int{"1|北京": 1})
}

func testAColumnMayBeAdded(t *testing.T, db *sqltest.Database) {
	db.Run(t, "CREATE TABLE orders (id INT, total INT)", "INSERT INTO orders VALUES (1, 10)")
	sink := newLedger()
	runOnce(t, configOf(db.URL), sink)
	db.Run(t, "ALTER TABLE orders ADD note INT DEFAULT 7", "INSERT INTO orders VALUES (1, 20, 7)")
	runOnce(t, configOf(db.URL), sink)
	wantCounted(t, sink, map[string]int{"1|10": 1, "1|20|": 1})
}

func testTLS(t *testing.T, db *sqltest.Database) {
	strange, _, _ := redistest.Certificates(t)
	pem, err := os.ReadFile(strange)
	if err != nil {
		t.Fatal(err)
	}
	own, other := "ca="+base64.StdEncoding.EncodeToString([]byte(db.Server.Authority)), "ca="+url.QueryEscape(string(pem))
	byName := strings.Replace(db.URL, "127.0.0.1", "localhost", 1) // which the certificate lacks
	query := db.Server.Either(
		"SELECT 1 AS id, IF(variable_value = '', 'false', 'true') AS tls FROM information_schema.session_status WHERE variable_name = 'ssl_cipher'",
		"SELECT 1 AS id, ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()")
	for address, want := range map[string]string{
		db.URL:                                  "[[1 true]]",
		db.URL + "?sslmode=disable":             "[[1 false]]",
		db.URL + "?sslmode=require":             "[[1 true]]",
		db.URL + "?tls=true":                    "unknown authority",
		db.URL + "?tls=true&" + own:             "[[1 true]]",
		db.URL + "?" + other:                    "unknown authority",
		db.URL + "?sslmode=require&" + other:    "unknown authority",
		db.URL + "?sslmode=prefer&" + own:       "must not allow",
		byName + "?" + own:                      "not localhost",
		byName + "?ssl-mode=VERIFY_CA&" + own:   "[[1 true]]",
		byName + "?ssl-mode=VERIFY_CA&" + other: "unknown authority",
	} {
		if got := fmt.Sprint(preview(t, feed.Config{URL: address, Query: query, Cursor: "id"})); !strings.Contains(got, want) {
			t.Errorf("%.100s: got %s", address, got)
		}
	}
}
