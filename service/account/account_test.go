package account_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/account"
	"rollcall/service/fault"
)

const password = "correct horse"

func open(t *testing.T, now *time.Time) (*account.Accounts, *redistest.Redis) {
	redis := redistest.Single(t)
	svc, err := service.Open(t.Context(), service.Config{Redis: redis.URL, Now: func() time.Time { return *now }})
	want(t, "", err)
	t.Cleanup(func() { _ = svc.Close() })
	return account.New(svc), redis
}

// want checks an error's code, which is empty for none.
func want(t *testing.T, code fault.Code, err error) {
	t.Helper()
	if (err == nil) != (code == "") || err != nil && fault.From(err).Code != code {
		t.Fatalf("got %v, want the code %q", err, code)
	}
}

func TestBadPeopleAreRefusedAndSecretsAreNotStored(t *testing.T) {
	accounts, redis := open(t, new(time.Now()))
	ctx, by := t.Context(), account.CommandLine
	want(t, "", accounts.AddPerson(ctx, by, "Ann", account.Editor, password))
	want(t, fault.Conflict, accounts.AddPerson(ctx, by, " ann", account.Admin, password))
	want(t, fault.InvalidInput, accounts.AddPerson(ctx, by, "bo", account.Recorder, password))
	want(t, fault.InvalidInput, accounts.AddPerson(ctx, by, "bo", account.Viewer, "short"))
	want(t, fault.InvalidInput, accounts.AddPerson(ctx, by, "token shop", account.Viewer, password))
	token, err := accounts.AddToken(ctx, by, "shop", account.Recorder)
	want(t, "", err)
	stored := fmt.Sprint(redis.Client.HGetAll(ctx, "rollcall:{accounts}:people").Val(), redis.Client.HGetAll(ctx, "rollcall:{accounts}:tokens").Val())
	if !strings.Contains(stored, "shop") || strings.Contains(stored, token) || strings.Contains(stored, password) {
		t.Errorf("the store holds %s", stored)
	}
}

func TestASessionFollowsItsPersonUntilItExpires(t *testing.T) {
	now := time.Now()
	accounts, _ := open(t, &now)
	ctx, by := t.Context(), account.CommandLine
	want(t, "", accounts.AddPerson(ctx, by, "ann", account.Editor, password))
	session, err := accounts.Login(ctx, "here", "ANN", password)
	want(t, "", err)
	is := func(role account.Role) {
		t.Helper()
		if actor, err := accounts.Resume(ctx, session); err != nil || actor.Role != role {
			t.Errorf("the session is %+v, %v; want the role %q", actor, err, role)
		}
	}
	want(t, "", accounts.SetRole(ctx, by, "ann", account.Viewer))
	is(account.Viewer)
	now = now.Add(account.SessionLifetime)
	is("")
	now = now.Add(-time.Hour)
	is(account.Viewer)
	want(t, "", accounts.RemovePerson(ctx, by, "ann"))
	want(t, "", accounts.AddPerson(ctx, by, "ann", account.Editor, password))
	is("")
}

func TestLimits(t *testing.T) {
	accounts, redis := open(t, new(time.Now()))
	ctx, by := t.Context(), account.CommandLine
	want(t, fault.InvalidInput, accounts.AddPerson(ctx, by, strings.Repeat("n", 101), account.Viewer, password))
	want(t, fault.InvalidInput, accounts.AddPerson(ctx, by, "ann", account.Viewer, strings.Repeat("p", 73)))
	want(t, fault.InvalidInput, accounts.AddPerson(ctx, by, "ann", account.Viewer, "1234567"))

	for folder, limit := range map[string]int{"people": 10_000, "tokens": 1_000} {
		others := map[string]string{}
		for n := range limit - 1 {
			others[fmt.Sprint(n)] = "{}"
		}
		want(t, "", redis.Client.HSet(ctx, "rollcall:{accounts}:"+folder, others).Err())
	}
	want(t, "", redis.Client.RPush(ctx, "rollcall:{accounts}:log", slices.Repeat([]string{"{}"}, 100_000)).Err())
	for i, code := range []fault.Code{"", fault.OverLimit} {
		name := strings.Repeat("n", 100-i)
		want(t, code, accounts.AddPerson(ctx, by, name, account.Viewer, strings.Repeat("p", 72)))
		_, err := accounts.AddToken(ctx, by, name, account.Viewer)
		want(t, code, err)
	}
	if lines := redis.Client.LLen(ctx, "rollcall:{accounts}:log").Val(); lines != 100_000 {
		t.Errorf("the log has %d lines", lines)
	}
}
