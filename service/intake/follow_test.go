package intake_test

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/intake"
	"rollcall/service/internal/importer"
	"rollcall/service/message"
)

// following is a call of Follow that reads a pipe, and writes through a proxy.
type following struct {
	*io.PipeWriter
	proxy  *redistest.Proxy
	direct *service.Service
	// interrupt ends the pipe as a signal does.
	interrupt func()
	wait      func() (*intake.FollowSummary, error)

	mutex sync.Mutex
	told  string
}

func follow(t *testing.T, options importer.Options) *following {
	t.Helper()
	open := func(url string) *service.Service {
		svc, err := service.Open(t.Context(), service.Config{Redis: url, Timezone: "UTC"})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = svc.Close() })
		return svc
	}
	redis := redistest.Single(t)
	reader, writer := io.Pipe()
	ctx, cancel := context.WithCancel(t.Context())
	f := &following{PipeWriter: writer, proxy: redis.Proxy(t), direct: open(redis.URL), interrupt: func() {
		cancel()
		writer.CloseWithError(ctx.Err())
	}}
	in := intake.New(open(f.proxy.URL))
	f.wait = sync.OnceValues(func() (*intake.FollowSummary, error) {
		return in.Follow(ctx, reader, options, func(line message.Message) {
			f.mutex.Lock()
			defer f.mutex.Unlock()
			f.told += line.String() + "\n"
		})
	})
	go func() { _, _ = f.wait() }() // the test asks for the same result
	t.Cleanup(func() {
		f.interrupt()
		_, _ = f.wait()
	})
	return f
}

func (f *following) hasTold(words string) bool {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return strings.Contains(f.told, words)
}

func (f *following) await(t *testing.T, metric, want string) {
	t.Helper()
	redistest.Await(t, metric+" to be "+want, func() bool {
		result, err := f.direct.Metric(t.Context(), service.MetricRequest{Metric: metric, Scope: service.Scope{From: "2026-04-03", To: "2026-04-03"}})
		return err == nil && fmt.Sprint(result.Value) == want
	})
}

func TestFollowWritesLinesAsTheyArrive(t *testing.T) {
	t.Parallel()
	f := follow(t, importer.Options{Event: "order", Amounts: []string{"paid"}})
	fmt.Fprint(f, "uid,date,paid\n1,2026-04-03,5\n")
	f.await(t, "sum(order, paid)", "5")

	f.proxy.LoseReplyTo("paid")
	fmt.Fprint(f, "2,soon,1\n3,2099-01-01,1\n1,2026-04-03,5\n")
	f.await(t, "sum(order, paid)", "10")
	redistest.Await(t, "the bad lines", func() bool { return f.hasTold("Bad row: line 4: ") })

	f.proxy.Cut()
	fmt.Fprint(f, "2,2026-04-03,100\n")
	redistest.Await(t, "the outage", func() bool { return f.hasTold("Waiting to write") })
	f.proxy.Mend(t)
	fmt.Fprint(f, "3,2026-04-03,1000\n4,2026-04-03,10")
	f.interrupt()
	if summary, err := f.wait(); err != nil || summary.Rows != 4 || summary.Skipped != 2 {
		t.Fatalf("got %+v, %v", summary, err)
	}
	f.await(t, "sum(order, paid)", "1110")
	aside, err := intake.New(f.direct).Aside(t.Context())
	if err != nil || len(aside) != 1 || aside[0].Count != 2 || aside[0].Rows[1].Text != "2,soon,1" {
		t.Errorf("set aside: %+v, %v", aside, err)
	}
}

func TestFollowTakesALogWithALogin(t *testing.T) {
	t.Parallel()
	f := follow(t, importer.Options{Amounts: []string{"revenue"}})
	const order = `{"type":"track","event":"order","timestamp":"2026-04-03T10:00:00Z","properties":{"revenue":5},`
	fmt.Fprintln(f, order+`"anonymousId":"a1","messageId":"1"}`+"\n"+order+`"userId":"42","messageId":"2"}`)
	f.await(t, "users(order)", "2")
	fmt.Fprint(f, order+`"userId":"42","messageId":"2"}`+"\n"+`{"type":"identify","userId":"42","anonymousId":"a1"}`)
	f.Close()
	if _, err := f.wait(); err != nil {
		t.Fatal(err)
	}
	f.await(t, "sum(order, revenue) / users(order)", "10")
}

func TestFollowStopsAtAHeaderThatLacksAColumn(t *testing.T) {
	t.Parallel()
	f := follow(t, importer.Options{Event: "order", Amounts: []string{"price"}})
	fmt.Fprint(f, "uid,date,paid\n1,2026-04-03,5\n")
	if _, err := f.wait(); err == nil || !strings.Contains(err.Error(), `no column "price"`) {
		t.Errorf("got %v", err)
	}
}
