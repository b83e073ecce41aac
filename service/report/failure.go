package report

import (
	"context"
	"strings"
	"time"

	"rollcall/service/internal/conn"
	"rollcall/service/internal/document"
	"rollcall/service/internal/keyspace"
	"rollcall/service/message"
)

// A schedule's failure is plain English under its report's id, as an older server expects. Its storedSaid is in the
// same hash, under the id and saidSuffix.
const saidSuffix = ":said"

// Failures returns History's Failure for each report that has one, by id.
func (r *Reports) Failures(ctx context.Context) (map[string]string, error) {
	words, err := r.FailureWords(ctx)
	failures := make(map[string]string, len(words))
	for id, failure := range words {
		failures[id] = failure.String()
	}
	return failures, err
}

// FailureWords is Failures as values, for a page or a command to word.
func (r *Reports) FailureWords(ctx context.Context) (map[string]message.Message, error) {
	fields, err := r.home.Redis.HGetAll(ctx, keyspace.RunFailures.Key(r.prefix)).Result()
	failures := map[string]message.Message{}
	for id, english := range fields {
		if !strings.HasSuffix(id, saidSuffix) {
			failures[id] = recallFailure(english, fields[id+saidSuffix])
		}
	}
	return failures, r.home.Redis.Explain(err)
}

// recallFailure is just the English if an older server wrote that, and so left no message or an earlier failure's.
func recallFailure(english, said string) message.Message {
	stored, _ := document.Decode[storedSaid]("", said)
	return stored.messages().Recall(english)
}

// failureScript notes why a run is overdue. The delete comes first so that a full Redis lets it through.
//
// KEYS: reports, runs, failures. ARGV: the report's id, the scheduled time, the cause, its storedSaid. Reply: nothing.
var failureScript = conn.NewScript(unlessSettled + `
redis.call('HDEL', KEYS[3], ARGV[1])
redis.call('HSET', KEYS[3], ARGV[1], ARGV[3], ARGV[1] .. '` + saidSuffix + `', ARGV[4])
return {}
`)

func (r *Reports) noteFailure(ctx context.Context, id string, scheduled time.Time, cause error) error {
	return r.home.Redis.Run(ctx, &conn.Call{
		Script: failureScript,
		Keys:   []string{keyspace.Reports.Key(r.prefix), keyspace.Runs.Key(r.prefix, id), keyspace.RunFailures.Key(r.prefix)},
		Args:   []any{id, scheduled.Unix(), cause.Error(), document.Encode(storeSaid(message.Of(cause)))},
	})
}
