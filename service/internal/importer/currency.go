package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	iso "golang.org/x/text/currency"
)

// currency is as much as a cell tells of one. Its code is empty after a sign such as $, which many share.
type currency struct{ sign, code string }

// currencyWords is the spellings that are neither an ISO code nor a lone sign, in lower case. Each gives a code or a sign.
var currencyWords = map[string]string{
	"元": "¥", "圆": "¥", "块": "¥", "rmb": "CNY", "rmb¥": "CNY", "cn¥": "CNY", "人民币": "CNY", "cny": "CNY", "円": "JPY", "日元": "JPY", "jp¥": "JPY",
	"us$": "USD", "usd": "USD", "美元": "USD", "美金": "USD", "eur": "EUR", "euro": "EUR", "欧元": "EUR", "gbp": "GBP", "英镑": "GBP",
	"hk$": "HKD", "港元": "HKD", "港币": "HKD", "nt$": "TWD", "a$": "AUD", "au$": "AUD", "c$": "CAD", "ca$": "CAD", "s$": "SGD", "nz$": "NZD",
	"mx$": "MXN", "r$": "BRL", "원": "KRW", "rs": "₹", "rp": "IDR", "rm": "MYR", "kr": "kr", "fr": "CHF", "zł": "PLN", "kč": "CZK", "ft": "HUF",
	"lei": "RON", "tl": "TRY", "руб": "RUB", "грн": "UAH", "đ": "VND",
}

// findCurrency reads a sign, an ISO code or a word.
func findCurrency(word string) (currency, bool) {
	if r, size := utf8.DecodeRuneInString(word); size == len(word) {
		if unicode.Is(unicode.Sc, r) && r != '¢' { // cents are a hundredth of the amounts beside them
			return currency{sign: word}, true
		}
	}
	meant, listed := currencyWords[strings.ToLower(strings.TrimSuffix(word, "."))]
	if !listed {
		meant = word
	}
	if meant != "" && meant == strings.ToUpper(meant) {
		if sign, ok := signOf(meant); ok {
			return currency{sign, meant}, true
		}
	}
	if !listed {
		return currency{}, false
	}
	return currency{sign: meant}, true
}

// isAbbreviation reports whether a currency's word is written with a full stop, as in Rs.500.
func isAbbreviation(word string) bool {
	return slices.Contains([]string{"rs", "rp", "fr", "kr", "руб", "грн"}, strings.ToLower(word))
}

func signOf(code string) (string, bool) {
	unit, err := iso.ParseISO(code)
	if err != nil {
		return "", false
	}
	return fmt.Sprint(iso.NarrowSymbol(unit)), true
}

// with joins what two spellings tell, and reports false if they cannot be the same currency.
func (c currency) with(other currency) (currency, bool) {
	joined := currency{cmp.Or(c.sign, other.sign), cmp.Or(c.code, other.code)}
	return joined, (other.sign == "" || other.sign == joined.sign) && (other.code == "" || other.code == joined.code)
}

func (c currency) name() string { return cmp.Or(c.code, c.sign) }

// groupsWithCommas reports whether 1,234 of the currency is over a thousand wherever it is written.
func (c currency) groupsWithCommas() bool {
	return slices.Contains([]string{"$", "£", "¥", "₹", "₩"}, c.sign)
}
