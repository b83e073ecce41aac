package service_test

import (
	"strconv"
	"testing"

	"rollcall/service"
	"rollcall/service/fault"
)

func TestAViewerMayUseASavedSampleButTypeNone(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.tag("vip", "", idsUpTo(60)...)
	f.must(f.SaveAudience(t.Context(), service.Audience{Name: "tenth", Query: "sample(10%, spring)"}))
	viewer := service.WithoutIDs(t.Context())
	_, err := f.Count(viewer, service.CountRequest{Query: "vip", Scope: service.Scope{Where: "not sample(10%, spring)"}})
	f.expectFault(err, fault.Forbidden, "takes an editor")
	got, err := f.Count(viewer, service.CountRequest{Query: "tenth"})
	if f.must(err); *got.Count != 6 {
		t.Errorf("the saved sample has %d users, want 6", *got.Count)
	}
}

// These sets are large enough for their counts to be cached. The counts come from a separate Python program of the rule.
func TestTheCacheTellsSamplesApart(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	batch, err := f.NewBatch(t.Context())
	f.must(err)
	for id := range 1_000_000 {
		if id%7 == 0 || id%11 == 0 {
			f.must(batch.AddTag("vip", strconv.Itoa(id)))
		}
	}
	f.must(batch.Commit(t.Context(), nil))
	for range 2 {
		f.expect("vip and sample(10%, spring)", "21738 complete")
		f.expect("vip and sample(10%, autumn)", "21838 complete")
		f.expect("vip and sample(20%, spring)", "43828 complete")
	}
}
