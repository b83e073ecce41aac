package analysis

import (
	"context"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"rollcall/service/internal/compile"
	"rollcall/service/internal/input"
	"rollcall/service/internal/store"
	"rollcall/service/message"
)

// chooseNames returns the names in which to look a user up, sorted, and counts those that the request's Most leaves out.
// Nothing lists the names that a user is in, so each of them costs a look at its record and its index.
func (q *Question) chooseNames(ctx context.Context, request UserRequest) (names []string, skipped int, err error) {
	most, err := input.Whole("most", request.Most, math.MaxInt32, 1, math.MaxInt32)
	if err != nil {
		return nil, 0, err
	}
	list, err := q.View.List(ctx)
	if err != nil {
		return nil, 0, err
	}
	part := store.Fold(strings.TrimSpace(request.Containing))
	for _, entry := range list {
		if !entry.Kind.Defined() && strings.Contains(entry.Folded, part) {
			names = append(names, entry.Text)
		}
	}
	if len(names) <= most {
		return names, 0, nil
	}
	q.Remark(message.Plural(len(names)-most, "%d more name was not looked at.", "%d more names were not looked at."))
	familySizes := map[string]int{}
	for _, name := range names {
		if family := compile.FamilyOf(name); family != "" {
			familySizes[family]++
		}
	}
	// The names that matter most to a product are short, and stand outside large families. The ranks sort so, and then by place.
	const placeBits, lengthBits = 26, 12
	ranks := make([]uint64, len(names))
	for i, name := range names {
		ranks[i] = (uint64(familySizes[compile.FamilyOf(name)])<<lengthBits|uint64(utf8.RuneCountInString(name)))<<placeBits | uint64(i)
	}
	slices.Sort(ranks)
	chosen := make([]string, most)
	for i, rank := range ranks[:most] {
		chosen[i] = names[rank&(1<<placeBits-1)]
	}
	slices.Sort(chosen)
	return chosen, len(names) - most, nil
}
