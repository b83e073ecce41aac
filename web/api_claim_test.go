package web_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/importer"
)

func TestOneClaimWinsDuringAnImportAndAPacking(t *testing.T) {
	t.Parallel()
	const users, claims, rows = 12, 64, 1000 // the tag outgrows a list on the way
	s := emptySite(t)
	servers := []*site{s, s.peer(t, service.Config{})}
	// To a clock that runs ahead, every segment is idle.
	packer := s.peer(t, service.Config{Now: func() time.Time { return now.Add(2 * time.Hour) }}).service
	for user := range users {
		var file strings.Builder
		for row := range rows {
			fmt.Fprintln(&file, 100_000+row*users+user)
		}
		var writers, packing sync.WaitGroup
		start, done := make(chan struct{}), make(chan struct{})
		packing.Go(func() {
			for {
				if err := packer.Tidy(t.Context()); err != nil {
					t.Error(err)
				}
				select {
				case <-done:
					return
				default:
				}
			}
		})
		answers := make([]*httptest.ResponseRecorder, claims)
		for i := range answers {
			writers.Go(func() {
				<-start
				// Each claim also adds a user of its own, who shows whether it was lost.
				answers[i] = servers[i%2].call(t, "POST /tags", fmt.Sprintf(`{"tag":"coupon","add":[%d,%d]}`, user, 1000+user*claims+i))
			})
		}
		// The claims start when the import begins to write.
		release := sync.OnceFunc(func() { close(start) })
		_, err := importer.Import(t.Context(), s.service, strings.NewReader(file.String()), importer.Options{Tag: "coupon"}, func(int, int) { release() })
		release()
		writers.Wait()
		close(done)
		packing.Wait()
		must(t, err)

		winners := 0
		for _, answer := range answers {
			added := decode[service.TagResult](t, answer, http.StatusOK).Added
			if added[0] {
				winners++
			}
			if !added[1] {
				t.Errorf("a new user was told that they had the coupon")
			}
		}
		if winners != 1 {
			t.Errorf("%d claims of user %d won, want 1", winners, user)
		}
		expectAnswer(t, s.call(t, "GET /count?q=coupon", ""), fmt.Sprintf(`{"count":%d,"total":%[1]d,`, (user+1)*(1+claims+rows)))
	}
}

func TestALostReplyIsAnErrorAndItsRepeatTheTruth(t *testing.T) {
	t.Parallel()
	direct := shop(t)
	network := direct.redis.Proxy(t)
	s := direct.peer(t, service.Config{Redis: network.URL})
	for i, c := range []struct{ line, body, name, written, want string }{
		{"POST /events", `{"event":"signin","user":7}`, "signin", "q=signin&user=7", `{"first":true}`},
		{"POST /events", `{"event":"signin","user":1}`, "signin", "q=signin&user=1", `{"first":false}`},
		{"POST /events/batch", `{"events":[{"event":"signin","user":1},{"event":"signin","user":8}]}`, "signin", "q=signin&user=8", `{"first":[false,true]}`},
		{"POST /tags", `{"tag":"vip","add":[1,9],"remove":[3]}`, "vip", "q=vip&user=9", `{"added":[false,true],"removed":[true]}`},
		{"POST /users", `{"users":[{"user":4,"dimensions":{"city":"北京"}}]}`, "city", "q=city=北京&user=4", `{"updated":1}`},
	} {
		key := fmt.Sprint("key-", i)
		network.LoseReplyTo("{0}:index:" + c.name)
		if got := failure(t, s.call(t, c.line, c.body, key), 503); got.Code != fault.Unavailable || !strings.Contains(got.Message, "may or may not") {
			t.Errorf("%s: got %#v, want a write in doubt", c.body, got)
		}
		expectAnswer(t, direct.call(t, "GET /contains?"+c.written, ""), `{"contains":true,`)
		expectAnswer(t, s.call(t, c.line, c.body, key), c.want)
		expectAnswer(t, direct.call(t, c.line, c.body, key), c.want)
	}

	const claim = `{"tag":"vip","add":[10]}`
	network.LoseReplyTo("{0}:index:vip")
	failure(t, s.call(t, "POST /tags", claim), 503) // with no key either, it is not sent again and told that it lost
	failure(t, s.call(t, "POST /tags", claim, "key-0"), 409)
}

func TestARepeatedUndoLeavesALaterEvent(t *testing.T) {
	t.Parallel()
	s := shop(t)
	const undo = "DELETE /events?event=signin&user=1"
	expectAnswer(t, s.call(t, undo, "", "key"), "")
	expectAnswer(t, s.call(t, "POST /events", `{"event":"signin","user":1}`), `{"first":true}`)
	expectAnswer(t, s.call(t, undo, "", "key"), "")
	expectAnswer(t, s.call(t, "GET /contains?q=signin&user=1", ""), `{"contains":true,`)
}

func TestARepeatedErasureLeavesALaterEvent(t *testing.T) {
	t.Parallel()
	s := shop(t)
	expectAnswer(t, s.call(t, "DELETE /user?id=1", "", "key"), "")
	expectAnswer(t, s.call(t, "POST /events", `{"event":"signin","user":1}`), `{"first":true}`)
	expectAnswer(t, s.call(t, "DELETE /user?id=1", "", "key"), "")
	expectAnswer(t, s.call(t, "GET /contains?q=signin&user=1", ""), `{"contains":true,`)
	failure(t, s.call(t, "DELETE /user?id=2", "", "key"), 409)
}
