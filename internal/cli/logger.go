package cli

import (
	"log/slog"
)

// logFlags says how a server logs, on standard error.
type logFlags struct {
	LogFormat string      `env:"ROLLCALL_LOG_FORMAT" enum:"text,json" default:"text" placeholder:"text|json" help:"The form of the log. Default: text."`
	LogLevel  *slog.Level `env:"ROLLCALL_LOG_LEVEL" placeholder:"LEVEL" help:"debug, info (a line per request), warn or error. Default: info, and warn in the demo."`
}

// openLog makes a server's log. One in JSON also takes the notes and errors, so that every line parses.
func (a *app) openLog(flags logFlags, level slog.Level) *slog.Logger {
	if flags.LogLevel != nil {
		level = *flags.LogLevel
	}
	options := &slog.HandlerOptions{Level: level, ReplaceAttr: func(_ []string, attr slog.Attr) slog.Attr {
		if attr.Key == "error" {
			attr.Value = slog.StringValue(hidePasswords(attr.Value.String()))
		}
		return attr
	}}
	if flags.LogFormat == "json" {
		a.jsonLog = slog.New(slog.NewJSONHandler(a.stderr, options))
		return a.jsonLog
	}
	return slog.New(slog.NewTextHandler(a.stderr, options))
}
