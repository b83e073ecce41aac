package account

import (
	"context"
	"crypto/rand"

	"rollcall/service/fault"
	"rollcall/service/internal/secret"
	"rollcall/service/message"
)

// changePerson logs what did says of the name, as that is stored.
func (a *Accounts) changePerson(ctx context.Context, by Actor, name string, did func(name string) message.Message, change func(*storedPerson) *storedPerson) error {
	var after *storedPerson
	err := a.people.Change(ctx, personID(name), func(old *storedPerson) (*storedPerson, error) {
		if old == nil {
			return nil, errNobody(name)
		}
		name, after = old.Name, change(old)
		return after, nil
	})
	if err != nil {
		return err
	}
	return a.changed(ctx, by, after, did(name))
}

// SetPassword changes someone else's password, which ends all their sessions.
func (a *Accounts) SetPassword(ctx context.Context, by Actor, name, password string) error {
	if by.Is(Person{Name: name}) {
		return fault.New(fault.Conflict, "changing your own password takes the current one; click your name in the menu")
	}
	return a.setPassword(ctx, by, name, password)
}

// ChangePassword changes the actor's own password. Wrong guesses at the old one count as those of Login do.
func (a *Accounts) ChangePassword(ctx context.Context, by Actor, client, old, password string) error {
	if _, err := a.Login(ctx, client, by.Name, old); err != nil {
		if fault.From(err).Code == fault.Unauthorized {
			return fault.Invalid("old", "that is not your password")
		}
		return err
	}
	return a.setPassword(ctx, by, by.Name, password)
}

func (a *Accounts) setPassword(ctx context.Context, by Actor, name, password string) error {
	if err := checkLocal(name); err != nil {
		return err
	}
	hash, err := secret.Hash(password)
	if err != nil {
		return err
	}
	did := func(name string) message.Message { return message.New("people: set the password of %s", name) }
	return a.changePerson(ctx, by, name, did, func(p *storedPerson) *storedPerson {
		p.Hash, p.Generation = hash, rand.Text()
		return p
	})
}

var errSelf = fault.New(fault.Conflict, "you cannot remove yourself or change your own role; ask another admin")

// SetRole changes someone else's role, from their next request on.
func (a *Accounts) SetRole(ctx context.Context, by Actor, name string, role Role) error {
	role, err := role.check(true)
	if err != nil {
		return err
	}
	if by.Is(Person{Name: name}) {
		return errSelf
	}
	if err := checkLocal(name); err != nil {
		return err
	}
	did := func(name string) message.Message {
		return message.New("people: gave the role %s to %s", role.Noun(), name)
	}
	return a.changePerson(ctx, by, name, did, func(p *storedPerson) *storedPerson {
		p.Role = role
		return p
	})
}

// EndSessions logs someone out everywhere, and ends the login links that they have not used.
func (a *Accounts) EndSessions(ctx context.Context, by Actor, name string) error {
	did := func(name string) message.Message { return message.New("people: ended the sessions of %s", name) }
	return a.changePerson(ctx, by, name, did, func(p *storedPerson) *storedPerson {
		p.Generation = rand.Text()
		return p
	})
}

// RemovePerson removes someone else, which ends all their sessions. Their reports stay.
func (a *Accounts) RemovePerson(ctx context.Context, by Actor, name string) error {
	if by.Is(Person{Name: name}) {
		return errSelf
	}
	did := func(name string) message.Message { return message.New("people: removed %s", name) }
	return a.changePerson(ctx, by, name, did, func(*storedPerson) *storedPerson { return nil })
}
