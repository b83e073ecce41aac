package account

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"slices"

	"github.com/redis/go-redis/v9"

	"rollcall/service/fault"
	"rollcall/service/internal/keyspace"
)

// randomOnce returns the random text in a key, which the first caller writes.
func (a *Accounts) randomOnce(ctx context.Context, key string) (string, error) {
	r := a.home.Redis
	text, err := r.Get(ctx, key).Result()
	if !errors.Is(err, redis.Nil) {
		return text, r.Explain(err)
	}
	if err := a.home.Store.Stamp(ctx); err != nil {
		return "", err
	}
	if err := r.SetNX(ctx, key, rand.Text()+rand.Text(), 0).Err(); err != nil {
		return "", r.Explain(err)
	}
	text, err = r.Get(ctx, key).Result()
	return text, r.Explain(err)
}

// CookieKey is the secret with which every server of the store signs its cookies.
func (a *Accounts) CookieKey(ctx context.Context) ([]byte, error) {
	text, err := a.randomOnce(ctx, keyspace.CookieSecret.Key(a.prefix))
	return []byte(text), err
}

// HasAdmin reports whether any person is an admin.
func (a *Accounts) HasAdmin(ctx context.Context) (bool, error) {
	people, err := a.People(ctx)
	return slices.ContainsFunc(people, func(p Person) bool { return p.Role == Admin }), err
}

// InUse reports whether there is any person or token.
func (a *Accounts) InUse(ctx context.Context) (bool, error) {
	found, err := a.home.Redis.Exists(ctx, keyspace.People.Key(a.prefix), keyspace.Tokens.Key(a.prefix)).Result()
	return found > 0, a.home.Redis.Explain(err)
}

// SetupToken returns what lets the first admin be created, or "" if there is one.
func (a *Accounts) SetupToken(ctx context.Context) (string, error) {
	if has, err := a.HasAdmin(ctx); has || err != nil {
		return "", err
	}
	return a.randomOnce(ctx, keyspace.SetupToken.Key(a.prefix))
}

var errSetUp = fault.New(fault.NotFound, "this link has been used, or is not the one that the server printed; "+
	"log in, or add an admin with: rollcall account add NAME --role admin")

// CheckSetup refuses a token that is not the one of SetupToken.
func (a *Accounts) CheckSetup(ctx context.Context, token string) error {
	stored, err := a.home.Redis.Get(ctx, keyspace.SetupToken.Key(a.prefix)).Result()
	if err != nil && !errors.Is(err, redis.Nil) {
		return a.home.Redis.Explain(err)
	}
	has, err := a.HasAdmin(ctx)
	if err == nil && (has || stored == "" || subtle.ConstantTimeCompare([]byte(stored), []byte(token)) != 1) {
		return errSetUp
	}
	return err
}

// Setup creates the first admin and uses the token up. prepare runs once all input is known to be good.
func (a *Accounts) Setup(ctx context.Context, token, name, password string, prepare func() error) error {
	if err := a.CheckSetup(ctx, token); err != nil {
		return err
	}
	admin, err := a.newPersonWith(name, Admin, password)
	if err != nil {
		return err
	}
	// Under a lock, so that of two who hold the link only one becomes the first admin.
	return a.home.Redis.AwaitLock(ctx, a.home.Store.LockKey("setup"), func(ctx context.Context) error {
		if err := a.CheckSetup(ctx, token); err != nil {
			return err
		}
		if err := prepare(); err != nil {
			return err
		}
		return a.add(ctx, Actor{Name: admin.Name, Role: Admin}, admin)
	})
}
