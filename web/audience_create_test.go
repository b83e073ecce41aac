package web_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"rollcall/views/paths"
)

func TestOneOfSeveralCreatorsOfAnAudienceGetsTheName(t *testing.T) {
	t.Parallel()
	s := shop(t)
	statuses := make([]int, 6)
	var creators sync.WaitGroup
	for i := range statuses {
		r := request(t, http.MethodPost, paths.NewAudience, strings.NewReader(fmt.Sprint("name=ours&query=id+%3D+", i)))
		r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		creators.Go(func() { statuses[i] = s.send(r).Code })
	}
	creators.Wait()
	if got := fmt.Sprint(slices.Sorted(slices.Values(statuses))); got != "[303 409 409 409 409 409]" {
		t.Fatalf("the creators are answered %s", got)
	}
	list, err := s.service.Audiences(t.Context())
	must(t, err)
	if got, want := list.Audiences[0].Query, fmt.Sprint("id = ", slices.Index(statuses, http.StatusSeeOther)); got != want {
		t.Errorf("the audience is %s, want %s", got, want)
	}
}
