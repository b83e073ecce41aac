package sqlfeed

import (
	"regexp"
	"strings"

	"rollcall/service/fault"
)

// These match, at the start of a text, a comment in the first group or something quoted. PostgreSQL's nested comments and
// dollar quotes are beyond a regular expression.
var (
	mysqlToken    = regexp.MustCompile(`^(?s:(#[^\n]*|--(?:[ \t\r][^\n]*|\n|$)|/\*.*?\*/)|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|` + "`[^`]*`)")
	postgresToken = regexp.MustCompile(`^(?s:(--[^\r\n]*)|[eE]'(?:[^'\\]|\\.|'')*'|'[^']*'|"[^"]*"|[\pL_][\pL\d_$]*)`)
	// limiting is matched with the character before its word.
	limiting  = regexp.MustCompile(`^(?i)[\s)/](limit\s+[\d(]|fetch\s+(first|next)\b)`)
	dollarTag = regexp.MustCompile(`^\$([\pL_][\pL\d_]*)?\$`)
)

// syntax is as much of a dialect as it takes to find the end of a statement.
type syntax struct {
	// next measures what begins a text: a comment, something quoted, or else any harmless part.
	next func(text string) (length int, comment bool)
	// placeholder begins a parameter.
	placeholder byte
}

var (
	mysqlSyntax    = syntax{nextInMySQL, '?'}
	postgresSyntax = syntax{nextInPostgres, '$'}
)

// oneStatement is a query without its final semicolon, fit to stand between parentheses on lines of its own. It is here for its
// clear errors: the guard against a second statement is that the server prepares what it is sent.
func oneStatement(query string, d syntax) (string, error) {
	end, depth, empty := len(query), 0, true
	for at := 0; at < len(query); {
		length, comment := d.next(query[at:])
		switch first := query[at]; {
		case comment, strings.IndexByte(" \t\r\n\f", first) >= 0:
		case first == ';':
			end = min(end, at)
		case at > end:
			return "", fault.Invalid("query", "the query must be one SELECT, but goes on after a semicolon")
		case length == 1 && first == d.placeholder:
			return "", fault.Invalid("query", "the query takes no parameter; leave out its condition on the cursor, which the feed adds")
		case depth == 0 && limiting.MatchString(query[max(at-1, 0):]):
			return "", fault.Invalid("query", "a query with a limit would never give the later rows; leave it out, since the feed reads a page at a time")
		case first == '(':
			depth++
		case first == ')' && depth == 0:
			return "", fault.Invalid("query", "the query closes a parenthesis that it has not opened")
		case first == ')':
			depth--
		default:
			empty = false
		}
		at += length
	}
	if empty {
		return "", fault.Invalid("query", "a database needs a query, such as SELECT id, user_id, paid_at FROM orders")
	}
	return query[:end], nil
}

func nextInMySQL(text string) (length int, comment bool) { return nextToken(mysqlToken, text) }

func nextInPostgres(text string) (length int, comment bool) {
	if tag := dollarTag.FindString(text); tag != "" {
		_, rest, _ := strings.Cut(text[len(tag):], tag)
		return len(text) - len(rest), false
	}
	if !strings.HasPrefix(text, "/*") {
		return nextToken(postgresToken, text)
	}
	for at, depth := 0, 0; at+2 <= len(text); at++ {
		switch text[at : at+2] {
		case "/*":
			depth, at = depth+1, at+1
		case "*/":
			if depth, at = depth-1, at+1; depth == 0 {
				return at + 1, true
			}
		}
	}
	return len(text), false
}

func nextToken(token *regexp.Regexp, text string) (length int, comment bool) {
	found := token.FindStringSubmatch(text)
	if found == nil {
		return 1, false
	}
	return len(found[0]), found[1] != ""
}
