package ledger_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"rollcall/service/amount"
	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/ledger"
)

// entry is one occurrence of the naive model, which keeps a list of them.
type entry struct {
	position uint32
	platform string
	revenue  amount.Amount
}

func (e entry) addTo(add func(uint32, ledger.Combination, ...ledger.Cell)) {
	add(e.position, ledger.Combine([]string{"version", "platform"}, []string{"", e.platform}),
		ledger.Cell{Column: ledger.Times, Value: amount.Whole(1)}, ledger.Cell{Column: "revenue", Value: e.revenue})
}

// someEntries draws occurrences that crowd a few users or spread over the segment, with values of any size and scale.
func someEntries(t *rapid.T) []entry {
	dice := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	spread := rapid.SampledFrom([]uint32{3, 300, 70_000, bitmap.Size}).Draw(t, "spread")
	size, unit := int64(1)<<rapid.IntRange(0, 62).Draw(t, "bits"), rapid.SampledFrom([]int64{1, 10_000, 1_000_000_000}).Draw(t, "unit")
	platforms := []string{"ios", "", "android", "ios 2"}[:rapid.IntRange(1, 4).Draw(t, "platforms")]
	entries := make([]entry, rapid.SampledFrom([]int{0, 1, 7, 600, 6000}).Draw(t, "entries"))
	for i := range entries {
		entries[i] = entry{bitmap.Size - 1 - dice.Uint32N(spread), platforms[dice.IntN(len(platforms))], amount.Millionths(dice.Int64N(size) - size/4).Times(unit)}
	}
	return entries
}

func sheetOf(entries []entry) *ledger.Sheet {
	var sheet ledger.Sheet
	for _, e := range entries {
		e.addTo(sheet.Add)
	}
	return &sheet
}

func TestBlocksAddUpAsTheirOccurrencesDo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		model := someEntries(t)
		first := sheetOf(model)
		encoded, set := first.Encode(), first.Users().Packed()
		if len(model) > 0 && rapid.Bool().Draw(t, "borrows") {
			encoded = first.EncodeBeside(set)
		}
		for range rapid.IntRange(0, 3).Draw(t, "blocks") {
			var cleared bitmap.Set
			if rapid.Bool().Draw(t, "clears") {
				cleared = sheetOf(someEntries(t)).Users()
			}
			more := someEntries(t)
			model = append(slices.DeleteFunc(model, func(e entry) bool { return cleared.Contains(e.position) }), more...)
			encoded = append(encoded, sheetOf(more).EncodeAfter(cleared)...)
		}
		table, err := ledger.Decode(encoded, set)
		if err == nil && rapid.Bool().Draw(t, "folded") {
			table, err = ledger.Decode(table.Sheet().Encode(), nil)
		}
		if err != nil {
			t.Fatal(err)
		}
		expectRows(t, table, model, rapid.SampledFrom([]string{"ios", "", "nobody's"}).Draw(t, "left out"))
	})
}

// expectRows holds every way of reading a table to the model, under a filter that leaves out one platform.
func expectRows(t *rapid.T, table *ledger.Table, model []entry, leftOut string) {
	var (
		rows    ledger.Selection
		scratch ledger.Scratch
		codeOf  [ledger.StripeSize]uint16
		even    = slices.Repeat([]byte{0xAA}, bitmap.Block)

		want, got                  = map[uint32]amount.Amount{}, map[uint32]amount.Amount{}
		wantByCode, gotByCode      [2]amount.Amount
		gotForEveryone, gotForEven amount.Amount
	)
	for _, e := range model {
		if e.platform != leftOut {
			want[e.position], wantByCode[e.position%2] = want[e.position].Plus(e.revenue), wantByCode[e.position%2].Plus(e.revenue)
		}
	}
	for place := range codeOf {
		codeOf[place] = uint16(place % 2)
	}
	test := ledger.Test{Below: rapid.Bool().Draw(t, "below"), Equal: rapid.Bool().Draw(t, "equal"), Above: rapid.Bool().Draw(t, "above")}
	if len(model) > 0 {
		test.Than = want[model[0].position].Plus(amount.Millionths(rapid.Int64Range(-1, 1).Draw(t, "beside")))
	}
	passing := make([]byte, ledger.Stripes*bitmap.Block)
	rows.Add(table, "revenue", func(c ledger.Combination) bool { return c.Value("platform") != leftOut })
	for stripe := range ledger.Stripes {
		rows.MarkPassing(stripe, test, passing[stripe*bitmap.Block:], &scratch)
		places, totals := rows.PerUser(stripe, &scratch)
		for i, place := range places {
			got[uint32(stripe*ledger.StripeSize)+place] = totals[i]
		}
		for code, total := range rows.SumByCode(stripe, nil, &codeOf, 2, &scratch) {
			gotByCode[code] = gotByCode[code].Plus(total)
		}
		gotForEveryone, gotForEven = gotForEveryone.Plus(rows.Sum(stripe, nil, &scratch)), gotForEven.Plus(rows.Sum(stripe, even, &scratch))
	}
	if !maps.Equal(got, want) {
		t.Fatalf("the users' totals are %v, want %v", got, want)
	}
	if gotByCode != wantByCode || gotForEven != wantByCode[0] || gotForEveryone != wantByCode[0].Plus(wantByCode[1]) {
		t.Fatalf("the sums are %v by code, %s for even users and %s for all; want %v", gotByCode, gotForEven, gotForEveryone, wantByCode)
	}
	wantPassing := slices.DeleteFunc(slices.Sorted(maps.Keys(want)), func(user uint32) bool {
		order := want[user].Compare(test.Than)
		return order < 0 && !test.Below || order == 0 && !test.Equal || order > 0 && !test.Above
	})
	if got := bitmap.AppendMembers(nil, passing); !slices.Equal(got, wantPassing) {
		t.Fatalf("%d users pass %v, want %d", len(got), test, len(wantPassing))
	}
	for _, e := range model[:min(len(model), 20)] {
		total, has := want[e.position]
		if one, found := rows.Of(e.position); one != total || found != has {
			t.Fatalf("user %d has %s, %t; want %s, %t", e.position, one, found, total, has)
		}
	}
}

func TestABuilderKeepsEveryRowThroughItsFolds(t *testing.T) {
	var (
		builder ledger.Builder
		sheet   ledger.Sheet
	)
	dice := rand.New(rand.NewPCG(1, 2))
	for range 60_000 {
		e := entry{dice.Uint32N(20_000), []string{"ios", "web"}[dice.IntN(2)], amount.Millionths(dice.Int64N(1 << 30))}
		e.addTo(builder.Add)
		e.addTo(sheet.Add)
	}
	if !slices.Equal(builder.Sheet().Encode(), sheet.Encode()) {
		t.Error("the builder's rows differ from those that it was given")
	}
}

func TestDamagedBytesAreRefused(t *testing.T) {
	sheet := sheetOf([]entry{{1, "ios", amount.Whole(5)}, {70_000, "web", amount.Whole(-2)}})
	set := sheet.Users().Packed()
	encoded := sheet.EncodeBeside(set)
	for at := range encoded {
		changed := slices.Clone(encoded)
		changed[at] ^= 1
		if _, err := ledger.Decode(changed, set); err == nil {
			t.Errorf("a changed byte %d is read", at)
		}
		if _, err := ledger.Decode(encoded[:at], set); err == nil && at > 0 {
			t.Errorf("the first %d bytes are read", at)
		}
	}
	if _, err := ledger.Decode(encoded, bitmap.FromList([]uint32{2, 70_000}).Packed()); err == nil {
		t.Error("the rows are read with other users than they were written for")
	}
}

func TestAColumnTakesTheBitsOfItsLargestValue(t *testing.T) {
	var sheet ledger.Sheet
	for user := range uint32(20_000) {
		entry{50 * user, "", amount.Millionths(10_000 * int64(user*52%(1<<20)))}.addTo(sheet.Add)
	}
	if size := len(sheet.EncodeBeside(sheet.Users().Packed())); size > 20_000*20/8+100 {
		t.Errorf("20,000 amounts of 20 bits, in cents, take %d bytes", size)
	}
}
