package account_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"rollcall/service/account"
	"rollcall/service/message"
)

const logKey = "rollcall:{accounts}:log"

// catalog is a language with a few messages.
type catalog map[string]string

func (c catalog) Translate(key string, _ int64) (string, bool) {
	format, ok := c[key]
	return format, ok
}

var chinese = catalog{
	"tokens: added %s as %s": "创建%[2]s令牌 %[1]s", "role|recorder": "上报者", "the user %s": "用户 %s", "list|%s, %s": "%s、%s",
	"actor|the command line": "命令行", "actor|token %s": "令牌 %s", "log|changed": "修改", "log|erased": "抹除",
}

func newestLine(t *testing.T, accounts *account.Accounts) account.Line {
	t.Helper()
	lines, err := accounts.Lines(t.Context(), 0, 1)
	want(t, "", err)
	return lines[0]
}

func TestTheLogIsReadInAnyLanguage(t *testing.T) {
	accounts, redis := open(t, new(time.Now()))
	ctx := t.Context()
	newestIs := func(english, translated string) {
		t.Helper()
		line := newestLine(t, accounts)
		got := account.Who(line.Who).In(chinese) + "|" + line.Action.Verb().In(chinese) + "|" + line.Words.In(chinese)
		if line.What != english || line.Words.String() != english || got != translated {
			t.Errorf("the line %+v reads %q, want %q and %q", line.Activity, got, english, translated)
		}
	}
	_, err := accounts.AddToken(ctx, account.CommandLine, "shop", account.Recorder)
	want(t, "", err)
	newestIs("tokens: added shop as recorder", "命令行|修改|创建上报者令牌 shop")

	var older account.Activity
	want(t, "", json.Unmarshal([]byte(redis.Client.LIndex(ctx, logKey, 0).Val()), &older))
	if older != newestLine(t, accounts).Activity {
		t.Errorf("an older server reads %+v", older)
	}

	want(t, "", accounts.LogWords(ctx, account.Actor{Name: "shop", Token: true}, account.Erased, account.UserWords("ann")))
	newestIs("the user ann", "令牌 shop|抹除|用户 ann")
	want(t, "", accounts.Log(ctx, account.Actor{Name: "bo"}, account.Erased, "the user ann"))
	newestIs("the user ann", "bo|抹除|the user ann")

	// The first is an older server's. The second has an action that this one does not know, and a message that says something else.
	want(t, "", redis.Client.LPush(ctx, logKey, `{"time":"2026-12-25T04:00:00Z","who":"the command line","action":"erased","what":"the user ann"}`).Err())
	newestIs("the user ann", "命令行|抹除|the user ann")
	want(t, "", redis.Client.LPush(ctx, logKey, `{"who":"bo","action":"merged","what":"the user ann","said":{"format":"the user %s","args":[{"text":"cy"}]}}`).Err())
	newestIs("the user ann", "bo|merged|the user ann")
}

func TestALongLineIsLoggedInEnglishOnly(t *testing.T) {
	accounts, redis := open(t, new(time.Now()))
	for name, c := range map[string]struct {
		what message.Message
		said bool
	}{
		"as long as is kept": {account.UserWords(strings.Repeat("x", 991)), true},
		"cut":                {account.UserWords(strings.Repeat("x", 992)), false},
		"of many parts":      {message.List(slices.Repeat([]string{"x"}, 200)), false},
	} {
		want(t, "", accounts.LogWords(t.Context(), account.CommandLine, account.Erased, c.what))
		stored, line := redis.Client.LIndex(t.Context(), logKey, 0).Val(), newestLine(t, accounts)
		if strings.Contains(stored, `"said"`) != c.said || line.Words.IsText() == c.said || !strings.HasPrefix(c.what.String(), line.Words.String()) {
			t.Errorf("a line that is %s is stored as %s", name, stored)
		}
	}
}
