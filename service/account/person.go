package account

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"rollcall/service/fault"
	"rollcall/service/internal/keyspace"
	"rollcall/service/internal/plain"
	"rollcall/service/internal/secret"
	"rollcall/service/message"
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

// Person returns someone by name, in any letter case.
func (a *Accounts) Person(ctx context.Context, name string) (Person, error) {
	stored, err := a.people.Get(ctx, personID(name))
	if stored == nil || err != nil {
		return Person{}, cmp.Or(err, errNobody(name))
	}
	return stored.Person, nil
}

func errNobody(name string) error {
	return fault.New(fault.NotFound, "there is nobody named %.100q", name)
}

func (a *Accounts) newPerson(name string, role Role, password string) (*storedPerson, error) {
	name = strings.TrimSpace(name)
	if err := plain.Check("name", message.Sense("of a person", "name"), name, maxNameBytes); err != nil {
		return nil, err
	}
	if id := personID(name); id == CommandLine.Name || strings.HasPrefix(id, tokenPrefix) {
		return nil, fault.Invalid("name", "the log would take %q for a token or a command; choose another name", name)
	}
	role, err := role.check(true)
	if err != nil {
		return nil, err
	}
	hash, err := secret.Hash(password)
	return &storedPerson{Person{name, role, a.home.Now().UTC().Truncate(time.Second)}, hash, rand.Text()}, err
}

// AddPerson adds someone under a new name.
func (a *Accounts) AddPerson(ctx context.Context, by Actor, name string, role Role, password string) error {
	person, err := a.newPerson(name, role, password)
	if err != nil {
		return err
	}
	return a.add(ctx, by, person)
}

func (a *Accounts) add(ctx context.Context, by Actor, person *storedPerson) error {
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
	if err != nil {
		return err
	}
	return a.changed(ctx, by, person, message.New("people: added %s as %s", person.Name, person.Role.Noun()))
}

// changed logs a change to someone, who is nil once removed. Any admin puts an end to the setup link.
func (a *Accounts) changed(ctx context.Context, by Actor, person *storedPerson, what message.Message) error {
	if err := a.LogWords(ctx, by, Changed, what); err != nil || person == nil || person.Role != Admin {
		return err
	}
	return a.home.Redis.Explain(a.home.Redis.Del(ctx, keyspace.SetupToken.Key(a.prefix)).Err())
}
