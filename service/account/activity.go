package account

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/document"
	"rollcall/service/internal/keyspace"
	"rollcall/service/query"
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
	Changed  Action = "changed" // people, tokens, attachments and lifetimes
)

// Activity is one line of the log.
type Activity struct {
	Time   time.Time `json:"time"`
	Who    string    `json:"who"`
	Action Action    `json:"action"`
	What   string    `json:"what"`
}

const (
	// maxActivities is how many lines are kept, the newest.
	maxActivities = 100_000
	maxWhat       = 1000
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
	line := Activity{a.home.Now().UTC().Truncate(time.Second), who.String(), action, fmt.Sprintf("%.*s", maxWhat, what)}
	// A client that hangs up must not keep its action out of the log.
	err := a.home.Redis.Run(context.WithoutCancel(ctx), &conn.Call{
		Script: logScript, Keys: []string{keyspace.ActivityLog.Key(a.prefix)}, Args: []any{document.Encode(line), maxActivities - 1, action != Exported},
	})
	if err != nil && fault.From(err).Code == fault.Unavailable {
		return fault.New(fault.Unavailable, "this has to be logged, and the log cannot be written: %w", err)
	}
	return err
}

// Members words an export for the log: its format, and the question that it answered.
func Members(format string, request service.MembersRequest, outcome service.Outcome) string {
	what := fmt.Sprintf("members as %s, %s to %s: %s", format, outcome.From, outcome.To, request.Query)
	if request.Where != "" {
		what += ", where " + request.Where
	}
	return what
}

// Attached words a new attachment for the log.
func Attached(a service.Attachment) string {
	words := "attachments: attached " + strings.Join(append([]string{a.Pattern}, a.MappingFlags()...), " ") + " as " + a.Name
	if a.Replace {
		words += ", discarding its stored days"
	}
	return words
}

// Accepted words what was made of a discovery's proposals.
func Accepted(found *service.Discovery) string {
	var made []string
	for _, p := range found.Proposals {
		if p.Attached {
			made = append(made, p.Pattern+" as "+p.Name)
		}
	}
	return "attachments: accepted the proposals, which attached " + cmp.Or(strings.Join(made, ", "), "nothing")
}

// Detached words the end of an attachment.
func Detached(name string) string { return "attachments: detached " + name }

// User words an erased user for the log.
func User(id string) string { return "the user " + query.Quote(id) }

// Activities returns up to limit lines of the log, newest first, after skipping some.
func (a *Accounts) Activities(ctx context.Context, skip, limit int) ([]Activity, error) {
	if skip < 0 || limit < 1 {
		return nil, fault.New(fault.InvalidInput, "the log is read from line 0 on, one line or more at a time")
	}
	texts, err := a.home.Redis.LRange(ctx, keyspace.ActivityLog.Key(a.prefix), int64(skip), int64(skip+limit-1)).Result()
	if err != nil {
		return nil, a.home.Redis.Explain(err)
	}
	lines := make([]Activity, len(texts))
	for i, text := range texts {
		if lines[i], err = document.Decode[Activity](keyspace.ActivityLog.Key(a.prefix), text); err != nil {
			return nil, err
		}
	}
	return lines, nil
}
