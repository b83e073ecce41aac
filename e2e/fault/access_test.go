package fault_test

import (
	"bytes"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/account"
	"rollcall/service/report"
)

const oddPassword = `密 p@ss:/?#%41&+,"'\`

// documentedACL is the rules that docs/reference.md gives a user.
func documentedACL(t *testing.T, user string) []string {
	t.Helper()
	page, err := os.ReadFile("../../docs/reference.md")
	must(t, err)
	rules := regexp.MustCompile(`(?m)^ACL SETUSER ` + user + ` on >PASSWORD (.+)$`).FindSubmatch(page)
	if rules == nil {
		t.Fatalf("the docs have no ACL for %s", user)
	}
	return strings.Fields(string(rules[1]))
}

// secure starts a shape with TLS, and returns it with the URL of a user who has a documented ACL.
func secure(t *testing.T, shape redistest.Shape, user string) (*redistest.Redis, string) {
	r := redistest.StartTLS(t, shape)
	address := r.UserURL(t, user+"@名:1", oddPassword, documentedACL(t, user)...)
	if r.Sentinel != nil {
		must(t, r.Sentinel.ACLSetUser(t.Context(), "finder", append(documentedACL(t, "finder"), "on", ">"+oddPassword)...).Err())
		address += "&" + url.Values{"sentinel_username": {"finder"}, "sentinel_password": {oddPassword}}.Encode()
	}
	return r, address
}

func wantNoRefusal(t *testing.T, r *redistest.Redis) {
	t.Helper()
	if refused := r.Refused(t); len(refused) > 0 {
		t.Errorf("Redis refused %q", refused)
	}
}

func TestTheStoreNeedsOnlyItsDocumentedACL(t *testing.T) {
	t.Parallel()
	redistest.EachShape(t, func(t *testing.T, shape redistest.Shape) {
		ctx := t.Context()
		r, address := secure(t, shape, "store")
		svc := open(t, address)
		office := furnish(t, svc)
		office.view(t, svc)
		must(t, account.New(svc).Logout(ctx, account.Session{}))
		must(t, failure(report.New(svc).Revoke(ctx, office.links[1].ID)))
		must(t, svc.Configure(ctx, "signin", service.NameSettings{Keep: new("30d")}))
		must(t, svc.DeleteDays(ctx, service.DayRange{Event: "order", From: "yesterday", To: "yesterday"}))
		must(t, svc.Delete(ctx, "vip"))
		must(t, openWith(t, configAt(address, later)).Tidy(ctx))
		var file bytes.Buffer
		must(t, svc.Backup(ctx, &file, nil))
		must(t, r.Flush(ctx))
		must(t, service.Restore(ctx, configAt(address, noon), bytes.NewReader(file.Bytes()), int64(file.Len()), nil))
		wantSound(t, svc)
		office.links = office.links[:1]
		must(t, failure(svc.ChangeTag(ctx, service.TagChange{Tag: "vip", Add: []service.UserID{"1"}})))
		office.view(t, open(t, r.UserURL(t, "viewer", oddPassword, documentedACL(t, "viewer")...)))
		wantNoRefusal(t, r)

		if shape == redistest.Watched {
			r.Failover(t, catalogKey)
			redistest.Await(t, "a write to the new master", func() bool { return failure(svc.Record(ctx, signIns("", "1")...)) == nil })
		}
	})
}

func TestASourceNeedsOnlyItsDocumentedACL(t *testing.T) {
	t.Parallel()
	redistest.EachShape(t, func(t *testing.T, shape redistest.Shape) {
		ctx, config := t.Context(), configAt(redistest.Single(t).URL, noon)
		var source *redistest.Redis
		source, config.Source = secure(t, shape, "source")
		for _, day := range days {
			for _, user := range []int64{1, 2, 1_000_001} {
				must(t, source.Client.SetBit(ctx, "sign:"+day.String(), user, 1).Err())
			}
		}
		svc := openWith(t, config)
		found, err := svc.Discover(ctx, nil)
		must(t, err)
		must(t, svc.Accept(ctx, found, false, nil))
		wantCount(t, svc, on("sign", days[0]), "3 complete")
		wantMembers(t, svc, on("sign", days[1]), []string{"1", "2", "1000001"})
		must(t, failure(svc.Contains(ctx, service.ContainsRequest{Query: on("sign", days[2]), User: "1"})))
		must(t, failure(svc.Archive(ctx, "sign", nil)))
		audit, err := svc.Memory(ctx, service.MemoryRequest{})
		if must(t, err); audit.State != service.Complete {
			t.Errorf("the audit is %s: %q", audit.State, audit.Notes)
		}
		wantNoRefusal(t, source)
	})
}
