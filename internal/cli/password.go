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

// passwordFlag gets a password without putting it among the arguments, which other processes can see.
type passwordFlag struct {
	PasswordStdin bool `help:"Read the password from the first line of standard input, and do not ask."`
}

// maxPasswordLine is longer than any password.
const maxPasswordLine = 1000

func (f passwordFlag) read(ctx context.Context, a *app) (string, error) {
	if terminal, ok := a.stdin.(*os.File); ok && isTerminal(terminal) {
		return a.askPassword(ctx, terminal)
	}
	if !f.PasswordStdin {
		return "", fault.New(fault.InvalidInput, "there is no terminal at which to ask for the password; pipe it in with --password-stdin")
	}
	line, err := bufio.NewReader(io.LimitReader(a.stdin, maxPasswordLine)).ReadString('\n')
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return strings.TrimRight(line, "\r\n"), err
}

// askPassword asks twice, without echo. In raw mode Ctrl-C ends the line, so the terminal is always restored.
func (a *app) askPassword(ctx context.Context, in *os.File) (string, error) {
	before, err := term.MakeRaw(int(in.Fd()))
	if err != nil {
		return "", err
	}
	restore := func() { _ = term.Restore(int(in.Fd()), before) } // fails only if the terminal has gone
	defer restore()
	defer context.AfterFunc(ctx, restore)()
	terminal := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{in, a.stderr}, "")
	var typed [2]string
	for i, prompt := range []message.Message{message.Sense("prompt", "Password: "), message.Sense("prompt", "Once more: ")} {
		if typed[i], err = terminal.ReadPassword(a.language.Say(prompt)); err != nil {
			return "", message.Errorf("no password was typed: %w", err)
		}
	}
	if typed[0] != typed[1] {
		return "", fault.New(fault.InvalidInput, "the two passwords differ")
	}
	return typed[0], nil
}
