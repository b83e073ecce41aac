package account

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"rollcall/service/fault"
	"rollcall/service/internal/plain"
	"rollcall/service/internal/secret"
)

// Person is someone who can log in.
type Person struct {
	Name    string    `json:"name"`
	Role    Role      `json:"role"`
	Created time.Time `json:"created"`
}

type storedPerson struct {
	Person
	Hash string `json:"hash"`
	// Generation changes with the password. It is random, so that a name that is
	// removed and added again does not bring old sessions back.
	Generation string `json:"generation"`
}

// personID lets a name be typed in any letter case.
func personID(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

// People lists everyone, sorted by name.
func (a *Accounts) People(ctx context.Context) ([]Person, error) {
	stored, err := a.people.All(ctx)
	people := make([]Person, len(stored))
	for i, p := range stored {
		people[i] = p.Person
	}
	slices.SortFunc(people, func(a, b Person) int { return cmp.Compare(personID(a.Name), personID(b.Name)) })
	return people, err
}

func (a *Accounts) newPerson(name string, role Role, password string) (*storedPerson, error) {
	name = strings.TrimSpace(name)
	if err := plain.Check("name", "name", name, maxNameBytes); err != nil {
		return nil, err
	}
	role, err := role.check(true)
	if err != nil {
		return nil, err
	}
	hash, err := secret.Hash(password)
	return &storedPerson{Person{name, role, a.home.Now().UTC().Truncate(time.Second)}, hash, rand.Text()}, err
}

// AddPerson adds someone under a new name.
func (a *Accounts) AddPerson(ctx context.Context, name string, role Role, password string) error {
	person, err := a.newPerson(name, role, password)
	if err != nil {
		return err
	}
	return a.add(ctx, person)
}

func (a *Accounts) add(ctx context.Context, person *storedPerson) error {
	// With the first person, so that no login has to write it.
	if _, err := a.CookieKey(ctx); err != nil {
		return err
	}
	err := a.people.Change(ctx, personID(person.Name), func(old *storedPerson) (*storedPerson, error) {
		if old != nil {
			return nil, fault.InField("name", fault.New(fault.Conflict, "there is already someone named %q", old.Name))
		}
		return person, nil
	})
	if err != nil || person.Role != Admin {
		return err
	}
	return a.home.Redis.Explain(a.home.Redis.Del(ctx, a.keys.setup()).Err())
}

func (a *Accounts) changePerson(ctx context.Context, name string, change func(*storedPerson) *storedPerson) error {
	return a.people.Change(ctx, personID(name), func(old *storedPerson) (*storedPerson, error) {
		if old == nil {
			return nil, fault.New(fault.NotFound, "there is nobody named %.100q", name)
		}
		return change(old), nil
	})
}

// SetPassword changes someone's password, which ends all their sessions.
func (a *Accounts) SetPassword(ctx context.Context, name, password string) error {
	hash, err := secret.Hash(password)
	if err != nil {
		return err
	}
	return a.changePerson(ctx, name, func(p *storedPerson) *storedPerson {
		p.Hash, p.Generation = hash, rand.Text()
		return p
	})
}

// SetRole changes someone's role, from their next request on.
func (a *Accounts) SetRole(ctx context.Context, name string, role Role) error {
	role, err := role.check(true)
	if err != nil {
		return err
	}
	return a.changePerson(ctx, name, func(p *storedPerson) *storedPerson {
		p.Role = role
		return p
	})
}

// RemovePerson removes someone, which ends all their sessions. Their reports stay.
func (a *Accounts) RemovePerson(ctx context.Context, name string) error {
	return a.changePerson(ctx, name, func(*storedPerson) *storedPerson { return nil })
}
