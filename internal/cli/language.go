package cli

import (
	"os"
	"strings"

	"rollcall/locale"
)

// chooseLanguage reads --lang, or else its variable, from a line that may ask for help or fail to parse. It needs no
// grammar, since kong takes a word with a leading hyphen for a flag's value only after an equals sign.
func chooseLanguage(args []string) (*locale.Language, error) {
	name := os.Getenv("ROLLCALL_LANG")
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		if value, n := langFlag(args[i:]); n > 0 {
			name = value
		}
	}
	if name == "" {
		return locale.English, nil // and no catalog is loaded
	}
	return locale.All().Named(name)
}

// langFlag reads --lang from the start of args. n is how many of them it takes up, and 0 if they begin otherwise.
func langFlag(args []string) (value string, n int) {
	switch {
	case len(args) > 0 && strings.HasPrefix(args[0], "--lang="):
		return strings.TrimPrefix(args[0], "--lang="), 1
	case len(args) > 1 && args[0] == "--lang" && !flagLike(args[1]):
		return args[1], 2
	}
	return "", 0
}

// flagLike reports whether kong takes a word for a flag.
func flagLike(word string) bool { return word != "-" && strings.HasPrefix(word, "-") }
