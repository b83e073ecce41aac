package service_test

import (
	"fmt"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"sync"
	"testing"

	"rollcall/service"
	"rollcall/service/period"
)

// dense is an event over two segments, large enough for the engine to cache what it derives. It keeps its own copy.
type dense struct {
	*fixture
	days map[period.Day]*big.Int
}

const denseBytes = 130_000

func newDense(t *testing.T, days period.Range) *dense {
	d := &dense{newFixture(t), map[period.Day]*big.Int{}}
	random := rand.NewChaCha8([32]byte{1})
	batch, err := d.NewBatch(t.Context())
	d.must(err)
	for day := days.From; day <= days.To; day++ {
		plain, mask := make([]byte, denseBytes), make([]byte, denseBytes)
		_, _ = random.Read(plain)
		for range 4 { // one user in 32
			_, _ = random.Read(mask)
			for i := range plain {
				plain[i] &= mask[i]
			}
		}
		d.days[day] = new(big.Int).SetBytes(plain)
		d.must(batch.AddBitmap("read", day, plain))
	}
	d.must(batch.Commit(t.Context(), nil))
	return d
}

func (d *dense) union(days period.Range) *big.Int {
	all := new(big.Int)
	for day, users := range d.days {
		if days.Contains(day) {
			all.Or(all, users)
		}
	}
	return all
}

func denseBit(user int) int { return 8*denseBytes - 1 - user }

func ones(set *big.Int) (count int) {
	for _, word := range set.Bits() {
		count += bits.OnesCount(uint(word))
	}
	return count
}

func TestKeptUnionsFollowLateWritesLossAndDeletion(t *testing.T) {
	t.Parallel()
	days := period.Range{From: period.Date(2026, 9, 20), To: period.Date(2026, 12, 5)}
	d := newDense(t, days)
	check := func(state string) {
		t.Helper()
		for _, from := range []period.Day{days.From, days.From, days.From + 3} { // computed, recalled whole, and from kept months
			asked := period.Range{From: from, To: days.To}
			d.expect(fmt.Sprintf("read[%s]", asked), fmt.Sprint(ones(d.union(asked)), " ", state))
		}
	}
	check("complete")

	late, absent := period.Date(2026, 10, 9), 0
	for all := d.union(days); all.Bit(denseBit(absent)) == 1; {
		absent++
	}
	d.record("read", late.String(), service.UserID(fmt.Sprint(absent)))
	d.days[late].SetBit(d.days[late], denseBit(absent), 1)
	check("complete")

	d.must(d.DeleteDays(t.Context(), service.DayRange{Event: "read", From: "2026-11-02", To: "2026-11-02"}))
	delete(d.days, period.Date(2026, 11, 2))
	check("partial")

	d.must(d.redis.Client.Del(t.Context(), d.keys("*:day:2026-10-09:read")...).Err())
	delete(d.days, late)
	check("partial")
}

func TestAKeptValueFollowsAMove(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	batch, err := f.NewBatch(t.Context())
	f.must(err)
	for user := range 300_000 {
		f.must(batch.SetValue("city", fmt.Sprint(3*user), fmt.Sprint("c", user%100)))
	}
	f.must(batch.Commit(t.Context(), nil))
	f.expect("city = c7", "3000 complete")
	f.expect("city = c7 and id in 0..449999", "1500 complete")
	f.move("c7", "0")
	f.expect("city = c7 and id in 0..449998", "1501 complete")
	f.expect("city in (c0, c7)", "6000 complete")
	f.expect("city = c0", "2999 complete")
}

func TestQuestionsAskedTogetherEachIncludeTheAskersWrite(t *testing.T) {
	t.Parallel()
	days := period.Range{From: period.Date(2026, 8, 1), To: period.Date(2026, 12, 5)}
	d := newDense(t, days)
	d.record("read", "2026-12-01", "1040000")
	base := int64(ones(d.union(days))) + 1
	var (
		askers  sync.WaitGroup
		mu      sync.Mutex
		written int64
	)
	for asker := range 12 {
		askers.Go(func() {
			event := service.Event{Event: "read", User: service.UserID(fmt.Sprint(1_040_001 + asker)), Time: "2026-12-01"}
			_, err := d.Record(t.Context(), event)
			mu.Lock()
			written++
			least := base + written
			mu.Unlock()
			result, askErr := d.Count(t.Context(), service.CountRequest{Query: "read[ever]"})
			if err != nil || askErr != nil || *result.Count < least {
				t.Errorf("got %+v (%v, %v), want at least %d", result, err, askErr, least)
			}
		})
	}
	askers.Wait()
}

func TestAHistoryLargerThanTheCacheIsKeptAsMonths(t *testing.T) {
	t.Parallel()
	days := period.Range{From: period.Date(2026, 9, 1), To: period.Date(2026, 11, 30)}
	d := newDense(t, days)
	var err error
	d.Service, err = d.open(service.Config{Redis: d.redis.URL, CacheSize: 4_000_000}) // a third of the days
	d.must(err)
	d.expect("read[ever]", fmt.Sprint(ones(d.union(days)), " complete"))
	first := d.CacheUse()
	d.expect("read[ever] and id in 0..2000000", fmt.Sprint(ones(d.union(days)), " complete"))
	// The second segment is too small to be kept as months.
	if read := d.CacheUse().Misses - first.Misses; read > uint64(days.Len()) || first.Bytes > 2_000_000 {
		t.Errorf("the first question left %d bytes in the cache, and the second read %d sets", first.Bytes, read)
	}
}
