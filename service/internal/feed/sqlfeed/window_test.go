package sqlfeed

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"rollcall/service/internal/feed"
)

// memoryTable has committed rows of a cursor and one more cell. Like a database, it gives those that share a cursor in any order.
type memoryTable struct {
	rows    [][]string
	shuffle *rand.Rand
	// before, if set, is called before each statement.
	before   func()
	rowsRead int
}

func newMemoryTable(seed uint64) *memoryTable {
	return &memoryTable{shuffle: rand.New(rand.NewPCG(seed, 0))}
}

// compareCells suits times, and integers from 0.
func compareCells(a, b string) int {
	if len(a) != len(b) {
		return len(a) - len(b)
	}
	return strings.Compare(a, b)
}

func (m *memoryTable) add(at, cell string) { m.rows = append(m.rows, []string{at, cell}) }

func (m *memoryTable) read(_ context.Context, s span, each func([]string) error) error {
	if m.before != nil {
		m.before()
	}
	rows := slices.DeleteFunc(slices.Clone(m.rows), func(row []string) bool {
		order := compareCells(row[0], string(s.value))
		return order < 0 || order == 0 && s.comparison == above || order > 0 && s.comparison == equal
	})
	m.shuffle.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	slices.SortFunc(rows, func(a, b []string) int { return compareCells(a[0], b[0]) })
	if s.limit > 0 {
		rows = rows[:min(len(rows), s.limit)]
	}
	for _, row := range rows {
		m.rowsRead++
		if err := each(row); err != nil {
			return err
		}
	}
	return nil
}

func (m *memoryTable) counts() map[string]int {
	counts := map[string]int{}
	for _, row := range m.rows {
		counts[strings.Join(row, "|")]++
	}
	return counts
}

const testLate = time.Minute

var smallSizes = sizes{page: 4, window: 10, stride: 40, most: 100}

func (m *memoryTable) window(sink *ledger, of kind, z sizes) *window {
	return &window{pager: pager{read: m.read, size: z.page, kind: of, naming: []int{1}}, sizes: z, sink: sink, column: "at", late: testLate, zone: time.UTC}
}

// catchUp is a run from cron.
func catchUp(ctx context.Context, w *window) error {
	err := w.resume(ctx)
	for more := true; more && err == nil; {
		more, err = w.sweep(ctx)
	}
	return err
}

func mustCatchUp(t *testing.T, w *window) {
	t.Helper()
	if err := catchUp(t.Context(), w); err != nil {
		t.Fatal(err)
	}
}

func TestEveryRowCountsOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		z := sizes{page: rapid.IntRange(1, 5).Draw(t, "page"), window: rapid.IntRange(3, 20).Draw(t, "window"), most: 10_000}
		z.stride = z.window * rapid.IntRange(1, 4).Draw(t, "stride")
		next := rapid.SampledFrom([]uint64{0, 1<<53 - 5, 1<<64 - 10_000}).Draw(t, "first")
		table, sink := newMemoryTable(rapid.Uint64().Draw(t, "order")), newLedger()

		type openRow struct {
			at, cell string
			begun    time.Time
		}
		var open []openRow
		// commit commits those that it is asked to, and first any that would otherwise pass a stated limit.
		var commit func(asked func(openRow) bool)
		commit = func(asked func(openRow) bool) {
			before := len(open)
			open = slices.DeleteFunc(open, func(row openRow) bool {
				overtaken := 0
				for _, other := range table.rows {
					if compareCells(other[0], row.at) > 0 {
						overtaken++
					}
				}
				if !asked(row) && overtaken < z.window && sink.now.Sub(row.begun) < testLate {
					return false
				}
				table.add(row.at, row.cell)
				return true
			})
			if len(open) < before {
				commit(func(openRow) bool { return false })
			}
		}
		// The world moves between any two statements, so also in the midst of a sweep.
		move := func() {
			for range rapid.SampledFrom([]int{0, 0, 0, 1, 2, 9}).Draw(t, "begun") {
				next += rapid.SampledFrom([]uint64{0, 0, 1, 1, 1, 3}).Draw(t, "step")
				open = append(open, openRow{strconv.FormatUint(next, 10), rapid.SampledFrom([]string{"a", "b", ""}).Draw(t, "cell"), sink.now})
			}
			sink.now = sink.now.Add(rapid.SampledFrom([]time.Duration{0, 0, testLate / 7, testLate / 2, testLate}).Draw(t, "wait"))
			commit(func(openRow) bool { return rapid.IntRange(0, 2).Draw(t, "commits") == 0 })
		}
		moves, writes := 0, -1
		table.before = func() {
			if moves--; moves >= 0 {
				move()
			}
		}
		sink.before = func() error {
			if writes--; writes == -1 {
				return errCrash
			}
			return nil
		}

		// Two readers, as when one has lost its lock and not yet noticed.
		var readers [2]*window
		for range rapid.IntRange(1, 25).Draw(t, "sweeps") {
			move()
			moves, writes = rapid.IntRange(0, 3).Draw(t, "moves"), rapid.IntRange(-8, 8).Draw(t, "writes")
			reader := &readers[rapid.SampledFrom([]int{0, 0, 0, 1}).Draw(t, "reader")]
			var err error
			if *reader == nil || rapid.IntRange(0, 5).Draw(t, "restart") == 5 {
				*reader = table.window(sink, exact, z)
				err = (*reader).resume(t.Context())
			}
			if err == nil {
				_, err = (*reader).sweep(t.Context())
			}
			if errors.Is(err, errCrash) {
				*reader = nil
			} else if err != nil {
				t.Fatal(err)
			}
		}
		commit(func(openRow) bool { return true })
		moves, writes = 0, -1
		if err := catchUp(t.Context(), table.window(sink, exact, z)); err != nil {
			t.Fatal(err)
		}
		if want := table.counts(); !maps.Equal(want, sink.counted) {
			t.Fatal(cmp.Diff(want, sink.counted))
		}
	})
}

func TestABacklogIsLinearAndBounded(t *testing.T) {
	table, sink := newMemoryTable(1), newLedger()
	for i := range 1000 {
		table.add(strconv.Itoa(i), "a")
	}
	z := sizes{page: 10, window: 20, stride: 80, most: 250}
	mustCatchUp(t, table.window(sink, exact, z))
	if sink.given != 1000 || len(sink.counted) != 1000 || table.rowsRead > 3000 || len(sink.tickets) > z.most {
		t.Errorf("gave %d rows, counted %d, read %d and kept %d tickets", sink.given, len(sink.counted), table.rowsRead, len(sink.tickets))
	}
}

func TestAQuietTableIsNotWrittenAgainAndItsWindowCloses(t *testing.T) {
	table, sink := newMemoryTable(1), newLedger()
	for i := range 8 {
		table.add(strconv.Itoa(i), "a")
	}
	for range 4 {
		table.rowsRead = 0
		mustCatchUp(t, table.window(sink, exact, smallSizes))
		sink.now = sink.now.Add(testLate)
	}
	// The last row is read to resume, and again by the sweep.
	if sink.given != 8 || table.rowsRead != 2 {
		t.Errorf("gave %d rows, and the last run read %d", sink.given, table.rowsRead)
	}
}

func TestACursorInTheFutureHidesNothing(t *testing.T) {
	paris, err := time.LoadLocation("Europe/Paris")
	if err != nil {
		t.Fatal(err)
	}
	// The clocks of Paris go back from 03:00 to 02:00 at 01:00 UTC.
	for _, of := range []kind{wallTime, instant} {
		table, sink := newMemoryTable(1), newLedger()
		sink.now = time.Date(2026, 10, 24, 23, 0, 0, 0, time.UTC)
		text := func(at time.Time) string {
			if of == instant {
				return at.Format(time.DateTime) + inUTC
			}
			return at.In(paris).Format(time.DateTime)
		}
		table.add(text(sink.now.AddDate(70, 0, 0)), "typo")
		for i := range 30 {
			table.add(text(sink.now), fmt.Sprint(i))
			w := table.window(sink, of, defaultSizes)
			w.zone = paris
			mustCatchUp(t, w)
			sink.now = sink.now.Add(7 * time.Minute)
		}
		if diff := cmp.Diff(table.counts(), sink.counted); diff != "" {
			t.Error(diff)
		}
		if p, _ := progressOf([]feed.Mark{sink.mark}); string(p.Floor) != text(sink.now.Add(-14*time.Minute)) {
			t.Errorf("at %s the floor is %s", sink.now, p.Floor)
		}
	}
}

func TestTooManyRowsWithOneCursorAreRefused(t *testing.T) {
	table, sink := newMemoryTable(1), newLedger()
	for range smallSizes.most + 1 {
		table.add("7", "a")
	}
	err := catchUp(t.Context(), table.window(sink, exact, smallSizes))
	if err == nil || !strings.Contains(err.Error(), `share values of "at"`) || sink.caughtUp {
		t.Errorf("got %v", err)
	}
}

func TestCursorsKeepTheirOrder(t *testing.T) {
	for _, rising := range [][]cursor{
		{"", "-1" + cursor(strings.Repeat("0", 60)), "-9007199254740993", "-9007199254740992", "-1.5", "-0.001", "0", "0.001", "1", "2",
			"9007199254740992", "9007199254740993", "18446744073709551614", "18446744073709551615", "NaN"},
		{"", "0001-01-01", "2026-12-31", "2026-12-31 00:00:00.000001", "2026-12-31 23:59:59.5", "2027-01-01", "10000-01-01", "infinity"},
		{"2026-12-31 23:59:59+00:00", "2026-12-31 23:59:59.000001+00:00", "2026-12-31 23:59:59.1+00:00"},
	} {
		for i, high := range rising[1:] {
			low := rising[i]
			from, to := position(low.rounded()), position(high.rounded())
			if !low.below(high) || high.below(low) || high.below(high) || from > to || from < 0 || to >= 1<<53 {
				t.Errorf("%q at %d is not below %q at %d", low, from, high, to)
			}
		}
	}
}
