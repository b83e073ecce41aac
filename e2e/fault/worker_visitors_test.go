package fault_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/intake"
)

// visits counts what the workers' sites have sent with Segment's SDK.
type visits struct{ messages, resends, logins atomic.Int64 }

// site is a worker's visitors. They pay under anonymous ids, and then log in as its users.
type site struct {
	// cart is the sales of the visitor who has not logged in yet, whose anonymous id follows those of the devices.
	cart    []sale
	devices []device
	// sent is the last requests, of which any may come again.
	sent []string
}

// device is an anonymous id that has logged in.
type device struct{ anonymous, user string }

// resendable bounds the requests that a site keeps, so that none comes again after the store may have forgotten it.
const resendable = 50

// admitVisitors adds visitors to the traffic, and merges them as serve does.
func (tr *traffic) admitVisitors() *visits {
	ctx, stop := context.WithCancel(tr.t.Context())
	var merger sync.WaitGroup
	merger.Go(func() {
		tr.workers[0].svc.KeepMerging(ctx, func(_ string, err error) {
			if fault.From(err).Code != fault.Unavailable {
				tr.t.Errorf("merging: %v", err)
			}
		})
	})
	tr.t.Cleanup(func() { stop(); merger.Wait() })
	tr.visits.Store(new(visits))
	return tr.visits.Load()
}

func (w *worker) visit(ctx context.Context) error {
	switch roll := w.dice.IntN(6); {
	case roll < 2 || len(w.cart) == 0:
		return w.payAnonymously(ctx)
	case roll < 4:
		return w.logIn(ctx)
	case roll < 5 && len(w.devices) > 0:
		known := pick(w, w.devices)
		return w.send(ctx, w.tracks(known.anonymous, w.sell("pay", pick(w, days), []string{known.user}))...)
	default:
		w.visits.Load().resends.Add(1)
		return w.receive(ctx, pick(w, w.sent))
	}
}

func (w *worker) visitor() string { return fmt.Sprint(w.name, "-visitor", len(w.devices)) }

func (w *worker) payAnonymously(ctx context.Context) error {
	sales := w.drawSales(pick(w, days), service.AnonymousPrefix+w.visitor())
	w.cart = append(w.cart, sales...)
	return w.send(ctx, w.tracks(w.visitor(), sales)...)
}

// logIn gives the visitor's sales to a user, who is new one time in four.
func (w *worker) logIn(ctx context.Context) error {
	known, isNew := device{w.visitor(), pick(w, w.users)}, w.dice.IntN(4) == 0
	if isNew {
		known.user = known.anonymous + "-user"
	}
	for _, s := range w.cart {
		s.user = known.user
		w.addSales("pay", s)
	}
	w.cart, w.devices = nil, append(w.devices, known)
	w.visits.Load().logins.Add(1)
	err := w.send(ctx, fmt.Sprintf(`{"type":"identify","anonymousId":%q,"userId":%q}`, known.anonymous, known.user))
	if err != nil || !isNew {
		return err
	}
	w.users = append(w.users, known.user)
	return w.tag(ctx, w.name, []string{known.user}, true)
}

// tracks is a message for each sale, which names only an anonymous id.
func (w *worker) tracks(anonymous string, sales []sale) (messages []string) {
	for _, s := range sales {
		messages = append(messages, fmt.Sprintf(
			`{"type":"track","event":"pay","messageId":"%x","anonymousId":%q,"timestamp":"%sT10:00:00Z","properties":{"revenue":%s,"platform":%q}}`,
			s.fingerprint, anonymous, s.day, cents(s.cents), s.platform))
	}
	return messages
}

func (w *worker) send(ctx context.Context, messages ...string) error {
	body := `{"batch":[` + strings.Join(messages, ",") + `]}`
	w.sent = append(w.sent[max(0, len(w.sent)+1-resendable):], body)
	w.visits.Load().messages.Add(int64(len(messages)))
	return w.receive(ctx, body)
}

// receive repeats a request as an SDK does, with no key but the ids of its messages.
func (w *worker) receive(ctx context.Context, body string) error {
	messages, err := intake.SegmentMessages(body, "")
	if err != nil {
		return err
	}
	w.writes.Add(1)
	return w.insist(ctx, func() error {
		setAside, err := intake.New(w.svc).Receive(ctx, intake.Sender{}, messages)
		if err == nil && setAside > 0 {
			return fmt.Errorf("%d messages of %s were set aside", setAside, body)
		}
		return err
	})
}

// finishMerges comes before a question about sums, which may count a visitor twice or not at all until then.
func (w *worker) finishMerges(ctx context.Context) error {
	return w.insist(ctx, func() error { return w.svc.FinishMerges(ctx) })
}
