package ledger_test

import (
	"math/big"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"rollcall/service/amount"
	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/ledger"
)

func TestAPoolHasTheMomentsOfEachUsersTotal(t *testing.T) {
	var pool ledger.Pool // one for all cases, so that what a Reset leaves behind shows
	pattern := func(t *rapid.T, name string) []byte {
		return slices.Repeat([]byte{rapid.SampledFrom([]byte{0xFF, 0xAA, 0x0F, 0x81}).Draw(t, name)}, bitmap.Block)
	}
	has := func(users []byte, position uint32) bool { return users == nil || users[0]&(0x80>>(position%8)) != 0 }
	rapid.Check(t, func(t *rapid.T) {
		days := make([]ledger.Selection, rapid.IntRange(1, 3).Draw(t, "days"))
		counted, totals := make([][]byte, len(days)), map[uint32]amount.Amount{}
		for i := range days {
			entries := someEntries(t)
			table, err := ledger.Decode(sheetOf(entries).Encode(), nil)
			if err != nil {
				t.Fatal(err)
			}
			column := rapid.SampledFrom([]string{"revenue", "revenue", "revenue", "not kept"}).Draw(t, "column")
			if days[i].Add(table, column, nil); rapid.Bool().Draw(t, "some users") {
				counted[i] = pattern(t, "counted")
			}
			for _, e := range entries {
				if column != "revenue" {
					e.revenue = amount.Amount{}
				}
				if has(counted[i], e.position) {
					totals[e.position] = totals[e.position].Plus(e.revenue)
				}
			}
		}
		var (
			described                 = pattern(t, "described")
			wantUsers, wantSum, wants = [ledger.Stripes]int64{}, [ledger.Stripes]amount.Amount{}, [ledger.Stripes]big.Int{}
			scratch                   ledger.Scratch
		)
		for position, total := range totals {
			if stripe := position / ledger.StripeSize; has(described, position) {
				millionths := total.Times(1_000_000).Rat().Num()
				wantUsers[stripe], wantSum[stripe] = wantUsers[stripe]+1, wantSum[stripe].Plus(total)
				wants[stripe].Add(&wants[stripe], millionths.Mul(millionths, millionths))
			}
		}
		for stripe := range ledger.Stripes {
			for i := range days {
				pool.Add(&days[i], stripe, counted[i], &scratch)
			}
			got, squares := pool.Moments(described), new(big.Int)
			pool.Reset()
			for _, word := range slices.Backward(got.Squares[:]) {
				squares.Lsh(squares, 64).Add(squares, new(big.Int).SetUint64(word))
			}
			if got.Users != wantUsers[stripe] || got.Sum != wantSum[stripe] || squares.Cmp(&wants[stripe]) != 0 {
				t.Fatalf("stripe %d has %d users, %s and %s; want %d, %s and %s", stripe, got.Users, got.Sum, squares, wantUsers[stripe], wantSum[stripe], &wants[stripe])
			}
		}
	})
}
