package bitmap_test

import (
	"fmt"
	"testing"

	"rollcall/service/internal/bitmap"
)

// The sizes lie around where a builder turns plain, and where it next sets the bits that wait.
func TestABuilderLosesNoPositionThatWaits(t *testing.T) {
	const longestList = bitmap.PlainBytes / 8
	for _, size := range []int{longestList, longestList + 1, longestList + 2, longestList + 129, longestList + 130} {
		var builder, other bitmap.Builder
		var want []uint32
		for n := range uint32(size) {
			position := n * 7919 % bitmap.Size
			builder.Add(position)
			want = append(want, position)
		}
		other.AddAll(&builder)
		if got := other.Len(); got != size {
			t.Errorf("a copy of %d positions has %d", size, got)
		}
		expect(t, fmt.Sprint("a builder of ", size), builder.Take(), want)
	}
}
