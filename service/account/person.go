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
	// Issuer and Subject say who they are to their identity provider. A local account has neither.
	Issuer  string `json:"issuer,omitempty"`
	Subject string `json:"subject,omitempty"`
}

type storedPerson struct {
	Person
	// Hash is empty for someone who has no password.
	Hash string `json:"hash"`
	// Generation changes to end all sessions. It is random, so that a name that is
	// removed and added again does not bring old sessions back.
	Generation string `json:"generation"`
}

// personID lets a name be typed in any letter case. Of a name from a provider it keeps only the mark.
func personID(name string) string {
	name = strings.ToLower(strings.TrimSpace(name))
	return cmp.Or(signOnMark.FindString(name), name)
}

// People lists everyone, sorted by name.
func (a *Accounts) People(ctx context.Context) ([]Person, error) {
	stored, err := a.people.All(ctx)
	people := make([]Person, len(stored))
	for i, p := range stored {
		people[i] = p.Person
	}
	slices.SortFunc(people, func(a, b Person) int { return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return people, err
}

// Person returns someone by name, in any letter case.
func (a *Accounts) Person(ctx context.Context, name string) (Person, error) {
	stored, err := a.storedPerson(ctx, name)
	if err != nil {
		return Person{}, err
	}
	return stored.Person, nil
}

func (a *Accounts) storedPerson(ctx context.Context, name string) (*storedPerson, error) {
	stored, err := a.people.Get(ctx, personID(name))
	if stored == nil || err != nil {
		return nil, cmp.Or(err, errNobody(name))
	}
	return stored, nil
}

func errNobody(name string) error {
	return fault.New(fault.NotFound, "there is nobody named %.100q", name)
}

// checkPersonName refuses a name that cannot be shown, or that could be taken for another kind of actor.
func checkPersonName(name string) error {
	if err := plain.Check("name", message.Sense("of a person", "name"), name, maxNameBytes); err != nil {
		return err
	}
	id := personID(name)
	if id == CommandLine.Name || strings.HasPrefix(id, tokenPrefix) {
		return fault.Invalid("name", "the log would take %q for a token or a command; choose another name", name)
	}
	if signOnMark.MatchString(id) {
		return fault.Invalid("name", "%q ends as only the names from an identity provider do; choose another name", name)
	}
	return nil
}

// newPerson makes a local account with no password.
func (a *Accounts) newPerson(name string, role Role) (*storedPerson, error) {
	name = strings.TrimSpace(name)
	if err := checkPersonName(name); err != nil {
		return nil, err
	}
	role, err := role.check(true)
	return &storedPerson{Person: Person{Name: name, Role: role, Created: a.nowToTheSecond()}, Generation: rand.Text()}, err
}

func (a *Accounts) newPersonWith(name string, role Role, password string) (*storedPerson, error) {
	person, err := a.newPerson(name, role)
	if err == nil {
		person.Hash, err = secret.Hash(password)
	}
	return person, err
}

// AddPersonWithoutPassword adds someone whom only a trusted proxy or a login link lets in.
func (a *Accounts) AddPersonWithoutPassword(ctx context.Context, by Actor, name string, role Role) error {
	person, err := a.newPerson(name, role)
	if err != nil {
		return err
	}
	return a.add(ctx, by, person)
}

// AddPerson adds someone under a new name.
func (a *Accounts) AddPerson(ctx context.Context, by Actor, name string, role Role, password string) error {
	person, err := a.newPersonWith(name, role, password)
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
