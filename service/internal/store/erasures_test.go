package store

import (
	"testing"
	"time"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/conn"
)

// A slow read, or one that a lagging replica answers, can leave a process with an older log than it once had.
func TestAJobWritesAUserWhoWasErasedBeforeItBeganWhateverLogItsProcessKnows(t *testing.T) {
	const user = Offset(7)
	ctx := t.Context()
	client, err := conn.Open(ctx, redistest.Single(t).URL)
	must(t, err)
	t.Cleanup(func() { _ = client.Close() })
	s, err := New(client, Options{Prefix: "rollcall", Now: time.Now, Limits: Limits{Names: 9, Values: 9}})
	must(t, err)
	segment, position := user.Split()
	vip := NewIntent("vip", Tag)
	vip.Segments[segment] = true
	records, err := s.Declare(ctx, time.UTC, []*Intent{vip})
	must(t, err)

	old, err := s.logErasure(ctx, user, true, func(log erasures) bool { return len(log.lines) == 0 })
	must(t, err)
	_, err = s.logErasure(ctx, user, false, func(log erasures) bool { return len(log.lines) == 1 })
	must(t, err)
	watch := Watch{}
	must(t, s.Watch(ctx, watch, []Segment{segment}))
	s.erasures.Store(segment, old)

	change := &Change{Set: records["vip"].Tag(), Add: bitmap.FromList([]uint32{position}), Mode: Reported}
	must(t, s.Write(ctx, []Edit{{Segment: segment, Changes: []*Change{change}, Watch: watch}}, nil))
	if !change.Changed.Contains(position) {
		t.Error("the job left out the user")
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
