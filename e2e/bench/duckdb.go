package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// duckDBPrefix begins the names of the measurements that need DuckDB.
const duckDBPrefix = "duckdb-"

// findDuckDB checks the program, and makes its path hold in any directory. Without one it drops the measurements
// that need it. If any were chosen, note is a line for the report with DuckDB's version or its absence.
func (opt *options) findDuckDB(ctx context.Context, chosen []measurement) (possible []measurement, note string, err error) {
	others := slices.DeleteFunc(slices.Clone(chosen), func(m measurement) bool { return strings.HasPrefix(m.name, duckDBPrefix) })
	if len(others) == len(chosen) {
		return chosen, "", nil
	}
	if opt.duckDB == "" {
		return others, "**The rows against DuckDB are left out.** Put `duckdb` on PATH, or name it with -duckdb.\n", nil
	}
	version, err := outputOf(exec.CommandContext(ctx, opt.duckDB, "--version"))
	if err == nil && filepath.Base(opt.duckDB) != opt.duckDB {
		opt.duckDB, err = filepath.Abs(opt.duckDB)
	}
	if err != nil {
		return nil, "", fmt.Errorf("-duckdb: %w", err)
	}
	return chosen, fmt.Sprintf("DuckDB is %s.\n", strings.TrimSpace(string(version))), nil
}

// duckRows is the users of tenth as rows in a DuckDB file, and the dimensions in the store too.
// The table active has one row for each day and user, sorted that way.
var duckRows = &dataset{name: "DuckDB's rows", on: tenth, stored: []string{city.name, gender.name}, write: func(ctx context.Context, s *site) error {
	for _, d := range []dimension{city, gender} {
		if err := d.store(ctx, s); err != nil {
			return err
		}
	}
	err := s.duckDB.create(ctx, fmt.Sprintf(`
		CREATE TABLE active (day DATE NOT NULL, user_id UINTEGER NOT NULL);
		CREATE TABLE users (user_id UINTEGER NOT NULL, city %s NOT NULL, gender %s NOT NULL);`, city.enum(), gender.enum()))
	if err != nil {
		return err
	}
	err = s.duckDB.load(ctx, func(w *bufio.Writer) {
		for user := range s.Users {
			fmt.Fprintf(w, "%d,%s,%s\n", user, city.values[city.of(user)], gender.values[gender.of(user)])
		}
	}, fmt.Sprintf("COPY users FROM '%s' (HEADER false);", rowsFile))
	for day := s.Days.From; day <= s.Days.To && err == nil; day++ {
		err = s.duckDB.load(ctx, func(w *bufio.Writer) {
			for _, user := range s.activeOn(day) {
				_, _ = w.Write(append(strconv.AppendUint(w.AvailableBuffer(), uint64(user), 10), '\n')) // Flush reports a failure
			}
		}, fmt.Sprintf(`INSERT INTO active SELECT '%s', user_id FROM read_csv('%s', header = false, columns = {user_id: 'UINTEGER'});`, day, rowsFile))
	}
	return err
}}

func (d dimension) enum() string { return "ENUM ('" + strings.Join(d.values, "', '") + "')" }

// duckDB is DuckDB's program, and the directory of a database.
type duckDB struct{ program, dir string }

const rowsFile = "rows.csv"

// create makes a database with a script.
func (d *duckDB) create(ctx context.Context, script string) (err error) {
	if d.dir, err = os.MkdirTemp("", "rollcall-bench"); err == nil {
		_, err = d.run(ctx, script)
	}
	return err
}

// load runs a script that reads rowsFile.
func (d duckDB) load(ctx context.Context, rows func(*bufio.Writer), script string) error {
	if err := writeFile(filepath.Join(d.dir, rowsFile), "", rows); err != nil {
		return err
	}
	_, err := d.run(ctx, script)
	return err
}

// run gives each value of each result on a line, and stops at the first error. It reads no settings of the user's.
func (d duckDB) run(ctx context.Context, script string) (string, error) {
	cmd := exec.CommandContext(ctx, d.program, "-init", os.DevNull, "-batch", "-bail", "-list", "-noheader", "-separator", "\n", "rows.duckdb")
	cmd.Dir, cmd.Stdin = d.dir, strings.NewReader(script)
	output, err := outputOf(cmd)
	return string(output), err
}

// statement answers a question about some tables in DuckDB's SQL.
type statement struct {
	tables []string
	text   func(population) string
}

func (*statement) String() string { return "DuckDB, over rows" }

// answer first reads every column into DuckDB's memory, as a running server would have them. The time is by DuckDB's own timer.
func (q *statement) answer(ctx context.Context, s *site, p population) (answer, error) {
	var reading strings.Builder
	for _, table := range q.tables {
		fmt.Fprintf(&reading, "SELECT sum(hash(COLUMNS(*))) FROM %s;\n", table)
	}
	output, err := s.duckDB.run(ctx, fmt.Sprintf(`
.mode trash
%s
.mode list
.separator "\n"
.timer on
%s;
`, reading.String(), q.text(p)))
	if err != nil {
		return answer{}, err
	}
	values, timing, _ := strings.Cut(output, "Run Time (s): real ")
	var seconds float64
	if _, err := fmt.Sscan(timing, &seconds); err != nil {
		return answer{}, fmt.Errorf("no time in the output of DuckDB: %q", output)
	}
	got := answer{Took: time.Duration(seconds * float64(time.Second))}
	for value := range strings.FieldsSeq(values) {
		n, err := strconv.ParseInt(value, 10, 64)
		if err != nil {
			return answer{}, fmt.Errorf("the output of DuckDB: %w", err)
		}
		got.Numbers = append(got.Numbers, n)
	}
	return got, nil
}
