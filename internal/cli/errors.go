package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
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
)

// report prints what went wrong, if anything, and gives the exit status.
func (a *app) report(ctx context.Context, err error) int {
	switch {
	case err == nil:
		return exitDone
	case ctx.Err() != nil:
		a.say("rollcall: interrupted")
		return exitFailed
	case errors.Is(err, syscall.EPIPE) && fault.From(err).Code == fault.Internal:
		return exitFailed // whoever read the output has left
	}
	if a.jsonLog != nil {
		a.jsonLog.Error("failed", "error", err)
	} else {
		for line := range strings.SplitSeq("rollcall: "+a.errorText(err), "\n") {
			a.say(hidePasswords(line))
		}
	}
	if located, ok := errors.AsType[*queryError](err); ok {
		_, _ = fmt.Fprint(a.stderr, hidePasswords(located.pointer()))
	}
	if fault.From(err).Code.BadInput() {
		return exitBadInput
	}
	return exitFailed
}

// blamesFlags is the tag of a command that shares its errors with a form. Such an error need not name the field
// at fault, since a form marks it, so the command adds the flag's name. Other commands' errors name their flags.
const blamesFlags = "blames-flags"

// blamableFlags lists the flags that an error of the chosen command may be reported under: its own, and --format
// for an export. The other settings are left out, even where one has the name of a request's field.
func blamableFlags(line *kong.Context) []string {
	command := line.Selected()
	if !command.Tag.Has(blamesFlags) {
		return nil
	}
	names := []string{"format"}
	for _, flag := range command.Flags {
		names = append(names, flag.Name)
	}
	return names
}

// errorText gives an error's text, and says which flag it is about where no caret shows it.
func (a *app) errorText(err error) string {
	said, cause := message.Of(err), fault.From(err)
	if cause.Position > 0 || !slices.Contains(a.blamable, cause.Field) {
		return said.String()
	}
	flag := message.Flag(cause.Field)
	if !said.Mentions(cause.Field) {
		said = message.New("%s: %s", flag, said)
	}
	return said.In(message.Wording{Fields: map[string]string{cause.Field: flag.String()}})
}

// commandOf names the command whose help explains a usage error.
func commandOf(err error) string {
	if usage, ok := errors.AsType[*kong.ParseError](err); ok && usage.Context != nil && usage.Context.Selected() != nil {
		return "rollcall " + usage.Context.Selected().Path()
	}
	return "rollcall"
}
