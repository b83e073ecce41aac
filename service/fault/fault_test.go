package fault_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"testing"

	"rollcall/service/fault"
	"rollcall/service/message"
)

func TestJSON(t *testing.T) {
	for want, err := range map[string]error{
		`{"code":"not_found","message":"no report 7"}`:                      fault.New(fault.NotFound, "no report %d", 7),
		`{"code":"invalid_input","message":"bad","field":"to"}`:             fault.Invalid("to", "bad"),
		`{"code":"invalid_query","message":"bad","position":7}`:             fault.At(7, "bad"),
		`{"code":"invalid_query","message":"bad","field":"q","position":7}`: fault.InField("q", fault.At(7, "bad")),
		`{"code":"conflict","message":"taken"}`:                             fmt.Errorf("saving: %w", fault.New(fault.Conflict, "taken")),
		`{"code":"internal","message":"100% full"}`:                         errors.New("100% full"),
	} {
		if got, err := json.Marshal(fault.From(err)); err != nil || string(got) != want {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
}

func TestCausesStayInTheChain(t *testing.T) {
	for _, err := range []error{
		fault.New(fault.Unavailable, "reading: %w", io.EOF),
		fault.New(fault.Unavailable, "%w, then %w", io.ErrClosedPipe, io.EOF),
		fault.From(io.EOF),
		fault.InField("q", fault.At(1, "%w", io.EOF)),
	} {
		if !errors.Is(err, io.EOF) {
			t.Errorf("%q lost its cause", err)
		}
	}
}

func TestInField(t *testing.T) {
	if err := fault.InField("q", nil); err != nil {
		t.Errorf("nil became %v", err)
	}
	shared := fault.New(fault.OverLimit, "too long")
	if got := fault.From(fault.InField("q", shared)); got.Field != "q" || shared.Field != "" {
		t.Errorf("the result blames %q and the original %q", got.Field, shared.Field)
	}
	for want, errs := range map[string][]error{
		"to": {fault.Invalid("to", "bad")},
		"":   {fault.New(fault.Unavailable, "down"), io.EOF},
	} {
		for _, err := range errs {
			if got := fault.From(fault.InField("q", err)).Field; got != want {
				t.Errorf("%q is blamed on %q, want %q", err, got, want)
			}
		}
	}
}

func TestWordsFollowTheMessage(t *testing.T) {
	original := fault.Invalid("", "%s is too long", message.Field("q"))
	changed := *original
	changed.Message = "q is much too long"
	flags := message.Wording{Fields: map[string]message.Message{"q": message.Text("--q")}}
	for want, errs := range map[string][]error{
		"--q is too long":         {original, fault.InField("q", original), fmt.Errorf("saving: %w", original)},
		"line 2: --q is too long": {fault.New(fault.Conflict, "line 2: %w", original)},
		"q is much too long":      {&changed, &fault.Error{Message: changed.Message}},
	} {
		for _, err := range errs {
			if got := fault.From(err).Words().With(flags).String(); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	}
}
