package service_test

import (
	"context"
	"testing"

	"rollcall/service"
	"rollcall/service/period"
)

func TestOnlyTheSameImportMendsOneThatWasCutShort(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	load := func(killed bool, users ...service.UserID) {
		ctx, kill := context.WithCancel(t.Context())
		defer kill()
		batch, err := f.NewBatch(ctx)
		f.must(err)
		for _, user := range users {
			f.must(batch.AddDay("signin", string(user), period.Date(2026, 12, 1)))
			f.must(batch.AddTag("vip", string(user)))
			f.must(batch.SetValue("city", string(user), "北京"))
		}
		err = batch.Commit(ctx, func(int, int) {
			if killed {
				kill()
			}
		})
		if (err != nil) != killed {
			t.Fatalf("the commit gave %v", err)
		}
	}
	expectAll := func(want string) {
		t.Helper()
		for _, q := range []string{"signin[2026-12-01]", "vip", "city = 北京"} {
			f.expect(q, want)
		}
	}
	load(true, "1", "2", "张三")
	load(false, "4")
	expectAll("1 partial")
	load(false, "张三", "1", "2")
	expectAll("4 complete")
}
