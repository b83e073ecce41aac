package builder

import (
	"hash/crc32"
	"net/url"
	"strconv"
	"strings"
)

// The hidden fields by which a form that holds a query twice, as menus and as text, tells which of the two was changed.
const (
	ShownMenusParam = "shown-menus"
	ShownTextParam  = "shown-text"
)

// Digest stands for what the menus say, or for their mistake.
func (r Row) Digest() string {
	text, err := r.Query()
	if err != nil {
		text = err.Error()
	}
	return TextDigest(text)
}

// TextDigest stands for a query as text. A browser changes the ends of its lines, so those do not count.
func TextDigest(text string) string {
	return strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(strings.TrimSpace(oneLine.Replace(text))))), 36)
}

// Changed reports whether a form's menus and its text differ from those that the page showed.
// Both are false for a form that does not say what it showed.
func Changed(params url.Values, menus Row, text string) (menusChanged, textChanged bool) {
	if !params.Has(ShownTextParam) {
		return false, false
	}
	// A group or a typed row says nothing while it is empty, so adding or removing one leaves the digest as it was.
	reshaped := params.Has(RemoveParam) || len(FieldsOf(params).Additions) > 0
	return reshaped || menus.Digest() != params.Get(ShownMenusParam), TextDigest(text) != params.Get(ShownTextParam)
}
