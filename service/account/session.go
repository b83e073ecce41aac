package account

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"

	"rollcall/service/fault"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/keyspace"
)

// SessionLifetime is how long a login lasts.
const SessionLifetime = 14 * 24 * time.Hour

// Session is one login. Redis does not hold it: the caller keeps it where it cannot be forged.
type Session struct {
	Name       string
	Generation string
	ID         string
	// Expires is in Unix seconds.
	Expires int64
}

// Login checks a password. client says where the attempt came from, to limit guessing.
func (a *Accounts) Login(ctx context.Context, client, name, password string) (Session, error) {
	person, err := a.people.Get(ctx, personID(name))
	if err != nil {
		return Session{}, err
	}
	if person == nil {
		person = new(storedPerson)
	}
	right, err := a.gate.Check(client, personID(name), person.Hash, password)
	if err != nil {
		return Session{}, err
	}
	if !right {
		return Session{}, fault.New(fault.Unauthorized, "the name or the password is wrong")
	}
	return Session{person.Name, person.Generation, rand.Text(), a.home.Now().Add(SessionLifetime).Unix()}, nil
}

// Resume returns who a session is. One that has ended is nobody, and no error.
func (a *Accounts) Resume(ctx context.Context, session Session) (Actor, error) {
	person, err := a.people.Get(ctx, personID(session.Name))
	if err != nil || person == nil || person.Generation != session.Generation || session.Expires <= a.home.Now().Unix() {
		return Actor{}, err
	}
	if err := a.home.Redis.ZScore(ctx, keyspace.EndedSessions.Key(a.prefix), session.ID).Err(); !errors.Is(err, redis.Nil) {
		return Actor{}, a.home.Redis.Explain(err)
	}
	return Actor{Name: person.Name, Role: person.Role}, nil
}

// endScript lists a session as ended until it would have expired. A full Redis lets
// a script go on writing if its first write only deletes.
//
// KEYS: ended. ARGV: now, when the session expires, its id. Reply: nothing.
var endScript = conn.NewScript(`
redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', ARGV[1])
redis.call('ZADD', KEYS[1], ARGV[2], ARGV[3])
return {}
`)

// Logout ends a session on every server.
func (a *Accounts) Logout(ctx context.Context, session Session) error {
	return a.home.Redis.Run(ctx, &conn.Call{
		Script: endScript, Keys: []string{keyspace.EndedSessions.Key(a.prefix)}, Args: []any{a.home.Now().Unix(), session.Expires, session.ID},
	})
}
