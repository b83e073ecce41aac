package account_test

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"rollcall/service/account"
	"rollcall/service/fault"
)

func identity(subject string, role account.Role, names ...string) account.Identity {
	return account.Identity{Issuer: "https://id.test", Subject: subject, Names: names, Role: role}
}

func signOn(t *testing.T, accounts *account.Accounts, id account.Identity) account.Session {
	t.Helper()
	session, err := accounts.SignOn(t.Context(), id)
	want(t, "", err)
	return session
}

func TestAnIdentityIsItsIssuerAndSubject(t *testing.T) {
	accounts, _ := open(t, new(time.Now()))
	ctx, by := t.Context(), account.CommandLine
	// What an author owns and may still export goes by this.
	owns := func(author string, role account.Role) {
		t.Helper()
		if actor, err := accounts.Named(ctx, author); err != nil || actor.Role != role || actor.Token {
			t.Errorf("%s is %+v, %v; want the role %q", author, actor, err, role)
		}
	}
	want(t, "", accounts.AddPersonWithoutPassword(ctx, by, "ann", account.Admin))
	first := signOn(t, accounts, identity("1", account.Editor, "ann"))
	if first.Name != "ann (sso:7vmzqhyi)" {
		t.Errorf("the name is %q, and stored people are found by its end", first.Name)
	}
	elsewhere := identity("1", account.Viewer, "ann")
	elsewhere.Issuer += "/other"
	owns(signOn(t, accounts, elsewhere).Name, account.Viewer)
	owns(signOn(t, accounts, identity("2", account.Viewer, first.Name)).Name, account.Viewer)
	owns(first.Name, account.Editor)
	owns("ann", account.Admin)

	want(t, "", accounts.RemovePerson(ctx, by, "ann"))
	renamed := signOn(t, accounts, identity("1", account.Viewer, "安"))
	owns("ann", "")
	owns(first.Name, account.Viewer)
	if actor, err := accounts.Resume(ctx, first); err != nil || actor != (account.Actor{Name: renamed.Name, Role: account.Viewer}) {
		t.Errorf("the earlier session is %+v, %v", actor, err)
	}

	want(t, fault.Conflict, accounts.SetRole(ctx, by, renamed.Name, account.Admin))
	want(t, fault.Conflict, accounts.SetPassword(ctx, by, renamed.Name, password))
	_, err := accounts.LinkToken(ctx, by, strings.ToUpper(renamed.Name))
	want(t, fault.Conflict, err)
	_, err = accounts.Login(ctx, "here", renamed.Name, "")
	want(t, fault.Unauthorized, err)

	_, err = accounts.SignOn(ctx, identity("1", "", "安"))
	want(t, fault.Forbidden, err)
	want(t, fault.InvalidInput, accounts.AddPersonWithoutPassword(ctx, by, first.Name, account.Admin))
	owns(first.Name, "")

	lines, err := accounts.Activities(ctx, 0, 10)
	want(t, "", err)
	for _, what := range []string{
		"people: added " + first.Name + " as editor, signed on by https://id.test", "people: the provider renamed " + first.Name + " to " + renamed.Name,
		"people: the groups of " + renamed.Name + " now give the role viewer", "people: removed " + renamed.Name + ", whose groups no longer give a role",
	} {
		if !slices.ContainsFunc(lines, func(line account.Activity) bool { return line.What == what }) {
			t.Errorf("the log lacks %q", what)
		}
	}

	unfit := signOn(t, accounts, identity("3", account.Viewer, "token shop", "token", "a\nb", strings.Repeat("n", 101), "c@d"))
	if !strings.HasPrefix(unfit.Name, "c@d (sso:") {
		t.Errorf("the name is %q", unfit.Name)
	}
}

func TestASignOnWritesOnlyWhatIsNew(t *testing.T) {
	accounts, redis := open(t, new(time.Now()))
	ctx, ann := t.Context(), identity("1", account.Editor, "ann")
	_, err := accounts.SignOn(ctx, identity("2", "", "bo"))
	want(t, fault.Forbidden, err)
	if keys := redis.Client.Keys(ctx, "*").Val(); len(keys) > 0 {
		t.Errorf("a refusal has written %q", keys)
	}
	session := signOn(t, accounts, ann)

	want(t, "", redis.Client.ConfigSet(ctx, "maxmemory", "1").Err())
	signOn(t, accounts, ann)
	_, err = accounts.SignOn(ctx, identity("1", account.Viewer, "ann"))
	want(t, fault.Unavailable, err) // and not a session with the old role
	_, err = accounts.SignOn(ctx, identity("1", "", "ann"))
	want(t, fault.Forbidden, err)
	if actor, err := accounts.Resume(ctx, session); err != nil || actor.Role != "" {
		t.Errorf("the session is %+v, %v", actor, err)
	}
}

func TestTheFirstSignOnRaisesFormat1(t *testing.T) {
	accounts, redis := open(t, new(time.Now()))
	ctx := t.Context()
	want(t, "", accounts.AddPersonWithoutPassword(ctx, account.CommandLine, "ann", account.Admin))
	for _, key := range []string{"rollcall:{catalog}:meta", "rollcall:{catalog}:meta-copy"} {
		want(t, "", redis.Client.HSet(ctx, key, "format", 1).Err())
	}
	signOn(t, accounts, identity("1", account.Viewer, "ann"))
	if format := redis.Client.HGet(ctx, "rollcall:{catalog}:meta", "format").Val(); format != "2" {
		t.Errorf("the format is %s", format)
	}
}

func TestALoginLinkWorksOnceAndBriefly(t *testing.T) {
	now := time.Now()
	accounts, redis := open(t, &now)
	ctx, by := t.Context(), account.CommandLine
	want(t, "", accounts.AddPersonWithoutPassword(ctx, by, "ann", account.Admin))
	link := func() string {
		token, err := accounts.LinkToken(ctx, by, "Ann")
		want(t, "", err)
		return token
	}
	use := func(token string) error {
		_, err := accounts.LoginByLink(ctx, token)
		return err
	}
	ended := link()
	want(t, "", accounts.EndSessions(ctx, by, "ann"))
	want(t, fault.NotFound, use(ended))

	want(t, "", redis.Client.ConfigSet(ctx, "maxmemory", "1").Err())
	token, late := link(), link()
	want(t, fault.NotFound, use(token[:len(token)-4]))
	now = now.Add(10*time.Minute - time.Second)
	var tries sync.WaitGroup
	var admitted atomic.Int32
	for range 8 {
		tries.Go(func() {
			if use(token) == nil {
				admitted.Add(1)
			}
		})
	}
	if tries.Wait(); admitted.Load() != 1 {
		t.Errorf("the link worked %d times", admitted.Load())
	}
	now = now.Add(time.Second)
	want(t, fault.NotFound, use(late))
}
