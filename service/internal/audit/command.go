package audit

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// quote writes a key as redis-cli reads it. What a shell would expand between double
// quotes is escaped too, in case the command is pasted there.
func quote(key string) string {
	var text strings.Builder
	for len(key) > 0 {
		r, size := utf8.DecodeRuneInString(key)
		if r == utf8.RuneError || !unicode.IsPrint(r) || strings.ContainsRune("\"\\$`!", r) {
			for _, b := range []byte(key[:size]) {
				fmt.Fprintf(&text, `\x%02x`, b)
			}
		} else {
			text.WriteString(key[:size])
		}
		key = key[size:]
	}
	return `"` + text.String() + `"`
}

const stopEviction = "CONFIG SET maxmemory-policy noeviction"

func unlink(key Key) string { return "UNLINK " + quote(key.Key) }

// keptDays is the lifetime that is suggested for a key without one.
const keptDays = 90

func expire(key Key) string { return fmt.Sprintf("EXPIRE %s %d", quote(key.Key), keptDays*24*60*60) }

// truncate keeps the first bytes of a key, and its TTL. Clearing a bit would free nothing.
func truncate(key Key, bytes int64) string {
	return fmt.Sprintf(`EVAL "return redis.call('SET', KEYS[1], redis.call('GETRANGE', KEYS[1], 0, %d), 'KEEPTTL')" 1 %s`, bytes-1, quote(key.Key))
}
