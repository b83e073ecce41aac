package delivery

import (
	"fmt"
	"testing"

	"rollcall/service/fault"
	"rollcall/service/intake"
)

func TestARunningFeedFiresStrictlyPastItsLag(t *testing.T) {
	t.Parallel()
	rule := Rule{Feed: " orders "}
	if err := rule.tidyCondition(); err != nil {
		t.Fatal(err)
	}
	for seconds, want := range map[int64]string{
		600:    "ok 10 The feed is running. Its lag is 10 minutes.",
		606:    "firing 10.1 The feed is running. Its lag is 10 minutes.",
		10_800: "firing 180 The feed is running. Its lag is 3 hours.",
	} {
		v := rule.judgeLag(&intake.FeedStatus{State: intake.FeedRunning, LagSeconds: seconds}).verdict()
		if got := fmt.Sprint(v.Status, " ", v.Value, " ", v.Reason); got != want {
			t.Errorf("after %d seconds: %q, want %q", seconds, got, want)
		}
	}
}

func TestAnAlertOnAFeedRefusesWhatIsForAnother(t *testing.T) {
	t.Parallel()
	for field, rule := range map[string]Rule{"feed": {Redis: RedisMemory}, "below": {Below: "3"}, "where": {Where: "vip"}, "above": {Above: "0.5"}} {
		rule.Feed = "orders"
		if err := rule.tidyCondition(); err == nil || fault.From(err).Field != field {
			t.Errorf("%+v gives %v, want a mistake in %s", rule, err, field)
		}
	}
}
