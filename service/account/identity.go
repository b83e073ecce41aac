package account

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"regexp"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/internal/plain"
	"rollcall/service/message"
)

// Identity is what an identity provider has said of someone.
type Identity struct {
	// Issuer and Subject together say who it is.
	Issuer, Subject string
	// Names are what the provider calls them, the best first. The first that is fit to show is used.
	Names []string
	// Role is what their groups give, or "" if they give nothing.
	Role Role
}

// A person from a provider has a name such as "ann (sso:k3f7a2xq)". Its end is a digest of the issuer and the subject,
// and is all by which the person is found. Reports and subscriptions know their owners by name, so this keeps
// them through a rename, and apart from those of every other ann, past or present.
var signOnMark = regexp.MustCompile(`\(sso:[a-z2-7]{8}\)$`)

const maxSubjectBytes = 255 // OpenID Connect's

func (id Identity) mark() string {
	digest := sha256.Sum256(fmt.Appendf(nil, "%q%q", id.Issuer, id.Subject))
	return "(sso:" + strings.ToLower(base32.StdEncoding.EncodeToString(digest[:5])) + ")"
}

func (id Identity) name() string {
	for _, name := range id.Names {
		name = strings.TrimSpace(name)
		if marked := name + " " + id.mark(); checkPersonName(name) == nil && !strings.HasPrefix(marked, tokenPrefix) {
			return marked
		}
	}
	return id.mark()
}

// SignOn begins a session for someone whom a provider has vouched for, and gives them the identity's name and role.
// It writes only if those are new. Someone with no role is refused, and loses the account and the sessions that they had.
func (a *Accounts) SignOn(ctx context.Context, id Identity) (Session, error) {
	if err := plain.Check("subject", message.Sense("of an identity", "subject"), id.Subject, maxSubjectBytes); err != nil {
		return Session{}, err
	}
	if id.Issuer == "" {
		return Session{}, fault.Invalid("issuer", "an identity needs an issuer")
	}
	if id.Role != "" {
		var err error
		if id.Role, err = id.Role.check(true); err != nil {
			return Session{}, err
		}
	}
	person, err := a.people.Get(ctx, id.mark())
	if err == nil && !id.agreesWith(person) {
		person, err = a.follow(ctx, id)
	}
	if err != nil {
		return Session{}, err
	}
	if person == nil {
		return Session{}, fault.New(fault.Forbidden, "You have signed on as %s, but none of your groups has access to Rollcall. Ask an admin to add you to one.", id.name())
	}
	session := a.newSession(person, shortSessionLifetime)
	session.Issuer = id.Issuer
	return session, nil
}

// agreesWith reports whether what is stored, which is nil for nobody, needs no change.
func (id Identity) agreesWith(p *storedPerson) bool {
	if p == nil {
		return id.Role == ""
	}
	return p.Issuer == id.Issuer && p.Subject == id.Subject && p.Name == id.name() && p.Role == id.Role
}

// follow adds, changes or removes a person to agree with their identity, and logs it.
func (a *Accounts) follow(ctx context.Context, id Identity) (person *storedPerson, err error) {
	// An older Rollcall would list such a person, and find them by no name.
	if _, err := a.home.Store.Raise(ctx); err != nil {
		return nil, err
	}
	if _, err := a.CookieKey(ctx); err != nil {
		return nil, err
	}
	name := id.name()
	var did []message.Message
	err = a.people.Change(ctx, id.mark(), func(old *storedPerson) (*storedPerson, error) {
		person, did = old, nil
		switch {
		case id.agreesWith(old):
		case old == nil:
			person = &storedPerson{Person: Person{Name: name, Role: id.Role, Created: a.nowToTheSecond(), Issuer: id.Issuer, Subject: id.Subject}, Generation: rand.Text()}
			did = append(did, message.New("people: added %s as %s, signed on by %s", name, id.Role.Noun(), id.Issuer))
		case old.Issuer != id.Issuer || old.Subject != id.Subject:
			return nil, fault.New(fault.Conflict, "the mark %s already stands for someone else, whom an admin must remove first", id.mark())
		case id.Role == "":
			person = nil
			did = append(did, message.New("people: removed %s, whose groups no longer give a role", old.Name))
		default:
			if old.Name != name {
				did = append(did, message.New("people: the provider renamed %s to %s", old.Name, name))
			}
			if old.Role != id.Role {
				did = append(did, message.New("people: the groups of %s now give the role %s", name, id.Role.Noun()))
			}
			person.Name, person.Role = name, id.Role
		}
		return person, nil
	})
	if err != nil {
		return nil, err
	}
	for _, what := range did {
		if err := a.changed(ctx, Actor{Name: name}, person, what); err != nil {
			return nil, err
		}
	}
	return person, nil
}

// checkLocal refuses the name of a person from a provider, which alone gives them a role and a way in.
func checkLocal(name string) error {
	if signOnMark.MatchString(personID(name)) {
		return fault.New(fault.Conflict, "%.120q signs on through the identity provider, so has no password or login link, and a role that follows their groups", name)
	}
	return nil
}

// Vouched returns who is meant by the name that a trusted proxy gives. That must be a local account's.
func (a *Accounts) Vouched(ctx context.Context, name string) (Actor, error) {
	person, err := a.people.Get(ctx, personID(name))
	if err != nil {
		return Actor{}, err
	}
	// The lengths tell "admİn", who may be someone else to the proxy, from "admin", although both have the same small letters.
	if person == nil || person.Issuer != "" || len(person.Name) != len(name) {
		return Actor{}, fault.New(fault.Forbidden, "The proxy has logged you in as %.100q, but Rollcall has no such account. Ask an admin to add it.", name)
	}
	return Actor{Name: person.Name, Role: person.Role}, nil
}
