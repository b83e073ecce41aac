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

// SessionLifetime is how long a login with a password lasts.
const SessionLifetime = 14 * 24 * time.Hour

// shortSessionLifetime is for any other login. A provider's groups are read only at sign-on, so it bounds how long a lost role lingers.
const shortSessionLifetime = 12 * time.Hour

// Session is one login. Redis does not hold it: the caller keeps it where it cannot be forged.
type Session struct {
	Name       string
	Generation string
	ID         string
	// Expires is in Unix seconds.
	Expires int64
	// Issuer is the provider that signed the person on, and ByLink says that they used a login link. With neither, they gave a password.
	Issuer string
	ByLink bool
	// Grants is a digest of the rules by which the provider's groups gave the role.
	Grants string
}

func (a *Accounts) newSession(person *storedPerson, lifetime time.Duration) Session {
	return Session{Name: person.Name, Generation: person.Generation, ID: rand.Text(), Expires: a.home.Now().Add(lifetime).Unix()}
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
	return a.newSession(person, SessionLifetime), nil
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
// KEYS: ended. ARGV: now, when the session expires, its id. Reply: "first", or "again" if it had ended.
var endScript = conn.NewScript(`
redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', ARGV[1])
return {redis.call('ZADD', KEYS[1], ARGV[2], ARGV[3]) == 1 and 'first' or 'again'}
`)

// Logout ends a session on every server.
func (a *Accounts) Logout(ctx context.Context, session Session) error {
	_, err := a.end(ctx, session)
	return err
}

func (a *Accounts) end(ctx context.Context, session Session) (first bool, err error) {
	call := &conn.Call{
		Script: endScript, Keys: []string{keyspace.EndedSessions.Key(a.prefix)}, Args: []any{a.home.Now().Unix(), session.Expires, session.ID},
	}
	err = a.home.Redis.Run(ctx, call)
	return err == nil && call.Reply[0] == "first", err
}
