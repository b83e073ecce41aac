package importer

import (
	"strings"

	"golang.org/x/text/width"
)

// lookalikes finds the first two texts that may be one, typed in two ways:
// Paris and PARIS, ｖｉｐ and vip, 31 and 31.0. They are not merged, since a
// version 2.0 or a coupon code is meant as it is written.
type lookalikes struct {
	first, second string
	// seen spares most rows the work of folding.
	seen  map[string]bool
	byKey map[string]string
}

func (l *lookalikes) found() bool { return l.second != "" }

func (l *lookalikes) add(text string) {
	if l.found() || l.seen[text] {
		return
	}
	if l.seen == nil {
		l.seen, l.byKey = map[string]bool{}, map[string]string{}
	}
	text = strings.Clone(text) // a cell would keep its whole line in memory
	key := strings.TrimRight(strings.ToLower(width.Fold.String(text)), ".。")
	if whole, ok := strings.CutSuffix(key, ".0"); ok && allDigits(whole) {
		key = whole
	}
	if twin, ok := l.byKey[key]; ok {
		*l = lookalikes{first: twin, second: text}
		return
	}
	l.seen[text], l.byKey[key] = true, text
}
