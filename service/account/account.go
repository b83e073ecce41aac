// Package account owns who may use a store: people with their passwords or their identities
// at a provider, sessions, API tokens, their roles, and the log of what they did. Logging in with a
// password and checking a session or a token never write, so they work when Redis is full.
package account

import (
	"time"

	"rollcall/service"
	"rollcall/service/internal/document"
	"rollcall/service/internal/keyspace"
	"rollcall/service/internal/secret"
	"rollcall/service/message"
)

// Accounts is the people and tokens of one store. It is safe for concurrent use.
type Accounts struct {
	home   document.Home
	prefix string
	people document.Folder[storedPerson]
	tokens document.Folder[storedToken]
	gate   *secret.Gate
}

const (
	maxPeople    = 10_000
	maxTokens    = 1_000
	maxNameBytes = 100
)

// New returns the accounts of a service's store.
func New(svc *service.Service) *Accounts {
	home := svc.Home()
	prefix := home.Store.Prefix()
	return &Accounts{
		home: home, prefix: prefix, gate: secret.NewGate(home.Now),
		people: document.Folder[storedPerson]{Home: home, Key: keyspace.People.Key(prefix), What: message.Sense("documents", "people"), Limit: maxPeople},
		tokens: document.Folder[storedToken]{Home: home, Key: keyspace.Tokens.Key(prefix), What: message.Sense("documents", "tokens"), Limit: maxTokens},
	}
}

func (a *Accounts) nowToTheSecond() time.Time { return a.home.Now().UTC().Truncate(time.Second) }
