package account

import (
	"context"
	"fmt"
	"time"

	"rollcall/service/fault"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/document"
	"rollcall/service/internal/keyspace"
	"rollcall/service/message"
)

// Action is a kind of thing that the log records.
type Action string

// The actions.
const (
	Exported Action = "exported"
	Shared   Action = "shared"
	Revoked  Action = "revoked"
	Erased   Action = "erased"
	Deleted  Action = "deleted"
	Changed  Action = "changed" // people, tokens, channels, alerts, attachments, campaigns, lifetimes and annotations
)

// Activity is one line of the log.
type Activity struct {
	Time   time.Time `json:"time"`
	Who    string    `json:"who"`
	Action Action    `json:"action"`
	What   string    `json:"what"`
}

// Line is an Activity with its What as a value, for a page or a command to word.
type Line struct {
	Activity
	// Words is plain text for a line that was logged in English only.
	Words message.Message `json:"-"`
}

// storedActivity has the message behind What, which an older server ignores.
type storedActivity struct {
	Activity
	Said *message.Stored `json:"said,omitempty"`
}

func (s storedActivity) line() Line {
	var said message.Said
	if s.Said != nil {
		said.Add(s.Said.Message())
	}
	return Line{s.Activity, said.Recall(s.What)}
}

const (
	// maxActivities is how many lines are kept, the newest.
	maxActivities = 100_000
	maxWhat       = 1000
	maxSaidBytes  = 4000
)

// logScript adds a line. A full Redis lets a script go on writing if its first write
// only deletes, which lets through the lines of those who are making room.
//
// KEYS: log. ARGV: the line, the last place kept, 1 to write even if Redis is full. Reply: nothing.
var logScript = conn.NewScript(`
if ARGV[3] == '1' then redis.call('LTRIM', KEYS[1], 0, ARGV[2]) end
redis.call('LPUSH', KEYS[1], ARGV[1])
redis.call('LTRIM', KEYS[1], 0, ARGV[2])
return {}
`)

// Log records an action. Log an export before it begins, and refuse it if that fails.
func (a *Accounts) Log(ctx context.Context, who Actor, action Action, what string) error {
	return a.LogWords(ctx, who, action, message.Text(what))
}

// LogWords is Log for a line that can be read in any language. A very long one is kept in English only.
func (a *Accounts) LogWords(ctx context.Context, who Actor, action Action, what message.Message) error {
	line := storedActivity{Activity: Activity{a.nowToTheSecond(), who.String(), action, fmt.Sprintf("%.*s", maxWhat, what.String())}}
	if !what.IsText() && line.What == what.String() {
		if said := what.Store(); len(document.Encode(said)) <= maxSaidBytes {
			line.Said = &said
		}
	}
	// A client that hangs up must not keep its action out of the log.
	err := a.home.Redis.Run(context.WithoutCancel(ctx), &conn.Call{
		Script: logScript, Keys: []string{keyspace.ActivityLog.Key(a.prefix)}, Args: []any{document.Encode(line), maxActivities - 1, action != Exported},
	})
	if err != nil && fault.From(err).Code == fault.Unavailable {
		return fault.New(fault.Unavailable, "this has to be logged, and the log cannot be written: %w", err)
	}
	return err
}

// Activities returns up to limit lines of the log, newest first, after skipping some.
func (a *Accounts) Activities(ctx context.Context, skip, limit int) ([]Activity, error) {
	lines, err := a.Lines(ctx, skip, limit)
	if err != nil {
		return nil, err
	}
	activities := make([]Activity, len(lines))
	for i, line := range lines {
		activities[i] = line.Activity
	}
	return activities, nil
}

// Lines is Activities with the message of each line.
func (a *Accounts) Lines(ctx context.Context, skip, limit int) ([]Line, error) {
	if skip < 0 || limit < 1 {
		return nil, fault.New(fault.InvalidInput, "the log is read from line 0 on, one line or more at a time")
	}
	texts, err := a.home.Redis.LRange(ctx, keyspace.ActivityLog.Key(a.prefix), int64(skip), int64(skip+limit-1)).Result()
	if err != nil {
		return nil, a.home.Redis.Explain(err)
	}
	lines := make([]Line, len(texts))
	for i, text := range texts {
		stored, err := document.Decode[storedActivity](keyspace.ActivityLog.Key(a.prefix), text)
		if err != nil {
			return nil, err
		}
		lines[i] = stored.line()
	}
	return lines, nil
}
