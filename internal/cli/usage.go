package cli

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/alecthomas/kong"

	"rollcall/locale"
	"rollcall/service/fault"
	"rollcall/service/message"
)

// usageError is kong's refusal of a line, with the help that explains it. kong's errors are English text of no
// particular type, so for another language the cause is found again from how far the parser got.
func (a *app) usageError(err error) error {
	cause, command := message.Of(err), "rollcall"
	if refusal, ok := errors.AsType[*kong.ParseError](err); ok && refusal.Context != nil {
		command = chosenNode(refusal.Context).FullPath()
		if a.language != locale.English {
			if cause = usageMistake(refusal.Context); cause.IsZero() {
				cause = message.New("the command line cannot be read: %s", err)
			}
		}
		said := a.language.Say(cause)
		if hidden := hideTyped(said, refusal.Context.Args, strings.HasPrefix(command, "rollcall channel") || strings.HasPrefix(command, "rollcall feed")); hidden != said {
			cause = message.Text(hidden)
		}
	}
	return fault.New(fault.InvalidInput, "%s (see %s --help)", cause, command)
}

// chosenNode is the command of a line, or the program itself if it has none.
func chosenNode(line *kong.Context) *kong.Node {
	if command := line.Selected(); command != nil {
		return command
	}
	return line.Model.Node
}

// usageMistake says why a line was refused, or nothing if it cannot tell.
func usageMistake(line *kong.Context) message.Message {
	if line.Error != nil {
		return wrongWord(line)
	}
	if mistake := wrongSetting(line); !mistake.IsZero() {
		return mistake
	}
	return missingWords(line)
}

// wrongWord explains the word at which the parser stopped.
func wrongWord(line *kong.Context) message.Message {
	rest := line.Path[len(line.Path)-1].Remainder()
	at := len(line.Args) - len(rest)
	if len(rest) == 0 || at < 0 || rest[0] != line.Args[at] { // it stopped within a word, such as -hx
		return message.Message{}
	}
	word, flagsEnded := rest[0], slices.Contains(line.Args[:at], "--")
	if word == "--" && !flagsEnded && len(rest) > 1 {
		word, flagsEnded = rest[1], true
	}
	if flagLike(word) && !flagsEnded {
		return wrongFlag(line.Flags(), word, rest[1:])
	}
	if commands := commandNames(chosenNode(line)); len(commands) > 0 {
		return withGuess(message.New("there is no command %q", word), word, commands)
	}
	return message.New("the argument %q is one too many", word)
}

// wrongFlag explains a flag that was refused. after is the words that follow it.
func wrongFlag(flags []*kong.Flag, word string, after []string) message.Message {
	name, typed, joined := strings.Cut(word, "=")
	var names []string
	for _, flag := range flags {
		names = append(names, flag.ShortSummary())
		switch {
		case name != flag.ShortSummary() && (flag.Tag.Negatable == "" || name != "--no-"+flag.Name):
			continue
		case joined:
			return wrongValue(flag, name, typed)
		case len(after) == 0 || flagLike(after[0]):
			return message.New("%s needs a value; write %s, with the = if the value begins with a hyphen", name, flag.Summary())
		default:
			return wrongValue(flag, name, after[0])
		}
	}
	return withGuess(message.New("there is no flag %s", name), name, names)
}

// wrongValue says why a flag cannot take a text, or nothing if it can. from is the flag or the variable that had it.
func wrongValue(flag *kong.Flag, from, typed string) message.Message {
	target := reflect.New(flag.Target.Type()).Elem()
	err := flag.Parse(kong.ScanAsType(kong.FlagValueToken, typed), target)
	if err == nil {
		return message.Message{}
	}
	if own, ok := errors.AsType[interface {
		error
		message.Worder
	}](err); ok {
		return message.New("%s: %s", from, own)
	}
	switch target = reflect.Indirect(target); {
	case target.Type() == reflect.TypeFor[slog.Level]():
		return notAChoice(from, typed, []string{"debug", "info", "warn", "error"})
	case flag.IsBool():
		return notAChoice(from, typed, []string{"true", "false"})
	case target.CanInt() || target.CanUint():
		return message.New("%s needs a whole number within its range, not %q", from, typed)
	}
	return message.New("%s cannot be %q", from, typed)
}

func notAChoice(from, typed string, choices []string) message.Message {
	return message.New("%s must be %s, not %q", from, message.Or(choices), typed)
}

// wrongSetting finds a variable that cannot be read, or else a flag that has none of its choices.
func wrongSetting(line *kong.Context) message.Message {
	for _, flag := range line.Flags() {
		for _, variable := range flag.Envs {
			if typed := os.Getenv(variable); typed != "" {
				if mistake := wrongValue(flag, variable, typed); !mistake.IsZero() {
					return mistake
				}
			}
		}
	}
	for _, flag := range line.Flags() {
		if value := reflect.Indirect(flag.Target); flag.Enum != "" && flag.Set && value.IsValid() && !flag.EnumMap()[fmt.Sprint(value)] {
			return notAChoice(flag.ShortSummary(), fmt.Sprint(value), flag.EnumSlice())
		}
	}
	return message.Message{}
}

// missingWords names the command, or the arguments and flags, that a line needs and lacks.
func missingWords(line *kong.Context) message.Message {
	node := chosenNode(line)
	switch {
	case node.Parent == nil:
		return message.New("a command is missing")
	case !node.Leaf():
		return message.New("%s needs a command: %s", node.Path(), message.Or(commandNames(node)))
	}
	var missing []string
	for _, value := range node.Values() {
		if value.Required && !value.Set {
			missing = append(missing, value.Summary())
		}
	}
	if len(missing) == 0 {
		return message.Message{}
	}
	return message.Sense("command and arguments", "%s needs %s", node.Path(), message.And(missing))
}

func commandNames(node *kong.Node) (names []string) {
	for _, command := range node.Children {
		names = append(names, command.Name)
	}
	return names
}

// withGuess adds to a mistake the words that may have been meant, by the rule that kong has for English.
func withGuess(mistake message.Message, typed string, known []string) message.Message {
	near := slices.DeleteFunc(known, func(word string) bool {
		return !strings.HasPrefix(word, typed) && levenshtein.ComputeDistance(word, typed) > 2
	})
	if len(near) == 0 {
		return mistake
	}
	return message.Sense("usage", "%s; did you mean %s?", mistake, message.Or(near))
}
