package secret

import (
	"fmt"
	"testing"
	"time"

	"rollcall/service/fault"
)

func TestWrongGuessesAreLimited(t *testing.T) {
	now := time.Now()
	for allowed, guesser := range map[int]func(n int) (client, target string){
		5:  func(int) (string, string) { return "here", "ann" },
		30: func(n int) (string, string) { return "here", fmt.Sprint(n) },
		50: func(n int) (string, string) { return fmt.Sprint(n), "ann" },
	} {
		gate := NewGate(func() time.Time { return now })
		for n := range allowed + 1 {
			client, target := guesser(n)
			_, err := gate.Check(client, target, "a hash that nothing fits", "a guess")
			if throttled := err != nil && fault.From(err).Code == fault.Throttled; throttled != (n == allowed) {
				t.Errorf("guess %d of %d allowed: %v", n+1, allowed, err)
			}
		}
	}
}
