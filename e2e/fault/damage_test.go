package fault_test

import (
	"bytes"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/account"
	"rollcall/service/report"
)

func TestADamagedSegmentIsNeverComplete(t *testing.T) {
	t.Parallel()
	ctx, r := t.Context(), redistest.Single(t)
	const key = "rollcall:{0}:day:2026-12-21:signin"
	damages := map[string]func(was string) error{
		"cut short":   func(was string) error { return r.Client.Set(ctx, key, was[:3], redis.KeepTTL).Err() },
		"lengthened":  func(string) error { return r.Client.Append(ctx, key, "\x0f\x00\x00").Err() },
		"overwritten": func(was string) error { return r.Client.SetRange(ctx, key, 0, strings.Repeat("\xff", len(was))).Err() },
		"of another type": func(string) error {
			r.Client.Del(ctx, key)
			return r.Client.LPush(ctx, key, "x").Err()
		},
	}
	for encoding, size := range map[string]int{"list": 100, "roaring": 101, "plain": 5000} {
		for name, damage := range damages {
			t.Run(encoding+" "+name, func(t *testing.T) {
				must(t, r.Flush(ctx))
				svc, users := open(t, r.URL), numbered("", size)
				if signIn(t, svc, "2026-12-21", users...); encoding == "roaring" {
					must(t, openWith(t, configAt(r.URL, later)).Tidy(ctx))
				}
				must(t, damage(r.Client.Get(ctx, key).Val()))

				wantCount(t, svc, "signin[2026-12-21] and id in 0..50", "null missing")
				contains, err := open(t, r.URL).Contains(ctx, service.ContainsRequest{Query: "signin[2026-12-21]", User: "99"})
				if err != nil {
					wantUnavailable(t, err, "another type")
				} else if contains.Contains != nil && !*contains.Contains {
					t.Errorf("a member is said not to be one, in the state %s", contains.State)
				}
				if _, err := svc.Record(ctx, signIns("2026-12-21", "9000")...); err != nil {
					wantUnavailable(t, err, "another type")
				}
				if got := count(t, svc, "signin[2026-12-21] and id in 0..50"); strings.HasSuffix(got, "complete") {
					t.Errorf("after a write it is %s", got)
				}
				if result, err := svc.Check(ctx, false, nil); err != nil || result.Sound() {
					t.Errorf("a check gives %+v, %v", result, err)
				}
			})
		}
	}
}

// The services were open before another Rollcall gave the store its new format.
func TestAStoreOfANewerFormatIsLeftUntouched(t *testing.T) {
	t.Parallel()
	ctx, r := t.Context(), redistest.Single(t)
	svc, tidier := open(t, r.URL), openWith(t, configAt(r.URL, later))
	signIn(t, svc, "2026-12-21", imported...)
	var file bytes.Buffer
	must(t, svc.Backup(ctx, &file, nil))
	must(t, r.Client.HIncrBy(ctx, catalogKey, "format", 1).Err())
	contents := func() map[string]string {
		keys, err := r.Keys(ctx, "*")
		must(t, err)
		dumps := map[string]string{}
		for _, key := range keys {
			dumps[key] = fmt.Sprint(r.Client.PExpireTime(ctx, key).Val(), r.Client.Dump(ctx, key).Val())
		}
		return dumps
	}
	before := contents()

	for what, err := range map[string]error{
		"open":        failure(service.Open(ctx, configAt(r.URL, noon))),
		"record once": failure(svc.Once("key").Record(ctx, signIns("", "1")...)),
		"import":      load(ctx, svc, "order", imported, days...),
		"undo":        svc.Undo(ctx, signIns("2026-12-21", "1")[0]),
		"keep":        svc.Configure(ctx, "signin", service.NameSettings{Keep: new("1d")}),
		"delete":      svc.Delete(ctx, "signin"),
		"delete days": svc.DeleteDays(ctx, service.DayRange{Event: "signin", From: "2026-12", To: "2026-12"}),
		"erase":       svc.Erase(ctx, "1"),
		"audience":    svc.SaveAudience(ctx, service.Audience{Name: "active", Query: "signin"}),
		"upkeep":      tidier.Tidy(ctx),
		"check":       failure(svc.Check(ctx, true, nil)),
		"restore":     service.Restore(ctx, configAt(r.URL, noon), bytes.NewReader(file.Bytes()), int64(file.Len()), nil),
		"token":       failure(account.New(svc).AddToken(ctx, account.CommandLine, "app", account.Recorder)),
		"report":      failure(report.New(svc).Create(ctx, "ada", dailyCount)),
	} {
		t.Run(what, func(t *testing.T) { wantUnavailable(t, err, "upgrade Rollcall") })
	}
	if after := contents(); !maps.Equal(after, before) {
		t.Errorf("the store has changed, from %d keys to %d", len(before), len(after))
	}
}

func failure[T any](_ T, err error) error { return err }
