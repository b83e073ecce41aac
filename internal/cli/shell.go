package cli

import "strings"

// shellQuote makes a text one word of a command that is printed to be copied.
func shellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// shellName is shellQuote for a query that is one name, which needs it only if it is in double quotes.
func shellName(name string) string {
	if !strings.Contains(name, `"`) {
		return name
	}
	return shellQuote(name)
}
