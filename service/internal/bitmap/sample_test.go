package bitmap_test

import (
	"math"
	"slices"
	"testing"

	"rollcall/service/internal/bitmap"
)

func sampleOf(hundredths int, salt string) bitmap.Sample {
	return bitmap.NewSample(salt, hundredths, 10_000)
}

// The members come from a separate Python program, which follows the rule in docs/storage.md one offset at a time.
// They are promised to every later release: if this test fails, mend the code.
func TestTheMembersOfASampleNeverChange(t *testing.T) {
	for _, c := range []struct {
		salt       string
		hundredths int
		first, n   uint64
		want       []uint64 // counted from first
	}{
		{"spring", 10_00, 0, 130, []uint64{14, 17, 22, 23, 54, 56, 71, 81, 88, 103, 117}},
		{"spring", 20_00, 0, 70, []uint64{2, 3, 6, 14, 17, 18, 22, 23, 46, 54, 56, 61}},
		{"春节", 2_50, 999_800, 400, []uint64{29, 37, 103, 125, 245, 296, 360, 396}},
		{"spring sale", 50_00, 1<<32 - 10, 24, []uint64{1, 2, 3, 6, 7, 8, 9, 10, 13, 14, 15, 16, 17, 20, 22, 23}},
		{"a1", 1, 0, 50_000, []uint64{3087, 7989, 15186, 19960, 31570, 36522, 44496, 46347, 48178, 48479}},
	} {
		var got []uint64
		for i, sample := uint64(0), sampleOf(c.hundredths, c.salt); i < c.n; i++ {
			if sample.Has(c.first + i) {
				got = append(got, i)
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%d in 10,000 of %q from %d are %v, want %v", c.hundredths, c.salt, c.first, got, c.want)
		}
	}
}

func everyNth(n uint32) bitmap.Set {
	var positions []uint32
	for position := uint32(0); position < bitmap.Size; position += n {
		positions = append(positions, position)
	}
	return bitmap.FromList(positions)
}

func TestSamplesOfOneSaltNestInEveryEncoding(t *testing.T) {
	const first = 4_294 * bitmap.Size
	for _, set := range []bitmap.Set{everyNth(7), everyNth(1001)} {
		var smaller bitmap.Set
		for _, hundredths := range []int{0, 1, 10_00, 10_01, 50_00, 99_99, 100_00} {
			sample := sampleOf(hundredths, "spring")
			got := sample.Of(set, first)
			want := slices.DeleteFunc(slices.Clone(set.Members()), func(position uint32) bool { return !sample.Has(first + uint64(position)) })
			if !slices.Equal(got.Members(), want) || smaller.Without(got).Len() > 0 || hundredths == 0 && got.Len() > 0 {
				t.Fatalf("%d in 10,000 has %d users, %d one by one, and lacks %d of a smaller sample", hundredths, got.Len(), len(want), smaller.Without(got).Len())
			}
			smaller = got
		}
		if smaller.Len() != set.Len() {
			t.Errorf("100%% of %d users is %d", set.Len(), smaller.Len())
		}
	}
}

// expectFit holds counts to their chances by Pearson's chi-square. The limit is passed by chance less than once in 10,000.
func expectFit(t *testing.T, what string, counts []float64, chances ...float64) {
	t.Helper()
	var total, statistic float64
	for _, count := range counts {
		total += count
	}
	for i, count := range counts {
		expected := total * chances[i%len(chances)]
		statistic += (count - expected) * (count - expected) / expected
	}
	// Wilson and Hilferty's approximation of the quantile, at 4 standard deviations.
	freedom := float64(len(counts) - 1)
	if limit := freedom * math.Pow(1-2/(9*freedom)+4*math.Sqrt(2/(9*freedom)), 3); statistic > limit {
		t.Errorf("%s: chi-square is %.1f, over %.1f", what, statistic, limit)
	}
}

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}

func TestASampleIsEvenOverConsecutiveIDsAndStrides(t *testing.T) {
	sample := sampleOf(10_00, "spring")
	for _, stride := range []uint64{1, 2, 3, 10, 63, 64, 65, 1000, 4096, 1 << 16} {
		const classes, each = 64, 1000
		byRemainder, byStretch, pairs := make([]float64, 2*classes), make([]float64, 2*classes), make([]float64, 4)
		for i := range uint64(classes * each) {
			in := bit(sample.Has(i * stride))
			byRemainder[2*int(i%classes)+in]++
			byStretch[2*int(i/each)+in]++
			if i%2 == 0 {
				pairs[2*in+bit(sample.Has((i+1)*stride))]++
			}
		}
		t.Log("stride", stride)
		expectFit(t, "by remainder", byRemainder, 0.9/classes, 0.1/classes)
		expectFit(t, "by stretch", byStretch, 0.9/classes, 0.1/classes)
		expectFit(t, "neighbours", pairs, 0.81, 0.09, 0.09, 0.01)
	}
}

func TestSamplesOfTwoSaltsAreIndependent(t *testing.T) {
	everyone := everyNth(1)
	for _, salts := range [][2]string{{"a1", "a2"}, {"spring", "Spring"}, {"spring", "spring "}, {"春节", "春天"}, {"1", "2"}, {"", "\x00"}} {
		a, b := sampleOf(10_00, salts[0]).Of(everyone, 0), sampleOf(50_00, salts[1]).Of(everyone, 0)
		onlyA, onlyB, either := a.Without(b).Len(), b.Without(a).Len(), bitmap.Union(a, b).Len()
		counts := []float64{float64(bitmap.Size - either), float64(onlyB), float64(onlyA), float64(either - onlyA - onlyB)}
		expectFit(t, salts[0]+" and "+salts[1], counts, 0.45, 0.45, 0.05, 0.05)
	}
}

func BenchmarkSampleOfAFullSegment(b *testing.B) {
	everyone, sample := everyNth(1).Expand(), sampleOf(10_00, "spring")
	plain := make([]byte, len(everyone))
	for first := uint64(0); b.Loop(); first += bitmap.Size {
		copy(plain, everyone)
		sample.Narrow(plain, first)
	}
}
