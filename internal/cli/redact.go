package cli

import (
	"regexp"
	"strings"
)

// credentials matches the user and password of a Redis URL, or a password among its parameters. A user name has
// no space or comma, so a message that only lists the forms of a URL does not match.
var credentials = regexp.MustCompile(`(?i)((?:redis|valkey|unix)[a-z+]*:/+)[^\s,:@]*(?::.*)?@|([?&]\w*password=)[^\s&"]*`)

// hidePasswords masks the passwords in a text. An error may quote a URL that was typed in the wrong place.
func hidePasswords(text string) string {
	return credentials.ReplaceAllStringFunc(text, func(found string) string {
		parts := credentials.FindStringSubmatch(found)
		switch {
		case strings.HasSuffix(found, "://:PASSWORD@"):
			return found // advice on where a password goes
		case parts[1] != "":
			return parts[1] + "***@"
		}
		return parts[2] + "***"
	})
}
