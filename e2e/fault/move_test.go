//go:build unix

package fault_test

import (
	"bytes"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rollcall/internal/redisproc"
	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/account"
	"rollcall/service/report"
)

func TestThePrivateServerMovesToACluster(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	server, err := redisproc.Private(ctx, t.TempDir(), func(error) { t.Error("the private server died") })
	must(t, err)
	t.Cleanup(func() { must(t, server.Stop()) })
	from := open(t, server.URL())
	office := furnish(t, from)
	const password = "correct horse battery"
	must(t, account.New(from).AddPerson(ctx, account.CommandLine, "ada", account.Admin, password))
	session, err := account.New(from).Login(ctx, "test", "ada", password)
	must(t, err)

	before := office.view(t, from)
	var file bytes.Buffer
	must(t, from.Backup(ctx, &file, nil))
	config := service.Config{Redis: redistest.Cluster(t).URL, Prefix: "moved", Now: configAt("", noon).Now}
	must(t, service.Restore(ctx, config, bytes.NewReader(file.Bytes()), int64(file.Len()), nil))
	to := openWith(t, config)

	if diff := cmp.Diff(before, office.view(t, to)); diff != "" {
		t.Errorf("the Cluster differs (-private +Cluster):\n%s", diff)
	}
	if actor, err := account.New(to).Resume(ctx, session); err != nil || actor.Role != account.Admin {
		t.Errorf("the session is now %+v, %v", actor, err)
	}
	must(t, failure(account.New(to).Login(ctx, "test", "ada", password)))
	must(t, failure(report.New(to).Create(ctx, "ada", dailyCount)))
	signIn(t, to, "2026-12-21", "text0", "newcomer")
	wantCount(t, to, "signin[2026-12-21] and guest", "40 complete")
	wantSound(t, to)
}
