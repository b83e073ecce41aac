package store

import (
	"context"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service/internal/conn"
)

// afterFirstReply acts once, between Redis's reply to a pipeline and the return to its caller.
type afterFirstReply struct{ act func() }

func (*afterFirstReply) DialHook(next redis.DialHook) redis.DialHook { return next }

func (*afterFirstReply) ProcessHook(next redis.ProcessHook) redis.ProcessHook { return next }

func (h *afterFirstReply) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []redis.Cmder) error {
		err := next(ctx, cmds)
		if act := h.act; act != nil && cmds[0].Name() == "lrange" {
			h.act = nil
			act()
		}
		return err
	}
}

func TestASlowReadOfTheErasuresDoesNotBarAUserWhoWasErasedBeforeAJobBegan(t *testing.T) {
	const user = Offset(7)
	ctx := t.Context()
	client, err := conn.Open(ctx, redistest.Single(t).URL)
	must(t, err)
	t.Cleanup(func() { _ = client.Close() })
	s, err := New(client, Options{Prefix: "rollcall", Now: time.Now, Limits: Limits{Names: 1, Values: 1}})
	must(t, err)
	segment, position := user.Split()

	begun := newErasureLine(position, s.now(), []uint32{position})
	must(t, client.RPush(ctx, s.erasuresKey(segment), string(begun)).Err())
	job := Edit{Segment: segment, Watch: Watch{}}
	client.AddHook(&afterFirstReply{func() {
		_, err := s.logErasure(ctx, user, false, func(log erasures) bool { return log.last() == begun })
		must(t, err)
		must(t, s.Watch(ctx, job.Watch, []Segment{segment}))
	}})
	_, err = s.readErasures(ctx, segment)
	must(t, err)

	if len(job.Watch) == 0 {
		t.Fatal("the erasure did not end during the read")
	}
	for _, barred := range job.barred(s.knownErasures(segment)) {
		if barred.Contains(position) {
			t.Error("the job would leave out the user")
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
