package web_test

import (
	"net/http"
	"strings"
	"testing"

	"rollcall/service"
)

func TestSpacesAroundATypedIDCountOnlyIfAUserHasThem(t *testing.T) {
	t.Parallel()
	s := shop(t)
	s.record(t, "read", "2037-12-09", " 2 ")
	const yes, limits = "yes", " " + service.EraseLimits
	s.walk(t, []step{
		{"/user?id=+1+", "", 200, shown{".answer": "User 1 was first seen on 7 Dec 2037 and last seen on 10 Dec 2037."}},
		{"/user?id=+2+", "", 200, shown{".answer": `User " 2 " was first and last seen on 9 Dec 2037.`}},
		{"/data/erase?id=+", "", 400, shown{"#id-mistake": "User id: the user id is empty"}},
		{"/data/erase?id=%095%E3%80%80", "", 200, shown{"#confirm[action='/data/erase?id=5'] h2": "Erase the user 5?"}},
		{"/data/erase?id=+5+", yes, 303, shown{".done": "Erased the user 5." + limits}},
		{"/user?id=5", "", 404, nil},
		{"/data/erase?id=5", yes, 303, shown{".done": "Nobody had the id 5 in what Rollcall stores, so nothing was removed." + limits}},
		{"/data/erase?id=+2+", "", 200, shown{"#confirm h2": `Erase the user " 2 "?`}},
		{"/data/erase?id=+2+", yes, 303, shown{".done": `Erased the user " 2 ".` + limits}},
		// Sent twice, the form must not go on to the user without the spaces.
		{"/data/erase?id=+2+", yes, 303, shown{".done": `Nobody had the id " 2 " in what Rollcall stores, so nothing was removed.` + limits}},
		{"/user?id=2", "", 200, nil},
	})
	if got := s.send(request(t, http.MethodDelete, "/api/v1/user?id=+1+", nil)).Code; got != http.StatusNoContent {
		t.Errorf("the API answers %d for an id that nobody has", got)
	}
	s.page(t, "/user?id=1", 200)
}

func TestTheErasePageAsksEvenIfTheUserCannotBeLookedUp(t *testing.T) {
	t.Parallel()
	s := shop(t)
	must(t, s.redis.Client.Set(t.Context(), "rollcall:{catalog}:values:city", "not a hash", 0).Err())
	if got := failure(t, s.get(t, "/api/v1/user?id=5"), http.StatusServiceUnavailable); !strings.Contains(got.Message, "a key of another type") {
		t.Fatalf("looking the user up fails for another reason: %s", got.Message)
	}
	s.walk(t, []step{
		{"/data/erase?id=5", "", 200, shown{"#confirm h2": "Erase the user 5?", "#held a": "Look them up"}},
		{"/data/erase?id=5", "yes", 303, shown{".done": "Erased the user 5. " + service.EraseLimits}},
	})
}
