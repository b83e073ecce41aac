package account

import (
	"context"
	"time"

	"github.com/gorilla/securecookie"

	"rollcall/service/fault"
	"rollcall/service/message"
)

const (
	linkLifetime = 10 * time.Minute
	// linkPurpose is signed with the token, so that neither it nor a cookie can pass for the other.
	linkPurpose = "login link"
)

var errLinkGone = fault.New(fault.NotFound, "this link has been used, has expired or is not whole; make another with: rollcall account link NAME")

// A link's token is a signed session that can only be traded for another. So nothing is stored until it is used,
// and then only what a logout stores, which a full Redis allows.
func (a *Accounts) linkCodec(ctx context.Context) (*securecookie.SecureCookie, error) {
	key, err := a.CookieKey(ctx)
	return securecookie.New(key, nil).SetSerializer(securecookie.JSONEncoder{}).MaxAge(0), err
}

// LinkToken returns what lets a local account log in without a password, once and within ten minutes.
func (a *Accounts) LinkToken(ctx context.Context, by Actor, name string) (string, error) {
	if err := checkLocal(name); err != nil {
		return "", err
	}
	person, err := a.storedPerson(ctx, name)
	if err != nil {
		return "", err
	}
	codec, err := a.linkCodec(ctx)
	if err != nil {
		return "", err
	}
	if err := a.LogWords(ctx, by, Changed, message.New("people: made a login link for %s", person.Name)); err != nil {
		return "", err
	}
	return codec.Encode(linkPurpose, a.newSession(person, linkLifetime))
}

// CheckLink returns whom a token of LinkToken would log in, and does not use it up.
func (a *Accounts) CheckLink(ctx context.Context, token string) (Actor, error) {
	_, actor, err := a.readLink(ctx, token)
	return actor, err
}

func (a *Accounts) readLink(ctx context.Context, token string) (link Session, actor Actor, err error) {
	codec, err := a.linkCodec(ctx)
	if err != nil {
		return link, actor, err
	}
	if codec.Decode(linkPurpose, token, &link) != nil {
		return link, actor, errLinkGone
	}
	if actor, err = a.Resume(ctx, link); err == nil && actor.Role == "" {
		err = errLinkGone
	}
	return link, actor, err
}

// LoginByLink uses a token of LinkToken up, and begins a session.
func (a *Accounts) LoginByLink(ctx context.Context, token string) (Session, error) {
	link, actor, err := a.readLink(ctx, token)
	if err != nil {
		return Session{}, err
	}
	first, err := a.end(ctx, link)
	if err != nil {
		return Session{}, err
	}
	if !first {
		return Session{}, errLinkGone
	}
	session := a.newSession(&storedPerson{Person: Person{Name: link.Name}, Generation: link.Generation}, shortSessionLifetime)
	session.ByLink = true
	return session, a.LogWords(ctx, actor, Changed, message.New("people: used the login link for %s", actor.Name))
}
