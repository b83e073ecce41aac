package cli

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"rollcall/service/fault"
	"rollcall/service/message"
)

// hiddenLine is a line that is read from standard input, so that it stays out of the arguments and the shell's history.
type hiddenLine struct {
	// flag is the one that asks for it.
	flag   message.Flag
	prompt message.Message
	into   *string
}

// maxHiddenBytes is more than a URL and a secret can have.
const maxHiddenBytes = 40_000

// readHidden reads lines from a pipe, or asks for them at a terminal. None may be blank.
func (a *app) readHidden(ctx context.Context, lines []hiddenLine) error {
	var err error
	if terminal, ok := a.stdin.(*os.File); ok && isTerminal(terminal) && len(lines) > 0 {
		err = a.askHidden(ctx, terminal, lines...)
	} else {
		piped := bufio.NewReader(io.LimitReader(a.stdin, maxHiddenBytes))
		for i := 0; i < len(lines) && err == nil; i++ {
			*lines[i].into, err = piped.ReadString('\n')
		}
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	for _, line := range lines {
		if *line.into = strings.TrimSpace(*line.into); *line.into == "" {
			return fault.New(fault.InvalidInput, "standard input has no line for %s", line.flag)
		}
	}
	return nil
}

// askHidden asks without echo. In raw mode Ctrl-C ends the line, so the terminal is always restored.
func (a *app) askHidden(ctx context.Context, in *os.File, lines ...hiddenLine) error {
	before, err := term.MakeRaw(int(in.Fd()))
	if err != nil {
		return err
	}
	restore := func() { _ = term.Restore(int(in.Fd()), before) } // fails only if the terminal has gone
	defer restore()
	defer context.AfterFunc(ctx, restore)()
	terminal := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{in, a.stderr}, "")
	for _, line := range lines {
		if *line.into, err = terminal.ReadPassword(a.language.Say(line.prompt)); err != nil {
			return err
		}
	}
	return nil
}
