package fault_test

import (
	"strings"
	"sync/atomic"
	"testing"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
)

// A batch that has written one segment and meets an erasure in another finishes that erasure, and stores the user anew.
// Here the connection breaks just after that write, as it may in a failover.
func TestARepeatStillSaysThatAUserWhoWasBeingErasedWasNew(t *testing.T) {
	t.Parallel()
	const user, day = "1000001", 1
	ctx, r := t.Context(), redistest.Single(t)
	c, master, writing, erasing := newCrowd(t, r.URL), r.Masters()[0], r.Relay(t), r.Relay(t)
	// The writer has a Redis user of its own, so that its connections alone can be closed.
	must(t, master.ACLSetUser(ctx, "writer", "on", "nopass", "+@all", "~*").Err())
	writer := &caller{crowd: c, svc: openForCrowd(t, strings.Replace(writing.URL, "//", "//writer:any@", 1), noon)}
	eraser := &caller{crowd: c, svc: openForCrowd(t, erasing.URL, noon)}
	must(t, writer.signIn(ctx, day, "1", user))

	// when has a relay act once, before the first command that finds the user signed in, or not.
	when := func(relay *redistest.Relay, signedIn bool, act func() error) {
		var acted atomic.Bool
		relay.Before(func(string) {
			result, err := c.checker.Contains(ctx, service.ContainsRequest{Query: on("signin", days[day]), User: user})
			if err == nil && result.Contains != nil && *result.Contains == signedIn && !acted.Swap(true) {
				relay.Before(nil)
				err = act()
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	when(erasing, false, func() error {
		when(writing, true, func() error { return master.ClientKillByFilter(ctx, "user", "writer").Err() })
		return writer.signIn(ctx, day, "1", user)
	})
	must(t, eraser.erase(ctx, user))
	must(t, writer.signIn(ctx, day, user))
	c.finish()

	for i := range c.deeds[user] {
		c.deeds[user][i].ifErased = nil
	}
	if explain(c.deeds[user]) != nil {
		t.Errorf("the repeat did not get the answer of the first attempt:%s", story(c.deeds[user], c.clock.Load()))
	}
}
