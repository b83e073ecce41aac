package cli

import (
	"os"

	"github.com/alecthomas/kong"
	"github.com/posener/complete"
	"github.com/willabides/kongplete"
)

type completionCommand struct{}

// Run prints what makes the user's login shell ask this program for completions.
func (completionCommand) Run(line *kong.Context) error {
	return new(kongplete.InstallCompletions).BeforeApply(line)
}

// answerShell ends the process with the completions of a line, if a shell has asked for them.
func answerShell(parser *kong.Kong) {
	if os.Getenv("COMP_LINE") != "" {
		kongplete.Complete(parser,
			kongplete.WithPredictor("file", complete.PredictFiles("*")), kongplete.WithPredictor("folder", complete.PredictDirs("*")))
	}
}
