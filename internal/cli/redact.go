package cli

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// credentials matches the user and password of the URL of Redis, a mail server or a feed, or a password among its parameters. A user name has
// no space or comma, so a message that only lists the forms of a URL does not match. A feed's has no space at all, since a
// database's error after its address may have an @.
var credentials = regexp.MustCompile(`(?i)((?:redis|valkey|unix|smtp)[a-z+]*:/+)[^\s,:]*(?::.*)?@|([?&]\w*password=)[^\s&"]*|((?:kafka|mysql|mariadb|postgres(?:ql)?):/+)\S*@`)

// hidePasswords masks the passwords in a text. An error may quote a URL that was typed in the wrong place.
func hidePasswords(text string) string {
	return credentials.ReplaceAllStringFunc(text, func(found string) string {
		parts := credentials.FindStringSubmatch(found)
		switch {
		case strings.HasSuffix(found, "://:PASSWORD@"), strings.HasSuffix(found, "://USER:PASSWORD@"):
			return found // advice on where a password goes
		case parts[2] == "":
			return parts[1] + parts[3] + "***@"
		}
		return parts[2] + "***"
	})
}

// hideAddress masks a name that looks like a channel's URL or recipient.
func hideAddress(typed string) string {
	if strings.Contains(typed, "://") || strings.Contains(typed, "@") {
		return "***"
	}
	return typed
}

var (
	// privateFlags have values that are never repeated.
	privateFlags = []string{"--url", "--secret", "--smtp", "--oidc-client-secret"}
	// plainWord matches what could be a command, a flag, a kind or a small number, and so is no address or secret.
	plainWord = regexp.MustCompile(`^([a-z-]*|.{1,3})$`)
)

// hideTyped masks the words of a refused line that may be private, wherever a text quotes them: the values of
// privateFlags, and in a command that takes addresses all but plain words, since a slip can put an address anywhere.
func hideTyped(text string, args []string, takesAddresses bool) string {
	var private []string
	for i, word := range args {
		flag := args[max(i-1, 0)]
		if name, value, joined := strings.Cut(word, "="); joined && strings.HasPrefix(name, "--") {
			flag, word = name, value
		} else if strings.HasPrefix(word, "--") && plainWord.MatchString(word) {
			continue
		}
		if len(word) > 3 && slices.Contains(privateFlags, flag) || takesAddresses && !plainWord.MatchString(word) {
			private = append(private, word, strings.Trim(strconv.Quote(word), `"`))
		}
	}
	slices.SortFunc(private, func(a, b string) int { return len(b) - len(a) }) // one may be a part of another
	for _, word := range private {
		text = strings.ReplaceAll(text, word, "***")
	}
	return text
}
