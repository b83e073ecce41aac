package browser_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestPickerSearchesAsOneTypes(t *testing.T) {
	t.Parallel()
	p, file := withRedis(t), "user_id,event\n1,signin\n"
	var rows strings.Builder
	for n := range 120 {
		fmt.Fprintf(&rows, "%d,Viewed the page of a product with a long name 耳机 %03d\n", n, n)
	}
	p.feed(file+rows.String(), "import", "-", "--date", "yesterday")
	b := visit(t, phone, p.serve()+"/stickiness").logIn()
	picker, picked := b.Locator("#q"), `"Viewed the page of a product with a long name 耳机 117"`

	must(t, picker.Fill("耳机 11"))
	b.finds(".picker [aria-selected=true]", "耳机 011")
	b.audit()
	b.fits()

	// The Enter that ends a composition chooses nothing.
	must(t, picker.DispatchEvent("keydown", map[string]any{"key": "Enter", "isComposing": true}))
	must(t, expect.Locator(picker).ToHaveValue("耳机 11"))

	for range 3 {
		must(t, picker.Press("ArrowUp"))
	}
	b.load(func() error { return picker.Press("Enter") })
	must(t, expect.Locator(picker).ToHaveValue(picked))
	b.sees(".picker .whole", picked)
	must(t, expect.Locator(picker).ToBeFocused())
}
