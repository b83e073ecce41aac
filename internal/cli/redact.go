package cli

import (
	"regexp"
	"strings"
)

// credentials begins at a user name or a colon, so that it leaves the redis://
// of a message that lists the forms of a URL.
var credentials = regexp.MustCompile(`(?i)((?:redis|valkey|unix)[a-z+]*:/+)[^\s,:@]*(?::.*)?@|([?&]\w*password=)[^\s&"]*`)

// hidePasswords is for a URL typed in the wrong place, which an error then quotes.
func hidePasswords(message string) string {
	return credentials.ReplaceAllStringFunc(message, func(found string) string {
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
