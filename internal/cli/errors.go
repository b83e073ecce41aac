package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"rollcall/service/fault"
	"rollcall/service/message"
)

// The exit statuses.
const (
	exitDone     = 0
	exitFailed   = 1
	exitBadInput = 2
	exitWaiting  = 3
)

// report prints what went wrong, if anything, and gives the exit status.
func (a *app) report(ctx context.Context, err error) int {
	switch {
	case err == nil:
		return exitDone
	case ctx.Err() != nil:
		a.say(message.New("rollcall: interrupted"))
		return exitFailed
	case errors.Is(err, syscall.EPIPE) && fault.From(err).Code == fault.Internal:
		return exitFailed // whoever read the output has left
	}
	if a.jsonLog != nil {
		a.jsonLog.Error("failed", "error", err)
	} else {
		for line := range strings.SplitSeq(a.language.Say(message.New("rollcall: %s", a.errorWords(err))), "\n") {
			a.writeLine(hidePasswords(line))
		}
	}
	if located, ok := errors.AsType[*queryError](err); ok {
		_, _ = fmt.Fprint(a.stderr, hidePasswords(located.pointer()))
	}
	if _, waits := errors.AsType[waitingError](err); waits {
		return exitWaiting
	}
	// A receiver that refuses a message, or needs a rest, is no fault of the command line.
	if code := fault.From(err).Code; code.BadInput() && code != fault.Undelivered && code != fault.Throttled {
		return exitBadInput
	}
	return exitFailed
}

// blamesFlags is the tag of a command that shares its errors with a form. Such an error need not name the field
// at fault, since a form marks it, so the command adds the flag's name. Other commands' errors name their flags.
const blamesFlags = "blames-flags"

// blamableFlags lists the flags that an error of the chosen command may be reported under: its own, and --format
// for an export. The other settings are left out, even where one has the name of a request's field.
func blamableFlags(line *kong.Context) map[string]message.Flag {
	command := line.Selected()
	if !command.Tag.Has(blamesFlags) {
		return nil
	}
	flags := map[string]message.Flag{"format": "format"}
	for _, flag := range command.Flags {
		if flags[flag.Name] = message.Flag(flag.Name); flag.Negated {
			flags[flag.Name] = message.Flag("no-" + flag.Name)
		}
	}
	return flags
}

// errorWords gives what an error says, and which flag it is about where no caret shows it.
func (a *app) errorWords(err error) message.Message {
	said, cause := message.Of(err), fault.From(err)
	flag, blamable := a.blamable[strings.ReplaceAll(cause.Field, "_", "-")] // JSON has last_day for --last-day
	if cause.Position > 0 || !blamable {
		return said
	}
	if !said.Mentions(cause.Field) {
		said = message.New("%s: %s", flag, said)
	}
	return said.With(message.Wording{Fields: map[string]message.Message{cause.Field: message.Text(flag.String())}})
}
