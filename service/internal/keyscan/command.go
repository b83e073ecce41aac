package keyscan

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Command is the words of a Redis command. A script's source is the second, and its key the last.
type Command []string

// String is the command as it is typed into redis-cli.
func (c Command) String() string { return strings.Join(c.quoted(), " ") }

// Shell is the command as the last arguments of redis-cli in a shell, which could not pass on every byte unquoted.
func (c Command) Shell() string {
	words := c.quoted()
	for i, word := range words {
		if strings.Contains(word, "'") { // a script, which has nothing that a shell would expand
			words[i] = `"\"` + c[i] + `\""`
		} else {
			words[i] = ShellWords(word)
		}
	}
	return "--quoted-input " + strings.Join(words, " ")
}

func (c Command) quoted() []string {
	if c[0] != "EVAL" {
		return append([]string(nil), c...)
	}
	return []string{c[0], `"` + c[1] + `"`, c[2], quote(c[3])}
}

// quote writes a key as redis-cli reads it. What a shell would read between quotes of either kind is escaped too.
func quote(key string) string {
	var text strings.Builder
	for len(key) > 0 {
		r, size := utf8.DecodeRuneInString(key)
		if r == utf8.RuneError || !unicode.IsPrint(r) || strings.ContainsRune("\"'\\$`!", r) {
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

var plainWord = regexp.MustCompile(`^[\w./:,+-]+$`)

// ShellWords writes words so that a shell passes each on as it is.
func ShellWords(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; !plainWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// StopEviction is the command for a server that evicts.
var StopEviction = Command{"CONFIG", "SET", "maxmemory-policy", "noeviction"}

// script selects its database itself, so that it is the same command in whichever one it is typed.
func script(db int, key, body string) Command {
	return Command{"EVAL", fmt.Sprintf("redis.call('SELECT', %d) %s", db, body), "1", key}
}

// guarded does something to the key k if the key's digest, worked out as in Contents, is the same, and unless is false.
func (c *Contents) guarded(db int, unless, action string) Command {
	length, chunk := "local n = redis.call('STRLEN', k)", "redis.call('GETRANGE', k, i, i + %d)"
	if c.bitmap {
		length, chunk = "local v = redis.call('GET', k) or '' local n = #v", "v:sub(i + 1, i + 1 + %d)"
	}
	return script(db, c.key, fmt.Sprintf("local k = KEYS[1] %s local h = '' .. n "+
		"for i = 0, n - 1, %d do if redis.call('BITCOUNT', k, i, i + %d) > 0 then "+
		"h = redis.sha1hex(h .. ':' .. i .. ':' .. %s) end end "+
		"if h ~= '%s'%s then return redis.error_reply('ERR the key has changed, so nothing was done') end return redis.call(%s)",
		length, chunkBytes, chunkBytes-1, fmt.Sprintf(chunk, chunkBytes-1), c.digest, unless, action))
}

// Unlink deletes the key, unless it has changed.
func (c *Contents) Unlink(db int) Command { return c.guarded(db, "", "'UNLINK', k") }

// KeptDays is the lifetime that is suggested for a key without one.
const KeptDays = 90

// Expire gives the key a lifetime, unless it has changed or has one.
func (c *Contents) Expire(db int) Command {
	return c.guarded(db, " or redis.call('TTL', k) ~= -1", fmt.Sprintf("'EXPIRE', k, %d", KeptDays*24*60*60))
}

// truncate keeps the first bytes of the key, and its TTL, unless it has changed. Clearing a bit would free nothing.
func (c *Contents) truncate(db int, bytes int64) Command {
	return c.guarded(db, "", fmt.Sprintf("'SET', k, redis.call('GETRANGE', k, 0, %d), 'KEEPTTL'", bytes-1))
}
